//! A pendulum with friction.
//!
//! θ″ = −(g/L)·sin θ − b·θ′ − q·θ′|θ′| − d·tanh(θ′/0.01), with θ measured from straight down.

use super::Simple;
use crate::integrate::{Dynamics, Form, Number};
use crate::spring::oscillator::Oscillator;

/// The speed, in rad/s, over which dry friction turns round. A true jump would have no tangent.
const SLIP_SPEED: f64 = 0.01;

/// The pendulum with viscous drag, air drag and a rubbing pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damped<N> {
    pub simple: Simple<N>,
    pub damping: N,
    pub quadratic_damping: N,
    pub dry_friction: N,
}

impl<N: Number> Dynamics<N, 2> for Damped<N> {
    const ANGLES: usize = 1;

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn rate(&self, t: N, [angle, speed]: [N; 2]) -> [N; 2] {
        let [_, weight] = self.simple.rate(t, [angle, speed]);
        let mut friction = (self.damping + self.quadratic_damping * speed.abs()) * speed;
        if !self.dry_friction.is_zero() {
            friction = friction + self.dry_friction * (speed * (1.0 / SLIP_SPEED)).tanh();
        }
        [speed, weight - friction]
    }

    fn form(&self) -> Form {
        if self.is_frictionless() { Form::Separable } else { Form::SecondOrder }
    }
}

impl<N: Number> Damped<N> {
    pub fn is_frictionless(&self) -> bool {
        self.damping.is_zero() && self.quadratic_damping.is_zero() && self.dry_friction.is_zero()
    }
}

impl Damped<f64> {
    /// The small-angle model, θ″ = −(g/L)·θ − b·θ′.
    pub fn linearised(&self) -> Oscillator {
        Oscillator::new(1.0, self.damping, self.simple.gravity / self.simple.length)
    }

    /// e^(−bt/2): the fraction of a small swing that is left after `t` seconds.
    pub fn envelope(&self, t: f64) -> f64 {
        libm::exp(-0.5 * self.damping * t)
    }
}
