//! The values of a system's settings.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Mechanics, Model};
use crate::Error;

/// A value for each of a model's settings, then each of its dialect's, indexed by name.
#[derive(Clone, Debug)]
pub struct Settings {
    pub model: Model,
    pub values: SmallVec<[f64; 16]>,
}

impl Settings {
    pub fn defaults(model: &Model) -> Self {
        Self { model: model.clone(), values: model.all_settings().map(|it| it.default).collect() }
    }

    /// Works out the settings that follow from those `given`, and checks them all.
    pub fn complete(&mut self, given: &[impl AsRef<str>]) -> Result<(), Error> {
        for (setting, &value) in self.model.all_settings().zip(&self.values) {
            setting.check(value)?;
        }
        match self.model.as_mechanics().and_then(|mechanics| mechanics.vocabulary) {
            Some(own) => (own.complete)(self, &given.iter().map(AsRef::as_ref).collect::<Vec<_>>()),
            None => Ok(()),
        }
    }

    /// The equations of a model that is known to have some.
    pub fn mechanics(&self) -> &Mechanics {
        self.model.as_mechanics().expect("a tool asks for the equations before it uses them")
    }

    pub fn parameters(&self) -> &[f64] {
        &self.values[..self.mechanics().written.parameters.len()]
    }

    /// Starts from these coordinates, as far as they have settings.
    pub fn start_at(&mut self, coordinates: &[f64]) {
        let starts = self.mechanics().starts.clone();
        for (slot, &value) in starts.into_iter().zip(coordinates) {
            slot.into_iter().for_each(|slot| self.values[slot] = value);
        }
    }

    pub fn slot(&self, name: &str) -> usize {
        let slot = self.model.all_settings().position(|setting| setting.name == name);
        slot.expect("a name is checked before it is used")
    }
}

impl Index<&str> for Settings {
    type Output = f64;

    fn index(&self, name: &str) -> &f64 {
        &self.values[self.slot(name)]
    }
}

impl IndexMut<&str> for Settings {
    fn index_mut(&mut self, name: &str) -> &mut f64 {
        let slot = self.slot(name);
        &mut self.values[slot]
    }
}
