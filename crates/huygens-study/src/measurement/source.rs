//! An account of what was taken from a file.

use std::fmt;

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
    /// The unit of the values; empty if a spring's signal has none.
    pub value_unit: String,
    /// Whether a pendulum's unit was judged from the size of the values.
    pub is_unit_assumed: bool,
    /// How many rows were taken.
    pub rows: usize,
    /// How many rows below the header lacked a time or a value. Blank lines don't count.
    pub skipped_rows: usize,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time_column, time_unit, value_column, value_unit, rows, skipped_rows, .. } =
            self;
        write!(f, "'{value_column}'")?;
        if !value_unit.is_empty() {
            write!(f, " in {value_unit}")?;
        }
        if self.is_unit_assumed {
            write!(f, " (assumed; --unit sets it)")?;
        }
        write!(f, " against '{time_column}' in {time_unit}: {rows} rows, {skipped_rows} skipped")
    }
}
