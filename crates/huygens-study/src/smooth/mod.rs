//! Systems that are one differential equation.

mod analysis;
mod path;

use std::f64::consts::{PI, TAU};

use huygens::integrate::{Dynamics, Number};
use huygens::internal::Segment;

pub use analysis::{Analysis, Equation};
pub use path::Path;

use crate::Error;
use crate::drawing::Drawing;
use crate::map::{self, Cells, Map};
use crate::motion::Notes;
use crate::settings::Settings;

/// What the catalogue needs to know of a system of `D` variables.
///
/// *Coordinates* are the variables that users see: positions, then their velocities. The
/// equation's *state* is the same, unless the system says otherwise.
pub trait Smooth<const D: usize>: Sized + Copy + Send + Sync + 'static {
    type Equation<N: Number>: Dynamics<N, D> + Copy;

    /// The settings that start the coordinates. Any left over start at zero.
    const COORDINATES: &[&str];
    /// How many of the first coordinates are angles that can go over the top.
    const ANGLES: usize;
    /// Whether an angle's whole turns are missing from the state, and must be counted.
    const COUNTS_TURNS: bool = false;
    /// The settings for the amplitude and the frequency of its drive.
    const DRIVE: Option<[&str; 2]> = None;

    fn equation<N: Number>(settings: &Settings<N>) -> Self::Equation<N>;

    fn state(_equation: &Self::Equation<f64>, coordinates: [f64; D]) -> [f64; D] {
        coordinates
    }

    /// The coordinates of a state that comes soon after those `near`.
    fn coordinates(_equation: &Self::Equation<f64>, state: [f64; D], _near: [f64; D]) -> [f64; D] {
        state
    }

    /// The state `t` seconds after `state`, if there is a closed form.
    fn exact(_equation: &Self::Equation<f64>, _state: [f64; D], _t: f64) -> Option<[f64; D]> {
        None
    }

    /// The state of its small-angle model, if it has one.
    fn linear(now: &Moment<Self, D>) -> [f64; D] {
        now.state
    }

    /// The energy with every rod held level, if the system has rods and keeps its energy.
    fn level_energy(_settings: &Settings) -> Option<f64> {
        None
    }

    /// The least energy with which any angle can pass the top, if that is known.
    fn flip_energy(_settings: &Settings) -> Option<f64> {
        None
    }

    /// Kinetic and potential energy.
    fn energies(now: &Moment<Self, D>) -> [f64; 2];

    fn columns(now: &Moment<Self, D>, row: &mut Vec<f64>);

    fn draw(now: &Moment<Self, D>, drawing: &mut Drawing);

    /// The coordinates that put a handle nearest to `point`, moving at `velocity`.
    fn drag(now: &Moment<Self, D>, handle: usize, point: [f64; 2], velocity: [f64; 2]) -> [f64; D];

    fn notes(_now: &Moment<Self, D>) -> Notes {
        Notes::default()
    }

    /// Computes cells of a map. A system with a tuned kernel puts it here.
    fn fill(map: &Map, cells: Cells) -> Result<(), Error> {
        map::fill::<Self, D>(map, cells)
    }
}

/// A smooth system at one moment.
#[derive(Clone, Copy)]
pub struct Moment<S: Smooth<D>, const D: usize> {
    pub settings: Settings,
    pub equation: S::Equation<f64>,
    pub t: f64,
    pub state: [f64; D],
    pub coordinates: [f64; D],
    /// When the parameters were last set, and the state then.
    pub origin: (f64, [f64; D]),
    /// The small-angle model's state then.
    pub linear: [f64; D],
}

impl<S: Smooth<D>, const D: usize> Moment<S, D> {
    pub fn start(settings: &Settings) -> Self {
        let mut coordinates = [0.0; D];
        for (coordinate, name) in coordinates.iter_mut().zip(S::COORDINATES) {
            *coordinate = settings[name];
        }
        Self::new(settings, 0.0, coordinates)
    }

    pub fn new(settings: &Settings, t: f64, coordinates: [f64; D]) -> Self {
        let equation = S::equation(settings);
        let state = S::state(&equation, coordinates);
        Self {
            settings: *settings,
            equation,
            t,
            state,
            coordinates,
            origin: (t, state),
            linear: state,
        }
    }

    /// Moves to a state that comes soon after this one.
    pub fn reach(&mut self, t: f64, state: [f64; D]) {
        self.coordinates = self.coordinates_of(state);
        (self.t, self.state) = (t, state);
    }

    pub fn coordinates_of(&self, state: [f64; D]) -> [f64; D] {
        S::coordinates(&self.equation, state, self.coordinates)
    }

    pub fn since_origin(&self) -> f64 {
        self.t - self.origin.0
    }

    pub fn energy(&self) -> f64 {
        S::energies(self).iter().sum()
    }

    /// The closed form's state at time `t`, if there is one.
    pub fn exact(&self, t: f64) -> Option<[f64; D]> {
        S::exact(&self.equation, self.origin.1, t - self.origin.0)
    }

    /// The first time within `step`, which starts at this moment, that an angle is half a turn
    /// from its entry in `bottoms`.
    pub fn find_flip(&self, step: &Segment<D>, bottoms: [f64; D]) -> Option<f64> {
        let flip = |angle: usize| {
            step.find_event(step.start, step.end, |_, state| {
                past_the_top(self.coordinates_of(state)[angle] - bottoms[angle])
            })
        };
        (0..S::ANGLES).filter_map(flip).min_by(f64::total_cmp)
    }
}

/// The whole number of turns nearest to `angle`.
pub fn bottom(angle: f64) -> f64 {
    if angle.abs() <= PI { 0.0 } else { TAU * libm::round(angle / TAU) }
}

/// Rises to zero as an angle passes ±π. An angle that starts at π has yet to pass it.
pub fn past_the_top(angle: f64) -> f64 {
    angle.abs() - PI.next_up()
}
