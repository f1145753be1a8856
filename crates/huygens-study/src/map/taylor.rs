//! Any model's Taylor series on SIMD lanes.
//!
//! A step is as long as keeps the last two terms within tolerance (Jorba and Zou, 2005). The high
//! orders are most of the work but need few digits, so they are computed in `f32`, with time in
//! units of the last step to keep them in range.
//!
//! That could fail for a model of extreme size or condition. And a series cannot see a kink coming,
//! as where a spring passes through no length. So each step is checked by its *defect*: the
//! acceleration that it ends with must be the one that the equations give there, in `f64`. A cell
//! that fails the check goes to the adaptive method.

use std::f64::consts::PI;

use fearless_simd::{Simd, dispatch};
use huygens::integrate::Number;
use huygens::internal::dop853::{Accuracy, FIRST_STEP};
use huygens::internal::roots::first_rise;
use huygens_model::{Machine, Recurrence, Series, Term};

use super::driver::{Cells, End, Kernel, drive};
use super::{Map, Measure, adaptive};
use crate::Error;
use crate::lanes::{Block, Narrow};
use crate::model::{Moment, Pace, bottom, past_the_top};

/// Errors add up over hundreds of steps, so each one gets a small share.
const SHARE: f64 = 0.125;
/// How far over its tolerance a step's defect may be.
const DEFECT: f64 = 32.0;
/// How many times a step may double over the one before, in case the last terms vanish by chance.
const GROWTH: f32 = 2.0;
/// The digits of the result that are left to `f32`.
const NARROW_DIGITS: f64 = 6.5;

pub fn fill(map: &Map, recurrence: &Recurrence, cells: Cells) -> Result<(), Error> {
    dispatch!(map.level, simd => drive(&mut Taylor::new(simd, map, recurrence), map, cells, adaptive::fill))
}

struct Taylor<'a, V: Simd> {
    map: &'a Map,
    accuracy: Accuracy,
    pace: Pace,
    /// The highest order, and the highest in `f64`.
    order: usize,
    split: usize,
    machine: Machine<Block<V>>,
    head: Series<'a, Block<V>>,
    tail: Series<'a, Narrow<V>>,
    t: Block<V>,
    state: Vec<Block<V>>,
    /// The largest variable so far, capped at 1.
    size: Block<V>,
    credit: Block<V>,
    /// The series' unit of time.
    unit: Block<V>,
    /// The latest step's length, and the accelerations that it ended with. It is 0 for a new cell.
    h: Block<V>,
    accelerations: Vec<Block<V>>,
    /// The bottom that each angle began at, and how far from it the latest step began.
    bottoms: Vec<Block<V>>,
    offsets: Vec<Block<V>>,
    /// A bit for each lane that has a cell, and for each whose end waits for its last step's check.
    busy: u64,
    ending: u64,
    ends: Vec<End>,
}

/// Horner's sums for a speed's series: its value, its slope, its integral, and a bound on that.
#[derive(Clone, Copy)]
struct Sums<N> {
    speed: N,
    slope: N,
    distance: N,
    bend: N,
}

impl<N: Term> Sums<N> {
    /// Takes in the next lower term, whose magnitude is `size`.
    #[inline(always)]
    fn add(&mut self, term: N, size: N, order: usize, s: N) {
        let reciprocal = 1.0 / (order + 1) as f64;
        self.slope = self.slope * s + self.speed;
        self.speed = self.speed * s + term;
        self.distance = self.distance * s + term * reciprocal;
        self.bend = self.bend * s + size * reciprocal;
    }
}

