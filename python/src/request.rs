//! Requests, which Python gives as dicts.

use pyo3::prelude::*;
use serde::de::DeserializeOwned;

pub struct Given<T>(pub T);

impl<T: DeserializeOwned> FromPyObject<'_, '_> for Given<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(pythonize::depythonize(&object)?))
    }
}
