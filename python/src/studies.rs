//! The tools whose result is a table.

use huygens_report::bifurcation::{Diagram, Request as Orbits};
use huygens_report::lyapunov::Exponents;
use huygens_report::modes::Shapes;
use huygens_report::picture::Figure;
use huygens_report::poincare::{Cuts, Request as Points};
use huygens_report::resonance::Plan;
use huygens_report::words::Heading;
use huygens_report::{Report, Setup, Sweep, cores};
use huygens_study::internal::Ensemble;
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::picture::{self, FigureParts, Numbers};
use crate::refusal::{Result, all_with_keywords, with_keywords};
use crate::request::{self, Given};
use crate::scene::Scene;
use crate::work::perform;

/// Each column's name, unit and values; the figure; the notes; and the warnings.
type TableParts<'py> =
    (Vec<(String, String, Numbers<'py>)>, FigureParts<Numbers<'py>>, String, Vec<String>);

struct Table {
    headings: Vec<Heading>,
    columns: Vec<Vec<f64>>,
    figure: Figure,
    notes: String,
    warnings: Vec<String>,
}

impl Table {
    fn of(report: &impl Report) -> Self {
        let headings = report.headings();
        let mut columns = vec![Vec::new(); headings.len()];
        report.rows().for_each(|row| push(&mut columns, &row));
        Self {
            headings,
            columns,
            figure: report.figure(),
            notes: report.notes(),
            warnings: report.warnings(),
        }
    }

    fn parts(self, py: Python<'_>) -> TableParts<'_> {
        let columns = self.headings.into_iter().zip(self.columns);
        let columns = columns.map(|(it, values)| (it.name, it.unit, values.into_pyarray(py)));
        let figure = picture::parts(py, self.figure);
        (columns.collect(), figure, with_keywords(&self.notes), all_with_keywords(&self.warnings))
    }
}

fn push(columns: &mut [Vec<f64>], row: &[f64]) {
    columns.iter_mut().zip(row).for_each(|(column, &value)| column.push(value));
}

#[pyfunction]
pub fn run_shape(scene: &Scene, members: usize) -> Result<[usize; 3]> {
    Ok(Ensemble::shape_of(&scene.0, members)?)
}

#[pyfunction]
pub fn run<'py>(
    scene: &Scene,
    settings: Vec<(String, PyReadonlyArray1<f64>)>,
    threads: Option<usize>,
    show: &Bound<'py, PyAny>,
) -> Result<(Numbers<'py>, Vec<String>)> {
    // Another thread of Python could change an array once the GIL is let go.
    let copies: Vec<_> = settings.iter().map(|(name, it)| (name, it.as_array().to_vec())).collect();
    let settings: Vec<_> =
        copies.iter().map(|(name, values)| (name.as_str(), &values[..])).collect();
    let threads = threads.unwrap_or_else(cores);
    let (values, faults) =
        perform(show, |progress| Ensemble::new(&scene.0, &settings)?.compute(threads, progress))?;
    Ok((values.into_pyarray(show.py()), faults.iter().map(|it| it.message().into()).collect()))
}

#[pyfunction]
pub fn poincare<'py>(
    #[pyo3(from_py_with = request::setup)] setup: Setup,
    request: Given<Points>,
    show: &Bound<'py, PyAny>,
) -> Result<TableParts<'py>> {
    let table = perform(show, |progress| {
        let mut cuts = Cuts::new(&setup, request.0)?;
        let (headings, [x, y]) = (cuts.headings(), cuts.plane(None)?);
        let (mut columns, mut warnings) = (vec![Vec::new(); headings.len()], Vec::new());
        let keep = |point: &[f64]| {
            push(&mut columns, point);
            Ok(())
        };
        cuts.follow(keep, |warning| warnings.push(warning.to_owned()), progress)?;
        let points = columns[x].iter().zip(&columns[y]).map(|(&x, &y)| [x, y]).collect();
        let figure = cuts.figure([x, y], points);
        Ok(Table { headings, columns, figure, notes: String::new(), warnings })
    })?;
    Ok(table.parts(show.py()))
}

#[pyfunction]
pub fn bifurcation<'py>(
    #[pyo3(from_py_with = request::setup)] setup: Setup,
    request: Given<Orbits>,
    periods: bool,
    threads: Option<usize>,
    show: &Bound<'py, PyAny>,
) -> Result<TableParts<'py>> {
    let table = perform(show, |progress| {
        let mut diagram = Diagram::new(&setup, request.0)?;
        diagram.compute(threads.unwrap_or_else(cores), progress)?;
        diagram.gives_periods = periods;
        Ok(Table::of(&diagram))
    })?;
    Ok(table.parts(show.py()))
}

#[pyfunction]
pub fn lyapunov<'py>(
    #[pyo3(from_py_with = request::setup)] setup: Setup,
    show: &Bound<'py, PyAny>,
) -> Result<TableParts<'py>> {
    let table = perform(show, |progress| Ok(Table::of(&Exponents::measure(&setup, progress)?)))?;
    Ok(table.parts(show.py()))
}

#[pyfunction]
pub fn resonance<'py>(
    #[pyo3(from_py_with = request::setup)] setup: Setup,
    sweep: Given<Sweep>,
    show: &Bound<'py, PyAny>,
) -> Result<TableParts<'py>> {
    let table =
        perform(show, |progress| Ok(Table::of(&Plan::new(&setup, sweep.0)?.compute(progress)?)))?;
    Ok(table.parts(show.py()))
}

/// The table, and each coordinate at the balance.
#[pyfunction]
pub fn modes<'py>(
    #[pyo3(from_py_with = request::setup)] setup: Setup,
    show: &Bound<'py, PyAny>,
) -> Result<(TableParts<'py>, Vec<(String, f64)>)> {
    let shapes = perform(show, |_| Shapes::find(&setup))?;
    let balance =
        shapes.modes.coordinates().iter().cloned().zip(shapes.modes.balance().iter().copied());
    Ok((Table::of(&shapes).parts(show.py()), balance.collect()))
}
