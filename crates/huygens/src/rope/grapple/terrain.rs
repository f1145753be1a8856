//! What a grapple asks of the world about it.

use super::corner::Corner;
use crate::math::vector::Vector;

/// The ends of a piece of line before a move, and after it. Each goes straight.
pub type Path<const N: usize> = [[Vector<N>; 2]; 2];

/// What has moved the end of a piece of line.
#[derive(Clone, Copy, PartialEq)]
pub enum Mover {
    Body,
    Anchor,
    /// A corner has slid, or let go.
    Slide,
    Release,
    /// A collider has carried the corner at the piece's far end, or the one behind it.
    Collider {
        is_behind: bool,
    },
}

/// A surface that stops the body.
#[derive(Clone, Copy)]
pub struct Contact<const N: usize> {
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

    /// The first corner that a piece of line catches on, and the share of its way at which it does.
    fn catch(&mut self, _path: Path<N>, _mover: Mover) -> Option<(Corner<N>, f64)> {
        None
    }

    /// Whether it may be asked about a move that is then taken back.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// The share of a path that a corner can go before it meets a face.
    fn free_share(&self, _path: [Vector<N>; 2]) -> f64 {
        1.0
    }

    /// A corner that has moved into a piece of line, whose ends may be on these colliders.
    fn intruder(&self, _piece: [Vector<N>; 2], _seats: [Option<u32>; 2]) -> Option<Corner<N>> {
        None
    }

    /// Moves a corner with its collider. Returns whether that is still there.
    fn carry(&self, _corner: &mut Corner<N>) -> bool {
        true
    }

    /// A point on a surface, put just clear of it. A mesh has no inside, so there it goes to the side
    /// of a point in the `open`.
    fn lift(&self, point: Vector<N>, _open: Vector<N>) -> Vector<N> {
        point
    }

    /// The first surface that a ball would go into on this path, in `h` seconds.
    fn stop(&self, _path: [Vector<N>; 2], _radius: f64, _h: f64) -> Option<Contact<N>> {
        None
    }

    fn push(&mut self, _collider: u32, _impulse: Vector<N>, _at: Vector<N>) {}
}

/// The world for the part of a tick that is only shown. It keeps no record.
pub struct Preview<'a, const N: usize>(pub &'a mut dyn Terrain<N>);

impl<const N: usize> Terrain<N> for Preview<'_, N> {
    fn catch(&mut self, path: Path<N>, mover: Mover) -> Option<(Corner<N>, f64)> {
        self.0.is_repeatable().then(|| self.0.catch(path, mover))?
    }

    fn free_share(&self, path: [Vector<N>; 2]) -> f64 {
        self.0.free_share(path)
    }

    fn intruder(&self, piece: [Vector<N>; 2], seats: [Option<u32>; 2]) -> Option<Corner<N>> {
        self.0.intruder(piece, seats)
    }

    fn carry(&self, corner: &mut Corner<N>) -> bool {
        self.0.carry(corner)
    }

    fn stop(&self, path: [Vector<N>; 2], radius: f64, h: f64) -> Option<Contact<N>> {
        self.0.stop(path, radius, h)
    }
}
