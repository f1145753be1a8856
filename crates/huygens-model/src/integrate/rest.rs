//! A system held still at some place, for finding its balance and its small motions.

use std::sync::Arc;

use super::System;
use super::contact::{Basis, DRIFT};
use super::jumps::Jump;
use crate::graph::Variable;
use crate::{Role, Tape};

/// Constraints are held, and so are the limits that it presses on. Friction does not stick.
pub struct Rest {
    /// The nearest that the restraints allow.
    pub state: Vec<f64>,
    /// Of the flows, with a bound on the rounding error in each.
    pub rates: Vec<f64>,
    pub noise: Vec<f64>,
    /// For each part of the state, the rates' slopes along it.
    pub slopes: Vec<Vec<f64>>,
    /// For each restraint that is held, its slopes along the coordinates.
    pub normals: Vec<Vec<f64>>,
}

impl System {
    /// At a `state` that has no speeds. Each switch takes the branch that it has at `beside`.
    pub fn at_rest(
        &self,
        state: &[f64],
        beside: Option<&[f64]>,
        parameters: &[f64],
    ) -> Option<Rest> {
        let mut inputs = self.inputs(0.0, state, parameters);
        let (size, flows) = (self.layout.state(), self.layout.flows());
        let mut contacts = Vec::new();
        if self.has_restraints() {
            self.settle_places(&mut inputs, true).ok()?;
            contacts = self.contacts(&inputs).0;
        }
        if let Some(beside) = beside {
            let first = self.layout.place(Variable::Branch(0));
            inputs[first..].copy_from_slice(&self.inputs(0.0, beside, parameters)[first..]);
        }
        let is_limit =
            |surface: usize| matches!(self.motion.surfaces[surface].role, Role::Limit { .. });
        contacts.retain(|it| match self.motion.surfaces[it.surface].role {
            Role::Limit { .. } => it.gap <= DRIFT * it.noise,
            ref role => matches!(role, Role::Constraint),
        });
        contacts.sort_by_key(|it| is_limit(it.surface));
        loop {
            let mut basis = Basis::default();
            let held = Vec::from_iter(contacts.iter().filter(|it| basis.push(it).is_some()));
            let outputs =
                self.jump(Jump::Rest(held.iter().map(|it| it.surface).collect())).evaluate(&inputs);
            let (forces, outputs) = outputs.split_at(held.len());
            if let Some((pulled, _)) =
                held.iter().zip(forces).find(|it| is_limit(it.0.surface) && *it.1 <= 0.0)
            {
                let pulled = pulled.surface;
                contacts.retain(|it| it.surface != pulled);
                continue;
            }
            let mut lists = outputs.chunks(flows).map(<[f64]>::to_vec);
            let (rates, noise, normals) =
                (lists.next()?, lists.next()?, held.iter().map(|it| it.normal.to_vec()).collect());
            let rest = Rest {
                state: inputs[1..=size].into(),
                rates,
                noise,
                slopes: lists.collect(),
                normals,
            };
            return outputs.iter().all(|it| it.is_finite()).then_some(rest);
        }
    }

    /// A tape of the forces of the `held` surfaces, and then of the flows' rates, their rounding
    /// errors, and their slopes.
    pub(super) fn rest_tape(&self, held: &[usize]) -> Arc<Tape> {
        let graph = &mut self.graph.clone();
        let [rates, mut outputs] = self.holds(graph, held).solve(graph);
        let noise = graph.rounding(&rates);
        outputs.extend(
            rates.iter().copied().chain(noise.into_iter().map(|it| graph.scale(f64::EPSILON, it))),
        );
        for index in 0..self.layout.state() {
            outputs.extend(graph.slopes(&rates, self.layout.variable(index)));
        }
        Tape::new(graph, &outputs, self.layout)
    }
}
