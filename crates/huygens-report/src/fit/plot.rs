//! A fit as a picture: each signal with the model through it, and what that leaves.

use huygens_fit::{Curve, Findings};

use super::summary::{sought, with_error};
use crate::picture::{Figure, Panel, Series, Style, Thinner};

/// With the first two figures that were fitted in its title.
pub fn of_findings(findings: &Findings) -> Figure {
    let sought = sought(findings);
    let ratio = findings.figure("damping_ratio");
    let shown = sought.clone().take(1).chain(ratio).chain(sought.skip(1)).take(2);
    let shown: Vec<String> = shown.map(|it| format!("{} {}", it.name, with_error(it))).collect();
    of_curves(format!("{}: {}", findings.title(), shown.join(", ")), findings.curves())
}

pub fn of_curves(title: String, curves: &[Curve]) -> Figure {
    let x_label = curves.first().map(|curve| curve.across.clone()).unwrap_or_default();
    Figure { title, x_label, panels: curves.iter().flat_map(panels).collect() }
}

fn panels(curve: &Curve) -> Vec<Panel> {
    let against = |values: &[f64]| curve.x.iter().zip(values).map(|(&x, &y)| [x, y]).collect();
    let residuals: Vec<f64> = curve.data.iter().zip(&curve.fit).map(|(a, b)| a - b).collect();
    let panel = |name: &str, series: Vec<Option<Series>>| Panel {
        label: match curve.unit.as_str() {
            unit if name.contains(&format!("({unit})")) || unit.is_empty() => name.to_owned(),
            unit => format!("{name} ({unit})"),
        },
        series: series.into_iter().flatten().collect(),
    };
    let signal = vec![
        series(
            "fit",
            Style::Line,
            if curve.line.is_empty() { against(&curve.fit) } else { curve.line.clone() },
        ),
        series("data", Style::Dots, against(&curve.data)),
        series("left out", Style::Dots, curve.left_out.clone()),
    ];
    let rest = vec![series("residual", Style::Dots, against(&residuals))];
    let mut panels = vec![panel(&curve.name, signal), panel("data − fit", rest)];
    panels.retain(|panel| !panel.series.is_empty());
    panels
}

fn series(name: &str, style: Style, points: Vec<[f64; 2]>) -> Option<Series> {
    let mut thinner = Thinner::new(points.len() as u64, style == Style::Line);
    points.iter().for_each(|&point| thinner.push(point));
    (!points.is_empty()).then(|| Series::new(name, style, thinner.finish()))
}
