//! The ranges that hanging things accept. Within them no product of values can overflow.

use crate::error::{Error, require};
use crate::math::{Real, vector::Vector};

/// The largest size of any value, in its SI unit.
pub const LARGEST: f64 = 1e9;

/// Straight down. It also stops a build that asks for other than two or three dimensions.
pub const fn down<const N: usize>() -> Vector<N> {
    const { assert!(N == 2 || N == 3, "hanging things have two or three dimensions") };
    let mut parts = [0.0; N];
    parts[1] = -1.0;
    Vector(parts)
}

pub fn vector<const N: usize, T: Real>(
    name: &'static str,
    parts: impl Into<[T; N]>,
) -> Result<Vector<N>, Error> {
    let parts = parts.into().map(Into::into);
    parts.iter().try_for_each(|&part: &f64| signed(name, part).map(drop))?;
    Ok(Vector(parts))
}

pub fn direction<const N: usize, T: Real>(
    name: &'static str,
    parts: impl Into<[T; N]>,
) -> Result<Vector<N>, Error> {
    vector(name, parts)?.direction().ok_or(Error::invalid(name, "must not be zero"))
}

pub fn signed(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    require(value.abs() <= LARGEST, name, "must be finite, and at most 1e9").map(|()| value)
}

pub fn amount(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    require((0.0..=LARGEST).contains(&value), name, "must be between 0 and 1e9")
        .map(|()| value + 0.0)
}

pub fn size(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    // The f32 nearest to 1e-6 is just below it.
    require((0.999_999e-6..=LARGEST).contains(&value), name, "must be between 1e-6 and 1e9")
        .map(|()| value)
}
