//! SIMD vectors as numbers, so that one equation moves several pendulums at once.
//!
//! Every operation rounds as a scalar's does, and none is fused, so a lane's bits don't depend on
//! the vector unit. Code that uses lanes must be inlined into the dispatching function.

use std::marker::PhantomData;
use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use huygens::integrate::Number;
use huygens::internal::{Lanewise, Sealed};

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

/// Four of the widest vectors, so that a tape pays for reading an instruction once for many lanes,
/// and so that one vector computes while another waits for a result.
#[derive(Clone, Copy)]
pub struct Block<S: Simd>([Lanes<S, S::f64s>; 4]);

/// The block that has an expression's value for each vector of some others.
macro_rules! each_vector {
    ($($name:ident = $block:expr),+ => $value:expr) => {
        Block([
            { $(let $name = $block.0[0];)+ $value },
            { $(let $name = $block.0[1];)+ $value },
            { $(let $name = $block.0[2];)+ $value },
            { $(let $name = $block.0[3];)+ $value },
        ])
    };
}

impl<S: Simd> Block<S> {
    pub const LANES: usize = 4 * S::f64s::LEN;

    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([Lanes::splat(simd, value); 4])
    }
}

macro_rules! block_operator {
    ($trait:ident, $method:ident, $operand:ty, |$other:ident, $like:ident| $block:expr) => {
        impl<S: Simd> $trait<$operand> for Block<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $operand) -> Self {
                let $like = self;
                let other = $block;
                each_vector!(a = self, b = other => a.$method(b))
            }
        }
    };
}

block_operator!(Add, add, Self, |other, _like| other);
block_operator!(Sub, sub, Self, |other, _like| other);
block_operator!(Mul, mul, Self, |other, _like| other);
block_operator!(Div, div, Self, |other, _like| other);
block_operator!(Add, add, f64, |other, like| like.constant(other));
block_operator!(Mul, mul, f64, |other, like| like.constant(other));

impl<S: Simd> Neg for Block<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        each_vector!(a = self => -a)
    }
}

impl<S: Simd> Index<usize> for Block<S> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane / S::f64s::LEN][lane % S::f64s::LEN]
    }
}

impl<S: Simd> IndexMut<usize> for Block<S> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0[lane / S::f64s::LEN][lane % S::f64s::LEN]
    }
}

impl<S: Simd> Sealed for Block<S> {}

impl<S: Simd> Number for Block<S> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self([self.0[0].constant(value); 4])
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0[0].is_zero() && self.0[1].is_zero() && self.0[2].is_zero() && self.0[3].is_zero()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        each_vector!(a = self => a.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        each_vector!(a = self => a.sqrt())
    }

    #[inline(always)]
    fn tanh(self) -> Self {
        each_vector!(a = self => a.tanh())
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        each_vector!(a = self, b = other => a.larger(b))
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        each_vector!(a = self, b = other => a.smaller(b))
    }
}

impl<S: Simd> Lanewise for Block<S> {
    #[inline(always)]
    fn at_most(self, limit: Self, then: Self, otherwise: Self) -> Self {
        each_vector!(a = self, b = limit, c = then, d = otherwise => Lanes::new(a.0.simd_le(b.0).select(c.0, d.0)))
    }

    #[inline(always)]
    fn each(mut self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..Self::LANES {
            self[lane] = function(self[lane], other[lane]);
        }
        self
    }
}
