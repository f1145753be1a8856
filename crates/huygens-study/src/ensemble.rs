//! Many runs of one scene, each with settings of its own.
//!
//! A member has the very bits of its own [`Run`](crate::Run), whatever others are run with it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use huygens_model::Role;
use huygens_model::integrate::{Integrator, Passenger, carry};

use crate::model::motion::brief;
use crate::model::{Gauge, Pace, Path};
use crate::run::Clock;
use crate::{Error, Scene, stop, threads};

/// The most numbers that are gathered in memory.
const MAX_NUMBERS: f64 = 5e8;

/// Runs that are ready to compute.
pub struct Ensemble<'a> {
    scene: &'a Scene,
    /// Each setting that is given, with a value for each member.
    settings: &'a [(&'a str, &'a [f64])],
    members: usize,
    clock: Clock,
}

impl<'a> Ensemble<'a> {
    /// With no settings, there is one member: the scene itself.
    pub fn new(scene: &'a Scene, settings: &'a [(&'a str, &'a [f64])]) -> Result<Self, Error> {
        let members = settings.iter().map(|it| it.1.len()).min().unwrap_or(1);
        let ensemble = Self { scene, settings, members, clock: Clock::of(scene)? };
        Self::shape_of(scene, members)?;
        if members == 0 {
            return Err(Error::input("an array of settings is empty").with_help("give it a value"));
        }
        for index in 0..members {
            stop::check()?;
            ensemble.member(index)?;
        }
        Ok(ensemble)
    }

    /// How many members, columns and rows a result has, unless it is too large to hold.
    pub fn shape_of(scene: &Scene, members: usize) -> Result<[usize; 3], Error> {
        let shape = [members, scene.model().columns().len(), Clock::of(scene)?.rows as usize];
        Self::check_room(shape.iter().map(|&it| it as f64).product()).map(|()| shape)
    }

    /// Refuses to gather so many numbers.
    pub fn check_room(numbers: f64) -> Result<(), Error> {
        if numbers <= MAX_NUMBERS {
            return Ok(());
        }
        Err(Error::input(format!("{} numbers is over the limit of 5e8", brief(numbers)))
            .with_help("lower the rate or the duration, or ask for fewer runs at once"))
    }

