//! The textbook methods, with a step of fixed length.

use super::rate::{Rate, Variables};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Rk4,
    Verlet,
    SemiImplicitEuler,
    Euler,
}

impl Scheme {
    /// The state a step of `h` after `state`, whose rate of change is `rate`.
    pub fn step<S: Variables>(
        self,
        equation: &mut impl Rate<S>,
        t: f64,
        h: f64,
        state: &S,
        rate: &S,
    ) -> S {
        let mut rate_at = |t: f64, state: &S| {
            let mut rate = state.clone();
            equation.rate(t, state, &mut rate);
            rate
        };
        match self {
            Self::Euler => along(state, rate, h, 0),
            Self::SemiImplicitEuler => drift(kick(state, rate, h), h),
            Self::Verlet => {
                let moved = drift(kick(state, rate, 0.5 * h), h);
                kick(&moved, &rate_at(t + h, &moved), 0.5 * h)
            }
            Self::Rk4 => {
                let second = rate_at(t + 0.5 * h, &along(state, rate, 0.5 * h, 0));
                let third = rate_at(t + 0.5 * h, &along(state, &second, 0.5 * h, 0));
                let fourth = rate_at(t + h, &along(state, &third, h, 0));
                let sum = along(rate, &along(&second, &third, 1.0, 0), 2.0, 0);
                along(state, &along(&sum, &fourth, 1.0, 0), h / 6.0, 0)
            }
        }
    }

    pub fn is_first_order(self) -> bool {
        matches!(self, Self::SemiImplicitEuler | Self::Euler)
    }
}

/// Adds `h` times the rate to each variable from the `first` on.
fn along<S: Variables>(state: &S, rate: &S, h: f64, first: usize) -> S {
    let mut state = state.clone();
    for i in first..rate.as_ref().len() {
        state.as_mut()[i] += h * rate.as_ref()[i];
    }
    state
}

/// Changes the velocities alone.
fn kick<S: Variables>(state: &S, rate: &S, h: f64) -> S {
    along(state, rate, h, rate.as_ref().len() / 2)
}

/// Changes the positions alone.
fn drift<S: Variables>(mut state: S, h: f64) -> S {
    let (half, variables) = (state.as_ref().len() / 2, state.as_mut());
    for i in 0..half {
        variables[i] += h * variables[i + half];
    }
    state
}
