//! Changing how many links a chain has.

use alloc::vec::Vec;

use super::{Chain, Node};

impl<const N: usize> Chain<N> {
    /// Lays `links` links along the present shape. Pins and cuts go to the nearest new place.
    pub fn resample(&mut self, links: usize) {
        let ratio = links as f64 / self.links() as f64;
        let node = |index: usize| {
            let place = index as f64 / links as f64;
            let old = &self.nodes[self.locate((index as f64 + 0.5) / links as f64).0];
            let share = if index < links { 1.0 } else { 0.0 };
            Node {
                velocity: self.sample(place, |node| node.velocity),
                previous: self.sample(place, |node| node.previous),
                tautness: old.tautness * ratio * share,
                pull: old.pull * share,
                frame_pull: old.frame_pull * share,
                ..Node::at(self.sample(place, |node| node.position))
            }
        };
        let mut nodes: Vec<_> = (0..=links).map(node).collect();
        // The ends come last, so that no other pin displaces theirs.
        for index in (1..self.links()).chain([0, self.links()]) {
            let old = self.nodes[index];
            if old.pin.is_some() {
                let new = &mut nodes[libm::round(index as f64 * ratio) as usize];
                (new.pin, new.position, new.previous) = (old.pin, old.position, old.previous);
            }
        }
        for link in (0..self.links()).filter(|&link| self.nodes[link].is_cut) {
            // The new link that straddles the middle of the old one, where `sample` jumps.
            let new = &mut nodes[libm::ceil((link as f64 + 0.5) * ratio) as usize - 1];
            *new = Node { is_cut: true, tautness: 0.0, ..*new };
        }
        self.replace_nodes(nodes);
        self.lend_length();
        self.draw();
    }
}
