//! A model made ready to be fitted: its accelerations and signals, with their slopes.

use std::sync::Arc;

use huygens_model::integrate::{Linearisation, System};
use huygens_model::text::unknown;
use huygens_model::{Definition, Dynamics, Tape, Unit};
use huygens_study::Error;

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
pub(super) enum Source {
    State(usize),
    Formula(usize),
}

/// Its *unknowns* are the starting state, and then the *settings*: the free parameters, the
/// model's time at the record's time 0 unless that is known, and a factor for each of the `sensors`.
#[derive(Clone)]
pub struct Equations {
    pub free: Vec<Free>,
    pub clock: Option<f64>,
    /// The signals whose gain is fitted.
    pub sensors: Vec<usize>,
    /// Whether the time acts on the motion.
    pub is_driven: bool,
    /// Whether the parts of the start may be tied together.
    pub is_constrained: bool,
    /// How many variables the state has.
    pub order: usize,
    pub coordinates: usize,
    parameters: Vec<f64>,
    /// Where each signal comes from, and how many of them are formulas.
    pub(super) sources: Vec<Source>,
    pub(super) formulas: usize,
    /// Of those formulas.
    pub(super) gauge: Arc<Tape>,
    pub(super) system: Arc<System>,
    angles: Vec<bool>,
}

impl Equations {
    /// With a signal for each of the named `columns`.
    pub fn new(
        model: &Definition,
        parameters: &[f64],
        free: Vec<Free>,
        columns: &[&str],
    ) -> Result<Self, Error> {
        let indices: Vec<usize> = free.iter().map(|it| it.index).collect();
        let dynamics =
            Dynamics::new(model, |index| (!indices.contains(&index)).then(|| parameters[index]));
        let order = model.layout().state();
        if dynamics.rate().cost() * (order + free.len()) > MAX_OPERATIONS {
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
        let (gauge, is_driven) =
            (model.tape_with_slopes(&formulas, &indices), dynamics.depends_on_time());
        let nudged = indices.into_iter().chain([parameters.len()]).collect();
        let system = System::new(&dynamics, Some(Linearisation::Slopes(nudged)));
        let angles = model.state().map(|it| it.unit == Unit::ANGLE).collect();
        let (parameters, clock, formulas) = (parameters.to_vec(), Some(0.0), formulas.len());
        Ok(Self {
            free,
            clock,
            sensors: Vec::new(),
            is_driven,
            is_constrained: !model.surfaces().is_empty(),
            order,
            coordinates: model.coordinates.len(),
            parameters,
            sources,
            formulas,
            gauge,
            system,
            angles,
        })
    }

    pub fn with_clock(&self, clock: Option<f64>) -> Self {
        Self { clock, ..self.clone() }
    }

    /// Whether a variable of the state is itself a signal.
    pub fn is_measured(&self, variable: usize) -> bool {
        self.sources.contains(&Source::State(variable))
    }

    /// The parts of the state that are no speeds, and that no signal gives.
    pub fn hidden(&self) -> impl Iterator<Item = usize> {
        (0..self.coordinates)
            .chain(2 * self.coordinates..self.order)
            .filter(|&it| !self.is_measured(it))
    }

    pub fn unknowns(&self) -> usize {
        self.tangents() + self.sensors.len()
    }

    /// How many of the unknowns act on the motion.
    pub fn tangents(&self) -> usize {
        self.order + self.free.len() + usize::from(self.clock.is_none())
    }

    pub fn is_angle(&self, variable: usize) -> bool {
        self.angles[variable]
    }

    /// All the parameters, with the free ones as `settings` has them.
    pub(super) fn parameters(&self, settings: &[f64]) -> Vec<f64> {
        let mut parameters = self.parameters.clone();
        self.free.iter().zip(settings).for_each(|(free, &value)| parameters[free.index] = value);
        parameters
    }

    /// The model's time at the record's time 0.
    pub fn clock(&self, settings: &[f64]) -> f64 {
        self.clock.unwrap_or_else(|| settings[self.free.len()])
    }
}
