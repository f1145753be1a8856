//! A rope's settings, loads and colliders. Any of them can change at any moment, with no kick.

use super::bounds::{self, amount, size};
use super::chain::{Chain, Load, MAX_COLLIDERS, MAX_LOADS, path_length};
use super::level::{Collider, ColliderId, gather};
use super::object::{Rope, link_count};
use super::solver::Member;
use crate::error::{Error, Outcome, require};
use crate::math::Real;

/// Settings.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Sets the length, and stops the reel. A longer rope is slack at first; a shorter one draws
    /// itself in, at its own length a second, without throwing what hangs from it.
    pub fn set_length(&mut self, length: T) -> Result<(), Error> {
        let length = size("length", length)?;
        if length != self.chain.length() {
            self.woken().set_length(length);
            self.chain.network.keep_surplus();
            self.chain.network.links.iter_mut().for_each(|link| link.is_shortening = true);
        }
        self.chain.network.strands[0].winch = None;
        Ok(())
    }

    /// Sets the number of links, keeping the shape and the motion. Points are numbered afresh, and
    /// pins and cuts go to the nearest new place.
    pub fn set_links(&mut self, links: usize) -> Result<(), Error> {
        if link_count(links)? != self.links() {
            self.woken().resample(links);
        }
        Ok(())
    }

    /// Sets the mass of the rope itself. It counts as at least a millionth of what it carries.
    pub fn set_rope_mass(&mut self, rope_mass: T) -> Result<(), Error> {
        let rope_mass = amount("rope_mass", rope_mass)?;
        self.chain.linear_density = None;
        self.set_mass(rope_mass, |chain| &mut chain.rope_mass)
    }

    /// Sets the mass of a metre of it, in place of its whole mass. Rope that is paid out then weighs more.
    pub fn set_linear_density(&mut self, linear_density: T) -> Result<(), Error> {
        let density = amount("linear_density", linear_density)?;
        self.chain.linear_density = Some(density);
        self.set_mass(density * self.chain.length(), |chain| &mut chain.rope_mass)
    }

    /// Sets the mass that hangs on the first point.
    pub fn set_start_mass(&mut self, start_mass: T) -> Result<(), Error> {
        self.set_mass(amount("start_mass", start_mass)?, |chain| &mut chain.end_masses[0])
    }

    /// Sets the mass that hangs on the last point.
    pub fn set_end_mass(&mut self, end_mass: T) -> Result<(), Error> {
        self.set_mass(amount("end_mass", end_mass)?, |chain| &mut chain.end_masses[1])
    }

    fn set_mass(&mut self, mass: f64, field: fn(&mut Chain<N>) -> &mut f64) -> Result<(), Error> {
        if *field(&mut self.chain) != mass {
            *field(self.woken()) = mass;
            self.chain.weigh();
        }
        Ok(())
    }
}

/// Bending.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Sets EI, in N·m²: the moment that bends it to a radius of a metre, whatever its number of
    /// links. It starts at zero. With any more its links push as well as pull.
    pub fn set_bend_stiffness(&mut self, bend_stiffness: T) -> Result<(), Error> {
        self.chain.set_bend_stiffness(amount("bend_stiffness", bend_stiffness)?);
        Ok(())
    }

    /// Pins a point where it is, if it is free, and holds the rope there along `direction`, from its
    /// start towards its end. Call it each frame to turn the clamp steadily, and [`pin`](Self::pin)
    /// to move it. With no bend stiffness it is only a pin.
    pub fn clamp(&mut self, point: usize, direction: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let along = bounds::direction("direction", direction)?;
            self.chain.network.point(point)?;
            self.chain.clamp(point, along);
            Ok(())
        })
    }

    /// Has it rest in the shape of a line through the points of `path`, scaled to its length. With
    /// no points it rests straight, as it does at first. The shape turns with the first clamp.
    pub fn set_rest_shape(
        &mut self,
        path: impl IntoIterator<Item = impl Into<[T; N]>>,
    ) -> Result<(), Error> {
        let path = gather("path", path, 1 << 16, "must have at most 65,536 points")?;
        require(path.is_empty() || path_length(&path) > 0.0, "path", "must have some length")?;
        self.woken().set_rest_shape(path);
        Ok(())
    }
}

