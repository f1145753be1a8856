//! The pendulum with friction.

use huygens::integrate::Number;
use huygens::internal::Damped;

use super::simple::{self, ANGLE, ANGULAR_VELOCITY, GRAVITY, LENGTH, MASS};
use super::{Column, Preset, Setting, System};
use crate::Unit;
use crate::drawing::Drawing;
use crate::motion::Notes;
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};

pub const DAMPING: Setting =
    Setting::new("damping", Unit::RATE, 0.2, [0.0, 8.0], "drag in proportion to speed, b");
pub const QUADRATIC_DAMPING: Setting =
    Setting::new("quadratic_damping", Unit::PER_RADIAN, 0.0, [0.0, 1.0], "air drag, q");
pub const DRY_FRICTION: Setting = Setting::new(
    "dry_friction",
    Unit::ANGULAR_ACCELERATION,
    0.0,
    [0.0, 1.0],
    "rubbing at the pivot, d",
);

pub static SYSTEM: System = System {
    name: "damped",
    title: "Damped pendulum",
    summary: "A pendulum with viscous drag, air drag and dry friction",
    equations: &["θ″ = −(g/L)·sin θ − b·θ′ − q·θ′|θ′| − d·tanh(θ′/0.01)"],
    tex: &[
        r"\ddot\theta = -\frac{g}{L}\sin\theta - b\,\dot\theta - q\,\dot\theta\,|\dot\theta| - d\operatorname{sgn}\dot\theta",
    ],
    suggestions: "Watch the swing shrink inside its envelope, and the phase portrait spiral in. \
        Then swap the damping for dry friction: the swing now loses the same angle each time, and \
        stops dead.",
    settings: &[
        LENGTH,
        GRAVITY,
        MASS,
        DAMPING,
        QUADRATIC_DAMPING,
        DRY_FRICTION,
        ANGLE,
        ANGULAR_VELOCITY,
    ],
    columns: &[
        Column::TIME,
        ANGLE.column(),
        ANGULAR_VELOCITY.column(),
        Column::length("x"),
        Column::length("y"),
        Column::TENSION,
        Column::new("small_angle", Unit::ANGLE),
        Column::ENERGY,
    ],
    presets: &[
        Preset {
            name: "critical",
            help: "the least damping that stops it swinging",
            settings: "damping=6.264183905346330",
            duration: 3.0,
        },
        Preset {
            name: "rusty-pivot",
            help: "dry friction alone, which takes the same angle from each swing",
            settings: "damping=0 dry_friction=0.3",
            duration: 20.0,
        },
        Preset {
            name: "spun",
            help: "goes round until friction captures it",
            settings: "angle=0 angular_velocity=9",
            duration: 30.0,
        },
    ],
    model: &Equation::<WithFriction, 2>::MODEL,
    ..simple::SYSTEM
};

#[derive(Clone, Copy)]
struct WithFriction;

impl Smooth<2> for WithFriction {
    type Equation<N: Number> = Damped<N>;

    const COORDINATES: &[&str] = simple::COORDINATES;
    const ANGLES: usize = 1;

    fn equation<N: Number>(settings: &Settings<N>) -> Damped<N> {
        equation(settings)
    }

    fn exact(damped: &Damped<f64>, state: [f64; 2], t: f64) -> Option<[f64; 2]> {
        damped.is_frictionless().then(|| damped.simple.after(state, t))
    }

    fn linear(now: &Moment<Self, 2>) -> [f64; 2] {
        now.equation.linearised().after(now.linear, 0.0, now.since_origin())
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        level_energy(settings)
    }

    fn flip_energy(settings: &Settings) -> Option<f64> {
        Some(2.0 * simple::level_energy(settings))
    }

    fn energies(now: &Moment<Self, 2>) -> [f64; 2] {
        simple::energies(now)
    }

    fn columns(now: &Moment<Self, 2>, row: &mut Vec<f64>) {
        simple::columns(now, now.equation.simple, row);
        row.push(Self::linear(now)[0]);
    }

    fn draw(now: &Moment<Self, 2>, drawing: &mut Drawing) {
        simple::draw_with_ghost(now, drawing);
    }

    fn drag(_: &Moment<Self, 2>, _: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; 2] {
        simple::swing(point, velocity)
    }

    fn notes(now: &Moment<Self, 2>) -> Notes {
        let Damped { simple, quadratic_damping, dry_friction, .. } = now.equation;
        // Other friction has no exponential, so the bound is how high its energy could carry it.
        let reach = if quadratic_damping + dry_friction > 0.0 {
            simple.amplitude(now.state)
        } else {
            simple.amplitude(now.origin.1).map(|it| it * now.equation.envelope(now.since_origin()))
        };
        Notes { envelope: reach.map(|reach| [-reach, reach]), ..simple::periods(now) }
    }
}

pub fn equation<N: Number>(settings: &Settings<N>) -> Damped<N> {
    Damped {
        simple: simple::equation(settings),
        damping: settings["damping"],
        quadratic_damping: settings["quadratic_damping"],
        dry_friction: settings["dry_friction"],
    }
}

pub fn level_energy(settings: &Settings) -> Option<f64> {
    equation(settings).is_frictionless().then(|| simple::level_energy(settings))
}
