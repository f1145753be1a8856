//! Residuals as an autoregression: each is a weighted sum of those before, plus a fresh shock.

use crate::statistics::dot;

pub struct Noise {
    weights: Vec<f64>,
    /// The variance of the shocks, and of the whole.
    pub shock: f64,
    pub variance: f64,
}

impl Noise {
    /// Levinson and Durbin's recursion, stopped at the order that Schwarz's criterion prefers.
    pub fn of(residuals: &[f64]) -> Self {
        let rows = residuals.len() as f64;
        let lags = 0..=(residuals.len() / 10).min(24);
        let covariances: Vec<f64> =
            lags.map(|lag| dot(residuals, &residuals[lag..]) / rows).collect();
        let variance = covariances[0];
        let (mut weights, mut shock) = (Vec::new(), variance);
        let mut best = (libm::log(shock), Self { weights: Vec::new(), shock, variance });
        for order in 1..covariances.len() {
            let known: f64 =
                (1..order).map(|lag| weights[lag - 1] * covariances[order - lag]).sum();
            let reflection = (covariances[order] - known) / shock;
            let adjusted =
                weights.iter().zip(weights.iter().rev()).map(|(a, b)| a - reflection * b);
            weights = adjusted.chain([reflection]).collect();
            shock *= 1.0 - reflection * reflection;
            let score = libm::log(shock) + order as f64 * libm::log(rows) / rows;
            if score < best.0 {
                best = (score, Self { weights: weights.clone(), shock, variance });
            }
        }
        best.1
    }

    pub fn is_white(&self) -> bool {
        self.weights.is_empty()
    }

    /// Whether most of each residual follows from those before.
    pub fn is_patterned(&self) -> bool {
        self.variance > 2.0 * self.shock
    }

    /// Turns how much each row pulls on something into how much its shock does, which also moves
    /// every later row.
    pub fn carry_back(&self, pulls: &mut [f64]) {
        for row in (0..pulls.len()).rev() {
            pulls[row] += dot(&self.weights, &pulls[row + 1..]);
        }
    }
}
