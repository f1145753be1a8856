//! The elastic pendulum, as an object for a game to hold.

use core::marker::PhantomData;

use super::equations::Elastic;
use super::track::Track;
use crate::error::{Error, Outcome, finite, non_negative, positive, require};
use crate::integrate::Method;
use crate::math::vector::Vector;
use crate::{GRAVITY, Real};

/// A bob on a spring, free to bounce and swing. It is integrated to 1e-12.
#[derive(Clone, Copy, Debug)]
pub struct ElasticPendulum<T: Real = f64> {
    track: Track<Elastic<f64>, 4>,
    /// The angle, the extension and their rates.
    polar: [f64; 4],
    real: PhantomData<T>,
}

impl<T: Real> ElasticPendulum<T> {
    /// A bob hanging at rest on a spring of `stiffness` N/m.
    pub fn new(mass: T, rest_length: T, stiffness: T) -> Result<Self, Error> {
        let equation = Elastic {
            mass: positive("mass", mass)?,
            rest_length: non_negative("rest_length", rest_length)?,
            stiffness: positive("stiffness", stiffness)?,
            gravity: GRAVITY,
        };
        let track = Track::new(equation, [0.0; 4], Method::default())?;
        Ok(Self { track, polar: equation.polar([0.0; 4], 0.0), real: PhantomData })
    }

    /// Moves on by `dt` seconds.
    pub fn step(&mut self, dt: T) -> Outcome {
        let (equation, mut near) = (self.track.equation(), self.polar[0]);
        Outcome::of(|| {
            // Whole turns are counted at every step, so a long frame loses none.
            self.track.step(dt.into(), |state| near = equation.polar(state, near)[0])?;
            self.polar = equation.polar(self.track.state(), near);
            Ok(())
        })
    }

    /// Starts again at time zero, at rest at this angle and extension.
    pub fn reset(&mut self, angle: T, extension: T) -> Outcome {
        self.place([angle, extension, T::default(), T::default()], Track::reset)
    }

    /// Sets the angle, the extension and their rates.
    pub fn set_state(
        &mut self,
        angle: T,
        extension: T,
        angular_velocity: T,
        extension_rate: T,
    ) -> Outcome {
        self.place([angle, extension, angular_velocity, extension_rate], Track::set_state)
    }

    /// Hits the bob. The impulse is per unit mass, so it adds to the bob's velocity.
    pub fn apply_impulse(&mut self, impulse: impl Into<[T; 2]>) -> Outcome {
        Outcome::of(|| {
            let Vector([right, up]) = Vector::checked("impulse", impulse)?;
            self.track.set_state((Vector(self.track.state()) + Vector([0.0, 0.0, right, up])).0)?;
            self.polar = self.track.equation().polar(self.track.state(), self.polar[0]);
            Ok(())
        })
    }

    /// The angle from straight down, not wrapped.
    pub fn angle(&self) -> T {
        T::narrow(self.polar[0])
    }

    /// The spring's length less its rest length.
    pub fn extension(&self) -> T {
        T::narrow(self.polar[1])
    }

    /// The angular velocity, in rad/s.
    pub fn angular_velocity(&self) -> T {
        T::narrow(self.polar[2])
    }

    /// How fast the spring lengthens, in m/s.
    pub fn extension_rate(&self) -> T {
        T::narrow(self.polar[3])
    }

    /// Where the bob is, relative to the pivot.
    pub fn bob_position(&self) -> [T; 2] {
        self.track.equation().bob(self.track.state()).map(T::narrow)
    }

    /// Kinetic plus potential energy, in joules.
    pub fn energy(&self) -> T {
        T::narrow(self.track.equation().energies(self.track.state()).iter().sum())
    }

    /// The pull in the spring, in newtons.
    pub fn tension(&self) -> T {
        T::narrow(self.track.equation().stiffness * self.polar[1])
    }

    /// Seconds since it was made or reset.
    pub fn elapsed(&self) -> T {
        T::narrow(self.track.elapsed())
    }

    /// Sets gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: T) -> Result<(), Error> {
        let equation =
            Elastic { gravity: non_negative("gravity", gravity)?, ..self.track.equation() };
        if equation == self.track.equation() {
            return Ok(());
        }
        self.track.resume(equation, equation.cartesian(self.polar), self.track.method())
    }

    /// Integrates by `method` from now on.
    pub fn set_method(&mut self, method: Method) -> Result<(), Error> {
        self.track.set_method(method)
    }

    fn place(
        &mut self,
        [angle, extension, angular_velocity, extension_rate]: [T; 4],
        start: impl FnOnce(&mut Track<Elastic<f64>, 4>, [f64; 4]) -> Result<(), Error>,
    ) -> Outcome {
        Outcome::of(|| {
            let equation = self.track.equation();
            let polar = [
                finite("angle", angle)?,
                finite("extension", extension)?,
                finite("angular_velocity", angular_velocity)?,
                finite("extension_rate", extension_rate)?,
            ];
            let has_length = equation.rest_length + polar[1] > 0.0;
            require(has_length, "extension", "must leave the spring a positive length")?;
            start(&mut self.track, equation.cartesian(polar))?;
            self.polar = polar;
            Ok(())
        })
    }
}
