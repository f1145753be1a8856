//! A taut line, from its anchor round corners to the body.
//!
//! Whenever one of its points moves, each straight piece beside it sweeps a triangle, and the first
//! edge in that triangle becomes a corner. So the line keeps its side of every solid.

use super::terrain::{Motive, Terrain};
use crate::math::{vector::Vector, wrap_near};
use crate::snapshot::fields;

/// The most corners that a [`Grapple`](super::Grapple) keeps. Past that, it forgets the slightest.
pub const MAX_CORNERS: usize = 16;
/// The shortest that the free end of the line gets, in metres.
pub const SHORTEST: f64 = 1e-3;
/// In metres: points nearer than this are one; and how far a corner is put past the end of its edge.
pub const SAME: f64 = 1e-9;
const OVERSHOOT: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub struct Corner<const N: usize> {
    pub position: Vector<N>,
    /// What the line turns about there, and by what angle, counting whole turns.
    pub axis: Vector<3>,
    pub bend: f64,
    /// How far it can slide against the axis, and along it.
    pub room: [f64; 2],
    /// The collider that it is on, where on that, and its axis in that frame.
    pub seat: Option<Seat<N>>,
    /// How far the collider moved it in the last tick.
    pub shift: Vector<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Seat<const N: usize> {
    pub collider: u32,
    pub position: Vector<N>,
    pub axis: Vector<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<const N: usize> {
    /// The anchor and the body, as they were when corners were last looked for.
    pub ends: [Vector<N>; 2],
    pub corners: [Corner<N>; MAX_CORNERS],
    pub count: usize,
}

fields!([const N: usize] Corner<N> { position, axis, bend, room, seat, shift });
fields!([const N: usize] Seat<N> { collider, position, axis });
fields!([const N: usize] Line<N> { ends, corners, count });

impl<const N: usize> Corner<N> {
    /// One that stays where it is.
    pub fn fixed(position: Vector<N>, axis: Vector<3>) -> Self {
        Self { position, axis, bend: 0.0, room: [0.0; 2], seat: None, shift: Vector::ZERO }
    }

    /// The same corner, for a line that runs the other way.
    pub fn reversed(self) -> Self {
        let seat = self.seat.map(|seat| Seat { axis: -seat.axis, ..seat });
        Self { axis: -self.axis, room: [self.room[1], self.room[0]], seat, ..self }
    }

    pub fn slide(&mut self, by: f64) {
        self.position += self.axis.resized() * by;
        self.room = [self.room[0] + by, self.room[1] - by];
        self.seat.iter_mut().for_each(|seat| seat.position += seat.axis * by);
    }

    /// The way off the end of its edge, if it is `within` that of one.
    fn exit(&self, within: f64) -> Option<Vector<N>> {
        let [behind, ahead] = self.room.map(|room| room < within);
        (behind != ahead).then(|| self.axis.resized() * if ahead { 1.0 } else { -1.0 })
    }
}

impl<const N: usize> Line<N> {
    pub fn straight(anchor: Vector<N>, body: Vector<N>) -> Self {
        Self {
            ends: [anchor, body],
            corners: [Corner::fixed(Vector::ZERO, Vector::ZERO); MAX_CORNERS],
            count: 0,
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
        self.corners[..self.count].iter_mut().for_each(|corner| corner.position += by);
    }

    /// Moves the anchor, and whatever the colliders move.
    pub fn follow_world(&mut self, anchor: Vector<N>, terrain: &mut dyn Terrain<N>) {
        for index in (0..self.count).rev() {
            if !terrain.carry(&mut self.corners[index]) {
                self.straighten(index..index + 1, self.corners[index].position, terrain);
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
        self.sweep(0, from, Motive::Behind, terrain);
    }

    /// Moves the body, and pulls the line tight. It is `length` long in all.
    pub fn follow_body(&mut self, body: Vector<N>, length: f64, terrain: &mut dyn Terrain<N>) {
        let from = core::mem::replace(&mut self.ends[1], body);
        // A query knows nothing of sides, and would name a corner that has just been left.
        let has_left = self.count > 0
            && self.corners[self.count - 1].seat.is_none()
            && !self.is_bent(self.count - 1);
        if !has_left {
            self.sweep(self.count, from, Motive::Body, terrain);
        }
        for _ in 0..2 * MAX_CORNERS {
            if !self.tighten(terrain) {
                break;
            }
        }
        while self.count > 0
            && length - self.wrapped_length() < SHORTEST
            && self.piece(self.count).length() < 1e3 * SHORTEST
        {
            self.count -= 1;
        }
    }

    /// Lets corners slide and go. Returns whether any went, so that the rest may have more to do.
    fn tighten(&mut self, terrain: &mut dyn Terrain<N>) -> bool {
        let (slides, count) = (self.slides(), self.count);
        for index in (0..count).rev().filter(|&index| slides[index] != 0.0) {
            let (from, before) = (self.corners[index].position, self.count);
            let to = from + self.corners[index].axis.resized() * slides[index];
            // It stops when either piece catches, since the way on may be through that solid.
            let catches = [index, index + 2]
                .map(|pivot| terrain.catch([self.point(pivot), from, to], Motive::Ahead));
            let Some(progress) = catches.iter().flatten().map(|it| it.1).reduce(f64::min) else {
                self.corners[index].slide(slides[index]);
                continue;
            };
            self.corners[index].slide(
                slides[index] * (progress + 0.01 * OVERSHOOT / slides[index].abs()).min(1.0),
            );
            self.sweep(index + 1, from, Motive::Behind, terrain);
            if before < MAX_CORNERS {
                self.sweep(index, from, Motive::Ahead, terrain);
            }
            return true;
        }
        for index in 0..count {
            let Corner { position: at, axis, .. } = self.corners[index];
            if self.corners[index].exit(SAME).is_some() {
                // Corners that slide into one vertex go round it together.
                let is_there = |it: &&Corner<N>| (it.position - at).length() < 0.1 * OVERSHOOT;
                let first = index - self.corners[..index].iter().rev().take_while(is_there).count();
                let end = index + self.corners()[index..].iter().take_while(is_there).count();
                let exits =
                    self.corners[first..end].iter().filter_map(|it| it.exit(0.1 * OVERSHOOT));
                let outwards = (self.direction(first) + self.direction(end))
                    .resized()
                    .cross(axis)
                    .resized()
                    .direction();
                let exit = exits.fold(outwards.unwrap_or(Vector::ZERO) * 0.05, |sum, it| sum + it);
                self.straighten(first..end, at + exit * OVERSHOOT, terrain);
                return true;
            } else if !self.is_bent(index) {
                self.straighten(index..index + 1, at, terrain);
                return true;
            }
        }
        false
    }

    fn is_bent(&mut self, index: usize) -> bool {
        let axis = self.corners[index].axis;
        let [before, after] =
            [index, index + 1].map(|piece| self.piece(piece).resized().across(axis));
        let corner = &mut self.corners[index];
        // A piece that lies along the edge says nothing of the bend.
        if before.length().min(after.length()) > SAME {
            // A solid's edge turns it by half a turn at most. A query's may be a wire.
            let near = if corner.seat.is_some() { 0.1 } else { corner.bend };
            corner.bend =
                wrap_near(libm::atan2(axis.dot(before.cross(after)), before.dot(after)), near);
        }
        corner.bend > -1e-9
    }

    /// Takes corners away, and pulls the line straight from `from`.
    fn straighten(
        &mut self,
        gone: core::ops::Range<usize>,
        from: Vector<N>,
        terrain: &mut dyn Terrain<N>,
    ) {
        self.corners.copy_within(gone.end..self.count, gone.start);
        self.count -= gone.len();
        self.sweep(gone.start, from, Motive::Release, terrain);
    }

    /// Catches what a piece has swept, as one of its ends came from `from`.
    fn sweep(
        &mut self,
        mut piece: usize,
        mut from: Vector<N>,
        motive: Motive,
        terrain: &mut dyn Terrain<N>,
    ) {
        let is_reversed = motive == Motive::Behind;
        for _ in 0..MAX_CORNERS {
            let [pivot, to] = if is_reversed { [piece + 1, piece] } else { [piece, piece + 1] }
                .map(|it| self.point(it));
            let Some((corner, progress)) =
                (from != to).then(|| terrain.catch([pivot, from, to], motive)).flatten()
            else {
                return;
            };
            from = from.towards(to, progress);
            let corner = if is_reversed { corner.reversed() } else { corner };
            piece = self.insert(piece, corner) + usize::from(!is_reversed);
        }
    }

    /// Puts a corner in a piece, and gives its number.
    fn insert(&mut self, mut piece: usize, corner: Corner<N>) -> usize {
        if self.count == MAX_CORNERS {
            let others = (0..MAX_CORNERS).filter(|&it| it + 1 != piece && it != piece);
            let slightest = others
                .min_by(|&a, &b| self.corners[a].bend.total_cmp(&self.corners[b].bend))
                .unwrap_or(0);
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
