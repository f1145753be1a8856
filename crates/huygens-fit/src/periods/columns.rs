//! Which columns have the timings, and what they were taken against.

use huygens_study::Error;
use huygens_table::{Column, Measure, Quantity, Table};

use super::heading::{self, Varied, is_timing};
use crate::cycles::Rhythm;
use crate::statistics::{mean, quantile, variance};
use crate::uncertainties::size;
use crate::{Request, Subject};

/// One reading of a table.
#[derive(Clone)]
pub struct Columns<'a> {
    pub varied: Varied,
    pub against: &'a Column,
    /// Repeats of the same timing.
    pub timings: Vec<&'a Column>,
    /// All that are on their sheet.
    pub sheet: Vec<&'a Column>,
    /// Whether the headings or the request said what they are.
    pub is_named: bool,
}

/// Whether it is a table of periods rather than a motion.
pub fn is_table(table: &Table) -> bool {
    let request = Request::new(Subject::Periods);
    gate_periods(table).is_some()
        || Columns::readings(table, &request).is_ok_and(|readings| {
            let found = &readings[0];
            let (x, time) = (found.against, found.timings[0]);
            let is_listed = || {
                x.number < time.number
                    && (found.is_named && time.evenness() <= 0.8 && turns(x) == 0
                        || goes_as_root(x, time))
            };
            let is_counted = found.varied == Varied::Count
                && time.values.len() < 200
                && !found.is_motion()
                && found.sheet.len() < 3;
            found.is_named && (heading::swings(&time.heading).is_some() || is_counted)
                || is_listed() && !found.is_motion()
        })
}

/// A photogate's bare log, of when it goes dark and light, with the periods and transits added.
pub fn gate_periods(table: &Table) -> Option<Table> {
    let is_state = |it: &&Column| {
        it.values.len() > 12
            && it.values.iter().all(|&it| it == 0.0 || it == 1.0)
            && it.steps().all(|step| step != 0.0)
    };
    let state = table.columns.iter().find(is_state)?;
    let time = table.columns.iter().find(|it| {
        it.sheet == state.sheet && it.steps().all(|step| step > 0.0) && !it.is_count()
    })?;
    if table.columns.iter().any(|it| heading::swings(&it.heading).is_some()) {
        return None;
    }
    // A swing passes twice, and the gate is dark for less time than it is light.
    let (times, unit) = (&time.values, time.heading.measure.map_or("s", |it| it.symbol));
    let dark = usize::from(times[1] - times[0] > times[2] - times[1]);
    let after = |rows: usize| {
        let span = |row: usize| {
            times.get(row + rows).filter(|_| row % 2 == dark).map(|end| end - times[row])
        };
        (0..times.len()).map(|row| span(row).unwrap_or(f64::NAN)).collect()
    };
    let table = table.clone().with(time.sheet, &format!("period ({unit})"), after(4));
    Some(table.with(time.sheet, &format!("transit time ({unit})"), after(1)))
}

/// A table that has only the squares of its periods, or frequencies, with the periods added.
pub fn implied_periods(table: &Table) -> Option<Table> {
    let law = |it: &Column| -> Option<fn(f64) -> f64> {
        match &*it.heading.unit.replace(['^', ' '], "") {
            "s2" | "s²" => Some(f64::sqrt),
            "Hz" => Some(f64::recip),
            _ => None,
        }
    };
    let (column, law) = table.columns.iter().find_map(|it| Some((it, law(it)?)))?;
    let periods = column.values.iter().map(|&it| law(it)).collect();
    let name = format!("period from column {} (s)", column.number);
    (!table.columns.iter().any(|it| is_timing(&it.heading)))
        .then(|| table.clone().with(column.sheet, &name, periods))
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
    /// Every reading that the headings and the request allow, from the likeliest on.
    pub fn readings(table: &'a Table, request: &Request) -> Result<Vec<Self>, Error> {
        let asked = request.unit.as_deref().map(|text| {
            let varied = Measure::named(text).and_then(|it| Varied::of_unit(it.quantity));
            varied
                .or([Varied::Count, Varied::Time].into_iter().find(|it| it.unit() == text))
                .ok_or_else(|| {
                    Error::input("--unit is no unit of length, angle or mass").with_help(
                        "use m, cm, deg, kg or g; swings, for a count of them; or s, for a log",
                    )
                })
        });
        let asked = asked.transpose()?;
        let stated = match &request.time {
            Some(names) if table.find(names).is_err() => {
                names.split(',').map(|it| table.find(it)).collect::<Result<_, _>>()?
            }
            Some(name) => vec![table.find(name)?],
            None => Vec::new(),
        };
        let candidates = match &request.value {
            Some(name) => vec![table.find(name)?],
            None => varied(table, asked),
        };
        let mut readings = Vec::new();
        for against in candidates.iter().copied() {
            let sheet = Vec::from_iter(table.columns.iter().filter(|it| it.sheet == against.sheet));
            let others = || sheet.iter().copied().filter(|&it| it != against);
            let is_log = is_log(against, &sheet);
            let named = match stated.is_empty() {
                true => others()
                    .filter(|it| is_timing(&it.heading) && !heading::is_transit(&it.heading))
                    .collect(),
                false => stated.clone(),
            };
            let is_counted = heading::is_swing_count(&against.heading);
            let varied = asked
                .or(Varied::of(&against.heading))
                .or(is_counted.then_some(Varied::Count))
                .or(is_log.then_some(Varied::Time));
            let is_named = !named.is_empty() && varied.is_some();
            let groups = match (named.is_empty(), stated.is_empty()) {
                (true, _) => unnamed(others()),
                (_, true) => vec![repeats(named)],
                _ => vec![named],
            };
            for timings in groups
                .into_iter()
                .filter(|it| it.iter().all(|&it| others().any(|other| other == it)))
            {
                let kinds = varied
                    .map_or(vec![Varied::Length, Varied::Amplitude, Varied::Count], |it| vec![it]);
                readings.extend(kinds.into_iter().map(|varied| Self {
                    varied,
                    against,
                    timings: timings.clone(),
                    sheet: sheet.clone(),
                    is_named,
                }));
            }
        }
        match (readings.is_empty(), candidates.first()) {
            (false, _) => Ok(readings),
            (_, Some(against)) => {
                Err(Error::input(format!("no column beside {} has periods", against.name()))
                    .with_help(format!("name it with --time; {}", table.list())))
            }
            _ => Err(Error::input("no column has lengths, amplitudes or masses that vary")
                .with_help(format!("name it with --value; {}", table.list()))),
        }
    }

    /// Whether the times rise evenly while the other column swings to and fro.
    pub fn is_motion(&self) -> bool {
        let is_long = |it: &&Column| it.values.len() > 20 && it.evenness() > 0.8;
        let swings = |it: &&Column| (3..it.values.len() / 3).contains(&turns(it));
        self.timings[0].evenness() > 0.8 && swings(&self.against)
            || !self.is_named
                && self.sheet.iter().any(is_long)
                && self.sheet.iter().take(8).any(|it| swings(it) && Rhythm::of_rows(it).is_some())
    }

    /// The column of a quantity that was not the one varied.
    pub fn other(&self, varied: Varied) -> Option<&'a Column> {
        self.sheet
            .iter()
            .copied()
            .find(|it| self.varied != varied && Varied::of(&it.heading) == Some(varied))
    }
}

