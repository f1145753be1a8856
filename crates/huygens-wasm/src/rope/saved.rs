//! Saved games, as plain JavaScript data. Reading and writing JSON's numbers here would double their code.

use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::JsValue;

pub fn write(object: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(object.serialize(&Serializer::json_compatible())?)
}

pub fn read<T: DeserializeOwned>(saved: JsValue) -> Result<T, JsValue> {
    Ok(from_value(saved)?)
}
