//! A table of periods against length, amplitude or mass.

mod columns;
mod heading;
mod laws;
mod line;
mod timings;

pub use columns::is_table;
use huygens_study::Error;
use huygens_table::Table;

use super::findings::brief;
use super::statistics::{robust_spread, spread};
use super::{Curve, Figure, Findings, Request};
use columns::Columns;
use heading::Varied;

pub fn fit(table: &Table, request: &Request) -> Result<Findings, Error> {
    let found = Columns::find(table, request)?;
    if found.is_motion() && request.time.is_none() {
        return Err(Error::input("this is a motion through time, not a table of periods")
            .with_help("use `fit pendulum` or `fit spring`, or name the periods with --time"));
    }
    let (varied, known) = (found.varied.name(), timings::known(&found, request));
    let title = format!("Period against {varied}");
    let mut findings = Findings { model: "periods".into(), title, ..Findings::default() };
    let (timings, unit) = timings::read(&found, request, &mut findings)?;
    let (timings, line) = match found.varied {
        Varied::Length => laws::against_length(&timings, request, &mut findings)?,
        Varied::Amplitude => laws::against_amplitude(&timings, known, &mut findings),
        Varied::Mass => laws::against_mass(&timings, known, &mut findings),
    };

    let names = [format!("{varied} ({})", unit.symbol), "period".into(), "s".into()];
    let curve = Curve::new(names, timings.iter().map(|it| [it.x / unit.size, it.period]));
    let curve = Curve { fit: timings.iter().map(|it| line.period(it)).collect(), ..curve };
    let residuals: Vec<f64> = curve.data.iter().zip(&curve.fit).map(|(a, b)| a - b).collect();
    findings.figures.push(Figure::new("residual", spread(&residuals, 0.0), None, "s"));
    let worst =
        (0..residuals.len()).max_by(|&a, &b| residuals[a].abs().total_cmp(&residuals[b].abs()));
    if let Some(row) = worst.filter(|&row| residuals[row].abs() > 0.04 * curve.data[row]) {
        let place = format!("{} {}", brief(curve.x[row]), unit.symbol);
        findings.warnings.push(match residuals[row].abs() > 3.0 * robust_spread(&residuals) {
            true => format!(
                "a timing at {place} lies far from the rest; check it, or its count of swings"
            ),
            false => {
                "the periods stray from the law by over 4 %; time more swings, or check the columns"
                    .into()
            }
        });
    }
    Ok(Findings { curves: vec![curve], ..findings })
}
