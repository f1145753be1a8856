//! Fitting a measurement.

use huygens_study::fit::{Fit, Options};
use wasm_bindgen::prelude::*;

use super::{Result, json};

/// The report, the words for what was read, the curves, the overlay, and the scene as a link.
#[wasm_bindgen]
#[allow(clippy::too_many_arguments, reason = "they are the fields of `Options`")]
pub fn fit(
    bytes: &[u8],
    model: &str,
    time: Option<String>,
    value: Option<String>,
    time_unit: Option<String>,
    unit: Option<String>,
    from: Option<f64>,
    to: Option<f64>,
    length: Option<f64>,
    gravity: Option<f64>,
    robust: bool,
) -> Result<String> {
    let mut options = Options::new(model.parse()?);
    (options.time, options.value, options.time_unit, options.unit) = (time, value, time_unit, unit);
    (options.from, options.to, options.length, options.gravity) = (from, to, length, gravity);
    options.robust = robust;
    let fit = Fit::read(bytes, &options)?;
    let report = fit.report();
    let figures: Vec<_> =
        report.figures.iter().map(|it| (it.name, it.value, it.error, &it.unit)).collect();
    let words = (report.source.to_string(), &report.warnings, &report.supported_friction);
    Ok(json(&(
        figures,
        words,
        [fit.times(), fit.values(), fit.model()],
        fit.overlay(),
        fit.scene().to_link(),
    )))
}
