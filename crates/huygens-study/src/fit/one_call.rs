//! A spring or a pendulum from a file in one call, as a shorthand for a [`Request`].

use std::str::FromStr;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Curve, Data, Figure, Findings, Request, Source, Subject, findings};
use crate::text::{intern, unknown};
use crate::{Error, Scene};

/// The equation to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Model {
    /// x″ = −ω²(x − offset) − 2β·x′, in any regime, for a signal in any unit.
    Spring,
    /// The `damped` system's full equation, for angles or a gyroscope's angular velocity.
    Pendulum,
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "spring" => Ok(Self::Spring),
            "pendulum" => Ok(Self::Pendulum),
            _ => Err(unknown("model", name, ["spring", "pendulum"])),
        }
    }
}

/// A request for a fit. What is left as `None` is worked out from the file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The equation to fit.
    pub model: Model,
    /// The column of times: its heading, a word of it, or its number from 1.
    pub time: Option<String>,
    /// The column of values, likewise.
    pub value: Option<String>,
    /// The unit of the times: `s`, `ms`, `us`, `ns`, `min`, or a frame rate such as `30fps`.
    pub time_unit: Option<String>,
    /// The unit of a pendulum's values: `deg` or `rad`, or `deg/s` or `rad/s` for a gyroscope.
    /// For a spring it is only a label.
    pub unit: Option<String>,
    /// Leaves out the rows before this many seconds.
    pub from: Option<f64>,
    /// Leaves out the rows after this many seconds.
    pub to: Option<f64>,
    /// Leaves out the rows that lie far from the model.
    pub robust: bool,
    /// A pendulum's length in metres, from which gravity is found.
    pub length: Option<f64>,
    /// Gravity in m/s², from which a pendulum's length is found. It is 9.81 unless given.
    pub gravity: Option<f64>,
}

impl Options {
    /// A fit of this model to the whole of a file.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            time: None,
            value: None,
            time_unit: None,
            unit: None,
            from: None,
            to: None,
            robust: false,
            length: None,
            gravity: None,
        }
    }

    /// Refuses options that suit no file.
    pub fn check(&self) -> Result<(), Error> {
        self.request().check()
    }

    fn request(&self) -> Request {
        let Self { model, time, value, time_unit, unit, from, to, robust, length, gravity } =
            self.clone();
        let whole =
            Request::new(if model == Model::Spring { Subject::Spring } else { Subject::Pendulum });
        Request { time, value, time_unit, unit, from, to, robust, length, gravity, ..whole }
    }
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
        let mut map = findings::begin(serializer, &self.model, &self.figures)?;
        map.serialize_entry("supported_friction", &self.supported_friction)?;
        map.serialize_entry("outliers", &self.outliers)?;
        map.serialize_entry("source", &self.source)?;
        map.serialize_entry("warnings", &self.warnings)?;
        map.end()
    }
}

/// A model fitted to a file: the figures, the curves, and a scene that replays it.
#[derive(Clone, Debug)]
pub struct Fit {
    report: Report,
    curve: Curve,
    scene: Scene,
}

impl Fit {
    /// The largest file that is read, in bytes.
    pub const MAX_FILE_SIZE: usize = 64 << 20;

    /// The fewest rows that are fitted.
    pub const MIN_ROWS: usize = 12;

    /// Reads a table in any usual form, and fits it. A file that holds no such motion is refused.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Error> {
        options.check()?;
        let Findings { figures, warnings, outliers, mut curves, scene, free_motion, .. } =
            options.request().fit(&Data::read(bytes)?)?;
        let ((source, supported_friction), (scene, _)) =
            free_motion.zip(scene).expect("a spring or a pendulum has both");
        let report = Report {
            model: options.model,
            figures,
            supported_friction,
            outliers,
            source,
            warnings,
        };
        Ok(Self { report, curve: curves.remove(0), scene })
    }

    /// The figures, the warnings and what was read.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The time of each row, in seconds and in order.
    pub fn times(&self) -> &[f64] {
        &self.curve.x
    }

    /// The measured value at each time, in the file's unit.
    pub fn values(&self) -> &[f64] {
        &self.curve.data
    }

    /// The fitted value at each time, in the file's unit.
    pub fn model(&self) -> &[f64] {
        &self.curve.fit
    }

    /// The fitted `spring` or `damped` system. Its time 0 is the first of [`times`](Self::times).
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene's column that was measured, and the measured values as that column has them:
    /// for a pendulum, in radians and less the offset.
    pub fn overlay(&self) -> (&'static str, &[f64]) {
        self.curve.overlay.as_ref().map_or(("", &[]), |(column, values)| (intern(column), values))
    }
}
