//! Which columns of the data measure which of a system's, and in what units.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use huygens_model::text::quote;
use huygens_study::{Error, Model, Unit};
use huygens_table::{Column, DEGREE, Measure, Quantity, Table};

use crate::record::{Sample, unwrap};
use crate::request::samples;
use crate::statistics::quantile;
use crate::{Request, Source, track};

#[derive(Clone)]
pub struct Matched {
    /// The system's column.
    pub column: String,
    pub unit: Unit,
    /// In the file's unit, of which there are `gain` to the system's.
    pub record: Vec<Sample>,
    pub gain: f64,
    pub is_gain_free: bool,
    /// The times and values that were trimmed away.
    pub left_out: Vec<[f64; 2]>,
    pub source: Source,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Matched {
    /// What `--free` and the report call its gain.
    pub fn gain_name(&self) -> String {
        format!("{}_gain", self.column)
    }

    /// Whether it is an angle or its rate, with no unit.
    pub fn may_be_degrees(&self) -> bool {
        self.source.is_unit_assumed && [Unit::ANGLE, Unit::ANGULAR_VELOCITY].contains(&self.unit)
    }

    /// Whether it is an angle that moves by over a radian a row unless it is in degrees.
    pub fn must_be_degrees(&self) -> bool {
        let steps = self.record.windows(2).map(|pair| (pair[1].value - pair[0].value).abs());
        self.may_be_degrees() && self.unit == Unit::ANGLE && quantile(steps.collect(), 0.75) > 1.0
    }

    pub fn trim(&mut self, kept: &RangeInclusive<f64>) {
        let left_out = self.record.extract_if(.., |sample| !kept.contains(&sample.time));
        self.left_out = left_out.map(|sample| [sample.time, sample.value]).collect();
        self.source.rows = self.record.len();
    }
}

pub fn matched(model: &Model, table: &Table, request: &Request) -> Result<Vec<Matched>, Error> {
    let (named, written) = (pairs(model, table, request), &model.mechanics("fit")?.written);
    let arms = Vec::from_iter(written.coordinates.iter().map(|it| &it.position));
    let is_open = named.is_err()
        && request.matches.is_empty()
        && arms.iter().all(|it| it.unit == Unit::ANGLE);
    let chain = is_open
        .then(|| track::chain(table, &Vec::from_iter(arms.iter().map(|it| &*it.name))))
        .flatten();
    let table = chain.as_ref().unwrap_or(table);
    let pairs = if chain.is_some() { pairs(model, table, request) } else { named }?;
    let mut signals = Vec::<Matched>::new();
    let mut is_unit_used = request.unit.is_none();
    for (index, &(column, data)) in pairs.iter().enumerate() {
        if pairs[..index].iter().any(|other| other.0 == column || other.1 == data) {
            return Err(Error::input(format!("{column} or {} is matched twice", data.name()))
                .with_help("give each column of the system one column of the data"));
        }
        let unit = model.columns()[model.column_index(column)?].unit;
        // One unit may be given for angles and their rates together.
        let asked = request.unit.iter().flat_map(|it| [it.clone(), format!("{it}/s")]);
        let asked = asked.into_iter().find(|text| gain(unit, text, Measure::named(text)).is_some());
        is_unit_used |= asked.is_some();
        let (text, measure) = match &asked {
            Some(text) => (text, Measure::named(text)),
            None => (&data.heading.unit, data.heading.measure),
        };
        let name = format!("{column}_gain");
        let is_gain_free = request.free.contains(&name) && model.setting(&name).is_err();
        let gain = gain(unit, text, measure).or(is_gain_free.then_some(1.0)).ok_or_else(|| {
            let (name, text, unit) = (data.name(), quote(text), unit.symbol());
            Error::input(format!("{name} is in {text}, but {column} is in {unit}")).with_help(
                format!(
                    "match it with another column, say what it is in with --unit, or add \
                 {column}_gain to --free"
                ),
            )
        })?;
        let (time, series) = request.series(table, &[data])?;
        let mut record = samples(&series, [time, data], index)?;
        let symbol = unit.symbol();
        let mut source =
            Source::new([time, data], &series, if text.is_empty() { &symbol } else { text });
        source.is_unit_assumed = text.is_empty() && unit != Unit::NONE;
        if unit == Unit::ANGLE && !is_gain_free {
            unwrap(&mut record, TAU * gain);
            if source.is_unit_assumed {
                unwrap(&mut record, TAU / DEGREE);
            }
        }
        let (mut notes, warnings) = (series.notes, series.warnings);
        notes.extend(chain.as_ref().map(|_| {
            format!(
                "{column} is worked out from the tracked points, as that of arm {} of a chain",
                index + 1
            )
        }));
        signals.push(Matched {
            column: column.into(),
            unit,
            record,
            gain,
            is_gain_free,
            left_out: Vec::new(),
            source,
            notes,
            warnings,
        });
    }
    match is_unit_used {
        true => Ok(signals),
        false => Err(Error::input("--unit suits none of the columns that are matched")
            .with_help("leave it out, or give a unit such as deg or cm")),
    }
}

/// How many of a file's unit make the system's, if they measure the same.
fn gain(unit: Unit, text: &str, measure: Option<Measure>) -> Option<f64> {
    let measure = measure.filter(|measure| measure.size.is_finite());
    if unit == Unit::NONE
        || unit == Unit::ANGLE && measure.is_some_and(|it| it.quantity == Quantity::Angle)
    {
        return Some(measure.map_or(1.0, |measure| 1.0 / measure.size));
    }
    unit.scale(measure.map_or(text, |measure| measure.symbol)).map(|(times, over)| over / times)
}

/// What was asked for. Or else the coordinates, or failing those any columns, that the data have
/// under the same names; or the first coordinate, if there is one signal.
fn pairs<'a>(
    model: &'a Model,
    table: &'a Table,
    request: &'a Request,
) -> Result<Vec<(&'a str, &'a Column)>, Error> {
    let written = &model.mechanics("fit")?.written;
    let first = &*model.columns()[1].name;
    match (&request.value, &request.matches[..]) {
        (Some(_), [_, ..]) => {
            return Err(
                Error::input("--value and --match are both given").with_help("keep --match")
            );
        }
        (Some(name), []) => return Ok(vec![(first, table.find(name)?)]),
        (None, []) => {}
        (None, matches) => {
            return matches.iter().map(|it| Ok((&*it.0, table.find(&it.1)?))).collect();
        }
    }
    let namesake = |name: &'a str| {
        let is_named =
            |it: &&Column| it.heading.name.trim_matches([' ', '_']).eq_ignore_ascii_case(name);
        Some((name, table.find(name).ok().filter(|it| is_named(it) || it.heading.text == name)?))
    };
    let places = written.coordinates.iter().map(|it| &it.position).chain(&written.variables);
    let positions = places.filter_map(|it| namesake(&it.name));
    let others = written.state().map(|it| &*it.name).chain(written.columns.iter().map(|it| &*it.0));
    let time = request.time.as_deref().map(|name| table.find(name)).transpose()?;
    let time = time.or(table.clocks(table.columns[0].sheet, None).first().copied());
    let only = table.columns.iter().filter(|&it| table.columns.len() == 2 && Some(it) != time);
    let choices = [
        positions.collect::<Vec<_>>(),
        others.filter_map(namesake).collect(),
        only.take(1).map(|column| (first, column)).collect(),
    ];
    choices.into_iter().find(|pairs| !pairs.is_empty()).ok_or_else(|| {
        Error::input("no column of the data has the name of one of the system's")
            .with_help(format!("pair them, as in --match {first}=2; {}", table.list()))
    })
}
