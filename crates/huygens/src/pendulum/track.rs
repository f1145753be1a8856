//! An equation followed frame by frame.

use crate::clock::Elapsed;
use crate::error::{Error, non_negative};
use crate::integrate::{Dynamics, Method, Solver};
use crate::math::vector::Vector;

/// A solver with a clock. Every change is all or nothing.
#[derive(Clone, Copy, Debug)]
pub struct Track<E, const D: usize> {
    solver: Solver<E, D>,
    elapsed: Elapsed,
    state: [f64; D],
}

impl<E: Dynamics<f64, D> + Copy + PartialEq, const D: usize> Track<E, D> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn new(equation: E, state: [f64; D], method: Method) -> Result<Self, Error> {
        let solver = Solver::new(equation, 0.0, state, method)?;
        Ok(Self { solver, elapsed: Elapsed::default(), state })
    }

    pub fn equation(&self) -> E {
        *self.solver.equation()
    }

    pub fn method(&self) -> Method {
        self.solver.method()
    }

    pub fn state(&self) -> [f64; D] {
        self.state
    }

    pub fn elapsed(&self) -> f64 {
        self.elapsed.seconds()
    }

    /// Carries on from now with another equation, state or method.
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn resume(&mut self, equation: E, state: [f64; D], method: Method) -> Result<(), Error> {
        // Setting what is already so, as a game may on every frame, must not shift the steps.
        if equation == self.equation() && state == self.state && method == self.method() {
            return Ok(());
        }
        self.solver = Solver::new(equation, self.elapsed(), state, method)?;
        self.state = state;
        Ok(())
    }

    pub fn set_equation(&mut self, equation: E) -> Result<(), Error> {
        self.resume(equation, self.state, self.method())
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn set_state(&mut self, state: [f64; D]) -> Result<(), Error> {
        self.resume(self.equation(), state, self.method())
    }

    pub fn set_method(&mut self, method: Method) -> Result<(), Error> {
        self.resume(self.equation(), self.state, method)
    }

    /// Starts again from `state` at time zero.
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn reset(&mut self, state: [f64; D]) -> Result<(), Error> {
        *self = Self::new(self.equation(), state, self.method())?;
        Ok(())
    }

    /// Integrates on by `dt`, showing `visit` the state at each step passed on the way.
    pub fn step(&mut self, dt: f64, mut visit: impl FnMut([f64; D])) -> Result<(), Error> {
        self.step_by(dt, |solver, t| {
            if t <= solver.segment().end {
                return Ok(solver.segment().at(t));
            }
            let mut ahead = *solver;
            ahead.advance_until(t, |segment, _| {
                if segment.end < t {
                    visit(segment.last);
                }
                None
            })?;
            *solver = ahead;
            Ok(ahead.state())
        })
    }

    /// Moves on by `dt` with a closed form, which is given the last state that was set and the
    /// time since, so that frames add no rounding error of their own.
    pub fn step_exactly(
        &mut self,
        dt: f64,
        after: impl FnOnce([f64; D], f64) -> [f64; D],
    ) -> Result<(), Error> {
        self.step_by(dt, |solver, t| Ok(after(solver.state(), t - solver.time())))
    }

    fn step_by(
        &mut self,
        dt: f64,
        state_at: impl FnOnce(&mut Solver<E, D>, f64) -> Result<[f64; D], Error>,
    ) -> Result<(), Error> {
        if non_negative("dt", dt)? == 0.0 {
            return Ok(());
        }
        let elapsed = self.elapsed.plus(dt);
        let state = state_at(&mut self.solver, elapsed.seconds())?;
        if !Vector(state).is_finite() {
            return Err(Error::DIVERGED);
        }
        (self.state, self.elapsed) = (state, elapsed);
        Ok(())
    }
}
