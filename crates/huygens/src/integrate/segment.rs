//! The motion within one step.

use super::rate::Variables;
use crate::math::roots::first_rise;

/// A polynomial through one step: with s from 0 to 1,
/// first + s(c₀ + (1 − s)(c₁ + s(c₂ + (1 − s)(c₃ + …)))).
///
/// c₀ alone is the straight line, and the first three are Hermite's cubic.
#[derive(Clone, Copy, Debug)]
pub struct Segment<S> {
    /// When the step begins.
    pub start: f64,
    /// When the step ends.
    pub end: f64,
    /// The state at the start.
    pub first: S,
    /// The state at the end.
    pub last: S,
    pub(super) terms: [S; 7],
}

impl<S: Variables> Segment<S> {
    pub(super) fn line([start, end]: [f64; 2], [first, last]: [&S; 2]) -> Self {
        let mut zeros = first.clone();
        zeros.as_mut().fill(0.0);
        let mut terms: [S; 7] = core::array::from_fn(|_| zeros.clone());
        for i in 0..first.as_ref().len() {
            terms[0].as_mut()[i] = last.as_ref()[i] - first.as_ref()[i];
        }
        Self { start, end, first: first.clone(), last: last.clone(), terms }
    }

    pub(super) fn cubic(times: [f64; 2], states: [&S; 2], [before, after]: [&S; 2]) -> Self {
        let (mut segment, h) = (Self::line(times, states), times[1] - times[0]);
        let (before, after) = (before.as_ref(), after.as_ref());
        for i in 0..before.len() {
            let change = segment.terms[0].as_ref()[i];
            segment.terms[1].as_mut()[i] = h * before[i] - change;
            segment.terms[2].as_mut()[i] = change * 2.0 - h * (before[i] + after[i]);
        }
        segment
    }

    /// The state at a time within the step.
    pub fn at(&self, t: f64) -> S {
        let mut state = self.last.clone();
        if t >= self.end {
            return state;
        }
        let (s, sum) = ((t - self.start) / (self.end - self.start), state.as_mut());
        sum.fill(0.0);
        for (index, term) in self.terms.iter().enumerate().rev() {
            let (term, factor) = (term.as_ref(), if index % 2 == 0 { s } else { 1.0 - s });
            for i in 0..sum.len() {
                sum[i] = (sum[i] + term[i]) * factor;
            }
        }
        for i in 0..sum.len() {
            sum[i] += self.first.as_ref()[i];
        }
        state
    }

    /// The first time after `from` and up to `until` at which `event` rises to zero.
    pub fn find_event(
        &self,
        from: f64,
        until: f64,
        mut event: impl FnMut(f64, S) -> f64,
    ) -> Option<f64> {
        let (from, until) = (from.max(self.start), until.min(self.end));
        let time = |s: f64| if s < 1.0 { from + s * (until - from) } else { until };
        first_rise(|s| event(time(s), self.at(time(s)))).map(time)
    }
}
