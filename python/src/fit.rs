//! Fitting a measurement.

use std::path::PathBuf;

use huygens_fit::{Curve, Data, Findings};
use huygens_report::file::{open, read};
use huygens_report::fit::{Request, plot, summary, with_error};
use huygens_report::{Options, Setup};
use huygens_study::internal::quote;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::picture::{self, FigureParts, Numbers};
use crate::refusal::{Result, all_with_keywords, with_keywords};
use crate::request::Given;
use crate::scene::Scene;
use crate::work::perform;

/// A name or a file as on the command line, or a scene.
#[derive(FromPyObject)]
pub enum Named<'py> {
    Name(String),
    Scene(PyRef<'py, Scene>),
}

/// A file, its bytes, or else nothing, with the columns given apart.
#[derive(FromPyObject)]
pub enum File {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

#[derive(IntoPyObject)]
pub struct Found<'py> {
    title: String,
    summary: String,
    /// Each one's name, value, error and unit, and those in words.
    figures: Vec<(String, f64, Option<f64>, String, String)>,
    read: Vec<String>,
    notes: Vec<String>,
    warnings: Vec<String>,
    inseparable: Vec<Vec<String>>,
    supported_friction: Option<Vec<&'static str>>,
    outliers: usize,
    curves: Vec<(String, String, String, Numbers<'py>, Numbers<'py>, Numbers<'py>)>,
    replay: Option<(Scene, f64)>,
    picture: FigureParts<Numbers<'py>>,
}

impl<'py> Found<'py> {
    fn of(py: Python<'py>, found: &Findings) -> Self {
        let curve = |it: &Curve| {
            let [x, data, fit] = [&it.x, &it.data, &it.fit].map(|it| PyArray1::from_slice(py, it));
            (it.across.clone(), it.name.clone(), it.unit.clone(), x, data, fit)
        };
        let figures = found.figures().iter();
        Self {
            title: found.title().into(),
            summary: with_keywords(&summary(found)),
            figures: figures
                .map(|it| (it.name.clone(), it.value, it.error, it.unit.clone(), with_error(it)))
                .collect(),
            read: all_with_keywords(found.read()),
            notes: all_with_keywords(found.notes()),
            warnings: all_with_keywords(found.warnings()),
            inseparable: found.inseparable().to_vec(),
            supported_friction: found.supported_friction().map(<[_]>::to_vec),
            outliers: found.outliers(),
            curves: found.curves().iter().map(curve).collect(),
            replay: found.scene().map(|(scene, start)| (Scene(scene.clone()), start)),
            picture: picture::parts(py, plot::of_findings(found)),
        }
    }
}

#[pyfunction]
pub fn fit<'py>(
    subject: Named,
    options: Given<Options>,
    file: Option<File>,
    columns: Vec<(String, PyReadonlyArray1<f64>)>,
    request: Given<Request>,
    show: &Bound<'py, PyAny>,
) -> Result<Found<'py>> {
    let (Given(options), Given(request)) = (options, request);
    let request = match subject {
        Named::Name(name) => request.of_name(&name, options, open),
        Named::Scene(scene) => request.of_system(&Setup { system: scene.0.clone(), options }),
    }?;
    let columns: Vec<_> = columns.iter().map(|(name, it)| (name, it.as_array().to_vec())).collect();
    let findings = perform(show, |_| match &file {
        Some(File::Path(path)) => {
            let bytes = read(path, Data::MAX_FILE_SIZE)?;
            let name = quote(&path.file_name().unwrap_or_default().to_string_lossy());
            Data::read(&bytes).and_then(|data| request.fit(&data)).map_err(|it| it.within(name))
        }
        Some(File::Bytes(bytes)) => request.fit(&Data::read(bytes)?),
        None => request
            .fit(&Data::from_columns(columns.iter().map(|(name, it)| (name.as_str(), &it[..])))?),
    })?;
    Ok(Found::of(show.py(), &findings))
}
