//! Maps and the tools for chaos.

use huygens_study::chaos::{self, Bifurcation, Resonance, Spectrum};
use huygens_study::map::{self, Map};
use huygens_study::modes::Modes;
use wasm_bindgen::prelude::*;

use super::scene::Scene;
use super::{Result, check_room, json};

#[wasm_bindgen]
pub struct Axis(map::Axis);

#[wasm_bindgen]
impl Axis {
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &Scene, name: &str, from: f64, to: f64, count: usize) -> Result<Self> {
        Ok(Self(map::Axis::new(&scene.0, name, [from, to], count)?))
    }
}

#[wasm_bindgen]
pub fn map(
    scene: &Scene,
    x: &Axis,
    y: &Axis,
    measure: Option<String>,
    cells: Option<Vec<u32>>,
) -> Result<Vec<f64>> {
    let map = Map::new(
        &scene.0,
        x.0.clone(),
        y.0.clone(),
        measure.as_deref().unwrap_or(Map::usual(scene.0.model())[2]),
    )?;
    Ok(match cells {
        Some(cells) => map.compute_cells(cells.into_iter().map(|cell| cell as usize))?,
        None => check_room(map.cells() as f64).map(|()| map.compute(1, |_| ()))??,
    })
}

#[wasm_bindgen]
pub struct Section(chaos::Section);

#[wasm_bindgen]
impl Section {
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &Scene) -> Result<Self> {
        Ok(Self(chaos::Section::new(&scene.0)?))
    }

    /// The columns, and the two that show it best.
    pub fn describe(&self) -> String {
        json(&(self.0.columns(), self.0.plane()))
    }

    pub fn settle(&mut self) -> Result<bool> {
        Ok(self.0.settle()?)
    }

    /// The next `count` rows after `skip`, one after another.
    pub fn take(&mut self, skip: usize, count: usize) -> Result<Vec<f64>> {
        chaos::check_size(1, skip, count)?;
        check_room(count as f64 * self.0.columns().len() as f64)?;
        let mut values = Vec::new();
        for (index, row) in self.0.by_ref().take(skip + count).enumerate() {
            values.extend(row?.into_iter().filter(|_| index >= skip));
        }
        Ok(values)
    }
}

/// The columns, the two that show it best, and the orbits.
#[wasm_bindgen]
pub fn bifurcation(
    scene: &Scene,
    x: &Axis,
    starts: usize,
    skip: Option<usize>,
    count: usize,
) -> Result<String> {
    check_room(20.0 * x.0.len() as f64 * starts as f64 * count.max(10) as f64)?;
    let diagram = Bifurcation::new(
        Bifurcation::spread_starts(&scene.0, starts),
        x.0.clone(),
        skip.unwrap_or(200),
        count,
    )?;
    let diagram = if skip.is_none() { diagram.settled() } else { diagram };
    Ok(json(&(diagram.columns(), diagram.plane(), diagram.compute(1, |_| ())?)))
}

#[wasm_bindgen]
pub fn lyapunov(scene: &Scene) -> Result<String> {
    Ok(json(&Spectrum::measure(&scene.0, |_| ())?))
}

#[wasm_bindgen]
pub fn modes(scene: &Scene) -> Result<String> {
    Ok(json(&Modes::find(&scene.0)?))
}

#[wasm_bindgen]
pub fn resonance(scene: &Scene, x: &Axis, skip: usize, count: usize) -> Result<String> {
    check_room(10.0 * x.0.len() as f64)?;
    Ok(json(&Resonance::sweep(&scene.0, &x.0, skip, count, |_| ())?))
}
