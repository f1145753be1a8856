//! Following an equation through time.

use super::dop853::{Attempt, FIRST_STEP, next_step, shortest_step};
use super::fixed::Scheme;
use super::method::{Method, Stepping};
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
    method: Method,
    time: f64,
    segment: Segment<D>,
    /// The rate of change at the end of the segment.
    rate: [f64; D],
    /// Fixed steps are counted from here, so that their rounding errors don't add up.
    origin: f64,
    steps: u64,
    next_step: f64,
    size: f64,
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
        Ok(Self {
            equation,
            method,
            time: t,
            segment: Segment::line([t, t], [state, state]),
            rate,
            origin: t,
            steps: 0,
            next_step: FIRST_STEP,
            size: 0.0,
        })
    }

    /// The equation being solved.
    pub fn equation(&self) -> &E {
        &self.equation
    }

    /// The method in use.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The time reached.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The state at the time reached.
    pub fn state(&self) -> [f64; D] {
        self.segment.at(self.time)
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
        mut stop: impl FnMut(&Segment<D>, f64) -> Option<f64>,
    ) -> Result<Option<f64>, Error> {
        require(t >= self.time && t.is_finite(), "t", "must be finite, and not in the past")?;
        for _ in 0..MAX_STEPS {
            let stopped = stop(&self.segment, self.time);
            if stopped.is_some() || t <= self.segment.end {
                self.time = stopped.unwrap_or(t);
                return Ok(stopped);
            }
            self.step()?;
        }
        Err(TOO_MANY_STEPS)
    }

    /// The step that holds the time reached.
    #[doc(hidden)]
    pub fn segment(&self) -> &Segment<D> {
        &self.segment
    }

    /// Takes the next step, and stands at its start.
    #[doc(hidden)]
    pub fn step(&mut self) -> Result<(), Error> {
        let (segment, rate) = match self.method.0 {
            Stepping::Adaptive { tolerance } => self.adaptive_step(tolerance),
            Stepping::Fixed { scheme, step } => self.fixed_step(scheme, step),
        };
        if !(Vector(segment.last).is_finite() && Vector(rate).is_finite()) {
            return Err(Error::DIVERGED);
        }
        (self.segment, self.rate, self.time) = (segment, rate, segment.start);
        self.steps += 1;
        Ok(())
    }

    fn adaptive_step(&mut self, tolerance: f64) -> (Segment<D>, [f64; D]) {
        let (t, state) = (self.segment.end, self.segment.last);
        let shortest = shortest_step(t);
        loop {
            let is_shortest = self.next_step <= shortest;
            let end = t + self.next_step.min(1e100).max(shortest);
            let attempt = Attempt::new(&self.equation, t, end - t, state, self.rate);
            let size = attempt.size(self.size);
            let error = attempt.error(tolerance, size, E::ANGLES);
            self.next_step = next_step(end - t, error);
            if error <= 1.0 || is_shortest {
                self.size = size;
                return (attempt.segment(&self.equation, end), attempt.last_rate());
            }
        }
    }

    fn fixed_step(&self, scheme: Scheme, step: f64) -> (Segment<D>, [f64; D]) {
        let times = [self.segment.end, self.origin + (self.steps + 1) as f64 * step];
        let first = self.segment.last;
        let last = scheme.step(&self.equation, times[0], step, first, self.rate);
        let rate = self.equation.rate(times[1], last);
        if scheme.is_first_order() {
            (Segment::line(times, [first, last]), rate)
        } else {
            (Segment::cubic(times, [first, last], [self.rate, rate]), rate)
        }
    }
}
