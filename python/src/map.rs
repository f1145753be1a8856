//! Maps, whole or a tile at a time.

use huygens_report::{cores, map};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::picture::Numbers;
use crate::refusal::Result;
use crate::scene::{Scene, Span};
use crate::work::perform;

#[pyclass(frozen, module = "huygens._native")]
pub struct Map {
    map: huygens_study::map::Map,
    #[pyo3(get)]
    title: String,
}

#[pymethods]
impl Map {
    #[new]
    fn new(
        scene: &Scene,
        spans: [Option<Span>; 2],
        size: [usize; 2],
        measure: Option<&str>,
        show: &Bound<PyAny>,
    ) -> Result<Self> {
        let Scene(scene) = scene;
        perform(show, |_| {
            let axis = |index: usize| spans[index].as_ref().map(|it| it.axis(scene, size[index]));
            let map = map::new(scene, [axis(0).transpose()?, axis(1).transpose()?], size, measure)?;
            Ok(Self { title: map::title(scene, &map), map })
        })
    }

    fn headings(&self) -> [(String, String); 3] {
        map::headings(&self.map).map(|it| (it.name, it.unit))
    }

    fn ranges(&self) -> [[f64; 2]; 2] {
        self.map.axes().each_ref().map(|axis| axis.range())
    }

    fn centres<'py>(&self, py: Python<'py>) -> [Numbers<'py>; 2] {
        self.map
            .axes()
            .each_ref()
            .map(|axis| PyArray1::from_iter(py, (0..axis.len()).map(|it| axis.centre(it))))
    }

    fn distinct_cells(&self) -> usize {
        self.map.distinct_cells()
    }

    fn compute<'py>(
        &self,
        cells: Option<(usize, usize)>,
        threads: Option<usize>,
        show: &Bound<'py, PyAny>,
    ) -> Result<Numbers<'py>> {
        let threads = threads.unwrap_or_else(cores);
        let values = perform(show, |progress| match cells {
            Some((first, end)) => self.map.compute_range(first..end, threads, progress),
            None => self.map.compute(threads, progress),
        })?;
        Ok(values.into_pyarray(show.py()))
    }
}
