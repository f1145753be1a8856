//! A mass on a damped spring.

use huygens::integrate::{Dynamics, Form, Number};
use huygens::internal::Oscillator;

use super::{Column, Preset, Setting, System, tunings};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::motion::Notes;
use crate::settings::Settings;
use crate::smooth::{Equation, Moment, Smooth};

const POSITION: Setting =
    Setting::new("position", Unit::LENGTH, 1.0, [-2.0, 2.0], "where the mass starts").start();
const VELOCITY: Setting =
    Setting::new("velocity", Unit::SPEED, 0.0, [-20.0, 20.0], "how fast it starts").start();

pub static SYSTEM: System = System {
    name: "spring",
    title: "Spring",
    summary: "A mass on a damped spring, by the closed form",
    equations: &["m·x″ + c·x′ + k(x − target) = force"],
    tex: &[r"m\,\ddot x + c\,\dot x + k\,(x - x_\text{target}) = F"],
    suggestions: "Pull the block down and let go. Raise the damping until it no longer passes the \
        grey line: that is critical damping, the fastest way back. More damping than that only \
        makes it slower.",
    settings: &[
        Setting::new("mass", Unit::MASS, 1.0, [0.1, 20.0], "the mass, m"),
        Setting::new("damping", Unit::DRAG, 1.0, [0.0, 60.0], "the drag for each unit of speed, c"),
        Setting::new("stiffness", Unit::STIFFNESS, 40.0, [0.0, 500.0], "the spring constant, k"),
        Setting::new("target", Unit::LENGTH, 0.0, [-2.0, 2.0], "where the spring pulls"),
        Setting::new("force", Unit::FORCE, 0.0, [-100.0, 100.0], "a steady external force"),
        POSITION,
        VELOCITY,
    ],
    dialect: tunings::DIALECT,
    columns: &[
        Column::TIME,
        POSITION.column(),
        VELOCITY.column(),
        Column::new("acceleration", Unit::ACCELERATION),
        Column::ENERGY,
    ],
    presets: &[
        Preset {
            name: "hanging-block",
            help: "a heavy block thrown up, which settles below the target",
            settings: "mass=15 damping=10 stiffness=100 position=0 velocity=50 force=-100",
            duration: 15.0,
        },
        Preset {
            name: "jump-recoil",
            help: "a camera's dip on landing",
            settings: "mass=8 damping=10 stiffness=100 position=0 velocity=-100",
            duration: 10.0,
        },
        Preset {
            name: "light-kick",
            help: "a quick kick that is soon over",
            settings: "mass=2 damping=10 stiffness=75 position=0 velocity=50",
            duration: 3.0,
        },
        Preset {
            name: "rope-bounce",
            help: "the twang of a plucked rope",
            settings: "mass=4 damping=4 stiffness=500 position=0 velocity=300",
            duration: 10.0,
        },
    ],
    portrait: ["position", "velocity"],
    twins: 0,
    model: &Equation::<Spring, 2>::MODEL,
    complete: tunings::translate,
};

#[derive(Clone, Copy)]
struct Spring;

/// The equation that the closed form solves, for the integrators to be compared on.
#[derive(Clone, Copy)]
struct Hooke<N> {
    mass: N,
    damping: N,
    stiffness: N,
    target: N,
    force: N,
}

impl<N: Number> Dynamics<N, 2> for Hooke<N> {
    #[inline(always)]
    fn rate(&self, _t: N, [position, velocity]: [N; 2]) -> [N; 2] {
        let pull = self.stiffness * (self.target - position);
        [velocity, (self.force + pull - self.damping * velocity) / self.mass]
    }

    fn form(&self) -> Form {
        if self.damping.is_zero() { Form::Separable } else { Form::SecondOrder }
    }
}

impl Hooke<f64> {
    fn oscillator(&self) -> Oscillator {
        Oscillator::new(self.mass, self.damping, self.stiffness)
    }

    /// Where the forces balance; not finite with no stiffness.
    fn rest(&self) -> f64 {
        self.target + self.force / self.stiffness
    }
}

impl Smooth<2> for Spring {
    type Equation<N: Number> = Hooke<N>;

    const COORDINATES: &[&str] = &["position", "velocity"];
    const ANGLES: usize = 0;

    fn equation<N: Number>(settings: &Settings<N>) -> Hooke<N> {
        let [mass, damping, stiffness, target, force] =
            ["mass", "damping", "stiffness", "target", "force"].map(|name| settings[name]);
        Hooke { mass, damping, stiffness, target, force }
    }

    fn exact(spring: &Hooke<f64>, state: [f64; 2], t: f64) -> Option<[f64; 2]> {
        Some(spring.oscillator().toward(spring.target, state, spring.force / spring.mass, t))
    }

    fn energies(now: &Moment<Self, 2>) -> [f64; 2] {
        let (spring, [position, velocity]) = (now.equation, now.state);
        let stretch = position - spring.target;
        let potential = (0.5 * spring.stiffness * stretch - spring.force) * stretch;
        [0.5 * spring.mass * velocity * velocity, potential]
    }

    fn columns(now: &Moment<Self, 2>, row: &mut Vec<f64>) {
        row.extend(now.state);
        row.push(now.equation.rate(now.t, now.state)[1]);
    }

    fn draw(now: &Moment<Self, 2>, drawing: &mut Drawing) {
        let (spring, position) = (now.equation, now.state[0]);
        let (start, speed) = (now.settings["position"], now.settings["velocity"]);
        let rates = spring.oscillator();
        let swing = speed.abs() / (rates.omega_squared.sqrt() + rates.decay).max(0.5);
        let sag = if spring.rest().is_finite() { spring.rest() - spring.target } else { 0.0 };
        let furthest = sag.abs() + libm::hypot(start - spring.target - sag, swing);
        let reach = furthest.max((position - spring.target).abs()).max(1.25);

        let (top, width) = (spring.target + 1.6 * reach, 0.5 * reach);
        drawing.view = [-width, spring.target - 1.05 * reach, width, top];
        drawing.line(Role::Guide, [[-width, spring.target], [width, spring.target]]);
        drawing.coil([0.0, top], [0.0, position], 0.1 * reach);
        drawing.line(Role::Support, [[-0.6 * width, top], [0.6 * width, top]]);
        let block = drawing.body(Role::Primary, [0.0, position], spring.mass);
        (block.size, block.is_block, block.is_traced) = (1.4, true, false);
    }

    fn drag(_: &Moment<Self, 2>, _: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; 2] {
        [point[1], velocity[1]]
    }

    fn notes(now: &Moment<Self, 2>) -> Notes {
        let Ok(tuning) = tunings::of(&now.settings) else { return Notes::default() };
        let (rest, [position, velocity]) = (now.equation.rest(), now.origin.1);
        let reach =
            now.equation.oscillator().envelope([position - rest, velocity], now.since_origin());
        Notes {
            figures: vec![
                ("Natural frequency", tuning.frequency(), Unit::FREQUENCY),
                ("Damped frequency", tuning.damped_frequency(), Unit::FREQUENCY),
                ("Damping ratio", tuning.damping_ratio(), Unit::NONE),
            ],
            envelope: reach.map(|reach| [rest - reach, rest + reach]),
        }
    }
}
