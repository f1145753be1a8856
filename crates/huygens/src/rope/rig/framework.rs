//! A rig as the solver has it: its network, its masses, and loads that walk from strand to strand, as
//! over a bridge's planks.

use alloc::vec::Vec;

use crate::math::vector::Vector;
use crate::rope::element::Step;
use crate::rope::network::{Network, Point};
use crate::rope::slide::{Line, Plan, Slider, Station, measure_stations};
use crate::rope::solver::Member;
use crate::snapshot::{Scratch, fields};

#[derive(Clone, Debug)]
pub struct Framework<const N: usize> {
    pub network: Network<N>,
    /// For each point, its share of the mass of ropes that run over pulleys, and the mass that it carries.
    pub masses: Vec<[f64; 2]>,
    pub loads: Vec<Option<Load>>,
    stations: Vec<Station>,
    plan: Scratch<Plan<N>>,
}

#[derive(Clone, Debug)]
pub struct Load {
    pub mass: f64,
    /// For each strand of its way, the points on either side of the middle.
    pub way: Vec<[usize; 2]>,
    /// Counted in strands: where it is, and is to be at the start of the frame and at the end.
    pub place: f64,
    pub path: [f64; 2],
}

fields!([const N: usize] Framework<N> { network, masses, loads, stations, plan });
fields!([] Load { mass, way, place, path });

impl Load {
    /// The four points that it stands on, and the share of it on each.
    fn footing(&self) -> [(usize, f64); 4] {
        let behind = (self.place as usize).min(self.way.len() - 1);
        let ([a, b], [c, d]) = (self.way[behind], self.way[(behind + 1).min(self.way.len() - 1)]);
        let share = 0.5 * (self.place - behind as f64);
        [(a, 0.5 - share), (b, 0.5 - share), (c, share), (d, share)]
    }

    pub fn read<const N: usize>(
        &self,
        points: &[Point<N>],
        read: fn(&Point<N>) -> Vector<N>,
    ) -> Vector<N> {
        let parts = self.footing().map(|(point, share)| read(&points[point]) * share);
        parts.into_iter().fold(Vector::ZERO, |sum, part| sum + part)
    }
}

impl<const N: usize> Framework<N> {
    pub fn new(mut network: Network<N>, masses: Vec<[f64; 2]>, loads: Vec<Option<Load>>) -> Self {
        let stations = measure_stations(&mut network);
        Self { network, masses, loads, stations, plan: Scratch::default() }
    }

    /// Puts each strand's points where the step that is planned wants them.
    fn arrange(&mut self, step: &Step) {
        self.network.find_edges();
        if !self.network.strands.iter().any(|it| it.is_uneven) {
            return;
        }
        let Self { network, masses, loads, stations, plan } = self;
        let is_underfoot = |load: &Load, point| load.way.as_flattened().contains(&point);
        let is_knot = |point: usize| {
            masses[point][1] > 0.0 || loads.iter().flatten().any(|it| is_underfoot(it, point))
        };
        let (slider, plan, mut is_moved) = (Slider::new(network), plan.get(), false);
        for strand in 0..network.strands.len() {
            if network.strands[strand].is_uneven {
                let mut line = Line::new(network, stations, strand);
                line.plan_edges(step, slider, is_knot, plan);
                is_moved |= line.remesh(plan);
            }
        }
        if is_moved {
            self.weigh();
        }
    }

    /// Has every point go along with its rope again.
    pub fn stop_sliding(&mut self) {
        self.network.touches.clear();
        self.stations.iter_mut().for_each(|station| station.grace = 0.0);
        self.arrange(&Step::INSTANT);
    }

    /// Takes the loads to where they are at `share` of the frame.
    pub fn walk(&mut self, share: f64) {
        for index in 0..self.loads.len() {
            let Some(load) = &self.loads[index] else { continue };
            let place = load.path[0] + (load.path[1] - load.path[0]) * share;
            if place != load.place {
                let velocity = load.read(&self.network.points, |point| point.velocity);
                self.shift_load(index, velocity, |load| load.place = place);
            }
        }
    }

    /// Changes a load. What joins a point brings `velocity`, so that a player is not thrown by the
    /// flick of a light plank.
    pub fn shift_load(&mut self, load: usize, velocity: Vector<N>, change: impl FnOnce(&mut Load)) {
        let Some(load) = &mut self.loads[load] else { return };
        change(load);
        let before = load.footing().map(|(point, _)| (point, self.network.points[point].mass));
        self.weigh();
        for (point, before) in before {
            let point = &mut self.network.points[point];
            point.velocity = point.velocity.towards(velocity, (1.0 - before / point.mass).max(0.0));
        }
        self.network.wake();
    }

    /// Whether a state that has been read from bytes holds together.
    pub fn is_sound(&self) -> bool {
        let points = self.network.points.len();
        let is_way = |way: &[[usize; 2]]| {
            !way.is_empty() && way.as_flattened().iter().all(|&it| it < points)
        };
        self.network.is_sound()
            && self.network.is_branched
            && self.masses.len() == points
            && self.stations.len() == self.network.strand_links() + self.network.strands.len()
            && self.loads.iter().flatten().all(|load| is_way(&load.way))
    }
}

impl<const N: usize> Member<N> for Framework<N> {
    fn network(&self) -> &Network<N> {
        &self.network
    }

    fn network_mut(&mut self) -> &mut Network<N> {
        &mut self.network
    }

    fn weigh(&mut self) {
        let (network, loads) = (&mut self.network, self.loads.iter().flatten());
        let carried: f64 = loads.clone().map(|load| load.mass).sum();
        let spread: f64 = network.strands.iter().map(|strand| strand.mass).sum();
        network.mass =
            (self.masses.as_flattened().iter().sum::<f64>() + spread + carried).max(1e-9);
        network.spread_mass();
        // A point with no mass at all would have no equation of motion.
        let least = 1e-5 * network.whole_mass() / self.masses.len() as f64;
        for (point, [own, carried]) in network.points.iter_mut().zip(&self.masses) {
            point.mass = (point.mass + own + carried).max(least);
        }
        for load in loads {
            for (point, share) in load.footing() {
                network.points[point].mass += load.mass * share;
            }
        }
    }

    fn prepare_step(&mut self, step: &Step) {
        self.walk(step.progress[0]);
        self.arrange(step);
    }

    fn conclude_step(&mut self) {
        let mut is_sliding = false;
        for strand in 0..self.network.strands.len() {
            let mut line = Line::new(&mut self.network, &mut self.stations, strand);
            if line.advance_stations() {
                line.share_length();
                is_sliding = true;
            }
        }
        if is_sliding {
            self.weigh();
        }
    }

    fn conclude_frame(&mut self) {
        self.loads.iter_mut().flatten().for_each(|load| load.path[0] = load.path[1]);
    }
}
