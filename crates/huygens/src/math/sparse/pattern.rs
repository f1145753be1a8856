//! Which nodes are coupled once elimination has filled in, in the order of minimum degree (Tinney and
//! Walker, 1967). A chain or a tree then has no fill, so its cost is linear.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

/// The most pairs of blocks that an elimination may combine.
const MOST_PAIRS: usize = 1 << 21;

/// The couplings of a matrix and of its factors.
#[derive(Debug, Default)]
pub struct Pattern {
    /// The couplings that it was made for, and the slot of each.
    edges: Vec<[u32; 2]>,
    pub(super) edge_slots: Vec<u32>,
    /// The nodes in the order of their elimination, and each node's place in that.
    pub(super) order: Vec<u32>,
    pub(super) ranks: Vec<u32>,
    /// By rank, a node's later neighbours in order, as a range of `later`. A place there is a *slot*.
    starts: Vec<u32>,
    pub(super) later: Vec<u32>,
    /// For each pair of each node's later neighbours, the slot that couples them.
    pub(super) fills: Vec<u32>,
    /// Room that the ordering uses again.
    neighbours: Vec<Vec<u32>>,
    queue: BinaryHeap<Reverse<u64>>,
    marks: Vec<u32>,
}

impl Pattern {
    /// Fits it to `count` nodes and these couplings. Returns false if they are too tangled to solve
    /// in a frame. The order depends on nothing else, so a restored rope has the same bits.
    pub fn fit(&mut self, count: usize, edges: &[[u32; 2]]) -> bool {
        if self.ranks.len() == count && self.edges == edges {
            return true;
        }
        self.edges.clear();
        if !self.eliminate(count, edges) {
            self.ranks.clear();
            return false;
        }
        self.edges.extend_from_slice(edges);
        self.find_fills();
        self.edge_slots.clear();
        for &[a, b] in edges {
            self.edge_slots.push(self.slot(a as usize, b as usize).0 as u32);
        }
        true
    }

    /// About how many block products an elimination takes.
    pub fn cost(&self) -> usize {
        self.fills.len() + 4 * self.later.len()
    }

    fn eliminate(&mut self, count: usize, edges: &[[u32; 2]]) -> bool {
        let Self { neighbours, queue, marks, order, ranks, starts, later, .. } = self;
        neighbours.resize_with(count.max(neighbours.len()), Vec::new);
        neighbours.iter_mut().for_each(Vec::clear);
        for &[a, b] in edges {
            if !neighbours[a as usize].contains(&b) {
                neighbours[a as usize].push(b);
                neighbours[b as usize].push(a);
            }
        }
        let entry = |node: u32, degree: usize| Reverse((degree as u64) << 32 | u64::from(node));
        queue.clear();
        queue.extend((0..count).map(|node| entry(node as u32, neighbours[node].len())));
        [&mut *marks, order, ranks, starts, later].into_iter().for_each(Vec::clear);
        marks.resize(count, 0);
        ranks.resize(count, u32::MAX);
        starts.push(0);
        let (mut pairs, mut mark) = (0, 0);
        while let Some(Reverse(key)) = queue.pop() {
            let (degree, node) = ((key >> 32) as usize, key as u32);
            if ranks[node as usize] != u32::MAX || degree != neighbours[node as usize].len() {
                continue;
            }
            pairs += degree * degree.saturating_sub(1) / 2;
            if pairs > MOST_PAIRS {
                return false;
            }
            ranks[node as usize] = order.len() as u32;
            order.push(node);
            later.extend_from_slice(&neighbours[node as usize]);
            starts.push(later.len() as u32);
            let clique = &later[later.len() - degree..];
            for &other in clique {
                let list = &mut neighbours[other as usize];
                let before = list.len();
                mark += 1;
                list.retain(|&it| it != node);
                list.iter().chain([&other]).for_each(|&it| marks[it as usize] = mark);
                list.extend(clique.iter().filter(|&&it| marks[it as usize] != mark));
                if list.len() != before {
                    queue.push(entry(other, list.len()));
                }
            }
        }
        true
    }

    fn find_fills(&mut self) {
        for rank in 0..self.order.len() {
            let slots = self.slots(rank);
            self.later[slots].sort_unstable_by_key(|&node| self.ranks[node as usize]);
        }
        self.fills.clear();
        for rank in 0..self.order.len() {
            let slots = self.slots(rank);
            for first in slots.clone() {
                let mut slot = self.starts[self.ranks[self.later[first] as usize] as usize];
                for second in first + 1..slots.end {
                    while self.later[slot as usize] != self.later[second] {
                        slot += 1;
                    }
                    self.fills.push(slot);
                }
            }
        }
    }

    #[inline]
    pub(super) fn slots(&self, rank: usize) -> Range<usize> {
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    /// The slot that couples two nodes, and whether the first is the earlier.
    #[inline]
    pub(super) fn slot(&self, a: usize, b: usize) -> (usize, bool) {
        let is_in_order = self.ranks[a] < self.ranks[b];
        let [earlier, later] = if is_in_order { [a, b] } else { [b, a] };
        let slots = self.slots(self.ranks[earlier] as usize);
        let place =
            self.later[slots.clone()].iter().take_while(|&&it| it as usize != later).count();
        debug_assert!(place < slots.len(), "the nodes are not coupled");
        (slots.start + place, is_in_order)
    }
}
