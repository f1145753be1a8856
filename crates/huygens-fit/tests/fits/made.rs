//! Making records, and judging what is found in them.

use std::f64::consts::TAU;
use std::fmt::Write;

use fastrand::Rng;
use huygens_fit::{Data, Findings, Request, Subject};
use huygens_study::{Choice, Error, Scene};

pub type Rows = Vec<[f64; 2]>;

/// One column of a run.
pub fn record(system: &str, settings: &str, column: &str, [duration, rate]: [f64; 2]) -> Rows {
    let mut scene = Scene::new(system).unwrap();
    scene.assign(settings.split(' ')).unwrap();
    scene.set_duration(duration).unwrap();
    scene.set_rate(rate).unwrap();
    replay(&scene, column)
}

pub fn replay(scene: &Scene, column: &str) -> Rows {
    let index = scene.model().column_index(column).unwrap();
    scene.run().unwrap().map(Result::unwrap).map(|row| [row[0], row[index]]).collect()
}

pub fn gaussian(random: &mut Rng) -> f64 {
    (-2.0 * libm::log(1.0 - random.f64())).sqrt() * libm::cos(TAU * random.f64())
}

/// Adds noise of this size, of which each row keeps the share `memory` from the one before.
pub fn disturb(mut rows: Rows, size: f64, memory: f64, random: &mut Rng) -> Rows {
    let mut noise = gaussian(random);
    for row in &mut rows {
        noise = memory * noise + (1.0 - memory * memory).sqrt() * gaussian(random);
        row[1] += size * noise;
    }
    rows
}

pub fn file(heading: &str, rows: &[[f64; 2]]) -> Vec<u8> {
    let mut text = format!("t (s),{heading}\n");
    rows.iter().for_each(|[t, value]| writeln!(text, "{t:?},{value:?}").unwrap());
    text.into_bytes()
}

/// Adds white noise.
pub fn noisy(rows: Rows, size: f64, seed: u64) -> Rows {
    disturb(rows, size, 0.0, &mut Rng::with_seed(seed))
}

pub fn mapped(rows: &[[f64; 2]], change: impl Fn(f64) -> f64) -> Rows {
    rows.iter().map(|&[t, value]| [t, change(value)]).collect()
}

/// Signals that share their times.
pub fn data(signals: &[(&str, &Rows)]) -> Data {
    let part = |rows: &Rows, at: usize| rows.iter().map(|row| row[at]).collect::<Vec<f64>>();
    let mut columns = vec![("t (s)", part(signals[0].1, 0))];
    columns.extend(signals.iter().map(|(heading, rows)| (*heading, part(rows, 1))));
    Data::from_columns(columns.iter().map(|(heading, values)| (*heading, &values[..]))).unwrap()
}

pub fn request(subject: Subject, change: impl FnOnce(&mut Request)) -> Request {
    let mut request = Request::new(subject);
    change(&mut request);
    request
}

/// The fit of a pendulum that is 1 m long.
pub fn pendulum(heading: &str, rows: &Rows) -> Result<Findings, Error> {
    request(Subject::Pendulum, |it| it.length = Some(1.0)).fit(&data(&[(heading, rows)]))
}

/// How many standard errors a figure lies from the truth.
pub fn miss(findings: &Findings, name: &str, truth: f64) -> f64 {
    let figure = findings.figure(name).unwrap();
    (figure.value - truth).abs() / figure.error.unwrap()
}

/// Within four standard errors of the truth, which are under this share of it; and with no warning.
#[track_caller]
pub fn assert_sure(findings: &Findings, name: &str, truth: f64, share: f64) {
    let figure = findings.figure(name).unwrap();
    let is_right = miss(findings, name, truth) < 4.0 && figure.error.unwrap() < share * truth.abs();
    let said = (findings.notes(), findings.warnings());
    assert!(is_right && findings.warnings().is_empty(), "{figure:?} is not {truth}: {said:?}");
}

#[track_caller]
pub fn assert_says(lines: &[String], words: &str) {
    assert!(lines.iter().any(|line| line.contains(words)), "no '{words}' in {lines:?}");
}

/// The options that a question offers, as in `--unit cm --swings 10`.
#[track_caller]
pub fn choices(outcome: Result<Findings, Error>) -> Vec<String> {
    let error = outcome.map(|it| it.figures()[0].clone()).unwrap_err();
    assert!(error.is_bad_input() && !error.choices().is_empty(), "{error}");
    let words = |it: &Choice| {
        Vec::from_iter(it.options.iter().map(|(flag, value)| format!("{flag} {value}")))
    };
    error.choices().iter().map(|it| words(it).join(" ").trim_end().into()).collect()
}

/// A·e^(−βt)·cos(2πt/T), for a minute at 25 rows a second.
pub fn ring(amplitude: f64, period: f64, decay: f64) -> Rows {
    let at = |t: f64| [t, amplitude * libm::exp(-decay * t) * libm::cos(TAU * t / period)];
    (0..1500).map(|row| at(f64::from(row) / 25.0)).collect()
}

pub fn fit_file(bytes: &[u8], request: &Request) -> Result<Findings, Error> {
    request.check()?;
    request.fit(&Data::read(bytes)?)
}

/// The scene's column that was measured, and the data as that column has them.
pub fn overlay(findings: &Findings) -> (&str, &[f64]) {
    findings.curves()[0].overlay.as_ref().map(|it| (&*it.column, &it.values[..])).unwrap()
}
