//! Moving a strand's points along it. Each *feature* (a corner, an edge or a load) has a point of its
//! own, and every other point is at home, evenly spaced. As rope passes a feature, its number changes.

use alloc::vec::Vec;

use super::{Line, Station, link_at};
use crate::math::vector::Vector;
use crate::rope::network::{Link, Passage, Point, Site};

/// The share of the way back to its present number by which a feature's station is counted, so that
/// one half way between two numbers does not go to and fro.
const HYSTERESIS: f64 = 0.2;
/// The nearest that a free point is put to a feature, in links.
const CLOSEST: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub station: Station,
    pub passage: Passage,
    /// The point that is there now, if one is; and the one that will be.
    pub source: Option<usize>,
    pub point: usize,
    /// Whether it must keep its number: an end, a pin, or a side of a cut.
    pub is_fixed: bool,
    /// Whether the link from the feature before it is in a sleeve.
    pub is_sleeved: bool,
    pub load: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Plan<const N: usize> {
    /// In the order of their stations.
    pub features: Vec<Feature>,
    /// For each point, whether it bears on a solid.
    pub is_touching: Vec<bool>,
    /// Runs of features that have numbers in a row: how many, and the sum of their wishes for the first.
    blocks: Vec<(usize, f64)>,
    stations: Vec<(Station, Option<usize>)>,
    points: Vec<Point<N>>,
    links: Vec<Link<N>>,
    /// The links that have another length than the ones that they replace.
    recut: Vec<usize>,
}

/// The velocity of the rope at a point that moves `along` it. The solver counts the two motions' energies
/// apart, so it is no faster than they allow.
pub fn rope_velocity<const N: usize>(point: Vector<N>, along: Vector<N>, flow: f64) -> Vector<N> {
    (point - along * flow).at_most(crate::math::sqrt(point.squared() + flow * flow))
}

impl Feature {
    pub fn new(at: f64, passage: Passage) -> Self {
        Self {
            station: Station::at(at),
            passage,
            source: None,
            point: 0,
            is_fixed: false,
            is_sleeved: false,
            load: None,
        }
    }
}

impl<const N: usize> Plan<N> {
    /// A plan for so many links, whose only features are its ends.
    pub fn with_ends(links: usize) -> Self {
        let end = |point: usize| Feature {
            point,
            is_fixed: true,
            ..Feature::new(point as f64, Passage::Closed)
        };
        Self { features: alloc::vec![end(0), end(links)], ..Self::default() }
    }

    /// Each point's station.
    pub fn numbered(&mut self) -> Vec<f64> {
        self.number();
        self.stations.iter().map(|it| it.0.at).collect()
    }

    /// Adds a feature that needs this range of stations to itself, if that and a point are free.
    pub fn insert(&mut self, feature: Feature, [low, high]: [f64; 2]) -> bool {
        let features = &mut self.features;
        let index = features
            .partition_point(|it| it.station.at < feature.station.at)
            .clamp(1, features.len() - 1);
        let before = features[..index].iter().rposition(|it| it.is_fixed).unwrap_or(0);
        let after = index + features[index..].iter().position(|it| it.is_fixed).unwrap_or(0);
        let has_room = features[index - 1].station.at < low
            && high < features[index].station.at
            && after - before < features[after].point - features[before].point;
        if has_room {
            features[index].is_sleeved &= feature.is_sleeved;
            features.insert(index, Feature { is_sleeved: features[index].is_sleeved, ..feature });
        }
        has_room
    }

    /// Replaces a sliding point by two, this far from it on either side, if it can have one more.
    pub(super) fn chamfer(&mut self, point: usize, distance: f64) {
        let is_own = |it: &Feature| it.source == Some(point) && it.passage == Passage::Edge;
        let Some(index) = self.features.iter().position(is_own) else { return };
        let own = self.features[index];
        let moved = |by: f64| Feature {
            station: Station { grace: own.station.grace, ..Station::at(own.station.at + by) },
            source: None,
            ..own
        };
        let second = Feature { is_sleeved: true, ..moved(distance) };
        if self.insert(second, [second.station.at; 2]) {
            self.features[index] = moved(-distance);
        }
    }

