//! Finding the timings in a table, and what they were taken against.

use huygens_table::{Column, Heading, Measure, Quantity, Table};

use crate::Error;
use crate::fit::Request;

/// What was changed from one timing to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Varied {
    Length,
    Amplitude,
    Mass,
}

const PERIOD: &str =
    "period periods periode période periodo período periodendauer schwingungsdauer период";
const SWINGS: &str = "swing swings oscillation oscillations osc cycle cycles periods vibrations \
                      schwingungen oscilaciones";
const TRIAL: &str = "trial try attempt repeat run reading versuch messung essai";
const LENGTH: &str = "length len l länge longueur longitud lunghezza lengte длина";
const SUMMARY: &str = "mean average avg mittel mittelwert moyenne promedio";

impl Varied {
    fn of_unit(quantity: Quantity) -> Option<Self> {
        match quantity {
            Quantity::Position => Some(Self::Length),
            Quantity::Angle => Some(Self::Amplitude),
            Quantity::Mass => Some(Self::Mass),
            _ => None,
        }
    }

    fn of(heading: &Heading) -> Option<Self> {
        match heading.quantity {
            _ if is_worked_out(heading) || heading.has("extension stretch") => None,
            Quantity::Aside | Quantity::Time => None,
            _ if heading.has("amplitude") => Some(Self::Amplitude),
            quantity if heading.measure.is_some() || quantity == Quantity::Angle => {
                Self::of_unit(quantity)
            }
            _ if heading.has(LENGTH) => Some(Self::Length),
            _ => heading.has("mass m masse masa load").then_some(Self::Mass),
        }
    }
}

/// Whether it is a square, a root or a logarithm, or what a formula predicts.
fn is_worked_out(heading: &Heading) -> bool {
    heading.text.contains(['²', '^', '√'])
        || heading.unit == "s2"
        || heading
            .has("squared sq sqrt root log ln theory theoretical predicted expected calculated")
}

fn is_timing(heading: &Heading) -> bool {
    let in_group = Heading::new(&heading.group, "");
    let is_named = heading.quantity == Quantity::Time
        || heading.quantity == Quantity::Unknown
            && (heading.has(PERIOD) || heading.has(SWINGS) || heading.has(TRIAL))
        || heading.quantity == Quantity::Unknown && in_group.quantity == Quantity::Time;
    is_named && !is_worked_out(heading)
}

/// The N in "time for N swings", `10T` or `t10`.
fn swings_in(heading: &Heading) -> Option<f64> {
    let of_text = |text: &str| {
        let text = text.to_lowercase();
        let parts = Vec::from_iter(text.char_indices());
        let parts = parts.chunk_by(|a, b| {
            (a.1.is_alphabetic(), a.1.is_numeric()) == (b.1.is_alphabetic(), b.1.is_numeric())
        });
        let parts: Vec<String> = parts.map(|part| part.iter().map(|it| it.1).collect()).collect();
        let parts: Vec<&str> = parts
            .iter()
            .map(|it| &**it)
            .filter(|it| it.starts_with(char::is_alphanumeric))
            .collect();
        (0..parts.len()).find_map(|at| {
            let count = f64::from(parts[at].parse::<u16>().ok().filter(|&it| it > 0)?);
            let mut after =
                parts[at + 1..].iter().filter(|it| !["full", "complete", "x"].contains(it));
            let before = at.checked_sub(1).map(|it| parts[it]);
            // A trial may be called t1 or t2.
            let is_multiple = at == 0 && after.clone().next() == Some(&"t")
                || before == Some("t") && count % 10.0 == 0.0;
            let is_counted =
                after.next().is_some_and(|word| SWINGS.split_whitespace().any(|it| it == *word));
            (is_counted || is_multiple).then_some(count)
        })
    };
    of_text(&heading.text).or_else(|| of_text(&heading.group).filter(|_| !heading.has(PERIOD)))
}

/// Whether it is a table of periods rather than a motion.
pub fn is_table(table: &Table) -> bool {
    let Ok(timings) = Timings::named(table) else { return false };
    let turns = |column: &Column| {
        column.steps().zip(column.steps().skip(1)).filter(|(a, b)| a * b < 0.0).count()
    };
    let (first, varied) = (timings.columns[0], timings.against);
    let says_so = first.heading.has(PERIOD)
        || first.heading.has(TRIAL)
        || swings_in(&first.heading).is_some();
    let has_clock =
        table.columns.iter().any(|it| it.heading.quantity == Quantity::Time && it.evenness() > 0.8);
    // A motion's time comes first, and rises evenly.
    let is_motion = has_clock && (varied.numbers().count() > 60 || turns(varied) > 2);
    !is_motion && (says_so || !has_clock && varied.number < first.number && turns(varied) <= 2)
}

pub struct Timings<'a> {
    pub varied: Varied,
    pub against: &'a Column,
    /// Repeats of the same timing.
    pub columns: Vec<&'a Column>,
    /// Whether the headings said what the columns are.
    pub is_named: bool,
}

