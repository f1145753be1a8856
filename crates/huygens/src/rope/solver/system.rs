//! One step's equations: every node and element of an island, and Newton's method on them.

use alloc::vec::Vec;

use crate::math::{Number, sparse::Equations, vector::Vector};
use crate::rope::element::bend::Bend;
use crate::rope::element::contact::{self, Contact};
use crate::rope::element::drag::Drag;
use crate::rope::element::feed::{self, Feed};
use crate::rope::element::joint::Joint;
use crate::rope::element::rigid::Rigid;
use crate::rope::element::rod::RodInertia;
use crate::rope::element::stretch::{self, Stretch};
use crate::rope::element::winch::{Load, Winch};
use crate::rope::element::{Element, Node, Step};

/// A share of the kinetic energy that is within the tolerance of a step.
const NEGLIGIBLE: f64 = 1e-5;
/// The share of it that sparing may add, beside the work of pins and winches.
const MOST_SPARED: f64 = 0.01;

#[derive(Debug, Default)]
pub struct System<const N: usize> {
    /// Every network's points, then the bodies, and then the feeds.
    pub nodes: Vec<Node<N>>,
    pub links: Vec<Stretch<N>>,
    /// Where each strand's links end. Their errors add up.
    pub strand_ends: Vec<usize>,
    pub network_ends: Vec<usize>,
    pub feeds: Vec<Feed>,
    pub winches: Vec<Winch>,
    pub bends: Vec<Bend<N>>,
    pub rods: Vec<RodInertia>,
    pub rigids: Vec<Rigid>,
    pub joints: Vec<Joint<N>>,
    pub drags: Vec<Drag<N>>,
    pub contacts: Vec<Contact<N>>,
    /// Contacts between two bodies.
    pub seats: Vec<Contact<N>>,
    equations: Equations<N>,
    edges: Vec<[u32; 2]>,
    /// Whether the sparsity must be found again before the next solve.
    pub has_new_edges: bool,
    is_fitted: bool,
}

/// Does the same with each element other than the links.
macro_rules! each_element {
    ($system:ident, $it:ident => $action:expr) => {
        each_element!($system, $it => $action, bends, rods, rigids, joints, drags, contacts, seats)
    };
    ($system:ident, $it:ident => $action:expr, $($list:ident),*) => {
        $(for $it in &mut $system.$list {
            $action;
        })*
    };
}

impl<const N: usize> System<N> {
    pub fn clear(&mut self) {
        macro_rules! clear {
            ($($list:ident),*) => { $(self.$list.clear();)* };
        }
        clear!(
            nodes,
            links,
            strand_ends,
            network_ends,
            feeds,
            winches,
            bends,
            rods,
            rigids,
            joints,
            drags,
            contacts,
            seats
        );
        (self.has_new_edges, self.is_fitted) = (true, false);
    }

    /// About how many block products an iteration takes.
    pub fn cost(&self) -> usize {
        self.equations.pattern.cost()
    }

    /// Finds the sparsity, and returns whether it can be solved in a frame.
    pub fn fit(&mut self) -> bool {
        let (nodes, edges) = (&self.nodes, &mut self.edges);
        edges.clear();
        edges.extend(self.links.iter().map(|link| link.ends.map(|it| it as u32)));
        let add = &mut |a: usize, b: usize| {
            if !(nodes[a].is_held || nodes[b].is_held) {
                edges.push([a as u32, b as u32]);
            }
        };
        feed::edges(&self.feeds, &self.links, add);
        each_element!(self, it => Element::<N>::edges(it, add));
        self.has_new_edges = false;
        // Only a pattern of this step may be kept, or the bits would depend on the past.
        let pattern = &mut self.equations.pattern;
        self.is_fitted = self.is_fitted && pattern.holds(&edges[self.links.len()..])
            || pattern.fit(nodes.len(), edges, self.links.len());
        self.is_fitted
    }

