//! Following small differences between starts, by the tangent equations.
//!
//! After each step the tangents are made orthonormal again, and what that takes out is their
//! growth (Benettin, Galgani, Giorgilli and Strelcyn, *Meccanica* 15, 1980).

use huygens::internal::Lanewise;
use huygens::internal::dop853::Accuracy;

use crate::model::Flow;

/// The share of the duration that is left out, while the motion and the tangents settle.
const TRANSIENT: f64 = 0.1;

/// The fewest steps in the duration, so that there are moments enough to take readings at.
pub const READINGS: usize = 400;

/// Exponents converge far too slowly to gain from tangents more accurate than this.
const TANGENT_TOLERANCE: f64 = 1e-9;

/// At a stable point the state alone has no error, so the tangents limit the step too.
pub fn accuracy(flow: &Flow, tolerance: f64, duration: f64) -> Accuracy {
    let accuracy = flow.accuracy(tolerance);
    Accuracy {
        tangent_size: (TANGENT_TOLERANCE / tolerance).max(1.0),
        longest_step: accuracy.longest_step.min(duration / READINGS as f64),
        ..accuracy
    }
}

/// A state, followed by `count` orthonormal tangents.
pub fn frame(state: &[f64], count: usize) -> Vec<f64> {
    // The first tangent is oblique, so that no symmetry can hold it off the fastest direction.
    let part = |i: usize, k: usize| if k == 0 { 1.0 - 0.19 * i as f64 } else { f64::from(i == k) };
    let mut tangents: Vec<f64> =
        (0..count * state.len()).map(|it| part(it % state.len(), it / state.len())).collect();
    orthonormalise(&mut tangents, &mut vec![0.0; count]);
    [state, &tangents].concat()
}

/// Modified Gram–Schmidt, which notes the length that each tangent had.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn orthonormalise<N: Lanewise>(tangents: &mut [N], lengths: &mut [N]) {
    let size = tangents.len() / lengths.len();
    for k in 0..lengths.len() {
        let (done, tangent) = tangents[..(k + 1) * size].split_at_mut(k * size);
        for earlier in done.chunks(size) {
            let overlap = dot(tangent, earlier);
            for i in 0..size {
                tangent[i] = tangent[i] - overlap * earlier[i];
            }
        }
        lengths[k] = dot(tangent, tangent).sqrt();
        for part in tangent {
            *part = *part / lengths[k];
        }
    }
}

#[inline(always)]
fn dot<N: Lanewise>(a: &[N], b: &[N]) -> N {
    let mut sum = a[0] * b[0];
    for i in 1..a.len() {
        sum = sum + a[i] * b[i];
    }
    sum
}

/// The logarithm of each tangent's growth, and the time that it took, after the transient.
#[derive(Clone)]
pub struct Tally {
    pub logarithms: Vec<f64>,
    pub time: f64,
}

impl Tally {
    pub fn new(tangents: usize) -> Self {
        Self { logarithms: vec![0.0; tangents], time: 0.0 }
    }

    pub fn add(&mut self, [start, end]: [f64; 2], growth: &[f64], duration: f64) {
        if start >= TRANSIENT * duration {
            self.time += end - start;
            for (sum, &growth) in self.logarithms.iter_mut().zip(growth) {
                *sum += libm::log(growth);
            }
        }
    }

    pub fn exponent(&self, tangent: usize) -> f64 {
        self.logarithms[tangent] / self.time
    }
}
