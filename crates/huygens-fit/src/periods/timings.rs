//! Every timing in a table as a period, in SI units.

use std::f64::consts::{PI, TAU};

use huygens::GRAVITY;
use huygens_study::Error;
use huygens_table::{Column, Heading, Measure, Quantity};

use super::columns::Columns;
use super::heading::{self, Varied};
use super::line::{Timing, slowing};
use crate::known::Known;
use crate::statistics::quantile;
use crate::{Findings, Request};

/// The counts of swings that people time.
const USUAL_SWINGS: [f64; 10] = [2.0, 3.0, 5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 50.0, 100.0];

/// The timings in order, and the unit that they were taken against.
pub fn read(
    found: &Columns,
    request: &Request,
    findings: &mut Findings,
) -> Result<(Vec<Timing>, Measure), Error> {
    let Columns { against, varied, timings: ref columns, .. } = *found;
    let stated = request.unit.as_deref().and_then(Measure::named).or(against.heading.measure);
    let unit = stated.unwrap_or_else(|| unit_of(against, varied));
    if Varied::of_unit(unit.quantity) != Some(varied) || unit.size.is_nan() {
        return Err(Error::input(format!(
            "{} gives no {} in {}",
            against.name(),
            varied.name(),
            unit.symbol
        ))
        .with_help("give lengths in m or cm, amplitudes in deg or rad, and masses in kg or g"));
    }
    let widths = found.other(Varied::Amplitude).map(|it| (it, unit_of(it, Varied::Amplitude)));
    let widths = widths.filter(|it| varied == Varied::Length && it.1.quantity == Quantity::Angle);
    let counts = found.others.iter().find(|it| heading::is_swing_count(&it.heading));
    let count = request.swings.or(heading::swings(&columns[0].heading));

    let (mut timings, mut skipped) = (Vec::new(), 0);
    for column in columns {
        let tick = tick(column, request)?;
        for (row, (&x, &time)) in against.values.iter().zip(&column.values).enumerate() {
            let swings = count.or(counts.map(|it| it.values[row])).unwrap_or(1.0);
            let slowing = slowing(widths.map_or(0.0, |(it, unit)| it.values[row] * unit.size));
            let (x, period) = (x * unit.size, time * tick / swings);
            let sound =
                if varied == Varied::Amplitude { -0.999 * PI..0.999 * PI } else { 0.0..1e30 };
            match sound.contains(&x) && (1e-30..1e30).contains(&period) && slowing.is_finite() {
                true => timings.push(Timing { x, period, slowing, swings }),
                false => skipped += 1,
            }
        }
    }
    timings.sort_by(|a, b| a.x.total_cmp(&b.x));
    let places = timings.chunk_by(|a, b| a.x == b.x).count();
    if places < 3 {
        let cause = format!("the table has periods for {places} values of {}", against.name());
        return Err(Error::input(cause).with_help("a fit needs 3 or more"));
    }

    if count.is_none() && counts.is_none() {
        findings.warnings.extend(guess_swings(&mut timings, found));
    }
    let names: Vec<String> = columns.iter().map(|it| it.name()).collect();
    let (names, against) = (names.join(", "), against.name());
    if !found.is_named {
        findings.warnings.push(format!(
            "took {against} for the {} and {names} for the period; --value, --unit and --time say \
             otherwise",
            varied.name()
        ));
    }
    findings.warnings.extend(columns.iter().chain([&found.against]).filter_map(|it| it.doubt()));
    findings.notes.extend(
        widths.map(|it| format!("allowed for the width of each swing, from {}", it.0.name())),
    );
    let assumed = if stated.is_none() { " (assumed; --unit sets it)" } else { "" };
    let each = Some(timings[0].swings)
        .filter(|&it| it != 1.0 && timings.iter().all(|other| other.swings == it));
    let each = each.map(|swings| format!(" of {swings} swings")).unwrap_or_default();
    let (symbol, count) = (unit.symbol, timings.len());
    findings.read.push(format!(
        "{names} against {against} in {symbol}{assumed}: {count} timings{each}, {skipped} skipped"
    ));
    Ok((timings, unit))
}

/// The length, from the request or from a column that keeps to one value; or else gravity.
pub fn known(found: &Columns, request: &Request) -> Known {
    let column = found.other(Varied::Length).filter(|it| it.is_constant());
    let length = column.and_then(|it| Some(it.numbers().next()? * it.heading.measure?.size));
    match length.filter(|&it| it > 0.0 && request.length.or(request.gravity).is_none()) {
        Some(length) => Known::Length(length),
        None => Known::of(request),
    }
}

/// As its heading has it, or as the size of its numbers suggests.
fn unit_of(column: &Column, varied: Varied) -> Measure {
    let assumed = match (varied, column.numbers().fold(0.0, |most, it| it.abs().max(most))) {
        (Varied::Length, 400.0..) => "mm",
        (Varied::Length, 8.0..) => "cm",
        (Varied::Length, _) => "m",
        (Varied::Amplitude, PI..) => "deg",
        (Varied::Amplitude, _) => "rad",
        (Varied::Mass, 20.0..) => "g",
        (Varied::Mass, _) => "kg",
    };
    column.heading.measure.or(Measure::named(assumed)).expect("these units are known")
}

/// The seconds in a column's unit.
fn tick(column: &Column, request: &Request) -> Result<f64, Error> {
    let seconds = |measure: Option<Measure>| {
        measure.filter(|it| it.quantity == Quantity::Time).map(|it| it.size)
    };
    match &request.time_unit {
        Some(text) => seconds(Measure::named(text)).ok_or_else(|| {
            Error::input("--time-unit is not a unit of time").with_help("use s or ms")
        }),
        None => {
            Ok(seconds(column.heading.measure.or(Heading::new(&column.heading.group, "").measure))
                .unwrap_or(1.0))
        }
    }
}

/// Takes the count of swings that gives the Earth's gravity, and warns of that.
fn guess_swings(timings: &mut [Timing], found: &Columns) -> Option<String> {
    if found.varied != Varied::Length {
        let is_period = found.timings[0].heading.name.trim() == "T";
        return (!is_period)
            .then(|| "took each timing to be of one swing; --swings sets that".into());
    }
    let ratios = timings.iter().map(|it| it.period / (TAU * (it.x / GRAVITY).sqrt()));
    let ratio = quantile(ratios.collect(), 0.5);
    let count = USUAL_SWINGS.into_iter().find(|count| (ratio / count - 1.0).abs() < 0.07)?;
    timings.iter_mut().for_each(|it| (it.period, it.swings) = (it.period / count, count));
    Some(format!("took each timing to be of {count} swings; --swings sets that"))
}
