//! A system's equations while some of its surfaces are held, and what would end that.

use std::sync::Arc;

use super::{Linearisation, System};
use crate::graph::{Graph, Id, Node, Op, Variable, on};
#[cfg(target_arch = "x86_64")]
use crate::taylor::native::Kernel;
use crate::taylor::{Band, Problem, Recurrence, Stage};
use crate::{Layout, Role, Tape};

pub struct Regime {
    pub layout: Layout,
    pub held: Vec<usize>,
    /// 1 for the state alone, or 2 with a tangent.
    pub parts: usize,
    pub recurrence: Recurrence,
    pub watches: Vec<Watch>,
    /// Each with its column.
    pub bands: Vec<(usize, Band)>,
    /// Of each surface's force, and then of any energies.
    pub forces: Arc<Tape>,
    /// Of the state's rates, then of how each watch changes along the tangent; if there is one.
    pub probe: Arc<Tape>,
    /// For one lane and for four.
    #[cfg(target_arch = "x86_64")]
    pub kernels: [std::sync::OnceLock<Option<Kernel>>; 2],
}

/// A series that must keep its sign.
#[derive(Clone, Copy)]
pub struct Watch {
    pub column: usize,
    pub surface: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The function of a surface that is not held, which has its branch's sign.
    Side,
    /// The same for a limit, which is never truly on the wrong side.
    Gap,
    /// What a held surface has in hand, which is positive. When that runs out it lets go, to this side.
    Margin(f64),
}

impl Regime {
    pub fn new(system: &System, held: &[usize]) -> Self {
        let (mut graph, layout) = (system.graph.clone(), system.layout);
        let (graph, surfaces) = (&mut graph, &system.motion.surfaces);
        let holds = system.holds(graph, held);
        let [rates, multipliers] = holds.solve(graph);

        let (mut watched, mut forces) = (Vec::new(), Vec::new());
        for (index, surface) in surfaces.iter().enumerate() {
            let multiplier = held.iter().position(|&it| it == index).map(|it| multipliers[it]);
            forces.push(multiplier.unwrap_or_else(|| system.sliding_force(graph, index)));
            let mut watch = |id: Id, kind: Kind| watched.push((id, index, kind));
            match (&surface.role, multiplier) {
                (Role::Constraint, Some(_)) => {}
                // It repeats others, and its branch is how far it may stray before that is doubted.
                (Role::Constraint, None) => {
                    let leeway = graph.variable(Variable::Branch(index));
                    watch(graph.sub(leeway, surface.function), Kind::Margin(1.0));
                    watch(graph.add(leeway, surface.function), Kind::Margin(-1.0));
                }
                (Role::Limit { .. }, None) => watch(surface.function, Kind::Gap),
                (_, None) => watch(surface.function, Kind::Side),
                (Role::Limit { .. }, Some(push)) => watch(push, Kind::Margin(1.0)),
                (&Role::Friction { sticking, .. }, Some(force)) => {
                    watch(graph.add(sticking, force), Kind::Margin(1.0));
                    watch(graph.sub(sticking, force), Kind::Margin(-1.0));
                }
                (_, Some(branch)) => {
                    watch(graph.sub(Id::ONE, branch), Kind::Margin(1.0));
                    watch(graph.add(Id::ONE, branch), Kind::Margin(-1.0));
                }
            }
        }
        let sliding = |variable| match variable {
            Variable::Branch(surface) => {
                held.iter().position(|&it| it == surface).map(|it| multipliers[it])
            }
            _ => None,
        };
        let functions = graph.substitute(&Vec::from_iter(watched.iter().map(|it| it.0)), sliding);
        forces.extend(
            system.motion.energies.iter().flat_map(|it| [it.kinetic, it.potential, it.conserved]),
        );
        let forces = graph.substitute(&forces, sliding);

        let state = system.state(graph);
        let mut probed = [&state[layout.coordinates..2 * layout.coordinates], &rates].concat();
        probed.extend(system.tangents(graph, &functions, false));
        probed.retain(|_| system.linearisation.is_some());
        // It is read on a switch, where rounding may leave a root's base just below 0.
        let probed = graph.rewrite(&probed, |graph, node| {
            let Node::Apply(Op::Root, base, power) = node else { return None };
            let base = graph.apply(Op::Max, base, Id::ZERO);
            Some(graph.apply(Op::Root, base, power))
        });
        let [forces, probe] = [forces, probed].map(|it| Tape::new(graph, &it, layout));

        let stages = system.stages(graph, &rates, held.is_empty().then_some(&holds.friction));
        let problem = system.problem(graph, stages, functions);
        let (recurrence, columns, bands) = problem.plan(graph, &system.walls);
        let watch = |(column, (_, surface, kind))| Watch { column, surface, kind };
        Self {
            layout,
            held: held.into(),
            parts: 1 + usize::from(system.linearisation.is_some()),
            recurrence,
            watches: columns.into_iter().zip(watched).map(watch).collect(),
            bands,
            forces,
            probe,
            #[cfg(target_arch = "x86_64")]
            kernels: Default::default(),
        }
    }
}

