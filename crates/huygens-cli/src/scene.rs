//! The arguments that describe a scene.

use clap::builder::PossibleValuesParser;
use huygens_report::{Options, Settings, Setup, Value, file};
use huygens_study::{Error, Integrator, catalogue};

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
    tol: Option<Value>,
}

impl Arguments {
    pub fn setup(self) -> Result<Setup, Error> {
        let (system, settings) = (file::open(&self.system)?, Settings::parse(self.settings)?);
        let (preset, tolerance) = (self.preset, self.tol);
        Ok(Setup { system, options: Options { preset, settings, tolerance, ..Options::default() } })
    }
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
