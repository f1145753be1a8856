//! Corners that a game names itself, in answer to a query.

use core::marker::PhantomData;

use super::corner::{Corner, SHORTEST};
use super::terrain::{Mover, Path, Terrain};
use crate::math::{Real, vector::Vector};
use crate::rope::bounds::vector;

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
        let Some([first, second]) = weights(self.triangle, point) else { return false };
        let offset = point - self.triangle[0];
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
        let point = start.towards(end, crossing(self.triangle, [start, end])?);
        self.covers(point).then(|| point.narrow())
    }
}

pub struct Query<'a, const N: usize, T: Real>(pub &'a mut dyn FnMut(Sweep<N, T>) -> Option<[T; N]>);

impl<const N: usize, T: Real> Query<'_, N, T> {
    fn ask(&mut self, triangle: [Vector<N>; 3]) -> Option<Vector<N>> {
        vector("corner", self.0(Sweep { triangle, real: PhantomData })?).ok()
    }

    /// The direction of the edge at `corner`. An answer is only a point, so this asks again with a
    /// wider sweep a little to one side.
    fn edge(
        &mut self,
        [pivot, _, to]: [Vector<N>; 3],
        corner: Vector<N>,
        normal: Vector<3>,
    ) -> Option<Vector<3>> {
        let (reach, aside) = (corner - pivot, 2e-3);
        let ahead = normal.cross(reach.resized()).direction()?.resized() * (20.0 * aside);
        let far =
            pivot + reach.direction()? * (to - pivot).length().max(reach.length() + 20.0 * aside);
        let ahead = ahead * ((far - pivot).length() / reach.length());
        [aside, -aside].into_iter().find_map(|aside| {
            let offset = self
                .ask([pivot, far - ahead, far + ahead].map(|it| it + normal.resized() * aside))?
                - corner;
            let is_on_edge =
                offset.length() < 40.0 * aside.abs() && offset.resized().dot(normal) / aside > 0.5;
            (offset * aside).resized().direction().filter(|_| is_on_edge)
        })
    }
}

impl<const N: usize, T: Real> Terrain<N> for Query<'_, N, T> {
    fn catch(
        &mut self,
        [[pivot, from], [_, to]]: Path<N>,
        mover: Mover,
    ) -> Option<(Corner<N>, f64)> {
        let mut triangle = [pivot, from, to];
        match mover {
            Mover::Body => {}
            // A line that lets go in three dimensions may have far to swing. Its corner is left out.
            Mover::Release if N == 3 => {
                let middle = triangle[0].towards(triangle[2], 0.5);
                let inwards = (middle - triangle[1]).at_most(SHORTEST);
                let is_kinked = normal(triangle).length()
                    > 10.0 * SHORTEST * (triangle[2] - triangle[0]).length();
                triangle[1] += Some(inwards).filter(|_| is_kinked)?;
            }
            _ => return None,
        }
        let position = self.ask(triangle).filter(|&it| (it - triangle[0]).length() >= SHORTEST)?;
        let normal = (position - triangle[0]).cross(triangle[2] - triangle[1]).direction()?;
        let edge = (N == 3).then(|| self.edge(triangle, position, normal)).flatten();
        Some((Corner::fixed(position, edge.unwrap_or(normal)), 0.0))
    }
}

/// The weights of the triangle's second and third points in a point of its plane.
fn weights<const N: usize>(
    [pivot, from, to]: [Vector<N>; 3],
    point: Vector<N>,
) -> Option<[f64; 2]> {
    let along = (from - pivot).direction()?;
    let (offset, side) = (point - pivot, (to - from).across(along));
    let second = offset.dot(side) / side.dot(side);
    Some([(offset - (to - pivot) * second).dot(along) / (from - pivot).length(), second])
}

/// The normal of a triangle, about which its line has turned.
fn normal<const N: usize>([pivot, from, to]: [Vector<N>; 3]) -> Vector<3> {
    (from - pivot).cross(to - from)
}

/// How far along an edge it passes through a triangle's plane.
fn crossing<const N: usize>(triangle: [Vector<N>; 3], [start, end]: [Vector<N>; 2]) -> Option<f64> {
    let normal = normal(triangle).resized::<N>();
    let share =
        if N == 2 { 0.0 } else { normal.dot(triangle[0] - start) / normal.dot(end - start) };
    (0.0..=1.0).contains(&share).then_some(share)
}
