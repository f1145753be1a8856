//! The motion within one step.

use core::array::from_fn;

use crate::math::roots::first_rise;

/// A polynomial through one step: with s from 0 to 1,
/// first + s(c₀ + (1 − s)(c₁ + s(c₂ + (1 − s)(c₃ + …)))).
///
/// c₀ alone is the straight line, and the first three are Hermite's cubic.
#[derive(Clone, Copy, Debug)]
pub struct Segment<const D: usize> {
    /// When the step begins.
    pub start: f64,
    /// When the step ends.
    pub end: f64,
    /// The state at the start.
    pub first: [f64; D],
    /// The state at the end.
    pub last: [f64; D],
    pub(super) terms: [[f64; D]; 7],
}

impl<const D: usize> Segment<D> {
    pub(super) fn line([start, end]: [f64; 2], [first, last]: [[f64; D]; 2]) -> Self {
        let mut terms = [[0.0; D]; 7];
        terms[0] = from_fn(|i| last[i] - first[i]);
        Self { start, end, first, last, terms }
    }

    pub(super) fn cubic(times: [f64; 2], states: [[f64; D]; 2], rates: [[f64; D]; 2]) -> Self {
        let mut segment = Self::line(times, states);
        let (h, change) = (segment.end - segment.start, segment.terms[0]);
        segment.terms[1] = from_fn(|i| h * rates[0][i] - change[i]);
        segment.terms[2] = from_fn(|i| 2.0 * change[i] - h * (rates[0][i] + rates[1][i]));
        segment
    }

    /// The state at a time within the step.
    pub fn at(&self, t: f64) -> [f64; D] {
        if t >= self.end {
            return self.last;
        }
        let s = (t - self.start) / (self.end - self.start);
        let mut sum = [0.0; D];
        for (index, term) in self.terms.iter().enumerate().rev() {
            let factor = if index % 2 == 0 { s } else { 1.0 - s };
            sum = from_fn(|i| (sum[i] + term[i]) * factor);
        }
        from_fn(|i| self.first[i] + sum[i])
    }

    /// The first time after `from` and up to `until` at which `event` rises to zero.
    pub fn find_event(
        &self,
        from: f64,
        until: f64,
        mut event: impl FnMut(f64, [f64; D]) -> f64,
    ) -> Option<f64> {
        let (from, until) = (from.max(self.start), until.min(self.end));
        let time = |s: f64| if s < 1.0 { from + s * (until - from) } else { until };
        first_rise(|s| event(time(s), self.at(time(s)))).map(time)
    }
}
