//! Just enough of a vector to write mechanics with.

use core::array::from_fn;
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::Real;
use crate::error::{Error, require};
use crate::math;

/// A vector of `N` dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<const N: usize>(pub [f64; N]);

impl<const N: usize> Vector<N> {
    pub const ZERO: Self = Self([0.0; N]);

    /// A caller's vector, which is called `name` if it is refused.
    pub fn checked<T: Real>(name: &'static str, parts: impl Into<[T; N]>) -> Result<Self, Error> {
        let vector = Self(parts.into().map(Into::into));
        require(vector.is_finite(), name, "must be finite").map(|()| vector)
    }

    #[inline]
    pub fn narrow<T: Real>(self) -> [T; N] {
        self.0.map(T::narrow)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn is_finite(self) -> bool {
        self.0.iter().all(|part| part.is_finite())
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        (1..N).fold(self.0[0] * other.0[0], |sum, axis| sum + self.0[axis] * other.0[axis])
    }

    #[inline]
    pub fn length(self) -> f64 {
        math::sqrt(self.dot(self))
    }

    /// The point `share` of the way to `other`.
    #[inline]
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The part that is square to the unit vector `axis`.
    #[inline]
    pub fn across(self, axis: Self) -> Self {
        self - axis * axis.dot(self)
    }

    /// The vector product, which in two dimensions lies along z.
    #[inline]
    pub fn cross(self, other: Self) -> Vector<3> {
        let ([a, b, c], [x, y, z]) = (self.resized().0, other.resized().0);
        let [first, second] = if N == 2 { [0.0; 2] } else { [b * z - c * y, c * x - a * z] };
        Vector([first, second, a * y - b * x])
    }

    /// spin × self: the velocity of its tip as it spins.
    #[inline]
    pub fn spun(self, spin: Vector<3>) -> Self {
        let [x, y] = self.resized().0;
        if N == 2 {
            Vector([-y, x]).resized() * spin.0[2]
        } else {
            spin.cross(self.resized()).resized()
        }
    }

    #[inline]
    pub fn squared(self) -> f64 {
        self.dot(self)
    }

    /// The same vector with axes dropped, or added as zero.
    #[inline]
    pub fn resized<const M: usize>(self) -> Vector<M> {
        Vector(from_fn(|axis| self.0.get(axis).copied().unwrap_or(0.0)))
    }

    /// This vector, shortened if it is longer than `limit`.
    #[inline]
    pub fn at_most(self, limit: f64) -> Self {
        if self.dot(self) > limit * limit { self * (limit / self.length()) } else { self }
    }

    /// The unit vector along this one, unless it has no direction.
    #[inline]
    pub fn direction(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-150 && length.is_finite()).then(|| self * (1.0 / length))
    }
}

impl<const N: usize> Add for Vector<N> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|axis| self.0[axis] + other.0[axis]))
    }
}

impl<const N: usize> Sub for Vector<N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|axis| self.0[axis] - other.0[axis]))
    }
}

impl<const N: usize> Mul<f64> for Vector<N> {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self(from_fn(|axis| self.0[axis] * factor))
    }
}

impl<const N: usize> Neg for Vector<N> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const N: usize> AddAssign for Vector<N> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const N: usize> SubAssign for Vector<N> {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
