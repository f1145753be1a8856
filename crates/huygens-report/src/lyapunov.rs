//! A spectrum of exponents, and how it converged.

use huygens_study::chaos::Spectrum;
use huygens_study::{Error, Scene, Unit};

use crate::picture::{Figure, Panel, Series, Style};
use crate::words::{Heading, caption, columns};
use crate::{Report, Setup};

/// Exponents converge slowly, so they get a long run unless told otherwise.
const DURATION: f64 = 5000.0;

pub struct Exponents {
    scene: Scene,
    pub spectrum: Spectrum,
}

impl Exponents {
    pub fn measure(setup: &Setup, progress: impl FnMut(f64)) -> Result<Self, Error> {
        let scene = setup.long_study(DURATION)?;
        Ok(Self { spectrum: Spectrum::measure(&scene, progress)?, scene })
    }

    fn texts(&self) -> impl Iterator<Item = String> {
        self.rows().map(|row| format!("{:.4} ± {:.4}", row[0], row[1]))
    }
}

impl Report for Exponents {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn headings(&self) -> Vec<Heading> {
        ["exponent", "uncertainty"].map(|name| Heading::new(name, Unit::RATE)).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        self.spectrum
            .exponents()
            .iter()
            .zip(self.spectrum.uncertainties())
            .map(|(&a, &b)| vec![a, b])
    }

    fn figure(&self) -> Figure {
        let curve = |(k, text): (usize, String)| {
            let points = self.spectrum.convergence().iter().map(|row| [row[0], row[k + 1]]);
            Series::new(&text, Style::Line, points)
        };
        let series = self.texts().enumerate().map(curve).collect();
        let panels = vec![Panel { label: "exponent (1/s)".into(), series }];
        Figure { title: caption(&self.scene, &[]), x_label: "t (s)".into(), panels }
    }

    fn notes(&self) -> String {
        columns(self.texts().map(|text| [format!("{text} /s")]))
    }
}
