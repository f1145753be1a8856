//! The arguments that describe a scene.

use clap::builder::PossibleValuesParser;
use huygens_report::scene::{open, set_method};
use huygens_study::{Error, Integrator, Scene, Unit, catalogue};

use crate::output::warn;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A system from `huygens list`, a model file or a scene file
    #[arg(value_name = "SYSTEM|FILE.model|SCENE.toml")]
    system: String,
    /// Settings, with or without units: angle=60deg length=25cm
    #[arg(value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Start from one of the system's presets
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The adaptive method's tolerance [default: 1e-12]
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    tol: Option<String>,
}

impl Arguments {
    /// The scene for a study, which has no use for a fixed-step method in a file.
    pub fn scene(&self) -> Result<Scene, Error> {
        self.scene_with(Some("auto"), None)
    }

    /// Says so if a setting was given in vain, because an axis varies it.
    pub fn warn_if_set(&self, axis: &str) {
        if self.settings.iter().any(|text| text.split('=').next() == Some(axis)) {
            warn(format!("{axis} is an axis, so the value given for it is not used"));
        }
    }

    /// The file or the system's defaults, then the preset, then the settings.
    pub fn scene_with(&self, method: Option<&str>, step: Option<f64>) -> Result<Scene, Error> {
        let mut scene = open(&self.system)?;
        if let Some(preset) = &self.preset {
            scene.apply_preset(preset)?;
        }
        scene.assign(&self.settings)?;

        set_method(&mut scene, method, step, option("--tol", Unit::NONE, &self.tol)?)?;
        Ok(scene)
    }
}

/// The value of an option, which may carry a unit.
pub fn option(name: &str, unit: Unit, text: &Option<String>) -> Result<Option<f64>, Error> {
    text.as_ref().map(|text| unit.parse(name, text)).transpose()
}

/// Takes `--duration`, if it was given.
pub fn set_duration(scene: &mut Scene, text: &Option<String>) -> Result<(), Error> {
    scene.set_duration(option("--duration", Unit::TIME, text)?.unwrap_or(scene.duration()))
}

/// Lists the catalogue's names as the values of a command's arguments, for completions.
pub fn offer_catalogue(command: clap::Command) -> clap::Command {
    let models = Vec::from_iter(catalogue::models());
    command.mut_args(|argument| {
        let mut names: Vec<String> = match argument.get_id().as_str() {
            "system" => catalogue::names().map(String::from).collect(),
            "preset" => {
                models.iter().flat_map(|it| it.presets()).map(|it| it.name.clone()).collect()
            }
            "settings" => models
                .iter()
                .flat_map(|it| it.settings())
                .map(|it| format!("{}=", it.name))
                .collect(),
            "method" => Integrator::NAMES.iter().map(|&name| name.into()).collect(),
            _ => return argument,
        };
        names.sort();
        names.dedup();
        argument.value_parser(PossibleValuesParser::new(names))
    })
}
