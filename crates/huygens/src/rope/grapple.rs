//! A body on a light line that goes slack, reels, and wraps round corners.
//!
//! While it is taut, the line pulls along itself by just enough to keep the body within reach
//! (Andersen's RATTLE). That keeps angular momentum about the pivot, and energy does not drift.

use core::marker::PhantomData;

use super::bounds::{LARGEST, amount, down, size, vector};
use super::corners::{SHORTEST, Sweep, Wrapped};
use super::frame::Frame;
use super::glide::Glide;
use crate::error::{Error, Outcome};
use crate::math::{self, Real, vector::Vector};
use crate::{FixedClock, GRAVITY};

/// The speed at which a body that is out of reach is drawn back, in m/s.
const RETURN_SPEED: f64 = 1.0;
/// How far out of reach it must be held for the reel to stall, in metres.
const STALL: f64 = 0.05;

/// A player on a grappling hook, in `N` = 2 or 3 dimensions.
///
/// Either let it move the player, with [`step`](Self::step), or keep your own character controller
/// and pass its velocity through [`constrain`](Self::constrain).
///
/// ```
/// let mut hook = huygens::Grapple::<2>::attach([0.0, 10.0], [-6.0, 2.0], [4.0, -3.0])?;
/// hook.reel(6.0, 2.0);
/// let corner = [1.0, 7.0];
/// hook.step_wrapping(1.0 / 60.0, |sweep| sweep.catches(corner).then_some(corner));
/// let (position, velocity) = hook.release();
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grapple<const N: usize, T: Real = f32> {
    /// The state at the last tick, and carried on from there to the end of the frame.
    line: Line<N>,
    shown: Line<N>,
    clock: FixedClock,
    anchor: Glide<N>,
    /// Where the body was when corners were last looked for.
    swept: Vector<N>,
    real: PhantomData<T>,
}

#[derive(Clone, Copy, Debug)]
struct Line<const N: usize> {
    wrapped: Wrapped<N>,
    length: f64,
    /// The length that it is being reeled to, and how fast.
    reel: (f64, f64),
    position: Vector<N>,
    velocity: Vector<N>,
    /// The tension for each kilogram.
    pull: f64,
    gravity: Vector<N>,
    pump: Vector<N>,
    damping: f64,
}

impl<const N: usize> Line<N> {
    fn outwards(&self) -> Vector<N> {
        (self.position - self.wrapped.pivot()).direction().unwrap_or(down())
    }

    fn reach(&self) -> f64 {
        (self.length - self.wrapped.length()).max(0.0)
    }

    /// Moves the body, the reel and the anchor on by `h`, changing the velocity by the line's pull.
    /// If it pulled, returns the pivot's velocity and the rate at which the reach grew.
    fn drift(&mut self, h: f64, anchor: Vector<N>) -> Option<(Vector<N>, f64)> {
        let (pivot, reach, outwards) = (self.wrapped.pivot(), self.reach(), self.outwards());
        let beyond = (self.position - pivot).length() - reach;
        let (target, speed) = self.reel;
        let shortest = if beyond > STALL { self.length } else { self.length - speed * h };
        self.length = target.max(shortest).min(self.length + speed * h);
        self.wrapped.anchor = anchor;

        let allowed = self.reach() + (beyond - RETURN_SPEED * h).max(0.0);
        let free = self.position + self.velocity * h - self.wrapped.pivot();
        let across = free.across(outwards);
        let room = allowed * allowed - across.dot(across);
        let is_taut = free.length() > allowed;
        let held = match is_taut && room > 0.0 && free.dot(outwards) > 0.0 {
            true => across + outwards * math::sqrt(room),
            false => free.at_most(allowed),
        };
        let change = (held - free) * (1.0 / h);
        self.velocity = (self.velocity + change).at_most(LARGEST);
        self.position += self.velocity * h;
        self.pull = change.length() / h;
        is_taut.then(|| ((self.wrapped.pivot() - pivot) * (1.0 / h), (self.reach() - reach) / h))
    }

    fn kick(&mut self, h: f64) {
        let kept = libm::exp(-0.5 * self.damping * h);
        let acceleration = self.gravity + self.pump.across(self.outwards());
        self.velocity = (self.velocity * kept + acceleration * h) * kept;
    }

