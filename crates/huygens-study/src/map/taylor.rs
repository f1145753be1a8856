//! The double pendulum's tuned kernel: Taylor series, in two precisions.
//!
//! The work of a series grows with the square of its order, but its high terms are tiny: those
//! below a millionth of the first need only six digits. So the low orders are computed in `f64`,
//! four lanes to a vector, and the high ones, which are most of the work, in `f32`, eight to a
//! vector. Both round by IEEE 754 everywhere, so the bits are still the same on every CPU.

use std::f64::consts::PI;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, f64x4, i32x8};
use huygens::integrate::Number;
use huygens::internal::{Double, roots::first_rise};

use super::driver::{Cells, End, Kernel, drive};
use super::series::{self, MAX_ORDER, Series};
use super::{Map, Measure, general};
use crate::Error;
use crate::lanes::Lanes;
use crate::motion::{Pace, diverged};
use crate::smooth::{Moment, Smooth, bottom, past_the_top};

/// Vectors of `f32` in flight, so that one computes while another waits for a result.
const TAILS: usize = 2;
const HEADS: usize = 2 * TAILS;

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

type Four<V> = Lanes<V, f64x4<V>>;

pub fn fill_double<S>(map: &Map, cells: Cells) -> Result<(), Error>
where
    S: Smooth<4, Equation<f64> = Double<f64>>,
{
    let mut worst: f64 = 1.0;
    for corner in map.corners() {
        worst = worst.max(condition(&S::equation(&map.settings(corner)?)));
    }
    match Plan::new(map.tolerance, worst) {
        Some(plan) => {
            dispatch!(map.level, simd => drive::<_, S, 4>(&mut Taylor::new(simd, map, plan), map, cells))
        }
        None => general::fill::<S, 4>(map, cells),
    }
}

/// How much solving for the accelerations can magnify a rounding error.
fn condition(double: &Double<f64>) -> f64 {
    let [upper, lower] = double.inertia;
    let imbalance = (upper / lower).max(lower / upper);
    if imbalance < 1e16 { upper * lower / double.least_determinant } else { f64::INFINITY }
}

/// The shape of the series, which is the same for every cell of a map.
#[derive(Clone, Copy)]
struct Plan {
    order: usize,
    /// The highest order computed in `f64`.
    split: usize,
    /// The size allowed for the last terms.
    tolerance: f64,
}

impl Plan {
    /// `None` for a pendulum so lopsided that `f32` would not hold its terms.
    fn new(tolerance: f64, condition: f64) -> Option<Self> {
        // Errors add up over hundreds of steps, so each one gets a small share.
        let tolerance = 0.125 * tolerance;
        let digits = -libm::log10(tolerance);
        // The fastest order by measurement; two either way cost a few percent.
        let order = ((1.2 * digits + 3.0) as usize).clamp(6, MAX_ORDER);
        // Terms shrink evenly down to the tolerance, and `f32` can take over for the last digits.
        let spare_digits = 7.0 - libm::log10(condition);
        let split =
            ((order as f64 * (1.0 - spare_digits / digits)).ceil() as usize).clamp(1, order - 2);
        (spare_digits > 1.0).then_some(Self { order, split, tolerance })
    }
}

/// Four pendulums.
#[derive(Clone, Copy)]
struct Group<V: Simd> {
    /// Angles, less the whole turns that they began with if flips are being sought.
    angles: [Four<V>; 2],
    speeds: [Four<V>; 2],
    t: Four<V>,
    /// The unit of time for the next series: the last step. It keeps every term within `f32`.
    unit: Four<V>,
    longest_unit: Four<V>,
    /// The size allowed for the last terms, which is less for a small swing.
    tolerance: Four<V>,
    /// A, B, AB − C², G₁ and G₂, in units of C.
    inertia: [Four<V>; 2],
    least_determinant: Four<V>,
    torque: [Four<V>; 2],
}

struct Taylor<V: Simd> {
    simd: V,
    plan: Plan,
    duration: f64,
    finds_flips: bool,
    groups: [Group<V>; HEADS],
    heads: [Series<f64x4<V>>; HEADS],
    tails: [Series<f32x8<V>>; TAILS],
    steps: u32,
    /// Each lane's pace, and its time at the last check.
    paces: [(Pace, Option<f64>); 4 * HEADS],
}

