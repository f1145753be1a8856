//! Laying a chain's points along a line.

use alloc::vec::Vec;

use super::{Chain, Station};
use crate::math::vector::Vector;
use crate::rope::level::nearest::on_segment;
use crate::rope::network::{Link, Point};

pub fn path_length<const N: usize>(path: &[Vector<N>]) -> f64 {
    path.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum()
}

/// The station and the position of each point, evenly along `path`. Where a link would cut a corner
/// of it, and so might pass the wrong side of a peg, the nearer point is put on that corner.
pub fn lay<const N: usize>(path: &[Vector<N>], links: usize) -> Vec<(f64, Vector<N>)> {
    let each = path_length(path) / links as f64;
    let mut travelled = 0.0;
    let legs = path.windows(2).map(|leg| {
        travelled += (leg[1] - leg[0]).length();
        (travelled / each, leg[1])
    });
    let mut corners: Vec<_> = [(0.0, path[0])].into_iter().chain(legs).collect();
    let last = corners.len() - 1;
    corners[last].0 = links as f64;
    let point = |index: usize| {
        let leg = corners[1..last].partition_point(|corner| corner.0 <= index as f64);
        let ((from, start), (to, end)) = (corners[leg], corners[leg + 1]);
        let is_end = index == links || from == to;
        (
            index as f64,
            if is_end { end } else { start.towards(end, (index as f64 - from) / (to - from)) },
        )
    };
    let even: Vec<_> = (0..=links).map(point).collect();
    let (mut points, mut deepest) = (even.clone(), alloc::vec![each / 16.0; links + 1]);
    for &(station, corner) in corners[1..last].iter().filter(|_| links > 1) {
        let link = (station as usize).min(links - 1);
        let depth = (corner - on_segment([even[link].1, even[link + 1].1], corner)).length();
        let nearer = (libm::round(station) as usize).clamp(1, links - 1);
        let has_room =
            points[nearer - 1].0 + 0.05 < station && station + 0.05 < points[nearer + 1].0;
        if depth > deepest[nearer] && has_room {
            (points[nearer], deepest[nearer]) = ((station, corner), depth);
        }
    }
    points
}

impl<const N: usize> Chain<N> {
    /// Lays `count` links along the present shape. Pins and cuts go to the nearest new place.
    pub fn resample(&mut self, count: usize) {
        let (old, ratio) = (&self.network, count as f64 / self.links() as f64);
        let point = |place| Point {
            velocity: self.sample(place, |point| point.velocity),
            previous: self.sample(place, |point| point.previous),
            ..Point::at(self.sample(place, |point| point.position))
        };
        let link = |index: usize| {
            let Link { density, length, pull, frame_pull, is_shortening, .. } =
                old.links[self.locate((index as f64 + 0.5) / count as f64).0];
            let density = density * length * count as f64 / old.length;
            Link { density, pull, frame_pull, is_shortening, ..Link::new([index, index + 1], 0.0) }
        };
        let mut points: Vec<_> =
            (0..=count).map(|index| point(index as f64 / count as f64)).collect();
        let mut links: Vec<_> = (0..count).map(link).collect();
        let nearest = |point: usize| libm::round(self.stations[point].now * ratio) as usize;
        let mut pins = Vec::new();
        for pin in &old.pins {
            let (mut moved, was) = (*pin, &old.points[pin.point]);
            moved.point = nearest(pin.point);
            // No other pin displaces the first.
            if moved.point > 0 || pins.is_empty() {
                (points[moved.point].position, points[moved.point].previous) =
                    (was.position, was.previous);
                pins.pop_if(|last: &mut crate::rope::network::Pin<N>| last.point == moved.point);
                pins.push(moved);
            }
        }
        for (pair, _) in self.stations.windows(2).zip(&old.links).filter(|(_, link)| link.is_cut) {
            // The new link that straddles the middle of the old one, where `sample` jumps.
            let new =
                &mut links[libm::ceil(0.5 * (pair[0].now + pair[1].now) * ratio) as usize - 1];
            (new.is_cut, new.density) = (true, 0.0);
        }
        self.bending.renumber(nearest);
        let mut joints = core::mem::take(&mut self.network.rigging.joints);
        joints.iter_mut().for_each(|joint| joint.point = nearest(joint.point));
        for joint in joints {
            // A point can be held by one thing only.
            let kept = &mut self.network.rigging.joints;
            if pins.iter().all(|it| it.point != joint.point)
                && kept.iter().all(|it| it.point != joint.point)
            {
                kept.push(joint);
            }
        }
        (self.network.points, self.network.links, self.network.pins) = (points, links, pins);
        self.stations = (0..=count).map(|index| Station::at(index as f64)).collect();
        self.network.refit();
        self.set_length(self.length());
        self.weigh();
        self.fit_bends();
        self.seat_loads();
        self.network.draw();
    }
}
