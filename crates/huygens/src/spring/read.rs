//! What can be asked of a spring.

use super::object::{Offset, Spring};
use super::space::{Axes, Space};
use super::tuning::{Regime, Tuning};
use super::value::{Plain, Value};
use crate::error::Error;
use crate::math::Real;

/// Reading.
impl<V: Value> Spring<V> {
    /// Where it is.
    #[inline]
    pub fn position(&self) -> V::Position {
        Plain::narrow(self.motion.position)
    }

    /// How fast it moves.
    #[inline]
    pub fn velocity(&self) -> V::Velocity {
        Plain::narrow(self.wide_velocity())
    }

    /// How fast its velocity changes; zero along an axis that a limit holds.
    pub fn acceleration(&self) -> V::Velocity {
        Plain::narrow(self.wide_acceleration())
    }

    /// Where the spring pulls it.
    pub fn target(&self) -> V::Position {
        Plain::narrow(self.motion.target)
    }

    /// How fast the target moves.
    pub fn target_velocity(&self) -> V::Velocity {
        Plain::narrow(self.target_velocity)
    }

    /// The external force.
    pub fn force(&self) -> V::Velocity {
        Plain::narrow(self.force)
    }

    /// ½mv² + ½k(x − target)² − force·(x − target).
    pub fn energy(&self) -> V::Scalar {
        let (stretch, velocity) = (self.displacement(), self.wide_velocity());
        let mut energy = 0.0;
        for (axis, &x) in stretch.parts().iter().enumerate() {
            let (v, force) = (velocity.parts()[axis], self.force.parts()[axis]);
            let potential = (0.5 * self.tuning.stiffness() * x - force) * x;
            // Saturating each term keeps opposite overflows from making NaN.
            energy += (self.tuning.mass() * v * v * 0.5).min(f64::MAX);
            energy += potential.clamp(f64::MIN, f64::MAX);
        }
        Real::narrow(energy)
    }

    /// Its mass, damping and stiffness.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// The natural frequency, in hertz.
    pub fn frequency(&self) -> V::Scalar {
        Real::narrow(self.tuning.frequency())
    }

    /// How fast it rings, in hertz; zero if it doesn't.
    pub fn damped_frequency(&self) -> V::Scalar {
        Real::narrow(self.tuning.damped_frequency())
    }

    /// The damping as a fraction of critical damping.
    pub fn damping_ratio(&self) -> V::Scalar {
        Real::narrow(self.tuning.damping_ratio())
    }

    /// How it returns to rest.
    pub fn regime(&self) -> Regime {
        self.tuning.regime()
    }

    /// The seconds that it has run since it was made or reset.
    pub fn elapsed(&self) -> V::Scalar {
        Real::narrow(self.elapsed)
    }

    /// Whether steps are being ignored.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The remaining motion below which it snaps to rest.
    pub fn rest_tolerance(&self) -> V::Scalar {
        Real::narrow(self.rest_tolerance)
    }

    /// Whether it has stopped, and will stay so until it is changed.
    pub fn is_at_rest(&self) -> bool {
        let zero = Offset::<V>::ZERO;
        self.motion.rate == zero && self.target_velocity == zero && self.wide_acceleration() == zero
    }

    /// Where it will come to rest, within its limits, if the target stays where it is. With no
    /// stiffness that is where it coasts to, and there may be no such place.
    pub fn rest_position(&self) -> Option<V::Position> {
        let mut rest = self.space.shift(self.motion.target, self.rest_displacement()?);
        if let Some(limits) = &self.limits {
            limits.confine(rest.parts_mut());
        }
        Some(Plain::narrow(rest))
    }

    /// A copy of the spring as it will be after `dt` more seconds of running.
    ///
    /// ```
    /// # use huygens::{Spring, Tuning};
    /// let door = Spring::new(Tuning::SMOOTH, 0.0_f64).with_target(1.0)?;
    /// assert!(door.after(0.5)?.position() > 0.98);
    /// assert_eq!(door.position(), 0.0);
    /// # Ok::<(), huygens::Error>(())
    /// ```
    pub fn after(&self, dt: V::Scalar) -> Result<Self, Error> {
        let mut future = *self;
        future.resume();
        future.step(dt).result()?;
        Ok(future)
    }

    /// The seconds until every axis stays within `tolerance` of rest, or `None` if it never will.
    /// Limits are left out of account.
    pub fn settle_time(&self, tolerance: V::Scalar) -> Option<V::Scalar> {
        let tolerance: f64 = tolerance.into();
        if self.target_velocity != Axes::ZERO || tolerance.is_nan() || tolerance <= 0.0 {
            return None;
        }
        self.greatest(|state| self.cache.oscillator.settle_time(state, tolerance))
    }

    /// How far it will go past the point of rest, on the axis where that is most. Limits are
    /// left out of account.
    pub fn overshoot(&self) -> V::Scalar {
        self.greatest(|state| Some(self.cache.oscillator.overshoot(state))).unwrap_or_default()
    }

    /// The greatest forecast among the axes, each given as its offset from rest and its rate.
    fn greatest(&self, forecast: impl Fn([f64; 2]) -> Option<f64>) -> Option<V::Scalar> {
        let from_rest = self.motion.sag - self.rest_displacement()? + self.motion.offset;
        let mut axes = from_rest.parts().iter().zip(self.motion.rate.parts());
        axes.try_fold(0.0, |most, (&offset, &rate)| Some(forecast([offset, rate])?.max(most)))
            .map(Real::narrow)
    }

    fn rest_displacement(&self) -> Option<Offset<V>> {
        if self.tuning.stiffness() > 0.0 {
            let still = Self { target_velocity: Axes::ZERO, ..*self };
            return still.balance();
        }
        let velocity = self.wide_velocity();
        let coast = if velocity == Axes::ZERO { 0.0 } else { 0.5 / self.cache.oscillator.decay };
        let rest = self.displacement() + velocity * coast;
        (self.force == Axes::ZERO && rest.is_finite()).then_some(rest)
    }

    fn wide_acceleration(&self) -> Offset<V> {
        let (motion, mut own) = (self.motion, self.unbalanced_push());
        let velocity = self.wide_velocity();
        for (axis, part) in own.parts_mut().iter_mut().enumerate() {
            let state = [motion.offset.parts()[axis], motion.rate.parts()[axis]];
            let free = self.cache.oscillator.acceleration(state, *part);
            let is_held = velocity.parts()[axis] == 0.0
                && self.limits.is_some_and(|limits| {
                    limits.walls(axis).blocks(motion.position.parts()[axis], free)
                });
            *part = if is_held || free.is_nan() { 0.0 } else { free.clamp(f64::MIN, f64::MAX) };
        }
        self.space.acceleration([self.displacement(), motion.rate, self.target_velocity], own)
    }
}
