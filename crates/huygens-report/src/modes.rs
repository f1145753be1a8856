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
        let decay = self.modes.decays().map(|_| Heading::new("decay_rate", Unit::RATE));
        [Heading::new("frequency", Unit::FREQUENCY)]
            .into_iter()
            .chain(shapes)
            .chain(decay)
            .collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        let decay = |mode: usize| self.modes.decays().map_or(&[][..], |it| &it[mode..=mode]);
        self.each()
            .enumerate()
            .map(move |(mode, (frequency, shape))| [&[frequency], &shape[..], decay(mode)].concat())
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
            let size = values.iter().fold(0.0, |size, it| it.abs().max(size));
            let rounded = values
                .iter()
                .map(|&value| brief(if value.abs() < 1e-12 * size { 0.0 } else { value }));
            let pairs = self.modes.coordinates().iter().zip(rounded);
            pairs.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
        };
        let row = |(mode, (frequency, shape)): (usize, (f64, &Vec<f64>))| {
            let period = match self.modes.decays().map(|it| it[mode]) {
                Some(decay) if decay > 0.0 => format!("dies away at {} 1/s", brief(decay)),
                _ if frequency > 0.0 => format!("period {} s", brief(1.0 / frequency)),
                _ => "free".into(),
            };
            [format!("{} Hz", brief(frequency)), period, list(shape)]
        };
        format!(
            "It balances at {}\n{}",
            list(self.modes.balance()),
            columns(self.each().enumerate().map(row))
        )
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
        let damped = self.modes.decays().map(|_| {
            "these modes have the friction and any feedback in, since it has none without them"
                .into()
        });
        damped.into_iter().chain(self.each().zip(self.modes.phases()).filter_map(warning)).collect()
    }
}
