//! A rope that is only for show: a cubic Bézier curve whose inner control points ride on springs.

use core::marker::PhantomData;

use super::bounds::{amount, down, vector};
use crate::error::{Error, Outcome, fraction};
use crate::math::{self, Real, vector::Vector};
use crate::{Spring, Tuning};

/// A line between two ends that lags, sags, twangs and wiggles, and pulls on nothing.
///
/// It follows the springs' closed form, so no step is too long.
///
/// ```
/// use huygens::{SpringyCurve, Tuning};
///
/// let mut line = SpringyCurve::<2>::new(Tuning::from_frequency(5.0, 0.2)?, [0.0, 0.0], [8.0, 6.0])?;
/// line.shoot(40.0, [-0.6, 0.8]);
/// line.step(1.0 / 60.0);
/// let drawn: Vec<[f32; 2]> = line.points(24).collect();
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SpringyCurve<const N: usize, T: Real = f32> {
    controls: [Spring<[f64; N]>; 2],
    ends: [Vector<N>; 2],
    length: f64,
    /// The share of the way that a shot has flown, and its speed.
    flown: f64,
    speed: f64,
    /// If it feels acceleration alone, the velocity that each control point's place of rest last had.
    carried: Option<[Vector<N>; 2]>,
    real: PhantomData<T>,
}

impl<const N: usize, T: Real> SpringyCurve<N, T> {
    /// A straight line at rest.
    pub fn new(
        tuning: Tuning,
        start: impl Into<[T; N]>,
        end: impl Into<[T; N]>,
    ) -> Result<Self, Error> {
        let ends = [vector("start", start)?, vector("end", end)?];
        let controls = rest_points(ends, 0.0).map(|point| Spring::new(tuning, point.0));
        Ok(Self {
            controls,
            ends,
            length: 0.0,
            flown: 1.0,
            speed: 0.0,
            carried: None,
            real: PhantomData,
        })
    }

    /// Moves on by `dt` seconds.
    pub fn step(&mut self, dt: T) -> Outcome {
        Outcome::of(|| {
            let dt = amount("dt", dt)?;
            let (mut controls, mut carried) = (self.controls, self.carried);
            for (index, rest) in rest_points(self.ends, self.length).into_iter().enumerate() {
                let control = &mut controls[index];
                let Some(carried) = carried.as_mut().filter(|_| dt > 1e-9) else {
                    control.follow(rest.0, dt).result()?;
                    continue;
                };
                // It is stepped in the frame of its place of rest, whose change of velocity is a kick.
                let moved = rest - Vector(control.target());
                let velocity = moved * (1.0 / dt);
                control
                    .add_velocity((core::mem::replace(&mut carried[index], velocity) - velocity).0)
                    .result()?;
                control.add_position(moved.0).result()?;
                control.set_target(rest.0).result()?;
                control.step(dt).result()?;
            }
            (self.controls, self.carried) = (controls, carried);
            let distance = (self.ends[1] - self.ends[0]).length();
            // `min` also turns the 0/0 of coincident ends into an arrival.
            self.flown = (self.flown + self.speed * dt / distance).min(1.0);
            Ok(())
        })
    }