impl<'a, V: Simd> Taylor<'a, V> {
    #[inline(always)]
    fn new(simd: V, map: &'a Map, recurrence: &'a Recurrence) -> Self {
        let (zero, accuracy) = (Block::splat(simd, 0.0), map.flow.accuracy(SHARE * map.tolerance));
        // The quickest order by measurement. Terms shrink evenly down to the tolerance.
        let digits = -libm::log10(accuracy.tolerance);
        let order = (1.2 * digits + 5.0).max(6.0) as usize;
        let split =
            ((order as f64 * (1.0 - NARROW_DIGITS / digits)).ceil() as usize).clamp(1, order - 2);
        Self {
            map,
            accuracy,
            pace: Pace::for_run(map.scene.duration()).for_cost(map.flow.rate.cost()),
            order,
            split,
            machine: Machine::new(recurrence.tape(), zero, map.scene.settings.parameters()),
            head: Series::new(recurrence, split, zero),
            tail: Series::new(recurrence, order, zero.into()),
            t: zero,
            state: vec![zero; accuracy.motion],
            size: zero,
            credit: zero,
            unit: zero,
            h: zero,
            accelerations: vec![zero; accuracy.motion / 2],
            bottoms: vec![zero; accuracy.motion / 2],
            offsets: vec![zero; accuracy.motion / 2],
            busy: 0,
            ending: 0,
            ends: (0..Self::LANES).map(|_| End::Declined).collect(),
        }
    }

    #[inline(always)]
    fn expand(&mut self) {
        self.machine.run(self.t, &self.state);
        self.head.begin(&self.machine);
        for order in 1..self.split + 1 {
            self.head.extend(order, self.unit);
        }
        self.tail.take_over(&self.head, self.split);
        let unit = self.unit.into();
        for order in self.split + 1..self.order + 1 {
            self.tail.extend(order, unit);
        }
    }

    /// The last step's defect as a share of what is allowed, and the longest step from here, in units.
    #[inline(always)]
    fn judge(&mut self, per_unit: Block<V>) -> (Block<V>, Block<V>) {
        let (n, order, tolerance) = (self.accelerations.len(), self.order, self.accuracy.tolerance);
        let (zero, one) = (self.t.constant(0.0), self.t.constant(1.0));
        for i in 0..2 * n {
            self.size = self.state[i].abs().larger(self.size).smaller(one);
        }
        // Sums, unlike maxima, pass on a NaN.
        let (mut defect, mut last_terms) = (zero, [Narrow::from(zero); 2]);
        for i in 0..n {
            let place =
                if self.accuracy.is_angle(i) { self.size } else { self.size + self.state[i].abs() };
            let pace = self.size + self.state[n + i].abs();
            // An error in a speed's term is one in its coordinate's too.
            let weight =
                (place + pace * self.unit * (1.0 / order as f64)) / (place * pace * tolerance);
            defect =
                defect + (self.head.term(i, 1) * per_unit - self.accelerations[i]).abs() * weight;
            let weight = Narrow::from(weight);
            last_terms[0] = last_terms[0] + self.tail.term(i, order - 1).abs() * weight;
            last_terms[1] = last_terms[1] + self.tail.term(i, order).abs() * weight;
        }
        let reach = last_terms[0].inverse_root(order - 1, GROWTH).widen();
        let reach = reach.smaller(last_terms[1].inverse_root(order, GROWTH).widen());
        // Near the last digit, a defect is mostly rounding.
        let allowed = DEFECT * order as f64 * (1.0 + 1e-15 / tolerance);
        (defect * self.h * (1.0 / allowed) + (last_terms[0] + last_terms[1]).widen() * 0.0, reach)
    }

    /// Sums the series over `s` units. Returns a bound on how far an angle was from its bottom.
    #[inline(always)]
    fn advance(&mut self, s: Block<V>, per_unit: Block<V>) -> Block<V> {
        let (n, narrow_s, mut furthest) =
            (self.accelerations.len(), Narrow::from(s), s.constant(0.0));
        for i in 0..n {
            let zero = Narrow::from(s.constant(0.0));
            let mut sums = Sums { speed: zero, slope: zero, distance: zero, bend: zero };
            for below in 0..self.order - self.split {
                let term = self.tail.term(i, self.order - below);
                sums.add(term, term.abs(), self.order - below, narrow_s);
            }
            let Sums { speed, slope, distance, bend } = sums;
            let mut sums = Sums {
                speed: speed.widen(),
                slope: slope.widen(),
                distance: distance.widen(),
                bend: bend.widen(),
            };
            for below in 0..self.split {
                let term = self.head.term(i, self.split - below);
                sums.add(term, term.abs(), self.split - below, s);
            }
            let (before, speed) = (self.state[i], self.state[n + i]);
            self.state[i] = before + (speed + sums.distance * s) * self.h;
            self.state[n + i] = speed + sums.speed * s;
            self.accelerations[i] = (sums.slope * s + sums.speed) * per_unit;
            if self.map.measure == Measure::FlipTime && self.accuracy.is_angle(i) {
                self.offsets[i] = before - self.bottoms[i];
                // A polynomial strays from its chord by no more than its terms beyond the linear.
                let ends = self.offsets[i].abs().larger((self.state[i] - self.bottoms[i]).abs());
                furthest = furthest.larger(ends + sums.bend * s * self.h);
            }
        }
        furthest
    }

