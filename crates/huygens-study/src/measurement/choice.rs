//! Which column is the time, and which the signal.

use super::heading::Quantity;
use super::table::{Column, Table};
use crate::Error;
use crate::fit::{Model, Options};
use crate::text::quote;

/// The columns to fit.
pub struct Choice<'a> {
    pub time: &'a Column,
    pub value: &'a Column,
    /// The heights that go with `value`, where a pendulum was tracked as x and y.
    pub height: Option<&'a Column>,
    /// Columns that might have been meant in place of `value`.
    pub rivals: Vec<&'a Column>,
}

pub fn choose<'a>(table: &'a Table, options: &Options) -> Result<Choice<'a>, Error> {
    let asked = |name: &Option<String>| name.as_deref().map(|name| find(table, name)).transpose();
    let (time, value) = (asked(&options.time)?, asked(&options.value)?);
    let is_value = |column: &Column| value.is_some_and(|value| value.number == column.number);
    if time.is_some_and(is_value) {
        return Err(Error::input("--time and --value name the same column").with_help(list(table)));
    }
    let mut clocks = clocks(table.columns.iter().filter(|column| !is_value(column)).collect());
    clocks.extend(time);
    let Some(&first_clock) = clocks.first() else {
        return Err(Error::input("no column is named as a time, or rises as one does")
            .with_help(format!("name it with --time; {}", list(table))));
    };
    // Runs side by side each begin with their own time, unless they all end with it.
    let is_time_last = clocks.len() > 1
        && table.columns.last().map(|last| last.number) == clocks.last().map(|last| last.number);
    let clock_of = |value: &Column| {
        let own = |clock: &&&Column| (clock.number > value.number) == is_time_last;
        let nearest = clocks.iter().filter(own).min_by_key(|c| c.number.abs_diff(value.number));
        nearest.copied().unwrap_or(first_clock)
    };
    if let Some(value) = value {
        let time = time.unwrap_or_else(|| clock_of(value));
        return Ok(Choice { time, value, height: None, rivals: Vec::new() });
    }

    let is_clock = |column: &Column| clocks.iter().any(|clock| clock.number == column.number);
    let mut signals: Vec<&Column> = table.columns.iter().filter(|c| !is_clock(c)).collect();
    let in_run = |column: &&Column| time.is_some_and(|time| clock_of(column).number == time.number);
    if signals.iter().any(in_run) && clocks.iter().any(|clock| clock.number != first_clock.number) {
        signals.retain(in_run);
    }
    let Some(best) = signals.iter().map(|column| rank(column, options.model)).min() else {
        return Err(Error::input("the file has times, but no column of values")
            .with_help(format!("name the two with --time and --value; {}", list(table))));
    };
    signals.retain(|column| rank(column, options.model) == best);

    // Of a sensor's axes, the one that moves most is the one that was meant.
    let first = signals[0];
    let (axes, rivals): (Vec<&Column>, _) = signals.iter().partition(|column| {
        let is_axis = column.heading.words != first.heading.words
            && column.heading.family() == first.heading.family()
            && clock_of(column).number == clock_of(first).number;
        is_axis || column.number == first.number
    });
    let axis = |name: &str| {
        axes.iter().copied().find(|column| column.heading.words.iter().any(|word| word == name))
    };
    let is_track = options.model == Model::Pendulum && first.heading.quantity == Quantity::Position;
    let (value, height) = match (axis("x"), axis("y")) {
        (Some(x), Some(y)) if is_track && options.unit.is_none() => (x, Some(y)),
        _ => {
            let widest = axes.iter().max_by(|a, b| variance(a).total_cmp(&variance(b)));
            (widest.copied().unwrap_or(first), None)
        }
    };
    Ok(Choice { time: time.unwrap_or_else(|| clock_of(value)), value, height, rivals })
}

