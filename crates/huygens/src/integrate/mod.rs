//! Integrators, for the pendulums here and for equations of your own.
//!
//! ```
//! use huygens::integrate::{Dynamics, Method, Solver};
//!
//! /// A ball thrown straight up.
//! struct Ball;
//!
//! impl Dynamics<f64, 2> for Ball {
//!     fn rate(&self, _t: f64, [_height, speed]: [f64; 2]) -> [f64; 2] {
//!         [speed, -9.81]
//!     }
//! }
//!
//! let mut flight = Solver::new(Ball, 0.0, [0.0, 9.81], Method::default())?;
//! let landing = flight.find_event(10.0, |_t, [height, _speed]| -height)?;
//! assert!((landing.unwrap() - 2.0).abs() < 1e-12);
//! # Ok::<(), huygens::Error>(())
//! ```

mod dop853;
mod fixed;
mod method;
pub(crate) mod rate;
pub(crate) mod segment;
mod solver;
pub(crate) mod stepper;
mod tableau;

pub use crate::math::Number;
pub use method::Method;
pub use solver::Solver;

/// An ordinary differential equation in `D` variables.
pub trait Dynamics<N: Number, const D: usize> {
    /// How many of the first variables are angles, whose accuracy must not loosen as they wind up.
    const ANGLES: usize = 0;

    /// The rate of change of `state` at time `t`.
    fn rate(&self, t: N, state: [N; D]) -> [N; D];

    /// The shape of the equation, which decides the methods that suit it.
    fn form(&self) -> Form {
        Form::General
    }
}

/// The shape of an equation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Any equation.
    General,
    /// The state is positions followed by their velocities.
    SecondOrder,
    /// As `SecondOrder`, and the accelerations do not depend on the velocities.
    Separable,
}
