//! Huygens's pendulum, whose string wraps on cycloidal cheeks.
//!
//! ```text
//!  ‾‾-.o.-‾‾     With φ the angle of the free string and r = L/4, the bob is at
//!       \        x = r(2φ + sin 2φ), y = −r(3 + cos 2φ).
//!      φ ●       Its distance along that path, L·sin φ, is harmonic at √(g/L) for any swing.
//! ```

use crate::integrate::{Dynamics, Form, Number};
use crate::math;
use crate::spring::oscillator::Oscillator;

/// One bob between the cheeks. Its state is sin φ and the rate of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycloid<N> {
    pub gravity: N,
    pub length: N,
}

/// Any number of bobs: all their sines, then all their rates.
impl<N: Number, const D: usize> Dynamics<N, D> for Cycloid<N> {
    #[inline(always)]
    fn rate(&self, _t: N, state: [N; D]) -> [N; D] {
        let mut rate = state;
        for bob in 0..D / 2 {
            rate[bob] = state[D / 2 + bob];
            rate[D / 2 + bob] = -self.gravity / self.length * state[bob];
        }
        rate
    }

    fn form(&self) -> Form {
        Form::Separable
    }
}

impl Cycloid<f64> {
    /// The exact state `t` seconds after another.
    pub fn after(&self, state: [f64; 2], t: f64) -> [f64; 2] {
        Oscillator::new(1.0, 0.0, self.gravity / self.length).after(state, 0.0, t)
    }

    /// The string's angle, given its sine.
    pub fn angle(sine: f64) -> f64 {
        libm::asin(sine.clamp(-1.0, 1.0))
    }

    /// Where the bob is when the string is at `angle`.
    pub fn bob(&self, angle: f64) -> [f64; 2] {
        let (sin, cos) = math::sin_cos(2.0 * angle);
        [2.0 * angle + sin, -3.0 - cos].map(|part| 0.25 * self.length * part)
    }

    /// Where the string leaves the cheek when it is at `angle`.
    pub fn contact(&self, angle: f64) -> [f64; 2] {
        let (sin, cos) = math::sin_cos(2.0 * angle);
        [2.0 * angle - sin, cos - 1.0].map(|part| 0.25 * self.length * part)
    }

    /// Kinetic and potential energy.
    pub fn energies(&self, mass: f64, [sine, rate]: [f64; 2]) -> [f64; 2] {
        let speed = self.length * rate;
        [0.5 * mass * speed * speed, 0.5 * mass * self.gravity * self.length * sine * sine]
    }

    /// The pull in the string: the weight along it, and the bend of a path of radius L·cos φ.
    pub fn tension(&self, mass: f64, [sine, rate]: [f64; 2]) -> f64 {
        let cos = math::sqrt(((1.0 - sine) * (1.0 + sine)).max(0.0));
        let bend = if cos > 0.0 { self.length * rate * rate / cos } else { 0.0 };
        mass * (self.gravity * cos + bend)
    }
}
