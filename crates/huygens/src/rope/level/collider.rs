//! The simple solids that a rope can rest on, slide over and wrap round.

use super::aabb::Aabb;
use super::pose::Pose;
use crate::error::Error;
use crate::math::{Real, quaternion::Quaternion, vector::Vector};
use crate::rope::bounds::{amount, direction, down, size, vector};
use crate::snapshot::{State, Writer, fields};

/// A plane, a sphere, a capsule or a box, which a [`Rope`](crate::Rope) cannot enter. Its friction
/// starts at 0.5. For hulls and meshes, see [`Shape`](super::Shape).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider<const N: usize> {
    pub(crate) form: Form<N>,
    pub(crate) pose: Pose<N>,
    pub(crate) friction: f64,
}

/// A solid in its own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form<const N: usize> {
    /// All that is below y = 0.
    Plane,
    /// All that is within a radius of a stretch of the y axis.
    Round {
        half_length: f64,
        radius: f64,
    },
    Cuboid(Vector<N>),
    /// Facets, which are kept apart, within these bounds.
    Faceted([Vector<N>; 2]),
}

fields!([const N: usize] Collider<N> { form, pose, friction });

impl<const N: usize> Collider<N> {
    /// Everything behind the plane through `point`; `normal` points into the open.
    pub fn plane<T: Real>(
        point: impl Into<[T; N]>,
        normal: impl Into<[T; N]>,
    ) -> Result<Self, Error> {
        let normal = direction("normal", normal)?;
        Ok(Self::new(Form::Plane, vector("point", point)?).upright_along(normal))
    }

    /// A ball, or in two dimensions a disc.
    pub fn sphere<T: Real>(centre: impl Into<[T; N]>, radius: T) -> Result<Self, Error> {
        let centre = vector("centre", centre)?;
        Ok(Self::new(Form::Round { half_length: 0.0, radius: amount("radius", radius)? }, centre))
    }

    /// Everything within `radius` of the line from `start` to `end`.
    pub fn capsule<T: Real>(
        start: impl Into<[T; N]>,
        end: impl Into<[T; N]>,
        radius: T,
    ) -> Result<Self, Error> {
        let (start, end) = (vector("start", start)?, vector("end", end)?);
        let half_length = 0.5 * (end - start).length();
        let form = Form::Round { half_length, radius: amount("radius", radius)? };
        let axis = (end - start).direction().unwrap_or(-down::<N>());
        Ok(Self::new(form, start.towards(end, 0.5)).upright_along(axis))
    }

    /// A box, or in two dimensions a rectangle, that reaches `half_extents` each way from `centre`.
    pub fn cuboid<T: Real>(
        centre: impl Into<[T; N]>,
        half_extents: impl Into<[T; N]>,
    ) -> Result<Self, Error> {
        let half = vector("half_extents", half_extents)?;
        half.0.iter().try_for_each(|&part| size("half_extents", part).map(drop))?;
        Ok(Self::new(Form::Cuboid(half), vector("centre", centre)?))
    }

    /// The same solid, with this coefficient of friction.
    pub fn with_friction(self, friction: impl Real) -> Result<Self, Error> {
        Ok(Self { friction: amount("friction", friction)?, ..self })
    }

    /// The same solid, turned about its centre by a quaternion x, y, z, w, or in two dimensions by
    /// an angle.
    pub fn turned(mut self, rotation: impl Rotation<N>) -> Result<Self, Error> {
        self.pose.rotation = rotation.quaternion()? * self.pose.rotation;
        Ok(self)
    }

    pub(crate) fn new(form: Form<N>, position: Vector<N>) -> Self {
        Self { form, pose: Pose::at(position), friction: 0.5 }
    }

    /// `next`, turned from this by as little as may be. A capsule's spin about its own axis is not
    /// given by its ends, and would drag a rope round.
    pub(crate) fn followed_by(self, mut next: Self) -> Self {
        if matches!(next.form, Form::Plane | Form::Round { .. })
            && next.pose.rotation != self.pose.rotation
        {
            let [from, to] = [self, next].map(|it| it.pose.rotation.rotate(down()));
            let is_same = (to - from).length() < 1e-12;
            let turn = if is_same { Quaternion::IDENTITY } else { Quaternion::between(from, to) };
            next.pose.rotation = turn * self.pose.rotation;
        }
        next
    }

    fn upright_along(mut self, up: Vector<N>) -> Self {
        self.pose.rotation = Quaternion::between(-down::<3>(), up.resized());
        self
    }
}

impl<const N: usize> Form<N> {
    /// Its bounds in its own frame, unless it has none.
    pub fn bounds(&self) -> Option<Aabb<N>> {
        match *self {
            Self::Plane => None,
            Self::Round { half_length, radius } => {
                Some(Aabb::around([down() * half_length, down() * -half_length]).grown(radius))
            }
            Self::Cuboid(half) => Some(Aabb { low: -half, high: half }),
            Self::Faceted([low, high]) => Some(Aabb { low, high }),
        }
    }

    /// Bounds in the world's frame, all the way from one pose to another.
    pub fn swept(&self, from: Pose<N>, to: Pose<N>) -> Aabb<N> {
        let Some(local) = self.bounds() else { return Aabb::ALL };
        let ends = from.transform().bounds(&local).with(&to.transform().bounds(&local));
        // An arc of angle a strays from its chord by under a²/8 of its radius.
        let farthest = local.centre().length() + 0.5 * (local.high - local.low).length();
        ends.grown(farthest * (to.rotation * from.rotation.inverse()).turn().squared() / 8.0)
    }

    pub fn radius(&self) -> f64 {
        if let Self::Round { radius, .. } = *self { radius } else { 0.0 }
    }
}

impl<const N: usize> State for Form<N> {
    fn write(&self, out: &mut Writer) {
        let (kind, sizes) = match *self {
            Self::Plane => (0_u8, [Vector::ZERO; 2]),
            Self::Round { half_length, radius } => {
                (1, [half_length, radius].map(|it| Vector([it; N])))
            }
            Self::Cuboid(half) => (2, [half; 2]),
            Self::Faceted(bounds) => (3, bounds),
        };
        kind.write(out);
        sizes.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let (kind, [a, b]) = (u8::read(input)?, <[Vector<N>; 2]>::read(input)?);
        let round = Self::Round { half_length: a.0[0], radius: b.0[0] };
        [Self::Plane, round, Self::Cuboid(a), Self::Faceted([a, b])].get(usize::from(kind)).copied()
    }
}

/// A rotation in `N` dimensions: an angle in two, and a quaternion `[x, y, z, w]` in three.
pub trait Rotation<const N: usize>: sealed::Turn {}

impl<T: Real> Rotation<2> for T {}
impl<T: Real> Rotation<3> for [T; 4] {}

pub(crate) mod sealed {
    use super::{Error, Quaternion, Real, Vector, direction};
    use crate::rope::bounds::signed;

    pub trait Turn {
        fn quaternion(self) -> Result<Quaternion, Error>;
    }

    impl<T: Real> Turn for T {
        fn quaternion(self) -> Result<Quaternion, Error> {
            Ok(Quaternion::from_turn(Vector([0.0, 0.0, signed("rotation", self)?])))
        }
    }

    impl<T: Real> Turn for [T; 4] {
        fn quaternion(self) -> Result<Quaternion, Error> {
            direction("rotation", self).map(Quaternion::from_parts)
        }
    }
}