    /// The share of a lane's step of `s` units after which an angle passes the top, if one does.
    #[inline(never)]
    fn find_flip(&self, lane: usize, s: f64) -> Option<f64> {
        let flip = |&angle: &usize| {
            let term = |order: usize| match order {
                _ if order <= self.split => self.head.term(angle, order)[lane],
                _ => self.tail.term(angle, order).lane(lane),
            };
            let terms: Vec<f64> =
                (0..=self.order).rev().map(|order| term(order) / (order + 1) as f64).collect();
            let before = self.offsets[angle][lane];
            first_rise(|share| {
                let mean_speed = terms.iter().fold(0.0, |sum, term| sum * (share * s) + term);
                past_the_top(before + mean_speed * share * self.h[lane])
            })
        };
        self.map.mechanics().angles.iter().filter_map(flip).min_by(f64::total_cmp)
    }
}

impl<V: Simd> Kernel for Taylor<'_, V> {
    const LANES: usize = Block::<V>::LANES;

    #[inline(always)]
    fn load(&mut self, lane: usize, start: &Moment) {
        for &index in &self.map.varied {
            self.machine.parameter(index)[lane] = start.settings.values[index];
        }
        for i in 0..self.state.len() {
            self.state[i][lane] = start.state[i];
        }
        for i in 0..self.bottoms.len() {
            (self.bottoms[i][lane], self.accelerations[i][lane]) = (bottom(start.state[i]), 0.0);
        }
        (self.t[lane], self.h[lane], self.credit[lane]) = (0.0, 0.0, Pace::BURST);
        self.unit[lane] = (2.0 * FIRST_STEP).min(self.map.scene.duration());
        self.size[lane] = 1e-20;
        self.busy |= 1 << lane;
    }

    #[inline(always)]
    fn step(&mut self, _: &mut [Option<Moment>], ends: &mut Vec<(usize, End)>) {
        let (duration, start) = (self.map.scene.duration(), self.t);
        self.expand();
        let per_unit = start.constant(1.0) / self.unit;
        let (defect, reach) = self.judge(per_unit);
        self.unit =
            (reach * self.unit).smaller(start.constant(self.accuracy.longest_step.min(duration)));
        self.t = (start + self.unit).smaller(start.constant(duration));
        self.h = self.t - start;
        self.credit = self.pace.credit_after(self.credit, self.h);
        let s = self.h * per_unit;
        let may_flip = !self.advance(s, per_unit).lanes_below(PI);
        let unsound = !defect.lanes_below(1.0) | self.credit.lanes_below(0.0);
        let mut of_note =
            self.busy & (unsound | self.ending | may_flip | !self.t.lanes_below(duration));
        while of_note != 0 {
            let lane = of_note.trailing_zeros() as usize;
            let bit = 1 << lane;
            of_note ^= bit;
            if (unsound | self.ending) & bit != 0 {
                let end = std::mem::replace(&mut self.ends[lane], End::Declined);
                ends.push((lane, if unsound & bit != 0 { End::Declined } else { end }));
                (self.busy, self.ending) = (self.busy & !bit, self.ending & !bit);
            } else if let Some(share) =
                (may_flip & bit != 0).then(|| self.find_flip(lane, s[lane])).flatten()
            {
                (self.ends[lane], self.ending) =
                    (End::Measured(start[lane] + share * self.h[lane]), self.ending | bit);
            } else if self.t[lane] >= duration {
                (self.ends[lane], self.ending) = (
                    End::Reached(self.state.iter().map(|it| it[lane]).collect()),
                    self.ending | bit,
                );
            }
        }
    }
}
