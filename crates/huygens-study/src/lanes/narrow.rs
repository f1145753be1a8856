//! A block's lanes in `f32`, which takes half the vectors and half the cache.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;

use super::{Block, Lanes};

#[derive(Clone, Copy)]
pub struct Narrow<S: Simd>([S::f32s; 2]);

impl<S: Simd> Narrow<S> {
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self([self.0[0].abs(), self.0[1].abs()])
    }

    #[inline(always)]
    pub fn widen(self) -> Block<S> {
        let ((a, b), (c, d)) = (self.0[0].widen(), self.0[1].widen());
        Block([Lanes::new(a), Lanes::new(b), Lanes::new(c), Lanes::new(d)])
    }

    pub fn lane(self, lane: usize) -> f64 {
        self.0[lane / S::f32s::LEN][lane % S::f32s::LEN].into()
    }

    /// About 1 over the `n`th root of this, but at most 2^`octaves`.
    #[inline(always)]
    pub fn inverse_root(mut self, n: usize, octaves: f32) -> Self {
        for half in 0..2 {
            let above_one = self.0[half].bitcast::<S::i32s>() - 1_f32.to_bits().cast_signed();
            let exponent = above_one.to_float::<S::f32s>() * (-1.0 / n as f32);
            self.0[half] = power_of_two::<S>(exponent.min(octaves * OCTAVE));
        }
        self
    }
}

impl<S: Simd> From<Block<S>> for Narrow<S> {
    #[inline(always)]
    fn from(Block([a, b, c, d]): Block<S>) -> Self {
        Self([a.0.narrow(b.0), c.0.narrow(d.0)])
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $operand:ty, |$other:ident| $low:expr, $high:expr) => {
        impl<S: Simd> $trait<$operand> for Narrow<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $operand) -> Self {
                Self([self.0[0].$method($low), self.0[1].$method($high)])
            }
        }
    };
}

operator!(Add, add, Self, |other| other.0[0], other.0[1]);
operator!(Sub, sub, Self, |other| other.0[0], other.0[1]);
operator!(Mul, mul, Self, |other| other.0[0], other.0[1]);
operator!(Mul, mul, f64, |other| other as f32, other as f32);

/// A float's bits, read as an integer, go up by this much when it doubles.
pub const OCTAVE: f32 = (1 << 23) as f32;

/// 2^(exponent/OCTAVE), to within 0.4 %.
#[inline(always)]
pub fn power_of_two<V: Simd>(exponent: V::f32s) -> V::f32s {
    let bits = exponent.to_int::<V::i32s>() + 1_f32.to_bits().cast_signed();
    // Those bits join the powers of two by straight lines, and a parabola takes out the bulge.
    let along = (bits & ((1 << 23) - 1)).to_float::<V::f32s>() * (1.0 / OCTAVE);
    let bulge = (along - along * along) * (0.34 * OCTAVE);
    (bits - bulge.to_int::<V::i32s>()).bitcast()
}
