//! Batches, which are too large to copy, and so live in this module's memory.

use huygens::{SpringBatch, Tuning};
use wasm_bindgen::prelude::*;

use super::spring::Quantity;
use crate::exchange::{self, Report};

#[wasm_bindgen]
#[derive(Default)]
pub struct Batch {
    springs: SpringBatch<f32>,
    /// Where JavaScript writes a value for every spring.
    inbox: Vec<f32>,
}

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn new(count: usize) -> Self {
        Self { inbox: vec![0.0; count], ..Self::default() }
    }

    /// Makes a spring at each position in the inbox.
    pub fn fill(&mut self, mass: f64, damping: f64, stiffness: f64) -> bool {
        let push =
            |tuning| self.inbox.iter().try_for_each(|&at| self.springs.push(tuning, at).map(drop));
        Tuning::physical(mass, damping, stiffness).and_then(push).report()
    }

    pub fn inbox(&self) -> *const f32 {
        self.inbox.as_ptr()
    }

    pub fn address(&self, quantity: Quantity) -> *const f32 {
        match quantity {
            Quantity::Position => self.springs.positions().as_ptr(),
            Quantity::Velocity => self.springs.velocities().as_ptr(),
            _ => self.springs.targets().as_ptr(),
        }
    }

    pub fn step(&mut self, dt: f32) -> bool {
        self.springs.step(dt).report()
    }

    pub fn save(&self) -> bool {
        exchange::save(self.springs.saved_size(), &|bytes| self.springs.save_into(bytes)).report()
    }

    /// JavaScript's array cannot change its length, so a batch of another length is left out: that
    /// is the first result.
    pub fn restore(&mut self) -> bool {
        let mut springs = SpringBatch::new();
        let restored = exchange::restore(&mut |bytes| springs.restore(bytes));
        let fits = restored.is_ok() && springs.len() == self.inbox.len();
        if fits {
            self.springs = springs;
        }
        restored.map(|()| [f64::from(fits)]).report()
    }

    pub fn is_at_rest(&self) -> bool {
        self.springs.is_at_rest()
    }

    pub fn take_targets(&mut self) -> bool {
        self.springs.set_targets(&self.inbox).report()
    }

    pub fn set(&mut self, quantity: Quantity, index: usize, value: f32) -> bool {
        match quantity {
            Quantity::Position => self.springs.set_position(index, value).report(),
            Quantity::Velocity => self.springs.set_velocity(index, value).report(),
            _ => self.springs.set_target(index, value).report(),
        }
    }

    pub fn add_velocity(&mut self, index: usize, velocity: f32) -> bool {
        self.springs.add_velocity(index, velocity).report()
    }

    pub fn set_tuning(&mut self, index: usize, mass: f64, damping: f64, stiffness: f64) -> bool {
        Tuning::physical(mass, damping, stiffness)
            .map(|it| self.springs.set_tuning(index, it))
            .report()
    }

    pub fn set_rest_tolerance(&mut self, tolerance: f32) -> bool {
        self.springs.set_rest_tolerance(tolerance).report()
    }
}
