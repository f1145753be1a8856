//! Fitting a measurement.

use std::path::PathBuf;

use huygens_fit::{Curve, Data, Findings, Request, Subject};
use huygens_report::fit::{self as report, plot, summary, with_error};
use huygens_report::scene::read;
use huygens_study::internal::quote;
use huygens_study::{Error, Unit};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::picture::{self, FigureParts, Numbers};
use crate::refusal::{Result, all_with_keywords, with_keywords};
use crate::scene::{Scene, Value, option, set_up};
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

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    preset: Option<String>,
    settings: Vec<(String, Value)>,
    free: Vec<String>,
    matches: Vec<(String, String)>,
    time: Option<String>,
    value: Option<String>,
    time_unit: Option<String>,
    unit: Option<String>,
    from_: Option<Value>,
    to: Option<Value>,
    length: Option<Value>,
    gravity: Option<Value>,
    swings: Option<Value>,
    robust: bool,
    undriven: bool,
}

impl Options {
    fn request(self, subject: &Named) -> std::result::Result<Request, Error> {
        let set_up = |scene: &mut _| set_up(scene, self.preset.as_deref(), &self.settings);
        let is_guided =
            self.preset.is_some() || self.settings.len() + self.free.len() + self.matches.len() > 0;
        let mut it = Request::new(match subject {
            Named::Name(name) => report::subject(name, is_guided, set_up)?,
            Named::Scene(scene) => {
                let mut scene = scene.0.clone();
                set_up(&mut scene)?;
                Subject::System(scene.into())
            }
        });
        let of_pendulum = |name: &str, value: &Value| {
            value.of_setting(&huygens_study::Scene::new("damped")?, name)
        };
        it.length = self.length.map(|value| of_pendulum("length", &value)).transpose()?;
        it.gravity = self.gravity.map(|value| of_pendulum("gravity", &value)).transpose()?;
        it.from = option("from_", Unit::TIME, &self.from_)?;
        it.to = option("to", Unit::TIME, &self.to)?;
        it.swings = option("swings", Unit::NONE, &self.swings)?;
        (it.time, it.value, it.time_unit, it.unit) =
            (self.time, self.value, self.time_unit, self.unit);
        (it.free, it.matches, it.robust, it.undriven) =
            (self.free, self.matches, self.robust, self.undriven);
        it.check().map(|()| it)
    }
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
    file: Option<File>,
    columns: Vec<(String, PyReadonlyArray1<f64>)>,
    options: Options,
    show: &Bound<'py, PyAny>,
) -> Result<Found<'py>> {
    let request = options.request(&subject)?;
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
