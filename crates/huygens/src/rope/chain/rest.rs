//! The shape in which a chain hangs at rest, and its energy above that.
//!
//! At rest each link lies along its pull, and each point's weight is the step from one pull to the
//! next. Beyond the outer pins that fixes every pull. Between two pins it leaves one unknown, the
//! first pull f, which minimises the convex Σ (l·|fᵢ| + l·|fᵢ|²/2k) − f·chord.

use core::ops::Range;

use super::Chain;
use super::matrix::Matrix;
use crate::math;
use crate::math::vector::Vector;
use crate::rope::bounds::down;
use crate::rope::glide::Glide;

/// A chain, whole, under a gravity that is not zero.
struct Hanging<'a, const N: usize> {
    chain: &'a Chain<N>,
    gravity: Vector<N>,
    /// The stretch of a newton, as a fraction.
    give: f64,
    /// A pull below which a link counts as slack, as the lowest link of a fold is.
    slack: f64,
}

impl<const N: usize> Hanging<'_, N> {
    /// The pulls of `links`, given the first.
    fn pulls(&self, links: Range<usize>, first: Vector<N>) -> impl Iterator<Item = Vector<N>> {
        self.chain.nodes[links.start + 1..=links.end].iter().scan(first, |pull, node| {
            Some(core::mem::replace(pull, *pull - self.gravity * node.mass))
        })
    }

    fn weight(&self, points: Range<usize>) -> Vector<N> {
        self.gravity * self.chain.nodes[points].iter().map(|node| node.mass).sum()
    }

    fn tension(&self, pull: Vector<N>) -> f64 {
        math::sqrt(pull.dot(pull) + self.slack * self.slack)
    }

    fn span(&self, pull: Vector<N>) -> Vector<N> {
        pull * (self.chain.link_length() * (1.0 / self.tension(pull) + self.give))
    }

    /// How far the end of `links` is beyond `chord`: the gradient of what is minimised.
    fn miss(&self, links: Range<usize>, first: Vector<N>, chord: Vector<N>) -> Vector<N> {
        self.pulls(links, first).fold(-chord, |miss, pull| miss + self.span(pull))
    }

    fn first_pull(&self, links: Range<usize>, chord: Vector<N>) -> Vector<N> {
        let length = self.chain.link_length();
        let weight = self.weight(links.start + 1..links.end);
        let mut first = weight * 0.5 + chord * (weight.length() / self.chain.length);
        for _ in 0..60 {
            let miss = self.miss(links.clone(), first, chord);
            if miss.length() < 1e-12 * self.chain.length {
                break;
            }
            let curvature = self.pulls(links.clone(), first).fold(Matrix::ZERO, |sum, pull| {
                let inverse = 1.0 / self.tension(pull);
                let along = Matrix::outer(pull, pull) * (inverse * inverse * inverse);
                sum + Matrix::diagonal(inverse * (1.0 + 1e-12) + self.give) - along
            });
            let mut change = curvature.inverse().apply(miss) * (-1.0 / length);
            // Back off until the slope is still downhill, so that the sum has fallen all the way.
            let is_downhill =
                |change| self.miss(links.clone(), first + change, chord).dot(change) <= 0.0;
            let Some(change) = (0..60).find_map(|tries| {
                change = change * if tries < 2 { 1.0 - 0.01 * f64::from(tries) } else { 0.5 };
                is_downhill(change).then_some(change)
            }) else {
                break;
            };
            first += change;
        }
        first
    }

    /// Calls `visit` with each point's index and position, and the pull of the link after it.
    fn lay(&self, visit: &mut dyn FnMut(usize, Vector<N>, Vector<N>)) {
        let chain = self.chain;
        let mut lay = |links: Range<usize>, first, mut position: Vector<N>, miss: Vector<N>| {
            let spread = miss * (1.0 / links.len().max(1) as f64);
            for (index, pull) in links.clone().zip(self.pulls(links, first)) {
                visit(index, position, pull);
                position += self.span(pull) - spread;
            }
            position
        };
        let mut pins = chain.pins().map(|(index, _)| (index, chain.nodes[index].position));
        let Some((mut start, mut from)) = pins.next() else { return };
        let first = -self.weight(0..1);
        lay(0..start, first, from - self.miss(0..start, first, Vector::ZERO), Vector::ZERO);
        for (end, to) in pins {
            let first = self.first_pull(start..end, to - from);
            lay(start..end, first, from, self.miss(start..end, first, to - from));
            (start, from) = (end, to);
        }
        let last = chain.links();
        let end = lay(start..last, self.weight(start + 1..last + 1), from, Vector::ZERO);
        visit(last, end, Vector::ZERO);
    }
}

impl<const N: usize> Chain<N> {
    fn hanging(&self) -> Hanging<'_, N> {
        let gravity = if self.gravity.length() > 1e-9 { self.gravity } else { down() * 1e-9 };
        let lightest = self.nodes.iter().fold(f64::MAX, |least, node| least.min(node.mass));
        let give = 1.0 / self.usable_stiffness(self.stiffness);
        Hanging { chain: self, gravity, give, slack: 1e-6 * lightest * gravity.length() }
    }

    /// Mends it, and hangs it at rest from where its pins are heading.
    pub fn settle(&mut self) {
        for node in &mut self.nodes {
            if let Some(pin) = &mut node.pin {
                (*pin, node.position) = (Glide::still(pin.to), pin.to);
            }
        }
        for index in 0..self.loads.len() {
            self.loads[index].path.from = self.loads[index].path.to;
            self.walk(index, self.loads[index].path.to);
        }
        let (mut nodes, length) = (self.nodes.clone(), self.link_length());
        self.hanging().lay(&mut |index, position, pull| {
            let node = &mut nodes[index];
            node.position = node.pin.map_or(position, |pin| pin.to);
            (node.previous, node.velocity) = (node.position, Vector::ZERO);
            (node.pull, node.frame_pull) = (pull, pull);
            (node.tautness, node.lent, node.is_cut) = (pull.length() / length, 0.0, false);
        });
        self.replace_nodes(nodes);
        self.draw();
    }

    pub fn kinetic_energy(&self) -> f64 {
        let free = self.nodes.iter().filter(|node| node.pin.is_none());
        free.fold(0.0, |sum, node| sum + 0.5 * node.mass * node.velocity.dot(node.velocity))
    }

    /// Above hanging at rest, or with no pins above the origin.
    pub fn potential_energy(&self) -> f64 {
        let height =
            |node: &super::Node<N>, datum| -node.mass * self.gravity.dot(node.position - datum);
        if self.pins().next().is_none() {
            return self.nodes.iter().map(|node| height(node, Vector::ZERO)).sum();
        }
        let (length, mut energy) = (self.link_length(), 0.0);
        let elastic = |tautness: f64| 0.5 * self.compliance() * length * tautness * tautness;
        self.hanging().lay(&mut |index, position, pull| {
            let node = &self.nodes[index];
            energy +=
                height(node, position) + elastic(node.tautness) - elastic(pull.length() / length);
        });
        energy
    }
}
