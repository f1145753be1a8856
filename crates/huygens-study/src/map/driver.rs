//! Keeping a kernel's lanes full.

use super::{Map, Measure};
use crate::Error;
use crate::motion::{brief, diverged};
use crate::smooth::{Moment, Smooth};

/// Cells to compute, each with the place for its value.
pub type Cells<'a, 'b> = crate::threads::Places<'a, 'b, f64>;

/// How a lane's motion ended.
pub enum End<const D: usize> {
    /// At the end of the duration, in this state.
    Reached([f64; D]),
    /// With a value found on the way.
    Measured(f64),
    Failed(Error),
}

/// Moves several cells at once, each with a step of its own.
pub trait Kernel<S: Smooth<D>, const D: usize> {
    const LANES: usize;

    /// Starts a cell in a lane.
    fn load(&mut self, lane: usize, start: &Moment<S, D>);

    /// Steps every lane, and reports those that end. `moments` has the busy lanes' cells; an idle
    /// lane holds any numbers at all, and is not reported.
    fn step(&mut self, moments: &mut [Option<Moment<S, D>>], ends: &mut Vec<(usize, End<D>)>);
}

/// Feeds cells to the kernel, refilling each lane as it ends.
#[inline(always)]
pub fn drive<K: Kernel<S, D>, S: Smooth<D>, const D: usize>(
    kernel: &mut K,
    map: &Map,
    cells: Cells,
) -> Result<(), Error> {
    let mut feed = Feed { map, cells, row: Vec::new() };
    let mut moments = vec![None; K::LANES];
    let mut places: Vec<Option<(usize, &mut f64)>> = (0..K::LANES).map(|_| None).collect();
    let mut idle: Vec<usize> = (0..K::LANES).rev().collect();
    let mut ends = Vec::with_capacity(K::LANES);
    loop {
        while let Some(&lane) = idle.last()
            && let Some((start, place)) = feed.next()?
        {
            kernel.load(lane, &start);
            (moments[lane], places[lane]) = (Some(start), Some(place));
            idle.pop();
        }
        if idle.len() == K::LANES {
            return Ok(());
        }
        while ends.is_empty() {
            kernel.step(&mut moments, &mut ends);
        }
        for (lane, end) in ends.drain(..) {
            if let (Some(moment), Some((cell, place))) = (moments[lane].take(), places[lane].take())
            {
                *place = feed.value(cell, moment, end)?;
                idle.push(lane);
            }
        }
    }
}

struct Feed<'a, 'b, 'c> {
    map: &'a Map,
    cells: Cells<'b, 'c>,
    row: Vec<f64>,
}

type Job<'c, S, const D: usize> = (Moment<S, D>, (usize, &'c mut f64));

impl<'c> Feed<'_, '_, 'c> {
    /// The next cell that needs integrating. Those that don't are filled on the way.
    #[inline(never)]
    fn next<S: Smooth<D>, const D: usize>(&mut self) -> Result<Option<Job<'c, S, D>>, Error> {
        while let Some((cell, place)) = self.cells.next() {
            let start = Moment::<S, D>::start(&self.map.settings(cell)?);
            match self.shortcut(&start) {
                Some(end) => *place = self.value(cell, start, end)?,
                None => return Ok(Some((start, (cell, place)))),
            }
        }
        Ok(None)
    }

    fn shortcut<S: Smooth<D>, const D: usize>(&self, start: &Moment<S, D>) -> Option<End<D>> {
        let scene = &self.map.scene;
        match self.map.measure {
            _ if scene.duration() == 0.0 => Some(End::Reached(start.state)),
            Measure::FlipTime => S::flip_energy(&start.settings)
                .filter(|&barrier| start.energy() < barrier)
                .map(|_| End::Measured(f64::NAN)),
            Measure::Lyapunov => None,
            _ if scene.integrator().is_auto() => start.exact(scene.duration()).map(End::Reached),
            _ => None,
        }
    }

    #[inline(never)]
    fn value<S: Smooth<D>, const D: usize>(
        &mut self,
        cell: usize,
        mut moment: Moment<S, D>,
        end: End<D>,
    ) -> Result<f64, Error> {
        let (measure, duration) = (self.map.measure, self.map.scene.duration());
        let error = match end {
            End::Measured(value) => return Ok(value),
            End::Failed(error) => error,
            End::Reached(state) => {
                moment.reach(duration, state);
                match measure.at_end(&moment, &mut self.row) {
                    value if value.is_finite() || measure == Measure::FlipTime => return Ok(value),
                    _ => diverged(duration),
                }
            }
        };
        let ([x, y], [across, up]) = (&self.map.axes, self.map.centre(cell).map(brief));
        Err(error.within(format!("at {}={across} {}={up}", x.name(), y.name())))
    }
}
