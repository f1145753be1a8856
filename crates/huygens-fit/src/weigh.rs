//! The one rule for a record that can be read in several ways: take the likeliest reading that no
//! other clearly beats, and own up to the rest that are left standing.

use super::solver::Noise;
use super::statistics::dot;

/// The evidence at which one reading clearly beats another: four standard errors, squared.
pub const CLEAR: f64 = 16.0;

/// How much better one fit is than another, as a difference in χ². The noise is what the better
/// leaves, taken along the difference between the two, so that a pattern does not count many times.
///
/// A mean square below `floor` is the integrator's.
pub fn evidence(better: &[f64], worse: &[f64], floor: f64) -> f64 {
    let mut difference: Vec<f64> = worse.iter().zip(better).map(|(a, b)| a - b).collect();
    let (noise, size) = (Noise::of(better), dot(&difference, &difference));
    noise.carry_back(&mut difference);
    let along = noise.shock * dot(&difference, &difference) / size;
    let gain = dot(worse, worse) - dot(better, better);
    gain / (noise.variance.max(along) + floor * better.len() as f64)
}

/// The readings that no other clearly beats, in their order.
pub fn standing<T>(readings: Vec<T>, residuals: impl Fn(&T) -> &[f64], floor: f64) -> Vec<T> {
    let cost = |it: &&T| dot(residuals(it), residuals(it));
    let best = readings.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let best = best.map_or(Vec::new(), |best| residuals(best).to_vec());
    readings.into_iter().filter(|it| evidence(&best, residuals(it), floor) < CLEAR).collect()
}
