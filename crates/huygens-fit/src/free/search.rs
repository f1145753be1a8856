//! Finding the fit with no starting guess.
//!
//! The cost has a false minimum for every cycle that the model slips over the record, so descent
//! alone finds nothing. The spectrum gives a spring its frequency. A pendulum's frequency changes
//! as it slows, so it is fitted to its first swings, and then to ever more of the record.

use std::cell::OnceCell;
use std::f64::consts::{PI, TAU};

use huygens::internal::{self, Simple};

use super::oscillator::{DAMPING, Guess, Oscillator, POSITION, VELOCITY};
use super::reading::{Law, Shape};
use super::regression::regress;
use super::spectrum::{Tone, strongest_tone};
use crate::record::{Record, Sample};
use crate::solver::{Effort, Estimate, Normal, better};
use crate::statistics::{amplitude, variance};
use crate::verdict::Misfit;

/// The swings and the fewest rows in each opening that is tried. A short one suits a wide, clean
/// swing, and a long one a faint or broken record.
const OPENINGS: [(f64, usize); 3] = [(2.5, 24), (10.0, 200), (60.0, 1500)];

/// What the searches of one record share.
pub struct Search<'a> {
    pub record: &'a [Sample],
    pub tone: Tone,
    spring: &'a Oscillator,
    /// The spring that fits each opening, in the signal's own unit.
    springs: [OnceCell<Option<Guess>>; OPENINGS.len()],
}

fn total(record: &[Sample]) -> f64 {
    variance(&record.values()) * record.len() as f64
}

impl<'a> Search<'a> {
    /// The record's `tone` is found unless it is given.
    pub fn new(record: &'a [Sample], spring: &'a Oscillator, tone: Option<Tone>) -> Self {
        let tone = tone.unwrap_or_else(|| strongest_tone(record));
        Self { record, tone, spring, springs: Default::default() }
    }

    /// Following noise costs far more than following a swing, so plain noise is turned away first.
    pub fn is_noise(&self) -> bool {
        let rows = self.record.len() as f64;
        rows > 200.0
            && self.tone.energy * rows < (2.0 * libm::log(rows) + 15.0) * total(self.record)
    }

    /// The best spring that can be found, roughly converged.
    pub fn spring(&self) -> Option<Estimate> {
        self.spring_through(self.record, self.tone)
    }

    fn spring_through(&self, record: &[Sample], tone: Tone) -> Option<Estimate> {
        let polish =
            |start: Option<Estimate>| self.spring.descend(record, start?.unknowns, Effort::ROUGH);
        let ringing = [0.0, 1.0, 3.0].map(|decays| {
            let decay = decays / tone.duration;
            self.project(record, tone.frequency * tone.frequency + decay * decay, decay)
        });
        let ringing = polish(ringing.into_iter().fold(None, better));
        if tone.frequency * tone.duration > 4.0 * TAU {
            return ringing;
        }
        // With a few cycles or none the spectrum says little, but false minima are few as well.
        let fastest = PI / record.typical_step();
        let speeds = (0..24).map(|octave| f64::from(1 << octave) / record.span());
        let speeds = speeds.take_while(|&omega| omega < fastest);
        let polished = [0.3, 1.0, 3.0].map(|ratio| {
            let starts =
                speeds.clone().map(|omega| self.project(record, omega * omega, ratio * omega));
            polish(starts.fold(None, better))
        });
        polished.into_iter().fold(ringing, better)
    }

    /// The best spring with these rates. Its start and offset enter linearly, and need no search.
    fn project(&self, record: &[Sample], omega_squared: f64, decay: f64) -> Option<Estimate> {
        let (mut normal, first, gain) = (Normal::dense(3), record[0], self.spring.reading.gain);
        for sample in record {
            let step =
                internal::Oscillator { decay, omega_squared }.transition(sample.time - first.time);
            let slopes = [gain * (1.0 - step.offset_lost), gain * step.response, 1.0];
            normal.add(&slopes, sample.value - first.value);
        }
        let best = normal.best();
        let (position, velocity, offset) = (best[0], best[1], first.value + best[2]);
        let guess = Guess { omega_squared, damping: 2.0 * decay, position, velocity, offset };
        let cost = normal.cost - normal.gain(&best);
        cost.is_finite().then(|| Estimate {
            unknowns: self.spring.unknowns(guess),
            cost,
            ..Estimate::default()
        })
    }

    /// The best such pendulum that can be found, roughly converged. It is given up once a part of
    /// the record costs far more than it would by another reading, its `rival`.
    pub fn pendulum(&self, pendulum: &Oscillator, rival: f64) -> Option<Estimate> {
        let (record, mut best) = (self.record, None::<Estimate>);
        let is_clean = rival < 0.01 * total(record);
        for (index, (swings, rows)) in
            OPENINGS.into_iter().enumerate().take(if is_clean { 1 } else { 3 })
        {
            let opening = record.opening(swings * TAU / self.tone.frequency, rows);
            let Some(start) = self.begin(pendulum, opening, index) else { continue };
            let opening_noise = start.cost / opening.len() as f64;
            let Some(estimate) = extend(pendulum, record, opening, start, rival) else {
                continue;
            };
            let noise = estimate.cost / record.len() as f64;
            let is_faint = estimate.cost > 0.05 * self.tone.energy;
            let is_confirmed =
                best.as_ref().is_some_and(|best| (estimate.cost / best.cost - 1.0).abs() < 0.01);
            best = better(best, Some(estimate));
            if is_confirmed
                || opening.len() == record.len()
                || !is_faint && noise < 4.0 * opening_noise
            {
                break;
            }
        }
        best
    }

