//! What can be done to a grapple between steps, and read from it.

use super::Grapple;
use super::corner::SHORTEST;
use super::line::Line;
use crate::FixedClock;
use crate::error::{Error, Outcome};
use crate::math::Real;
use crate::rope::bounds::{LARGEST, amount, size, vector};

/// Reeling, pushing and letting go.
impl<const N: usize, T: Real> Grapple<N, T> {
    /// Lets go, and gives the position and the velocity to fly on with.
    pub fn release(self) -> ([T; N], [T; N]) {
        (self.position(), self.velocity())
    }

    /// Cuts the line. The body flies on, and still meets the level.
    pub fn cut(&mut self) {
        self.hook.snap();
        self.shown.snap();
    }

    /// Winds the line in or out to `length`, at `speed` m/s. It stalls if the body is held back.
    pub fn reel(&mut self, length: T, speed: T) -> Outcome {
        Outcome::of(|| {
            self.hook.reel = [size("length", length)?, amount("speed", speed)?];
            Ok(())
        })
    }

    /// Sets the player's own push, in m/s². Only the part across the line counts.
    pub fn set_pump(&mut self, acceleration: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| vector("acceleration", acceleration).map(|pump| self.body.pump = pump))
    }

    /// Adds to the body's velocity: a kick, a hit, a jump.
    pub fn add_velocity(&mut self, velocity: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let change = vector("velocity", velocity)?;
            self.body.velocity += change;
            self.shown_body.velocity += change;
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
            (self.body.position, self.body.velocity) = state;
            self.hook.length = self.shown.length;
            (self.shown_body, self.clock) = (self.body, FixedClock::default());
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
            for (hook, body) in
                [(&mut self.hook, &mut self.body), (&mut self.shown, &mut self.shown_body)]
            {
                hook.line.carry(by);
                body.position += by;
            }
            self.anchor.carry(by);
            Ok(())
        })
    }
}

/// Settings and readings.
impl<const N: usize, T: Real> Grapple<N, T> {
    /// Sets the line's length at once, and stops the reel. A body that is then out of reach is put
    /// where the line now ends, and is not thrown.
    pub fn set_length(&mut self, length: T) -> Result<(), Error> {
        let length = size("length", length)?;
        self.hook.reel = [length, 0.0];
        for (hook, body) in
            [(&mut self.hook, &mut self.body), (&mut self.shown, &mut self.shown_body)]
        {
            hook.length = length;
            let mut line = hook.line;
            line.ends[1] = body.position;
            if hook.is_broken || line.length() <= length {
                continue;
            }
            while line.count > 0 && line.wrapped_length() > length - SHORTEST {
                (line.ends[1], line.count) = (line.pivot(), line.count - 1);
            }
            let outwards = line.direction(line.count);
            body.position = line.pivot() + outwards * (length - line.wrapped_length());
            body.velocity -= outwards * outwards.dot(body.velocity).max(0.0);
            hook.line = Line { ends: [line.ends[0], body.position], reached: 0, ..line };
        }
        Ok(())
    }

    /// Sets the body's mass, which scales the tension and what it does to colliders. It starts at 1 kg.
    pub fn set_mass(&mut self, mass: T) -> Result<(), Error> {
        size("mass", mass).map(|mass| self.body.mass = mass)
    }

    /// Sets how far the body keeps from a level's colliders. It starts at zero, which counts as 1 mm.
    pub fn set_radius(&mut self, radius: T) -> Result<(), Error> {
        amount("radius", radius).map(|radius| self.body.radius = radius)
    }

    /// Sets the tension above which the line breaks, or with `None` that it never does. It passes on
    /// no more than this.
    pub fn set_breaking_tension(&mut self, tension: Option<T>) -> Result<(), Error> {
        self.hook.breaking_tension =
            tension.map_or(Ok(f64::INFINITY), |it| amount("breaking_tension", it))?;
        Ok(())
    }

    /// Sets the most speed that the body keeps, or with `None` that there is no limit.
    pub fn set_top_speed(&mut self, speed: Option<T>) -> Result<(), Error> {
        self.body.top_speed = speed.map_or(Ok(LARGEST), |it| size("top_speed", it))?;
        Ok(())
    }

    /// Sets gravity, in m/s². It starts as 9.81 towards −y.
    pub fn set_gravity(&mut self, gravity: impl Into<[T; N]>) -> Result<(), Error> {
        vector("gravity", gravity).map(|gravity| self.body.gravity = gravity)
    }

    /// Sets b, in 1/s, in the drag −b·velocity.
    pub fn set_damping(&mut self, damping: T) -> Result<(), Error> {
        amount("damping", damping).map(|damping| self.body.damping = damping)
    }

    /// Where the body is.
    pub fn position(&self) -> [T; N] {
        self.shown_body.position.narrow()
    }

    /// The body's velocity.
    pub fn velocity(&self) -> [T; N] {
        self.shown_body.velocity.narrow()
    }

    /// Where the hook is.
    pub fn anchor(&self) -> [T; N] {
        self.anchor.from.narrow()
    }

    /// The corners that the line is wrapped round, from the anchor on.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [T; N]> + Clone {
        let Line { corners, count, reached, .. } = &self.shown.line;
        corners[..count + reached].iter().map(|corner| (corner.position - corner.offset).narrow())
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
        T::narrow((self.shown.length - self.shown.line.wrapped_length()).max(0.0))
    }

    /// The tension, in newtons. Until the body is given a mass, that is for each kilogram.
    pub fn tension(&self) -> T {
        T::narrow(self.shown.pull * self.body.mass)
    }

    /// Whether the line has broken or been cut.
    pub fn is_broken(&self) -> bool {
        self.hook.is_broken
    }

    /// Whether the line is pulling, or its reel has stalled.
    pub fn is_taut(&self) -> bool {
        self.shown.pull > 0.0 || self.hook.is_stalled
    }
}
