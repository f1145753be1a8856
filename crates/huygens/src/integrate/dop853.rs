//! The adaptive method of the game objects: Dormand and Prince's 8(5,3) pair, as in Hairer, Nørsett
//! and Wanner, *Solving Ordinary Differential Equations I*, §II.10.

use super::rate::{Rate, Variables};
use super::segment::Segment;
use super::tableau::{DENSE, ERROR_3, ERROR_5, NODES, WEIGHTS};
use crate::math::{Number, sqrt};

/// Where a solution stands.
#[derive(Clone, Copy, Debug)]
pub struct Driver<S> {
    pub t: f64,
    pub state: S,
    pub rate: S,
    /// The length to try next.
    pub next_step: f64,
    /// The largest variable so far, capped at 1. It lets a tiny swing keep as many digits as a
    /// wide one.
    pub size: f64,
}

impl<S: Variables> Driver<S> {
    /// A few rejections or doublings find the right step from the first.
    pub fn new(t: f64, state: S, rate: S) -> Self {
        Self { t, state, rate, next_step: 0.01, size: 1e-100 }
    }

    /// Takes a step within `tolerance`. The first variables are `angles`, whose accuracy must not
    /// loosen as they wind up.
    pub fn step(
        &mut self,
        equation: &mut impl Rate<S>,
        tolerance: f64,
        angles: usize,
    ) -> Segment<S> {
        let (t, first) = (self.t, self.state.clone());
        let stages = core::array::from_fn(|_| self.rate.clone());
        let mut step = Step { start: t, end: t, last: first.clone(), first, stages };
        // The shortest step that the time can resolve is accepted whatever its error, which
        // carries the motion across a jump in the force.
        let shortest = t.abs() * (8.0 * f64::EPSILON) + 1e-200;
        loop {
            step.end = t + self.next_step.smaller(1e100).larger(shortest);
            step.evaluate(equation, 1, 13);
            let (size, error) = step.error(tolerance, angles, self.size);
            let is_accepted = self.next_step <= shortest || error <= 1.0;
            // A NaN error gives the deepest cut.
            let factor = 0.85 / sqrt(sqrt(sqrt(error)));
            self.next_step = (step.end - t) * factor.larger(0.2).smaller(5.0);
            if is_accepted {
                (self.t, self.size) = (step.end, size);
                (self.state, self.rate) = (step.last.clone(), step.stages[12].clone());
                return step.segment(equation);
            }
        }
    }
}

struct Step<S> {
    start: f64,
    end: f64,
    /// The state before it, and after it.
    first: S,
    last: S,
    /// The rate at each stage. The 13th is the rate at the end, and the rest are for dense output.
    stages: [S; 16],
}

impl<S: Variables> Step<S> {
    /// Works out some of the stages, and leaves the state of the latest in `last`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn evaluate(&mut self, equation: &mut impl Rate<S>, from: usize, to: usize) {
        let h = self.end - self.start;
        for stage in from..to {
            combine(WEIGHTS[stage], &self.stages, &mut self.last);
            let (first, last) = (self.first.as_ref(), self.last.as_mut());
            for i in 0..last.len() {
                last[i] = first[i] + h * last[i];
            }
            equation.rate(self.start + h * NODES[stage], &self.last, &mut self.stages[stage]);
        }
    }

    /// The size of the motion, given what it was `before`, and the error as a fraction of what is
    /// allowed: Hairer's blend of two estimates, which behaves as one of order 8.
    fn error(&mut self, tolerance: f64, angles: usize, before: f64) -> (f64, f64) {
        // Errors add up over thousands of steps, so each one gets a small share.
        const SHARE: f64 = 0.125;
        let [stages @ .., from_fifth, from_third] = &mut self.stages;
        combine(&ERROR_5, stages, from_fifth);
        combine(&ERROR_3, stages, from_third);

        let (first, last) = (self.first.as_ref(), self.last.as_ref());
        let magnitude = |i: usize| first[i].abs().larger(last[i].abs());
        let size = (0..first.len()).fold(before, |size, i| magnitude(i).larger(size)).smaller(1.0);
        let (mut fifth, mut third) = (0.0, 1e-300);
        for i in 0..first.len() {
            let weight = 1.0 / if i < angles { size } else { size + magnitude(i) };
            let (a, b) = (from_fifth.as_ref()[i] * weight, from_third.as_ref()[i] * weight);
            (fifth, third) = (fifth + a * a, third + b * b);
        }
        let error = (self.end - self.start) * fifth / sqrt(fifth + third * 0.01);
        (size, error * (1.0 / (SHARE * tolerance)))
    }

    /// The motion within the step, at the cost of three more stages.
    fn segment(mut self, equation: &mut impl Rate<S>) -> Segment<S> {
        let (times, rates) = ([self.start, self.end], [&self.stages[0], &self.stages[12]]);
        let mut segment = Segment::cubic(times, [&self.first, &self.last], rates);
        self.evaluate(equation, 13, 16);
        for order in 0..DENSE.len() {
            let term = &mut segment.terms[3 + order];
            combine(&DENSE[order], &self.stages, term);
            term.as_mut().iter_mut().for_each(|sum| *sum *= self.end - self.start);
        }
        segment
    }
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn combine<S: Variables>(weights: &[f64], stages: &[S], sum: &mut S) {
    let sum = sum.as_mut();
    let rate = &stages[0].as_ref()[..sum.len()];
    for i in 0..sum.len() {
        sum[i] = rate[i] * weights[0];
    }
    for stage in 1..weights.len() {
        let (weight, rate) = (weights[stage], &stages[stage].as_ref()[..sum.len()]);
        if weight != 0.0 {
            for i in 0..sum.len() {
                sum[i] += rate[i] * weight;
            }
        }
    }
}
