//! The moving system and its trace, as a GIF.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use huygens_report::picture::svg::{Anchor, Svg, hex};
use huygens_report::words::brief;
use huygens_study::drawing::{Drawing, Role};
use huygens_study::{Error, Scene};

use super::raster::rasterise;
use crate::output::{Output, failed, warn};
use crate::progress::Progress;

const SIDE: u16 = 480;
const FRAME_RATE: f64 = 25.0;
/// A longer run is played faster, to fit in this many seconds.
const LONGEST: f64 = 60.0;
/// Points of trace for each frame.
const SAMPLES: usize = 6;
const TRACE_LENGTH: usize = 100 * SAMPLES;

type Colour = [u8; 3];

const BACKGROUND: Colour = [15, 23, 42];
const LIGHT: Colour = [203, 213, 225];
/// Every pixel is near a blend of the background with one of these, so they make the palette.
const INKS: [Colour; 4] = [LIGHT, [251, 146, 60], [167, 139, 250], [34, 211, 238]];
const SHADES: u8 = 32;
/// The palette's index for a pixel that has not changed.
const UNCHANGED: u8 = 4 * SHADES;

pub fn animate(scene: &Scene, mut output: Output) -> Result<(), Error> {
    let speed = (scene.duration() / LONGEST).max(1.0);
    if speed > 1.0 {
        warn(format!(
            "a GIF lasts at most {LONGEST} s, so this one plays at {}× speed",
            brief(speed)
        ));
    }
    let mut scene = scene.clone();
    scene.set_rate(FRAME_RATE * SAMPLES as f64 / speed)?;
    let progress = Progress::start();
    let camera = Camera::framing(&scene, &progress)?;

    let encoding = |error| failed(std::io::Error::other(error));
    let mut palette = Palette::new();
    let mut gif = gif::Encoder::new(output.writer(), SIDE, SIDE, palette.colours.as_flattened())
        .map_err(encoding)?;
    gif.set_repeat(gif::Repeat::Infinite).map_err(encoding)?;
    let (mut run, mut history) = (scene.run()?, VecDeque::new());
    let mut shown = vec![UNCHANGED; usize::from(SIDE).pow(2)];
    for index in 0.. {
        let Some(row) = run.next_row(|_| ()) else { break };
        let (t, drawing) = (row?[0], run.drawing());
        history.truncate(TRACE_LENGTH);
        history.push_front(drawing.bodies.iter().map(|body| camera.place(body.position)).collect());
        // A `when` line's stop comes before its row was due.
        let is_stop = t < (1.0 - 1e-12) * index as f64 / scene.rate();
        if index % SAMPLES == 0 || is_stop {
            let pixels = rasterise(&camera.draw(&drawing, &history, t), 1.0)?;
            let changes = pixels.pixels().iter().zip(&mut shown).map(|(pixel, shown)| {
                let now = palette.nearest([pixel.red(), pixel.green(), pixel.blue()]);
                if std::mem::replace(shown, now) == now { UNCHANGED } else { now }
            });
            let frame = gif::Frame {
                width: SIDE,
                height: SIDE,
                delay: (100.0 / FRAME_RATE) as u16,
                transparent: Some(UNCHANGED),
                buffer: Cow::Owned(changes.collect()),
                ..Default::default()
            };
            gif.write_frame(&frame).map_err(encoding)?;
            progress.show(0.2 + 0.8 * t / scene.duration());
        }
    }
    gif.into_inner().map_err(encoding)?;
    output.finish()
}

/// A view that holds the whole motion.
struct Camera {
    centre: [f64; 2],
    pixels_per_metre: f64,
}

