//! The inertia that a rod's ends have too much of, when each carries half of its mass.
//!
//! ```text
//! kinetic energy = −½·(m/6)·|v₂ − v₁|²
//! ```

use super::{Element, Node, Step};
use crate::math::{matrix::Matrix, sparse::Equations};

#[derive(Clone, Copy, Debug)]
pub struct RodInertia {
    link: usize,
    ends: [usize; 2],
    inertia: f64,
    duration: f64,
}

impl RodInertia {
    pub fn new(link: usize, ends: [usize; 2], spare_mass: f64, step: &Step) -> Self {
        Self { link, ends, inertia: spare_mass * step.inertia(), duration: step.duration }
    }
}

impl<const N: usize> Element<N> for RodInertia {
    fn edges(&self, _: &mut dyn FnMut(usize, usize)) {}

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        let [a, b] = self.ends.map(|it| nodes[it].shift - nodes[it].velocity[0] * self.duration);
        equations.pull(self.ends, (a - b) * self.inertia);
        equations.tie(self.link, self.ends, Matrix::diagonal(-self.inertia));
    }
}
