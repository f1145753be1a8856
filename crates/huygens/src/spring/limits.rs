//! Walls that a spring stops at or bounces off, at the exact moment of contact.

use super::oscillator::Oscillator;
use super::space::Axes;
use crate::error::{Error, fraction, require};
use crate::math;
use crate::math::roots::rise_between;

/// The most bounces and swings that one step follows on an axis. The rest of a longer step is
/// dropped, as it would be by any game after so long a pause.
const MAX_EVENTS: u32 = 10_000;

/// A slowly fading bounce ends once it is shorter than both of these: in seconds, and in radians of the
/// spring's own motion. It is then under a millionth of the stretch that presses it to the wall.
const BRIEFEST_BOUNCE: f64 = 2e-4;
const BRIEFEST_PHASE: f64 = 2.5e-3;

#[derive(Clone, Copy, Debug)]
pub struct Limits<A> {
    pub min: A,
    pub max: A,
    pub restitution: f64,
}

impl<A: Axes> Limits<A> {
    pub fn new(min: A, max: A, restitution: f64) -> Result<Self, Error> {
        let leaves_room = |(&min, &max): (&f64, &f64)| min <= max && min <= 1e300 && max >= -1e300;
        let is_valid = min.parts().iter().zip(max.parts()).all(leaves_room);
        require(is_valid, "limits", "must have min at most max, with a finite point between")?;
        Ok(Self { min, max, restitution: fraction("restitution", restitution)? })
    }

    pub fn walls(&self, axis: usize) -> Walls {
        let (min, max) = (self.min.parts()[axis], self.max.parts()[axis]);
        Walls { min, max, restitution: self.restitution }
    }

    pub fn confine(&self, position: &mut [f64]) {
        for (axis, part) in position.iter_mut().enumerate() {
            *part = self.walls(axis).confine(*part);
        }
    }
}

/// The limits of one axis.
#[derive(Clone, Copy)]
pub struct Walls {
    min: f64,
    max: f64,
    restitution: f64,
}

impl Walls {
    /// Whether a wall at `position` is in the way of anything going in this `direction`.
    pub fn blocks(self, position: f64, direction: f64) -> bool {
        (position >= self.max && direction > 0.0) || (position <= self.min && direction < 0.0)
    }

    fn confine(self, position: f64) -> f64 {
        position.max(self.min).min(self.max)
    }
}

/// One axis of a spring: `position` is `anchor + state[0]`, and the anchor moves at `drift`.
pub struct Axis {
    pub oscillator: Oscillator,
    pub push: f64,
    pub drift: f64,
    pub anchor: f64,
    pub position: f64,
    /// The offset from the anchor, and its rate.
    pub state: [f64; 2],
}

impl Axis {
    /// Moves on by `dt`, and returns whether a wall holds it at the end.
    pub fn advance(&mut self, walls: Walls, tolerance: f64, dt: f64) -> bool {
        let (mut left, mut is_held) = (dt, false);
        for _ in 0..MAX_EVENTS {
            self.rebound(walls, tolerance);
            let was_held = core::mem::replace(&mut is_held, self.is_pressed(walls));
            if left == 0.0 {
                return is_held;
            }
            // At the moment of release the force is zero but for rounding, which must not hold it.
            left -= if is_held && !was_held {
                let span = self.time_held(walls).min(left);
                self.wait(span)
            } else {
                is_held = false;
                self.fly(walls, left)
            };
        }
        self.wait(left);
        self.is_pressed(walls)
    }

    fn velocity(&self) -> f64 {
        self.state[1] + self.drift
    }

    fn acceleration(&self) -> f64 {
        self.oscillator.acceleration(self.state, self.push)
    }

    fn is_pressed(&self, walls: Walls) -> bool {
        self.velocity() == 0.0
            && (walls.min == walls.max || walls.blocks(self.position, self.acceleration()))
    }

    /// Turns round a velocity that points into a wall.
    fn rebound(&mut self, walls: Walls, tolerance: f64) {
        let incoming = self.velocity();
        if !walls.blocks(self.position, incoming) {
            return;
        }
        self.state[1] = -self.drift;
        // Against a steady force the bounces never end; those too low to tell are left out.
        let (outgoing, pressure) = (-walls.restitution * incoming, self.acceleration());
        let lowest =
            tolerance.max(4.0 * f64::EPSILON * (self.position.abs() + self.state[0].abs()));
        // So are those that fade too slowly to get that low, once they are a blur.
        let rate = self.oscillator.decay + math::sqrt(self.oscillator.omega_squared);
        let fades =
            walls.restitution > 0.9 && (self.oscillator.decay > 0.0 || walls.restitution < 1.0);
        let briefest = if fades { BRIEFEST_BOUNCE.min(BRIEFEST_PHASE / rate) } else { 0.0 };
        let is_negligible = outgoing * outgoing <= 2.0 * pressure.abs() * lowest
            || 2.0 * outgoing.abs() < briefest * pressure.abs();
        if !(self.is_pressed(walls) && is_negligible) {
            self.state[1] += if walls.min < walls.max { outgoing } else { 0.0 };
        }
    }

