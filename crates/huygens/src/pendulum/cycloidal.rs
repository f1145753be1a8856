//! Huygens's pendulum, as an object for a game to hold.

use core::f64::consts::TAU;
use core::marker::PhantomData;

use super::equations::Cycloid;
use super::track::Track;
use crate::error::{Error, Outcome, finite, non_negative, positive, require};
use crate::integrate::Method;
use crate::math;
use crate::{GRAVITY, Real};

/// A bob whose string wraps on cycloidal cheeks, so that every swing takes the same time.
/// It follows the closed form.
#[derive(Clone, Copy, Debug)]
pub struct CycloidalPendulum<T: Real = f64> {
    track: Track<Cycloid<f64>, 2>,
    mass: f64,
    real: PhantomData<T>,
}

impl<T: Real> CycloidalPendulum<T> {
    /// A pendulum of 1 kg, at rest with its string at `angle`, which is at most 90°.
    pub fn new(length: T, angle: T) -> Result<Self, Error> {
        let equation = Cycloid { gravity: GRAVITY, length: positive("length", length)? };
        let track = Track::new(equation, at_rest(angle.into())?, Method::default())?;
        Ok(Self { track, mass: 1.0, real: PhantomData })
    }

    /// Moves on by `dt` seconds.
    pub fn step(&mut self, dt: T) -> Outcome {
        let cycloid = self.track.equation();
        Outcome::of(|| self.track.step_exactly(dt.into(), |state, t| cycloid.after(state, t)))
    }

    /// Starts again at time zero, at rest at `angle`.
    pub fn reset(&mut self, angle: T) -> Outcome {
        Outcome::of(|| self.track.reset(at_rest(angle.into())?))
    }

    /// Hits the bob along its path, by an impulse per unit mass. A hit that would throw it off
    /// the end of the path is refused.
    pub fn apply_impulse(&mut self, impulse: T) -> Outcome {
        Outcome::of(|| {
            let (cycloid, [sine, rate]) = (self.track.equation(), self.track.state());
            let state = [sine, rate + finite("impulse", impulse)? / cycloid.length];
            self.resume("impulse", cycloid, state)
        })
    }

    /// The angle of the free part of the string.
    pub fn angle(&self) -> T {
        T::narrow(self.string_angle())
    }

    /// Where the bob is, relative to the pivot.
    pub fn bob_position(&self) -> [T; 2] {
        self.track.equation().bob(self.string_angle()).map(T::narrow)
    }

    /// Where the string leaves the cheek, relative to the pivot.
    pub fn contact_position(&self) -> [T; 2] {
        self.track.equation().contact(self.string_angle()).map(T::narrow)
    }

    /// Kinetic plus potential energy, in joules.
    pub fn energy(&self) -> T {
        T::narrow(self.track.equation().energies(self.mass, self.track.state()).iter().sum())
    }

    /// The pull in the string, in newtons.
    pub fn tension(&self) -> T {
        T::narrow(self.track.equation().tension(self.mass, self.track.state()))
    }

    /// The period of every swing, 2π√(L/g).
    pub fn period(&self) -> T {
        let Cycloid { gravity, length } = self.track.equation();
        T::narrow(TAU * math::sqrt(length / gravity))
    }

    /// Seconds since it was made or reset.
    pub fn elapsed(&self) -> T {
        T::narrow(self.track.elapsed())
    }

    /// Sets gravity, in m/s², unless the bob would then fly off the end of its path.
    pub fn set_gravity(&mut self, gravity: T) -> Result<(), Error> {
        let cycloid =
            Cycloid { gravity: non_negative("gravity", gravity)?, ..self.track.equation() };
        self.resume("gravity", cycloid, self.track.state())
    }

    /// Sets the bob's mass, which scales energy and tension alone.
    pub fn set_mass(&mut self, mass: T) -> Result<(), Error> {
        self.mass = positive("mass", mass)?;
        Ok(())
    }

    fn string_angle(&self) -> f64 {
        Cycloid::angle(self.track.state()[0])
    }

    fn resume(
        &mut self,
        cause: &'static str,
        cycloid: Cycloid<f64>,
        state: [f64; 2],
    ) -> Result<(), Error> {
        let [energy, at_end] =
            [state, [1.0, 0.0]].map(|state| cycloid.energies(1.0, state).iter().sum::<f64>());
        require(energy <= at_end * (1.0 + 1e-12), cause, "must not swing the string past 90°")?;
        self.track.resume(cycloid, state, Method::default())
    }
}

fn at_rest(angle: f64) -> Result<[f64; 2], Error> {
    // A right angle in f32 is a little more than one in f64.
    let right_angle = f64::from(core::f32::consts::FRAC_PI_2);
    require(angle.abs() <= right_angle, "angle", "must be between −π/2 and π/2")?;
    Ok([math::sin(angle), 0.0])
}
