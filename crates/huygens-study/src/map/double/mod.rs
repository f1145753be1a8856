//! The double pendulum's tuned kernel: Taylor series, in two precisions.
//!
//! The work of a series grows with the square of its order, but its high terms are tiny: those
//! below a millionth of the first need only six digits. So the low orders are computed in `f64`,
//! and the high ones, which are most of the work, in `f32`, with twice the lanes to a
//! vector. Both round by IEEE 754 everywhere, so the bits are still the same on every CPU.
//!
//! The hot loops count plainly, because the web's size-optimised build does not inline adaptors.

mod group;
mod lanes;
mod plan;
mod series;

use std::f64::consts::PI;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use huygens::integrate::Number;
use huygens::internal::roots::first_rise;

use self::group::{Group, Head, Step, Sums};
use self::lanes::{OCTAVE, power_of_two};
pub use self::plan::Plan;
use self::plan::condition;
use self::series::{MAX_ORDER, Series};
use super::feed::{Cells, End, Feed};
use super::{Map, Measure};
use crate::model::{Moment, Pace, bottom};
use crate::{Error, stop};

/// Vectors of `f32` in flight, so that one computes while another waits for a result.
const TAILS: usize = 2;
const HEADS: usize = 2 * TAILS;
const MOST_LANES: usize = 8 * HEADS;

/// Steps between checks that a lane is neither stuck nor NaN.
const CHECK_INTERVAL: u32 = 4096;

/// 1/n.
const RECIPROCAL: [f64; MAX_ORDER + 2] = {
    let (mut table, mut n) = ([0.0; MAX_ORDER + 2], 1);
    while n < table.len() {
        table[n] = 1.0 / n as f64;
        n += 1;
    }
    table
};

pub fn fill(map: &Map, plan: Plan, cells: Cells) -> Result<(), Error> {
    dispatch!(map.level, simd => Taylor::new(simd, map, plan).drive(Feed::new(map, cells)))
}

struct Taylor<V: Simd> {
    simd: V,
    plan: Plan,
    duration: f64,
    finds_flips: bool,
    groups: [Group<V>; HEADS],
    heads: [Series<V::f64s>; HEADS],
    tails: [Series<V::f32s>; TAILS],
    steps: u32,
    /// Each lane's pace, and its time at the last check.
    paces: [(Pace, Option<f64>); MOST_LANES],
}

impl<V: Simd> Taylor<V> {
    #[inline(always)]
    fn new(simd: V, map: &Map, plan: Plan) -> Self {
        let (zero, one) = (Head::splat(simd, 0.0), Head::splat(simd, 1.0));
        let idle = Group {
            angles: [zero; 2],
            speeds: [zero; 2],
            t: zero,
            unit: zero,
            longest_unit: zero,
            tolerance: one,
            inertia: [one; 2],
            least_determinant: one,
            torque: [zero; 2],
            step: Step { start: zero, length: zero, angles: [zero; 2], furthest: [zero; 2] },
        };
        Self {
            simd,
            plan,
            duration: map.scene.duration(),
            finds_flips: map.measure == Measure::FlipTime,
            groups: [idle; HEADS],
            heads: [Series::filled(zero.0); HEADS],
            tails: [Series::filled(V::f32s::splat(simd, 0.0)); TAILS],
            steps: 0,
            paces: [(Pace::for_run(map.scene.duration()), None); MOST_LANES],
        }
    }

