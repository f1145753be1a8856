//! How any smooth system moves.

use std::f64::consts::TAU;

use huygens::integrate::Solver;
use huygens::internal::Segment;

use super::{Moment, Smooth};
use crate::drawing::Drawing;
use crate::motion::{Motion, Notes, Pace, diverged};
use crate::settings::Settings;
use crate::{Error, Integrator};

/// A smooth system, moved by its closed form or by an integrator.
#[derive(Clone, Copy)]
pub struct Path<S: Smooth<D>, const D: usize> {
    pub now: Moment<S, D>,
    solver: Solver<S::Equation<f64>, D>,
    is_exact: bool,
    pace: Pace,
    /// The time as a `Motion`, and how far the equation's is behind that. It is set back when a
    /// drive's frequency changes, to keep the phase.
    time: f64,
    delay: f64,
}

impl<S: Smooth<D>, const D: usize> Path<S, D> {
    pub fn new(now: Moment<S, D>, integrator: Integrator, pace: Pace) -> Result<Self, Error> {
        let solver = Solver::new(now.equation, now.t, now.state, integrator.method()?)?;
        let is_exact = integrator.is_auto() && now.exact(now.t).is_some();
        Ok(Self { now, solver, is_exact, pace, time: now.t, delay: 0.0 })
    }

    /// The latest step.
    pub fn segment(&self) -> &Segment<D> {
        self.solver.segment()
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
        self.time
    }

    fn advance_to(&mut self, t: f64) -> Result<(), Error> {
        Path::advance_to(self, t - self.delay)?;
        self.time = self.time.max(t);
        Ok(())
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
        let mut t = self.now.t;
        if let Some([_, frequency]) = S::DRIVE {
            let [old, new] = [&self.now.settings, settings].map(|it| it[frequency]);
            if new != old && new > 0.0 {
                t = t * old % TAU / new;
            }
        }
        let linear = S::linear(&self.now);
        let now = Moment { linear, ..Moment::new(settings, t, self.now.coordinates) };
        let path = Self::new(now, integrator, self.pace)?;
        *self = Self { time: self.time, delay: self.time - t, ..path };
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
