//! The state of a vector of pendulums, before and after a step.

use fearless_simd::Simd;
use huygens::integrate::Number;

use super::series::{self, Series};
use crate::lanes::Lanes;

/// As many `f64` as the vector unit holds.
pub type Head<V> = Lanes<V, <V as Simd>::f64s>;

/// A vector of pendulums.
#[derive(Clone, Copy)]
pub struct Group<V: Simd> {
    /// Angles, less the whole turns that they began with if flips are being sought.
    pub angles: [Head<V>; 2],
    pub speeds: [Head<V>; 2],
    pub t: Head<V>,
    /// The unit of time for the next series: the last step. It keeps every term within `f32`.
    pub unit: Head<V>,
    pub longest_unit: Head<V>,
    /// The size allowed for the last terms, which is less for a small swing.
    pub tolerance: Head<V>,
    /// A, B, AB − C², G₁ and G₂, in units of C.
    pub inertia: [Head<V>; 2],
    pub least_determinant: Head<V>,
    pub torque: [Head<V>; 2],
}

/// A step of a group's lanes.
#[derive(Clone, Copy)]
pub struct Step<V: Simd> {
    pub start: Head<V>,
    pub end: Head<V>,
    /// In the series' unit of time.
    pub length: Head<V>,
    /// At the start.
    pub angles: [Head<V>; 2],
    /// A bound on each angle's magnitude within the step.
    pub furthest: [Head<V>; 2],
}

impl<V: Simd> Group<V> {
    /// Sets a series' constants and its terms of order zero.
    #[inline(always)]
    pub fn begin(&self, series: &mut Series<V::f64s>) {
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
    pub fn step(&self, reach: V::f64s, duration: f64) -> Step<V> {
        let end = (self.t + self.unit * Head::new(reach)).smaller(self.t.constant(duration));
        let length = (end - self.t) / self.unit;
        Step { start: self.t, end, length, angles: self.angles, furthest: self.angles }
    }

    /// Takes a step, given each arm's sums from `add_term` over the orders above zero.
    #[inline(always)]
    pub fn advance(&mut self, step: &mut Step<V>, sums: [[V::f64s; 3]; 2]) {
        let per_second = step.length / self.unit;
        for arm in 0..2 {
            let [speed, angle, bend] = sums[arm];
            let turned =
                (self.speeds[arm] * self.unit + Head::new(angle) * step.length) * step.length;
            self.angles[arm] = self.angles[arm] + turned;
            self.speeds[arm] = self.speeds[arm] + Head::new(speed) * per_second;
            // A polynomial strays from its chord by no more than its terms beyond the linear.
            let ends = self.angles[arm].abs().larger(step.angles[arm].abs());
            step.furthest[arm] = ends + Head::new(bend) * step.length * step.length;
        }
        (self.t, self.unit) = (step.end, (step.end - step.start).smaller(self.longest_unit));
    }
}
