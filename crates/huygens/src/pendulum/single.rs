//! The simple, damped and driven pendulum, as an object for a game to hold.

use core::marker::PhantomData;

use super::equations::{Damped, Driven, Simple, rod_end};
use super::track::Track;
use crate::error::{Error, Outcome, finite, non_negative, positive};
use crate::integrate::{Dynamics, Form, Method};
use crate::{GRAVITY, Real};

/// A point mass on a light rod, with optional friction and drive.
///
/// With neither, it follows the closed form, for any length of time. Otherwise it is integrated
/// to 1e-12. Either way the frame rate has no effect on the motion.
///
/// ```
/// let mut lamp = huygens::Pendulum::new(1.0, 60_f32.to_radians())?;
/// lamp.set_damping(0.2)?;
/// lamp.step(1.0 / 60.0);
/// lamp.apply_impulse(0.5);
/// let [x, y] = lamp.bob_position();
/// assert!((x.hypot(y) - 1.0).abs() < 1e-6);
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pendulum<T: Real = f64> {
    track: Track<Swing, 2>,
    mass: f64,
    method_is_chosen: bool,
    /// A time, and the small-angle model's state then.
    linear: (f64, [f64; 2]),
    /// The integral of the damping over time, less what the present damping would have given.
    decay: f64,
    real: PhantomData<T>,
}

/// The driven pendulum, with its drive delayed so that a change of frequency keeps its phase.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Swing {
    driven: Driven<f64>,
    delay: f64,
}

impl Dynamics<f64, 2> for Swing {
    const ANGLES: usize = 1;

    fn rate(&self, t: f64, state: [f64; 2]) -> [f64; 2] {
        self.driven.rate(t - self.delay, state)
    }

    fn form(&self) -> Form {
        self.driven.form()
    }
}

impl<T: Real> Pendulum<T> {
    /// A pendulum of 1 kg, at rest at `angle`.
    pub fn new(length: T, angle: T) -> Result<Self, Error> {
        let simple = Simple { gravity: GRAVITY, length: positive("length", length)? };
        let damped = Damped { simple, damping: 0.0, quadratic_damping: 0.0, dry_friction: 0.0 };
        let equation = Driven { damped, drive_amplitude: 0.0, drive_frequency: 0.0 };
        let state = [finite("angle", angle)?, 0.0];
        Ok(Self {
            track: Track::new(Swing { driven: equation, delay: 0.0 }, state, Method::default())?,
            mass: 1.0,
            method_is_chosen: false,
            linear: (0.0, state),
            decay: 0.0,
            real: PhantomData,
        })
    }

    /// Moves on by `dt` seconds.
    pub fn step(&mut self, dt: T) -> Outcome {
        let Driven { damped, drive_amplitude, .. } = self.driven();
        Outcome::of(|| {
            if damped.is_frictionless() && drive_amplitude == 0.0 && !self.method_is_chosen {
                self.track.step_exactly(dt.into(), |state, t| damped.simple.after(state, t))
            } else {
                self.track.step(dt.into(), |_| ())
            }
        })
    }

    /// Starts again at time zero, at rest at `angle`.
    pub fn reset(&mut self, angle: T) -> Outcome {
        Outcome::of(|| {
            let (swing, state) =
                (Swing { driven: self.driven(), delay: 0.0 }, [finite("angle", angle)?, 0.0]);
            self.track = Track::new(swing, state, self.track.method())?;
            (self.linear, self.decay) = ((0.0, state), 0.0);
            Ok(())
        })
    }

    /// Hits the bob along its path. The impulse is per unit mass: ω += impulse / length.
    pub fn apply_impulse(&mut self, impulse: T) -> Outcome {
        Outcome::of(|| {
            let change = finite("impulse", impulse)? / self.simple().length;
            let hit = |[angle, speed]: [f64; 2]| [angle, speed + change];
            self.track.set_state(hit(self.track.state()))?;
            self.linear = (self.track.elapsed(), hit(self.linear_state()));
            Ok(())
        })
    }

    /// Sets the angle and the angular velocity, and restarts the small-angle model from them.
    pub fn set_state(&mut self, angle: T, angular_velocity: T) -> Outcome {
        Outcome::of(|| {
            let state = [finite("angle", angle)?, finite("angular_velocity", angular_velocity)?];
            self.track.set_state(state)?;
            self.linear = (self.track.elapsed(), state);
            Ok(())
        })
    }

    /// The angle from straight down, not wrapped.
    pub fn angle(&self) -> T {
        T::narrow(self.track.state()[0])
    }

    /// The angular velocity, in rad/s.
    pub fn angular_velocity(&self) -> T {
        T::narrow(self.track.state()[1])
    }

    /// Where the bob is, relative to the pivot.
    pub fn bob_position(&self) -> [T; 2] {
        rod_end(self.simple().length, self.track.state()[0]).map(T::narrow)
    }

