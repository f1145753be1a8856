//! `huygens poincare`, `bifurcation`, `lyapunov` and `resonance`.

use std::path::PathBuf;

use huygens_study::chaos::{self, Bifurcation, Orbit, Resonance, Section, Spectrum};
use huygens_study::map::Axis;
use huygens_study::{Error, Scene, Unit};

use crate::map::Threads;
use crate::output::{Format, Output, tell, warn};
use crate::picture::{Figure, Panel, Series, Style};
use crate::progress::Progress;
use crate::table::{Heading, Table, brief};
use crate::{scene, terminal};

/// Exponents converge slowly, so they get a long run unless told otherwise.
const SPECTRUM_DURATION: f64 = 5000.0;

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
    fn skip(&self) -> usize {
        self.skip.unwrap_or(200)
    }

    /// The axis given, or else the `usual` setting over these multiples of its value.
    fn axis(
        &self,
        scene: &Scene,
        usual: Result<&str, Error>,
        multiples: [f64; 2],
    ) -> Result<Axis, Error> {
        if let Some(text) = &self.x {
            return Axis::parse(scene, text, self.size);
        }
        let name = usual?;
        let (value, [low, high]) = (scene.get(name)?, scene.model().setting(name)?.range);
        // An end that the system would refuse is brought back to the slider's.
        let end = |multiple: f64| match scene.clone().set([(name, multiple * value)]) {
            Ok(()) => multiple * value,
            Err(_) => (multiple * value).clamp(low.min(value), high.max(value)),
        };
        Axis::new(
            scene,
            name,
            if value == 0.0 { [low, high] } else { multiples.map(end) },
            self.size,
        )
    }
}

/// Says what the motion did at some values of a setting, if there are any.
fn warn_of(values: &[f64], name: &str, fault: &str) {
    match values {
        [] => {}
        [only] => warn(format!("at {name}={}, the motion {fault}", brief(*only))),
        [first, .., last] => warn(format!(
            "at {} values of {name} from {} to {}, the motion {fault}",
            values.len(),
            brief(*first),
            brief(*last)
        )),
    }
}

/// Saves rows as a table, or else the figure; a terminal also gets the notes.
pub fn deliver(
    output: Output,
    scene: &Scene,
    headings: &[Heading],
    rows: impl IntoIterator<Item = Vec<f64>>,
    (figure, notes): (impl FnOnce() -> Figure, &str),
) -> Result<(), Error> {
    match output.format {
        Format::Png | Format::Svg => figure().save(output),
        Format::Summary => {
            let figure = figure();
            let (title, plot) = (&figure.title, terminal::figure(&figure));
            output.save(format!("{title}\n{notes}{plot}\nTo keep it, add -o with .csv or .png\n"))
        }
        _ => {
            let mut table = Table::begin(output, scene, headings)?;
            rows.into_iter().try_for_each(|row| table.row(&row))?;
            table.finish()
        }
    }
}

