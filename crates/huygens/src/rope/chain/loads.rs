//! Masses that stand on a rope, or walk along it.
//!
//! A load bends the rope where it stands. So the nearest point slides along the rope with it, one
//! link paying out as the other takes in, and hands it on to the next point half way there: an
//! Eulerian node (Sueda, Jones, Levin and Pai, 2011). A load that can get no point of its own is
//! shared between two.

use super::Chain;
use crate::math::vector::Vector;
use crate::rope::network::{Link, Point};
use crate::snapshot::fields;

/// In links: the shortest that sliding may make one, and the furthest that a point slides in a tick.
const SHORTEST: f64 = 0.05;
const LONGEST_STRIDE: f64 = 0.8;

/// Places are fractions of the rope's length.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub mass: f64,
    pub place: f64,
    /// Its places at the start of the frame and at the end.
    pub path: [f64; 2],
    /// How fast its point slid in the last tick, in m/s.
    speed: f64,
}

fields!([] Load { mass, place, path, speed });

impl Load {
    pub fn new(mass: f64, place: f64) -> Self {
        Self { mass, place, path: [place; 2], speed: 0.0 }
    }
}

impl<const N: usize> Chain<N> {
    /// Plans the loads' way to `share` of the frame, over a `tick` or else at once.
    pub(super) fn walk(&mut self, share: f64, tick: Option<f64>) {
        let count = self.links() as f64;
        for index in 0..self.stations.len() {
            let is_free = self.can_slide(index);
            let station = &mut self.stations[index];
            station.planned = [if is_free { station.home } else { station.now }; 2];
        }
        let mut strides = [None; super::MAX_LOADS];
        for (index, stride) in strides.iter_mut().enumerate() {
            let Some(&Some(load)) = self.loads.get(index) else { continue };
            let end = load.path[0] + (load.path[1] - load.path[0]) * share;
            let most = if tick.is_some() { LONGEST_STRIDE / count } else { 0.0 };
            let start = load.place.clamp(end - most, end + most);
            let carrier = self.claim([start * count, end * count]).filter(|_| load.mass > 0.0);
            carrier
                .into_iter()
                .for_each(|point| self.stations[point].planned = [start * count, end * count]);
            let velocity = self.sample(load.place, |point| point.velocity);
            *stride = Some((if carrier.is_some() { start } else { end }, end, carrier, velocity));
        }
        let is_remeshed = self.stations.iter().any(|station| station.planned[0] != station.now);
        if is_remeshed {
            self.remesh();
        }

        for (index, stride) in strides.into_iter().enumerate() {
            let (Some((start, end, carrier, velocity)), Some(Some(load))) =
                (stride, self.loads.get_mut(index))
            else {
                continue;
            };
            let has_jumped = core::mem::replace(&mut load.place, start) != start;
            let speed = tick.map_or(0.0, |tick| (end - start) * self.network.length / tick);
            let gained = speed - core::mem::replace(&mut load.speed, speed);
            if has_jumped || is_remeshed {
                self.reweigh(index, velocity);
            }
            carrier
                .filter(|_| tick.is_some())
                .into_iter()
                .for_each(|point| self.set_off(point, gained));
        }
        for (load, stride) in self.loads.iter_mut().zip(strides) {
            load.iter_mut().zip(stride).for_each(|(load, (_, end, ..))| load.place = end);
        }
    }

    /// Puts a point under each load where it stands.
    pub fn seat_loads(&mut self) {
        let paths: [_; super::MAX_LOADS] = core::array::from_fn(|index| {
            let load = self.loads.get_mut(index)?.as_mut()?;
            Some((core::mem::replace(&mut load.path, [load.place; 2]), load.speed))
        });
        self.walk(0.0, None);
        for (load, kept) in self.loads.iter_mut().zip(paths) {
            load.iter_mut().zip(kept).for_each(|(load, kept)| (load.path, load.speed) = kept);
        }
    }

