//! Poincaré sections.

use std::f64::consts::TAU;

use huygens::pendulum::wrap_angle;

use crate::catalogue::{Column, System};
use crate::motion::{Pace, brief};
use crate::settings::Settings;
use crate::smooth::{Moment, Path, Smooth};
use crate::{Error, Integrator, Scene, Unit};

/// The most steps between one point and the next.
const PATIENCE: u32 = 200_000;

/// Below this share of its first energy, what is left of a motion is mostly rounding error.
const SPENT: f64 = 1e-16;

/// Gives the time and the coordinates at each cut in turn.
pub(crate) type Cutter = Box<dyn FnMut() -> Result<Vec<f64>, Error> + Send>;

/// An endless iterator of a motion's cuts, each a row of [`columns`](Self::columns).
///
/// A driven system is cut at the end of each drive period, and any other where its first angle
/// rises through 0. Angles are wrapped to (−π, π]. It ends after an error.
pub struct Section {
    cutter: Option<Cutter>,
    columns: Vec<Column>,
    /// Where each column is in what the cutter gives.
    places: Vec<usize>,
}

impl Section {
    /// The section of a scene's motion, whose duration is ignored.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        Self::of(&scene.settings, scene.adaptive("section")?)
    }

    pub(super) fn of(settings: &Settings, integrator: Integrator) -> Result<Self, Error> {
        let (system, analysis) = (settings.system, settings.system.analysis("section")?);
        if system.setting(analysis.coordinates()[0])?.unit != Unit::ANGLE {
            return Err(Error::input(format!(
                "{} has no angle or drive to cut it by",
                system.name
            ))
            .with_help("choose a pendulum"));
        }
        crate::scene::start(settings, integrator, Pace::for_run(0.0))?;
        let columns = Self::columns_of(system);
        let place =
            |column: &Column| analysis.coordinates().iter().position(|it| *it == column.name);
        let places =
            columns.iter().map(|column| place(column).map_or(0, |index| index + 1)).collect();
        Ok(Self { cutter: Some(analysis.cutter(settings, integrator)?), columns, places })
    }

    pub(super) fn columns_of(system: &System) -> Vec<Column> {
        let starts = system.settings.iter().filter(|setting| setting.is_start);
        [Column::TIME].into_iter().chain(starts.map(|setting| setting.column())).collect()
    }

    /// The places in a row of the two columns that show it best: the last position, and its rate.
    pub fn plane(&self) -> [usize; 2] {
        let count = self.places.len() - 1;
        let column = |place: usize| self.places.iter().position(|&it| it == place).unwrap_or(0);
        [column(count / 2), column(count)]
    }

    /// `t`, then the state.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}

impl Iterator for Section {
    type Item = Result<Vec<f64>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let cut = self.cutter.as_mut()?().inspect_err(|_| self.cutter = None);
        let cell = |cut: &[f64], column: &Column, place: usize| match column.unit {
            Unit::ANGLE => wrap_angle(cut[place]) + 0.0,
            _ => cut[place] + 0.0,
        };
        let cells = self.columns.iter().zip(&self.places);
        Some(cut.map(|cut| cells.map(|(column, &place)| cell(&cut, column, place)).collect()))
    }
}

/// The drive's period, and a pace that gives up on a period that takes too many steps.
pub(super) fn drive_period(settings: &Settings, frequency: &str) -> Result<(f64, Pace), Error> {
    let period = TAU / settings[frequency];
    if period > 1e100 {
        return Err(Error::input(format!("{frequency} is 0, so the drive has no period"))
            .with_help(format!("give {frequency} a positive value")));
    }
    Ok((period, Pace::per_second(f64::from(PATIENCE) / period)))
}

pub(crate) fn cutter<S: Smooth<D, Equation<f64>: Send>, const D: usize>(
    settings: &Settings,
    integrator: Integrator,
) -> Result<Cutter, Error> {
    let start = Moment::<S, D>::start(settings);
    let row = |t: f64, coordinates: [f64; D]| [t].into_iter().chain(coordinates).collect();
    if let Some([_, frequency]) = S::DRIVE {
        let (period, pace) = drive_period(settings, frequency)?;
        let (mut path, mut periods) = (Path::new(start, integrator, pace)?, 0.0);
        return Ok(Box::new(move || {
            periods += 1.0;
            path.advance_to(periods * period)?;
            Ok(row(path.now.t, path.now.coordinates))
        }));
    }
    let mut path = Path::new(start, integrator, Pace::per_second(f64::INFINITY))?;
    let (mut from, floor) = (0.0, SPENT * start.energy());
    Ok(Box::new(move || {
        from = next_rise(&mut path, from, floor)?;
        Ok(row(from, path.now.coordinates_of(path.segment().at(from))))
    }))
}

/// The next time after `from` that the first angle rises through a whole number of turns.
fn next_rise<S: Smooth<D>, const D: usize>(
    path: &mut Path<S, D>,
    from: f64,
    floor: f64,
) -> Result<f64, Error> {
    for _ in 0..PATIENCE {
        let (step, now) = (path.segment(), &path.now);
        let angle = |state: [f64; D]| now.coordinates_of(state)[0];
        let above = (angle(step.at(from.max(step.start))) / TAU).floor() + 1.0;
        // It may also dip below the turn beneath it, and rise again, within the step.
        let rise = |turns: f64| step.find_event(from, step.end, |_, it| angle(it) - turns * TAU);
        let Some(time) = [above - 1.0, above].into_iter().filter_map(rise).min_by(f64::total_cmp)
        else {
            path.step()?;
            continue;
        };
        let mut there = *now;
        there.reach(time, step.at(time));
        if there.energy() > floor {
            return Ok(time);
        }
        return Err(Error::failure(format!("the motion has died away by t = {} s", brief(time)))
            .with_help("ask for fewer points, or lower the friction"));
    }
    Err(Error::failure(format!(
        "the section is never crossed: after t = {} s, {} does not rise through 0",
        brief(from),
        S::COORDINATES[0]
    ))
    .with_help("start it swinging, or turning the positive way"))
}
