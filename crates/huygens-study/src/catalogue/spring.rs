//! A mass on a damped spring.

use huygens::internal::Oscillator;
use smallvec::smallvec;

use super::{Column, Entry, tunings};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::{BuiltIn, Look, Moment, Notes, Settings, State, Theory, Vocabulary};

pub const SPRING: Entry = Entry::Text("spring", &[TEXT], &BUILT_IN);

const TEXT: &str = "\
title Spring
about A mass on a damped spring, by the closed form
about Pull the block down and let go. Raise the damping until it no longer passes the grey line:
about that is critical damping, the fastest way back. More damping than that only makes it slower.
parameter mass = 1kg in 0.1..20  # the mass, m
parameter damping = 1N*s/m in 0..60  # the drag for each unit of speed, c
parameter stiffness = 40N/m in 0..500  # the spring constant, k
parameter target = 0m in -2..2  # where the spring pulls
parameter force = 0N in -100..100  # a steady external force, F
coordinate position = 1m, velocity = 0 in -20..20  # where the mass starts, x
let stretch = position - target
kinetic mass*velocity^2/2
potential stiffness*stretch^2/2 - force*stretch
force position = -damping*velocity
let gravity = 0
body block = 0 at (0, position)  # only drawn, as is the coil
spring (0, target + 2) block = 0, 0
column acceleration = (force - stiffness*stretch - damping*velocity)/mass
preset hanging-block: mass=15 damping=10 stiffness=100 position=0 velocity=50 force=-100 \
    duration=15  # a heavy block thrown up, which settles below the target
preset jump-recoil: mass=8 damping=10 stiffness=100 position=0 velocity=-100  \
    # a camera's dip on landing
preset light-kick: mass=2 damping=10 stiffness=75 position=0 velocity=50 duration=3  \
    # a quick kick that is soon over
preset rope-bounce: mass=4 damping=4 stiffness=500 position=0 velocity=300  \
    # the twang of a plucked rope
";

const COLUMNS: &[Column] = &[
    Column::length("position"),
    Column::new("velocity", Unit::SPEED),
    Column::new("acceleration", Unit::ACCELERATION),
];

const BUILT_IN: BuiltIn = BuiltIn {
    vocabulary: Some(Vocabulary {
        dialect: tunings::DIALECT,
        complete: tunings::translate,
        ..Vocabulary::of(COLUMNS)
    }),
    chart: None,
    theory: Theory { exact, ..Theory::NONE },
    look: Look {
        twins: 0,
        draw: Some(draw),
        drag: Some(|_, _, point, velocity| smallvec![point[1], velocity[1]]),
        notes,
    },
};

fn oscillator(settings: &Settings) -> Oscillator {
    Oscillator::new(settings["mass"], settings["damping"], settings["stiffness"])
}

/// How far from the target the forces balance; not finite with no stiffness.
fn sag(settings: &Settings) -> f64 {
    settings["force"] / settings["stiffness"]
}

fn exact(settings: &Settings, state: &[f64], t: f64) -> Option<State> {
    let push = settings["force"] / settings["mass"];
    Some(oscillator(settings).toward(settings["target"], [state[0], state[1]], push, t)[..].into())
}

fn draw(now: &Moment, drawing: &mut Drawing) {
    let [mass, target, start, speed] =
        ["mass", "target", "position", "velocity"].map(|name| now.settings[name]);
    let (rates, position) = (oscillator(&now.settings), now.state[0]);
    let swing = speed.abs() / (rates.omega_squared.sqrt() + rates.decay).max(0.5);
    let sag = Some(sag(&now.settings)).filter(|it| it.is_finite()).unwrap_or(0.0);
    let furthest = sag.abs() + libm::hypot(start - target - sag, swing);
    let reach = furthest.max((position - target).abs()).max(1.25);

    let (top, width) = (target + 1.6 * reach, 0.5 * reach);
    drawing.view = [-width, target - 1.05 * reach, width, top];
    drawing.line(Role::Guide, [[-width, target], [width, target]]);
    drawing.coil([0.0, top], [0.0, position], 0.1 * reach);
    drawing.line(Role::Support, [[-0.6 * width, top], [0.6 * width, top]]);
    let block = drawing.body(Role::Primary, [0.0, position], mass);
    (block.size, block.is_block, block.is_traced) = (1.4, true, false);
}

fn notes(now: &Moment) -> Notes {
    let Ok(tuning) = tunings::of(&now.settings) else { return Notes::default() };
    let (rest, origin) = (now.settings["target"] + sag(&now.settings), &now.origin.1);
    let reach =
        oscillator(&now.settings).envelope([origin[0] - rest, origin[1]], now.since_origin());
    Notes {
        figures: vec![
            ("Natural frequency", tuning.frequency(), Unit::FREQUENCY),
            ("Damped frequency", tuning.damped_frequency(), Unit::FREQUENCY),
            ("Damping ratio", tuning.damping_ratio(), Unit::NONE),
        ],
        envelope: reach.map(|reach| [rest - reach, rest + reach]),
        ..Notes::default()
    }
}
