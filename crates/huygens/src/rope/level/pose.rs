//! Where a solid is, and how it is turned.

use super::aabb::Aabb;
use crate::math::{matrix::Matrix, quaternion::Quaternion, vector::Vector};

/// In two dimensions the rotation is about z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<const N: usize> {
    pub position: Vector<N>,
    pub rotation: Quaternion,
}

/// A pose that is ready to carry many points.
#[derive(Clone, Copy, Debug)]
pub struct Transform<const N: usize> {
    pub position: Vector<N>,
    pub axes: Matrix<N>,
}

crate::snapshot::fields!([const N: usize] Pose<N> { position, rotation });

impl<const N: usize> Pose<N> {
    pub fn at(position: Vector<N>) -> Self {
        Self { position, rotation: Quaternion::IDENTITY }
    }

    /// The pose `share` of the way to `other`, moving and turning steadily.
    pub fn towards(self, other: Self, share: f64) -> Self {
        if self == other || share >= 1.0 {
            return other;
        }
        let turn = Quaternion::from_turn((other.rotation * self.rotation.inverse()).turn() * share);
        Self {
            position: self.position.towards(other.position, share),
            rotation: turn * self.rotation,
        }
    }

    /// The pose of what has `inner` as its pose in this one's frame.
    pub fn carrying(self, inner: Self) -> Self {
        let position = self.position + self.rotation.rotate(inner.position.resized()).resized();
        Self { position, rotation: self.rotation * inner.rotation }
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation.rotate(-self.position.resized()).resized(), rotation }
    }

    pub fn transform(self) -> Transform<N> {
        Transform { position: self.position, axes: Matrix::rotation(self.rotation) }
    }
}

impl<const N: usize> Transform<N> {
    #[inline]
    pub fn to_world(self, point: Vector<N>) -> Vector<N> {
        self.position + self.axes.apply(point)
    }

    #[inline]
    pub fn to_local(self, point: Vector<N>) -> Vector<N> {
        self.axes.apply_transposed(point - self.position)
    }

    /// A box in the world's frame round one in the solid's.
    pub fn bounds(self, local: &Aabb<N>) -> Aabb<N> {
        let centre = self.to_world(local.centre());
        let half = self.axes.magnitudes().apply((local.high - local.low) * 0.5);
        Aabb { low: centre - half, high: centre + half }
    }
}
