//! The models as curves through time, with their derivatives by each parameter.
//!
//! Spring: x″ = −ω²·x − b·x′. Pendulum: θ″ = −ω²·sin θ − b·θ′ − q·θ′|θ′| − d·tanh(θ′/0.01).
//! The signal is x, θ or θ′, plus an offset.

use std::array::from_fn;

use huygens::integrate::Dynamics;
use huygens::internal::dop853::{Accuracy, Driver, Rate, Step};
use huygens::internal::{Damped, Oscillator, Simple};

use crate::dual::Dual;

/// How many parameters there are. A spring leaves two of them at zero.
pub const COUNT: usize = 7;

/// A value for each parameter, at the indices below.
pub type Parameters = [f64; COUNT];

pub const OMEGA_SQUARED: usize = 0;
pub const LINEAR: usize = 1;
pub const QUADRATIC: usize = 2;
pub const DRY: usize = 3;
pub const POSITION: usize = 4;
pub const VELOCITY: usize = 5;
pub const OFFSET: usize = 6;

/// The parameters that cannot be negative.
pub const FRICTION: [usize; 3] = [LINEAR, QUADRATIC, DRY];

/// A signal against times that rise from zero, where the motion starts.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub times: &'a [f64],
    pub values: &'a [f64],
}

impl Record<'_> {
    pub fn len(self) -> usize {
        self.times.len()
    }

    pub fn span(self) -> f64 {
        self.times.last().copied().unwrap_or(0.0)
    }

    /// The rows up to time `end`, and at least `rows` of them if there are so many.
    pub fn until(self, end: f64, rows: usize) -> Self {
        let rows = self.times.partition_point(|&t| t <= end).max(rows).min(self.len());
        Self { times: &self.times[..rows], values: &self.values[..rows] }
    }
}

/// What the signal is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Spring,
    Angle,
    Gyroscope,
}

/// Takes a row's index, the model's value there, and its slope along each parameter.
pub type Visit<'a> = &'a mut dyn FnMut(usize, f64, Parameters);

impl Curve {
    /// Visits the model at each time. `None` if the parameters give no motion that can be
    /// followed. A pendulum is accurate to `tolerance`.
    pub fn trace(self, p: &Parameters, times: &[f64], tolerance: f64, visit: Visit) -> Option<()> {
        if !(p[OMEGA_SQUARED] > 0.0 && p.iter().all(|value| value.is_finite())) {
            return None;
        }
        match self {
            Self::Spring => spring(p, times, visit),
            Self::Angle => pendulum(p, times, (0, tolerance), visit),
            Self::Gyroscope => pendulum(p, times, (1, tolerance), visit),
        }
    }
}

/// The motions from a unit offset and from a unit velocity.
pub fn responses(omega_squared: f64, linear: f64, t: f64) -> [f64; 2] {
    let step = Oscillator { decay: 0.5 * linear, omega_squared }.transition(t);
    [1.0 - step.offset_lost, step.response]
}

fn spring(p: &Parameters, times: &[f64], visit: Visit) -> Option<()> {
    let (square, linear, span) = (p[OMEGA_SQUARED], p[LINEAR], *times.last()?);
    // The closed form is smooth to rounding, so a nudge of a millionth of a radian of phase over
    // the motion's life gives its slopes to six digits.
    let pace = linear + 1.0 / span;
    let nudges = [1e-6 * (square + pace / span).min(pace * (square.sqrt() + pace)), 1e-6 * pace];
    let offset = |[kept, response]: [f64; 2]| p[POSITION] * kept + p[VELOCITY] * response;
    for (row, &t) in times.iter().enumerate() {
        let basis = responses(square, linear, t);
        let x = offset(basis);
        let by_square = (offset(responses(square + nudges[0], linear, t)) - x) / nudges[0];
        let by_linear = (offset(responses(square, linear + nudges[1], t)) - x) / nudges[1];
        visit(row, x + p[OFFSET], [by_square, by_linear, 0.0, 0.0, basis[0], basis[1], 1.0]);
    }
    Some(())
}

/// A number with its slope along each parameter but the offset.
type Sloped = Dual<f64, OFFSET>;

/// The angle and its rate for each radian of a small swing, then the slopes of each in turn.
type State = [f64; 2 * COUNT];

/// The pendulum's equation, carrying the slopes along as more variables.
struct Variational {
    pendulum: Damped<Sloped>,
    omega: f64,
}

impl Variational {
    fn unpack(&self, state: &State) -> [Sloped; 2] {
        let part = |at: usize, value: f64| Dual {
            value,
            tangents: from_fn(|k| state[2 + at * OFFSET + k]),
        };
        [part(0, state[0]), part(1, state[1] * self.omega)]
    }

    fn pack(&self, [angle, speed]: [Sloped; 2]) -> State {
        let mut state = [angle.value; 2 * COUNT];
        state[1] = speed.value / self.omega;
        state[2..].copy_from_slice([angle.tangents, speed.tangents].as_flattened());
        state
    }
}

impl Rate<f64, State> for Variational {
    fn rate(&mut self, t: f64, state: &State, rate: &mut State) {
        *rate = self.pack(self.pendulum.rate(Dual::fixed(t), self.unpack(state)));
    }
}

fn pendulum(
    p: &Parameters,
    times: &[f64],
    (variable, tolerance): (usize, f64),
    visit: Visit,
) -> Option<()> {
    // Friction stronger than gravity never lets a swing start, and is stiff to integrate.
    if p[DRY] > p[OMEGA_SQUARED] {
        return None;
    }
    let seed =
        |index: usize| Dual { value: p[index], tangents: from_fn(|k| f64::from(k == index)) };
    let pendulum = Damped {
        simple: Simple { gravity: seed(OMEGA_SQUARED), length: Dual::fixed(1.0) },
        damping: seed(LINEAR),
        quadratic_damping: seed(QUADRATIC),
        dry_friction: seed(DRY),
    };
    let omega = p[OMEGA_SQUARED].sqrt();
    let (mut equation, phase) = (Variational { pendulum, omega }, omega * times.last()?);
    // The error in phase grows as the square of the time, so thousands of swings need more care.
    let excess = (phase / 3000.0).clamp(1.0, 100.0);
    // The motion alone sets the step. The slopes need few digits.
    let accuracy = Accuracy { motion: 2, ..Accuracy::new(tolerance / (excess * excess), 0b11) };
    let state = equation.pack([seed(POSITION), seed(VELOCITY)]);
    let mut driver =
        Driver { next_step: 0.1 / omega, size: 1e-9, ..Driver::new(0.0, state, state) };
    equation.rate(0.0, &state, &mut driver.rate);
    let (mut step, mut row) = (Step::new(&driver), 0);
    // A wild trial may be stiff, or swing far faster than it is sampled. It is given up.
    let budget = (200.0 * phase).min(40.0 * times.len() as f64) as usize + 2000;
    for _ in 0..budget {
        if driver.attempt(&mut equation, &accuracy, f64::INFINITY, &mut step) == 0.0
            || times[row] > driver.t
        {
            continue;
        }
        let segment = step.segment(&mut equation);
        while times[row] <= driver.t {
            let signal = equation.unpack(&segment.at(times[row]))[variable];
            let slopes = from_fn(|k| signal.tangents.get(k).copied().unwrap_or(1.0));
            signal.value.is_finite().then(|| visit(row, signal.value + p[OFFSET], slopes))?;
            row += 1;
            if row == times.len() {
                return Some(());
            }
        }
    }
    None
}
