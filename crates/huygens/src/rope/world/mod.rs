//! Ropes and rigs that are stepped together, with a physics engine's bodies.

mod engine;
mod host;
mod islands;
mod loads;
mod tenant;

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

pub use self::engine::{Engine, EngineBody, EngineCollider, EngineCoupling, Hold, Push};
use self::host::Host;
use self::islands::{Resident, bodies_of};
use self::tenant::Item;
pub use self::tenant::{Guest, Handle, Tenant};
use super::body;
use super::bounds::vector;
use super::level::Colliders;
use super::network::usual_clock;
use super::solver::{Timing, begin_frame, end_frame};
use crate::error::{Error, Outcome, require};
use crate::snapshot::{self, State, Writer};
use crate::{FixedClock, Real};

/// Ropes and rigs that are solved together. Those with a radius touch each other and themselves, and
/// they hold and push a physics [`Engine`]'s bodies.
///
/// ```
/// use huygens::rope::{Rope, World};
///
/// let mut world = World::<3>::new();
/// let [mut line, mut thrown] = [
///     Rope::bridge([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 2.05, 20)?,
///     Rope::new([0.0, 0.1, -0.5], [0.0, 0.1, 0.5], 20)?,
/// ];
/// line.set_radius(0.02)?;
/// thrown.set_radius(0.02)?;
/// thrown.release(0);
/// let [_, thrown] = [line, thrown].map(|rope| world.add(rope));
/// for _ in 0..120 {
///     world.step(1.0 / 60.0);
/// }
/// assert!(world[thrown].point(10).unwrap()[1] > -0.3); // it hangs over the line
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct World<const N: usize, T: Real = f32> {
    /// In the order of their numbers, which are never used twice.
    items: Vec<(u32, Item<N, T>)>,
    added: u32,
    clock: FixedClock,
    level: Colliders<N>,
    host: Host<N>,
}

impl<const N: usize, T: Real> Default for World<N, T> {
    fn default() -> Self {
        Self::with_colliders(Colliders::new())
    }
}

impl<const N: usize, T: Real> World<N, T> {
    /// A world with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A world with a level of your own. An engine's colliders join these.
    pub fn with_colliders(level: Colliders<N>) -> Self {
        Self { items: Vec::new(), added: 0, clock: usual_clock(), level, host: Host::default() }
    }

    /// Its level, to add to or to move.
    pub fn colliders(&mut self) -> &mut Colliders<N> {
        &mut self.level
    }

    /// Takes a rope or a rig, which then moves by the world's clock.
    pub fn add<V: Tenant<N, T>>(&mut self, tenant: V) -> Handle<V> {
        self.items.push((self.added, tenant.wrap()));
        self.added += 1;
        Handle { id: self.added - 1, kind: PhantomData }
    }

    /// Gives a rope or a rig back, if it has it.
    pub fn remove<V: Tenant<N, T>>(&mut self, handle: Handle<V>) -> Option<V> {
        self.get(handle)?;
        self.items.iter_mut().for_each(|it| it.1.lend().reside(0).member.network_mut().wake());
        V::unwrap(self.items.remove(self.place(handle)?).1)
    }

    /// A rope or a rig, if it has it.
    pub fn get<V: Tenant<N, T>>(&self, handle: Handle<V>) -> Option<&V> {
        V::get(&self.items[self.place(handle)?].1)
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut<V: Tenant<N, T>>(&mut self, handle: Handle<V>) -> Option<&mut V> {
        self.place(handle).and_then(|place| V::get_mut(&mut self.items[place].1))
    }

    /// Brings a rope or a rig to rest in its level, if it has it. Other ropes and moving bodies are left out of
    /// account. An engine's colliders are in the level from the first step on.
    pub fn settle<V: Tenant<N, T>>(&mut self, handle: Handle<V>) {
        match self.place(handle).map(|place| &mut self.items[place].1) {
            Some(Item::Rope(rope)) => rope.settle_in(&mut self.level),
            Some(Item::Rig(rig)) => rig.settle_in(&mut self.level),
            None => {}
        }
    }

    fn place<V>(&self, handle: Handle<V>) -> Option<usize> {
        self.items.binary_search_by_key(&handle.id, |it| it.0).ok()
    }

    /// Moves on by `dt` seconds, with no engine. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_guests(dt, None, [])
    }

    /// Moves on by the engine's time step, and pushes its bodies. Step the engine next. The ropes take its
    /// gravity, and meet its colliders.
    pub fn step_with(&mut self, dt: T, engine: &mut impl Engine<N>) -> Outcome {
        self.step_guests(dt, Some(engine), [])
    }

