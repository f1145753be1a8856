//! Models, scenes and tunings.

use huygens_report::{Options, Setup, Value, file, words};
use huygens_study::catalogue::{self, Setting};
use huygens_study::internal;
use pyo3::prelude::*;

use crate::refusal::Result;
use crate::request::Given;

#[pyfunction]
pub fn systems() -> Vec<&'static str> {
    catalogue::names().collect()
}

/// Each word's value and unit, the damped frequency, the regime, and the CSS or why there is none.
type Tuned = (Vec<(&'static str, f64, &'static str)>, f64, String, (bool, String));

#[pyfunction]
pub fn tune(options: Given<Options>) -> Result<Tuned> {
    let tuning = huygens_report::tune::tuning(options.0)?;
    let css = tuning.css().map_or_else(|it| (false, it.to_string()), |it| (true, it.to_string()));
    let words = internal::tuning_words(tuning).into();
    Ok((words, tuning.damped_frequency(), tuning.regime().to_string(), css))
}

#[pyclass(frozen, module = "huygens._native")]
pub struct Model(huygens_study::Model);

type SettingParts<'a> = (&'a str, String, f64, (f64, f64), bool, &'a str);

fn parts(it: &Setting<String>) -> SettingParts<'_> {
    (&it.name, it.unit.symbol(), it.default, it.range.into(), it.is_start, &it.help)
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn parse(py: Python, text: &str) -> Result<Self> {
        Ok(Self(py.detach(|| huygens_study::Model::parse(text))?))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn title(&self) -> &str {
        self.0.title()
    }

    fn summary(&self) -> &str {
        self.0.summary()
    }

    fn text(&self) -> Option<&str> {
        self.0.text()
    }

    fn equations(&self) -> Vec<String> {
        self.0.equations()
    }

    fn tex(&self) -> Vec<String> {
        self.0.tex()
    }

    fn settings(&self) -> Vec<SettingParts<'_>> {
        self.0.settings().iter().map(parts).collect()
    }

    fn columns(&self) -> Vec<(&str, String)> {
        self.0.columns().iter().map(|it| (&*it.name, it.unit.symbol())).collect()
    }

    fn presets(&self) -> Vec<(&str, &str)> {
        self.0.presets().iter().map(|it| (&*it.name, &*it.help)).collect()
    }

    fn usual_plot(&self) -> Vec<&str> {
        self.0.usual_plot().into_iter().map(|index| &*self.0.columns()[index].name).collect()
    }

    fn scene(&self) -> Scene {
        Scene(huygens_study::Scene::from_model(&self.0))
    }
}

#[pyclass(frozen, module = "huygens._native")]
pub struct Scene(pub huygens_study::Scene);

#[derive(IntoPyObject)]
struct Timing {
    duration: f64,
    rate: f64,
    method: &'static str,
    step: Option<f64>,
    tolerance: Option<f64>,
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python, name: &str) -> Result<Self> {
        Ok(Self(py.detach(|| file::open(name))?))
    }

    #[staticmethod]
    fn from_toml(bytes: &[u8]) -> Result<Self> {
        Ok(Self(huygens_study::Scene::from_toml(bytes)?))
    }

    #[staticmethod]
    fn from_link(link: &str) -> Result<Self> {
        Ok(Self(huygens_study::Scene::from_link(link)?))
    }

    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    fn to_link(&self) -> String {
        self.0.to_link()
    }

    fn model(&self) -> Model {
        Model(self.0.model().clone())
    }

    fn caption(&self, without: Vec<String>) -> String {
        words::caption(&self.0, &without.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn read(&self, name: &str, value: Given<Value>) -> Result<f64> {
        Ok(value.0.of_setting(&self.0, name)?)
    }

    fn timing(&self) -> Timing {
        let (duration, rate, how) = (self.0.duration(), self.0.rate(), self.0.integrator());
        Timing { duration, rate, method: how.name(), step: how.step(), tolerance: how.tolerance() }
    }

    fn with_options(&self, options: Given<Options>) -> Result<Self> {
        Ok(Self(Setup { system: self.0.clone(), options: options.0 }.scene()?))
    }

    fn memory(&self) -> (Vec<f64>, Vec<String>) {
        internal::memory(&self.0)
    }

    fn with_memory(&self, memory: (Vec<f64>, Vec<String>)) -> Result<Self> {
        let mut scene = self.0.clone();
        internal::recall(&mut scene, memory)?;
        Ok(Self(scene))
    }
}

/// A system, and the options for it.
pub fn setup(object: &Bound<PyAny>) -> PyResult<Setup> {
    let (system, Given(options)): (PyRef<Scene>, Given<Options>) = object.extract()?;
    Ok(Setup { system: system.0.clone(), options })
}
