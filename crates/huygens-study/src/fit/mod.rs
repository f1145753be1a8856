//! Fitting a spring or a pendulum to a measurement, with no starting guess.
//!
//! ```
//! use huygens_study::fit::{Fit, Model, Options};
//!
//! let mut file = String::from("time (s);height (cm)\n");
//! for t in (0..200).map(|row| 0.02 * f64::from(row)) {
//!     file += &format!("{t:.2};{:.2}\n", 30.0 + 5.0 * libm::cos(8.0 * t)).replace('.', ",");
//! }
//! let fit = Fit::read(file.as_bytes(), &Options::new(Model::Spring))?;
//! let stiffness = fit.report().figure("stiffness").unwrap();
//! assert!((stiffness.value - 64.0).abs() < 0.01);
//! # Ok::<(), huygens_study::Error>(())
//! ```

mod curve;
mod descent;
mod normal;
mod options;
mod regression;
mod report;
mod search;
mod solution;
mod spectrum;
mod statistics;
mod uncertainty;
mod verdict;

pub use crate::measurement::Source;
pub use options::{Model, Options};
pub use report::{Figure, Report};
pub(crate) use statistics::quantile;

use crate::measurement::Measurement;
use crate::{Error, Scene};
use curve::*;
use solution::Solution;
use statistics::{spread, typical_step};
use uncertainty::{Autoregression, Covariance};

/// A model fitted to a file: the figures, the curves, and a scene that replays it.
#[derive(Clone, Debug)]
pub struct Fit {
    report: Report,
    times: Vec<f64>,
    values: Vec<f64>,
    model: Vec<f64>,
    scene: Scene,
    replayed: (&'static str, Vec<f64>),
}

impl Fit {
    /// The largest file that is read, in bytes.
    pub const MAX_FILE_SIZE: usize = 64 << 20;

    /// The fewest rows that are fitted.
    pub const MIN_ROWS: usize = 12;

    /// Reads a table of text in any usual form, and fits it. A file that holds no such motion is
    /// refused.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Error> {
        options.check()?;
        let measurement = Measurement::read(bytes, options)?;
        let fit = Self::of(&measurement, options);
        if !measurement.may_be_degrees() {
            return fit;
        }
        // A swing of two degrees, taken for two radians, is told by how well a spring fits it.
        let residual = |fit: &Result<Self, Error>| {
            let figure = fit.as_ref().ok().and_then(|fit| fit.report.figure("residual"));
            figure.map_or(f64::INFINITY, |figure| figure.value)
        };
        let bar = 0.9 * residual(&fit);
        let spring = Options { robust: options.robust, ..Options::new(Model::Spring) };
        if residual(&Self::of(&measurement, &spring)) >= bar {
            return fit;
        }
        let narrow = Self::of(&measurement.in_degrees(), options);
        if residual(&narrow) < bar { narrow } else { fit }
    }

