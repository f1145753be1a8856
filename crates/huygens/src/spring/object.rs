//! What a spring is made of, and how one is made.

use super::limits::Limits;
use super::oscillator::{Oscillator, Transition};
use super::space::{Axes, Space};
use super::tuning::Tuning;
use super::value::{Input, Plain, Seal, Value};
use crate::error::{Error, require};
use crate::math::Real;

pub(super) type Point<V> = <<V as Value>::Space as Space>::Point;
pub(super) type Offset<V> = <<V as Value>::Space as Space>::Offset;

/// A damped spring that pulls a [`Value`] towards a target.
///
/// It follows the closed form, so any split of a span of time gives the same motion, and no step
/// is too long. Anything can be changed at any moment, with no jump in what wasn't changed.
///
/// ```
/// use huygens::{Spring, Tuning};
///
/// let mut camera = Spring::new(Tuning::from_smooth_time(0.3)?, [0.0_f32, 2.0, 5.0]);
/// camera.set_target([4.0, 2.0, 5.0]);
/// camera.step(1.0 / 60.0);
/// let [x, _, _] = camera.position();
/// assert!(x > 0.0 && x < 4.0);
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy)]
// What the usual step touches comes first, on as few cache lines as may be.
#[repr(C)]
pub struct Spring<V: Value = f64> {
    pub(super) space: V::Space,
    pub(super) motion: Kinematics<V>,
    pub(super) cache: Cache,
    pub(super) elapsed: f64,
    pub(super) tuning: Tuning,
    pub(super) force: Offset<V>,
    pub(super) target_velocity: Offset<V>,
    pub(super) limits: Option<Limits<Offset<V>>>,
    pub(super) rest_tolerance: f64,
    pub(super) top_speed: f64,
    pub(super) is_paused: bool,
    pub(super) start: Start<V>,
}

/// Where a spring is: `position` is `target` shifted by `sag + offset`.
///
/// The offset is what is stepped. It shrinks with all its digits, so the spring cannot stall short
/// of a distant target. `sag` is the distance that the forces hold, for the same reason.
#[derive(Clone, Copy)]
// Side by side, the offset and the rate are loaded as one vector just after being stored as two
// scalars, which stalls the processor for longer than the whole step takes.
#[repr(C)]
pub(super) struct Kinematics<V: Value> {
    pub offset: Offset<V>,
    pub position: Point<V>,
    pub target: Point<V>,
    pub sag: Offset<V>,
    pub rate: Offset<V>,
}

/// What stepping needs, worked out when the spring was last changed.
#[derive(Clone, Copy)]
pub(super) struct Cache {
    pub oscillator: Oscillator,
    /// Whether the offset only has to decay: no pause, push, moving target or limits.
    pub is_free: bool,
    /// ω²·offset² + rate² at the rest tolerance.
    pub rest_energy: f64,
    /// The step that `transition` is for. NaN matches no step.
    pub dt: f64,
    pub transition: Transition,
}

impl Cache {
    /// Works out the transition for another step, unless that is no usual one.
    #[inline(never)]
    pub fn prepare(&mut self, dt: f64) -> bool {
        let is_usual = dt > 0.0 && dt < 1e100;
        if is_usual {
            self.dt = dt;
            self.oscillator.write_transition(dt, &mut self.transition);
        }
        is_usual
    }

    pub fn new(tuning: Tuning, rest_tolerance: f64) -> Self {
        let oscillator = tuning.oscillator();
        // The floor keeps the offset out of the subnormal numbers, which are slow.
        let reach = rest_tolerance.max(1e-140);
        Self {
            oscillator,
            is_free: false,
            rest_energy: (oscillator.omega_squared * reach * reach).min(f64::MAX),
            dt: f64::NAN,
            transition: Transition::default(),
        }
    }
}

/// What [`Spring::reset`] goes back to.
#[derive(Clone, Copy)]
pub(super) struct Start<V: Value> {
    pub tuning: Tuning,
    pub position: Point<V>,
    pub velocity: Offset<V>,
    pub target: Point<V>,
    pub force: Offset<V>,
}

impl<V: Value> Spring<V> {
    /// A spring at rest at `value`, which is also its target. A value that is not finite is
    /// taken as zero, or as no rotation.
    pub fn new(tuning: Tuning, value: V) -> Self {
        let space = value.space();
        let position = point::<V>(space, "position", value.position()).unwrap_or(V::Space::ORIGIN);
        Self::at_rest(space, tuning, position)
    }

