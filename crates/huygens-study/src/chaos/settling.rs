//! Telling when a driven motion has forgotten its start.
//!
//! The state is looked at once a drive period. On the way to a steady motion, its distance from
//! where it was some periods ago keeps reaching new lows. In chaos it soon stops doing so.

use std::collections::VecDeque;

use super::scales::Scales;
use crate::model::State;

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
    /// The latest states, newest first.
    states: VecDeque<State>,
    tolerance: f64,
    /// For each lag, the furthest that each part has been from repeating in this window.
    misses: [State; LONGEST_LAG],
    least_misses: State,
    idle_windows: usize,
    pub periods: usize,
    pub verdict: Verdict,
}

impl Settling {
    pub fn new(tolerance: f64) -> Self {
        Self {
            states: VecDeque::new(),
            tolerance: (100.0 * tolerance).max(1e-8),
            misses: Default::default(),
            least_misses: State::new(),
            idle_windows: 0,
            periods: 0,
            verdict: Verdict::Settling,
        }
    }

    pub fn is_worth_waiting(&self) -> bool {
        self.verdict == Verdict::Settling && self.periods < MAX_WAIT
    }

    /// Takes in the state at the end of the next period.
    pub fn watch(&mut self, state: &State, scales: &Scales) {
        for (misses, earlier) in self.misses.iter_mut().zip(&self.states) {
            misses.resize(state.len(), 0.0);
            for (index, (miss, (now, then))) in
                misses.iter_mut().zip(state.iter().zip(earlier)).enumerate()
            {
                *miss = miss.max(scales.length(index, now - then));
            }
        }
        self.states.push_front(state.clone());
        self.states.truncate(LONGEST_LAG);
        self.periods += 1;
        if self.periods.is_multiple_of(WINDOW) {
            self.judge(scales);
        }
    }

    fn judge(&mut self, scales: &Scales) {
        let misses = std::mem::take(&mut self.misses);
        let worst = |misses: &State| {
            misses.iter().enumerate().map(|(i, miss)| miss / scales.peak(i)).fold(0.0, f64::max)
        };
        let repeats = |misses: &State| {
            misses.iter().enumerate().all(|(i, &miss)| miss <= scales.allowance(i, self.tolerance))
        };
        // Both are weighed by today's peaks, which grow as a resonance builds up.
        let nearest = misses.iter().min_by(|a, b| worst(a).total_cmp(&worst(b)));
        self.idle_windows += 1;
        if let Some(nearest) = nearest.filter(|it| {
            self.least_misses.is_empty() || worst(it) < 0.9999 * worst(&self.least_misses)
        }) {
            (self.least_misses, self.idle_windows) = (nearest.clone(), 0);
        }
        self.verdict = match self.idle_windows {
            _ if misses.iter().any(repeats) => Verdict::Repeats,
            PATIENCE.. => Verdict::Wanders,
            _ => Verdict::Settling,
        };
    }
}
