//! A bob on a spring that can swing.

use std::f64::consts::TAU;

use huygens::internal::{Elastic, rod_end};
use smallvec::smallvec;

use super::{Column, Entry, single};
use crate::drawing::{Drawing, Role, distance};
use crate::model::{
    BuiltIn, Chart, Gauge, Look, Moment, Notes, Rule, Settings, State, Theory, Vocabulary,
};
use crate::{Error, Unit};

pub const ELASTIC: Entry = Entry::Text("elastic", &[TEXT], &BUILT_IN);

const TEXT: &str = "\
title Elastic pendulum
about A bob on a spring, which trades bouncing for swinging
about Choose the resonance preset, where the bob bounces twice for each swing. It starts almost
about straight up and down, yet the bounce turns into a swing, and back again.
parameter mass = 1kg in 0.1..10  # the bob's mass, m
parameter rest_length = 1m in 0.1..5  # the unstretched length, L₀
parameter stiffness = 40N/m in 5..200  # the spring constant, k
parameter gravity = 9.81m/s2 in 0..30  # gravity, g
coordinate angle = 30deg, angular_velocity = 0 in -4pi..4pi  # the start, from straight down, θ
coordinate extension = 0.5m in -0.5..2, extension_rate = 0 in -5..5  # the stretch at the start, s
let radius = rest_length + extension
kinetic mass/2*(extension'^2 + radius^2*angle'^2)
potential stiffness*extension^2/2 - mass*gravity*radius*cos(angle)
column x = radius*sin(angle)
column y = -radius*cos(angle)
body bob = 0 at (radius*sin(angle), -radius*cos(angle))  # only drawn, as is the coil
spring (0, 0) bob = 0, 0
preset resonance: rest_length=0.75 stiffness=39.24 angle=0.02 extension=0.4 duration=60  \
    # the 2:1 resonance, which turns a bounce into a swing and back
preset chaos: stiffness=25 angle=90deg extension=0.8 duration=30  # released level and well stretched
";

/// Polar coordinates are singular at the pivot, so the state is Cartesian. It is measured from
/// where the bob rests, so that a small motion keeps its digits; or from 10 m of sag, with only
/// part of the weight `held`, if the spring is weaker than that.
const CARTESIAN: Chart = Chart {
    text: "\
coordinate x = 0
coordinate y = 0
let held = min(gravity, 10*stiffness/mass)
let drop = rest_length + min(mass*gravity/max(stiffness, 1e-300), 10) - y
let excess = x^2/(sqrt(x^2 + drop^2 + 1e-300) + abs(drop)) + (abs(drop) - drop)
let unheld = mass*(gravity - held)
kinetic mass/2*(x'^2 + y'^2)
potential stiffness/2*(excess - y)^2 + mass*held*excess + unheld*y
potential unheld^2*stiffness/(2*max(stiffness^2, 1e-300))",
    turns: true,
    state: |settings, it| frame(settings).cartesian([it[0], it[1], it[2], it[3]])[..].into(),
    coordinates: |settings, it, near| {
        frame(settings).polar([it[0], it[1], it[2], it[3]], near[0])[..].into()
    },
};

const COLUMNS: &[Column] = &[
    Column::new("angle", Unit::ANGLE),
    Column::new("angular_velocity", Unit::ANGULAR_VELOCITY),
    Column::length("extension"),
    Column::new("extension_rate", Unit::SPEED),
    Column::length("x"),
    Column::length("y"),
];

const BUILT_IN: BuiltIn = BuiltIn {
    vocabulary: Some(Vocabulary {
        rules: &[("rest_length", Rule::NonNegative), ("stiffness", Rule::NonNegative)],
        complete: check,
        ..Vocabulary::of(COLUMNS)
    }),
    chart: Some(CARTESIAN),
    theory: Theory { level_energy: Some(level_energy), ..Theory::NONE },
    look: Look { twins: 0, draw: Some(draw), drag: Some(drag), notes },
};

fn level_energy(settings: &Settings) -> f64 {
    let sag = Some(sag(settings)).filter(|it| it.is_finite()).unwrap_or(0.0);
    settings["mass"] * settings["gravity"] * (settings["rest_length"] + 0.5 * sag)
}

/// The extension at rest.
fn sag(settings: &Settings) -> f64 {
    settings["mass"] * settings["gravity"] / settings["stiffness"]
}

/// A pendulum that rests at the chart's origin.
fn frame(settings: &Settings) -> Elastic<f64> {
    let &[mass, rest_length, stiffness, gravity, ..] = &settings.values[..] else { unreachable!() };
    let sag = (mass * gravity / stiffness.max(1e-300)).min(10.0);
    Elastic { mass: 1.0, rest_length, stiffness: 1.0, gravity: sag }
}

fn check(settings: &mut Settings, _: &[&str]) -> Result<(), Error> {
    if settings["rest_length"] + settings["extension"] > 0.0 {
        return Ok(());
    }
    Err(Error::input("extension squeezes the spring to no length at all")
        .with_help("keep rest_length + extension above zero"))
}

fn draw(now: &Moment, drawing: &mut Drawing) {
    let [mass, rest_length, stiffness, gravity] =
        ["mass", "rest_length", "stiffness", "gravity"].map(|name| now.settings[name]);
    let radius = rest_length + now.coordinates[1];
    let bob = rod_end(radius, now.coordinates[0]);
    // The furthest that the energy can carry the bob down, to the side and up.
    let (hang, energy) = (rest_length + sag(&now.settings), Gauge::new(&now.settings).energy(now));
    let depth =
        if stiffness > 0.0 { hang + (2.0 * energy / stiffness).sqrt() } else { 1.25 * radius };
    let rise = energy / (mass * gravity);
    let top = if rise < depth + hang { (rise - hang).max(0.0) } else { depth };
    drawing.view = [-0.8 * depth, -depth, 0.8 * depth, top.max(bob[1])];
    drawing.coil([0.0; 2], bob, 0.035 * depth);
    drawing.pivot([0.0; 2]);
    drawing.body(Role::Primary, bob, mass);
}

fn drag(now: &Moment, _: usize, point: [f64; 2], velocity: [f64; 2]) -> State {
    let rest_length = now.settings["rest_length"];
    let radius = distance([0.0; 2], point).max(0.05 * rest_length).max(1e-9);
    let [angle, angular_velocity] = single::swing(point, velocity);
    let outward = (point[0] * velocity[0] + point[1] * velocity[1]) / radius;
    smallvec![angle, radius - rest_length, angular_velocity, outward]
}

fn notes(now: &Moment) -> Notes {
    let settings = &now.settings;
    let swing = TAU * ((settings["rest_length"] + sag(settings)) / settings["gravity"]).sqrt();
    let bounce = TAU * (settings["mass"] / settings["stiffness"]).sqrt();
    Notes::of([("Small swing's period", swing, Unit::TIME), ("Bounce period", bounce, Unit::TIME)])
}
