//! A taut line, from its anchor round corners to the body.
//!
//! The line is always clear of every solid, by up to [`SKIN`], and changes only by moves that keep it so:
//!
//! - An end moves, or a corner lets go. Each edge that the piece meets on the way becomes a corner.
//! - The corners slide along their edges together, to shorten the line. They stop before a piece meets
//!   an edge, which then becomes a corner, and before a corner meets a face.
//!
//! A slide that is cut short leaves the line a little long, but never on the wrong side of anything.

use super::corner::{Corner, SHORTEST, SKIN};
use super::terrain::{Mover, Terrain};
use crate::math::{vector::Vector, wrap_near};
use crate::snapshot::fields;

/// The most corners that a [`Grapple`](super::Grapple) keeps. Past that, it forgets the slightest.
pub const MAX_CORNERS: usize = 16;
/// The most changes to its corners in one tick. The rest wait for the next.
const ROUNDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Line<const N: usize> {
    /// The anchor and the body, as they were when corners were last looked for.
    pub ends: [Vector<N>; 2],
    pub corners: [Corner<N>; MAX_CORNERS],
    pub count: usize,
    /// How many more corners there are, which the body is being hauled over and is not pulled by.
    pub reached: usize,
}

fields!([const N: usize] Line<N> { ends, corners, count, reached });

impl<const N: usize> Line<N> {
    pub fn straight(anchor: Vector<N>, body: Vector<N>) -> Self {
        Self {
            ends: [anchor, body],
            corners: [Corner::fixed(Vector::ZERO, Vector::ZERO); MAX_CORNERS],
            count: 0,
            reached: 0,
        }
    }

    pub fn corners(&self) -> &[Corner<N>] {
        &self.corners[..self.count]
    }

    /// The anchor is point 0, and the body follows the last corner.
    pub fn point(&self, index: usize) -> Vector<N> {
        match index.checked_sub(1) {
            None => self.ends[0],
            Some(corner) => self.corners().get(corner).map_or(self.ends[1], |it| it.position),
        }
    }

    pub fn pivot(&self) -> Vector<N> {
        self.point(self.count)
    }

    /// Piece i runs from point i to the next.
    pub fn piece(&self, index: usize) -> Vector<N> {
        self.point(index + 1) - self.point(index)
    }

    pub fn direction(&self, piece: usize) -> Vector<N> {
        self.piece(piece).direction().unwrap_or(Vector::ZERO)
    }

    /// From the anchor to the last corner.
    pub fn wrapped_length(&self) -> f64 {
        (0..self.count).map(|index| self.piece(index).length()).sum()
    }

    pub fn length(&self) -> f64 {
        self.wrapped_length() + self.piece(self.count).length()
    }

    pub fn carry(&mut self, by: Vector<N>) {
        self.ends = self.ends.map(|end| end + by);
        self.corners.iter_mut().for_each(|corner| corner.position += by);
    }

    /// Moves the anchor, and whatever the colliders move.
    pub fn follow_world(&mut self, anchor: Vector<N>, length: f64, terrain: &mut dyn Terrain<N>) {
        self.count += core::mem::take(&mut self.reached);
        for index in (0..self.count).rev() {
            let from = self.corners[index].position;
            if !terrain.carry(&mut self.corners[index]) {
                self.release(index, terrain);
            } else if self.corners[index].shift != Vector::ZERO && self.count + 2 < MAX_CORNERS {
                self.sweep(index + 1, from, Mover::Collider { is_behind: true }, terrain);
                self.sweep(index, from, Mover::Collider { is_behind: false }, terrain);
            }
        }
        for piece in (0..=self.count).rev() {
            let seats = [piece.wrapping_sub(1), piece]
                .map(|it| Some(self.corners().get(it)?.seat?.collider));
            if let Some(corner) =
                terrain.intruder([self.point(piece), self.point(piece + 1)], seats)
            {
                self.insert(piece, corner);
            }
        }
        let from = core::mem::replace(&mut self.ends[0], anchor);
        self.sweep(0, from, Mover::Anchor, terrain);
        self.pass_reached(length);
    }

    /// Moves the body, and pulls the line tight. It is `length` long in all.
    pub fn follow_body(&mut self, body: Vector<N>, length: f64, terrain: &mut dyn Terrain<N>) {
        self.count += core::mem::take(&mut self.reached);
        let from = core::mem::replace(&mut self.ends[1], body);
        // A query knows nothing of sides, and would name a corner that has just been left.
        let has_left = self.count > 0
            && self.corners[self.count - 1].seat.is_none()
            && !self.is_bent(self.count - 1);
        if !has_left {
            self.sweep(self.count, from, Mover::Body, terrain);
        }
        if self.count > 0 {
            self.tighten(terrain);
        }
        self.pass_reached(length);
        if self.corners.get(self.count).is_some_and(|it| it.seat.is_none()) {
            self.reached = 0;
        }
    }

    /// A body that is reeled right up to a corner is pulled on by the piece before.
    fn pass_reached(&mut self, length: f64) {
        while self.count > 0
            && length - self.wrapped_length() < SHORTEST
            && self.piece(self.count).length()
                < if self.corners[self.count - 1].seat.is_some() { 0.02 } else { 1.0 }
        {
            (self.count, self.reached) = (self.count - 1, self.reached + 1);
        }
    }

    /// Lets go of a corner that holds nothing, if there is one.
    fn release_one(&mut self, terrain: &mut dyn Terrain<N>) -> bool {
        let loose =
            (0..self.count).find(|&it| !self.is_bent(it) || self.corners[it].is_off_its_edge());
        loose.map(|index| self.release(index, terrain)).is_some()
    }

