//! A point at which a line turns.

use crate::math::vector::Vector;
use crate::snapshot::fields;

/// The shortest that the free end of a line gets, in metres.
pub const SHORTEST: f64 = 1e-3;
/// How far from a collider's edge a corner is kept, in metres. A line that touched a solid would be
/// on neither side of it.
pub const SKIN: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub struct Corner<const N: usize> {
    pub position: Vector<N>,
    /// From its edge to it.
    pub offset: Vector<N>,
    /// What the line turns about there, and by what angle, counting whole turns.
    pub axis: Vector<3>,
    pub bend: f64,
    /// How far its edge goes on against the axis, and along it.
    pub room: [f64; 2],
    /// Whether it cannot slide each of those ways.
    pub is_blocked: [bool; 2],
    pub seat: Option<Seat<N>>,
    /// How far the collider moved it in the last tick.
    pub shift: Vector<N>,
}

/// The collider that a corner is on, and the corner in that collider's frame.
#[derive(Clone, Copy, Debug)]
pub struct Seat<const N: usize> {
    pub collider: u32,
    pub position: Vector<N>,
    pub offset: Vector<N>,
    pub axis: Vector<N>,
}

fields!([const N: usize] Corner<N> { position, offset, axis, bend, room, is_blocked, seat, shift });
fields!([const N: usize] Seat<N> { collider, position, offset, axis });

impl<const N: usize> Corner<N> {
    /// One that stays where it is.
    pub fn fixed(position: Vector<N>, axis: Vector<3>) -> Self {
        let (offset, shift, is_blocked) = (Vector::ZERO, Vector::ZERO, [true; 2]);
        Self { position, offset, axis, bend: 0.0, room: [0.0; 2], is_blocked, seat: None, shift }
    }

    pub fn can_slide(&self) -> bool {
        N == 3 && self.seat.is_some()
    }

    pub fn slide(&mut self, by: f64) {
        self.position += self.axis.resized() * by;
        self.room = [self.room[0] + by, self.room[1] - by];
        self.seat.iter_mut().for_each(|seat| seat.position += seat.axis * by);
    }

    pub fn is_off_its_edge(&self) -> bool {
        self.room[0].min(self.room[1]) < 0.0
    }
}