    /// Moves the ends. The middle follows over the next steps.
    pub fn set_ends(&mut self, start: impl Into<[T; N]>, end: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            self.ends = [vector("start", start)?, vector("end", end)?];
            Ok(())
        })
    }

    /// Sets how much line there is. What is left over between the ends sags towards −y.
    pub fn set_length(&mut self, length: T) -> Result<(), Error> {
        amount("length", length).map(|length| self.length = length)
    }

    /// Has it feel only the acceleration of its ends, so that it stays straight on a boat that moves
    /// steadily. Otherwise it trails behind them, as if through water.
    pub fn set_inertial(&mut self, is_inertial: bool) {
        self.carried = is_inertial.then(|| self.carried.unwrap_or([Vector::ZERO; 2]));
    }

    /// Sets how it rings.
    pub fn set_tuning(&mut self, tuning: Tuning) {
        self.controls.iter_mut().for_each(|control| control.set_tuning(tuning));
    }

    /// Pulls it aside by `displacement` at `place`, from 0 to 1 along it, and lets go. Near an
    /// end it gives less.
    pub fn pluck(&mut self, place: T, displacement: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let [_, first, second, _] = bernstein(fraction("place", place)?);
            // The least move of the control points that does it.
            let scale = 1.0 / (first * first + second * second).max(0.1);
            let displacement = vector("displacement", displacement)? * scale;
            self.displace([displacement * first, displacement * second])
        })
    }

    /// Fires the line from its start at `speed` m/s, bent into an S that reaches `wiggle` to
    /// either side. The wiggle dies away as the tuning says.
    pub fn shoot(&mut self, speed: T, wiggle: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let (speed, wiggle) = (amount("speed", speed)?, vector("wiggle", wiggle)?);
            self.settle();
            (self.flown, self.speed) = (0.0, speed);
            // 3t(1 − t)(1 − 2t) peaks at 1/√12.
            self.displace([1.0, -1.0].map(|sign| wiggle * (sign * math::sqrt(12.0))))
        })
    }

    /// Puts it at rest between its ends.
    pub fn settle(&mut self) {
        let tuning = self.controls[0].tuning();
        self.controls = rest_points(self.ends, self.length).map(|rest| Spring::new(tuning, rest.0));
        self.flown = 1.0;
    }

    /// Moves the whole curve by `displacement`, with no effect on its motion.
    pub fn teleport(&mut self, displacement: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let by = vector("displacement", displacement)?;
            self.displace([by; 2])?;
            self.ends = self.ends.map(|end| end + by);
            let mut moved = self.controls.iter_mut();
            moved.try_for_each(|control| {
                control.set_target((Vector(control.target()) + by).0).result()
            })
        })
    }

    /// The four control points, for a renderer that draws Bézier curves itself.
    pub fn control_points(&self) -> [[T; N]; 4] {
        self.hull().map(Vector::narrow)
    }

    /// The point at `place`, from 0 at the start to 1 at the tip.
    pub fn point_at(&self, place: T) -> [T; N] {
        evaluate(self.hull(), place.into()).narrow()
    }

    /// `count` points from the start to the tip.
    pub fn points(&self, count: usize) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        let (hull, last) = (self.hull(), count.max(2) as f64 - 1.0);
        (0..count).map(move |index| evaluate(hull, index as f64 / last).narrow())
    }

    /// Whether the last shot has reached the end.
    pub fn has_arrived(&self) -> bool {
        self.flown == 1.0
    }

    /// Whether it will stay as it is until it is changed.
    pub fn is_at_rest(&self) -> bool {
        let mut pairs = self.controls.iter().zip(rest_points(self.ends, self.length));
        self.has_arrived()
            && self.carried.is_none_or(|velocities| velocities == [Vector::ZERO; 2])
            && pairs.all(|(spring, rest)| spring.is_at_rest() && spring.target() == rest.0)
    }

    fn displace(&mut self, by: [Vector<N>; 2]) -> Result<(), Error> {
        let mut pairs = self.controls.iter_mut().zip(by);
        pairs.try_for_each(|(control, by)| control.add_position(by.0).result())
    }

    fn hull(&self) -> [Vector<N>; 4] {
        let [first, second] = self.controls.each_ref().map(|control| Vector(control.position()));
        let [start, end] = self.ends;
        [start, first, second, end].map(|point| point.towards(start, 1.0 - self.flown))
    }
}

/// The inner control points of a parabola of about `length`, which sags by √(3·d·(length − d)/8)
/// over a distance d. A second term takes it to half of `length` as the ends meet.
fn rest_points<const N: usize>([start, end]: [Vector<N>; 2], length: f64) -> [Vector<N>; 2] {
    let distance = (end - start).length();
    let spare = (length - distance).max(0.0);
    let sag = math::sqrt(spare * (0.375 * distance + 0.25 * spare));
    [1.0, 2.0].map(|thirds| start.towards(end, thirds / 3.0) + down() * (sag * 4.0 / 3.0))
}

fn bernstein(t: f64) -> [f64; 4] {
    let s = 1.0 - t;
    [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t]
}

fn evaluate<const N: usize>(hull: [Vector<N>; 4], place: f64) -> Vector<N> {
    let weights = bernstein(if place > 0.0 { place.min(1.0) } else { 0.0 });
    hull.iter().zip(weights).fold(Vector::ZERO, |sum, (&point, weight)| sum + point * weight)
}
