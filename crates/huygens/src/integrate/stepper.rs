//! Taking steps, by any method.

use super::dop853::Driver;
use super::fixed::Scheme;
use super::method::{Method, Stepping};
use super::rate::{Rate, Variables};
use super::segment::Segment;
use crate::error::Error;

/// An equation with its type hidden, so that all those of one size share one copy of this code.
pub struct Erased<'a, const D: usize>(pub &'a dyn Fn(f64, [f64; D]) -> [f64; D]);

impl<const D: usize> Rate<[f64; D]> for Erased<'_, D> {
    fn rate(&mut self, t: f64, state: &[f64; D], rate: &mut [f64; D]) {
        *rate = self.0(t, *state);
    }
}

/// How far a solution has got.
#[derive(Clone, Copy, Debug)]
pub struct Stepper<S> {
    /// The method in use.
    pub method: Method,
    /// The latest good step.
    pub segment: Segment<S>,
    /// Stands at the end of the segment.
    pub(super) driver: Driver<S>,
    /// Fixed steps are counted from here, so that their rounding errors don't add up.
    origin: f64,
    steps: u64,
}

impl<S: Variables> Stepper<S> {
    /// Starts from `state`, whose rate of change is `rate`.
    pub fn new(t: f64, state: S, rate: S, method: Method) -> Self {
        let segment = Segment::line([t, t], [&state, &state]);
        Self { method, segment, driver: Driver::new(t, state, rate), origin: t, steps: 0 }
    }

    /// Takes the next step. The first variables are `angles`.
    pub fn step(&mut self, equation: &mut impl Rate<S>, angles: usize) -> Result<(), Error> {
        let Stepping::Adaptive { tolerance } = self.method.0 else {
            return self.step_fixed(equation);
        };
        let mut driver = self.driver.clone();
        let segment = driver.step(equation, tolerance, angles);
        self.accept(segment, driver)
    }

    /// Takes the next step, if the method's have a fixed length.
    pub fn step_fixed(&mut self, equation: &mut impl Rate<S>) -> Result<(), Error> {
        let Stepping::Fixed { scheme, step } = self.method.0 else { return Ok(()) };
        let mut driver = self.driver.clone();
        let segment = self.fixed(equation, scheme, step, &mut driver);
        self.accept(segment, driver)
    }

    fn accept(&mut self, segment: Segment<S>, driver: Driver<S>) -> Result<(), Error> {
        if !driver.state.as_ref().iter().chain(driver.rate.as_ref()).all(|it| it.is_finite()) {
            return Err(Error::DIVERGED);
        }
        (self.segment, self.driver) = (segment, driver);
        self.steps += 1;
        Ok(())
    }

    fn fixed(
        &self,
        equation: &mut impl Rate<S>,
        scheme: Scheme,
        step: f64,
        after: &mut Driver<S>,
    ) -> Segment<S> {
        let before = &self.driver;
        after.t = self.origin + (self.steps + 1) as f64 * step;
        after.state = scheme.step(equation, before.t, step, &before.state, &before.rate);
        equation.rate(after.t, &after.state, &mut after.rate);
        let (times, states) = ([before.t, after.t], [&before.state, &after.state]);
        if scheme.is_first_order() {
            Segment::line(times, states)
        } else {
            Segment::cubic(times, states, [&before.rate, &after.rate])
        }
    }
}
