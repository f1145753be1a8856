//! A ball joint, which holds a point at an offset r from a body's centre.
//!
//! With f its force on the body: point − centre − r = compliance·f. As a link does, it measures at the
//! end of the step, and pulls on r as that is part way through.

use super::body::{Body, of_turn};
use super::solve::Blocks;
use crate::math::{matrix::Matrix, vector::Vector};
use crate::rope::network::Point;
use crate::rope::network::rows::PointRow;
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Joint<const N: usize> {
    pub point: usize,
    pub body: usize,
    /// In the body's frame.
    pub offset: Vector<N>,
    pub force: Vector<N>,
    row: Row<N>,
}

#[derive(Clone, Copy, Debug)]
struct Row<const N: usize> {
    /// The unknown, f, and the answer, δf.
    force: Vector<N>,
    tightened: Vector<N>,
    compliance: f64,
    excess: Vector<N>,
    /// r where it pulls, and where it is measured.
    levers: [Vector<3>; 2],
}

fields!([const N: usize] Joint<N> { point, body, offset, force; row: Row::EMPTY });

impl<const N: usize> Row<N> {
    const EMPTY: Self = Self {
        force: Vector::ZERO,
        tightened: Vector::ZERO,
        compliance: 0.0,
        excess: Vector::ZERO,
        levers: [Vector::ZERO; 2],
    };
}

/// A node's part in the joint: how the gap answers to its motion, and the transpose of how it feels f.
struct Term<const N: usize> {
    node: usize,
    slope: Matrix<N>,
    arm: Matrix<N>,
}

type Bodies<const N: usize> = [Option<Body<N>>];

impl<const N: usize> Joint<N> {
    pub fn new(point: usize, body: usize, offset: Vector<N>) -> Self {
        Self { point, body, offset, force: Vector::ZERO, row: Row::EMPTY }
    }

    /// Where its body has it.
    pub fn place(&self, bodies: &Bodies<N>) -> Vector<N> {
        let place = |it: &Body<N>| it.motion.pose.position + it.levers(self.offset)[0].resized();
        bodies[self.body].as_ref().map_or(Vector::ZERO, place)
    }

    pub fn velocity(&self, bodies: &Bodies<N>) -> Vector<N> {
        bodies[self.body].as_ref().map_or(Vector::ZERO, |body| {
            body.motion.velocity + body.motion.spin.cross(body.levers(self.offset)[0]).resized()
        })
    }

    /// Starts its point where the body is expected to take it.
    pub(super) fn guess(
        &mut self,
        compliance: f64,
        points: &[Point<N>],
        rows: &mut [PointRow<N>],
        bodies: &Bodies<N>,
    ) {
        let Some(body) = &bodies[self.body] else { return };
        self.row = Row { force: self.force, compliance, ..Row::EMPTY };
        let end =
            body.motion.pose.position + body.row.shift + body.levers(self.offset)[1].resized();
        rows[self.point].shift = end - points[self.point].position;
        rows[self.point].is_touching = true;
    }

    pub(super) fn linearise(
        &mut self,
        points: &[Point<N>],
        rows: &mut [PointRow<N>],
        bodies: &mut Bodies<N>,
    ) -> f64 {
        let Some(body) = &mut bodies[self.body] else { return 0.0 };
        let ([start, end], weight) = (body.levers(self.offset), 1.0 / body.row.per_weights[1]);
        let (force, lever) = (self.row.force, start.towards(end, weight));
        let apart = points[self.point].position - body.motion.pose.position;
        let gap = apart + rows[self.point].shift - body.row.shift - end.resized();
        (self.row.excess, self.row.levers) = (gap - force * self.row.compliance, [lever, end]);

        rows[self.point].force -= force;
        body.row.force += force;
        // Euler's equations are in the axes that the step began with, half of the turn back.
        let torque = lever.cross(force.resized());
        body.row.torque += torque - body.row.turn.cross(torque) * 0.5;
        if let Some(axis) = end.direction() {
            let righting = weight * end.dot(force.resized()).max(0.0);
            body.row.righting = body.row.righting + of_turn(|it| it.across(axis) * righting);
        }
        self.row.excess.length()
    }

    /// How the gap answers to its point, and to the body whose first node is `node`.
    fn terms(&self, node: usize) -> [Term<N>; 3] {
        let [same, opposite] = [1.0, -1.0].map(Matrix::diagonal);
        let [arm, slope] = self.row.levers.map(|lever| of_turn(|it| lever.cross(it).resized()));
        [
            Term { node: self.point, arm: same, slope: same },
            Term { node, arm: opposite, slope: opposite },
            Term { node: node + 1, arm, slope },
        ]
    }

    pub(super) fn stiffen(&self, node: usize, blocks: &mut Blocks<N>) {
        let terms = self.terms(node);
        for pushed in &terms {
            let arm = pushed.arm.transposed() * (1.0 / self.row.compliance);
            blocks.push(pushed.node, -arm.apply(self.row.excess));
            terms.iter().for_each(|it| blocks.add(pushed.node, it.node, arm.times(&it.slope)));
        }
    }

    pub(super) fn tighten(&mut self, node: usize, blocks: &Blocks<N>) {
        let opened = self.terms(node).map(|term| term.slope.apply(blocks.moved(term.node)));
        let excess = opened.into_iter().fold(self.row.excess, |sum, it| sum + it);
        self.row.tightened = excess * (1.0 / self.row.compliance);
    }

    pub(super) fn correct(&mut self) {
        self.row.force += self.row.tightened;
    }

    pub(super) fn commit(&mut self, bodies: &mut Bodies<N>, h: f64) {
        self.force = self.row.force;
        if let Some(body) = &mut bodies[self.body] {
            let ages = body.row.per_weights.map(|per_weight| h / per_weight);
            body.engine.receive(self.force * h, self.row.levers[0], ages);
        }
    }

    pub(super) fn calm(&mut self, points: &[Point<N>], bodies: &Bodies<N>, scale: f64) {
        self.row.excess = (points[self.point].velocity - self.velocity(bodies)) * scale;
        self.row.levers[0] = self.row.levers[1];
    }

    pub(super) fn keep_calm(&self, bodies: &mut Bodies<N>, h: f64) {
        if let Some(body) = &mut bodies[self.body] {
            body.engine.receive(self.row.tightened * h, self.row.levers[1], [0.0; 2]);
        }
    }
}
