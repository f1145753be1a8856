//! Stiffness × motion = force, for nodes that each have a vector of unknowns: sparse block LU.

mod pattern;

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use self::pattern::{Pattern, range};
use super::{matrix::Matrix, vector::Vector};

/// The equations. A held node does not move, and like a slack link it costs nothing.
#[derive(Debug, Default)]
pub struct Equations<const N: usize> {
    pub pattern: Pattern,
    rows: Vec<Row<N>>,
    kept: Vec<Vector<N>>,
    /// For each slot, the blocks above and below the diagonal, and whether they are other than zero.
    sides: Vec<Sides<N>>,
    is_used: Vec<bool>,
    /// For each later neighbour of the row that is being factored, its slot.
    slots: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Row<const N: usize> {
    /// Its stiffness, which `factor` inverts; and the force on it, which `solve` makes its motion.
    diagonal: Matrix<N>,
    value: Vector<N>,
    is_held: bool,
}

impl<const N: usize> Row<N> {
    #[inline(always)]
    fn invert(&mut self) -> Matrix<N> {
        self.diagonal = if self.is_held { Matrix::ZERO } else { self.diagonal.inverse() };
        self.diagonal
    }
}

/// A block above the diagonal, and the transpose of its mirror image below. Elimination does the same
/// to both, so they are kept entry by entry in the two lanes of a SIMD vector.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Sides<const N: usize>([[[f64; 2]; N]; N]);

impl<const N: usize> Sides<N> {
    const ZERO: Self = Self([[[0.0; 2]; N]; N]);

    #[inline(always)]
    fn new(above: Matrix<N>, below: Matrix<N>) -> Self {
        Self(from_fn(|i| from_fn(|j| [above.0[i].0[j], below.0[j].0[i]])))
    }

    #[inline(always)]
    fn above(&self) -> Matrix<N> {
        Matrix(from_fn(|i| Vector(from_fn(|j| self.0[i][j][0]))))
    }

    #[inline(always)]
    fn below(&self) -> Matrix<N> {
        Matrix(from_fn(|i| Vector(from_fn(|j| self.0[j][i][1]))))
    }

    /// Divides it by its pivot, whose inverse this is, and takes their product from the later row.
    #[inline(always)]
    fn pivot(&mut self, mobility: &Matrix<N>, later: &mut Row<N>) {
        let (above, below) = (mobility.times(&self.above()), self.below());
        later.diagonal = later.diagonal - below.times(&above);
        *self = Self::new(above, below);
    }

    /// Takes a·b from it, lane by lane.
    #[inline(always)]
    fn eliminate(&mut self, a: &Self, b: &Self) {
        let b = *b;
        for (row, a) in self.0.iter_mut().zip(&a.0) {
            for (j, entry) in row.iter_mut().enumerate() {
                for k in 0..N {
                    *entry = from_fn(|lane| entry[lane] - a[k][lane] * b.0[k][j][lane]);
                }
            }
        }
    }
}

impl<const N: usize> Equations<N> {
    /// Starts afresh from each node's own stiffness, if it is not held, and the force on it.
    #[inline]
    pub fn begin(&mut self, nodes: impl Iterator<Item = (Option<f64>, Vector<N>)>) {
        self.rows.clear();
        self.rows.extend(nodes.map(|(stiffness, value)| Row {
            diagonal: Matrix::diagonal(stiffness.unwrap_or(0.0)),
            value,
            is_held: stiffness.is_none(),
        }));
        self.sides.resize(self.pattern.later.len(), Sides::ZERO);
        self.is_used.clear();
        self.is_used.resize(self.pattern.later.len(), false);
    }

    /// Takes every force away, to solve again with the same factors.
    pub fn unload(&mut self) {
        self.rows.iter_mut().for_each(|row| row.value = Vector::ZERO);
    }

    /// Keeps a copy of the forces, which a solve would replace.
    pub fn keep_forces(&mut self) {
        self.kept.clear();
        self.kept.extend(self.rows.iter().map(|row| row.value));
    }

