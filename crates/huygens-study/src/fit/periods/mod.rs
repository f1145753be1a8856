//! A table of periods against length, amplitude or mass.
//!
//! ```text
//! length     T = 2π·√((L + length_offset)/g)
//! amplitude  T = T₀·2K(sin²(θ/2))/π
//! mass       T = 2π·√((m + mass_offset)/k)
//! ```

mod line;
mod timings;

use std::f64::consts::{PI, TAU};

use huygens::GRAVITY;
use huygens::internal::Simple;
use huygens_table::{Column, Heading, Measure, Quantity, Table};

pub use timings::is_table;

use super::findings::brief;
use super::known::Known;
use super::statistics::{quantile, spread};
use super::weigh::CLEAR;
use super::{Curve, Figure, Findings, Request};
use crate::Error;
use line::{Line, Timing};
use timings::{Timings, Varied};

/// The counts of swings that people time.
const USUAL_SWINGS: [f64; 11] = [1.0, 10.0, 20.0, 5.0, 2.0, 3.0, 15.0, 25.0, 30.0, 50.0, 100.0];

pub fn fit(table: &Table, request: &Request) -> Result<Findings, Error> {
    let found = Timings::find(table, request)?;
    let mut findings = Findings { model: "periods".into(), ..Findings::default() };
    let (timings, unit) = read(table, &found, request, &mut findings)?;
    let line = match found.varied {
        Varied::Length => against_length(&timings, request, &mut findings)?,
        Varied::Amplitude => {
            against_amplitude(&timings, known(table, &found, request), &mut findings)
        }
        Varied::Mass => against_mass(&timings, known(table, &found, request), &mut findings),
    };
    let (timings, line) = line;
    let residuals: Vec<f64> = timings.iter().map(|it| it.period - line.period(it)).collect();
    let residual = spread(&residuals, 0.0);
    findings.figures.push(Figure::new("residual", residual, None, "s"));
    let worst =
        (0..timings.len()).max_by(|&a, &b| residuals[a].abs().total_cmp(&residuals[b].abs()));
    let typical = quantile(residuals.iter().map(|it| it.abs()).collect(), 0.5);
    if let Some(row) = worst.filter(|&row| residuals[row].abs() > 0.04 * timings[row].period) {
        let (x, symbol) = (brief(timings[row].x / unit.size), unit.symbol);
        findings.warnings.push(match residuals[row].abs() > 4.0 * typical {
            true => format!(
                "a timing at {x} {symbol} lies far from the rest; check it, or its count of swings"
            ),
            false => {
                "the periods stray from the law by over 4 %; check the columns (--time, --value)"
                    .into()
            }
        });
    }
    let across =
        format!("{} ({})", ["length", "amplitude", "mass"][found.varied as usize], unit.symbol);
    let points = timings.iter().map(|it| [it.x / unit.size, it.period]);
    let curve = Curve::new([across, "period".into(), "s".into()], points);
    findings
        .curves
        .push(Curve { fit: timings.iter().map(|it| line.period(it)).collect(), ..curve });
    Ok(findings)
}

/// The unit of a column of lengths, angles or masses: as stated, or as its size suggests.
fn unit_of(column: &Column, varied: Varied, asked: Option<&str>) -> (Measure, bool) {
    let most = column.numbers().fold(0.0, |most, it| it.abs().max(most));
    let (quantity, assumed) = match varied {
        Varied::Length => (
            Quantity::Position,
            if most > 400.0 {
                "mm"
            } else if most > 8.0 {
                "cm"
            } else {
                "m"
            },
        ),
        Varied::Amplitude => (Quantity::Angle, if most > PI { "deg" } else { "rad" }),
        Varied::Mass => (Quantity::Mass, if most > 20.0 { "g" } else { "kg" }),
    };
    let stated = asked.and_then(Measure::named).or(column.heading.measure);
    match stated.filter(|it| it.quantity == quantity && it.size.is_finite()) {
        Some(stated) => (stated, false),
        None => (Measure::named(assumed).expect("these units are known"), true),
    }
}

fn slowing(amplitude: f64) -> f64 {
    let ratio = Simple { gravity: 1.0, length: 1.0 }.exact_period(amplitude.abs()) / TAU;
    ratio * ratio
}

