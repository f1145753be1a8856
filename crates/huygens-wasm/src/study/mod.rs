//! The module behind `huygens/study`. Numbers in bulk cross as typed arrays, and the rest as JSON.

mod analysis;
mod fit;
mod player;
mod scene;

use huygens_study::{Integrator, catalogue, internal};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// A refusal, which reaches JavaScript as a thrown string.
pub struct Refusal(String);

type Result<T> = std::result::Result<T, Refusal>;

impl From<huygens_study::Error> for Refusal {
    fn from(error: huygens_study::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        refusal.0.into()
    }
}

/// Refuses to gather more numbers than a page can be expected to hold.
fn check_room(numbers: f64) -> Result<()> {
    if numbers <= 5e7 {
        return Ok(());
    }
    Err(Refusal(
        "the result would be over the limit of 5e7 numbers; ask for less, or use the command line"
            .into(),
    ))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The systems, the methods, the planets and the player's sample rate.
#[wasm_bindgen]
pub fn facts() -> String {
    let models: Vec<_> = catalogue::models().collect();
    json(&(models, Integrator::NAMES, internal::PLANETS, internal::SAMPLE_RATE))
}
