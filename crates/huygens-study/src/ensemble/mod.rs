//! Many runs of one scene, each with settings of its own.
//!
//! A member has the very bits of its own [`Run`](crate::Run), whatever others are run with it.

mod lanes;

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;

use self::lanes::Member;
use crate::model::motion::brief;
use crate::model::{Moment, Pace};
use crate::run::Clock;
use crate::{Error, Scene, stop, threads};

/// The most numbers that are gathered in memory.
const MAX_NUMBERS: f64 = 5e8;

/// The most members that a thread takes at a time, and so holds the equations of.
const SHARE: usize = 256;

/// Fewer members than this are quicker one by one than beside idle lanes.
const FEWEST_IN_LANES: usize = 8;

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

    /// Members go into lanes together if their tapes differ only in their numbers.
    fn fill(&self, batch: Vec<(usize, &mut [f64])>, count: &dyn Fn(usize)) -> Result<(), Error> {
        let mut groups: Vec<Vec<Member>> = Vec::new();
        let is_few = batch.len() < FEWEST_IN_LANES;
        for (index, place) in batch {
            stop::check()?;
            let scene = self.member(index)?;
            let Some(now) = Self::integrated_start(&scene).filter(|_| !is_few) else {
                self.fill_alone(index, place, count)?;
                continue;
            };
            scene.start(Pace::for_run(0.0)).map_err(|error| self.blame(index, error))?;
            let flow = now.settings.mechanics().flow(now.settings.parameters());
            let member = Member { index, now, flow, place };
            match groups.iter_mut().find(|group| group[0].is_like(&member)) {
                Some(group) => group.push(member),
                None => groups.push(vec![member]),
            }
        }
        for group in groups {
            if group.len() >= FEWEST_IN_LANES {
                lanes::fill(Level::new(), self, group, count)?;
            } else {
                group.into_iter().try_for_each(|it| self.fill_alone(it.index, it.place, count))?;
            }
        }
        Ok(())
    }

    /// Where a scene starts, if it takes the adaptive method: not a closed form, ticks or fixed steps.
    fn integrated_start(scene: &Scene) -> Option<Moment> {
        scene.model().as_mechanics().zip(scene.integrator().tolerance())?;
        let now = Moment::start(scene.settings.clone());
        (!scene.integrator().is_auto() || now.exact(0.0).is_none()).then_some(now)
    }

    fn fill_alone(
        &self,
        index: usize,
        place: &mut [f64],
        count: &dyn Fn(usize),
    ) -> Result<(), Error> {
        let mut run = self.member(index)?.run().map_err(|error| self.blame(index, error))?;
        let mut sheet = Sheet::new(place, self.clock);
        let stride = (sheet.rows * self.members).div_ceil(1000).min(1024);
        while let Some(row) = run.next_row(|_| ()) {
            sheet.push(row.map_err(|error| self.blame(index, error))?);
            if sheet.filled.is_multiple_of(stride) {
                stop::check()?;
                count(sheet.newly_filled());
            }
        }
        count(sheet.newly_filled());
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

/// One member's columns, which are filled a row at a time.
struct Sheet<'a> {
    place: &'a mut [f64],
    rows: usize,
    filled: usize,
    counted: usize,
}

impl<'a> Sheet<'a> {
    fn new(place: &'a mut [f64], clock: Clock) -> Self {
        Self { place, rows: clock.rows as usize, filled: 0, counted: 0 }
    }

    fn push(&mut self, row: &[f64]) {
        for (column, &value) in row.iter().enumerate() {
            self.place[column * self.rows + self.filled] = value;
        }
        self.filled += 1;
    }

    /// How many rows have come since this was last asked.
    fn newly_filled(&mut self) -> usize {
        self.filled - std::mem::replace(&mut self.counted, self.filled)
    }
}