/// Every timing as a period, in SI units and in order, and the unit that they were taken against.
fn read(
    table: &Table,
    found: &Timings,
    request: &Request,
    findings: &mut Findings,
) -> Result<(Vec<Timing>, Measure), Error> {
    let Timings { against, varied, ref columns, .. } = *found;
    let (unit, is_assumed) = unit_of(against, varied, request.unit.as_deref());
    if varied == Varied::Amplitude && is_assumed && against.heading.measure.is_some() {
        return Err(Error::input(format!("{} is no angle", against.name()))
            .with_help("give the amplitudes in deg or rad"));
    }
    let tick = |column: &Column| match &request.time_unit {
        Some(text) => Measure::named(text)
            .filter(|it| it.quantity == Quantity::Time)
            .map(|it| it.size)
            .ok_or_else(|| {
                Error::input("--time-unit is not a unit of time").with_help("use s or ms")
            }),
        None => {
            let stated = column.heading.measure.or(Heading::new(&column.heading.group, "").measure);
            Ok(stated.filter(|it| it.quantity == Quantity::Time).map_or(1.0, |it| it.size))
        }
    };
    let widths = found
        .other(table, Varied::Amplitude)
        .filter(|it| varied == Varied::Length && it.heading.quantity != Quantity::Position);
    let width = |row: usize| {
        widths.map_or(0.0, |it| it.values[row] * unit_of(it, Varied::Amplitude, None).0.size)
    };
    let (mut timings, mut is_counted) = (Vec::new(), true);
    for column in columns {
        let tick = tick(column)?;
        for (row, (&x, &time)) in against.values.iter().zip(&column.values).enumerate() {
            let swings = request.swings.or(found.swings(table, row));
            is_counted &= swings.is_some();
            let (x, swings, width) = (x * unit.size, swings.unwrap_or(1.0), width(row));
            let timing = Timing {
                x,
                period: time * tick / swings,
                slowing: slowing(if width.is_nan() { 0.0 } else { width }),
                swings,
            };
            let is_sound =
                if varied == Varied::Amplitude { x.abs() < PI } else { x >= 0.0 && x < 1e30 };
            if is_sound && (1e-30..1e30).contains(&timing.period) && timing.slowing.is_finite() {
                timings.push(timing);
            }
        }
    }
    timings.sort_by(|a, b| a.x.total_cmp(&b.x));
    let places = timings.chunk_by(|a, b| a.x == b.x).count();
    if places < 3 {
        return Err(Error::input(format!(
            "the table has periods for {places} values of {}",
            against.name()
        ))
        .with_help("a fit needs 3 or more"));
    }

    if !is_counted && varied == Varied::Length {
        let ratios = timings.iter().map(|it| it.period / (TAU * (it.x / GRAVITY).sqrt()));
        let ratio = quantile(ratios.collect(), 0.5);
        // Two swings on Earth take nearly as long as one on Mars, so a doubt is always owned.
        if let Some(count) =
            USUAL_SWINGS[1..].iter().find(|&&count| (ratio / count - 1.0).abs() < 0.07)
        {
            timings.iter_mut().for_each(|it| (it.period, it.swings) = (it.period / count, *count));
            findings
                .warnings
                .push(format!("took each timing to be of {count} swings; --swings sets that"));
        }
    } else if !is_counted && columns[0].heading.name.trim() != "T" {
        findings.warnings.push("took each timing to be of one swing; --swings sets that".into());
    }
    if !found.is_named {
        let what = ["lengths", "amplitudes", "masses"][varied as usize];
        findings.warnings.push(format!(
            "took {} for {what} and {} for periods; --value, --unit and --time say otherwise",
            against.name(),
            columns[0].name()
        ));
    }
    findings.warnings.extend(columns.iter().chain([&against]).filter_map(|it| it.doubt()));
    findings.notes.extend(
        widths.map(|it| format!("allowed for the width of each swing, from {}", it.name())),
    );
    let names: Vec<String> = columns.iter().map(|it| it.name()).collect();
    let each = if timings[0].swings == 1.0 {
        String::new()
    } else {
        format!(" of {} swings", timings[0].swings)
    };
    findings.read.push(format!(
        "{} against {} in {}{}: {} timings{each}",
        names.join(", "),
        against.name(),
        unit.symbol,
        if is_assumed { " (assumed; --unit sets it)" } else { "" },
        timings.len(),
    ));
    Ok((timings, unit))
}

/// The length, from the request or from a column that keeps to one value; or else gravity.
fn known(table: &Table, found: &Timings, request: &Request) -> Known {
    let column = found
        .other(table, Varied::Length)
        .filter(|it| it.is_constant() && it.heading.measure.is_some());
    let length =
        column.and_then(|it| Some(it.numbers().next()? * unit_of(it, Varied::Length, None).0.size));
    match length.filter(|&it| it > 0.0 && request.length.or(request.gravity).is_none()) {
        Some(length) => Known::Length(length),
        None => Known::of(request),
    }
}

type Fitted = (Vec<Timing>, Line);

/// The figure that is 4π² over the slope, and how far the line's zero is from the ruler's.
fn slope_and_zero(
    line: &Line,
    [name, unit]: [&str; 2],
    [zero, its_unit]: [&str; 2],
) -> [Figure; 2] {
    let [intercept, slope] = line.terms;
    let value = TAU * TAU / slope;
    [
        Figure::new(name, value, Some(line.error([0.0, value / slope])), unit),
        Figure::new(
            zero,
            intercept / slope,
            Some(line.error([1.0 / slope, -intercept / (slope * slope)])),
            its_unit,
        ),
    ]
}

