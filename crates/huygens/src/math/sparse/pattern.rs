//! Which nodes are coupled once elimination has filled in, in the order of minimum degree (Tinney and
//! Walker, 1967). A chain or a tree then has no fill, so its cost is linear.

use alloc::vec::Vec;
use core::ops::Range;

/// The most pairs of blocks that an elimination may combine.
const MOST_PAIRS: usize = 1 << 21;

/// The couplings of a matrix and of its factors.
#[derive(Debug, Default)]
pub struct Pattern {
    /// The couplings that it was made for, and the slots of the first of them.
    edges: Vec<[u32; 2]>,
    pub(super) edge_slots: Vec<u32>,
    /// The nodes in the order of their elimination, and each node's place in that.
    pub(super) pivots: Vec<Pivot>,
    ranks: Vec<u32>,
    /// How many of the first pivots have one later neighbour each. A chain or a tree has no others but its last.
    pub(super) tips: usize,
    /// Each pivot's later neighbours, in order. A place here is a *slot*.
    pub(super) later: Vec<u32>,
    /// For each pivot's earlier neighbours in order, their slots from its own to their last.
    pub(super) earlier: Vec<[u32; 2]>,
    pairs: usize,
    /// Room that the ordering uses again.
    neighbours: Vec<Vec<u32>>,
    by_degree: Queues,
    marks: Vec<u32>,
}

/// A node, and its ranges of `later` and of `earlier`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub node: u32,
    pub later: [u32; 2],
    pub earlier: [u32; 2],
}

#[inline(always)]
pub(super) fn range([first, end]: [u32; 2]) -> Range<usize> {
    first as usize..end as usize
}

impl Pattern {
    /// Fits it to `count` nodes and these couplings, of which the first are `numbered` for `tie`. Returns
    /// false if they are too tangled to solve in a frame. The order depends on nothing else, so a restored
    /// rope has the same bits.
    pub fn fit(&mut self, count: usize, edges: &[[u32; 2]], numbered: usize) -> bool {
        if (self.ranks.len(), self.edge_slots.len()) == (count, numbered) && self.edges == edges {
            return true;
        }
        self.edges.clear();
        self.list_neighbours(count, edges);
        if !self.eliminate(count) {
            self.ranks.clear();
            return false;
        }
        self.edges.extend_from_slice(edges);
        self.transpose();
        self.tips = self.pivots.iter().take_while(|it| range(it.later).len() == 1).count();
        self.edge_slots.clear();
        for &[a, b] in &edges[..numbered] {
            self.edge_slots.push(self.slot(a as usize, b as usize).0 as u32);
        }
        true
    }

    /// Whether it already has room for these couplings, if only by its fill.
    pub fn holds(&self, edges: &[[u32; 2]]) -> bool {
        edges.iter().all(|&[a, b]| {
            let (slots, later) = self.column(a as usize, b as usize);
            self.later[slots].contains(&(later as u32))
        })
    }

    /// The slots of whichever of two nodes is eliminated first, and the other node.
    #[inline]
    fn column(&self, a: usize, b: usize) -> (Range<usize>, usize) {
        let [earlier, later] = if self.ranks[a] < self.ranks[b] { [a, b] } else { [b, a] };
        (range(self.pivots[self.ranks[earlier] as usize].later), later)
    }

    /// About how many block products an elimination takes.
    pub fn cost(&self) -> usize {
        self.pairs + 4 * self.later.len()
    }

