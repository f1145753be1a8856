//! What can be read from a rope.

use super::bounds::{down, vector};
use super::object::Rope;
use crate::FixedClock;
use crate::math::{Real, vector::Vector};

/// For drawing: smooth at any frame rate, and with no gap at a moving pin.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Every point, from the start to the end.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        self.chain.network.points.iter().map(|point| point.drawn.narrow())
    }

    /// One point, if there is such a point.
    pub fn point(&self, point: usize) -> Option<[T; N]> {
        self.chain.network.points.get(point).map(|point| point.drawn.narrow())
    }

    /// The last point.
    pub fn end(&self) -> [T; N] {
        self.chain.network.points[self.links()].drawn.narrow()
    }

    /// The place `distance` metres along the rope, or the nearer end.
    pub fn point_at(&self, distance: T) -> [T; N] {
        let place = distance.into().max(0.0) / self.chain.length();
        self.chain.sample(place, |point| point.drawn).narrow()
    }

    /// Where a load is, if there is such a load.
    pub fn load_position(&self, load: usize) -> Option<[T; N]> {
        let load = self.chain.loads.get(load)?.as_ref()?;
        Some(self.chain.sample(load.place, |point| point.drawn).narrow())
    }

    /// The number of the point that is nearest to `position`, or 0 if that is not finite.
    pub fn nearest_point(&self, position: impl Into<[T; N]>) -> usize {
        let Ok(position) = vector("position", position) else { return 0 };
        let distances =
            self.chain.network.points.iter().map(|point| (point.drawn - position).length());
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(point, _)| point)
    }

    /// Whether a link is cut or broken, and so should not be drawn.
    pub fn is_cut(&self, link: usize) -> bool {
        link < self.links() && self.chain.network.links[link].is_cut
    }
}

/// The state at the last tick: the same bits at any frame rate.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Every point, not interpolated.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        self.chain.network.points.iter().map(|point| point.position.narrow())
    }

    /// One point, not interpolated, if there is such a point.
    pub fn position(&self, point: usize) -> Option<[T; N]> {
        self.chain.network.points.get(point).map(|point| point.position.narrow())
    }

    /// A point's velocity, if there is such a point.
    pub fn velocity(&self, point: usize) -> Option<[T; N]> {
        self.chain.network.points.get(point).map(|point| point.velocity.narrow())
    }

    /// A link's mean tension over the tick, in newtons, if there is such a link.
    pub fn tension(&self, link: usize) -> Option<T> {
        (link < self.links()).then(|| T::narrow(self.chain.network.tension(link)))
    }

    /// How much longer it is than its length, as a fraction; zero if it is not longer. What it has
    /// yet to draw in after [`set_length`](Self::set_length) does not count.
    pub fn stretch(&self) -> T {
        T::narrow(self.chain.network.overstretch() / self.chain.length())
    }

    /// How far it hangs below the line between its ends, at most, measured along gravity.
    pub fn sag(&self) -> T {
        let (points, down) = (
            &self.chain.network.points,
            self.chain.network.conditions.gravity.direction().unwrap_or(down()),
        );
        let (start, chord) =
            (points[0].position, points[self.links()].position - points[0].position);
        let level = chord.across(down);
        let depth = |offset: Vector<N>| {
            let share = offset.dot(level) / level.dot(level);
            down.dot(offset - chord * if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 })
        };
        T::narrow(points.iter().fold(0.0, |sag, point| depth(point.position - start).max(sag)))
    }

    /// The kinetic energy of all that is not pinned, in joules.
    pub fn kinetic_energy(&self) -> T {
        T::narrow(self.chain.network.kinetic_energy())
    }

    /// The energy of height and stretch, in joules: zero when it hangs whole and at rest from its
    /// pins. With no pins, height is measured from the origin.
    pub fn potential_energy(&self) -> T {
        T::narrow(self.chain.potential_energy())
    }

    /// Kinetic plus potential energy.
    pub fn energy(&self) -> T {
        T::narrow(self.chain.network.kinetic_energy() + self.chain.potential_energy())
    }

    /// Whether it has come to rest, and costs next to nothing until something changes.
    pub fn is_asleep(&self) -> bool {
        self.chain.network.is_asleep()
    }

    /// Whether no link is cut or broken.
    pub fn is_whole(&self) -> bool {
        (0..self.links()).all(|link| !self.is_cut(link))
    }

    /// How many ticks it has run.
    pub fn ticks(&self) -> u64 {
        self.chain.network.clock.ticks()
    }

    /// How many Newton sweeps it has made, as a measure of work: usually one a tick, and at most 230
    /// unless links break.
    pub fn sweeps(&self) -> u64 {
        self.chain.network.sweeps
    }
}

/// Forces and settings.
impl<const N: usize, T: Real> Rope<N, T> {
    /// The force that the rope puts on whatever holds a point or hangs from it, in newtons. It is
    /// the mean over the last frame's ticks, so a game can apply it to a body of its own.
    pub fn force_on(&self, point: usize) -> Option<[T; N]> {
        (point <= self.links()).then(|| self.chain.network.force_on(point).narrow())
    }

    /// Whether a point is pinned or being dragged.
    pub fn is_pinned(&self, point: usize) -> bool {
        self.chain.network.pin(point).is_some()
    }

    /// The number of links, which is also the number of the last point.
    pub fn links(&self) -> usize {
        self.chain.links()
    }

    /// The length, in metres, as far as it has been reeled.
    pub fn length(&self) -> T {
        T::narrow(self.chain.length())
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
        self.chain.network.conditions.gravity.narrow()
    }

    /// The damping, in 1/s.
    pub fn damping(&self) -> T {
        T::narrow(self.chain.network.conditions.damping)
    }

    /// The clock that it runs on.
    pub fn clock(&self) -> FixedClock {
        self.chain.network.clock
    }
}
