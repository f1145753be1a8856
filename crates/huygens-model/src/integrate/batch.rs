//! Taking the steps of many paths at once.
//!
//! A lane takes the very steps that its path would alone. Any step that needs a closer look is
//! handed back to the path's own integrator, so the bits and the faults are the same.

use std::f64::consts::PI;
use std::sync::Arc;

use super::Integrator;
use super::integrator::PROJECTION_INTERVAL;
use super::pack::{LENGTH, Pack, UNIT, WIDE};
use crate::Error;
use crate::graph::Variable;

/// The most steps that a path goes unseen.
const CHECK_INTERVAL: u64 = 64;

/// A path with at most one tangent, and what reads it.
pub trait Passenger {
    fn integrator(&mut self) -> &mut Integrator;

    /// The steps that end before this time need not be shown to it.
    fn until(&self) -> f64;

    /// Unless in those, one of these coordinates may go half a turn from its centre.
    fn fences(&self) -> &[(usize, f64)] {
        &[]
    }

    /// Looks at the latest step, or at why there was none. Says whether it wants more.
    fn visit(&mut self, outcome: Result<(), Error>) -> bool;
}

/// Carries each passenger for as long as it wants, and then gives it to `alight`. They must all
/// have the same options and the same coordinates fenced.
pub fn carry<P: Passenger>(passengers: impl Iterator<Item = P>, mut alight: impl FnMut(P)) {
    let (mut passengers, mut seats) = (passengers.fuse(), [const { None::<P> }; WIDE]);
    let mut batch = Batch {
        pack: None,
        fences: Vec::new(),
        busy: 0,
        until: [0.0; _],
        unseen: [0; _],
        allowed: [0; _],
    };
    let (mut due, mut has_more): (u32, _) = (0, true);
    loop {
        batch.busy &= !due;
        for lane in (0..WIDE).filter(|lane| due >> lane & 1 == 1) {
            seats[lane].take_if(|it| !batch.board(lane, it)).into_iter().for_each(&mut alight);
        }
        // One newcomer for each free lane, since it may go the whole way alone while the rest wait.
        for (lane, seat) in seats.iter_mut().enumerate().filter(|it| it.1.is_none()) {
            *seat = passengers.next();
            has_more = seat.is_some();
            seat.take_if(|it| !batch.board(lane, it)).into_iter().for_each(&mut alight);
        }
        if batch.busy == 0 && !has_more {
            return;
        }
        let of_note;
        (due, of_note) = batch.run();
        for lane in (0..WIDE).filter(|lane| due >> lane & 1 == 1) {
            let leaves = |it: &mut P| !batch.show(lane, of_note >> lane & 1 == 1, it);
            seats[lane].take_if(leaves).into_iter().for_each(&mut alight);
        }
        batch.pack.iter_mut().for_each(Pack::advance);
    }
}

struct Batch {
    pack: Option<Pack>,
    /// Each coordinate that is fenced, with its centre in each lane.
    fences: Vec<(usize, [f64; WIDE])>,
    /// A bit for each lane that has a passenger. The others hold any numbers at all.
    busy: u32,
    until: [f64; WIDE],
    /// The steps that each lane has taken since it was last shown, and the most that it may.
    unseen: [u64; WIDE],
    allowed: [u64; WIDE],
}

impl Batch {
    /// Puts a path in a lane, once it is between steps and under the pack's equations. Until then
    /// it goes alone. Says whether it still wants to go on.
    fn board(&mut self, lane: usize, passenger: &mut dyn Passenger) -> bool {
        loop {
            let path = passenger.integrator();
            path.arrive();
            let is_alike =
                self.pack.as_ref().is_some_and(|it| Arc::ptr_eq(&it.regime, path.regime()));
            if path.pending.is_none() && !path.is_stopped && (is_alike || self.busy == 0) {
                let narrow = &path.packs[0];
                let pack = self.pack.take().filter(|_| is_alike);
                let pack = self.pack.insert(
                    pack.unwrap_or_else(|| Pack::new(&narrow.regime, narrow.precision, WIDE)),
                );
                pack.take_over(lane, narrow);
                let interval = if narrow.regime.held.is_empty() {
                    CHECK_INTERVAL
                } else {
                    PROJECTION_INTERVAL
                };
                self.allowed[lane] =
                    if path.needs_projection { 0 } else { interval - 1 - path.steps % interval };
                let horizon = path.horizon;
                (self.until[lane], self.unseen[lane]) = (horizon.min(passenger.until()), 0);
                self.fences.resize(passenger.fences().len(), (0, [0.0; WIDE]));
                for (fence, &(coordinate, centre)) in self.fences.iter_mut().zip(passenger.fences())
                {
                    (fence.0, fence.1[lane]) = (coordinate, centre);
                }
                self.busy |= 1 << lane;
                return true;
            }
            let outcome = path.step();
            if !passenger.visit(outcome) {
                return false;
            }
        }
    }

    /// Steps until some lanes are due to be shown the step that is proposed. Returns a bit for each
    /// of those, and for each whose step may hold an event.
    fn run(&mut self) -> (u32, u32) {
        let Some(pack) = self.pack.as_mut().filter(|_| self.busy != 0) else { return (0, 0) };
        loop {
            let of_note = pack.propose();
            let mut due = self
                .fences
                .iter()
                .fold(of_note, |due, &(it, centres)| due | pack.strays(it, centres, PI));
            for lane in 0..WIDE {
                let end = pack.input(Variable::Time, lane)
                    + pack.own(UNIT, lane) * pack.own(LENGTH, lane);
                due |=
                    u32::from(end >= self.until[lane] || self.unseen[lane] == self.allowed[lane])
                        << lane;
                self.unseen[lane] += 1;
            }
            if due & self.busy != 0 {
                return (due & self.busy, of_note);
            }
            pack.advance();
        }
    }

    fn show(&self, lane: usize, is_of_note: bool, passenger: &mut dyn Passenger) -> bool {
        let path = passenger.integrator();
        if self.unseen[lane] > 1 {
            path.steps += self.unseen[lane] - 1;
            path.close_instant();
        }
        self.pack.iter().for_each(|pack| pack.hand_back(lane, &mut path.packs[0]));
        let outcome = path.conclude(is_of_note);
        passenger.visit(outcome)
    }
}
