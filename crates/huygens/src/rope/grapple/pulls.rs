//! The pulls of several lines and walls on one body: a small linear complementarity problem, by
//! Murty's least-index pivoting (1974).

use crate::math::vector::Vector;

/// The most lines and walls together.
pub const MOST: usize = super::MAX_HOOKS + 3;

/// A line or a wall. A pull p moves the body by −p·`arm`.
#[derive(Clone, Copy)]
pub struct Constraint<const N: usize> {
    pub arm: Vector<N>,
    /// Along what the excess is measured, and what it is with no pulls.
    pub gradient: Vector<N>,
    pub excess: f64,
    /// How much excess a unit of its pull allows.
    pub compliance: f64,
}

impl<const N: usize> Constraint<N> {
    pub const NONE: Self =
        Self { arm: Vector::ZERO, gradient: Vector::ZERO, excess: -1.0, compliance: 1.0 };
}

/// Pulls that are not negative and leave no excess, each zero where its constraint has some to spare.
pub fn solve<const N: usize>(constraints: &[Constraint<N>]) -> [f64; MOST] {
    let (count, mut pulls) = (constraints.len(), [0.0; MOST]);
    let effect = |i: usize, j: usize| {
        constraints[i].gradient.dot(constraints[j].arm)
            + if i == j { constraints[i].compliance } else { 0.0 }
    };
    let mut is_active = [false; MOST];
    for _ in 0..4 * MOST {
        let is_wrong = |&i: &usize| match is_active[i] {
            true => pulls[i] < 0.0,
            false => constraints[i].excess > (0..count).map(|j| effect(i, j) * pulls[j]).sum(),
        };
        let Some(wrong) = (0..count).find(is_wrong) else { break };
        is_active[wrong] ^= true;
        // Gauss–Jordan elimination among the active ones.
        let (mut matrix, active) = ([[0.0; MOST]; MOST], (0..count).filter(|&i| is_active[i]));
        pulls = [0.0; MOST];
        for i in active.clone() {
            pulls[i] = constraints[i].excess;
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
pub fn moved<const N: usize>(constraints: &[Constraint<N>], pulls: &[f64]) -> Vector<N> {
    constraints
        .iter()
        .zip(pulls)
        .fold(Vector::ZERO, |sum, (constraint, &pull)| sum - constraint.arm * pull)
}
