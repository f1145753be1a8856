//! Scene files. Format 1 names a system of the catalogue, and format 2 may hold a model's text.

use std::fmt::Write;

use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue};

use super::Scene;
use crate::text::{decode, exact, quote, unknown};
use crate::{Error, Integrator, Model, Unit};

/// The keys of format 1. Format 2 also has `model`.
pub const KEYS: [&str; 8] =
    ["format", "system", "duration", "rate", "method", "step", "tolerance", "settings"];

impl Scene {
    /// The largest scene file, in bytes.
    pub const MAX_FILE_SIZE: usize = 1 << 20;

    /// The scene as a TOML file, which opens with the same bits.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        let [options, settings] = self.fields();
        for (heading, fields) in [("", options), ("\n[settings]\n", settings)] {
            text += heading;
            for (name, value) in fields {
                let value =
                    if value.parse::<f64>().is_ok() { value } else { value.to_toml_value() };
                _ = writeln!(text, "{} = {value}", name.to_toml_key());
            }
        }
        text
    }

    /// Opens a scene file.
    pub fn from_toml(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_FILE_SIZE {
            return Err(Error::input("a scene file may be at most 1 MiB")
                .with_help("check that this is the right file"));
        }
        let text = decode(bytes);
        let table = DeTable::parse(&text).map_err(|error| {
            let line = text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.len())]
                .split(|&byte| byte == b'\n')
                .count();
            let shown = quote(text.lines().nth(line - 1).unwrap_or_default());
            Error::input(format!("line {line} is not TOML ({}): {shown}", error.message()))
                .with_help("write name = 1.5, or name = \"25cm\" with straight quotes")
        })?;
        let (mut options, mut settings) = (Vec::new(), Vec::new());
        for (key, value) in table.get_ref() {
            match value.get_ref() {
                DeValue::Table(table) if key.get_ref() == "settings" => {
                    for (key, value) in table {
                        settings.push(field(key.get_ref(), value.get_ref())?);
                    }
                }
                value => options.push(field(key.get_ref(), value)?),
            }
        }
        Self::from_fields(&options, &settings)
    }

    /// The names and values of the options, and of the settings.
    pub(super) fn fields(&self) -> [Vec<(&str, String)>; 2] {
        let model = self.model();
        let (format, source) = match model.text().filter(|_| !model.is_built_in()) {
            Some(text) => ("2", ("model", text.to_owned())),
            None => ("1", ("system", model.name().to_owned())),
        };
        let mut options = vec![
            ("format", format.to_owned()),
            source,
            ("duration", exact(self.duration)),
            ("rate", exact(self.rate)),
            ("method", self.integrator.name().to_owned()),
        ];
        options.extend(self.integrator.step().map(|step| ("step", exact(step))));
        options
            .extend(self.integrator.tolerance().map(|tolerance| ("tolerance", exact(tolerance))));
        let settings = model.settings().iter().zip(&self.settings.values);
        [options, settings.map(|(it, &value)| (&*it.name, it.unit.write(value))).collect()]
    }

    pub(super) fn from_fields(
        options: &[(&str, String)],
        settings: &[(&str, String)],
    ) -> Result<Self, Error> {
        let text =
            |key: &str| options.iter().find(|field| field.0 == key).map(|field| field.1.trim());
        let number =
            |key: &str, unit: Unit| text(key).map(|text| unit.parse(key, text)).transpose();
        let missing = |key: &str, example: &str| {
            Error::input(format!("the scene has no {key}"))
                .with_help(format!("add {key} = {example}"))
        };
        // A later format may have other keys, so its number is the first thing to check.
        let format = text("format").map(|format| format.trim_end_matches(".0"));
        if let Some(other) = format.filter(|format| !["1", "2"].contains(format)) {
            return Err(Error::input(format!("the scene has format {}", quote(other)))
                .with_help("this version of huygens opens formats 1 and 2: update it"));
        }
        let model = match (options.iter().find(|field| field.0 == "model"), text("system")) {
            (Some(_), Some(_)) => {
                Err(Error::input("the scene has both a system and a model").with_help("keep one"))
            }
            (Some(_), _) if format == Some("1") => {
                Err(Error::input("a scene of format 1 cannot hold a model")
                    .with_help("write format = 2"))
            }
            (Some((_, text)), _) => {
                Model::parse(text).map_err(|error| error.within("in its model"))
            }
            (_, Some(name)) => crate::catalogue::model(name),
            _ => Err(missing("system", "\"double\"")),
        };
        if let Some((key, _)) =
            options.iter().find(|(key, _)| *key != "model" && !KEYS[..7].contains(key))
        {
            let error = unknown("scene key", key, KEYS.into_iter().chain(["model"]));
            let is_setting = model.is_ok_and(|model| model.setting(key).is_ok());
            return Err(if is_setting {
                error.with_help("it is a setting: put it under [settings]")
            } else {
                error
            });
        }
        format.ok_or_else(|| missing("format", if text("model").is_some() { "2" } else { "1" }))?;
        let model = model?;
        let mut scene = Self::from_model(&model);
        let read = |(name, value): &(&str, String)| model.setting(name)?.read(value);
        scene.set(settings.iter().map(read).collect::<Result<Vec<_>, _>>()?)?;
        scene.given.clear();
        scene.set_duration(number("duration", Unit::TIME)?.unwrap_or(scene.duration))?;
        scene.set_rate(number("rate", Unit::FREQUENCY)?.unwrap_or(scene.rate))?;
        let (step, tolerance) = (number("step", Unit::TIME)?, number("tolerance", Unit::NONE)?);
        scene.integrator = Integrator::new(text("method").unwrap_or("auto"), step, tolerance)?;
        Ok(scene)
    }
}

fn field<'a>(key: &'a str, value: &DeValue) -> Result<(&'a str, String), Error> {
    let text = match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Float(float) => Some(float.as_str().to_owned()),
        DeValue::Integer(integer) if integer.radix() == 10 => Some(integer.as_str().to_owned()),
        DeValue::Table(_) => return Err(unknown("scene table", key, ["settings"])),
        _ => None,
    };
    Ok((key, text.ok_or_else(|| Error::input(format!("{} must be a number or text", quote(key))))?))
}