/// Loads and colliders.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Puts a mass on the rope, `distance` metres from its start or else at its end, and returns
    /// the load's number. They count from 0.
    ///
    /// It arrives at the pins' velocity. For a hard landing, add an [impulse](Self::apply_impulse).
    pub fn add_load(&mut self, mass: T, distance: T) -> Result<usize, Error> {
        let (mass, place) = (amount("mass", mass)?, self.place(distance)?);
        let loads = &mut self.chain.loads;
        let load = loads.iter().position(Option::is_none).unwrap_or(loads.len());
        require(load < MAX_LOADS, "loads", "must number at most 16")?;
        loads.resize(loads.len().max(load + 1), None);
        loads[load] = Some(Load::new(0.0, place));
        self.burden(load, mass).map(|()| load)
    }

    /// Walks a load steadily to `distance` over the next step.
    pub fn move_load(&mut self, load: usize, distance: T) -> Outcome {
        Outcome::of(|| {
            let place = self.place(distance)?;
            if core::mem::replace(&mut self.load(load)?.path[1], place) != place {
                self.woken();
            }
            Ok(())
        })
    }

    /// Sets a load's mass. At zero it has stepped off, and what is added arrives as a new load does.
    pub fn set_load_mass(&mut self, load: usize, mass: T) -> Result<(), Error> {
        self.burden(load, amount("mass", mass)?)
    }

    /// Removes a load. The others keep their numbers, and the next new one takes this number.
    pub fn remove_load(&mut self, load: usize) -> Result<(), Error> {
        self.burden(load, 0.0)?;
        self.chain.loads[load] = None;
        Ok(())
    }

    /// Removes every load.
    pub fn clear_loads(&mut self) {
        self.woken().loads.clear();
        self.chain.seat_loads();
        self.chain.weigh();
    }

    /// Adds a collider that this rope has to itself, and returns its number. They count from 0. For
    /// a whole level, see [`Colliders`](super::Colliders).
    pub fn add_collider(&mut self, collider: Collider<N>) -> Result<usize, Error> {
        let own = &mut self.woken().network.surroundings.own;
        require(own.len() < MAX_COLLIDERS, "colliders", "must number at most 256")?;
        own.add(collider).map(|id| id.to_bits() as usize)
    }

    /// Moves a collider steadily to where `to` is over the next step, pushing the rope before it.
    /// Its size and friction change at once.
    pub fn move_collider(&mut self, collider: usize, to: Collider<N>) -> Outcome {
        Outcome::of(|| {
            let own = &mut self.chain.network.surroundings.own;
            require(collider < own.len(), "collider", "must be a number from add_collider")?;
            own.reshape(ColliderId::from_bits(collider as u32), to).result()
        })
    }

    /// Removes every collider of its own.
    pub fn clear_colliders(&mut self) {
        self.woken().network.surroundings.clear_own();
    }

    fn load(&mut self, load: usize) -> Result<&mut Load, Error> {
        let found = self.chain.loads.get_mut(load).and_then(Option::as_mut);
        found.ok_or(Error::invalid("load", "must be a number from add_load"))
    }

    fn burden(&mut self, load: usize, mass: f64) -> Result<(), Error> {
        let before = self.load(load)?.mass;
        if before != mass {
            // It gets its point first, and is then put on it with the carrier's velocity.
            self.load(load)?.mass =
                before.min(mass).max(if mass > 0.0 { f64::MIN_POSITIVE } else { 0.0 });
            self.woken().seat_loads();
            self.load(load)?.mass = mass;
            self.chain.join(load, (mass - before).max(0.0), self.chain.network.carrier_velocity());
        }
        Ok(())
    }

    fn place(&self, distance: T) -> Result<f64, Error> {
        Ok((amount("distance", distance)? / self.chain.length()).min(1.0))
    }
}
