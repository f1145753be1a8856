//! The frictionless pendulum, and what every single pendulum shares with it.

use std::f64::consts::{FRAC_PI_3, PI};

use huygens::integrate::Number;
use huygens::internal::{Oscillator, Simple, rod_end};

use super::{Column, Preset, Setting, System};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::motion::Notes;
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};

pub const LENGTH: Setting =
    Setting::new("length", Unit::LENGTH, 1.0, [0.1, 5.0], "pivot to bob, L");
pub const GRAVITY: Setting =
    Setting::new("gravity", Unit::ACCELERATION, huygens::GRAVITY, [0.0, 30.0], "gravity, g");
pub const MASS: Setting = Setting::new("mass", Unit::MASS, 1.0, [0.1, 10.0], "the bob's mass, m");
pub const ANGLE: Setting =
    Setting::new("angle", Unit::ANGLE, FRAC_PI_3, [-PI, PI], "the start, from straight down")
        .start();
pub const ANGULAR_VELOCITY: Setting = Setting::new(
    "angular_velocity",
    Unit::ANGULAR_VELOCITY,
    0.0,
    [-4.0 * PI, 4.0 * PI],
    "how fast it starts",
)
.start();

pub static SYSTEM: System = System {
    name: "simple",
    title: "Simple pendulum",
    summary: "A bob on a light rod with no friction, by the closed form from any start",
    equations: &["θ″ = −(g/L)·sin θ"],
    tex: &[r"\ddot\theta = -\frac{g}{L}\sin\theta"],
    suggestions: "The cyan ghost follows the small-angle model. From 60° it soon pulls ahead, but \
        under 15° the two move together. Change the mass, then the length, and see which of them \
        the period cares about.",
    settings: &[LENGTH, GRAVITY, MASS, ANGLE, ANGULAR_VELOCITY],
    dialect: &[],
    columns: &[
        Column::TIME,
        ANGLE.column(),
        ANGULAR_VELOCITY.column(),
        Column::length("x"),
        Column::length("y"),
        Column::TENSION,
        Column::ENERGY,
    ],
    presets: &[
        Preset {
            name: "small-swing",
            help: "10°, where the small-angle model is good",
            settings: "angle=10deg",
            duration: 10.0,
        },
        Preset {
            name: "near-the-top",
            help: "179°, where a swing takes 3.9 times as long",
            settings: "angle=179deg",
            duration: 20.0,
        },
        Preset {
            name: "over-the-top",
            help: "just enough speed to go round",
            settings: "angle=0 angular_velocity=6.3",
            duration: 10.0,
        },
    ],
    portrait: ["angle", "angular_velocity"],
    twins: 0,
    model: &Equation::<Frictionless, 2>::MODEL,
    complete: |_, _| Ok(()),
};

#[derive(Clone, Copy)]
struct Frictionless;

impl Smooth<2> for Frictionless {
    type Equation<N: Number> = Simple<N>;

    const COORDINATES: &[&str] = COORDINATES;
    const ANGLES: usize = 1;

    fn equation<N: Number>(settings: &Settings<N>) -> Simple<N> {
        equation(settings)
    }

    fn exact(simple: &Simple<f64>, state: [f64; 2], t: f64) -> Option<[f64; 2]> {
        Some(simple.after(state, t))
    }

    fn linear(now: &Moment<Self, 2>) -> [f64; 2] {
        let model = Oscillator::new(1.0, 0.0, now.equation.gravity / now.equation.length);
        model.after(now.linear, 0.0, now.since_origin())
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        Some(level_energy(settings))
    }

    fn flip_energy(settings: &Settings) -> Option<f64> {
        Some(2.0 * level_energy(settings))
    }

    fn energies(now: &Moment<Self, 2>) -> [f64; 2] {
        energies(now)
    }

    fn columns(now: &Moment<Self, 2>, row: &mut Vec<f64>) {
        columns(now, now.equation, row);
    }

    fn draw(now: &Moment<Self, 2>, drawing: &mut Drawing) {
        draw_with_ghost(now, drawing);
    }

    fn drag(_: &Moment<Self, 2>, _: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; 2] {
        swing(point, velocity)
    }

    fn notes(now: &Moment<Self, 2>) -> Notes {
        periods(now)
    }
}

pub const COORDINATES: &[&str] = &["angle", "angular_velocity"];

pub fn equation<N: Number>(settings: &Settings<N>) -> Simple<N> {
    Simple { gravity: settings["gravity"], length: settings["length"] }
}

pub fn level_energy(settings: &Settings) -> f64 {
    settings["mass"] * settings["gravity"] * settings["length"]
}

pub fn energies(now: &Moment<impl Smooth<2>, 2>) -> [f64; 2] {
    equation(&now.settings).energies(now.settings["mass"], now.state)
}

/// The state, the bob's position, and the tension under the gravity of `felt`.
pub fn columns(now: &Moment<impl Smooth<2>, 2>, felt: Simple<f64>, row: &mut Vec<f64>) {
    row.extend(now.state);
    row.extend(rod_end(felt.length, now.state[0]));
    row.push(felt.tension(now.settings["mass"], now.state));
}

/// The rod and the bob, hung from `pivot`.
pub fn draw(now: &Moment<impl Smooth<2>, 2>, pivot: [f64; 2], drawing: &mut Drawing) {
    let length = now.settings["length"];
    let [x, y] = rod_end(length, now.state[0]);
    let bob = [pivot[0] + x, pivot[1] + y];
    drawing.frame_circle(length);
    drawing.line(Role::Link, [pivot, bob]);
    drawing.pivot(pivot);
    drawing.body(Role::Primary, bob, now.settings["mass"]);
}

/// The pendulum in front of the arc that it was released to swing, and its small-angle model.
pub fn draw_with_ghost<S: Smooth<2>>(now: &Moment<S, 2>, drawing: &mut Drawing) {
    let simple = equation(&now.settings);
    let amplitude = simple.amplitude(now.origin.1).unwrap_or(PI);
    drawing.curve(Role::Guide, [-amplitude, amplitude], |angle| rod_end(simple.length, angle));
    let ghost = rod_end(simple.length, S::linear(now)[0]);
    drawing.line(Role::Ghost, [[0.0; 2], ghost]);
    drawing.body(Role::Ghost, ghost, 0.0);
    draw(now, [0.0; 2], drawing);
    // A swing that stays low needs no room above the pivot.
    if amplitude <= 0.51 * PI {
        drawing.view[3] = 0.1 * simple.length;
    }
}

/// The angle and the angular velocity of a point about the origin.
pub fn swing([x, y]: [f64; 2], [x_speed, y_speed]: [f64; 2]) -> [f64; 2] {
    [libm::atan2(x, -y), (x * y_speed - y * x_speed) / (x * x + y * y).max(1e-12)]
}

/// The three period formulas, for the swing that it has now.
pub fn periods(now: &Moment<impl Smooth<2>, 2>) -> Notes {
    let simple = equation(&now.settings);
    let amplitude = simple.amplitude(now.state).unwrap_or(f64::NAN);
    let figures = vec![
        ("Small-angle period T₀", simple.small_angle_period(), Unit::TIME),
        ("Series period", simple.series_period(amplitude), Unit::TIME),
        ("Exact period", simple.exact_period(amplitude), Unit::TIME),
    ];
    Notes { figures, envelope: None }
}
