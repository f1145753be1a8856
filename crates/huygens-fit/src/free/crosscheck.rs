//! Holding a fitted period to the swings themselves, timed with no model.

use std::ops::Range;

use huygens_study::{Choice, Error};

use super::motion::FreeMotion;
use crate::Request;
use crate::cycles::{Cycle, cycles, median_period};
use crate::findings::brief;
use crate::record::{Record, Sample};
use crate::solver::{Noise, student};
use crate::statistics::{mean, quantile, robust_spread};

/// Swings that differ from the model's by more than this share have no one period.
const MOST: f64 = 0.03;

/// Widens the motion's error to cover the swings of the `record`, of which some `rows` were fitted,
/// and says so, and whether it is by much. If they are too far off for that, it asks which are meant.
pub fn check(
    motion: &mut FreeMotion,
    record: &[Sample],
    rows: &Range<usize>,
    request: &Request,
) -> Result<Option<(String, bool)>, Error> {
    let is_patterned = Noise::of(&motion.solution.residuals).is_patterned();
    if rows.len() == record.len() && !is_patterned {
        return Ok(None);
    }
    let kept = &record[rows.clone()];
    let model = kept.iter().zip(&motion.solution.model).map(|(it, &value)| Sample { value, ..*it });
    let (seen, fitted) = (cycles(record), cycles(&Vec::from_iter(model)));
    let times = kept[0].time..=kept[kept.len() - 1].time;
    let (inside, mut outside): (Vec<Cycle>, Vec<Cycle>) = seen
        .iter()
        .partition(|it| times.contains(&it.from) && times.contains(&(it.from + it.period)));

    let halves = if motion.oscillator.reading.shape.is_even() { 2.0 } else { 1.0 };
    let own = if fitted.is_empty() { motion.period() / halves } else { median_period(&fitted) };
    let (swings, widest) =
        (kept.span() / own, inside.iter().map(|it| it.width).fold(0.0, f64::max));
    outside.retain(|it| it.width > 0.5 * widest);
    let is_rivalled = outside.len() as f64 >= (0.5 * swings).max(3.0);
    let apart = if is_rivalled { (median_period(&outside) / own - 1.0).abs() } else { 0.0 };
    // A pendulum's wider swings are slower, so only a scrap is held to those that were left out.
    let is_slowed =
        !motion.oscillator.is_spring() && (1.0..1.2).contains(&(median_period(&outside) / own));
    let apart = if swings < 4.0 || apart > MOST && !is_slowed { apart } else { 0.0 };
    let off = apart.max(if is_patterned { drift(&inside, &fitted) } else { 0.0 });

    if off > MOST && !request.approximate {
        return Err(ask(&seen, halves, motion.period()));
    }
    let ends = ends(&seen).map(|it| (halves * it / motion.period() - 1.0).abs());
    let off = if off > MOST { off.max(ends[0]).max(ends[1]) } else { off };
    let reach = off * motion.period();
    let is_wider = reach > 2.0 * motion.period_error();
    motion.least_error = motion.least_error.max(0.5 * reach);
    let said = format!(
        "the period drifts by up to {} % from the model's, and the errors allow for that",
        rough(100.0 * off)
    );
    Ok(is_wider.then_some((said, off > 0.005)))
}

/// The most, as a share, by which a third of the swings are clearly slower or quicker than fitted.
fn drift(seen: &[Cycle], fitted: &[Cycle]) -> f64 {
    let excess = |it: &Cycle| {
        let near =
            fitted.get(fitted.partition_point(|other| other.from < it.from - 0.25 * it.period))?;
        (near.from < it.from + it.period).then(|| it.period / near.period - 1.0)
    };
    let excesses = Vec::from_iter(seen.iter().filter_map(excess));
    let scatter = robust_spread(&Vec::from_iter(excesses.windows(3).map(|it| it[2] - it[0])));
    let of_part = |part: &[f64]| {
        let middle = quantile(part.to_vec(), 0.5);
        let near =
            Vec::from_iter(part.iter().copied().filter(|it| (it - middle).abs() <= 4.0 * scatter));
        // The errors of neighbouring swings cancel, but at the ends and where one is missing.
        let error = scatter * ((2 + part.len() - near.len()) as f64).sqrt() / near.len() as f64;
        Some(mean(&near).abs())
            .filter(|&it| it > 4.0 * student(excesses.len() / 3) * error)
            .unwrap_or(0.0)
    };
    let thirds = excesses.chunks(excesses.len().div_ceil(3).max(2));
    thirds.filter(|part| part.len() > 1).map(of_part).fold(0.0, f64::max)
}

/// The periods of the first few swings and of the last.
fn ends(seen: &[Cycle]) -> [f64; 2] {
    let few = seen.len().div_ceil(8);
    [&seen[..few], &seen[seen.len() - few..]].map(median_period)
}

fn ask(seen: &[Cycle], halves: f64, fitted: f64) -> Error {
    let [early, late] = ends(seen);
    let [first, last] = [early, late].map(|it| rough(halves * it));
    // Either end is offered if it has two swings that keep to its period.
    let is_near = |it: &Cycle, period: f64| (it.period / period - 1.0).abs() < MOST;
    let before = seen.iter().take_while(|it| is_near(it, early)).count();
    let after = seen.iter().rev().take_while(|it| is_near(it, late)).count();
    let choices = [
        (3..seen.len())
            .contains(&before)
            .then(|| Choice::new("--to", brief(seen[before - 1].from + early), "the first swings")),
        (3..seen.len()).contains(&after).then(|| {
            Choice::new("--from", brief(seen[seen.len() - after].from), "the last swings")
        }),
        Some(Choice::new("--approximate", "", "one period, with an error that covers the change")),
    ];
    let seen = match (early / late - 1.0).abs() > MOST {
        true => format!("the period changes, from {first} s at first to {last} s at last"),
        false => {
            format!("the swings last about {first} s, but the best fit has {} s", rough(fitted))
        }
    };
    let question = format!(
        "{seen}, so the model does not describe them: the motion may be nonlinear, driven or \
         of several parts"
    );
    Error::ask(question, choices.into_iter().flatten())
}

fn rough(value: f64) -> String {
    brief(format!("{value:.2e}").parse().unwrap_or(value))
}
