//! Moving a spring through time.

use super::change::in_range;
use super::limits::Axis;
use super::object::{Kinematics, Offset, Spring, point};
use super::space::{Axes, Space};
use super::value::{Input, Seal, Value};
use crate::error::{Error, Outcome, non_negative};

use crate::math;

/// The length of a step at the top speed, in seconds.
const GOVERNED_STEP: f64 = 5e-4;

/// Stepping.
impl<V: Value> Spring<V> {
    /// Moves on by `dt` seconds, however many. A negative or non-finite `dt` is refused.
    #[inline]
    pub fn step(&mut self, dt: V::Scalar) -> Outcome {
        let dt = dt.into();
        if self.cache.is_free && self.step_free(dt) {
            return Outcome::OK;
        }
        Outcome::of(|| self.step_general(dt))
    }

    /// Moves on by `dt` seconds, while the target moves steadily to `target` and stops there.
    ///
    /// Call it each frame with the followed object's new position. Unlike `set_target` and
    /// `step`, it gives a steadily moving object the same lag at every frame rate.
    pub fn follow(&mut self, target: impl Input<V::Position>, dt: V::Scalar) -> Outcome {
        Outcome::of(|| {
            let target = point::<V>(self.space, "target", target.convert(Seal))?;
            let dt = non_negative("dt", dt)?;
            let mut next = *self;
            let end = self.space.nearest(target, self.motion.target);
            if dt > 0.0 && !self.is_paused {
                let velocity = self.space.between(self.motion.target, end) * (1.0 / dt);
                next.carry_target(in_range(velocity)?);
                next.step_general(dt)?;
                next.motion.target = end;
            }
            next.carry_target(Axes::ZERO);
            next.retarget(end);
            *self = next;
            Ok(())
        })
    }

    /// The usual step: the offset decays. Returns false if there is more to it than that.
    #[inline(always)]
    fn step_free(&mut self, dt: f64) -> bool {
        if dt != self.cache.dt && !self.cache.prepare(dt) {
            return false;
        }
        let motion = &mut self.motion;
        let (offset, rate) = self.cache.transition.apply(motion.offset, motion.rate);
        let energy = offset.squared() * self.cache.oscillator.omega_squared + rate.squared();
        if energy > self.cache.rest_energy && energy < f64::MAX {
            (motion.offset, motion.rate) = (offset, rate);
            motion.position = self.space.shift(motion.target, motion.sag + offset);
        } else if motion.offset != Axes::ZERO || motion.rate != Axes::ZERO {
            return false;
        }
        self.elapsed += dt;
        true
    }

    #[inline(never)]
    fn step_general(&mut self, dt: f64) -> Result<(), Error> {
        if non_negative("dt", dt)? == 0.0 || self.is_paused {
            return Ok(());
        }
        if self.top_speed < f64::INFINITY { self.step_governed(dt) } else { self.step_exact(dt) }
    }

    /// While the top speed might be passed, takes short steps and holds each to it.
    fn step_governed(&mut self, dt: f64) -> Result<(), Error> {
        let (mut next, top) = (*self, self.top_speed);
        let count = ((dt / GOVERNED_STEP) as u32).clamp(1, 8192);
        let slice = dt / f64::from(count);
        let at_most =
            |axes: Offset<V>, limit: f64| axes * (limit / math::sqrt(axes.squared())).min(1.0);
        for done in 0..count {
            next.take_up_sag();
            let Kinematics { offset, rate, position, .. } = next.motion;
            let squared = offset.squared() * next.cache.oscillator.omega_squared + rate.squared();
            let fastest = math::sqrt(squared) + math::sqrt(next.target_velocity.squared());
            if fastest <= top && next.unbalanced_push() == Axes::ZERO {
                next.step_exact(slice * f64::from(count - done))?;
                break;
            }
            next.step_exact(slice)?;
            let (moved, velocity) =
                (self.space.between(position, next.motion.position), next.wide_velocity());
            if velocity.squared().max(moved.squared() / (slice * slice)) > top * top {
                next.place(
                    self.space.shift(position, at_most(moved, top * slice)),
                    at_most(velocity, top),
                );
            }
        }
        *self = next;
        Ok(())
    }

    fn step_exact(&mut self, dt: f64) -> Result<(), Error> {
        let mut next = *self;
        next.take_up_sag();
        let held = next.move_axes(dt);
        next.take_up_sag();
        next.settle(held);
        in_range(next.motion.position)?;
        in_range(next.motion.target)?;
        in_range(next.motion.offset)?;
        in_range(next.wide_velocity())?;
        next.elapsed = (next.elapsed + dt).min(f64::MAX);
        next.review();
        *self = next;
        Ok(())
    }

