//! The adaptive method on SIMD lanes, for any smooth system, with a tangent if exponents are wanted.

use std::f64::consts::PI;

use fearless_simd::{Simd, dispatch};
use huygens::integrate::Number;
use huygens::internal::dop853::{Accuracy, Driver, FIRST_STEP, Rate, Step};
use huygens::internal::{Lanewise, Segment};
use huygens_model::Machine;

use super::driver::{Cells, End, Kernel, drive};
use super::{Map, Measure};
use crate::Error;
use crate::chaos::tangents::{self, Tally};
use crate::lanes::Block;
use crate::model::motion::diverged;
use crate::model::{Moment, Pace, State, bottom};

pub fn fill(map: &Map, cells: Cells) -> Result<(), Error> {
    dispatch!(map.level, simd => drive(&mut Adaptive::new(simd, map), map, cells, fill))
}

struct Adaptive<'a, V: Simd> {
    map: &'a Map,
    equation: Machine<Block<V>>,
    driver: Driver<Block<V>, Vec<Block<V>>>,
    step: Step<Block<V>, Vec<Block<V>>>,
    accuracy: Accuracy,
    /// 1 in each lane that has been loaded, and has no rate yet.
    is_new: Block<V>,
    pace: Pace,
    books: Vec<(Pace, Tally)>,
}

impl<'a, V: Simd> Adaptive<'a, V> {
    #[inline(always)]
    fn new(simd: V, map: &'a Map) -> Self {
        let (zero, duration, flow) = (Block::splat(simd, 0.0), map.scene.duration(), &map.flow);
        let (tape, accuracy, parts) = match map.measure {
            Measure::Lyapunov => (
                flow.dynamics.rate_with_tangent(),
                tangents::accuracy(flow, map.tolerance, duration),
                2,
            ),
            _ => (flow.rate.clone(), flow.accuracy(map.tolerance), 1),
        };
        let state = vec![zero; parts * accuracy.motion];
        let driver = Driver::new(zero, state.clone(), state);
        let pace = Pace::for_run(duration).for_cost(tape.cost());
        Self {
            map,
            equation: Machine::new(&tape, zero, map.scene.settings.parameters()),
            step: Step::new(&driver),
            driver,
            accuracy,
            is_new: zero,
            pace,
            books: vec![(pace, Tally::new(1)); Self::LANES],
        }
    }

    /// Whether an angle came near enough to the top, between these coordinates, to have passed it.
    fn could_flip(&self, before: &[f64], after: &[f64], h: f64) -> bool {
        self.map.mechanics().angles.iter().any(|&angle| {
            // A cell that has not flipped is still within half a turn of the bottom that it began at.
            let (bottom, speed) = (bottom(before[angle]), angle + before.len() / 2);
            let furthest = (before[angle] - bottom).abs().max((after[angle] - bottom).abs());
            let stray = h * before[speed].abs().max(after[speed].abs());
            furthest + stray + 10.0 * self.map.tolerance.sqrt() + 0.01 >= PI
        })
    }

    /// Counts a lane's step, in which its tangent grew by `growth`, and says if its motion is over.
    fn account(&mut self, lane: usize, state: State, growth: f64) -> Option<End> {
        let (start, end, duration) =
            (self.step.start[lane], self.step.end[lane], self.map.scene.duration());
        let (pace, tally) = &mut self.books[lane];
        if !(growth.is_normal() && state.iter().all(|value| value.is_finite())) {
            return Some(End::Failed(diverged(start)));
        }
        if let Err(error) = pace.count(end, end - start) {
            return Some(End::Failed(error));
        }
        if self.map.measure != Measure::Lyapunov {
            return (end >= duration).then_some(End::Reached(state));
        }
        tally.add([start, end], &[growth], duration);
        (end >= duration).then(|| End::Measured(tally.exponent(0)))
    }
}

impl<V: Simd> Kernel for Adaptive<'_, V> {
    const LANES: usize = Block::<V>::LANES;

    #[inline(always)]
    fn load(&mut self, lane: usize, start: &Moment) {
        for &index in &self.map.varied {
            self.equation.parameter(index)[lane] = start.settings.values[index];
        }
        let Driver { t, state, next_step, size, .. } = &mut self.driver;
        for (lanes, value) in state.iter_mut().zip(tangents::frame(&start.state, 1)) {
            lanes[lane] = value;
        }
        (t[lane], next_step[lane]) = (0.0, FIRST_STEP);
        size[lane] = self.map.flow.least_size(start, self.map.tolerance);
        (self.books[lane], self.is_new[lane]) = ((self.pace, Tally::new(1)), 1.0);
    }

    #[inline(always)]
    fn step(&mut self, moments: &mut [Option<Moment>], ends: &mut Vec<(usize, End)>) {
        let (driver, size) = (&mut self.driver, self.accuracy.motion);
        if !self.is_new.is_zero() {
            // The other lanes keep their rates, which could differ in the last bit if worked out again.
            let (mut rate, zero) = (driver.rate.clone(), driver.t.constant(0.0));
            self.equation.rate(driver.t, &driver.state, &mut rate);
            for i in 0..rate.len() {
                driver.rate[i] = self.is_new.at_most(zero, driver.rate[i], rate[i]);
            }
            self.is_new = zero;
        }
        let accepted = driver.attempt(
            &mut self.equation,
            &self.accuracy,
            self.map.scene.duration(),
            &mut self.step,
        );
        let mut growth = [accepted.constant(1.0)];
        if driver.state.len() > size {
            tangents::orthonormalise(&mut driver.state[size..], &mut growth);
            for rate in &mut driver.rate[size..] {
                *rate = *rate / growth[0];
            }
        }
        let finds_flips = self.map.measure == Measure::FlipTime;
        let mut dense: Option<Segment<_, _>> = None;
        for (lane, now) in moments.iter_mut().enumerate() {
            let Some(now) = now.as_mut().filter(|_| accepted[lane] == 1.0) else { continue };
            let state: State = self.driver.state[..size].iter().map(|lanes| lanes[lane]).collect();
            let mut flip = None;
            if finds_flips || self.map.mechanics().has_chart() {
                let after = now.coordinates_of(&state);
                if finds_flips
                    && self.could_flip(
                        &now.coordinates,
                        &after,
                        self.step.end[lane] - self.step.start[lane],
                    )
                {
                    if dense.is_none() {
                        dense = Some(self.step.segment(&mut self.equation));
                    }
                    flip =
                        dense.as_ref().and_then(|it| now.find_flip(&it.lane(|lanes| lanes[lane])));
                }
                now.coordinates = after;
            }
            let end =
                flip.map(End::Measured).or_else(|| self.account(lane, state, growth[0][lane]));
            ends.extend(end.map(|end| (lane, end)));
        }
    }
}
