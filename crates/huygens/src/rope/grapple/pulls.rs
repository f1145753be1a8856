//! The pulls of several lines and walls on one body: a small linear complementarity problem, by
//! Murty's least-index pivoting (1974).

use crate::math::vector::Vector;

/// The most lines and walls together.
pub const MOST: usize = super::MAX_HOOKS + 3;

/// A line or a wall. A pull p moves the body by −p·`arm`.
#[derive(Clone, Copy)]
pub struct Limit<const N: usize> {
    pub arm: Vector<N>,
    /// Along what the excess is measured, and what it is with no pulls.
    pub gradient: Vector<N>,
    pub excess: f64,
    /// How much excess a unit of its pull allows.
    pub compliance: f64,
}

impl<const N: usize> Limit<N> {
    pub const NONE: Self =
        Self { arm: Vector::ZERO, gradient: Vector::ZERO, excess: -1.0, compliance: 1.0 };
}

/// Pulls that are not negative and leave no excess, each zero where its limit has some to spare.
pub fn solve<const N: usize>(limits: &[Limit<N>]) -> [f64; MOST] {
    let (count, mut pulls) = (limits.len(), [0.0; MOST]);
    let effect = |i: usize, j: usize| {
        limits[i].gradient.dot(limits[j].arm) + if i == j { limits[i].compliance } else { 0.0 }
    };
    let mut is_active = [false; MOST];
    for _ in 0..4 * MOST {
        let is_wrong = |&i: &usize| match is_active[i] {
            true => pulls[i] < 0.0,
            false => limits[i].excess > (0..count).map(|j| effect(i, j) * pulls[j]).sum(),
        };
        let Some(wrong) = (0..count).find(is_wrong) else { break };
        is_active[wrong] ^= true;
        // Gauss–Jordan elimination among the active ones.
        let (mut matrix, active) = ([[0.0; MOST]; MOST], (0..count).filter(|&i| is_active[i]));
        pulls = [0.0; MOST];
        for i in active.clone() {
            pulls[i] = limits[i].excess;
            active.clone().for_each(|j| matrix[i][j] = effect(i, j));
        }
        for k in active.clone() {
            for i in active.clone().filter(|&i| i != k) {
                let factor = matrix[i][k] / matrix[k][k];
                active.clone().for_each(|j| matrix[i][j] -= factor * matrix[k][j]);
                pulls[i] -= factor * pulls[k];
            }
        }
        active.for_each(|i| pulls[i] /= matrix[i][i]);
    }
    pulls.map(|pull| if pull.is_finite() { pull.max(0.0) } else { 0.0 })
}

/// How far the pulls move the body.
pub fn moved<const N: usize>(limits: &[Limit<N>], pulls: &[f64]) -> Vector<N> {
    limits.iter().zip(pulls).fold(Vector::ZERO, |sum, (limit, &pull)| sum - limit.arm * pull)
}
