//! Dual numbers, which carry derivatives through an equation as it is evaluated.

use std::ops::{Add, Div, Mul, Neg, Sub};

use huygens::integrate::Number;
use huygens::internal::Sealed;

/// A value and its derivatives along `K` directions.
#[derive(Clone, Copy, Debug)]
pub struct Dual<N, const K: usize> {
    pub value: N,
    pub tangents: [N; K],
}

impl<N: Number, const K: usize> Dual<N, K> {
    /// A value that depends on nothing.
    #[inline(always)]
    pub fn fixed(value: N) -> Self {
        Self { value, tangents: [value.constant(0.0); K] }
    }

    /// The chain rule, for a function with this value and slope.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn chain(mut self, value: N, slope: N) -> Self {
        for k in 0..K {
            self.tangents[k] = self.tangents[k] * slope;
        }
        Self { value, ..self }
    }

    /// The result with this value, which changes by `own` with `self` and by `theirs` with `other`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn blend(mut self, other: Self, value: N, [own, theirs]: [N; 2]) -> Self {
        for k in 0..K {
            self.tangents[k] = self.tangents[k] * own + other.tangents[k] * theirs;
        }
        Self { value, ..self }
    }

    /// 1 where `value` is positive, −1 where it is negative, and 0 at zero.
    #[inline(always)]
    fn sign(value: N) -> N {
        value / (value.abs() + f64::MIN_POSITIVE)
    }
}

macro_rules! termwise {
    ($trait:ident, $method:ident) => {
        impl<N: Number, const K: usize> $trait for Dual<N, K> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for k in 0..K {
                    self.tangents[k] = self.tangents[k].$method(other.tangents[k]);
                }
                Self { value: self.value.$method(other.value), ..self }
            }
        }
    };
}

termwise!(Add, add);
termwise!(Sub, sub);

impl<N: Number, const K: usize> Mul for Dual<N, K> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.blend(other, self.value * other.value, [other.value, self.value])
    }
}

impl<N: Number, const K: usize> Div for Dual<N, K> {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let (value, inverse) = (self.value / other.value, other.value.constant(1.0) / other.value);
        self.blend(other, value, [inverse, -value * inverse])
    }
}

impl<N: Number, const K: usize> Neg for Dual<N, K> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<N: Number, const K: usize> Add<f64> for Dual<N, K> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: f64) -> Self {
        Self { value: self.value + other, ..self }
    }
}

impl<N: Number, const K: usize> Mul<f64> for Dual<N, K> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: f64) -> Self {
        self.chain(self.value * other, self.value.constant(other))
    }
}

impl<N, const K: usize> Sealed for Dual<N, K> {}

impl<N: Number, const K: usize> Number for Dual<N, K> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::fixed(self.value.constant(value))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let mut sum = self.value.abs();
        for k in 0..K {
            sum = sum + self.tangents[k].abs();
        }
        sum.is_zero()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.chain(self.value.abs(), Self::sign(self.value))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        let root = self.value.sqrt();
        self.chain(root, root.constant(0.5) / root)
    }

    #[inline(always)]
    fn tanh(self) -> Self {
        let tanh = self.value.tanh();
        self.chain(tanh, -(tanh * tanh) + 1.0)
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        let lead = Self::sign(self.value - other.value) * 0.5;
        self.blend(other, self.value.larger(other.value), [lead + 0.5, -lead + 0.5])
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        -(-self).larger(-other)
    }

    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.value.sin_cos();
        (self.chain(sin, cos), self.chain(cos, -sin))
    }
}
