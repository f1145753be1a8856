//! Springs of mint's types.

use mint::{Point2, Point3, Quaternion, Vector2, Vector3, Vector4};

use super::space::{Flat, Rotations};
use super::value::{Input, Plain, Seal, Value, value};
use crate::math::{Real, Sealed, vector::Vector};

macro_rules! mint {
    ($type:ident, $size:literal, $velocity:ident, $space:ty) => {
        impl<T: Real> Sealed for $type<T> {}

        impl<T: Real, V: Into<$type<T>>> Input<$type<T>> for V {
            fn convert(self, _: Seal) -> $type<T> {
                self.into()
            }
        }

        impl<T: Real> Plain<Vector<$size>> for $type<T> {
            fn widen(self) -> Vector<$size> {
                Into::<[T; $size]>::into(self).widen()
            }

            fn narrow(vector: Vector<$size>) -> Self {
                vector.narrow().into()
            }
        }

        value!([T: Real] $type<T>: T, Self, $velocity<T>, $space, |value| value);
    };
}

mint!(Vector2, 2, Vector2, Flat<2>);
mint!(Vector3, 3, Vector3, Flat<3>);
mint!(Vector4, 4, Vector4, Flat<4>);
mint!(Point2, 2, Vector2, Flat<2>);
mint!(Point3, 3, Vector3, Flat<3>);
mint!(Quaternion, 4, Vector3, Rotations);
