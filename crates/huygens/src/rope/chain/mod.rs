//! The rope's solver: point masses, joined by links that pull and never push.

mod contact;
mod matrix;
mod newton;
mod pins;
mod resample;
mod rest;
mod sweep;
mod tick;

use alloc::{vec, vec::Vec};

use super::bounds::down;
use super::collider::Collider;
use super::glide::Glide;
use crate::math::vector::Vector;
use crate::{FixedClock, GRAVITY};
use contact::Contacts;
use sweep::Row;

/// The most links that a [`Rope`](super::Rope) can have.
pub const MAX_LINKS: usize = 4096;
/// The most loads that a [`Rope`](super::Rope) can carry.
pub const MAX_LOADS: usize = 16;
/// The most colliders that a [`Rope`](super::Rope) can have.
pub const MAX_COLLIDERS: usize = 256;

/// The force that would double a rope's length, in newtons, unless it is told otherwise.
const STIFFNESS: f64 = 1e7;

/// A load or a collider, which moves in a straight line from one frame to the next.
#[derive(Clone, Copy, Debug)]
pub struct Path<V> {
    pub from: V,
    pub to: V,
}

impl<V: Copy> Path<V> {
    pub fn still(at: V) -> Self {
        Self { from: at, to: at }
    }
}

/// A point, and the link after it. The last point's link is marked as cut.
#[derive(Clone, Copy, Debug)]
pub struct Node<const N: usize> {
    pub position: Vector<N>,
    pub velocity: Vector<N>,
    /// The position a tick ago, and the one to draw.
    pub previous: Vector<N>,
    pub drawn: Vector<N>,
    pub mass: f64,

    pub pin: Option<Glide<N>>,
    pub is_cut: bool,
    /// Length that the link has been lent, and gives back without gaining speed.
    pub lent: f64,
    /// μ: the link's tension over its length.
    pub tautness: f64,
    /// The link's mean pull on this point over the last tick, and over the last frame.
    pub pull: Vector<N>,
    pub frame_pull: Vector<N>,
    /// Where a pinned point is to be at the end of the tick.
    goal: Vector<N>,
    // The rest lasts for one step.
    shift: Vector<N>,
    trial: f64,
    span: Vector<N>,
    rest_length: f64,
    impetus: Vector<N>,
    /// 1/θ.
    per_weight: f64,
    /// (φ − ½)·r.
    turned: Vector<N>,
}

impl<const N: usize> Node<N> {
    fn at(position: Vector<N>) -> Self {
        let zero = Vector::ZERO;
        Self {
            position,
            velocity: zero,
            previous: position,
            drawn: position,
            mass: 0.0,
            pin: None,
            is_cut: false,
            lent: 0.0,
            tautness: 0.0,
            pull: zero,
            frame_pull: zero,
            goal: position,
            shift: zero,
            trial: 0.0,
            span: zero,
            rest_length: 0.0,
            impetus: zero,
            per_weight: 0.0,
            turned: zero,
        }
    }
}

/// A mass on the rope. Its place is a fraction of the rope's length.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub mass: f64,
    pub place: f64,
    pub path: Path<f64>,
}

/// A collider on its way from one frame's place to the next.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<const N: usize> {
    pub now: Collider<N>,
    pub path: Path<[Vector<N>; 2]>,
    /// Where its ends are to be at the end of the tick, and how far that is at most.
    goal: [Vector<N>; 2],
    travel: f64,
}

#[derive(Clone, Debug)]
pub struct Chain<const N: usize> {
    pub nodes: Vec<Node<N>>,
    rows: Vec<Row<N>>,
    /// An entry a node, or none while there are no obstacles.
    contacts: Vec<Contacts<N>>,
    pub obstacles: Vec<Obstacle<N>>,
    pub loads: Vec<Load>,
    pub clock: FixedClock,
    pub length: f64,
    /// The length that it is being reeled to, and how fast.
    pub reel: Option<(f64, f64)>,
    pub rope_mass: f64,
    /// The masses on the first point and on the last.
    pub end_masses: [f64; 2],
    total_mass: f64,
    pub gravity: Vector<N>,
    pub damping: f64,
    pub air_drag: f64,
    pub wind: Vector<N>,
    pub stiffness: f64,
    pub radius: f64,
    pub breaking_tension: f64,
    pub sleep_speed: f64,
    /// For how many seconds it has been slow enough to sleep.
    calm: f64,
    /// The μ that contacts are made firm enough to bear.
    borne: f64,
    /// The energy that φ took from the last step, in joules, less any that it has added before.
    loss: f64,
    pub sweeps: u64,
}

