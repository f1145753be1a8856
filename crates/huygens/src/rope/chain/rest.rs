//! The shape in which a chain hangs at rest, and its energy above that.
//!
//! At rest each link lies along its pull, and each point's weight is the step from one pull to the
//! next. Beyond the outer pins that fixes every pull. Between two pins it leaves one unknown, the
//! first pull f, which minimises the convex Σ (l·|fᵢ| + l·|fᵢ|²/2k) − f·chord.

use core::ops::Range;

use super::Chain;
use crate::math::{self, matrix::Matrix, vector::Vector};
use crate::rope::bounds::down;
use crate::rope::level::Colliders;
use crate::rope::network::{Network, Point};
use crate::rope::solver::{Member, Solver};

/// A chain, whole, under a gravity that is not zero.
struct Hanging<'a, const N: usize> {
    chain: &'a Network<N>,
    gravity: Vector<N>,
    /// 1/EA.
    compliance: f64,
    /// A pull below which a link counts as slack, as the lowest link of a fold is.
    slack: f64,
}

impl<const N: usize> Hanging<'_, N> {
    /// The lengths and the pulls of `links`, given the first pull.
    fn pulls(
        &self,
        links: Range<usize>,
        first: Vector<N>,
    ) -> impl Iterator<Item = (f64, Vector<N>)> {
        self.chain.links[links].iter().scan(first, |pull, link| {
            let next = *pull - self.gravity * self.chain.points[link.ends[1]].mass;
            Some((link.length + link.surplus, core::mem::replace(pull, next)))
        })
    }

    fn weight(&self, points: Range<usize>) -> Vector<N> {
        self.gravity * self.chain.points[points].iter().map(|point| point.mass).sum()
    }

    fn tension(&self, pull: Vector<N>) -> f64 {
        math::sqrt(pull.dot(pull) + self.slack * self.slack)
    }

    fn span(&self, (length, pull): (f64, Vector<N>)) -> Vector<N> {
        pull * (length * (1.0 / self.tension(pull) + self.compliance))
    }

    /// How far the end of `links` is beyond `chord`: the gradient of what is minimised.
    fn miss(&self, links: Range<usize>, first: Vector<N>, chord: Vector<N>) -> Vector<N> {
        self.pulls(links, first).fold(-chord, |miss, pull| miss + self.span(pull))
    }

    fn first_pull(&self, links: Range<usize>, chord: Vector<N>) -> Vector<N> {
        let weight = self.weight(links.start + 1..links.end);
        let mut first = weight * 0.5 + chord * (weight.length() / self.chain.length);
        for _ in 0..60 {
            let miss = self.miss(links.clone(), first, chord);
            if miss.length() < 1e-12 * self.chain.length {
                break;
            }
            let curvature =
                self.pulls(links.clone(), first).fold(Matrix::ZERO, |sum, (length, pull)| {
                    let inverse = 1.0 / self.tension(pull);
                    let along = Matrix::outer(pull, pull) * (inverse * inverse * inverse);
                    sum + (Matrix::diagonal(inverse * (1.0 + 1e-12) + self.compliance) - along)
                        * length
                });
            let mut change = -curvature.inverse().apply(miss);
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
                visit(index, position, pull.1);
                position += self.span(pull) - spread;
            }
            position
        };
        let mut pins = chain.pins.iter().map(|pin| (pin.point, chain.points[pin.point].position));
        let Some((mut start, mut from)) = pins.next() else { return };
        let first = -self.weight(0..1);
        lay(0..start, first, from - self.miss(0..start, first, Vector::ZERO), Vector::ZERO);
        for (end, to) in pins {
            let first = self.first_pull(start..end, to - from);
            lay(start..end, first, from, self.miss(start..end, first, to - from));
            (start, from) = (end, to);
        }
        let last = chain.links.len();
        let end = lay(start..last, self.weight(start + 1..last + 1), from, Vector::ZERO);
        visit(last, end, Vector::ZERO);
    }
}

impl<'a, const N: usize> Hanging<'a, N> {
    fn new(chain: &'a Network<N>) -> Self {
        let gravity = chain.conditions.gravity;
        let gravity = if gravity.length() > 1e-9 { gravity } else { down() * 1e-9 };
        let lightest = chain.points.iter().fold(f64::MAX, |least, point| least.min(point.mass));
        Self {
            chain,
            gravity,
            compliance: chain.compliance(&chain.strands[0]),
            slack: 1e-6 * lightest * gravity.length(),
        }
    }
}

impl<const N: usize> Chain<N> {
    /// Mends it, and brings it to rest from where its pins are heading.
    pub fn settle(&mut self, solver: &mut Solver<N>, level: &mut Colliders<N>) {
        self.network.still_pins();
        self.conclude_frame();
        self.loads
            .iter_mut()
            .flatten()
            .for_each(|load| *load = super::Load::new(load.mass, load.path[1]));
        if !self.network.is_hung() {
            return self.hang(solver);
        }
        self.network.links.iter_mut().for_each(|link| link.is_cut = false);
        self.seat_loads();
        solver.settle(self, level, |chain, solver| {
            chain.network.links.iter_mut().for_each(|link| link.surplus = 0.0);
            chain.network.touches.clear();
            chain.stations.iter_mut().for_each(|station| station.grace = 0.0);
            chain.hang(solver);
        });
    }

    /// With no regard to colliders.
    fn hang(&mut self, solver: &mut Solver<N>) {
        self.seat_loads();
        self.weigh();
        let is_catenary = self.network.hinges.is_empty() && self.network.ties.is_empty();
        if self.network.is_hung() && !is_catenary {
            self.aim_bends(1.0);
            return solver.relax(&mut self.network);
        }
        let network = &mut self.network;
        let (mut points, mut links) = (network.points.clone(), network.links.clone());
        Hanging::new(network).lay(&mut |index, position, pull| {
            points[index].rest(network.pin(index).map_or(position, |pin| pin.glide.to));
            links.get_mut(index).into_iter().for_each(|link| link.rest(pull, pull.length()));
        });
        (network.points, network.links, network.is_newly_hung) = (points, links, true);
        network.draw(1.0, &mut solver.spreader);
    }

    /// Above hanging at rest, or with no pins above the origin.
    pub fn potential_energy(&self) -> f64 {
        let (network, hanging) = (&self.network, Hanging::new(&self.network));
        let height = |point: &Point<N>, datum| {
            -point.mass * network.conditions.gravity.dot(point.position - datum)
        };
        let mut energy = network.elastic_energy();
        if network.pins.is_empty() {
            return energy + network.height_energy();
        }
        hanging.lay(&mut |index, position, pull| {
            let length = network.links.get(index).map_or(0.0, |link| link.length);
            energy += height(&network.points[index], position)
                - 0.5 * hanging.compliance * length * pull.squared();
        });
        energy
    }
}
