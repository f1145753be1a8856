//! Scenes and their runs.

use std::cell::RefCell;

use huygens_study::{Model, Scene, catalogue};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::table::{Head, Rows};
use super::{Result, check_room, json, request};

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
pub struct Setup(pub(super) huygens_report::Setup);

#[wasm_bindgen]
impl Setup {
    #[wasm_bindgen(constructor)]
    pub fn new(system: &str, options: &str) -> Result<Self> {
        let (system, options) = (Scene::from_model(&model(system)?), request(options)?);
        Ok(Self(huygens_report::Setup { system, options }))
    }
}

/// A valid set-up with every value filled in.
#[derive(Serialize, Tsify)]
#[tsify(rename = "Scene")]
pub struct Resolved<'a> {
    /// A name in the catalogue, or a model's text.
    system: &'a str,
    #[serde(with = "tuple_vec_map")]
    #[tsify(type = "Readonly<Record<string, number>>")]
    settings: Vec<(&'a str, Option<f64>)>,
    duration: f64,
    rate: f64,
    method: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<f64>,
}

impl<'a> Resolved<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let (model, how) = (scene.model(), scene.integrator());
        let is_own = catalogue::names().all(|known| known != model.name());
        let names = model.settings().iter().map(|setting| &*setting.name);
        Self {
            system: model.text().filter(|_| is_own).unwrap_or(model.name()),
            settings: names.map(|name| (name, scene.get(name).ok())).collect(),
            duration: scene.duration(),
            rate: scene.rate(),
            method: how.name(),
            step: how.step(),
            tolerance: how.tolerance(),
        }
    }
}

#[wasm_bindgen]
pub fn resolve(setup: Setup) -> Result<String> {
    Ok(json(&Resolved::of(&setup.0.scene()?)))
}

#[wasm_bindgen]
pub fn from_toml(bytes: &[u8]) -> Result<String> {
    Ok(json(&Resolved::of(&Scene::from_toml(bytes)?)))
}

#[wasm_bindgen]
pub fn from_link(link: &str) -> Result<String> {
    Ok(json(&Resolved::of(&Scene::from_link(link)?)))
}

#[wasm_bindgen]
pub fn to_toml(setup: Setup) -> Result<String> {
    Ok(setup.0.scene()?.to_toml())
}

#[wasm_bindgen]
pub fn to_link(setup: Setup) -> Result<String> {
    Ok(setup.0.scene()?.to_link())
}

#[wasm_bindgen]
pub fn run(setup: Setup) -> Result<Rows> {
    let scene = setup.0.scene()?;
    let (mut run, columns, mut values) = (scene.run()?, scene.model().columns(), Vec::new());
    check_room(run.rows() as f64 * columns.len() as f64)?;
    while let Some(row) = run.next_row(|_| ()) {
        values.extend(row?);
    }
    Ok(Rows { head: Head { columns: columns.into(), warnings: Vec::new() }, values })
}