impl<V: Simd> Taylor<V> {
    #[inline(always)]
    fn new(simd: V, map: &Map, plan: Plan) -> Self {
        let (zero, one) = (Four::splat(simd, 0.0), Four::splat(simd, 1.0));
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
        };
        Self {
            simd,
            plan,
            duration: map.scene.duration(),
            finds_flips: map.measure == Measure::FlipTime,
            groups: [idle; HEADS],
            heads: [Series::filled(zero.0); HEADS],
            tails: [Series::filled(f32x8::splat(simd, 0.0)); TAILS],
            steps: 0,
            paces: [(Pace::for_run(map.scene.duration()), None); 4 * HEADS],
        }
    }

    /// Works out every lane's series.
    #[inline(always)]
    fn expand(&mut self) {
        let Plan { order, split, .. } = self.plan;
        for (group, head) in self.groups.iter().zip(&mut self.heads) {
            group.begin(head);
        }
        for n in 1..=split {
            for head in &mut self.heads {
                head.extend(
                    n,
                    f64x4::splat(self.simd, RECIPROCAL[n]),
                    f64x4::splat(self.simd, 0.0),
                );
            }
        }
        for (tail, [low, high]) in self.tails.iter_mut().zip(self.heads.as_chunks().0) {
            for i in 0..series::CONSTANTS {
                tail.constants[i] = low.constants[i].narrow(high.constants[i]);
            }
            for n in 0..=split {
                for i in 0..series::SERIES {
                    tail.terms[n][i] = low.terms[n][i].narrow(high.terms[n][i]);
                }
            }
        }
        for n in split + 1..=order {
            for tail in &mut self.tails {
                tail.extend(
                    n,
                    f32x8::splat(self.simd, RECIPROCAL[n] as f32),
                    f32x8::splat(self.simd, 0.0),
                );
            }
        }
    }

    /// The longest step, in each lane's unit, that keeps the last two terms within tolerance.
    #[inline(always)]
    fn reach(&self, pair: usize) -> f32x8<V> {
        let tolerance =
            self.groups[2 * pair].tolerance.0.narrow(self.groups[2 * pair + 1].tolerance.0);
        let mut exponent = f32x8::splat(self.simd, 2.0 * OCTAVE);
        for n in [self.plan.order - 1, self.plan.order] {
            let [w1, w2, ..] = self.tails[pair].terms[n];
            let ratio =
                tolerance.bitcast::<i32x8<V>>() - (w1.abs() + w2.abs()).bitcast::<i32x8<V>>();
            exponent = exponent.min(ratio.to_float::<f32x8<V>>() * RECIPROCAL[n + 1] as f32);
        }
        power_of_two(exponent)
    }

    /// Sums a pair of groups' series over steps of `reach`, or to the end of the duration.
    #[inline(always)]
    fn advance(&mut self, pair: usize, reach: f32x8<V>) -> [Step<V>; 2] {
        let Plan { order, split, .. } = self.plan;
        let (low, high) = reach.widen();
        let mut steps = [
            self.groups[2 * pair].step(low, self.duration),
            self.groups[2 * pair + 1].step(high, self.duration),
        ];
        let reach = steps[0].length.0.narrow(steps[1].length.0);

        let mut tail_sums = [[f32x8::splat(self.simd, 0.0); 3]; 2];
        for n in (split + 1..=order).rev() {
            for arm in 0..2 {
                let term = self.tails[pair].terms[n][arm];
                add_term(
                    &mut tail_sums[arm],
                    term,
                    RECIPROCAL[n + 1] as f32,
                    reach,
                    self.finds_flips,
                );
            }
        }
        for half in 0..2 {
            let (group, step) = (&mut self.groups[2 * pair + half], &mut steps[half]);
            let mut sums = [[step.length.0; 3]; 2];
            for arm in 0..2 {
                for i in 0..3 {
                    let (low, high) = tail_sums[arm][i].widen();
                    sums[arm][i] = if half == 0 { low } else { high };
                }
            }
            let terms = &self.heads[2 * pair + half].terms;
            for n in (1..=split).rev() {
                for arm in 0..2 {
                    add_term(
                        &mut sums[arm],
                        terms[n][arm],
                        RECIPROCAL[n + 1],
                        step.length.0,
                        self.finds_flips,
                    );
                }
            }
            group.advance(step, sums);
        }
        steps
    }

    /// The time within a lane's step at which an arm passes the top, if one does.
    #[inline(never)]
    fn find_flip(&self, lane: usize, step: &Step<V>) -> Option<f64> {
        let (Plan { order, split, .. }, slot) = (self.plan, lane % 4);
        let flip = |arm: usize| {
            let mut terms = [0.0; MAX_ORDER + 1];
            for n in 0..=order {
                let head = self.heads[lane / 4].terms[n][arm][slot];
                let tail = self.tails[lane / 8].terms[n][arm][lane % 8];
                terms[n] = if n <= split { head } else { tail.into() } * RECIPROCAL[n + 1];
            }
            first_rise(|share| {
                let s = share * step.length[slot];
                let turned = terms[..=order].iter().rev().fold(0.0, |sum, term| (sum + term) * s);
                past_the_top(step.angles[arm][slot] + turned)
            })
        };
        let near = (0..2).filter(|&arm| step.furthest[arm][slot] >= PI);
        let share = near.filter_map(flip).min_by(f64::total_cmp)?;
        Some(step.start[slot] + share * (self.groups[lane / 4].t[slot] - step.start[slot]))
    }

    /// How a busy lane's motion has ended, if it has.
    #[inline(always)]
    fn end(&mut self, lane: usize, step: &Step<V>) -> Option<End<4>> {
        let (group, slot) = (&self.groups[lane / 4], lane % 4);
        let ([angle1, angle2], [speed1, speed2]) = (&group.angles, &group.speeds);
        let (t, state) = (group.t[slot], [angle1[slot], angle2[slot], speed1[slot], speed2[slot]]);
        if !state.iter().all(|value| value.is_finite()) {
            return Some(End::Failed(diverged(step.start[slot])));
        }
        if self.finds_flips
            && let Some(time) = self.find_flip(lane, step)
        {
            return Some(End::Measured(time));
        }
        let (pace, checked) = &mut self.paces[lane];
        if self.steps == 0
            && let Some(before) = checked.replace(t)
        {
            let h = (t - before) / f64::from(CHECK_INTERVAL);
            if let Err(error) = (0..CHECK_INTERVAL).try_for_each(|_| pace.count(t, h)) {
                return Some(End::Failed(error));
            }
        }
        (t >= self.duration).then_some(End::Reached(state))
    }
}

