//! What a model says, and what follows from it.

use std::sync::Arc;

use crate::graph::{Graph, Id, Node, Variable, on};
use crate::lagrange::EquationsOfMotion;
use crate::parse::{self, Span};
use crate::text::quote;
use crate::{Error, MAX_NODES, Tape, Unit};

/// A parameter or a starting value, in SI units and radians.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub name: String,
    pub unit: Unit,
    pub value: f64,
    pub range: [f64; 2],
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
    pub(crate) span: Span,
}

/// A rod or a spring.
#[derive(Clone, Debug)]
pub struct Link {
    pub ends: [[Id; 3]; 2],
    /// Whether each end is a point, rather than a body.
    pub are_points: [bool; 2],
    pub is_spring: bool,
}

#[derive(Clone, Debug)]
pub struct Preset {
    pub name: String,
    pub help: String,
    /// Names, and their values as written.
    pub settings: Vec<(String, String)>,
    pub duration: Option<f64>,
}

/// A model that has been read. Its *state* is its coordinates, then their speeds.
#[derive(Clone, Debug)]
pub struct Definition {
    pub text: String,
    pub title: String,
    pub about: Vec<String>,
    pub parameters: Vec<Quantity>,
    pub coordinates: Vec<Coordinate>,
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
    /// Where the formulas are that must be numbers, and those that must not be negative.
    pub(crate) formulas: Vec<(Id, Span)>,
    pub(crate) masses: Vec<(Id, Span)>,
}

impl Definition {
    /// Reads a model, and derives its equations of motion.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (mut model, terms) = parse::read(text)?;
        model.motion = EquationsOfMotion::derive(&mut model.graph, &model.bodies, terms);
        if model.graph.is_full() {
            let cause =
                format!("the model's equations are over the limit of {MAX_NODES} operations");
            return Err(Error::input(cause).with_help("use fewer coordinates, or shorter formulas"));
        }
        let n = model.coordinates.len();
        match (0..n).find(|i| model.motion.mass[i * n + i] == Id::ZERO) {
            Some(index) => Err(model.no_inertia(
                index,
                "",
                "give it a body with mass, or a kinetic line; or write '' lines",
            )),
            None => Ok(model),
        }
    }

    pub(crate) fn blank(text: &str, graph: Graph) -> Self {
        Self {
            text: text.into(),
            title: String::new(),
            about: Vec::new(),
            parameters: Vec::new(),
            coordinates: Vec::new(),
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
            masses: Vec::new(),
        }
    }

    /// The starting values.
    pub fn state(&self) -> impl Iterator<Item = &Quantity> + Clone {
        let coordinates = self.coordinates.iter();
        coordinates.clone().map(|it| &it.position).chain(coordinates.map(|it| &it.speed))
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

    /// The parameters that a formula holds, in order.
    pub fn parameters_in(&self, formula: Id) -> Vec<usize> {
        let index = |id| match self.graph.node(id) {
            Node::Variable(Variable::Parameter(index)) => Some(index),
            _ => None,
        };
        self.graph.parts(&[formula]).into_iter().filter_map(index).collect()
    }

    /// A tape with these formulas for its outputs.
    pub fn tape(&self, outputs: &[Id]) -> Arc<Tape> {
        let (graph, outputs) = self.graph.specialise(outputs, |_| None);
        Arc::new(Tape::new(&graph, &outputs, self.size()))
    }

    /// A tape of these formulas and their slopes, as [`Dynamics::rate_with_slopes`] has them.
    ///
    /// [`Dynamics::rate_with_slopes`]: crate::Dynamics::rate_with_slopes
    pub fn tape_with_slopes(&self, outputs: &[Id], parameters: &[usize]) -> Arc<Tape> {
        let (graph, outputs) = self.graph.specialise(outputs, |_| None);
        Tape::with_slopes(graph, &outputs, self.size(), parameters)
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        [self.coordinates.len(), self.parameters.len()]
    }

    /// The values of some formulas. A tape is quicker if they are wanted often.
    pub fn evaluate(&self, formulas: &[Id], parameters: &[f64], t: f64, state: &[f64]) -> Vec<f64> {
        self.graph.evaluate(formulas, |variable| match variable {
            Variable::Time => t,
            Variable::Position(index) => state[index],
            Variable::Speed(index) => state[self.coordinates.len() + index],
            Variable::Parameter(index) => parameters[index],
            Variable::Tangent(_) => 0.0,
        })
    }

    /// Refuses a start at which a formula is no number, a mass is negative or nothing resists a
    /// coordinate, and points at the place.
    pub fn check_start(&self, parameters: &[f64], t: f64, state: &[f64]) -> Result<(), Error> {
        let values = |formulas: &[Id]| self.evaluate(formulas, parameters, t, state);
        let first_fault =
            |formulas: &[(Id, Span)], is_sound: fn(f64) -> bool, cause: &str, cure: &str| {
                let values = values(&formulas.iter().map(|it| it.0).collect::<Vec<_>>());
                match values.into_iter().position(|value| !is_sound(value)) {
                    Some(index) => Err(formulas[index]
                        .1
                        .blame(&self.text, Error::input(cause).with_help(cure))),
                    None => Ok(()),
                }
            };
        let cure = "look for a division by zero, or the root or logarithm of a negative number";
        first_fault(
            &self.formulas,
            f64::is_finite,
            "this is not a finite number at the start",
            cure,
        )?;
        first_fault(
            &self.masses,
            |mass| mass >= 0.0,
            "this mass or inertia is negative",
            "make it zero or more",
        )?;

        let (n, mass, factors) =
            (self.coordinates.len(), values(&self.motion.mass), values(&self.motion.factors));
        let is_free = |i: &usize| factors[i * n + i] <= 4e-15 * mass[i * n + i].abs();
        match (0..n).find(is_free) {
            Some(i) if mass[i * n + i] < 0.0 => Err(self.no_inertia(i, " at the start", "kinetic energy must be positive: check its sign")),
            Some(i) => Err(self.no_inertia(i, " of its own at the start", "check the masses, and start where it moves a mass in a way that no other coordinate does")),
            None => Ok(()),
        }
    }

    fn no_inertia(&self, index: usize, when: &str, cure: &str) -> Error {
        let Coordinate { position, span, .. } = &self.coordinates[index];
        let error =
            Error::input(format!("the coordinate {} has no inertia{when}", quote(&position.name)));
        span.blame(&self.text, error.with_help(cure))
    }
}
