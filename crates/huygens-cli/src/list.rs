//! `huygens list`.

use huygens_report::file;
use huygens_report::words::{Heading, brief, columns};
use huygens_study::catalogue::{self, Setting};
use huygens_study::{Error, Model, Unit};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The system or the model file to describe
    system: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let scene = arguments.system.as_deref().map(file::open).transpose()?;
    let system = scene.as_ref().map(|scene| scene.model());
    Output::standard().save(match (system, arguments.json) {
        (Some(system), true) => format!("{:#}\n", serde_json::json!(system)),
        (None, true) => format!("{:#}\n", serde_json::json!(Vec::from_iter(catalogue::models()))),
        (Some(system), false) => describe(system),
        (None, false) => {
            columns(catalogue::models().map(|it| [it.name().into(), it.summary().into()]))
                + "\nFor a system's settings and presets: huygens list SYSTEM\nFor a system of your own, give a .model file in place of a name\n"
        }
    })
}

fn describe(system: &Model) -> String {
    let default = |setting: &Setting<String>| match setting.unit {
        Unit::ANGLE => format!("{} deg", brief(setting.default.to_degrees())),
        unit => format!("{} {}", brief(setting.default), unit.symbol()),
    };
    let settings =
        system.settings().iter().map(|it| [it.name.clone(), default(it), it.help.clone()]);
    let dialect =
        system.dialect().iter().map(|it| [it.name.clone(), it.unit.symbol(), it.help.clone()]);
    let sections = [
        ("Equations", columns(system.equations().into_iter().map(|line| [line]))),
        ("Settings", columns(settings)),
        ("Or, in other words", columns(dialect)),
        ("Columns", columns(Heading::of(system.columns()).iter().map(|it| [it.label()]))),
        ("Presets", columns(system.presets().iter().map(|it| [it.name.clone(), it.help.clone()]))),
    ];
    let sections = sections.iter().filter(|(_, text)| !text.is_empty());
    let body: String = sections.map(|(heading, text)| format!("\n{heading}\n{text}")).collect();
    let summary = if system.summary().is_empty() { system.title() } else { system.summary() };
    format!("{}: {summary}\n{body}", system.name())
}
