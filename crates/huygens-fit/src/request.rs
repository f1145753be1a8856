//! What to fit, and how to read the data.

use huygens_model::text::{exact, quote};
use huygens_study::{Error, Scene};
use huygens_table::{Column, Series, Table};

use super::MIN_ROWS;
use super::record::Sample;

/// What the data are of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// The free motion of the `spring` system, in any regime and any unit. It needs no guess.
    Spring,
    /// The free motion of the `damped` system, as an angle, its rate, a position or an
    /// acceleration. It needs no guess.
    Pendulum,
    /// A table of periods against length, amplitude or mass; timed counts; or a photogate's log.
    Periods,
    /// A table of amplitudes against a drive's frequency.
    Resonance,
    /// Any system of equations. The scene's settings are known, or the first guess if they are
    /// free.
    System(Box<Scene>),
}

/// A request for a fit. What is left empty is worked out from the data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// What the data are of.
    pub subject: Subject,
    /// The column of times or periods: its heading, words of it, or its number from 1.
    pub time: Option<String>,
    /// The column of values, likewise; or two, as in `x,y`, for a tracked bob.
    pub value: Option<String>,
    /// The unit of the times: `s`, `ms`, `us`, `ns`, `min`, or a frame rate such as `30fps`.
    pub time_unit: Option<String>,
    /// The unit of the values, such as `deg`, `rad/s` or `cm`. For a spring it is only a label.
    pub unit: Option<String>,
    /// Leaves out the rows before this many seconds.
    pub from: Option<f64>,
    /// Leaves out the rows after this many seconds.
    pub to: Option<f64>,
    /// Leaves out the rows that lie far from the model.
    pub robust: bool,
    /// Says that nothing drives a swing that is not seen to die away.
    pub undriven: bool,
    /// A pendulum's length in metres, from which gravity is found.
    pub length: Option<f64>,
    /// Gravity in m/s², from which a pendulum's length is found. It is 9.81 unless given.
    pub gravity: Option<f64>,
    /// The settings of a system that are fitted, beside its start.
    pub free: Vec<String>,
    /// Columns of a system, each with the column of the data that measures it.
    pub matches: Vec<(String, String)>,
    /// How many swings each timing in a table of periods is of.
    pub swings: Option<f64>,
    /// Gives the nearest fit, although the model does not describe the data.
    pub approximate: bool,
    /// The standard errors of stated values, by name: `length`, `gravity`, `swings` or a system's
    /// setting in SI units, and `time_unit` as a share of itself.
    pub errors: Vec<(String, f64)>,
}

