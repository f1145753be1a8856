//! A model's motion and signals, with their slopes along each unknown.
//!
//! For x′ = f(x, p, t), the slopes S = ∂x/∂u obey the variational equation S′ = ∂f/∂x·S + ∂f/∂u
//! (Hairer, Nørsett and Wanner, *Solving Ordinary Differential Equations I*, §I.14).

use std::sync::Arc;

use huygens::internal::dop853::{Accuracy, Driver, Rate, Step};
use huygens_model::{Machine, Model as Written, Tape};

use crate::Error;
use crate::fit::record::Sample;
use crate::model::Flow;
use crate::text::unknown;

/// The most operations in the equations, times the unknowns that they are derived along.
const MAX_OPERATIONS: usize = 1_000_000;

/// A parameter that is fitted.
#[derive(Clone, Copy)]
pub struct Free {
    pub index: usize,
    /// The least share of its value that a step may leave, if it must not be negative.
    pub floor: Option<f64>,
    /// How large it might be, where that is known.
    pub size: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    State(usize),
    Formula(usize),
}

/// Its *unknowns* are the starting state, and then the *settings*: the free parameters, and the
/// model's time at the record's time 0 unless that is known.
#[derive(Clone)]
pub struct Equations {
    pub free: Vec<Free>,
    pub clock: Option<f64>,
    /// Whether the time acts on the motion.
    pub is_driven: bool,
    /// How many variables the state has.
    pub order: usize,
    parameters: Vec<f64>,
    sources: Vec<Source>,
    formulas: usize,
    tapes: [Arc<Tape>; 2],
    accuracy: Accuracy,
}

/// How much work a motion may take.
pub struct Allowance {
    pub tolerance: f64,
    /// What is left. A wild trial may be stiff, or swing far faster than it is sampled.
    pub steps: usize,
}

/// Takes a sample, the model's value for it, and the slope of that along each unknown.
pub type Visit<'a> = &'a mut dyn FnMut(&Sample, f64, &[f64]);

impl Equations {
    /// With a signal for each of the named `columns`.
    pub fn new(
        model: &Written,
        parameters: &[f64],
        free: Vec<Free>,
        columns: &[&str],
    ) -> Result<Self, Error> {
        let indices: Vec<usize> = free.iter().map(|it| it.index).collect();
        let flow = Flow::new(model, |index| (!indices.contains(&index)).then(|| parameters[index]));
        let order = 2 * model.coordinates.len();
        if flow.rate.cost() * (order + free.len()) > MAX_OPERATIONS {
            return Err(Error::input("the model's equations are too long to fit")
                .with_help("use fewer coordinates, or free fewer settings"));
        }
        let (mut formulas, mut sources) = (Vec::new(), Vec::new());
        for &name in columns {
            let own = model.columns.iter().find(|it| it.0 == name);
            sources.push(match (model.state().position(|it| it.name == name), own) {
                (Some(index), _) => Source::State(index),
                (_, Some(column)) => {
                    formulas.push(column.2);
                    Source::Formula(formulas.len() - 1)
                }
                _ => {
                    let names = model.state().map(|it| &*it.name);
                    let names = names.chain(model.columns.iter().map(|it| &*it.0));
                    return Err(unknown("column to fit called", name, names));
                }
            });
        }
        let tapes =
            [flow.dynamics.rate_with_slopes(&indices), model.tape_with_slopes(&formulas, &indices)];
        let (parameters, accuracy) = (parameters.to_vec(), flow.accuracy(0.0));
        let (clock, formulas) = (Some(0.0), formulas.len());
        let is_driven = flow.dynamics.depends_on_time();
        Ok(Self { free, clock, is_driven, order, parameters, sources, formulas, tapes, accuracy })
    }

    pub fn with_clock(&self, clock: Option<f64>) -> Self {
        Self { clock, ..self.clone() }
    }

    /// Whether a variable of the state is itself a signal.
    pub fn is_measured(&self, variable: usize) -> bool {
        self.sources.contains(&Source::State(variable))
    }

    pub fn unknowns(&self) -> usize {
        self.order + self.free.len() + usize::from(self.clock.is_none())
    }

    pub fn is_angle(&self, variable: usize) -> bool {
        self.accuracy.is_angle(variable)
    }

    /// All the parameters, with the free ones as `settings` has them.
    fn parameters(&self, settings: &[f64]) -> Vec<f64> {
        let mut parameters = self.parameters.clone();
        self.free.iter().zip(settings).for_each(|(free, &value)| parameters[free.index] = value);
        parameters
    }

    /// The motion that has `state` at the record's time `from`.
    pub fn motion(&self, settings: &[f64], from: f64, state: &[f64]) -> Motion<'_> {
        let (width, parameters) = (self.unknowns(), self.parameters(settings));
        let slopes = (0..self.order * width).map(|it| f64::from(it / width == it % width));
        let [rate, gauge] = self.tapes.each_ref().map(|it| Machine::new(it, 0.0, &parameters));
        let clock = from + self.clock.unwrap_or_else(|| settings[self.free.len()]);
        Motion {
            equations: self,
            variational: Variational { rate, clock, direction: 1.0, order: self.order, width },
            gauge,
            from,
            state: state.iter().copied().chain(slopes).collect(),
            slopes: vec![0.0; width],
        }
    }
}

/// The equation of a state that is followed by a row of slopes for each of its variables. Its time
/// runs from zero, either way.
struct Variational {
    rate: Machine<f64>,
    /// The model's time at zero.
    clock: f64,
    direction: f64,
    order: usize,
    width: usize,
}

