//! The adaptive method on SIMD lanes, with a member in each, read at every row.
//!
//! A run works its parameters into its tape, so each lane takes the numbers of its own tape.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use huygens::integrate::Number;
use huygens::internal::Segment;
use huygens::internal::dop853::{Driver, FIRST_STEP, Rate, Step};
use huygens_model::Machine;

use super::{Ensemble, Sheet};
use crate::lanes::Block;
use crate::model::motion::diverged;
use crate::model::{Flow, Gauge, Moment, Pace, State};
use crate::run::Clock;
use crate::{Error, stop};

pub struct Member<'a> {
    pub index: usize,
    pub now: Moment,
    pub flow: Arc<Flow>,
    pub place: &'a mut [f64],
}

impl Member<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        let longest_step = |it: &Self| it.flow.accuracy(0.0).longest_step;
        self.flow.rate.has_instructions_of(&other.flow.rate)
            && longest_step(self) == longest_step(other)
    }
}

/// Fills the places of members that are [alike](Member::is_like).
pub fn fill(
    level: Level,
    ensemble: &Ensemble,
    members: Vec<Member>,
    count: &dyn Fn(usize),
) -> Result<(), Error> {
    dispatch!(level, simd => drive(simd, ensemble, members, count))
}

#[inline(always)]
fn drive<V: Simd>(
    simd: V,
    ensemble: &Ensemble,
    members: Vec<Member>,
    count: &dyn Fn(usize),
) -> Result<(), Error> {
    let (zero, flow) = (Block::splat(simd, 0.0), members[0].flow.clone());
    let tolerance = ensemble.scene.integrator().tolerance().unwrap_or_default();
    let accuracy = flow.accuracy(tolerance);
    let mut equation = Machine::new(&flow.rate, zero, &[]);
    let mut driver = Driver::new(zero, vec![zero; accuracy.motion], vec![zero; accuracy.motion]);
    let mut step = Step::new(&driver);
    let pace = Pace::for_run(ensemble.scene.duration()).for_cost(flow.rate.cost());
    let mut reader = Reader {
        gauge: Gauge::new(&ensemble.scene.settings),
        clock: ensemble.clock,
        row: Vec::new(),
    };
    let mut lanes: Vec<Option<Lane>> = (0..Block::<V>::LANES).map(|_| None).collect();
    let mut waiting = members.into_iter();
    loop {
        stop::check()?;
        for lane in 0..lanes.len() {
            if lanes[lane].is_none()
                && let Some(Member { index, now, flow, place }) = waiting.next()
            {
                for (register, number) in equation.numbers_of(&flow.rate) {
                    register[lane] = number;
                }
                for (variable, rate) in first_rate(&flow, &now).into_iter().enumerate() {
                    driver.state[variable][lane] = now.state[variable];
                    driver.rate[variable][lane] = rate;
                }
                (driver.t[lane], driver.next_step[lane]) = (0.0, FIRST_STEP);
                driver.size[lane] = flow.least_size(&now, tolerance);
                let mut sheet = Sheet::new(place, ensemble.clock);
                reader.read(&now, &mut sheet)?;
                lanes[lane] = Some(Lane { index, now, pace, sheet });
            }
        }
        if lanes.iter().all(Option::is_none) {
            return Ok(());
        }

        let accepted = driver.attempt(&mut equation, &accuracy, f64::INFINITY, &mut step);
        if accepted.is_zero() {
            continue;
        }
        let (mut dense, mut rows) = (None, 0);
        for (lane, slot) in lanes.iter_mut().enumerate() {
            let Some(busy) = slot.as_mut().filter(|_| accepted[lane] == 1.0) else { continue };
            let (start, end) = (step.start[lane], step.end[lane]);
            let is_finite = driver.state.iter().chain(&driver.rate).all(|it| it[lane].is_finite());
            let mut segment = None;
            if busy.next_time(reader.clock).is_some_and(|t| t <= end) {
                if dense.is_none() {
                    dense = Some(step.segment(&mut equation));
                }
                segment = dense.as_ref().map(|it| it.lane(|lanes| lanes[lane]));
            }
            let last = || driver.state.iter().map(|lanes| lanes[lane]).collect();
            let outcome = match is_finite {
                true => busy.follow([start, end], segment.as_ref(), &last, &mut reader),
                false => Err(diverged(start)),
            };
            outcome.map_err(|error| ensemble.blame(busy.index, error))?;
            rows += busy.sheet.newly_filled();
            if busy.next_time(reader.clock).is_none() {
                *slot = None;
            }
        }
        count(rows);
    }
}

fn first_rate(flow: &Flow, now: &Moment) -> State {
    let mut rate = now.state.clone();
    Machine::new(&flow.rate, 0.0, &[]).rate(0.0, &now.state, &mut rate);
    rate
}

struct Lane<'a> {
    index: usize,
    now: Moment,
    pace: Pace,
    sheet: Sheet<'a>,
}

impl Lane<'_> {
    fn next_time(&self, clock: Clock) -> Option<f64> {
        clock.time(self.sheet.filled as u64)
    }

    /// Takes in a step that ends in the state `last`. It has a `segment` if any row is within it.
    #[inline(never)]
    fn follow(
        &mut self,
        [start, end]: [f64; 2],
        segment: Option<&Segment<State>>,
        last: &dyn Fn() -> State,
        reader: &mut Reader,
    ) -> Result<(), Error> {
        self.pace.count(end, end - start)?;
        while let Some((segment, t)) =
            segment.zip(self.next_time(reader.clock)).filter(|it| it.1 <= end)
        {
            self.now.reach(t, segment.at(t));
            reader.read(&self.now, &mut self.sheet)?;
        }
        // A chart's state does not count whole turns, so the coordinates must keep up with it.
        if self.now.settings.mechanics().hooks.chart.is_some() && end > self.now.t {
            self.now.reach(end, last());
        }
        Ok(())
    }
}

struct Reader {
    gauge: Gauge,
    clock: Clock,
    row: Vec<f64>,
}

impl Reader {
    fn read(&mut self, now: &Moment, sheet: &mut Sheet) -> Result<(), Error> {
        self.row.clear();
        self.row.push(now.t);
        self.gauge.columns(now, &mut self.row);
        self.row
            .extend(self.gauge.energies(now).map(|[kinetic, potential, _]| kinetic + potential));
        // Adding zero turns −0 into 0.
        self.row.iter_mut().for_each(|value| *value += 0.0);
        sheet.push(&self.row);
        if self.row.iter().all(|it| it.is_finite()) { Ok(()) } else { Err(diverged(now.t)) }
    }
}
