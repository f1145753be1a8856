//! Rows of numbers, which cross as one typed array.

use huygens_study::catalogue::Column;
use huygens_study::map::Map;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::json;

#[derive(Serialize, Tsify)]
pub struct Head {
    pub columns: Vec<Column<String>>,
    pub warnings: Vec<String>,
}

#[wasm_bindgen]
pub struct Rows {
    pub(super) head: Head,
    pub(super) values: Vec<f64>,
}

#[wasm_bindgen]
impl Rows {
    pub fn head(&self) -> String {
        json(&self.head)
    }

    /// How many of a map's cells could not be followed. JavaScript may not keep their NaNs apart.
    pub fn lost(&self) -> usize {
        Map::count_lost(&self.values)
    }

    pub fn into_values(self) -> Vec<f64> {
        self.values
    }
}
