//! What a free oscillator is going to do. States are the offset from rest and the velocity.

use core::f64::consts::PI;

use super::oscillator::Oscillator;
use crate::math;
use crate::math::roots::rise_between;

impl Oscillator {
    /// The time between zeros, unless the motion has at most one.
    pub(super) fn half_period(self) -> Option<f64> {
        (self.discriminant() > 0.0).then(|| PI / math::sqrt(self.discriminant()))
    }

    /// The curve that the swings touch, `t` seconds on, if it swings.
    pub fn envelope(self, [offset, velocity]: [f64; 2], t: f64) -> Option<f64> {
        let quadrature = (velocity + self.decay * offset) * self.half_period()? / PI;
        Some(libm::hypot(offset, quadrature) * libm::exp(-self.decay * t))
    }

    /// When the offset is next zero.
    pub(super) fn next_zero(self, [offset, velocity]: [f64; 2]) -> Option<f64> {
        let root = math::sqrt(self.discriminant().abs());
        if self.discriminant() > 0.0 {
            let inward = -(velocity + self.decay * offset) * offset.signum();
            let phase = if offset == 0.0 { PI } else { libm::atan2(offset.abs() * root, inward) };
            return Some(phase / root);
        }
        let if_critical = -offset / (velocity + (self.decay + root) * offset);
        (if_critical > 0.0 && if_critical.is_finite()).then(|| {
            let stretch = 2.0 * root * if_critical;
            if stretch < 1e-20 { if_critical } else { libm::log1p(stretch) / (2.0 * root) }
        })
    }

    /// When the motion next turns back, and the offset then.
    fn next_peak(self, state: [f64; 2]) -> Option<(f64, f64)> {
        // The velocity obeys the same equation as the offset.
        let time = self.next_zero([state[1], self.acceleration(state, 0.0)])?;
        Some((time, self.after(state, 0.0, time)[0]))
    }

    /// How far the offset will go on the other side of zero.
    pub(super) fn overshoot(self, state: [f64; 2]) -> f64 {
        let Some((_, peak)) = self.next_peak(state) else { return 0.0 };
        if peak * state[0].signum() < 0.0 || state[0] == 0.0 {
            return peak.abs();
        }
        self.half_period().map_or(0.0, |half| peak.abs() * libm::exp(-self.decay * half))
    }

    /// When the offset comes within `tolerance` for good.
    pub(super) fn settle_time(self, state: [f64; 2], tolerance: f64) -> Option<f64> {
        let offset = |t: f64| self.after(state, 0.0, t)[0];
        // From `start` to `end` the offset falls through the tolerance for the last time.
        let (start, end) = match (self.next_peak(state), self.half_period()) {
            (Some((time, peak)), Some(half)) if peak.abs() > tolerance => {
                let swings = libm::floor(libm::log(peak.abs() / tolerance) / (self.decay * half));
                (time + swings * half, time + (swings + 1.0) * half)
            }
            (Some((time, peak)), None) if peak.abs() > tolerance => (time, f64::MAX),
            _ if state[0].abs() <= tolerance => return Some(0.0),
            (peak, _) => (0.0, peak.map_or(f64::MAX, |(time, _)| time)),
        };
        if !end.is_finite() {
            return None;
        }
        let side = offset(start).signum();
        let inside = |t: f64| tolerance - side * offset(t);
        // Rounding can leave the last peak on the tolerance, or blur it among 10¹⁶ others.
        let is_bracketed = inside(start) < 0.0 && inside(end) >= 0.0;
        Some(if is_bracketed { rise_between(inside, start, end) } else { start })
    }
}
