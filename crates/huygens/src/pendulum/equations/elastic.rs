//! A bob on a spring that can swing.
//!
//! ```text
//!   o          m·a = −k(r − L₀)·r̂ − m·g·ŷ
//!   :§
//!   :θ§ r      The polar equations are singular at the pivot, so the state is Cartesian. It is
//!   :  ●       measured from where the bob hangs at rest, so a small motion keeps its digits.
//! ```

use crate::integrate::{Dynamics, Form, Number};
use crate::math::{self, wrap_near};

/// The elastic pendulum. Its state is x, y and their rates, measured from the resting bob.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elastic<N> {
    pub mass: N,
    pub rest_length: N,
    pub stiffness: N,
    pub gravity: N,
}

impl<N: Number> Dynamics<N, 4> for Elastic<N> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn rate(&self, _t: N, [x, y, x_speed, y_speed]: [N; 4]) -> [N; 4] {
        let Geometry { drop, radius, excess } = self.geometry(x, y);
        // The spring's pull per unit mass, beyond the g that holds the resting bob.
        let pull = self.stiffness / self.mass * (excess - y);
        let sideways = -(pull + self.gravity) * x / radius;
        let upward = (pull * drop - self.gravity * excess) / radius;
        [x_speed, y_speed, sideways, upward]
    }

    fn form(&self) -> Form {
        Form::Separable
    }
}

struct Geometry<N> {
    /// How far the bob is below the pivot.
    drop: N,
    radius: N,
    /// The radius less the drop, without cancellation.
    excess: N,
}

impl<N: Number> Elastic<N> {
    /// The extension at rest.
    #[inline(always)]
    pub fn sag(&self) -> N {
        self.mass * self.gravity / self.stiffness
    }

    #[inline(always)]
    fn geometry(&self, x: N, y: N) -> Geometry<N> {
        let drop = self.rest_length + self.sag() - y;
        let radius = (x * x + drop * drop + 1e-300).sqrt();
        Geometry { drop, radius, excess: x * x / (radius + drop.abs()) + (drop.abs() - drop) }
    }
}

impl Elastic<f64> {
    /// The state for an angle, an extension and their rates.
    pub fn cartesian(&self, [angle, extension, spin, extension_rate]: [f64; 4]) -> [f64; 4] {
        let (sin, cos) = math::sin_cos(angle);
        let radius = self.rest_length + extension;
        [
            radius * sin,
            self.sag() - extension + radius * super::versine(angle),
            extension_rate * sin + radius * spin * cos,
            radius * spin * sin - extension_rate * cos,
        ]
    }

    /// The angle, the extension and their rates. The angle is within half a turn of `near`.
    pub fn polar(&self, [x, y, x_speed, y_speed]: [f64; 4], near: f64) -> [f64; 4] {
        let Geometry { drop, radius, excess } = self.geometry(x, y);
        [
            wrap_near(libm::atan2(x, drop), near),
            self.sag() + (excess - y),
            (x_speed * drop + y_speed * x) / radius / radius,
            (x_speed * x - y_speed * drop) / radius,
        ]
    }

    /// Where the bob is, relative to the pivot.
    pub fn bob(&self, [x, y, ..]: [f64; 4]) -> [f64; 2] {
        [x, -self.geometry(x, y).drop]
    }

    /// Kinetic and potential energy.
    pub fn energies(&self, [x, y, x_speed, y_speed]: [f64; 4]) -> [f64; 2] {
        let excess = self.geometry(x, y).excess;
        let stretch = excess - y;
        [
            0.5 * self.mass * (x_speed * x_speed + y_speed * y_speed),
            0.5 * self.stiffness * stretch * stretch + self.mass * self.gravity * excess,
        ]
    }
}