    pub fn restore_forces(&mut self) {
        self.rows.iter_mut().zip(&self.kept).for_each(|(row, &force)| row.value = force);
    }

    #[inline(always)]
    pub fn push(&mut self, node: usize, force: Vector<N>) {
        self.rows[node].value += force;
    }

    /// Pulls two nodes together, the first by `force`.
    #[inline(always)]
    pub fn pull(&mut self, [a, b]: [usize; 2], force: Vector<N>) {
        self.rows[a].value += force;
        self.rows[b].value -= force;
    }

    /// Adds to how the force on a node falls as it moves.
    #[inline(always)]
    pub fn stiffen(&mut self, node: usize, block: Matrix<N>) {
        let diagonal = &mut self.rows[node].diagonal;
        *diagonal = *diagonal + block;
    }

    /// Adds to how the force on each of two nodes falls as the other moves.
    #[inline(always)]
    pub fn couple(&mut self, [a, b]: [usize; 2], [first, second]: [Matrix<N>; 2]) {
        if !(self.rows[a].is_held || self.rows[b].is_held) {
            let (slot, is_in_order) = self.pattern.slot(a, b);
            self.add(
                slot,
                if is_in_order { Sides::new(first, second) } else { Sides::new(second, first) },
            );
        }
    }

    /// Adds a stiffness against the relative motion of the ends of the pattern's edge of this number.
    #[inline(always)]
    pub fn tie(&mut self, edge: usize, [a, b]: [usize; 2], block: Matrix<N>) {
        self.stiffen(a, block);
        self.stiffen(b, block);
        if !(self.rows[a].is_held || self.rows[b].is_held) {
            let opposite = block * -1.0;
            self.add(self.pattern.edge_slots[edge] as usize, Sides::new(opposite, opposite));
        }
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, added: Sides<N>) {
        let sides = &mut self.sides[slot];
        if core::mem::replace(&mut self.is_used[slot], true) {
            let entries = sides.0.as_flattened_mut().as_flattened_mut().iter_mut();
            entries.zip(added.0.as_flattened().as_flattened()).for_each(|(sum, it)| *sum += it);
        } else {
            *sides = added;
        }
    }

    /// Eliminates with no pivoting, which inertia on the diagonal allows.
    pub fn factor(&mut self) {
        let Self { pattern, rows, sides, is_used, slots, .. } = self;
        slots.resize(rows.len(), 0);
        let (tips, rest) = pattern.pivots.split_at(pattern.tips);
        for (((pivot, &next), sides), &is_used) in
            tips.iter().zip(&pattern.later).zip(&mut *sides).zip(&*is_used)
        {
            let mobility = rows[pivot.node as usize].invert();
            if is_used {
                sides.pivot(&mobility, &mut rows[next as usize]);
            }
        }
        for pivot in rest {
            let own = range(pivot.later);
            let (done, sides) = sides[..own.end].split_at_mut(own.start);
            let (was_used, is_used) = is_used[..own.end].split_at_mut(own.start);
            let later = &pattern.later[own];
            (0..).zip(later).for_each(|(slot, &node)| slots[node as usize] = slot);
            // A row gathers what the earlier ones take from it, so it stays in the cache.
            for others in pattern.earlier[range(pivot.earlier)].iter().map(|&it| range(it)) {
                let (first, others) = (others.start, others.start + 1..others.end);
                if others.is_empty() || !was_used[first] {
                    continue;
                }
                let swapped = Sides::new(done[first].below(), done[first].above());
                let blocks = done[others.clone()].iter().zip(&was_used[others.clone()]);
                for ((other, _), &node) in blocks.zip(&pattern.later[others]).filter(|it| *it.0.1) {
                    let slot = slots[node as usize] as usize;
                    if !core::mem::replace(&mut is_used[slot], true) {
                        sides[slot] = Sides::ZERO;
                    }
                    sides[slot].eliminate(&swapped, other);
                }
            }
            let mobility = rows[pivot.node as usize].invert();
            for ((sides, _), &next) in sides.iter_mut().zip(is_used).zip(later).filter(|it| *it.0.1)
            {
                sides.pivot(&mobility, &mut rows[next as usize]);
            }
        }
    }

