//! A model's equations made ready for the adaptive method.

use std::sync::Arc;

use huygens::internal::dop853::Accuracy;
use huygens_model::{Definition, Dynamics, Machine, Tape};

use super::{Moment, USUAL_DURATION};
use crate::Unit;

/// The fewest steps in a model's usual duration, if a force could come and go between two.
const PULSE_STEPS: f64 = 500.0;

pub struct Flow {
    pub dynamics: Dynamics,
    pub rate: Arc<Tape>,
    rounding: Arc<Tape>,
    accuracy: Accuracy,
}

impl Flow {
    /// The equations with each parameter that has a `value` fixed.
    pub fn new(model: &Definition, value: impl Fn(usize) -> Option<f64>) -> Self {
        let dynamics = Dynamics::new(model, value);
        let bits =
            model.coordinates.iter().rev().map(|it| u64::from(it.position.unit == Unit::ANGLE));
        let mut accuracy = Accuracy::new(0.0, bits.fold(0, |mask, bit| 2 * mask + bit));
        accuracy.motion = 2 * model.coordinates.len();
        if dynamics.may_pulse() {
            accuracy.longest_step = model.duration.unwrap_or(USUAL_DURATION) / PULSE_STEPS;
        }
        Self { rate: dynamics.rate(), rounding: dynamics.rounding(), dynamics, accuracy }
    }

    pub fn accuracy(&self, tolerance: f64) -> Accuracy {
        Accuracy { tolerance, ..self.accuracy }
    }

    /// The least size against which a motion's error can be measured. Near a balance of large
    /// forces, anything smaller would ask for digits that rounding has lost.
    pub fn least_size(&self, start: &Moment, tolerance: f64) -> f64 {
        let mut bounds = Machine::new(&self.rounding, 0.0, start.settings.parameters());
        bounds.run(start.t, &start.state);
        (bounds.outputs().fold(0.0, f64::max) / tolerance).clamp(1e-100, 1.0)
    }
}
