//! The choice of integrator.

use super::{Form, fixed::Scheme};
use crate::error::{Error, ErrorKind, positive, require};

/// How to integrate. The default is [`adaptive`](Self::adaptive) at 1e-12.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method(pub(super) Stepping);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stepping {
    Adaptive { tolerance: f64 },
    Fixed { scheme: Scheme, step: f64 },
}

impl Default for Method {
    fn default() -> Self {
        Self(Stepping::Adaptive { tolerance: 1e-12 })
    }
}

impl Method {
    /// Dormand and Prince's method of order 8, with steps that keep each one's error below
    /// `tolerance` of the motion's size.
    pub fn adaptive(tolerance: f64) -> Result<Self, Error> {
        require((1e-15..=0.1).contains(&tolerance), "tolerance", "must be from 1e-15 to 0.1")?;
        Ok(Self(Stepping::Adaptive { tolerance }))
    }

    /// The classic Runge–Kutta method, of order 4.
    pub fn rk4(step: f64) -> Result<Self, Error> {
        Self::fixed(Scheme::Rk4, step)
    }

    /// Velocity Verlet, of order 2. Its energy never drifts, but it needs a [`Form::Separable`]
    /// equation.
    pub fn verlet(step: f64) -> Result<Self, Error> {
        Self::fixed(Scheme::Verlet, step)
    }

    /// Velocities first, then positions: the method of order 1 that most games use.
    pub fn semi_implicit_euler(step: f64) -> Result<Self, Error> {
        Self::fixed(Scheme::SemiImplicitEuler, step)
    }

    /// Explicit Euler, of order 1. It gains energy on every swing, and is here to show that.
    pub fn euler(step: f64) -> Result<Self, Error> {
        Self::fixed(Scheme::Euler, step)
    }

    fn fixed(scheme: Scheme, step: f64) -> Result<Self, Error> {
        Ok(Self(Stepping::Fixed { scheme, step: positive("step", step)? }))
    }

    #[doc(hidden)]
    pub fn check_suits(self, form: Form) -> Result<(), Error> {
        let advice = match self.0 {
            Stepping::Fixed { scheme: Scheme::Verlet, .. } if form != Form::Separable => {
                "verlet needs accelerations that do not depend on velocity, and these do: \
                 use rk4 or the adaptive method"
            }
            Stepping::Fixed { scheme: Scheme::SemiImplicitEuler, .. } if form == Form::General => {
                "semi-implicit-euler needs positions followed by their velocities: \
                 use rk4 or the adaptive method"
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::UnsuitableMethod, "method", advice))
    }
}