    /// Works out every lane's series.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn expand(&mut self) {
        let Plan { order, split, .. } = self.plan;
        for i in 0..HEADS {
            self.groups[i].begin(&mut self.heads[i]);
        }
        for n in 1..split + 1 {
            for i in 0..HEADS {
                self.heads[i].extend(
                    n,
                    V::f64s::splat(self.simd, RECIPROCAL[n]),
                    V::f64s::splat(self.simd, 0.0),
                );
            }
        }
        for pair in 0..TAILS {
            let (tail, low, high) =
                (&mut self.tails[pair], &self.heads[2 * pair], &self.heads[2 * pair + 1]);
            for i in 0..series::CONSTANTS {
                tail.constants[i] = low.constants[i].narrow(high.constants[i]);
            }
            for n in 0..split + 1 {
                for i in 0..series::SERIES {
                    tail.terms[n][i] = low.terms[n][i].narrow(high.terms[n][i]);
                }
            }
        }
        for n in split + 1..order + 1 {
            for i in 0..TAILS {
                self.tails[i].extend(
                    n,
                    V::f32s::splat(self.simd, RECIPROCAL[n] as f32),
                    V::f32s::splat(self.simd, 0.0),
                );
            }
        }
    }

    /// The longest step, in each lane's unit, that keeps the last two terms within tolerance.
    #[inline(always)]
    fn reach(&self, pair: usize) -> V::f32s {
        let tolerance =
            self.groups[2 * pair].tolerance.0.narrow(self.groups[2 * pair + 1].tolerance.0);
        let mut exponent = V::f32s::splat(self.simd, 2.0 * OCTAVE);
        for n in self.plan.order - 1..self.plan.order + 1 {
            let [w1, w2, ..] = self.tails[pair].terms[n];
            let ratio = tolerance.bitcast::<V::i32s>() - (w1.abs() + w2.abs()).bitcast::<V::i32s>();
            exponent = exponent.min(ratio.to_float::<V::f32s>() * RECIPROCAL[n + 1] as f32);
        }
        power_of_two::<V>(exponent)
    }

    /// Sums a pair of groups' series over steps of `reach`, or to the end of the duration.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn advance(&mut self, pair: usize, reach: V::f32s) {
        let (Plan { order, split, .. }, bounds) = (self.plan, self.finds_flips);
        let (low, high) = reach.widen();
        let low = self.groups[2 * pair].set_out(low, self.duration);
        let length = low.narrow(self.groups[2 * pair + 1].set_out(high, self.duration));

        let zero = V::f32s::splat(self.simd, 0.0);
        let mut upper = Sums { speed: zero, angle: zero, bend: zero };
        let mut lower = upper;
        for below in 0..order - split {
            let (terms, reciprocal) =
                (&self.tails[pair].terms[order - below], RECIPROCAL[order - below + 1] as f32);
            upper.add(terms[0], reciprocal, length, bounds);
            lower.add(terms[1], reciprocal, length, bounds);
        }
        for half in 0..2 {
            let (group, head) = (&mut self.groups[2 * pair + half], &self.heads[2 * pair + half]);
            let (mut upper, mut lower) = (widen::<V>(upper, half), widen::<V>(lower, half));
            for below in 0..split {
                let (terms, reciprocal) =
                    (&head.terms[split - below], RECIPROCAL[split - below + 1]);
                upper.add(terms[0], reciprocal, group.step.length.0, bounds);
                lower.add(terms[1], reciprocal, group.step.length.0, bounds);
            }
            group.arrive(upper, lower);
        }
    }

    /// The time within a lane's step at which an arm passes the top, if one does.
    #[inline(never)]
    fn find_flip(&self, lane: usize) -> Option<f64> {
        let Group { step, t, .. } = &self.groups[lane / V::f64s::LEN];
        let (Plan { order, split, .. }, slot) = (self.plan, lane % V::f64s::LEN);
        let flip = |arm: usize| {
            let mut terms = [0.0; MAX_ORDER + 1];
            for n in 0..=order {
                let head = self.heads[lane / V::f64s::LEN].terms[n][arm][slot];
                let tail = self.tails[lane / V::f32s::LEN].terms[n][arm][lane % V::f32s::LEN];
                terms[n] = if n <= split { head } else { tail.into() } * RECIPROCAL[n + 1];
            }
            first_rise(|share| {
                let s = share * step.length[slot];
                let turned = terms[..=order].iter().rev().fold(0.0, |sum, term| (sum + term) * s);
                // An angle that starts at π has yet to pass it.
                (step.angles[arm][slot] + turned).abs() - PI.next_up()
            })
        };
        let near = (0..2).filter(|&arm| step.furthest[arm][slot] >= PI);
        let share = near.filter_map(flip).min_by(f64::total_cmp)?;
        Some(step.start[slot] + share * (t[slot] - step.start[slot]))
    }

    /// How a busy lane's motion has ended, if it has.
    #[inline(always)]
    fn end(&mut self, lane: usize, moment: &mut Moment) -> Option<End> {
        let (group, slot) = (&self.groups[lane / V::f64s::LEN], lane % V::f64s::LEN);
        let ([angle1, angle2], [speed1, speed2]) = (&group.angles, &group.speeds);
        let (t, state) = (group.t[slot], [angle1[slot], angle2[slot], speed1[slot], speed2[slot]]);
        if !state.iter().all(|value| value.is_finite()) {
            return Some(End::Failed(group.step.start[slot]));
        }
        if self.finds_flips
            && let Some(time) = self.find_flip(lane)
        {
            return Some(End::Measured(time));
        }
        let (pace, checked) = &mut self.paces[lane];
        if self.steps == 0
            && let Some(before) = checked.replace(t)
            && pace.count(t, t - before, CHECK_INTERVAL.into()).is_err()
        {
            return Some(End::Measured(Map::LOST));
        }
        (t >= self.duration).then(|| moment.reach(t, state[..].into())).map(|()| End::Reached)
    }
}

