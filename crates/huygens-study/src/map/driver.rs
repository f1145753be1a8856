//! Keeping a kernel's lanes full.

use super::{Map, Measure};
use crate::model::motion::{brief, diverged};
use crate::model::{Gauge, Moment, State};
use crate::{Error, stop};

/// Cells to compute, each with the place for its value.
pub type Cells<'a, 'b> = crate::threads::Places<'a, 'b, f64>;

type Place<'a> = (usize, &'a mut f64);

/// How a lane's motion ended.
pub enum End {
    /// At the end of the duration, in this state.
    Reached(State),
    /// With a value found on the way.
    Measured(f64),
    Failed(Error),
    /// The kernel cannot vouch for this cell, and leaves it to the adaptive method.
    Declined,
}

/// Moves several cells at once, each with a step of its own.
pub trait Kernel {
    const LANES: usize;

    /// Starts a cell in a lane.
    fn load(&mut self, lane: usize, start: &Moment);

    /// Steps every lane, and reports those that end. `moments` has the busy lanes' cells; an idle
    /// lane holds any numbers at all, and is not reported.
    fn step(&mut self, moments: &mut [Option<Moment>], ends: &mut Vec<(usize, End)>);
}

/// Feeds cells to the kernel, refilling each lane as it ends. Those that it declines go to
/// `fallback`, a few lanes' worth at a time.
#[inline(always)]
pub fn drive<K: Kernel>(
    kernel: &mut K,
    map: &Map,
    cells: Cells,
    fallback: fn(&Map, Cells) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut feed = Feed { map, cells, gauge: Gauge::new(&map.scene.settings), row: Vec::new() };
    let mut moments = vec![None; K::LANES];
    let mut places: Vec<Option<Place>> = (0..K::LANES).map(|_| None).collect();
    let mut idle: Vec<usize> = (0..K::LANES).rev().collect();
    let (mut ends, mut declined) = (Vec::with_capacity(K::LANES), Vec::new());
    loop {
        while let Some(&lane) = idle.last()
            && let Some((start, place)) = feed.next()?
        {
            kernel.load(lane, &start);
            (moments[lane], places[lane]) = (Some(start), Some(place));
            idle.pop();
        }
        let is_done = idle.len() == K::LANES;
        if declined.len() >= if is_done { 1 } else { 4 * K::LANES } {
            fallback(map, &mut declined.drain(..))?;
        }
        if is_done {
            return Ok(());
        }
        while ends.is_empty() {
            stop::check()?;
            kernel.step(&mut moments, &mut ends);
        }
        for (lane, end) in ends.drain(..) {
            if let (Some(moment), Some((cell, place))) = (&mut moments[lane], places[lane].take()) {
                match feed.value(cell, moment, end)? {
                    Some(value) => *place = value,
                    None => declined.push((cell, place)),
                }
                moments[lane] = None;
                idle.push(lane);
            }
        }
    }
}

struct Feed<'a, 'b, 'c> {
    map: &'a Map,
    cells: Cells<'b, 'c>,
    gauge: Gauge,
    row: Vec<f64>,
}

impl<'c> Feed<'_, '_, 'c> {
    /// The next cell that needs integrating. Those that don't are filled on the way.
    #[inline(never)]
    fn next(&mut self) -> Result<Option<(Moment, Place<'c>)>, Error> {
        while let Some((cell, place)) = self.cells.next() {
            stop::check()?;
            let mut start = Moment::start(self.map.settings(cell)?);
            match self
                .shortcut(&start)
                .map(|end| self.value(cell, &mut start, end))
                .transpose()?
                .flatten()
            {
                Some(value) => *place = value,
                None => return Ok(Some((start, (cell, place)))),
            }
        }
        Ok(None)
    }

    fn shortcut(&mut self, start: &Moment) -> Option<End> {
        let scene = &self.map.scene;
        match self.map.measure {
            _ if scene.duration() == 0.0 => Some(End::Reached(start.state.clone())),
            Measure::FlipTime => {
                let barrier = self.map.mechanics().theory.flip_energy?(&start.settings);
                (self.gauge.energy(start) < barrier).then_some(End::Measured(f64::NAN))
            }
            Measure::Lyapunov => None,
            _ if scene.integrator().is_auto() => start.exact(scene.duration()).map(End::Reached),
            _ => None,
        }
    }

    #[inline(never)]
    fn value(&mut self, cell: usize, moment: &mut Moment, end: End) -> Result<Option<f64>, Error> {
        let (measure, duration) = (self.map.measure, self.map.scene.duration());
        let error = match end {
            End::Declined => return Ok(None),
            End::Measured(value) => return Ok(Some(value)),
            End::Failed(error) => error,
            End::Reached(state) => {
                moment.reach(duration, state);
                match measure.at_end(moment, &mut self.gauge, &mut self.row) {
                    value if value.is_finite() || measure == Measure::FlipTime => {
                        return Ok(Some(value));
                    }
                    _ => diverged(duration),
                }
            }
        };
        let ([x, y], [across, up]) = (&self.map.axes, self.map.centre(cell).map(brief));
        Err(error.within(format!("at {}={across} {}={up}", x.name(), y.name())))
    }
}
