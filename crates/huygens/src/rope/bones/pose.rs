//! A scene graph's transforms, as the rigid frames that the solver works in.
//!
//! A world matrix is split as (position, rotation)·Z. The stretch Z is usually one number, which is
//! negative for a mirror. It is folded into each bone's offset, so only offsets know of scale.

use super::joint::{Joint, Trial};
use crate::error::{Error, require};
use crate::math::{self, Real, matrix::Matrix, quaternion::Quaternion, vector::Vector};
use crate::rope::bounds::{LARGEST, direction, vector};
use crate::rope::level::pose::Pose;
use crate::snapshot::fields;

/// Scales that differ by less than this share are one scale, rounded by an exporter.
const ROUNDING: f64 = 1e-4;

/// A bone's transform in its parent, as a scene graph has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone<T: Real = f32> {
    pub(super) translation: [T; 3],
    pub(super) rotation: [T; 4],
    pub(super) scale: [T; 3],
    pub(super) place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Next,
    ChildOf(usize),
    RootOn(usize),
}

impl<T: Real> Bone<T> {
    /// From its translation, and its rotation as a quaternion x, y, z, w. It is a child of the bone
    /// before it.
    pub fn new(translation: impl Into<[T; 3]>, rotation: impl Into<[T; 4]>) -> Self {
        Self {
            translation: translation.into(),
            rotation: rotation.into(),
            scale: [T::narrow(1.0); 3],
            place: Place::Next,
        }
    }

    /// The same bone with a scale.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<[T; 3]>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// The same bone as a branch from an earlier one of its chain, counted among all the bones.
    #[must_use]
    pub fn child_of(self, bone: usize) -> Self {
        Self { place: Place::ChildOf(bone), ..self }
    }

    /// The same bone as the first of a new chain, which hangs from one of the parents.
    #[must_use]
    pub fn root_on(self, parent: usize) -> Self {
        Self { place: Place::RootOn(parent), ..self }
    }
}

/// A part of the character that does not sway.
#[derive(Clone, Copy, Debug)]
pub struct Parent {
    pub pose: Pose<3>,
    pub axes: Matrix<3>,
    /// Its mean scale: negative if it is mirrored, and zero if it is flat.
    pub scale: f64,
    pub is_uniform: bool,
}

fields!([] Parent { pose, axes, scale, is_uniform });

impl Parent {
    pub fn read<T: Real>(matrix: impl Into<[T; 16]>) -> Result<Self, Error> {
        let Vector(parts) = vector("parent", matrix)?;
        let column = |first: usize| Vector([parts[first], parts[first + 1], parts[first + 2]]);
        let [a, b, c] = [0, 4, 8].map(column);
        let volume = a.cross(b).dot(c);
        let size = math::sqrt((a.squared() + b.squared() + c.squared()) / 3.0);
        let scale = if volume == 0.0 { 0.0 } else { size.copysign(volume) };
        let x = (a * volume).direction().unwrap_or(Vector([1.0, 0.0, 0.0]));
        let y = (b * volume).across(x).direction().unwrap_or(Vector([0.0, 1.0, 0.0]));
        let (z, axes) = (x.cross(y), Matrix::from_columns([a, b, c]));
        let strain = (axes - Matrix::from_columns([x, y, z]) * scale).squared();
        Ok(Self {
            pose: Pose { position: column(12), rotation: rotation_to(x.0, y.0, z.0) },
            axes,
            scale,
            is_uniform: strain <= ROUNDING * ROUNDING * size * size,
        })
    }

    pub fn to_world(self, point: Vector<3>) -> Vector<3> {
        self.pose.position + self.axes.apply(point)
    }

    pub fn stretch(&self) -> Matrix<3> {
        Matrix::rotation(self.pose.rotation.inverse()).times(&self.axes)
    }
}

/// Each row is the quaternion times one of its own parts, so the longest is the best conditioned.
fn rotation_to(x: [f64; 3], y: [f64; 3], z: [f64; 3]) -> Quaternion {
    let rows = [
        [1.0 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
        [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
        [x[2] + z[0], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]],
        [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]],
    ];
    let best = (1..4).fold(0, |best, it| if rows[it][it] > rows[best][best] { it } else { best });
    Quaternion::from_parts(Vector(rows[best])).normalised()
}

