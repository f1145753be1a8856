//! `huygens fit`.

use std::path::PathBuf;

use huygens_study::fit::{self, Fit, Model, Options};
use huygens_study::internal::quote;
use huygens_study::{Error, Scene, Unit};

use crate::output::{Format, Output, tell, warn};
use crate::picture::{Figure, Panel, Series, Style, Thinner};
use crate::table::{Heading, Table, brief};
use crate::{scene, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The equation to fit
    #[arg(value_parser = ["spring", "pendulum"])]
    model: String,
    /// A table of times and values, as text
    file: PathBuf,
    /// The column of times, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The column of values, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
    /// The unit of the values: deg or rad, or deg/s or rad/s for a gyroscope
    #[arg(long)]
    unit: Option<String>,
    /// The unit of the times: s, ms, us, ns, min, or a frame rate such as 30fps
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<String>,
    /// Leave out the rows before this time
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    from: Option<String>,
    /// Leave out the rows after this time
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    to: Option<String>,
    /// Leave out the rows that lie far from the model
    #[arg(long)]
    robust: bool,
    /// The pendulum's length, to find gravity from
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    length: Option<String>,
    /// Gravity, to find the pendulum's length from [default: 9.81]
    #[arg(long, value_name = "M/S²", allow_hyphen_values = true)]
    gravity: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write a plot (.png, .svg), the curves (.csv), the report (.json) or the scene (.toml)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    fn options(&self) -> Result<Options, Error> {
        let mut options = Options::new(self.model.parse()?);
        (options.time, options.value) = (self.time.clone(), self.value.clone());
        (options.time_unit, options.unit) = (self.time_unit.clone(), self.unit.clone());
        options.from = scene::option("--from", Unit::TIME, &self.from)?;
        options.to = scene::option("--to", Unit::TIME, &self.to)?;
        options.length = setting("length", &self.length)?;
        options.gravity = setting("gravity", &self.gravity)?;
        options.robust = self.robust;
        options.check().map(|()| options)
    }

    /// The file to write, which must not be the measurement: that cannot be made again.
    fn open_output(&self) -> Result<Option<Output>, Error> {
        let Some(path) = &self.output else { return Ok(None) };
        if path.canonicalize().is_ok_and(|path| self.file.canonicalize().is_ok_and(|it| it == path))
        {
            return Err(
                Error::input("-o names the measurement itself").with_help("choose another name")
            );
        }
        Output::open(Some(path), &[Format::TABLES_AND_PICTURES, &[Format::Toml]].concat()).map(Some)
    }
}

/// An option that is one of the pendulum's settings, and is written as that is.
fn setting(name: &str, text: &Option<String>) -> Result<Option<f64>, Error> {
    let Some(text) = text else { return Ok(None) };
    let mut scene = Scene::new("damped")?;
    scene.assign([format!("{name}={text}")])?;
    scene.get(name).map(Some)
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let (options, file) = (arguments.options()?, arguments.open_output()?);
    let bytes = scene::read(&arguments.file, Fit::MAX_FILE_SIZE)?;
    let name = quote(&arguments.file.file_name().unwrap_or_default().to_string_lossy());
    let fit = Fit::read(&bytes, &options).map_err(|error| error.within(name))?;
    let json = format!("{:#}\n", serde_json::json!(fit.report()));
    if let Some(file) = file {
        match file.format {
            Format::Toml => file.save(fit.scene().to_toml()),
            Format::Json => file.save(&json),
            Format::Csv => curves(&fit, file),
            _ => figure(&fit).save(file),
        }?;
    }
    let screen = Output::standard();
    match (arguments.json, screen.format) {
        (true, _) => screen.save(json),
        (false, Format::Summary) => {
            screen.save(terminal::figure(&figure(&fit)) + "\n" + &summary(&fit))
        }
        (false, _) if arguments.output.is_some() => screen.save(summary(&fit)),
        (false, _) => {
            tell(&summary(&fit));
            figures(&fit, screen)
        }
    }?;
    fit.report().warnings.iter().for_each(warn);
    Ok(())
}

