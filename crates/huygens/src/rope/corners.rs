//! The corners that a grapple's line is wrapped round.

use core::marker::PhantomData;

use super::bounds::vector;
use crate::math::{Real, vector::Vector, wrap_near};

/// The most corners that a [`Grapple`](super::Grapple) wraps round. It passes through any more.
pub const MAX_CORNERS: usize = 16;

/// The shortest straight piece of line, in metres.
pub(super) const SHORTEST: f64 = 1e-3;

/// The thin triangle that the free part of a grapple's line has just swept.
///
/// A game answers with the corner that the line caught on, if any: from its own ray cast between
/// [`pivot`](Self::pivot) and [`to`](Self::to), or by trying corners with the methods here.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<const N: usize, T: Real = f32> {
    pub(super) triangle: [Vector<N>; 3],
    pub(super) real: PhantomData<T>,
}

impl<const N: usize, T: Real> Sweep<N, T> {
    /// What the line swings about: the last corner, or the anchor.
    pub fn pivot(&self) -> [T; N] {
        self.triangle[0].narrow()
    }

    /// Where the body was.
    pub fn from(&self) -> [T; N] {
        self.triangle[1].narrow()
    }

    /// Where the body is.
    pub fn to(&self) -> [T; N] {
        self.triangle[2].narrow()
    }

    /// Whether a point of the triangle's plane is inside it, and is not the pivot.
    fn covers(&self, point: Vector<N>) -> bool {
        let [pivot, from, to] = self.triangle;
        let Some(along) = (from - pivot).direction() else { return false };
        let (offset, side) = (point - pivot, (to - from).across(along));
        let second = offset.dot(side) / side.dot(side);
        let first = (offset - (to - pivot) * second).dot(along) / (from - pivot).length();
        // The slack closes the crack that rounding leaves between one sweep and the next.
        second > 0.0 && first >= -1e-9 && first + second <= 1.0 && offset.length() > SHORTEST
    }
}

impl<T: Real> Sweep<2, T> {
    /// Whether the line passed over `corner`.
    pub fn catches(&self, corner: impl Into<[T; 2]>) -> bool {
        vector("corner", corner).is_ok_and(|corner| self.covers(corner))
    }
}

impl<T: Real> Sweep<3, T> {
    /// Where the line met the edge from `start` to `end`, if it did.
    pub fn catches_edge(&self, start: impl Into<[T; 3]>, end: impl Into<[T; 3]>) -> Option<[T; 3]> {
        let (start, end) = (vector("start", start).ok()?, vector("end", end).ok()?);
        let [pivot, from, to] = self.triangle;
        let normal = (from - pivot).cross(to - from);
        let share = normal.dot(pivot - start) / normal.dot(end - start);
        let point = start.towards(end, share);
        ((0.0..=1.0).contains(&share) && self.covers(point)).then(|| point.narrow())
    }
}

#[derive(Clone, Copy, Debug)]
struct Corner<const N: usize> {
    position: Vector<N>,
    /// The way that the line bends there, and by what angle, counting whole turns.
    side: Vector<N>,
    bend: f64,
}

/// The part of a line that lies still: from the anchor, round each corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wrapped<const N: usize> {
    pub anchor: Vector<N>,
    corners: [Corner<N>; MAX_CORNERS],
    count: usize,
}

impl<const N: usize> Wrapped<N> {
    pub fn new(anchor: Vector<N>) -> Self {
        let corner = Corner { position: anchor, side: Vector::ZERO, bend: 0.0 };
        Self { anchor, corners: [corner; MAX_CORNERS], count: 0 }
    }

    pub fn corners(&self) -> impl ExactSizeIterator<Item = Vector<N>> + Clone {
        self.corners[..self.count].iter().map(|corner| corner.position)
    }

    /// The anchor is point 0.
    fn point(&self, index: usize) -> Vector<N> {
        index.checked_sub(1).map_or(self.anchor, |corner| self.corners[corner].position)
    }

    pub fn pivot(&self) -> Vector<N> {
        self.point(self.count)
    }

    pub fn length(&self) -> f64 {
        (0..self.count).map(|index| (self.point(index + 1) - self.point(index)).length()).sum()
    }

    pub fn carry(&mut self, by: Vector<N>) {
        self.anchor += by;
        self.corners.iter_mut().for_each(|corner| corner.position += by);
    }

    /// Follows a body that has moved between two places, on a line of `length` in all.
    pub fn follow(
        &mut self,
        [from, to]: [Vector<N>; 2],
        length: f64,
        query: &mut dyn FnMut([Vector<N>; 3]) -> Option<Vector<N>>,
    ) {
        let count = self.count;
        while self.count > 0 && (!self.is_bent(to) || length - self.length() < SHORTEST) {
            self.count -= 1;
        }
        // A line that has just left a corner has swept over it too.
        while self.count >= count && self.count < MAX_CORNERS {
            let pivot = self.pivot();
            let Some(position) = query([pivot, from, to]) else { return };
            let piece = (position - pivot).length();
            if piece < SHORTEST || self.length() + piece + 2.0 * SHORTEST > length {
                return;
            }
            let along = (position - pivot) * (1.0 / piece);
            let Some(side) = (to - from).across(along).direction() else { return };
            self.corners[self.count] = Corner { position, side, bend: 0.0 };
            self.count += 1;
        }
    }

    /// Whether the line to `body` still bends round the last corner.
    fn is_bent(&mut self, body: Vector<N>) -> bool {
        let before = self.point(self.count - 1);
        let corner = &mut self.corners[self.count - 1];
        let Some(along) = (corner.position - before).direction() else { return false };
        corner.side = corner.side.across(along).direction().unwrap_or(corner.side);
        let free = body - corner.position;
        corner.bend = wrap_near(libm::atan2(free.dot(corner.side), free.dot(along)), corner.bend);
        corner.bend >= 0.0
    }
}