/// The sums of one half of the lanes, in `f64`.
#[inline(always)]
fn widen<V: Simd>(sums: Sums<V::f32s>, half: usize) -> Sums<V::f64s> {
    let (speed, angle, bend) = (sums.speed.widen(), sums.angle.widen(), sums.bend.widen());
    match half {
        0 => Sums { speed: speed.0, angle: angle.0, bend: bend.0 },
        _ => Sums { speed: speed.1, angle: angle.1, bend: bend.1 },
    }
}

impl<V: Simd> Taylor<V> {
    /// Refills each lane as it ends.
    #[inline(always)]
    fn drive(&mut self, mut feed: Feed) -> Result<(), Error> {
        let lanes = V::f64s::LEN * HEADS;
        let (mut cells, mut ends) =
            (Vec::from_iter((0..lanes).map(|_| None)), Vec::with_capacity(lanes));
        let mut idle: Vec<usize> = (0..lanes).rev().collect();
        loop {
            while let Some(&lane) = idle.last()
                && let Some(cell) = feed.next()?
            {
                self.load(lane, &cell.0);
                cells[lane] = Some(cell);
                idle.pop();
            }
            if idle.len() == lanes {
                return Ok(());
            }
            while ends.is_empty() {
                stop::check()?;
                self.step(&mut cells, &mut ends);
            }
            for (lane, end) in ends.drain(..) {
                cells[lane]
                    .take()
                    .into_iter()
                    .for_each(|(last, place)| *place = feed.value(&last, end));
                idle.push(lane);
            }
        }
    }

    #[inline(always)]
    fn load(&mut self, lane: usize, start: &Moment) {
        let Some(double) = start.settings.mechanics().theory.double else { return };
        let (group, slot, double) =
            (&mut self.groups[lane / V::f64s::LEN], lane % V::f64s::LEN, &double(&start.settings));
        let coupling = double.coupling;
        let fastest = if double.torque[0] > 0.0 { double.normal_modes()[1] } else { 0.0 };
        let mut size: f64 = 1e-20;
        for arm in 0..2 {
            let (angle, speed) = (start.state[arm], start.state[arm + 2]);
            group.angles[arm][slot] = if self.finds_flips { angle - bottom(angle) } else { angle };
            group.speeds[arm][slot] = speed;
            group.inertia[arm][slot] = double.inertia[arm] / coupling;
            group.torque[arm][slot] = double.torque[arm] / coupling;
            size = size.max(angle.abs()).max(speed.abs() / fastest);
        }
        group.least_determinant[slot] = double.least_determinant / coupling / coupling;
        // The first unit need only be near enough to the first step for `f32` to hold the terms.
        let spin = (start.state[2].abs() + start.state[3].abs()) * condition(double).sqrt();
        let levers = (double.length[0] / double.length[1]).max(1.0);
        group.unit[slot] = (0.25 / (fastest + spin * levers)).min(self.duration);
        group.longest_unit[slot] = (4.0 / fastest).min(self.duration);
        (group.t[slot], group.tolerance[slot]) = (0.0, self.plan.tolerance * size.min(1.0));
        self.paces[lane] = (Pace::for_run(self.duration), None);
    }

    /// Steps every lane, and reports those that end. An idle lane holds any numbers at all.
    #[inline(always)]
    fn step(&mut self, cells: &mut [Option<(Moment, &mut f64)>], ends: &mut Vec<(usize, End)>) {
        self.steps = (self.steps + 1) % CHECK_INTERVAL;
        self.expand();
        for pair in 0..TAILS {
            self.advance(pair, self.reach(pair));
            for half in 0..2 {
                let Group { step, t, .. } = &self.groups[2 * pair + half];
                let mut of_note = t.0.simd_ge(self.duration);
                if self.finds_flips {
                    of_note |= step.furthest[0].larger(step.furthest[1]).0.simd_ge(PI);
                }
                let mut slots =
                    if self.steps == 0 { (1 << V::f64s::LEN) - 1 } else { of_note.to_bitmask() };
                while slots != 0 {
                    let lane = (2 * pair + half) * V::f64s::LEN + slots.trailing_zeros() as usize;
                    slots &= slots - 1;
                    if let Some((moment, _)) = &mut cells[lane] {
                        ends.extend(self.end(lane, moment).map(|end| (lane, end)));
                    }
                }
            }
        }
    }
}
