//! A pendulum whose pivot is shaken up and down, to a height of a·cos Ωt.
//!
//! To the bob, that is gravity that comes and goes: θ″ = −(g − aΩ²·cos Ωt)·sin θ / L − friction.

use super::Damped;
use crate::integrate::{Dynamics, Form, Number};

/// Kapitza's pendulum.
#[derive(Clone, Copy, Debug)]
pub struct Kapitza<N> {
    pub damped: Damped<N>,
    pub shake_amplitude: N,
    pub shake_frequency: N,
}

impl<N: Number> Dynamics<N, 2> for Kapitza<N> {
    const ANGLES: usize = 1;

    #[inline(always)]
    fn rate(&self, t: N, state: [N; 2]) -> [N; 2] {
        self.felt(t).rate(t, state)
    }

    fn form(&self) -> Form {
        self.damped.form()
    }
}

impl<N: Number> Kapitza<N> {
    #[inline(always)]
    pub fn pivot_height(&self, t: N) -> N {
        self.shake_amplitude * (self.shake_frequency * t).cos()
    }

    /// The pendulum under the gravity that it feels at time `t`.
    #[inline(always)]
    pub fn felt(&self, t: N) -> Damped<N> {
        let mut damped = self.damped;
        let fall = self.shake_frequency * self.shake_frequency * self.pivot_height(t);
        damped.simple.gravity = damped.simple.gravity - fall;
        damped
    }
}
