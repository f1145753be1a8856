//! `huygens tune`.

use huygens_report::words::{brief, columns};
use huygens_report::{Options, Settings, tune};
use huygens_study::Error;
use huygens_study::internal::tuning_words;
use serde_json::{Map, Value, json};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// mass damping stiffness; frequency damping_ratio; duration bounce; smooth_time;
    /// half_life damping_ratio; or settle_time overshoot
    #[arg(value_name = "NAME=VALUE")]
    tuning: Vec<String>,
    /// Start from one of the spring's presets
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a duration and a linear() easing for CSS
    #[arg(long, conflicts_with = "json")]
    css: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Error> {
    let (preset, settings) = (arguments.preset, Settings::parse(arguments.tuning)?);
    let tuning = tune::tuning(Options { preset, settings, ..Options::default() })?;
    Output::standard().save(if arguments.css {
        format!("{}\n", tuning.css()?)
    } else if arguments.json {
        let mut report: Map<String, Value> = tuning_words(tuning)
            .into_iter()
            .map(|(name, value, _)| (name.into(), json!(value)))
            .collect();
        report.insert("damped_frequency".into(), json!(tuning.damped_frequency()));
        report.insert("regime".into(), json!(tuning.regime().to_string()));
        format!("{:#}\n", json!(report))
    } else {
        let row = |(name, value, unit): (&str, f64, &str)| match value.is_finite() {
            true => [name.into(), format!("{} {unit}", brief(value))],
            false => [name.into(), "infinite".into()],
        };
        format!("{tuning}: {}\n{}", tuning.regime(), columns(tuning_words(tuning).map(row)))
    })
}