    fn tighten(&mut self, terrain: &mut dyn Terrain<N>) {
        self.corners[..self.count].iter_mut().for_each(|it| it.is_blocked = [!it.can_slide(); 2]);
        for _ in 0..ROUNDS {
            let count = self.count;
            let is_done = self.slide_all(terrain);
            // Whether a corner holds anything shows only after a slide with its present neighbours.
            if self.count == count && !self.release_one(terrain) && is_done {
                return;
            }
        }
        // The body must not count on slides that have not been made.
        self.corners[..self.count].iter_mut().for_each(|it| it.is_blocked = [true; 2]);
    }

    /// Slides the corners towards the shortest line, and says whether they got there.
    fn slide_all(&mut self, terrain: &mut dyn Terrain<N>) -> bool {
        let slides = self.slides(self.ends[1]);
        let path = |point: usize| {
            let (from, corner) = (self.point(point), point.wrapping_sub(1));
            let by = self.corners().get(corner).map(|it| it.axis.resized() * slides[corner]);
            [from, from + by.unwrap_or(Vector::ZERO)]
        };
        let (mut free, mut obstacle) = (1.0, None);
        for piece in 0..=self.count {
            let [[a, c], [b, d]] = [path(piece), path(piece + 1)];
            if b != d
                && let share = terrain.free_share([b, d])
                && share < free
            {
                (free, obstacle) = (share, Some((piece, piece..piece + 1, None)));
            }
            if [a, b] != [c, d]
                && let Some((corner, share)) = terrain.catch([[a, b], [c, d]], Mover::Slide)
                && share < free
            {
                let ends = piece.saturating_sub(1)..self.count.min(piece + 1);
                (free, obstacle) = (share, Some((piece, ends, Some(corner))));
            }
        }
        for (corner, slide) in
            self.corners[..self.count].iter_mut().zip(slides).filter(|it| it.1 != 0.0)
        {
            corner.slide(slide * free);
        }
        let Some((piece, held, corner)) = obstacle else { return true };
        match corner.filter(|it| self.has_place_for(it)) {
            Some(corner) => _ = self.insert(piece, corner),
            None => held
                .filter(|&it| slides[it] != 0.0)
                .for_each(|it| self.corners[it].is_blocked[usize::from(slides[it] > 0.0)] = true),
        }
        false
    }

    /// A line that is jammed in a notch would otherwise take corners without end. The last places are
    /// for the body, which cannot be made to wait.
    fn has_place_for(&self, corner: &Corner<N>) -> bool {
        let is_near = |it: &&Corner<N>| (it.position - corner.position).length() < 10.0 * SKIN;
        self.count + 2 < MAX_CORNERS && self.corners().iter().filter(is_near).count() < 3
    }

    fn is_bent(&mut self, index: usize) -> bool {
        let axis = self.corners[index].axis;
        let [before, after] =
            [index, index + 1].map(|piece| self.piece(piece).resized().across(axis));
        let corner = &mut self.corners[index];
        // A piece that lies along the edge says nothing of the bend.
        if before.length().min(after.length()) > 1e-9 {
            // A solid's edge turns it by half a turn at most. A query's may be a wire.
            let near = if corner.seat.is_some() { 0.1 } else { corner.bend };
            corner.bend =
                wrap_near(libm::atan2(axis.dot(before.cross(after)), before.dot(after)), near);
        }
        // A piece that swings past the edge's own direction can leave the edge outside the bend.
        let outside = [before, after].map(|it| it.cross(axis).dot(corner.offset.resized()) < 0.0);
        corner.bend > -1e-9 && outside == [false; 2]
    }

    /// Takes a corner away, and pulls the line straight from where it was.
    fn release(&mut self, index: usize, terrain: &mut dyn Terrain<N>) {
        let from = self.corners[index].position;
        self.corners.copy_within(index + 1..self.count, index);
        self.count -= 1;
        self.sweep(index, from, Mover::Release, terrain);
    }

    /// Catches what a piece has swept, as one of its ends came from `from`.
    fn sweep(
        &mut self,
        mut piece: usize,
        mut from: Vector<N>,
        mover: Mover,
        terrain: &mut dyn Terrain<N>,
    ) {
        let is_behind = matches!(mover, Mover::Anchor | Mover::Collider { is_behind: true });
        for _ in 0..ROUNDS {
            let now = [self.point(piece), self.point(piece + 1)];
            let (was, to) =
                if is_behind { ([from, now[1]], now[0]) } else { ([now[0], from], now[1]) };
            let Some((corner, time)) =
                (from != to).then(|| terrain.catch([was, now], mover)).flatten()
            else {
                return;
            };
            from = from.towards(to, time);
            piece = self.insert(piece, corner) + usize::from(!is_behind);
        }
    }

    /// Puts a corner in a piece, and gives its number.
    fn insert(&mut self, mut piece: usize, corner: Corner<N>) -> usize {
        if self.count == MAX_CORNERS {
            let others = (0..MAX_CORNERS).filter(|&it| it + 1 != piece && it != piece);
            let cut = |it: usize| {
                let chord = (self.point(it + 2) - self.point(it)).direction();
                self.piece(it).across(chord.unwrap_or(Vector::ZERO)).squared()
            };
            let slightest = others.min_by(|&a, &b| cut(a).total_cmp(&cut(b))).unwrap_or(0);
            self.corners.copy_within(slightest + 1.., slightest);
            (self.count, piece) = (self.count - 1, piece - usize::from(slightest < piece));
        }
        self.corners.copy_within(piece..self.count, piece + 1);
        // Its bend is taken to be within half a turn of this.
        self.corners[piece] = Corner { bend: 1.0, ..corner };
        self.count += 1;
        piece
    }
}
