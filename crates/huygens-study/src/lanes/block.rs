//! Many lanes as one number, for tapes.

use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use huygens::integrate::Number;
use huygens::internal::{Lanewise, Sealed};

use super::Lanes;

/// Four of the widest vectors, so that a tape pays for reading an instruction once for many lanes,
/// and so that one vector computes while another waits for a result.
#[derive(Clone, Copy)]
pub struct Block<S: Simd>(pub(super) [Lanes<S, S::f64s>; 4]);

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

    /// A bit for each lane that is less than `limit`, which NaN is not.
    #[inline(always)]
    pub fn lanes_below(self, limit: f64) -> u64 {
        let mut bits = 0;
        for vector in 0..4 {
            bits |= self.0[vector].0.simd_lt(limit).to_bitmask() << (vector * S::f64s::LEN);
        }
        bits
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