fn against_length(
    timings: &[Timing],
    request: &Request,
    findings: &mut Findings,
) -> Result<Fitted, Error> {
    if request.length.or(request.gravity).is_some() {
        return Err(Error::input("a table against length gives gravity by itself")
            .with_help("leave out --length and --gravity"));
    }
    findings.title = "Period against length".into();
    let (plain, offset) = (Line::fit(timings, [false, true]), Line::fit(timings, [true, true]));
    if offset.terms[1] <= 2.0 * offset.error([0.0, 1.0]) && plain.cost > 4.0 * offset.cost {
        return Err(Error::input("the period does not grow with the length").with_help(
            "name the columns with --value and --time, and what is varied with --unit",
        ));
    }
    let [first, second] =
        [&plain, &offset].map(|it| slope_and_zero(it, ["gravity", "m/s²"], ["length_offset", "m"]));
    let ([mut gravity, _], [with_offset, zero]) = (first, second);
    let is_offset = zero.value.abs() > 3.0 * zero.error.unwrap_or(0.0) && zero.value.abs() > 1e-9;
    if is_offset {
        findings.notes.push("the lengths are all off by length_offset, as when they are not to the bob's centre; gravity allows for that".into());
        findings.figures.extend([with_offset, zero]);
    } else {
        // An offset too small to be seen may still be there.
        let shift = (gravity.value - with_offset.value).abs();
        gravity.error = with_offset.error.map(|error| libm::hypot(error, 0.5 * shift));
        findings.figures.push(gravity);
    }
    if !(0.8..1.25).contains(&(findings.figures[0].value / GRAVITY)) {
        findings.warnings.push("this is not the Earth's gravity; check the unit of length (--unit) and the swings in a timing (--swings)".into());
    }
    Ok((timings.to_vec(), if is_offset { offset } else { plain }))
}

/// The figures of a line with no slope.
fn small_swings(line: &Line, known: Option<Known>) -> Vec<Figure> {
    let square = line.terms[0];
    let share = line.error([1.0 / square, 0.0]);
    let period = Figure::new("period", square.sqrt(), Some(0.5 * share * square.sqrt()), "s");
    [period]
        .into_iter()
        .chain(known.into_iter().flat_map(|it| it.figures(TAU * TAU / square, Some(share))))
        .collect()
}

fn against_amplitude(timings: &[Timing], known: Known, findings: &mut Findings) -> Fitted {
    findings.title = "Period against amplitude".into();
    let slowed: Vec<Timing> =
        timings.iter().map(|it| Timing { slowing: slowing(it.x), ..*it }).collect();
    let (pendulum, level) = (Line::fit(&slowed, [true, false]), Line::fit(timings, [true, false]));
    if (pendulum.cost - level.cost) * (timings.len() - 1) as f64 > CLEAR * level.cost {
        findings.warnings.push("the period does not grow with the amplitude as a pendulum's does; check the unit (--unit)".into());
        findings.figures = small_swings(&level, None);
        return (timings.to_vec(), level);
    }
    // Friction narrows a swing while it is timed, so the slowing may be less than its start implies.
    let excess: Vec<Timing> =
        slowed.iter().map(|it| Timing { x: it.slowing - 1.0, slowing: 1.0, ..*it }).collect();
    let free = Line::fit(&excess, [true, true]);
    let [intercept, slope] = free.terms;
    if (slope - intercept).abs() > 3.0 * free.error([-1.0, 1.0]) + 0.02 * intercept
        && intercept > 0.0
    {
        findings.notes.push(format!(
            "wide swings are slowed {:.0} % as much as a pendulum with no friction is; the period allows for that",
            100.0 * slope / intercept
        ));
        findings.figures = small_swings(&free, Some(known));
        let fitted = |(it, excess): (&Timing, &Timing)| Timing {
            slowing: 1.0 + slope / intercept * excess.x,
            ..*it
        };
        let timings: Vec<Timing> = timings.iter().zip(&excess).map(fitted).collect();
        let line = Line::fit(&timings, [true, false]);
        return (timings, line);
    }
    findings.figures = small_swings(&pendulum, Some(known));
    (slowed, pendulum)
}

fn against_mass(timings: &[Timing], known: Known, findings: &mut Findings) -> Fitted {
    findings.title = "Period against mass".into();
    let spring = Line::fit(timings, [true, true]);
    let [intercept, slope] = spring.terms;
    // A spring's period comes mostly from its load, and a pendulum's not at all.
    if slope > 3.0 * spring.error([0.0, 1.0])
        && slope * timings[timings.len() - 1].x > 0.25 * intercept
    {
        findings.figures.extend(slope_and_zero(
            &spring,
            ["stiffness", "N/m"],
            ["mass_offset", "kg"],
        ));
        return (timings.to_vec(), spring);
    }
    let level = Line::fit(timings, [true, false]);
    findings.notes.push("the period does not depend on the mass as a spring's does, so it was taken for a pendulum's".into());
    findings.figures = small_swings(&level, Some(known));
    (timings.to_vec(), level)
}
