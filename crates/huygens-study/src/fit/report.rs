//! The figures that a fit gives.

use std::f64::consts::TAU;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::curve::*;
use super::uncertainty::Covariance;
use super::{Model, Options, Source};

/// One result of a fit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Such as `period`.
    pub name: &'static str,
    /// Its value.
    pub value: f64,
    /// Its standard error, unless it was stated rather than fitted.
    pub error: Option<f64>,
    /// Its unit; empty for a plain number.
    pub unit: String,
}

/// All that a fit found.
///
/// It serializes as one map: `model`, then `NAME` and `NAME_error` for each figure, then the other
/// fields by their names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The equation that was fitted.
    pub model: Model,
    /// The results, with `period` first and `residual` last.
    pub figures: Vec<Figure>,
    /// Those of `damping`, `quadratic_damping` and `dry_friction` that the data call for.
    pub supported_friction: Vec<&'static str>,
    /// How many rows a robust fit left out.
    pub outliers: usize,
    /// What was taken from the file.
    pub source: Source,
    /// Reasons to doubt the result, each with its cure.
    pub warnings: Vec<String>,
}

impl Report {
    /// The figure of this name, if the model has one.
    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("model", &self.model)?;
        for figure in &self.figures {
            map.serialize_entry(figure.name, &figure.value)?;
            if let Some(error) = figure.error {
                map.serialize_entry(&format!("{}_error", figure.name), &error)?;
            }
        }
        map.serialize_entry("supported_friction", &self.supported_friction)?;
        map.serialize_entry("outliers", &self.outliers)?;
        map.serialize_entry("source", &self.source)?;
        map.serialize_entry("warnings", &self.warnings)?;
        map.end()
    }
}

/// The setting that each friction parameter is.
pub fn friction_name(term: usize) -> &'static str {
    ["damping", "quadratic_damping", "dry_friction"][term - LINEAR]
}

/// The length and gravity that give ω², one of them being stated.
pub fn length_and_gravity(omega_squared: f64, options: &Options) -> [f64; 2] {
    let gravity = options.gravity.unwrap_or(huygens::GRAVITY);
    options.length.map_or([gravity / omega_squared, gravity], |l| [l, l * omega_squared])
}

pub fn figure(name: &'static str, value: f64, error: Option<f64>, unit: &str) -> Figure {
    Figure { name, value, error, unit: unit.to_owned() }
}

/// The figures that do not depend on the signal's unit.
pub fn figures(p: &Parameters, covariance: &Covariance, options: &Options) -> Vec<Figure> {
    let (square, linear) = (p[OMEGA_SQUARED], p[LINEAR]);
    let (omega, decay) = (square.sqrt(), 0.5 * linear);
    let error = |by_square: f64, by_linear: f64| {
        Some(covariance.error_along([by_square, by_linear, 0.0, 0.0, 0.0, 0.0, 0.0]))
    };
    // A figure that goes as this power of ω².
    let power = |name, value: f64, power: f64, unit| {
        figure(name, value, error(power * value / square, 0.0), unit)
    };
    let term = |index: usize, unit| {
        figure(friction_name(index), p[index], Some(covariance.error(index)), unit)
    };
    let mut figures = vec![power("period", TAU / omega, -0.5, "s")];
    let decay_rate = figure("decay_rate", decay, error(0.0, 0.5), "1/s");
    if options.model == Model::Spring {
        let ringing = square - decay * decay;
        let (period, ratio) = (TAU / ringing.sqrt(), decay / omega);
        let slope = 0.5 * period / ringing;
        let damped = figure("damped_period", period, error(-slope, slope * decay), "s");
        // At critical damping, noise alone decides whether it rings.
        figures.extend(damped.error.is_some_and(|error| error < 0.1 * period).then_some(damped));
        figures.extend([
            decay_rate,
            power("frequency", omega / TAU, 0.5, "Hz"),
            figure("damping_ratio", ratio, error(-0.5 * ratio / square, 0.5 / omega), ""),
            figure("mass", 1.0, None, "kg"),
            term(LINEAR, "N·s/m"),
            power("stiffness", square, 1.0, "N/m"),
        ]);
    } else {
        let [length, gravity] = length_and_gravity(square, options);
        figures.extend(match options.length {
            Some(_) => {
                [power("gravity", gravity, 1.0, "m/s²"), figure("length", length, None, "m")]
            }
            None => [power("length", length, -1.0, "m"), figure("gravity", gravity, None, "m/s²")],
        });
        figures.extend([
            decay_rate,
            term(LINEAR, "1/s"),
            term(QUADRATIC, "1/rad"),
            term(DRY, "rad/s²"),
        ]);
    }
    figures
}