/// A table of one row, with the names that the JSON has.
fn figures(fit: &Fit, output: Output) -> Result<(), Error> {
    let cells = fit.report().figures.iter().flat_map(|figure| {
        let error = figure.error.map(|error| (format!("{}_error", figure.name), error));
        [(figure.name.to_owned(), figure.value)].into_iter().chain(error)
    });
    let (headings, row): (Vec<_>, Vec<_>) =
        cells.map(|(name, value)| (Heading::new(name, Unit::NONE), value)).unzip();
    let mut table = Table::begin(output, fit.scene(), &headings)?;
    table.row(&row)?;
    table.finish()
}

fn summary(fit: &Fit) -> String {
    let report = fit.report();
    let rows = report.figures.iter().map(|figure| [figure.name.to_owned(), with_error(figure)]);
    let mut text = format!("Read {}\n{}", report.source, terminal::columns(rows));
    if report.outliers > 0 {
        text += &format!("Outliers left out: {}\n", report.outliers);
    }
    if report.model == Model::Spring {
        let setting =
            |name| format!("{name}={}", brief(report.figure(name).map_or(0.0, |it| it.value)));
        let tunings = [&["mass", "damping", "stiffness"][..], &["frequency", "damping_ratio"]];
        let [physical, felt] = tunings
            .map(|names| names.iter().map(|&name| setting(name)).collect::<Vec<_>>().join(" "));
        return text + &format!("Tuning: {physical}\n    or: {felt}\n");
    }
    let terms = report.supported_friction.join(", ");
    text + &format!(
        "Friction that the data support: {}\n",
        if terms.is_empty() { "none" } else { &terms }
    )
}

/// `1.6339 ± 0.0012 s`: two digits of the error, and the value to the same place.
fn with_error(figure: &fit::Figure) -> String {
    let fit::Figure { value, unit, .. } = figure;
    let Some(error) = figure.error else { return format!("{} {unit}", brief(*value)) };
    match 1.0 - error.log10().floor() {
        places @ 0.0..=12.0 => format!("{value:.0$} ± {error:.0$} {unit}", places as usize),
        _ => format!("{} ± {error:.1e} {unit}", brief(*value)),
    }
}

/// Each row's time, datum, fit and residual.
fn rows(fit: &Fit) -> impl Iterator<Item = [f64; 4]> {
    let rows = fit.times().iter().zip(fit.values()).zip(fit.model());
    rows.map(|((&t, &value), &model)| [t, value, model, value - model])
}

fn curves(fit: &Fit, output: Output) -> Result<(), Error> {
    let headings = ["t", "data", "fit", "residual"].map(|name| Heading::new(name, Unit::NONE));
    let mut table = Table::begin(output, fit.scene(), &headings)?;
    rows(fit).try_for_each(|row| table.row(&row))?;
    table.finish()
}

fn figure(fit: &Fit) -> Figure {
    let report = fit.report();
    let series = |name, style, column: usize| {
        let mut thinner = Thinner::new(fit.times().len() as u64, style == Style::Line);
        rows(fit).for_each(|row| thinner.push([row[0], row[column]]));
        Series::new(name, style, thinner.finish())
    };
    let label = |name: &str| match report.source.value_unit.as_str() {
        unit if name.contains(unit) => name.to_owned(),
        unit => format!("{name} ({unit})"),
    };
    let shown = match report.model {
        Model::Spring => ["period", "damping_ratio"],
        _ => ["period", report.figures[1].name],
    };
    let shown = shown.iter().filter_map(|name| report.figure(name));
    let shown: Vec<_> = shown.map(|it| format!("{} {}", it.name, with_error(it))).collect();
    Figure {
        title: format!("{}: {}", fit.scene().system().title, shown.join(", ")),
        x_label: "t (s)".to_owned(),
        panels: vec![
            Panel {
                label: label(&report.source.value_column),
                series: vec![series("fit", Style::Line, 2), series("data", Style::Dots, 1)],
            },
            Panel {
                label: label("data − fit"), series: vec![series("residual", Style::Dots, 3)]
            },
        ],
    }
}
