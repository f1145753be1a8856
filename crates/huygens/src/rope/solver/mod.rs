//! The ropes' solver. It steps an *island*: networks and bodies that may act on each other.

mod commit;
mod couplings;
mod frame;
mod gather;
mod rest;
mod system;
mod tick;

use alloc::vec::Vec;

pub use self::frame::{Timing, begin_frame, end_frame};
use self::system::System;
use super::body::Body;
use super::collide::{self, Part, Scene, Search};
use super::coupling::Coupling;
use super::element::Step;
use super::level::Colliders;
use super::network::{Network, Spreader};

/// The error that a step may leave, as a share of a network's length.
const TOLERANCE: f64 = 2e-5;
/// The most iterations for one try at a step, and how many more it is given whenever its error halves.
const MOST_ITERATIONS: u32 = 20;
const REPRIEVE: u32 = 4;

/// What owns a network: a rope or a rig.
pub trait Member<const N: usize>: Send {
    fn network(&self) -> &Network<N>;
    fn network_mut(&mut self) -> &mut Network<N>;

    /// Shares its masses among the points again.
    fn weigh(&mut self);

    /// Readies the network for a step. If that fails, it is readied again for a shorter one.
    fn prepare_step(&mut self, step: &Step);
    fn conclude_step(&mut self);
    fn conclude_frame(&mut self);
}

pub struct Island<'a, 'b, const N: usize> {
    /// Each with its number in the world.
    pub members: &'a mut [(u32, &'b mut dyn Member<N>)],
    /// In the order of their ids.
    pub bodies: &'a mut [Body<N>],
    pub couplings: &'a mut [Coupling<N>],
    pub level: &'a Colliders<N>,
    pub is_world: bool,
}

impl<'a, 'b, const N: usize> Island<'a, 'b, N> {
    /// One that is in no world.
    fn alone(
        members: &'a mut [(u32, &'b mut dyn Member<N>); 1],
        bodies: &'a mut [Body<N>],
        level: &'a Colliders<N>,
    ) -> Self {
        Self { members, bodies, couplings: &mut [], level, is_world: false }
    }
}

/// Room to work in. Nothing in it outlasts a step.
#[derive(Default)]
pub struct Solver<const N: usize> {
    system: System<N>,
    parts: Vec<Part>,
    search: Search<N>,
    pub spreader: Spreader<N>,
}

impl<const N: usize> Solver<N> {
    /// Looks for a step's shifts and forces, and returns the error that is left, in tolerances. After
    /// `most` iterations it goes on only while it gains. The island stays as it was.
    fn attempt(&mut self, island: &mut Island<N>, step: &Step, mut most: u32) -> f64 {
        self.gather(island, step);
        let networks = || island.members.iter().map(|it| it.1.network());
        let can_touch = networks().any(|it| collide::can_touch(it, island.is_world));
        if can_touch {
            self.search.begin(networks(), &self.parts, step);
            self.find_contacts(island, step, true);
        }
        let (mut error, mut least, mut iterations) = (f64::INFINITY, f64::INFINITY, 0);
        while iterations < most && error > 1.0 {
            (error, iterations) = (self.system.iterate(), iterations + 1);
            if error < 0.5 * least {
                (least, most) = (error, (iterations + REPRIEVE).clamp(most, MOST_ITERATIONS));
            }
            if can_touch && !error.is_nan() && self.search.is_stale(&self.system.nodes, iterations)
            {
                error = error.max(if iterations < most { 2.0 } else { 0.0 });
                if iterations < most {
                    self.find_contacts(island, step, false);
                }
            }
        }
        island
            .members
            .iter_mut()
            .for_each(|it| it.1.network_mut().iterations += u64::from(iterations));
        error
    }

    fn find_contacts(&mut self, island: &mut Island<N>, step: &Step, is_first: bool) {
        let System { nodes, links, rigids, winches, contacts, has_new_edges, .. } =
            &mut self.system;
        let (bodies, level, is_world) = (&*island.bodies, island.level, island.is_world);
        let scene = Scene { nodes, links, bodies, rigids, winches, level, step, is_world };
        let moving = island.members.iter().map(|it| it.1.network().points.len()).sum::<usize>()
            + 2 * bodies.len();
        self.search.clear(contacts, &nodes[..moving], is_first);
        for (&part, (_, member)) in self.parts.iter().zip(island.members.iter_mut()) {
            self.search.add(member.network_mut(), part, scene, contacts);
        }
        self.search.meet_ropes(scene, contacts);
        *has_new_edges = true;
    }
}
