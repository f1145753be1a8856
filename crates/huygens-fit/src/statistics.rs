//! Summaries of a list of numbers.

pub use huygens_model::integrate::dot;

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The root mean square about `centre`.
pub fn spread(values: &[f64], centre: f64) -> f64 {
    let sum: f64 = values.iter().map(|value| (value - centre) * (value - centre)).sum();
    (sum / values.len() as f64).sqrt()
}

pub fn variance(values: &[f64]) -> f64 {
    let deviation = spread(values, mean(values));
    deviation * deviation
}

/// The value with this fraction of the others below it; 0 if there are none.
pub fn quantile(mut values: Vec<f64>, fraction: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((fraction * last as f64).round() as usize, f64::total_cmp).1
}

/// Half the range of all but the wildest values.
pub fn amplitude(values: &[f64]) -> f64 {
    0.5 * (quantile(values.to_vec(), 0.995) - quantile(values.to_vec(), 0.005))
}

/// The standard deviation that the bulk of some residuals have, whatever a few of them do.
pub fn robust_spread(residuals: &[f64]) -> f64 {
    1.4826 * quantile(residuals.iter().map(|residual| residual.abs()).collect(), 0.5)
}

/// Whether more than one or two of the values stray from the median.
pub fn is_spread_out(values: &[f64]) -> bool {
    let rest = quantile(values.to_vec(), 0.5);
    let squares = values.iter().map(|value| (value - rest) * (value - rest));
    let total: f64 = squares.clone().sum();
    total * total > 2.0 * squares.map(|square| square * square).sum::<f64>()
}
