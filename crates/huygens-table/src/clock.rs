//! Which column holds the times, and in which unit.

use huygens_model::text::quote;
use huygens_model::{Choice, Error, Unit};

use crate::cell::CLOCK;
use crate::{Column, Measure, Quantity, Table};

impl Table {
    /// The columns that may hold a sheet's times: those named so, or else those that rise most
    /// evenly. There are several if runs stand side by side.
    pub fn clocks(&self, sheet: usize, except: Option<&Column>) -> Vec<&Column> {
        let columns = self.columns.iter().filter(|it| it.sheet == sheet && Some(*it) != except);
        let named = columns.clone().filter(|it| it.heading.quantity == Quantity::Time);
        // A time of day beside a logger's own count is only when the line arrived, and "time" with
        // a word before it is the time of something else.
        let doubt = |column: &&Column| {
            let words = column.heading.words.iter();
            let others = words.filter(|it| !["elapsed", "seconds"].contains(&it.as_str())).count();
            (column.evenness() == 0.0, column.heading.unit == CLOCK, others.max(1))
        };
        if let Some(best) = named.clone().min_by_key(doubt) {
            let is_alike = |it: &&Column| it.heading.words == best.heading.words;
            return named
                .filter(|it| it == &best || is_alike(it) && doubt(it) == doubt(&best))
                .collect();
        }
        let merit = |column: &Column| column.evenness() * if column.is_count() { 0.1 } else { 1.0 };
        let best = columns.clone().map(merit).fold(0.0, f64::max);
        columns.filter(|column| merit(column) > 0.9 * best).collect()
    }

    /// The same with the rows numbered, if `unit` is a rate and a sheet has no times.
    pub fn numbered(&self, unit: &str) -> Option<Self> {
        let sheet = self.sheets().max_by_key(|sheet| sheet[0].values.len())?;
        // A blank line is a lost frame, unless there is one after every row.
        let lines = &sheet[0].lines;
        let spacing = lines.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
        let rows = lines.iter().map(|line| ((line - lines[0]) / spacing) as f64);
        let is_timeless = is_rate(unit) && self.clocks(sheet[0].sheet, None).is_empty();
        is_timeless.then(|| self.clone().with(sheet[0].sheet, "time by rows", rows.collect()))
    }

    /// Of a sheet's `clocks`, the one that goes with a column. Runs side by side each begin with
    /// their own time, unless they all end with it.
    pub fn clock_of<'a>(
        &self,
        column: &Column,
        clocks: &[&'a Column],
    ) -> Result<&'a Column, Error> {
        let [first, end] =
            [0, 1].map(|more| self.columns.partition_point(|it| it.sheet < column.sheet + more));
        let is_time_last = clocks.len() > 1
            && clocks.last() == Some(&&self.columns[end - 1])
            && clocks[0] != &self.columns[first];
        let is_beyond = |clock: &Column| (clock.number > column.number) != is_time_last;
        let nearest =
            clocks.iter().min_by_key(|it| (is_beyond(it), it.number.abs_diff(column.number)));
        nearest.copied().ok_or_else(|| {
            Error::input("no column is named as a time, or rises as one does").with_help(format!(
                "name it with --time, or give the rows' rate as in --time-unit 30fps; {}",
                self.list()
            ))
        })
    }
}

fn is_rate(unit: &str) -> bool {
    unit.ends_with(['z', 'Z']) || unit.ends_with("fps")
}

/// The unit of a time column, and its length in seconds.
pub fn unit(column: &Column, asked: Option<&str>) -> Result<(String, f64), Error> {
    let known = |text: &str| Measure::named(text).filter(|m| m.quantity == Quantity::Time);
    if let Some(text) = asked {
        if let Some(measure) = known(text) {
            return Ok((measure.symbol.to_owned(), measure.size));
        }
        let size = match is_rate(text) {
            true => Unit::FREQUENCY.parse("", text).map(|rate| 1.0 / rate),
            false => Unit::TIME.parse("", text),
        };
        let size = size.ok().filter(|size| size.is_normal() && *size > 0.0).ok_or_else(|| {
            Error::input(format!("--time-unit {} is not a unit of time", quote(text)))
                .with_help("use s, ms, us, ns or min, or a frame rate such as 30fps")
        })?;
        return Ok((text.trim().to_owned(), size));
    }
    if let Some(measure) = known(&column.heading.unit) {
        return Ok((measure.symbol.to_owned(), measure.size));
    }
    // Counts since 1970 give their unit away by their size.
    let first = column.numbers().next().unwrap_or(0.0);
    for (symbol, size) in [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)] {
        if (1e9..4e9).contains(&(first * size)) {
            return Ok((symbol.to_owned(), size));
        }
    }
    if column.numbers().all(|time| time == time.round()) {
        let units = [
            ("s", "seconds"),
            ("ms", "milliseconds"),
            ("30fps", "frames, at this or another rate"),
        ];
        return Err(Error::ask(
            format!("the times in {} are whole numbers with no unit", column.name()),
            units.map(|(unit, meaning)| Choice::new("--time-unit", unit, meaning)),
        ));
    }
    Ok(("s".to_owned(), 1.0))
}
