//! The kinds of value that a spring can move.

use core::fmt::Debug;

use super::space::{Flat, Rotations, Space};
use crate::math::{Real, Sealed, vector::Vector};

/// What a [`Spring`](super::Spring) can move: `f32`, `f64`, an array of either, an [`Angle`] or a
/// [`Rotation`]. With the `mint` feature, also mint's vectors, points and quaternion.
pub trait Value: Sealed + Copy + Debug {
    /// `f32` or `f64`: the type of times and tolerances.
    type Scalar: Real;
    /// The type of positions and targets.
    type Position: Plain<<Self::Space as Space>::Point>;
    /// The type of velocities, accelerations, forces and displacements.
    type Velocity: Plain<<Self::Space as Space>::Offset>;
    #[doc(hidden)]
    type Space: Space;

    #[doc(hidden)]
    fn position(self) -> Self::Position;

    #[doc(hidden)]
    fn space(self) -> Self::Space {
        Self::Space::default()
    }
}

/// An angle in radians, which springs to its target by the short way.
///
/// The position never jumps, so it is not wrapped: from 359° to 45° it ends at 405°.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angle<T>(pub T);

/// A quaternion `[x, y, z, w]`, which springs to its target by the short way.
///
/// Velocities are angular velocities in the world's frame, and forces are torques.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation<T>(pub [T; 4]);

/// What can be given for a `T`: a float for the same float, and for an array anything that
/// converts into it, such as a vector of any version of glam or nalgebra.
pub trait Input<T> {
    #[doc(hidden)]
    fn convert(self, seal: Seal) -> T;
}

/// Cannot be named outside this crate, so [`Input`] cannot be implemented there.
pub struct Seal;

impl<T: Real, const N: usize, V: Into<[T; N]>> Input<[T; N]> for V {
    fn convert(self, _: Seal) -> [T; N] {
        self.into()
    }
}

/// A caller's type that holds the same numbers as `V`.
pub trait Plain<V>: Copy + Debug {
    fn widen(self) -> V;
    fn narrow(vector: V) -> Self;
}

impl<T: Real, const N: usize> Plain<Vector<N>> for [T; N] {
    #[inline]
    fn widen(self) -> Vector<N> {
        Vector(self.map(Into::into))
    }

    #[inline]
    fn narrow(vector: Vector<N>) -> Self {
        vector.narrow()
    }
}

/// Implements [`Value`], given the type, its scalar, position, velocity and space.
macro_rules! value {
    ([$($generics:tt)*] $value:ty: $scalar:ty, $position:ty, $velocity:ty, $space:ty, $read:expr) => {
        impl<$($generics)*> Value for $value {
            type Scalar = $scalar;
            type Position = $position;
            type Velocity = $velocity;
            type Space = $space;

            fn position(self) -> $position {
                $read(self)
            }
        }
    };
}
#[cfg(feature = "mint")]
pub(super) use value;

macro_rules! scalar {
    ($float:ty) => {
        impl Input<$float> for $float {
            #[inline]
            fn convert(self, _: Seal) -> $float {
                self
            }
        }

        impl Plain<Vector<1>> for $float {
            #[inline]
            fn widen(self) -> Vector<1> {
                [self].widen()
            }

            #[inline]
            fn narrow(vector: Vector<1>) -> Self {
                vector.narrow()[0]
            }
        }

        value!([] $float: $float, $float, $float, Flat<1>, |number| number);
        value!([] Angle<$float>: $float, $float, $float, Flat<1, true>, |Angle(angle)| angle);
    };
}

scalar!(f32);
scalar!(f64);
value!([T: Real, const N: usize] [T; N]: T, [T; N], [T; N], Flat<N>, |array| array);
value!([T: Real] Rotation<T>: T, [T; 4], [T; 3], Rotations, |Rotation(parts)| parts);

impl<T: Real, const N: usize> Sealed for [T; N] {}
impl<T: Real> Sealed for Angle<T> {}
impl<T: Real> Sealed for Rotation<T> {}
