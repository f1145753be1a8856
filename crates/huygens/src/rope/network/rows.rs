//! A step's unknowns, and the linear equations for their next correction.
//!
//! With δd the change in the vector along a link, the change in its force is δf = s·δd + a·δμ, and
//!
//! ```text
//! inertia·δx − Σ ±δf = force            at a point; δx = 0 if it is held
//! e·δd − compliance·δμ = −excess        along a link; δμ = 0 if it is slack
//! ```

use crate::math::{matrix::Matrix, vector::Vector};

#[derive(Clone, Copy, Debug)]
pub struct PointRow<const N: usize> {
    /// The unknown, x₁ − x₀, and what it was when contacts were last looked for.
    pub shift: Vector<N>,
    pub searched: Vector<N>,
    pub is_stale: bool,
    pub is_held: bool,
    pub is_touching: bool,
    pub inertia: f64,
    /// The force on it if it stayed where it is, links and contacts apart.
    pub load: Vector<N>,
    /// 1/θ.
    pub per_weight: f64,
    pub force: Vector<N>,
    /// The answer, δx.
    pub moved: Vector<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct LinkRow<const N: usize> {
    /// The unknown, μ.
    pub density: f64,
    /// d₀, and the length at which the step is to end.
    pub span: Vector<N>,
    pub rest_length: f64,
    /// (φ − ½)·r.
    pub turned: Vector<N>,
    pub is_taut: bool,
    /// s, the geometric stiffness.
    pub sideways: f64,
    /// a, along which it pulls, and e, along which its length is measured.
    pub arm: Vector<N>,
    pub along: Vector<N>,
    pub compliance: f64,
    pub excess: f64,
    /// The answer, δμ.
    pub tightened: f64,
    /// For the sweep: how its first point's δx answers to δμ, and how each answers to the next δx.
    pub moved_by_link: Vector<N>,
    pub moved_by_next: Matrix<N>,
    pub tightened_by_next: Vector<N>,
}

impl<const N: usize> PointRow<N> {
    pub const EMPTY: Self = Self {
        shift: Vector::ZERO,
        searched: Vector::ZERO,
        is_stale: false,
        is_held: false,
        is_touching: false,
        inertia: 0.0,
        load: Vector::ZERO,
        per_weight: 0.0,
        force: Vector::ZERO,
        moved: Vector::ZERO,
    };
}

impl<const N: usize> LinkRow<N> {
    pub const EMPTY: Self = Self {
        density: 0.0,
        span: Vector::ZERO,
        rest_length: 0.0,
        turned: Vector::ZERO,
        is_taut: false,
        sideways: 0.0,
        arm: Vector::ZERO,
        along: Vector::ZERO,
        compliance: 0.0,
        excess: 0.0,
        tightened: 0.0,
        moved_by_link: Vector::ZERO,
        moved_by_next: Matrix::ZERO,
        tightened_by_next: Vector::ZERO,
    };
}