impl<const N: usize> Chain<N> {
    /// A straight chain of 1 kg, pinned at `start`.
    pub fn straight(start: Vector<N>, end: Vector<N>, length: f64, links: usize) -> Self {
        let point = |index| Node::at(start.towards(end, index as f64 / links as f64));
        let mut chain = Self {
            nodes: Vec::new(),
            rows: Vec::new(),
            contacts: Vec::new(),
            obstacles: Vec::new(),
            loads: Vec::new(),
            clock: FixedClock::new(1.0 / 120.0, 30).unwrap_or_default(),
            length,
            reel: None,
            rope_mass: 1.0,
            end_masses: [0.0; 2],
            total_mass: 0.0,
            gravity: down() * GRAVITY,
            damping: 0.0,
            air_drag: 0.0,
            wind: Vector::ZERO,
            stiffness: STIFFNESS,
            radius: 0.0,
            breaking_tension: f64::INFINITY,
            sleep_speed: 1e-3,
            calm: 0.0,
            borne: 0.0,
            loss: 0.0,
            sweeps: 0,
        };
        chain.replace_nodes((0..=links).map(point).collect());
        chain.nodes[0].pin = Some(Glide::still(start));
        chain
    }

    fn replace_nodes(&mut self, nodes: Vec<Node<N>>) {
        self.nodes = nodes;
        let last = self.links();
        self.nodes[last].is_cut = true;
        self.rows = vec![Row::EMPTY; last + 1];
        self.forget_contacts();
        self.weigh();
    }

    pub fn links(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn link_length(&self) -> f64 {
        self.length / self.links() as f64
    }

    /// The link at a fraction of the rope's length, and how far along that link it is.
    pub fn locate(&self, place: f64) -> (usize, f64) {
        let along = place.clamp(0.0, 1.0) * self.links() as f64;
        let link = (along as usize).min(self.links() - 1);
        (link, along - link as f64)
    }

    /// A quantity of the points, read at a fraction of the rope's length.
    pub fn sample(&self, place: f64, read: fn(&Node<N>) -> Vector<N>) -> Vector<N> {
        let (link, share) = self.locate(place);
        let share = if self.nodes[link].is_cut { libm::round(share) } else { share };
        read(&self.nodes[link]).towards(read(&self.nodes[link + 1]), share)
    }

    /// Shares the rope's mass, the end masses and the loads among the points.
    pub fn weigh(&mut self) {
        let last = self.links();
        let loads: f64 = self.loads.iter().map(|load| load.mass).sum();
        let carried = self.end_masses[0] + self.end_masses[1] + loads;
        // A point with no mass at all would have no equation of motion.
        let rope_mass = self.rope_mass.max(1e-6 * carried).max(1e-12);
        let link_mass = rope_mass / last as f64;
        self.total_mass = rope_mass + carried;
        self.nodes.iter_mut().for_each(|node| node.mass = link_mass);
        self.nodes[0].mass = 0.5 * link_mass + self.end_masses[0];
        self.nodes[last].mass = 0.5 * link_mass + self.end_masses[1];
        for load in &self.loads {
            let (link, share) = self.locate(load.place);
            self.nodes[link].mass += load.mass * (1.0 - share);
            self.nodes[link + 1].mass += load.mass * share;
        }
    }

    /// Shares the mass again after a load has changed. What joins a point brings `velocity`, so that
    /// a player is not thrown by the flick of a light rope.
    pub fn reweigh(&mut self, load: usize, velocity: Vector<N>) {
        let Load { mass, place, .. } = self.loads[load];
        let (link, share) = self.locate(place);
        let before = [link, link + 1].map(|point| self.nodes[point].mass);
        self.weigh();
        for ((node, before), share) in
            self.nodes[link..].iter_mut().zip(before).zip([1.0 - share, share])
        {
            let gained = (node.mass - before).clamp(0.0, mass * share);
            node.velocity = node.velocity.towards(velocity, gained / node.mass);
        }
    }

    /// Beyond this, a very light rope's inertia would be lost in rounding.
    fn usable_stiffness(&self, stiffness: f64) -> f64 {
        stiffness.min(1e8 * self.total_mass)
    }

    /// How much longer a link gets for each unit of μ.
    fn compliance(&self) -> f64 {
        self.link_length() * self.link_length() / self.usable_stiffness(self.stiffness)
    }

    /// Lends every link that is too long the difference, so that it does not spring back.
    pub fn lend_length(&mut self) {
        let (length, compliance) = (self.link_length(), self.compliance());
        for link in 0..self.links() {
            let span = self.nodes[link + 1].position - self.nodes[link].position;
            let node = &mut self.nodes[link];
            // The stretch of a load is kept. That of pins set too far apart is not.
            if compliance * node.tautness > 1e-3 * length * STIFFNESS / self.stiffness {
                node.tautness = 0.0;
            }
            node.lent = (span.length() - length - compliance * node.tautness).max(0.0);
        }
    }

    pub fn cut(&mut self, link: usize) {
        let node = &mut self.nodes[link];
        (node.is_cut, node.tautness) = (true, 0.0);
        (node.pull, node.frame_pull) = (Vector::ZERO, Vector::ZERO);
        self.lend_length();
    }

    pub fn add_obstacle(&mut self, now: Collider<N>) {
        self.obstacles.push(Obstacle {
            now,
            path: Path::still(now.ends),
            goal: now.ends,
            travel: 0.0,
        });
        self.forget_contacts();
    }

    pub fn forget_contacts(&mut self) {
        self.contacts.clear();
        if !self.obstacles.is_empty() {
            self.contacts.resize(self.nodes.len(), Contacts::NONE);
        }
    }
}
