//! Lamps and signs, as objects for a game to hold.

#[cfg(feature = "serde")]
mod saved;

use core::marker::PhantomData;

use super::bounds::{amount, direction, down, signed, size, vector};
use super::frame::Frame;
use super::glide::Glide;
use super::swing::{Limits, Swing, Z};
use crate::error::{Error, Outcome, fraction, require};
use crate::math::{self, Real, vector::Vector, wrap_near};
use crate::{FixedClock, snapshot};

/// A rigid body that hangs from a moving pivot: a lamp, a punching bag, or on a hinge a sign.
///
/// With `N` = 3 it swings every way and twists, until it is given a hinge. With `N` = 2 it is
/// hinged about z. It moves in ticks of 1/240 s.
///
/// ```
/// let mut lamp = huygens::Lamp::<3>::new([0.0, 3.0, 0.0], 1.0)?;
/// lamp.set_damping(0.2)?;
/// lamp.move_pivot([0.1, 3.0, 0.0]);
/// lamp.step(1.0 / 60.0);
/// assert!(lamp.position()[0] < 0.1); // left behind
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lamp<const N: usize, T: Real = f32> {
    /// The body at the last tick, and carried on from there to the end of the frame.
    body: Swing,
    shown: Swing,
    mass: f64,
    clock: FixedClock,
    pivot: Glide<3>,
    /// Where the pivot was at the last tick.
    ticked_pivot: Vector<3>,
    real: PhantomData<T>,
}

snapshot::fields!([const N: usize, T: Real] Lamp<N, T> { body, shown, mass, clock, pivot, ticked_pivot, real });

/// Rollback.
impl<const N: usize, T: Real> Lamp<N, T> {
    snapshot::methods!([b'L', N as u8], snapshot::replace);
}

/// Making, stepping and pushing.
impl<const N: usize, T: Real> Lamp<N, T> {
    /// A point mass of 1 kg, at rest `length` below `pivot`.
    pub fn new(pivot: impl Into<[T; N]>, length: T) -> Result<Self, Error> {
        let hinge = (down::<N>().0.len() == 2).then_some(Z);
        let body = Swing::new(size("length", length)?, hinge);
        let pivot = vector("pivot", pivot)?.resized();
        Ok(Self {
            body,
            shown: body,
            mass: 1.0,
            clock: FixedClock::default(),
            pivot: Glide::still(pivot),
            ticked_pivot: pivot,
            real: PhantomData,
        })
    }

