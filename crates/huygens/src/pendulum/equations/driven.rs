//! A pendulum with friction, pushed by a periodic torque.
//!
//! θ″ = −(g/L)·sin θ − friction + F·cos Ωt, with θ measured from straight down.

use super::Damped;
use crate::integrate::{Dynamics, Form, Number};

/// The driven pendulum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Driven<N> {
    pub damped: Damped<N>,
    pub drive_amplitude: N,
    pub drive_frequency: N,
}

impl<N: Number> Dynamics<N, 2> for Driven<N> {
    const ANGLES: usize = 1;

    #[inline(always)]
    fn rate(&self, t: N, state: [N; 2]) -> [N; 2] {
        let [speed, undriven] = self.damped.rate(t, state);
        [speed, undriven + self.drive_amplitude * (self.drive_frequency * t).cos()]
    }

    fn form(&self) -> Form {
        self.damped.form()
    }
}
