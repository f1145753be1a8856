//! Tangents to a motion, and carrying them across its events.
//!
//! A nearby motion meets a surface g = 0 later by δτ = −δg/g′. So its tangent is moved on by f·δτ
//! under the old equations, taken through any jump, and moved back under the new ones. That is the
//! saltation matrix (Kong, Payne, Zhu and Johnson, *Saltation matrices*, arXiv:2306.06862).

use super::Integrator;
use super::events::Crossing;
use super::jumps::Jump;
use super::pack::WIDE;
use crate::Tape;
use crate::graph::Variable;

impl Integrator {
    /// A tangent at the start of the latest step.
    pub fn tangent(&self, index: usize) -> impl Iterator<Item = f64> {
        (0..self.layout().state())
            .map(move |part| self.packs[index / WIDE].input(Variable::Tangent(part), index % WIDE))
    }

    /// Sets a tangent, between steps.
    pub fn set_tangent(&mut self, index: usize, tangent: impl IntoIterator<Item = f64>) {
        for (part, value) in tangent.into_iter().enumerate() {
            self.packs[index / WIDE].set_input(Variable::Tangent(part), index % WIDE, value);
        }
    }

    /// Makes a tangent the slope along a parameter, or with one past the last along the time.
    pub fn nudge(&mut self, index: usize, parameter: usize) {
        self.packs[index / WIDE].set_input(Variable::Nudge(parameter), index % WIDE, 1.0);
    }

    /// Sets `variables` to the state and then each tangent, at a time within the latest step.
    pub fn variables_at(&self, t: f64, variables: &mut [f64]) {
        let (size, width, s) = (self.layout().state(), self.packs[0].width, self.share(t));
        let mut values = smallvec::SmallVec::<[f64; 64]>::from_elem(0.0, 2 * size * width);
        let (state, tangents) = variables.split_at_mut(size);
        for (pack, tangents) in self.packs.iter().zip(tangents.chunks_mut(size * width)) {
            pack.interpolate(s, &mut values);
            for (lane, tangent) in tangents.chunks_exact_mut(size).enumerate() {
                (0..size).for_each(|part| tangent[part] = values[(size + part) * width + lane]);
            }
        }
        (0..size).for_each(|part| state[part] = values[part * width]);
    }

    pub(super) fn find_delays(&mut self, crossing: Crossing) {
        let delay = |index: usize| {
            let changes =
                self.regime().probe.evaluate(&self.packs[index / WIDE].inputs(index % WIDE));
            // A motion that only grazes the surface has no slope there.
            Some(-changes[self.layout().state() + crossing.watch] / crossing.rate)
                .filter(|it| it.is_finite())
                .unwrap_or(0.0)
        };
        self.instant.delays = (0..self.tangents).map(delay).collect();
    }

    /// Moves each tangent on by its delay, or with −1 back.
    pub(super) fn wait(&mut self, sign: f64) {
        if self.instant.delays.is_empty() {
            return;
        }
        let rates = self.regime().probe.evaluate(&self.packs[0].inputs(0));
        for index in 0..self.tangents {
            let delay = sign * self.instant.delays[index];
            // A trial that has no rates is left again before the time moves.
            let moved = |(part, rate): (f64, &f64)| {
                if rate.is_finite() { part + rate * delay } else { part }
            };
            self.set_tangent(index, Vec::from_iter(self.tangent(index).zip(&rates).map(moved)));
        }
    }

    /// Makes a jump, unless its result is no number.
    pub(super) fn jump(&mut self, jump: Jump) -> bool {
        let (tape, layout) = (self.system.jump(jump), self.layout());
        let (size, state) = (layout.state(), tape.evaluate(&self.packs[0].inputs(0)));
        if !state[..size].iter().all(|it| it.is_finite()) {
            return false;
        }
        (0..self.tangents).for_each(|index| self.carry_tangent(index, &tape));
        (0..size).for_each(|index| self.set(layout.variable(index), state[index]));
        true
    }

    fn carry_tangent(&mut self, index: usize, jump: &Tape) {
        let (layout, mut inputs) = (self.layout(), self.packs[index / WIDE].inputs(index % WIDE));
        inputs[layout.place(layout.clock())] += self.instant.delays.get(index).unwrap_or(&0.0);
        self.set_tangent(index, jump.evaluate(&inputs).drain(layout.state()..2 * layout.state()));
    }

    /// Puts a new tangent on the surfaces that are held.
    pub fn project_tangent(&mut self, index: usize) {
        if !self.regime().held.is_empty() {
            self.carry_tangent(
                index,
                &self.system.jump(Jump::Projection(self.regime().held.clone())),
            );
        }
    }

    /// Puts the motion and its tangents back on the surfaces that are held.
    pub(super) fn project(&mut self) {
        if !self.regime().held.is_empty() {
            self.jump(Jump::Projection(self.regime().held.clone()));
        }
    }
}
