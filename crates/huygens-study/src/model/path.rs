//! Following a smooth system, by its closed form or by an integrator.

use std::sync::Arc;

use huygens::integrate::Form;
use huygens::internal::dop853::{Accuracy, Driver, Rate};
use huygens::internal::{Segment, Stepper};
use huygens_model::{Machine, Tape};

use super::motion::{diverged, too_large};
use super::{Moment, Pace, State};
use crate::{Error, Integrator, stop};

#[derive(Clone)]
pub struct Path {
    pub now: Moment,
    pub pace: Pace,
    equation: Machine<f64>,
    stepper: Stepper<State>,
    accuracy: Accuracy,
    is_exact: bool,
    is_fixed: bool,
}

impl Path {
    pub fn new(now: Moment, integrator: Integrator, pace: Pace) -> Result<Self, Error> {
        let (parameters, method) = (now.settings.parameters(), integrator.method()?);
        let flow = now.settings.mechanics().flow(parameters);
        let form = if flow.dynamics.is_separable() { Form::Separable } else { Form::SecondOrder };
        method.check_suits(form)?;
        let (mut equation, mut rate) =
            (Machine::new(&flow.rate, 0.0, parameters), now.state.clone());
        equation.rate(now.t, &now.state, &mut rate);
        if !rate.iter().chain(&now.state).all(|value| value.is_finite()) {
            return Err(too_large());
        }
        let tolerance = integrator.tolerance().unwrap_or(1.0);
        let mut stepper = Stepper::new(now.t, now.state.clone(), rate, method);
        stepper.driver.size = flow.least_size(&now, tolerance);
        let is_exact = integrator.is_auto() && now.exact(now.t).is_some();
        let (pace, accuracy) = (pace.for_cost(flow.rate.cost()), flow.accuracy(tolerance));
        Ok(Self {
            now,
            pace,
            equation,
            stepper,
            accuracy,
            is_exact,
            is_fixed: integrator.step().is_some(),
        })
    }

    /// The latest step.
    pub fn segment(&self) -> &Segment<State> {
        &self.stepper.segment
    }

    /// Integrates one step further.
    pub fn step(&mut self) -> Result<&Segment<State>, Error> {
        stop::check()?;
        self.leave_segment();
        let end = self.segment().end;
        self.stepper.step(&mut self.equation, self.accuracy).map_err(|_| diverged(end))?;
        let step = &self.stepper.segment;
        self.pace.count(step.end, step.end - step.start)?;
        Ok(step)
    }

    fn leave_segment(&mut self) {
        let Segment { end, ref last, .. } = self.stepper.segment;
        // A chart's state does not count whole turns, so the coordinates must keep up with it.
        if self.now.settings.mechanics().has_chart() && end > self.now.t {
            self.now.reach(end, last.clone());
        }
    }

    /// Whether it is followed by the adaptive method, so that lanes can take its steps.
    pub fn is_adaptive(&self) -> bool {
        !(self.is_exact || self.is_fixed)
    }

    /// Whether the two can step side by side in lanes.
    pub fn is_like(&self, other: &Self) -> bool {
        self.accuracy == other.accuracy
            && self.equation.tape().has_instructions_of(other.equation.tape())
    }

    /// All that its next step depends on.
    pub fn standing(&self) -> (&Arc<Tape>, Accuracy, &Driver<f64, State>) {
        (self.equation.tape(), self.accuracy, &self.stepper.driver)
    }

    /// Carries on from a step that lanes have taken for it.
    pub fn resume(&mut self, segment: Segment<State>, driver: Driver<f64, State>, pace: Pace) {
        self.leave_segment();
        (self.stepper.segment, self.stepper.driver, self.pace) = (segment, driver, pace);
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

    fn integrate_to(&mut self, t: f64) -> Result<State, Error> {
        while self.segment().end < t {
            self.step()?;
        }
        Ok(self.segment().at(t))
    }
}