impl<'a> Timings<'a> {
    fn named(table: &'a Table) -> Result<Self, Error> {
        Self::find(table, &Request::new(crate::fit::Subject::Periods)).and_then(|it| {
            match it.is_named {
                true => Ok(it),
                false => Err(Error::input("the columns have no names")),
            }
        })
    }

    pub fn find(table: &'a Table, request: &Request) -> Result<Self, Error> {
        let asked = request.unit.as_deref().map(|text| {
            Measure::named(text).and_then(|it| Varied::of_unit(it.quantity)).ok_or_else(|| {
                Error::input("--unit is no unit of length, angle or mass")
                    .with_help("use m, cm, deg, kg or g")
            })
        });
        let (asked, moving) =
            (asked.transpose()?, || table.columns.iter().filter(|it| !it.is_constant()));
        let order =
            |column: &&Column| Varied::of(&column.heading).map(|it| (Some(it) != asked, it as u8));
        let named = moving().filter(|it| order(it).is_some()).min_by_key(order);
        let bare =
            moving().find(|it| !is_timing(&it.heading) && it.heading.quantity != Quantity::Aside);
        let against =
            request.value.as_deref().map(|name| table.find(name)).transpose()?.or(named).or(bare);
        let against = against.ok_or_else(|| {
            Error::input("no column has lengths, amplitudes or masses that vary")
                .with_help(format!("name it with --value; {}", table.list()))
        })?;
        let beside =
            || table.columns.iter().filter(|it| it.sheet == against.sheet && *it != against);
        let mut columns: Vec<&Column> = match &request.time {
            Some(names) if table.find(names).is_err() => {
                names.split(',').map(|it| table.find(it)).collect::<Result<_, _>>()?
            }
            Some(name) => vec![table.find(name)?],
            None => {
                repeats(beside().filter(|it| is_timing(&it.heading) && !is_count(it)).collect())
            }
        };
        let is_named =
            !columns.is_empty() && (asked.is_some() || Varied::of(&against.heading).is_some());
        if columns.is_empty() {
            columns =
                repeats(beside().filter(|it| it.heading.quantity == Quantity::Unknown).collect());
        }
        if columns.is_empty() || !columns.iter().all(|it| beside().any(|other| other == *it)) {
            return Err(Error::input(format!("no column beside {} has periods", against.name()))
                .with_help(format!("name it with --time; {}", table.list())));
        }
        let varied = asked.or(Varied::of(&against.heading)).unwrap_or(Varied::Length);
        Ok(Self { varied, against, columns, is_named })
    }

    /// The column on the same sheet that has another quantity.
    pub fn other(&self, table: &'a Table, varied: Varied) -> Option<&'a Column> {
        let beside =
            table.columns.iter().filter(|it| it.sheet == self.against.sheet && *it != self.against);
        beside
            .into_iter()
            .find(|it| self.varied != varied && Varied::of(&it.heading) == Some(varied))
    }

    /// How many swings a timing is of, if the table says.
    pub fn swings(&self, table: &Table, row: usize) -> Option<f64> {
        let first = self.columns[0];
        let counts = table.columns.iter().find(|it| it.sheet == first.sheet && is_swing_count(it));
        let is_single = first.heading.has(PERIOD).then_some(1.0);
        swings_in(&first.heading).or(is_single).or(counts.map(|counts| counts.values[row]))
    }
}

fn is_swing_count(column: &Column) -> bool {
    let heading = &column.heading;
    let is_named = heading.has(SWINGS) && swings_in(heading).is_none()
        || heading.text == "N"
        || heading.text == "n" && !column.is_count();
    is_named
        && heading.quantity != Quantity::Time
        && column.numbers().all(|it| it >= 1.0 && it.fract() == 0.0)
}

fn is_count(column: &Column) -> bool {
    column.heading.quantity != Quantity::Time
        && column.numbers().all(|it| it.fract() == 0.0)
        && column.heading.has(TRIAL)
        && column.heading.name.chars().all(|c| !c.is_numeric())
        || is_swing_count(column)
}

/// The timings that repeat one another. Their mean would count them twice, and so would the period
/// that was worked out from them; but that is taken if they do not say how many swings they are of.
fn repeats(mut columns: Vec<&Column>) -> Vec<&Column> {
    let doubt = |it: &&Column| {
        (swings_in(&it.heading).is_none(), !it.heading.has(PERIOD), it.heading.has(SUMMARY))
    };
    let size = |column: &Column| column.numbers().sum::<f64>() / column.numbers().count() as f64;
    if let Some(best) = columns.iter().copied().min_by_key(doubt) {
        columns.retain(|it| {
            !doubt(it).2 | doubt(&best).2 && (0.8..1.25).contains(&(size(it) / size(best)))
        });
        columns.sort_by_key(doubt);
    }
    columns
}
