//! Where a line's corners slide to along their edges: the shortest way, by Newton's method on a
//! length that is convex, and whose Hessian is tridiagonal.

use super::line::{Line, MAX_CORNERS};
use crate::math::vector::Vector;

type Slides = [f64; MAX_CORNERS];

impl<const N: usize> Line<N> {
    /// The length, and the direction at the body's end, if the body were at `body`.
    pub fn reaching(&self, body: Vector<N>) -> (f64, Vector<N>) {
        let slides = self.slides(body);
        let last = self.slid_piece(self.count, &slides, body);
        (self.slid_length(&slides, body), last.direction().unwrap_or(crate::rope::bounds::down()))
    }

    fn slid_piece(&self, piece: usize, slides: &Slides, body: Vector<N>) -> Vector<N> {
        let moved = |index: usize| {
            self.corners().get(index).map_or(Vector::ZERO, |it| it.axis.resized() * slides[index])
        };
        let end = if piece == self.count { body } else { self.point(piece + 1) };
        end - self.point(piece) + (moved(piece) - moved(piece.wrapping_sub(1)))
    }

    fn slid_length(&self, slides: &Slides, body: Vector<N>) -> f64 {
        (0..=self.count).map(|piece| self.slid_piece(piece, slides, body).length()).sum()
    }

    /// Each edge is taken to go on for ever. A corner that slides off its end is then released.
    pub(super) fn slides(&self, body: Vector<N>) -> Slides {
        let mut slides = [0.0; MAX_CORNERS];
        if self.corners().iter().all(|it| it.is_blocked == [true; 2]) {
            return slides;
        }
        let mut length = self.slid_length(&slides, body);
        for _ in 0..24 {
            let (mut change, gain) = self.newton(&slides, body);
            if gain < 1e-14 * length {
                break;
            }
            let shorter = (0..40).find_map(|_| {
                let mut tried = slides;
                for (index, corner) in self.corners().iter().enumerate() {
                    let slide = slides[index] + change[index];
                    tried[index] =
                        if corner.is_blocked[usize::from(slide > 0.0)] { 0.0 } else { slide };
                    change[index] *= 0.25;
                }
                Some((tried, self.slid_length(&tried, body))).filter(|it| it.1 < length)
            });
            let Some(shorter) = shorter else { break };
            (slides, length) = shorter;
        }
        slides
    }

    /// Newton's step by Thomas's algorithm, and twice what it is expected to take off the length.
    fn newton(&self, slides: &Slides, body: Vector<N>) -> (Slides, f64) {
        let piece = |index: usize| {
            let piece = self.slid_piece(index, slides, body);
            let per_length = 1.0 / (piece.length() + 1e-12);
            (piece * per_length, per_length)
        };
        let (mut change, mut by_next, mut gain) = ([0.0; MAX_CORNERS], [0.0; MAX_CORNERS], 0.0);
        let (mut before, mut coupling, mut carried) = (piece(0), 0.0, (0.0, 0.0));
        for (index, corner) in self.corners().iter().enumerate() {
            let (axis, after) = (corner.axis.resized(), piece(index + 1));
            let curvature = |(along, per_length): (Vector<N>, f64), other: Vector<N>| {
                axis.across(along).dot(other) * per_length
            };
            let downhill = axis.dot(after.0 - before.0);
            let is_stopped = slides[index] == 0.0 && corner.is_blocked[usize::from(downhill > 0.0)];
            let own = (curvature(before, axis) + curvature(after, axis)) * (1.0 + 1e-9) + 1e-9;
            let per_pivot = if is_stopped { 0.0 } else { 1.0 / (own - coupling * carried.0) };
            let force = downhill + coupling * carried.1;
            coupling = self
                .corners()
                .get(index + 1)
                .map_or(0.0, |next| curvature(after, next.axis.resized()));
            carried = (coupling * per_pivot, force * per_pivot);
            ((by_next[index], change[index]), before) = (carried, after);
            gain += force * carried.1;
        }
        for index in (1..self.count).rev() {
            change[index - 1] += by_next[index - 1] * change[index];
        }
        (change, gain)
    }
}