    /// Makes one of Newton's iterations, and returns how far the answer is from right, in tolerances.
    /// That is NaN if it has failed.
    pub fn iterate(&mut self) -> f64 {
        if self.has_new_edges && !self.fit() {
            return f64::NAN;
        }
        let (nodes, equations) = (self.nodes.as_mut_slice(), &mut self.equations);
        equations.begin(
            nodes
                .iter()
                .map(|it| ((!it.is_held).then_some(it.inertia), it.load - it.shift * it.inertia)),
        );
        feed::gather(&self.feeds, &mut self.links, 0, |node| nodes[node].shift);
        self.links.iter_mut().for_each(|link| link.assemble(nodes, equations));
        feed::push(&self.feeds, &self.links, |link| link.tension + link.excess, equations);
        feed::stiffen(&self.feeds, &self.links, equations);
        each_element!(self, it => it.assemble(nodes, equations));

        equations.factor();
        equations.solve();
        let mut sum = Vector::ZERO;
        for (index, node) in nodes.iter_mut().enumerate() {
            node.shift += equations.moved(index);
            sum += node.shift;
        }
        if !sum.is_finite() {
            return f64::NAN;
        }

        feed::gather(&self.feeds, &mut self.links, 0, |node| nodes[node].shift);
        feed::gather(&self.feeds, &mut self.links, 1, |node| equations.moved(node));
        let (mut worst, mut first) = (0.0_f64, 0);
        for &end in &self.strand_ends {
            let links = self.links[core::mem::replace(&mut first, end)..end].iter_mut();
            worst = links.map(|link| link.correct(nodes, equations)).sum::<f64>().larger(worst);
        }
        each_element!(self, it => worst = it.correct(nodes, equations).larger(worst));
        if contact::crush(&mut self.contacts) {
            worst = f64::INFINITY;
        }
        let load = Load { feeds: &self.feeds, links: &self.links, contacts: &self.contacts };
        for winch in &mut self.winches {
            if winch.switch(nodes, load) {
                (worst, self.has_new_edges) = (f64::INFINITY, true);
            }
        }
        worst
    }

    /// Finds the velocities at the end of the step.
    pub fn project_velocities(&mut self, step: &Step) {
        let nodes = self.nodes.as_mut_slice();
        nodes
            .iter_mut()
            .filter(|it| !it.is_held)
            .for_each(|it| it.velocity[1] = it.velocity_after(step));
        let pressed =
            self.contacts.iter().filter(|it| it.touch.force > 0.0).flat_map(|it| it.terms.iter());
        pressed.for_each(|(node, _)| nodes[node].is_guided = true);
        feed::gather(&self.feeds, &mut self.links, 2, |node| nodes[node].velocity[1]);

        // The last iteration's factors push at the midpoint and measure at the end. That serves while the
        // motion is smooth. An impact needs a projection that is orthogonal, or it could give energy.
        self.damp_velocities(step);
        let is_jolted = self.links.iter_mut().fold(false, |any, link| any | link.deaden());
        self.spare_velocities(step);
        let [gain, whole] = self.energies(step);
        let is_gain = |gain: f64| gain > NEGLIGIBLE * whole;
        if self.relieve() || is_jolted || is_gain(gain) && is_gain(gain - self.work_of_pins(step)) {
            let (nodes, equations) = (self.nodes.as_slice(), &mut self.equations);
            equations
                .begin(nodes.iter().map(|it| ((!it.is_held).then_some(it.inertia), Vector::ZERO)));
            self.links.iter_mut().for_each(|link| link.assemble_at_end(nodes, equations));
            feed::stiffen(&self.feeds, &self.links, equations);
            each_element!(self, it => it.assemble_at_end(nodes, equations));
            equations.factor();
            self.damp_velocities(step);
            let [work, whole] = self.energies(step);
            self.spare_velocities(step);
            // Sparing is no contraction where a light point is wedged.
            if self.energies(step)[0] > 2.0 * work.max(0.0) + MOST_SPARED * whole {
                self.damp_velocities(step);
            }
        }

        let (equations, per_lag) = (&self.equations, 1.0 / step.lag());
        self.nodes
            .iter_mut()
            .enumerate()
            .for_each(|(index, it)| it.velocity[1] += equations.moved(index) * per_lag);
        each_element!(self, it => Element::<N>::conclude(it, equations));
    }