    /// A uniform rod or board of 1 kg, hung by its end. Its centre of mass is half way down.
    pub fn rod(pivot: impl Into<[T; N]>, length: T) -> Result<Self, Error> {
        let mut lamp = Self::new(pivot, length)?;
        let length = lamp.body.length;
        lamp.change(|body| {
            (body.length, body.gyration[0]) = (0.5 * length, length / math::sqrt(12.0))
        })?;
        Ok(lamp)
    }

    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        Outcome::of(|| {
            let (dt, h) = (dt.into(), self.clock.step());
            let Some(frame) = Frame::take(&mut self.clock, dt)? else { return Ok(()) };
            let [by, boost] = self.pivot.begin(frame);
            self.ticked_pivot += by;
            self.body.pivot_velocity += boost;
            for share in frame.shares() {
                let pivot = self.pivot.at(share);
                self.body.jerk((pivot - self.ticked_pivot) * (1.0 / h));
                self.body.tick(h);
                self.ticked_pivot = pivot;
            }
            self.pivot.end();
            self.change(|_| ())
        })
    }

    /// Moves the pivot steadily to `pivot` over the next step. The body feels its acceleration.
    pub fn move_pivot(&mut self, pivot: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| vector("pivot", pivot).map(|pivot| self.pivot.to = pivot.resized()))
    }

    /// Moves the pivot and the body by `displacement`, with no effect on the swing.
    pub fn teleport(&mut self, displacement: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let by = vector("displacement", displacement)?.resized();
            self.pivot.carry(by);
            self.ticked_pivot += by;
            Ok(())
        })
    }

    /// Declares that the pivot is already moving, so that a lamp made on a train gets no jerk.
    pub fn set_pivot_velocity(&mut self, velocity: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let (velocity, Glide { from, to, .. }) =
                (vector("velocity", velocity)?.resized(), self.pivot);
            self.pivot = Glide::moving(from, velocity);
            (self.pivot.to, self.ticked_pivot) = (to, from - velocity * self.ahead());
            self.change(|body| body.pivot_velocity = velocity)
        })
    }

    /// Hits the centre of mass with an impulse, in N·s.
    pub fn apply_impulse(&mut self, impulse: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| self.hit(self.body.arm() * self.body.length, vector("impulse", impulse)?))
    }

    /// Hits the body at `point`. Off the arm, that twists one that has inertia about it.
    pub fn apply_impulse_at(
        &mut self,
        impulse: impl Into<[T; N]>,
        point: impl Into<[T; N]>,
    ) -> Outcome {
        Outcome::of(|| {
            self.hit(
                vector("point", point)?.resized() - self.pivot.from,
                vector("impulse", impulse)?,
            )
        })
    }

    /// Puts it at rest at `angle` about its hinge, or with no hinge about z.
    pub fn reset(&mut self, angle: T) -> Outcome {
        Outcome::of(|| self.pose(self.body.hinge.unwrap_or(Z) * signed("angle", angle)?))
    }

    /// Puts it at rest, pointing as nearly at `target` as it can. It suits a mouse or a hand.
    pub fn point_at(&mut self, target: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let (aim, rest) =
                (vector("target", target)?.resized() - self.pivot.from, self.body.rest_arm());
            let axis = self.body.hinge.or(rest.cross(aim).direction()).unwrap_or(Z);
            let angle = libm::atan2(rest.cross(aim).dot(axis), rest.dot(aim));
            self.pose(axis * wrap_near(angle, self.body.hinge_angle))
        })
    }

    fn hit(&mut self, lever: Vector<3>, impulse: Vector<N>) -> Result<(), Error> {
        let impulse = impulse.resized() * (1.0 / self.mass);
        self.change(|body| body.hit(lever, impulse))
    }

    fn pose(&mut self, turn: Vector<3>) -> Result<(), Error> {
        (self.clock, self.ticked_pivot) = (FixedClock::default(), self.pivot.from);
        let pivot_velocity = self.pivot.velocity();
        self.change(|body| {
            let Swing { rotation, hinge_angle, swing, spin, .. } = Swing::new(1.0, None);
            *body = Swing { rotation, hinge_angle, swing, spin, pivot_velocity, ..*body };
            body.turn(turn);
            body.keep_within_limits(0.0);
        })
    }

    fn change(&mut self, change: impl FnOnce(&mut Swing)) -> Result<(), Error> {
        change(&mut self.body);
        self.shown = self.body;
        self.shown.jerk(self.pivot.velocity());
        if self.ahead() > 0.0 {
            self.shown.tick(self.ahead());
        }
        Ok(())
    }

    /// The time since the last tick.
    fn ahead(&self) -> f64 {
        self.clock.fraction() * self.clock.step()
    }
}

/// Settings.
impl<const N: usize, T: Real> Lamp<N, T> {
    /// Sets the distance from the pivot to the centre of mass.
    pub fn set_length(&mut self, length: T) -> Result<(), Error> {
        let length = size("length", length)?;
        self.change(|body| body.length = length)
    }

    /// Sets the mass, which scales energy and the effect of hits alone.
    pub fn set_mass(&mut self, mass: T) -> Result<(), Error> {
        size("mass", mass).map(|mass| self.mass = mass)
    }

    /// Sets the radii of gyration about the centre of mass, √(moment of inertia / mass): for
    /// swinging, and for twisting about the arm. Both are 0.63·r for a solid ball.
    pub fn set_gyration(&mut self, swing: T, twist: T) -> Result<(), Error> {
        let gyration = [amount("swing", swing)?, amount("twist", twist)?];
        self.change(|body| body.gyration = gyration)
    }

    /// Sets gravity, in m/s². It starts as 9.81 towards −y.
    pub fn set_gravity(&mut self, gravity: impl Into<[T; N]>) -> Result<(), Error> {
        let gravity = vector("gravity", gravity)?.resized();
        self.change(|body| body.gravity = gravity)
    }

