//! Following an equation through time.

use super::method::Method;
use super::stepper::{Erased, Stepper};
use super::{Dynamics, segment::Segment};
use crate::error::{Error, ErrorKind, finite, require};
use crate::math::vector::Vector;

/// The most steps that one call takes.
const MAX_STEPS: u32 = 1_000_000;

const TOO_MANY_STEPS: Error = Error::new(
    ErrorKind::TooManySteps,
    "the motion",
    "needs over a million steps in one call: advance by less, or make the system less stiff",
);

/// The solution of an equation from one start.
///
/// It chooses its own steps and interpolates within them, so the times at which it is read never
/// change the motion.
#[derive(Clone, Copy, Debug)]
pub struct Solver<E, const D: usize> {
    equation: E,
    stepper: Stepper<[f64; D]>,
    time: f64,
}

impl<E: Dynamics<f64, D>, const D: usize> Solver<E, D> {
    /// Starts from `state` at time `t`. Fails if the method doesn't suit the equation.
    pub fn new(equation: E, t: f64, state: [f64; D], method: Method) -> Result<Self, Error> {
        finite("t", t)?;
        Vector::checked("state", state)?;
        method.check_suits(equation.form())?;
        let rate = equation.rate(t, state);
        if !Vector(rate).is_finite() {
            return Err(Error::DIVERGED);
        }
        Ok(Self { equation, stepper: Stepper::new(t, state, rate, method), time: t })
    }

    /// The equation being solved.
    pub fn equation(&self) -> &E {
        &self.equation
    }

    /// The method in use.
    pub fn method(&self) -> Method {
        self.stepper.method
    }

    /// The time reached.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The state at the time reached.
    pub fn state(&self) -> [f64; D] {
        self.stepper.segment.at(self.time)
    }

    /// Moves on to time `t`, in at most a million steps, and returns the state there.
    /// After an error the solver stands at its last good step.
    pub fn advance_to(&mut self, t: f64) -> Result<[f64; D], Error> {
        self.advance_until(t, |_, _| None)?;
        Ok(self.state())
    }

    /// Moves on to the first moment at which `event` rises to zero, and returns that time; or
    /// moves on to `until` and returns `None`. Events between steps are found too.
    pub fn find_event(
        &mut self,
        until: f64,
        mut event: impl FnMut(f64, [f64; D]) -> f64,
    ) -> Result<Option<f64>, Error> {
        self.advance_until(until, |segment, from| segment.find_event(from, until, &mut event))
    }

    pub(crate) fn advance_until(
        &mut self,
        t: f64,
        mut stop: impl FnMut(&Segment<[f64; D]>, f64) -> Option<f64>,
    ) -> Result<Option<f64>, Error> {
        require(t >= self.time && t.is_finite(), "t", "must be finite, and not in the past")?;
        for _ in 0..MAX_STEPS {
            let stopped = stop(&self.stepper.segment, self.time);
            if stopped.is_some() || t <= self.stepper.segment.end {
                self.time = stopped.unwrap_or(t);
                return Ok(stopped);
            }
            self.step()?;
        }
        Err(TOO_MANY_STEPS)
    }

    /// The step that holds the time reached.
    pub(crate) fn segment(&self) -> &Segment<[f64; D]> {
        &self.stepper.segment
    }

    /// Takes the next step, and stands at its start.
    fn step(&mut self) -> Result<(), Error> {
        self.stepper.step(&mut Erased(&|t, state| self.equation.rate(t, state)), E::ANGLES)?;
        self.time = self.stepper.segment.start;
        Ok(())
    }
}