    /// Moves each axis on, and returns ones for those that end up held by a limit.
    fn move_axes(&mut self, dt: f64) -> Offset<V> {
        let (oscillator, mut held) = (self.cache.oscillator, Offset::<V>::ZERO);
        let (push, motion) = (self.unbalanced_push(), &mut self.motion);
        let mut stops = None;
        for index in 0..push.parts().len() {
            let state = [motion.offset.parts()[index], motion.rate.parts()[index]];
            let (push, drift) = (push.parts()[index], self.target_velocity.parts()[index]);
            let state = match &self.limits {
                None => oscillator.after(state, push, dt),
                Some(limits) => {
                    let position = motion.position.parts()[index];
                    let anchor = motion.target.parts()[index] + motion.sag.parts()[index];
                    let mut axis = Axis { oscillator, push, drift, anchor, position, state };
                    let is_held = axis.advance(limits.walls(index), self.rest_tolerance, dt);
                    held.parts_mut()[index] = f64::from(is_held);
                    stops.get_or_insert(motion.position).parts_mut()[index] = axis.position;
                    axis.state
                }
            };
            [motion.offset.parts_mut()[index], motion.rate.parts_mut()[index]] = state;
        }
        motion.target = self.space.shift(motion.target, self.target_velocity * dt);
        motion.position =
            stops.unwrap_or_else(|| self.space.shift(motion.target, motion.sag + motion.offset));
        held
    }

    /// The offset from the target at which the spring balances the push, if there is one.
    pub(super) fn balance(&self) -> Option<Offset<V>> {
        let mut sag = self.push();
        for part in sag.parts_mut().iter_mut().filter(|part| **part != 0.0) {
            *part /= self.cache.oscillator.omega_squared;
        }
        in_range(sag).ok()
    }

    /// The part of the push that the sag does not account for.
    pub(super) fn unbalanced_push(&self) -> Offset<V> {
        if self.motion.sag == Axes::ZERO { self.push() } else { Axes::ZERO }
    }

    /// Measures the offset from the point of balance, unless that is so far off, as it is for a
    /// very weak spring, that digits would be lost.
    fn take_up_sag(&mut self) {
        if self.motion.sag == Axes::ZERO
            && let Some(sag) = self.balance()
            && sag.largest() <= 16.0 * self.motion.offset.largest() + self.rest_tolerance
        {
            (self.motion.sag, self.motion.offset) = (sag, self.motion.offset - sag);
        }
    }

    /// Snaps to rest if the remaining motion is within the tolerance. That motion only ever
    /// shrinks, so whether a spring is at rest by a given time does not depend on the steps.
    fn settle(&mut self, held: Offset<V>) {
        let free = |mut axes: Offset<V>| {
            axes.parts_mut().iter_mut().zip(held.parts()).for_each(|(x, held)| *x *= 1.0 - held);
            axes
        };
        let (oscillator, motion) = (self.cache.oscillator, self.motion);
        if free(self.unbalanced_push()) != Axes::ZERO {
            return;
        }
        let (offset, rate) = (free(motion.offset), free(motion.rate));
        let remainder = if oscillator.omega_squared > 0.0 {
            let energy = offset.squared() * oscillator.omega_squared + rate.squared();
            // Behind a moving target there is no rest, and only what would turn subnormal is dropped.
            let least =
                if self.target_velocity == Axes::ZERO { self.cache.rest_energy } else { 1e-280 };
            (energy <= least && energy < f64::MAX).then_some(offset)
        } else {
            let coast = rate * (-0.5 / oscillator.decay);
            let is_spent = coast.is_finite() && coast.largest() <= self.rest_tolerance.max(1e-140);
            is_spent.then_some(coast)
        };
        let Some(remainder) = remainder else { return };
        (self.motion.offset, self.motion.rate) = (motion.offset - remainder, motion.rate - rate);
        let mut rest = self.space.shift(motion.target, self.displacement());
        if let Some(limits) = &self.limits {
            for (index, _) in held.parts().iter().enumerate().filter(|(_, held)| **held > 0.0) {
                rest.parts_mut()[index] = motion.position.parts()[index];
            }
            limits.confine(rest.parts_mut());
        }
        self.motion.position = rest;
    }
}
