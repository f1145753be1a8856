//! Values with their units and ranges, as `parameter` and `coordinate` lines give them.

use std::collections::HashMap;
use std::f64::consts::PI;

use super::formula::Formula;
use super::reader::{Reader, Span};
use crate::graph::Graph;
use crate::text::quote;
use crate::unit::split_quotient;
use crate::{Error, MAX_NODES, Quantity, Unit};

/// What a value is of, which decides its range when none is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Parameter,
    State,
}

/// Reads `VALUE [in A..B]`. A bare value has the unit `implied`.
pub fn read(reader: &mut Reader, name: &str, implied: Unit, kind: Kind) -> Result<Quantity, Error> {
    let rest = reader.rest();
    let before_range = |(at, _): &(usize, &str)| {
        rest[..*at].ends_with(char::is_whitespace)
            && !rest[at + 2..].starts_with(char::is_alphabetic)
    };
    let ends = [rest.find(','), rest.match_indices("in").find(before_range).map(|it| it.0)];
    let whole = *reader;
    let (text, span) = reader.take(ends.into_iter().flatten().min().unwrap_or(rest.len()));
    let is_plain = split_quotient(&text.replace('−', "-"))
        .is_some_and(|it| it.1.is_empty() || Unit::of(it.1).is_some());
    let worked_out = if is_plain { None } else { work_out(whole.up_to(span.1)) };
    let text = worked_out.as_deref().unwrap_or(text);
    let written = text.replace('−', "-");
    let suffix = split_quotient(&written).map_or("", |(_, suffix)| suffix);
    let unit = if suffix.is_empty() { Some(implied) } else { Unit::of(suffix) };
    let unit = unit.ok_or_else(|| {
        let cure = "a value is a number with m, cm, mm, kg, g, s, ms, deg, rad, N, J or Hz, or such \
                    as N*s/m or m/s2; for a formula, use let";
        reader.refuse(span, format!("{} is not a unit", quote(suffix)), cure)
    })?;
    let value = unit.parse(name, text).map_err(|error| reader.blame(span, error))?;
    if reader
        .rest()
        .strip_prefix(',')
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    {
        return Err(reader.refuse(
            span,
            "this number has a comma",
            "write 1.5 or 1500, with no comma",
        ));
    }
    let mut quantity = usual(name, unit, value, kind);
    if reader.eat_word("in") {
        let range = reader.take_while(|c| c != ',');
        quantity.range = read_range(reader, range, &quantity, suffix)?;
        quantity.is_ranged = true;
    }
    Ok(quantity)
}

/// A value that is arithmetic, such as a `for` line makes of `0.1*i m`, as one number and its unit.
fn work_out(mut reader: Reader) -> Option<String> {
    let (graph, is_angle) = (&mut Graph::with_limit(MAX_NODES), reader.rest().contains("deg"));
    let id = Formula { reader: &mut reader, graph, names: &HashMap::new(), depth: 0 }.sum().ok()?;
    let unit = if is_angle { "rad" } else { reader.rest() };
    Some(format!("{:e}{unit}", graph.as_number(id).filter(|it| it.is_finite())?))
        .filter(|_| reader.rest().is_empty() || (!is_angle && Unit::of(unit).is_some()))
}

/// A quantity with the range that it has unless it is given one.
pub fn usual(name: &str, unit: Unit, value: f64, kind: Kind) -> Quantity {
    let twice = (2.0 * value).clamp(-1e300, 1e300);
    let range = match kind {
        _ if unit == Unit::ANGLE => [-PI, PI],
        _ if value == 0.0 => [-1.0, 1.0],
        Kind::State => [-twice.abs(), twice.abs()],
        Kind::Parameter => [twice.min(0.0), twice.max(0.0)],
    };
    Quantity { name: name.into(), unit, value, range, is_ranged: false, help: String::new() }
}

fn read_range(
    reader: &Reader,
    (text, span): (&str, Span),
    of: &Quantity,
    suffix: &str,
) -> Result<[f64; 2], Error> {
    let refuse = |cause: &str| reader.refuse(span, cause, "write in A..B, with A less than B");
    let ends = text.split_once("..").filter(|(_, to)| !to.starts_with('.'));
    let (from, to) = ends.ok_or_else(|| refuse("this is not a range"))?;
    let end = |text: &str| {
        let is_bare =
            split_quotient(&text.trim().replace('−', "-")).is_some_and(|it| it.1.is_empty());
        let text = format!("{} {}", text.trim(), if is_bare { suffix } else { "" });
        of.unit.parse(&of.name, text.trim_end()).map_err(|error| reader.blame(span, error))
    };
    let range = [end(from)?, end(to)?];
    if range[0] < range[1] { Ok(range) } else { Err(refuse("this range is empty")) }
}
