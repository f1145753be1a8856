//! Two bobs between cycloidal cheeks.

use std::f64::consts::{FRAC_PI_2, TAU};

use huygens::integrate::Number;
use huygens::internal::Cycloid;

use super::simple::{ANGLE, GRAVITY, LENGTH, MASS};
use super::{Column, Preset, Setting, System};
use crate::drawing::{Drawing, Role, distance};
use crate::motion::Notes;
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};
use crate::{Error, Unit};

const fn string_angle(name: &'static str, degrees: f64, help: &'static str) -> Setting {
    let mut setting = ANGLE.named(name, help).with_default(degrees.to_radians());
    setting.range = [-FRAC_PI_2, FRAC_PI_2];
    setting
}

const ANGLE1: Setting = string_angle("angle1", 75.0, "the first string's angle, at most 90°");
const ANGLE2: Setting = string_angle("angle2", -20.0, "the second string's angle, at most 90°");

pub static SYSTEM: System = System {
    name: "cycloidal",
    title: "Cycloidal pendulum",
    summary: "Huygens's pendulum, whose every swing takes the same time, by the closed form",
    equations: &["sin φ = sin φ₀·cos(√(g/L)·t)", "x = L/4·(2φ + sin 2φ), y = −L/4·(3 + cos 2φ)"],
    tex: &[
        r"\sin\varphi = \sin\varphi_0\,\cos\Bigl(\sqrt{g/L}\;t\Bigr)",
        r"x = \tfrac{L}{4}(2\varphi + \sin 2\varphi),\quad y = -\tfrac{L}{4}(3 + \cos 2\varphi)",
    ],
    suggestions: "Release the two bobs from any two heights. The strings wrap on the cheeks, which \
        shorten a wide swing by just enough: both always reach the bottom together.",
    settings: &[LENGTH, GRAVITY, MASS, ANGLE1, ANGLE2],
    dialect: &[],
    columns: &[
        Column::TIME,
        ANGLE1.column(),
        ANGLE2.column(),
        Column::length("x1"),
        Column::length("y1"),
        Column::length("x2"),
        Column::length("y2"),
        Column::ENERGY,
    ],
    presets: &[Preset {
        name: "race",
        help: "from the very end of the path against 10°: a dead heat",
        settings: "angle1=90deg angle2=10deg",
        duration: 6.0,
    }],
    portrait: ["angle1", "angle2"],
    twins: 0,
    model: &Equation::<Pair, 4>::MODEL,
    complete: |settings, _| match ["angle1", "angle2"]
        .iter()
        .find(|name| settings[name].abs() > FRAC_PI_2)
    {
        Some(name) => Err(Error::input(format!("{name} is past the end of the cheeks"))
            .with_help("use an angle from -90deg to 90deg")),
        None => Ok(()),
    },
};

/// Its coordinates are the strings' angles, then the rates of their sines.
#[derive(Clone, Copy)]
struct Pair;

impl Smooth<4> for Pair {
    type Equation<N: Number> = Cycloid<N>;

    const COORDINATES: &[&str] = &["angle1", "angle2"];
    const ANGLES: usize = 0;

    fn equation<N: Number>(settings: &Settings<N>) -> Cycloid<N> {
        Cycloid { gravity: settings["gravity"], length: settings["length"] }
    }

    fn state(cycloid: &Cycloid<f64>, [angle1, angle2, rate1, rate2]: [f64; 4]) -> [f64; 4] {
        // When gravity is lowered in mid-swing, a bob keeps only the speed that its path can hold.
        let most = |angle: f64| (cycloid.gravity / cycloid.length).sqrt() * libm::cos(angle).abs();
        let held = |angle: f64, rate: f64| rate.abs().min(most(angle)).copysign(rate);
        [libm::sin(angle1), libm::sin(angle2), held(angle1, rate1), held(angle2, rate2)]
    }

    fn coordinates(
        _: &Cycloid<f64>,
        [sine1, sine2, rate1, rate2]: [f64; 4],
        _: [f64; 4],
    ) -> [f64; 4] {
        // A poor integrator can throw a bob off its path, and that must be reported.
        let angle = |sine: f64| if sine.abs() < 1.001 { Cycloid::angle(sine) } else { f64::NAN };
        [angle(sine1), angle(sine2), rate1, rate2]
    }

    fn exact(cycloid: &Cycloid<f64>, state: [f64; 4], t: f64) -> Option<[f64; 4]> {
        let [first, second] = [0, 1].map(|bob| cycloid.after([state[bob], state[bob + 2]], t));
        Some([first[0], second[0], first[1], second[1]])
    }

    fn level_energy(settings: &Settings) -> Option<f64> {
        Some(settings["mass"] * settings["gravity"] * settings["length"])
    }

    fn energies(now: &Moment<Self, 4>) -> [f64; 2] {
        let of = |bob: usize| {
            now.equation.energies(now.settings["mass"], [now.state[bob], now.state[bob + 2]])
        };
        let (first, second) = (of(0), of(1));
        [first[0] + second[0], first[1] + second[1]]
    }

    fn columns(now: &Moment<Self, 4>, row: &mut Vec<f64>) {
        let angles = &now.coordinates[..2];
        row.extend(angles);
        row.extend(angles.iter().flat_map(|&angle| now.equation.bob(angle)));
    }

    fn draw(now: &Moment<Self, 4>, drawing: &mut Drawing) {
        let cycloid = now.equation;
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

    fn drag(now: &Moment<Self, 4>, handle: usize, point: [f64; 2], _: [f64; 2]) -> [f64; 4] {
        let miss = |angle: &f64| distance(now.equation.bob(*angle), point);
        let angles = (-360..=360).map(|quarter| (f64::from(quarter) / 4.0).to_radians());
        let mut start = [now.settings["angle1"], now.settings["angle2"], 0.0, 0.0];
        start[handle.min(1)] = angles.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(0.0);
        start
    }

    fn notes(now: &Moment<Self, 4>) -> Notes {
        let period = TAU * (now.equation.length / now.equation.gravity).sqrt();
        Notes { figures: vec![("Period of every swing", period, Unit::TIME)], envelope: None }
    }
}
