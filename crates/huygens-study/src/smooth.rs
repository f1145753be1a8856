//! Systems that are one differential equation, and how any of them moves.

use std::f64::consts::{PI, TAU};
use std::marker::PhantomData;

use huygens::integrate::{Dynamics, Number, Solver};
use huygens::internal::Segment;

use crate::catalogue::Model;
use crate::drawing::Drawing;
use crate::map::{self, Cells, Map};
use crate::motion::{Motion, Notes, Pace, diverged};
use crate::settings::Settings;
use crate::{Error, Integrator};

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
        Self { settings: *settings, equation, t, state, coordinates, origin: (t, state) }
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

/// A smooth system, moved by its closed form or by an integrator.
#[derive(Clone, Copy)]
pub struct Path<S: Smooth<D>, const D: usize> {
    pub now: Moment<S, D>,
    solver: Solver<S::Equation<f64>, D>,
    is_exact: bool,
    pace: Pace,
}

impl<S: Smooth<D>, const D: usize> Path<S, D> {
    pub fn new(now: Moment<S, D>, integrator: Integrator, pace: Pace) -> Result<Self, Error> {
        let solver = Solver::new(now.equation, now.t, now.state, integrator.method()?)?;
        let is_exact = integrator.is_auto() && now.exact(now.t).is_some();
        Ok(Self { now, solver, is_exact, pace })
    }

    /// Integrates one step further, and stands at its start.
    pub fn step(&mut self) -> Result<&Segment<D>, Error> {
        let Segment { end, last, .. } = *self.solver.segment();
        if S::COUNTS_TURNS && end > self.now.t {
            self.now.reach(end, last);
        }
        self.solver.step().map_err(|_| diverged(end))?;
        let step = self.solver.segment();
        self.pace.count(step.end, step.end - step.start)?;
        Ok(step)
    }

    pub fn advance_to(&mut self, t: f64) -> Result<(), Error> {
        if t > self.now.t {
            let state = match self.is_exact.then(|| self.now.exact(t)).flatten() {
                Some(state) => state,
                None => self.integrate_to(t)?,
            };
            self.now.reach(t, state);
        }
        Ok(())
    }

    fn integrate_to(&mut self, t: f64) -> Result<[f64; D], Error> {
        while self.solver.segment().end < t {
            self.step()?;
        }
        Ok(self.solver.segment().at(t))
    }
}

impl<S: Smooth<D, Equation<f64>: Send>, const D: usize> Motion for Path<S, D> {
    fn time(&self) -> f64 {
        self.now.t
    }

    fn advance_to(&mut self, t: f64) -> Result<(), Error> {
        Path::advance_to(self, t)
    }

    fn columns(&self, row: &mut Vec<f64>) {
        S::columns(&self.now, row);
    }

    fn energies(&self) -> [f64; 2] {
        S::energies(&self.now)
    }

    fn draw(&self, drawing: &mut Drawing) {
        S::draw(&self.now, drawing);
    }

    fn notes(&self) -> Notes {
        S::notes(&self.now)
    }

    fn retune(&mut self, settings: &Settings, integrator: Integrator) -> Result<(), Error> {
        let now = Moment::new(settings, self.now.t, self.now.coordinates);
        *self = Self::new(now, integrator, self.pace)?;
        Ok(())
    }

    fn drag(&mut self, handle: usize, point: [f64; 2], velocity: [f64; 2]) -> Option<Settings> {
        let mut settings = self.now.settings;
        for (name, value) in S::COORDINATES.iter().zip(S::drag(&self.now, handle, point, velocity))
        {
            settings[name] = value;
        }
        Some(settings)
    }

    fn fork(&self) -> Box<dyn Motion> {
        Box::new(*self)
    }
}

/// Makes a [`Smooth`] system a [`Model`].
pub struct Equation<S, const D: usize>(PhantomData<S>);

impl<S, const D: usize> Equation<S, D> {
    pub const MODEL: Self = Self(PhantomData);
}

/// What can be asked of any smooth system, whatever its size.
pub trait Analysis: Sync {
    /// The settings that start its coordinates.
    fn coordinates(&self) -> &'static [&'static str];
    fn angles(&self) -> usize;
    fn drive(&self) -> Option<[&'static str; 2]>;
    fn level_energy(&self, settings: &Settings) -> Option<f64>;
    fn fill(&self, map: &Map, cells: Cells) -> Result<(), Error>;
}

impl<S: Smooth<D, Equation<f64>: Send>, const D: usize> Model for Equation<S, D> {
    fn start(
        &self,
        settings: &Settings,
        integrator: Integrator,
        pace: Pace,
    ) -> Result<Box<dyn Motion>, Error> {
        Ok(Box::new(Path::<S, D>::new(Moment::start(settings), integrator, pace)?))
    }

    fn analysis(&self) -> Option<&dyn Analysis> {
        Some(self)
    }
}

impl<S: Smooth<D>, const D: usize> Analysis for Equation<S, D> {
    fn coordinates(&self) -> &'static [&'static str] {
        S::COORDINATES
    }

    fn angles(&self) -> usize {
        S::ANGLES
    }

    fn drive(&self) -> Option<[&'static str; 2]> {
        S::DRIVE
    }

    fn level_energy(&self, settings: &Settings) -> Option<f64> {
        S::level_energy(settings)
    }

    fn fill(&self, map: &Map, cells: Cells) -> Result<(), Error> {
        S::fill(map, cells)
    }
}