    /// As [`step`](Self::step) or [`step_with`](Self::step_with), with more ropes and rigs that you keep
    /// yourself, as an entity system does. Give them in the same order each time.
    pub fn step_guests<'a>(
        &mut self,
        dt: T,
        engine: Option<&mut dyn Engine<N>>,
        guests: impl IntoIterator<Item = Guest<'a, N, T>>,
    ) -> Outcome
    where
        T: 'a,
    {
        let Self { items, added, clock, level, host } = self;
        let mut residents: Vec<_> =
            items.iter_mut().map(|(id, item)| item.lend().reside(*id)).collect();
        for (id, guest) in (*added..).zip(guests) {
            let Resident { member, solver, .. } = guest.reside(id);
            residents.push(Resident { id, member, solver });
        }
        Outcome::of(|| advance(&mut residents, dt.into(), (clock, level, host), engine))
    }

    snapshot::methods!([b'W', N as u8], |old, mut new| {
        let is_sound = new.items.iter().all(|it| it.1.is_sound() && it.0 < new.added)
            && new.items.is_sorted_by(|a, b| a.0 < b.0)
            && new.host.bodies.is_sorted_by(|a, b| a.id < b.id);
        if is_sound {
            let seen = old.level.begin_step();
            for (id, item) in &mut new.items {
                item.lend().reside(*id).member.network_mut().surroundings.have_seen(seen);
            }
            (old.items, old.added, old.clock) = (new.items, new.added, new.clock);
            (old.host.bodies, old.host.couplings) = (new.host.bodies, new.host.couplings);
        }
        is_sound
    });
}

fn advance<const N: usize>(
    residents: &mut [Resident<N>],
    dt: f64,
    (clock, level, host): (&mut FixedClock, &mut Colliders<N>, &mut Host<N>),
    mut engine: Option<&mut dyn Engine<N>>,
) -> Result<(), Error> {
    let is_own = residents.iter().all(|it| it.member.network().bodies.is_empty());
    require(
        is_own,
        "a rope in a world",
        "cannot have a body from add_body: tie it to the engine's body instead",
    )?;
    let mut next = *clock;
    let Some(timing) = Timing::take(&mut next, dt, engine.is_some())? else { return Ok(()) };
    let dt = timing.frame.kept();
    if let Some(engine) = engine.as_deref() {
        let gravity = vector("gravity", engine.gravity())?;
        host.mirror(engine, level, dt)?;
        for network in residents.iter_mut().map(|it| it.member.network_mut()) {
            network.set(gravity, |it| &mut it.gravity);
            for index in (0..network.ties.len()).rev() {
                let tie = network.ties[index];
                match host.fetch(engine, tie.body, dt, true)? {
                    true => host.fetch_load(engine, tie.body, dt)?,
                    false => network.release(tie.point),
                }
            }
        }
        host.count_ties(
            residents.iter().flat_map(|it| &it.member.network().ties).map(|it| it.body),
        );
    } else {
        host.bodies.clear();
        host.couplings.clear();
    }

    *clock = next;
    level.begin_step();
    for Resident { member, solver, .. } in residents.iter_mut() {
        member.network_mut().clock = next;
        begin_frame(*member, timing.frame, (&host.bodies, level), true, &mut solver.get().spreader);
    }
    if let Some(engine) = engine.as_deref_mut() {
        for network in residents.iter_mut().map(|it| it.member.network_mut()) {
            let mut is_disturbed = false;
            for id in bodies_of(network) {
                // A body that the engine has lost track of is no obstacle.
                _ = host.fetch(engine, id, dt, false);
                let find = |host: &Host<N>| body::find(&host.bodies, id).map(|it| host.bodies[it]);
                let is_borne = network
                    .touches
                    .iter()
                    .any(|it| network.surroundings.body_of(it.other) == Some(id));
                if is_borne && find(host).is_some_and(|it| it.load == 0.0) {
                    _ = host.fetch_load(engine, id, dt);
                }
                is_disturbed |= find(host).is_some_and(|it| it.is_astir());
            }
            if is_disturbed {
                network.wake();
            }
        }
        host.forget_others(engine);
    }
    for tick in timing.frame.shares().enumerate() {
        islands::tick(residents, (&mut host.bodies, &mut host.couplings), level, timing, tick);
    }
    for Resident { member, solver, .. } in residents.iter_mut() {
        end_frame(*member, timing, level, &mut solver.get().spreader);
    }
    engine.into_iter().for_each(|engine| host.push(engine, dt));
    Ok(())
}

/// The level is not in it.
impl<const N: usize, T: Real> State for World<N, T> {
    fn write(&self, out: &mut Writer) {
        self.items.write(out);
        (self.added, self.clock).write(out);
        self.host.bodies.write(out);
        self.host.couplings.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let (items, (added, clock)) = (State::read(input)?, State::read(input)?);
        let mut world = Self { items, added, clock, ..Self::new() };
        (world.host.bodies, world.host.couplings) = State::read(input)?;
        Some(world)
    }
}

impl<const N: usize, T: Real, V: Tenant<N, T>> Index<Handle<V>> for World<N, T> {
    type Output = V;

    /// # Panics
    ///
    /// If it has been removed. [`get`](Self::get) does not.
    fn index(&self, handle: Handle<V>) -> &V {
        self.get(handle).expect("the world no longer has this rope or rig")
    }
}

impl<const N: usize, T: Real, V: Tenant<N, T>> IndexMut<Handle<V>> for World<N, T> {
    fn index_mut(&mut self, handle: Handle<V>) -> &mut V {
        self.get_mut(handle).expect("the world no longer has this rope or rig")
    }
}
