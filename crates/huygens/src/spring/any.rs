//! A value whose kind is chosen at run time, so that a web page downloads one spring and not four.

use super::space::{Bounded, Flat, Rotations, Space};
use super::value::Value;
use crate::error::Error;
use crate::math::{Sealed, vector::Vector};

/// Four numbers, of which a kind uses the first few. The rest stay at zero, and change no bit.
#[derive(Clone, Copy, Debug)]
pub struct Any(pub Kind, pub [f64; 4]);

/// The space that a value is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A number or a vector.
    #[default]
    Vector,
    /// An angle.
    Angle,
    /// A quaternion.
    Rotation,
}

impl Sealed for Any {}

impl Value for Any {
    type Scalar = f64;
    type Position = [f64; 4];
    type Velocity = [f64; 4];
    type Space = Kind;

    fn position(self) -> [f64; 4] {
        self.1
    }

    fn space(self) -> Kind {
        self.0
    }
}

/// The caller keeps limits to vectors.
impl Bounded for Kind {}

fn three(Vector([x, y, z, _]): Vector<4>) -> Vector<3> {
    Vector([x, y, z])
}

fn four(Vector([x, y, z]): Vector<3>) -> Vector<4> {
    Vector([x, y, z, 0.0])
}

impl Space for Kind {
    type Point = Vector<4>;
    type Offset = Vector<4>;

    const ORIGIN: Vector<4> = Vector::ZERO;

    fn between(self, from: Vector<4>, to: Vector<4>) -> Vector<4> {
        if self == Self::Rotation { four(Rotations.between(from, to)) } else { to - from }
    }

    fn shift(self, point: Vector<4>, offset: Vector<4>) -> Vector<4> {
        if self == Self::Rotation { Rotations.shift(point, three(offset)) } else { point + offset }
    }

    fn admit(self, name: &'static str, point: Vector<4>) -> Result<Vector<4>, Error> {
        if self == Self::Rotation { Rotations.admit(name, point) } else { Ok(point) }
    }

    fn nearest(self, point: Vector<4>, near: Vector<4>) -> Vector<4> {
        match self {
            Self::Vector => point,
            Self::Angle => Flat::<4, true>.nearest(point, near),
            Self::Rotation => Rotations.nearest(point, near),
        }
    }

    fn velocity(self, motion: [Vector<4>; 3]) -> Vector<4> {
        if self == Self::Rotation {
            four(Rotations.velocity(motion.map(three)))
        } else {
            Flat::<4>.velocity(motion)
        }
    }

    fn rate(self, motion: [Vector<4>; 3]) -> Vector<4> {
        if self == Self::Rotation {
            four(Rotations.rate(motion.map(three)))
        } else {
            Flat::<4>.rate(motion)
        }
    }

    fn acceleration(self, motion: [Vector<4>; 3], own: Vector<4>) -> Vector<4> {
        if self == Self::Rotation {
            four(Rotations.acceleration(motion.map(three), three(own)))
        } else {
            own
        }
    }
}
