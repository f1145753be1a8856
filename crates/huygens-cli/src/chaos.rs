//! `huygens poincare`, `bifurcation`, `lyapunov` and `resonance`.

use std::path::PathBuf;

use huygens_report::Report;
use huygens_report::bifurcation::Diagram;
use huygens_report::lyapunov::{self, Exponents};
use huygens_report::picture::Figure;
use huygens_report::poincare::Cuts;
use huygens_report::resonance::Curve;
use huygens_study::chaos::Bifurcation;
use huygens_study::map::Axis;
use huygens_study::{Error, Scene};

use crate::map::Threads;
use crate::output::{Format, Output, tell, warn};
use crate::progress::Progress;
use crate::table::Table;
use crate::{picture, scene, terminal};

#[derive(clap::Args)]
pub struct Study {
    #[command(flatten)]
    pub scene: scene::Arguments,
    /// Write a .csv, .json, .png or .svg file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PoincareArguments {
    #[command(flatten)]
    study: Study,
    /// Points to drop at the start [default: if it is driven, 100, and more until it has settled]
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// Points to keep [default: 5000, or as many as there are]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// The columns to plot [default: the last angle or length, and its rate]
    #[arg(long, value_name = "Y:X")]
    plot: Option<String>,
}

#[derive(clap::Args)]
pub struct Sweep {
    /// The setting to vary, ends included [default: about the drive's own value]
    #[arg(long, value_name = "NAME=A..B")]
    x: Option<String>,
    /// How many values
    #[arg(long, value_name = "N", default_value_t = 300)]
    size: usize,
    /// Periods to wait at each value [default: 200, and more until it has settled]
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// Periods to keep at each value
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
}

#[derive(clap::Args)]
pub struct BifurcationArguments {
    #[command(flatten)]
    study: Study,
    #[command(flatten)]
    sweep: Sweep,
    /// Follow this many starts, spread over all angles, to show attractors that coexist
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    starts: u16,
    /// Follow this start too; may be repeated
    #[arg(long, value_name = "NAME=VALUE,…")]
    start: Vec<String>,
    /// Give a row an orbit, with its period, instead of its points
    #[arg(long)]
    periods: bool,
    /// The column to plot [default: the last angle or length]
    #[arg(long, value_name = "Y")]
    plot: Option<String>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
pub struct LyapunovArguments {
    #[command(flatten)]
    study: Study,
    /// How long to follow it [default: 5000, or a scene file's if that is longer]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    duration: Option<String>,
}

#[derive(clap::Args)]
pub struct ResonanceArguments {
    #[command(flatten)]
    study: Study,
    #[command(flatten)]
    sweep: Sweep,
}

impl Study {
    pub fn open(&self) -> Result<Output, Error> {
        Output::open(self.output.as_deref(), Format::TABLES_AND_PICTURES)
    }
}

impl Sweep {
    fn read(&self, scene: &Scene) -> Result<huygens_report::Sweep, Error> {
        let Self { size, skip, count, .. } = *self;
        let axis = self.x.as_ref().map(|text| Axis::parse(scene, text, size)).transpose()?;
        Ok(huygens_report::Sweep { axis, size, skip, count })
    }
}

/// Saves a report's rows as a table, or else its figure.
pub fn deliver(output: Output, scene: &Scene, report: &impl Report) -> Result<(), Error> {
    if !matches!(output.format, Format::Csv | Format::Json) {
        return show(output, &report.figure(), &report.notes());
    }
    let mut table = Table::begin(output, scene, &report.headings())?;
    report.rows().try_for_each(|row| table.row(&row))?;
    table.finish()
}

/// Saves a figure; a terminal also gets the notes.
fn show(output: Output, figure: &Figure, notes: &str) -> Result<(), Error> {
    if output.format != Format::Summary {
        return picture::save_figure(figure, output);
    }
    let (title, plot) = (&figure.title, terminal::figure(figure));
    output.save(format!("{title}\n{notes}{plot}\nTo keep it, add -o with .csv or .png\n"))
}

pub fn poincare(arguments: &PoincareArguments) -> Result<(), Error> {
    let scene = arguments.study.scene.scene()?;
    let cuts = Cuts::new(&scene, arguments.skip, arguments.count)?;
    let (headings, [x, y]) = (cuts.headings(), cuts.plane(arguments.plot.as_deref())?);
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let follow = |visit: &mut dyn FnMut(&[f64]) -> Result<(), Error>| {
        cuts.follow(visit, |warning| warn(warning), |done| progress.show(done))
    };
    if matches!(output.format, Format::Csv | Format::Json) {
        let mut table = Table::begin(output, &scene, &headings)?;
        follow(&mut |point| table.row(point))?;
        return table.finish();
    }
    let mut points = Vec::new();
    follow(&mut |point| {
        points.push([point[x], point[y]]);
        Ok(())
    })?;
    drop(progress);
    show(output, &Cuts::figure(&scene, [&headings[x], &headings[y]], points), "")
}

pub fn bifurcation(arguments: &BifurcationArguments) -> Result<(), Error> {
    let scene = arguments.study.scene.scene()?;
    let sweep = arguments.sweep.read(&scene)?;
    let mut starts = Bifurcation::spread_starts(&scene, arguments.starts.into());
    for text in &arguments.start {
        starts
            .push_mut(scene.clone())
            .assign(text.split([',', ' ']).filter(|it| !it.is_empty()))?;
    }
    let mut diagram = Diagram::new(&scene, starts, sweep, arguments.plot.as_deref())?;
    arguments.study.scene.warn_if_set(diagram.axis.name());
    let (output, progress) = (arguments.study.open()?, Progress::start());
    diagram.compute(arguments.threads.count(), |done| progress.show(done))?;
    drop(progress);
    diagram.warnings().iter().for_each(warn);
    if output.format != Format::Summary && !arguments.periods {
        tell(&diagram.notes());
    }
    diagram.gives_periods = arguments.periods;
    deliver(output, &scene, &diagram)
}

pub fn lyapunov(arguments: &LyapunovArguments) -> Result<(), Error> {
    let mut scene = arguments.study.scene.scene()?;
    scene.set_duration(lyapunov::usual_duration(&scene))?;
    scene::set_duration(&mut scene, &arguments.duration)?;
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let exponents = Exponents::measure(&scene, |done| progress.show(done))?;
    drop(progress);
    deliver(output, &scene, &exponents)
}

pub fn resonance(arguments: &ResonanceArguments) -> Result<(), Error> {
    let scene = arguments.study.scene.scene()?;
    let sweep = arguments.sweep.read(&scene)?;
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let curve = Curve::sweep(&scene, sweep, |done| progress.show(done))?;
    drop(progress);
    curve.warnings().iter().for_each(warn);
    deliver(output, &scene, &curve)
}
