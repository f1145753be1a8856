//! Telling the game that something has stopped.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// Sent once each time that something which was moving comes to rest. Read it as a message, or
/// observe it on the entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CameToRest {
    /// The entity with the component.
    pub entity: Entity,
    /// Which of its components it was.
    pub mover: Mover,
}

/// A kind of component that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mover {
    /// A [`TranslationSpring`](crate::TranslationSpring).
    Translation,
    /// A [`RotationSpring`](crate::RotationSpring).
    Rotation,
    /// A [`ScaleSpring`](crate::ScaleSpring).
    Scale,
    /// A [`Lamp`](crate::Lamp).
    Lamp,
    /// A [`Rope`](crate::Rope).
    Rope,
    /// A [`Rig`](crate::Rig).
    Rig,
    /// [`Bones`](crate::Bones).
    Bones,
}

#[derive(SystemParam)]
pub struct Announcer<'w, 's> {
    messages: MessageWriter<'w, CameToRest>,
    commands: Commands<'w, 's>,
}

impl Announcer<'_, '_> {
    /// Brings `is_moving` up to date, and announces it if it has just become false.
    pub fn update(&mut self, entity: Entity, mover: Mover, is_moving: &mut bool, is_at_rest: bool) {
        if std::mem::replace(is_moving, !is_at_rest) && is_at_rest {
            self.messages.write(CameToRest { entity, mover });
            self.commands.trigger(CameToRest { entity, mover });
        }
    }
}
