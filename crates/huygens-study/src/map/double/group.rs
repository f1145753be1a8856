//! The state of a vector of pendulums, before and after a step.

use fearless_simd::prelude::*;
use huygens::integrate::Number;

use super::lanes::Lanes;
use super::series::{self, Series};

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
    pub step: Step<V>,
}

/// The latest step of a group's lanes.
#[derive(Clone, Copy)]
pub struct Step<V: Simd> {
    pub start: Head<V>,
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

    /// Sets out on a step of `reach` units, cut short at the end of the duration. Returns its length.
    #[inline(always)]
    pub fn set_out(&mut self, reach: V::f64s, duration: f64) -> V::f64s {
        let end = (self.t + self.unit * Head::new(reach)).smaller(self.t.constant(duration));
        (self.step.start, self.step.length) = (self.t, (end - self.t) / self.unit);
        self.t = end;
        self.step.length.0
    }

    /// Finishes the step, given each arm's sums over the orders above zero.
    #[inline(always)]
    pub fn arrive(&mut self, upper: Sums<V::f64s>, lower: Sums<V::f64s>) {
        let per_second = self.step.length / self.unit;
        self.turn(0, upper, per_second);
        self.turn(1, lower, per_second);
        self.unit = (self.t - self.step.start).smaller(self.longest_unit);
    }

    #[inline(always)]
    fn turn(&mut self, arm: usize, sums: Sums<V::f64s>, per_second: Head<V>) {
        let (length, before) = (self.step.length, self.angles[arm]);
        let turned = (self.speeds[arm] * self.unit + Head::new(sums.angle) * length) * length;
        (self.step.angles[arm], self.angles[arm]) = (before, before + turned);
        self.speeds[arm] = self.speeds[arm] + Head::new(sums.speed) * per_second;
        // A polynomial strays from its chord by no more than its terms beyond the linear.
        let ends = self.angles[arm].abs().larger(before.abs());
        self.step.furthest[arm] = ends + Head::new(sums.bend) * length * length;
    }
}

/// Horner's sums for an arm's velocity, its integral, and a bound on that.
#[derive(Clone, Copy)]
pub struct Sums<T> {
    pub speed: T,
    pub angle: T,
    pub bend: T,
}

impl<T> Sums<T> {
    /// Takes in the next lower term, for a step of `s`.
    #[inline(always)]
    pub fn add<V: Simd>(&mut self, term: T, reciprocal: T::Element, s: T, bounds: bool)
    where
        T: SimdFloat<V>,
    {
        let integrated = term * reciprocal;
        self.speed = self.speed * s + term;
        self.angle = self.angle * s + integrated;
        if bounds {
            self.bend = self.bend * s + integrated.abs();
        }
    }
}
