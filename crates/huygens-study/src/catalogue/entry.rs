//! The parts of a catalogue entry.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::motion::{Motion, Pace};
use crate::settings::Settings;
use crate::smooth::Analysis;
use crate::text::{exact, unknown};
use crate::{Error, Integrator, Unit};

/// All that there is to say about a system.
#[derive(Clone, Copy, Serialize)]
pub struct System {
    /// Its name on the command line and in files.
    pub name: &'static str,
    /// Its name in a heading.
    pub title: &'static str,
    /// What it is, in a line.
    pub summary: &'static str,
    /// Its equations, as plain text.
    pub equations: &'static [&'static str],
    /// Its equations, as TeX.
    pub tex: &'static [&'static str],
    /// What to try with it.
    pub suggestions: &'static str,
    /// Its parameters and starting values.
    pub settings: &'static [Setting],
    /// Other ways to say some of those settings.
    pub dialect: &'static [Setting],
    /// The columns of a run: `t`, its own, and `energy`.
    pub columns: &'static [Column],
    /// Set-ups worth seeing.
    pub presets: &'static [Preset],
    /// The columns along the x and y axes of its phase portrait.
    pub portrait: [&'static str; 2],
    /// How many near-identical twins show it best.
    pub twins: usize,
    #[serde(rename = "smooth", serialize_with = "describe_model")]
    pub(crate) model: &'static dyn Model,
    /// Translates the dialect among the names given, and checks settings against each other.
    #[serde(skip)]
    pub(crate) complete: fn(&mut Settings, &[&str]) -> Result<(), Error>,
}

/// How a system moves.
pub(crate) trait Model: Sync {
    fn start(
        &self,
        settings: &Settings,
        integrator: Integrator,
        pace: Pace,
    ) -> Result<Box<dyn Motion>, Error>;

    /// The tools that need a differential equation, if it is one.
    fn analysis(&self) -> Option<&dyn Analysis> {
        None
    }
}

fn describe_model<S: Serializer>(model: &&dyn Model, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Smooth {
        flips: bool,
        drive: Option<[&'static str; 2]>,
    }
    model
        .analysis()
        .map(|it| Smooth { flips: it.angles() > 0, drive: it.drive() })
        .serialize(serializer)
}

impl System {
    /// The setting with this name, which may be of the dialect.
    pub fn setting(&self, name: &str) -> Result<&'static Setting, Error> {
        let names = || self.all_settings().map(|setting| setting.name);
        let found = self.all_settings().find(|setting| setting.name == name);
        found.ok_or_else(|| unknown(&format!("{} setting", self.name), name, names()))
    }

    /// Where in a row the column with this name is.
    pub fn column_index(&self, name: &str) -> Result<usize, Error> {
        let names = || self.columns.iter().map(|column| column.name);
        let found = names().position(|known| known == name);
        found.ok_or_else(|| unknown(&format!("{} column", self.name), name, names()))
    }

    pub(crate) fn all_settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.settings.iter().chain(self.dialect)
    }

    /// The tools for a differential equation, or an error that names the one `wanted`.
    pub(crate) fn analysis(&self, wanted: &str) -> Result<&'static dyn Analysis, Error> {
        self.model.analysis().ok_or_else(|| {
            Error::input(format!("{} is not one smooth equation, so it has no {wanted}", self.name))
                .with_help("choose a spring or a pendulum")
        })
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A parameter or a starting value.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Setting {
    /// Its name.
    pub name: &'static str,
    /// Its unit.
    pub unit: Unit,
    /// Its value unless it is set.
    pub default: f64,
    /// The ends of a slider. Any physical value is valid, inside or out.
    pub range: [f64; 2],
    /// Whether it says where the motion starts.
    #[serde(rename = "start")]
    pub is_start: bool,
    /// What it means.
    pub help: &'static str,
    rule: Rule,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Rule {
    Finite,
    Positive,
    NonNegative,
    Count,
}

impl Setting {
    /// A parameter. It may be negative if its slider's range is, and zero if that starts at zero.
    pub(crate) const fn new(
        name: &'static str,
        unit: Unit,
        default: f64,
        range: [f64; 2],
        help: &'static str,
    ) -> Self {
        let rule = match range[0] {
            ..0.0 => Rule::Finite,
            0.0 => Rule::NonNegative,
            _ => Rule::Positive,
        };
        Self { name, unit, default, range, is_start: false, help, rule }
    }

    /// As a starting value.
    pub(crate) const fn start(self) -> Self {
        Self { is_start: true, ..self }
    }

    pub(crate) const fn signed(self) -> Self {
        Self { rule: Rule::Finite, ..self }
    }

    pub(crate) const fn or_zero(self) -> Self {
        Self { rule: Rule::NonNegative, ..self }
    }

    pub(crate) const fn counted(self) -> Self {
        Self { rule: Rule::Count, ..self }
    }

    pub(crate) const fn with_default(self, default: f64) -> Self {
        Self { default, ..self }
    }

    pub(crate) const fn named(self, name: &'static str, help: &'static str) -> Self {
        Self { name, help, ..self }
    }

    /// The column that follows this starting value through time.
    pub(crate) const fn column(self) -> Column {
        Column::new(self.name, self.unit)
    }

    pub(crate) fn read(&self, text: &str) -> Result<(&'static str, f64), Error> {
        Ok((self.name, self.unit.parse(self.name, text)?))
    }

    pub(crate) fn check(&self, value: f64) -> Result<(), Error> {
        let (holds, wanted) = match self.rule {
            Rule::Finite => (true, "finite"),
            Rule::Positive => (value > 0.0, "positive"),
            Rule::NonNegative => (value >= 0.0, "zero or more"),
            Rule::Count => (value >= 1.0 && value.fract() == 0.0, "a whole number, at least 1"),
        };
        if holds && value.is_finite() {
            return Ok(());
        }
        Err(Error::input(format!("{} must be {wanted}, not {}", self.name, exact(value)))
            .with_help(format!("the default is {}={}", self.name, self.unit.write(self.default))))
    }
}

/// A quantity in a table of results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its name.
    pub name: &'static str,
    /// Its unit.
    pub unit: Unit,
}

impl Column {
    pub(crate) const TIME: Self = Self::new("t", Unit::TIME);
    pub(crate) const ENERGY: Self = Self::new("energy", Unit::ENERGY);
    pub(crate) const TENSION: Self = Self::new("tension", Unit::FORCE);

    pub(crate) const fn new(name: &'static str, unit: Unit) -> Self {
        Self { name, unit }
    }

    pub(crate) const fn length(name: &'static str) -> Self {
        Self::new(name, Unit::LENGTH)
    }
}

/// A set-up worth seeing.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Preset {
    /// Its name.
    pub name: &'static str,
    /// What it shows.
    pub help: &'static str,
    /// How it differs from the defaults, as `name=value` with spaces between.
    pub settings: &'static str,
    /// How many seconds show it well.
    pub duration: f64,
}
