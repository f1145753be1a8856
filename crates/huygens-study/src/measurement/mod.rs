//! Reading a measured signal from a file, as people and their programs save it.

mod angle;
mod cell;
mod choice;
mod clock;
mod heading;
mod source;
mod split;
mod table;

use std::f64::consts::TAU;

pub use source::Source;

use crate::Error;
use crate::fit::{Fit, Model, Options, quantile};
use crate::text::{decode, exact, quote};
use clock::Sample;
use heading::Quantity;
use table::{Column, Table};

/// A signal against time.
#[derive(Clone)]
pub struct Measurement {
    /// Seconds, in order.
    pub times: Vec<f64>,
    /// In the file's unit.
    pub values: Vec<f64>,
    /// For a pendulum, the radians in that unit.
    pub radians: f64,
    /// Whether a pendulum's values are angular velocities.
    pub is_rate: bool,
    pub source: Source,
    pub warnings: Vec<String>,
}

impl Measurement {
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Error> {
        if bytes.len() > Fit::MAX_FILE_SIZE {
            return Err(Error::input(format!("the file is over {} MiB", Fit::MAX_FILE_SIZE >> 20))
                .with_help("save a shorter stretch, or fewer columns"));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::input("this is a binary file: a zip archive or a workbook")
                .with_help("unzip it, or save the sheet as CSV"));
        }
        let table = Table::read(&decode(bytes)?)?;
        enough(table.lines.len(), "the file has")?;
        let choice::Choice { time, value, height, rivals } = choice::choose(&table, options)?;
        let mut warnings = Vec::new();
        if !rivals.is_empty() {
            let rivals: Vec<String> = rivals.iter().take(5).map(|column| column.name()).collect();
            let (taken, rivals) = (value.name(), rivals.join(" or "));
            warnings.push(format!("took {taken} rather than {rivals}; --value picks another"));
        }
        for doubt in [time, value].iter().filter_map(|column| column.doubt.as_ref()) {
            warnings.push(format!(
                "took the comma in {} as a decimal mark; if it parts thousands, save without it",
                quote(doubt)
            ));
        }

        let columns = [time, value, height.unwrap_or(value)];
        let has = |row: usize| columns.map(|column| !column.values[row].is_nan());
        // Below the end of a short run, the rows belong to its neighbours.
        let end =
            (0..table.lines.len()).rfind(|&row| has(row) != [false; 3]).map_or(0, |row| row + 1);
        let mut samples: Vec<Sample> = (0..end)
            .filter(|&row| has(row) == [true; 3])
            .map(|row| Sample { row, time: time.values[row], value: value.values[row] })
            .collect();
        enough(samples.len(), &format!("{} and {} share", time.name(), value.name()))?;
        let (time_unit, tick) = clock::unit(time, options.time_unit.as_deref())?;
        clock::settle(&mut samples, (time, tick), &table.lines, &mut warnings);
        enough(samples.len(), "leaving out repeats, the file has")?;
        let skipped_rows = end - samples.len();
        trim(&mut samples, options)?;

        let mut source = Source {
            time_column: label(time),
            time_unit,
            value_column: label(value),
            value_unit: printable(options.unit.as_deref().unwrap_or(&value.heading.unit)),
            is_unit_assumed: false,
            rows: samples.len(),
            skipped_rows,
        };
        let mut measure = angle::RADIANS;
        if options.model == Model::Pendulum {
            if let Some(height) = height {
                angle::from_track(&mut samples, height)?;
                source.value_column = format!("angle of {} and {}", label(value), label(height));
            } else {
                (measure, source.is_unit_assumed) =
                    angle::unit(value, &samples, options.unit.as_deref())?;
            }
            if measure.quantity == Quantity::Angle {
                angle::unwrap(&mut samples, TAU / measure.size);
            }
            source.value_unit = measure.symbol.to_owned();
        }
        Ok(Self {
            times: samples.iter().map(|sample| sample.time).collect(),
            values: samples.iter().map(|sample| sample.value).collect(),
            radians: measure.size,
            is_rate: measure.quantity == Quantity::AngularVelocity,
            source,
            warnings,
        })
    }

    /// Whether radians were assumed for a swing that would also be measurable in degrees.
    pub fn may_be_degrees(&self) -> bool {
        let [low, high] = [0.0, 1.0].map(|end| quantile(self.values.clone(), end));
        self.source.is_unit_assumed && self.radians == 1.0 && high - low > 0.7
    }

    /// The same numbers, taken as degrees.
    pub fn in_degrees(mut self) -> Self {
        self.source.value_unit = if self.is_rate { "deg/s" } else { "deg" }.to_owned();
        Self { radians: heading::DEGREE, ..self }
    }
}

fn label(column: &Column) -> String {
    if column.heading.text.is_empty() { column.name() } else { printable(&column.heading.text) }
}

/// Text from the file, cut short, with nothing that a terminal would obey.
fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(60).collect()
}

fn enough(rows: usize, subject: &str) -> Result<(), Error> {
    if rows >= Fit::MIN_ROWS {
        return Ok(());
    }
    Err(Error::input(format!("the record is too short: {subject} {rows} rows of numbers"))
        .with_help(format!("a fit needs {} or more", Fit::MIN_ROWS)))
}

/// Keeps the samples between `from` and `to`.
fn trim(samples: &mut Vec<Sample>, options: &Options) -> Result<(), Error> {
    let [first, last] = [0, samples.len() - 1].map(|index| exact(samples[index].time));
    let kept = options.from.unwrap_or(f64::MIN)..=options.to.unwrap_or(f64::MAX);
    samples.retain(|sample| kept.contains(&sample.time));
    enough(samples.len(), "--from and --to leave").map_err(|error| {
        let rows = Fit::MIN_ROWS;
        error.with_help(format!(
            "a fit needs {rows} or more; the times run from {first} to {last} s"
        ))
    })
}
