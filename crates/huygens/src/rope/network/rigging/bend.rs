//! Bending, between two links or at a clamp.
//!
//! With t a link's span over its length, and R the turn from the first link to the second at rest:
//!
//! ```text
//! e = t₂ − R·t₁,   energy = ½·k·|e|²,   k = EI / (half of the two lengths)
//! ```
//!
//! Links keep their length, so |e| is the angle of the bend to second order. The energy is quadratic
//! in the positions (Bergou, Wardetzky, Harmon, Zorin and Grinspun, 2006), and one solve is exact
//! however stiff it is. A clamp has no first link: t₁ is the x axis, and R aims it.

use super::solve::Blocks;
use crate::math::{matrix::Matrix, quaternion::Quaternion, vector::Vector};
use crate::rope::network::newton::{STEADYING, Step};
use crate::rope::network::rows::{LinkRow, PointRow};
use crate::rope::network::{Link, Point};
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Bend<const N: usize> {
    pub before: Option<usize>,
    pub after: usize,
    /// EI, and the time by which the moment leads the bend: Kelvin–Voigt damping.
    pub stiffness: f64,
    pub lead: f64,
    /// R at the start of the step, and at its end.
    rest: [Matrix<N>; 2],
    /// Within a step: k, and how far from the first e to the last the moment is taken.
    spring: f64,
    weight: f64,
}

fields!([const N: usize] Bend<N> { before, after, stiffness, lead, rest; spring: 0.0, weight: 0.0 });

fn x_axis<const N: usize>() -> Vector<N> {
    Vector([1.0]).resized()
}

/// A link that points straight against its aim feels no moment, so it is given a side to fall to.
fn unfolding<const N: usize>(aim: Vector<N>, tangent: Vector<N>) -> Vector<N> {
    if tangent.dot(aim) > 0.0 || tangent.cross(aim).squared() > 1e-4 {
        return Vector::ZERO;
    }
    let axis = if N == 2 || aim.0[1].abs() > 0.9 { [0.0, 0.0, 0.01] } else { [0.0, 0.01, 0.0] };
    Vector(axis).cross(aim.resized()).resized()
}

impl<const N: usize> Bend<N> {
    pub fn new(before: Option<usize>, after: usize, stiffness: f64) -> Self {
        let rest = [Matrix::diagonal(1.0); 2];
        Self { before, after, stiffness, lead: 0.0, rest, spring: 0.0, weight: 0.0 }
    }

    /// Has it rest with its links in these directions by the end of the next step.
    pub fn aim(&mut self, before: Option<Vector<N>>, after: Vector<N>) {
        let before = before.unwrap_or(x_axis());
        self.rest[1] = Matrix::rotation(Quaternion::between(before.resized(), after.resized()));
    }

    pub fn commit(&mut self) {
        self.rest[0] = self.rest[1];
    }

    pub fn is_turning(&self) -> bool {
        self.rest[0] != self.rest[1]
    }

    /// k, which is zero once either link is cut.
    pub fn spring(&self, links: &[Link<N>]) -> f64 {
        let (before, after) = (self.before.map(|link| &links[link]), &links[self.after]);
        let is_cut = after.is_cut || before.is_some_and(|link| link.is_cut);
        let length = after.length + before.map_or(0.0, |link| link.length);
        if is_cut { 0.0 } else { 2.0 * self.stiffness / length }
    }

    /// t₁ and t₂, from a way to read a link's.
    fn tangents(&self, tangent: impl Fn(usize) -> Vector<N>) -> [Vector<N>; 2] {
        [self.before.map_or(x_axis(), &tangent), tangent(self.after)]
    }

    pub fn energy(&self, points: &[Point<N>], links: &[Link<N>]) -> f64 {
        let [first, second] = self.tangents(|it| links[it].span(points) * (1.0 / links[it].length));
        0.5 * self.spring(links) * (second - self.rest[0].apply(first)).squared()
    }

    pub(super) fn guess(&mut self, links: &[Link<N>], step: Step) {
        // φ itself damps as a lead of 2·(φ − ½)·h would.
        self.weight = step.weight.max(1.0 - step.weight + self.lead / step.duration);
        self.spring = self.spring(links);
    }

    pub(super) fn linearise(
        &self,
        links: &[Link<N>],
        own: &[LinkRow<N>],
        rows: &mut [PointRow<N>],
    ) {
        let [start, end] = [0, 1].map(|time| {
            let [first, second] = self.tangents(|link| {
                let [a, b] = links[link].ends.map(|point| rows[point].shift * time as f64);
                (own[link].span + b - a) * (1.0 / own[link].rest_length)
            });
            let aim = self.rest[time].apply(first);
            second - aim + unfolding(aim, second)
        });
        let moment = start.towards(end, self.weight) * self.spring;
        let mut pull = |link: usize, moment: Vector<N>| {
            let ([a, b], force) = (links[link].ends, moment * (1.0 / own[link].rest_length));
            rows[a].force += force;
            rows[b].force -= force;
        };
        pull(self.after, moment);
        self.before.into_iter().for_each(|link| pull(link, -self.rest[1].apply_transposed(moment)));
    }

    pub(super) fn calm(&mut self) {
        self.spring *= STEADYING;
    }

    pub(super) fn stiffen(&self, links: &[Link<N>], rows: &[LinkRow<N>], blocks: &mut Blocks<N>) {
        let stiffness = self.spring * self.weight;
        let ([b, c], second) = (links[self.after].ends, 1.0 / rows[self.after].rest_length);
        let Some(before) = self.before else {
            return blocks.tie([b, c], Matrix::diagonal(stiffness * second * second));
        };
        // e = A·a − (A + C)·b + C·c, so the blocks are the products of these, two at a time.
        let (a, first) = (links[before].ends[0], 1.0 / rows[before].rest_length);
        let [aa, cc] = [first, second].map(|it| Matrix::diagonal(stiffness * it * it));
        let ca = self.rest[1] * (stiffness * first * second);
        let ac = ca.transposed();
        [(a, aa), (b, aa + cc + ac + ca), (c, cc)]
            .into_iter()
            .for_each(|(it, own)| blocks.add(it, it, own));
        blocks.couple([a, b], [(aa + ac) * -1.0, (aa + ca) * -1.0]);
        blocks.couple([b, c], [(cc + ac) * -1.0, (cc + ca) * -1.0]);
        blocks.couple([a, c], [ac, ca]);
    }
}