    /// Kinetic plus potential energy, in joules.
    pub fn energy(&self) -> T {
        T::narrow(self.simple().energies(self.mass, self.track.state()).iter().sum())
    }

    /// The pull in the rod, in newtons; negative where a string would go slack.
    pub fn tension(&self) -> T {
        T::narrow(self.simple().tension(self.mass, self.track.state()))
    }

    /// Seconds since it was made or reset.
    pub fn elapsed(&self) -> T {
        T::narrow(self.track.elapsed())
    }

    /// The angle that θ″ = −(g/L)·θ − b·θ′ gives from the same start and the same hits.
    pub fn small_angle(&self) -> T {
        T::narrow(self.linear_state()[0])
    }

    /// The decay envelope e^(−bt/2): the fraction of a small swing that is left by now.
    pub fn envelope(&self) -> T {
        T::narrow(libm::exp(
            -0.5 * (self.decay + self.driven().damped.damping * self.track.elapsed()),
        ))
    }

    /// The period of small swings, T₀ = 2π√(L/g).
    pub fn small_angle_period(&self) -> T {
        T::narrow(self.simple().small_angle_period())
    }

    /// The series T₀(1 + θ²/16 + 11θ⁴/3072): 0.08 % low at 70°, and 50 % low at 179°.
    pub fn series_period(&self, amplitude: T) -> T {
        T::narrow(self.simple().series_period(amplitude.into()))
    }

    /// The exact period of a frictionless swing to `amplitude`.
    pub fn exact_period(&self, amplitude: T) -> T {
        T::narrow(self.simple().exact_period(amplitude.into()))
    }

    /// The rod's length, in metres.
    pub fn length(&self) -> T {
        T::narrow(self.simple().length)
    }

    /// Sets the rod's length, keeping the angle and the angular velocity.
    pub fn set_length(&mut self, length: T) -> Result<(), Error> {
        let length = positive("length", length)?;
        self.change(&|equation| equation.damped.simple.length = length)
    }

    /// Sets gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: T) -> Result<(), Error> {
        let gravity = non_negative("gravity", gravity)?;
        self.change(&|equation| equation.damped.simple.gravity = gravity)
    }

    /// Sets the bob's mass, which scales energy and tension alone.
    pub fn set_mass(&mut self, mass: T) -> Result<(), Error> {
        self.mass = positive("mass", mass)?;
        Ok(())
    }

    /// Sets b, in 1/s, in the drag −b·θ′.
    pub fn set_damping(&mut self, damping: T) -> Result<(), Error> {
        let damping = non_negative("damping", damping)?;
        self.change(&|equation| equation.damped.damping = damping)
    }

    /// Sets q, in 1/rad, in the air drag −q·θ′|θ′|.
    pub fn set_quadratic_damping(&mut self, quadratic_damping: T) -> Result<(), Error> {
        let damping = non_negative("quadratic_damping", quadratic_damping)?;
        self.change(&|equation| equation.damped.quadratic_damping = damping)
    }

    /// Sets d, in rad/s², in the pivot's friction −d·tanh(θ′/0.01).
    pub fn set_dry_friction(&mut self, dry_friction: T) -> Result<(), Error> {
        let friction = non_negative("dry_friction", dry_friction)?;
        self.change(&|equation| equation.damped.dry_friction = friction)
    }

    /// Sets the drive F·cos Ωt, with F in rad/s² and Ω in rad/s. Its phase carries on unbroken.
    pub fn set_drive(&mut self, amplitude: T, frequency: T) -> Result<(), Error> {
        let drive =
            (finite("drive_amplitude", amplitude)?, non_negative("drive_frequency", frequency)?);
        self.change(&|equation| (equation.drive_amplitude, equation.drive_frequency) = drive)
    }

    /// Integrates by `method` from now on, even where there is a closed form.
    pub fn set_method(&mut self, method: Method) -> Result<(), Error> {
        self.track.set_method(method)?;
        self.method_is_chosen = true;
        Ok(())
    }

    fn driven(&self) -> Driven<f64> {
        self.track.equation().driven
    }

    fn simple(&self) -> Simple<f64> {
        self.driven().damped.simple
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn linear_state(&self) -> [f64; 2] {
        let (since, state) = self.linear;
        self.driven().damped.linearised().after(state, 0.0, self.track.elapsed() - since)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn change(&mut self, change: &dyn Fn(&mut Driven<f64>)) -> Result<(), Error> {
        let linear = (self.track.elapsed(), self.linear_state());
        let (old, now) = (self.track.equation(), self.track.elapsed());
        let mut new = old;
        change(&mut new.driven);
        let (before, after) = (old.driven.drive_frequency, new.driven.drive_frequency);
        if after != before && after > 0.0 {
            new.delay = now - (now - old.delay) * (before / after);
        }
        self.track.set_equation(new)?;
        self.linear = linear;
        self.decay += (old.driven.damped.damping - new.driven.damped.damping) * now;
        Ok(())
    }
}
