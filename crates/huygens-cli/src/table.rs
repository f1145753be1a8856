//! Rows of numbers as CSV or JSON, streamed.

use std::io::{self, Write};

use huygens_report::words::Heading;
use huygens_study::{Error, Scene};
use serde_json::{Map, Value, json};

use crate::output::{Format, Output, failed};

/// A table being written. Floats read back to the bit, and NaN stands for an empty cell.
pub struct Table {
    output: Output,
    has_rows: bool,
}

impl Table {
    pub fn begin(mut output: Output, scene: &Scene, headings: &[Heading]) -> Result<Self, Error> {
        let names: Vec<&str> = headings.iter().map(|heading| heading.name.as_str()).collect();
        let head = if output.format == Format::Json {
            let values = scene.model().settings().iter();
            let settings: Map<String, Value> =
                values.map(|it| (it.name.clone(), json!(scene.get(&it.name).ok()))).collect();
            let units: Vec<&str> = headings.iter().map(|heading| &*heading.unit).collect();
            let (system, settings) = (json!(scene.model().name()), json!(settings));
            let (names, units) = (json!(names), json!(units));
            format!(
                r#"{{"system":{system},"settings":{settings},"columns":{names},"units":{units},"rows":["#
            )
        } else {
            names.join(",") + "\n"
        };
        output.writer().write_all(head.as_bytes()).map_err(failed)?;
        Ok(Self { output, has_rows: false })
    }

    /// A table that belongs to no scene, and so can only be CSV.
    pub fn csv(mut output: Output, names: &[String]) -> Result<Self, Error> {
        writeln!(output.writer(), "{}", names.join(",")).map_err(failed)?;
        Ok(Self { output, has_rows: false })
    }

    pub fn row(&mut self, row: &[f64]) -> Result<(), Error> {
        let [open, empty, close] = match (self.output.format, self.has_rows) {
            (Format::Json, false) => ["\n[", "null", "]"],
            (Format::Json, true) => [",\n[", "null", "]"],
            _ => ["", "", "\n"],
        };
        self.has_rows = true;
        let (writer, mut digits) = (self.output.writer(), zmij::Buffer::new());
        let mut write = || -> io::Result<()> {
            for (index, &value) in row.iter().enumerate() {
                writer.write_all(if index == 0 { open.as_bytes() } else { b"," })?;
                let text = match value {
                    f64::NEG_INFINITY if empty.is_empty() => "-inf",
                    _ if value.is_finite() => digits.format_finite(value),
                    _ => empty,
                };
                writer.write_all(text.as_bytes())?;
            }
            writer.write_all(close.as_bytes())
        };
        write().map_err(failed)
    }

    pub fn finish(self) -> Result<(), Error> {
        let tail = if self.output.format == Format::Json { "\n]}\n" } else { "" };
        self.output.save(tail)
    }
}