    /// Gives each feature the number nearest to its station, as far as their order allows: isotonic
    /// regression, by pooling adjacent violators.
    fn number(&mut self) {
        let Self { features, blocks, stations, .. } = self;
        stations.clear();
        stations.push((features[0].station, features[0].source));
        let mut first = 0;
        while let Some(count) = features[first + 1..].iter().position(|it| it.is_fixed) {
            let (low, high) = (features[first], features[first + count + 1]);
            let spacing = (high.station.at - low.station.at) / (high.point - low.point) as f64;
            let run = &mut features[first + 1..=first + count + 1];
            blocks.clear();
            let mut behind = low.station.at;
            for feature in &run[..count] {
                let gap = feature.station.at - core::mem::replace(&mut behind, feature.station.at);
                let is_joined = feature.is_sleeved || gap < spacing;
                let home = low.point as f64 + (feature.station.at - low.station.at) / spacing;
                let bias = feature.source.map_or(0.0, |it| (it as f64 - home).clamp(-0.625, 0.625));
                let mut block = (1, home + HYSTERESIS * bias);
                while let Some((size, sum)) = blocks.pop_if(|it| {
                    is_joined && block.0 == 1
                        || it.1 / it.0 as f64 + it.0 as f64 > block.1 / block.0 as f64
                }) {
                    block = (size + block.0, sum + block.1 - (size * block.0) as f64);
                }
                blocks.push(block);
            }
            let mut done = 0;
            for &(size, sum) in blocks.iter() {
                let start = (libm::round(sum / size as f64) as usize)
                    .clamp(low.point + 1 + done, high.point + done - count);
                (start..).zip(&mut run[done..done + size]).for_each(|(point, it)| it.point = point);
                done += size;
            }
            for feature in run {
                // A long sleeve may cover a neighbour's home.
                let (before, from) = (stations.len() - 1, stations[stations.len() - 1].0.at);
                let gap = (feature.station.at - from) / (feature.point - before) as f64;
                let least = gap.min(CLOSEST * spacing);
                stations.extend((before + 1..feature.point).map(|point| {
                    let home = low.station.at + (point - low.point) as f64 * spacing;
                    let first = from + (point - before) as f64 * least;
                    let last = feature.station.at - (feature.point - point) as f64 * least;
                    (Station::at(home.max(first).min(last)), None)
                }));
                stations.push((feature.station, feature.source));
            }
            first += count + 1;
        }
    }
}

