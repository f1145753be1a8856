//! A resonance curve.

use huygens_study::chaos::Resonance;
use huygens_study::map::Axis;
use huygens_study::{Error, Scene, Unit};

use crate::picture::{Figure, Panel, Series, Style};
use crate::sweep::warning;
use crate::words::{Heading, caption};
use crate::{Report, Sweep};

pub struct Curve {
    title: String,
    axis: Axis,
    /// The amplitude's.
    unit: Unit,
    resonance: Resonance,
}

impl Curve {
    pub fn sweep(scene: &Scene, sweep: Sweep, progress: impl FnMut(f64)) -> Result<Self, Error> {
        let axis = sweep.axis(scene, Resonance::frequency_setting(scene), [0.6, 1.4])?;
        let resonance = Resonance::sweep(scene, &axis, sweep.skip(), sweep.count, progress)?;
        let (title, unit) = (caption(scene, &[axis.name()]), scene.model().columns()[1].unit);
        Ok(Self { title, axis, unit, resonance })
    }
}

impl Report for Curve {
    fn headings(&self) -> Vec<Heading> {
        let [up, down] =
            ["amplitude_up", "amplitude_down"].map(|name| Heading::new(name, self.unit));
        vec![Heading::new(self.axis.name(), self.axis.unit()), up, down]
    }

    fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        let Resonance { x, up, down, .. } = &self.resonance;
        (0..x.len()).map(|i| vec![x[i], up[i], down[i]])
    }

    fn figure(&self) -> Figure {
        let line = |name: &str, i: usize| {
            Series::new(name, Style::Line, self.rows().map(|row| [row[0], row[i]]))
        };
        let series = vec![line("swept up", 1), line("swept down", 2)];
        let panels = vec![Panel { label: Heading::new("amplitude", self.unit).label(), series }];
        Figure { title: self.title.clone(), x_label: self.headings()[0].label(), panels }
    }

    fn warnings(&self) -> Vec<String> {
        let fault = "never settles into repeating, so its amplitude is not a steady one: it is chaotic, or has too little friction";
        warning(&self.resonance.unsteady, self.axis.name(), fault).into_iter().collect()
    }
}