/// The column with this heading, this name or this number.
fn find<'a>(table: &'a Table, name: &str) -> Result<&'a Column, Error> {
    let wanted = name.trim().to_lowercase();
    let text = |column: &Column| column.heading.text.to_lowercase();
    let tests: [&dyn Fn(&Column) -> bool; 6] = [
        &|column| column.heading.text == name,
        &|column| text(column) == wanted,
        &|column| wanted.parse() == Ok(column.number),
        &|column| column.heading.words.join(" ") == wanted,
        &|column| column.heading.words.contains(&wanted),
        &|column| wanted.len() > 2 && text(column).contains(&wanted),
    ];
    for test in tests {
        let mut found = table.columns.iter().filter(|column| test(column));
        match (found.next(), found.next()) {
            (Some(column), None) => return Ok(column),
            (Some(_), Some(_)) => {
                return Err(Error::input(format!("several columns are called {}", quote(name)))
                    .with_help(format!("give its number; {}", list(table))));
            }
            _ => {}
        }
    }
    Err(Error::input(format!("there is no column of numbers called {}", quote(name)))
        .with_help(list(table)))
}

fn list(table: &Table) -> String {
    let entry = |column: &Column| match column.heading.text.as_str() {
        "" => column.number.to_string(),
        text => format!("{} {}", column.number, quote(text)),
    };
    let entries: Vec<String> = table.columns.iter().take(20).map(entry).collect();
    format!("the columns are {}", entries.join(", "))
}

/// The columns of times: those named so, or else those that rise most evenly.
fn clocks(columns: Vec<&Column>) -> Vec<&Column> {
    let is_named = |column: &&Column| column.heading.quantity == Quantity::Time;
    let mut named: Vec<&Column> = columns.iter().copied().filter(is_named).collect();
    if named.iter().any(|column| evenness(column) > 0.0) {
        named.retain(|column| evenness(column) > 0.0);
    }
    // A time of day beside a logger's own count is only when the line arrived.
    let is_of_day = |column: &&Column| column.heading.unit == super::cell::CLOCK;
    if !named.iter().all(is_of_day) {
        named.retain(|column| !is_of_day(column));
    }
    if !named.is_empty() {
        return named;
    }
    let merit = |column: &Column| evenness(column) * if is_count(column) { 0.1 } else { 1.0 };
    let best = columns.iter().map(|column| merit(column)).fold(0.0, f64::max);
    columns.into_iter().filter(|column| merit(column) > 0.9 * best).collect()
}

/// 1 for a column that runs one way at a steady pace, down to 0 for one that turns back often.
fn evenness(column: &Column) -> f64 {
    let values: Vec<f64> = column.numbers().collect();
    let count = |test: fn(&[f64]) -> bool| values.windows(2).filter(|pair| test(pair)).count();
    let (rises, falls) = (count(|pair| pair[1] > pair[0]), count(|pair| pair[1] < pair[0]));
    if 20 * rises.min(falls) >= rises.max(falls) {
        return 0.0;
    }
    let stride = values.len().div_ceil(16);
    let marks: Vec<f64> = values.iter().copied().step_by(stride).collect();
    let mut steps: Vec<f64> = marks.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    steps.sort_unstable_by(f64::total_cmp);
    let ratio = steps[steps.len() / 4] / steps[3 * steps.len() / 4];
    if ratio > 0.3 { ratio } else { 0.0 }
}

/// Whether it numbers the rows.
fn is_count(column: &Column) -> bool {
    let steps = column.numbers().zip(column.numbers().skip(1)).map(|(a, b)| b - a);
    10 * steps.clone().filter(|step| step.abs() == 1.0).count() > 9 * steps.count()
        && evenness(column) > 0.0
}

fn variance(column: &Column) -> f64 {
    let count = column.numbers().count() as f64;
    let mean = column.numbers().sum::<f64>() / count;
    column.numbers().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count
}

/// How likely a column is to be the signal: the least is the likeliest.
fn rank(column: &Column, model: Model) -> (bool, u8, bool) {
    use Quantity::*;
    let is_still = column.numbers().zip(column.numbers().skip(1)).all(|(a, b)| a == b);
    let by_name = match (model, column.heading.quantity) {
        (Model::Pendulum, Angle) | (Model::Spring, Position) => 0,
        (Model::Pendulum, AngularVelocity) | (Model::Spring, Angle) => 1,
        (_, Position) => 2,
        (_, Unknown) => 3,
        (_, Derived | AngularVelocity) => 4,
        (_, Aside | Time) => 5,
    };
    let steps = column.numbers().zip(column.numbers().skip(1)).map(|(a, b)| (b - a) * (b - a));
    let is_rough = steps.clone().sum::<f64>() > variance(column) * steps.count() as f64;
    let is_unlikely = by_name == 3 && (is_rough || evenness(column) > 0.9);
    (is_still && by_name > 0 || is_count(column), by_name, is_unlikely)
}