pub fn poincare(arguments: &PoincareArguments) -> Result<(), Error> {
    let scene = arguments.study.scene.scene()?;
    let mut section = Section::new(&scene)?;
    // Only a drive has a steady state to wait for.
    let usual_skip = if section.is_driven() { 100 } else { 0 };
    let (skip, count) = (arguments.skip.unwrap_or(usual_skip), arguments.count.unwrap_or(5000));
    chaos::check_size(1, skip, count)?;
    let headings = Heading::of(section.columns());
    let [mut x, mut y] = section.plane();
    if let Some(text) = &arguments.plot {
        let (up, across) = text.split_once(':').unwrap_or((text, &headings[x].name));
        (x, y) = (Heading::find(&headings, across)?, Heading::find(&headings, up)?);
    }
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let mut follow = |visit: &mut dyn FnMut(&[f64]) -> Result<(), Error>| {
        for index in 0..skip + count {
            if index == skip && arguments.skip.is_none() && !section.settle()? {
                warn(
                    "the motion has not settled, so these points are still a transient: raise the friction",
                );
            }
            match section
                .next()
                .transpose()
                .map_err(|error| error.within(format!("after {index} points")))
            {
                Ok(Some(point)) if index >= skip => visit(&point)?,
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(error) if arguments.count.is_none() && index > skip => warn(error.message()),
                Err(error) => return Err(error),
            }
            progress.show(index as f64 / (skip + count) as f64);
            if index == skip && arguments.skip.is_some() && skip > 0 && section.is_settling() {
                warn(
                    "the motion has not settled, so the first points are a transient: raise --skip, or leave it out",
                );
            }
        }
        Ok(())
    };
    if matches!(output.format, Format::Csv | Format::Json) {
        let mut table = Table::begin(output, &scene, &headings)?;
        follow(&mut |point| table.row(point))?;
        return table.finish();
    }
    let mut values = Vec::new();
    follow(&mut |point| {
        values.extend([point[x], point[y]]);
        Ok(())
    })?;
    drop(progress);
    let rows = || values.as_chunks().0.iter().copied();
    let figure = || {
        let series = Series::new(&format!("{} crossings", rows().len()), Style::Dots, rows());
        let panels = vec![Panel { label: headings[y].label(), series: vec![series] }];
        Figure { title: scene::caption(&scene, &[]), x_label: headings[x].label(), panels }
    };
    deliver(output, &scene, &headings, [], (figure, ""))
}

pub fn bifurcation(arguments: &BifurcationArguments) -> Result<(), Error> {
    let (scene, sweep) = (arguments.study.scene.scene()?, &arguments.sweep);
    let axis = sweep.axis(&scene, Ok(Bifurcation::usual_setting(scene.system())), [0.6, 1.2])?;
    arguments.study.scene.warn_if_set(axis.name());
    let mut starts = Bifurcation::spread_starts(&scene, arguments.starts.into());
    for text in &arguments.start {
        starts
            .push_mut(scene.clone())
            .assign(text.split([',', ' ']).filter(|it| !it.is_empty()))?;
    }
    let has_starts = starts.len() > 1;
    let diagram = Bifurcation::new(starts, axis, sweep.skip(), sweep.count)?;
    let diagram = if sweep.skip.is_none() { diagram.settled() } else { diagram };
    let mut columns = Heading::of(&diagram.columns());
    let y =
        arguments.plot.as_ref().map_or(Ok(diagram.plane()[0]), |it| Heading::find(&columns, it))?;
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let orbits = diagram.compute(arguments.threads.count(), |done| progress.show(done))?;
    drop(progress);

    if orbits.len() < diagram.orbits() {
        warn(format!(
            "{} orbits have no section, and are left out",
            diagram.orbits() - orbits.len()
        ));
    }
    let settling: Vec<f64> = orbits.iter().filter(|it| it.is_settling).map(|it| it.x).collect();
    warn_of(
        &settling,
        axis.name(),
        "had not settled, so it is still a transient: raise --skip, or leave it out",
    );

    let (x, y_label) = (Heading::new(axis.name(), axis.unit()), columns[y].label());
    let figure = || {
        let dots = |name: &str, repeats: bool| {
            let orbits = orbits.iter().filter(|orbit| orbit.period.is_some() == repeats);
            Series::new(
                name,
                Style::Dots,
                orbits.flat_map(|it| it.points.iter().map(|point| [it.x, point[y]])),
            )
        };
        let series = vec![dots("no period found", false), dots("periodic", true)];
        let title = scene::caption(&scene, &[axis.name()]);
        Figure { title, x_label: x.label(), panels: vec![Panel { label: y_label, series }] }
    };
    let notes = periods(&orbits, axis.name(), (sweep.count / 2).min(64));
    if output.format != Format::Summary && !arguments.periods {
        tell(&notes);
    }
    if arguments.periods {
        columns = vec![Heading::new("period", Unit::NONE)];
    }
    for column in columns.iter_mut().filter(|column| column.name == x.name) {
        column.name = format!("final_{}", column.name);
    }
    let start = has_starts.then(|| Heading::new("start", Unit::NONE));
    let headings: Vec<Heading> = [x.clone()].into_iter().chain(columns).chain(start).collect();
    let rows = orbits.iter().flat_map(|orbit| {
        let period = vec![vec![orbit.period.map_or(f64::NAN, |period| period as f64)]];
        let start = has_starts.then_some(orbit.start as f64 + 1.0);
        let points = if arguments.periods { period } else { orbit.points.clone() };
        points
            .into_iter()
            .map(move |point| [orbit.x].into_iter().chain(point).chain(start).collect())
    });
    deliver(output, &scene, &headings, rows, (figure, &notes))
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
    terminal::columns(lines.into_iter().take(MOST_LINES)) + more
}

