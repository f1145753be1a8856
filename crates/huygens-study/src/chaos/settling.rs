//! Telling when a driven motion has forgotten its start.
//!
//! The state is looked at once a drive period. On the way to a steady motion, its distance from
//! where it was some periods ago keeps reaching new lows. In chaos it soon stops doing so.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use huygens::pendulum::wrap_angle;

use crate::model::{Moment, State};

/// Periods that are judged together, and the longest repeat that is looked for.
pub const WINDOW: usize = 50;
const LONGEST_LAG: usize = 16;
/// Windows with no new low, after which a motion is taken never to repeat.
const PATIENCE: usize = 3;
/// The most periods to wait.
const MAX_WAIT: usize = 50_000;

/// What a driven motion has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Repeats,
    /// It comes no nearer to repeating: it is chaotic, or has no friction to forget its start by.
    Wanders,
    Settling,
}

#[derive(Clone)]
pub struct Settling {
    /// The latest states, newest first, with speeds for each radian of the drive.
    states: VecDeque<State>,
    period: f64,
    tolerance: f64,
    /// The furthest from repeating at each lag, and the largest variable, in this window.
    misses: [f64; LONGEST_LAG],
    size: f64,
    least_miss: f64,
    idle_windows: usize,
    pub periods: usize,
    pub verdict: Verdict,
}

impl Settling {
    pub fn new(period: f64, tolerance: f64) -> Self {
        Self {
            states: VecDeque::new(),
            period,
            tolerance: (100.0 * tolerance).max(1e-8),
            misses: [0.0; LONGEST_LAG],
            size: 0.0,
            least_miss: f64::INFINITY,
            idle_windows: 0,
            periods: 0,
            verdict: Verdict::Settling,
        }
    }

    pub fn is_worth_waiting(&self) -> bool {
        self.verdict == Verdict::Settling && self.periods < MAX_WAIT
    }

    /// Takes in the moment at the end of the next period.
    pub fn watch(&mut self, now: &Moment) {
        let (angles, mut state) = (&now.settings.mechanics().angles, now.coordinates.clone());
        let speeds = state.len() / 2;
        state[speeds..].iter_mut().for_each(|speed| *speed *= self.period / TAU);
        let length = |index: usize, value: f64| {
            if angles.contains(&index) { wrap_angle(value) } else { value }.abs()
        };
        for (index, &value) in state.iter().enumerate() {
            self.size = self.size.max(length(index, value));
            for (miss, earlier) in self.misses.iter_mut().zip(&self.states) {
                *miss = miss.max(length(index, value - earlier[index]));
            }
        }
        self.states.push_front(state);
        self.states.truncate(LONGEST_LAG);
        self.periods += 1;
        if self.periods.is_multiple_of(WINDOW) {
            self.judge();
        }
    }

    fn judge(&mut self) {
        let miss = std::mem::take(&mut self.misses).into_iter().fold(f64::INFINITY, f64::min);
        let size = std::mem::take(&mut self.size);
        let is_low = miss < 0.9999 * self.least_miss;
        (self.least_miss, self.idle_windows) =
            if is_low { (miss, 0) } else { (self.least_miss, self.idle_windows + 1) };
        self.verdict = match self.idle_windows {
            _ if miss <= self.tolerance * (size + 1e-4) => Verdict::Repeats,
            PATIENCE.. => Verdict::Wanders,
            _ => Verdict::Settling,
        };
    }
}