    /// Lets each winch and drag give way, if the impact would be too much for it. Returns whether any did.
    fn relieve(&mut self) -> bool {
        let load = Load { feeds: &self.feeds, links: &self.links, contacts: &self.contacts };
        let winches = self
            .winches
            .iter_mut()
            .filter_map(|it| it.relieve(&mut self.nodes, load).then_some(()))
            .count();
        let drags = self
            .drags
            .iter_mut()
            .filter_map(|it| it.relieve(&self.equations).then_some(()))
            .count();
        winches + drags > 0 && (winches == 0 || self.fit())
    }

    /// Solves for the change in the velocities, with every ripple damped.
    fn damp_velocities(&mut self, step: &Step) {
        let (nodes, equations) = (self.nodes.as_slice(), &mut self.equations);
        equations.unload();
        self.links.iter_mut().for_each(|link| link.resist(nodes, equations, step));
        feed::push(&self.feeds, &self.links, |link| link.excess, equations);
        each_element!(self, it => it.resist(nodes, equations, step));
        equations.keep_forces();
        equations.solve();
        self.conclude_links();
    }

    /// Solves again, and spares what should be of the ripples that survived.
    fn spare_velocities(&mut self, step: &Step) {
        let (nodes, equations, lag) = (self.nodes.as_slice(), &mut self.equations, step.lag());
        let (per_lag, mut first) = (1.0 / lag, 0);
        let velocity = |node: usize| nodes[node].velocity[1] + equations.moved(node) * per_lag;
        self.bends.iter_mut().for_each(|bend| bend.spare(velocity));
        for &end in &self.network_ends {
            stretch::spare(
                &mut self.links[core::mem::replace(&mut first, end)..end],
                nodes,
                velocity,
            );
        }
        equations.restore_forces();
        self.links.iter_mut().for_each(|link| link.revise(equations, lag));
        feed::push(&self.feeds, &self.links, |link| link.impact, equations);
        self.bends.iter().for_each(|bend| bend.revise(equations, lag));
        equations.solve();
        self.conclude_links();
    }

    fn conclude_links(&mut self) {
        feed::gather(&self.feeds, &mut self.links, 1, |node| self.equations.moved(node));
        self.links.iter_mut().for_each(|link| link.conclude(&self.equations));
    }

    /// What pins do in the last solve, in that unit.
    fn work_of_pins(&self, step: &Step) -> f64 {
        let driven =
            |node: usize| self.nodes[node].velocity[1] * f64::from(self.nodes[node].is_held);
        let taut = self.links.iter().filter(|it| it.is_taut);
        let power: f64 =
            taut.map(|it| it.impact * it.along.dot(driven(it.ends[1]) - driven(it.ends[0]))).sum();
        2.0 * power * step.lag()
    }

    /// The kinetic energy that the last solve would add, and that before it, in one unit.
    fn energies(&self, step: &Step) -> [f64; 2] {
        let (nodes, equations, lag) = (&self.nodes, &self.equations, step.lag());
        let (mut gain, mut whole) = (0.0, 0.0);
        for (index, node) in nodes.iter().enumerate() {
            let (change, coasting) = (equations.moved(index), node.velocity[1] * lag);
            gain += node.inertia * change.dot(coasting * 2.0 + change);
            whole += if node.is_held { 0.0 } else { node.inertia * coasting.squared() };
        }
        [gain, whole]
    }
}