    fn of(measurement: &Measurement, options: &Options) -> Result<Self, Error> {
        let curve = match options.model {
            Model::Spring => Curve::Spring,
            Model::Pendulum if measurement.is_rate => Curve::Gyroscope,
            Model::Pendulum => Curve::Angle,
        };
        let (centre, scale) = scale(curve, measurement)?;
        let Measurement { times, values, source, mut warnings, .. } = measurement.clone();
        if source.is_unit_assumed && matches!(source.value_column.as_str(), "x" | "y") {
            let name = &source.value_column;
            warnings.push(format!(
                "'{name}' is taken for an angle; if it is a position, give both x and y"
            ));
        }
        let elapsed: Vec<f64> = times.iter().map(|t| t - times[0]).collect();
        let scaled: Vec<f64> = values.iter().map(|value| (value - centre) / scale).collect();
        let record = Record { times: &elapsed, values: &scaled };

        let solve = if options.robust { Solution::robust } else { Solution::plain };
        let solution = solve(curve, record).ok_or_else(|| verdict::no_motion(curve))?;
        let noise = Autoregression::of(&solution.residuals);
        let covariance = Covariance::of(&solution, &noise);
        warnings.extend(verdict::judge(curve, record, &solution, (&noise, &covariance))?);

        let p = solution.parameters;
        warnings.extend(verdict::odd_length(curve, &p, options));
        let (offset, unit) = (centre + scale * p[OFFSET], &source.value_unit);
        let mut figures = report::figures(&p, &covariance, options);
        figures.extend([
            report::figure("offset", offset, Some(scale * covariance.error(OFFSET)), unit),
            report::figure("residual", scale * spread(&solution.residuals, 0.0), None, unit),
        ]);
        if !figures.iter().all(|figure| (figure.value + figure.error.unwrap_or(0.0)).is_finite()) {
            return Err(verdict::no_motion(curve));
        }
        let report = Report {
            model: options.model,
            figures,
            supported_friction: covariance
                .needed_friction(p)
                .into_iter()
                .map(report::friction_name)
                .collect(),
            outliers: record.len() - solution.residuals.len(),
            source,
            warnings,
        };
        let replayed = match curve {
            Curve::Spring => ("position", values.clone()),
            Curve::Angle => ("angle", scaled.iter().map(|x| x - p[OFFSET]).collect()),
            Curve::Gyroscope => {
                ("angular_velocity", scaled.iter().map(|x| x - p[OFFSET]).collect())
            }
        };
        let model = solution.model.iter().map(|value| centre + scale * value).collect();
        let scene = scene(&p, (offset, scale), record, options)?;
        Ok(Self { report, times, values, model, scene, replayed })
    }

    /// The figures, the warnings and what was read.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The time of each row, in seconds and in order.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The measured value at each time, in the file's unit.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The fitted value at each time, in the file's unit.
    pub fn model(&self) -> &[f64] {
        &self.model
    }

    /// The fitted `spring` or `damped` system. Its time 0 is the first of [`times`](Self::times).
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene's column that was measured, and the measured values as that column has them:
    /// for a pendulum, in radians and less the offset.
    pub fn overlay(&self) -> (&'static str, &[f64]) {
        (self.replayed.0, &self.replayed.1)
    }
}

/// What to subtract from the values and divide them by, to give radians or numbers near 1.
fn scale(curve: Curve, measurement: &Measurement) -> Result<(f64, f64), Error> {
    let Measurement { times, values, source, .. } = measurement;
    let [low, centre, high] = [0.0, 0.5, 1.0].map(|fraction| quantile(values.clone(), fraction));
    let span = times[times.len() - 1] - times[0];
    let flat =
        [(high - low, &source.value_column, "--value"), (span, &source.time_column, "--time")];
    for (range, name, flag) in flat {
        if range == 0.0 {
            return Err(Error::input(format!("'{name}' is constant, so there is nothing to fit"))
                .with_help(format!("choose another column with {flag}")));
        }
    }
    if !((1e-12..1e15).contains(&span) && (1e-100..1e100).contains(&(high - low))) {
        return Err(Error::input("the times or the values are too large or too small to fit")
            .with_help("save them in a unit that brings them nearer to 1"));
    }
    Ok((centre, if curve == Curve::Spring { high - low } else { 1.0 / measurement.radians }))
}

fn scene(
    p: &Parameters,
    (offset, scale): (f64, f64),
    record: Record,
    options: &Options,
) -> Result<Scene, Error> {
    let mut scene = Scene::new(if options.model == Model::Spring { "spring" } else { "damped" })?;
    if options.model == Model::Spring {
        scene.set([
            ("damping", p[LINEAR]),
            ("stiffness", p[OMEGA_SQUARED]),
            ("target", offset),
            ("position", offset + scale * p[POSITION]),
            ("velocity", scale * p[VELOCITY]),
        ])?;
    } else {
        let [length, gravity] = report::length_and_gravity(p[OMEGA_SQUARED], options);
        scene.set([
            ("length", length),
            ("gravity", gravity),
            ("damping", p[LINEAR]),
            ("quadratic_damping", p[QUADRATIC]),
            ("dry_friction", p[DRY]),
            ("angle", p[POSITION]),
            ("angular_velocity", p[VELOCITY]),
        ])?;
    }
    let rate = 1.0 / typical_step(record.times);
    scene.set_duration(record.span())?;
    scene.set_rate(if rate > 10.0 { rate.round() } else { rate })?;
    Ok(scene)
}