    fn list_neighbours(&mut self, count: usize, edges: &[[u32; 2]]) {
        let Self { neighbours, marks, .. } = self;
        neighbours.resize_with(count.max(neighbours.len()), || Vec::with_capacity(16));
        neighbours.iter_mut().for_each(Vec::clear);
        for &[a, b] in edges {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        marks.clear();
        marks.resize(count, 0);
        for (mark, list) in (1..).zip(&mut neighbours[..count]) {
            keep_unmarked(list, 0, marks, mark);
        }
    }

    /// Ties go to the node that has waited longest. So a chain is taken from both ends in turn, and the
    /// processor overlaps the two.
    fn eliminate(&mut self, count: usize) -> bool {
        let Self { neighbours, by_degree, marks, pivots, ranks, later, pairs, .. } = self;
        by_degree.reset(count);
        (0..count).for_each(|node| by_degree.push(neighbours[node].len(), node as u32));
        [&mut *ranks, later].into_iter().for_each(Vec::clear);
        ranks.resize(count, u32::MAX);
        pivots.clear();
        let (mut degree, mut mark) = (0, count as u32);
        *pairs = 0;
        while pivots.len() < count && *pairs <= MOST_PAIRS {
            let Some(node) = by_degree.pop(degree) else {
                degree += 1;
                continue;
            };
            if ranks[node as usize] != u32::MAX || degree != neighbours[node as usize].len() {
                continue;
            }
            *pairs += degree * degree.saturating_sub(1) / 2;
            ranks[node as usize] = pivots.len() as u32;
            let slots = [later.len(), later.len() + degree].map(|it| it as u32);
            pivots.push(Pivot { node, later: slots, earlier: [0; 2] });
            later.extend_from_slice(&neighbours[node as usize]);
            let clique = &later[range(slots)];
            for &other in clique {
                let (list, mut place) = (&mut neighbours[other as usize], 0);
                mark += 1;
                marks[other as usize] = mark;
                for (index, &it) in list.iter().enumerate() {
                    (marks[it as usize], place) = (mark, if it == node { index } else { place });
                }
                list.swap_remove(place);
                let kept = list.len();
                list.extend_from_slice(clique);
                keep_unmarked(list, kept, marks, mark);
                if list.len() != kept + 1 {
                    by_degree.push(list.len(), other);
                }
            }
            degree = degree.saturating_sub(1);
        }
        *pairs <= MOST_PAIRS
    }

    /// Lists each pivot's earlier neighbours, and so sorts its later ones: a counting sort, twice.
    fn transpose(&mut self) {
        let Self { pivots, ranks, later, earlier, marks: next_slots, .. } = self;
        later.iter().for_each(|&node| pivots[ranks[node as usize] as usize].earlier[1] += 1);
        let mut first = 0;
        for (pivot, next) in pivots.iter_mut().zip(next_slots.iter_mut()) {
            first += core::mem::replace(&mut pivot.earlier, [first; 2])[1];
            *next = pivot.later[0];
        }
        earlier.resize(later.len(), [0; 2]);
        for rank in 0..pivots.len() {
            let slots = pivots[rank].later;
            for &node in &later[range(slots)] {
                let end = &mut pivots[ranks[node as usize] as usize].earlier[1];
                (earlier[*end as usize], *end) = ([rank as u32, slots[1]], *end + 1);
            }
        }
        for pivot in pivots.iter() {
            for [first, _] in &mut earlier[range(pivot.earlier)] {
                let next = &mut next_slots[*first as usize];
                (later[*next as usize], *first, *next) = (pivot.node, *next, *next + 1);
            }
        }
    }

    /// The slot that couples two nodes, and whether the first is the earlier.
    #[inline]
    pub(super) fn slot(&self, a: usize, b: usize) -> (usize, bool) {
        let (slots, later) = self.column(a, b);
        let place =
            self.later[slots.clone()].iter().take_while(|&&it| it as usize != later).count();
        debug_assert!(place < slots.len(), "the nodes are not coupled");
        (slots.start + place, later == b)
    }
}

/// Many queues of nodes, as linked lists in one store. Each starts with an entry that has been taken.
#[derive(Debug, Default)]
struct Queues {
    /// A node, and the place of the next entry, which is 0 if there is none.
    entries: Vec<[u32; 2]>,
    /// For each queue, the place of the last entry that was taken, and of the last that was added.
    ends: Vec<[u32; 2]>,
}

impl Queues {
    fn reset(&mut self, count: usize) {
        [&mut self.entries, &mut self.ends].into_iter().for_each(Vec::clear);
        self.entries.resize(count, [0; 2]);
        self.ends.extend((0..count as u32).map(|it| [it; 2]));
    }

    fn push(&mut self, queue: usize, node: u32) {
        let place = self.entries.len() as u32;
        self.entries.push([node, 0]);
        self.entries[core::mem::replace(&mut self.ends[queue][1], place) as usize][1] = place;
    }

    fn pop(&mut self, queue: usize) -> Option<u32> {
        let taken = &mut self.ends[queue][0];
        *taken = Some(self.entries[*taken as usize][1]).filter(|&next| next > 0)?;
        Some(self.entries[*taken as usize][0])
    }
}

/// Drops the nodes that have `mark`, from `first` on, and marks the others. It has no branch to mispredict.
#[inline]
fn keep_unmarked(list: &mut Vec<u32>, first: usize, marks: &mut [u32], mark: u32) {
    let (nodes, mut kept) = (list.as_mut_slice(), first);
    for index in first..nodes.len() {
        let node = nodes[index];
        nodes[kept] = node;
        kept += usize::from(core::mem::replace(&mut marks[node as usize], mark) != mark);
    }
    list.truncate(kept);
}
