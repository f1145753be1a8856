//! Finding the fit with no starting guess.
//!
//! The cost has a false minimum for every cycle that the model slips over the record, so descent
//! alone finds nothing. The spectrum gives a spring its frequency. A pendulum's frequency changes
//! as it slows, so it is fitted to its first swings, and then to ever more of the record.

use std::f64::consts::{PI, TAU};

use huygens::internal::Simple;

use super::curve::*;
use super::descent::{Effort, Estimate, better, descend};
use super::normal::Normal;
use super::regression::regress;
use super::spectrum::{Tone, strongest_tone};
use super::statistics::{is_spread_out, quantile, typical_step, variance};

/// The best fit that can be found, roughly converged.
pub fn search(curve: Curve, record: Record) -> Option<Estimate> {
    if !is_spread_out(record.values) {
        return None;
    }
    let tone = strongest_tone(record);
    if curve == Curve::Spring {
        return spring(record, tone);
    }
    // Following noise costs far more than following a swing, so plain noise is turned away here.
    let rows = record.len() as f64;
    if rows > 200.0 && tone.energy < (2.0 * libm::log(rows) + 15.0) * variance(record.values) {
        return None;
    }
    let mut best = None;
    // A short opening suits a wide, clean swing, and a long one a faint or broken record.
    for (swings, rows) in [(2.5, 24), (10.0, 200), (60.0, 1500)] {
        let opening = record.until(swings * TAU / tone.frequency, rows);
        let Some((estimate, opening_noise)) = grow(curve, record, opening, tone) else { continue };
        let before = best.map_or(f64::INFINITY, |best: Estimate| best.cost);
        best = better(best, Some(estimate));
        let noise = estimate.cost / record.len() as f64;
        let is_faint = noise * record.len() as f64 > 0.05 * tone.energy;
        let is_confirmed = (estimate.cost / before - 1.0).abs() < 0.01;
        if is_confirmed || opening.len() == record.len() || !is_faint && noise < 4.0 * opening_noise
        {
            break;
        }
    }
    best
}

fn spring(record: Record, tone: Tone) -> Option<Estimate> {
    let polish =
        |start: Option<Estimate>| descend(Curve::Spring, record, start?.parameters, Effort::ROUGH);
    let ringing = [0.0, 1.0, 3.0].map(|decays| {
        let decay = decays / tone.duration;
        project(record, tone.frequency * tone.frequency + decay * decay, 2.0 * decay)
    });
    let ringing = polish(ringing.into_iter().fold(None, better));
    if tone.frequency * tone.duration > 4.0 * TAU {
        return ringing;
    }
    // With a few cycles or none the spectrum says little, but false minima are few as well.
    let fastest = PI / typical_step(record.times);
    let speeds = (0..24).map(|octave| f64::from(1 << octave) / record.span());
    let speeds = speeds.take_while(|&omega| omega < fastest);
    let polished = [0.3, 1.0, 3.0].map(|ratio| {
        let starts =
            speeds.clone().map(|omega| project(record, omega * omega, 2.0 * ratio * omega));
        polish(starts.fold(None, better))
    });
    polished.into_iter().fold(ringing, better)
}

/// The best spring with these rates. Its start and offset enter linearly, and need no search.
fn project(record: Record, omega_squared: f64, linear: f64) -> Option<Estimate> {
    let mut normal = Normal::default();
    for (&t, &value) in record.times.iter().zip(record.values) {
        let [kept, response] = responses(omega_squared, linear, t);
        normal.add(&[0.0, 0.0, 0.0, 0.0, kept, response, 1.0], value);
    }
    let mut parameters = normal.best();
    let cost = normal.cost - normal.gain(&parameters);
    (parameters[OMEGA_SQUARED], parameters[LINEAR]) = (omega_squared, linear);
    cost.is_finite().then_some(Estimate { parameters, cost })
}

/// A pendulum fitted outwards from `opening`, and the mean square residual that it had there.
fn grow(curve: Curve, record: Record, opening: Record, tone: Tone) -> Option<(Estimate, f64)> {
    let mut estimate = begin(curve, opening, tone);
    // From nearly upright each swing is far quicker than the last, and no spring follows two.
    let [low, high] = [0.02, 0.98].map(|end| quantile(opening.values.to_vec(), end));
    let is_wide = high - low > if curve == Curve::Angle { 2.5 } else { 1.5 * tone.frequency };
    let good = 0.003 * variance(opening.values) * opening.len() as f64;
    for share in [1.0, 0.5, 0.25, 0.1] {
        if is_wide && estimate.is_none_or(|estimate| estimate.cost > good) {
            let first = opening.until(share * opening.span(), 12);
            let start = descend(curve, first, regress(curve, first), Effort::ROUGH);
            estimate = better(estimate, start.and_then(|it| extend(curve, opening, first, it)));
        }
    }
    let opening_noise = estimate?.cost / opening.len() as f64;
    Some((extend(curve, record, opening, estimate?)?, opening_noise))
}

/// A pendulum fitted to a few swings, by way of a spring.
fn begin(curve: Curve, opening: Record, tone: Tone) -> Option<Estimate> {
    // In noise, the whole record knows the frequency better than its opening does.
    let local = strongest_tone(opening);
    let mut linear = spring(opening, local);
    if (tone.frequency - local.frequency).abs() * opening.span() > 1.0 {
        linear = better(linear, spring(opening, Tone { duration: opening.span(), ..tone }));
    }
    descend(curve, opening, widen(curve, linear?.parameters), Effort::ROUGH)
}

/// Carries a fit of `known` on to the end of the record, in stages too short to slip a cycle.
fn extend<'a>(
    curve: Curve,
    record: Record<'a>,
    known: Record<'a>,
    start: Estimate,
) -> Option<Estimate> {
    let (mut window, mut estimate) = (known, start);
    while window.len() < record.len() {
        window = record.until(2.5 * window.span(), window.len() + window.len() / 4 + 1);
        estimate = descend(curve, window, estimate.parameters, Effort::ROUGH)?;
        let is_lost = estimate.cost > 0.98 * variance(window.values) * window.len() as f64;
        if is_lost && window.len() > 10_000 {
            return None;
        }
    }
    Some(estimate)
}

/// The pendulum that swings as far and as often as this spring does, and in step with it.
fn widen(curve: Curve, spring: Parameters) -> Parameters {
    let (mut p, omega) = (spring, spring[OMEGA_SQUARED].sqrt());
    if curve == Curve::Gyroscope {
        let angle = -(p[VELOCITY] + p[LINEAR] * p[POSITION]) / p[OMEGA_SQUARED];
        (p[POSITION], p[VELOCITY]) = (angle, p[POSITION]);
    }
    let reach = libm::hypot(p[POSITION], p[VELOCITY] / omega);
    // The fundamental of a swing to θ is close to θ + θ³/192 + θ⁵/1500.
    let square = reach * reach;
    let amplitude = (reach / (1.0 + square / 192.0 + square * square / 1500.0)).min(3.0);
    let amplitude = if reach > 4.0 { 3.0 } else { amplitude };
    if p[LINEAR] < 0.5 * omega {
        let slowing = Simple { gravity: 1.0, length: 1.0 }.exact_period(amplitude) / TAU;
        p[OMEGA_SQUARED] *= slowing * slowing;
        let phase = libm::atan2(-p[VELOCITY] / omega, p[POSITION]) + TAU;
        let pendulum = Simple { gravity: p[OMEGA_SQUARED], length: 1.0 };
        [p[POSITION], p[VELOCITY]] = pendulum.after([amplitude, 0.0], phase / omega);
    }
    p
}
