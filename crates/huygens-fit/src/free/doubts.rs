//! Whether a free motion deserves belief: refusals, notes and warnings.

use huygens_study::Error;

use super::motion::FreeMotion;
use super::reading::{Law, Shape};
use crate::findings::brief;
use crate::known::Known;
use crate::record::{Record, Sample};
use crate::solver::{Noise, Normal};
use crate::statistics::variance;
use crate::verdict::Misfit;

/// The refusal of a record in which the model finds nothing.
pub fn no_motion(is_pendulum: bool) -> Error {
    let model = if is_pendulum { "a pendulum" } else { "a spring" };
    Error::input(format!("no free motion of {model} stands out from the noise")).with_help(
        "look at a plot of the data, then check the columns (--time, --value), keep one release \
         (--from, --to), or drop outliers (--robust)",
    )
}

/// Refuses a fit that noise could have given, or that leaves the period open.
pub fn refuse(motion: Option<FreeMotion>, is_pendulum: bool) -> Result<FreeMotion, Error> {
    let stands_out = |it: &FreeMotion| {
        Misfit::new(&it.solution.fitted.values(), &it.solution.residuals).stands_out()
    };
    let motion = motion.filter(stands_out).ok_or_else(|| no_motion(is_pendulum))?;
    let record = &motion.solution.fitted;
    let (cycles, doubt) =
        (record.span() / motion.period(), motion.period_error() / motion.period());
    let is_bounded = if is_pendulum { cycles > 0.5 && doubt < 0.2 } else { cycles > 0.05 };
    if !(is_bounded && doubt.is_finite()) || is_straight(record, motion.solution.cost) {
        return Err(Error::input("the record shows too little of a swing to give a period")
            .with_help("record for longer, or check the columns (--time, --value)"));
    }
    Ok(motion)
}

/// Whether a straight line does as well as the model, which can imitate one at any period.
fn is_straight(record: &[Sample], cost: f64) -> bool {
    let (mut line, first) = (Normal::dense(2), record[0]);
    record.iter().for_each(|it| line.add(&[1.0, it.time - first.time], it.value - first.value));
    line.cost - line.gain(&line.best()) <= cost.max(1e-13 * line.cost)
}

/// The doubts that the residuals and the period raise.
pub fn warnings(motion: &FreeMotion) -> Vec<String> {
    let (oscillator, record) = (&motion.oscillator, &motion.solution.fitted);
    let cure = match oscillator.is_spring() {
        true => "keep one release (--from, --to), fit a wide swing as a pendulum, or fit a system",
        false => {
            "keep one release (--from, --to, --robust), or fit a system with a drive or more parts"
        }
    };
    let misfit =
        Misfit::new(&record.values(), &motion.solution.residuals).warning("the data", cure);
    let repeat = motion.period() / if oscillator.reading.shape.is_even() { 2.0 } else { 1.0 };
    let earthly = huygens::GRAVITY / oscillator.omega_squared(&motion.solution.unknowns);
    let is_elsewhere = matches!(oscillator.known, Known::Gravity(it) if it != huygens::GRAVITY);
    let doubts = [
        (
            motion.period_error() > 0.1 * motion.period(),
            "the data hardly fix the period: other tunings give much the same curve",
        ),
        (
            repeat < 4.0 * record.typical_step(),
            "there are under four rows a period, so a faster motion would look the same; record \
             at a higher rate",
        ),
        (
            !oscillator.is_spring() && !is_elsewhere && !(1e-3..200.0).contains(&earthly),
            "the period is not that of any usual pendulum; check the unit of time (--time-unit)",
        ),
    ];
    misfit.into_iter().chain(doubts.iter().filter(|it| it.0).map(|it| it.1.into())).collect()
}

/// What to say of how the signal was read: a note, or if there is a doubt a warning.
pub fn reading(
    motion: &FreeMotion,
    is_stated: bool,
    has_length: bool,
) -> (Option<String>, Option<String>) {
    let reading = &motion.oscillator.reading;
    let (taken, rival) = (reading.describe(), rival(motion));
    let is_plain =
        reading.law == Law::Pendulum && matches!(reading.shape, Shape::Angle | Shape::Rate);
    match reading.law {
        _ if rival.is_some() || motion.oscillator.is_spring() || is_plain && is_stated => {
            (None, rival)
        }
        // Gravity is a pendulum's, and this is none or was mislabelled.
        Law::Isochronous if has_length => (
            None,
            Some(format!(
                "the signal fits best as {taken}, so it is no plain pendulum; check the unit \
                 (--unit)"
            )),
        ),
        _ if motion.rivals.is_empty() => (Some(format!("the signal fits best as {taken}")), None),
        _ => {
            let rival = motion.rivals[0].0.describe();
            (
                Some(format!(
                    "took the signal for {taken}; it may be {rival}, and the errors allow for that"
                )),
                None,
            )
        }
    }
}

/// A warning for the rival reading that would change the answer most, if that is by much.
fn rival(motion: &FreeMotion) -> Option<String> {
    let matters = |law: Law, shift: f64| {
        // A camera's perspective or a sensor's tilt changes any scale a little.
        let least = if law == Law::Rescaled { 0.004 } else { 0.001 };
        shift.abs() > (least * motion.period()).max(2.0 * motion.period_error())
    };
    let rivals = motion.rivals.iter().filter(|(rival, shift)| matters(rival.law, *shift));
    let (rival, shift) = rivals.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let taken = &motion.oscillator.reading;
    let cure = match (taken.unit, rival.unit) {
        _ if [taken.shape, rival.shape].contains(&Shape::Height) => {
            "give both with --value x,y".into()
        }
        ("", _) | (_, "") => {
            "state the unit with --unit, or record until the swing has halved".into()
        }
        (taken, other) if taken == other => "name another axis with --value".into(),
        (taken, other) => format!("settle it with --unit {taken} or --unit {other}"),
    };
    Some(format!(
        "took the signal for {}, but it may be {}, with a period of {} s; {cure}",
        taken.describe(),
        rival.describe(),
        brief(motion.period() + shift),
    ))
}

/// A warning if the swing does not die away as a free one must, for then it may be driven.
pub fn steady(motion: &FreeMotion, has_friction: bool) -> Option<String> {
    let solution = &motion.solution;
    let (values, rows) = (solution.fitted.values(), solution.fitted.len());
    let cycles = solution.fitted.span() / motion.period();
    // What the last quarter has lost of the size that the third had.
    let size =
        |values: &[f64], quarter: usize| variance(&values[quarter * rows / 4..][..rows / 4]).sqrt();
    let model: Vec<f64> = values.iter().zip(&solution.residuals).map(|(a, b)| a - b).collect();
    let [seen, foretold] = [&values, &model].map(|it| 1.0 - size(it, 3) / size(it, 2));
    let noise = Noise::of(&solution.residuals[rows / 2..]);
    let levels_off = cycles > 8.0
        && noise.is_patterned()
        && size(&values, 3) > (0.1 * size(&values, 0)).max(4.0 * noise.shock.sqrt())
        && foretold > 0.15 / cycles.sqrt()
        && seen < 0.3 * foretold;
    (levels_off || !has_friction && cycles > 1.0).then(|| {
        "the swing is not seen to die away, so it may be driven, and then this is the drive's \
         period; fit a system with a drive, such as driven, or say --undriven if nothing pushes \
         it"
        .into()
    })
}
