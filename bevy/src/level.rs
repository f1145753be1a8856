//! The solids that ropes and grapples meet.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use huygens::rope::{ColliderId, Colliders, Shape};

use crate::world::Places;

/// Every collider in the world. Add to it directly what never moves, or give an entity an [`Obstacle`].
#[derive(Resource, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// The set itself.
    pub colliders: Colliders<3>,
    owners: EntityHashMap<ColliderId>,
}

/// Makes an entity a solid that ropes and grapples meet. The shape's origin and axes are the
/// entity's, so a capsule lies along its y. It is not scaled.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Obstacle {
    shape: Shape<3>,
    is_placed: bool,
    is_teleported: bool,
    impulse: [Vec3; 2],
}

impl Obstacle {
    /// From a `Collider`, or a hull or a mesh.
    pub fn new(shape: impl Into<Shape<3>>) -> Self {
        Self {
            shape: shape.into(),
            is_placed: false,
            is_teleported: false,
            impulse: [Vec3::ZERO; 2],
        }
    }

    /// Says that its move in this frame is a jump, which pushes nothing on the way.
    pub fn teleport(&mut self) {
        self.is_teleported = true;
    }

    /// The push that it was given in the last frame, in N·s.
    pub fn impulse(&self) -> Vec3 {
        self.impulse[0]
    }

    /// The twist about its origin that it was given in the last frame, in N·m·s.
    pub fn angular_impulse(&self) -> Vec3 {
        self.impulse[1]
    }
}

/// Brings the level up to date with the obstacles.
pub fn place(
    mut level: ResMut<Level>,
    mut obstacles: Query<(Entity, &mut Obstacle)>,
    places: Places,
) {
    let Level { colliders, owners } = &mut *level;
    owners.retain(|&entity, &mut id| {
        let is_kept = obstacles.get(entity).is_ok_and(|(_, it)| it.is_placed);
        is_kept || (colliders.remove(id), false).1
    });
    for (entity, mut obstacle) in &mut obstacles {
        let (Some(place), obstacle) = (places.of(entity), obstacle.bypass_change_detection())
        else {
            continue;
        };
        if !owners.contains_key(&entity) {
            owners.extend(colliders.add(obstacle.shape.clone()).map(|id| (entity, id)));
            (obstacle.is_placed, obstacle.is_teleported) = (true, true);
        }
        let Some(&id) = owners.get(&entity) else { continue };
        colliders.move_to(id, place.translation);
        colliders.turn_to(id, place.rotation.to_array());
        if std::mem::take(&mut obstacle.is_teleported) {
            colliders.teleport(id);
        }
    }
}

/// Tells each obstacle what the frame did to it.
pub fn report(mut level: ResMut<Level>, mut obstacles: Query<(Entity, &mut Obstacle)>) {
    let Level { colliders, owners } = &mut *level;
    for (entity, mut obstacle) in &mut obstacles {
        let taken = owners.get(&entity).and_then(|&id| colliders.take_impulse::<f32>(id));
        let impulse =
            taken.map_or([Vec3::ZERO; 2], |it| [it.linear(), it.angular()].map(Vec3::from));
        if obstacle.impulse != impulse {
            obstacle.impulse = impulse;
        }
    }
}