impl Request {
    /// A fit to all of the data.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            time: None,
            value: None,
            time_unit: None,
            unit: None,
            from: None,
            to: None,
            robust: false,
            undriven: false,
            length: None,
            gravity: None,
            free: Vec::new(),
            matches: Vec::new(),
            swings: None,
            approximate: false,
            errors: Vec::new(),
        }
    }

    /// Refuses a request that suits no data.
    pub fn check(&self) -> Result<(), Error> {
        let (subject, takes, cure) = match self.subject {
            Subject::Spring => ("a spring", "--from --to --robust --undriven", "fit a pendulum"),
            Subject::Pendulum => (
                "a pendulum",
                "--from --to --robust --undriven --length --gravity",
                "fit the system called damped",
            ),
            Subject::Periods => ("periods", "--length --gravity --swings", "fit a motion"),
            Subject::Resonance => ("a resonance curve", "", "fit a motion"),
            Subject::System(_) => {
                ("a system", "--from --to --robust --free --match", "give a setting as name=value")
            }
        };
        let given = [
            ("--from", self.from.is_some()),
            ("--to", self.to.is_some()),
            ("--robust", self.robust),
            ("--undriven", self.undriven),
            ("--length", self.length.is_some()),
            ("--gravity", self.gravity.is_some()),
            ("--free", !self.free.is_empty()),
            ("--match", !self.matches.is_empty()),
            ("--swings", self.swings.is_some()),
        ];
        if let Some((flag, _)) = given.iter().find(|it| it.1 && !takes.contains(it.0)) {
            let cure = if *flag == "--swings" { "fit periods" } else { cure };
            return Err(Error::input(format!("{flag} means nothing for {subject}"))
                .with_help(format!("leave it out, or {cure}")));
        }
        let sizes =
            [("--length", self.length), ("--gravity", self.gravity), ("--swings", self.swings)];
        for (flag, value) in sizes {
            if let Some(value) = value.filter(|it| !(1e-12..=1e12).contains(it)).map(exact) {
                return Err(Error::input(format!(
                    "{flag} must be from 1e-12 to 1e12, not {value}"
                )));
            }
        }
        if let Some((name, error)) = self.errors.iter().find(|it| !(0.0..f64::MAX).contains(&it.1))
        {
            let (name, error) = (quote(name), exact(*error));
            return Err(Error::input(format!(
                "the error of {name} must be zero or more, not {error}"
            )));
        }
        if self.length.is_some() && self.gravity.is_some() {
            return Err(Error::input("--length and --gravity are both given")
                .with_help("give one, and the fit finds the other"));
        }
        match self.from.unwrap_or(f64::MIN) < self.to.unwrap_or(f64::MAX) {
            true => Ok(()),
            false => Err(Error::input("--from must be a time before --to")),
        }
    }

    /// The times that go with a column.
    pub(super) fn clock<'a>(&self, table: &'a Table, value: &Column) -> Result<&'a Column, Error> {
        match &self.time {
            Some(name) => table.find(name),
            None => table.clock_of(value, &table.clocks(value.sheet, Some(value))),
        }
    }

    /// The first of `columns` against its times, from `from` to `to`, with the column of those.
    pub(super) fn series<'a>(
        &self,
        table: &'a Table,
        columns: &[&Column],
    ) -> Result<(&'a Column, Series), Error> {
        let value = columns[0];
        let time = self.clock(table, value)?;
        if columns.contains(&time) {
            return Err(Error::input(format!("{} is both the time and a signal", time.name()))
                .with_help(table.list()));
        }
        enough(value.values.len(), "the file has")?;
        let mut series = Series::new(time, columns, self.time_unit.as_deref())?;
        let samples = &mut series.samples;
        enough(samples.len(), &format!("{} and {} share", time.name(), value.name()))?;
        let [first, last] = [0, samples.len() - 1].map(|index| exact(samples[index].time));
        let kept = self.from.unwrap_or(f64::MIN)..=self.to.unwrap_or(f64::MAX);
        samples.retain(|sample| kept.contains(&sample.time));
        enough(samples.len(), "--from and --to leave").map_err(|error| {
            error.with_help(format!(
                "a fit needs {MIN_ROWS} or more; the times run from {first} to {last} s"
            ))
        })?;
        Ok((time, series))
    }
}

/// A series as the samples of one signal, unless it does not move or is out of all scale.
pub fn samples(
    series: &Series,
    [time, value]: [&Column; 2],
    signal: usize,
) -> Result<Vec<Sample>, Error> {
    let extent = |part: fn(&Sample) -> f64, samples: &[Sample]| {
        let parts = || samples.iter().map(part);
        parts().fold(f64::MIN, f64::max) - parts().fold(f64::MAX, f64::min)
    };
    let samples: Vec<Sample> =
        series.samples.iter().map(|it| Sample { time: it.time, value: it.value, signal }).collect();
    let (span, range) = (extent(|it| it.time, &samples), extent(|it| it.value, &samples));
    for (extent, name, flag) in [(range, value.name(), "--value"), (span, time.name(), "--time")] {
        if extent == 0.0 {
            return Err(Error::input(format!("{name} is constant, so there is nothing to fit"))
                .with_help(format!("choose another column with {flag}")));
        }
    }
    if !((1e-12..1e15).contains(&span) && (1e-100..1e100).contains(&range)) {
        return Err(Error::input("the times or the values are too large or too small to fit")
            .with_help("save them in a unit that brings them nearer to 1"));
    }
    Ok(samples)
}

fn enough(rows: usize, subject: &str) -> Result<(), Error> {
    if rows >= MIN_ROWS {
        return Ok(());
    }
    Err(Error::input(format!("the record is too short: {subject} {rows} rows of numbers"))
        .with_help(format!(
            "a motion needs {MIN_ROWS} or more; for timed swings, use `fit periods`"
        )))
}
