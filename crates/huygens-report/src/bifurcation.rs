//! A bifurcation diagram, as its points or its periods.

use huygens_study::chaos::{Bifurcation, Orbit};
use huygens_study::map::Axis;
use huygens_study::{Error, Scene, Unit};

use crate::picture::{Figure, Panel, Series, Style};
use crate::sweep::warning;
use crate::words::{Heading, brief, caption, columns};
use crate::{Report, Sweep};

pub struct Diagram {
    pub axis: Axis,
    /// Whether the table has a row an orbit, with its period, instead of its points.
    pub gives_periods: bool,
    title: String,
    bifurcation: Bifurcation,
    has_starts: bool,
    /// How many points each orbit keeps.
    count: usize,
    /// The column that is plotted.
    y: usize,
    orbits: Vec<Orbit>,
}

impl Diagram {
    /// It has no orbits until it is computed. `plot` names the column to draw.
    pub fn new(
        scene: &Scene,
        starts: Vec<Scene>,
        sweep: Sweep,
        plot: Option<&str>,
    ) -> Result<Self, Error> {
        let axis = sweep.axis(scene, Ok(Bifurcation::usual_setting(scene.model())), [0.6, 1.2])?;
        let (has_starts, count) = (starts.len() > 1, sweep.count);
        let bifurcation = Bifurcation::new(starts, axis.clone(), sweep.skip(), count)?;
        let bifurcation = if sweep.skip.is_none() { bifurcation.settled() } else { bifurcation };
        let columns = Heading::of(&bifurcation.columns());
        let y = plot.map_or(Ok(bifurcation.plane()[0]), |it| Heading::find(&columns, it))?;
        let (title, orbits) = (caption(scene, &[axis.name()]), Vec::new());
        Ok(Self { axis, gives_periods: false, title, bifurcation, has_starts, count, y, orbits })
    }

    pub fn compute(&mut self, threads: usize, progress: impl Fn(f64) + Sync) -> Result<(), Error> {
        self.orbits = self.bifurcation.compute(threads, progress)?;
        Ok(())
    }

    fn x(&self) -> Heading {
        Heading::new(self.axis.name(), self.axis.unit())
    }
}

impl Report for Diagram {
    fn headings(&self) -> Vec<Heading> {
        let mut columns = match self.gives_periods {
            true => vec![Heading::new("period", Unit::NONE)],
            false => Heading::of(&self.bifurcation.columns()),
        };
        for column in columns.iter_mut().filter(|column| column.name == self.axis.name()) {
            column.name = format!("final_{}", column.name);
        }
        let start = self.has_starts.then(|| Heading::new("start", Unit::NONE));
        [self.x()].into_iter().chain(columns).chain(start).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        self.orbits.iter().flat_map(|orbit| {
            let period = vec![vec![orbit.period.map_or(f64::NAN, |period| period as f64)]];
            let start = self.has_starts.then_some(orbit.start as f64 + 1.0);
            let points = if self.gives_periods { period } else { orbit.points.clone() };
            points
                .into_iter()
                .map(move |point| [orbit.x].into_iter().chain(point).chain(start).collect())
        })
    }

    fn figure(&self) -> Figure {
        let dots = |name: &str, repeats: bool| {
            let orbits = self.orbits.iter().filter(|orbit| orbit.period.is_some() == repeats);
            let points = orbits.flat_map(|it| it.points.iter().map(|point| [it.x, point[self.y]]));
            Series::new(name, Style::Dots, points)
        };
        let series = vec![dots("no period found", false), dots("periodic", true)];
        let label = Heading::of(&self.bifurcation.columns())[self.y].label();
        Figure {
            title: self.title.clone(),
            x_label: self.x().label(),
            panels: vec![Panel { label, series }],
        }
    }

    fn notes(&self) -> String {
        periods(&self.orbits, self.axis.name(), (self.count / 2).min(64))
    }

    fn warnings(&self) -> Vec<String> {
        let missing = self.bifurcation.orbits() - self.orbits.len();
        let missing =
            (missing > 0).then(|| format!("{missing} orbits have no section, and are left out"));
        let settling: Vec<f64> =
            self.orbits.iter().filter(|it| it.is_settling).map(|it| it.x).collect();
        let fault = "had not settled, so it is still a transient: raise --skip, or leave it out";
        missing.into_iter().chain(warning(&settling, self.axis.name(), fault)).collect()
    }
}

/// The ranges over which the first start has each period.
fn periods(orbits: &[Orbit], name: &str, longest: usize) -> String {
    const MOST_LINES: usize = 24;
    let first: Vec<&Orbit> = orbits.iter().filter(|orbit| orbit.start == 0).collect();
    let line = |run: &[&Orbit]| {
        let period = run[0]
            .period
            .map_or(format!("no period up to {longest}"), |period| format!("period {period}"));
        [period, format!("{name} {} to {}", brief(run[0].x), brief(run[run.len() - 1].x))]
    };
    let lines: Vec<_> = first.chunk_by(|a, b| a.period == b.period).map(line).collect();
    let more = if lines.len() > MOST_LINES { "  and more: --periods lists them all\n" } else { "" };
    columns(lines.into_iter().take(MOST_LINES)) + more
}
