//! Following a model's motion and signals, with their slopes along each unknown.
//!
//! For x′ = f(x, p, t), the slopes S = ∂x/∂u obey the variational equation S′ = ∂f/∂x·S + ∂f/∂u
//! (Hairer, Nørsett and Wanner, *Solving Ordinary Differential Equations I*, §I.14).

use huygens::internal::dop853::{Accuracy, Driver, Rate, Step, Variables};
use huygens_model::Machine;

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
    rate: Machine<f64>,
    gauge: Machine<f64>,
    /// The record's time and the model's at the start. Its own runs from zero, in either direction.
    from: f64,
    clock: f64,
    direction: f64,
    start: Vec<f64>,
    /// Room for the accelerations with their slopes, and for a signal's slopes.
    partials: Vec<f64>,
    slopes: Vec<f64>,
}

impl<S: Variables<f64>> Rate<f64, S> for Trajectory<'_> {
    fn rate(&mut self, t: f64, variables: &S, rate: &mut S) {
        let (variables, rate) = (&variables.as_ref()[..self.start.len()], rate.as_mut());
        self.rate.run(self.clock + self.direction * t, variables);
        self.partials.iter_mut().zip(self.rate.outputs()).for_each(|(kept, output)| *kept = output);
        // The usual sizes are compiled apart, with their loops unrolled.
        match self.equations.order / 2 {
            1 => variational(1, &self.partials, variables, rate),
            2 => variational(2, &self.partials, variables, rate),
            n => variational(n, &self.partials, variables, rate),
        }
        if self.direction < 0.0 {
            rate.iter_mut().for_each(|it| *it = -*it);
        }
    }
}

/// The rates of the variables of `n` coordinates. `partials` has the accelerations, then their
/// slopes along the state, then along the settings.
#[inline(always)]
fn variational(n: usize, partials: &[f64], variables: &[f64], rates: &mut [f64]) {
    let by_state = &partials[n..][..2 * n * n];
    let parts = variables.chunks_exact(2 * n).zip(rates.chunks_exact_mut(2 * n));
    for (index, ((part, rate), direct)) in parts.zip(partials.chunks_exact(n)).enumerate() {
        for i in 0..n {
            let through = || (0..2 * n).map(|j| by_state[j * n + i] * part[j]).sum::<f64>();
            rate[i] = part[n + i];
            rate[n + i] = match index {
                0 => direct[i],
                _ if index <= 2 * n => through(),
                _ => direct[i] + through(),
            };
        }
    }
}

impl Equations {
    /// The motion that has `state` at the record's time `from`.
    pub fn motion(&self, settings: &[f64], from: f64, state: &[f64]) -> Trajectory<'_> {
        let (order, unknowns) = (self.order, self.unknowns());
        let slopes = (0..order * unknowns).map(|it| f64::from(it / order == it % order));
        let parameters = self.parameters(settings);
        let [rate, gauge] = self.tapes.each_ref().map(|it| Machine::new(it, 0.0, &parameters));
        Trajectory {
            equations: self,
            rate,
            gauge,
            from,
            clock: from + self.clock(settings),
            direction: 1.0,
            start: state.iter().copied().chain(slopes).collect(),
            partials: vec![0.0; order / 2 * (1 + unknowns)],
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
        samples: &[Sample],
        to: f64,
        allowance: &mut Allowance,
        visit: Visit,
    ) -> Option<Vec<f64>> {
        self.direction = if to < self.from { -1.0 } else { 1.0 };
        let duration = (to - self.from).abs();
        // An array, with zeros at its end, steps twice as quickly as a vector.
        match self.start.len() {
            ..=14 => self.integrate([0.0; 14], samples, duration, allowance, visit),
            15..=32 => self.integrate([0.0; 32], samples, duration, allowance, visit),
            size => self.integrate(vec![0.0; size], samples, duration, allowance, visit),
        }
    }

    fn integrate<S: Variables<f64>>(
        &mut self,
        zeros: S,
        mut samples: &[Sample],
        duration: f64,
        allowance: &mut Allowance,
        visit: Visit,
    ) -> Option<Vec<f64>> {
        // The motion alone sets the step. The slopes need few digits.
        let accuracy = Accuracy { tolerance: allowance.tolerance, ..self.equations.accuracy };
        let (mut driver, from) = (Driver::new(0.0, zeros.clone(), zeros), self.from);
        driver.state.as_mut()[..self.start.len()].copy_from_slice(&self.start);
        (driver.size, driver.next_step) = (1e-9, 2.0 * duration / (samples.len() + 8) as f64);
        self.rate(0.0, &driver.state, &mut driver.rate);
        let mut step = Step::new(&driver);
        while driver.t < duration {
            huygens_study::internal::check_stop().ok()?;
            allowance.steps = allowance.steps.checked_sub(1)?;
            driver.attempt(self, &accuracy, duration, &mut step);
            driver.rate.as_ref()[..accuracy.motion].iter().all(|it| it.is_finite()).then_some(())?;
            let passed = samples.iter().take_while(|it| (it.time - from).abs() < driver.t).count();
            if passed > 0 {
                let segment = step.segment(self);
                for moment in samples.split_off(..passed)?.chunk_by(|a, b| a.time == b.time) {
                    self.visit(moment, segment.at((moment[0].time - from).abs()).as_ref(), visit);
                }
            }
        }
        self.visit(samples, driver.state.as_ref(), visit);
        Some(driver.state.as_ref()[..self.start.len()].to_vec())
    }

    fn visit(&mut self, samples: &[Sample], variables: &[f64], visit: Visit) {
        for sample in samples {
            let value = self.read(sample.signal, sample.time, variables);
            visit(sample, value, &self.slopes);
        }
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
