//! Many runs of one scene, each with settings of its own.
//!
//! A member has the very bits of its own [`Run`](crate::Run), whatever others are run with it.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::lanes::{self, Rider};
use crate::model::motion::{brief, diverged};
use crate::model::{Gauge, Moment, Pace, Path};
use crate::run::Clock;
use crate::{Error, Scene, stop, threads};

/// The most numbers that are gathered in memory.
const MAX_NUMBERS: f64 = 5e8;

/// The most members that a thread takes at a time, and so holds the equations of.
const SHARE: usize = 256;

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
        ensemble.member(0)?.run().map_err(|error| ensemble.blame(0, error))?;
        Ok(ensemble)
    }

    /// How many members, columns and rows a result has, unless it is too large to hold.
    pub fn shape_of(scene: &Scene, members: usize) -> Result<[usize; 3], Error> {
        let shape = [members, scene.model().columns().len(), Clock::of(scene)?.rows as usize];
        match shape.iter().map(|&it| it as f64).product() {
            ..=MAX_NUMBERS => Ok(shape),
            numbers => {
                Err(Error::input(format!("{} numbers is over the limit of 5e8", brief(numbers)))
                    .with_help("lower the rate or the duration, or ask for fewer runs at once"))
            }
        }
    }

    /// Each member in turn, as one column after another. `progress` is told the fraction that is
    /// done.
    pub fn compute(
        &self,
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Vec<f64>, Error> {
        let [members, columns, rows] = Self::shape_of(self.scene, self.members)?;
        let mut values = vec![0.0; members * columns * rows];
        let mut places: Vec<&mut [f64]> = values.chunks_mut(columns * rows).collect();
        let done = AtomicUsize::new(0);
        let count = |new: usize| {
            progress(
                (done.fetch_add(new, Ordering::Relaxed) + new) as f64 / (members * rows) as f64,
            )
        };
        let share = members.div_ceil(threads.max(1)).min(SHARE);
        let work = |places: threads::Places<&mut [f64]>| loop {
            let batch: Vec<_> = places.take(share).map(|(index, it)| (index, &mut **it)).collect();
            if batch.is_empty() {
                return Ok(());
            }
            self.fill(batch, &count)?;
        };
        threads::share_out(&mut places, share, threads, |_| (), work)?;
        Ok(values)
    }

    fn fill(&self, batch: Vec<(usize, &mut [f64])>, count: &dyn Fn(usize)) -> Result<(), Error> {
        let mut members = Vec::new();
        let has_paths = batch.len() > 1
            && self.scene.model().as_mechanics().is_some()
            && self.scene.integrator().step().is_none();
        for (index, place) in batch {
            stop::check()?;
            if !has_paths {
                self.fill_alone(index, place, count)?;
                continue;
            }
            let (scene, pace) = (self.member(index)?, Pace::for_run(self.scene.duration()));
            let path = |_checked| {
                Path::new(Moment::start(scene.settings.clone()), scene.integrator(), pace)
            };
            let path =
                scene.start(pace).and_then(path).map_err(|error| self.blame(index, error))?;
            let (gauge, sheet) = (Gauge::new(&scene.settings), self.sheet(place, count));
            members.push(Member { ensemble: self, index, path, gauge, sheet, row: Vec::new() });
        }
        lanes::carry(&mut members)?;
        for mut member in members {
            while member.next_time().is_some() {
                member.visit()?;
            }
        }
        Ok(())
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

    fn fill_alone(
        &self,
        index: usize,
        place: &mut [f64],
        count: &dyn Fn(usize),
    ) -> Result<(), Error> {
        let mut run = self.member(index)?.run().map_err(|error| self.blame(index, error))?;
        let mut sheet = self.sheet(place, count);
        while let Some(row) = run.next_row(|_| ()) {
            sheet.push(row.map_err(|error| self.blame(index, error))?)?;
        }
        Ok(())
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

/// A run of a smooth system, whose steps lanes may take.
struct Member<'a> {
    ensemble: &'a Ensemble<'a>,
    index: usize,
    path: Path,
    gauge: Gauge,
    sheet: Sheet<'a>,
    row: Vec<f64>,
}

impl Rider for Member<'_> {
    fn path(&mut self) -> &mut Path {
        &mut self.path
    }

    fn next_time(&self) -> Option<f64> {
        self.ensemble.clock.time(self.sheet.filled as u64)
    }

    fn visit(&mut self) -> Result<(), Error> {
        let Some(t) = self.next_time() else { return Ok(()) };
        let Self { ensemble, index, path, gauge, sheet, row } = self;
        path.advance_to(t).map_err(|error| ensemble.blame(*index, error))?;
        row.clear();
        row.push(t);
        gauge.columns(&path.now, row);
        row.extend(gauge.energies(&path.now).map(|[kinetic, potential, _]| kinetic + potential));
        if !row.iter().all(|value| value.is_finite()) {
            return Err(ensemble.blame(*index, diverged(t)));
        }
        sheet.push(row)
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
            // Adding zero turns −0 into 0.
            self.place[column * self.rows + self.filled] = value + 0.0;
        }
        (self.filled, self.uncounted) = (self.filled + 1, self.uncounted + 1);
        if self.uncounted == self.stride || self.filled == self.rows {
            (self.count)(std::mem::take(&mut self.uncounted));
            stop::check()?;
        }
        Ok(())
    }
}
