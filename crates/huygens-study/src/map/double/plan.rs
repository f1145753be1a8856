//! Choosing the order of the series, and where its precision drops.

use huygens::internal::Double;

use super::series::MAX_ORDER;

/// How much solving for the accelerations can magnify a rounding error.
pub fn condition(double: &Double<f64>) -> f64 {
    let [upper, lower] = double.inertia;
    let imbalance = (upper / lower).max(lower / upper);
    if imbalance < 1e16 { upper * lower / double.least_determinant } else { f64::INFINITY }
}

/// The shape of the series, which is the same for every cell of a map.
#[derive(Clone, Copy)]
pub struct Plan {
    pub order: usize,
    /// The highest order computed in `f64`.
    pub split: usize,
    /// The size allowed for the last terms.
    pub tolerance: f64,
}

impl Plan {
    /// `None` if one of the pendulums is so lopsided that `f32` would not hold its terms.
    pub fn new(tolerance: f64, pendulums: impl Iterator<Item = Double<f64>>) -> Option<Self> {
        let condition = pendulums.map(|it| condition(&it)).fold(1.0, f64::max);
        // Errors add up over hundreds of steps, so each one gets a small share.
        let tolerance = 0.125 * tolerance;
        let digits = -libm::log10(tolerance);
        // The fastest order by measurement; two either way cost a few percent.
        let order = ((1.2 * digits + 3.0) as usize).clamp(6, MAX_ORDER);
        // Terms shrink evenly down to the tolerance, and `f32` can take over for the last digits.
        let spare_digits = 7.0 - libm::log10(condition);
        let split =
            ((order as f64 * (1.0 - spare_digits / digits)).ceil() as usize).clamp(1, order - 2);
        (spare_digits > 1.0).then_some(Self { order, split, tolerance })
    }
}
