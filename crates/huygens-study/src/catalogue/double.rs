//! Two point masses on light rods, and what any double pendulum shares with them.

use std::f64::consts::TAU;
use std::marker::PhantomData;

use huygens::integrate::Number;
use huygens::internal::Double;

use super::simple::{self, ANGLE, ANGULAR_VELOCITY, GRAVITY, LENGTH, MASS};
use super::{Column, Preset, Setting, System};
use crate::drawing::{Drawing, Role};
use crate::map::{self, Cells, Map};
use crate::motion::Notes;
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};
use crate::{Error, Unit};

const RELEASE: Setting = ANGLE.with_default(120_f64.to_radians());
const ANGLE1: Setting = RELEASE.named("angle1", "the upper arm, from straight down");
const ANGLE2: Setting = RELEASE.named("angle2", "the lower arm, from straight down");
const SPEED1: Setting =
    ANGULAR_VELOCITY.named("angular_velocity1", "how fast the upper arm starts");
const SPEED2: Setting =
    ANGULAR_VELOCITY.named("angular_velocity2", "how fast the lower arm starts");

pub static SYSTEM: System = System {
    name: "double",
    title: "Double pendulum",
    summary: "Two point masses on light rods: the simplest chaos",
    equations: &[
        "(m₁ + m₂)(L₁·θ₁″ + g·sin θ₁) + m₂L₂(θ₂″·cos Δ + θ₂′²·sin Δ) = 0",
        "L₂·θ₂″ + g·sin θ₂ + L₁(θ₁″·cos Δ − θ₁′²·sin Δ) = 0, where Δ = θ₁ − θ₂",
    ],
    tex: &[
        r"(m_1 + m_2)(L_1\ddot\theta_1 + g\sin\theta_1) + m_2 L_2(\ddot\theta_2\cos\Delta + \dot\theta_2^2\sin\Delta) = 0",
        r"L_2\ddot\theta_2 + g\sin\theta_2 + L_1(\ddot\theta_1\cos\Delta - \dot\theta_1^2\sin\Delta) = 0,\quad \Delta = \theta_1 - \theta_2",
    ],
    suggestions: "The twins start a thousandth of a radian apart, and move as one until they \
        suddenly don't. Release both arms from 20° instead, and they never part: chaos needs energy.",
    settings: &[
        MASS.named("mass1", "the upper mass, m₁"),
        MASS.named("mass2", "the lower mass, m₂"),
        LENGTH.named("length1", "the upper arm, L₁"),
        LENGTH.named("length2", "the lower arm, L₂"),
        GRAVITY,
        ANGLE1,
        ANGLE2,
        SPEED1,
        SPEED2,
    ],
    dialect: &[],
    columns: &[
        Column::TIME,
        ANGLE1.column(),
        ANGLE2.column(),
        SPEED1.column(),
        SPEED2.column(),
        Column::length("x1"),
        Column::length("y1"),
        Column::length("x2"),
        Column::length("y2"),
        Column::ENERGY,
    ],
    presets: &[
        Preset {
            name: "slow-mode",
            help: "the normal mode with both arms in step, at √((2 − √2)g/L)",
            settings: "angle1=0.1 angle2=0.1414213562373095",
            duration: 10.0,
        },
        Preset {
            name: "fast-mode",
            help: "the normal mode with the arms opposed, at √((2 + √2)g/L)",
            settings: "angle1=0.1 angle2=-0.1414213562373095",
            duration: 10.0,
        },
        Preset {
            name: "balanced",
            help: "a degree from upside down",
            settings: "angle1=179deg angle2=180deg",
            duration: 20.0,
        },
    ],
    portrait: ["angle1", "angular_velocity1"],
    twins: 24,
    model: &Equation::<Jointed<Bobs>, 4>::MODEL,
    complete: |_, _| Ok(()),
};

/// How the mass is spread along the arms.
pub trait Arms: Copy + Send + Sync + 'static {
    /// The role in which the two arms are drawn.
    const ROLES: [Role; 2];
    /// The size of the body at the end of an arm.
    const SIZE: f64;

    fn equation<N: Number>(masses: [N; 2], lengths: [N; 2], gravity: N) -> Double<N>;
}

#[derive(Clone, Copy)]
struct Bobs;

impl Arms for Bobs {
    const ROLES: [Role; 2] = [Role::Link; 2];
    const SIZE: f64 = 0.8;

    fn equation<N: Number>(masses: [N; 2], lengths: [N; 2], gravity: N) -> Double<N> {
        Double::bobs(masses, lengths, gravity)
    }
}

#[derive(Clone, Copy)]
pub struct Jointed<A>(PhantomData<A>);

impl<A: Arms> Smooth<4> for Jointed<A> {
    type Equation<N: Number> = Double<N>;

    const COORDINATES: &[&str] = &["angle1", "angle2", "angular_velocity1", "angular_velocity2"];
    const ANGLES: usize = 2;

    fn equation<N: Number>(settings: &Settings<N>) -> Double<N> {
        let masses = [settings["mass1"], settings["mass2"]];
        A::equation(masses, [settings["length1"], settings["length2"]], settings["gravity"])
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        Some(Self::equation(settings).torque.iter().sum())
    }

    fn flip_energy(settings: &Settings) -> Option<f64> {
        let [upper, lower] = Self::equation(settings).torque;
        Some(2.0 * upper.min(lower))
    }

    fn energies(now: &Moment<Self, 4>) -> [f64; 2] {
        now.equation.energies(now.state)
    }

    fn columns(now: &Moment<Self, 4>, row: &mut Vec<f64>) {
        row.extend(now.state);
        row.extend(now.equation.ends(now.state).as_flattened());
    }

    fn draw(now: &Moment<Self, 4>, drawing: &mut Drawing) {
        let [joint, tip] = now.equation.ends(now.state);
        let (upper, lower) = (now.settings["mass1"], now.settings["mass2"]);
        let size = |mass: f64| A::SIZE * libm::cbrt(2.0 * mass / (upper + lower)).max(0.5);
        drawing.frame_circle(now.equation.length.iter().sum());
        drawing.line(A::ROLES[0], [[0.0; 2], joint]);
        drawing.line(A::ROLES[1], [joint, tip]);
        drawing.pivot([0.0; 2]);
        drawing.body(Role::Secondary, joint, upper).size = size(upper);
        drawing.body(Role::Primary, tip, lower).size = size(lower);
    }

    fn drag(
        now: &Moment<Self, 4>,
        handle: usize,
        [x, y]: [f64; 2],
        velocity: [f64; 2],
    ) -> [f64; 4] {
        let arm = handle.min(1);
        let pivot = [[0.0; 2], now.equation.ends(now.state)[0]][arm];
        let [angle1, angle2, ..] = now.state.map(huygens::pendulum::wrap_angle);
        let mut start = [angle1, angle2, 0.0, 0.0];
        [start[arm], start[arm + 2]] = simple::swing([x - pivot[0], y - pivot[1]], velocity);
        start
    }

    fn notes(now: &Moment<Self, 4>) -> Notes {
        let [slow, fast] = now.equation.normal_modes().map(|omega| TAU / omega);
        let figures = vec![
            ("Slow mode's period", slow, Unit::TIME),
            ("Fast mode's period", fast, Unit::TIME),
        ];
        Notes { figures, envelope: None }
    }

    fn fill(map: &Map, cells: Cells) -> Result<(), Error> {
        map::fill_double::<Self>(map, cells)
    }
}
