//! A bob on a spring that can swing.

use std::f64::consts::TAU;

use huygens::integrate::Number;
use huygens::internal::Elastic;

use super::simple::{self, ANGLE, ANGULAR_VELOCITY, GRAVITY, LENGTH, MASS};
use super::{Column, Preset, Setting, System};
use crate::drawing::{Drawing, Role, distance};
use crate::motion::Notes;
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};
use crate::{Error, Unit};

const EXTENSION: Setting =
    Setting::new("extension", Unit::LENGTH, 0.5, [-0.5, 2.0], "the stretch at the start").start();
const EXTENSION_RATE: Setting =
    Setting::new("extension_rate", Unit::SPEED, 0.0, [-5.0, 5.0], "how fast it stretches").start();

pub static SYSTEM: System = System {
    name: "elastic",
    title: "Elastic pendulum",
    summary: "A bob on a spring, which trades bouncing for swinging",
    equations: &["m·a = −k(r − L₀)·r̂ − m·g·ŷ"],
    tex: &[r"m\,\ddot{\mathbf r} = -k\,(r - L_0)\,\hat{\mathbf r} - m g\,\hat{\mathbf y}"],
    suggestions: "Choose the resonance preset, where the bob bounces twice for each swing. It \
        starts almost straight up and down, yet the bounce turns into a swing, and back again.",
    settings: &[
        MASS,
        LENGTH.named("rest_length", "the unstretched length, L₀").or_zero(),
        Setting::new("stiffness", Unit::STIFFNESS, 40.0, [5.0, 200.0], "the spring constant, k"),
        GRAVITY,
        ANGLE.with_default(30_f64.to_radians()),
        ANGULAR_VELOCITY,
        EXTENSION,
        EXTENSION_RATE,
    ],
    dialect: &[],
    columns: &[
        Column::TIME,
        ANGLE.column(),
        ANGULAR_VELOCITY.column(),
        EXTENSION.column(),
        EXTENSION_RATE.column(),
        Column::length("x"),
        Column::length("y"),
        Column::ENERGY,
    ],
    presets: &[
        Preset {
            name: "resonance",
            help: "the 2:1 resonance, which turns a bounce into a swing and back",
            settings: "rest_length=0.75 stiffness=39.24 angle=0.02 extension=0.4",
            duration: 60.0,
        },
        Preset {
            name: "chaos",
            help: "released level and well stretched",
            settings: "stiffness=25 angle=90deg extension=0.8",
            duration: 30.0,
        },
    ],
    portrait: ["angle", "angular_velocity"],
    twins: 0,
    model: &Equation::<Bouncing, 4>::MODEL,
    complete: |settings, _| {
        if settings["rest_length"] + settings["extension"] > 0.0 {
            return Ok(());
        }
        Err(Error::input("extension squeezes the spring to no length at all")
            .with_help("keep rest_length + extension above zero"))
    },
};

#[derive(Clone, Copy)]
struct Bouncing;

impl Smooth<4> for Bouncing {
    type Equation<N: Number> = Elastic<N>;

    const COORDINATES: &[&str] = &["angle", "extension", "angular_velocity", "extension_rate"];
    const ANGLES: usize = 1;
    const COUNTS_TURNS: bool = true;

    fn equation<N: Number>(settings: &Settings<N>) -> Elastic<N> {
        let [mass, rest_length, stiffness, gravity] =
            ["mass", "rest_length", "stiffness", "gravity"].map(|name| settings[name]);
        Elastic { mass, rest_length, stiffness, gravity }
    }

    fn state(elastic: &Elastic<f64>, coordinates: [f64; 4]) -> [f64; 4] {
        elastic.cartesian(coordinates)
    }

    fn coordinates(elastic: &Elastic<f64>, state: [f64; 4], near: [f64; 4]) -> [f64; 4] {
        elastic.polar(state, near[0])
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        let elastic = Self::equation(settings);
        Some(elastic.energies(elastic.cartesian([TAU / 4.0, 0.0, 0.0, 0.0]))[1])
    }

    fn energies(now: &Moment<Self, 4>) -> [f64; 2] {
        now.equation.energies(now.state)
    }

    fn columns(now: &Moment<Self, 4>, row: &mut Vec<f64>) {
        let [angle, extension, angular_velocity, extension_rate] = now.coordinates;
        row.extend([angle, angular_velocity, extension, extension_rate]);
        row.extend(now.equation.bob(now.state));
    }

    fn draw(now: &Moment<Self, 4>, drawing: &mut Drawing) {
        // The furthest that the energy can carry the bob down, to the side and up.
        let (elastic, bob) = (now.equation, now.equation.bob(now.state));
        let (hang, energy) = (elastic.rest_length + elastic.sag(), now.energy());
        let depth = hang + (2.0 * energy / elastic.stiffness).sqrt();
        let rise = energy / (elastic.mass * elastic.gravity);
        let top = if rise < depth + hang { (rise - hang).max(0.0) } else { depth };
        drawing.view = [-0.8 * depth, -depth, 0.8 * depth, top];
        drawing.coil([0.0; 2], bob, 0.035 * depth);
        drawing.pivot([0.0; 2]);
        drawing.body(Role::Primary, bob, elastic.mass);
    }

    fn drag(now: &Moment<Self, 4>, _: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; 4] {
        let rest_length = now.equation.rest_length;
        let radius = distance([0.0; 2], point).max(0.05 * rest_length).max(1e-9);
        let [angle, angular_velocity] = simple::swing(point, velocity);
        let outward = (point[0] * velocity[0] + point[1] * velocity[1]) / radius;
        [angle, radius - rest_length, angular_velocity, outward]
    }

    fn notes(now: &Moment<Self, 4>) -> Notes {
        let Elastic { mass, rest_length, stiffness, gravity } = now.equation;
        let swing = TAU * ((rest_length + now.equation.sag()) / gravity).sqrt();
        let bounce = TAU * (mass / stiffness).sqrt();
        let figures =
            vec![("Swing period", swing, Unit::TIME), ("Bounce period", bounce, Unit::TIME)];
        Notes { figures, envelope: None }
    }
}
