//! The pendulum pushed by a periodic torque.

use huygens::integrate::Number;
use huygens::internal::{Driven, rod_end};

use super::damped::{self, DAMPING, DRY_FRICTION, QUADRATIC_DAMPING};
use super::simple::{self, ANGLE, ANGULAR_VELOCITY, GRAVITY, LENGTH, MASS};
use super::{Preset, Setting, System};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};

/// The pendulum of Taylor's *Classical Mechanics*, chapter 12, given its drive γ(3π)².
macro_rules! taylor {
    ($name:literal, $help:literal, $drive:literal) => {
        Preset {
            name: $name,
            help: $help,
            settings: concat!(
                "gravity=88.82643960980423 damping=1.5pi drive_frequency=2pi angle=-90deg ",
                "drive_amplitude=",
                $drive
            ),
            duration: 30.0,
        }
    };
}

pub static SYSTEM: System = System {
    name: "driven",
    title: "Driven pendulum",
    summary: "A damped pendulum pushed by a periodic torque: resonance and chaos",
    equations: &["θ″ = −(g/L)·sin θ − b·θ′ − q·θ′|θ′| − d·tanh(θ′/0.01) + F·cos Ωt"],
    tex: &[
        r"\ddot\theta = -\frac{g}{L}\sin\theta - b\,\dot\theta - q\,\dot\theta\,|\dot\theta| - d\operatorname{sgn}\dot\theta + F\cos\Omega t",
    ],
    suggestions: "Bring the drive frequency towards 3 rad/s and watch the swing grow. Then step \
        through the period-doubling presets: the loop in the phase portrait splits in two, then \
        four, and at last never closes.",
    settings: &[
        LENGTH,
        GRAVITY,
        MASS,
        DAMPING.with_default(0.5),
        QUADRATIC_DAMPING,
        DRY_FRICTION,
        Setting::new(
            "drive_amplitude",
            Unit::ANGULAR_ACCELERATION,
            4.0,
            [0.0, 20.0],
            "the push, F",
        )
        .signed(),
        Setting::new(
            "drive_frequency",
            Unit::ANGULAR_VELOCITY,
            2.0,
            [0.0, 10.0],
            "how often it pushes, Ω",
        ),
        ANGLE.with_default(0.2),
        ANGULAR_VELOCITY,
    ],
    presets: &[
        Preset {
            name: "resonance",
            help: "a weak push at the right frequency builds a wide swing",
            settings: "damping=0.2 drive_amplitude=0.6 drive_frequency=3 angle=0",
            duration: 40.0,
        },
        taylor!("period-1", "γ = 1.06: repeats with every push", "94.15602598639249"),
        taylor!("period-2", "γ = 1.078: repeats every second push", "95.75490189936896"),
        taylor!("period-4", "γ = 1.081: repeats every fourth push", "96.02138121819837"),
        taylor!("period-8", "γ = 1.0826: repeats every eighth push", "96.16350352157406"),
        Preset {
            name: "strange-attractor",
            help: "chaos, whose section is a fractal",
            settings: "gravity=1 damping=0.5 drive_amplitude=1.5 drive_frequency=2/3",
            duration: 300.0,
        },
    ],
    model: &Equation::<Pushed, 2>::MODEL,
    ..simple::SYSTEM
};

#[derive(Clone, Copy)]
struct Pushed;

impl Smooth<2> for Pushed {
    type Equation<N: Number> = Driven<N>;

    const COORDINATES: &[&str] = simple::COORDINATES;
    const ANGLES: usize = 1;
    const DRIVE: Option<[&str; 2]> = Some(["drive_amplitude", "drive_frequency"]);

    fn equation<N: Number>(settings: &Settings<N>) -> Driven<N> {
        Driven {
            damped: damped::equation(settings),
            drive_amplitude: settings["drive_amplitude"],
            drive_frequency: settings["drive_frequency"],
        }
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        damped::level_energy(settings).filter(|_| settings["drive_amplitude"] == 0.0)
    }

    fn energies(now: &Moment<Self, 2>) -> [f64; 2] {
        simple::energies(now)
    }

    fn columns(now: &Moment<Self, 2>, row: &mut Vec<f64>) {
        simple::columns(now, now.equation.damped.simple, row);
    }

    fn draw(now: &Moment<Self, 2>, drawing: &mut Drawing) {
        // The torque is drawn as an arc about the pivot, as long as it is strong.
        let Driven { damped, drive_amplitude, drive_frequency } = now.equation;
        let push = libm::cos(drive_frequency * now.t) * 2.5 * libm::tanh(drive_amplitude / 4.0);
        let arc = |angle| rod_end(0.15 * damped.simple.length, angle);
        drawing.curve(Role::Secondary, [now.state[0], now.state[0] + push], arc);
        simple::draw(now, [0.0; 2], drawing);
    }

    fn drag(_: &Moment<Self, 2>, _: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; 2] {
        simple::swing(point, velocity)
    }
}
