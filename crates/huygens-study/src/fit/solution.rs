//! A converged fit with its residuals, with or without the outliers.

use super::curve::{Curve, Parameters, Record};
use super::descent::{Effort, descend};
use super::search::search;
use super::statistics::{mean, quantile, robust_spread, spread};

/// An outlier lies this many standard deviations from the model.
const OUTLIER: f64 = 4.5;

/// A fit, row by row.
pub struct Solution {
    pub parameters: Parameters,
    /// The model at every row.
    pub model: Vec<f64>,
    /// The data, their residuals and the model's slopes, at the rows that were fitted.
    pub values: Vec<f64>,
    pub residuals: Vec<f64>,
    pub slopes: Vec<Parameters>,
}

impl Solution {
    /// Least squares on every row.
    pub fn plain(curve: Curve, record: Record) -> Option<Self> {
        let start = search(curve, record)?.parameters;
        Self::at(curve, record, descend(curve, record, start, Effort::FINE)?.parameters)
    }

    /// Least squares on the rows that agree with it, found by turns.
    pub fn robust(curve: Curve, record: Record) -> Option<Self> {
        // A running median hides outliers from the search, but also a swing of only a few rows.
        let smoothed = running_median(record.values);
        let starts = [Record { values: &smoothed, ..record }, record].map(|seen| {
            let solution = Self::at(curve, record, search(curve, seen)?.parameters)?;
            Some((robust_spread(&solution.residuals), solution))
        });
        let mut solution = starts.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))?.1;
        let mut kept = Vec::new();
        for _ in 0..8 {
            let inliers = solution.inliers();
            if inliers == kept {
                break;
            }
            kept = inliers;
            let (times, values) = (select(record.times, &kept), select(record.values, &kept));
            let rest = Record { times: &times, values: &values };
            let estimate = descend(curve, rest, solution.parameters, Effort::FINE)?;
            solution = Self::at(curve, record, estimate.parameters)?;
        }
        Some(Self {
            values: select(&solution.values, &kept),
            residuals: select(&solution.residuals, &kept),
            slopes: select(&solution.slopes, &kept),
            ..solution
        })
    }

    fn at(curve: Curve, record: Record, parameters: Parameters) -> Option<Self> {
        let (mut model, mut slopes) =
            (Vec::with_capacity(record.len()), Vec::with_capacity(record.len()));
        curve.trace(&parameters, record.times, Effort::FINE.tolerance, &mut |_, value, row| {
            model.push(value);
            slopes.push(row);
        })?;
        let residuals =
            record.values.iter().zip(&model).map(|(data, model)| data - model).collect();
        Some(Self { parameters, model, values: record.values.to_vec(), residuals, slopes })
    }

    /// For each row fitted, whether it lies near the model.
    pub fn inliers(&self) -> Vec<bool> {
        // Where most rows match to the last digit, a rounding error is still no outlier.
        let floor = 0.01 * spread(&self.model, mean(&self.model));
        let limit = (OUTLIER * robust_spread(&self.residuals)).max(floor);
        self.residuals.iter().map(|residual| residual.abs() <= limit).collect()
    }
}

pub fn select<T: Copy>(rows: &[T], kept: &[bool]) -> Vec<T> {
    rows.iter().zip(kept).filter(|(_, is_kept)| **is_kept).map(|(row, _)| *row).collect()
}

fn running_median(values: &[f64]) -> Vec<f64> {
    let window = |row: usize| &values[row.saturating_sub(2).min(values.len() - 5)..][..5];
    (0..values.len()).map(|row| quantile(window(row).to_vec(), 0.5)).collect()
}