impl Camera {
    fn framing(scene: &Scene, progress: &Progress) -> Result<Self, Error> {
        let (mut run, mut low, mut high) = (scene.run()?, [f64::MAX; 2], [f64::MIN; 2]);
        while let Some(row) = run.next_row(|_| ()) {
            progress.show(0.2 * row?[0] / scene.duration());
            let view = run.drawing().view;
            low = [0, 1].map(|axis| low[axis].min(view[axis]));
            high = [0, 1].map(|axis| high[axis].max(view[axis + 2]));
        }
        let side = (high[0] - low[0]).max(high[1] - low[1]);
        let centre = [0, 1].map(|axis| low[axis].midpoint(high[axis]));
        Ok(Self { centre, pixels_per_metre: 0.88 * f64::from(SIDE) / side })
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - self.centre[0], self.centre[1] - y]
            .map(|it| 0.5 * f64::from(SIDE) + it * self.pixels_per_metre)
    }

    /// One frame. `history` has the places of the bodies, newest first.
    fn draw(&self, drawing: &Drawing, history: &VecDeque<Vec<[f64; 2]>>, t: f64) -> Svg {
        let mut svg = Svg::new([SIDE.into(); 2], &hex(BACKGROUND));
        for (index, body) in drawing.bodies.iter().enumerate().filter(|(_, body)| body.is_traced) {
            for age in (0..history.len()).step_by(30).rev() {
                let piece =
                    history.iter().skip(age).take(31).filter_map(|it| it.get(index).copied());
                let strength = 0.8 * (1.0 - age as f64 / TRACE_LENGTH as f64);
                svg.line(piece, &hex(blend(look(body.role).0, strength)), 1.5);
            }
        }
        for line in &drawing.lines {
            let (colour, width) = look(line.role);
            svg.line(line.points.iter().map(|&point| self.place(point)), &hex(colour), width);
        }
        for body in &drawing.bodies {
            let radius =
                body.radius.map_or(13.0 * body.size, |it| (it * self.pixels_per_metre).max(2.0));
            let [x, y] = self.place(body.position);
            let fill = hex(look(body.role).0);
            if body.is_block {
                svg.rectangle([x - radius, y - radius], [2.0 * radius; 2], &fill);
            } else {
                svg.disc([x, y], radius, &fill);
            }
        }
        svg.coloured_text([14.0, 20.0], Anchor::Start, 14.0, &hex(LIGHT), &format!("t = {t:.2} s"));
        svg
    }
}

/// A role's colour, and the width of its lines.
fn look(role: Role) -> (Colour, f64) {
    match role {
        Role::Primary => (INKS[1], 2.5),
        Role::Secondary => (INKS[2], 2.5),
        Role::Ghost => (blend(INKS[3], 0.45), 1.5),
        Role::Guide => (blend(LIGHT, 0.3), 1.5),
        Role::Bar => (LIGHT, 9.0),
        Role::Support => (blend(LIGHT, 0.6), 4.0),
        _ => (LIGHT, 2.2),
    }
}

fn blend(ink: Colour, strength: f64) -> Colour {
    [0, 1, 2].map(|i| {
        (f64::from(BACKGROUND[i]) * (1.0 - strength) + f64::from(ink[i]) * strength).round() as u8
    })
}

struct Palette {
    colours: Vec<Colour>,
    found: HashMap<Colour, u8>,
}

impl Palette {
    fn new() -> Self {
        let shades = |ink| {
            (0..SHADES).map(move |shade| blend(ink, f64::from(shade) / f64::from(SHADES - 1)))
        };
        Self {
            colours: INKS.into_iter().flat_map(shades).chain([BACKGROUND]).collect(),
            found: HashMap::new(),
        }
    }

    fn nearest(&mut self, colour: Colour) -> u8 {
        if colour == BACKGROUND {
            return 0;
        }
        let distance = |&index: &u8| -> u32 {
            let other = self.colours[usize::from(index)];
            (0..3).map(|i| u32::from(colour[i].abs_diff(other[i])).pow(2)).sum()
        };
        *self
            .found
            .entry(colour)
            .or_insert_with(|| (0..UNCHANGED).min_by_key(distance).unwrap_or(0))
    }
}
