//! Where each variable of a model is kept.

use crate::graph::Variable;

/// How many there are of each kind. The *state* is the coordinates, their speeds, and then the
/// internal variables. All but the coordinates are its *flows*, which have equations of their own.
///
/// A tape's inputs are the time, the state, a tangent to it, the parameters, their nudges and the
/// time's, and the branches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub coordinates: usize,
    pub internals: usize,
    pub parameters: usize,
    pub branches: usize,
}

impl Layout {
    pub fn flows(self) -> usize {
        self.coordinates + self.internals
    }

    pub fn state(self) -> usize {
        self.coordinates + self.flows()
    }

    pub(crate) fn inputs(self) -> usize {
        self.place(Variable::Branch(self.branches))
    }

    pub(crate) fn place(self, variable: Variable) -> usize {
        let constants = 1 + 2 * self.state();
        match variable {
            Variable::Time => 0,
            Variable::Position(index) => 1 + index,
            Variable::Speed(index) => 1 + self.coordinates + index,
            Variable::Internal(index) => 1 + 2 * self.coordinates + index,
            Variable::Tangent(index) => 1 + self.state() + index,
            Variable::Parameter(index) => constants + index,
            Variable::Nudge(index) => constants + self.parameters + index,
            Variable::Branch(index) => constants + 2 * self.parameters + 1 + index,
        }
    }

    /// The variable at an index of the state.
    pub(crate) fn variable(self, index: usize) -> Variable {
        match index {
            _ if index < self.coordinates => Variable::Position(index),
            _ if index < 2 * self.coordinates => Variable::Speed(index - self.coordinates),
            _ => Variable::Internal(index - 2 * self.coordinates),
        }
    }

    /// Where a variable is in the state, if it is a part of it.
    pub(crate) fn index(self, variable: Variable) -> Option<usize> {
        self.place(variable).checked_sub(1).filter(|&index| index < self.state())
    }

    /// The nudge of the time.
    pub(crate) fn clock(self) -> Variable {
        Variable::Nudge(self.parameters)
    }
}