/// A step of four lanes.
#[derive(Clone, Copy)]
struct Step<V: Simd> {
    start: Four<V>,
    end: Four<V>,
    /// In the series' unit of time.
    length: Four<V>,
    /// At the start.
    angles: [Four<V>; 2],
    /// A bound on each angle's magnitude within the step.
    furthest: [Four<V>; 2],
}

impl<V: Simd> Group<V> {
    /// Sets a series' constants and its terms of order zero.
    #[inline(always)]
    fn begin(&self, series: &mut Series<f64x4<V>>) {
        let ((sin1, cos1), (sin2, cos2)) = (self.angles[0].sin_cos(), self.angles[1].sin_cos());
        let (sin, cos) = (sin1 * cos2 - cos1 * sin2, cos1 * cos2 + sin1 * sin2);
        let (w1, w2) = (self.speeds[0] * self.unit, self.speeds[1] * self.unit);
        let inverse = sin.constant(1.0) / (self.least_determinant + sin * sin);
        let Series { constants, terms: [first, ..] } = series;
        (first[0], first[1], first[series::SIN]) = (w1.0, w2.0, sin.0);
        (first[series::SIN1], first[series::COS1]) = (sin1.0, cos1.0);
        (first[series::SIN2], first[series::COS2]) = (sin2.0, cos2.0);
        constants[series::GRAVITY1] = (self.torque[0] * self.unit * self.unit).0;
        constants[series::GRAVITY2] = (self.torque[1] * self.unit * self.unit).0;
        constants[series::INVERSE1] = (self.inertia[1] * inverse).0;
        constants[series::INVERSE2] = (self.inertia[0] * inverse).0;
        constants[series::INVERSE12] = (cos * inverse).0;
        constants[series::COS] = cos.0;
        constants[series::SIN_RATE] = (cos * (w1 - w2)).0;
    }

