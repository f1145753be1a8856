//! What a model says, and what follows from it.

use std::sync::Arc;

use crate::error::Span;
use crate::graph::{Graph, Id, Node, Op, Variable, on};
use crate::lagrange::EquationsOfMotion;
use crate::text::quote;
use crate::{Error, Layout, Machine, Surface, Tape, Unit};

/// A parameter or a starting value, in SI units and radians.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub name: String,
    pub unit: Unit,
    pub value: f64,
    pub range: [f64; 2],
    /// Whether the model states that range.
    pub is_ranged: bool,
    pub help: String,
}

#[derive(Clone, Debug)]
pub struct Coordinate {
    pub position: Quantity,
    pub speed: Quantity,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    pub mass: Id,
    pub place: [Id; 3],
    /// Whether its place was given with 2 axes or 3.
    pub axes: usize,
    pub inertia: Id,
    pub turn: Option<Id>,
    /// How large it is drawn.
    pub radius: Option<Id>,
    pub(crate) span: Span,
}

/// A rod, a spring or a string.
#[derive(Clone, Debug)]
pub struct Link {
    pub ends: [[Id; 3]; 2],
    /// Whether each end is a point, rather than a body.
    pub are_points: [bool; 2],
    pub is_spring: bool,
    pub string_length: Option<Id>,
}

/// A formula that must lie in a range at the start, and what to say if it does not.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub formula: Id,
    pub span: Span,
    pub range: [f64; 2],
    pub cause: &'static str,
    pub cure: &'static str,
}

#[derive(Clone, Debug)]
pub struct Preset {
    pub name: String,
    pub help: String,
    /// Names, and their values as written.
    pub settings: Vec<(String, String)>,
    pub duration: Option<f64>,
}

/// A model that has been read. Its *state* is its coordinates, their speeds, and its variables.
#[derive(Clone, Debug)]
pub struct Definition {
    pub text: String,
    /// With its `for` lines written out. Spans are in this.
    pub(crate) expanded: String,
    pub title: String,
    pub about: Vec<String>,
    pub parameters: Vec<Quantity>,
    pub coordinates: Vec<Coordinate>,
    /// What its `variable` lines declare.
    pub variables: Vec<Quantity>,
    pub lets: Vec<(String, Id)>,
    pub bodies: Vec<Body>,
    pub links: Vec<Link>,
    /// The columns for its bodies, and then its own.
    pub columns: Vec<(String, Unit, Id)>,
    pub presets: Vec<Preset>,
    pub period: Option<Id>,
    pub duration: Option<f64>,
    /// The two settings and the measure of its default map.
    pub map: Option<[String; 3]>,
    pub(crate) graph: Graph,
    pub(crate) motion: EquationsOfMotion,
    /// Where the formulas are that must be numbers.
    pub(crate) formulas: Vec<(Id, Span)>,
    pub(crate) bounds: Vec<Bound>,
}

impl Definition {
    pub(crate) fn blank(text: &str, expanded: &str, graph: Graph) -> Self {
        Self {
            text: text.into(),
            expanded: expanded.into(),
            title: String::new(),
            about: Vec::new(),
            parameters: Vec::new(),
            coordinates: Vec::new(),
            variables: Vec::new(),
            lets: Vec::new(),
            bodies: Vec::new(),
            links: Vec::new(),
            columns: Vec::new(),
            presets: Vec::new(),
            period: None,
            duration: None,
            map: None,
            graph,
            motion: EquationsOfMotion::default(),
            formulas: Vec::new(),
            bounds: Vec::new(),
        }
    }

    /// The starting values.
    pub fn state(&self) -> impl Iterator<Item = &Quantity> + Clone {
        let coordinates = self.coordinates.iter();
        coordinates
            .clone()
            .map(|it| &it.position)
            .chain(coordinates.map(|it| &it.speed))
            .chain(&self.variables)
    }

    /// T, V, and Jacobi's integral, unless it is made of `''` lines.
    pub fn energies(&self) -> Option<[Id; 3]> {
        self.motion.energies.map(|it| [it.kinetic, it.potential, it.conserved])
    }

    /// The force on each coordinate that has no potential.
    pub fn forces(&self) -> &[Id] {
        &self.motion.forces
    }

    /// The mass matrix, by rows.
    pub fn mass_matrix(&self) -> &[Id] {
        &self.motion.mass
    }

    /// Whether a formula changes as the model moves.
    pub fn moves(&self, formula: Id) -> bool {
        self.graph.depends(formula, on::MOTION)
    }

    /// The parameters that some formulas hold, in order.
    pub fn parameters_in(&self, formulas: &[Id]) -> Vec<usize> {
        let index = |id| match self.graph.node(id) {
            Node::Variable(Variable::Parameter(index)) => Some(index),
            _ => None,
        };
        self.graph.parts(formulas).into_iter().filter_map(index).collect()
    }

    /// A tape with these formulas for its outputs.
    pub fn tape(&self, outputs: &[Id]) -> Arc<Tape> {
        let (graph, outputs) = self.graph.specialise(outputs, |_| None);
        Tape::new(&graph, &outputs, self.layout())
    }

