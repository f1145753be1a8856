//! A system and what the caller says of it. It is the request for a run, and a part of every other.

use huygens_study::{Error, Integrator, Scene, Unit};
use serde::Deserialize;

use crate::value::{Settings, Value, option};

/// Changes to a system. Whatever is left out stays as the system or its file has it.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A preset to start from.
    pub preset: Option<String>,
    /// They are taken after the preset.
    pub settings: Settings,
    /// In seconds; by default 10, or the model's or the preset's. Exponents get longer.
    pub duration: Option<Value>,
    /// Rows a second; by default 60. It never changes the motion.
    pub rate: Option<Value>,
    /// The integration method; by default `auto`.
    pub method: Option<String>,
    /// The step of a fixed-step method; by default 1/240 s.
    pub step: Option<Value>,
    /// The adaptive method's tolerance; by default 1e-12.
    pub tolerance: Option<Value>,
}

pub struct Setup {
    /// A system with its defaults, or as a file has it.
    pub system: Scene,
    pub options: Options,
}

impl Setup {
    /// The scene to run.
    pub fn scene(&self) -> Result<Scene, Error> {
        self.resolve(self.system.integrator().name(), 0.0)
    }

    /// The scene for a study, which has no use for a fixed-step method in a file.
    pub(crate) fn study(&self) -> Result<Scene, Error> {
        self.long_study(0.0)
    }

    /// The same, lasting at least so long unless the caller gave a duration.
    pub(crate) fn long_study(&self, least_duration: f64) -> Result<Scene, Error> {
        self.resolve(Integrator::default().name(), least_duration)
    }

    /// Says so if a setting was given in vain, because an axis varies it.
    pub(crate) fn warning_if_set(&self, axis: &str) -> Option<String> {
        let is_set = self.options.settings.0.iter().any(|(name, _)| name == axis);
        is_set.then(|| format!("{axis} is an axis, so the value given for it is not used"))
    }

    fn resolve(&self, usual_method: &str, least_duration: f64) -> Result<Scene, Error> {
        let Options { preset, settings, duration, rate, method, step, tolerance } = &self.options;
        let mut scene = self.system.clone();
        preset.iter().try_for_each(|preset| scene.apply_preset(preset))?;
        settings.apply(&mut scene)?;

        let duration = option("duration", Unit::TIME, duration)?;
        scene.set_duration(duration.unwrap_or(scene.duration().max(least_duration)))?;
        scene.set_rate(option("rate", Unit::FREQUENCY, rate)?.unwrap_or(scene.rate()))?;

        // A file's step or tolerance carries over, unless the method has no use for it.
        let (method, saved) = (method.as_deref().unwrap_or(usual_method), scene.integrator());
        let is_fixed = Integrator::new(method, None, None)?.step().is_some();
        let step = option("step", Unit::TIME, step)?.or(saved.step().filter(|_| is_fixed));
        let tolerance = option("tolerance", Unit::NONE, tolerance)?;
        let tolerance = tolerance.or(saved.tolerance().filter(|_| !is_fixed));
        scene.set_integrator(Integrator::new(method, step, tolerance)?);
        Ok(scene)
    }
}
