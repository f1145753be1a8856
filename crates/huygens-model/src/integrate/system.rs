//! A model's equations, ready to be integrated from any start and with any values of the parameters
//! that they leave open.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::freeze::freeze;
use super::jumps::Jump;
use super::regime::Regime;
use crate::graph::{Graph, Id, Variable};
use crate::lagrange::EquationsOfMotion;
use crate::taylor::Band;
use crate::{Dynamics, Layout, Role, Tape};

/// The most regimes, and the most jumps, that are remembered.
const REMEMBERED: usize = 512;

/// What tangents to a motion are wanted for.
#[derive(Clone, Debug, PartialEq)]
pub enum Linearisation {
    /// For their growth alone. A motion that has no effect on that, as in a linear equation, is not followed.
    Growth,
    /// As slopes along the start and these parameters, of which one past the last is the time.
    Slopes(Vec<usize>),
}

pub struct System {
    pub(super) graph: Graph,
    pub(super) layout: Layout,
    pub(super) motion: EquationsOfMotion,
    pub(super) walls: Vec<(Id, Band)>,
    pub(super) linearisation: Option<Linearisation>,
    /// Of each surface's function.
    pub(super) functions: Arc<Tape>,
    pub(super) contacts: OnceLock<Arc<Tape>>,
    regimes: Mutex<HashMap<Vec<usize>, Arc<Regime>>>,
    jumps: Mutex<HashMap<Jump, Arc<Tape>>>,
}

impl System {
    pub fn new(dynamics: &Dynamics, linearisation: Option<Linearisation>) -> Arc<Self> {
        let Dynamics { mut graph, mut layout, mut motion } = dynamics.clone();
        let walls = freeze(&mut graph, &mut motion);
        layout.branches = motion.surfaces.len();
        let functions = Tape::new(
            &graph,
            &Vec::from_iter(motion.surfaces.iter().map(|it| it.function)),
            layout,
        );
        let (contacts, regimes, jumps) = Default::default();
        Arc::new(Self {
            graph,
            layout,
            motion,
            walls,
            linearisation,
            functions,
            contacts,
            regimes,
            jumps,
        })
    }

    /// Whether its energies jump somewhere, so that they depend on the branches.
    pub fn has_corners(&self) -> bool {
        self.motion
            .surfaces
            .iter()
            .any(|it| matches!(it.role, Role::Switch { is_corner: true, .. }))
    }

    /// The equations while these surfaces, in rising order, are held.
    pub(super) fn regime(&self, held: Vec<usize>) -> Arc<Regime> {
        remembered(&self.regimes, held, |held| Regime::new(self, held).into())
    }

    pub(super) fn jump(&self, jump: Jump) -> Arc<Tape> {
        remembered(&self.jumps, jump, |jump| jump.tape(self))
    }

    pub(super) fn state(&self, graph: &mut Graph) -> Vec<Id> {
        (0..self.layout.state()).map(|it| graph.variable(self.layout.variable(it))).collect()
    }

    /// How some formulas change along a tangent, which `moves_time` even if the time is no unknown.
    pub(super) fn tangents(&self, graph: &mut Graph, formulas: &[Id], moves_time: bool) -> Vec<Id> {
        let nudged = match &self.linearisation {
            None => return Vec::new(),
            Some(Linearisation::Growth) => &[][..],
            Some(Linearisation::Slopes(nudged)) => nudged,
        };
        graph.derive(formulas, |graph, variable| match (variable, self.layout.index(variable)) {
            (_, Some(index)) => graph.variable(Variable::Tangent(index)),
            (Variable::Parameter(it), _) if nudged.contains(&it) => {
                graph.variable(Variable::Nudge(it))
            }
            (Variable::Time, _) if moves_time || nudged.contains(&self.layout.parameters) => {
                graph.variable(self.layout.clock())
            }
            _ => Id::ZERO,
        })
    }
}

fn remembered<K: Hash + Eq, V: Clone>(
    memory: &Mutex<HashMap<K, V>>,
    key: K,
    make: impl FnOnce(&K) -> V,
) -> V {
    let mut memory = memory.lock().unwrap_or_else(PoisonError::into_inner);
    if memory.len() > REMEMBERED {
        memory.clear();
    }
    memory.entry(key).or_insert_with_key(make).clone()
}
