//! A workbook's sheet as text, with tabs between the cells, and each row on the line of its number.

use std::iter::repeat_n;

use huygens_model::Error;

use crate::MAX_SIZE;

#[derive(Default)]
pub struct Page {
    pub name: String,
    pub text: String,
    /// How many of its formulas were saved with no value.
    pub unstored: usize,
    /// The row and the column that it has reached.
    at: [usize; 2],
    /// The size of the pages before it.
    before: usize,
}

impl Page {
    pub fn plain(name: String, text: String) -> Self {
        Self { name, text, ..Self::default() }
    }

    pub fn after(pages: &[Self], name: String) -> Self {
        let before = pages.last().map_or(0, |last| last.before + last.text.len());
        Self { name, before, ..Self::default() }
    }

    /// Cells come in reading order.
    pub fn put(&mut self, [row, column]: [usize; 2], cell: &str) -> Result<(), Error> {
        if cell.is_empty() || [row, column] < self.at {
            return Ok(());
        }
        let [lines, tabs] =
            [row - self.at[0], column - if row > self.at[0] { 0 } else { self.at[1] }];
        let size = (self.before + self.text.len() + cell.len()).saturating_add(lines);
        if size.saturating_add(tabs) >= MAX_SIZE {
            return Err(too_large());
        }
        let plain = cell.chars().map(|c| if "\t\n\r\"".contains(c) { ' ' } else { c });
        self.text.extend(repeat_n('\n', lines).chain(repeat_n('\t', tabs)).chain(plain));
        self.at = [row, column];
        Ok(())
    }
}

/// A cell that holds a time of day. One that has run past midnight starts again.
pub fn time_of_day(seconds: f64) -> String {
    let micros = (1e6 * seconds).round().rem_euclid(86_400e6) as u64;
    let (whole, part) = (micros / 1_000_000, micros % 1_000_000);
    format!("{:02}:{:02}:{:02}.{part:06}", whole / 3600, whole / 60 % 60, whole % 60)
}

pub fn too_large() -> Error {
    Error::input(format!("the file unpacks to over {} MiB", MAX_SIZE >> 20))
        .with_help("save the time and the signal alone, as CSV")
}

pub fn unreadable(cause: impl std::fmt::Display) -> Error {
    let cause: String = cause.to_string().chars().filter(|c| !c.is_control()).take(100).collect();
    Error::input(format!("this archive or workbook cannot be opened ({cause})"))
        .with_help("save it again with no password, or as CSV")
}
