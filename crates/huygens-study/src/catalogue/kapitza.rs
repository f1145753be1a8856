//! The pendulum whose pivot is shaken up and down.

use huygens::integrate::Number;
use huygens::internal::Kapitza;

use super::damped::{self, DAMPING, DRY_FRICTION, QUADRATIC_DAMPING};
use super::simple::{self, ANGLE, ANGULAR_VELOCITY, GRAVITY, LENGTH, MASS};
use super::{Preset, Setting, System};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};

pub static SYSTEM: System = System {
    name: "kapitza",
    title: "Kapitza's pendulum",
    summary: "A pendulum whose shaken pivot lets it stand upside down",
    equations: &["θ″ = −(g − aΩ²·cos Ωt)·sin θ / L − b·θ′ − q·θ′|θ′| − d·tanh(θ′/0.01)"],
    tex: &[
        r"\ddot\theta = -\frac{g - a\Omega^2\cos\Omega t}{L}\sin\theta - b\,\dot\theta - q\,\dot\theta\,|\dot\theta| - d\operatorname{sgn}\dot\theta",
    ],
    suggestions: "It stands upside down for as long as (aΩ)² is more than 2gL. Knock it sideways \
        and it comes back up. Then slow the shaking, and find where it falls.",
    settings: &[
        LENGTH,
        GRAVITY,
        MASS,
        DAMPING,
        QUADRATIC_DAMPING,
        DRY_FRICTION,
        Setting::new(
            "shake_amplitude",
            Unit::LENGTH,
            0.1,
            [0.0, 0.3],
            "how far the pivot moves, a",
        ),
        Setting::new("shake_frequency", Unit::ANGULAR_VELOCITY, 70.0, [0.0, 150.0], "how fast, Ω"),
        ANGLE.with_default(160_f64.to_radians()),
        ANGULAR_VELOCITY,
    ],
    presets: &[
        Preset {
            name: "upside-down",
            help: "knocked 30° from the top, it comes back up",
            settings: "angle=150deg damping=0.5",
            duration: 15.0,
        },
        Preset {
            name: "parametric",
            help: "shaken at twice its own frequency, it won't hang still",
            settings: "angle=1deg shake_frequency=6.26",
            duration: 30.0,
        },
    ],
    model: &Equation::<Shaken, 2>::MODEL,
    ..simple::SYSTEM
};

#[derive(Clone, Copy)]
struct Shaken;

impl Smooth<2> for Shaken {
    type Equation<N: Number> = Kapitza<N>;

    const COORDINATES: &[&str] = simple::COORDINATES;
    const ANGLES: usize = 1;
    const DRIVE: Option<[&str; 2]> = Some(["shake_amplitude", "shake_frequency"]);

    fn equation<N: Number>(settings: &Settings<N>) -> Kapitza<N> {
        Kapitza {
            damped: damped::equation(settings),
            shake_amplitude: settings["shake_amplitude"],
            shake_frequency: settings["shake_frequency"],
        }
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        damped::level_energy(settings).filter(|_| settings["shake_amplitude"] == 0.0)
    }

    fn energies(now: &Moment<Self, 2>) -> [f64; 2] {
        simple::energies(now)
    }

    fn columns(now: &Moment<Self, 2>, row: &mut Vec<f64>) {
        simple::columns(now, now.equation.felt(now.t).simple, row);
    }

    fn draw(now: &Moment<Self, 2>, drawing: &mut Drawing) {
        let reach = now.equation.shake_amplitude;
        drawing.line(Role::Support, [[0.0, -reach], [0.0, reach]]);
        simple::draw(now, [0.0, now.equation.pivot_height(now.t)], drawing);
        drawing.frame_circle(now.settings["length"] + reach);
    }

    fn drag(_: &Moment<Self, 2>, _: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; 2] {
        simple::swing(point, velocity)
    }
}
