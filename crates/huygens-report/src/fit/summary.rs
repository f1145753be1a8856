//! A fit in words.

use huygens_fit::{Figure, Findings};

use crate::words::{brief, columns};

pub fn summary(findings: &Findings) -> String {
    let read = findings.read().iter().map(|line| format!("Read {line}\n"));
    let rows = findings.figures().iter().map(|figure| [figure.name.to_owned(), with_error(figure)]);
    let mut text = read.collect::<String>() + &columns(rows);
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

/// `1.6339 ± 0.0012 s`: two digits of the error, and the value to the same place.
pub fn with_error(figure: &Figure) -> String {
    let Figure { value, unit, .. } = figure;
    let Some(error) = figure.error else { return format!("{} {unit}", brief(*value)) };
    match 1.0 - error.log10().floor() {
        places @ 0.0..=12.0 => format!("{value:.0$} ± {error:.0$} {unit}", places as usize),
        _ => format!("{} ± {error:.1e} {unit}", brief(*value)),
    }
}
