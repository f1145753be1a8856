//! Whether a fitted signal deserves belief, whatever the model.

use huygens_study::{Choice, Error};

use super::Request;
use super::solver::{Noise, outlier_limit};
use super::statistics::{dot, is_spread_out, mean, spread, variance};

/// One signal's values, and what a fit leaves of them.
pub struct Misfit<'a> {
    values: &'a [f64],
    residuals: &'a [f64],
    pub noise: Noise,
    /// The residuals' size beside the signal's.
    pub share: f64,
}

impl<'a> Misfit<'a> {
    pub fn new(values: &'a [f64], residuals: &'a [f64]) -> Self {
        let noise = Noise::of(residuals);
        Self { values, residuals, share: (noise.variance / variance(values)).sqrt(), noise }
    }

    /// Whether nothing is left that a better model could explain.
    pub fn is_noise(&self) -> bool {
        self.share < 1e-4 || !self.noise.is_patterned() && self.share < 0.9
    }

    /// Whether the model does better than it would on noise, be that white or wandering.
    pub fn stands_out(&self) -> bool {
        // What is left once each value is foretold from the one before.
        let surprise = |values: &[f64]| {
            let centre = mean(values);
            let values: Vec<f64> = values.iter().map(|value| value - centre).collect();
            let (before, after) = (&values[..values.len() - 1], &values[1..]);
            let link = dot(before, after);
            dot(after, after) - link * link / (dot(before, before) + f64::MIN_POSITIVE)
        };
        let rows = self.values.len() as f64;
        let ratio = surprise(self.values) / surprise(self.residuals).max(0.0);
        // Noise offers about as many frequencies as rows, and the best scores 2·ln(rows).
        let is_significant = (rows - 7.0) * libm::log(ratio) > 2.0 * libm::log(rows) + 30.0;
        // Filtered noise wavers as a swing does, but a model accounts for little of it.
        let is_wavering = self.noise.is_patterned() && self.share > 0.88;
        // A model can also spend itself on one or two wild rows.
        let model: Vec<f64> = self.values.iter().zip(self.residuals).map(|(a, b)| a - b).collect();
        is_significant && !is_wavering && is_spread_out(self.values) && is_spread_out(&model)
    }

    /// The cause, if the residuals are over this `share` of the signal and too smooth to be noise.
    pub fn flaw(&self, data: &str, share: f64) -> Option<String> {
        let is_smooth = self.noise.variance > 8.0 * self.noise.shock;
        (self.share > share && is_smooth || self.share > 0.6 && self.noise.is_patterned())
            .then(|| self.pattern(data))
    }

    fn pattern(&self, data: &str) -> String {
        format!(
            "the model does not describe {data}: the residuals follow a pattern, and are {:.0} % \
             of the signal",
            100.0 * self.share
        )
    }

    /// A warning about the `data`, with the `cure` for a pattern in the residuals.
    pub fn warning(&self, data: &str, cure: &str) -> Option<String> {
        let limit = outlier_limit(self.values, self.residuals);
        let bulk: Vec<f64> =
            self.residuals.iter().copied().filter(|it| it.abs() <= limit).collect();
        let has_outliers = self.noise.variance.sqrt() > 1.5 * spread(&bulk, 0.0);
        let (share, count) = (100.0 * self.share, self.residuals.len() - bulk.len());
        match self.noise.is_patterned() {
            true if share > 10.0 => Some(format!("{}; {cure}", self.pattern(data))),
            false if has_outliers && share > 1.0 => Some(format!(
                "outliers make up most of the residual; --robust drops them ({count})"
            )),
            _ if share > 70.0 => Some(format!(
                "the model does not describe most of {data}: the residuals are {share:.0} % of the \
                 signal"
            )),
            _ => None,
        }
    }
}

/// A warning, if a robust fit has kept too few of the rows.
pub fn many_outliers(kept: usize, rows: usize) -> Option<String> {
    (10 * kept < 9 * rows)
        .then(|| "--robust left out over a tenth of the rows; see which in a plot".into())
}

/// Refuses to give figures from a model that does not describe the data, unless the request asks
/// for the nearest fit. Then it is a warning.
pub fn unless_approximate(request: &Request, cause: String, cure: &str) -> Result<String, Error> {
    if request.approximate {
        return Ok(format!("{cause}, so the figures are only the nearest; {cure}"));
    }
    let choice =
        Choice::new("--approximate", "", "the nearest fit, which its errors may not cover");
    Err(Error::ask(cause, [choice.clone()]).with_help(format!("{cure}; or give {choice}")))
}
