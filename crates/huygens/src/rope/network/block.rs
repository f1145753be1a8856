//! The entries of a sparse matrix: stiffnesses between two nodes.

use core::array::from_fn;
use core::fmt::Debug;
use core::ops::{Add, Sub};

use crate::math::{matrix::Matrix, vector::Vector};

/// A matrix, or a number if the stiffness is the same in every direction.
pub trait Block<const N: usize>: Copy + Add<Output = Self> + Sub<Output = Self> {
    /// A block above the diagonal, and the transpose of its mirror image below. Elimination does the
    /// same to both, so they are kept entry by entry in the two lanes of a SIMD vector.
    type Sides: Copy + Debug;

    const ZERO: Self;

    fn inverse(&self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn apply(&self, vector: Vector<N>) -> Vector<N>;

    fn pair(above: Self, below: Self) -> Self::Sides;
    fn part(sides: &Self::Sides) -> [Self; 2];
    fn sum(a: &Self::Sides, b: &Self::Sides) -> Self::Sides;

    /// Takes a·b from `sides`, lane by lane.
    fn eliminate(sides: &mut Self::Sides, a: &Self::Sides, b: &Self::Sides);
}

type Lanes = [f64; 2];

impl<const N: usize> Block<N> for f64 {
    type Sides = Lanes;

    const ZERO: Self = 0.0;

    #[inline(always)]
    fn inverse(&self) -> Self {
        1.0 / self
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn apply(&self, vector: Vector<N>) -> Vector<N> {
        vector * *self
    }

    #[inline(always)]
    fn pair(above: Self, below: Self) -> Lanes {
        [above, below]
    }

    #[inline(always)]
    fn part(sides: &Lanes) -> [Self; 2] {
        *sides
    }

    #[inline(always)]
    fn sum(a: &Lanes, b: &Lanes) -> Lanes {
        [a[0] + b[0], a[1] + b[1]]
    }

    #[inline(always)]
    fn eliminate(sides: &mut Lanes, a: &Lanes, b: &Lanes) {
        *sides = [sides[0] - a[0] * b[0], sides[1] - a[1] * b[1]];
    }
}

/// Aligned, so that SSE can take an operand straight from memory.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct Paired<const N: usize>([[Lanes; N]; N]);

impl<const N: usize> Block<N> for Matrix<N> {
    type Sides = Paired<N>;

    const ZERO: Self = Self::ZERO;

    #[inline(always)]
    fn inverse(&self) -> Self {
        self.inverse()
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        self.times(other)
    }

    #[inline(always)]
    fn apply(&self, vector: Vector<N>) -> Vector<N> {
        self.apply(vector)
    }

    #[inline(always)]
    fn pair(above: Self, below: Self) -> Paired<N> {
        Paired(from_fn(|i| from_fn(|j| [above.0[i].0[j], below.0[j].0[i]])))
    }

    #[inline(always)]
    fn part(sides: &Paired<N>) -> [Self; 2] {
        let lane = |lane: usize| Self(from_fn(|i| Vector(from_fn(|j| sides.0[i][j][lane]))));
        [lane(0), lane(1).transposed()]
    }

    #[inline(always)]
    fn sum(a: &Paired<N>, b: &Paired<N>) -> Paired<N> {
        Paired(from_fn(|i| from_fn(|j| <f64 as Block<N>>::sum(&a.0[i][j], &b.0[i][j]))))
    }

    #[inline(always)]
    fn eliminate(sides: &mut Paired<N>, a: &Paired<N>, b: &Paired<N>) {
        let b = *b;
        for (row, a) in sides.0.iter_mut().zip(&a.0) {
            for (j, entry) in row.iter_mut().enumerate() {
                (0..N).for_each(|k| <f64 as Block<N>>::eliminate(entry, &a[k], &b.0[k][j]));
            }
        }
    }
}
