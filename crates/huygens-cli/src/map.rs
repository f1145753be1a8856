//! `huygens map`.

use std::ops::Range;
use std::path::PathBuf;

use huygens_study::internal::quote;
use huygens_study::map::{Axis, Map};
use huygens_study::{Error, Scene};

use crate::join::join;
use crate::output::{Format, Output};
use crate::picture::Heatmap;
use crate::progress::Progress;
use crate::table::{Heading, Table, brief};
use crate::{scene, terminal};

/// Over a short run, even regular motion has a positive exponent.
const EXPONENT_DURATION: f64 = 300.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: scene::Arguments,
    /// The setting that varies across [default: the model's, or the first starting value]
    #[arg(long, value_name = "NAME=A..B")]
    x: Option<String>,
    /// The setting that varies upwards [default: the model's, or the next starting value]
    #[arg(long, value_name = "NAME=A..B")]
    y: Option<String>,
    /// Cells across and up
    #[arg(long, value_name = "WxH", default_value = "256x256")]
    size: String,
    /// How long to follow each cell [default: 10, or the model's or the preset's; 300 for lyapunov]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    duration: Option<String>,
    /// flip-time, energy-error, lyapunov, or a column for its last value
    /// [default: the model's, or flip-time, or else the first column]
    #[arg(long)]
    measure: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Draw one pixel a cell, with no axes or colour bar
    #[arg(long)]
    bare: bool,
    /// Compute only share I of N, counting from 1, as CSV or JSON
    #[arg(long, value_name = "I/N")]
    tile: Option<String>,
    /// Read the cells from the CSV files of every tile, in any order, instead of computing them
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "tile")]
    join: Vec<PathBuf>,
    /// Write a .csv, .json, .png or .svg file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use; it never changes the result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let mut scene = arguments.scene.scene()?;
    if arguments.measure.as_deref() == Some("lyapunov") {
        scene.set_duration(scene.duration().max(EXPONENT_DURATION))?;
    }
    scene::set_duration(&mut scene, &arguments.duration)?;
    let map = arguments.map(&scene)?;
    map.axes().iter().for_each(|axis| arguments.scene.warn_if_set(axis.name()));
    let tile = arguments.tile.as_deref().map(|text| tile(text, map.cells())).transpose()?;
    let formats = &Format::TABLES_AND_PICTURES[..if tile.is_some() { 2 } else { 4 }];
    let output = Output::open(arguments.output.as_deref(), formats)?;

    let [x, y] = map.axes().map(|axis| Heading::new(axis.name(), axis.unit()));
    let headings = [x, y, Heading::new(map.heading().0, map.heading().1)];
    let (progress, threads) = (Progress::start(), arguments.threads.count());
    let values = match &tile {
        Some(cells) => map.compute_range(cells.clone(), threads, |done| progress.show(done))?,
        None if arguments.join.is_empty() => map.compute(threads, |done| progress.show(done))?,
        None => join(&map, &headings, &arguments.join, threads)?,
    };
    drop(progress);

    if tile.is_some() || matches!(output.format, Format::Csv | Format::Json) {
        let mut table = Table::begin(output, &scene, &headings)?;
        for (cell, value) in (tile.map_or(0, |cells| cells.start)..).zip(values) {
            let [x, y] = map.centre(cell);
            table.row(&[x, y, value])?;
        }
        return table.finish();
    }
    let names = map.axes().map(|axis| axis.name());
    let title = format!("{}, over {} s", scene::caption(&scene, &names), brief(scene.duration()));
    let heatmap = Heatmap::new(title, &map, headings, &values);
    match output.format {
        Format::Summary => output.save(terminal::heatmap(&heatmap) + &heatmap.summary()),
        _ => heatmap.save(output, arguments.bare),
    }
}

impl Arguments {
    fn map(&self, scene: &Scene) -> Result<Map, Error> {
        let (width, height) =
            self.size.split_once(['x', 'X', '×']).unwrap_or((&self.size, &self.size));
        let (Ok(width), Ok(height)) = (width.parse(), height.parse()) else {
            return Err(Error::input(format!("--size {} is not a size", quote(&self.size)))
                .with_help("write whole numbers, such as 512x512"));
        };
        let given =
            [&self.x, &self.y].map(|text| text.as_deref().and_then(|it| it.split('=').next()));
        let [across, up, measure] = Map::usual(scene.model());
        let starts =
            || scene.model().settings().iter().filter(|it| it.is_start).map(|it| &*it.name);
        // A model that maps a parameter has said which way it goes.
        let has_own = ![across, up].iter().all(|axis| starts().take(2).any(|it| it == *axis));
        let usual = if has_own && given[0].is_some() { [up, across] } else { [across, up] };
        let names = usual.into_iter().chain(starts()).chain(["gravity", "length"]);
        let mut defaults = names.filter(|name| !given.contains(&Some(name)));
        let mut axis = |text: &Option<String>, cells| {
            Axis::parse(scene, text.as_deref().or_else(|| defaults.next()).unwrap_or(""), cells)
        };
        Map::new(
            scene,
            axis(&self.x, width)?,
            axis(&self.y, height)?,
            self.measure.as_deref().unwrap_or(measure),
        )
    }
}

/// The cells of share `I/N`.
fn tile(text: &str, cells: usize) -> Result<Range<usize>, Error> {
    let numbers = text
        .split_once('/')
        .and_then(|(i, n)| Some((i.parse::<u32>().ok()?, n.parse::<u32>().ok()?)));
    let (index, count) =
        numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or_else(|| {
            Error::input(format!("--tile {} is not a share", quote(text)))
                .with_help("write I/N with I from 1 to N, such as 3/8")
        })?;
    let edge = |index: u32| (cells as u64 * u64::from(index) / u64::from(count)) as usize;
    Ok(edge(index - 1)..edge(index))
}
