//! Standard errors that allow for correlated residuals.
//!
//! With slopes J and noise of covariance Σ, the parameters have covariance
//! (JᵀJ)⁻¹·JᵀΣJ·(JᵀJ)⁻¹. Σ is that of an autoregression fitted to the residuals.

use std::array::from_fn;

use super::curve::{COUNT, FRICTION, Parameters};
use super::normal::{Matrix, Normal, dot};
use super::solution::Solution;
use super::statistics::{mean, spread};

/// Noise in which each value is a weighted sum of those before, plus a fresh shock.
pub struct Autoregression {
    weights: Vec<f64>,
    /// The variance of the shocks.
    pub shock: f64,
}

impl Autoregression {
    /// Levinson and Durbin's recursion, stopped at the order that Schwarz's criterion prefers.
    pub fn of(residuals: &[f64]) -> Self {
        let rows = residuals.len() as f64;
        let lags = 0..=(residuals.len() / 10).min(24);
        let covariances: Vec<f64> =
            lags.map(|lag| dot(residuals, &residuals[lag..]) / rows).collect();
        let (mut weights, mut shock) = (Vec::new(), covariances[0]);
        let (mut best, mut best_score) = (Self { weights: Vec::new(), shock }, libm::log(shock));
        for order in 1..covariances.len() {
            let known: f64 =
                (1..order).map(|lag| weights[lag - 1] * covariances[order - lag]).sum();
            let reflection = (covariances[order] - known) / shock;
            let adjusted =
                weights.iter().zip(weights.iter().rev()).map(|(a, b)| a - reflection * b);
            weights = adjusted.chain([reflection]).collect();
            shock *= 1.0 - reflection * reflection;
            let score = libm::log(shock) + order as f64 * libm::log(rows) / rows;
            if score < best_score {
                (best, best_score) = (Self { weights: weights.clone(), shock }, score);
            }
        }
        best
    }
}

/// The covariance of the parameters.
pub struct Covariance(Matrix);

/// The stretches into which a record is cut, to see whether they agree.
const STRETCHES: usize = 10;

impl Covariance {
    pub fn of(solution: &Solution, noise: &Autoregression) -> Self {
        let (slopes, rows) = (&solution.slopes, solution.slopes.len());
        let mut normal = Normal::default();
        slopes.iter().for_each(|row| normal.add(row, 0.0));
        let inverse = normal.inverse();
        let unknowns = (0..COUNT).filter(|&i| normal.curvature[i][i] > 0.0).count();
        let freedom = rows.saturating_sub(unknowns).max(1) as f64;

        // A shock moves every later row, and through them the parameters.
        let mut pulls: Vec<Parameters> =
            slopes.iter().map(|row| inverse.map(|weights| dot(&weights, row))).collect();
        let mut by_stretch = Normal::default();
        let length = rows.div_ceil(STRETCHES);
        for (pulls, residuals) in pulls.chunks(length).zip(solution.residuals.chunks(length)) {
            let sum = |i: usize| pulls.iter().zip(residuals).map(|(pull, r)| pull[i] * r).sum();
            by_stretch.add(&from_fn(sum), 0.0);
        }
        let mut by_shock = Normal::default();
        for row in (0..rows).rev() {
            for (weight, later) in noise.weights.iter().zip(row + 1..rows) {
                pulls[row] = from_fn(|i| pulls[row][i] + weight * pulls[later][i]);
            }
            by_shock.add(&pulls[row], 0.0);
        }

        let shock = noise.shock * rows as f64 / freedom;
        // Data with no noise still meet the model's own error, which does not average away.
        let floor = 1e-7 * spread(&solution.values, mean(&solution.values));
        let floor = floor * floor * rows as f64;
        let modelled: Matrix =
            from_fn(|i| from_fn(|j| shock * by_shock.curvature[i][j] + floor * inverse[i][j]));
        // A slow drift outlasts the autoregression's memory, but sets the stretches at odds.
        // Ten stretches give a rough figure, so it counts only when it is well the larger.
        let widening: Parameters = from_fn(|i| {
            let ratio = by_stretch.curvature[i][i] / modelled[i][i];
            if ratio > 2.0 { ratio.sqrt() } else { 1.0 }
        });
        Self(from_fn(|i| from_fn(|j| modelled[i][j] * widening[i] * widening[j])))
    }

    /// The standard error of one parameter.
    pub fn error(&self, index: usize) -> f64 {
        self.0[index][index].sqrt()
    }

    /// The standard error of a quantity with these slopes along the parameters.
    pub fn error_along(&self, slopes: Parameters) -> f64 {
        dot(&self.0.map(|row| dot(&row, &slopes)), &slopes).max(0.0).sqrt()
    }

    /// The friction terms that the data cannot do without.
    ///
    /// Terms that mimic each other all look doubtful together. So the most doubtful is set to
    /// zero, the others take up its share, and they are judged again.
    pub fn needed_friction(&self, parameters: Parameters) -> Vec<usize> {
        let (mut terms, mut values, mut matrix) = (FRICTION.to_vec(), parameters, self.0);
        loop {
            let certainty = |term: &usize| (values[*term] / matrix[*term][*term].sqrt()).max(0.0);
            let weakest =
                terms.iter().copied().min_by(|a, b| certainty(a).total_cmp(&certainty(b)));
            let Some(weakest) = weakest.filter(|term| certainty(term) < 3.0) else { return terms };
            let share = matrix[weakest].map(|entry| entry / matrix[weakest][weakest]);
            values = from_fn(|i| values[i] - share[i] * values[weakest]);
            matrix = from_fn(|i| from_fn(|j| matrix[i][j] - share[i] * matrix[weakest][j]));
            terms.retain(|&term| term != weakest);
        }
    }
}
