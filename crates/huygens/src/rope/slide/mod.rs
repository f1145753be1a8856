//! Rope that slides over an edge or a small pulley.
//!
//! Straight links would bump over it as a chain does, or jam. So the points where a strand bends round a
//! solid stay there and let the rope pass through them (`edges`), and the others are moved along the
//! rope to keep it evenly divided (`remesh`).

mod edges;
mod remesh;

use alloc::vec::Vec;

pub use self::edges::Slider;
pub use self::remesh::{Feature, Plan};
use super::network::{Link, Network, Passage, Point, Run, Site};
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// Where along its strand a point is, counted in links. That is its own number, unless it has been put
    /// on a corner or under a load.
    pub at: f64,
    /// For how many more seconds rope may slide through it, if it touches nothing.
    pub grace: f64,
    /// The bend that it had when it was last found to need no second point.
    turn: f64,
}

fields!([] Station { at, grace, turn });

/// One strand of a network, with its points and links numbered from its start.
pub struct Line<'a, const N: usize> {
    network: &'a mut Network<N>,
    stations: &'a mut [Station],
    strand: usize,
    /// The network's number for its first link.
    first: usize,
}

impl Station {
    pub fn at(at: f64) -> Self {
        Self { at, grace: 0.0, turn: 0.0 }
    }
}

/// Every strand's stations in turn, from the lengths of its links.
pub fn measure_stations<const N: usize>(network: &mut Network<N>) -> Vec<Station> {
    let mut stations = Vec::new();
    for strand in &mut network.strands {
        let links = &network.links[strand.links()];
        let each = links.iter().map(|it| it.length).sum::<f64>() / links.len() as f64;
        let is_reeved = strand.is_reeved(&network.links);
        let mut at = 0.0;
        stations.push(Station::at(at));
        for (home, link) in (1..).map(f64::from).zip(links) {
            at += link.length / each;
            let is_away = !is_reeved && (at - home).abs() > 1e-7;
            strand.is_uneven |= is_away;
            stations.push(Station::at(if is_away { at } else { home }));
        }
    }
    stations
}

/// The link at a station, and how far along that link it is.
pub fn link_at(stations: &[Station], station: f64) -> (usize, f64) {
    let link = stations[1..stations.len() - 1].partition_point(|it| it.at <= station);
    let [from, to] = [link, link + 1].map(|point| stations[point].at);
    (link, (station - from) / (to - from))
}

impl<'a, const N: usize> Line<'a, N> {
    /// `stations` are those of every strand in turn.
    pub fn new(network: &'a mut Network<N>, stations: &'a mut [Station], strand: usize) -> Self {
        let [first, end] = network.strands[strand].links;
        Self { network, stations: &mut stations[first + strand..=end + strand], strand, first }
    }

    fn run(&self) -> &Run {
        &self.network.strands[self.strand]
    }

    fn count(&self) -> usize {
        self.stations.len() - 1
    }

    fn links(&self) -> &[Link<N>] {
        &self.network.links[self.first..][..self.count()]
    }

    fn links_mut(&mut self) -> &mut [Link<N>] {
        &mut self.network.links[self.first..][..self.stations.len() - 1]
    }

    /// The network's number for a point.
    fn number(&self, point: usize) -> usize {
        let links = self.links();
        links.get(point).map_or(links[links.len() - 1].ends[1], |it| it.ends[0])
    }

    /// Its own number for one of its links, or for a point between its ends.
    fn site(&self, site: Site) -> Option<usize> {
        let (number, count) = (site.number(), self.count());
        if site.is_link() {
            return number.checked_sub(self.first).filter(|&it| it < count);
        }
        let point = number.checked_sub(self.number(1))? + 1;
        (point < count && self.number(point) == number).then_some(point)
    }

    fn point(&self, point: usize) -> &Point<N> {
        &self.network.points[self.number(point)]
    }

    /// Shares its length among its links, by their stations.
    pub fn share_length(&mut self) {
        let (each, links) = (self.run().spacing(), &mut self.network.links[self.first..]);
        for (link, pair) in links.iter_mut().zip(self.stations.windows(2)) {
            link.length = each * (pair[1].at - pair[0].at);
        }
    }

    /// Moves its stations by what has passed through them in a step, and returns whether anything could.
    pub fn advance_stations(&mut self) -> bool {
        if !self.run().is_uneven || self.links().iter().all(|it| it.passage == Passage::Closed) {
            return false;
        }
        let (per_link, mut at) = (1.0 / self.run().spacing(), 0.0);
        for (station, link) in self.stations.iter_mut().zip(&self.network.links[self.first..]) {
            station.at = if link.passage == Passage::Closed { station.at } else { at };
            at = station.at + link.length * per_link;
        }
        true
    }
}
