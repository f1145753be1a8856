//! A hand that drags a point: it makes the shift that is wanted, unless that needs more than its
//! greatest force F.
//!
//! ```text
//! f = k·(wanted − Δ),   shortened to F
//! ```

use super::{Element, Node, Step, yielding};
use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};

#[derive(Clone, Copy, Debug)]
pub struct Drag<const N: usize> {
    node: usize,
    /// The shift, and the velocity at the end.
    wanted: [Vector<N>; 2],
    stiffness: f64,
    max_force: f64,
    pub force: Vector<N>,
    jacobian: Matrix<N>,
    /// The force that would bring its point to the velocity that is wanted.
    catching: Vector<N>,
}

impl<const N: usize> Drag<N> {
    pub fn new(
        node: usize,
        wanted: [Vector<N>; 2],
        stiffness: f64,
        max_force: f64,
        force: Vector<N>,
    ) -> Self {
        Self {
            node,
            wanted,
            stiffness,
            max_force,
            force,
            jacobian: Matrix::ZERO,
            catching: Vector::ZERO,
        }
    }

    /// Gives way if the stage of velocities overloads it, and returns whether it did.
    pub fn relieve(&mut self, equations: &Equations<N>) -> bool {
        let whole = self.force + self.catching - self.jacobian.apply(equations.moved(self.node));
        let is_overloaded = whole.length() > 1.05 * self.max_force;
        if is_overloaded {
            self.jacobian = Matrix::ZERO;
        }
        is_overloaded
    }

    fn trial(&self, nodes: &[Node<N>]) -> Vector<N> {
        (self.wanted[0] - nodes[self.node].shift) * self.stiffness
    }
}

impl<const N: usize> Element<N> for Drag<N> {
    fn edges(&self, _: &mut dyn FnMut(usize, usize)) {}

    fn assemble_at_end(&mut self, _: &[Node<N>], equations: &mut Equations<N>) {
        equations.stiffen(self.node, self.jacobian);
    }

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        (self.force, self.jacobian) =
            yielding(self.trial(nodes), self.stiffness, self.max_force, self.force);
        equations.push(self.node, self.force);
        equations.stiffen(self.node, self.jacobian);
    }

    fn correct(&mut self, nodes: &[Node<N>], equations: &Equations<N>) -> f64 {
        let force = self.force - self.jacobian.apply(equations.moved(self.node));
        self.force = force.at_most(self.max_force);
        (force - self.trial(nodes).at_most(self.max_force)).length() / (0.02 * self.max_force)
    }

    fn resist(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>, step: &Step) {
        let lag = step.lag();
        if self.trial(nodes).length() <= self.max_force {
            let behind = self.wanted[1] - nodes[self.node].velocity[1];
            self.catching = self.jacobian.apply(behind * lag);
            equations.push(self.node, self.catching);
        }
    }
}