    /// A pendulum fitted to one of the openings, by way of a spring.
    fn begin(&self, pendulum: &Oscillator, opening: &[Sample], index: usize) -> Option<Estimate> {
        let spring = self.springs[index].get_or_init(|| self.guess(opening));
        let mut estimate = spring.and_then(|it| {
            pendulum.descend(opening, pendulum.unknowns(widen(pendulum, it)), Effort::ROUGH)
        });
        // From nearly upright each swing is far quicker than the last, and no spring follows two.
        let reach = amplitude(&opening.values()) / pendulum.reading.gain;
        let is_wide = match (pendulum.reading.law, pendulum.reading.shape) {
            (Law::Pendulum, Shape::Angle) => reach > 1.25,
            (Law::Pendulum, Shape::Rate) => reach > 0.75 * self.tone.frequency,
            _ => false,
        };
        let is_good = |it: &Estimate| {
            let (values, residuals) = (opening.values(), opening.less(&it.model));
            let misfit = Misfit::new(&values, &residuals);
            misfit.share < 0.05 && misfit.is_noise()
        };
        for share in [1.0, 0.5, 0.25, 0.1] {
            if is_wide && !estimate.as_ref().is_some_and(is_good) {
                let first = opening.opening(share * opening.span(), 12);
                let start = pendulum.descend(
                    first,
                    pendulum.unknowns(regress(&pendulum.reading, first)),
                    Effort::ROUGH,
                );
                let extended =
                    start.and_then(|it| extend(pendulum, opening, first, it, f64::INFINITY));
                estimate = better(estimate, extended);
            }
        }
        estimate
    }

    fn guess(&self, opening: &[Sample]) -> Option<Guess> {
        // In noise, the whole record knows the frequency better than its opening does.
        let local = strongest_tone(opening);
        let mut best = self.spring_through(opening, local);
        if (self.tone.frequency - local.frequency).abs() * opening.span() > 1.0 {
            best = better(
                best,
                self.spring_through(opening, Tone { duration: opening.span(), ..self.tone }),
            );
        }
        let (unknowns, gain) = (best?.unknowns, self.spring.reading.gain);
        Some(Guess {
            omega_squared: self.spring.omega_squared(&unknowns),
            damping: unknowns[DAMPING],
            position: gain * unknowns[POSITION],
            velocity: gain * unknowns[VELOCITY],
            offset: unknowns[self.spring.offset()],
        })
    }
}

/// Carries a fit of `known` on to the end of the record, in stages too short to slip a cycle,
/// unless it cannot come near the cost of a `rival`.
fn extend(
    pendulum: &Oscillator,
    record: &[Sample],
    known: &[Sample],
    mut estimate: Estimate,
    rival: f64,
) -> Option<Estimate> {
    let mut window = &record[..known.len()];
    while window.len() < record.len() {
        let is_lost = window.len() > 10_000 && estimate.cost > 0.98 * total(window);
        let share = window.len() as f64 / record.len() as f64;
        if is_lost || estimate.cost > rival * (10.0 * share).min(2.0) {
            return None;
        }
        // The last stage may be a little longer, to spare one that is nearly as long.
        let growth = if record.span() < 3.5 * window.span() { 3.5 } else { 2.5 };
        window = record.opening(growth * window.span(), window.len() + window.len() / 4 + 1);
        let effort = if window.len() < record.len() { Effort::STAGE } else { Effort::ROUGH };
        estimate = pendulum.descend(window, estimate.unknowns, effort)?;
    }
    Some(estimate)
}

/// The small swing that would give a signal like this spring.
fn small_swing(pendulum: &Oscillator, signal: Guess) -> Guess {
    let (shape, mut swing) = (pendulum.reading.shape, signal);
    if shape.is_even() {
        (swing.omega_squared, swing.damping) = (0.25 * signal.omega_squared, 0.5 * signal.damping);
    }
    let slope =
        pendulum.reading.gain * shape.slope(pendulum.known.length_and_gravity(swing.omega_squared));
    let (position, velocity) = (signal.position / slope, signal.velocity / slope);
    (swing.position, swing.velocity) = match shape {
        Shape::Rate => (-(velocity + signal.damping * position) / signal.omega_squared, position),
        // The square of a·cos φ swings as ½a²·cos 2φ.
        _ if shape.is_even() => {
            let omega = swing.omega_squared.sqrt();
            let reach = (2.0 * libm::hypot(position, 0.5 * velocity / omega)).sqrt();
            let (sin, cos) = libm::sincos(0.5 * libm::atan2(-0.5 * velocity / omega, position));
            (reach * cos, -reach * omega * sin)
        }
        _ => (position, velocity),
    };
    swing
}

/// The pendulum that swings as far and as often as this signal says, and in step with it.
fn widen(pendulum: &Oscillator, signal: Guess) -> Guess {
    let mut swing = small_swing(pendulum, signal);
    let omega = swing.omega_squared.sqrt();
    let reach = libm::hypot(swing.position, swing.velocity / omega);
    // The fundamental of a swing to θ is close to θ + θ³/192 + θ⁵/1500.
    let square = reach * reach;
    let amplitude = (reach / (1.0 + square / 192.0 + square * square / 1500.0)).min(3.0);
    let amplitude = if reach > 4.0 { 3.0 } else { amplitude };
    if swing.damping < 0.5 * omega && pendulum.reading.law != Law::Isochronous {
        let slowing = Simple { gravity: 1.0, length: 1.0 }.exact_period(amplitude) / TAU;
        swing.omega_squared *= slowing * slowing;
        let phase = libm::atan2(-swing.velocity / omega, swing.position) + TAU;
        let simple = Simple { gravity: swing.omega_squared, length: 1.0 };
        [swing.position, swing.velocity] = simple.after([amplitude, 0.0], phase / omega);
    }
    swing
}
