//! The adaptive method, for any kind of number and any length of state: Dormand and Prince's
//! 8(5,3) pair, as in Hairer, Nørsett and Wanner, *Solving Ordinary Differential Equations I*, §II.10.
//!
//! Everything is inlined, so that it is compiled for the caller's vector unit. WebAssembly has
//! only the one, and there a smaller download matters more.

pub use super::rate::{Rate, Variables};
use super::segment::Segment;
use super::tableau::{DENSE, ERROR_3, ERROR_5, NODES, WEIGHTS};
use crate::math::Lanewise;

/// The step to try first. A few rejections or doublings find the right one from here.
pub const FIRST_STEP: f64 = 0.01;

/// What a step's error is measured against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The error allowed, as a fraction of the motion's size.
    pub tolerance: f64,
    /// A bit for each variable that is an angle, whose accuracy must not loosen as it winds up.
    pub angles: u64,
    /// How many of the first variables are angles too, in a state that may be too long for bits.
    pub leading_angles: usize,
    /// How many of the first variables are the motion. The rest are its tangents.
    pub motion: usize,
    /// What stands for the size of a tangent; infinite if tangents are not to limit the step.
    pub tangent_size: f64,
    /// The longest step.
    pub longest_step: f64,
}

impl Accuracy {
    /// For a motion with no tangents.
    pub fn new(tolerance: f64, angles: u64) -> Self {
        let (motion, tangent_size) = (usize::MAX, f64::INFINITY);
        Self { tolerance, angles, leading_angles: 0, motion, tangent_size, longest_step: 1e100 }
    }

    /// Whether the variable at `index` is an angle.
    #[inline(always)]
    pub fn is_angle(&self, index: usize) -> bool {
        index < self.leading_angles || (index < 64 && self.angles >> index & 1 == 1)
    }
}

/// Where a solution stands. Each lane of a number has its own time and step.
#[derive(Clone, Copy, Debug)]
pub struct Driver<N, S> {
    /// The time reached.
    pub t: N,
    /// The state then.
    pub state: S,
    /// Its rate of change.
    pub rate: S,
    /// The length to try next.
    pub next_step: N,
    /// The largest variable so far, capped at 1. It lets a tiny swing keep as many digits as a
    /// wide one.
    pub size: N,
}

impl<N: Lanewise, S: Variables<N>> Driver<N, S> {
    /// Starts from `state` at time `t`.
    #[inline(always)]
    pub fn new(t: N, state: S, rate: S) -> Self {
        Self { t, state, rate, next_step: t.constant(FIRST_STEP), size: t.constant(1e-100) }
    }

    /// Tries a `step` that ends by `until`, and moves on in the lanes where it is accurate.
    /// Returns 1 in those, and 0 in the rest.
    #[inline(always)]
    pub fn attempt(
        &mut self,
        equation: &mut impl Rate<N, S>,
        accuracy: &Accuracy,
        until: f64,
        step: &mut Step<N, S>,
    ) -> N {
        let (t, zero, one) = (self.t, self.t.constant(0.0), self.t.constant(1.0));
        // The shortest step that the time can resolve is accepted whatever its error, which
        // carries the motion across a jump in the force.
        let shortest = t.abs() * (8.0 * f64::EPSILON) + 1e-200;
        let length = self.next_step.smaller(t.constant(accuracy.longest_step)).larger(shortest);
        step.take(equation, self, (t + length).smaller(t.constant(until)));
        let (size, error) = step.error(accuracy, self.size);
        let accepted = self.next_step.at_most(shortest, one, error.at_most(one, one, zero));

        // A NaN error gives the deepest cut.
        let factor = t.constant(0.85) / error.sqrt().sqrt().sqrt();
        self.next_step = (step.end - t) * factor.larger(t.constant(0.2)).smaller(t.constant(5.0));
        self.t = accepted.at_most(zero, t, step.end);
        self.size = accepted.at_most(zero, self.size, size);
        let (state, rate) = (self.state.as_mut(), self.rate.as_mut());
        for i in 0..state.len() {
            state[i] = accepted.at_most(zero, state[i], step.last.as_ref()[i]);
            rate[i] = accepted.at_most(zero, rate[i], step.stages[12].as_ref()[i]);
        }
        accepted
    }
}

