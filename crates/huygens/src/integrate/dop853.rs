//! One step of the adaptive method, for any kind of number.
//!
//! Everything is inlined, so that it is compiled for the caller's vector unit. WebAssembly has
//! only the one, and there a smaller download matters more.

use super::segment::Segment;
use super::tableau::{DENSE, ERROR_3, ERROR_5, NODES, WEIGHTS};
use super::{Dynamics, Number};

/// The step to try first. A few rejections or doublings find the right one from here.
pub const FIRST_STEP: f64 = 0.01;

/// A step that has been taken, and may yet be rejected.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<N, const D: usize> {
    /// When the step begins.
    pub t: N,
    /// Its length.
    pub h: N,
    /// The state before it.
    pub first: [N; D],
    /// The state after it.
    pub last: [N; D],
    /// The rate at each stage. The 13th is the rate at the end.
    pub stages: [[N; D]; 13],
}

impl<N: Number, const D: usize> Attempt<N, D> {
    /// Steps by `h` from `first`, whose rate of change is `rate`.
    #[inline(always)]
    pub fn new(equation: &impl Dynamics<N, D>, t: N, h: N, first: [N; D], rate: [N; D]) -> Self {
        let mut stages = [rate; 13];
        let mut last = first;
        for stage in 1..13 {
            last = stage_state(first, h, WEIGHTS[stage], &stages);
            stages[stage] = equation.rate(t + h * NODES[stage], last);
        }
        Self { t, h, first, last, stages }
    }

    /// The rate of change after the step.
    #[inline(always)]
    pub fn last_rate(&self) -> [N; D] {
        self.stages[12]
    }

    /// Each variable's difference from the methods of order 5 and 3, divided by the step.
    #[inline(always)]
    pub fn differences(&self) -> [[N; D]; 2] {
        [combine(&ERROR_5, &self.stages), combine(&ERROR_3, &self.stages)]
    }

    /// The size of the motion, given what it was before this step. It is capped at 1, and is
    /// what lets a tiny swing keep as many digits as a wide one.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn size(&self, before: N) -> N {
        let mut size = before.larger(before.constant(1e-100));
        for i in 0..D {
            size = self.first[i].abs().larger(self.last[i].abs()).larger(size);
        }
        size.smaller(size.constant(1.0))
    }

    /// The error as a fraction of what is allowed. The first `angles` variables are angles.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn error(&self, tolerance: f64, size: N, angles: usize) -> N {
        let [fifth, third] = self.differences();
        let mut norm = ErrorNorm::new(size);
        for i in 0..D {
            let magnitude = self.first[i].abs().larger(self.last[i].abs());
            norm.add(fifth[i], third[i], if i < angles { size } else { size + magnitude });
        }
        norm.fraction_of(tolerance, self.h)
    }
}

impl<const D: usize> Attempt<f64, D> {
    /// The motion within the step, at the cost of three more stages.
    pub fn segment(&self, equation: &impl Dynamics<f64, D>, end: f64) -> Segment<D> {
        let mut stages = [[0.0; D]; 16];
        stages[..13].copy_from_slice(&self.stages);
        for stage in 13..16 {
            let state = stage_state(self.first, self.h, WEIGHTS[stage], &stages);
            stages[stage] = equation.rate(self.t + self.h * NODES[stage], state);
        }
        let rates = [stages[0], self.last_rate()];
        let mut segment = Segment::cubic([self.t, end], [self.first, self.last], rates);
        for (term, weights) in segment.terms[3..].iter_mut().zip(&DENSE) {
            *term = combine(weights, &stages).map(|sum| self.h * sum);
        }
        segment
    }
}

/// Hairer's blend of the two error estimates, which behaves as an estimate of order 8.
pub struct ErrorNorm<N> {
    fifth: N,
    third: N,
}

impl<N: Number> ErrorNorm<N> {
    /// An empty sum of numbers of the type of `like`.
    #[inline(always)]
    pub fn new(like: N) -> Self {
        Self { fifth: like.constant(0.0), third: like.constant(1e-300) }
    }

    /// Adds one variable's [differences](Attempt::differences), relative to `scale`.
    #[inline(always)]
    pub fn add(&mut self, fifth: N, third: N, scale: N) {
        let weight = scale.constant(1.0) / scale;
        let (fifth, third) = (fifth * weight, third * weight);
        self.fifth = self.fifth + fifth * fifth;
        self.third = self.third + third * third;
    }

    /// The error of a step of `h` as a fraction of what is allowed.
    #[inline(always)]
    pub fn fraction_of(self, tolerance: f64, h: N) -> N {
        // Errors add up over thousands of steps, so each one gets a small share.
        const SHARE: f64 = 0.125;
        h * self.fifth / (self.fifth + self.third * 0.01).sqrt() * (1.0 / (SHARE * tolerance))
    }
}

/// The step to try after one of `h` with this error. A NaN error gives the deepest cut.
#[inline(always)]
pub fn next_step<N: Number>(h: N, error: N) -> N {
    let factor = h.constant(0.85) / error.sqrt().sqrt().sqrt();
    h * factor.larger(h.constant(0.2)).smaller(h.constant(5.0))
}

/// The shortest step that time `t` can resolve. It is accepted whatever its error, which carries
/// the motion across a jump in the force.
#[inline(always)]
pub fn shortest_step<N: Number>(t: N) -> N {
    t.abs() * (8.0 * f64::EPSILON) + 1e-200
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn stage_state<N: Number, const D: usize>(
    first: [N; D],
    h: N,
    weights: &[f64],
    stages: &[[N; D]],
) -> [N; D] {
    let mut state = combine(weights, stages);
    for i in 0..D {
        state[i] = first[i] + h * state[i];
    }
    state
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn combine<N: Number, const D: usize>(weights: &[f64], stages: &[[N; D]]) -> [N; D] {
    let mut sum = stages[0];
    for i in 0..D {
        sum[i] = sum[i] * weights[0];
    }
    for (&weight, stage) in weights.iter().zip(stages).skip(1) {
        if weight != 0.0 {
            for i in 0..D {
                sum[i] = sum[i] + stage[i] * weight;
            }
        }
    }
    sum
}
