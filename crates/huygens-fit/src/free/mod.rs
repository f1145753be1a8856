//! The free motion of a spring or a pendulum, with no starting guess.

mod columns;
mod doubts;
mod figures;
mod friction;
mod motion;
mod oscillator;
mod reading;
mod regression;
mod search;
mod spectrum;
mod stretch;
mod track;
mod trial;

use huygens_study::Error;
use huygens_table::Table;

use super::findings::brief;
use super::known::Known;
use super::record::{Record, Sample, despike};
use super::statistics::is_spread_out;
use super::verdict::many_outliers;
use super::{Curve, Findings, Overlay, Request, Subject};
use columns::Measured;
use friction::Friction;
use motion::FreeMotion;
use oscillator::Oscillator;
use reading::Reading;
use search::Search;
use stretch::Stretch;

pub fn preview(table: &Table, request: &Request) -> Result<Vec<Curve>, Error> {
    let Measured { source, record, .. } = columns::measured(table, request)?;
    Ok(vec![Curve::through_time(&source, &record)])
}

pub fn fit(table: &Table, request: &Request) -> Result<Findings, Error> {
    let measured = columns::measured(table, request)?;
    let known = matches!(request.subject, Subject::Pendulum).then(|| Known::of(request));
    let mended = request.robust.then(|| despike(&measured.record));
    let Stretch { rows, mut motion, warning } =
        stretch::find(mended.as_ref().unwrap_or(&measured.record), |record| {
            identify(&measured, record, known)
        })?;
    let kept = &measured.record[rows.clone()];
    if request.robust {
        motion = doubts::refuse(motion.resist(kept), known.is_some())?;
    }

    let (mut source, mut notes, mut warnings) =
        (measured.source, measured.notes, measured.warnings);
    let (reading, friction) = (motion.oscillator.reading, Friction::of(&motion));
    if known.is_some() && measured.measure.is_none() {
        source.is_unit_assumed = true;
        if !reading.unit.is_empty() {
            source.value_unit = reading.unit.into();
        }
    }
    let (note, doubt) = doubts::reading(&motion, !source.is_unit_assumed, request.length.is_some());
    notes.extend(note);
    warnings.extend(doubt);
    source.rows = kept.len();
    let [start, end] = [0, kept.len() - 1].map(|row| kept[row].time);
    let left_out = [&measured.record[..rows.start], &measured.record[rows.end..]];
    if kept.len() < measured.record.len() {
        let ([start, end], [before, after]) = ([start, end].map(brief), left_out.map(<[_]>::len));
        notes.push(format!(
            "kept the free motion, from {start} to {end} s, and left out {before} rows before it \
             and {after} after"
        ));
    }
    notes.extend(friction.doubt());
    warnings.extend(warning.into_iter().chain(doubts::warnings(&motion)));
    warnings.extend(many_outliers(motion.solution.fitted.len(), kept.len()));
    warnings.extend(doubts::steady(&motion, friction.is_plain).filter(|_| !request.undriven));

    let FreeMotion { oscillator, solution, .. } = &motion;
    let mut scene = oscillator.scene(&solution.unknowns)?;
    scene.set_duration(end - start)?;
    scene.set_rate(kept.rate())?;
    // A spring's scene is in the file's own unit.
    let (offset, gain) = match known {
        Some(_) => (solution.unknowns[oscillator.offset()], reading.gain),
        None => (0.0, 1.0),
    };
    let overlaid = kept.iter().map(|sample| (sample.value - offset) / gain).collect();
    let curve = Curve {
        fit: solution.model.clone(),
        left_out: left_out.concat().iter().map(|sample| [sample.time, sample.value]).collect(),
        overlay: Some(Overlay { column: reading.shape.column().into(), values: overlaid }),
        ..Curve::through_time(&source, kept)
    };
    Ok(Findings {
        model: if known.is_some() { "pendulum" } else { "spring" }.into(),
        title: scene.model().title().into(),
        figures: figures::figures(&motion, &source.value_unit),
        read: vec![source.to_string()],
        notes,
        warnings,
        inseparable: Vec::new(),
        outliers: kept.len() - solution.fitted.len(),
        curves: vec![curve],
        scene: Some((scene, start)),
        free_motion: Some((source, friction.needed())),
    })
}

/// A spring, or with something `known` of it a pendulum.
fn identify(
    measured: &Measured,
    record: &[Sample],
    known: Option<Known>,
) -> Result<FreeMotion, Error> {
    let spring = Oscillator::new(Reading::spring(record), Known::Length(1.0))?;
    let is_moving = is_spread_out(&record.values()) && record.span() > 0.0;
    let search = is_moving.then(|| Search::new(record, &spring));
    let motion = search.and_then(|search| match known {
        None => search.spring().and_then(|it| {
            FreeMotion::polish(&spring, record, it.unknowns, &record.less(&it.model))
        }),
        Some(_) if search.is_noise() => None,
        Some(known) => trial::weigh(measured, &search, known),
    });
    doubts::refuse(motion, known.is_some())
}
