//! Finding the free motion in a record that also has rest, hands or gaps.
//!
//! If one motion does not explain it all, a core of regular swings is fitted. What is kept is as
//! much as that fit goes on to foretell, on either side.

use std::ops::Range;

use huygens_study::Error;

use super::motion::FreeMotion;
use super::spectrum::strongest_tone;
use crate::MIN_ROWS;
use crate::findings::brief;
use crate::record::{Record, Sample};
use crate::statistics::{amplitude, quantile, robust_spread, spread, variance};
use crate::verdict::Misfit;

type Rows = Range<usize>;

pub struct Stretch {
    pub rows: Rows,
    pub motion: FreeMotion,
    pub warning: Option<String>,
}

/// A gap of up to `harmless` seconds loses no count of the swings.
pub fn find(
    record: &[Sample],
    harmless: f64,
    identify: impl Fn(&[Sample]) -> Result<FreeMotion, Error>,
) -> Result<Stretch, Error> {
    let moving = moving(record);
    let Stretch { rows, motion, warning } = within(&record[moving.clone()], harmless, identify)?;
    Ok(Stretch { rows: shifted(rows, moving.start), motion, warning })
}

fn within(
    record: &[Sample],
    harmless: f64,
    identify: impl Fn(&[Sample]) -> Result<FreeMotion, Error>,
) -> Result<Stretch, Error> {
    let (all, gap) = (0..record.len(), Gap::find(record, harmless));
    let burst = gap.as_ref().map_or(all.clone(), |gap| gap.burst.clone());
    let is_sure =
        |motion: &FreeMotion| gap.as_ref().is_none_or(|gap| gap.is_bridged(record, motion));
    let whole = identify(record).map(|motion| (is_sure(&motion), motion));
    let as_whole = |(is_sure, mut motion): (bool, FreeMotion)| {
        let warning = gap.as_ref().filter(|_| !is_sure).map(|gap| {
            let one_cycle = motion.period() * motion.period() / (gap.times[1] - gap.times[0]);
            motion.least_error = motion.least_error.max(one_cycle);
            gap.warning("so the errors allow for one more or fewer")
        });
        Stretch { rows: all.clone(), motion, warning }
    };
    if whole.as_ref().is_ok_and(|(is_sure, motion)| *is_sure && is_even(motion)) {
        return whole.map(as_whole);
    }

    let Some((core, seed)) = seed(record, &burst, &identify) else { return whole.map(as_whole) };
    let (mut rows, mut motion) = grow(record, core.clone(), seed.clone(), &all);
    let crosses = |rows: &Rows| rows.start < burst.start || rows.end > burst.end;
    if crosses(&rows) && !is_sure(&motion) {
        (rows, motion) = grow(record, core.clone(), seed, &burst);
    }
    if let Ok((true, whole)) = whole {
        let residuals = &whole.solution.residuals;
        let outside = spread(&[&residuals[..rows.start], &residuals[rows.end..]].concat(), 0.0);
        // A short stretch may fit well by chance.
        let most = (1.0 + record.len() as f64 / rows.len() as f64) * motion.misfit();
        let is_as_good = whole.misfit() <= most && (rows == all || outside * outside <= 4.0 * most);
        if is_as_good || is_one_swing(record, &rows, &whole) {
            return Ok(as_whole((true, whole)));
        }
    }
    // A swing or two fit well whatever the model, so all the swings come first if they fit at all.
    let is_scrap = record[rows.clone()].span() < 4.0 * motion.period()
        && other_motion(record, &rows).is_some();
    let is_fair = |it: &FreeMotion| it.misfit() < 0.06 * variance(&it.solution.fitted.values());
    if let Some(all) =
        is_scrap.then(|| identify(&record[burst.clone()]).ok()).flatten().filter(is_fair)
    {
        (rows, motion) = (burst.clone(), all);
    } else if rows != core {
        // More rows may tell the readings apart where the core could not.
        let again = identify(&record[rows.clone()]).ok();
        let again = again
            .filter(|it| it.misfit() < 1.1 * motion.misfit() && (!crosses(&rows) || is_sure(it)));
        motion = again.unwrap_or(motion);
    }
    let warning = match &gap {
        Some(gap) if !crosses(&rows) => Some(gap.warning("so one side of it was fitted")),
        _ => other_motion(record, &rows),
    };
    Ok(Stretch { rows, motion, warning })
}

/// Whether many swings outside the `rows` are the same motion, if not so pure: a `whole` fit stays
/// near each of them, as it would not near a hand or after a push.
fn is_one_swing(record: &[Sample], rows: &Rows, whole: &FreeMotion) -> bool {
    let (length, residuals) =
        (((whole.period() / record.typical_step()) as usize).max(4), &whole.solution.residuals);
    let mut swings = record.chunks_exact(length).zip(residuals.chunks_exact(length));
    let floor = 2.0 * robust_spread(residuals);
    record.len() - rows.len() > 8 * length
        && Misfit::new(&record.values(), residuals).share < 0.2
        && swings.all(|(swing, off)| {
            spread(off, 0.0) < (0.35 * variance(&swing.values()).sqrt()).max(floor)
        })
}

