//! Scenes and their runs.

use std::cell::RefCell;

use huygens_study::{Integrator, Model, catalogue, internal};
use wasm_bindgen::prelude::*;

use super::{Result, check_room, json};

thread_local! {
    /// The model that was read last, since each call from JavaScript brings its text again.
    static LATEST: RefCell<Option<Model>> = const { RefCell::new(None) };
}

/// A system by its name, or by a model's text, which unlike a name has an `=` or several lines.
fn model(system: &str) -> Result<Model> {
    if !system.contains(['=', '\n', '\r']) {
        return Ok(catalogue::model(system)?);
    }
    LATEST.with_borrow_mut(|latest| match latest {
        Some(model) if model.text() == Some(system) => Ok(model.clone()),
        _ => Ok(latest.insert(Model::parse(system)?).clone()),
    })
}

/// All that there is to say about a system.
#[wasm_bindgen]
pub fn system(system: &str) -> Result<String> {
    Ok(json(&model(system)?))
}

#[wasm_bindgen]
pub struct Scene(pub(super) huygens_study::Scene);

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(constructor)]
    pub fn new(system: &str) -> Result<Self> {
        Ok(Self(huygens_study::Scene::from_model(&model(system)?)))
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
        let settings: Vec<_> = scene
            .model()
            .settings()
            .iter()
            .map(|it| (&it.name, scene.get(&it.name).ok()))
            .collect();
        let name = scene.model().name();
        json(&(
            scene
                .model()
                .text()
                .filter(|_| catalogue::names().all(|known| known != name))
                .unwrap_or(name),
            settings,
            scene.duration(),
            scene.rate(),
            how.name(),
            how.step(),
            how.tolerance(),
        ))
    }

    pub fn columns(&self) -> String {
        json(&self.0.model().columns())
    }

    pub fn apply_preset(&mut self, name: &str) -> Result<()> {
        Ok(self.0.apply_preset(name)?)
    }

    /// Reads a value that has a unit.
    pub fn parse(&self, name: &str, text: &str) -> Result<f64> {
        Ok(self.0.model().setting(name)?.unit.parse(name, text)?)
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
        check_room(run.rows() as f64 * self.0.model().columns().len() as f64)?;
        while let Some(row) = run.next_row(|_| ()) {
            values.extend(row?);
        }
        Ok(values)
    }
}
