//! The motion of one place relative to another, as a sum of terms that are each linear in one node.

use core::array::from_fn;

use super::scalar;
use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};

/// How a node moves the place.
#[derive(Clone, Copy, Debug)]
pub enum Map<const N: usize> {
    /// By a share of its shift.
    Share(f64),
    /// By turning a body, at this lever.
    Turn(Vector<N>),
    /// By feeding rope, along this vector.
    Feed(Vector<N>),
}

/// Up to two links, or a link with its feeds and a body.
#[derive(Clone, Copy, Debug)]
pub struct Terms<const N: usize> {
    nodes: [u32; 7],
    maps: [Map<N>; 7],
    count: u8,
}

/// A turn as a node's vector. In two dimensions that holds z, and a part that stays zero.
#[inline]
pub fn pack<const N: usize>(turn: Vector<3>) -> Vector<N> {
    if N == 2 { scalar(turn.0[2]) } else { turn.resized() }
}

#[inline]
pub fn unpack<const N: usize>(node: Vector<N>) -> Vector<3> {
    if N == 2 { Vector([0.0, 0.0, node.0[0]]) } else { node.resized() }
}

/// The matrix of a linear function.
#[inline]
pub fn matrix_of<const N: usize>(function: impl Fn(Vector<N>) -> Vector<N>) -> Matrix<N> {
    Matrix::from_columns(from_fn(|axis| function(Matrix::<N>::diagonal(1.0).0[axis])))
}

impl<const N: usize> Map<N> {
    #[inline]
    fn motion(self, node: Vector<N>) -> Vector<N> {
        match self {
            Self::Share(share) => node * share,
            Self::Turn(lever) => lever.spun(unpack(node)),
            Self::Feed(along) => along * node.0[0],
        }
    }

    #[inline]
    fn force(self, force: Vector<N>) -> Vector<N> {
        match self {
            Self::Share(share) => force * share,
            Self::Turn(lever) => pack(lever.cross(force)),
            Self::Feed(along) => scalar(along.dot(force)),
        }
    }

    #[inline(always)]
    fn block(&self, stiffness: &Matrix<N>, moving: &Self) -> Matrix<N> {
        match (self, moving) {
            (Self::Share(a), Self::Share(b)) => *stiffness * (a * b),
            _ => self.any_block(stiffness, moving),
        }
    }

    #[inline(never)]
    fn any_block(&self, stiffness: &Matrix<N>, moving: &Self) -> Matrix<N> {
        match (self, moving) {
            (_, Self::Feed(along)) => {
                Matrix::outer(self.force(stiffness.apply(*along)), scalar(1.0))
            }
            (Self::Feed(along), _) => {
                Matrix::outer(scalar(1.0), moving.force(stiffness.apply_transposed(*along)))
            }
            _ => {
                let moved = Matrix::from_columns(from_fn(|row| moving.force(stiffness.0[row])));
                Matrix::from_columns(from_fn(|column| self.force(moved.0[column])))
            }
        }
    }
}

impl<const N: usize> Terms<N> {
    pub const NONE: Self = Self { nodes: [0; 7], maps: [Map::Share(0.0); 7], count: 0 };

    #[inline]
    pub fn add(&mut self, node: usize, map: Map<N>) {
        let index = usize::from(self.count);
        (self.nodes[index], self.maps[index], self.count) = (node as u32, map, self.count + 1);
    }

    /// Adds a place `share` of the way along a link, or a point that is given twice.
    #[inline]
    pub fn add_place(&mut self, [a, b]: [usize; 2], share: f64, sign: f64) {
        if a == b {
            return self.add(a, Map::Share(sign));
        }
        self.add(a, Map::Share(sign * (1.0 - share)));
        self.add(b, Map::Share(sign * share));
    }

    /// Adds rope that is fed along a vector. Feeds come after all other terms.
    pub fn add_feed(&mut self, node: u32, along: Vector<N>) {
        let last = usize::from(self.count) - 1;
        match &mut self.maps[last] {
            Map::Feed(sum) if self.nodes[last] == node => *sum += along,
            _ => self.add(node as usize, Map::Feed(along)),
        }
    }

    /// Takes away the motion of a body, whose first node this is, at a lever.
    pub fn subtract_body(&mut self, node: usize, lever: Vector<N>) {
        self.add(node, Map::Share(-1.0));
        self.add(node + 1, Map::Turn(-lever));
    }

    /// The motion of the places themselves, and not of the rope that passes through them, against a body
    /// at this much `deeper` within it.
    pub fn without_feeds(mut self, deeper: Vector<N>) -> Self {
        self.count = self.iter().take_while(|it| !matches!(it.1, Map::Feed(_))).count() as u8;
        if let Map::Turn(lever) = &mut self.maps[usize::from(self.count) - 1] {
            *lever -= deeper;
        }
        self
    }

    /// What a force on the place does to one node.
    pub fn force_on(&self, node: usize, force: Vector<N>) -> Vector<N> {
        self.iter().find(|it| it.0 == node).map_or(Vector::ZERO, |it| it.1.force(force))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Map<N>)> + Clone {
        self.nodes
            .iter()
            .zip(&self.maps)
            .take(self.count.into())
            .map(|(&node, &map)| (node as usize, map))
    }

    pub fn edges(&self, edges: &mut dyn FnMut(usize, usize)) {
        let nodes = &self.nodes[..self.count.into()];
        for (index, &node) in nodes.iter().enumerate() {
            nodes[..index].iter().for_each(|&other| edges(other as usize, node as usize));
        }
    }

    /// The place's motion, given each node's.
    #[inline]
    pub fn motion(&self, of: impl Fn(usize) -> Vector<N>) -> Vector<N> {
        self.iter().fold(Vector::ZERO, |sum, (node, map)| sum + map.motion(of(node)))
    }

    #[inline]
    pub fn push(&self, force: Vector<N>, equations: &mut Equations<N>) {
        self.iter().for_each(|(node, map)| equations.push(node, map.force(force)));
    }

    /// Adds how a force on this place falls with the motion of `measured`, which has the same nodes.
    #[inline]
    pub fn stiffen(&self, stiffness: &Matrix<N>, measured: &Self, equations: &mut Equations<N>) {
        for (own, (node, map)) in self.iter().enumerate() {
            let moving = &measured.maps[own];
            equations.stiffen(node, map.block(stiffness, moving));
            for other in 0..own {
                let blocks = [
                    map.block(stiffness, &measured.maps[other]),
                    self.maps[other].block(stiffness, moving),
                ];
                equations.couple([node, self.nodes[other] as usize], blocks);
            }
        }
    }
}