    /// The step of `reach` units, cut short at the end of the duration.
    #[inline(always)]
    fn step(&self, reach: f64x4<V>, duration: f64) -> Step<V> {
        let end = (self.t + self.unit * Four::new(reach)).smaller(self.t.constant(duration));
        let length = (end - self.t) / self.unit;
        Step { start: self.t, end, length, angles: self.angles, furthest: self.angles }
    }

    /// Takes a step, given each arm's sums from [`add_term`] over the orders above zero.
    #[inline(always)]
    fn advance(&mut self, step: &mut Step<V>, sums: [[f64x4<V>; 3]; 2]) {
        let per_second = step.length / self.unit;
        for arm in 0..2 {
            let [speed, angle, bend] = sums[arm];
            let turned =
                (self.speeds[arm] * self.unit + Four::new(angle) * step.length) * step.length;
            self.angles[arm] = self.angles[arm] + turned;
            self.speeds[arm] = self.speeds[arm] + Four::new(speed) * per_second;
            // A polynomial strays from its chord by no more than its terms beyond the linear.
            let ends = self.angles[arm].abs().larger(step.angles[arm].abs());
            step.furthest[arm] = ends + Four::new(bend) * step.length * step.length;
        }
        (self.t, self.unit) = (step.end, (step.end - step.start).smaller(self.longest_unit));
    }
}

/// One round of Horner's rule for a velocity, its integral, and if wanted a bound on that.
#[inline(always)]
fn add_term<V: Simd, T: SimdFloat<V>>(
    sums: &mut [T; 3],
    term: T,
    reciprocal: T::Element,
    s: T,
    bounds: bool,
) {
    let integrated = term * reciprocal;
    sums[0] = sums[0] * s + term;
    sums[1] = sums[1] * s + integrated;
    if bounds {
        sums[2] = sums[2] * s + integrated.abs();
    }
}

/// A float's bits, read as an integer, go up by this much when it doubles.
const OCTAVE: f32 = (1 << 23) as f32;

/// 2^(exponent/OCTAVE), to within 0.4 %.
#[inline(always)]
fn power_of_two<V: Simd>(exponent: f32x8<V>) -> f32x8<V> {
    let bits = exponent.to_int::<i32x8<V>>() + 1_f32.to_bits().cast_signed();
    // Those bits join the powers of two by straight lines, and a parabola takes out the bulge.
    let along = (bits & ((1 << 23) - 1)).to_float::<f32x8<V>>() * (1.0 / OCTAVE);
    let bulge = (along - along * along) * (0.34 * OCTAVE);
    (bits - bulge.to_int::<i32x8<V>>()).bitcast()
}

impl<V: Simd, S: Smooth<4, Equation<f64> = Double<f64>>> Kernel<S, 4> for Taylor<V> {
    const LANES: usize = 4 * HEADS;

    #[inline(always)]
    fn load(&mut self, lane: usize, start: &Moment<S, 4>) {
        let (group, slot, double) = (&mut self.groups[lane / 4], lane % 4, &start.equation);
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

    #[inline(always)]
    fn step(&mut self, moments: &mut [Option<Moment<S, 4>>], ends: &mut Vec<(usize, End<4>)>) {
        self.steps = (self.steps + 1) % CHECK_INTERVAL;
        self.expand();
        for pair in 0..TAILS {
            let steps = self.advance(pair, self.reach(pair));
            for (half, step) in steps.iter().enumerate() {
                let mut of_note = step.end.0.simd_ge(self.duration);
                if self.finds_flips {
                    of_note |= step.furthest[0].larger(step.furthest[1]).0.simd_ge(PI);
                }
                let mut slots = if self.steps == 0 { 0b1111 } else { of_note.to_bitmask() };
                while slots != 0 {
                    let lane = 8 * pair + 4 * half + slots.trailing_zeros() as usize;
                    slots &= slots - 1;
                    if moments[lane].is_some() {
                        ends.extend(self.end(lane, step).map(|end| (lane, end)));
                    }
                }
            }
        }
    }
}
