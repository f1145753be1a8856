//! The articulated inertia of a bone and all that hangs from it.

use core::array::from_fn;

use crate::math::{matrix::Matrix, vector::Vector};

type V = Vector<3>;

/// ½aᵀAa + aᵀBω + ½ωᵀCω − f·a − t·ω: what it costs to move a joint by a and turn its bone by ω,
/// with all that hangs from it.
#[derive(Clone, Copy, Debug)]
pub struct Quadratic {
    pub a: Matrix<3>,
    pub b: Matrix<3>,
    pub c: Matrix<3>,
    pub force: V,
    pub torque: V,
    /// The sum of the loads on it.
    pub load: V,
}

#[inline(always)]
pub fn symmetric(entry: impl Fn(usize, usize) -> f64) -> Matrix<3> {
    let (xy, xz, yz) = (entry(0, 1), entry(0, 2), entry(1, 2));
    Matrix([[entry(0, 0), xy, xz], [xy, entry(1, 1), yz], [xz, yz, entry(2, 2)]].map(Vector))
}

#[inline(always)]
pub fn on_diagonal(row: usize, column: usize, value: f64, rest: f64) -> f64 {
    if row == column { value + rest } else { rest }
}

impl Quadratic {
    pub const ZERO: Self = Self {
        a: Matrix::ZERO,
        b: Matrix::ZERO,
        c: Matrix::ZERO,
        force: V::ZERO,
        torque: V::ZERO,
        load: V::ZERO,
    };

    /// A spring at `arm` that wants that point moved by `distance` along `axis`.
    #[inline(always)]
    pub fn spring(arm: V, axis: V, stiffness: f64, distance: f64) -> Self {
        let moment = arm.cross(axis);
        Self {
            a: Matrix::outer(axis * stiffness, axis),
            b: Matrix::outer(axis * stiffness, moment),
            c: Matrix::outer(moment * stiffness, moment),
            force: axis * (stiffness * distance),
            torque: moment * (stiffness * distance),
            load: V::ZERO,
        }
    }

    /// The same cost in terms of the parent, whose joint is `arm` behind. `tension` adds the geometric
    /// stiffness across the arm, and `spin` holds back the turn about it, which has no inertia.
    #[inline(always)]
    pub fn shifted(&self, arm: V, tension: f64, spin: f64) -> Self {
        let b = Matrix(from_fn(|row| self.b.0[row] + arm.cross(self.a.0[row])));
        let [new, old] = [b, self.b].map(|it| it.transposed().0.map(|column| arm.cross(column)));
        let along = arm * (spin - tension / (arm.squared() + 1e-100));
        let c = symmetric(|i, j| {
            let rest = self.c.0[i].0[j] + new[j].0[i] + old[i].0[j] + along.0[i] * arm.0[j];
            on_diagonal(i, j, tension, rest)
        });
        Self { b, c, torque: self.torque + arm.cross(self.force), ..*self }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        Self {
            a: symmetric(|i, j| self.a.0[i].0[j] + other.a.0[i].0[j]),
            b: self.b + other.b,
            c: symmetric(|i, j| self.c.0[i].0[j] + other.c.0[i].0[j]),
            force: self.force + other.force,
            torque: self.torque + other.torque,
            load: self.load + other.load,
        }
    }
}
