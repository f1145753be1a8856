//! The Taylor series of the double pendulum's motion, an order at a time.
//!
//! Divide the Lagrangian by the coupling C, and measure time in units of about a step. With w for
//! angular velocities, and s and c for the sine and cosine of θ₁ − θ₂, the momenta are
//!
//! ```text
//! p₁ = a·w₁ + c·w₂      p₁′ = −w₁·w₂·s − g₁·sin θ₁
//! p₂ = b·w₂ + c·w₁      p₂′ = +w₁·w₂·s − g₂·sin θ₂
//! ```
//!
//! and each sine and cosine obeys an equation such as (sin θ₁)′ = w₁·cos θ₁. That makes nine
//! products, all with w₁ or w₂, so one loop convolves them all. There is no division or sine after
//! order zero.

use std::ops::{Add, Mul, Sub};

/// The highest order that there is room for.
pub const MAX_ORDER: usize = 22;

/// A vector of floats of either precision.
pub trait Ring: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Ring for T {}

/// Where each series is within an order's terms. The first two are w₁ and w₂.
pub const SIN1: usize = 2;
pub const COS1: usize = 3;
pub const SIN2: usize = 4;
pub const COS2: usize = 5;
/// sin(θ₁ − θ₂).
pub const SIN: usize = 6;
/// w₁·s, which is known an order later than the rest.
const W1_SIN: usize = 7;
/// The *next* order of cos(θ₁ − θ₂), likewise.
const NEXT_COS: usize = 8;
pub const SERIES: usize = 9;

/// Where each constant is.
pub const GRAVITY1: usize = 0;
pub const GRAVITY2: usize = 1;
/// The inverse of the mass matrix at the start of the step: its diagonal, and minus the rest.
pub const INVERSE1: usize = 2;
pub const INVERSE2: usize = 3;
pub const INVERSE12: usize = 4;
/// cos(θ₁ − θ₂) at the start of the step.
pub const COS: usize = 5;
/// c·(w₁ − w₂), which is s′, at the latest order.
pub const SIN_RATE: usize = 6;
pub const CONSTANTS: usize = 7;

#[derive(Clone, Copy)]
pub struct Series<T> {
    pub constants: [T; CONSTANTS],
    pub terms: [[T; SERIES]; MAX_ORDER + 1],
}

impl<T: Ring> Series<T> {
    #[inline(always)]
    pub fn filled(value: T) -> Self {
        Self { constants: [value; CONSTANTS], terms: [[value; SERIES]; MAX_ORDER + 1] }
    }

    /// Works out the terms of `order` from those below. `reciprocal` is 1/`order`.
    #[inline(always)]
    pub fn extend(&mut self, order: usize, reciprocal: T, zero: T) {
        // Said once, this spares the loop its bounds checks.
        assert!(order.wrapping_sub(1) < MAX_ORDER);
        let Self { constants, terms: known } = self;
        let ([w1, w2, ..], newest) = (known[0], known[order - 1]);
        let mut w1_sin1 = w1 * newest[SIN1];
        let mut w1_cos1 = w1 * newest[COS1];
        let mut w2_sin2 = w2 * newest[SIN2];
        let mut w2_cos2 = w2 * newest[COS2];
        let [mut w1_sin, mut w2_sin, mut w1_w2_sin, mut w1_cos, mut w2_cos] = [zero; 5];
        // The newest velocities come last, so this loop can start while they are being solved for.
        for j in 1..order {
            let (w1, w2, other) = (known[j][0], known[j][1], &known[order - 1 - j]);
            w1_sin1 = w1_sin1 + w1 * other[SIN1];
            w1_cos1 = w1_cos1 + w1 * other[COS1];
            w2_sin2 = w2_sin2 + w2 * other[SIN2];
            w2_cos2 = w2_cos2 + w2 * other[COS2];
            w1_sin = w1_sin + w1 * other[SIN];
            w2_sin = w2_sin + w2 * other[SIN];
            w1_w2_sin = w1_w2_sin + w2 * other[W1_SIN];
            w1_cos = w1_cos + w1 * other[NEXT_COS];
            w2_cos = w2_cos + w2 * other[NEXT_COS];
        }
        let (w1_sin, w2_sin) = (w1_sin + w1 * newest[SIN], w2_sin + w2 * newest[SIN]);
        let next_cos = (w2_sin - w1_sin) * reciprocal;
        let w1_w2_sin = w1_w2_sin + w2 * w1_sin;
        // These lack the one term with the velocities being solved for.
        let (w1_cos, w2_cos) = (w1_cos + w1 * next_cos, w2_cos + w2 * next_cos);

        let upper = (zero - constants[GRAVITY1] * newest[SIN1] - w1_w2_sin) * reciprocal - w2_cos;
        let lower = (w1_w2_sin - constants[GRAVITY2] * newest[SIN2]) * reciprocal - w1_cos;
        let next = &mut known[order];
        next[0] = constants[INVERSE1] * upper - constants[INVERSE12] * lower;
        next[1] = constants[INVERSE2] * lower - constants[INVERSE12] * upper;
        next[SIN1] = w1_cos1 * reciprocal;
        next[COS1] = w1_sin1 * (zero - reciprocal);
        next[SIN2] = w2_cos2 * reciprocal;
        next[COS2] = w2_sin2 * (zero - reciprocal);
        next[SIN] = constants[SIN_RATE] * reciprocal;
        constants[SIN_RATE] = (w1_cos - w2_cos) + constants[COS] * (next[0] - next[1]);
        (known[order - 1][W1_SIN], known[order - 1][NEXT_COS]) = (w1_sin, next_cos);
    }
}
