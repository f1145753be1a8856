//! A scene's motion as rows of numbers.

use crate::drawing::Drawing;
use crate::model::Path;
use crate::model::motion::{self, Motion, Pace, brief};
use crate::{Error, Scene, stop};

/// A scene in motion: an iterator of rows at t = k/rate, from 0 to the duration inclusive.
///
/// A row has a value for each of the model's [columns](crate::Model::columns). Rows
/// are made as they are asked for, and the rate has no effect on the motion. If a `when` line stops
/// it, the last row is at that moment.
pub struct Run {
    motion: Box<dyn Motion>,
    clock: Clock,
    next: u64,
    row: Vec<f64>,
}

/// When a run's rows come.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    duration: f64,
    rate: f64,
    pub rows: u64,
    /// Whether the rows between the first and the last come at uneven times.
    is_scattered: bool,
}

impl Clock {
    pub fn of(scene: &Scene) -> Result<Self, Error> {
        let (duration, rate) = (scene.duration(), scene.rate());
        // A product that is whole but for rounding must not lose its last row.
        let rows = (duration * rate * (1.0 + 4.0 * f64::EPSILON)).floor() + 1.0;
        if rows > Run::MAX_ROWS {
            return Err(Error::input(format!("{} rows is over the limit of 1e9", brief(rows)))
                .with_help("lower the rate or the duration"));
        }
        Ok(Self { duration, rate, rows: rows as u64, is_scattered: false })
    }

    /// The time of a row, unless it is past the last.
    pub fn time(self, row: u64) -> Option<f64> {
        let is_scattered = self.is_scattered && row + 1 < self.rows;
        // No frequency keeps step with a sequence whose increments turn by the golden ratio.
        let delay = if is_scattered {
            ((row * row % (1 << 32)) as f64 * 0.618_033_988_749_895).fract()
        } else {
            0.0
        };
        let t = (row as f64 + delay) / self.rate;
        let is_end = (t - self.duration).abs() <= 8.0 * f64::EPSILON * self.duration;
        (row < self.rows).then_some(if is_end { self.duration } else { t })
    }
}

impl Run {
    /// The most rows in a run.
    pub const MAX_ROWS: f64 = 1e9;
    /// The most steps of a fixed length in a run.
    pub const MAX_FIXED_STEPS: f64 = 1e9;

    pub(crate) fn new(scene: &Scene) -> Result<Self, Error> {
        let (clock, duration) = (Clock::of(scene)?, scene.duration());
        let pace = match scene.integrator().step().map(|step| duration / step) {
            Some(steps) if steps > Self::MAX_FIXED_STEPS => {
                let message = format!("{} steps is over the limit of 1e9", brief(steps));
                return Err(
                    Error::input(message).with_help("lengthen the step, or shorten the duration")
                );
            }
            Some(_) => Pace::per_second(f64::INFINITY),
            None => Pace::for_run(duration),
        };
        let motion = scene.start(pace)?;
        if scene.integrator().step().is_none() {
            probe(motion.fork(), duration)?;
        }
        Ok(Self { motion, clock, next: 0, row: Vec::new() })
    }

    /// The same run with rows enough for a plot, at times that no oscillation can hide between.
    #[doc(hidden)]
    pub fn for_plot(mut self) -> Self {
        let Clock { rate, rows, .. } = self.clock;
        if self.motion.path().is_some() && rows > 1 {
            let finer = 32_000_u64.div_ceil(rows - 1);
            self.clock = Clock {
                rate: rate * finer as f64,
                rows: (rows - 1) * finer + 1,
                is_scattered: true,
                ..self.clock
            };
        }
        self
    }

    /// How many rows the whole run has, unless it is stopped.
    pub fn rows(&self) -> u64 {
        self.clock.rows
    }

    /// The next row, with no allocation. `progress` is told the fraction of the run that is done
    /// whenever a thousandth of it passes between rows.
    pub fn next_row(&mut self, mut progress: impl FnMut(f64)) -> Option<Result<&[f64], Error>> {
        let (t, duration) = (self.clock.time(self.next)?, self.clock.duration);
        let mut advance = || {
            let stride = (0.001 * duration).max(f64::MIN_POSITIVE);
            while self.motion.time() + stride < t {
                self.motion.advance_to(self.motion.time() + stride)?;
                progress(self.motion.time() / duration);
                stop::check()?;
            }
            self.motion.advance_to(t)?;
            motion::row(self.motion.as_ref(), &mut self.row)
        };
        let (outcome, stop) = (advance(), self.motion.path().and_then(Path::stopped_at));
        self.next = if outcome.is_ok() && stop.is_none() { self.next + 1 } else { self.clock.rows };
        self.row.iter_mut().zip(stop).for_each(|(t, stop)| *t = stop);
        Some(outcome.map(|()| self.row.as_slice()))
    }

    /// Whether the start had to be moved, for the model's constraints to hold.
    pub fn is_start_moved(&self) -> bool {
        self.motion.path().is_some_and(Path::is_moved)
    }

    /// How the system looks at the last row given.
    pub fn drawing(&self) -> Drawing {
        let mut drawing = Drawing::default();
        self.motion.draw(&mut drawing);
        self.motion.frame(&mut drawing);
        drawing
    }
}

impl Iterator for Run {
    type Item = Result<Vec<f64>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row(|_| ()).map(|row| row.map(<[f64]>::to_vec))
    }
}

/// Tries the first thousandth of a motion, to refuse at once what could never be finished.
fn probe(mut motion: Box<dyn Motion>, duration: f64) -> Result<(), Error> {
    motion.advance_to(0.001 * duration).map_err(Error::blame_input)
}
