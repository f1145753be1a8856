//! A converged fit with its residuals and errors, with or without the outliers.

use super::descent::{Effort, descend};
use super::problem::Problem;
use super::uncertainty::Covariance;
use crate::fit::record::{Record, Sample};
use crate::fit::statistics::{dot, robust_spread, variance};

/// An outlier lies this many standard deviations from the model.
const OUTLIER: f64 = 4.5;

/// Its unknowns are the state at the start, the settings and the offsets.
#[derive(Clone)]
pub struct Solution {
    pub unknowns: Vec<f64>,
    /// What they would be with no bounds.
    pub unbounded: Vec<f64>,
    pub covariance: Covariance,
    /// The diagonal of JᵀJ, and how much the other unknowns inflate each one's variance.
    pub curvatures: Vec<f64>,
    pub inflations: Vec<f64>,
    /// The sum of the weighted residuals' squares, and the part of it that is breaks at joints.
    pub cost: f64,
    pub breaks: f64,
    /// The model at every sample.
    pub model: Vec<f64>,
    /// The samples that were fitted, and their residuals.
    pub fitted: Vec<Sample>,
    pub residuals: Vec<f64>,
}

impl Solution {
    /// Least squares on every sample.
    pub fn plain(problem: &Problem, start: Vec<f64>) -> Option<Self> {
        Self::at(problem, &descend(problem, start, Effort::FINE)?.unknowns)
    }

    /// Least squares on the samples that agree with it, found by turns.
    pub fn robust(problem: &Problem, mut unknowns: Vec<f64>) -> Option<Self> {
        let (record, mut kept) = (problem.record, Vec::new());
        for _ in 0..8 {
            let model = problem.predict(&unknowns, Effort::FINE.tolerance)?;
            let (before, residuals) = (kept.len(), record.less(&model));
            let of_signal = |signal| {
                outlier_limit(&record.select(signal, &model), &record.select(signal, &residuals))
            };
            let limits: Vec<f64> = (0..problem.signals.len()).map(of_signal).collect();
            let near =
                record.iter().zip(residuals).filter(|(it, off)| off.abs() <= limits[it.signal]);
            kept = near.map(|(sample, _)| *sample).collect();
            unknowns =
                descend(&Problem { record: &kept, ..problem.clone() }, unknowns, Effort::FINE)?
                    .unknowns;
            if kept.len() == before {
                break;
            }
        }
        let model = problem.predict(&unknowns, Effort::FINE.tolerance)?;
        Some(Self { model, ..Self::at(&Problem { record: &kept, ..problem.clone() }, &unknowns)? })
    }

    fn at(problem: &Problem, unknowns: &[f64]) -> Option<Self> {
        let (record, allowance) = (problem.record, || problem.allowance(Effort::FINE.tolerance));
        let normal = problem.linearise(unknowns, &mut allowance())?;
        let (factor, diagonal) = (normal.factor(|_| 0.0), normal.diagonal());
        let pick = |all: &[f64], piece| problem.places(piece).map(|i| all[i]).collect::<Vec<f64>>();
        let inverse: Vec<Vec<f64>> = problem.places(0).map(|i| factor.inverse(i)).collect();
        let part = |piece| inverse.iter().map(|column| pick(column, piece)).collect::<Vec<_>>();
        let parts: Vec<_> = (0..problem.nodes.len()).map(part).collect();

        let (mut model, mut pulls, mut cost) = (Vec::new(), vec![Vec::new(); inverse.len()], 0.0);
        problem.sweep(unknowns, &mut allowance(), &mut |piece, sample, value, slopes| {
            let weight = problem.signals[sample.signal].weight;
            let weighted = weight * (sample.value - value);
            for (pulls, column) in pulls.iter_mut().zip(&parts[piece]) {
                pulls.push(weight * weight * dot(column, slopes));
            }
            cost += weighted * weighted;
            model.push(value);
        })?;
        let scaled =
            |column: &Vec<f64>| column.iter().map(|it| it * cost / record.len() as f64).collect();
        let white = parts[0].iter().map(scaled).collect();
        let (curvatures, step) = (pick(&diagonal, 0), pick(&normal.best(), 0));
        let unknowns = pick(unknowns, 0);
        Some(Self {
            unbounded: unknowns.iter().zip(step).map(|(value, step)| value + step).collect(),
            covariance: Covariance::new(record, &model, white, &pulls, unknowns.len()),
            inflations: (0..unknowns.len()).map(|i| curvatures[i] * parts[0][i][i]).collect(),
            residuals: record.less(&model),
            fitted: record.to_vec(),
            cost: normal.cost,
            breaks: normal.cost - cost,
            unknowns,
            curvatures,
            model,
        })
    }

    /// The standard error of one unknown.
    pub fn error(&self, index: usize) -> f64 {
        self.covariance.error(&[(index, 1.0)])
    }
}

/// The largest residual that is no outlier.
pub fn outlier_limit(signal: &[f64], residuals: &[f64]) -> f64 {
    // Where most rows match to the last digit, a rounding error is still no outlier.
    (OUTLIER * robust_spread(residuals)).max(0.01 * variance(signal).sqrt())
}