impl System {
    /// The internal variables, then the speeds. If nothing is held, so that the `friction` is all
    /// that is added to the forces, those are in momentum form.
    fn stages(&self, graph: &mut Graph, rates: &[Id], friction: Option<&Vec<Id>>) -> Vec<Stage> {
        let (n, state) = (self.layout.coordinates, self.state(graph));
        let plain = |from: usize, to: usize| Stage {
            unknowns: (n + from..n + to).map(|it| self.layout.variable(it)).collect(),
            momenta: state[n + from..n + to].into(),
            rates: rates[from..to].into(),
            factors: None,
        };
        let mut speeds = plain(0, n);
        if let Some(friction) = friction {
            let pairs = self.motion.momentum_rates.iter().zip(friction);
            speeds.rates = pairs.map(|(&rate, &force)| graph.add(rate, force)).collect();
            (speeds.momenta, speeds.factors) =
                (self.motion.momenta.clone(), Some(self.motion.factors.clone()));
        }
        vec![plain(n, rates.len()), speeds]
    }

    fn problem(&self, graph: &mut Graph, mut stages: Vec<Stage>, watched: Vec<Id>) -> Problem {
        let (layout, n) = (self.layout, self.layout.coordinates);
        let mut flows: Vec<Variable> = (n..layout.state()).map(|it| layout.variable(it)).collect();
        let mut integrals: Vec<_> =
            (0..n).map(|i| [Variable::Position(i), Variable::Speed(i)]).collect();
        if self.linearisation.is_some() {
            let along = |variable: Variable| Variable::Tangent(layout.place(variable) - 1);
            let tangent = |stage: &Stage| Stage {
                unknowns: stage.unknowns.iter().copied().map(along).collect(),
                momenta: self.tangents(graph, &stage.momenta, false),
                rates: self.tangents(graph, &stage.rates, false),
                factors: stage.factors.clone(),
            };
            let tangents: Vec<Stage> = stages.iter().map(tangent).collect();
            let mut formulas =
                tangents.iter().flat_map(|it| it.momenta.iter().chain(&it.rates)).chain(&watched);
            if self.linearisation == Some(Linearisation::Growth)
                && !formulas.any(|&id| graph.depends(id, on::STATE))
            {
                for stage in &mut stages {
                    stage.momenta = stage.unknowns.iter().map(|&it| graph.variable(it)).collect();
                    (stage.rates, stage.factors) = (vec![Id::ZERO; stage.unknowns.len()], None);
                }
            }
            stages.extend(tangents);
            flows.extend(flows.clone().into_iter().map(along));
            integrals.extend(integrals.clone().into_iter().map(|it| it.map(along)));
        }
        Problem { layout, flows, integrals, stages, watched }
    }
}
