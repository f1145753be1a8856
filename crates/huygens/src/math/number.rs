//! The arithmetic in which an equation is written once.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{Sealed, trig};
use crate::math;

/// What an equation computes with: an `f64`, SIMD lanes of them, or dual numbers.
pub trait Number:
    Sealed
    + Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// A constant of the same type as `self`, which carries the proof that the CPU has that type.
    fn constant(self, value: f64) -> Self;

    /// Whether this is zero in every part, so that a term which it multiplies can be skipped.
    fn is_zero(self) -> bool;

    /// The magnitude.
    fn abs(self) -> Self;

    /// The square root.
    fn sqrt(self) -> Self;

    /// The hyperbolic tangent.
    fn tanh(self) -> Self;

    /// The larger of the two, or `other` if either is NaN.
    fn larger(self, other: Self) -> Self;

    /// The smaller of the two, or `other` if either is NaN.
    fn smaller(self, other: Self) -> Self;

    /// The sine and cosine.
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        trig::by_half_turns(self)
    }

    /// The sine.
    #[inline(always)]
    fn sin(self) -> Self {
        self.sin_cos().0
    }

    /// The cosine.
    #[inline(always)]
    fn cos(self) -> Self {
        self.sin_cos().1
    }
}

impl Number for f64 {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0.0
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f64::abs(self)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        math::sqrt(self)
    }

    #[inline(always)]
    fn tanh(self) -> Self {
        libm::tanh(self)
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
}

/// A number whose lanes, one or many, can each go their own way.
pub trait Lanewise: Number {
    /// `then` where this is at most `limit`, and `otherwise` elsewhere, as where it is NaN.
    fn at_most(self, limit: Self, then: Self, otherwise: Self) -> Self;

    /// A function of each lane of this and of `other`.
    fn each(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self;
}

impl Lanewise for f64 {
    #[inline(always)]
    fn at_most(self, limit: Self, then: Self, otherwise: Self) -> Self {
        if self <= limit { then } else { otherwise }
    }

    #[inline(always)]
    fn each(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        function(self, other)
    }
}
