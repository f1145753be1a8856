//! A resonance curve.

use huygens_study::chaos::Resonance;
use huygens_study::map::Axis;
use huygens_study::{Error, Scene};

use crate::picture::{Figure, Panel, Series, Style};
use crate::sweep::warning;
use crate::words::{Heading, caption};
use crate::{Report, Setup, Sweep};

pub struct Curve {
    scene: Scene,
    axis: Axis,
    pub resonance: Resonance,
}

/// A curve that is ready to measure.
pub struct Plan {
    scene: Scene,
    pub axis: Axis,
    sweep: Sweep,
}

impl Plan {
    pub fn new(setup: &Setup, sweep: Sweep) -> Result<Self, Error> {
        let scene = setup.study()?;
        let axis = sweep.axis(&scene, Resonance::frequency_setting(&scene), [0.6, 1.4])?;
        Ok(Self { scene, axis, sweep })
    }

    pub fn compute(self, progress: impl FnMut(f64)) -> Result<Curve, Error> {
        let Self { scene, axis, sweep } = self;
        let resonance = Resonance::sweep(&scene, &axis, sweep.skip(), sweep.count(), progress)?;
        Ok(Curve { scene, axis, resonance })
    }
}

impl Curve {
    fn amplitude(&self, name: &str) -> Heading {
        Heading::new(name, self.scene.model().columns()[1].unit)
    }
}

impl Report for Curve {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn headings(&self) -> Vec<Heading> {
        let [up, down] = ["amplitude_up", "amplitude_down"].map(|name| self.amplitude(name));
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
        let panels = vec![Panel { label: self.amplitude("amplitude").label(), series }];
        let title = caption(&self.scene, &[self.axis.name()]);
        Figure { title, x_label: self.headings()[0].label(), panels }
    }

    fn warnings(&self) -> Vec<String> {
        let fault = "never settles into repeating, so its amplitude is not a steady one: it is chaotic, or has too little friction";
        warning(&self.resonance.unsteady, self.axis.name(), fault).into_iter().collect()
    }
}
