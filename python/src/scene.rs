//! Models, scenes and tunings.

use huygens_report::{scene, words};
use huygens_study::catalogue::{self, Setting};
use huygens_study::map::Axis;
use huygens_study::{Error, Unit, internal};
use pyo3::prelude::*;

use crate::refusal::Result;

/// A number in SI units and radians, or text as the command line takes it.
#[derive(FromPyObject)]
pub enum Value {
    Text(String),
    Number(f64),
}

impl Value {
    pub fn read(&self, name: &str, unit: Unit) -> std::result::Result<f64, Error> {
        match self {
            Self::Text(text) => unit.parse(name, text),
            Self::Number(number) => Ok(*number),
        }
    }

    pub fn of_setting(
        &self,
        scene: &huygens_study::Scene,
        name: &str,
    ) -> std::result::Result<f64, Error> {
        self.read(name, scene.model().setting(name)?.unit)
    }
}

pub fn option(
    name: &str,
    unit: Unit,
    value: &Option<Value>,
) -> std::result::Result<Option<f64>, Error> {
    value.as_ref().map(|value| value.read(name, unit)).transpose()
}

/// Takes a preset, then settings. With neither, a dialect's last words still stand.
pub fn set_up(
    scene: &mut huygens_study::Scene,
    preset: Option<&str>,
    settings: &[(String, Value)],
) -> std::result::Result<(), Error> {
    preset.into_iter().try_for_each(|preset| scene.apply_preset(preset))?;
    let mut values = Vec::new();
    for (name, value) in settings {
        values.push((name.as_str(), value.of_setting(scene, name)?));
    }
    if values.is_empty() { Ok(()) } else { scene.set(values) }
}

/// A setting's range, as on the command line or as its name and two ends.
#[derive(FromPyObject)]
pub enum Span {
    Text(String),
    Ends(String, Value, Value),
}

impl Span {
    pub fn axis(
        &self,
        scene: &huygens_study::Scene,
        count: usize,
    ) -> std::result::Result<Axis, Error> {
        match self {
            Self::Text(text) => Axis::parse(scene, text, count),
            Self::Ends(name, from, to) => {
                let range = [from.of_setting(scene, name)?, to.of_setting(scene, name)?];
                Axis::new(scene, name, range, count)
            }
        }
    }
}

#[pyfunction]
pub fn systems() -> Vec<&'static str> {
    catalogue::names().collect()
}

/// Each word's value and unit, the damped frequency, the regime, and the CSS or why there is none.
type Tuned = (Vec<(&'static str, f64, &'static str)>, f64, String, (bool, String));

#[pyfunction]
pub fn tune(preset: Option<&str>, texts: Vec<String>) -> Result<Tuned> {
    let tuning = scene::tuning(preset, &texts)?;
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

/// The duration, the rate, the method, its step and its tolerance.
type Options<V> = (Option<V>, Option<V>, Option<String>, Option<V>, Option<V>);

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python, name: &str) -> Result<Self> {
        Ok(Self(py.detach(|| scene::open(name))?))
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

    fn read(&self, name: &str, value: Value) -> Result<f64> {
        Ok(value.of_setting(&self.0, name)?)
    }

    fn options(&self) -> Options<f64> {
        let (scene, how) = (&self.0, self.0.integrator());
        (
            Some(scene.duration()),
            Some(scene.rate()),
            Some(how.name().into()),
            how.step(),
            how.tolerance(),
        )
    }

    fn with_options(&self, options: Options<Value>) -> Result<Self> {
        let (mut scene, (duration, rate, method, step, tolerance)) = (self.0.clone(), options);
        scene
            .set_duration(option("duration", Unit::TIME, &duration)?.unwrap_or(scene.duration()))?;
        scene.set_rate(option("rate", Unit::FREQUENCY, &rate)?.unwrap_or(scene.rate()))?;
        let (step, tolerance) =
            (option("step", Unit::TIME, &step)?, option("tolerance", Unit::NONE, &tolerance)?);
        scene::set_method(&mut scene, method.as_deref(), step, tolerance)?;
        Ok(Self(scene))
    }

    fn with_settings(&self, preset: Option<&str>, settings: Vec<(String, Value)>) -> Result<Self> {
        let mut scene = self.0.clone();
        set_up(&mut scene, preset, &settings)?;
        Ok(Self(scene))
    }

    fn memory(&self) -> (Vec<f64>, Vec<String>) {
        internal::memory(&self.0)
    }

    fn with_memory(&self, memory: (Vec<f64>, Vec<String>)) -> Result<Self> {
        let mut scene = self.0.clone();
        internal::recall(&mut scene, memory)?;
        Ok(Self(scene))
    }

    fn map_duration(&self, measure: Option<&str>) -> f64 {
        huygens_report::map::usual_duration(&self.0, measure)
    }

    fn lyapunov_duration(&self) -> f64 {
        huygens_report::lyapunov::usual_duration(&self.0)
    }
}
