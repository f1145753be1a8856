//! Sudden changes of the state, as formulas, so that tangents cross them by the chain rule.

use std::sync::Arc;

use super::System;
use super::holds::displace;
use crate::graph::{Graph, Id, Variable, on};
use crate::lagrange::{coasting_rates, solve};
use crate::{Role, Tape};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Jump {
    /// Back onto these surfaces, by the least change in the kinetic metric.
    Projection(Vec<usize>),
    /// Newton's law of restitution at the last of these surfaces, with the others held.
    Impact(Vec<usize>),
    /// Across a corner or back from it, with these restraints held. The speeds across are no numbers
    /// if there is too little energy.
    Corner { surface: usize, held: Vec<usize>, crosses: bool },
    /// What a `when` line sets. Its conditions follow the state and the tangent.
    Assignment(usize),
    /// No jump, but what a [`Rest`](super::Rest) on these surfaces needs.
    Rest(Vec<usize>),
}

impl Jump {
    /// Its outputs are the new state, and then any tangent to that.
    pub(super) fn tape(&self, system: &System) -> Arc<Tape> {
        let (mut graph, n) = (system.graph.clone(), system.layout.coordinates);
        let (graph, surfaces) = (&mut graph, &system.motion.surfaces);
        let (mut state, mut conditions) = (system.state(graph), Vec::new());
        match self {
            Self::Rest(held) => return system.rest_tape(held),
            Self::Projection(held) | Self::Impact(held) => {
                let holds = system.holds(graph, held);
                let mut errors = holds.levels.clone();
                if let (Self::Impact(_), Some(last)) = (self, held.len().checked_sub(1))
                    && let Role::Limit { bounce } = surfaces[held[last]].role
                {
                    let rebound = graph.add(Id::ONE, bounce);
                    errors[last] = graph.mul(rebound, errors[last]);
                }
                let [flows, _] = holds.correct(graph, &state[n..], &errors);
                state[n..].copy_from_slice(&flows);
                if let Self::Projection(_) = self {
                    let gap = |(&surface, &level): (&usize, &Id)| {
                        let function = surfaces[surface].function;
                        if function == level || graph.depends(function, on::SPEED) {
                            Id::ZERO
                        } else {
                            function
                        }
                    };
                    let gaps: Vec<Id> = held.iter().zip(&holds.levels).map(gap).collect();
                    let [positions, _] = holds.correct(graph, &state[..n], &gaps);
                    state[..n].copy_from_slice(&positions);
                }
            }
            &Self::Corner { surface, ref held, crosses } => {
                let speeds = corner(system, graph, surface, held, crosses);
                state[n..2 * n].copy_from_slice(&speeds);
            }
            &Self::Assignment(surface) => {
                if let Role::When(trigger) = &surfaces[surface].role {
                    trigger.assignments.iter().for_each(|&(index, value)| state[index] = value);
                    conditions.clone_from(&trigger.conditions);
                }
            }
        }
        let tangents = system.tangents(graph, &state, true);
        Tape::new(graph, &[state, tangents, conditions].concat(), system.layout)
    }
}

/// The speeds after a corner, as the limit of a rounded one. The momentum changes by λ·∇g, and
/// Jacobi's integral H by −λ·∂g/∂t, where g is the switch's function.
fn corner(
    system: &System,
    graph: &mut Graph,
    surface: usize,
    held: &[usize],
    crosses: bool,
) -> Vec<Id> {
    let (motion, n, holds) = (&system.motion, system.layout.coordinates, system.holds(graph, held));
    let (function, mut speeds) =
        (motion.surfaces[surface].function, system.state(graph)[n..2 * n].to_vec());
    let normal: Vec<Id> =
        (0..n).flat_map(|i| graph.slopes(&[function], Variable::Position(i))).collect();
    let approach = coasting_rates(graph, &[function], &motion.rates)[0];
    let free = solve(graph, &motion.factors, normal.clone());
    let strays: Vec<Id> = holds.slopes.iter().map(|row| graph.dot(row, &free)).collect();
    let [mut direction, _] = holds.correct(graph, &free, &strays);
    let mut change = graph.scale(-2.0, approach);
    if crosses {
        let branch = graph.variable(Variable::Branch(surface));
        let other = graph.neg(branch);
        let beyond = |graph: &mut Graph, formulas: &[Id]| {
            graph.substitute(formulas, |it| (it == Variable::Branch(surface)).then_some(other))
        };
        let at = |graph: &mut Graph, formulas: &[Id], speeds: &[Id]| {
            graph.substitute(formulas, |it| {
                if let Variable::Speed(i) = it { Some(speeds[i]) } else { None }
            })
        };
        // The speeds with which the momentum would be as it was, along all that is free.
        let (factors, momenta) = (beyond(graph, &motion.factors), beyond(graph, &motion.momenta));
        let lost = motion.momenta.iter().zip(momenta).map(|(&a, b)| graph.sub(a, b)).collect();
        let regained = solve(graph, &factors, lost);
        let [allowed, _] = holds.correct(graph, &speeds, &holds.levels);
        let (allowed, loose) =
            (beyond(graph, &allowed), displace(graph, &speeds, &[regained], &[Id::ONE]));
        speeds = at(graph, &allowed, &loose);
        if normal.iter().all(|&it| it == Id::ZERO) {
            return speeds;
        }
        let energy = motion.energies.map_or(Id::ZERO, |it| it.conserved);
        let then = [approach, beyond(graph, &[energy])[0]];
        let then = at(graph, &then, &speeds);
        direction = beyond(graph, &direction);
        // g′² falls by twice the mobility times the rise in H.
        let (mobility, rise) = (graph.dot(&normal, &direction), graph.sub(then[1], energy));
        let cost = graph.scale(-2.0, mobility);
        let square = graph.dot(&[then[0], cost], &[then[0], rise]);
        let root = graph.power(square, 0.5);
        let leaving = graph.mul(other, root);
        change = graph.sub(leaving, then[0]);
    }
    let mobility = graph.dot(&normal, &direction);
    let impulse = graph.div(change, mobility);
    displace(graph, &speeds, &[direction], &[impulse])
}