/// Rows within a burst that are surely one free motion, and their fit.
fn seed(
    record: &[Sample],
    burst: &Rows,
    identify: &impl Fn(&[Sample]) -> Result<FreeMotion, Error>,
) -> Option<(Rows, FreeMotion)> {
    let fit = |rows: Rows| {
        let is_part = (MIN_ROWS..record.len()).contains(&rows.len());
        is_part.then(|| identify(&record[rows.clone()]).ok().map(|motion| (rows, motion))).flatten()
    };
    let share = |(rows, motion): &(Rows, FreeMotion)| {
        motion.misfit() / variance(&record[rows.clone()].values())
    };
    let cores = [regular(&record[burst.clone()]), Some(released(&record[burst.clone()]))];
    let mut cores = cores.into_iter().flatten().filter_map(|core| fit(shifted(core, burst.start)));
    let seed = cores.find(|seed| share(seed) < 0.1).or_else(|| fit(burst.clone()))?;
    // A push in time with the swing leaves it regular, but spoils one half at most.
    let (Range { start, end }, motion) = &seed;
    let is_spoilt = share(&seed) > 0.002
        && !is_even(motion)
        && record[*start..*end].span() > 6.0 * motion.period();
    let halves = [*start..start.midpoint(*end), start.midpoint(*end)..*end];
    let halves = halves.into_iter().filter(|_| is_spoilt).filter_map(fit);
    let clean = halves.filter(|half| half.1.misfit() < motion.misfit() / 16.0 && is_even(&half.1));
    Some(clean.min_by(|a, b| share(a).total_cmp(&share(b))).unwrap_or(seed))
}

fn shifted(rows: Rows, by: usize) -> Rows {
    rows.start + by..rows.end + by
}

/// The rows less any long run of one value at either end.
fn moving(record: &[Sample]) -> Rows {
    let runs: Vec<usize> = record.chunk_by(|a, b| a.value == b.value).map(<[_]>::len).collect();
    let [first, inner @ .., last] = &runs[..] else { return 0..record.len() };
    let usual = quantile(inner.iter().map(|&run| run as f64).collect(), 0.9) as usize;
    let [before, after] = [*first, *last].map(|run| if run > 4 * usual + 4 { run } else { 0 });
    if record.len() >= before + after + MIN_ROWS {
        before..record.len() - after
    } else {
        0..record.len()
    }
}

/// Whether the residuals could be noise, and are much the same size all through and at the ends.
fn is_even(motion: &FreeMotion) -> bool {
    let (values, residuals) = (motion.solution.fitted.values(), &motion.solution.residuals);
    let (Misfit { noise, share, .. }, end) =
        (Misfit::new(&values, residuals), (residuals.len() / 100).max(5));
    let ends = [&residuals[..end], &residuals[residuals.len() - end..]];
    let mut tenths = residuals.chunks_exact((residuals.len() / 10).max(10));
    let usual = robust_spread(residuals).max(0.3 * noise.variance.sqrt());
    share < 1e-4
        || noise.variance < 6.0 * noise.shock
            && ends.iter().all(|end| robust_spread(end) <= 3.5 * usual)
            && tenths.all(|tenth| robust_spread(tenth) <= 2.0 * usual)
}

/// The strongest run of half swings that are each about as long as the last, and no wider.
fn regular(record: &[Sample]) -> Option<Rows> {
    let (size, step) = (amplitude(&record.values()), record.typical_step());
    let turns = record.turning_points([0.1 * size, 0.8 * size]);
    let swings: Vec<&[usize]> = turns.windows(2).collect();
    let time = |swing: &[usize]| record[swing[1]].time - record[swing[0]].time;
    let width = |swing: &[usize]| (record[swing[1]].value - record[swing[0]].value).abs();
    let follows = |a: &&[usize], b: &&[usize]| {
        (time(a) - time(b)).abs() < 0.3 * time(b) + step
            && (0.3..1.2).contains(&(width(b) / width(a)))
    };
    let strength = |run: &[&[usize]]| run.iter().map(|swing| width(swing).sqrt()).sum::<f64>();
    let runs = swings.chunk_by(follows).filter(|run| run.len() >= 4);
    let run = runs.max_by(|a, b| strength(a).total_cmp(&strength(b)))?;
    // The first may begin in a hand, and the last end in one.
    Some(run[0][1]..run[run.len() - 1][0] + 1)
}

