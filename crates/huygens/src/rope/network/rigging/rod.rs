//! A rod's mass, which is spread along it.
//!
//! Half of it at each end has the right weight, but three times the right inertia against turning.
//! The consistent mass matrix takes the difference away: its kinetic energy is less by m·|v₂ − v₁|²/12.

use super::solve::Blocks;
use crate::math::matrix::Matrix;
use crate::rope::network::rows::PointRow;
use crate::rope::network::{Link, Point};
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Rod {
    pub link: usize,
    pub mass: f64,
    /// Within a step: the inertia taken from each end.
    inertia: [f64; 2],
}

fields!([] Rod { link, mass; inertia: [0.0; 2] });

impl Rod {
    pub fn new(link: usize, mass: f64) -> Self {
        Self { link, mass, inertia: [0.0; 2] }
    }

    pub fn kinetic_energy<const N: usize>(&self, points: &[Point<N>], links: &[Link<N>]) -> f64 {
        let [a, b] = links[self.link].ends.map(|point| points[point].velocity);
        -self.mass * (b - a).squared() / 12.0
    }

    /// Leaves each end with the momentum of its half.
    pub fn snap<const N: usize>(self, [a, b]: [usize; 2], points: &mut [Point<N>]) {
        let momentum = (points[b].velocity - points[a].velocity) * (self.mass / 8.0);
        for (point, sign) in [(a, 1.0), (b, -1.0)] {
            let point = &mut points[point];
            point.velocity += momentum * (sign / point.mass);
        }
    }

    /// Takes the inertia of a kilogram at each end.
    pub(super) fn weigh(&mut self, inertia: [f64; 2]) {
        self.inertia = inertia.map(|it| it * self.mass / 6.0);
    }

    pub(super) fn linearise<const N: usize>(
        &self,
        ends: [usize; 2],
        points: &[Point<N>],
        rows: &mut [PointRow<N>],
        h: f64,
    ) {
        let [a, b] = [0, 1].map(|end| {
            (rows[ends[end]].shift - points[ends[end]].velocity * h) * self.inertia[end]
        });
        rows[ends[0]].force += a - b;
        rows[ends[1]].force += b - a;
    }

    pub(super) fn stiffen<const N: usize>(&self, [a, b]: [usize; 2], blocks: &mut Blocks<N>) {
        let [first, second] = self.inertia;
        blocks.add(a, a, Matrix::diagonal(-first));
        blocks.add(b, b, Matrix::diagonal(-second));
        blocks.couple([a, b], [second, first].map(Matrix::diagonal));
    }
}
