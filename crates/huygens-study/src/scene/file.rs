//! Scene files, format 1.

use std::fmt::Write;

use toml::de::{DeTable, DeValue};

use super::{Integrator, Scene};
use crate::text::{decode, exact, quote, unknown};
use crate::{Error, Unit};

const FORMAT: &str = "1";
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
                let quotes = if value.parse::<f64>().is_ok() { "" } else { "\"" };
                _ = writeln!(text, "{name} = {quotes}{value}{quotes}");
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
        let text = decode(bytes)?;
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
    pub(super) fn fields(&self) -> [Vec<(&'static str, String)>; 2] {
        let mut options = vec![
            ("format", FORMAT.to_owned()),
            ("system", self.system().name.to_owned()),
            ("duration", exact(self.duration)),
            ("rate", exact(self.rate)),
            ("method", self.integrator.name().to_owned()),
        ];
        options.extend(self.integrator.step().map(|step| ("step", exact(step))));
        options
            .extend(self.integrator.tolerance().map(|tolerance| ("tolerance", exact(tolerance))));
        let settings = self.system().settings.iter();
        [options, settings.map(|it| (it.name, it.unit.write(self.settings[it.name]))).collect()]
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
        if let Some(other) = text("format").filter(|format| format.trim_end_matches(".0") != FORMAT)
        {
            return Err(Error::input(format!("the scene has format {}", quote(other)))
                .with_help("this version of huygens opens format 1: update it"));
        }
        if let Some((key, _)) = options.iter().find(|(key, _)| !KEYS[..7].contains(key)) {
            let error = unknown("scene key", key, KEYS);
            let system = text("system").and_then(|name| crate::catalogue::find(name).ok());
            return Err(match system.filter(|system| system.setting(key).is_ok()) {
                Some(_) => error.with_help("it is a setting: put it under [settings]"),
                None => error,
            });
        }
        text("format").ok_or_else(|| missing("format", FORMAT))?;
        let mut scene = Self::new(text("system").ok_or_else(|| missing("system", "\"double\""))?)?;
        let read = |(name, value): &(&str, String)| scene.system().setting(name)?.read(value);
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
