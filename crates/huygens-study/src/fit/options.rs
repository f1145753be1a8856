//! What to fit, and how to read the file.

use std::str::FromStr;

use serde::Serialize;

use crate::Error;
use crate::text::{exact, unknown};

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
        for (flag, value) in [("--length", self.length), ("--gravity", self.gravity)] {
            let Some(value) = value else { continue };
            if self.model == Model::Spring {
                return Err(Error::input(format!("{flag} means nothing for a spring"))
                    .with_help("leave it out, or fit a pendulum"));
            }
            if !(1e-12..=1e12).contains(&value) {
                let value = exact(value);
                return Err(Error::input(format!(
                    "{flag} must be from 1e-12 to 1e12, not {value}"
                )));
            }
        }
        if self.length.is_some() && self.gravity.is_some() {
            return Err(Error::input("--length and --gravity are both given")
                .with_help("give one, and the fit finds the other"));
        }
        match self.from.unwrap_or(f64::MIN) < self.to.unwrap_or(f64::MAX) {
            true => Ok(()),
            false => Err(Error::input("--from must be a time before --to")),
        }
    }
}
