//! Scenes and their runs.

use huygens_study::{Integrator, internal};
use wasm_bindgen::prelude::*;

use super::{Result, check_room, json};

#[wasm_bindgen]
pub struct Scene(pub(super) huygens_study::Scene);

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(constructor)]
    pub fn new(system: &str) -> Result<Self> {
        Ok(Self(huygens_study::Scene::new(system)?))
    }

    pub fn from_toml(bytes: &[u8]) -> Result<Self> {
        Ok(Self(huygens_study::Scene::from_toml(bytes)?))
    }

    pub fn from_link(link: &str) -> Result<Self> {
        Ok(Self(huygens_study::Scene::from_link(link)?))
    }

    pub fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    pub fn to_link(&self) -> String {
        self.0.to_link()
    }

    /// The system, its settings, the duration, the rate, the method, its step and its tolerance.
    pub fn describe(&self) -> String {
        let (scene, how) = (&self.0, self.0.integrator());
        let settings: Vec<_> =
            scene.system().settings.iter().map(|it| (it.name, scene.get(it.name).ok())).collect();
        json(&(
            scene.system().name,
            settings,
            scene.duration(),
            scene.rate(),
            how.name(),
            how.step(),
            how.tolerance(),
        ))
    }

    pub fn apply_preset(&mut self, name: &str) -> Result<()> {
        Ok(self.0.apply_preset(name)?)
    }

    /// Reads a value that has a unit.
    pub fn parse(&self, name: &str, text: &str) -> Result<f64> {
        Ok(self.0.system().setting(name)?.unit.parse(name, text)?)
    }

    pub fn set(&mut self, names: Vec<String>, values: Vec<f64>) -> Result<()> {
        Ok(self.0.set(names.iter().map(String::as_str).zip(values))?)
    }

    pub fn set_timing(&mut self, duration: Option<f64>, rate: Option<f64>) -> Result<()> {
        self.0.set_duration(duration.unwrap_or(self.0.duration()))?;
        Ok(self.0.set_rate(rate.unwrap_or(self.0.rate()))?)
    }

    pub fn set_integrator(
        &mut self,
        name: &str,
        step: Option<f64>,
        tolerance: Option<f64>,
    ) -> Result<()> {
        self.0.set_integrator(Integrator::new(name, step, tolerance)?);
        Ok(())
    }

    /// A spring's tuning in each word of its dialect, and its CSS or why it has none.
    pub fn tune(&self) -> Result<String> {
        let tuning = internal::tuning(&self.0)?;
        let css = tuning.css().map(|easing| easing.to_string()).map_err(|error| error.to_string());
        Ok(json(&(internal::tuning_words(tuning).map(|(name, value, _)| (name, value)), css)))
    }

    /// Every row, one after another.
    pub fn run(&self) -> Result<Vec<f64>> {
        let (mut run, mut values) = (self.0.run()?, Vec::new());
        check_room(run.rows() as f64 * self.0.system().columns.len() as f64)?;
        while let Some(row) = run.next_row(|_| ()) {
            values.extend(row?);
        }
        Ok(values)
    }
}
