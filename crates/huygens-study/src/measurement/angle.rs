//! What a pendulum's signal is: an angle or its rate, in which unit, or a point on its arc.

use std::f64::consts::TAU;

use super::clock::Sample;
use super::heading::{self, DEGREE, Measure, Quantity};
use super::table::Column;
use crate::Error;
use crate::fit::quantile;
use crate::text::quote;

pub const RADIANS: Measure = Measure { symbol: "rad", quantity: Quantity::Angle, size: 1.0 };

/// The unit of a pendulum's signal, and whether it had to be assumed.
pub fn unit(
    column: &Column,
    samples: &[Sample],
    asked: Option<&str>,
) -> Result<(Measure, bool), Error> {
    let is_angular =
        |m: &Measure| matches!(m.quantity, Quantity::Angle | Quantity::AngularVelocity);
    let is_rate = column.heading.quantity == Quantity::AngularVelocity;
    let of_column = |measure: Measure| match measure.quantity {
        Quantity::Angle if is_rate => Measure {
            symbol: if measure.size == DEGREE { "deg/s" } else { "rad/s" },
            quantity: Quantity::AngularVelocity,
            ..measure
        },
        _ => measure,
    };
    if let Some(text) = asked {
        let measure = heading::measure(text).filter(is_angular).ok_or_else(|| {
            Error::input(format!("--unit {} is not a unit of angle", quote(text)))
                .with_help("use deg or rad, or deg/s or rad/s for a gyroscope")
        })?;
        return Ok((of_column(measure), false));
    }
    if let Some(measure) = column.heading.measure.filter(is_angular) {
        return Ok((measure, false));
    }
    if column.heading.measure.is_some() || column.heading.quantity == Quantity::Derived {
        return Err(Error::input(format!(
            "{} is neither an angle nor an angular velocity",
            column.name()
        ))
        .with_help(
            "choose a column with --value, say what this one is with --unit, or use \
             `fit spring`, which takes any unit",
        ));
    }
    // No swing spans over a turn, and none that a phone survives spans 40 rad/s.
    let values = || samples.iter().map(|sample| sample.value).collect();
    let (low, high) = (quantile(values(), 0.02), quantile(values(), 0.98));
    let is_degrees =
        if is_rate { high - low > 40.0 } else { high.max(-low).max(high - low) > 1.05 * TAU };
    let degrees = Measure { symbol: "deg", size: DEGREE, ..RADIANS };
    Ok((of_column(if is_degrees { degrees } else { RADIANS }), true))
}

/// Joins up a swing that a sensor cut in two, at 0 and 360° or at ±180°.
pub fn unwrap(samples: &mut [Sample], turn: f64) {
    let travel = |angle: &dyn Fn(f64) -> f64| -> f64 {
        samples.windows(2).map(|pair| (angle(pair[1].value) - angle(pair[0].value)).abs()).sum()
    };
    let ends = [0.0, 1.0].map(|end| quantile(samples.iter().map(|s| s.value).collect(), end));
    let joined = |angle: f64| if angle > 0.5 * (ends[0] + ends[1]) { angle - turn } else { angle };
    if travel(&joined) < travel(&|angle| angle) {
        samples.iter_mut().for_each(|sample| sample.value = joined(sample.value));
    }
}

/// Turns tracked positions into angles about the centre of their arc, wherever the origin is
/// and whichever way y points.
pub fn from_track(samples: &mut [Sample], heights: &Column) -> Result<(), Error> {
    let mean =
        |of: &dyn Fn(&Sample) -> f64| samples.iter().map(of).sum::<f64>() / samples.len() as f64;
    let middle = [mean(&|sample| sample.value), mean(&|sample| heights.values[sample.row])];
    let x = |sample: &Sample| sample.value - middle[0];
    let y = |sample: &Sample| heights.values[sample.row] - middle[1];
    // A circle is y = a + b·x + c·(x² + y²). With y as the unknown, noise hardly bends a flat arc.
    let mean_square = mean(&|s| x(s) * x(s) + y(s) * y(s));
    let r = |s: &Sample| x(s) * x(s) + y(s) * y(s) - mean_square;
    let (xx, xr, rr) = (mean(&|s| x(s) * x(s)), mean(&|s| x(s) * r(s)), mean(&|s| r(s) * r(s)));
    let (xy, ry, yy) = (mean(&|s| x(s) * y(s)), mean(&|s| r(s) * y(s)), mean(&|s| y(s) * y(s)));
    let [b, c] = [xy * rr - ry * xr, ry * xx - xy * xr].map(|sum| sum / (xx * rr - xr * xr));
    let is_arc = b * xy + c * ry - xy * xy / xx > 0.5 * (yy - xy * xy / xx);
    let pivot = [-0.5 * b / c, 0.5 / c];
    if !(is_arc && pivot[0].is_finite() && pivot[1].is_finite()) {
        return Err(Error::input("the positions x and y do not show an arc to take angles from")
            .with_help(
                "name a column of angles with --value, or use `fit spring` for a small swing",
            ));
    }
    for sample in samples {
        sample.value = libm::atan2(x(sample) - pivot[0], (pivot[1] - y(sample)) * c.signum());
    }
    Ok(())
}
