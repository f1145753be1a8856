//! Levenberg–Marquardt descent, with friction kept from going negative.
//!
//! The `levenberg-marquardt` crate has no bounds. `rmpfit` has, but makes a fit take twice as long.

use std::array::from_fn;

use super::curve::{COUNT, Curve, FRICTION, Parameters, Record};
use super::normal::Normal;

/// Parameters, and the sum of squared residuals that they leave.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub parameters: Parameters,
    pub cost: f64,
}

/// The better of two attempts, either of which may have failed.
pub fn better(a: Option<Estimate>, b: Option<Estimate>) -> Option<Estimate> {
    [a, b].into_iter().flatten().min_by(|a, b| a.cost.total_cmp(&b.cost))
}

/// How far to take a descent.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The integrator's tolerance.
    pub tolerance: f64,
    /// It stops once the next step is shorter than this many standard errors.
    precision: f64,
    /// The share of the cost that may be the integrator's error. A step that promised less than
    /// this and failed has met that error, and a shorter one would do no better.
    jitter: f64,
    trials: usize,
}

impl Effort {
    /// Enough to start the next stage from.
    pub const ROUGH: Self = Self { tolerance: 1e-5, precision: 1.0, jitter: 5e-3, trials: 25 };
    /// Enough for the answer.
    pub const FINE: Self = Self { tolerance: 1e-8, precision: 0.02, jitter: 1e-6, trials: 80 };
}

/// The nearest least-squares fit to `start`.
pub fn descend(
    curve: Curve,
    record: Record,
    start: Parameters,
    effort: Effort,
) -> Option<Estimate> {
    let measure = |parameters: &Parameters| {
        let mut normal = Normal::default();
        curve.trace(parameters, record.times, effort.tolerance, &mut |row, value, slopes| {
            normal.add(&slopes, record.values[row] - value);
        })?;
        normal.cost.is_finite().then_some(normal)
    };
    let (mut parameters, mut normal, mut caution) = (start, measure(&start)?, 1e-7);
    for _ in 0..effort.trials {
        let step = bounded_step(&normal, &parameters, caution);
        let promise = normal.gain(&step);
        if promise <= effort.precision * effort.precision * normal.cost / record.len() as f64 {
            break;
        }
        let trial = from_fn(|i| parameters[i] + step[i]);
        match measure(&trial).filter(|after| after.cost < normal.cost) {
            Some(after) => {
                caution *= if normal.cost - after.cost > 0.5 * promise { 0.1 } else { 2.0 };
                (parameters, normal) = (trial, after);
            }
            None if caution > 1e3 || promise < effort.jitter * normal.cost => break,
            None => caution = (caution * 20.0).max(1e-6),
        }
    }
    Some(Estimate { parameters, cost: normal.cost })
}

/// The best step that leaves no friction negative. The three terms mimic each other, so clipping
/// a free step would spoil it: every choice of terms to hold at zero is tried instead.
fn bounded_step(normal: &Normal, parameters: &Parameters, caution: f64) -> Parameters {
    let mut best = (0.0, [0.0; COUNT]);
    for choice in 0..1 << FRICTION.len() {
        let mut held = [None; COUNT];
        for (bit, term) in FRICTION.into_iter().enumerate() {
            held[term] = (choice >> bit & 1 == 1).then_some(-parameters[term]);
        }
        let step = normal.solve(normal.gradient, caution, held);
        let length: f64 = (0..COUNT).map(|i| normal.curvature[i][i] * step[i] * step[i]).sum();
        let merit = normal.gain(&step) - caution * length;
        if merit > best.0 && FRICTION.iter().all(|&term| parameters[term] + step[term] >= 0.0) {
            best = (merit, step);
        }
    }
    best.1
}
