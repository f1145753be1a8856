//! Laying a chain's points along a line.

use alloc::vec::Vec;

use super::Chain;
use crate::math::vector::Vector;
use crate::rope::level::nearest::on_segment;
use crate::rope::network::{Link, Passage, Pin, Point, Spreader};
use crate::rope::slide::{Feature, Plan, Station, link_at};

/// The cosine of the most that a link may stand for of a path, and of a rope that lies on a solid.
const SHARP: [f64; 2] = [0.7, 0.97];

pub fn path_length<const N: usize>(path: &[Vector<N>]) -> f64 {
    path.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum()
}

/// A line through some points, measured in the links of a rope that lies along it.
pub struct Route<const N: usize> {
    /// The station and the position of each corner.
    corners: Vec<(f64, Vector<N>)>,
    links: usize,
    each: f64,
}

impl<const N: usize> Route<N> {
    pub fn new(path: &[Vector<N>], links: usize) -> Self {
        let (each, mut travelled) = (path_length(path) / links as f64, 0.0);
        let legs = path.windows(2).map(|leg| {
            travelled += (leg[1] - leg[0]).length();
            (travelled / each, leg[1])
        });
        Self::through([(0.0, path[0])].into_iter().chain(legs), links, each)
    }

    /// The last corner is put at the very end, whatever rounding has done.
    fn through(corners: impl Iterator<Item = (f64, Vector<N>)>, links: usize, each: f64) -> Self {
        let mut corners: Vec<_> = corners.collect();
        corners.last_mut().into_iter().for_each(|it| it.0 = links as f64);
        Self { corners, links, each }
    }

    pub fn at(&self, station: f64) -> Vector<N> {
        let leg =
            self.corners[1..self.corners.len() - 1].partition_point(|corner| corner.0 <= station);
        let ((from, start), (to, end)) = (self.corners[leg], self.corners[leg + 1]);
        if station >= to || from == to {
            end
        } else {
            start.towards(end, (station - from) / (to - from))
        }
    }

    /// Each point's station. They are even, but for those on the corners that a link would cut, and so
    /// might pass the wrong side of a peg.
    pub fn stations(&self) -> Vec<f64> {
        self.stations_with(Plan::with_ends(self.links), SHARP[0])
    }

    /// The same, with some that have been chosen already, and the cosine of a `sharp` turn.
    fn stations_with(&self, mut plan: Plan<N>, sharp: f64) -> Vec<f64> {
        for _ in 0..4 {
            let stations = plan.numbered();
            for corner in
                stations.windows(2).filter_map(|pair| self.cut_corner(pair[0], pair[1], sharp))
            {
                plan.insert(Feature::new(corner, Passage::Closed), [corner - 0.01, corner + 0.01]);
            }
        }
        plan.numbered()
    }

    /// The station of the corner that is furthest from a link, if it is a kink, or the path turns sharply.
    fn cut_corner(&self, from: f64, to: f64, sharp: f64) -> Option<f64> {
        let first = self.corners.partition_point(|it| it.0 <= from);
        let end = self.corners.partition_point(|it| it.0 < to);
        let chord = [from, to].map(|station| self.at(station));
        let depths = self
            .corners
            .get(first..end)?
            .iter()
            .map(|it| (it.0, (it.1 - on_segment(chord, it.1)).length()));
        let (station, depth) = depths.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let [entering, leaving] =
            [first, end].map(|it| (self.corners[it].1 - self.corners[it - 1].1).direction());
        let is_sharp = entering.zip(leaving).is_none_or(|(a, b)| a.dot(b) < sharp);
        let is_kink = end - first == 1 && depth > self.each / 16.0;
        (is_kink || is_sharp && depth > self.each / 256.0).then_some(station)
    }
}

impl<const N: usize> Chain<N> {
    /// The stations for `count` links. They are even, but for those that stay at edges, and those that keep
    /// it round a solid.
    fn stations_for(&self, count: usize) -> Vec<Station> {
        let (mut plan, ratio) = (Plan::<N>::with_ends(count), count as f64 / self.links() as f64);
        let edges = self.stations.iter().filter(|it| it.grace > 0.0).map(|it| it.at * ratio);
        // If only the first few had points, the rest of the bend would be cut off.
        let has_room = edges.clone().count() < count;
        for at in edges.filter(|_| has_room) {
            plan.insert(Feature::new(at, Passage::Closed), [at; 2]);
        }
        let stations = if self.network.is_lying() {
            let places = self.stations.iter().zip(&self.network.points);
            let corners = places.map(|(station, it)| (station.at * ratio, it.position));
            Route::through(corners, count, self.length() / count as f64)
                .stations_with(plan, SHARP[1])
        } else {
            plan.numbered()
        };
        stations.into_iter().map(Station::at).collect()
    }

    /// Lays `count` links along the present shape. Pins and cuts go to the nearest new place.
    pub fn resample(&mut self, count: usize) {
        let (old, ratio) = (&self.network, count as f64 / self.links() as f64);
        let stations = self.stations_for(count);
        let point = |place| Point {
            velocity: self.sample(place, |point| point.velocity),
            previous: self.sample(place, |point| point.previous),
            ..Point::at(self.sample(place, |point| point.position))
        };
        let link = |index: usize| {
            let like = old.links
                [self.locate(0.5 * (stations[index].at + stations[index + 1].at) / count as f64).0];
            let (ends, passage) = ([index, index + 1], Passage::Closed);
            Link {
                ends,
                is_cut: false,
                surplus: 0.0,
                deficit: 0.0,
                passage,
                is_sleeved: false,
                flow: 0.0,
                ..like
            }
        };
        let mut points: Vec<_> = stations.iter().map(|it| point(it.at / count as f64)).collect();
        let mut links: Vec<_> = (0..count).map(link).collect();
        let nearest = |point: usize| {
            let (link, share) = link_at(&stations, self.stations[point].at * ratio);
            link + usize::from(share >= 0.5)
        };
        let mut pins = Vec::new();
        for pin in &old.pins {
            let (mut moved, was) = (*pin, &old.points[pin.point]);
            moved.point = nearest(pin.point);
            // No other pin displaces the first.
            if moved.point > 0 || pins.is_empty() {
                (points[moved.point].position, points[moved.point].previous) =
                    (was.position, was.previous);
                pins.pop_if(|last: &mut Pin<N>| last.point == moved.point);
                pins.push(moved);
            }
        }
        for (pair, _) in self.stations.windows(2).zip(&old.links).filter(|(_, link)| link.is_cut) {
            // The new link that straddles the middle of the old one, where `sample` jumps.
            let middle = 0.5 * (pair[0].at + pair[1].at) * ratio;
            links[stations.partition_point(|it| it.at < middle) - 1].cut();
        }
        self.bending.renumber(nearest);
        let mut ties = core::mem::take(&mut self.network.ties);
        ties.iter_mut().for_each(|tie| tie.point = nearest(tie.point));
        for tie in ties {
            // A point can be held by one thing only.
            let kept = &mut self.network.ties;
            if pins.iter().all(|it| it.point != tie.point)
                && kept.iter().all(|it| it.point != tie.point)
            {
                kept.push(tie);
            }
        }
        (self.network.points, self.network.links, self.network.pins) = (points, links, pins);
        self.stations = stations;
        self.network.strands[0].links = [0, count];
        self.network.touches.clear();
        self.set_length(self.length());
        self.fit_bends();
        self.network.keep_deficits(0..count);
        self.seat_loads();
        self.network.draw(self.network.drawn_fraction(), &mut Spreader::default());
    }
}
