//! Where entities are now. `GlobalTransform` is a frame out of date until propagation.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;

/// Bounds the walk up a hierarchy that has a cycle.
const MAX_DEPTH: usize = 256;

#[derive(SystemParam)]
pub struct Places<'w, 's> {
    pub transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Places<'_, '_> {
    /// An entity's transform in the world, unless it has been despawned.
    pub fn of(&self, entity: Entity) -> Option<Transform> {
        self.transforms.get(entity).ok().map(|local| self.of_parent(entity) * *local)
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.related(entity)
    }

    /// The frame in which an entity's own transform is given.
    pub fn of_parent(&self, entity: Entity) -> Transform {
        let ancestors = self.parents.iter_ancestors(entity).take(MAX_DEPTH);
        let transforms = ancestors.map_while(|ancestor| self.transforms.get(ancestor).ok());
        transforms.fold(Transform::IDENTITY, |inner, outer| *outer * inner)
    }

    /// The transform that would put `entity` at `place` in the world.
    pub fn local(&self, entity: Entity, place: Transform) -> Transform {
        let parent = self.of_parent(entity);
        let back = parent.rotation.inverse();
        Transform {
            translation: back * (place.translation - parent.translation) / parent.scale,
            rotation: back * place.rotation,
            scale: place.scale / parent.scale,
        }
    }

    /// Changes an entity's transform, without marking it as changed if it is not.
    pub fn change(&mut self, entity: Entity, change: impl FnOnce(&mut Transform)) {
        if let Ok(mut transform) = self.transforms.get_mut(entity) {
            let mut changed = *transform;
            change(&mut changed);
            // A parent scaled to nothing has no inverse.
            if changed.is_finite() {
                transform.set_if_neq(changed);
            }
        }
    }
}
