//! Normal modes, each with its frequency and shape.

use huygens_study::modes::Modes;
use huygens_study::{Error, Scene, Unit};

use crate::picture::{Figure, Panel, Series, Style};
use crate::words::{Heading, brief, caption, columns};
use crate::{Report, Setup};

pub struct Shapes {
    scene: Scene,
    pub modes: Modes,
}

impl Shapes {
    pub fn find(setup: &Setup) -> Result<Self, Error> {
        let scene = setup.study()?;
        Ok(Self { modes: Modes::find(&scene)?, scene })
    }

    fn each(&self) -> impl Iterator<Item = (f64, &Vec<f64>)> {
        self.modes.frequencies().iter().copied().zip(self.modes.shapes())
    }
}

impl Report for Shapes {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn headings(&self) -> Vec<Heading> {
        let shape = |name: &String| {
            Heading::new(if name == "frequency" { "frequency_shape" } else { name }, Unit::NONE)
        };
        let shapes = self.modes.coordinates().iter().map(shape);
        [Heading::new("frequency", Unit::FREQUENCY)].into_iter().chain(shapes).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        self.each().map(|(frequency, shape)| [&[frequency], &shape[..]].concat())
    }

    fn figure(&self) -> Figure {
        let names = self.modes.coordinates();
        let count = self.modes.frequencies().len() as f64;
        let panel = |(index, (frequency, shape)): (usize, (f64, &Vec<f64>))| {
            // Each mode stands a little aside, since Python may draw them all on one panel.
            let aside = 0.3 * ((index as f64 + 0.5) / count - 0.5);
            let places = (1..).map(|place| f64::from(place) + aside);
            let stems = places.zip(shape).flat_map(|(x, &y)| [[x, 0.0], [x, y], [x, 0.0]]);
            let points =
                [[0.5, 0.0]].into_iter().chain(stems).chain([[names.len() as f64 + 0.5, 0.0]]);
            let series =
                vec![Series::new(&format!("{} Hz", brief(frequency)), Style::Line, points)];
            Panel { label: "shape".into(), series }
        };
        let x_label = format!("coordinate: {}", names.join(", "));
        Figure {
            title: caption(&self.scene, &[]),
            x_label,
            panels: self.each().enumerate().map(panel).collect(),
        }
    }

    fn notes(&self) -> String {
        let list = |values: &[f64]| {
            let rounded = values.iter().map(|value| brief((value * 1e12).round() / 1e12));
            let pairs = self.modes.coordinates().iter().zip(rounded);
            pairs.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
        };
        let row = |(frequency, shape): (f64, &Vec<f64>)| {
            let period = match frequency > 0.0 {
                true => format!("period {} s", brief(1.0 / frequency)),
                false => "free".into(),
            };
            [format!("{} Hz", brief(frequency)), period, list(shape)]
        };
        format!("It balances at {}\n{}", list(self.modes.balance()), columns(self.each().map(row)))
    }

    /// A shape alone would pass a circle for a straight line.
    fn warnings(&self) -> Vec<String> {
        let warning = |((frequency, shape), phases): ((f64, &Vec<f64>), &Vec<f64>)| {
            let motion = |((name, &swing), &phase): ((&String, &f64), &f64)| {
                let sign = if phase < 0.0 { '-' } else { '+' };
                let [swing, lead] = [swing, phase.abs().to_degrees()].map(brief);
                (phase != 0.0).then(|| format!("{name} moves as {swing}·cos(ωt {sign} {lead}°)"))
            };
            let parts = self.modes.coordinates().iter().zip(shape).zip(phases);
            let leads = parts.filter_map(motion).collect::<Vec<_>>().join(", ");
            let frequency = brief(frequency);
            (!leads.is_empty()).then(|| format!("the mode at {frequency} Hz goes round: {leads}"))
        };
        self.each().zip(self.modes.phases()).filter_map(warning).collect()
    }
}
