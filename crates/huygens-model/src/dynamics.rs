//! A model's equations with numbers for some parameters, so that terms which are turned off cost
//! nothing, and what can be proved about them.

use std::sync::Arc;

use crate::graph::{Graph, Id, Variable, on};
use crate::lagrange::EquationsOfMotion;
use crate::{Definition, Layout, Role, Tape};

#[derive(Clone, Debug)]
pub struct Dynamics {
    pub(crate) graph: Graph,
    pub(crate) layout: Layout,
    pub(crate) motion: EquationsOfMotion,
}

impl Dynamics {
    /// The equations with each parameter that has a `value` fixed.
    pub fn new(model: &Definition, value: impl Fn(usize) -> Option<f64>) -> Self {
        let (mut motion, mut graph) = (model.motion.clone(), Graph::with_limit(usize::MAX));
        motion.replace(true, |formulas| {
            let specialised;
            (graph, specialised) = model.graph.specialise(formulas, |variable| match variable {
                Variable::Parameter(index) => value(index),
                _ => None,
            });
            specialised
        });
        Self { graph, layout: model.layout(), motion }
    }

    /// A tape of the rates of the flows, with no restraint acting.
    pub fn rate(&self) -> Arc<Tape> {
        Tape::new(&self.graph, &self.motion.flow_rates(), self.layout)
    }

    /// The formulas that say how the state moves, and when that changes.
    fn laws(&self) -> Vec<Id> {
        let mut laws = self.motion.flow_rates();
        for surface in &self.motion.surfaces {
            laws.push(surface.function);
            match &surface.role {
                Role::Friction { sliding, sticking } => laws.extend([sliding, sticking]),
                Role::When(trigger) => laws.extend(&trigger.conditions),
                _ => {}
            }
        }
        laws
    }

    /// Whether Jacobi's integral is kept, but for what impacts take.
    pub fn is_conservative(&self) -> bool {
        let EquationsOfMotion { energies, forces, surfaces, .. } = &self.motion;
        let is_steady = |id| !self.graph.depends(id, on::TIME | on::INTERNAL);
        let does_no_work = |surface: &crate::Surface| match &surface.role {
            Role::Friction { sliding, sticking } => [*sliding, *sticking] == [Id::ZERO; 2],
            Role::When(trigger) => trigger.assignments.iter().all(|it| it.0 >= 2 * forces.len()),
            _ => is_steady(surface.function) && self.is_homogeneous(surface.function),
        };
        energies.is_some_and(|it| is_steady(it.lagrangian))
            && forces.iter().all(|&force| force == Id::ZERO)
            && surfaces.iter().all(does_no_work)
    }

    /// Whether a formula is free of the speeds, or else vanishes with them.
    fn is_homogeneous(&self, id: Id) -> bool {
        let at_rest = |variable| matches!(variable, Variable::Speed(_)).then_some(0.0);
        !self.graph.depends(id, on::SPEED) || self.graph.specialise(&[id], at_rest).1 == [Id::ZERO]
    }

    /// Whether no acceleration depends on a speed.
    pub fn is_separable(&self) -> bool {
        !self.motion.accelerations.iter().any(|&id| self.graph.depends(id, on::SPEED))
    }

    pub fn depends_on_time(&self) -> bool {
        self.laws().into_iter().any(|id| self.graph.depends(id, on::TIME))
    }

    /// Whether a whole turn of a coordinate provably changes nothing.
    pub fn is_periodic(&self, coordinate: usize) -> bool {
        let mut laws = self.laws();
        for surface in &self.motion.surfaces {
            if let Role::When(trigger) = &surface.role {
                laws.extend(trigger.assignments.iter().map(|it| it.1));
            }
        }
        self.graph.is_periodic(&laws, Variable::Position(coordinate))
    }

    /// Whether a coordinate has any effect on the motion.
    pub fn holds(&self, coordinate: usize) -> bool {
        self.graph.holds(&self.laws(), Variable::Position(coordinate))
    }

    /// Whether the motion's mirror image is provably a motion too, where the coordinates that are
    /// `flipped` change sign.
    pub fn has_mirror(&self, flipped: impl Fn(usize) -> bool) -> bool {
        let EquationsOfMotion { accelerations, rates, surfaces, .. } = &self.motion;
        let parities = self.graph.parities(accelerations, |variable| {
            matches!(variable, Variable::Position(index) | Variable::Speed(index) if flipped(index))
        });
        let holds = |index: usize| parities[index] == if flipped(index) { -1 } else { 1 };
        (rates.is_empty() && surfaces.is_empty())
            && (0..accelerations.len()).all(|it| holds(it) || accelerations[it] == Id::ZERO)
    }
}