/// What follows the last time that the signal is near its furthest from where it ends.
fn released(record: &[Sample]) -> Rows {
    let values = record.smoothed();
    let distances = values.iter().map(|value| (value - values[values.len() - 1]).abs());
    let furthest = distances.clone().fold(0.0, f64::max);
    distances.into_iter().rposition(|it| it >= 0.9 * furthest).unwrap_or(0)..record.len()
}

/// Fits ever more of the `limits`, for as long as each fit foretells more.
fn grow(
    record: &[Sample],
    mut rows: Rows,
    mut motion: FreeMotion,
    limits: &Rows,
) -> (Rows, FreeMotion) {
    for _ in 0..6 {
        let before: Vec<Sample> = record[limits.start..rows.start].iter().rev().copied().collect();
        let after = &record[rows.end..limits.end];
        let wider = rows.start - foretold(&motion, &before)..rows.end + foretold(&motion, after);
        match (wider != rows).then(|| motion.refit(&record[wider.clone()])).flatten() {
            Some(refitted) => (rows, motion) = (wider, refitted),
            None => break,
        }
    }
    (rows, motion)
}

/// How many samples, leading away from those fitted, keep near the motion.
fn foretold(motion: &FreeMotion, samples: &[Sample]) -> usize {
    let fitted = &motion.solution.fitted;
    let model = motion.oscillator.extrapolate(&motion.solution.unknowns, motion.start, samples);
    let misses: Vec<f64> =
        samples.iter().zip(model).map(|(it, model)| (it.value - model).abs()).collect();
    let limit = (9.0 * motion.misfit()).max(1e-4 * variance(&fitted.values())).sqrt();
    let block =
        ((motion.period() / 8.0 / fitted.typical_step()) as usize).clamp(5, fitted.len() / 2);
    let strays = misses.chunks(block).position(|misses| quantile(misses.to_vec(), 0.6) > limit);
    // A hand parts from the motion gently, so the block before it goes too.
    strays.map_or(misses.len(), |blocks| blocks.saturating_sub(1) * block)
}

/// A warning, if more of the swings were left out than kept.
fn other_motion(record: &[Sample], rows: &Rows) -> Option<String> {
    let turns = record.turning_points([amplitude(&record[rows.clone()].values()); 2]);
    (2 * turns.iter().filter(|row| rows.contains(row)).count() + 4 < turns.len()).then(|| {
        "most of the swings were left out, as not of the same release; see them in a plot, \
         and choose one release with --from and --to"
            .into()
    })
}

/// The longest of the gaps in which swings could be miscounted.
struct Gap {
    times: [f64; 2],
    /// The rows between such gaps that show the most.
    burst: Rows,
}

impl Gap {
    fn find(record: &[Sample], harmless: f64) -> Option<Self> {
        let length = |pair: &[Sample]| pair[1].time - pair[0].time;
        let longest = record.windows(2).max_by(|a, b| length(a).total_cmp(&length(b)))?;
        let step = record.typical_step();
        let mut least = harmless.max(10.0 * step);
        // Amid plenty of rows, a swing or two can be lost with no harm.
        if length(longest) > least && record.span() < 2.0 * step * record.len() as f64 {
            least = least.max(2.0 * std::f64::consts::TAU / strongest_tone(record).frequency);
        }
        let bursts = record.chunk_by(|a, b| b.time - a.time <= least);
        let strength = |burst: &[Sample]| burst.len() as f64 * variance(&burst.values()).sqrt();
        let best = bursts.max_by(|a, b| strength(a).total_cmp(&strength(b)))?;
        let first = record.partition_point(|sample| sample.time < best[0].time);
        let times = [longest[0].time, longest[1].time];
        (best.len() < record.len()).then_some(Self { times, burst: first..first + best.len() })
    }

    /// Whether the burst alone fixes the period well enough to count the swings in the gap, and
    /// agrees with a motion that spans it.
    fn is_bridged(&self, record: &[Sample], motion: &FreeMotion) -> bool {
        let burst = &record[self.burst.clone()];
        let alone = (burst.len() >= MIN_ROWS).then(|| motion.refit(burst)).flatten();
        alone.is_some_and(|alone| {
            let one_cycle =
                motion.period() * motion.period() / (self.times[1] - self.times[0] + burst.span());
            let shift = (alone.period() - motion.period()).abs();
            let floor = 1e-8 * variance(&burst.values());
            shift + 4.0 * alone.period_error() < 0.9 * one_cycle
                && shift < 4.0 * alone.period_error() + 0.01 * one_cycle
                && motion.misfit() < 3.0 * alone.misfit() + floor
        })
    }

    fn warning(&self, outcome: &str) -> String {
        let [from, to] = self.times.map(brief);
        format!(
            "the swings in the gap from {from} to {to} s cannot be counted, {outcome}; record with \
             no gap, or keep one side with --from or --to"
        )
    }
}
