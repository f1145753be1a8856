//! Drawing and dragging any model, from where it says that its bodies are.

use std::sync::Arc;

use huygens_model::{Definition, Id, Machine, Tape};

use super::{Moment, Pace, Path, Settings, State};
use crate::Integrator;
use crate::drawing::{Drawing, Role, distance};

type Point = [f64; 2];

/// How a model is seen. It depends on the model alone, so that it holds still as settings change.
pub struct Sketch {
    /// The place of each body, then of each link's ends; then each body's mass, inertia and turn.
    tape: Arc<Tape>,
    /// The azimuth and the elevation from which it is first seen, if it has depth.
    eye: Option<[f64; 2]>,
    /// How large the model is.
    size: f64,
}

/// Where everything is at one moment.
struct Pose<'a> {
    sketch: &'a Sketch,
    /// The directions in space of the picture's x and y.
    axes: [[f64; 3]; 2],
    written: &'a Definition,
    values: Vec<f64>,
}

impl Sketch {
    fn of(settings: &Settings) -> &Self {
        settings
            .mechanics()
            .sketch
            .get_or_init(|| Self::new(&Moment::start(Settings::defaults(&settings.model))))
    }

    fn new(start: &Moment) -> Self {
        let written = &start.settings.mechanics().written;
        let places = written
            .bodies
            .iter()
            .map(|it| it.place)
            .chain(written.links.iter().flat_map(|it| it.ends));
        let masses =
            written.bodies.iter().map(|it| [it.mass, it.inertia, it.turn.unwrap_or(Id::ZERO)]);
        let tape = written.tape(places.clone().chain(masses).collect::<Vec<_>>().as_flattened());
        let mut sketch = Self { tape, eye: None, size: 1.0 };
        if places.into_iter().any(|[.., z]| z != Id::ZERO) {
            sketch.eye = Some([0.0, if sketch.moves_over_a_floor(start) { 1.0 } else { 0.35 }]);
        }
        let [left, bottom, right, top] = sketch.pose(start, 0.0, &start.coordinates).bounds();
        sketch.size =
            Some(distance([left, bottom], [right, top])).filter(|it| it.is_normal()).unwrap_or(1.0);
        sketch
    }

    pub fn eye(now: &Moment) -> Option<[f64; 2]> {
        Self::of(&now.settings).eye.map(|first| now.eye.unwrap_or(first))
    }

    /// Whether the bodies can move both across and in depth, and little in height.
    fn moves_over_a_floor(&self, start: &Moment) -> bool {
        let (before, mut reach) = (self.pose(start, 0.0, &start.coordinates), [0.0_f64; 3]);
        for index in 0..start.coordinates.len() / 2 {
            let after = self.pose(start, 0.0, &nudged(&start.coordinates, index));
            for place in 0..3 * before.written.bodies.len() {
                reach[place % 3] =
                    reach[place % 3].max((after.values[place] - before.values[place]).abs());
            }
        }
        reach[1] < 0.35 * reach[0].min(reach[2])
    }

    fn pose<'a>(&'a self, now: &'a Moment, t: f64, coordinates: &[f64]) -> Pose<'a> {
        let written = &now.settings.mechanics().written;
        let mut machine = Machine::new(&self.tape, now.settings.parameters());
        machine.run(t, coordinates);
        let mut values: Vec<f64> = machine.outputs().collect();
        if written.bodies.is_empty() {
            // With nothing to draw, the first two variables stand for a body.
            values.splice(0..0, [coordinates[0], coordinates[1], 0.0]);
        }
        let [(right, ahead), (down, level)] =
            now.eye.or(self.eye).unwrap_or_default().map(libm::sincos);
        let axes = [[ahead, 0.0, -right], [-right * down, level, -ahead * down]];
        Pose { sketch: self, axes, written, values }
    }

