//! The double pendulum, as an object for a game to hold.

use core::marker::PhantomData;

use super::equations::Double;
use super::track::Track;
use crate::error::{Error, Outcome, finite, non_negative, positive};
use crate::integrate::Method;
use crate::{GRAVITY, Real};

/// Two point masses on light rods, one hung from the other. It is integrated to 1e-12.
///
/// Pairs are in the order upper, lower. Both angles are measured from straight down.
#[derive(Clone, Copy, Debug)]
pub struct DoublePendulum<T: Real = f64> {
    track: Track<Double<f64>, 4>,
    masses: [f64; 2],
    real: PhantomData<T>,
}

impl<T: Real> DoublePendulum<T> {
    /// A double pendulum hanging at rest.
    pub fn new([mass1, mass2]: [T; 2], [length1, length2]: [T; 2]) -> Result<Self, Error> {
        let masses = [positive("mass1", mass1)?, positive("mass2", mass2)?];
        let lengths = [positive("length1", length1)?, positive("length2", length2)?];
        let equation = Double::bobs(masses, lengths, GRAVITY);
        let track = Track::new(equation, [0.0; 4], Method::default())?;
        Ok(Self { track, masses, real: PhantomData })
    }

    /// Moves on by `dt` seconds.
    pub fn step(&mut self, dt: T) -> Outcome {
        Outcome::of(|| self.track.step(dt.into(), |_| ()))
    }

    /// Starts again at time zero, at rest at these angles.
    pub fn reset(&mut self, angles: [T; 2]) -> Outcome {
        Outcome::of(|| self.track.reset(state(angles, [T::default(); 2])?))
    }

    /// Sets the angles and the angular velocities.
    pub fn set_state(&mut self, angles: [T; 2], angular_velocities: [T; 2]) -> Outcome {
        Outcome::of(|| self.track.set_state(state(angles, angular_velocities)?))
    }

    /// The angles, not wrapped.
    pub fn angles(&self) -> [T; 2] {
        let [angle1, angle2, ..] = self.track.state();
        [angle1, angle2].map(T::narrow)
    }

    /// The angular velocities, in rad/s.
    pub fn angular_velocities(&self) -> [T; 2] {
        let [.., speed1, speed2] = self.track.state();
        [speed1, speed2].map(T::narrow)
    }

    /// Where the upper bob is, relative to the pivot.
    pub fn joint_position(&self) -> [T; 2] {
        self.track.equation().ends(self.track.state())[0].map(T::narrow)
    }

    /// Where the lower bob is, relative to the pivot.
    pub fn bob_position(&self) -> [T; 2] {
        self.track.equation().ends(self.track.state())[1].map(T::narrow)
    }

    /// Kinetic plus potential energy, in joules.
    pub fn energy(&self) -> T {
        T::narrow(self.track.equation().energies(self.track.state()).iter().sum())
    }

    /// Seconds since it was made or reset.
    pub fn elapsed(&self) -> T {
        T::narrow(self.track.elapsed())
    }

    /// Sets gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: T) -> Result<(), Error> {
        let (lengths, gravity) = (self.track.equation().length, non_negative("gravity", gravity)?);
        self.track.set_equation(Double::bobs(self.masses, lengths, gravity))
    }

    /// Integrates by `method` from now on.
    pub fn set_method(&mut self, method: Method) -> Result<(), Error> {
        self.track.set_method(method)
    }
}

fn state<T: Real>(angles: [T; 2], speeds: [T; 2]) -> Result<[f64; 4], Error> {
    Ok([
        finite("angle1", angles[0])?,
        finite("angle2", angles[1])?,
        finite("angular_velocity1", speeds[0])?,
        finite("angular_velocity2", speeds[1])?,
    ])
}
