//! A rope as one line of links: its length, its masses and its reel.

mod bending;
mod loads;
mod resample;
mod rest;

use alloc::vec::Vec;

use self::bending::Bending;
pub use self::loads::Load;
pub use self::resample::path_length;
use super::level::Colliders;
use super::network::{Level, Link, Network, Own, Point};
use crate::error::Error;
use crate::math::vector::Vector;
use crate::snapshot::fields;

/// The most links that a [`Rope`](super::Rope) can have.
pub const MAX_LINKS: usize = 4096;
/// The most loads that a [`Rope`](super::Rope) can carry.
pub const MAX_LOADS: usize = 16;
/// The most colliders that a [`Rope`](super::Rope) can have to itself.
pub const MAX_COLLIDERS: usize = 256;

/// Where along the rope a point is, counted in links. That is usually its own number, but a point
/// is put on each sharp corner of a path, and one slides along under each load.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    home: f64,
    now: f64,
    /// Where it is to be at the start of the tick, and at the end.
    planned: [f64; 2],
}

/// Link i joins points i and i + 1.
#[derive(Clone, Debug)]
pub struct Chain<const N: usize> {
    pub network: Network<N>,
    stations: Vec<Station>,
    bending: Bending<N>,
    pub colliders: Vec<Own<N>>,
    /// A load keeps its number when another is removed.
    pub loads: Vec<Option<Load>>,
    /// The length that it is being reeled to, and how fast.
    pub reel: Option<[f64; 2]>,
    pub rope_mass: f64,
    /// The masses on the first point and on the last.
    pub end_masses: [f64; 2],
}

fields!([] Station { home, now, planned });
fields!([const N: usize] Chain<N> { network, stations, bending, colliders, loads, reel, rope_mass, end_masses });

impl Station {
    fn at(home: f64) -> Self {
        Self { home, now: home, planned: [home; 2] }
    }
}

impl<const N: usize> Chain<N> {
    /// A chain of 1 kg, pinned at the start of `path` and spread evenly along it.
    pub fn along(path: &[Vector<N>], length: f64, links: usize) -> Self {
        let (places, positions): (Vec<f64>, Vec<_>) =
            resample::lay(path, links).into_iter().unzip();
        let points = positions.into_iter().map(Point::at).collect();
        let mut chain = Self {
            network: Network::new(
                points,
                (0..links).map(|it| Link::new([it, it + 1], 0.0)).collect(),
            ),
            stations: places.into_iter().map(Station::at).collect(),
            bending: Bending::default(),
            colliders: Vec::new(),
            loads: Vec::new(),
            reel: None,
            rope_mass: 1.0,
            end_masses: [0.0; 2],
        };
        chain.set_length(length);
        chain.weigh();
        chain.network.hold(0, path[0]);
        chain
    }

    pub fn links(&self) -> usize {
        self.network.links.len()
    }

    pub fn length(&self) -> f64 {
        self.network.length
    }

    /// Shares a length among the links.
    pub fn set_length(&mut self, length: f64) {
        let each = length / self.links() as f64;
        let Network { points, links, .. } = &mut self.network;
        points[0].exposure = 0.0;
        for (index, (link, pair)) in links.iter_mut().zip(self.stations.windows(2)).enumerate() {
            (link.length, link.rate) = (each * (pair[1].now - pair[0].now), 0.0);
            points[index].exposure += 0.5 * link.length;
            points[index + 1].exposure = 0.5 * link.length;
        }
        (self.network.length, self.network.spacing) = (length, each);
    }

    /// The link at a fraction of the rope's length, and how far along that link it is.
    pub fn locate(&self, place: f64) -> (usize, f64) {
        let along = place.clamp(0.0, 1.0) * self.links() as f64;
        let link = self.stations[1..self.links()].partition_point(|station| station.now <= along);
        let [from, to] = [link, link + 1].map(|point| self.stations[point].now);
        (link, (along - from) / (to - from))
    }

    /// A quantity of the points, read at a fraction of the rope's length.
    pub fn sample(&self, place: f64, read: fn(&Point<N>) -> Vector<N>) -> Vector<N> {
        let ((link, share), points) = (self.locate(place), &self.network.points);
        let share = if self.network.links[link].is_cut { libm::round(share) } else { share };
        read(&points[link]).towards(read(&points[link + 1]), share)
    }

    /// Shares the rope's mass, the end masses and the loads among the points.
    pub fn weigh(&mut self) {
        let (last, points) = (self.links(), &mut self.network.points);
        let loads: f64 = self.loads.iter().flatten().map(|load| load.mass).sum();
        let carried =
            self.end_masses[0] + self.end_masses[1] + loads + self.network.rigging.body_mass();
        // A point with no mass at all would have no equation of motion.
        let rope_mass = self.rope_mass.max(1e-6 * carried).max(1e-12);
        let link_mass = rope_mass / last as f64;
        self.network.mass = rope_mass + carried;
        points.iter_mut().for_each(|point| point.mass = link_mass);
        points[0].mass = 0.5 * link_mass + self.end_masses[0];
        points[last].mass = 0.5 * link_mass + self.end_masses[1];
        for load in self.loads.iter().flatten() {
            let (link, share) = self.locate(load.place);
            self.network.points[link].mass += load.mass * (1.0 - share);
            self.network.points[link + 1].mass += load.mass * share;
        }
    }

    pub fn advance(&mut self, dt: f64, shared: &mut Colliders<N>) -> Result<(), Error> {
        self.forget_clamps();
        let Some(frame) = self.network.begin_frame(dt, &self.colliders, shared)? else {
            return Ok(());
        };
        for (number, share) in frame.shares().enumerate() {
            let length = self.drive(share, frame.tick);
            self.aim_bends(share);
            self.network.tick(frame, (number, share), Level { own: &self.colliders, shared });
            length.into_iter().for_each(|length| self.arrive(length));
        }
        self.network.end_frame(frame, shared);
        self.bending.end_frame();
        self.colliders.iter_mut().for_each(Own::end_frame);
        self.loads.iter_mut().flatten().for_each(|load| load.path[0] = load.path[1]);
        Ok(())
    }

    /// Sets the links' rates for a tick that ends at `share` of the frame. If the reel or a load is
    /// at work, returns the length at its end.
    fn drive(&mut self, share: f64, tick: f64) -> Option<f64> {
        if self.network.is_asleep() || (self.reel.is_none() && self.loads.is_empty()) {
            return None;
        }
        let length = self.length();
        if !self.loads.is_empty() {
            self.walk(share, Some(tick));
        }
        let reeled = self.reel.map_or(length, |[target, speed]| {
            target.max(length - speed * tick).min(length + speed * tick)
        });
        let each = reeled / self.links() as f64;
        for (link, pair) in self.network.links.iter_mut().zip(self.stations.windows(2)) {
            link.rate = (each * (pair[1].planned[1] - pair[0].planned[1]) - link.length) / tick;
        }
        Some(reeled)
    }

    fn arrive(&mut self, length: f64) {
        self.stations.iter_mut().for_each(|station| station.now = station.planned[1]);
        self.set_length(length);
        self.reel = self.reel.filter(|&[target, _]| target != length);
    }

    /// Takes up a state that has been read from bytes, if it holds together.
    pub fn adopt(&mut self, mut new: Self) -> bool {
        let (links, points) = (&new.network.links, new.network.points.len());
        let is_sound = points >= 2
            && [links.len() + 1, new.stations.len()] == [points; 2]
            && !new.network.rigging.is_branched
            && new.is_bending_sound()
            && new.network.succeed(&mut self.network);
        is_sound && crate::snapshot::replace(self, new)
    }
}
