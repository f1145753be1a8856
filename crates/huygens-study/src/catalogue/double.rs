//! One pendulum hung from another: two point masses, or two uniform rods.

use std::f64::consts::TAU;

use huygens::internal::Double;
use huygens::pendulum::wrap_angle;
use smallvec::smallvec;

use super::{Column, Entry, single};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::{BuiltIn, Look, Moment, Notes, Settings, State, Theory, Vocabulary};

/// Each arm's mass is a `share` of the way along it.
const ARMS: &str = "\
parameter mass1 = 1kg in 0.1..10  # the upper mass, m₁
parameter mass2 = 1kg in 0.1..10  # the lower mass, m₂
parameter length1 = 1m in 0.1..5  # the upper arm, L₁
parameter length2 = 1m in 0.1..5  # the lower arm, L₂
parameter gravity = 9.81m/s2 in 0..30  # gravity, g
coordinate angle1 = 120deg, angular_velocity1 = 0 in -4pi..4pi  # the upper arm, from straight down, θ₁
coordinate angle2 = 120deg, angular_velocity2 = 0 in -4pi..4pi  # the lower arm, from straight down, θ₂
let dx1 = length1*sin(angle1)
let dy1 = -length1*cos(angle1)
let dx2 = length2*sin(angle2)
let dy2 = -length2*cos(angle2)
let rise1 = 2*length1*sin(angle1/2)^2
let rise2 = 2*length2*sin(angle2/2)^2
let stored_energy = gravity*(mass1*share*rise1 + mass2*(rise1 + share*rise2))
column x1 = dx1
column y1 = dy1
column x2 = dx1 + dx2
column y2 = dy1 + dy2
";

pub const DOUBLE: Entry = Entry::Text(
    "double",
    &[
        ARMS,
        "\
title Double pendulum
about Two point masses on light rods: the simplest chaos
about The twins start a thousandth of a radian apart, and move as one until they suddenly don't.
about Release both arms from 20° instead, and they never part: chaos needs energy.
let share = 1
body upper = mass1 at (dx1, dy1)
body lower = mass2 at (dx1 + dx2, dy1 + dy2)
rod (0, 0) upper
rod upper lower
preset slow-mode: angle1=0.1 angle2=0.1414213562373095  \
    # the normal mode with both arms in step, at √((2 − √2)g/L)
preset fast-mode: angle1=0.1 angle2=-0.1414213562373095  \
    # the normal mode with the arms opposed, at √((2 + √2)g/L)
preset balanced: angle1=179deg angle2=180deg duration=20  # a degree from upside down
",
    ],
    &BUILT_IN,
);

pub const DOUBLE_ROD: Entry = Entry::Text(
    "double-rod",
    &[
        ARMS,
        "\
title Double rod pendulum
about Two uniform rods, as a real double pendulum is built
about The mass is spread along each arm, so the lower one is lighter to turn. From the same start
about as the double pendulum it flips after 1.6 s, not 6.9 s. Compare their flip-time maps.
let share = 1/2
body upper = mass1 at (dx1/2, dy1/2) with mass1*length1^2/12 turned angle1
body lower = mass2 at (dx1 + dx2/2, dy1 + dy2/2) with mass2*length2^2/12 turned angle2
preset level: angle1=90deg angle2=90deg duration=20  # both rods held out level
",
    ],
    &BuiltIn {
        theory: Theory {
            double: Some(|settings| constants(settings, Double::rods)),
            ..BUILT_IN.theory
        },
        look: Look { draw: Some(|now, drawing| draw(now, Role::Bar, drawing)), ..BUILT_IN.look },
        ..BUILT_IN
    },
);

const COLUMNS: &[Column] = &[
    Column::new("angle1", Unit::ANGLE),
    Column::new("angle2", Unit::ANGLE),
    Column::new("angular_velocity1", Unit::ANGULAR_VELOCITY),
    Column::new("angular_velocity2", Unit::ANGULAR_VELOCITY),
    Column::length("x1"),
    Column::length("y1"),
    Column::length("x2"),
    Column::length("y2"),
];

const BUILT_IN: BuiltIn = BuiltIn {
    vocabulary: Some(Vocabulary::of(COLUMNS)),
    chart: None,
    theory: Theory {
        level_energy: Some(|settings| double(settings).torque.iter().sum()),
        flip_energy: Some(|settings| {
            let [upper, lower] = double(settings).torque;
            2.0 * upper.min(lower)
        }),
        double: Some(|settings| constants(settings, Double::bobs)),
        ..Theory::NONE
    },
    look: Look {
        twins: 24,
        draw: Some(|now, drawing| draw(now, Role::Link, drawing)),
        drag: Some(drag),
        notes,
    },
};

fn constants(settings: &Settings, arms: fn([f64; 2], [f64; 2], f64) -> Double<f64>) -> Double<f64> {
    let &[mass1, mass2, length1, length2, gravity, ..] = &settings.values[..] else {
        unreachable!()
    };
    arms([mass1, mass2], [length1, length2], gravity)
}

fn double(settings: &Settings) -> Double<f64> {
    settings.mechanics().theory.double.expect("both double pendulums have their constants")(
        settings,
    )
}

/// The joint and the tip.
fn ends(now: &Moment) -> [[f64; 2]; 2] {
    double(&now.settings).ends([now.state[0], now.state[1], 0.0, 0.0])
}

fn draw(now: &Moment, arms: Role, drawing: &mut Drawing) {
    let (share, usual_size) = if arms == Role::Bar { (0.5, 0.45) } else { (1.0, 0.8) };
    let ([joint, tip], upper, lower) = (ends(now), now.settings["mass1"], now.settings["mass2"]);
    let size = |mass: f64| usual_size * libm::cbrt(2.0 * mass / (upper + lower)).max(0.5);
    drawing.frame_circle(now.settings["length1"] + now.settings["length2"]);
    drawing.line(arms, [[0.0; 2], joint]);
    drawing.line(arms, [joint, tip]);
    drawing.pivot([0.0; 2]);
    let centre = |from: [f64; 2], to: [f64; 2]| [0, 1].map(|i| from[i] + share * (to[i] - from[i]));
    drawing.body(Role::Secondary, centre([0.0; 2], joint), upper).size = size(upper);
    let bob = drawing.body(Role::Primary, centre(joint, tip), lower);
    (bob.size, bob.is_traced) = (size(lower), arms != Role::Bar);
    if arms == Role::Bar {
        drawing.body(Role::Primary, tip, 0.0).size = 0.15;
    }
}

fn drag(now: &Moment, handle: usize, [x, y]: [f64; 2], velocity: [f64; 2]) -> State {
    let arm = handle.min(1);
    let pivot = [[0.0; 2], ends(now)[0]][arm];
    let mut start: State = smallvec![wrap_angle(now.state[0]), wrap_angle(now.state[1]), 0.0, 0.0];
    [start[arm], start[arm + 2]] = single::swing([x - pivot[0], y - pivot[1]], velocity);
    start
}

fn notes(now: &Moment) -> Notes {
    let [slow, fast] = double(&now.settings).normal_modes().map(|omega| TAU / omega);
    Notes::of([("Slow mode's period", slow, Unit::TIME), ("Fast mode's period", fast, Unit::TIME)])
}
