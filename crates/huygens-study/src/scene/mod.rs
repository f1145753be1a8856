//! A whole set-up: a system, its settings, and how to run it.

mod file;
mod link;

use crate::catalogue;
use crate::model::{self, Motion, Pace, Settings};
use crate::text::{exact, quote, unknown};
use crate::{Error, Integrator, Model, Run};

/// A system with a value for each setting, a duration, an output rate and an integrator.
///
/// It is always valid: a change that is refused leaves it as it was.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) settings: Settings,
    /// The names in the last change, which tell a dialect what was meant.
    pub(crate) given: Vec<String>,
    duration: f64,
    rate: f64,
    integrator: Integrator,
}

impl Scene {
    /// The named system of the [catalogue], with its defaults.
    pub fn new(system: &str) -> Result<Self, Error> {
        Ok(Self::from_model(&catalogue::model(system)?))
    }

    /// A model, with its defaults.
    pub fn from_model(model: &Model) -> Self {
        Self {
            settings: Settings::defaults(model),
            given: Vec::new(),
            duration: model.duration(),
            rate: 60.0,
            integrator: Integrator::default(),
        }
    }

    /// The system that it sets up.
    pub fn model(&self) -> &Model {
        &self.settings.model
    }

    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The value of a setting, in SI units and radians.
    pub fn get(&self, name: &str) -> Result<f64, Error> {
        let names = || self.model().settings().iter().map(|setting| &*setting.name);
        let slot = names().position(|known| known == name);
        Ok(self.settings.values[slot.ok_or_else(|| unknown("setting", name, names()))?])
    }

    /// Sets values in SI units and radians.
    pub fn set<'a>(
        &mut self,
        values: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<(), Error> {
        let (mut settings, mut given) = (self.settings.clone(), Vec::new());
        for (name, value) in values {
            let name = self.model().setting(name)?.name.clone();
            if given.contains(&name) {
                return Err(Error::input(format!("{name} is set twice")).with_help("keep one"));
            }
            settings[&*name] = value;
            given.push(name);
        }
        settings.complete(&given)?;
        (self.settings, self.given) = (settings, given);
        Ok(())
    }

    /// Sets values written as `name=value`, with or without units: `angle=60deg`.
    pub fn assign(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        let model = self.model().clone();
        let read = |text: &str| {
            let (name, value) = text.split_once('=').ok_or_else(|| {
                Error::input(format!("{} is not a setting", quote(text)))
                    .with_help("write name=value, with no spaces")
            })?;
            model.setting(name.trim())?.read(value)
        };
        let values: Result<Vec<_>, _> = texts.into_iter().map(|text| read(text.as_ref())).collect();
        self.set(values?)
    }

    /// Goes back to the defaults, then takes a preset's values and duration.
    pub fn apply_preset(&mut self, name: &str) -> Result<(), Error> {
        let presets = self.model().presets();
        let preset = presets.iter().find(|preset| preset.name == name).ok_or_else(|| {
            let kind = format!("{} preset", self.model().name());
            unknown(&kind, name, presets.iter().map(|preset| &*preset.name))
        })?;
        let mut scene = Self { settings: Settings::defaults(self.model()), ..self.clone() };
        scene.assign(preset.settings.split_whitespace())?;
        *self = Self { duration: preset.duration, given: Vec::new(), ..scene };
        Ok(())
    }

    /// How long it runs, in seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// Sets how long it runs, in seconds.
    pub fn set_duration(&mut self, duration: f64) -> Result<(), Error> {
        if !(duration >= 0.0 && duration.is_finite()) {
            return Err(Error::input(format!(
                "duration must be zero or more, not {}",
                exact(duration)
            )));
        }
        self.duration = duration + 0.0;
        Ok(())
    }

    /// How many rows a second it gives.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Sets how many rows a second it gives.
    pub fn set_rate(&mut self, rate: f64) -> Result<(), Error> {
        if !(rate > 0.0 && rate.is_finite()) {
            return Err(Error::input(format!("rate must be positive, not {}", exact(rate))));
        }
        self.rate = rate;
        Ok(())
    }

    /// How it is integrated.
    pub fn integrator(&self) -> Integrator {
        self.integrator
    }

    /// Sets how it is integrated. A method that doesn't suit the system is refused by `run`.
    pub fn set_integrator(&mut self, integrator: Integrator) {
        self.integrator = integrator;
    }

    /// Starts the motion, unless it is past a limit.
    pub fn run(&self) -> Result<Run, Error> {
        Run::new(self)
    }

    /// The integrator, if it chooses its own steps, as the tool `wanted` needs.
    pub(crate) fn adaptive(&self, wanted: &str) -> Result<Integrator, Error> {
        let tolerance = self.integrator.tolerance().ok_or_else(|| {
            Error::input(format!("a {wanted} needs the adaptive method"))
                .with_help("set the method to auto")
        })?;
        Integrator::new("adaptive", None, Some(tolerance))
    }

    /// The settings with one changed.
    pub(crate) fn varied(&self, name: &str, value: f64) -> Result<Settings, Error> {
        let mut scene = self.clone();
        scene.set([(name, value)])?;
        Ok(scene.settings)
    }

    /// What happens on the way, in place of rows at a rate.
    pub fn events(&self) -> Result<crate::Events, Error> {
        crate::Events::new(self)
    }

    pub(crate) fn start(&self, pace: Pace) -> Result<Box<dyn Motion>, Error> {
        model::start(&self.settings, self.integrator, pace)
    }
}
