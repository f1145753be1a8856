//! Any model's Taylor series on SIMD lanes.
//!
//! A step is as long as keeps the last two terms within tolerance (Jorba and Zou, 2005). A series
//! cannot see a kink coming, as where a spring passes through no length, and would carry on down
//! the wrong branch. So each step is checked by its *defect*: the acceleration that it ended with
//! must be the one that the equations give there. A cell that fails goes to the adaptive method.

use std::f64::consts::PI;
use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use huygens::integrate::Number;
use huygens::internal::Lanewise;
use huygens::internal::dop853::{Accuracy, FIRST_STEP};
use huygens::internal::roots::first_rise;
use huygens_model::{Expansion, Recurrence};

use super::driver::{Cells, End, Kernel, drive};
use super::{Map, Measure, adaptive};
use crate::Error;
use crate::lanes::Block;
use crate::model::{Moment, Pace, bottom, past_the_top};

/// Errors add up over hundreds of steps, so each one gets a small share.
const SHARE: f64 = 0.125;
/// How far over its tolerance a step's defect may be.
const DEFECT: f64 = 100.0;
/// How much longer a step may be than the one before, in case the last terms vanish by chance.
const GROWTH: f64 = 4.0;

/// The quickest order, by measurement.
pub fn order(tolerance: f64) -> usize {
    if let Ok(order) = std::env::var("ORDER") {
        return order.parse().unwrap();
    }
    (1.2 * -libm::log10(SHARE * tolerance) + 3.0).max(6.0) as usize
}

pub fn fill(map: &Map, recurrence: &Arc<Recurrence>, cells: Cells) -> Result<(), Error> {
    dispatch!(map.level, simd => drive(&mut Taylor::new(simd, map, recurrence), map, cells, adaptive::fill))
}

struct Taylor<'a, V: Simd> {
    map: &'a Map,
    accuracy: Accuracy,
    /// Its unit of time is the duration, so a step is a share of that.
    expansion: Expansion<Block<V>>,
    t: Block<V>,
    state: Vec<Block<V>>,
    /// The largest variable so far, capped at 1.
    size: Block<V>,
    /// The latest step's length, and the accelerations that it ended with. It is 0 for a new cell.
    length: Block<V>,
    accelerations: Vec<Block<V>>,
    /// The bottom that each angle began at.
    bottoms: Vec<Block<V>>,
    pace: Pace,
    /// Each lane's pace, and how it has ended, which waits for its last step to be checked.
    books: Vec<(Pace, Option<End>)>,
}

impl<'a, V: Simd> Taylor<'a, V> {
    #[inline(always)]
    fn new(simd: V, map: &'a Map, recurrence: &Arc<Recurrence>) -> Self {
        let (zero, duration) = (Block::splat(simd, 0.0), map.scene.duration());
        let accuracy = map.flow.accuracy(SHARE * map.tolerance);
        let pace = Pace::for_run(duration).for_cost(map.flow.rate.cost());
        Self {
            map,
            accuracy,
            expansion: Expansion::new(recurrence, zero, map.scene.settings.parameters(), duration),
            t: zero,
            state: vec![zero; accuracy.motion],
            size: zero,
            length: zero,
            accelerations: vec![zero; accuracy.motion / 2],
            bottoms: vec![zero; accuracy.motion / 2],
            pace,
            books: (0..Self::LANES).map(|_| (pace, None)).collect(),
        }
    }

    /// The last step's defect as a share of what is allowed, and the longest step from here.
    #[inline(always)]
    fn judge(&mut self) -> (Block<V>, Block<V>) {
        let (n, order) = (self.accelerations.len(), self.expansion.series(0).len() - 1);
        let (zero, one) = (self.t.constant(0.0), self.t.constant(1.0));
        for i in 0..2 * n {
            self.size = self.state[i].abs().larger(self.size).smaller(one);
        }
        // Sums, unlike maxima, pass on a NaN.
        let (mut defect, mut last_terms) = (zero, [zero; 2]);
        for i in 0..2 * n {
            let series = self.expansion.series(i);
            let scale =
                if self.accuracy.is_angle(i) { self.size } else { self.size + self.state[i].abs() };
            let weight = one / (scale * self.accuracy.tolerance);
            last_terms[0] = last_terms[0] + series[order - 1].abs() * weight;
            last_terms[1] = last_terms[1] + series[order].abs() * weight;
            if i >= n {
                defect = defect + (series[1] - self.accelerations[i - n]).abs() * weight;
            }
        }
        let roots = [order - 1, order].map(|order| -1.0 / order as f64);
        let reach = last_terms[0].each(last_terms[1], |a, b| {
            rough_exp2((rough_log2(a) * roots[0]).min(rough_log2(b) * roots[1]))
        });
        let unsound = (last_terms[0] + last_terms[1]) * 0.0;
        (defect * self.length * (1.0 / (DEFECT * order as f64)) + unsound, reach)
    }

