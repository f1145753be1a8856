//! Rotations in three dimensions.

use core::ops::Mul;

use super::vector::Vector;
use crate::math;

/// A unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quaternion {
    imaginary: Vector<3>,
    real: f64,
}

crate::snapshot::fields!([] Quaternion { imaginary, real });

impl Quaternion {
    pub const IDENTITY: Self = Self { imaginary: Vector::ZERO, real: 1.0 };

    /// From parts in the order x, y, z, w, which must have unit length.
    pub fn from_parts(Vector([x, y, z, real]): Vector<4>) -> Self {
        Self { imaginary: Vector([x, y, z]), real }
    }

    pub fn parts(self) -> Vector<4> {
        let [x, y, z] = self.imaginary.0;
        Vector([x, y, z, self.real])
    }

    /// The rotation about `turn` by its length.
    pub fn from_turn(turn: Vector<3>) -> Self {
        let angle = turn.length();
        let (sin, real) = math::sin_cos(0.5 * angle);
        Self { imaginary: turn * if angle > 1e-150 { sin / angle } else { 0.5 }, real }
    }

    /// The rotation about `turn` by 2·atan of half its length.
    #[cfg(feature = "alloc")]
    pub fn cayley(turn: Vector<3>) -> Self {
        Self { imaginary: turn * 0.5, real: 1.0 }.normalised()
    }

    /// The least rotation from one unit vector to another. Between opposites it is about z, if it can be.
    pub fn between(from: Vector<3>, to: Vector<3>) -> Self {
        let real = 1.0 + from.dot(to);
        if real < 1e-14 {
            let axis = if from.0[2].abs() < 0.9 { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] };
            return Self { imaginary: Vector(axis).across(from), real: 0.0 }.normalised();
        }
        Self { imaginary: from.cross(to), real }.normalised()
    }

    /// The axis times the angle, by the short way.
    pub fn turn(self) -> Vector<3> {
        let sin = self.imaginary.length();
        let scale = if sin > 1e-150 { 2.0 * libm::atan2(sin, self.real.abs()) / sin } else { 2.0 };
        self.imaginary * scale.copysign(self.real)
    }

    /// The same rotation, without the drift in length that rounding builds up.
    pub fn normalised(self) -> Self {
        self.parts().direction().map_or(Self::IDENTITY, Self::from_parts)
    }

    pub fn inverse(self) -> Self {
        Self { imaginary: -self.imaginary, ..self }
    }

    pub fn rotate(self, vector: Vector<3>) -> Vector<3> {
        let twice = self.imaginary.cross(vector) * 2.0;
        vector + twice * self.real + self.imaginary.cross(twice)
    }
}

impl Mul for Quaternion {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.imaginary, other.imaginary);
        Self {
            imaginary: b * self.real + a * other.real + a.cross(b),
            real: self.real * other.real - a.dot(b),
        }
    }
}
