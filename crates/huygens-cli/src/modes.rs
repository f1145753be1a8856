//! `huygens modes`.

use huygens_study::modes::Modes;
use huygens_study::{Error, Unit};

use crate::chaos::{Study, deliver};
use crate::output::Format;
use crate::picture::{Figure, Panel, Series, Style};
use crate::scene::caption;
use crate::table::{Heading, brief};
use crate::terminal::columns;

pub fn run(study: &Study) -> Result<(), Error> {
    let scene = study.scene.scene()?;
    let (modes, output) = (Modes::find(&scene)?, study.open()?);
    let (title, names) = (caption(&scene, &[]), modes.coordinates());
    let each = || modes.frequencies().iter().copied().zip(modes.shapes());
    if output.format == Format::Summary {
        let list = |values: &[f64]| {
            let rounded = values.iter().map(|value| brief((value * 1e12).round() / 1e12));
            names
                .iter()
                .zip(rounded)
                .map(|(name, value)| format!("{name} {value}"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let row = |(frequency, shape): (f64, &Vec<f64>)| {
            let period = if frequency > 0.0 {
                format!("period {} s", brief(1.0 / frequency))
            } else {
                "free".into()
            };
            [format!("{} Hz", brief(frequency)), period, list(shape)]
        };
        return output.save(format!(
            "{title}\nIt balances at {}\n{}",
            list(modes.balance()),
            columns(each().map(row))
        ));
    }
    let shape = |name: &String| {
        Heading::new(if name == "frequency" { "frequency_shape" } else { name }, Unit::NONE)
    };
    let headings: Vec<Heading> = [Heading::new("frequency", Unit::FREQUENCY)]
        .into_iter()
        .chain(names.iter().map(shape))
        .collect();
    let figure = || {
        let panel = |(frequency, shape): (f64, &Vec<f64>)| {
            let stems =
                (1..).map(f64::from).zip(shape).flat_map(|(x, &y)| [[x, 0.0], [x, y], [x, 0.0]]);
            let points =
                [[0.5, 0.0]].into_iter().chain(stems).chain([[names.len() as f64 + 0.5, 0.0]]);
            Panel {
                label: "shape".into(),
                series: vec![Series::new(&format!("{} Hz", brief(frequency)), Style::Line, points)],
            }
        };
        Figure {
            title,
            x_label: format!("coordinate: {}", names.join(", ")),
            panels: each().map(panel).collect(),
        }
    };
    deliver(
        output,
        &scene,
        &headings,
        each().map(|(frequency, shape)| [&[frequency], &shape[..]].concat()),
        (figure, ""),
    )
}
