//! Any solid that a level is made of.

use alloc::{boxed::Box, vec::Vec};

use super::collider::{Collider, Form, Rotation, sealed::Turn};
use super::facets::{Facets, each_shared};
use super::hull::convex_hull;
use super::pose::Pose;
use crate::error::{Error, require};
use crate::math::{Real, vector::Vector};
use crate::rope::bounds::vector;

/// A convex hull, a triangle mesh or a [`Collider`], ready to be added to [`Colliders`](super::Colliders).
#[derive(Clone, Debug)]
pub struct Shape<const N: usize> {
    pub(crate) collider: Collider<N>,
    pub(crate) facets: Option<Box<Facets<N>>>,
}

impl<const N: usize> From<Collider<N>> for Shape<N> {
    fn from(collider: Collider<N>) -> Self {
        Self { collider, facets: None }
    }
}

impl<const N: usize> Shape<N> {
    /// The least convex solid round up to 16,384 points.
    pub fn hull<T: Real>(
        points: impl IntoIterator<Item = impl Into<[T; N]>>,
    ) -> Result<Self, Error> {
        let points = gather("points", points, 1 << 14, "must number at most 16,384")?;
        let flat = Error::invalid("points", "must enclose some space: use a mesh for what is flat");
        convex_hull(points).map(Self::faceted).ok_or(flat)
    }

    /// Up to 2,097,152 triangles, each of three `indices` into `vertices`.
    ///
    /// It is a shell with two sides, and need not be closed. In two dimensions it is the outline of
    /// the triangles.
    pub fn mesh<T: Real>(
        vertices: impl IntoIterator<Item = impl Into<[T; N]>>,
        indices: &[u32],
    ) -> Result<Self, Error> {
        const MOST: usize = 3 << 21;
        require(indices.len() <= MOST, "indices", "must make at most 2,097,152 triangles")?;
        let (triples, rest) = indices.as_chunks::<3>();
        require(rest.is_empty(), "indices", "must come in threes")?;
        let vertices = gather("vertices", vertices, MOST, "must number at most 6,291,456")?;
        let is_known = indices.iter().all(|&index| (index as usize) < vertices.len());
        require(is_known, "indices", "must each be the number of a vertex")?;
        let triangles = triples.iter().map(|triple| triple.map(|index| vertices[index as usize]));
        let mut facets = Vec::new();
        if N == 2 {
            let sides = triangles.flat_map(|[a, b, c]| [([a, b], c), ([b, c], a), ([c, a], b)]);
            each_shared(sides.collect(), |[a, b], sides| {
                facets.extend((sides.len() == 1).then_some([a, b, b]));
            });
        } else {
            facets.extend(triangles);
        }
        Self::shell(facets, Error::invalid("indices", "must make a triangle with some area"))
    }

    /// The same solid, with its own origin at `position`.
    pub fn at<T: Real>(mut self, position: impl Into<[T; N]>) -> Result<Self, Error> {
        self.collider.pose.position = vector("position", position)?;
        Ok(self)
    }

    /// The same solid, turned about its own origin.
    pub fn turned(self, rotation: impl Rotation<N>) -> Result<Self, Error> {
        Ok(Self { collider: self.collider.turned(rotation)?, ..self })
    }

    /// The same solid, in a frame that has its origin at `position` and is turned by a quaternion. In two
    /// dimensions that must be about z.
    pub fn carried<T: Real>(
        mut self,
        position: impl Into<[T; N]>,
        rotation: [T; 4],
    ) -> Result<Self, Error> {
        let frame =
            Pose { position: vector("position", position)?, rotation: rotation.quaternion()? };
        self.collider.pose = frame.carrying(self.collider.pose);
        Ok(self)
    }

    /// The same solid, with this coefficient of friction. It starts at 0.5.
    pub fn with_friction(self, friction: impl Real) -> Result<Self, Error> {
        Ok(Self { collider: self.collider.with_friction(friction)?, ..self })
    }

    fn shell(facets: Vec<[Vector<N>; 3]>, if_empty: Error) -> Result<Self, Error> {
        Some(Facets::new(facets))
            .filter(|it| !it.facets.is_empty())
            .map(Self::faceted)
            .ok_or(if_empty)
    }

    fn faceted(facets: Facets<N>) -> Self {
        let bounds = facets.bounds();
        let collider = Collider::new(Form::Faceted([bounds.low, bounds.high]), Vector::ZERO);
        Self { collider, facets: Some(Box::new(facets)) }
    }
}

impl Shape<2> {
    /// A thin line through `points`, such as the ground. To close it, end with the first point.
    pub fn outline<T: Real>(
        points: impl IntoIterator<Item = impl Into<[T; 2]>>,
    ) -> Result<Self, Error> {
        let points = gather("points", points, 1 << 21, "must number at most 2,097,152")?;
        let facets = points.windows(2).map(|pair| [pair[0], pair[1], pair[1]]).collect();
        Self::shell(facets, Error::invalid("points", "must include two that differ"))
    }
}

/// A caller's points, of which there may be at `most` so many.
pub fn gather<const N: usize, T: Real>(
    name: &'static str,
    points: impl IntoIterator<Item = impl Into<[T; N]>>,
    most: usize,
    advice: &'static str,
) -> Result<Vec<Vector<N>>, Error> {
    let points = points.into_iter().take(most + 1).map(|point| vector(name, point));
    let points = points.collect::<Result<Vec<_>, _>>()?;
    require(points.len() <= most, name, advice).map(|()| points)
}
