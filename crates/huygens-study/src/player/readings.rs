//! What a game reads from a player on each frame, worked out once.

use std::sync::Arc;

use huygens_model::{Id, Machine, Tape};

use super::world::World;
use crate::model::{Moment, motion};

pub struct Readings {
    pub row: Vec<f64>,
    /// For each body's x, y, z and turn, if the system is a model.
    bodies: Option<Machine>,
    /// For those, and then their slopes along the state. It is made at the first push.
    slopes: Option<Arc<Tape>>,
}

fn formulas(now: &Moment) -> Vec<Id> {
    let bodies = now.settings.mechanics().written.bodies.iter();
    bodies.flat_map(|it| it.place.into_iter().chain([it.turn.unwrap_or(Id::ZERO)])).collect()
}

impl Readings {
    pub fn of(world: &World) -> Self {
        let machine = |now: &Moment| {
            Machine::new(&now.settings.mechanics().written.tape(&formulas(now)), &[])
        };
        let bodies = world.accurate.path().map(|it| machine(&it.now));
        let mut readings = Self { row: Vec::new(), bodies, slopes: None };
        readings.take(world);
        readings
    }

    /// Reads the present, and says whether it is finite.
    pub fn take(&mut self, world: &World) -> bool {
        if let Some((bodies, path)) = self.bodies.as_mut().zip(world.accurate.path()) {
            bodies.set_parameters(path.now.settings.parameters());
            bodies.run(path.now.t, &path.now.coordinates);
        }
        let is_finite = motion::row(world.accurate.as_ref(), &mut self.row).is_ok();
        self.row[0] = world.time();
        is_finite
    }

    pub fn body(&self, body: usize) -> [f64; 4] {
        [0, 1, 2, 3].map(|part| self.bodies.as_ref().map_or(0.0, |it| it.output(4 * body + part)))
    }

    /// Jᵀ·impulse: what an impulse on a body is on each coordinate.
    pub fn generalise(&mut self, now: &Moment, body: usize, impulse: [f64; 3]) -> Vec<f64> {
        let written = &now.settings.mechanics().written;
        let tape = self.slopes.get_or_insert_with(|| written.tape_with_slopes(&formulas(now), &[]));
        let mut machine = Machine::new(tape, now.settings.parameters());
        machine.run(now.t, &now.coordinates);
        let slope = |coordinate: usize, axis: usize| {
            machine.output(4 * (written.bodies.len() * (1 + coordinate) + body) + axis)
        };
        let along = |coordinate| (0..3).map(|axis| slope(coordinate, axis) * impulse[axis]).sum();
        (0..written.coordinates.len()).map(along).collect()
    }
}