    /// The space that the motion from `now` needs, by a short, rough run.
    pub fn foresee(now: &Moment) -> [f64; 4] {
        let (sketch, until) = (Self::of(&now.settings), now.t + now.settings.model.duration());
        let first = sketch.pose(now, now.t, &now.state).bounds();
        let reach = first.iter().fold(sketch.size, |reach, edge| reach.max(edge.abs()));
        let mut seen = Drawing { view: first, ..Drawing::default() };
        let rough = Integrator::new("adaptive", None, Some(1e-5));
        if let Ok(mut path) =
            rough.and_then(|it| Path::new(now.clone(), it, Pace::per_second(f64::INFINITY)))
        {
            for _ in 0..300 {
                let Some([start, end]) =
                    path.step().ok().map(|()| path.span()).filter(|it| it[0] < until)
                else {
                    break;
                };
                for share in (1..=8).map(|it| f64::from(it) / 8.0) {
                    let t = start + share * (end.min(until) - start);
                    let bounds = sketch.pose(now, t, &path.at(t)).bounds();
                    // Room for what flies off would leave nothing to see of its start.
                    if bounds.iter().zip(first).any(|(a, b)| (a - b).abs() > 100.0 * reach) {
                        return seen.view;
                    }
                    seen.widen(bounds);
                }
            }
        }
        seen.view
    }
}

const NUDGE: f64 = 1e-6;

fn nudged(coordinates: &[f64], index: usize) -> State {
    let mut nudged = State::from_slice(coordinates);
    nudged[index] += NUDGE;
    nudged
}

impl Pose<'_> {
    fn bodies(&self) -> usize {
        self.written.bodies.len().max(1)
    }

    fn places(&self) -> usize {
        self.bodies() + 2 * self.written.links.len()
    }

    fn place(&self, index: usize) -> Point {
        let place = &self.values[3 * index..];
        self.axes.map(|axis| axis.iter().zip(place).map(|(share, part)| share * part).sum())
    }

    /// A body's mass, inertia and turn.
    fn matter(&self, body: usize) -> [f64; 3] {
        self.values.as_chunks().0.get(self.places() + body).copied().unwrap_or([1.0, 0.0, 0.0])
    }

    fn moves(&self, body: usize) -> bool {
        let moves = |it: &huygens_model::Body| {
            it.place.iter().chain(&it.turn).any(|&id| self.written.moves(id))
        };
        self.written.bodies.get(body).is_none_or(moves)
    }

    /// The bodies that move, each with the mass that it is drawn with. If none has any, they only
    /// stand for the motion that other lines give, and are all alike.
    fn movers(&self) -> Vec<(usize, f64)> {
        let bodies = (0..self.bodies()).filter(|&body| self.moves(body));
        let has_mass = bodies.clone().any(|body| self.matter(body)[0] > 0.0);
        bodies.map(|body| (body, if has_mass { self.matter(body)[0] } else { 1.0 })).collect()
    }

    /// The ends of a uniform bar with a body's inertia, if it has any.
    fn bar(&self, body: usize) -> Option<[Point; 2]> {
        let ([mass, inertia, turn], [x, y]) = (self.matter(body), self.place(body));
        let half = if mass > 0.0 { (3.0 * inertia / mass).sqrt() } else { 0.25 * self.sketch.size };
        let [across, up] = huygens::internal::rod_end(half, turn);
        (inertia > 0.0).then_some([[x - across, y - up], [x + across, y + up]])
    }

    fn bounds(&self) -> [f64; 4] {
        let places = (0..self.places()).map(|index| self.place(index));
        let points = places.chain((0..self.bodies()).filter_map(|body| self.bar(body)).flatten());
        points.fold(
            [f64::MAX, f64::MAX, f64::MIN, f64::MIN],
            |[left, bottom, right, top], [x, y]| {
                [left.min(x), bottom.min(y), right.max(x), top.max(y)]
            },
        )
    }
}

