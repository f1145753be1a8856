//! Several files, or several runs in one: each is fitted, and their figures are combined.

use huygens_model::text::quote;
use huygens_study::Error;
use huygens_table::Table;

use crate::findings::brief;
use crate::solver::student;
use crate::statistics::{mean, spread};
use crate::{Data, Figure, Findings, Request, Subject, periods};

const MAX_RUNS: usize = 200;

type Runs = Vec<(String, Findings)>;

pub fn of_files(request: &Request, files: &[(&str, &Data)]) -> Result<Findings, Error> {
    let (mut runs, mut warnings) = (Runs::new(), Vec::new());
    for &(file, Data(table)) in files {
        let found = of_table(request, table, &mut warnings).map_err(|error| {
            let error = table.unstored.clone().unwrap_or(error);
            if files.len() > 1 { error.within(quote(file)) } else { error }
        })?;
        warnings.extend(table.unstored.iter().map(Error::to_string));
        let file = if files.len() > 1 { file } else { "" }.chars().filter(|c| !c.is_control());
        let file = String::from_iter(file);
        runs.extend(found.into_iter().map(|(run, it)| (joined(&file, &run), it)));
    }
    let mut findings = match runs.len() {
        0 => return Err(Error::input("there are no data to fit")),
        1 => runs.remove(0).1,
        _ => combine(request, runs),
    };
    findings.warnings.extend(warnings);
    Ok(findings)
}

fn joined(outer: &str, inner: &str) -> String {
    [outer, inner].join(if outer.is_empty() || inner.is_empty() { "" } else { ", " })
}

/// A run that cannot be fitted is left out with a warning, unless none can.
fn of_table(request: &Request, table: &Table, warnings: &mut Vec<String>) -> Result<Runs, Error> {
    let whole = |table| Ok(vec![(String::new(), request.fit_run(table)?)]);
    if matches!(request.subject, Subject::Periods | Subject::Resonance) {
        return whole(table);
    }
    if request.time.is_none() && periods::is_table(table) {
        return Err(Error::input("this is a table of periods, not a motion through time")
            .with_help("use `fit periods`, or name a column of times with --time"));
    }
    let numbered = request.time_unit.as_ref().and_then(|unit| table.numbered(unit));
    let table = numbered.as_ref().filter(|_| request.time.is_none()).unwrap_or(table);
    let parts = split(request, table);
    if parts.is_empty() {
        return whole(table);
    }
    if parts.len() > MAX_RUNS {
        return Err(Error::input(format!("the file has over {MAX_RUNS} runs"))
            .with_help("name one with --value, or save fewer"));
    }
    let (mut runs, mut refusals) = (Runs::new(), Vec::new());
    for (name, part) in parts {
        match request.fit_run(&part) {
            Ok(findings) => runs.push((name, findings)),
            Err(error) if error.is_bad_input() => {
                warnings.push(format!("left out the run in {name}: {error}"));
                refusals.push((part.columns[0].values.len(), error.within(name)));
            }
            Err(error) => return Err(error),
        }
    }
    let longest = refusals.into_iter().rev().max_by_key(|it| it.0).map(|it| it.1);
    longest.filter(|_| runs.is_empty()).map_or(Ok(runs), Err)
}

fn split(request: &Request, table: &Table) -> Vec<(String, Table)> {
    let named = request.value.as_ref().or(request.matches.first().map(|it| &it.1));
    // A system's signals may each have a clock, and are still one run.
    let is_open = named.or(request.time.as_ref()).is_none();
    let is_free = !matches!(request.subject, Subject::System(_));
    let abreast = if is_open && is_free { table.runs_abreast() } else { Vec::new() };
    if !abreast.is_empty() {
        return abreast;
    }
    let longest = table.columns.iter().rev().max_by_key(|it| it.values.len());
    let time = match named.and_then(|name| table.find(name).ok()) {
        None if request.time.is_none() => {
            longest.and_then(|it| table.clocks(it.sheet, None).first().copied())
        }
        column => column.or(longest).and_then(|it| request.clock(table, it).ok()),
    };
    time.map_or(Vec::new(), |time| table.runs_below(time))
}

