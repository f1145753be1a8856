//! The path of a point that a game moves once a frame.
//!
//! Along straight lines, all of a frame's acceleration would fall on one tick, and a tow line's
//! tension would flicker between zero and many times its mean. So the path is a parabola, as far
//! as the last three frames agree on an acceleration. A sudden start stays straight, because a
//! curve would overshoot the new speed and throw the load.

use super::frame::Frame;
use crate::math::vector::Vector;

#[derive(Clone, Copy, Debug)]
pub struct Glide<const N: usize> {
    /// Where it was at the end of the last frame, and where it is to be at the end of the next.
    pub from: Vector<N>,
    pub to: Vector<N>,
    /// Of the latest frame: the mean velocity, the acceleration, the length and the share dropped.
    mean_velocity: Vector<N>,
    pub acceleration: Vector<N>,
    duration: f64,
    dropped: f64,
    /// The accelerations that the last two frames' mean velocities showed.
    shown: [Vector<N>; 2],
}

crate::snapshot::fields!([const N: usize] Glide<N> { from, to, mean_velocity, acceleration, duration, dropped, shown });

impl<const N: usize> Glide<N> {
    pub fn still(at: Vector<N>) -> Self {
        Self::moving(at, Vector::ZERO)
    }

    pub fn moving(at: Vector<N>, velocity: Vector<N>) -> Self {
        Self {
            from: at,
            to: at,
            mean_velocity: velocity,
            acceleration: Vector::ZERO,
            duration: 0.0,
            dropped: 0.0,
            shown: [Vector::ZERO; 2],
        }
    }

    /// Plans the path through a frame. Returns the displacement and the change of velocity that
    /// belong to time that was dropped, which whatever hangs from the point must be given too.
    pub fn begin(&mut self, frame: Frame) -> [Vector<N>; 2] {
        let (dt, last) = (frame.duration.max(1e-9), *self);
        let velocity = (self.to - self.from) * (1.0 / dt);
        let shown = (velocity - last.mean_velocity) * (2.0 / (dt + last.duration));
        let agreement = |other: Vector<N>| {
            (shown.dot(other) / (shown.dot(shown).max(other.dot(other)) + 1e-100)).max(0.0)
        };
        let travel = velocity.length() * dt + last.mean_velocity.length() * last.duration;
        let acceleration = shown * agreement(last.shown[0]).min(agreement(last.shown[1]));
        let acceleration = acceleration.at_most(2.0 * travel / (dt * dt));
        *self = Self {
            mean_velocity: velocity,
            acceleration,
            duration: dt,
            dropped: frame.dropped,
            shown: [shown, last.shown[0]],
            ..last
        };

        // A jerk next to a long frame may have come at any moment of it.
        let jerk = velocity - acceleration * (0.5 * dt) - last.velocity();
        let boost = acceleration * (frame.dropped * dt) + jerk * frame.dropped.max(last.dropped);
        [self.at(0.0) - self.from - boost * frame.since_tick, boost]
    }

    /// Where it is at a share of the time that the frame kept.
    pub fn at(&self, share: f64) -> Vector<N> {
        let share = self.dropped + (1.0 - self.dropped) * share;
        let bow = 0.5 * self.duration * self.duration * share * (1.0 - share);
        self.from.towards(self.to, share) - self.acceleration * bow
    }

    pub fn end(&mut self) {
        self.from = self.to;
    }

    /// The velocity at the end of the latest frame.
    pub fn velocity(&self) -> Vector<N> {
        self.mean_velocity + self.acceleration * (0.5 * self.duration)
    }

    pub fn carry(&mut self, by: Vector<N>) {
        self.from += by;
        self.to += by;
    }
}
