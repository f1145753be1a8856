//! Maps, whole or a tile at a time.

use huygens_report::map::{Plan, Request};
use huygens_report::{Setup, cores};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::picture::Numbers;
use crate::refusal::Result;
use crate::request::Given;
use crate::scene;
use crate::work::perform;

#[pyclass(frozen, module = "huygens._native")]
pub struct Map(Plan);

#[pymethods]
impl Map {
    #[new]
    fn new(
        #[pyo3(from_py_with = scene::setup)] setup: Setup,
        request: Given<Request>,
        show: &Bound<PyAny>,
    ) -> Result<Self> {
        perform(show, |_| Plan::new(&setup, &request.0).map(Self))
    }

    fn title(&self) -> String {
        self.0.title()
    }

    fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    #[staticmethod]
    fn losses(values: PyReadonlyArray1<f64>) -> PyResult<Option<String>> {
        Ok(Plan::losses(values.as_slice()?))
    }

    fn headings(&self) -> [(String, String); 3] {
        self.0.headings().map(|it| (it.name, it.unit))
    }

    fn ranges(&self) -> [[f64; 2]; 2] {
        self.0.map.axes().each_ref().map(|axis| axis.range())
    }

    fn centres<'py>(&self, py: Python<'py>) -> [Numbers<'py>; 2] {
        self.0
            .map
            .axes()
            .each_ref()
            .map(|axis| PyArray1::from_iter(py, (0..axis.len()).map(|it| axis.centre(it))))
    }

    fn distinct_cells(&self) -> usize {
        self.0.map.distinct_cells()
    }

    fn compute<'py>(
        &self,
        cells: Option<(usize, usize)>,
        threads: Option<usize>,
        show: &Bound<'py, PyAny>,
    ) -> Result<Numbers<'py>> {
        let threads = threads.unwrap_or_else(cores);
        let values = perform(show, |progress| match cells {
            Some((first, end)) => self.0.map.compute_range(first..end, threads, progress),
            None => self.0.map.compute(threads, progress),
        })?;
        Ok(values.into_pyarray(show.py()))
    }
}