    /// Turns the forces into motions, once it is factored.
    pub fn solve(&mut self) {
        let (rows, pattern) = (self.rows.as_mut_slice(), &self.pattern);
        let (tips, rest) = pattern.pivots.split_at(pattern.tips);
        let (sides, is_used) = (self.sides.as_slice(), self.is_used.as_slice());
        let slots = |slots: Range<usize>| {
            pattern.later[slots.clone()].iter().zip(&sides[slots.clone()]).zip(&is_used[slots])
        };
        for (pivot, slot) in tips.iter().zip(slots(0..tips.len())) {
            forward(rows, pivot.node, [slot]);
        }
        for pivot in rest {
            forward(rows, pivot.node, slots(range(pivot.later)));
        }
        for pivot in rest.iter().rev() {
            back(rows, pivot.node, slots(range(pivot.later)));
        }
        for (pivot, slot) in tips.iter().zip(slots(0..tips.len())).rev() {
            back(rows, pivot.node, [slot]);
        }
    }

    #[inline(always)]
    pub fn moved(&self, node: usize) -> Vector<N> {
        self.rows[node].value
    }
}

/// A later neighbour, the blocks that couple it, and whether they are other than zero.
type Slot<'a, const N: usize> = ((&'a u32, &'a Sides<N>), &'a bool);

#[inline(always)]
fn forward<'a, const N: usize>(
    rows: &mut [Row<N>],
    node: u32,
    slots: impl IntoIterator<Item = Slot<'a, N>>,
) {
    let own = &mut rows[node as usize];
    let moved = own.diagonal.apply(own.value);
    own.value = moved;
    for ((&next, sides), &is_used) in slots {
        if is_used {
            rows[next as usize].value -= sides.below().apply(moved);
        }
    }
}

#[inline(always)]
fn back<'a, const N: usize>(
    rows: &mut [Row<N>],
    node: u32,
    slots: impl IntoIterator<Item = Slot<'a, N>>,
) {
    let mut moved = rows[node as usize].value;
    for ((&next, sides), &is_used) in slots {
        if is_used {
            moved -= sides.above().apply(rows[next as usize].value);
        }
    }
    rows[node as usize].value = moved;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_has_no_fill() {
        let (mut rng, mut pattern) = (fastrand::Rng::with_seed(1), Pattern::default());
        let edges: Vec<_> = (1..500).map(|node| [rng.u32(..node), node]).collect();
        assert!(pattern.fit(500, &edges, 0));
        assert_eq!((pattern.later.len(), pattern.cost()), (499, 4 * 499));
    }

    #[test]
    fn random_lopsided_equations_are_solved_to_rounding() {
        let mut equations = Equations::default();
        for seed in 0..20 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let edges = (0..80).map(|_| [rng.u32(..30), rng.u32(..30)]);
            let edges: Vec<_> = edges.filter(|[a, b]| a != b).collect();
            let mut vector = || Vector([(); 3].map(|()| rng.f64() - 0.5));
            let blocks: Vec<_> = edges.iter().map(|_| Matrix::outer(vector(), vector())).collect();
            let forces: Vec<_> = (0..30).map(|_| vector()).collect();
            let ends = edges.iter().map(|it| it.map(|node| node as usize)).zip(&blocks);

            assert!(equations.pattern.fit(30, &edges, 0));
            equations.begin((0..30).map(|node| ((node >= 3).then_some(2.0), forces[node])));
            ends.clone().for_each(|(ends, &block)| equations.couple(ends, [block, Matrix::ZERO]));
            equations.factor();
            equations.solve();

            let mut left: Vec<_> =
                (0..30).map(|it| forces[it] - equations.moved(it) * 2.0).collect();
            ends.for_each(|([a, b], block)| left[a] -= block.apply(equations.moved(b)));
            assert!(left[3..].iter().all(|force| force.length() < 1e-14));
            assert_eq!(equations.moved(0), Vector::ZERO);
        }
    }
}
