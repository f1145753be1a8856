//! Bending, between two links or at a clamp.
//!
//! ```text
//! e = t₂ − R·t₁,   energy = ½·k·|e|²,   k = EI / (half of the two lengths)
//! ```
//!
//! t is a link's span over its length, and R the turn from the first link to the second at rest. Links
//! keep their length, so |e| is the angle of the bend to second order. The energy is quadratic in the
//! positions (Bergou, Wardetzky, Harmon, Zorin and Grinspun, 2006), so one solve is exact however stiff
//! it is, and its discrete gradient is the gradient at the midpoint. A clamp has no first link: t₁ is
//! the x axis, and R aims it. A link that rope passes into changes its length, so only its turning counts.

use super::{Element, Method, Node, Step, roughness};
use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};
use crate::rope::network::{Hinge, Link};

#[derive(Clone, Copy, Debug)]
pub struct Bend<const N: usize> {
    /// The first link's number, and the second's; and three nodes, of which a clamp has the last two.
    links: (Option<usize>, usize),
    nodes: [usize; 3],
    /// One over each link's length, at the start of the step and at its end.
    per_lengths: [[f64; 2]; 2],
    /// The direction of each link that rope passes into, and zero for another.
    lengthwise: [Vector<N>; 2],
    rest: [Matrix<N>; 2],
    spring: f64,
    weight: f64,
    /// The e at which it has no moment. A projection keeps the bend that it has.
    unbent: Vector<N>,
    /// The rate of e that the stage of velocities leaves alone.
    spared: Vector<N>,
    pub roughness: f64,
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
    /// `first` has the numbers of its network's first node and link, and `fed` says how much each link
    /// is to lengthen, if that is known.
    pub fn new(
        hinge: &Hinge<N>,
        roughness: f64,
        links: &[Link<N>],
        first: [usize; 2],
        fed: impl Fn(usize) -> Option<f64>,
        nodes: &[Node<N>],
        step: &Step,
    ) -> Self {
        let pair = [hinge.before.unwrap_or(hinge.after), hinge.after];
        let [b, c] = links[hinge.after].ends;
        let ([a, b, c], fed) =
            ([links[pair[0]].ends[0], b, c].map(|point| first[0] + point), pair.map(fed));
        let lengthwise = |side: usize, from: usize, to: usize| {
            let span = fed[side].is_none().then(|| nodes[to].position - nodes[from].position);
            span.and_then(Vector::direction).unwrap_or(Vector::ZERO)
        };
        let mut own = Self {
            links: (hinge.before.map(|link| first[1] + link), first[1] + hinge.after),
            nodes: [a, b, c],
            per_lengths: [0.0, 1.0].map(|time| {
                [0, 1].map(|it| 1.0 / (links[pair[it]].length + time * fed[it].unwrap_or(0.0)))
            }),
            lengthwise: [lengthwise(0, a, b), lengthwise(1, b, c)],
            rest: hinge.rest,
            spring: hinge.spring(links),
            weight: step.weight(roughness),
            unbent: Vector::ZERO,
            spared: Vector::ZERO,
            roughness: 0.0,
        };
        if step.method == Method::Projection {
            own.rest[1] = own.rest[0];
            own.unbent = own.bend(0, nodes);
        }
        own
    }

    /// The change in t₁ and t₂ that a motion of the nodes makes.
    #[inline]
    fn turns(&self, time: usize, of: impl Fn(usize) -> Vector<N>) -> [Vector<N>; 2] {
        let ([a, b, c], [first, second]) = (self.nodes.map(of), self.per_lengths[time]);
        [(b - a).across(self.lengthwise[0]) * first, (c - b).across(self.lengthwise[1]) * second]
    }

    /// e, at the start or at the end.
    #[inline]
    fn bend(&self, time: usize, nodes: &[Node<N>]) -> Vector<N> {
        let ([a, b, c], per_lengths) =
            (self.nodes.map(|it| nodes[it].position), self.per_lengths[time]);
        let turns = if time == 0 { [Vector::ZERO; 2] } else { self.turns(1, |it| nodes[it].shift) };
        let first = (b - a) * per_lengths[0] + turns[0];
        let second = (c - b) * per_lengths[1] + turns[1];
        let aim =
            self.rest[time].apply(if self.links.0.is_some() { first } else { Hinge::x_axis() });
        second - aim + unfolding(aim, second)
    }

    #[inline]
    fn rate(&self, time: usize, velocity: impl Fn(usize) -> Vector<N>) -> Vector<N> {
        let [first, second] = self.turns(time, velocity);
        second - self.rest[time].apply(first)
    }

    /// Spares whatever survived a first solve for the velocities. That is all of a slow ring, and none of
    /// a quick one, so the second solve damps at third order and still can give no energy.
    pub fn spare(&mut self, velocity: impl Fn(usize) -> Vector<N>) {
        self.spared = self.rate(1, velocity);
    }

    /// Takes back the damping of what is spared.
    pub fn revise(&self, equations: &mut Equations<N>, lag: f64) {
        self.apply(self.spared * (-self.spring * self.weight * lag), equations);
    }

    #[inline]
    fn apply(&self, moment: Vector<N>, equations: &mut Equations<N>) {
        let ([a, b, c], [first, second]) = (self.nodes, self.per_lengths[1]);
        equations.pull([b, c], moment.across(self.lengthwise[1]) * second);
        let moment = self.rest[1].apply_transposed(moment).across(self.lengthwise[0]);
        equations.pull([a, b], moment * -first);
    }
}

impl<const N: usize> Element<N> for Bend<N> {
    fn edges(&self, edges: &mut dyn FnMut(usize, usize)) {
        self.links.0.into_iter().for_each(|_| edges(self.nodes[0], self.nodes[2]));
    }

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        let (start, end) = (self.bend(0, nodes), self.bend(1, nodes));
        self.apply((start.towards(end, self.weight) - self.unbent) * self.spring, equations);

        let ([a, b, c], [first, second]) = (self.nodes, self.per_lengths[1]);
        let stiffness = self.spring * self.weight;
        let across = self.lengthwise.map(|it| Matrix::diagonal(1.0) - Matrix::outer(it, it));
        let [aa, cc] =
            [(0, first), (1, second)].map(|(side, it)| across[side] * (stiffness * it * it));
        equations.tie(self.links.1, [b, c], cc);
        let Some(before) = self.links.0 else { return };
        // e = A·a − (A + C)·b + C·c, so the blocks are the products of these, two at a time.
        let is_open = self.lengthwise != [Vector::ZERO; 2];
        let turn =
            if is_open { across[1].times(&self.rest[1]).times(&across[0]) } else { self.rest[1] };
        let ca = turn * (stiffness * first * second);
        let ac = ca.transposed();
        equations.tie(before, [a, b], aa);
        equations.stiffen(b, ac + ca);
        [[a, b], [b, c]]
            .into_iter()
            .for_each(|pair| equations.couple(pair, [ac * -1.0, ca * -1.0]));
        equations.couple([a, c], [ac, ca]);
    }

    fn resist(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>, step: &Step) {
        let lag = step.lag();
        let [before, after] = [0, 1].map(|time| self.rate(time, |node| nodes[node].velocity[time]));
        self.roughness = roughness(before, after);
        self.apply(after * (self.spring * self.weight * lag), equations);
    }
}
