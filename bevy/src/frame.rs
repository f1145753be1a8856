//! What a moving component sees in one step.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Time, Virtual};

use crate::body::{Body, EngineTime, Tie};
use crate::level::Level;
use crate::rest::Announcer;
use crate::world::Places;

/// A component that moves.
pub trait Moving {
    /// The entities whose places it reads.
    fn leaders(&self, places: &Places) -> [Option<Entity>; 2];

    fn step(&mut self, entity: Entity, frame: &mut Frame);
}

#[derive(SystemParam)]
pub struct Frame<'w, 's> {
    pub time: Res<'w, Time<Virtual>>,
    /// The schedule's own time: fixed in `FixedUpdate`, and otherwise virtual.
    pub clock: Res<'w, Time>,
    pub places: Places<'w, 's>,
    pub bodies: Query<'w, 's, &'static mut Body>,
    engine: Res<'w, EngineTime>,
    pub level: ResMut<'w, Level>,
    pub announcer: Announcer<'w, 's>,
}

impl Frame<'_, '_> {
    /// Whether what has these ties steps by the fixed timestep.
    pub fn is_fixed(&self, mut ties: impl Iterator<Item = Tie>) -> bool {
        *self.engine == EngineTime::Fixed && ties.any(|tie| self.bodies.contains(tie.entity))
    }
}
