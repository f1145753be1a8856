//! Two bobs between cycloidal cheeks.

use std::f64::consts::{FRAC_PI_2, TAU};

use huygens::internal::Cycloid;
use smallvec::smallvec;

use super::{Column, Entry, single};
use crate::drawing::{Drawing, Role, distance};
use crate::model::{BuiltIn, Chart, Look, Moment, Notes, Settings, State, Theory, Vocabulary};
use crate::{Error, Unit};

pub const CYCLOIDAL: Entry = Entry::Text("cycloidal", &[TEXT], &BUILT_IN);

const TEXT: &str = "\
title Cycloidal pendulum
about Huygens's pendulum, whose every swing takes the same time, by the closed form
about Release the two bobs from any two heights. The strings wrap on the cheeks, which shorten a
about wide swing by just enough: both always reach the bottom together.
parameter length = 1m in 0.1..5  # pivot to bob, L
parameter gravity = 9.81m/s2 in 0..30  # gravity, g
parameter mass = 1kg in 0.1..10  # the bob's mass, m
coordinate angle1 = 75deg in -90..90  # the first string's angle, at most 90°, φ₁
coordinate angle2 = -20deg in -90..90  # the second string's angle, at most 90°, φ₂
kinetic mass*length^2/2*((cos(angle1)*angle1')^2 + (cos(angle2)*angle2')^2)
potential mass*gravity*length/2*(sin(angle1)^2 + sin(angle2)^2)
column x1 = length/4*(2*angle1 + sin(2*angle1))
column y1 = -length/4*(3 + cos(2*angle1))
column x2 = length/4*(2*angle2 + sin(2*angle2))
column y2 = -length/4*(3 + cos(2*angle2))
body bob1 = 0 at (length/4*(2*angle1 + sin(2*angle1)), -length/4*(3 + cos(2*angle1)))  # only drawn
body bob2 = 0 at (length/4*(2*angle2 + sin(2*angle2)), -length/4*(3 + cos(2*angle2)))
preset race: angle1=90deg angle2=10deg duration=6  \
    # from the very end of the path against 10°: a dead heat
";

/// An angle's rate is infinite at the end of a cheek, but its sine is harmonic. So the rates of
/// the sines stand in for the speeds, which are never shown.
const SINES: Chart = Chart {
    text: "\
coordinate sine1 = 0
coordinate sine2 = 0
kinetic mass*length^2/2*(sine1'^2 + sine2'^2)
potential mass*gravity*length/2*(sine1^2 + sine2^2)",
    turns: false,
    state: |_, it| smallvec![libm::sin(it[0]), libm::sin(it[1]), it[2], it[3]],
    coordinates: |_, state, _| {
        // A poor integrator can throw a bob off its path, and that must be reported.
        let angle = |sine: f64| if sine.abs() < 1.001 { Cycloid::angle(sine) } else { f64::NAN };
        smallvec![angle(state[0]), angle(state[1]), state[2], state[3]]
    },
};

const COLUMNS: &[Column] = &[
    Column::new("angle1", Unit::ANGLE),
    Column::new("angle2", Unit::ANGLE),
    Column::length("x1"),
    Column::length("y1"),
    Column::length("x2"),
    Column::length("y2"),
];

const BUILT_IN: BuiltIn = BuiltIn {
    vocabulary: Some(Vocabulary { complete: check, ..Vocabulary::of(COLUMNS) }),
    chart: Some(SINES),
    theory: Theory { exact, level_energy: Some(single::level_energy), ..Theory::NONE },
    look: Look { twins: 0, draw: Some(draw), drag: Some(drag), notes },
};

fn exact(settings: &Settings, state: &[f64], t: f64) -> Option<State> {
    let [first, second] = [0, 1].map(|bob| after(settings, [state[bob], state[bob + 2]], t));
    Some(smallvec![first[0], second[0], first[1], second[1]])
}

fn cycloid(settings: &Settings) -> Cycloid<f64> {
    Cycloid { gravity: settings["gravity"], length: settings["length"] }
}

/// The frequency of a bob's sine, and its amplitude, if that would carry it off the cheeks. Only
/// a change of gravity or length in mid-swing can make it so.
fn overshoot(settings: &Settings, [sine, rate]: [f64; 2]) -> Option<[f64; 2]> {
    let frequency = (settings["gravity"] / settings["length"]).sqrt().max(1e-12);
    let amplitude = libm::hypot(sine, rate / frequency);
    (amplitude > 1.0 + 1e-9).then_some([frequency, amplitude])
}

/// A bob that runs out of string at the tip of a cheek bounces back from it.
fn after(settings: &Settings, state @ [sine, rate]: [f64; 2], t: f64) -> [f64; 2] {
    let Some([frequency, amplitude]) = overshoot(settings, state) else {
        return cycloid(settings).after(state, t);
    };
    let [tip, start] = [1.0, sine].map(|sine| libm::asin(sine / amplitude));
    let lap = (start + tip + frequency.copysign(rate) * t).rem_euclid(4.0 * tip) - 2.0 * tip;
    let (sin, cos) = libm::sincos(tip - lap.abs());
    [amplitude * sin, -amplitude * frequency * cos * lap.signum() * rate.signum()]
}

fn notes(now: &Moment) -> Notes {
    let (settings, state) = (&now.settings, &now.origin.1);
    let bounces = (0..2).any(|bob| overshoot(settings, [state[bob], state[bob + 2]]).is_some());
    let period = TAU * (settings["length"] / settings["gravity"]).sqrt();
    Notes::of([("Period of every swing", period, Unit::TIME)]).with_remark(
        bounces,
        "A bob is now too fast for its path. It bounces back from the tips of the cheeks, and so \
         comes early. Reset for a fair race.",
    )
}

fn check(settings: &mut Settings, _: &[&str]) -> Result<(), Error> {
    match ["angle1", "angle2"].iter().find(|name| settings[name].abs() > FRAC_PI_2) {
        Some(name) => Err(Error::input(format!("{name} is past the end of the cheeks"))
            .with_help("use an angle from -90deg to 90deg")),
        None => Ok(()),
    }
}

fn draw(now: &Moment, drawing: &mut Drawing) {
    let cycloid = cycloid(&now.settings);
    let [reach, _] = cycloid.bob(FRAC_PI_2);
    drawing.view = [-reach, -cycloid.length, reach, 0.0];
    drawing.curve(Role::Guide, [-FRAC_PI_2, FRAC_PI_2], |angle| cycloid.bob(angle));
    drawing.curve(Role::Support, [-FRAC_PI_2, FRAC_PI_2], |angle| cycloid.contact(angle));
    drawing.pivot([0.0; 2]);
    for (&angle, role) in now.coordinates.iter().zip([Role::Primary, Role::Secondary]) {
        let wrapped = (0..=24).map(|k| cycloid.contact(angle * f64::from(k) / 24.0));
        drawing.line(role, wrapped.chain([cycloid.bob(angle)]));
        drawing.body(role, cycloid.bob(angle), now.settings["mass"]).is_traced = true;
    }
}

fn drag(now: &Moment, handle: usize, point: [f64; 2], _: [f64; 2]) -> State {
    let cycloid = cycloid(&now.settings);
    let miss = |angle: &f64| distance(cycloid.bob(*angle), point);
    let angles = (-360..=360).map(|quarter| (f64::from(quarter) / 4.0).to_radians());
    let mut start: State = smallvec![now.settings["angle1"], now.settings["angle2"]];
    start[handle.min(1)] = angles.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(0.0);
    start
}
