//! The direct solve of any network's linear equations: sparse block LU, in an order that minimum
//! degree (Tinney and Walker, 1967) fixes beforehand. A chain or a tree then has no fill, so its cost
//! is linear.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::block::Block;
use crate::math::vector::Vector;

/// The most pairs of blocks that an elimination may combine.
const MOST_PAIRS: usize = 1 << 21;

/// Which nodes are coupled once elimination has filled in. Nodes are known here by their rank.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// The couplings that it was made for.
    edges: Vec<[usize; 2]>,
    ranks: Vec<usize>,
    /// Each node's later neighbours, in order, as a range of `later`. A place there is a *slot*.
    starts: Vec<usize>,
    later: Vec<usize>,
    /// For each pair of each node's later neighbours, the slot that couples them.
    fills: Vec<u32>,
}

impl Pattern {
    /// Nothing, if the nodes are too tangled to solve in a frame.
    pub fn new(count: usize, edges: Vec<[usize; 2]>) -> Option<Self> {
        let mut neighbours = alloc::vec![Vec::new(); count];
        for &[a, b] in edges.iter().filter(|[a, b]| a != b) {
            insert(&mut neighbours[a], b);
            insert(&mut neighbours[b], a);
        }
        let entry =
            |node: usize, neighbours: &[Vec<usize>]| Reverse([neighbours[node].len(), node]);
        let mut queue = BinaryHeap::new();
        (0..count).for_each(|node| queue.push(entry(node, &neighbours)));
        let (mut ranks, mut order, mut pairs) = (alloc::vec![usize::MAX; count], Vec::new(), 0);
        while let Some(Reverse([degree, node])) = queue.pop() {
            if ranks[node] != usize::MAX || degree != neighbours[node].len() {
                continue;
            }
            pairs += degree * degree.saturating_sub(1) / 2;
            if pairs > MOST_PAIRS {
                return None;
            }
            ranks[node] = order.len();
            let clique = core::mem::take(&mut neighbours[node]);
            for &other in &clique {
                let list = &mut neighbours[other];
                list.remove(list.partition_point(|&it| it < node));
                clique.iter().filter(|&&it| it != other).for_each(|&it| insert(list, it));
                queue.push(entry(other, &neighbours));
            }
            order.push(clique);
        }

        let mut pattern = Self { edges, ranks, starts: alloc::vec![0], ..Self::default() };
        for clique in order {
            let mut later = Vec::new();
            clique.iter().for_each(|&node| insert(&mut later, pattern.ranks[node]));
            pattern.later.extend(later);
            pattern.starts.push(pattern.later.len());
        }
        for rank in 0..count {
            let slots = pattern.slots(rank);
            for first in slots.clone() {
                for second in first + 1..slots.end {
                    let slot = pattern.slot(pattern.later[first], pattern.later[second]);
                    pattern.fills.push(slot as u32);
                }
            }
        }
        Some(pattern)
    }

    /// About how many block products an elimination takes.
    pub fn cost(&self) -> usize {
        self.fills.len() + 4 * self.later.len()
    }

    pub fn is_for(&self, count: usize, edges: impl Iterator<Item = [usize; 2]>) -> bool {
        self.ranks.len() == count && edges.eq(self.edges.iter().copied())
    }

    fn slots(&self, rank: usize) -> Range<usize> {
        self.starts[rank]..self.starts[rank + 1]
    }

    #[inline]
    fn slot(&self, earlier: usize, later: usize) -> usize {
        let slots = self.slots(earlier);
        slots.start + self.later[slots].iter().take_while(|&&it| it < later).count()
    }
}

fn insert(sorted: &mut Vec<usize>, item: usize) {
    if let Err(place) = sorted.binary_search(&item) {
        sorted.insert(place, item);
    }
}

#[derive(Clone, Copy, Debug)]
struct Node<B, const N: usize> {
    stiffness: B,
    /// The force on it, which becomes its motion.
    value: Vector<N>,
    is_held: bool,
}

/// Stiffness × motion = force. A held node does not move, and like a slack link it costs nothing.
#[derive(Clone, Debug)]
pub struct Equations<B: Block<N>, const N: usize> {
    nodes: Vec<Node<B, N>>,
    /// For each slot, the blocks above and below the diagonal, and whether they are other than zero.
    sides: Vec<B::Sides>,
    is_used: Vec<bool>,
}

impl<B: Block<N>, const N: usize> Default for Equations<B, N> {
    fn default() -> Self {
        Self { nodes: Vec::new(), sides: Vec::new(), is_used: Vec::new() }
    }
}

/// Equations being written, by the nodes' own numbers.
pub struct Assembly<'a, B: Block<N>, const N: usize> {
    pattern: &'a Pattern,
    equations: &'a mut Equations<B, N>,
}

impl<B: Block<N>, const N: usize> Equations<B, N> {
    /// Starts afresh, with every node held.
    pub fn begin<'a>(&'a mut self, pattern: &'a Pattern) -> Assembly<'a, B, N> {
        let held = Node { stiffness: B::ZERO, value: Vector::ZERO, is_held: true };
        self.nodes.clear();
        self.nodes.resize(pattern.ranks.len(), held);
        self.sides.resize(pattern.later.len(), B::pair(B::ZERO, B::ZERO));
        self.is_used.clear();
        self.is_used.resize(pattern.later.len(), false);
        Assembly { pattern, equations: self }
    }
}

