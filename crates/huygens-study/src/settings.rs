//! The values of a system's settings.

use std::ops::{Index, IndexMut};

use crate::Error;
use crate::catalogue::System;

const MAX_SETTINGS: usize = 16;

/// A value for each of a system's settings, then each of its dialect's, indexed by name.
#[derive(Clone, Copy, Debug)]
pub struct Settings<N = f64> {
    pub system: &'static System,
    pub values: [N; MAX_SETTINGS],
}

impl Settings {
    pub fn defaults(system: &'static System) -> Self {
        let mut values = [0.0; MAX_SETTINGS];
        for (value, setting) in values.iter_mut().zip(system.all_settings()) {
            *value = setting.default;
        }
        Self { system, values }
    }

    /// The same values as another kind of number.
    #[inline(always)]
    pub fn map<N>(&self, convert: impl Fn(f64) -> N) -> Settings<N> {
        Settings { system: self.system, values: self.values.map(convert) }
    }

    /// Works out the settings that follow from those `given`, and checks them all.
    pub fn complete(&mut self, given: &[&str]) -> Result<(), Error> {
        for (setting, &value) in self.system.all_settings().zip(&self.values) {
            setting.check(value)?;
        }
        (self.system.complete)(self, given)
    }
}

impl<N> Settings<N> {
    fn slot(&self, name: &str) -> usize {
        let slot = self.system.all_settings().position(|setting| setting.name == name);
        slot.expect("a system's code names only its own settings")
    }
}

impl<N> Index<&str> for Settings<N> {
    type Output = N;

    fn index(&self, name: &str) -> &N {
        &self.values[self.slot(name)]
    }
}

impl<N> IndexMut<&str> for Settings<N> {
    fn index_mut(&mut self, name: &str) -> &mut N {
        let slot = self.slot(name);
        &mut self.values[slot]
    }
}
