//! Any system, fitted from the settings that it is given.

mod answer;
mod doubts;
mod guesses;
mod report;
mod separability;
mod shooting;
mod signals;
mod survey;

use huygens_model::text::unknown;
use huygens_study::internal::Settings;
use huygens_study::{Error, Scene, Unit};
use huygens_table::{DEGREE, Table};

use super::findings::brief;
use super::record::{Record, Sample, despike};
use super::solver::{Equations, Free, Problem, Solution};
use super::statistics::amplitude;
use super::weigh::standing;
use super::{Curve, Findings, MIN_ROWS, Request};
use answer::Answer;
use guesses::Reading;
use signals::{Matched, matched};
use survey::Survey;

/// What `--free` calls the phase of a drive, unless the system has a setting of that name.
const PHASE: &str = "drive_phase";

pub fn preview(scene: &Scene, table: &Table, request: &Request) -> Result<Vec<Curve>, Error> {
    let signals = matched(scene.model(), table, request)?;
    Ok(signals.iter().map(|it| Curve::through_time(&it.source, &it.record)).collect())
}

pub fn fit(scene: &Scene, table: &Table, request: &Request) -> Result<Findings, Error> {
    let mut signals = matched(scene.model(), table, request)?;
    scene.run().map_err(Error::blame_input)?;
    let note = trim(&mut signals);
    let origin = origin(&signals);
    let surveyed = |mend| survey(&signals, mend);
    let (raw, mended) = (surveyed(<[_]>::to_vec), request.robust.then(|| surveyed(despike)));
    let survey = mended.as_ref().unwrap_or(&raw);

    let readings = readings(scene.settings(), &signals, request, origin)?;
    let answers =
        guesses::solve(&readings, survey).into_iter().filter_map(|(reading, shooting)| {
            let problem = Problem { record: &raw.record, ..shooting.problem };
            let solve = if request.robust { Solution::robust } else { Solution::plain };
            let solution = solve(&problem, shooting.estimate.unknowns)?;
            let (mut residuals, all) = (Vec::new(), survey.record.less(&solution.model));
            for (signal, scale) in survey.scales.iter().enumerate() {
                residuals.extend(survey.record.select(signal, &all).iter().map(|it| it / scale));
            }
            Some((Answer { reading, problem, solution, survey, origin }, residuals))
        });
    let mut answers = standing(answers.collect(), |it| &it.1, 1e-12).into_iter().map(|it| it.0);
    let answer = answers.next().ok_or_else(doubts::no_motion)?;
    let mut findings = answer.findings(scene, signals, &Vec::from_iter(answers))?;
    findings.notes.splice(..0, note);
    Ok(findings)
}

fn origin(signals: &[Matched]) -> f64 {
    signals.iter().map(|it| it.record[0].time).fold(f64::INFINITY, f64::min)
}

fn survey(signals: &[Matched], mend: fn(&[Sample]) -> Vec<Sample>) -> Survey {
    let origin = origin(signals);
    let from_origin = |it: Sample| Sample { time: it.time - origin, ..it };
    Survey::new(
        signals.iter().map(|it| mend(&it.record).into_iter().map(from_origin).collect()).collect(),
    )
}

/// Leaves out what comes before a release or after a catch, and says so.
fn trim(signals: &mut [Matched]) -> Option<String> {
    let [from, to] = survey(signals, <[_]>::to_vec).released().map(|time| origin(signals) + time);
    let kept = |it: &Matched| it.record.iter().filter(|it| (from..=to).contains(&it.time)).count();
    if signals.iter().any(|it| kept(it) < MIN_ROWS)
        || signals.iter().all(|it| kept(it) == it.record.len())
    {
        return None;
    }
    signals.iter_mut().for_each(|signal| signal.trim(&(from..=to)));
    let record = &signals[0].record;
    let [from, to] = [0, record.len() - 1].map(|row| brief(record[row].time));
    Some(format!("kept the motion from {from} to {to} s, since it is held still before or after"))
}

/// The data as their headings have them, or in degrees; with the drive on their clock, or not.
fn readings(
    settings: &Settings,
    signals: &[Matched],
    request: &Request,
    origin: f64,
) -> Result<Vec<Reading>, Error> {
    let (mechanics, parameters) = (settings.mechanics(), settings.parameters());
    let period = mechanics.period(settings).map(f64::abs).filter(|period| period.is_normal());
    let (free, is_phase_free) = free(settings, &request.free, period.is_some())?;
    let start = mechanics.starts.iter().map(|slot| slot.map_or(0.0, |slot| settings.values[slot]));
    let given: Vec<f64> = start.chain(free.iter().map(|it| parameters[it.index])).collect();
    let columns: Vec<&str> = signals.iter().map(|it| &*it.column).collect();
    let equations = Equations::new(&mechanics.written, parameters, free, &columns)?;

    let clocks = match period.is_some() && equations.is_driven {
        true if is_phase_free => vec![None],
        true => vec![Some(origin), None],
        false => vec![Some(origin)],
    };
    // A swing of under a third of a degree is seldom measured.
    let is_wide = |it: &Matched| it.may_be_degrees() && amplitude(&it.record.values()) > 0.3;
    let radians = (!signals.iter().any(Matched::must_be_degrees)).then_some(false);
    let units = radians.into_iter().chain(signals.iter().any(is_wide).then_some(true));
    let reading = |is_in_degrees: bool, clock| {
        let gain = |it: &Matched| {
            if is_in_degrees && it.may_be_degrees() { 1.0 / DEGREE } else { it.gain }
        };
        Reading {
            equations: equations.with_clock(clock),
            gains: signals.iter().map(gain).collect(),
            is_in_degrees,
            given: given.clone(),
            angles: signals.iter().map(|it| it.unit == Unit::ANGLE).collect(),
            period,
        }
    };
    Ok(units.flat_map(|unit| clocks.iter().map(move |&clock| reading(unit, clock))).collect())
}

/// The parameters among some `names`, and whether the drive's phase is one of those.
fn free(
    settings: &Settings,
    names: &[String],
    has_drive: bool,
) -> Result<(Vec<Free>, bool), Error> {
    let (known, mut free, mut is_phase_free) =
        (settings.model.settings(), Vec::<Free>::new(), false);
    for name in names {
        match known.iter().position(|setting| setting.name == *name) {
            // The start is always fitted.
            Some(index) if known[index].is_start || free.iter().any(|it| it.index == index) => {}
            Some(index) => {
                let ([low, high], value) = (known[index].range, settings.values[index]);
                let is_positive = low > 0.0 && value > 0.0;
                let is_signed = low < 0.0 || value < 0.0;
                let floor = (!is_signed).then_some(if is_positive { 0.2 } else { 0.0 });
                free.push(Free { index, floor, size: value.abs().max(0.1 * (high - low).abs()) });
            }
            None if name == PHASE && has_drive => is_phase_free = true,
            None => {
                let parameters = known.iter().filter(|it| !it.is_start).map(|it| &*it.name);
                return Err(unknown(
                    "setting to free called",
                    name,
                    parameters.chain(has_drive.then_some(PHASE)),
                ));
            }
        }
    }
    Ok((free, is_phase_free))
}
