//! The adaptive method on SIMD lanes, for any smooth system.

use std::array::from_fn;
use std::f64::consts::PI;

use fearless_simd::{Simd, dispatch, f64x8};
use huygens::integrate::{Dynamics, Number};
use huygens::internal::dop853::{Attempt, FIRST_STEP, next_step, shortest_step};

use super::driver::{Cells, End, Kernel, drive};
use super::{Map, Measure};
use crate::Error;
use crate::lanes::Lanes;
use crate::motion::{Pace, diverged};
use crate::settings::Settings;
use crate::smooth::{Moment, Smooth, bottom};

/// Twice the width of AVX2, so that one half computes while the other waits for a result.
const LANES: usize = 8;

type Wide<V> = Lanes<V, f64x8<V>>;

pub fn fill<S: Smooth<D>, const D: usize>(map: &Map, cells: Cells) -> Result<(), Error> {
    dispatch!(map.level, simd => drive(&mut General::<_, S, D>::new(simd, map), map, cells))
}

struct General<V: Simd, S: Smooth<D>, const D: usize> {
    duration: f64,
    tolerance: f64,
    finds_flips: bool,
    settings: Settings<Wide<V>>,
    equation: S::Equation<Wide<V>>,
    /// Whether a lane has been loaded since `equation` was worked out.
    is_stale: bool,
    t: Wide<V>,
    h: Wide<V>,
    size: Wide<V>,
    state: [Wide<V>; D],
    rate: [Wide<V>; D],
    paces: [Pace; LANES],
}

impl<V: Simd, S: Smooth<D>, const D: usize> General<V, S, D> {
    #[inline(always)]
    fn new(simd: V, map: &Map) -> Self {
        let (zero, duration) = (Wide::splat(simd, 0.0), map.scene.duration());
        let settings = map.scene.settings.map(|value| zero.constant(value));
        Self {
            duration,
            tolerance: map.tolerance,
            finds_flips: map.measure == Measure::FlipTime,
            settings,
            equation: S::equation(&settings),
            is_stale: true,
            t: zero,
            h: zero,
            size: zero,
            state: [zero; D],
            rate: [zero; D],
            paces: [Pace::for_run(duration); LANES],
        }
    }

    /// Takes up a lane's step, which ends at `end`, and says if its motion is over.
    #[inline(always)]
    fn accept(
        &mut self,
        lane: usize,
        attempt: &Attempt<Wide<V>, D>,
        end: f64,
        now: &mut Moment<S, D>,
    ) -> Option<End<D>> {
        let (mut last, h) = ([0.0; D], attempt.h[lane]);
        for i in 0..D {
            last[i] = attempt.last[i][lane];
            (self.state[i][lane], self.rate[i][lane]) = (last[i], attempt.stages[12][i][lane]);
        }
        self.t[lane] = end;
        if !last.iter().all(|value| value.is_finite()) {
            return Some(End::Failed(diverged(end)));
        }
        if self.finds_flips || S::COUNTS_TURNS {
            let coordinates = now.coordinates_of(last);
            if self.finds_flips
                && let Some(time) = self.find_flip(lane, attempt, end, now, coordinates)
            {
                return Some(End::Measured(time));
            }
            now.coordinates = coordinates;
        }
        let paced = self.paces[lane].count(end, h);
        paced.err().map(End::Failed).or((end >= self.duration).then_some(End::Reached(last)))
    }

    /// Searches a step's dense output, if an angle came near enough to the top.
    fn find_flip(
        &self,
        lane: usize,
        attempt: &Attempt<Wide<V>, D>,
        end: f64,
        now: &Moment<S, D>,
        after: [f64; D],
    ) -> Option<f64> {
        let (before, h) = (now.coordinates, attempt.h[lane]);
        // A cell that has not flipped is still within half a turn of the bottom that it began at.
        let bottoms = before.map(bottom);
        let could_flip = |angle: usize| {
            let speed = before[angle + D / 2].abs().max(after[angle + D / 2].abs());
            let furthest =
                (before[angle] - bottoms[angle]).abs().max((after[angle] - bottoms[angle]).abs());
            furthest + h * speed + 10.0 * self.tolerance.sqrt() + 0.01 >= PI
        };
        if !(0..S::ANGLES).any(could_flip) {
            return None;
        }
        let scalar = |state: [Wide<V>; D]| state.map(|value| value[lane]);
        let (first, last) = (scalar(attempt.first), scalar(attempt.last));
        let stages = from_fn(|stage| scalar(attempt.stages[stage]));
        let step = Attempt { t: attempt.t[lane], h, first, last, stages };
        now.find_flip(&step.segment(&now.equation, end), bottoms)
    }
}

impl<V: Simd, S: Smooth<D>, const D: usize> Kernel<S, D> for General<V, S, D> {
    const LANES: usize = LANES;

    #[inline(always)]
    fn load(&mut self, lane: usize, start: &Moment<S, D>) {
        for (lanes, value) in self.settings.values.iter_mut().zip(start.settings.values) {
            lanes[lane] = value;
        }
        let rate = start.equation.rate(0.0, start.state);
        for i in 0..D {
            (self.state[i][lane], self.rate[i][lane]) = (start.state[i], rate[i]);
        }
        (self.t[lane], self.h[lane], self.size[lane]) = (0.0, FIRST_STEP, 0.0);
        self.paces[lane] = Pace::for_run(self.duration);
        self.is_stale = true;
    }

    #[inline(always)]
    fn step(&mut self, moments: &mut [Option<Moment<S, D>>], ends: &mut Vec<(usize, End<D>)>) {
        if std::mem::take(&mut self.is_stale) {
            self.equation = S::equation(&self.settings);
        }
        let shortest = shortest_step(self.t);
        let end = (self.t + self.h.larger(shortest)).smaller(self.t.constant(self.duration));
        let attempt = Attempt::new(&self.equation, self.t, end - self.t, self.state, self.rate);
        let size = attempt.size(self.size);
        let error = attempt.error(self.tolerance, size, S::Equation::<f64>::ANGLES);
        let tried = std::mem::replace(&mut self.h, next_step(attempt.h, error));
        for (lane, now) in moments.iter_mut().enumerate() {
            if let Some(now) = now
                && (error[lane] <= 1.0 || tried[lane] <= shortest[lane])
            {
                self.size[lane] = size[lane];
                ends.extend(self.accept(lane, &attempt, end[lane], now).map(|end| (lane, end)));
            }
        }
    }
}