    pub(super) fn at_rest(space: V::Space, tuning: Tuning, position: Point<V>) -> Self {
        let (zero, target) = (Offset::<V>::ZERO, position);
        Self {
            space,
            motion: Kinematics { position, target, sag: zero, offset: zero, rate: zero },
            cache: Cache::new(tuning, V::Scalar::REST_TOLERANCE),
            tuning,
            force: zero,
            target_velocity: zero,
            limits: None,
            rest_tolerance: V::Scalar::REST_TOLERANCE,
            top_speed: f64::INFINITY,
            elapsed: 0.0,
            is_paused: false,
            start: Start { tuning, position, velocity: zero, target, force: zero },
        }
    }

    /// The spring with a target, which [`reset`](Self::reset) restores.
    pub fn with_target(mut self, target: impl Input<V::Position>) -> Result<Self, Error> {
        self.set_target(target).result()?;
        self.mark_start();
        Ok(self)
    }

    /// The spring with a velocity, which [`reset`](Self::reset) restores.
    pub fn with_velocity(mut self, velocity: impl Input<V::Velocity>) -> Result<Self, Error> {
        self.set_velocity(velocity).result()?;
        self.mark_start();
        Ok(self)
    }

    /// The spring with an external force, which [`reset`](Self::reset) restores.
    pub fn with_force(mut self, force: impl Input<V::Velocity>) -> Result<Self, Error> {
        self.set_force(force).result()?;
        self.mark_start();
        Ok(self)
    }

    /// Makes the spring as it is now what `reset` goes back to.
    #[doc(hidden)]
    pub fn mark_start(&mut self) {
        let Kinematics { position, target, .. } = self.motion;
        let (tuning, velocity, force) = (self.tuning, self.wide_velocity(), self.force);
        self.start = Start { tuning, position, velocity, target, force };
    }

    /// Goes back to the tuning, position, velocity, target and force that it was made with,
    /// running, at time zero. Limits, the top speed and the rest tolerance stay.
    pub fn reset(&mut self) {
        let Start { tuning, position, velocity, target, force } = self.start;
        *self = Self {
            limits: self.limits,
            rest_tolerance: self.rest_tolerance,
            top_speed: self.top_speed,
            start: self.start,
            force,
            ..Self::at_rest(self.space, tuning, target)
        };
        self.set_tuning(tuning);
        self.place(position, velocity);
    }

    /// The whole offset from the target.
    pub(super) fn displacement(&self) -> Offset<V> {
        self.motion.sag + self.motion.offset
    }

    pub(super) fn wide_velocity(&self) -> Offset<V> {
        self.space.velocity([self.displacement(), self.motion.rate, self.target_velocity])
    }

    /// The steady acceleration on the offset: the force, and the drag of keeping up with the
    /// target.
    pub(super) fn push(&self) -> Offset<V> {
        let mut push = self.force;
        for part in push.parts_mut() {
            *part /= self.tuning.mass();
        }
        push - self.target_velocity * (2.0 * self.cache.oscillator.decay)
    }

    /// Sets the position, kept within the limits, and the velocity.
    pub(super) fn place(&mut self, mut position: Point<V>, velocity: Offset<V>) {
        if let Some(limits) = &self.limits {
            limits.confine(position.parts_mut());
        }
        let offset = self.space.between(self.motion.target, position);
        let rate = self.space.rate([offset, velocity, self.target_velocity]);
        self.motion = Kinematics { position, sag: Axes::ZERO, offset, rate, ..self.motion };
        self.review();
    }

    /// Works out whether the offset only has to decay, so that the quick step will do.
    #[inline]
    pub(super) fn review(&mut self) {
        self.cache.is_free = !self.is_paused
            && self.limits.is_none()
            && self.top_speed == f64::INFINITY
            && self.target_velocity == Axes::ZERO
            && (self.force == Axes::ZERO || self.motion.sag != Axes::ZERO)
            && self.cache.oscillator.omega_squared > 0.0;
    }
}

/// A caller's position, which is called `name` if it is refused.
pub(super) fn point<V: Value>(
    space: V::Space,
    name: &'static str,
    value: V::Position,
) -> Result<Point<V>, Error> {
    space.admit(name, checked(name, value)?)
}

/// A caller's velocity, force or displacement, which is called `name` if it is refused.
pub(super) fn offset<V: Value>(
    name: &'static str,
    value: impl Input<V::Velocity>,
) -> Result<Offset<V>, Error> {
    checked(name, value.convert(Seal))
}

#[cfg_attr(target_family = "wasm", inline(never))]
fn checked<A: Axes>(name: &'static str, value: impl Plain<A>) -> Result<A, Error> {
    let axes = value.widen();
    // With this much headroom, no sum of a spring's values overflows.
    let is_valid = axes.is_finite() && axes.largest() <= 1e300;
    require(is_valid, name, "must be finite, and at most 1e300").map(|()| axes)
}