    /// Sums the series over the step.
    #[inline(always)]
    fn advance(&mut self) {
        let (n, s) = (self.accelerations.len(), self.length);
        for i in 0..n {
            let (position, speed) = (self.expansion.series(i), self.expansion.series(n + i));
            let order = position.len() - 1;
            let (mut place, mut pace, mut slope) = (position[order], speed[order], s.constant(0.0));
            for below in 1..order + 1 {
                slope = slope * s + pace;
                pace = pace * s + speed[order - below];
                place = place * s + position[order - below];
            }
            (self.state[i], self.state[n + i], self.accelerations[i]) = (place, pace, slope);
        }
    }

    /// A bound on how far any angle has been from its bottom within the step.
    #[inline(always)]
    fn furthest(&self) -> Block<V> {
        let (s, mut furthest) = (self.length, self.t.constant(0.0));
        for &angle in &self.map.mechanics().angles {
            // A polynomial strays from its chord by no more than its terms beyond the linear.
            let (series, bottom, mut bend) =
                (self.expansion.series(angle), self.bottoms[angle], s.constant(0.0));
            for below in 1..series.len() - 1 {
                bend = bend * s + series[series.len() - below].abs();
            }
            let ends = (series[0] - bottom).abs().larger((self.state[angle] - bottom).abs());
            furthest = furthest.larger(ends + bend * s * s);
        }
        furthest
    }

    /// The share of a lane's step after which an angle passes the top, if one does.
    #[inline(never)]
    fn find_flip(&self, lane: usize) -> Option<f64> {
        let flip = |&angle: &usize| {
            let terms: Vec<f64> =
                self.expansion.series(angle).iter().rev().map(|term| term[lane]).collect();
            first_rise(|share| {
                let s = share * self.length[lane];
                past_the_top(
                    terms.iter().fold(0.0, |sum, term| sum * s + term) - self.bottoms[angle][lane],
                )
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
            self.expansion.machine.parameter(index)[lane] = start.settings.values[index];
        }
        for i in 0..self.state.len() {
            self.state[i][lane] = start.state[i];
        }
        for i in 0..self.bottoms.len() {
            (self.bottoms[i][lane], self.accelerations[i][lane]) = (bottom(start.state[i]), 0.0);
        }
        (self.t[lane], self.length[lane]) = (0.0, 0.0);
        self.size[lane] = self.map.flow.least_size(start, self.map.tolerance).max(1e-20);
        self.books[lane] = (self.pace, None);
    }

    #[inline(always)]
    fn step(&mut self, moments: &mut [Option<Moment>], ends: &mut Vec<(usize, End)>) {
        let (duration, start, zero) = (self.map.scene.duration(), self.t, self.t.constant(0.0));
        self.expansion.expand(start, &self.state);
        let (defect, reach) = self.judge();
        let longest = self.length.at_most(
            zero,
            zero + GROWTH * FIRST_STEP,
            self.length * (GROWTH * duration),
        );
        let h = (reach * duration).smaller(longest).smaller(zero + self.accuracy.longest_step);
        self.t = (start + h).smaller(zero + duration);
        self.length = (self.t - start) / (zero + duration);
        self.advance();
        let furthest = if self.map.measure == Measure::FlipTime { self.furthest() } else { zero };
        for lane in 0..Self::LANES {
            let (t, (pace, end)) = (self.t[lane], &mut self.books[lane]);
            if moments[lane].is_none() {
                continue;
            } else if defect[lane].is_nan()
                || defect[lane] > 1.0
                || pace.count(t, t - start[lane]).is_err()
            {
                ends.push((lane, End::Declined));
            } else if let Some(end) = end.take() {
                ends.push((lane, end));
            } else if let Some(share) =
                (furthest[lane] >= PI).then(|| self.find_flip(lane)).flatten()
            {
                self.books[lane].1 = Some(End::Measured(start[lane] + share * (t - start[lane])));
            } else if t >= duration {
                self.books[lane].1 =
                    Some(End::Reached(self.state.iter().map(|it| it[lane]).collect()));
            }
        }
    }
}

/// A float's bits, read as an integer, go up by this much when it doubles.
const OCTAVE: f64 = (1_u64 << 52) as f64;

/// log₂ x to within 0.09, by joining the powers of two with straight lines.
#[inline(always)]
fn rough_log2(x: f64) -> f64 {
    x.to_bits().cast_signed() as f64 / OCTAVE - 1023.0
}

/// 2ˣ to within 0.4 %: those lines, less a parabola that takes out their bulge.
#[inline(always)]
fn rough_exp2(x: f64) -> f64 {
    let level = x + 1023.0;
    let along = level - f64::from(level as i32);
    f64::from_bits((((level - 0.34 * (along - along * along)) * OCTAVE) as i64).cast_unsigned())
}
