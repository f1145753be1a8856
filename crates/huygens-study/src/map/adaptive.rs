//! Any model's cells, each by the very steps of its own run.

use std::cell::RefCell;
use std::f64::consts::PI;

use huygens_model::integrate::{Integrator, Options, Passenger, carry};
use smallvec::SmallVec;

use super::feed::{Cells, End, Feed};
use super::{Map, Measure};
use crate::chaos::tangents::Frame;
use crate::model::{Pace, Path, bottom};
use crate::{Error, stop};

pub fn fill(map: &Map, cells: Cells) -> Result<(), Error> {
    let (feed, mut outcome) = (RefCell::new(Feed::new(map, cells)), Ok(()));
    let next = || loop {
        let (start, place) = feed.borrow_mut().next().unwrap_or_else(|error| {
            outcome = Err(error);
            None
        })?;
        let has_tangent = map.measure == Measure::Lyapunov;
        let options = |it| Options {
            is_native: map.is_native,
            ..if has_tangent { Frame::options(it, 1) } else { it }
        };
        match Path::with(start, map.integrator, Pace::for_run(map.scene.duration()), options) {
            Ok(mut path) => {
                let frame =
                    has_tangent.then(|| Frame::new(&mut path, &map.sizes, 1, map.scene.duration()));
                let angles = path.flow.flips.iter().filter(|_| map.measure == Measure::FlipTime);
                let fences = angles.map(|&it| (it, bottom(path.now.coordinates[it]))).collect();
                return Some(Cell { map, path, fences, frame, place, end: End::Failed(0.0) });
            }
            Err(_) => *place = Map::LOST,
        }
    };
    carry(std::iter::from_fn(next), |it: Cell| {
        *it.place = feed.borrow_mut().value(&it.path.now, it.end)
    });
    outcome.and_then(|()| stop::check())
}

struct Cell<'a> {
    map: &'a Map,
    path: Path,
    /// Each angle that may flip, with the bottom that it began nearest to.
    fences: SmallVec<[(usize, f64); 4]>,
    frame: Option<Frame>,
    place: &'a mut f64,
    end: End,
}

impl Cell<'_> {
    /// Looks at the latest step, and says how the motion has ended, if it has.
    fn look(&mut self) -> Result<Option<End>, Error> {
        let (path, duration) = (&mut self.path, self.map.scene.duration());
        if let Some(frame) = &mut self.frame {
            return Ok(frame.follow(path).then(|| {
                End::Measured(
                    Some(frame.tally.exponent(0)).filter(|it| !it.is_nan()).unwrap_or(Map::LOST),
                )
            }));
        }
        // An angle that starts at π has yet to pass it.
        let flip = |&(angle, bottom): &(usize, f64)| {
            path.leaves(angle, [bottom - PI.next_up(), bottom + PI.next_up()], path.span()[0])
        };
        let flip = self.fences.iter().filter_map(flip).map(|it| it.0).min_by(f64::total_cmp);
        if let Some(time) = flip.filter(|&it| it <= duration) {
            return Ok(Some(End::Measured(time)));
        }
        if !path.has_reached(duration) {
            path.leave_step();
            return Ok(None);
        }
        path.advance_to(duration)?;
        Ok(Some(if path.stopped_at().is_some() { End::Stopped } else { End::Reached }))
    }
}

impl Passenger for Cell<'_> {
    fn integrator(&mut self) -> &mut Integrator {
        self.path.integrator()
    }

    fn until(&self) -> f64 {
        let sees_all = self.frame.is_none() && self.map.mechanics().has_chart();
        if sees_all { f64::NEG_INFINITY } else { self.map.scene.duration() }
    }

    fn fences(&self) -> &[(usize, f64)] {
        &self.fences
    }

    fn visit(&mut self, outcome: Result<(), Error>) -> bool {
        let end = self.path.account(outcome).and_then(|()| self.look());
        let failed = |_| {
            Some(if self.path.pace.is_spent() {
                End::Measured(Map::LOST)
            } else {
                End::Failed(self.path.span()[0])
            })
        };
        end.unwrap_or_else(failed).map(|end| self.end = end).is_none()
    }
}
