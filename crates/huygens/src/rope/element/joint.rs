//! A ball joint, which holds a point at a lever r from a body's centre.
//!
//! ```text
//! f = k·(point − centre − r₁),   τ = (r₀ + φ·Δr) × f
//! ```
//!
//! f is the force on the body. As a link does, it measures at the end of the step and pulls at the
//! midpoint, and f is an unknown beside the shifts.

use super::terms::{Map, Terms, matrix_of, pack, unpack};
use super::{Element, Node, Step, roughness};
use crate::math::{matrix::Matrix, quaternion::Quaternion, sparse::Equations, vector::Vector};

#[derive(Clone, Copy, Debug)]
pub struct Joint<const N: usize> {
    /// The point's node, and the body's first.
    pub point: usize,
    body: usize,
    /// r₀, k and φ.
    lever: Vector<N>,
    stiffness: f64,
    lead: f64,
    per_tolerance: f64,
    pub force: Vector<N>,
    /// As the matrix has them: where it pulls and where it measures, the force that it lacks, and how the
    /// pull rights the body.
    terms: [Terms<N>; 2],
    excess: Vector<N>,
    righting: Matrix<N>,
}

impl<const N: usize> Joint<N> {
    pub fn new(
        [point, body]: [usize; 2],
        lever: Vector<N>,
        force: Vector<N>,
        [stiffness, lead, per_tolerance]: [f64; 3],
    ) -> Self {
        let (terms, excess, righting) = ([Terms::NONE; 2], Vector::ZERO, Matrix::ZERO);
        Self { point, body, lever, stiffness, lead, per_tolerance, force, terms, excess, righting }
    }

    /// r₁.
    fn end_lever(&self, nodes: &[Node<N>]) -> Vector<N> {
        Quaternion::cayley(unpack(nodes[self.body + 1].shift))
            .rotate(self.lever.resized())
            .resized()
    }

    /// How far the shifts being tried leave the point from its place.
    pub fn gap(&self, nodes: &[Node<N>]) -> Vector<N> {
        let [point, body] = [self.point, self.body].map(|it| &nodes[it]);
        (point.position - body.position) + (point.shift - body.shift) - self.end_lever(nodes)
    }

    fn terms(&self, lever: Vector<N>) -> Terms<N> {
        let mut terms = Terms::NONE;
        terms.add(self.point, Map::Share(1.0));
        terms.subtract_body(self.body, lever);
        terms
    }
}

impl<const N: usize> Element<N> for Joint<N> {
    fn edges(&self, edges: &mut dyn FnMut(usize, usize)) {
        self.terms(self.lever).edges(edges);
    }

    fn assemble_at_end(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        self.terms = [self.terms(self.end_lever(nodes)); 2];
        self.terms[0].stiffen(&Matrix::diagonal(self.stiffness), &self.terms[1], equations);
        equations.stiffen(self.body + 1, self.righting);
    }

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        let end = self.end_lever(nodes);
        // A pull towards the centre that leant past the midpoint would give energy.
        let outwards = end.dot(self.force).max(0.0);
        let lead = if outwards > 0.0 { self.lead } else { 0.5 };
        self.terms = [self.lever.towards(end, lead), end].map(|lever| self.terms(lever));
        self.excess = self.gap(nodes) * self.stiffness - self.force;
        self.terms[0].push(-(self.force + self.excess), equations);
        self.terms[0].stiffen(&Matrix::diagonal(self.stiffness), &self.terms[1], equations);
        let axis = end.resized().direction().unwrap_or(Vector::ZERO);
        self.righting = matrix_of(|it| pack(unpack(it).across(axis) * (lead * outwards)));
        equations.stiffen(self.body + 1, self.righting);
    }

    fn correct(&mut self, nodes: &[Node<N>], equations: &Equations<N>) -> f64 {
        self.force += self.excess + self.terms[1].motion(|it| equations.moved(it)) * self.stiffness;
        (self.gap(nodes) - self.force * (1.0 / self.stiffness)).length() * self.per_tolerance
    }

    fn resist(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>, step: &Step) {
        let lag = step.lag();
        let parting = self.terms(self.end_lever(nodes)).motion(|it| nodes[it].velocity[1]);
        self.excess = parting * (lag * self.stiffness);
        self.terms[0].push(-self.excess, equations);
        let [before, after] = nodes[self.body + 1].velocity;
        equations
            .push(self.body + 1, self.righting.apply(after) * (-lag * roughness(before, after)));
    }

    fn conclude(&mut self, equations: &Equations<N>) {
        self.force += self.excess + self.terms[1].motion(|it| equations.moved(it)) * self.stiffness;
    }
}