pub fn lyapunov(arguments: &LyapunovArguments) -> Result<(), Error> {
    let mut scene = arguments.study.scene.scene()?;
    scene.set_duration(scene.duration().max(SPECTRUM_DURATION))?;
    scene::set_duration(&mut scene, &arguments.duration)?;
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let spectrum = Spectrum::measure(&scene, |done| progress.show(done))?;
    drop(progress);

    let rows =
        || spectrum.exponents().iter().zip(spectrum.uncertainties()).map(|(&a, &b)| vec![a, b]);
    let texts: Vec<String> = rows().map(|row| format!("{:.4} ± {:.4}", row[0], row[1])).collect();
    let figure = || {
        let curve = |(k, text): (usize, &String)| {
            Series::new(
                text,
                Style::Line,
                spectrum.convergence().iter().map(|row| [row[0], row[k + 1]]),
            )
        };
        let panel = Panel {
            label: "exponent (1/s)".into(),
            series: texts.iter().enumerate().map(curve).collect(),
        };
        Figure { title: scene::caption(&scene, &[]), x_label: "t (s)".into(), panels: vec![panel] }
    };
    let headings =
        ["exponent", "uncertainty"].map(|name| Heading { name: name.into(), unit: "1/s" });
    let notes = terminal::columns(texts.iter().map(|text| [format!("{text} /s")]));
    deliver(output, &scene, &headings, rows(), (figure, &notes))
}

pub fn resonance(arguments: &ResonanceArguments) -> Result<(), Error> {
    let (scene, sweep) = (arguments.study.scene.scene()?, &arguments.sweep);
    let axis = sweep.axis(&scene, Resonance::frequency_setting(&scene), [0.6, 1.4])?;
    let (output, progress) = (arguments.study.open()?, Progress::start());
    let curve =
        Resonance::sweep(&scene, axis, sweep.skip(), sweep.count, |done| progress.show(done))?;
    drop(progress);
    let cause = "never settles into repeating, so its amplitude is not a steady one: it is chaotic, or has too little friction";
    warn_of(&curve.unsteady, axis.name(), cause);

    let unit = scene.model().columns()[1].unit;
    let rows = || (0..curve.x.len()).map(|i| vec![curve.x[i], curve.up[i], curve.down[i]]);
    let [up, down] = ["amplitude_up", "amplitude_down"].map(|name| Heading::new(name, unit));
    let headings = [Heading::new(axis.name(), axis.unit()), up, down];
    let figure = || {
        let line = |name: &str, i: usize| {
            Series::new(name, Style::Line, rows().map(|row| [row[0], row[i]]))
        };
        let panel = Panel {
            label: Heading::new("amplitude", unit).label(),
            series: vec![line("swept up", 1), line("swept down", 2)],
        };
        Figure {
            title: scene::caption(&scene, &[axis.name()]),
            x_label: headings[0].label(),
            panels: vec![panel],
        }
    };
    deliver(output, &scene, &headings, rows(), (figure, ""))
}