/// The latest step that was tried.
#[derive(Clone, Debug)]
pub struct Step<N, S> {
    /// When it begins.
    pub start: N,
    /// When it ends.
    pub end: N,
    /// The state before it.
    pub first: S,
    /// The state after it.
    pub last: S,
    /// The rate at each stage. The 13th is the rate at the end, and the rest are for dense output.
    stages: [S; 16],
}

impl<N: Lanewise, S: Variables<N>> Step<N, S> {
    /// Room for a driver's steps.
    #[inline(always)]
    pub fn new(Driver { t, state, .. }: &Driver<N, S>) -> Self {
        let stages = core::array::from_fn(|_| state.clone());
        Self { start: *t, end: *t, first: state.clone(), last: state.clone(), stages }
    }

    #[inline(always)]
    fn take(&mut self, equation: &mut impl Rate<N, S>, from: &Driver<N, S>, end: N) {
        (self.start, self.end) = (from.t, end);
        self.first.clone_from(&from.state);
        self.stages[0].clone_from(&from.rate);
        self.evaluate(equation, 1, 13);
    }

    /// Works out some of the stages, and leaves the state of the latest in `last`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn evaluate(&mut self, equation: &mut impl Rate<N, S>, from: usize, to: usize) {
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
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn error(&mut self, accuracy: &Accuracy, before: N) -> (N, N) {
        // Errors add up over thousands of steps, so each one gets a small share.
        const SHARE: f64 = 0.125;
        let [stages @ .., from_fifth, from_third] = &mut self.stages;
        combine(&ERROR_5, stages, from_fifth);
        combine(&ERROR_3, stages, from_third);

        let (first, last, one) = (self.first.as_ref(), self.last.as_ref(), before.constant(1.0));
        let mut size = before;
        for i in 0..first.len().min(accuracy.motion) {
            size = first[i].abs().larger(last[i].abs()).larger(size);
        }
        size = size.smaller(one);
        let (mut fifth, mut third) = (one.constant(0.0), one.constant(1e-300));
        for i in 0..first.len() {
            let scale = if i >= accuracy.motion {
                one.constant(accuracy.tangent_size)
            } else if accuracy.is_angle(i) {
                size
            } else {
                size + first[i].abs().larger(last[i].abs())
            };
            let weight = one / scale;
            let (a, b) = (from_fifth.as_ref()[i] * weight, from_third.as_ref()[i] * weight);
            (fifth, third) = (fifth + a * a, third + b * b);
        }
        let error = (self.end - self.start) * fifth / (fifth + third * 0.01).sqrt();
        (size, error * (1.0 / (SHARE * accuracy.tolerance)))
    }

    /// The motion within the step, at the cost of three more stages.
    #[inline(always)]
    pub fn segment(&mut self, equation: &mut impl Rate<N, S>) -> Segment<S, N> {
        let (times, rates) = ([self.start, self.end], [&self.stages[0], &self.stages[12]]);
        let mut segment = Segment::cubic(times, [&self.first, &self.last], rates);
        self.evaluate(equation, 13, 16);
        self.last.clone_from(&segment.last);
        for order in 0..DENSE.len() {
            let term = &mut segment.terms[3 + order];
            combine(&DENSE[order], &self.stages, term);
            for sum in term.as_mut() {
                *sum = (self.end - self.start) * *sum;
            }
        }
        segment
    }
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn combine<N: Lanewise, S: Variables<N>>(weights: &[f64], stages: &[S], sum: &mut S) {
    let sum = sum.as_mut();
    let rate = &stages[0].as_ref()[..sum.len()];
    for i in 0..sum.len() {
        sum[i] = rate[i] * weights[0];
    }
    for stage in 1..weights.len() {
        let (weight, rate) = (weights[stage], &stages[stage].as_ref()[..sum.len()]);
        if weight != 0.0 {
            for i in 0..sum.len() {
                sum[i] = sum[i] + rate[i] * weight;
            }
        }
    }
}
