//! Following a smooth system, by its closed form or by an integrator.

use huygens::integrate::Form;
use huygens::internal::dop853::{Accuracy, Rate};
use huygens::internal::{Segment, Stepper};
use huygens_model::Machine;

use super::motion::{diverged, too_large};
use super::{Moment, Pace, State};
use crate::{Error, Integrator};

#[derive(Clone)]
pub struct Path {
    pub now: Moment,
    pub pace: Pace,
    equation: Machine<f64>,
    stepper: Stepper<State>,
    accuracy: Accuracy,
    is_exact: bool,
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
        Ok(Self { now, pace, equation, stepper, accuracy, is_exact })
    }

    /// The latest step.
    pub fn segment(&self) -> &Segment<State> {
        &self.stepper.segment
    }

    /// Integrates one step further.
    pub fn step(&mut self) -> Result<&Segment<State>, Error> {
        let Segment { end, ref last, .. } = self.stepper.segment;
        // A chart's state does not count whole turns, so the coordinates must keep up with it.
        if self.now.settings.mechanics().hooks.chart.is_some() && end > self.now.t {
            self.now.reach(end, last.clone());
        }
        self.stepper.step(&mut self.equation, self.accuracy).map_err(|_| diverged(end))?;
        let step = &self.stepper.segment;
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

    fn integrate_to(&mut self, t: f64) -> Result<State, Error> {
        while self.segment().end < t {
            self.step()?;
        }
        Ok(self.segment().at(t))
    }
}