impl<B: Block<N>, const N: usize> Assembly<'_, B, N> {
    /// Lets a node move. This comes before anything is added to it.
    #[inline]
    pub fn free(&mut self, node: usize, stiffness: B, force: Vector<N>) {
        let rank = self.pattern.ranks[node];
        self.equations.nodes[rank] = Node { stiffness, value: force, is_held: false };
    }

    #[inline]
    pub fn push(&mut self, node: usize, force: Vector<N>) {
        self.equations.nodes[self.pattern.ranks[node]].value += force;
    }

    /// Adds to how the force on `pushed` falls as `moving` moves.
    #[inline]
    pub fn add(&mut self, pushed: usize, moving: usize, block: B) {
        if pushed == moving {
            let node = &mut self.equations.nodes[self.pattern.ranks[pushed]];
            node.stiffness = node.stiffness + block;
        } else {
            self.couple([pushed, moving], [block, B::ZERO]);
        }
    }

    /// Adds a stiffness against the motion of one node relative to another.
    #[inline(always)]
    pub fn tie(&mut self, ends: [usize; 2], block: B) {
        ends.into_iter().for_each(|node| self.add(node, node, block));
        self.couple(ends, [B::ZERO - block; 2]);
    }

    /// As [`add`](Self::add), for each of two nodes in turn as the other moves.
    #[inline(always)]
    pub fn couple(&mut self, ends: [usize; 2], [first, second]: [B; 2]) {
        let ([a, b], equations) = (ends.map(|it| self.pattern.ranks[it]), &mut *self.equations);
        if !(equations.nodes[a].is_held || equations.nodes[b].is_held) {
            let added = if a < b { B::pair(first, second) } else { B::pair(second, first) };
            let slot = self.pattern.slot(a.min(b), a.max(b));
            let was_used = core::mem::replace(&mut equations.is_used[slot], true);
            let sides = &mut equations.sides[slot];
            *sides = if was_used { B::sum(sides, &added) } else { added };
        }
    }

    /// Eliminates with no pivoting, which inertia on the diagonal allows.
    pub fn solve(&mut self) {
        let (pattern, Equations { nodes, sides, is_used }) = (self.pattern, &mut *self.equations);
        let mut fills = pattern.fills.as_slice();
        for rank in 0..nodes.len() {
            let (slots, own) = (pattern.slots(rank), &mut nodes[rank]);
            let mobility = if own.is_held { B::ZERO } else { own.stiffness.inverse() };
            let moved = mobility.apply(own.value);
            own.value = moved;
            // All that this node fills in lies beyond its own slots.
            let (near, far) = sides[slots.start..].split_at_mut(slots.len());
            let (is_near, is_far) = is_used[slots.start..].split_at_mut(slots.len());
            let (row_fills, count) = (fills, slots.len());
            fills = &fills[count * count.saturating_sub(1) / 2..];
            for first in (0..count).rev().filter(|&first| is_near[first]) {
                let [above, below] = B::part(&near[first]);
                let (above, node) =
                    (mobility.times(&above), &mut nodes[pattern.later[slots.start + first]]);
                near[first] = B::pair(above, below);
                node.stiffness = node.stiffness - below.times(&above);
                node.value -= below.apply(moved);
                let (swapped, targets) =
                    (B::pair(below, above), &row_fills[first * (2 * count - first - 1) / 2..]);
                let others = near[first + 1..].iter().zip(&is_near[first + 1..]).zip(targets);
                for ((other, _), &target) in others.filter(|((_, is_used), _)| **is_used) {
                    let target = target as usize - slots.end;
                    if !core::mem::replace(&mut is_far[target], true) {
                        far[target] = B::pair(B::ZERO, B::ZERO);
                    }
                    B::eliminate(&mut far[target], &swapped, other);
                }
            }
        }
        for rank in (0..nodes.len()).rev() {
            let slots = pattern.slots(rank).filter(|&slot| is_used[slot]);
            nodes[rank].value = slots.fold(nodes[rank].value, |moved, slot| {
                moved - B::part(&sides[slot])[0].apply(nodes[pattern.later[slot]].value)
            });
        }
    }

    #[inline]
    pub fn moved(&self, node: usize) -> Vector<N> {
        self.equations.nodes[self.pattern.ranks[node]].value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::matrix::Matrix;

    #[test]
    fn a_tree_has_no_fill() {
        let mut rng = fastrand::Rng::with_seed(1);
        let edges = (1..500).map(|node| [rng.usize(..node), node]).collect();
        let pattern = Pattern::new(500, edges).unwrap();
        assert_eq!((pattern.later.len(), pattern.fills.len()), (499, 0));
    }

    #[test]
    fn random_lopsided_equations_are_solved_to_rounding() {
        for seed in 0..20 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let edges: Vec<_> = (0..80).map(|_| [rng.usize(..30), rng.usize(..30)]).collect();
            let mut vector = || Vector([(); 3].map(|()| rng.f64() - 0.5));
            let blocks: Vec<_> = edges.iter().map(|_| Matrix::outer(vector(), vector())).collect();
            let forces: Vec<_> = (0..30).map(|_| vector()).collect();

            let (pattern, mut equations) =
                (Pattern::new(30, edges.clone()).unwrap(), Equations::default());
            let mut assembly = equations.begin(&pattern);
            (3..30).for_each(|node| assembly.free(node, Matrix::diagonal(2.0), forces[node]));
            edges.iter().zip(&blocks).for_each(|(&[a, b], &block)| assembly.add(a, b, block));
            assembly.solve();

            let mut left: Vec<_> =
                (0..30).map(|it| forces[it] - assembly.moved(it) * 2.0).collect();
            for (&[a, b], block) in edges.iter().zip(&blocks) {
                left[a] -= block.apply(assembly.moved(b));
            }
            assert!(left[3..].iter().all(|force| force.length() < 1e-14));
            assert_eq!(assembly.moved(0), Vector::ZERO);
        }
    }
}