    /// A bound on the rounding error in Jacobi's integral.
    pub fn energy_rounding(&self, parameters: &[f64], t: f64, state: &[f64]) -> f64 {
        let (mut graph, energy) =
            self.graph.specialise(&self.energies().unwrap_or_default()[2..], |_| None);
        let size = graph.rounding(&energy);
        let mut machine = Machine::new(&Tape::new(&graph, &size, self.layout()), parameters);
        machine.run(t, state);
        f64::EPSILON * machine.output(0)
    }

    /// A tape of these formulas, then of their slopes along the state, some parameters and the time.
    pub fn tape_with_slopes(&self, outputs: &[Id], parameters: &[usize]) -> Arc<Tape> {
        let (graph, outputs) = self.graph.specialise(outputs, |_| None);
        Tape::with_slopes(graph, &outputs, self.layout(), parameters)
    }

    pub fn layout(&self) -> Layout {
        let (coordinates, internals) = (self.coordinates.len(), self.variables.len());
        Layout { coordinates, internals, parameters: self.parameters.len(), branches: 0 }
    }

    /// Its constraints, limits, frictions and `when` lines.
    pub fn surfaces(&self) -> &[Surface] {
        &self.motion.surfaces
    }

    /// The parameters whose being a whole number changes the form of its equations: those in an
    /// exponent, and those that multiply a coordinate within a sine.
    pub fn whole_parameters(&self) -> Vec<usize> {
        let mut formulas = self.motion.flow_rates();
        formulas.extend(self.surfaces().iter().map(|it| it.function));
        let shaping = |id| match self.graph.node(id) {
            Node::Apply(Op::Pow, _, exponent) => Some(exponent),
            Node::Apply(Op::Sin | Op::Cos | Op::Tan, angle, _)
                if self.graph.depends(angle, on::POSITION) =>
            {
                Some(angle)
            }
            _ => None,
        };
        self.parameters_in(&Vec::from_iter(
            self.graph.parts(&formulas).into_iter().filter_map(shaping),
        ))
    }

    /// The values of some formulas. A tape is quicker if they are wanted often.
    pub fn evaluate(&self, formulas: &[Id], parameters: &[f64], t: f64, state: &[f64]) -> Vec<f64> {
        self.graph.evaluate(formulas, |variable| match variable {
            Variable::Time => t,
            Variable::Parameter(index) => parameters[index],
            _ => self.layout().index(variable).map_or(0.0, |index| state[index]),
        })
    }

    /// The formulas that must be finite at the start, then those that are bounded, and then each
    /// coordinate's inertia and what is left of it by the others.
    pub fn start_checks(&self) -> Vec<Id> {
        let (n, motion) = (self.coordinates.len(), &self.motion);
        let inertias = (0..n).flat_map(|i| [motion.mass[i * n + i], motion.factors[i * n + i]]);
        let bounded = self.bounds.iter().map(|it| it.formula);
        self.formulas.iter().map(|it| it.0).chain(bounded).chain(inertias).collect()
    }

    /// Refuses a start at which a formula is no number, a mass is negative or nothing resists a
    /// coordinate, and points at the place.
    pub fn check_start(&self, parameters: &[f64], t: f64, state: &[f64]) -> Result<(), Error> {
        self.judge_start(&self.evaluate(&self.start_checks(), parameters, t, state))
    }

    /// The same, from the values of [`start_checks`](Self::start_checks).
    pub fn judge_start(&self, values: &[f64]) -> Result<(), Error> {
        let (formulas, rest) = values.split_at(self.formulas.len());
        let (bounded, inertias) = rest.split_at(self.bounds.len());
        let refuse = |span: Span, cause: &str, cure: &str| {
            Err(span.blame(&self.expanded, Error::input(cause).with_help(cure)))
        };
        if let Some(((_, span), _)) =
            self.formulas.iter().zip(formulas).find(|it| !it.1.is_finite())
        {
            let cure = "look for a division by zero, or the root or logarithm of a negative number";
            return refuse(*span, "this is not a finite number at the start", cure);
        }
        if let Some((bound, _)) = self
            .bounds
            .iter()
            .zip(bounded)
            .find(|(it, value)| !(it.range[0]..=it.range[1]).contains(value))
        {
            return refuse(bound.span, bound.cause, bound.cure);
        }

        match inertias.chunks(2).position(|it| it[1] <= 4e-15 * it[0].abs()) {
            Some(i) if inertias[2 * i] < 0.0 => Err(self.no_inertia(i, " at the start", "kinetic energy must be positive: check its sign")),
            Some(i) => Err(self.no_inertia(i, " of its own at the start", "check the masses, and start where it moves a mass in a way that no other coordinate does")),
            None => Ok(()),
        }
    }

    pub(crate) fn no_inertia(&self, index: usize, when: &str, cure: &str) -> Error {
        let Coordinate { position, span, .. } = &self.coordinates[index];
        let error =
            Error::input(format!("the coordinate {} has no inertia{when}", quote(&position.name)));
        span.blame(&self.expanded, error.with_help(cure))
    }
}
