//! 2×2 and 3×3 matrices.

use core::array::from_fn;
use core::ops::{Add, Mul, Sub};

use super::quaternion::Quaternion;
use super::vector::Vector;

/// A square matrix, by rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<const N: usize>(pub [Vector<N>; N]);

crate::snapshot::fields!([const N: usize] Matrix<N> { 0 });

impl<const N: usize> Matrix<N> {
    pub const ZERO: Self = Self([Vector::ZERO; N]);

    #[inline(always)]
    pub fn diagonal(value: f64) -> Self {
        Self(from_fn(|row| Vector(from_fn(|column| if row == column { value } else { 0.0 }))))
    }

    pub fn scaling(scales: Vector<N>) -> Self {
        Self(from_fn(|row| Self::diagonal(scales.0[row]).0[row]))
    }

    #[inline(always)]
    pub fn from_columns(columns: [Vector<N>; N]) -> Self {
        Self(columns).transposed()
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        Self(from_fn(|row| Vector(from_fn(|column| self.0[column].0[row]))))
    }

    pub fn rotation(rotation: Quaternion) -> Self {
        let axes = Matrix::<3>::diagonal(1.0).0;
        Self(from_fn(|row| rotation.inverse().rotate(axes[row]).resized()))
    }

    /// a·bᵀ.
    #[inline(always)]
    pub fn outer(a: Vector<N>, b: Vector<N>) -> Self {
        Self(from_fn(|row| b * a.0[row]))
    }

    #[inline(always)]
    pub fn apply(&self, vector: Vector<N>) -> Vector<N> {
        Vector(from_fn(|row| self.0[row].dot(vector)))
    }

    #[inline(always)]
    pub fn apply_transposed(&self, vector: Vector<N>) -> Vector<N> {
        (1..N).fold(self.0[0] * vector.0[0], |sum, row| sum + self.0[row] * vector.0[row])
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        Self(from_fn(|row| other.apply_transposed(self.0[row])))
    }

    pub fn magnitudes(&self) -> Self {
        Self(self.0.map(|row| Vector(row.0.map(f64::abs))))
    }

    /// The sum of the squares of the entries.
    pub fn squared(&self) -> f64 {
        self.0.iter().map(|row| row.dot(*row)).sum()
    }

    /// The inverse of a matrix that needs no pivoting.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let at = |row: usize, column: usize| self.0[row].0[column];
        let invert = |[[a, b], [c, d]]: [[f64; 2]; 2]| {
            let scale = 1.0 / (a * d - b * c);
            [[d * scale, -b * scale], [-c * scale, a * scale]]
        };
        if N == 2 {
            let inverse = invert(from_fn(|row| from_fn(|column| at(row, column))));
            return Self(from_fn(|row| Vector(from_fn(|column| inverse[row][column]))));
        }
        // Cofactors would lose twice the digits beside a stiff link, so z is eliminated first.
        let z = N - 1;
        let pivot = 1.0 / at(z, z);
        let right: [f64; 2] = from_fn(|row| at(row, z) * pivot);
        let below: [f64; 2] = from_fn(|column| at(z, column) * pivot);
        let [x, y] = invert(from_fn(|i| from_fn(|j| at(i, j) - right[i] * at(z, j))));
        let [xz, yz] = [x, y].map(|row| -(row[0] * right[0] + row[1] * right[1]));
        let [x, y] = [[x[0], x[1], xz], [y[0], y[1], yz]];
        let mut last: [f64; 3] = from_fn(|j| -(below[0] * x[j] + below[1] * y[j]));
        last[2] += pivot;
        Self(from_fn(|row| Vector(from_fn(|column| [x, y, last][row][column]))))
    }
}

impl Matrix<3> {
    /// The direction of the vector that it takes to `image`, by Cramer's rule.
    pub fn direction_to(&self, image: Vector<3>) -> Option<Vector<3>> {
        let [a, b, c] = self.transposed().0;
        let adjugate = Self([b.cross(c), c.cross(a), a.cross(b)]);
        (adjugate.apply(image) * a.dot(adjugate.0[0])).direction()
    }
}

impl<const N: usize> Add for Matrix<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|row| self.0[row] + other.0[row]))
    }
}

impl<const N: usize> Sub for Matrix<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|row| self.0[row] - other.0[row]))
    }
}

impl<const N: usize> Mul<f64> for Matrix<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self(from_fn(|row| self.0[row] * factor))
    }
}
