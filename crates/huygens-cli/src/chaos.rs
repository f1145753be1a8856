//! `huygens poincare`, `bifurcation`, `lyapunov` and `resonance`.

use std::path::PathBuf;

use huygens_report::bifurcation::{self, Diagram};
use huygens_report::lyapunov::Exponents;
use huygens_report::picture::Figure;
use huygens_report::poincare::{self, Cuts};
use huygens_report::{Report, Settings, Span, Value, resonance};
use huygens_study::Error;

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
    pub output: Option<PathBuf>,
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
    x: Option<Span>,
    /// How many values [default: 300]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Periods to wait at each value [default: 200, and more until it has settled]
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// Periods to keep at each value [default: 100]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
}

#[derive(clap::Args)]
pub struct BifurcationArguments {
    #[command(flatten)]
    study: Study,
    #[command(flatten)]
    sweep: Sweep,
    /// Follow this many starts, spread over all angles, to show attractors that coexist [default: 1]
    #[arg(long, value_name = "N")]
    starts: Option<usize>,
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
    duration: Option<Value>,
}

#[derive(clap::Args)]
pub struct ResonanceArguments {
    #[command(flatten)]
    study: Study,
    #[command(flatten)]
    sweep: Sweep,
}

pub fn open(path: Option<PathBuf>) -> Result<Output, Error> {
    Output::open(path.as_deref(), Format::TABLES_AND_PICTURES)
}

/// Saves a report's rows as a table, or else its figure.
pub fn deliver(output: Output, report: &impl Report) -> Result<(), Error> {
    if !matches!(output.format, Format::Csv | Format::Json) {
        return show(output, &report.figure(), &report.notes());
    }
    let mut table = Table::begin(output, report.scene(), &report.headings())?;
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

pub fn poincare(arguments: PoincareArguments) -> Result<(), Error> {
    let PoincareArguments { study, skip, count, plot } = arguments;
    let mut cuts = Cuts::new(&study.scene.setup()?, poincare::Request { skip, count })?;
    let [x, y] = cuts.plane(plot.as_deref())?;
    let (output, progress) = (open(study.output)?, Progress::start());
    if matches!(output.format, Format::Csv | Format::Json) {
        let mut table = Table::begin(output, &cuts.scene, &cuts.headings())?;
        cuts.follow(|point| table.row(point), |warning| warn(warning), |done| progress.show(done))?;
        return table.finish();
    }
    let mut points = Vec::new();
    let keep = |point: &[f64]| {
        points.push([point[x], point[y]]);
        Ok(())
    };
    cuts.follow(keep, |warning| warn(warning), |done| progress.show(done))?;
    drop(progress);
    show(output, &cuts.figure([x, y], points), "")
}

pub fn bifurcation(arguments: BifurcationArguments) -> Result<(), Error> {
    let BifurcationArguments { study, sweep, starts, start, periods, plot, threads } = arguments;
    let Sweep { x, size, skip, count } = sweep;
    let own = |text: &String| Settings::parse(text.split([',', ' ']).filter(|it| !it.is_empty()));
    let start = start.iter().map(own).collect::<Result<_, _>>()?;
    let request = bifurcation::Request { x, size, skip, count, starts, start };
    let mut diagram = Diagram::new(&study.scene.setup()?, request)?;
    plot.iter().try_for_each(|name| diagram.plot(name))?;
    let (output, progress) = (open(study.output)?, Progress::start());
    diagram.compute(threads.count(), |done| progress.show(done))?;
    drop(progress);
    diagram.warnings().iter().for_each(warn);
    if output.format != Format::Summary && !periods {
        tell(&diagram.notes());
    }
    diagram.gives_periods = periods;
    deliver(output, &diagram)
}

pub fn lyapunov(LyapunovArguments { study, duration }: LyapunovArguments) -> Result<(), Error> {
    let mut setup = study.scene.setup()?;
    setup.options.duration = duration;
    let (output, progress) = (open(study.output)?, Progress::start());
    let exponents = Exponents::measure(&setup, |done| progress.show(done))?;
    drop(progress);
    deliver(output, &exponents)
}

pub fn resonance(ResonanceArguments { study, sweep }: ResonanceArguments) -> Result<(), Error> {
    let Sweep { x, size, skip, count } = sweep;
    let sweep = huygens_report::Sweep { x, size, skip, count };
    let plan = resonance::Plan::new(&study.scene.setup()?, sweep)?;
    let (output, progress) = (open(study.output)?, Progress::start());
    let curve = plan.compute(|done| progress.show(done))?;
    drop(progress);
    curve.warnings().iter().for_each(warn);
    deliver(output, &curve)
}
