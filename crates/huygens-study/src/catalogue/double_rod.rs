//! Two uniform rods.

use huygens::integrate::Number;
use huygens::internal::Double;

use super::double::{self, Arms, Jointed};
use super::{Preset, System};
use crate::drawing::Role;
use crate::smooth::Equation;

pub static SYSTEM: System = System {
    name: "double-rod",
    title: "Double rod pendulum",
    summary: "Two uniform rods, as a real double pendulum is built",
    equations: &[
        "(m₁/3 + m₂)L₁·θ₁″ + (m₁/2 + m₂)g·sin θ₁ + m₂L₂(θ₂″·cos Δ + θ₂′²·sin Δ)/2 = 0",
        "2L₂·θ₂″/3 + g·sin θ₂ + L₁(θ₁″·cos Δ − θ₁′²·sin Δ) = 0, where Δ = θ₁ − θ₂",
    ],
    tex: &[
        r"(\tfrac{m_1}{3} + m_2)L_1\ddot\theta_1 + (\tfrac{m_1}{2} + m_2)g\sin\theta_1 + \tfrac{m_2}{2}L_2(\ddot\theta_2\cos\Delta + \dot\theta_2^2\sin\Delta) = 0",
        r"\tfrac{2}{3}L_2\ddot\theta_2 + g\sin\theta_2 + L_1(\ddot\theta_1\cos\Delta - \dot\theta_1^2\sin\Delta) = 0,\quad \Delta = \theta_1 - \theta_2",
    ],
    suggestions: "The mass is spread along each arm, so the lower one is lighter to turn. From the \
        same start as the double pendulum it flips after 1.6 s, not 6.9 s. Compare their flip-time \
        maps.",
    presets: &[Preset {
        name: "level",
        help: "both rods held out level",
        settings: "angle1=90deg angle2=90deg",
        duration: 20.0,
    }],
    model: &Equation::<Jointed<Rods>, 4>::MODEL,
    ..double::SYSTEM
};

#[derive(Clone, Copy)]
struct Rods;

impl Arms for Rods {
    const ROLES: [Role; 2] = [Role::Bar; 2];
    const SIZE: f64 = 0.45;

    fn equation<N: Number>(masses: [N; 2], lengths: [N; 2], gravity: N) -> Double<N> {
        Double::rods(masses, lengths, gravity)
    }
}
