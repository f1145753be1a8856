//! Levenberg–Marquardt descent, with settings kept from going negative.
//!
//! The `levenberg-marquardt` crate has no bounds, and `rmpfit` needs the whole Jacobian, dense.

use super::normal::Normal;
use super::problem::{Linear, Problem};

/// Unknowns, and the sum of squared residuals that they leave.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    pub unknowns: Vec<f64>,
    pub cost: f64,
    /// As [`Linear`] has them.
    pub model: Vec<f64>,
    pub growth: f64,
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
    keeps_slopes: bool,
    /// The most that the start may cost.
    most: f64,
}

impl Effort {
    /// Enough to start the next stage from.
    pub const STAGE: Self = Self { precision: 4.0, ..Self::ROUGH };
    /// Enough to weigh one fit against another.
    pub const ROUGH: Self = Self {
        tolerance: 1e-5,
        precision: 1.0,
        jitter: 5e-3,
        trials: 30,
        keeps_slopes: false,
        most: f64::INFINITY,
    };
    /// Enough for the answer.
    pub const FINE: Self = Self {
        tolerance: 1e-8,
        precision: 0.02,
        jitter: 1e-6,
        trials: 80,
        keeps_slopes: true,
        ..Self::ROUGH
    };

    /// The same, from a start that costs no more than `most`.
    pub fn within(self, most: f64) -> Self {
        Self { most, ..self }
    }
}

/// The nearest least-squares fit to `unknowns`.
pub fn descend(problem: &Problem, unknowns: Vec<f64>, effort: Effort) -> Option<Estimate> {
    let (unknowns, Linear { normal, model, growth, .. }) = converge(problem, unknowns, effort)?;
    Some(Estimate { unknowns, cost: normal.cost, model, growth })
}

pub fn converge(
    problem: &Problem,
    mut unknowns: Vec<f64>,
    effort: Effort,
) -> Option<(Vec<f64>, Linear)> {
    let mut most_steps = usize::MAX;
    let mut measure = |unknowns: &[f64]| {
        let mut allowance = problem.allowance(effort.tolerance);
        allowance.steps = allowance.steps.min(most_steps);
        let before = allowance.steps;
        let linear = problem.linearise(unknowns, &mut allowance, effort.keeps_slopes)?;
        most_steps = 4 * (before - allowance.steps) + 500;
        Some(linear)
    };
    let (mut linear, mut damping) =
        (measure(&unknowns).filter(|it| it.normal.cost <= effort.most)?, 1e-7);
    for _ in 0..effort.trials {
        let normal = &linear.normal;
        let (mut least, mut scales) = (vec![f64::NEG_INFINITY; unknowns.len()], normal.diagonal());
        scales.iter_mut().for_each(|scale| *scale *= damping);
        for (free, i) in problem.equations.free.iter().zip(problem.states()..) {
            least[i] = free.floor.map_or(least[i], |share| (share - 1.0) * unknowns[i]);
            // The slopes along a setting that has no effect are rounding, which must not move it.
            scales[i] += 1e-6 * normal.cost / (free.size * free.size);
        }
        let step = bounded_step(normal, &scales, &least);
        let promise = normal.gain(&step);
        if promise
            <= effort.precision * effort.precision * normal.cost / problem.record.len() as f64
        {
            break;
        }
        let trial: Vec<f64> = unknowns.iter().zip(step).map(|(value, step)| value + step).collect();
        match measure(&trial).filter(|after| after.normal.cost < normal.cost) {
            Some(after) => {
                damping *= if normal.cost - after.normal.cost > 0.5 * promise { 0.1 } else { 2.0 };
                (unknowns, linear) = (trial, after);
            }
            None if damping > 1e3 || promise < effort.jitter * normal.cost => break,
            None => damping = (damping * 20.0).max(1e-6),
        }
    }
    Some((unknowns, linear))
}

/// The best damped step that is nowhere below `least`. Friction terms mimic each other, so clipping
/// a free step would spoil it (Stark and Parker, *Bounded-variable least-squares*, 1995).
fn bounded_step(normal: &Normal, damping: &[f64], least: &[f64]) -> Vec<f64> {
    let all = || 0..least.len();
    let (mut step, mut is_held) = (vec![0.0; least.len()], vec![false; least.len()]);
    let pull = |step: &[f64]| -> Vec<f64> {
        let product = normal.times(step);
        all().map(|i| normal.gradient[i] - product[i] - damping[i] * step[i]).collect()
    };
    for _ in 0..=3 * least.iter().filter(|it| it.is_finite()).count() {
        let factor = normal.factor(|i| if is_held[i] { f64::INFINITY } else { damping[i] });
        let change = factor.solve(pull(&step));
        let reach = |i: usize| (least[i] - step[i]) / change[i];
        let blocked = all().filter(|&i| change[i] < 0.0 && reach(i) < 1.0);
        let blocked = blocked.min_by(|&a, &b| reach(a).total_cmp(&reach(b)));
        let share = blocked.map_or(1.0, reach);
        all().for_each(|i| step[i] = (step[i] + share * change[i]).max(least[i]));
        if let Some(i) = blocked {
            (step[i], is_held[i]) = (least[i], true);
        } else {
            let pull = pull(&step);
            let Some(i) = all().find(|&i| is_held[i] && pull[i] > 0.0) else { break };
            is_held[i] = false;
        }
    }
    step
}
