//! The parts of a system's description. Their text is `&'static str` in the catalogue, and `String`
//! in a [`Model`](super::Model).

use std::ops::Deref;

use serde::Serialize;

use crate::text::exact;
use crate::{Error, Unit};

/// A parameter or a starting value.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(type_params = "S = string"))]
pub struct Setting<S = &'static str> {
    /// Its name.
    pub name: S,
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
    pub help: S,
    pub(super) rule: Rule,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Finite,
    Positive,
    NonNegative,
    Count,
}

impl Rule {
    /// A value may be negative if its slider's range is, and zero if that starts at zero.
    pub(super) const fn of_range([from, _]: [f64; 2]) -> Self {
        match from {
            ..0.0 => Self::Finite,
            0.0 => Self::NonNegative,
            _ => Self::Positive,
        }
    }
}

impl Setting {
    /// A parameter.
    pub(crate) const fn new(
        name: &'static str,
        unit: Unit,
        default: f64,
        range: [f64; 2],
        help: &'static str,
    ) -> Self {
        Self { name, unit, default, range, is_start: false, help, rule: Rule::of_range(range) }
    }

    /// As a starting value.
    pub(crate) const fn start(self) -> Self {
        Self { is_start: true, ..self }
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
}

impl<S: Deref<Target = str>> Setting<S> {
    pub(super) fn with_text<'a, T: From<&'a str>>(&'a self) -> Setting<T> {
        let Self { unit, default, range, is_start, rule, .. } = *self;
        let [name, help] = [&*self.name, &*self.help].map(T::from);
        Setting { name, unit, default, range, is_start, help, rule }
    }

    /// The column that follows this starting value through time.
    pub(crate) fn as_column(&self) -> Column<String> {
        Column { name: (*self.name).into(), unit: self.unit }
    }

    pub(crate) fn read(&self, text: &str) -> Result<(&str, f64), Error> {
        Ok((&self.name, self.unit.parse(&self.name, text)?))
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
        let name = &*self.name;
        Err(Error::input(format!("{name} must be {wanted}, not {}", exact(value)))
            .with_help(format!("the default is {name}={}", self.unit.write(self.default))))
    }
}

/// A quantity in a table of results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(type_params = "S = string"))]
#[non_exhaustive]
pub struct Column<S = &'static str> {
    /// Its name.
    pub name: S,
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

impl<S: Deref<Target = str>> Column<S> {
    pub(crate) fn with_text<'a, T: From<&'a str>>(&'a self) -> Column<T> {
        Column { name: T::from(&self.name), unit: self.unit }
    }
}

/// A set-up worth seeing.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(type_params = "S = string"))]
#[non_exhaustive]
pub struct Preset<S = &'static str> {
    /// Its name.
    pub name: S,
    /// What it shows.
    pub help: S,
    /// How it differs from the defaults, as `name=value` with spaces between.
    pub settings: S,
    /// How many seconds show it well.
    pub duration: f64,
}

impl<S: Deref<Target = str>> Preset<S> {
    pub(super) fn with_text<'a, T: From<&'a str>>(&'a self) -> Preset<T> {
        let [name, help, settings] = [&*self.name, &*self.help, &*self.settings].map(T::from);
        Preset { name, help, settings, duration: self.duration }
    }
}
