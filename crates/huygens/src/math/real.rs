//! The float types that objects take and give.

use core::fmt::Debug;
use core::ops::{Add, Mul, Sub};

use super::Sealed;
use crate::spring::sweep::{Pack, Singles};

/// `f32` or `f64`.
pub trait Real:
    Sealed
    + crate::snapshot::State
    + Copy
    + Default
    + PartialOrd
    + Into<f64>
    + Debug
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    #[doc(hidden)]
    type Pack: Pack<Self>;

    /// The motion below which a spring rests, unless told otherwise.
    #[doc(hidden)]
    const REST_TOLERANCE: f64;

    /// Rounds to this type, saturating so that a finite value stays finite.
    #[doc(hidden)]
    fn narrow(value: f64) -> Self;

    #[doc(hidden)]
    fn magnitude(self) -> Self;
}

impl Sealed for f32 {}

impl Real for f32 {
    type Pack = Singles;

    const REST_TOLERANCE: f64 = 1e-6;

    #[inline]
    fn narrow(value: f64) -> Self {
        (value as Self).clamp(Self::MIN, Self::MAX)
    }

    #[inline]
    fn magnitude(self) -> Self {
        self.abs()
    }
}

impl Sealed for f64 {}

impl Real for f64 {
    type Pack = Self;

    const REST_TOLERANCE: f64 = 1e-13;

    #[inline]
    fn narrow(value: f64) -> Self {
        value
    }

    #[inline]
    fn magnitude(self) -> Self {
        self.abs()
    }
}
