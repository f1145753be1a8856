//! A rope between entities.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;

use crate::carrier::Carrier;
use crate::level::Level;
use crate::order::{Frame, Moving};
use crate::rest::Mover;
use crate::world::Places;

/// A rope from one entity to another. It draws nothing: give [`points`](Self::points) to a mesh or
/// to gizmos. If either entity is despawned, that end falls free.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
pub struct Rope {
    /// The entity that its first point is tied to.
    #[entities]
    pub start: Entity,
    /// The entity at its last point.
    #[entities]
    pub end: Entity,
    /// With a mass, the `end` entity hangs from the rope and is moved by it. With none, it holds
    /// the rope.
    pub end_mass: Option<f32>,
    /// Its length, in metres.
    pub length: f32,
    /// How many links it has.
    pub links: usize,
    /// Its own mass.
    pub rope_mass: f32,
    /// The drag on it, in 1/s.
    pub damping: f32,
    /// Gravity, in m/s².
    pub gravity: Vec3,
    #[reflect(ignore)]
    state: State,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// Made on the first frame, when the ends are known.
    chain: Option<huygens::Rope<3>>,
    /// The length last asked for. Reeling through `physics_mut` outlasts it.
    length: f32,
    /// The points that it is to be laid through, between its ends.
    path: Option<Vec<Vec3>>,
    carrier: Carrier,
    is_moving: bool,
}

impl Rope {
    /// A rope of 1 kg and 20 links, hanging at rest between two entities that hold it.
    pub fn between(start: Entity, end: Entity, length: f32) -> Self {
        let (gravity, state) = (Vec3::NEG_Y * huygens::GRAVITY as f32, State::default());
        Self {
            start,
            end,
            end_mass: None,
            length,
            links: 20,
            rope_mass: 1.0,
            damping: 0.2,
            gravity,
            state,
        }
    }

    /// A rope from `start`, on which `end` hangs with a mass.
    pub fn carrying(start: Entity, end: Entity, length: f32, end_mass: f32) -> Self {
        Self { end_mass: Some(end_mass), ..Self::between(start, end, length) }
    }

    /// The same, but laid through these points of the world, so that it starts threaded. Its length
    /// becomes that of the path.
    #[must_use]
    pub fn through(mut self, points: impl IntoIterator<Item = Vec3>) -> Self {
        self.state.path = Some(points.into_iter().collect());
        self
    }

    /// Says that the move of `start` in this frame is a jump, which takes the whole rope along.
    pub fn teleport(&mut self) {
        self.state.carrier.is_teleported = true;
    }

    /// Its points in the world, smoothed between ticks. There are none before its first frame.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.state.chain.iter().flat_map(|chain| chain.points()).map(Vec3::from)
    }

    /// The rope itself, from its first frame on: for tension, and all else that can be read.
    pub fn physics(&self) -> Option<&huygens::Rope<3>> {
        self.state.chain.as_ref()
    }

    /// The same, for cutting, reeling, loads, wind and colliders. Pins at the ends, and what a
    /// field other than `length` covers, are set from this component.
    pub fn physics_mut(&mut self) -> Option<&mut huygens::Rope<3>> {
        self.state.chain.as_mut()
    }

    /// The entity that it moves.
    pub(crate) fn carried(&self) -> Option<Entity> {
        self.end_mass.map(|_| self.end)
    }

    /// Moves on by `dt`. An invalid field leaves the last good value in force.
    fn advance(
        &mut self,
        [start, end]: [Option<Vec3>; 2],
        dt: f32,
        level: &mut Level,
    ) -> Option<&huygens::Rope<3>> {
        let state = &mut self.state;
        let is_new = state.chain.is_none();
        if is_new {
            state.chain = match &state.path {
                Some(path) => {
                    huygens::Rope::along([&[start?], &path[..], &[end?]].concat(), self.links).ok()
                }
                None => huygens::Rope::bridge(start?, end?, self.length, self.links).ok(),
            };
            self.length = state.chain.as_ref()?.length();
        }
        let chain = state.chain.as_mut()?;
        if std::mem::replace(&mut state.length, self.length) != self.length && !is_new {
            _ = chain.set_length(self.length);
        }
        _ = chain.set_links(self.links);
        _ = chain.set_rope_mass(self.rope_mass);
        _ = chain.set_end_mass(self.end_mass.filter(|_| end.is_some()).unwrap_or(0.0));
        _ = chain.set_damping(self.damping);
        _ = chain.set_gravity(self.gravity);
        if is_new && state.path.is_none() {
            chain.settle();
        }
        if let Some(start) = start {
            let lift = state.carrier.follow(start, dt);
            // Even a teleport to the same place would wake it.
            if lift.jump != Vec3::ZERO {
                chain.teleport(lift.jump);
            }
            if let Some(velocity) = lift.first_velocity {
                (0..=chain.links()).for_each(|point| _ = chain.set_velocity(point, velocity));
            }
        }
        for (point, holder) in
            [(0, start), (chain.links(), end.filter(|_| self.end_mass.is_none()))]
        {
            match holder {
                Some(position) => _ = chain.pin(point, position),
                None if chain.is_pinned(point) => _ = chain.release(point),
                None => {}
            }
        }
        chain.step_in(dt, &mut level.colliders);
        Some(chain)
    }
}

impl Moving for Rope {
    fn leaders(&self, places: &Places) -> [Option<Entity>; 2] {
        [Some(self.start), self.carried().map_or(Some(self.end), |end| places.parent(end))]
    }

    fn step(&mut self, entity: Entity, Frame { time, places, announcer, level }: &mut Frame) {
        let ends = [self.start, self.end].map(|end| places.of(end).map(|place| place.translation));
        let Some(chain) = self.advance(ends, time.delta_secs(), level) else { return };
        let (tip, is_asleep) = (Transform::from_translation(chain.end().into()), chain.is_asleep());
        if let Some(end) = self.carried() {
            let translation = places.local(end, tip).translation;
            places.change(end, |transform| transform.translation = translation);
        }
        announcer.update(entity, Mover::Rope, &mut self.state.is_moving, is_asleep);
    }
}