fn combine(request: &Request, runs: Runs) -> Findings {
    let first = &runs[0].1;
    let mut all = Findings {
        model: first.model.clone(),
        title: first.title.clone(),
        curves: first.curves.clone(),
        scene: first.scene.clone(),
        inseparable: first.inseparable.clone(),
        ..Findings::default()
    };
    let is_repeated =
        (1..runs.len()).any(|at| runs[..at].iter().any(|it| it.1.figures == runs[at].1.figures));
    all.notes.extend(
        is_repeated
            .then(|| "two runs are the very same data, so the errors were not reduced".into()),
    );
    // A start, an offset or a residual belongs to its own run.
    let is_shared = |it: &&Figure| match request.subject {
        Subject::System(_) => request.free.contains(&it.name),
        _ => !["offset", "residual"].contains(&&*it.name),
    };
    for figure in first.figures.iter().filter(is_shared) {
        let each = runs.iter().map(|run| run.1.figure(&figure.name).map(|it| (it.value, it.error)));
        let Some(each) = each.collect::<Option<Vec<_>>>() else { continue };
        let measured = each.iter().map(|&(value, error)| Some([value, error?]));
        let Some(measured) = measured.collect::<Option<Vec<_>>>() else {
            all.figures.extend(each.iter().all(|it| *it == each[0]).then(|| figure.clone()));
            continue;
        };
        let ([value, error], is_agreed) = average(&measured);
        if !is_agreed && (all.figures.is_empty() || !request.free.is_empty()) {
            let values = || measured.iter().map(|it| it[0]);
            let [low, high] =
                [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)];
            all.warnings.push(format!(
                "the runs disagree: {} goes from {} to {}, which their errors do not explain, so \
                 the combined error comes from their scatter",
                figure.name,
                brief(low),
                brief(high)
            ));
        }
        let least = measured.iter().map(|it| it[1]).fold(f64::MAX, f64::min);
        let error = if is_repeated || runs.iter().all(|it| it.1.has_common_error) {
            error.max(least)
        } else {
            error
        };
        all.figures.push(Figure { value, error: Some(error), ..figure.clone() });
    }
    for (name, run) in &runs {
        all.read.extend(
            run.read
                .iter()
                .map(|it| if it.contains(name) { it.clone() } else { format!("{name}: {it}") }),
        );
        all.warnings.extend(run.warnings.iter().map(|it| format!("{name}: {it}")));
        all.outliers += run.outliers;
    }
    all.notes.push(format!("the figures combine {} runs; the curves are the first's", runs.len()));
    Findings { runs, ..all }
}

/// The mean of some values with its error, and whether they agree by a test of χ² at about 1 %.
fn average(measured: &[[f64; 2]]) -> ([f64; 2], bool) {
    let least = measured.iter().map(|it| it[1]).fold(f64::MAX, f64::min).max(1e-150);
    let weight = |it: &[f64; 2]| (least / it[1].max(least)) * (least / it[1].max(least));
    let total: f64 = measured.iter().map(weight).sum();
    let centre = measured.iter().map(|it| weight(it) * it[0]).sum::<f64>() / total;
    let off = |it: &[f64; 2]| (it[0] - centre) / least;
    let square: f64 = measured.iter().map(|it| weight(it) * off(it) * off(it)).sum();
    let freedom = (measured.len() - 1) as f64;
    if square < freedom + 2.5 * (2.0 * freedom).sqrt() + 2.0 {
        return ([centre, least * ((square / freedom).max(1.0) / total).sqrt()], true);
    }
    let values = Vec::from_iter(measured.iter().map(|it| it[0]));
    let centre = mean(&values);
    let of_mean = spread(&values, centre) / freedom.sqrt();
    // Runs that lie far apart are of different things, and the error must reach each of them.
    let furthest = values.iter().map(|it| (it - centre).abs()).fold(0.0, f64::max);
    let reach = if furthest > 0.02 * centre.abs() { 0.5 * furthest } else { 0.0 };
    ([centre, (of_mean * student(values.len() - 1).min(2.0)).max(reach)], false)
}
