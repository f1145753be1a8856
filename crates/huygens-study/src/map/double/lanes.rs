//! SIMD vectors as numbers, so that one equation moves several pendulums at once.
//!
//! Every operation rounds as a scalar's does, and none is fused, so a lane's bits don't depend on
//! the vector unit. Code that uses lanes must be inlined into the dispatching function.

use std::marker::PhantomData;
use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use huygens::integrate::Number;
use huygens::internal::Sealed;

#[derive(Clone, Copy)]
pub struct Lanes<S, V>(pub V, PhantomData<S>);

impl<S: Simd, V: SimdFloat<S, Element = f64>> Lanes<S, V> {
    #[inline(always)]
    pub fn new(vector: V) -> Self {
        Self(vector, PhantomData)
    }

    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self::new(V::splat(simd, value))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $operand:ty, |$other:ident| $value:expr) => {
        impl<S: Simd, V: SimdFloat<S, Element = f64>> $trait<$operand> for Lanes<S, V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $operand) -> Self {
                Self::new(self.0.$method($value))
            }
        }
    };
}

operator!(Add, add, Self, |other| other.0);
operator!(Sub, sub, Self, |other| other.0);
operator!(Mul, mul, Self, |other| other.0);
operator!(Div, div, Self, |other| other.0);
operator!(Add, add, f64, |other| other);
operator!(Mul, mul, f64, |other| other);

impl<S: Simd, V: SimdFloat<S, Element = f64>> Neg for Lanes<S, V> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.0)
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f64>> Index<usize> for Lanes<S, V> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f64>> IndexMut<usize> for Lanes<S, V> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0[lane]
    }
}

impl<S, V> Sealed for Lanes<S, V> {}

impl<S: Simd, V: SimdFloat<S, Element = f64>> Number for Lanes<S, V> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.0.token(), value)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.simd_eq(0.0).all_true()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::new(self.0.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::new(self.0.sqrt())
    }

    #[inline(always)]
    fn tanh(mut self) -> Self {
        for lane in 0..V::LEN {
            self[lane] = libm::tanh(self[lane]);
        }
        self
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self::new(self.0.simd_gt(other.0).select(self.0, other.0))
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        Self::new(self.0.simd_lt(other.0).select(self.0, other.0))
    }
}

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
