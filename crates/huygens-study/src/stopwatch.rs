//! Measuring a motion's period as a person would: from one pass of its centre to the next.

use std::f64::consts::PI;

use crate::Unit;
use crate::model::{Model, Motion};

/// Times the rises of a system's first column.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    /// The level that it swings about. An angle has none: it swings about the bottom or the top.
    centre: Option<f64>,
    last_sample: [f64; 2],
    /// The last rise through the centre or the bottom, and through the top.
    last_rises: [Option<f64>; 2],
    pub period: Option<f64>,
}

impl Stopwatch {
    pub fn new(model: &Model, motion: &dyn Motion) -> Self {
        let centre = motion.notes().envelope.map_or(0.0, |[low, high]| 0.5 * (low + high));
        let centre = (model.columns()[1].unit != Unit::ANGLE).then_some(centre);
        Self { centre, last_sample: [f64::NAN; 2], last_rises: [None; 2], period: None }
    }

    pub fn read(&mut self, [t, value]: [f64; 2]) {
        let [before, was] = std::mem::replace(&mut self.last_sample, [t, value]);
        let half_turns = (value / PI).floor();
        let level = self.centre.unwrap_or(half_turns * PI);
        // What is left of a swing that has died away is rounding error.
        if was < level && value >= level && value - was > 1e-10 {
            let rise = before + (t - before) * (level - was) / (value - was);
            let is_top = self.centre.is_none() && half_turns % 2.0 != 0.0;
            let last = self.last_rises[usize::from(is_top)].replace(rise);
            self.period = last.map(|last| rise - last).or(self.period);
        }
    }
}
