//! A model's equations with numbers for its parameters, so that terms which are turned off cost
//! nothing, and what can be proved about them.

use std::sync::Arc;

use crate::graph::{Graph, Id, Node, Op, Variable, on};
use crate::{Definition, Recurrence, Tape};

#[derive(Clone, Debug)]
pub struct Dynamics {
    pub(crate) graph: Graph,
    /// How many coordinates and parameters there are.
    pub(crate) size: [usize; 2],
    accelerations: Vec<Id>,
    pub(crate) momenta: Vec<Id>,
    pub(crate) momentum_rates: Vec<Id>,
    pub(crate) factors: Vec<Id>,
    is_conservative: bool,
}

impl Dynamics {
    /// The equations with each parameter that has a `value` fixed.
    pub fn new(model: &Definition, value: impl Fn(usize) -> Option<f64>) -> Self {
        let (motion, n) = (&model.motion, model.coordinates.len());
        let lagrangian = [motion.energies.map_or(Id::ZERO, |it| it.lagrangian)];
        let lists: [&[Id]; 6] = [
            &motion.accelerations,
            &motion.momenta,
            &motion.momentum_rates,
            &motion.forces,
            &lagrangian,
            &motion.factors,
        ];
        let (graph, ids) = model.graph.specialise(&lists.concat(), |variable| match variable {
            Variable::Parameter(index) => value(index),
            _ => None,
        });
        let [accelerations, momenta, momentum_rates, forces] =
            [0, 1, 2, 3].map(|list| ids[list * n..][..n].to_vec());
        let is_conservative = motion.energies.is_some()
            && forces.iter().all(|&force| force == Id::ZERO)
            && !graph.depends(ids[4 * n], on::TIME);
        let factors = ids[4 * n + 1..].to_vec();
        Self {
            graph,
            size: model.size(),
            accelerations,
            momenta,
            momentum_rates,
            factors,
            is_conservative,
        }
    }

    /// A tape of the accelerations.
    pub fn rate(&self) -> Arc<Tape> {
        Arc::new(Tape::new(&self.graph, &self.accelerations, self.size))
    }

    /// A tape of the accelerations, then of how they change along a tangent.
    pub fn rate_with_tangent(&self) -> Arc<Tape> {
        let (mut graph, n) = (self.graph.clone(), self.size[0]);
        let changes = graph.derive(&self.accelerations, |graph, variable| match variable {
            Variable::Position(index) => graph.variable(Variable::Tangent(index)),
            Variable::Speed(index) => graph.variable(Variable::Tangent(n + index)),
            _ => Id::ZERO,
        });
        Arc::new(Tape::new(&graph, &[&self.accelerations[..], &changes].concat(), self.size))
    }

    /// A tape of the accelerations, then of their slopes along each variable of the state, along
    /// each of some parameters, and along the time.
    pub fn rate_with_slopes(&self, parameters: &[usize]) -> Arc<Tape> {
        Tape::with_slopes(self.graph.clone(), &self.accelerations, self.size, parameters)
    }

    /// A tape of a bound on the rounding error in each acceleration.
    pub fn rounding(&self) -> Arc<Tape> {
        let mut graph = self.graph.clone();
        let bounds = graph.rounding(&self.accelerations);
        let bounds: Vec<Id> =
            bounds.into_iter().map(|it| graph.scale(f64::EPSILON / 2.0, it)).collect();
        Arc::new(Tape::new(&graph, &bounds, self.size))
    }

    /// The way to the motion's Taylor series, if the equations are smooth enough to have one.
    pub fn recurrence(&self) -> Option<Arc<Recurrence>> {
        Recurrence::new(self).map(Arc::new)
    }

    /// Whether Jacobi's integral is kept.
    pub fn is_conservative(&self) -> bool {
        self.is_conservative
    }

    /// Whether no acceleration depends on a speed.
    pub fn is_separable(&self) -> bool {
        !self.accelerations.iter().any(|&id| self.graph.depends(id, on::SPEED))
    }

    pub fn depends_on_time(&self) -> bool {
        self.accelerations.iter().any(|&id| self.graph.depends(id, on::TIME))
    }

    /// Whether the time might switch a force on and off, so briefly that a long step could miss it.
    pub fn may_pulse(&self) -> bool {
        self.graph.parts(&self.accelerations).into_iter().any(|id| match self.graph.node(id) {
            Node::Apply(
                Op::Sign | Op::Abs | Op::Min | Op::Max | Op::Tanh | Op::Exp | Op::Cosh,
                ..,
            ) => self.graph.depends(id, on::TIME),
            _ => false,
        })
    }

    /// Whether the motion's mirror image is provably a motion too, where the coordinates that are
    /// `flipped` change sign.
    pub fn has_mirror(&self, flipped: impl Fn(usize) -> bool) -> bool {
        let parities = self.graph.parities(&self.accelerations, |variable| {
            matches!(variable, Variable::Position(index) | Variable::Speed(index) if flipped(index))
        });
        let holds = |index: usize| parities[index] == if flipped(index) { -1 } else { 1 };
        (0..self.size[0]).all(|index| holds(index) || self.accelerations[index] == Id::ZERO)
    }
}