    fn tick(&mut self, h: f64, anchor: Vector<N>) {
        self.kick(0.5 * h);
        let overreach = (self.position - self.wrapped.pivot()).length() - self.reach();
        let held = self.drift(h, anchor);
        self.kick(0.5 * h);
        if let Some((pivot_velocity, growth)) = held {
            let outwards = self.outwards();
            let escape = (self.velocity - pivot_velocity).dot(outwards) - growth;
            // Being drawn back into reach must leave no speed behind.
            let stopped = if overreach > 1e-9 { escape } else { escape.max(0.0) };
            self.velocity = (self.velocity - outwards * stopped).at_most(LARGEST);
            self.pull = (self.pull + stopped / h).max(0.0);
        }
    }
}

/// Attaching and moving.
impl<const N: usize, T: Real> Grapple<N, T> {
    /// Hooks a moving body to `anchor`, with just enough line to reach, so that nothing jumps.
    pub fn attach(
        anchor: impl Into<[T; N]>,
        position: impl Into<[T; N]>,
        velocity: impl Into<[T; N]>,
    ) -> Result<Self, Error> {
        let (anchor, position) = (vector("anchor", anchor)?, vector("position", position)?);
        let length = (position - anchor).length().max(SHORTEST);
        let line = Line {
            wrapped: Wrapped::new(anchor),
            length,
            reel: (length, 0.0),
            position,
            velocity: vector("velocity", velocity)?,
            pull: 0.0,
            gravity: down() * GRAVITY,
            pump: Vector::ZERO,
            damping: 0.0,
        };
        let clock = FixedClock::default();
        let anchor = Glide::still(anchor);
        Ok(Self { line, shown: line, clock, anchor, swept: position, real: PhantomData })
    }

    /// Moves on by `dt` seconds, in ticks of 1/240 s. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_wrapping(dt, |_| None)
    }

    /// As [`step`](Self::step), asking `corner` each tick what the line has caught on. It unwraps
    /// by itself.
    pub fn step_wrapping(
        &mut self,
        dt: T,
        mut corner: impl FnMut(Sweep<N, T>) -> Option<[T; N]>,
    ) -> Outcome {
        Outcome::of(|| {
            let Some(frame) = Frame::take(&mut self.clock, dt.into())? else { return Ok(()) };
            // `set_state` may have moved the body.
            if self.swept != self.line.position {
                self.wrap(&mut corner);
            }
            let (h, to) = (self.clock.step(), self.anchor.to);
            // An anchor must not cover a long frame's distance in a short time.
            let [by, boost] = self.anchor.begin(frame);
            if self.corners().len() == 0 {
                self.line.position += by;
                self.line.velocity += boost;
                self.line.wrapped.anchor += by;
                self.swept += by;
            }
            for share in frame.shares() {
                self.line.tick(h, self.anchor.at(share));
                self.wrap(&mut corner);
            }
            self.anchor.end();
            self.shown = self.line;
            // Over less time than this, rounding would pass for a pull.
            if self.clock.fraction() > 1e-3 {
                self.shown.tick(self.clock.fraction() * h, to);
            }
            (self.shown.wrapped.anchor, self.shown.pull) = (to, self.line.pull);
            Ok(())
        })
    }

    /// For a game's own character controller: given where the body is, and the velocity that it is
    /// about to be moved with for `dt`, returns the velocity to keep and move with instead.
    ///
    /// It reels and wraps too. Gravity, damping and pumping are left to the controller.
    pub fn constrain(
        &mut self,
        position: impl Into<[T; N]>,
        velocity: impl Into<[T; N]>,
        dt: T,
        mut corner: impl FnMut(Sweep<N, T>) -> Option<[T; N]>,
    ) -> Result<[T; N], Error> {
        let (position, velocity) = (vector("position", position)?, vector("velocity", velocity)?);
        let dt = amount("dt", dt)?;
        (self.line.position, self.line.velocity) = (position, velocity);
        self.wrap(&mut corner);
        if dt > 1e-9 {
            self.line.drift(dt, self.anchor.to);
            self.anchor = Glide::still(self.anchor.to);
        }
        self.shown = self.line;
        // The controller has the last word on where the body gets to.
        self.line.position = position;
        Ok(self.velocity())
    }

    /// Lets go, and gives the position and the velocity to fly on with.
    pub fn release(self) -> ([T; N], [T; N]) {
        (self.position(), self.velocity())
    }

    /// Winds the line in or out to `length`, at `speed` m/s. It stalls if the body is held back.
    pub fn reel(&mut self, length: T, speed: T) -> Outcome {
        Outcome::of(|| {
            self.line.reel = (size("length", length)?, amount("speed", speed)?);
            Ok(())
        })
    }

    /// Sets the player's own push, in m/s². Only the part across the line counts.
    pub fn set_pump(&mut self, acceleration: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| vector("acceleration", acceleration).map(|pump| self.line.pump = pump))
    }

    /// Adds to the body's velocity: a kick, a hit, a jump.
    pub fn add_velocity(&mut self, velocity: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let change = vector("velocity", velocity)?;
            self.line.velocity += change;
            self.shown.velocity += change;
            Ok(())
        })
    }

    /// Sets the body's position and velocity, as after a collision. One that is out of reach is
    /// drawn back at 1 m/s, and is not thrown.
    pub fn set_state(
        &mut self,
        position: impl Into<[T; N]>,
        velocity: impl Into<[T; N]>,
    ) -> Outcome {
        Outcome::of(|| {
            let state = (vector("position", position)?, vector("velocity", velocity)?);
            (self.line.position, self.line.velocity) = state;
            (self.line.length, self.line.wrapped) = (self.shown.length, self.shown.wrapped);
            (self.shown, self.clock) = (self.line, FixedClock::default());
            Ok(())
        })
    }

    /// Moves the anchor steadily to `anchor` over the next step.
    pub fn move_anchor(&mut self, anchor: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| vector("anchor", anchor).map(|anchor| self.anchor.to = anchor))
    }

    /// Moves the anchor, the corners and the body by `displacement`.
    pub fn teleport(&mut self, displacement: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let by = vector("displacement", displacement)?;
            for line in [&mut self.line, &mut self.shown] {
                line.wrapped.carry(by);
                line.position += by;
            }
            self.anchor.carry(by);
            self.swept += by;
            Ok(())
        })
    }

    fn wrap(&mut self, corner: &mut impl FnMut(Sweep<N, T>) -> Option<[T; N]>) {
        let line = &mut self.line;
        let before = core::mem::replace(&mut self.swept, line.position);
        line.wrapped.follow([before, line.position], line.length, &mut |triangle| {
            vector("corner", corner(Sweep { triangle, real: PhantomData })?).ok()
        });
    }
}

