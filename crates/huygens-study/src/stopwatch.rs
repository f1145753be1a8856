//! Measuring a motion's period as a person would: from one pass of its centre to the next, or
//! with a stroboscope if it is driven.

use std::collections::VecDeque;
use std::f64::consts::PI;

use huygens::pendulum::wrap_angle;

use crate::Unit;
use crate::model::{Column, Motion, Settings};

/// What is left of a swing that has died away to this share of its peak is rounding error.
const STILL: f64 = 1e-10;

#[derive(Clone)]
pub struct Stopwatch {
    swings: Swings,
    stroboscope: Option<Stroboscope>,
    /// With one coordinate and no drive, each swing is a period, however fast they die away.
    is_simple: bool,
}

impl Stopwatch {
    pub fn new(settings: &Settings, motion: &dyn Motion) -> Self {
        let is_angle = |(index, column): (usize, &Column<String>)| match motion.path() {
            Some(path) if !settings.mechanics().is_classic() => path.flow.wraps.contains(&index),
            _ => column.unit == Unit::ANGLE,
        };
        let is_angle: Vec<bool> =
            settings.model.columns()[1..].iter().enumerate().map(is_angle).collect();
        let centre = motion.notes().envelope.map_or(0.0, |[low, high]| 0.5 * (low + high));
        let swings = Swings { centre: (!is_angle[0]).then_some(centre), ..Swings::default() };
        let mechanics = settings.model.as_mechanics();
        let drive = mechanics.filter(|_| motion.path().is_some_and(|it| it.flow.is_driven));
        let period = drive.and_then(|it| it.period(settings)).filter(|it| it.is_finite());
        Self {
            swings,
            stroboscope: period
                .filter(|it| it.abs() > 0.01)
                .map(|period| Stroboscope::new(motion.time(), period.abs(), is_angle)),
            is_simple: drive.is_none()
                && mechanics.is_some_and(|it| {
                    it.written.coordinates.len() == 1 && it.written.variables.is_empty()
                }),
        }
    }

    /// When it next needs a row for [`Self::flash`].
    pub fn next_flash(&self) -> f64 {
        self.stroboscope.as_ref().map_or(f64::INFINITY, |it| it.next)
    }

    pub fn flash(&mut self, row: &[f64]) {
        self.stroboscope.iter_mut().for_each(|it| it.flash(&row[1..]));
    }

    pub fn read(&mut self, row: &[f64]) {
        self.swings.read([row[0], row[1]]);
        self.stroboscope.iter_mut().for_each(|it| it.widen(&row[1..]));
    }

    pub fn period(&self) -> Option<f64> {
        let [earlier, latest] = self.swings.times;
        let is_steady = earlier.is_some_and(|it| (latest.unwrap_or(0.0) / it - 1.0).abs() < 0.02);
        let swing = latest.filter(|_| self.is_simple || is_steady);
        let Some(stroboscope) = &self.stroboscope else { return swing };
        // Under a fast shaking, the slow swing is what a person sees.
        stroboscope.repeat().or(latest.filter(|&it| is_steady && it > 10.0 * stroboscope.period))
    }

    /// Whether it swings, though with no period.
    pub fn is_irregular(&self) -> bool {
        self.swings.times[0].is_some() && self.period().is_none()
    }
}

/// Times the passes of a system's first column.
#[derive(Clone, Copy, Default)]
struct Swings {
    /// The level that it swings about. An angle has none: it swings about the bottom or the top.
    centre: Option<f64>,
    /// The largest that it has been.
    size: f64,
    /// The last two samples, each a time and a value.
    samples: [Option<[f64; 2]>; 2],
    /// The last pass of the centre or the bottom, and of the top, each falling and rising.
    passes: [[Option<f64>; 2]; 2],
    /// The last peak, which serves for a swing about some other level.
    peak: Option<f64>,
    /// How long the last two swings took.
    times: [Option<f64>; 2],
}