    /// How long until the moving target draws it away from the wall.
    fn time_held(&self, walls: Walls) -> f64 {
        let time = -self.acceleration() / (self.oscillator.omega_squared * self.drift);
        if time > 0.0 && walls.min < walls.max { time } else { f64::INFINITY }
    }

    /// Stays where it is while the anchor moves on.
    fn wait(&mut self, span: f64) -> f64 {
        self.anchor += self.drift * span;
        self.state[0] = self.position - self.anchor;
        span
    }

    /// Moves freely for up to `left` seconds, to a wall at the furthest, and returns how long.
    fn fly(&mut self, walls: Walls, left: f64) -> f64 {
        let clear = self.time_clear(walls);
        let (span, wall) = match self.time_to_inflection() {
            bend if clear >= left.min(bend) => (clear.min(left), None),
            bend => self.search(walls, bend.min(left)),
        };
        self.state = self.oscillator.after(self.state, self.push, span);
        self.anchor += self.drift * span;
        self.position = wall.unwrap_or(walls.confine(self.anchor + self.state[0]));
        if wall.is_some() {
            self.state[0] = self.position - self.anchor;
        }
        span
    }

    /// A time for which the energy is too low to reach a wall.
    fn time_clear(&self, walls: Walls) -> f64 {
        let omega_squared = self.oscillator.omega_squared;
        let (sag, [offset, rate]) = (self.push / omega_squared, self.state);
        let reach = math::sqrt((offset - sag) * (offset - sag) + rate * rate / omega_squared);
        let centre = self.anchor + sag;
        let (above, below) = (walls.max - centre - reach, centre - walls.min - reach);
        match (above >= 0.0 && below >= 0.0, self.drift) {
            (false, _) => 0.0,
            (true, 0.0) => f64::INFINITY,
            (true, drift) => (if drift > 0.0 { above } else { below }) / drift.abs(),
        }
    }

    /// A time for which the velocity changes sign at most once. The acceleration obeys the
    /// unforced equation, so its zeros are known.
    fn time_to_inflection(&self) -> f64 {
        let acceleration = self.acceleration();
        let jerk = self.oscillator.acceleration([self.state[1], acceleration], 0.0);
        let time = self.oscillator.next_zero([acceleration, jerk]).unwrap_or(f64::INFINITY);
        // A flight that stopped at a zero may be a rounding error short of it.
        let rate = self.oscillator.decay + math::sqrt(self.oscillator.omega_squared);
        time.max(1e-9 / rate).min(1e100)
    }

    /// The first contact within `span`, in which the velocity changes sign at most once.
    fn search(&self, walls: Walls, span: f64) -> (f64, Option<f64>) {
        let state = |t: f64| self.oscillator.after(self.state, self.push, t);
        let velocity = |t: f64| state(t)[1] + self.drift;
        let (first, last) = (self.velocity(), velocity(span));
        // In a long decay the last velocity underflows, though it has changed sign.
        let turns = first != 0.0 && first.signum() * last <= 0.0;
        let stopped = |t: f64| -first.signum() * velocity(t) + f64::MIN_POSITIVE;
        let turn = if turns { rise_between(stopped, 0.0, span) } else { 0.0 };
        for [start, end] in [[0.0, turn], [turn, span]] {
            for (wall, side) in [(walls.max, 1.0), (walls.min, -1.0)] {
                let beyond = |t: f64| side * (state(t)[0] - (wall - self.anchor) + self.drift * t);
                // An undamped swing from a wall comes back to graze it. Rounding is no contact.
                let graze = 1e-13 * (wall - self.anchor).abs().min(self.state[0].abs() * 1e3);
                if beyond(start) < 0.0 && beyond(end) >= graze {
                    return (rise_between(beyond, start, end), Some(wall));
                }
                // A hop too low to leave the wall in floating point ends where it turns.
                if start > 0.0 && beyond(start) >= 0.0 && beyond(end) > beyond(start) {
                    return (start, Some(wall));
                }
            }
        }
        (span, None)
    }
}
