//! A rig's loads.

use alloc::vec::Vec;

use super::Rig;
use super::framework::Load;
use crate::error::{Error, Outcome, require};
use crate::math::Real;
use crate::rope::bounds::amount;
use crate::rope::chain::MAX_LOADS;

/// Loads.
impl<const N: usize, T: Real> Rig<N, T> {
    /// Puts a mass on the middle of the first strand of `way`, and returns the load's number. They
    /// count from 0. It arrives at the pins' velocity.
    pub fn add_load(
        &mut self,
        mass: T,
        way: impl IntoIterator<Item = usize>,
    ) -> Result<usize, Error> {
        let (mass, links) = (amount("mass", mass)?, &self.framework.network.links);
        let middle = |strand| {
            let [first, end] = self.strand(strand)?.links;
            Ok([links[(first + end) / 2].ends[0], links[(first + end - 1) / 2].ends[1]])
        };
        let way = way.into_iter().take(1 << 16).map(middle).collect::<Result<Vec<_>, Error>>()?;
        require((1..1 << 16).contains(&way.len()), "way", "must have from 1 to 65,535 strands")?;
        let load = self
            .framework
            .loads
            .iter()
            .position(Option::is_none)
            .unwrap_or(self.framework.loads.len());
        require(load < MAX_LOADS, "loads", "must number at most 16")?;
        self.framework.loads.resize(self.framework.loads.len().max(load + 1), None);
        self.framework.loads[load] = Some(Load { mass: 0.0, way, place: 0.0, path: [0.0; 2] });
        self.framework
            .shift_load(load, self.framework.network.carrier_velocity(), |it| it.mass = mass);
        Ok(load)
    }

    /// Walks a load steadily to `place` over the next step. At 2.5 it is half on the third strand of
    /// its way, and half on the fourth.
    pub fn move_load(&mut self, load: usize, place: T) -> Outcome {
        Outcome::of(|| {
            let (place, load) = (amount("place", place)?, self.load(load)?);
            load.path[1] = place.min((load.way.len() - 1) as f64);
            if load.path[1] != load.place {
                self.framework.network.wake();
            }
            Ok(())
        })
    }

    /// Sets a load's mass. At zero it has stepped off, and what is added arrives as a new load does.
    pub fn set_load_mass(&mut self, load: usize, mass: T) -> Result<(), Error> {
        let mass = amount("mass", mass)?;
        if self.load(load)?.mass != mass {
            self.framework
                .shift_load(load, self.framework.network.carrier_velocity(), |it| it.mass = mass);
        }
        Ok(())
    }

    /// Removes a load. The others keep their numbers, and the next new one takes this number.
    pub fn remove_load(&mut self, load: usize) -> Result<(), Error> {
        self.set_load_mass(load, T::default()).map(|()| self.framework.loads[load] = None)
    }

    /// Where a load is, if there is such a load.
    pub fn load_position(&self, load: usize) -> Option<[T; N]> {
        Some(
            self.framework
                .loads
                .get(load)?
                .as_ref()?
                .read(&self.framework.network.points, |it| it.drawn)
                .narrow(),
        )
    }

    fn load(&mut self, load: usize) -> Result<&mut Load, Error> {
        let found = self.framework.loads.get_mut(load).and_then(Option::as_mut);
        found.ok_or(Error::invalid("load", "must be a number from add_load"))
    }
}