impl Swings {
    fn read(&mut self, [t, value]: [f64; 2]) {
        let [oldest, last] = self.samples;
        self.samples = [last, Some([t, value])];
        self.size = self.size.max(value.abs());
        let Some([before, was]) = last.filter(|it| (value - it[1]).abs() > STILL * self.size)
        else {
            return;
        };
        let half_turns = (value.max(was) / PI).floor();
        let level = self.centre.unwrap_or(half_turns * PI);
        let (mark, now) = if (was < level) != (value < level) {
            let is_top = self.centre.is_none() && half_turns % 2.0 != 0.0;
            let pass = &mut self.passes[usize::from(is_top)][usize::from(value > was)];
            (pass, before + (t - before) * (level - was) / (value - was))
        } else if let Some([_, first]) = oldest
            && first < was
            && value <= was
            && self.passes == [[None; 2]; 2]
        {
            // The top of the parabola through three samples.
            let shift = 0.5 * (first - value) / (first - 2.0 * was + value);
            (&mut self.peak, before + (t - before) * shift)
        } else {
            return;
        };
        if let Some(then) = mark.replace(now) {
            self.times = [self.times[1], Some(now - then)];
        }
    }
}

/// Looks at a driven system once in each push, and finds how many it takes to repeat.
#[derive(Clone)]
struct Stroboscope {
    period: f64,
    next: f64,
    is_angle: Vec<bool>,
    /// The least and the most of each column in this push.
    bounds: Vec<[f64; 2]>,
    /// How far each ranged in the last.
    ranges: Vec<f64>,
    /// For each, the range within which it is taken to be still.
    stills: Vec<f64>,
    /// The latest first.
    seen: VecDeque<Vec<f64>>,
}

impl Stroboscope {
    const MOST_PUSHES: usize = 16;

    fn new(now: f64, period: f64, is_angle: Vec<bool>) -> Self {
        let (bounds, ranges, stills, seen) = Default::default();
        Self { period, next: now + period, is_angle, bounds, ranges, stills, seen }
    }

    fn widen(&mut self, values: &[f64]) {
        self.bounds.resize(values.len(), [f64::MAX, f64::MIN]);
        for ([low, high], &value) in self.bounds.iter_mut().zip(values) {
            (*low, *high) = (low.min(value), high.max(value));
        }
    }

    fn flash(&mut self, values: &[f64]) {
        self.widen(values);
        self.stills.resize(values.len(), f64::MIN_POSITIVE);
        for (still, [low, high]) in self.stills.iter_mut().zip(&self.bounds) {
            *still = still.max(1e3 * STILL * low.abs().max(*high));
        }
        self.ranges = self.bounds.drain(..).map(|[low, high]| high - low).collect();
        self.seen.truncate(2 * Self::MOST_PUSHES - 1);
        self.seen.push_front(values.into());
        self.next += self.period;
    }

    /// How far the last so many flashes are from those before, in ranges of the motion.
    fn mismatch(&self, pushes: usize) -> f64 {
        let pairs = self.seen.iter().zip(self.seen.iter().skip(pushes)).take(pushes);
        let gaps = pairs.flat_map(|(now, then)| {
            (0..now.len()).map(|column| {
                let gap = now[column] - then[column];
                let gap = if self.is_angle[column] { wrap_angle(gap) } else { gap };
                gap.abs() / self.ranges[column].max(self.stills[column])
            })
        });
        gaps.fold(0.0, f64::max)
    }

    fn repeat(&self) -> Option<f64> {
        let mut best = f64::INFINITY;
        for pushes in (1..=self.seen.len() / 2).filter(|_| self.ranges[0] > self.stills[0]) {
            let mismatch = self.mismatch(pushes);
            if mismatch < 3e-4 {
                // A transient that alternates as it dies looks for a while like a longer period.
                return (30.0 * mismatch < best && best > 1e-3)
                    .then_some(pushes as f64 * self.period);
            }
            best = best.min(mismatch);
        }
        None
    }
}
