//! `huygens list`.

use huygens_study::catalogue::{self, Setting, System};
use huygens_study::{Error, Unit};

use crate::output::Output;
use crate::table::{Heading, brief};
use crate::terminal::columns;

#[derive(clap::Args)]
pub struct Arguments {
    /// The system to describe
    system: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let system = arguments.system.as_deref().map(catalogue::find).transpose()?;
    Output::standard().save(match (system, arguments.json) {
        (Some(system), true) => format!("{:#}\n", serde_json::json!(system)),
        (None, true) => format!("{:#}\n", serde_json::json!(catalogue::systems())),
        (Some(system), false) => describe(system),
        (None, false) => {
            columns(catalogue::systems().iter().map(|it| [it.name.into(), it.summary.into()]))
                + "\nFor a system's settings and presets: huygens list SYSTEM\n"
        }
    })
}

fn describe(system: &System) -> String {
    let default = |setting: &Setting| match setting.unit {
        Unit::ANGLE => format!("{} deg", brief(setting.default.to_degrees())),
        unit => format!("{} {}", brief(setting.default), unit.symbol()),
    };
    let settings = system.settings.iter().map(|it| [it.name.into(), default(it), it.help.into()]);
    let dialect =
        system.dialect.iter().map(|it| [it.name.into(), it.unit.symbol().into(), it.help.into()]);
    let sections = [
        ("Equations", columns(system.equations.iter().map(|&line| [line.into()]))),
        ("Settings", columns(settings)),
        ("Or, in other words", columns(dialect)),
        ("Columns", columns(Heading::of(system.columns).iter().map(|it| [it.label()]))),
        ("Presets", columns(system.presets.iter().map(|it| [it.name.into(), it.help.into()]))),
    ];
    let sections = sections.iter().filter(|(_, text)| !text.is_empty());
    let body: String = sections.map(|(heading, text)| format!("\n{heading}\n{text}")).collect();
    format!("{}: {}\n{body}", system.name, system.summary)
}
