//! Following a model's motion and signals, with their slopes along each unknown.
//!
//! For x′ = f(x, p, t), the slopes S = ∂x/∂u obey the variational equation S′ = ∂f/∂x·S + ∂f/∂u
//! (Hairer, Nørsett and Wanner, *Solving Ordinary Differential Equations I*, §I.14).

use huygens_model::Machine;
use huygens_model::integrate::{Integrator, Options};

use super::equations::{Equations, Source};
use crate::record::Sample;

/// How much work a motion may take.
pub struct Allowance {
    pub tolerance: f64,
    /// What is left. A wild trial may be stiff, or swing far faster than it is sampled.
    pub steps: usize,
}

impl Allowance {
    /// For a look beyond what has been fitted.
    const GLANCE: Self = Self { tolerance: 1e-7, steps: 100_000 };
}

/// Takes a sample, the model's value for it, and the slope of that along each unknown.
pub type Visit<'a> = &'a mut dyn FnMut(&Sample, f64, &[f64]);

/// Its *variables* are the state, and then the state's slope along each unknown in turn.
pub struct Trajectory<'a> {
    equations: &'a Equations,
    parameters: Vec<f64>,
    gauge: Machine,
    /// The record's time and the model's at the start.
    from: f64,
    clock: f64,
    start: Vec<f64>,
    /// Of the sensors' gains.
    factors: Vec<f64>,
    /// Room for a signal's slopes.
    slopes: Vec<f64>,
}

impl Equations {
    /// The motion that has `state` at the record's time `from`.
    pub fn motion(&self, settings: &[f64], from: f64, state: &[f64]) -> Trajectory<'_> {
        let (order, unknowns, parameters) =
            (self.order, self.unknowns(), self.parameters(settings));
        let slopes = (0..order * self.tangents()).map(|it| f64::from(it / order == it % order));
        Trajectory {
            equations: self,
            gauge: Machine::new(&self.gauge, &parameters),
            parameters,
            from,
            clock: from + self.clock(settings),
            start: state.iter().copied().chain(slopes).collect(),
            factors: settings[self.tangents() - order..unknowns - order].to_vec(),
            slopes: vec![0.0; unknowns],
        }
    }
}

impl Trajectory<'_> {
    /// A signal and its slopes at the start.
    pub fn signal(&mut self, signal: usize) -> (f64, &[f64]) {
        (self.read(signal, self.from, &self.start.clone()), &self.slopes)
    }

    fn read(&mut self, signal: usize, time: f64, variables: &[f64]) -> f64 {
        let value = self.column(signal, time, variables);
        if self.factors.is_empty() {
            return value;
        }
        let (moving, gains) = self.slopes.split_at_mut(self.equations.tangents());
        gains.fill(0.0);
        let Some(sensor) = self.equations.sensors.iter().position(|&it| it == signal) else {
            return value;
        };
        moving.iter_mut().for_each(|slope| *slope *= self.factors[sensor]);
        gains[sensor] = value;
        value * self.factors[sensor]
    }

    fn column(&mut self, signal: usize, time: f64, variables: &[f64]) -> f64 {
        let Equations { order, formulas, .. } = *self.equations;
        let slopes = self.slopes.iter_mut().zip(variables[order..].chunks_exact(order));
        match self.equations.sources[signal] {
            Source::State(index) => {
                slopes.for_each(|(slope, part)| *slope = part[index]);
                variables[index]
            }
            Source::Formula(index) => {
                self.gauge.run(self.clock + time - self.from, variables);
                let partial = |along| self.gauge.output(index + formulas * (1 + along));
                for (along, (slope, part)) in slopes.enumerate() {
                    let through: f64 = (0..order).map(|j| partial(j) * part[j]).sum();
                    *slope = if along < order { through } else { through + partial(along) };
                }
                self.gauge.output(index)
            }
        }
    }

    /// Visits samples on the way to time `to`, and gives the variables there. `None` if the motion
    /// cannot be followed.
    pub fn follow(
        mut self,
        mut samples: &[Sample],
        to: f64,
        allowance: &mut Allowance,
        visit: Visit,
    ) -> Option<Vec<f64>> {
        let (from, clock, mut variables) = (self.from, self.clock, self.start.clone());
        let mut steps = self.set_out(allowance.tolerance, to < from)?;
        loop {
            let passed =
                if steps.is_stopped() { f64::INFINITY } else { (steps.end() - clock).abs() };
            let is_last = passed >= (to - from).abs();
            let count =
                samples.iter().take_while(|it| is_last || (it.time - from).abs() < passed).count();
            for moment in samples.split_off(..count)?.chunk_by(|a, b| a.time == b.time) {
                steps.variables_at(clock + (moment[0].time - from), &mut variables);
                for sample in moment {
                    let value = self.read(sample.signal, sample.time, &variables);
                    visit(sample, value, &self.slopes);
                }
            }
            if is_last {
                steps.variables_at(clock + (to - from), &mut variables);
                return variables.iter().all(|it| it.is_finite()).then_some(variables);
            }
            allowance.steps = allowance.steps.checked_sub(1)?;
            huygens_study::internal::check_stop().and_then(|()| steps.step()).ok()?;
        }
    }

    fn set_out(&self, tolerance: f64, is_backwards: bool) -> Option<Integrator> {
        let (Equations { order, free, system, .. }, tangents) =
            (self.equations, self.equations.tangents());
        // A trial may begin anywhere, and its slopes need few digits.
        let options = Options {
            tangents,
            tangent_tolerance: 1e-4,
            is_backwards,
            is_lenient: true,
            ..Options::within(tolerance)
        };
        let mut steps =
            Integrator::new(system, options, self.clock, &self.start[..*order], &self.parameters)
                .ok()?;
        for (index, tangent) in self.start.chunks(*order).skip(1).enumerate() {
            steps.set_tangent(index, tangent.iter().copied());
            if let Some(setting) = index.checked_sub(*order) {
                steps.nudge(index, free.get(setting).map_or(self.parameters.len(), |it| it.index));
            }
            steps.project_tangent(index);
        }
        Some(steps)
    }

    /// The start as the constraints have it, and then its slopes along each unknown in turn.
    pub fn seated(self) -> Option<Vec<f64>> {
        let (from, mut allowance) = (self.from, Allowance::GLANCE);
        self.follow(&[], from, &mut allowance, &mut |_, _, _| ())
    }

    /// The state at another time, before or after.
    pub fn at(self, time: f64) -> Option<Vec<f64>> {
        let (order, mut allowance) = (self.equations.order, Allowance::GLANCE);
        let mut variables = self.follow(&[], time, &mut allowance, &mut |_, _, _| ())?;
        variables.truncate(order);
        Some(variables)
    }

    /// The signal at samples that lead away from the start, for as far as it can be followed.
    pub fn trace(self, samples: &[Sample]) -> Vec<f64> {
        let (mut values, mut allowance) = (Vec::new(), Allowance::GLANCE);
        allowance.steps += 10 * samples.len();
        let to = samples.last().map_or(self.from, |last| last.time);
        self.follow(samples, to, &mut allowance, &mut |_, value, _| values.push(value));
        values
    }
}
