//! What to fit, as callers say it.

use huygens_fit::Subject;
use huygens_study::{Error, Scene, Unit};
use serde::Deserialize;

use crate::value::option;
use crate::{Options, Setup, Value};

/// How to read and fit data. All of it is worked out unless it is given.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "FitOptions"))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    /// The column of times: its heading, a word of it, or its number from 1.
    pub time: Option<String>,
    /// The column of values, likewise; or two, as in `x,y`, for a tracked bob.
    pub value: Option<String>,
    /// `s`, `ms`, `us`, `ns`, `min`, or a frame rate such as `30fps`.
    pub time_unit: Option<String>,
    /// The unit of the values, such as `deg`, `rad/s` or `cm`.
    pub unit: Option<String>,
    /// Leaves out the rows before this time.
    pub from: Option<Value>,
    /// Leaves out the rows after this time.
    pub to: Option<Value>,
    /// A pendulum's length, from which gravity is found.
    pub length: Option<Value>,
    /// Gravity, from which a pendulum's length is found; by default 9.81.
    pub gravity: Option<Value>,
    /// How many swings each timing in a table of periods is of.
    pub swings: Option<Value>,
    /// Leaves out the rows that lie far from the model.
    pub robust: bool,
    /// Says that nothing drives a swing that is not seen to die away.
    pub undriven: bool,
    /// The settings of a system that are fitted, beside its start. Their values are the first guess.
    pub free: Vec<String>,
    /// For columns of a system, the columns of the data that measure them; by default their namesakes.
    #[serde(rename = "match", with = "tuple_vec_map")]
    #[cfg_attr(feature = "typescript", tsify(type = "Readonly<Record<string, string>>"))]
    pub matches: Vec<(String, String)>,
}

impl Request {
    /// A fit of `spring`, `pendulum` or `periods`, which need no guess; or else of the system that
    /// `open` finds by that name. A spring with options, or with settings that are free, is a system.
    pub fn of_name(
        self,
        name: &str,
        options: Options,
        open: impl FnOnce(&str) -> Result<Scene, Error>,
    ) -> Result<huygens_fit::Request, Error> {
        let is_guided = options.preset.is_some()
            || options.settings.0.len() + self.free.len() + self.matches.len() > 0;
        match (name, is_guided) {
            ("spring", false) => self.of(Subject::Spring),
            ("pendulum", false) => self.of(Subject::Pendulum),
            ("periods", false) => self.of(Subject::Periods),
            ("pendulum" | "periods", true) => {
                Err(Error::input(format!("`fit {name}` takes no settings, --free or --match"))
                    .with_help("use --length or --gravity, or fit the system called damped"))
            }
            _ => self.of_system(&Setup { system: open(name).map_err(offer_subjects)?, options }),
        }
    }

    pub fn of_system(self, setup: &Setup) -> Result<huygens_fit::Request, Error> {
        self.of(Subject::System(setup.scene()?.into()))
    }

    fn of(self, subject: Subject) -> Result<huygens_fit::Request, Error> {
        let mut it = huygens_fit::Request::new(subject);
        it.from = option("from", Unit::TIME, &self.from)?;
        it.to = option("to", Unit::TIME, &self.to)?;
        it.length = option("length", Unit::LENGTH, &self.length)?;
        it.gravity = option("gravity", Unit::ACCELERATION, &self.gravity)?;
        it.swings = option("swings", Unit::NONE, &self.swings)?;
        it.free = self.free.iter().map(|name| name.trim().into()).collect();
        (it.time, it.value, it.matches) = (self.time, self.value, self.matches);
        (it.time_unit, it.unit) = (self.time_unit, self.unit);
        (it.robust, it.undriven) = (self.robust, self.undriven);
        it.check().map(|()| it)
    }
}

fn offer_subjects(error: Error) -> Error {
    match error.help() {
        Some(help) if error.message().starts_with("there is no system") => {
            let help = format!("{help}; or pendulum, or periods");
            error.with_help(help)
        }
        _ => error,
    }
}
