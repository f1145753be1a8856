//! The arguments that describe a scene, and the files that hold one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::builder::PossibleValuesParser;
use huygens_study::internal::quote;
use huygens_study::{Error, Integrator, Model, Scene, Unit, catalogue};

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

        // A scene file's step or tolerance carries over, unless the method given has no use for it.
        let (saved, tolerance) = (scene.integrator(), option("--tol", Unit::NONE, &self.tol)?);
        let name = method.unwrap_or(saved.name());
        let is_fixed = Integrator::new(name, None, None)?.step().is_some();
        let step = step.or(saved.step().filter(|_| is_fixed));
        let tolerance = tolerance.or(saved.tolerance().filter(|_| !is_fixed));
        scene.set_integrator(Integrator::new(name, step, tolerance)?);
        Ok(scene)
    }
}

/// A system of the catalogue, or what a file holds.
pub fn open(name: &str) -> Result<Scene, Error> {
    // Notepad adds an extension of its own.
    let is_model = name.to_lowercase().trim_end_matches(".txt").ends_with(".model");
    let scene = if is_model {
        Model::from_file(&read(name.as_ref(), Model::MAX_FILE_SIZE)?)
            .map(|it| Scene::from_model(&it))
    } else if name.contains(['.', '/', '\\']) && !name.contains('=') {
        Scene::from_toml(&read(name.as_ref(), Scene::MAX_FILE_SIZE)?)
    } else {
        return Scene::new(name);
    };
    scene.map_err(|error| error.within(quote(name)))
}

/// The value of an option, which may carry a unit.
pub fn option(name: &str, unit: Unit, text: &Option<String>) -> Result<Option<f64>, Error> {
    text.as_ref().map(|text| unit.parse(name, text)).transpose()
}

/// Takes `--duration`, if it was given.
pub fn set_duration(scene: &mut Scene, text: &Option<String>) -> Result<(), Error> {
    scene.set_duration(option("--duration", Unit::TIME, text)?.unwrap_or(scene.duration()))
}

/// A file's bytes, up to one more than `limit`, so that its reader can refuse it at once.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        Error::input(format!("cannot read {}: {error}", quote(&path.to_string_lossy())))
            .with_help("check the path")
    })
}

/// The system's name and the settings that differ from its defaults.
pub fn caption(scene: &Scene, except: &[&str]) -> String {
    let mut caption = scene.model().title().to_owned();
    for setting in scene.model().settings().iter().filter(|it| !except.contains(&&*it.name)) {
        let value = scene.get(&setting.name).unwrap_or(setting.default);
        if value != setting.default {
            let (value, unit) = (crate::table::brief(value), setting.unit.symbol());
            caption += format!(", {} {value} {unit}", setting.name).trim_end();
        }
    }
    caption
}

/// Lists the catalogue's names as the values of a command's arguments, for completions.
pub fn offer_catalogue(command: clap::Command) -> clap::Command {
    let systems = || catalogue::systems().iter();
    command.mut_args(|argument| {
        let mut names: Vec<String> = match argument.get_id().as_str() {
            "system" => systems().map(|system| system.name.into()).collect(),
            "preset" => systems().flat_map(|it| it.presets).map(|it| it.name.into()).collect(),
            "settings" => {
                systems().flat_map(|it| it.settings).map(|it| format!("{}=", it.name)).collect()
            }
            "method" => Integrator::NAMES.iter().map(|&name| name.into()).collect(),
            _ => return argument,
        };
        names.sort();
        names.dedup();
        argument.value_parser(PossibleValuesParser::new(names))
    })
}
