//! A point mass on a light rod.
//!
//! ```text
//!   o          θ″ = −(g/L)·sin θ
//!   :\
//!   :θ\ L      with θ measured from straight down, towards +x
//!   :  ●
//! ```

use core::f64::consts::{PI, TAU};

use super::versine;
use crate::integrate::{Dynamics, Form, Number};
use crate::math::elliptic::{jacobi, quarter_period};
use crate::math::{self, wrap_near};

/// The frictionless pendulum. Its state is the angle and the angular velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simple<N> {
    pub gravity: N,
    pub length: N,
}

impl<N: Number> Dynamics<N, 2> for Simple<N> {
    const ANGLES: usize = 1;

    #[inline(always)]
    fn rate(&self, _t: N, [angle, speed]: [N; 2]) -> [N; 2] {
        [speed, -self.gravity / self.length * angle.sin()]
    }

    fn form(&self) -> Form {
        Form::Separable
    }
}

impl Simple<f64> {
    /// Kinetic and potential energy.
    pub fn energies(&self, mass: f64, [angle, speed]: [f64; 2]) -> [f64; 2] {
        let bob_speed = self.length * speed;
        [0.5 * mass * bob_speed * bob_speed, mass * self.gravity * self.length * versine(angle)]
    }

    /// The pull in the rod, negative when it pushes.
    pub fn tension(&self, mass: f64, [angle, speed]: [f64; 2]) -> f64 {
        mass * (self.gravity * math::cos(angle) + self.length * speed * speed)
    }

    /// T₀ = 2π√(L/g).
    pub fn small_angle_period(&self) -> f64 {
        TAU * math::sqrt(self.length / self.gravity)
    }

    /// T₀(1 + θ²/16 + 11θ⁴/3072).
    pub fn series_period(&self, amplitude: f64) -> f64 {
        let square = amplitude * amplitude;
        self.small_angle_period() * (1.0 + square / 16.0 + 11.0 * square * square / 3072.0)
    }

    /// T₀·2K(sin θ/2)/π.
    pub fn exact_period(&self, amplitude: f64) -> f64 {
        self.small_angle_period() * 2.0 / PI * quarter_period(math::cos(0.5 * amplitude).abs())
    }

    /// The angle at which this state would turn back, unless it goes over the top.
    pub fn amplitude(&self, [angle, speed]: [f64; 2]) -> Option<f64> {
        let (sin, cos) = math::sin_cos(0.5 * angle);
        let half_speed = 0.5 * speed / math::sqrt(self.gravity / self.length);
        let spare = (cos - half_speed) * (cos + half_speed);
        (spare >= 0.0).then(|| 2.0 * libm::atan2(libm::hypot(sin, half_speed), math::sqrt(spare)))
    }

    /// The exact state `t` seconds after any other.
    ///
    /// sin θ/2 = k·sn u, cos θ/2 = dn u and θ′ = 2kω₀·cn u, with u = u₀ + ω₀t. The addition
    /// theorems give these from their starting values, so u₀, which is ill-conditioned at a
    /// turning point, is never needed.
    pub fn after(&self, [angle, speed]: [f64; 2], t: f64) -> [f64; 2] {
        let frequency = math::sqrt(self.gravity / self.length);
        // Gravity has no visible effect on a spin this fast.
        if t == 0.0 || speed.abs() >= 1e100 * frequency {
            return [angle + speed * t, speed];
        }
        let (sin, cos) = math::sin_cos(0.5 * angle);
        let (s, c) = if cos < 0.0 { (-sin, -cos) } else { (sin, cos) };
        let w = 0.5 * speed / frequency;
        let complement_squared = (c - w) * (c + w);

        let ([sn, cn, dn], mean_angle) = if complement_squared >= 0.0 {
            (jacobi(frequency * t, math::sqrt(complement_squared)), None)
        } else {
            // Over the top, k > 1: Jacobi's reciprocal-modulus transformation.
            let k = math::sqrt(s * s + w * w);
            let (u, complement) = (k * frequency * t, math::sqrt(-complement_squared) / k);
            let [sn, cn, dn] = jacobi(u, complement);
            ([sn / k, dn, cn], Some((PI * u / quarter_period(complement)).copysign(speed)))
        };

        let half = libm::atan2(s * cn * dn + w * c * sn, c * dn - s * w * sn * cn);
        let first_half = libm::atan2(s, c);
        // The true angle is always within a turn of steady rotation.
        let half = mean_angle.map_or(half, |mean| wrap_near(half, first_half + 0.5 * mean));
        let whole_turns = TAU * libm::round((angle - 2.0 * first_half) / TAU);
        let w = (w * cn - s * c * sn * dn) / (cn * cn + c * c * sn * sn);
        [whole_turns + 2.0 * half, 2.0 * frequency * w]
    }
}
