//! Requests, which Python gives as dicts.

use huygens_report::{Options, Setup};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::scene::Scene;

pub struct Given<T>(pub T);

impl<T: DeserializeOwned> FromPyObject<'_, '_> for Given<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(pythonize::depythonize(&object)?))
    }
}

/// A system, and the options for it.
pub fn setup(object: &Bound<PyAny>) -> PyResult<Setup> {
    let (system, Given(options)): (PyRef<Scene>, Given<Options>) = object.extract()?;
    Ok(Setup { system: system.0.clone(), options })
}