    fn can_slide(&self, point: usize) -> bool {
        let links = &self.network.links;
        (1..links.len()).contains(&point)
            && !(links[point - 1].is_cut || links[point].is_cut)
            && self.network.pin(point).is_none()
    }

    /// The point that can carry a load between these two stations.
    fn claim(&self, way: [f64; 2]) -> Option<usize> {
        let middle = 0.5 * (way[0] + way[1]);
        let nearest = libm::round(middle) as usize;
        let other = if middle < nearest as f64 { nearest - 1 } else { nearest + 1 };
        [nearest, other].into_iter().find(|&point| {
            let has_room = |end: usize| {
                let [before, after] =
                    [point - 1, point + 1].map(|it| self.stations[it].planned[end]);
                (before + SHORTEST..after - SHORTEST).contains(&way[end])
            };
            self.can_slide(point)
                && self.stations[point].planned == [self.stations[point].home; 2]
                && has_room(0)
                && has_room(1)
        })
    }

    /// Moves points along the rope as it lies, to where they are planned to start.
    fn remesh(&mut self) {
        let (last, length) = (self.links(), self.length());
        let (points, links) = (&mut self.network.points, &mut self.network.links);
        let tense = |link: &Link<N>| Link { density: link.density * link.length, ..*link };
        let (mut behind, mut link_behind) = ((points[0], 0.0), tense(&links[0]));
        for index in 0..last {
            let [here, next] = [index, index + 1].map(|it| self.stations[it]);
            let (old, old_link) = (points[index], tense(&links[index]));
            if here.planned[0] != here.now {
                let (other, at) =
                    if here.planned[0] < here.now { behind } else { (points[index + 1], next.now) };
                let share = ((here.planned[0] - here.now) / (at - here.now)).min(1.0);
                let mix =
                    |read: fn(&Point<N>) -> Vector<N>| read(&old).towards(read(&other), share);
                points[index] = Point {
                    position: mix(|it| it.position),
                    velocity: mix(|it| it.velocity),
                    previous: mix(|it| it.previous),
                    drawn: mix(|it| it.drawn),
                    ..old
                };
            }
            // A link takes the tension of the one that was where its middle is.
            let middle = 0.5 * (here.planned[0] + next.planned[0]);
            let source = match links.get(index + 1).filter(|_| middle > next.now) {
                Some(ahead) => tense(ahead),
                None if middle < here.now => link_behind,
                None => old_link,
            };
            let link = &mut links[index];
            link.density =
                source.density * last as f64 / (length * (next.planned[0] - here.planned[0]));
            (link.pull, link.frame_pull) = (source.pull, source.frame_pull);
            (behind, link_behind) = ((old, here.now), old_link);
        }
        self.stations.iter_mut().for_each(|station| station.now = station.planned[0]);
        self.set_length(length);
    }

    /// Gives a load's point the velocity of a change in its pace. A walker's own legs do that, and
    /// the rope is spared the jerk.
    fn set_off(&mut self, point: usize, gained: f64) {
        let network = &mut self.network;
        let [behind, ahead] = [point - 1, point].map(|link| {
            network.links[link].span(&network.points).direction().unwrap_or(Vector::ZERO)
        });
        network.points[point].velocity +=
            (behind + ahead) * (gained / (1.0 + behind.dot(ahead)).max(0.5));
    }

    /// Shares the mass again after a load has changed. What joins a point brings `velocity`, so that
    /// a player is not thrown by the flick of a light rope.
    pub fn reweigh(&mut self, load: usize, velocity: Vector<N>) {
        let Some(Load { mass, place, .. }) = self.loads[load] else { return self.weigh() };
        let (link, share) = self.locate(place);
        let before = [link, link + 1].map(|point| self.network.points[point].mass);
        self.weigh();
        for ((point, before), share) in
            self.network.points[link..].iter_mut().zip(before).zip([1.0 - share, share])
        {
            let gained = (point.mass - before).clamp(0.0, mass * share);
            point.velocity = point.velocity.towards(velocity, gained / point.mass);
        }
    }
}
