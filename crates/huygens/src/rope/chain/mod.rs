//! A rope as one line of links: its length, its masses and its loads.

mod bending;
mod loads;
mod resample;
mod rest;
#[cfg(feature = "serde")]
mod saved;

use alloc::vec::Vec;

use self::bending::Bending;
pub use self::loads::Load;
pub use self::resample::path_length;
use super::element::Step;
use super::network::{Link, Network, Point, Run};
use super::slide::{self, Line, Plan, Slider, Station};
use super::solver::Member;
use crate::math::vector::Vector;
use crate::snapshot::{Scratch, fields};

/// The most links that a [`Rope`](super::Rope) can have.
pub const MAX_LINKS: usize = 4096;
/// The most loads that a [`Rope`](super::Rope) can carry.
pub const MAX_LOADS: usize = 16;
/// The most colliders that a [`Rope`](super::Rope) can have to itself.
pub const MAX_COLLIDERS: usize = 256;
/// The most curvature of a rest shape that the load straightens, times the bending length. A tighter bend
/// catches on an edge, as a hook does, so it stays with its point.
const MOST_CURL: f64 = 0.25;

/// Link i joins points i and i + 1.
#[derive(Clone, Debug)]
pub struct Chain<const N: usize> {
    pub network: Network<N>,
    stations: Vec<Station>,
    bending: Bending<N>,
    /// A load keeps its number when another is removed.
    pub loads: Vec<Option<Load>>,
    pub rope_mass: f64,
    /// The mass of a metre, if that stays as its length changes.
    pub linear_density: Option<f64>,
    /// The masses on the first point and on the last.
    pub end_masses: [f64; 2],
    plan: Scratch<Plan<N>>,
}

fields!([const N: usize] Chain<N> {
    network, stations, bending, loads, rope_mass, linear_density, end_masses, plan
});

impl<const N: usize> Chain<N> {
    /// A chain of 1 kg, pinned at the start of `path` and spread evenly along it.
    pub fn along(path: &[Vector<N>], length: f64, count: usize) -> Self {
        let route = resample::Route::new(path, count);
        let places = route.stations();
        let points = places.iter().map(|&it| Point::at(route.at(it))).collect();
        let links = (0..count).map(|it| Link::new([it, it + 1], 0.0)).collect();
        let strand = Run { is_uneven: path.len() > 2, ..Run::new(0..count, length, 1.0) };
        let mut chain = Self {
            network: Network::new(points, links, alloc::vec![strand]),
            stations: places.into_iter().map(Station::at).collect(),
            bending: Bending::default(),
            loads: Vec::new(),
            rope_mass: 1.0,
            linear_density: None,
            end_masses: [0.0; 2],
            plan: Scratch::default(),
        };
        chain.set_length(length);
        chain.network.hold(0, path[0], None);
        chain
    }

    pub fn links(&self) -> usize {
        self.network.links.len()
    }

    pub fn length(&self) -> f64 {
        self.network.length
    }

    fn line(&mut self) -> Line<'_, N> {
        Line::new(&mut self.network, &mut self.stations, 0)
    }

    pub fn set_length(&mut self, length: f64) {
        (self.network.length, self.network.strands[0].length) = (length, length);
        self.network.spacing = self.network.strands[0].spacing();
        self.line().share_length();
        self.weigh();
    }

    /// The link at a fraction of the rope's length, and how far along that link it is.
    pub fn locate(&self, place: f64) -> (usize, f64) {
        slide::link_at(&self.stations, place.clamp(0.0, 1.0) * self.links() as f64)
    }

    /// A quantity of the points, read at a fraction of the rope's length.
    pub fn sample(&self, place: f64, read: fn(&Point<N>) -> Vector<N>) -> Vector<N> {
        let ((link, share), points) = (self.locate(place), &self.network.points);
        let share = if self.network.links[link].is_cut { libm::round(share) } else { share };
        read(&points[link]).towards(read(&points[link + 1]), share)
    }

    /// Puts each point where the step that is planned wants it.
    fn arrange(&mut self, step: &Step) {
        self.network.find_edges();
        if !self.network.strands[0].is_uneven && self.loads.is_empty() {
            return;
        }
        let (mut plan, bending) = (self.plan.take(), &self.bending);
        let slider = Slider::new(&self.network);
        let most = MOST_CURL * self.network.spacing / slider.bending_length;
        let is_on_edge = self.stations.iter().any(|it| it.grace > 0.0);
        let is_knot = |point| is_on_edge && bending.is_curled(point, most);
        Line::new(&mut self.network, &mut self.stations, 0)
            .plan_edges(step, slider, is_knot, &mut plan);
        let velocities = self.plan_loads(step, &mut plan);
        if self.line().remesh(&mut plan) {
            self.weigh();
        }
        self.carry_loads(step, &plan, velocities);
        self.plan.put(plan);
    }

    /// Puts a point under each load where it stands.
    pub fn seat_loads(&mut self) {
        self.arrange(&Step::INSTANT);
    }

    /// Whether a state that has been read from bytes holds together.
    pub fn is_sound(&self) -> bool {
        let Network { points, links, strands, is_branched, .. } = &self.network;
        self.network.is_sound()
            && [links.len() + 1, self.stations.len()] == [points.len(); 2]
            && links.iter().enumerate().all(|(index, link)| link.ends == [index, index + 1])
            && !is_branched
            && strands[0].links[1] == links.len()
            && self.loads.len() <= MAX_LOADS
            && self.is_bending_sound()
    }
}

impl<const N: usize> Member<N> for Chain<N> {
    fn network(&self) -> &Network<N> {
        &self.network
    }

    fn network_mut(&mut self) -> &mut Network<N> {
        &mut self.network
    }

    fn weigh(&mut self) {
        self.rope_mass = self.linear_density.map_or(self.rope_mass, |it| it * self.length());
        let loads: f64 = self.loads.iter().flatten().map(|load| load.mass).sum();
        let carried = self.end_masses[0] + self.end_masses[1] + loads;
        // A point with no mass at all would have no equation of motion.
        let rope_mass = self.rope_mass.max(1e-6 * (carried + self.network.tied_mass)).max(1e-12);
        (self.network.mass, self.network.strands[0].mass) = (rope_mass + carried, rope_mass);
        self.network.spread_mass();
        let Network { points, links, .. } = &mut self.network;
        points[0].mass += self.end_masses[0];
        points[links.len()].mass += self.end_masses[1];
        for load in self.loads.iter().flatten() {
            let (link, share) = self.locate(load.place);
            self.network.points[link].mass += load.mass * (1.0 - share);
            self.network.points[link + 1].mass += load.mass * share;
        }
    }

    fn prepare_step(&mut self, step: &Step) {
        self.forget_clamps();
        self.aim_bends(step.progress[0]);
        self.arrange(step);
    }

    fn conclude_step(&mut self) {
        let length = self.network.strands[0].length;
        let is_sliding = self.line().advance_stations();
        self.loads.iter_mut().flatten().for_each(Load::arrive);
        if is_sliding || length != self.length() || !self.loads.is_empty() {
            self.set_length(length);
        }
    }

    fn conclude_frame(&mut self) {
        self.bending.end_frame();
        self.loads.iter_mut().flatten().for_each(|load| load.path[0] = load.path[1]);
    }
}
