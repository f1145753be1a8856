//! A player on grappling hooks.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use huygens::Error;

use crate::frame::{Frame, Moving};
use crate::world::Places;

/// Moves an entity on one or two hooks, whose lines wrap round the [`Level`](crate::Level). With
/// both let go it flies on, and slides on the level's surfaces.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Grapple {
    hooks: [huygens::Grapple<3>; 2],
}

impl Grapple {
    /// A body in flight, at this place in the world and with no hook fired.
    pub fn new(position: Vec3, velocity: Vec3) -> Result<Self, Error> {
        let mut hook = huygens::Grapple::attach(position, position, velocity)?;
        hook.cut();
        Ok(Self { hooks: [hook; 2] })
    }

    /// Hooks a hand, 0 or 1, to `anchor`, with just enough line to reach.
    pub fn attach(&mut self, hand: usize, anchor: Vec3) -> Result<(), Error> {
        let hook = &mut self.hooks[hand.min(1)];
        hook.attach_another(anchor).map(|other| *hook = other)
    }

    /// Lets go with a hand.
    pub fn release(&mut self, hand: usize) {
        self.hooks[hand.min(1)].cut();
    }

    /// A hand's line in the world, from its anchor round each corner. It has no points once let go.
    pub fn points(&self, hand: usize) -> impl Iterator<Item = Vec3> {
        let hook = self.hooks.get(hand).filter(|hook| !hook.is_broken());
        hook.into_iter().flat_map(|hook| hook.points()).map(Vec3::from)
    }

    /// The hooks themselves, for all that can be read.
    pub fn physics(&self) -> &[huygens::Grapple<3>] {
        &self.hooks
    }

    /// The same, for reeling, moving an anchor and saving. The body's mass, pump and other settings
    /// are the first one's.
    pub fn physics_mut(&mut self) -> &mut [huygens::Grapple<3>] {
        &mut self.hooks
    }
}

impl Moving for Grapple {
    fn leaders(&self, _: &Places) -> [Option<Entity>; 2] {
        [None; 2]
    }

    fn step(&mut self, entity: Entity, Frame { time, places, level, .. }: &mut Frame) {
        huygens::Grapple::step_together(&mut self.hooks, time.delta_secs(), &mut level.colliders);
        let place = Transform::from_translation(self.hooks[0].position().into());
        let translation = places.local(entity, place).translation;
        places.change(entity, |transform| transform.translation = translation);
    }
}
