//! What can be read from a rope.

use super::bounds::down;
use super::object::Rope;
use crate::math::{Real, vector::Vector};

/// For drawing: smooth at any frame rate, and with no gap at a moving pin.
impl<const N: usize, T: Real> Rope<N, T> {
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
}

/// The state at the last tick: the same bits at any frame rate.
impl<const N: usize, T: Real> Rope<N, T> {
    /// How much longer it is than its length, as a fraction; zero if it is not longer. What it has
    /// yet to draw in after [`set_length`](Self::set_length) does not count.
    pub fn stretch(&self) -> T {
        T::narrow(self.chain.network.stretch(&self.chain.network.strands[0]))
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

    /// The energy of height, stretch and bending, in joules: zero when it hangs whole, limp and at
    /// rest from its pins. With no pins, height is measured from the origin.
    pub fn potential_energy(&self) -> T {
        T::narrow(self.chain.potential_energy())
    }

    /// Kinetic plus potential energy.
    pub fn energy(&self) -> T {
        T::narrow(self.chain.network.kinetic_energy() + self.chain.potential_energy())
    }
}

/// Settings.
impl<const N: usize, T: Real> Rope<N, T> {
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
}
