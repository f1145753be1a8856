//! The shapes that a rope can rest on, slide over and wrap round.

use super::bounds::{amount, direction, vector};
use crate::error::Error;
use crate::math::{Real, vector::Vector};

/// A solid that a [`Rope`](super::Rope) cannot enter. Its friction starts at 0.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider<const N: usize> {
    /// The ends of a capsule's axis. They coincide for a sphere, and for a point of a plane.
    pub(super) ends: [Vector<N>; 2],
    pub(super) radius: f64,
    /// The outward normal, if it is a plane.
    pub(super) normal: Option<Vector<N>>,
    pub(super) friction: f64,
}

impl<const N: usize> Collider<N> {
    /// Everything behind the plane through `point`; `normal` points into the open.
    pub fn plane<T: Real>(
        point: impl Into<[T; N]>,
        normal: impl Into<[T; N]>,
    ) -> Result<Self, Error> {
        let normal = Some(direction("normal", normal)?);
        Ok(Self { normal, ..Self::round([vector("point", point)?; 2], 0.0) })
    }

    /// A ball, or in two dimensions a disc.
    pub fn sphere<T: Real>(centre: impl Into<[T; N]>, radius: T) -> Result<Self, Error> {
        Ok(Self::round([vector("centre", centre)?; 2], amount("radius", radius)?))
    }

    /// Everything within `radius` of the line from `start` to `end`.
    pub fn capsule<T: Real>(
        start: impl Into<[T; N]>,
        end: impl Into<[T; N]>,
        radius: T,
    ) -> Result<Self, Error> {
        Ok(Self::round([vector("start", start)?, vector("end", end)?], amount("radius", radius)?))
    }

    /// The same solid, with this coefficient of friction.
    pub fn with_friction(self, friction: impl Real) -> Result<Self, Error> {
        Ok(Self { friction: amount("friction", friction)?, ..self })
    }

    fn round(ends: [Vector<N>; 2], radius: f64) -> Self {
        Self { ends, radius, normal: None, friction: 0.5 }
    }
}
