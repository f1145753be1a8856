//! Whether a fit deserves belief: refusals, and warnings.

use std::f64::consts::{PI, TAU};

use super::Options;
use super::curve::{Curve, OMEGA_SQUARED, Parameters, Record};
use super::normal::dot;
use super::solution::{Solution, select};
use super::statistics::{is_spread_out, mean, spread, typical_step};
use super::uncertainty::{Autoregression, Covariance};
use crate::Error;

/// The refusal of a record in which the model finds nothing.
pub fn no_motion(curve: Curve) -> Error {
    let model = if curve == Curve::Spring { "a spring" } else { "a pendulum" };
    Error::input(format!("no motion of {model} stands out from the noise")).with_help(
        "check the columns (--time, --value), keep the free motion alone (--from, --to), or \
         drop outliers (--robust)",
    )
}

/// Refuses a fit that noise could have given, and lists the doubts about any other.
pub fn judge(
    curve: Curve,
    record: Record,
    solution: &Solution,
    (noise, covariance): (&Autoregression, &Covariance),
) -> Result<Vec<String>, Error> {
    let signal = spread(&solution.values, mean(&solution.values));
    let residual = spread(&solution.residuals, 0.0);
    let is_patterned = residual * residual > 2.0 * noise.shock;
    // Filtered noise wavers as a swing does, but a model accounts for little of it.
    if !stands_out(solution) || is_patterned && residual > 0.88 * signal {
        return Err(no_motion(curve));
    }
    let square = solution.parameters[OMEGA_SQUARED];
    let (omega, doubt) = (square.sqrt(), 0.5 * covariance.error(OMEGA_SQUARED) / square);
    let cycles = omega * record.span() / TAU;
    let is_bounded =
        if curve == Curve::Spring { cycles > 0.05 } else { cycles > 0.5 && doubt < 0.2 };
    if !(is_bounded && doubt.is_finite()) || is_straight(record, residual) {
        return Err(Error::input("the record shows too little of a swing to give a period")
            .with_help("record for longer, or check the columns (--time, --value)"));
    }

    let mut warnings = Vec::new();
    let bulk = select(&solution.residuals, &solution.inliers());
    let share = format!("{:.0} %", 100.0 * residual / signal);
    if is_patterned && residual > 0.1 * signal {
        let cure = match curve {
            Curve::Spring => "fit a wide swing as a pendulum",
            _ => "check the unit (--unit)",
        };
        warnings.push(format!(
            "the model does not describe the data: the residuals follow a pattern, and are {share} \
             of the signal; keep the free motion alone (--from, --to, --robust), or {cure}"
        ));
    } else if !is_patterned && residual > 1.5 * spread(&bulk, 0.0) && residual > 0.01 * signal {
        let count = solution.residuals.len() - bulk.len();
        warnings
            .push(format!("outliers make up most of the residual; --robust drops them ({count})"));
    } else if residual > 0.7 * signal {
        warnings.push(format!(
            "the model does not describe most of the data: the residuals are {share} of the signal"
        ));
    }
    if 10 * solution.residuals.len() < 9 * record.len() {
        warnings.push("--robust left out over a tenth of the rows; see which in a plot".into());
    }
    if doubt > 0.1 {
        warnings
            .push("the data hardly fix the period: other tunings give much the same curve".into());
    }
    if omega * typical_step(record.times) > 0.5 * PI {
        warnings.push(
            "there are under four rows a period, so a faster motion would look the same; record \
             at a higher rate"
                .into(),
        );
    }
    Ok(warnings)
}

/// A warning if no pendulum on Earth could be this long or this short.
pub fn odd_length(curve: Curve, parameters: &Parameters, options: &Options) -> Option<String> {
    let length = huygens::GRAVITY / parameters[OMEGA_SQUARED];
    let is_odd = options.gravity.is_none() && !(1e-3..200.0).contains(&length);
    (curve != Curve::Spring && is_odd).then(|| {
        "the period is not that of any usual pendulum; check the unit of time (--time-unit)".into()
    })
}

/// Whether the model does better than it would on noise, be that white or wandering.
fn stands_out(solution: &Solution) -> bool {
    // What is left once each value is foretold from the one before.
    let surprise = |values: &[f64]| {
        let centre = mean(values);
        let values: Vec<f64> = values.iter().map(|value| value - centre).collect();
        let (before, after) = (&values[..values.len() - 1], &values[1..]);
        let link = dot(before, after);
        dot(after, after) - link * link / (dot(before, before) + f64::MIN_POSITIVE)
    };
    let rows = solution.values.len() as f64;
    let ratio = surprise(&solution.values) / surprise(&solution.residuals).max(0.0);
    // Noise offers about as many frequencies as rows, and the best scores 2·ln(rows).
    let is_significant = (rows - 7.0) * libm::log(ratio) > 2.0 * libm::log(rows) + 30.0;

    // A model can also spend itself on one or two wild rows.
    is_significant && is_spread_out(&solution.values) && is_spread_out(&solution.model)
}

/// Whether a straight line does as well as the model, which can imitate one at any period.
fn is_straight(record: Record, residual: f64) -> bool {
    let centred = |values: &[f64]| {
        let centre = mean(values);
        values.iter().map(|value| value - centre).collect::<Vec<f64>>()
    };
    let (times, values) = (centred(record.times), centred(record.values));
    let slope = dot(&times, &values) / dot(&times, &times);
    let off_line: Vec<f64> =
        times.iter().zip(&values).map(|(t, value)| value - slope * t).collect();
    spread(&off_line, 0.0) <= residual.max(1e-9 * spread(&values, 0.0))
}
