//! Two uniform rods, one hung from the other. They obey the [`Double`] equations, with each
//! rod's mass at its middle and a moment of inertia of mL²/3 about its end.

use super::Double;
use crate::integrate::Number;

impl<N: Number> Double<N> {
    #[inline(always)]
    pub fn rods([mass1, mass2]: [N; 2], [length1, length2]: [N; 2], gravity: N) -> Self {
        const THIRD: f64 = 1.0 / 3.0;
        let product = length1 * length2;
        Self {
            inertia: [
                (mass1 * THIRD + mass2) * length1 * length1,
                mass2 * THIRD * length2 * length2,
            ],
            coupling: mass2 * 0.5 * product,
            least_determinant: (mass1 * THIRD + mass2 * 0.25) * THIRD * mass2 * product * product,
            torque: [(mass1 * 0.5 + mass2) * gravity * length1, mass2 * 0.5 * gravity * length2],
            length: [length1, length2],
        }
    }
}
