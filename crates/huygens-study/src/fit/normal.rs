//! The normal equations of a least-squares problem, gathered a row at a time.

use std::array::from_fn;

use super::curve::{COUNT, Parameters};

pub type Matrix = [Parameters; COUNT];

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// JᵀJ, Jᵀr and rᵀr, for slopes J and residuals r.
#[derive(Clone, Copy, Default)]
pub struct Normal {
    pub curvature: Matrix,
    pub gradient: Parameters,
    pub cost: f64,
}

impl Normal {
    pub fn add(&mut self, slopes: &Parameters, residual: f64) {
        for i in 0..COUNT {
            for j in 0..COUNT {
                self.curvature[i][j] += slopes[i] * slopes[j];
            }
            self.gradient[i] += slopes[i] * residual;
        }
        self.cost += residual * residual;
    }

    /// By how much a step would lower the cost, were the model linear.
    pub fn gain(&self, step: &Parameters) -> f64 {
        (0..COUNT).map(|i| step[i] * (2.0 * self.gradient[i] - dot(&self.curvature[i], step))).sum()
    }

    /// Solves (JᵀJ + caution·diag JᵀJ)·x = `right`, with the `held` unknowns given.
    /// An unknown that the data don't touch stays at zero.
    pub fn solve(&self, right: Parameters, caution: f64, held: [Option<f64>; COUNT]) -> Parameters {
        let (mut matrix, mut right) = (self.curvature, right);
        for i in 0..COUNT {
            matrix[i][i] *= 1.0 + caution.max(1e-13);
            if held[i].is_some() || matrix[i][i] == 0.0 {
                (matrix[i], right[i]) = (from_fn(|j| f64::from(i == j)), held[i].unwrap_or(0.0));
            }
        }
        // The free part is positive definite, so elimination needs no pivoting.
        for i in 0..COUNT {
            for other in (0..COUNT).filter(|&other| other != i) {
                let factor = matrix[other][i] / matrix[i][i];
                matrix[other] = from_fn(|j| matrix[other][j] - factor * matrix[i][j]);
                right[other] -= factor * right[i];
            }
        }
        from_fn(|i| right[i] / matrix[i][i])
    }

    /// The least-squares answer, were the model linear.
    pub fn best(&self) -> Parameters {
        self.solve(self.gradient, 0.0, [None; COUNT])
    }

    /// (JᵀJ)⁻¹.
    pub fn inverse(&self) -> Matrix {
        from_fn(|i| self.solve(from_fn(|j| f64::from(i == j)), 0.0, [None; COUNT]))
    }
}
