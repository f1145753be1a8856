//! Small complex matrices. A model has at most 16 coordinates, so the plainest methods are quick
//! enough, and they give the same bits everywhere (Golub and Van Loan, *Matrix Computations*).

use std::ops::{Index, IndexMut};

pub type Complex = num_complex::Complex<f64>;

pub fn size(z: Complex) -> f64 {
    libm::hypot(z.re, z.im)
}

fn root(z: Complex) -> Complex {
    let (sin, cos) = libm::sincos(0.5 * libm::atan2(z.im, z.re));
    Complex::new(cos, sin) * size(z).sqrt()
}

/// A square matrix.
#[derive(Clone)]
pub struct Matrix {
    n: usize,
    entries: Vec<Complex>,
}

impl Matrix {
    pub fn from_fn(n: usize, entry: impl Fn(usize, usize) -> Complex) -> Self {
        Self { n, entries: (0..n * n).map(|index| entry(index / n, index % n)).collect() }
    }

    pub fn norm(&self) -> f64 {
        self.entries.iter().map(|&it| size(it)).sum()
    }

    /// By the QR algorithm with Wilkinson's shifts (§7.5).
    pub fn eigenvalues(&self) -> Vec<Complex> {
        let (mut a, negligible) = (self.clone(), 0.25 * f64::EPSILON * self.norm());
        for last in (1..self.n).rev() {
            for round in 1..200 {
                let below: f64 = (0..last).map(|j| size(a[(last, j)])).sum();
                if below <= negligible {
                    break;
                }
                let (corner, half) =
                    (a[(last, last)], (a[(last - 1, last - 1)] - a[(last, last)]) * 0.5);
                let root = root(half * half + a[(last, last - 1)] * a[(last - 1, last)]);
                let nearer =
                    if size(half - root) < size(half + root) { half - root } else { half + root };
                // An odd shift now and then breaks a cycle.
                let odd = Complex::new(0.7, 0.3) * below * f64::from(round % 10 == 0);
                a.shifted_qr_step(last + 1, corner + nearer + odd);
            }
        }
        (0..self.n).map(|i| a[(i, i)]).collect()
    }

    /// Factors the first `n` rows and columns, less a shift, by Givens rotations, and multiplies the
    /// factors the other way round.
    fn shifted_qr_step(&mut self, n: usize, shift: Complex) {
        (0..n).for_each(|i| self[(i, i)] -= shift);
        let mut rotations = Vec::new();
        for (j, i) in (0..n).flat_map(|j| (j + 1..n).map(move |i| (j, i))) {
            if size(self[(i, j)]) > 0.0 {
                let length = libm::hypot(size(self[(j, j)]), size(self[(i, j)]));
                let (c, s) = (self[(j, j)] / length, self[(i, j)] / length);
                for k in j..n {
                    let (x, y) = (self[(j, k)], self[(i, k)]);
                    (self[(j, k)], self[(i, k)]) = (c.conj() * x + s.conj() * y, c * y - s * x);
                }
                rotations.push((j, i, c, s));
            }
        }
        for (j, i, c, s) in rotations {
            for k in 0..n {
                let (x, y) = (self[(k, j)], self[(k, i)]);
                (self[(k, j)], self[(k, i)]) = (c * x + s * y, c.conj() * y - s.conj() * x);
            }
        }
        (0..n).for_each(|i| self[(i, i)] += shift);
    }

    pub fn solve(&self, mut right: Vec<Complex>) -> Vec<Complex> {
        let mut solution = right.clone();
        for (row, column) in self.clone().eliminate(self.n, &mut right) {
            solution[column] = right[row];
        }
        solution
    }

    /// The vectors that it takes to zero, given that there are `count` independent ones.
    pub fn null_vectors(&self, count: usize) -> Vec<Vec<Complex>> {
        let mut reduced = self.clone();
        let pivots = reduced.eliminate(self.n - count, &mut vec![0.0.into(); self.n]);
        let vector = |free: usize| {
            let part = |j: usize| {
                pivots
                    .iter()
                    .find(|it| it.1 == j)
                    .map_or(f64::from(j == free).into(), |it| -reduced[(it.0, free)])
            };
            (0..self.n).map(part).collect()
        };
        (0..self.n).filter(|&j| pivots.iter().all(|it| it.1 != j)).take(count).map(vector).collect()
    }

    /// Up to `rank` steps of Gauss–Jordan elimination with complete pivoting (§3.4). Returns the
    /// row and the column of each pivot.
    fn eliminate(&mut self, rank: usize, right: &mut [Complex]) -> Vec<(usize, usize)> {
        let (n, mut pivots) = (self.n, Vec::<(usize, usize)>::new());
        for _ in 0..rank {
            let open = (0..n * n)
                .map(|it| (it / n, it % n))
                .filter(|at| pivots.iter().all(|it| it.0 != at.0 && it.1 != at.1));
            let largest = open.max_by(|&a, &b| self[a].l1_norm().total_cmp(&self[b].l1_norm()));
            let Some((row, column)) = largest.filter(|&at| size(self[at]) > 0.0) else { break };
            let scale = size(self[(row, column)]);
            let inverse = self[(row, column)].conj() / scale / scale;
            (0..n).for_each(|j| self[(row, j)] *= inverse);
            right[row] *= inverse;
            for i in (0..n).filter(|&i| i != row) {
                let factor = self[(i, column)];
                (0..n).for_each(|j| self[(i, j)] = self[(i, j)] - factor * self[(row, j)]);
                let taken = factor * right[row];
                right[i] -= taken;
            }
            pivots.push((row, column));
        }
        pivots
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = Complex;

    fn index(&self, (row, column): (usize, usize)) -> &Complex {
        &self.entries[row * self.n + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Complex {
        &mut self.entries[row * self.n + column]
    }
}