    /// Sets b, in 1/s, in the pivot's friction −b·ω.
    pub fn set_damping(&mut self, damping: T) -> Result<(), Error> {
        let damping = amount("damping", damping)?;
        self.change(|body| body.damping = damping)
    }

    /// Sets c, in 1/s, in the drag −c·(velocity − wind) on the centre of mass.
    pub fn set_air_drag(&mut self, air_drag: T) -> Result<(), Error> {
        let air_drag = amount("air_drag", air_drag)?;
        self.change(|body| body.air_drag = air_drag)
    }

    /// Sets the air's velocity. It acts through the air drag, which starts at zero.
    pub fn set_wind(&mut self, wind: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| vector("wind", wind).map(|wind| self.body.wind = wind.resized()))
    }

    /// Keeps [`angle`](Self::angle) between two stops, which it leaves with `restitution` times
    /// the speed that it hit with. With no hinge the stop is a cone, and only `max` counts.
    pub fn set_limits(&mut self, min: T, max: T, restitution: T) -> Result<(), Error> {
        let (min, max) = (signed("min", min)?, signed("max", max)?);
        require(min <= max, "min", "must be at most max")?;
        let limits = Limits { min, max, restitution: fraction("restitution", restitution)? };
        self.change(|body| {
            body.limits = Some(limits);
            body.keep_within_limits(0.0);
        })
    }

    /// Removes the limits.
    pub fn clear_limits(&mut self) {
        self.body.limits = None;
    }
}

/// Hinges.
impl<T: Real> Lamp<3, T> {
    /// A uniform board of 1 kg, `height` tall, whose top edge is hinged along `axis`.
    pub fn sign(
        pivot: impl Into<[T; 3]>,
        axis: impl Into<[T; 3]>,
        height: T,
    ) -> Result<Self, Error> {
        size("height", height)?;
        let mut sign = Self::rod(pivot, height)?;
        sign.set_hinge(axis).map(|()| sign)
    }

    /// Lets it swing every way again.
    pub fn clear_hinge(&mut self) {
        (self.body.hinge, self.shown.hinge) = (None, None);
    }

    /// Lets it turn about `axis` alone. If it is hinged already, it keeps its angle and its speed,
    /// so a hinge can turn with its carrier.
    pub fn set_hinge(&mut self, axis: impl Into<[T; 3]>) -> Result<(), Error> {
        let axis = direction("axis", axis)?;
        self.change(|body| {
            let (arm, old) = (body.arm(), body.hinge.replace(axis));
            body.swing = axis * body.swing.dot(old.unwrap_or(axis));
            if old.is_none() {
                let rest = body.rest_arm();
                body.hinge_angle = libm::atan2(rest.cross(arm).dot(axis), rest.dot(arm));
            }
            body.spin = 0.0;
            body.turn(Vector::ZERO);
        })
    }
}

/// Reading, at the end of the last frame.
impl<const N: usize, T: Real> Lamp<N, T> {
    /// Where the centre of mass is.
    pub fn position(&self) -> [T; N] {
        (self.pivot.from + self.shown.arm() * self.shown.length).resized().narrow()
    }

    /// The velocity of the centre of mass.
    pub fn velocity(&self) -> [T; N] {
        (self.shown.pivot_velocity + self.shown.velocity()).resized().narrow()
    }

    /// The quaternion `[x, y, z, w]` that turns it about the pivot from hanging along −y.
    pub fn rotation(&self) -> [T; 4] {
        self.shown.rotation.parts().narrow()
    }

    /// The angle about the hinge, not wrapped; with no hinge, the angle away from −y.
    pub fn angle(&self) -> T {
        T::narrow(self.shown.angle())
    }

    /// The angular velocity, in rad/s. In two dimensions it is all about z.
    pub fn angular_velocity(&self) -> [T; 3] {
        (self.shown.swing + self.shown.arm() * self.shown.spin).narrow()
    }

    /// Kinetic plus potential energy relative to the pivot, in joules; zero when it hangs at rest.
    pub fn energy(&self) -> T {
        T::narrow(self.mass * self.shown.energy())
    }

    /// Where the pivot is.
    pub fn pivot(&self) -> [T; N] {
        self.pivot.from.resized().narrow()
    }

    /// The distance from the pivot to the centre of mass.
    pub fn length(&self) -> T {
        T::narrow(self.body.length)
    }
}
