//! The spaces in which a spring can move: flat, the circle, and rotations.
//!
//! A spring acts on the offset from its target, which is a plain vector in each of them. That
//! keeps the equation linear, and so the motion exact.

use core::fmt::Debug;
use core::ops::{Add, Mul, Sub};

use crate::error::Error;
use crate::math::{self, quaternion::Quaternion, vector::Vector, wrap_near};

/// A [`Vector`] of any size.
pub trait Axes:
    Copy + Debug + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
    const ZERO: Self;
    fn parts(&self) -> &[f64];
    fn parts_mut(&mut self) -> &mut [f64];
    fn squared(self) -> f64;

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn is_finite(&self) -> bool {
        self.parts().iter().all(|part| part.is_finite())
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn largest(&self) -> f64 {
        self.parts().iter().fold(0.0, |largest, part| part.abs().max(largest))
    }
}

impl<const N: usize> Axes for Vector<N> {
    const ZERO: Self = Self::ZERO;

    fn parts(&self) -> &[f64] {
        &self.0
    }

    fn parts_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }

    #[inline]
    fn squared(self) -> f64 {
        self.dot(self)
    }
}

pub trait Space: Copy + Debug + Default {
    type Point: Axes;
    type Offset: Axes;

    const ORIGIN: Self::Point;

    /// The offset from `from` to `to`, by the short way.
    fn between(self, from: Self::Point, to: Self::Point) -> Self::Offset;

    fn shift(self, point: Self::Point, offset: Self::Offset) -> Self::Point;

    /// Makes a caller's finite numbers into a point.
    fn admit(self, _name: &'static str, point: Self::Point) -> Result<Self::Point, Error> {
        Ok(point)
    }

    /// Of the ways to write `point`, the nearest to `near`.
    fn nearest(self, point: Self::Point, _near: Self::Point) -> Self::Point {
        point
    }

    /// The velocity, given the offset, the offset's rate and the target's velocity.
    fn velocity(self, [_, rate, of_target]: [Self::Offset; 3]) -> Self::Offset {
        rate + of_target
    }

    /// The offset's rate, given the offset, the velocity and the target's velocity.
    fn rate(self, [_, velocity, of_target]: [Self::Offset; 3]) -> Self::Offset {
        velocity - of_target
    }

    /// The acceleration, given what [`velocity`](Self::velocity) is and the offset's own.
    fn acceleration(self, _motion: [Self::Offset; 3], of_offset: Self::Offset) -> Self::Offset {
        of_offset
    }
}

/// A space whose axes can have limits.
pub trait Bounded: Space {}

impl<const N: usize> Bounded for Flat<N> {}

/// Numbers and vectors, or with `WRAPS` an angle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flat<const N: usize, const WRAPS: bool = false>;

impl<const N: usize, const WRAPS: bool> Space for Flat<N, WRAPS> {
    type Point = Vector<N>;
    type Offset = Vector<N>;

    const ORIGIN: Vector<N> = Vector::ZERO;

    fn between(self, from: Vector<N>, to: Vector<N>) -> Vector<N> {
        to - from
    }

    #[inline]
    fn shift(self, point: Vector<N>, offset: Vector<N>) -> Vector<N> {
        point + offset
    }

    fn nearest(self, mut point: Vector<N>, near: Vector<N>) -> Vector<N> {
        if WRAPS {
            point.0[0] = wrap_near(point.0[0], near.0[0]);
        }
        point
    }
}

/// Unit quaternions. An offset is an axis times an angle, in the world's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotations;

impl Space for Rotations {
    type Point = Vector<4>;
    type Offset = Vector<3>;

    const ORIGIN: Vector<4> = Vector([0.0, 0.0, 0.0, 1.0]);

    fn between(self, from: Vector<4>, to: Vector<4>) -> Vector<3> {
        (Quaternion::from_parts(to) * Quaternion::from_parts(from).inverse()).turn()
    }

    fn shift(self, point: Vector<4>, offset: Vector<3>) -> Vector<4> {
        (Quaternion::from_turn(offset) * Quaternion::from_parts(point)).parts()
    }

    fn admit(self, name: &'static str, point: Vector<4>) -> Result<Vector<4>, Error> {
        point.direction().ok_or(Error::invalid(name, "must be a quaternion of about unit length"))
    }

    fn nearest(self, point: Vector<4>, near: Vector<4>) -> Vector<4> {
        if point.dot(near) < 0.0 { -point } else { point }
    }

    /// Across the axis, the left Jacobian turns a rate by half the angle and shortens it.
    fn velocity(self, [offset, rate, of_target]: [Vector<3>; 3]) -> Vector<3> {
        across_axis(offset * 0.5, rate, sinc(0.5 * offset.length()))
            + Quaternion::from_turn(offset).rotate(of_target)
    }

    fn rate(self, [offset, velocity, of_target]: [Vector<3>; 3]) -> Vector<3> {
        let relative = velocity - Quaternion::from_turn(offset).rotate(of_target);
        across_axis(offset * -0.5, relative, 1.0 / sinc(0.5 * offset.length()))
    }

    /// The change of the Jacobian is taken by a central difference, good to about 1e-10.
    fn acceleration(self, [offset, rate, of_target]: [Vector<3>; 3], own: Vector<3>) -> Vector<3> {
        let h = 1e-5 / rate.largest().max(1e-100);
        let [ahead, behind] = [h, -h].map(|h| self.velocity([offset + rate * h, rate, of_target]));
        self.velocity([offset, own, Vector::ZERO]) + (ahead - behind) * (0.5 / h)
    }
}

/// Turns and scales the part of `vector` that lies across the axis of `turn`.
fn across_axis(turn: Vector<3>, vector: Vector<3>, scale: f64) -> Vector<3> {
    let Some(axis) = turn.direction() else { return vector };
    let along = axis * axis.dot(vector);
    along + Quaternion::from_turn(turn).rotate(vector - along) * scale
}

fn sinc(x: f64) -> f64 {
    if x > 1e-9 && x.is_finite() { math::sin(x) / x } else { 1.0 }
}