impl Rate<f64, Vec<f64>> for Variational {
    fn rate(&mut self, t: f64, state: &Vec<f64>, rate: &mut Vec<f64>) {
        let (n, width) = (self.order / 2, self.width);
        self.rate.run(self.clock + self.direction * t, state);
        let (slopes, (motion, changes)) = (&state[self.order..], rate.split_at_mut(self.order));
        let (of_positions, of_speeds) = changes.split_at_mut(n * width);
        of_positions.copy_from_slice(&slopes[n * width..]);
        for (i, row) in of_speeds.chunks_exact_mut(width).enumerate() {
            (motion[i], motion[n + i]) = (state[n + i], self.rate.output(i));
            chain_rule(|along| self.rate.output(i + n * (1 + along)), slopes, self.order, row);
        }
        if self.direction < 0.0 {
            rate.iter_mut().for_each(|it| *it = -*it);
        }
    }
}

/// A formula's slopes along the unknowns, from its `partial` ones and the state's `slopes`.
#[inline(always)]
fn chain_rule(partial: impl Fn(usize) -> f64, slopes: &[f64], order: usize, row: &mut [f64]) {
    for (along, slope) in row.iter_mut().enumerate() {
        *slope = if along < order { 0.0 } else { partial(along) };
    }
    for variable in 0..order {
        let (factor, through) = (partial(variable), &slopes[variable * row.len()..]);
        row.iter_mut().zip(through).for_each(|(slope, through)| *slope += factor * through);
    }
}

pub struct Motion<'a> {
    equations: &'a Equations,
    variational: Variational,
    gauge: Machine<f64>,
    from: f64,
    state: Vec<f64>,
    /// Room for a signal's slopes.
    slopes: Vec<f64>,
}

impl Motion<'_> {
    /// A signal and its slopes at the start.
    pub fn signal(&mut self, signal: usize) -> (f64, &[f64]) {
        (self.read(signal, self.from, &self.state.clone()), &self.slopes)
    }

    fn read(&mut self, signal: usize, time: f64, state: &[f64]) -> f64 {
        let (Equations { order, formulas, .. }, width) = (self.equations, self.slopes.len());
        match self.equations.sources[signal] {
            Source::State(index) => {
                self.slopes.copy_from_slice(&state[order + index * width..][..width]);
                state[index]
            }
            Source::Formula(index) => {
                self.gauge.run(self.variational.clock + time - self.from, state);
                let partial = |along| self.gauge.output(index + formulas * (1 + along));
                chain_rule(partial, &state[*order..], *order, &mut self.slopes);
                self.gauge.output(index)
            }
        }
    }

    /// Visits samples on the way to time `to`, and gives the state and its slopes there. `None` if
    /// the motion cannot be followed.
    pub fn follow(
        mut self,
        samples: &[Sample],
        to: f64,
        allowance: &mut Allowance,
        visit: Visit,
    ) -> Option<Vec<f64>> {
        let (from, duration) = (self.from, (to - self.from).abs());
        self.variational.direction = if to < from { -1.0 } else { 1.0 };
        // The motion alone sets the step. The slopes need few digits.
        let accuracy = Accuracy { tolerance: allowance.tolerance, ..self.equations.accuracy };
        let mut driver = Driver::new(0.0, self.state.clone(), self.state.clone());
        (driver.size, driver.next_step) = (1e-9, 2.0 * duration / (samples.len() + 8) as f64);
        self.variational.rate(0.0, &self.state, &mut driver.rate);
        let (mut step, mut samples) = (Step::new(&driver), samples);
        while driver.t < duration {
            allowance.steps = allowance.steps.checked_sub(1)?;
            driver.attempt(&mut self.variational, &accuracy, duration, &mut step);
            driver.rate[..accuracy.motion].iter().all(|it| it.is_finite()).then_some(())?;
            let passed = samples.iter().take_while(|it| (it.time - from).abs() < driver.t).count();
            if passed > 0 {
                let segment = step.segment(&mut self.variational);
                for moment in samples.split_off(..passed)?.chunk_by(|a, b| a.time == b.time) {
                    self.visit(moment, &segment.at((moment[0].time - from).abs()), visit);
                }
            }
        }
        self.visit(samples, &driver.state, visit);
        Some(driver.state)
    }

    fn visit(&mut self, samples: &[Sample], state: &[f64], visit: Visit) {
        for sample in samples {
            let value = self.read(sample.signal, sample.time, state);
            visit(sample, value, &self.slopes);
        }
    }

    /// The state at another time, before or after.
    pub fn at(self, time: f64) -> Option<Vec<f64>> {
        let (order, mut allowance) = (self.equations.order, Allowance::LOOK);
        let mut state = self.follow(&[], time, &mut allowance, &mut |_, _, _| ())?;
        state.truncate(order);
        Some(state)
    }

    /// The signal at samples that lead away from the start, for as far as it can be followed.
    pub fn trace(self, samples: &[Sample]) -> Vec<f64> {
        let (mut values, mut allowance) = (Vec::new(), Allowance::LOOK);
        let to = samples.last().map_or(self.from, |last| last.time);
        self.follow(samples, to, &mut allowance, &mut |_, value, _| values.push(value));
        values
    }
}

impl Allowance {
    const LOOK: Self = Self { tolerance: 1e-7, steps: 100_000 };
}
