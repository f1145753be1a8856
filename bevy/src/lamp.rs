//! A body that swings from its parent.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3, Vec4};
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;

use crate::carrier::Carrier;
use crate::frame::{Frame, Moving};
use crate::rest::Mover;
use crate::world::Places;

/// It counts as still once it has turned slower than this, in rad/s, for a second: longer than
/// the pause at the end of any swing that can be seen.
const STILL_SPEED: f32 = 1e-3;

/// Swings an entity about its own origin, which is carried by its parent, by setting its rotation.
/// Model it hanging straight down, along −y.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[require(Transform)]
pub struct Lamp {
    /// From the origin to the centre of mass, in metres.
    pub length: f32,
    /// The mass, which scales the effect of hits alone.
    pub mass: f32,
    /// The pivot's friction, in 1/s.
    pub damping: f32,
    /// Gravity in the world, in m/s².
    pub gravity: Vec3,
    /// An axis in the parent's frame that it turns about alone, as a sign does.
    pub hinge: Option<Vec3>,
    #[reflect(ignore)]
    state: State,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// Made on the first frame, when the transform is known.
    body: Option<huygens::Lamp<3>>,
    /// The entity's own rotation at the start.
    model: Quat,
    carrier: Carrier,
    impulse: Vec3,
    still_for: f32,
    is_moving: bool,
}

impl Lamp {
    /// A lamp of 1 kg with a little friction, which starts at the entity's rotation.
    pub fn new(length: f32) -> Self {
        let gravity = Vec3::NEG_Y * huygens::GRAVITY as f32;
        Self { length, mass: 1.0, damping: 0.2, gravity, hinge: None, state: State::default() }
    }

    /// Hits the centre of mass with an impulse in the world, in N·s.
    pub fn apply_impulse(&mut self, impulse: Vec3) {
        self.state.impulse += if impulse.is_finite() { impulse } else { Vec3::ZERO };
    }

    /// Says that the carrier's move in this frame is a jump, which must not swing it.
    pub fn teleport(&mut self) {
        self.state.carrier.is_teleported = true;
    }

    /// The body itself, from its first frame on.
    pub fn physics(&self) -> Option<&huygens::Lamp<3>> {
        self.state.body.as_ref()
    }

    /// The same, for limits, inertia and wind. What a field covers is set from that field.
    pub fn physics_mut(&mut self) -> Option<&mut huygens::Lamp<3>> {
        self.state.body.as_mut()
    }

    /// Moves on by `dt`, and gives its rotation in the world. An invalid field leaves the last
    /// good value in force.
    fn advance(&mut self, place: Transform, carrier: Quat, dt: f32) -> Option<Quat> {
        let (state, pivot) = (&mut self.state, place.translation);
        let is_new = state.body.is_none();
        state.body = state.body.or_else(|| huygens::Lamp::new(pivot, self.length).ok());
        let body = state.body.as_mut()?;
        _ = body.set_length(self.length);
        _ = body.set_mass(self.mass);
        _ = body.set_damping(self.damping);
        _ = body.set_gravity(self.gravity);
        match self.hinge {
            Some(hinge) => _ = body.set_hinge(carrier * hinge),
            None => body.clear_hinge(),
        }
        if is_new {
            state.model = carrier.inverse() * place.rotation;
            body.point_at(pivot + place.rotation * Vec3::NEG_Y);
        }
        let lift = state.carrier.follow(pivot, dt);
        body.teleport(lift.jump);
        if let Some(velocity) = lift.first_velocity {
            body.set_pivot_velocity(velocity);
        }
        body.apply_impulse(std::mem::take(&mut state.impulse));
        body.move_pivot(pivot);
        body.step(dt);
        if Vec3::from(body.angular_velocity()).length() < STILL_SPEED {
            state.still_for += dt;
        } else {
            (state.still_for, state.is_moving) = (0.0, true);
        }
        // It keeps facing as its carrier does: the swing comes after that turn about the vertical.
        let facing = carrier * state.model;
        let heading = Vec4::new(0.0, facing.y, 0.0, facing.w).normalize_or(Vec4::W);
        let rotation = Quat::from_array(body.rotation()) * Quat::from_vec4(heading);
        // On a carrier that both pitches and rolls, that alone would twist it off its hinge.
        let Some(hinge) = self.hinge.and_then(Vec3::try_normalize) else { return Some(rotation) };
        let (own, wanted) = (rotation * state.model.inverse() * hinge, carrier * hinge);
        Some(Quat::from_rotation_arc(own.normalize(), wanted.normalize()) * rotation)
    }
}

impl Moving for Lamp {
    fn leaders(&self, _: &Places) -> [Option<Entity>; 2] {
        [None; 2]
    }

    fn step(&mut self, entity: Entity, Frame { time, places, announcer, .. }: &mut Frame) {
        let carrier = places.of_parent(entity).rotation;
        if let Some(place) = places.of(entity)
            && let Some(rotation) = self.advance(place, carrier, time.delta_secs())
        {
            let rotation = places.local(entity, Transform::from_rotation(rotation)).rotation;
            places.change(entity, |transform| transform.rotation = rotation);
            let is_at_rest = self.state.still_for >= 1.0 || !self.state.is_moving;
            announcer.update(entity, Mover::Lamp, &mut self.state.is_moving, is_at_rest);
        }
    }
}