/// A bone as it was last posed.
#[derive(Clone, Copy, Debug)]
pub struct Posed {
    pub translation: Vector<3>,
    pub scale: Vector<3>,
    /// Its scaled offset, and its rotation, in its parent's rigid frame.
    pub local: Pose<3>,
    /// The mean scale of its children's offsets.
    pub size: f64,
}

fields!([] Posed { translation, scale, local, size });

impl Posed {
    /// Reads a bone, which was `last` posed so, and then shown with a rotation.
    #[inline(always)]
    pub fn read<T: Real>(
        bone: &Bone<T>,
        last: Option<&Self>,
        shown: Quaternion,
    ) -> Result<Self, Error> {
        let is_kept = shown.parts().narrow::<T>() == bone.rotation;
        let rotation = match last.filter(|_| is_kept) {
            Some(last) => last.local.rotation,
            None => Quaternion::from_parts(direction("rotation", bone.rotation)?),
        };
        let (translation, scale) =
            (Vector(bone.translation.map(Into::into)), Vector(bone.scale.map(Into::into)));
        // One test is quicker than six, and fails for NaN too.
        let is_small = translation.squared() + scale.squared() <= LARGEST * LARGEST;
        if !is_small {
            vector::<3, T>("translation", bone.translation)
                .and(vector::<3, T>("scale", bone.scale))?;
        }
        Ok(Self { translation, scale, local: Pose { position: translation, rotation }, size: 1.0 })
    }

    pub fn is_uniform(&self) -> bool {
        let [x, y, z] = self.scale.0;
        (x - y).abs() + (x - z).abs() <= ROUNDING * x.abs()
    }
}

/// Scales each offset in a chain's pose by all that is above it.
pub fn fold_scales(
    parent: &Parent,
    joints: &[Joint],
    pose: &mut [Posed],
    trials: &mut [Trial],
) -> Result<(), Error> {
    let is_uniform = parent.is_uniform && pose.iter().all(Posed::is_uniform);
    for (index, joint) in joints.iter().enumerate() {
        let size = if index == 0 { parent.scale } else { pose[joint.parent].size };
        let posed = &mut pose[index];
        if is_uniform {
            (posed.local.position, posed.size) =
                (posed.translation * size, size * posed.scale.0[0]);
        } else {
            let stretch = if index == 0 { parent.stretch() } else { trials[joint.parent].axes };
            let turn = Matrix::rotation(posed.local.rotation);
            let [x, y, z] = posed.scale.0;
            posed.local.position = stretch.apply(posed.translation);
            posed.size = size * math::sqrt(posed.scale.squared() / 3.0).copysign(x * y * z);
            trials[index].axes =
                turn.transposed().times(&stretch).times(&turn).times(&Matrix::scaling(posed.scale));
        }
        let is_small = posed.local.position.squared() <= LARGEST * LARGEST;
        require(is_small, "bones", "must each be at most 1e9 long, once scaled")?;
    }
    Ok(())
}

/// `inner`, carried by `outer`.
#[inline]
pub fn compose(outer: Pose<3>, inner: Pose<3>) -> Pose<3> {
    Pose { position: carry(outer, inner.position), rotation: outer.rotation * inner.rotation }
}

#[inline]
pub fn carry(pose: Pose<3>, point: Vector<3>) -> Vector<3> {
    pose.position + pose.rotation.rotate(point)
}

pub fn inverse(pose: Pose<3>) -> Pose<3> {
    let rotation = pose.rotation.inverse();
    Pose { position: -rotation.rotate(pose.position), rotation }
}

/// The rotation `share` of the way, by the short arc. Its pace is even to third order in the angle.
#[inline]
pub fn blend(from: Quaternion, to: Quaternion, share: f64) -> Quaternion {
    if from == to {
        return to;
    }
    let (from, to) = (from.parts(), to.parts());
    Quaternion::from_parts(from.towards(to * 1_f64.copysign(from.dot(to)), share)).normalised()
}
