//! What can be read from a rope.

use super::bounds::{down, vector};
use super::object::Rope;
use crate::FixedClock;
use crate::math::{Real, vector::Vector};

/// For drawing: smooth at any frame rate, and with no gap at a moving pin.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Every point, from the start to the end.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        self.chain.nodes.iter().map(|node| node.drawn.narrow())
    }

    /// One point, if there is such a point.
    pub fn point(&self, point: usize) -> Option<[T; N]> {
        self.chain.nodes.get(point).map(|node| node.drawn.narrow())
    }

    /// The last point.
    pub fn end(&self) -> [T; N] {
        self.chain.nodes[self.links()].drawn.narrow()
    }

    /// The place `distance` metres along the rope, or the nearer end.
    pub fn point_at(&self, distance: T) -> [T; N] {
        let place = distance.into().max(0.0) / self.chain.length;
        self.chain.sample(place, |node| node.drawn).narrow()
    }

    /// Where a load is, if there is such a load.
    pub fn load_position(&self, load: usize) -> Option<[T; N]> {
        let load = self.chain.loads.get(load)?;
        Some(self.chain.sample(load.path.from, |node| node.drawn).narrow())
    }

    /// The number of the point that is nearest to `position`, or 0 if that is not finite.
    pub fn nearest_point(&self, position: impl Into<[T; N]>) -> usize {
        let Ok(position) = vector("position", position) else { return 0 };
        let distances = self.chain.nodes.iter().map(|node| (node.drawn - position).length());
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(point, _)| point)
    }

    /// Whether a link is cut or broken, and so should not be drawn.
    pub fn is_cut(&self, link: usize) -> bool {
        link < self.links() && self.chain.nodes[link].is_cut
    }
}

/// The state at the last tick: the same bits at any frame rate.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Every point, not interpolated.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        self.chain.nodes.iter().map(|node| node.position.narrow())
    }

    /// One point, not interpolated, if there is such a point.
    pub fn position(&self, point: usize) -> Option<[T; N]> {
        self.chain.nodes.get(point).map(|node| node.position.narrow())
    }

    /// A point's velocity, if there is such a point.
    pub fn velocity(&self, point: usize) -> Option<[T; N]> {
        self.chain.nodes.get(point).map(|node| node.velocity.narrow())
    }

    /// A link's mean tension over the tick, in newtons, if there is such a link.
    pub fn tension(&self, link: usize) -> Option<T> {
        (link < self.links()).then(|| T::narrow(self.chain.tension(link)))
    }

    /// How much longer it is than its length, as a fraction; zero if it is not longer.
    pub fn stretch(&self) -> T {
        let (nodes, link_length) = (&self.chain.nodes, self.chain.link_length());
        let links = nodes.iter().zip(&nodes[1..]).filter(|(node, _)| !node.is_cut);
        let lengths = links.map(|(node, next)| (next.position - node.position).length());
        let excess: f64 = lengths.map(|length| (length - link_length).max(0.0)).sum();
        T::narrow(excess / self.chain.length)
    }

    /// How far it hangs below the line between its ends, at most, measured along gravity.
    pub fn sag(&self) -> T {
        let (nodes, down) = (&self.chain.nodes, self.chain.gravity.direction().unwrap_or(down()));
        let (start, chord) = (nodes[0].position, nodes[self.links()].position - nodes[0].position);
        let level = chord.across(down);
        let depth = |offset: Vector<N>| {
            let share = offset.dot(level) / level.dot(level);
            down.dot(offset - chord * if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 })
        };
        T::narrow(nodes.iter().fold(0.0, |sag, node| depth(node.position - start).max(sag)))
    }

    /// The kinetic energy of all that is not pinned, in joules.
    pub fn kinetic_energy(&self) -> T {
        T::narrow(self.chain.kinetic_energy())
    }

    /// The energy of height and stretch, in joules: zero when it hangs whole and at rest from its
    /// pins. With no pins, height is measured from the origin.
    pub fn potential_energy(&self) -> T {
        T::narrow(self.chain.potential_energy())
    }

    /// Kinetic plus potential energy.
    pub fn energy(&self) -> T {
        T::narrow(self.chain.kinetic_energy() + self.chain.potential_energy())
    }

    /// Whether it has come to rest, and costs next to nothing until something changes.
    pub fn is_asleep(&self) -> bool {
        self.chain.is_asleep()
    }

    /// Whether no link is cut or broken.
    pub fn is_whole(&self) -> bool {
        (0..self.links()).all(|link| !self.is_cut(link))
    }

    /// How many ticks it has run.
    pub fn ticks(&self) -> u64 {
        self.chain.clock.ticks()
    }

    /// How many Newton sweeps it has made, as a measure of work: usually one a tick, and at most 230.
    pub fn sweeps(&self) -> u64 {
        self.chain.sweeps
    }
}

/// Forces and settings.
impl<const N: usize, T: Real> Rope<N, T> {
    /// The force that the rope puts on whatever holds a point or hangs from it, in newtons. It is
    /// the mean over the last frame's ticks, so a game can apply it to a body of its own.
    pub fn force_on(&self, point: usize) -> Option<[T; N]> {
        let nodes = &self.chain.nodes;
        let node = nodes.get(point)?;
        let behind = point.checked_sub(1).map_or(Vector::ZERO, |link| nodes[link].frame_pull);
        // A pin also bears the mass that is lumped on its own point.
        let own = if node.pin.is_some() { node.mass } else { 0.0 };
        Some((node.frame_pull - behind + self.chain.gravity * own).narrow())
    }

    /// Whether a point is pinned or being dragged.
    pub fn is_pinned(&self, point: usize) -> bool {
        self.chain.nodes.get(point).is_some_and(|node| node.pin.is_some())
    }

    /// The number of links, which is also the number of the last point.
    pub fn links(&self) -> usize {
        self.chain.links()
    }

    /// The length, in metres, as far as it has been reeled.
    pub fn length(&self) -> T {
        T::narrow(self.chain.length)
    }

    /// The mass of the rope itself.
    pub fn rope_mass(&self) -> T {
        T::narrow(self.chain.rope_mass)
    }

    /// The mass that hangs on the last point.
    pub fn end_mass(&self) -> T {
        T::narrow(self.chain.end_masses[1])
    }

    /// Gravity, in m/s².
    pub fn gravity(&self) -> [T; N] {
        self.chain.gravity.narrow()
    }

    /// The damping, in 1/s.
    pub fn damping(&self) -> T {
        T::narrow(self.chain.damping)
    }

    /// The clock that it runs on.
    pub fn clock(&self) -> FixedClock {
        self.chain.clock
    }
}