impl<const N: usize> Line<'_, N> {
    /// Carries out a plan, and returns whether any point has moved.
    pub fn remesh(&mut self, plan: &mut Plan<N>) -> bool {
        plan.number();
        let is_moved =
            plan.stations.iter().zip(&*self.stations).any(|(new, old)| new.0.at != old.at);
        if is_moved {
            self.move_points(plan);
        }
        self.stations.iter_mut().zip(&plan.stations).for_each(|(old, new)| *old = new.0);
        let links = self.links_mut();
        links
            .iter_mut()
            .for_each(|link| (link.passage, link.is_sleeved) = (Passage::Closed, false));
        for (before, feature) in plan.features.iter().zip(&plan.features[1..]) {
            links[before.point].passage = before.passage;
            links[before.point].is_sleeved = feature.is_sleeved;
            // A link that stays on a pulley has no motion of its own that damping could spoil.
            let is_on_pulley = [before.passage, feature.passage] == [Passage::Edge; 2]
                && before.station.grace.max(feature.station.grace) > 0.0;
            if is_on_pulley && before.point + 1 == feature.point {
                links[before.point].roughness = 1.0;
            }
        }
        links
            .iter_mut()
            .filter(|it| it.passage == Passage::Closed)
            .for_each(|link| link.flow = 0.0);
        self.network.strands[self.strand].is_uneven =
            plan.features.iter().any(|it| !it.is_fixed || it.station.at != it.point as f64);
        is_moved
    }

    /// The rope at a station, as it lies and moves.
    fn point_at(&self, station: f64) -> Point<N> {
        let ((link, share), links) = (link_at(self.stations, station), self.links());
        let along = links[link].direction(&self.network.points);
        let [a, b] = [link, link + 1].map(|point| {
            let (own, flow) = (*self.point(point), links.get(point).map_or(0.0, |it| it.flow));
            Point { velocity: rope_velocity(own.velocity, along, flow), ..own }
        });
        let mix = |read: fn(&Point<N>) -> Vector<N>| read(&a).towards(read(&b), share);
        Point {
            velocity: mix(|it| it.velocity),
            previous: mix(|it| it.previous),
            drawn: mix(|it| it.drawn),
            ..Point::at(mix(|it| it.position))
        }
    }

    fn move_points(&mut self, Plan { stations, points, links, recut, .. }: &mut Plan<N>) {
        let old = self.links();
        points.clear();
        points.extend(stations.iter().enumerate().map(|(index, &(station, source))| {
            let same = source.or_else(|| {
                (station.at == self.stations[index].at && old[index].flow == 0.0).then_some(index)
            });
            same.map_or_else(|| self.point_at(station.at), |it| *self.point(it))
        }));
        self.merge_momentum(stations, points);
        links.clear();
        recut.clear();
        // A link takes the tension of the one that was where its middle is.
        for (index, pair) in stations.windows(2).enumerate() {
            let [from, to] = [pair[0].0.at, pair[1].0.at];
            let like = old[link_at(self.stations, 0.5 * (from + to)).0];
            let length = (to - from) * self.run().spacing();
            let surplus = like.surplus / like.length * length;
            let flow = pair[0].1.and_then(|it| old.get(it)).map_or(0.0, |it| it.flow);
            links.push(Link { ends: old[index].ends, length, surplus, flow, ..like });
            recut.extend(((length / like.length - 1.0).abs() > 1e-9).then_some(self.first + index));
        }
        for (index, point) in points.iter().enumerate() {
            let number = self.number(index);
            self.network.points[number] = *point;
        }
        self.links_mut().copy_from_slice(links);
        self.network.keep_deficits(recut.iter().copied());
        self.move_touches(stations);
    }

    /// The rope at a point that is taken away merges with its new neighbours', and gives no energy.
    fn merge_momentum(&self, stations: &[(Station, Option<usize>)], points: &mut [Point<N>]) {
        let (old, run) = (self.links(), self.run());
        let each = run.mass / self.count() as f64;
        let at = |point: usize| stations[point.min(stations.len() - 1)].0.at;
        for index in (1..self.count()).filter(|&it| old[it].passage != Passage::Walker) {
            let station = self.stations[index].at;
            let next = stations.partition_point(|it| it.0.at < station).min(stations.len() - 1);
            if at(next) == station || next == 0 {
                continue;
            }
            let (gone, share) =
                (self.point_at(station), (station - at(next - 1)) / (at(next) - at(next - 1)));
            let [from, to] = [index - 1, index + 1].map(|it| self.stations[it].at);
            let mass = 0.5 * each * (to.min(at(next)) - from.max(at(next - 1)));
            for (point, share) in [(next - 1, 1.0 - share), (next, share)] {
                let is_plain = stations[point]
                    .1
                    .is_none_or(|it| old.get(it).is_none_or(|it| it.passage == Passage::Closed));
                let own = &mut points[point];
                let carried = (own.mass - run.mass / run.length * own.exposure).max(1e-100);
                let whole = 0.5 * each * (at(point + 1) - at(point.saturating_sub(1))) + carried;
                if is_plain && self.network.pin(self.number(point)).is_none() {
                    own.velocity =
                        own.velocity.towards(gone.velocity, (mass * share / whole).min(1.0));
                }
            }
        }
    }

    /// Hands each contact to the link or the point that is now at its place on the rope.
    fn move_touches(&mut self, stations: &[(Station, Option<usize>)]) {
        let mut touches = core::mem::take(&mut self.network.touches);
        touches.retain_mut(|touch| {
            let Some(number) = self.site(touch.site) else { return true };
            let [from, to] = [number, number + 1].map(|it| self.stations[it].at);
            let (at, is_link) = (from + (to - from) * touch.share, touch.site.is_link());
            let new = stations[1..self.count()].partition_point(|it| it.0.at <= at);
            let [first, second] = [new, new + 1].map(|it| stations[it].0.at);
            let number = if is_link { self.first + new } else { self.number(new) };
            (touch.site, touch.share) =
                (Site::new(number, is_link), (at - first) / (second - first));
            is_link || at == first
        });
        self.network.touches = touches;
    }
}
