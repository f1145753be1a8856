//! The direct solve of a chain's linear equations, by one sweep each way.
//!
//! Row i holds point i and the link after it. With δd = δxᵢ₊₁ − δxᵢ and the change in the link's
//! force δfᵢ = s·δd + a·δμ, the equations are
//!
//! ```text
//! inertia·δxᵢ + δfᵢ₋₁ − δfᵢ = force        at a point; δx = 0 if it is held
//! e·δd − compliance·δμ = −excess           along a link; δμ = 0 if it is slack
//! ```

use super::contact::Contacts;
use super::matrix::Matrix;
use crate::math::vector::Vector;

#[derive(Clone, Copy, Debug)]
pub struct Row<const N: usize> {
    pub is_held: bool,
    pub inertia: f64,
    pub force: Vector<N>,
    pub is_taut: bool,
    /// s, the stiffness that tension gives against bending.
    pub sideways: f64,
    /// a, along which the link pulls.
    pub arm: Vector<N>,
    /// e, along which its length is measured.
    pub along: Vector<N>,
    pub compliance: f64,
    pub excess: f64,
    /// The answers, δx and δμ.
    pub moved: Vector<N>,
    pub tightened: f64,
    /// How δx answers to δμ, and how each answers to the next point's δx.
    moved_by_link: Vector<N>,
    moved_by_next: Matrix<N>,
    tightened_by_next: Vector<N>,
}

impl<const N: usize> Row<N> {
    pub const EMPTY: Self = Self {
        is_held: false,
        inertia: 0.0,
        force: Vector::ZERO,
        is_taut: false,
        sideways: 0.0,
        arm: Vector::ZERO,
        along: Vector::ZERO,
        compliance: 0.0,
        excess: 0.0,
        moved: Vector::ZERO,
        tightened: 0.0,
        moved_by_link: Vector::ZERO,
        moved_by_next: Matrix::ZERO,
        tightened_by_next: Vector::ZERO,
    };
}

/// Fills in `moved` and `tightened`. `contacts` has an entry a row, or none at all.
pub fn solve<const N: usize>(rows: &mut [Row<N>], contacts: &[Contacts<N>]) {
    // All of the chain behind a point acts on it as one stiffness and one force.
    let (mut stiffness, mut force) = (Matrix::ZERO, Vector::ZERO);
    for (index, row) in rows.iter_mut().enumerate() {
        let s = row.sideways;
        let own = stiffness + Matrix::diagonal(row.inertia + s);
        (stiffness, force) = match contacts.get(index).and_then(Contacts::stiffness) {
            None => eliminate(row, own, force, Matrix::diagonal(s), s),
            Some([near, between, far]) => {
                let s = Matrix::diagonal(s);
                eliminate(row, own + near, force, s + far, s - between)
            }
        };
    }
    let mut next = Vector::ZERO;
    for row in rows.iter_mut().rev() {
        row.tightened += row.tightened_by_next.dot(next);
        row.moved += row.moved_by_next.apply(next) + row.moved_by_link * row.tightened;
        next = row.moved;
    }
}

/// Writes a row's unknowns in terms of the next point's, and returns what that point feels.
#[inline(always)]
fn eliminate<const N: usize>(
    row: &mut Row<N>,
    own: Matrix<N>,
    behind: Vector<N>,
    far: Matrix<N>,
    coupling: impl Coupling<N>,
) -> (Matrix<N>, Vector<N>) {
    let mobility = if row.is_held { Matrix::ZERO } else { own.inverse() };
    row.moved = mobility.apply(row.force + behind);
    row.moved_by_next = coupling.after(mobility);
    let stiffness = far - coupling.before(row.moved_by_next);
    let force = coupling.on(row.moved);
    if !row.is_taut {
        (row.tightened, row.tightened_by_next) = (0.0, Vector::ZERO);
        row.moved_by_link = Vector::ZERO;
        return (stiffness, force);
    }
    row.moved_by_link = mobility.apply(row.arm);
    let firmness = 1.0 / (row.along.dot(row.moved_by_link) + row.compliance);
    row.tightened = (row.excess - row.along.dot(row.moved)) * firmness;
    let lengthened = row.along - row.moved_by_next.apply_transposed(row.along);
    row.tightened_by_next = lengthened * firmness;
    let pull = row.arm - coupling.on(row.moved_by_link);
    (stiffness + Matrix::outer(pull, lengthened) * firmness, force - pull * row.tightened)
}

/// The symmetric stiffness between two points: a plain number, unless their link touches something.
trait Coupling<const N: usize>: Copy {
    fn on(self, vector: Vector<N>) -> Vector<N>;
    fn before(self, matrix: Matrix<N>) -> Matrix<N>;
    fn after(self, matrix: Matrix<N>) -> Matrix<N> {
        self.before(matrix)
    }
}

impl<const N: usize> Coupling<N> for f64 {
    fn on(self, vector: Vector<N>) -> Vector<N> {
        vector * self
    }

    fn before(self, matrix: Matrix<N>) -> Matrix<N> {
        matrix * self
    }
}

impl<const N: usize> Coupling<N> for Matrix<N> {
    fn on(self, vector: Vector<N>) -> Vector<N> {
        self.apply(vector)
    }

    fn before(self, matrix: Self) -> Self {
        self.times(&matrix)
    }

    fn after(self, matrix: Self) -> Self {
        matrix.times(&self)
    }
}