/// Whether a column is the clock of a photogate's log.
fn is_log(clock: &Column, sheet: &[&Column]) -> bool {
    let is_period = |it: &Column| is_timing(&it.heading) && heading::swings(&it.heading).is_some();
    let is_clock = clock.heading.quantity == Quantity::Time || clock.is_count();
    is_clock && !is_period(clock) && clock.evenness() > 0.0 && sheet.iter().any(|it| is_period(it))
}

/// The columns that may be what was varied: one with a name that says so, or else the first two.
fn varied(table: &Table, asked: Option<Varied>) -> Vec<&Column> {
    let moving = || table.columns.iter().filter(|it| !it.is_constant() && !it.heading.is_error());
    let kind = |it: &Column| {
        Varied::of(&it.heading).or(heading::is_swing_count(&it.heading).then_some(Varied::Count))
    };
    let named =
        moving().filter(|it| kind(it).is_some()).min_by_key(|it| (kind(it) != asked, kind(it)));
    let clock = || {
        let sheets = table.sheets().map(Vec::from_iter);
        sheets
            .filter_map(|sheet| sheet.iter().copied().take(8).find(|it| is_log(it, &sheet)))
            .next()
    };
    let mut bare = Vec::from_iter(moving().filter(|it| !is_timing(&it.heading)).take(4));
    bare.sort_by_key(|it| it.heading.quantity == Quantity::Aside || it.is_count());
    bare.truncate(if bare.iter().any(|it| it.is_count()) { 3 } else { 2 });
    named.or_else(clock).map_or(bare, |it| vec![it])
}

/// The groups of columns that may be timings, although no heading says so.
fn unnamed<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<Vec<&'a Column>> {
    let may_be = |it: &&Column| {
        let heading = &it.heading;
        let is_bare =
            heading.measure.map_or(heading.unit.is_empty(), |it| it.quantity == Quantity::Time);
        is_bare
            && !it.is_constant()
            && !it.is_count()
            && !heading::is_worked_out(heading)
            && it.numbers().all(|it| it >= 0.0)
    };
    let (mut rest, mut groups) = (Vec::from_iter(columns.take(64).filter(may_be)), Vec::new());
    if rest.iter().any(|it| !it.heading.is_error()) {
        rest.retain(|it| !it.heading.is_error());
    }
    while !rest.is_empty() && groups.len() < 4 {
        let group = repeats(rest.clone());
        rest.retain(|it| !group.contains(it));
        groups.push(group);
    }
    groups
}

/// The timings that repeat one another, less their mean. Timings of several swings come before the
/// period that was worked out from them, but only if they say how many.
fn repeats(mut columns: Vec<&Column>) -> Vec<&Column> {
    let doubt = |column: &&Column| {
        let swings = heading::swings(&column.heading);
        (swings.is_none(), swings == Some(1.0), heading::is_mean(&column.heading))
    };
    columns.sort_by_key(doubt);
    if let Some(&best) = columns.first() {
        columns.retain(|&it| {
            it == best || !doubt(&it).2 && (0.8..1.25).contains(&(size(it) / size(best)))
        });
    }
    columns
}