/// Settings and readings.
impl<const N: usize, T: Real> Grapple<N, T> {
    /// Sets the line's length at once, and stops the reel.
    pub fn set_length(&mut self, length: T) -> Result<(), Error> {
        let length = size("length", length)?;
        (self.line.length, self.shown.length, self.line.reel) = (length, length, (length, 0.0));
        Ok(())
    }

    /// Sets gravity, in m/s². It starts as 9.81 towards −y.
    pub fn set_gravity(&mut self, gravity: impl Into<[T; N]>) -> Result<(), Error> {
        vector("gravity", gravity).map(|gravity| self.line.gravity = gravity)
    }

    /// Sets b, in 1/s, in the drag −b·velocity.
    pub fn set_damping(&mut self, damping: T) -> Result<(), Error> {
        amount("damping", damping).map(|damping| self.line.damping = damping)
    }

    /// Where the body is.
    pub fn position(&self) -> [T; N] {
        self.shown.position.narrow()
    }

    /// The body's velocity.
    pub fn velocity(&self) -> [T; N] {
        self.shown.velocity.narrow()
    }

    /// Where the hook is.
    pub fn anchor(&self) -> [T; N] {
        self.shown.wrapped.anchor.narrow()
    }

    /// The corners that the line is wrapped round, from the anchor on.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        self.shown.wrapped.corners().map(Vector::narrow)
    }

    /// The line to draw: the anchor, each corner, and the body.
    pub fn points(&self) -> impl Iterator<Item = [T; N]> + Clone {
        [self.anchor()].into_iter().chain(self.corners()).chain([self.position()])
    }

    /// The whole line's length, as far as it has been reeled.
    pub fn length(&self) -> T {
        T::narrow(self.shown.length)
    }

    /// The length beyond the last corner.
    pub fn free_length(&self) -> T {
        T::narrow(self.shown.reach())
    }

    /// The tension, in newtons for each kilogram of the body.
    pub fn tension(&self) -> T {
        T::narrow(self.shown.pull)
    }

    /// Whether the line is pulling.
    pub fn is_taut(&self) -> bool {
        self.shown.pull > 0.0
    }
}