pub fn draw(now: &Moment, drawing: &mut Drawing) {
    let pose = Sketch::of(&now.settings).pose(now, now.t, &now.coordinates);
    let (written, size) = (pose.written, pose.sketch.size);
    let ([left, bottom, right, top], margin) = (pose.bounds(), 0.05 * size);
    drawing.view = [left - margin, bottom - margin, right + margin, top + margin];
    for (index, link) in written.links.iter().enumerate() {
        let ends = [0, 1].map(|end| pose.place(pose.bodies() + 2 * index + end));
        let is_fixed = link.ends.map(|end| !end.iter().any(|&id| written.moves(id)));
        match link.are_points {
            _ if link.is_spring => drawing.coil(ends[0], ends[1], 0.035 * size),
            _ if is_fixed == [true; 2] => drawing.line(Role::Support, ends),
            _ => drawing.line(Role::Link, ends),
        }
        if link.are_points[0] != link.are_points[1] {
            drawing.pivot(ends[usize::from(link.are_points[1])]);
        }
    }
    let moving = pose.movers();
    let mean = moving.iter().map(|it| it.1).sum::<f64>() / moving.len() as f64;
    let usual = (1.2 / (moving.len() as f64).sqrt()).clamp(0.5, 1.0);
    for index in (0..pose.bodies()).filter(|&index| !pose.moves(index)) {
        drawing.body(Role::Support, pose.place(index), 0.0).size = 0.6;
    }
    for &(index, mass) in &moving {
        let bar = pose.bar(index);
        bar.into_iter().for_each(|ends| drawing.line(Role::Bar, ends));
        let role =
            if moving[moving.len() - 1].0 == index { Role::Primary } else { Role::Secondary };
        let body = drawing.body(role, pose.place(index), mass);
        let share = if mean > 0.0 { libm::cbrt(mass / mean).clamp(0.5, 1.5) } else { 1.0 };
        body.size = usual * if bar.is_some() { 0.5 } else { share };
        let slides = |it: &huygens_model::Body| {
            it.place.iter().filter(|&&id| written.moves(id)).count() == 1
        };
        body.is_block = written.bodies.get(index).is_some_and(slides);
    }
}

/// Moves a body to `point` by the least change of the coordinates (damped least squares, as in
/// inverse kinematics), and gives it `velocity` likewise.
pub fn drag(now: &Moment, handle: usize, point: Point, velocity: Point) -> State {
    let (sketch, n) = (Sketch::of(&now.settings), now.coordinates.len() / 2);
    let pose = sketch.pose(now, now.t, &now.coordinates);
    let mut handles = pose.movers().into_iter().filter(|it| it.1 > 0.0);
    let mut coordinates = now.coordinates.clone();
    let Some((body, _)) = handles.nth(handle) else { return coordinates };
    // A drag makes a new start, so places are those at t = 0.
    let place = |coordinates: &[f64]| sketch.pose(now, 0.0, coordinates).place(body);
    let free = if pose.written.bodies.is_empty() { 2 } else { n };
    let least_change = |from: &[f64], [x, y]: Point, damping: f64| -> State {
        let here = place(from);
        let slope =
            |index| [0, 1].map(|axis| (place(&nudged(from, index))[axis] - here[axis]) / NUDGE);
        let slopes: Vec<Point> = (0..free).map(slope).collect();
        let sum = |i: usize, j: usize| slopes.iter().map(|it| it[i] * it[j]).sum::<f64>();
        let damping = damping * (sum(0, 0) + sum(1, 1)) + 1e-100;
        let (a, b, d) = (sum(0, 0) + damping, sum(0, 1), sum(1, 1) + damping);
        let pull = [d * x - b * y, a * y - b * x].map(|it| it / (a * d - b * b));
        slopes.iter().map(|it| it[0] * pull[0] + it[1] * pull[1]).collect()
    };
    let mut damping = 1.0;
    for _ in 0..60 {
        let (here, mut trial) = (place(&coordinates), coordinates.clone());
        let change = least_change(&coordinates, [point[0] - here[0], point[1] - here[1]], damping);
        trial.iter_mut().zip(change).for_each(|(value, change)| *value += change);
        if distance(place(&trial), point) < distance(here, point) {
            (coordinates, damping) = (trial, (0.5 * damping).max(1e-6));
        } else {
            damping *= 4.0;
        }
    }
    let speeds = least_change(&coordinates, velocity, 1e-4);
    coordinates[free.max(n)..].fill(0.0);
    if free == n {
        coordinates[n..].copy_from_slice(&speeds);
    }
    coordinates
}
