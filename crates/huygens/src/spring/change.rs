//! What can be changed in a spring.

use super::limits::Limits;
use super::object::{Cache, Offset, Point, Spring, offset, point};
use super::space::{Axes, Bounded, Space};
use super::tuning::Tuning;
use super::value::{Input, Plain, Seal, Value};
use crate::error::{Error, Outcome, non_negative, positive};
use crate::math::vector::Vector;

/// Changing.
impl<V: Value> Spring<V> {
    /// Sets where the spring pulls. The target's velocity stays as it was.
    pub fn set_target(&mut self, target: impl Input<V::Position>) -> Outcome {
        Outcome::of(|| {
            point::<V>(self.space, "target", target.convert(Seal)).map(|at| self.retarget(at))
        })
    }

    /// Sets the target moving steadily. The spring follows by one path at every frame rate,
    /// settling c/k seconds behind it.
    pub fn set_target_velocity(&mut self, velocity: impl Input<V::Velocity>) -> Outcome {
        Outcome::of(|| offset::<V>("target_velocity", velocity).map(|of| self.carry_target(of)))
    }

    /// Sets the external force, which moves the point of rest by force/stiffness.
    pub fn set_force(&mut self, force: impl Input<V::Velocity>) -> Outcome {
        Outcome::of(|| {
            let force = offset::<V>("force", force)?;
            if force != self.force {
                self.force = force;
                self.drop_sag();
            }
            Ok(())
        })
    }

    /// Moves it to `position`, keeping its velocity.
    pub fn set_position(&mut self, position: impl Input<V::Position>) -> Outcome {
        self.move_to(position.convert(Seal), self.wide_velocity())
    }

    /// Moves it to `position` and stops it there. The target stays.
    pub fn stop_at(&mut self, position: impl Input<V::Position>) -> Outcome {
        self.move_to(position.convert(Seal), Axes::ZERO)
    }

    /// Puts it at rest at `position`, and its target too: a camera's cut.
    pub fn jump_to(&mut self, position: impl Input<V::Position>) -> Outcome {
        Outcome::of(|| {
            let position = point::<V>(self.space, "position", position.convert(Seal))?;
            (self.motion.target, self.target_velocity) = (position, Axes::ZERO);
            self.place(position, Axes::ZERO);
            Ok(())
        })
    }

    /// Moves it and its target by `displacement`, keeping its lag and its velocity. Call it when what
    /// it follows goes through a portal.
    pub fn teleport(&mut self, displacement: impl Input<V::Velocity>) -> Outcome {
        Outcome::of(|| {
            let (by, velocity) = (offset::<V>("displacement", displacement)?, self.wide_velocity());
            let position = in_range(self.space.shift(self.motion.position, by))?;
            self.motion.target = in_range(self.space.shift(self.motion.target, by))?;
            self.place(position, velocity);
            Ok(())
        })
    }

    /// Sets a speed that it never passes, or with `None` that there is none. At that speed it takes
    /// steps of half a millisecond, in place of the closed form.
    pub fn set_top_speed(&mut self, speed: Option<V::Scalar>) -> Result<(), Error> {
        self.top_speed = speed.map_or(Ok(f64::INFINITY), |speed| positive("top_speed", speed))?;
        self.review();
        Ok(())
    }

    /// Moves it by `displacement`, keeping its velocity.
    pub fn add_position(&mut self, displacement: impl Input<V::Velocity>) -> Outcome {
        Outcome::of(|| {
            let displacement = offset::<V>("displacement", displacement)?;
            let position = in_range(self.space.shift(self.motion.position, displacement))?;
            self.place(position, self.wide_velocity());
            Ok(())
        })
    }

    /// Sets its velocity.
    pub fn set_velocity(&mut self, velocity: impl Input<V::Velocity>) -> Outcome {
        Outcome::of(|| offset::<V>("velocity", velocity).map(|velocity| self.launch(velocity)))
    }

    /// Adds to its velocity: a kick, a hit, recoil.
    pub fn add_velocity(&mut self, velocity: impl Input<V::Velocity>) -> Outcome {
        Outcome::of(|| {
            self.launch(in_range(self.wide_velocity() + offset::<V>("velocity", velocity)?)?);
            Ok(())
        })
    }

    /// Sets its mass, damping and stiffness.
    pub fn set_tuning(&mut self, tuning: Tuning) {
        self.cache = Cache::new(tuning, self.rest_tolerance);
        if tuning != self.tuning {
            self.tuning = tuning;
            self.drop_sag();
        }
    }

