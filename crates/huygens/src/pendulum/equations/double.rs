//! One pendulum hung from another.
//!
//! ```text
//!   o            With both angles measured from straight down, and Δ = θ₁ − θ₂:
//!   :\
//!   θ₁●          A·θ₁″ + C·θ₂″·cos Δ = −C·θ₂′²·sin Δ − G₁·sin θ₁
//!     :\         B·θ₂″ + C·θ₁″·cos Δ = +C·θ₁′²·sin Δ − G₂·sin θ₂
//!     θ₂●
//! ```

use super::{rod_end, versine};
use crate::integrate::{Dynamics, Form, Number};
use crate::math;

/// The double pendulum. Its state is both angles, then both angular velocities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Double<N> {
    /// A and B: each arm's moment of inertia about its own pivot, with what hangs from it.
    pub inertia: [N; 2],
    /// C.
    pub coupling: N,
    /// AB − C², kept apart because it cancels when the upper mass is light.
    pub least_determinant: N,
    /// G₁ and G₂: gravity's torque on each arm when it is level.
    pub torque: [N; 2],
    pub length: [N; 2],
}

impl<N: Number> Dynamics<N, 4> for Double<N> {
    const ANGLES: usize = 2;

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn rate(&self, _t: N, [angle1, angle2, speed1, speed2]: [N; 4]) -> [N; 4] {
        let ((sin1, cos1), (sin2, cos2)) = (angle1.sin_cos(), angle2.sin_cos());
        let sin = self.coupling * (sin1 * cos2 - cos1 * sin2);
        let cos = self.coupling * (cos1 * cos2 + sin1 * sin2);
        let torque1 = -sin * speed2 * speed2 - self.torque[0] * sin1;
        let torque2 = sin * speed1 * speed1 - self.torque[1] * sin2;
        let inverse = sin.constant(1.0) / (self.least_determinant + sin * sin);
        [
            speed1,
            speed2,
            (self.inertia[1] * torque1 - cos * torque2) * inverse,
            (self.inertia[0] * torque2 - cos * torque1) * inverse,
        ]
    }

    fn form(&self) -> Form {
        Form::SecondOrder
    }
}

impl<N: Number> Double<N> {
    /// Two point masses on light rods.
    #[inline(always)]
    pub fn bobs([mass1, mass2]: [N; 2], [length1, length2]: [N; 2], gravity: N) -> Self {
        let (both, product) = (mass1 + mass2, length1 * length2);
        Self {
            inertia: [both * length1 * length1, mass2 * length2 * length2],
            coupling: mass2 * product,
            least_determinant: mass1 * mass2 * product * product,
            torque: [both * gravity * length1, mass2 * gravity * length2],
            length: [length1, length2],
        }
    }
}

impl Double<f64> {
    /// Where the end of each arm is, relative to the pivot.
    pub fn ends(&self, [angle1, angle2, ..]: [f64; 4]) -> [[f64; 2]; 2] {
        let ([x1, y1], [x, y]) = (rod_end(self.length[0], angle1), rod_end(self.length[1], angle2));
        [[x1, y1], [x1 + x, y1 + y]]
    }

    /// The angular frequencies of small swings: the arms in step, and opposed.
    pub fn normal_modes(&self) -> [f64; 2] {
        // The roots in ω² of (G₁ − Aω²)(G₂ − Bω²) = C²ω⁴.
        let half_sum = 0.5 * (self.inertia[0] * self.torque[1] + self.inertia[1] * self.torque[0]);
        let product = self.torque[0] * self.torque[1];
        let larger = half_sum + math::sqrt(half_sum * half_sum - self.least_determinant * product);
        [product / larger, larger / self.least_determinant].map(math::sqrt)
    }

    /// Kinetic and potential energy.
    pub fn energies(&self, [angle1, angle2, speed1, speed2]: [f64; 4]) -> [f64; 2] {
        let own = self.inertia[0] * speed1 * speed1 + self.inertia[1] * speed2 * speed2;
        [
            0.5 * own + self.coupling * speed1 * speed2 * math::cos(angle1 - angle2),
            self.torque[0] * versine(angle1) + self.torque[1] * versine(angle2),
        ]
    }
}
