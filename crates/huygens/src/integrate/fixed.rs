//! The textbook methods, with a step of fixed length.

use core::array::from_fn;

use super::Dynamics;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Rk4,
    Verlet,
    SemiImplicitEuler,
    Euler,
}

impl Scheme {
    /// The state a step of `h` after `state`, whose rate of change is `rate`.
    pub fn step<const D: usize>(
        self,
        equation: &impl Dynamics<f64, D>,
        t: f64,
        h: f64,
        state: [f64; D],
        rate: [f64; D],
    ) -> [f64; D] {
        let along = |rate: [f64; D], h: f64| from_fn(|i| state[i] + h * rate[i]);
        match self {
            Self::Euler => along(rate, h),
            Self::SemiImplicitEuler => drift(kick(state, rate, h), h),
            Self::Verlet => {
                let moved = drift(kick(state, rate, 0.5 * h), h);
                kick(moved, equation.rate(t + h, moved), 0.5 * h)
            }
            Self::Rk4 => {
                let second = equation.rate(t + 0.5 * h, along(rate, 0.5 * h));
                let third = equation.rate(t + 0.5 * h, along(second, 0.5 * h));
                let fourth = equation.rate(t + h, along(third, h));
                along(from_fn(|i| rate[i] + 2.0 * (second[i] + third[i]) + fourth[i]), h / 6.0)
            }
        }
    }

    pub fn is_first_order(self) -> bool {
        matches!(self, Self::SemiImplicitEuler | Self::Euler)
    }
}

/// Changes the velocities alone.
fn kick<const D: usize>(state: [f64; D], rate: [f64; D], h: f64) -> [f64; D] {
    from_fn(|i| if i < D / 2 { state[i] } else { state[i] + h * rate[i] })
}

/// Changes the positions alone.
fn drift<const D: usize>(state: [f64; D], h: f64) -> [f64; D] {
    from_fn(|i| if i < D / 2 { state[i] + h * state[i + D / 2] } else { state[i] })
}
