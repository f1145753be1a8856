//! A step's unknowns, and the linear equations for their next correction.
//!
//! With δd the change in the vector along a link, the change in its force is δf = s·δd + a·δμ, and
//!
//! ```text
//! inertia·δx − Σ ±δf = force            at a point; δx = 0 if it is held
//! e·δd − compliance·δμ = −excess        along a link; δμ = 0 if it is slack
//! ```

use super::{Kind, Link};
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

    /// Starts a step of `h` seconds, pulling as it last did.
    #[inline]
    pub fn begin(&mut self, link: &Link<N>, give: f64, h: f64) {
        self.density = link.density;
        self.rest_length = link.length + link.rate * h + link.surplus_after(h);
        self.compliance = give * link.length * link.length;
    }

    /// Decides whether a link that would end at this `length` is taut, and returns how far it is from
    /// right, in metres. `inertia` is that of its lighter end.
    #[inline(always)]
    pub fn judge(&mut self, link: &Link<N>, length: f64, inertia: f64, is_first: bool) -> f64 {
        self.excess = length - self.rest_length - self.compliance * self.density;
        let sign = if link.kind == Kind::Stop { -1.0 } else { 1.0 };
        let (excess, density) = (sign * self.excess, sign * self.density);
        if link.is_cut || link.kind == Kind::Span {
            self.is_taut = false;
            0.0
        } else if link.kind == Kind::Rod {
            self.is_taut = true;
            excess.abs()
        } else if is_first {
            // A link at full length starts taut, or a pull would travel one link a sweep.
            self.is_taut = density > 0.0 || excess > -1e-6 * self.rest_length;
            0.0
        } else if !self.is_taut {
            self.is_taut = excess > 0.0;
            excess.max(0.0)
        } else if density < 0.0 {
            (self.is_taut, self.density) = (false, 0.0);
            -density * length / inertia
        } else {
            excess.abs()
        }
    }
}
