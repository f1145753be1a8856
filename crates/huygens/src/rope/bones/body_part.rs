//! The parts of a character's body that its bones avoid.

use super::pose::Parent;
use crate::error::{Error, require};
use crate::math::{Real, vector::Vector};
use crate::rope::bounds::{amount, direction, vector};
use crate::snapshot::fields;

/// A sphere, a capsule or a plane that is fixed to the parents of [`Bones`](super::Bones).
///
/// Each point is a parent's number, and a place in that parent's own axes. A radius is in metres at
/// the parent's present scale, and then grows with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyPart {
    pub(super) parents: [usize; 2],
    pub(super) points: [Vector<3>; 2],
    pub(super) radius: f64,
    pub(super) is_hollow: bool,
    /// Its second point is then a step along its normal from the first.
    pub(super) is_plane: bool,
}

fields!([] BodyPart { parents, points, radius, is_hollow, is_plane });

impl BodyPart {
    /// All that is within `radius` of the line between two points.
    pub fn capsule<T: Real>(
        start: (usize, impl Into<[T; 3]>),
        end: (usize, impl Into<[T; 3]>),
        radius: T,
    ) -> Result<Self, Error> {
        Ok(Self {
            parents: [start.0, end.0],
            points: [vector("start", start.1)?, vector("end", end.1)?],
            radius: amount("radius", radius)?,
            is_hollow: false,
            is_plane: false,
        })
    }

    /// All that is within `radius` of a point.
    pub fn sphere<T: Real>(centre: (usize, impl Into<[T; 3]>), radius: T) -> Result<Self, Error> {
        let centre = (centre.0, vector("centre", centre.1)?.0);
        Self::capsule::<f64>(centre, centre, radius.into())
    }

    /// All that is behind a plane, whose `normal` is in the same axes as its point.
    pub fn plane<T: Real>(
        point: (usize, impl Into<[T; 3]>),
        normal: impl Into<[T; 3]>,
    ) -> Result<Self, Error> {
        let (at, normal) = (vector("point", point.1)?, direction("normal", normal)?);
        let line = Self::capsule((point.0, at.0), (point.0, (at + normal).0), 0.0)?;
        Ok(Self { is_plane: true, ..line })
    }

    /// The same sphere or capsule, which keeps bones in and not out.
    #[must_use]
    pub fn hollow(self) -> Self {
        Self { is_hollow: !self.is_plane, ..self }
    }

    /// The same part, with the radius that it has at a scale of 1.
    pub(super) fn unscaled(self, parents: &[Parent]) -> Result<Self, Error> {
        let scale = parents.get(self.parents[0]).map_or(1.0, |it| it.scale.abs());
        require(scale > 1e-12, "part", "must be added while its parent's scale is not zero")?;
        Ok(Self { radius: self.radius / scale, ..self })
    }
}

/// A body part, and where it is in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub part: BodyPart,
    /// Its ends at the last frame, and in the latest pose.
    pub from: [Vector<3>; 2],
    pub to: [Vector<3>; 2],
    pub radius: f64,
}

fields!([] Placed { part, from, to, radius });

impl Placed {
    pub fn new(part: BodyPart, parents: &[Parent]) -> Result<Self, Error> {
        let mut placed = Self { part, from: part.points, to: part.points, radius: 0.0 };
        require(placed.fits(parents), "part", "must be fixed to parents that the bones have")?;
        placed.follow(parents);
        Ok(Self { from: placed.to, ..placed })
    }

    pub fn fits(&self, parents: &[Parent]) -> bool {
        self.part.parents.iter().all(|&it| it < parents.len())
    }

    pub fn follow(&mut self, parents: &[Parent]) {
        let BodyPart { parents: [first, second], points: [start, end], radius, .. } = self.part;
        self.to = [parents[first].to_world(start), parents[second].to_world(end)];
        self.radius = radius * parents[first].scale.abs();
    }
}
