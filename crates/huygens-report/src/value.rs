//! Values, settings and ranges as callers give them: as numbers, or as text with units.

use huygens_study::internal::quote;
use huygens_study::map::Axis;
use huygens_study::{Error, Scene, Unit};
use serde::Deserialize;

/// A number in SI units and radians, or text with a unit, such as `60deg`.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged, expecting = "it must be a number, or text with a unit")]
pub enum Value {
    Number(f64),
    Text(String),
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Value {
    fn read(&self, name: &str, unit: Unit) -> Result<f64, Error> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => unit.parse(name, text),
        }
    }

    /// The value alone, and its error if it has one, as in `80±0.2cm`, `0.8m+-2mm` or `80cm±1%`.
    pub(crate) fn split_error(&self, name: &str, unit: Unit) -> Result<(Self, Option<f64>), Error> {
        let Self::Text(text) = self else { return Ok((self.clone(), None)) };
        let text = text.replace("+/-", "±").replace("+-", "±");
        let Some((value, error)) = text.split_once('±') else { return Ok((self.clone(), None)) };
        let [value, error] = [value, error].map(|it| match text.starts_with('(') {
            true => it.replacen(['(', ')'], "", 1).trim().to_owned(),
            false => it.trim().to_owned(),
        });
        // A unit that is written once is that of both.
        let suffix = |text: &str| {
            let ends = (0..=text.len()).rev().filter(|&end| text.is_char_boundary(end));
            ends.into_iter()
                .find(|&end| text[..end].parse::<f64>().is_ok())
                .map_or("", |end| &text[end..])
                .to_owned()
        };
        let with = |text: &str, other: &str| {
            format!("{text}{}", if suffix(text).is_empty() { suffix(other) } else { String::new() })
        };
        let size = match error.strip_suffix('%') {
            Some(percent) => {
                let share = 0.01 * Unit::NONE.parse(name, percent.trim())?;
                return Ok((
                    Self::Text(value.clone()),
                    Some(share * unit.parse(name, &value)?.abs()),
                ));
            }
            None => unit.parse(&format!("the error of {name}"), &with(&error, &value))?,
        };
        Ok((Self::Text(with(&value, &error)), Some(size)))
    }

    pub fn of_setting(&self, scene: &Scene, name: &str) -> Result<f64, Error> {
        self.read(name, scene.model().setting(name)?.unit)
    }
}

/// The value of an option, if it was given.
pub fn option(name: &str, unit: Unit, value: &Option<Value>) -> Result<Option<f64>, Error> {
    value.as_ref().map(|value| value.read(name, unit)).transpose()
}

/// Values of a system's settings, by name.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(tsify::Tsify),
    tsify(type = "Readonly<Record<string, Value>>")
)]
#[serde(transparent)]
pub struct Settings(#[serde(with = "tuple_vec_map")] pub Vec<(String, Value)>);

impl Settings {
    /// Reads `name=value` texts.
    pub fn parse(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let pair = |text: &str| match text.split_once('=') {
            Some((name, value)) => Ok((name.trim().into(), Value::Text(value.into()))),
            None => Err(Error::input(format!("{} is not a setting", quote(text)))
                .with_help("write name=value, with no spaces")),
        };
        texts.into_iter().map(|text| pair(text.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    /// With no settings, a dialect's last words still stand.
    pub(crate) fn apply(&self, scene: &mut Scene) -> Result<(), Error> {
        let mut values = Vec::new();
        for (name, value) in &self.0 {
            values.push((name.as_str(), value.of_setting(scene, name)?));
        }
        if values.is_empty() { Ok(()) } else { scene.set(values) }
    }
}

/// A range of one setting: `name=A..B`, a name alone for its slider's range, or the parts.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged, expecting = "it must be NAME=A..B, or have a name and a range of two values")]
pub enum Span {
    Text(String),
    Parts {
        name: String,
        #[cfg_attr(feature = "typescript", tsify(type = "readonly [Value, Value]"))]
        range: [Value; 2],
        /// The number of samples along it, in place of the request's `size`.
        #[serde(default)]
        size: Option<usize>,
    },
}

impl From<String> for Span {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Span {
    pub(crate) fn axis(&self, scene: &Scene, usual_size: usize) -> Result<Axis, Error> {
        match self {
            Self::Text(text) => Axis::parse(scene, text, usual_size),
            Self::Parts { name, range: [from, to], size } => {
                let range = [from.of_setting(scene, name)?, to.of_setting(scene, name)?];
                Axis::new(scene, name, range, size.unwrap_or(usual_size))
            }
        }
    }
}
