//! Following small differences between starts, by the tangent equations.
//!
//! The equation is evaluated on dual numbers, so it gives its own Jacobian. After each step the
//! tangents are made orthonormal again, and what that takes out is their growth (Benettin's method).

use huygens::integrate::{Dynamics, Number};
use huygens::internal::dop853::{Attempt, ErrorNorm, next_step, shortest_step};

use crate::dual::Dual;

/// The share of the duration that is left out, while the motion and the tangents settle.
const TRANSIENT: f64 = 0.1;

/// The fewest steps in the duration, so that there are moments enough to take readings at.
pub const READINGS: usize = 400;

/// Exponents converge far too slowly to gain from tangents more accurate than this.
const TANGENT_TOLERANCE: f64 = 1e-9;

/// A state with `K` orthonormal tangents.
pub fn frame<const K: usize, const D: usize>(state: [f64; D]) -> [Dual<f64, K>; D] {
    // The first tangent is oblique, so that no symmetry can hold it off the fastest direction.
    let part = |i: usize, k: usize| if k == 0 { 1.0 - 0.19 * i as f64 } else { f64::from(i == k) };
    let mut frame = std::array::from_fn(|i| Dual {
        value: state[i],
        tangents: std::array::from_fn(|k| part(i, k)),
    });
    orthonormalise(&mut frame);
    frame
}

/// A step of a state and its tangents.
pub struct Stride<N, const K: usize, const D: usize> {
    pub end: N,
    pub state: [Dual<N, K>; D],
    /// The factor by which each tangent grew.
    pub growth: [N; K],
    pub size: N,
    pub next_step: N,
    /// The error as a fraction of what is allowed.
    error: N,
    /// How much longer the step was than the shortest.
    slack: N,
}

impl<N: Number, const K: usize, const D: usize> Stride<N, K, D> {
    /// Tries a step of about `h` from `t`, within `duration`.
    #[inline(always)]
    pub fn attempt<E: Dynamics<Dual<N, K>, D>>(
        equation: &E,
        [t, h, size]: [N; 3],
        state: [Dual<N, K>; D],
        tolerance: f64,
        duration: f64,
    ) -> Self {
        let (shortest, longest) = (shortest_step(t), t.constant(duration / READINGS as f64));
        let end = (t + h.smaller(longest).larger(shortest)).smaller(t.constant(duration));
        let rate = equation.rate(Dual::fixed(t), state);
        let attempt = Attempt::new(equation, Dual::fixed(t), Dual::fixed(end - t), state, rate);

        // At a stable point the state alone has no error, so the tangents must limit the step too.
        let (size, [fifth, third]) = (attempt.size(Dual::fixed(size)).value, attempt.differences());
        let (mut norm, loose) =
            (ErrorNorm::new(t), t.constant((TANGENT_TOLERANCE / tolerance).max(1.0)));
        for i in 0..D {
            let scale = if i < E::ANGLES { size } else { size + attempt.last[i].value.abs() };
            norm.add(fifth[i].value, third[i].value, scale);
            for k in 0..K {
                norm.add(fifth[i].tangents[k], third[i].tangents[k], loose);
            }
        }
        let (error, mut state) = (norm.fraction_of(tolerance, end - t), attempt.last);
        let growth = orthonormalise(&mut state);
        Self {
            end,
            state,
            growth,
            size,
            next_step: next_step(end - t, error),
            error,
            slack: h - shortest,
        }
    }

    /// Whether to take the step, in the lane that `pick` reads.
    #[inline(always)]
    pub fn is_accepted(&self, pick: impl Fn(&N) -> f64) -> bool {
        pick(&self.error) <= 1.0 || pick(&self.slack) <= 0.0
    }
}

/// Modified Gram–Schmidt. Returns the length that each tangent had.
#[inline(always)]
fn orthonormalise<N: Number, const K: usize, const D: usize>(
    state: &mut [Dual<N, K>; D],
) -> [N; K] {
    let mut lengths = state[0].tangents;
    for k in 0..K {
        for earlier in 0..k {
            let overlap = dot(state, k, earlier);
            for part in state.iter_mut() {
                part.tangents[k] = part.tangents[k] - overlap * part.tangents[earlier];
            }
        }
        lengths[k] = dot(state, k, k).sqrt();
        for part in state.iter_mut() {
            part.tangents[k] = part.tangents[k] / lengths[k];
        }
    }
    lengths
}

#[inline(always)]
fn dot<N: Number, const K: usize, const D: usize>(
    state: &[Dual<N, K>; D],
    a: usize,
    b: usize,
) -> N {
    let mut sum = state[0].value.constant(0.0);
    for part in state {
        sum = sum + part.tangents[a] * part.tangents[b];
    }
    sum
}

/// The logarithm of each tangent's growth, and the time that it took, after the transient.
#[derive(Clone, Copy)]
pub struct Tally<const K: usize> {
    pub logarithms: [f64; K],
    pub time: f64,
}

impl<const K: usize> Tally<K> {
    pub const EMPTY: Self = Self { logarithms: [0.0; K], time: 0.0 };

    pub fn add(&mut self, [start, end]: [f64; 2], growth: [f64; K], duration: f64) {
        if start >= TRANSIENT * duration {
            self.time += end - start;
            for k in 0..K {
                self.logarithms[k] += libm::log(growth[k]);
            }
        }
    }

    pub fn exponents(&self) -> [f64; K] {
        self.logarithms.map(|logarithm| logarithm / self.time)
    }
}
