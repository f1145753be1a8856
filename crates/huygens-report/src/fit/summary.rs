//! A fit in words.

use huygens_fit::{Figure, Findings};

use crate::words::{brief, columns};

pub fn summary(findings: &Findings) -> String {
    let read = findings.read().iter().map(|line| format!("Read {line}\n"));
    let rows = findings.figures().iter().flat_map(|figure| {
        let shares = figure.shares.iter().map(|(source, share)| {
            let words = with_error_of(0.0, *share, &figure.unit);
            [format!("  from {source}"), words[words.find('±').unwrap_or(0)..].to_owned()]
        });
        [[figure.name.to_owned(), with_error(figure)]].into_iter().chain(shares)
    });
    let mut text = read.collect::<String>() + &runs(findings) + &columns(rows);
    if findings.outliers() > 0 {
        text += &format!("Outliers left out: {}\n", findings.outliers());
    }
    if let Some(terms) = findings.supported_friction() {
        let is_open =
            findings.notes().iter().any(|note| note.contains("cannot tell which friction"));
        let none = if is_open { "some, but they cannot tell which" } else { "none" };
        let terms = if terms.is_empty() { none.into() } else { terms.join(", ") };
        text += &format!("Friction that the data support: {terms}\n");
    }
    let tuning = |names: &[&str]| {
        let setting = |&name| Some(format!("{name}={}", brief(findings.figure(name)?.value)));
        names.iter().map(setting).collect::<Option<Vec<_>>>().map(|it| it.join(" "))
    };
    let tunings =
        tuning(&["mass", "damping", "stiffness"]).zip(tuning(&["frequency", "damping_ratio"]));
    if let Some((physical, felt)) = tunings {
        text += &format!("Tuning: {physical}\n    or: {felt}\n");
    }
    text + &findings.notes().iter().map(|note| format!("Note: {note}\n")).collect::<String>()
}

/// A row for each run, with the first figures that were sought.
fn runs(findings: &Findings) -> String {
    if findings.runs().is_empty() {
        return String::new();
    }
    let varies =
        |it: &&Figure| findings.runs().iter().any(|run| run.1.figure(&it.name) != Some(it));
    let names = Vec::from_iter(sought(findings).filter(varies).map(|it| it.name.clone()));
    let row = |first: &str, cell: &dyn Fn(&str) -> String| {
        let [a, b, c] = [0, 1, 2].map(|at| names.get(at).map_or(String::new(), |name| cell(name)));
        [first.to_owned(), a, b, c]
    };
    let rows = findings.runs().iter().map(|(run, found)| {
        row(run, &|name| found.figure(name).map(with_error).unwrap_or_default())
    });
    columns([row("run", &str::to_owned)].into_iter().chain(rows)) + "Combined:\n"
}

/// The figures that were fitted, less those that only restate another.
pub(super) fn sought(findings: &Findings) -> impl Iterator<Item = &Figure> + Clone {
    let fitted = findings.figures().iter().filter(|figure| figure.error.is_some());
    fitted.filter(|figure| !["damped_period", "frequency"].contains(&&*figure.name))
}

/// `1.6339 ± 0.0012 s`: two digits of the error, and the value to the same place.
pub fn with_error(figure: &Figure) -> String {
    let Figure { value, unit, .. } = figure;
    let Some(error) = figure.error else { return format!("{} {unit}", brief(*value)) };
    with_error_of(*value, error, unit)
}

fn with_error_of(value: f64, error: f64, unit: &str) -> String {
    match 1.0 - error.log10().floor() {
        places @ 0.0..=12.0 => format!("{value:.0$} ± {error:.0$} {unit}", places as usize),
        _ => format!("{} ± {error:.1e} {unit}", brief(value)),
    }
}
