//! Which columns have the timings, and what they were taken against.

use huygens_study::Error;
use huygens_table::{Column, Measure, Quantity, Table};

use super::heading::{self, Varied, is_timing};
use crate::statistics::{mean, quantile, variance};
use crate::{Request, Subject};

pub struct Columns<'a> {
    pub varied: Varied,
    pub against: &'a Column,
    /// Repeats of the same timing.
    pub timings: Vec<&'a Column>,
    /// The rest of the sheet.
    pub others: Vec<&'a Column>,
    /// Whether the headings said what they are.
    pub is_named: bool,
}

/// Whether it is a table of periods rather than a motion.
pub fn is_table(table: &Table) -> bool {
    Columns::find(table, &Request::new(Subject::Periods)).is_ok_and(|found| {
        let (x, time) = (found.against, found.timings[0]);
        let is_steady = time.evenness() > 0.8;
        let is_listed = x.number < time.number
            && (found.is_named && !is_steady && turns(x) == 0 || goes_as_root(x, time));
        found.is_named && heading::swings(&time.heading).is_some()
            || is_listed && !found.is_motion()
    })
}

/// Whether times go as the root of a column that grows, as periods do with lengths.
fn goes_as_root(x: &Column, time: &Column) -> bool {
    let ratios = x.values.iter().zip(&time.values).map(|(x, time)| time / x.sqrt());
    let ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_finite()).collect();
    let [least, most] = [0.0, 1.0].map(|end| quantile(x.numbers().collect(), end));
    ratios.len() >= 3 && most > 1.5 * least && variance(&ratios).sqrt() < 0.04 * mean(&ratios)
}

fn turns(column: &Column) -> usize {
    let moves = || column.steps().filter(|&step| step != 0.0);
    moves().zip(moves().skip(1)).filter(|(a, b)| a * b < 0.0).count()
}

impl<'a> Columns<'a> {
    pub fn find(table: &'a Table, request: &Request) -> Result<Self, Error> {
        let asked = request.unit.as_deref().map(|text| {
            Measure::named(text).and_then(|it| Varied::of_unit(it.quantity)).ok_or_else(|| {
                Error::input("--unit is no unit of length, angle or mass")
                    .with_help("use m, cm, deg, kg or g")
            })
        });
        let asked = asked.transpose()?;
        let against = match &request.value {
            Some(name) => table.find(name)?,
            None => varied(table, asked)?,
        };
        let others: Vec<&Column> =
            table.columns.iter().filter(|it| it.sheet == against.sheet && *it != against).collect();
        let among = |test: fn(&Column) -> bool| {
            repeats(others.iter().copied().filter(|it| test(it)).collect())
        };
        let mut timings = match &request.time {
            Some(names) if table.find(names).is_err() => {
                names.split(',').map(|it| table.find(it)).collect::<Result<_, _>>()?
            }
            Some(name) => vec![table.find(name)?],
            None => among(|it| is_timing(&it.heading)),
        };
        let varied = asked.or(Varied::of(&against.heading));
        let is_named = !timings.is_empty() && varied.is_some();
        if timings.is_empty() {
            timings = among(|it| it.heading.quantity == Quantity::Unknown && !it.is_count());
        }
        if timings.is_empty() || !timings.iter().all(|it| others.contains(it)) {
            return Err(Error::input(format!("no column beside {} has periods", against.name()))
                .with_help(format!("name it with --time; {}", table.list())));
        }
        Ok(Self { varied: varied.unwrap_or(Varied::Length), against, timings, others, is_named })
    }

    /// Whether the times rise evenly while the other column swings to and fro.
    pub fn is_motion(&self) -> bool {
        let mut all = self.others.iter().chain([&self.against]);
        let swings = |it: &&Column| (3..it.values.len() / 3).contains(&turns(it));
        self.timings[0].evenness() > 0.8 && swings(&self.against)
            || !self.is_named && all.any(swings)
    }

    /// The column of a quantity that was not the one varied.
    pub fn other(&self, varied: Varied) -> Option<&'a Column> {
        self.others
            .iter()
            .copied()
            .find(|it| self.varied != varied && Varied::of(&it.heading) == Some(varied))
    }
}

/// The column that varies: one with a name that says what it is, or else the first.
fn varied(table: &Table, asked: Option<Varied>) -> Result<&Column, Error> {
    let moving = table.columns.iter().filter(|it| !it.is_constant());
    let moving = moving.filter(|it| !is_timing(&it.heading) || Varied::of(&it.heading).is_some());
    let doubt = |column: &&Column| {
        let varied = Varied::of(&column.heading);
        (
            varied.is_none(),
            varied != asked,
            varied,
            column.heading.quantity == Quantity::Aside || column.is_count(),
        )
    };
    moving.min_by_key(doubt).ok_or_else(|| {
        Error::input("no column has lengths, amplitudes or masses that vary")
            .with_help(format!("name it with --value; {}", table.list()))
    })
}

/// The timings that repeat one another, less their mean. Timings of several swings come before the
/// period that was worked out from them, but only if they say how many.
fn repeats(mut columns: Vec<&Column>) -> Vec<&Column> {
    let doubt = |column: &&Column| {
        let swings = heading::swings(&column.heading);
        (swings.is_none(), swings == Some(1.0), heading::is_mean(&column.heading))
    };
    let size = |column: &Column| mean(&Vec::from_iter(column.numbers()));
    columns.sort_by_key(doubt);
    if let Some(&best) = columns.first() {
        columns.retain(|&it| {
            it == best || !doubt(&it).2 && (0.8..1.25).contains(&(size(it) / size(best)))
        });
    }
    columns
}
