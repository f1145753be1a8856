//! Fitting a measurement.

use huygens_fit::{self as fit, Curve, Subject};
use huygens_study::internal::unknown;
use wasm_bindgen::prelude::*;

use super::scene::Scene;
use super::{Result, json};

#[wasm_bindgen]
pub struct Data(fit::Data);

#[wasm_bindgen]
impl Data {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Ok(Self(fit::Data::read(bytes)?))
    }

    /// The columns lie one after another in `values`, and have these `lengths`.
    pub fn from_columns(
        headings: Vec<String>,
        lengths: &[u32],
        mut values: &[f64],
    ) -> Result<Self> {
        let columns = lengths.iter().map_while(|&length| values.split_off(..length as usize));
        Ok(Self(fit::Data::from_columns(headings.iter().map(String::as_str).zip(columns))?))
    }
}

#[wasm_bindgen]
pub struct Request(fit::Request);

#[wasm_bindgen]
impl Request {
    pub fn named(name: &str) -> Result<Self> {
        Ok(Self(fit::Request::new(match name {
            "spring" => Subject::Spring,
            "pendulum" => Subject::Pendulum,
            "periods" => Subject::Periods,
            _ => return Err(unknown("model", name, ["spring", "pendulum", "periods"]).into()),
        })))
    }

    pub fn of_scene(scene: &Scene) -> Self {
        Self(fit::Request::new(Subject::System(scene.0.clone().into())))
    }

    pub fn set_columns(
        &mut self,
        time: Option<String>,
        value: Option<String>,
        time_unit: Option<String>,
        unit: Option<String>,
    ) {
        let Self(it) = self;
        (it.time, it.value, it.time_unit, it.unit) = (time, value, time_unit, unit);
    }

    pub fn set_numbers(
        &mut self,
        from: Option<f64>,
        to: Option<f64>,
        length: Option<f64>,
        gravity: Option<f64>,
        swings: Option<f64>,
    ) {
        let Self(it) = self;
        (it.from, it.to, it.length, it.gravity, it.swings) = (from, to, length, gravity, swings);
    }

    pub fn set_flags(&mut self, robust: bool, undriven: bool) {
        (self.0.robust, self.0.undriven) = (robust, undriven);
    }

    pub fn set_unknowns(&mut self, free: Vec<String>, columns: Vec<String>, headings: Vec<String>) {
        (self.0.free, self.0.matches) = (free, columns.into_iter().zip(headings).collect());
    }

    /// The figures, the words, the rest of the report, the curves, and the scene as a link.
    pub fn fit(&self, data: &Data) -> Result<String> {
        let found = self.0.fit(&data.0)?;
        let figures = found.figures().iter().map(|it| (&it.name, it.value, it.error, &it.unit));
        Ok(json(&(
            figures.collect::<Vec<_>>(),
            (found.title(), found.read(), found.notes(), found.warnings()),
            (found.inseparable(), found.supported_friction(), found.outliers()),
            found.curves().iter().map(parts).collect::<Vec<_>>(),
            found.scene().map(|(scene, start)| (scene.to_link(), start)),
        )))
    }

    pub fn preview(&self, data: &Data) -> String {
        json(&self.0.preview(&data.0).iter().map(parts).collect::<Vec<_>>())
    }
}

fn parts(it: &Curve) -> impl serde::Serialize {
    (&it.across, &it.name, &it.unit, &it.x, &it.data, &it.fit, &it.left_out, &it.overlay)
}