    /// Each member in turn, as one column after another, and why any that is left empty could not be
    /// followed. With no arrays, that is an error. `progress` is told the fraction that is done.
    pub fn compute(
        &self,
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Result<(Vec<f64>, Vec<Error>), Error> {
        let [members, columns, rows] = Self::shape_of(self.scene, self.members)?;
        let mut values = vec![f64::NAN; members * columns * rows];
        let mut places: Vec<&mut [f64]> = values.chunks_mut(columns * rows).collect();
        let (done, faults) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let count = |new: usize| {
            progress(
                (done.fetch_add(new, Ordering::Relaxed) + new) as f64 / (members * rows) as f64,
            )
        };
        let close = |index: usize, sheet: Sheet, outcome: Result<(), Error>| {
            let (times, rest) = sheet.place.split_at_mut(rows);
            for (row, time) in
                times.iter_mut().enumerate().skip(if outcome.is_ok() { sheet.filled } else { 0 })
            {
                *time = self.clock.time(row as u64).unwrap_or(f64::NAN);
            }
            if let Err(error) = outcome {
                rest.fill(f64::NAN);
                faults
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((index, self.blame(index, error)));
            }
        };
        let work = |places: threads::Places<&mut [f64]>| {
            let members =
                places.take_while(|_| stop::check().is_ok()).filter_map(|(index, place)| {
                    let mut sheet = self.sheet(place, &count);
                    match self.set_out(index, &mut sheet) {
                        Ok(Some(path)) => {
                            let (gauge, row) = (Gauge::new(&path.now.settings), Vec::new());
                            let mut member = Member {
                                clock: self.clock,
                                index,
                                path,
                                gauge,
                                sheet,
                                row,
                                outcome: Ok(()),
                            };
                            if member.visit(Ok(())) {
                                return Some(member);
                            }
                            close(index, member.sheet, member.outcome);
                        }
                        outcome => close(index, sheet, outcome.map(drop)),
                    }
                    None
                });
            carry(members, |it| close(it.index, it.sheet, it.outcome));
            stop::check()
        };
        threads::share_out(&mut places, 1, threads, |_| (), work)?;
        let mut faults = faults.into_inner().unwrap_or_else(PoisonError::into_inner);
        faults.sort_by_key(|it| it.0);
        match Vec::from_iter(faults.into_iter().map(|it| it.1)) {
            mut faults if self.settings.is_empty() && !faults.is_empty() => {
                Err(faults.swap_remove(0))
            }
            faults => Ok((values, faults)),
        }
    }

    /// Whether any member's start has to be moved, for the model's constraints to hold.
    pub fn is_start_moved(&self) -> bool {
        let is_moved = |index| {
            let motion = self.member(index).and_then(|it| it.start(Pace::for_run(it.duration())));
            motion.is_ok_and(|it| it.path().is_some_and(Path::is_moved))
        };
        let mut surfaces =
            self.scene.model().as_mechanics().into_iter().flat_map(|it| it.written.surfaces());
        surfaces.any(|it| matches!(it.role, Role::Constraint))
            && (0..self.members).take_while(|_| stop::check().is_ok()).any(is_moved)
    }

    /// A member's path, if lanes can take its steps. Otherwise its sheet is filled here and now.
    fn set_out(&self, index: usize, sheet: &mut Sheet) -> Result<Option<Path>, Error> {
        let scene = self.member(index)?;
        if self.members > 1
            && let Some(mut path) = scene.start(Pace::for_run(scene.duration()))?.path().cloned()
            && path.adaptive().is_some()
        {
            return Ok(Some(path));
        }
        let mut run = scene.run()?;
        while let Some(row) = run.next_row(|_| ()) {
            sheet.push(row?)?;
        }
        Ok(None)
    }

    fn sheet<'b>(&self, place: &'b mut [f64], count: &'b dyn Fn(usize)) -> Sheet<'b> {
        let rows = self.clock.rows as usize;
        Sheet {
            place,
            rows,
            filled: 0,
            stride: (rows * self.members).div_ceil(1000).min(1024),
            uncounted: 0,
            count,
        }
    }

    fn member(&self, index: usize) -> Result<Scene, Error> {
        let mut scene = self.scene.clone();
        scene.set(self.settings.iter().map(|&(name, values)| (name, values[index])))?;
        Ok(scene)
    }

    /// Says which member an error is of.
    fn blame(&self, index: usize, error: Error) -> Error {
        let value = |(name, values): &(&str, &[f64])| format!(" {name}={}", brief(values[index]));
        match self.settings.iter().map(value).collect::<String>() {
            values if values.is_empty() => error,
            values => error.within(format!("at{values}")),
        }
    }
}

/// A run whose steps lanes take.
struct Member<'a> {
    clock: Clock,
    index: usize,
    path: Path,
    gauge: Gauge,
    sheet: Sheet<'a>,
    row: Vec<f64>,
    outcome: Result<(), Error>,
}

impl Member<'_> {
    /// Takes the rows that the latest step holds, and says whether there are more to come.
    fn take_rows(&mut self) -> Result<bool, Error> {
        let Self { clock, path, gauge, sheet, row, .. } = self;
        while let Some(t) = clock.time(sheet.filled as u64) {
            if !path.has_reached(t) {
                path.leave_step();
                return Ok(true);
            }
            path.advance_to(t)?;
            gauge.row(&path.now, row)?;
            sheet.push(row)?;
            if path.stopped_at().is_some() {
                break;
            }
        }
        Ok(false)
    }
}

impl Passenger for Member<'_> {
    fn integrator(&mut self) -> &mut Integrator {
        self.path.integrator()
    }

    fn until(&self) -> f64 {
        let sees_all = self.path.now.settings.mechanics().has_chart();
        self.clock.time(self.sheet.filled as u64).filter(|_| !sees_all).unwrap_or(f64::NEG_INFINITY)
    }

    fn visit(&mut self, outcome: Result<(), Error>) -> bool {
        let wants_more = self.path.account(outcome).and_then(|()| self.take_rows());
        wants_more.map_err(|error| self.outcome = Err(error)).unwrap_or(false)
    }
}

/// One member's columns, which are filled a row at a time.
struct Sheet<'a> {
    place: &'a mut [f64],
    rows: usize,
    filled: usize,
    /// `count` is told of new rows once there are `stride` of them.
    uncounted: usize,
    stride: usize,
    count: &'a dyn Fn(usize),
}

impl Sheet<'_> {
    fn push(&mut self, row: &[f64]) -> Result<(), Error> {
        for (column, value) in row.iter().enumerate() {
            self.place[column * self.rows + self.filled] = *value;
        }
        (self.filled, self.uncounted) = (self.filled + 1, self.uncounted + 1);
        if self.uncounted == self.stride || self.filled == self.rows {
            (self.count)(std::mem::take(&mut self.uncounted));
            stop::check()?;
        }
        Ok(())
    }
}