    /// Sets the natural frequency, above 0 Hz, keeping the mass and the damping ratio. A spring
    /// with no stiffness has no ratio, and keeps its damping.
    pub fn set_frequency(&mut self, frequency: V::Scalar) -> Result<(), Error> {
        let (old, frequency) = (self.tuning, positive("frequency", frequency)?);
        let stiffness = Tuning::from_frequency(frequency, 0.0)?.stiffness() * old.mass();
        let scale = if old.frequency() > 0.0 { frequency / old.frequency() } else { 1.0 };
        self.set_tuning(Tuning::physical(old.mass(), old.damping() * scale, stiffness)?);
        Ok(())
    }

    /// Sets the damping to the least that stops it ringing.
    pub fn snap_to_critical_damping(&mut self) {
        self.set_tuning(self.tuning.critically_damped());
    }

    /// Has it snap to rest once it can never again be further than `tolerance` from there.
    ///
    /// The default is too small to see, 1e-6 in `f32` and 1e-13 in `f64`. An interface that stops
    /// redrawing at rest might use a hundredth of a pixel.
    pub fn set_rest_tolerance(&mut self, tolerance: V::Scalar) -> Result<(), Error> {
        self.rest_tolerance = non_negative("rest_tolerance", tolerance)?;
        self.set_tuning(self.tuning);
        Ok(())
    }

    /// Ignores steps until [`resume`](Self::resume). It can still be changed.
    pub fn pause(&mut self) {
        self.is_paused = true;
        self.review();
    }

    /// Carries on from where it was paused.
    pub fn resume(&mut self) {
        self.is_paused = false;
    }

    fn move_to(&mut self, position: V::Position, velocity: Offset<V>) -> Outcome {
        Outcome::of(|| {
            let position = point::<V>(self.space, "position", position)?;
            self.motion.target = self.space.nearest(self.motion.target, position);
            self.place(position, velocity);
            Ok(())
        })
    }

    fn launch(&mut self, velocity: Offset<V>) {
        let rate = self.space.rate([self.displacement(), velocity, self.target_velocity]);
        // A whole turn from its target, a rotation has no finite rate for a sideways spin. Measured
        // afresh by the short way, it has.
        if rate.largest() > 8.0 * (velocity.largest() + self.target_velocity.largest()) {
            return self.place(self.motion.position, velocity);
        }
        self.motion.rate = rate;
    }

    pub(super) fn retarget(&mut self, target: Point<V>) {
        // Setting the same target every frame must not turn a wide swing round, or wake a spring.
        let apart = self.space.nearest(target, self.motion.target) - self.motion.target;
        let is_rewritten = apart != target - self.motion.target;
        if apart.largest() > if is_rewritten { 4.0 * f64::EPSILON * target.largest() } else { 0.0 }
        {
            let velocity = self.wide_velocity();
            self.motion.target = self.space.nearest(target, self.motion.position);
            self.place(self.motion.position, velocity);
        }
    }

    pub(super) fn carry_target(&mut self, target_velocity: Offset<V>) {
        if target_velocity != self.target_velocity {
            let velocity = self.wide_velocity();
            self.target_velocity = target_velocity;
            self.drop_sag();
            self.launch(velocity);
        }
    }

    /// Forgets where the forces balanced, because they have changed.
    fn drop_sag(&mut self) {
        self.motion.offset = self.displacement();
        self.motion.sag = Axes::ZERO;
        self.review();
    }
}

/// Limits, for numbers and vectors.
impl<V: Value<Space: Bounded<Point = Vector<N>, Offset = Vector<N>>>, const N: usize> Spring<V> {
    /// Keeps each axis between `min` and `max`, which may be infinite.
    ///
    /// At the exact moment of contact, it leaves with `restitution` times the speed that it hit
    /// with: 0 stops it, and 1 is a perfect bounce. If it is outside now, it is moved in.
    pub fn set_limits(
        &mut self,
        min: impl Input<V::Position>,
        max: impl Input<V::Position>,
        restitution: V::Scalar,
    ) -> Result<(), Error> {
        let [min, max] = [min.convert(Seal), max.convert(Seal)].map(Plain::<Point<V>>::widen);
        self.limits = Some(Limits::new(min, max, restitution.into())?);
        self.place(self.motion.position, self.wide_velocity());
        Ok(())
    }

    /// Removes the limits.
    pub fn clear_limits(&mut self) {
        self.limits = None;
    }
}

#[cfg_attr(target_family = "wasm", inline(never))]
pub(super) fn in_range<A: Axes>(axes: A) -> Result<A, Error> {
    if axes.is_finite() && axes.largest() <= 1e305 { Ok(axes) } else { Err(Error::DIVERGED) }
}
