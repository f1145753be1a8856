//! Where a motion's equations change: the zeros of a function of its state.

use crate::Unit;
use crate::graph::Id;

#[derive(Clone, Debug)]
pub struct Surface {
    pub function: Id,
    pub role: Role,
    /// The number of the model's line, or 0 for a switch.
    pub line: usize,
    /// The column of its force.
    pub name: Option<String>,
    pub unit: Unit,
}

#[derive(Clone, Debug)]
pub enum Role {
    /// The function stays 0. A positive force would raise it.
    Constraint,
    /// The function stays 0 or more.
    Limit {
        bounce: Id,
    },
    /// The function is a speed.
    Friction {
        sliding: Id,
        sticking: Id,
    },
    When(Trigger),
    /// Of `abs`, `sign`, `min` or `max`. The forces jump at a *sharp* one, and the Lagrangian does
    /// at a *corner*.
    Switch {
        is_sharp: bool,
        is_corner: bool,
    },
}

/// What happens as a function becomes positive.
#[derive(Clone, Debug, Default)]
pub struct Trigger {
    /// Each must be positive.
    pub conditions: Vec<Id>,
    /// An index of the state, and its new value.
    pub assignments: Vec<(usize, Id)>,
    pub stops: bool,
}

impl Surface {
    pub(crate) fn new(function: Id, role: Role, line: usize) -> Self {
        Self { function, role, line, name: None, unit: Unit::NONE }
    }

    /// Whether it can exert a force of its own.
    pub fn is_restraint(&self) -> bool {
        matches!(self.role, Role::Constraint | Role::Limit { .. } | Role::Friction { .. })
    }

    /// The formulas that are followed through time, and those that are read at an event.
    pub(crate) fn formulas(&mut self) -> [Vec<&mut Id>; 2] {
        let (mut followed, mut read) = (vec![&mut self.function], Vec::new());
        match &mut self.role {
            Role::Limit { bounce } => read.push(bounce),
            Role::Friction { sliding, sticking } => followed.extend([sliding, sticking]),
            Role::When(Trigger { conditions, assignments, .. }) => {
                read.extend(
                    conditions.iter_mut().chain(assignments.iter_mut().map(|it| &mut it.1)),
                );
            }
            Role::Constraint | Role::Switch { .. } => {}
        }
        [followed, read]
    }
}
