//! Taking steps, by any method.

use super::dop853::{Attempt, FIRST_STEP, next_step, shortest_step};
use super::fixed::Scheme;
use super::method::{Method, Stepping};
use super::{Dynamics, segment::Segment};
use crate::error::Error;
use crate::math::vector::Vector;

/// An equation with its type hidden, so that all those of one size share one copy of this code.
pub struct Erased<'a, const D: usize>(pub &'a dyn Fn(f64, [f64; D]) -> [f64; D]);

impl<const D: usize> Dynamics<f64, D> for Erased<'_, D> {
    fn rate(&self, t: f64, state: [f64; D]) -> [f64; D] {
        self.0(t, state)
    }
}

/// How far a solution has got.
#[derive(Clone, Copy, Debug)]
pub struct Stepper<const D: usize> {
    pub method: Method,
    pub time: f64,
    pub segment: Segment<D>,
    /// The rate of change at the end of the segment.
    rate: [f64; D],
    /// Fixed steps are counted from here, so that their rounding errors don't add up.
    origin: f64,
    steps: u64,
    next_step: f64,
    size: f64,
}

impl<const D: usize> Stepper<D> {
    pub fn new(t: f64, state: [f64; D], rate: [f64; D], method: Method) -> Self {
        let segment = Segment::line([t, t], [state, state]);
        Self {
            method,
            time: t,
            segment,
            rate,
            origin: t,
            steps: 0,
            next_step: FIRST_STEP,
            size: 0.0,
        }
    }

    /// Takes the next step, and stands at its start. The first `angles` variables are angles.
    pub fn step(&mut self, equation: &Erased<D>, angles: usize) -> Result<(), Error> {
        let (segment, rate) = match self.method.0 {
            Stepping::Adaptive { tolerance } => self.adaptive_step(equation, angles, tolerance),
            Stepping::Fixed { scheme, step } => self.fixed_step(equation, scheme, step),
        };
        if !(Vector(segment.last).is_finite() && Vector(rate).is_finite()) {
            return Err(Error::DIVERGED);
        }
        (self.segment, self.rate, self.time) = (segment, rate, segment.start);
        self.steps += 1;
        Ok(())
    }

    fn adaptive_step(
        &mut self,
        equation: &Erased<D>,
        angles: usize,
        tolerance: f64,
    ) -> (Segment<D>, [f64; D]) {
        let (t, state) = (self.segment.end, self.segment.last);
        let shortest = shortest_step(t);
        loop {
            let is_shortest = self.next_step <= shortest;
            let end = t + self.next_step.min(1e100).max(shortest);
            let attempt = Attempt::new(equation, t, end - t, state, self.rate);
            let size = attempt.size(self.size);
            let error = attempt.error(tolerance, size, angles);
            self.next_step = next_step(end - t, error);
            if error <= 1.0 || is_shortest {
                self.size = size;
                return (attempt.segment(equation, end), attempt.last_rate());
            }
        }
    }

    fn fixed_step(
        &self,
        equation: &Erased<D>,
        scheme: Scheme,
        step: f64,
    ) -> (Segment<D>, [f64; D]) {
        let times = [self.segment.end, self.origin + (self.steps + 1) as f64 * step];
        let first = self.segment.last;
        let last = scheme.step(equation, times[0], step, first, self.rate);
        let rate = equation.rate(times[1], last);
        if scheme.is_first_order() {
            (Segment::line(times, [first, last]), rate)
        } else {
            (Segment::cubic(times, [first, last], [self.rate, rate]), rate)
        }
    }
}
