//! An account of what was taken from a file.

use std::fmt;

use huygens_table::{Column, Series};
use serde::Serialize;

/// The columns, units and rows that were fitted. Its `Display` says so in one line.
///
/// The names come from the file. They hold no control characters, but need escaping in markup.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The heading of the times, or `column 1` where there is none.
    pub time_column: String,
    /// The unit in which the times were read.
    pub time_unit: String,
    /// The heading of the values.
    pub value_column: String,
    /// The unit of the values; empty if they have none.
    pub value_unit: String,
    /// Whether the unit was judged from the values.
    pub is_unit_assumed: bool,
    /// How many rows were taken.
    pub rows: usize,
    /// How many rows below the header lacked a time or a value. Blank lines don't count.
    pub skipped_rows: usize,
}

impl Source {
    pub(super) fn new([time, value]: [&Column; 2], series: &Series, unit: &str) -> Self {
        Self {
            time_column: time.label(),
            time_unit: series.time_unit.clone(),
            value_column: value.label(),
            value_unit: unit.chars().filter(|c| !c.is_control()).take(60).collect(),
            is_unit_assumed: false,
            rows: series.samples.len(),
            skipped_rows: series.skipped,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time_column, time_unit, value_column, value_unit, rows, skipped_rows, .. } =
            self;
        write!(f, "'{value_column}'")?;
        if !value_unit.is_empty() {
            write!(f, " in {value_unit}")?;
        }
        if self.is_unit_assumed && !value_unit.is_empty() {
            write!(f, " (assumed; --unit sets it)")?;
        }
        write!(f, " against '{time_column}' in {time_unit}: {rows} rows, {skipped_rows} skipped")
    }
}
