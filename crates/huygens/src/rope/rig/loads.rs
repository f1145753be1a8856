//! Masses that walk from strand to strand, as over a bridge's planks.

use alloc::vec::Vec;

use super::Rig;
use crate::error::{Error, Outcome, require};
use crate::math::{Real, vector::Vector};
use crate::rope::bounds::amount;
use crate::rope::chain::MAX_LOADS;
use crate::rope::network::Point;
use crate::snapshot::fields;

#[derive(Clone, Debug)]
pub struct Load {
    pub mass: f64,
    /// For each strand of its way, the points on either side of the middle.
    pub way: Vec<[usize; 2]>,
    /// Counted in strands: where it is, and is to be at the start of the frame and at the end.
    place: f64,
    pub path: [f64; 2],
}

fields!([] Load { mass, way, place, path });

impl Load {
    /// The four points that it stands on, and the share of it on each.
    pub fn footing(&self) -> [(usize, f64); 4] {
        let behind = (self.place as usize).min(self.way.len() - 1);
        let ([a, b], [c, d]) = (self.way[behind], self.way[(behind + 1).min(self.way.len() - 1)]);
        let share = 0.5 * (self.place - behind as f64);
        [(a, 0.5 - share), (b, 0.5 - share), (c, share), (d, share)]
    }

    fn read<const N: usize>(
        &self,
        points: &[Point<N>],
        read: fn(&Point<N>) -> Vector<N>,
    ) -> Vector<N> {
        let parts = self.footing().map(|(point, share)| read(&points[point]) * share);
        parts.into_iter().fold(Vector::ZERO, |sum, part| sum + part)
    }
}

/// Loads.
impl<const N: usize, T: Real> Rig<N, T> {
    /// Puts a mass on the middle of the first strand of `way`, and returns the load's number. They
    /// count from 0. It arrives at the pins' velocity.
    pub fn add_load(
        &mut self,
        mass: T,
        way: impl IntoIterator<Item = usize>,
    ) -> Result<usize, Error> {
        let (mass, links) = (amount("mass", mass)?, &self.network.links);
        let middle = |strand| {
            let [first, end] = self.line(strand)?.links;
            Ok([links[(first + end) / 2].ends[0], links[(first + end - 1) / 2].ends[1]])
        };
        let way = way.into_iter().take(1 << 16).map(middle).collect::<Result<Vec<_>, Error>>()?;
        require((1..1 << 16).contains(&way.len()), "way", "must have from 1 to 65,535 strands")?;
        let load = self.loads.iter().position(Option::is_none).unwrap_or(self.loads.len());
        require(load < MAX_LOADS, "loads", "must number at most 16")?;
        self.loads.resize(self.loads.len().max(load + 1), None);
        self.loads[load] = Some(Load { mass: 0.0, way, place: 0.0, path: [0.0; 2] });
        self.shift_load(load, self.network.carrier_velocity(), |it| it.mass = mass);
        Ok(load)
    }

    /// Walks a load steadily to `place` over the next step. At 2.5 it is half on the third strand of
    /// its way, and half on the fourth.
    pub fn move_load(&mut self, load: usize, place: T) -> Outcome {
        Outcome::of(|| {
            let (place, load) = (amount("place", place)?, self.load(load)?);
            load.path[1] = place.min((load.way.len() - 1) as f64);
            Ok(())
        })
    }

    /// Sets a load's mass. At zero it has stepped off, and what is added arrives as a new load does.
    pub fn set_load_mass(&mut self, load: usize, mass: T) -> Result<(), Error> {
        let mass = amount("mass", mass)?;
        if self.load(load)?.mass != mass {
            self.shift_load(load, self.network.carrier_velocity(), |it| it.mass = mass);
        }
        Ok(())
    }

    /// Removes a load. The others keep their numbers, and the next new one takes this number.
    pub fn remove_load(&mut self, load: usize) -> Result<(), Error> {
        self.set_load_mass(load, T::default()).map(|()| self.loads[load] = None)
    }

    /// Where a load is, if there is such a load.
    pub fn load_position(&self, load: usize) -> Option<[T; N]> {
        Some(self.loads.get(load)?.as_ref()?.read(&self.network.points, |it| it.drawn).narrow())
    }

    fn load(&mut self, load: usize) -> Result<&mut Load, Error> {
        let found = self.loads.get_mut(load).and_then(Option::as_mut);
        found.ok_or(Error::invalid("load", "must be a number from add_load"))
    }

    /// Takes the loads to where they are at `share` of the frame.
    pub(super) fn walk(&mut self, share: f64) {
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
    fn shift_load(&mut self, load: usize, velocity: Vector<N>, change: impl FnOnce(&mut Load)) {
        let Ok(load) = self.load(load) else { return };
        change(load);
        let before = load.footing().map(|(point, _)| (point, self.network.points[point].mass));
        self.weigh();
        for (point, before) in before {
            let point = &mut self.network.points[point];
            point.velocity = point.velocity.towards(velocity, (1.0 - before / point.mass).max(0.0));
        }
        self.network.wake();
    }
}
