//! What a grapple asks of the world about it.

use super::line::Corner;
use crate::math::vector::Vector;

/// Why a piece of line has swept a triangle.
#[derive(Clone, Copy, PartialEq)]
pub enum Motive {
    Body,
    /// A corner has slid, at the piece's far end; or its near end has moved.
    Ahead,
    Behind,
    /// A corner has let go.
    Release,
}

/// A surface that stops the body.
#[derive(Clone, Copy)]
pub struct Stop<const N: usize> {
    pub collider: u32,
    pub normal: Vector<N>,
    /// The least that the body's position may have along the normal, and how much that has risen.
    pub level: f64,
    pub rise: f64,
}

/// With none of these, it is open air.
pub trait Terrain<const N: usize> {
    /// Has it answer for the tick between these shares of the frame.
    fn seek(&mut self, _shares: [f64; 2]) {}

    /// The first corner that a line catches on as its end goes from the triangle's second point to
    /// its third, and the share of that way at which it does.
    fn catch(&mut self, _triangle: [Vector<N>; 3], _motive: Motive) -> Option<(Corner<N>, f64)> {
        None
    }

    /// A corner that has moved into a piece of line, whose ends may be on these colliders.
    fn intruder(&self, _piece: [Vector<N>; 2], _seats: [Option<u32>; 2]) -> Option<Corner<N>> {
        None
    }

    /// Moves a corner with its collider. Returns whether that is still there.
    fn carry(&self, _corner: &mut Corner<N>) -> bool {
        true
    }

    /// A point on a surface, put just clear of it.
    fn lift(&self, point: Vector<N>) -> Vector<N> {
        point
    }

    /// The first surface that a ball would go into on this path, in `h` seconds.
    fn stop(&self, _path: [Vector<N>; 2], _radius: f64, _h: f64) -> Option<Stop<N>> {
        None
    }

    fn push(&mut self, _collider: u32, _impulse: Vector<N>, _at: Vector<N>) {}
}

/// The weights of the triangle's second and third points in a point of its plane.
pub fn weights<const N: usize>(
    [pivot, from, to]: [Vector<N>; 3],
    point: Vector<N>,
) -> Option<[f64; 2]> {
    let along = (from - pivot).direction()?;
    let (offset, side) = (point - pivot, (to - from).across(along));
    let second = offset.dot(side) / side.dot(side);
    Some([(offset - (to - pivot) * second).dot(along) / (from - pivot).length(), second])
}

/// The normal of a triangle, about which its line has turned.
pub fn normal<const N: usize>([pivot, from, to]: [Vector<N>; 3]) -> Vector<3> {
    (from - pivot).cross(to - from)
}

/// How far along an edge it passes through a triangle's plane.
pub fn crossing<const N: usize>(
    triangle: [Vector<N>; 3],
    [start, end]: [Vector<N>; 2],
) -> Option<f64> {
    let normal = normal(triangle).resized::<N>();
    let share =
        if N == 2 { 0.0 } else { normal.dot(triangle[0] - start) / normal.dot(end - start) };
    (0.0..=1.0).contains(&share).then_some(share)
}
