//! A bounding volume hierarchy, split at medians and laid out in preorder, so that a search needs
//! no stack (Ericson, *Real-Time Collision Detection*, chapter 6).

use alloc::vec::Vec;

use super::aabb::Aabb;

#[derive(Clone, Debug, Default)]
pub struct Tree<const N: usize> {
    nodes: Vec<Node<N>>,
}

#[derive(Clone, Copy, Debug)]
struct Node<const N: usize> {
    bounds: Aabb<N>,
    /// The first node that is not under this one.
    after: u32,
    /// What a leaf stands for.
    item: u32,
}

impl<const N: usize> Tree<N> {
    /// Builds it anew, and reorders `items`.
    pub fn build(&mut self, items: &mut [(u32, Aabb<N>)]) {
        self.nodes.clear();
        self.nodes.reserve_exact(2 * items.len());
        if !items.is_empty() {
            self.branch(items);
        }
    }

    /// Builds it anew, in linear time, from items that lie near their neighbours in the list.
    pub fn build_in_order(&mut self, items: &[(u32, Aabb<N>)]) {
        self.nodes.clear();
        if !items.is_empty() {
            self.halve(items);
        }
    }

    fn halve(&mut self, items: &[(u32, Aabb<N>)]) -> Aabb<N> {
        let (index, (item, bounds)) = (self.nodes.len(), items[0]);
        self.nodes.push(Node { bounds, after: (index + 2 * items.len() - 1) as u32, item });
        if items.len() > 1 {
            let (first, second) = items.split_at(items.len() / 2);
            self.nodes[index].bounds = self.halve(first).with(&self.halve(second));
        }
        self.nodes[index].bounds
    }

    fn branch(&mut self, items: &mut [(u32, Aabb<N>)]) -> Aabb<N> {
        let (index, count) = (self.nodes.len(), items.len());
        let (item, bounds) = items[0];
        self.nodes.push(Node { bounds, after: (index + 2 * count - 1) as u32, item });
        if count > 1 {
            let Aabb { low, high } = Aabb::around(items.iter().map(|item| item.1.centre()));
            let spread = (high - low).0;
            let axis = (1..N).fold(0, |best, it| if spread[it] > spread[best] { it } else { best });
            let key = |item: &(u32, Aabb<N>)| item.1.low.0[axis] + item.1.high.0[axis];
            items.select_nth_unstable_by(count / 2, |a, b| {
                key(a).total_cmp(&key(b)).then(a.0.cmp(&b.0))
            });
            let (first, second) = items.split_at_mut(count / 2);
            self.nodes[index].bounds = self.branch(first).with(&self.branch(second));
        }
        self.nodes[index].bounds
    }

    /// Visits each item whose box passes `test`, which must hold for any box round one that passes.
    #[inline]
    pub fn search(&self, test: impl Fn(&Aabb<N>) -> bool, mut visit: impl FnMut(usize)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !test(&node.bounds) {
                index = node.after as usize;
                continue;
            }
            index += 1;
            if node.after as usize == index {
                visit(node.item as usize);
            }
        }
    }

    /// Each leaf's place, and its item.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes
            .filter(|(at, node)| node.after as usize == at + 1)
            .map(|(at, node)| (at, node.item as usize))
    }

    /// Gives a leaf a new box, and grows those above it to suit.
    pub fn refit(&mut self, leaf: usize, bounds: Aabb<N>) {
        let mut index = 0;
        while index < leaf {
            self.nodes[index].bounds = self.nodes[index].bounds.with(&bounds);
            let second = self.nodes[index + 1].after as usize;
            index = if leaf < second { index + 1 } else { second };
        }
        self.nodes[leaf].bounds = bounds;
    }
}
