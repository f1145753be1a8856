//! A rigid body, as two nodes: its shift, and its turn ψ.
//!
//! It turns by the Cayley map of ψ, so that a point at r moves by exactly ψ × (r₀ + r₁)/2. With Euler's
//! equations at the midpoint, the step keeps its energy (Simo and Wong, 1991):
//!
//! ```text
//! I·(ω₁ − ω₀) + ψ × I·ψ/h = h·τ,   ψ = h·(ω₀ + ω₁)/2
//! ```

use alloc::vec::Vec;

use super::terms::{matrix_of, pack, unpack};
use super::{Element, Method, Node, Step, roughness};
use crate::math::{matrix::Matrix, quaternion::Quaternion, sparse::Equations, vector::Vector};
use crate::rope::body::{Body, Screw};
use crate::rope::bounds::LARGEST;
use crate::rope::level::pose::Pose;

#[derive(Clone, Copy, Debug)]
pub struct Rigid {
    /// The first of its nodes.
    pub node: usize,
    /// The turn to the axes that the equations are in, which is half of that foreseen; and I in those.
    half_turn: Quaternion,
    tensor: Matrix<3>,
    /// The turn that it would make if it were a sphere with no ropes on it.
    coasting: Vector<3>,
    step: Step,
    pub is_tied: bool,
}

impl Rigid {
    pub fn new<const N: usize>(body: &Body<N>, nodes: &mut Vec<Node<N>>, step: &Step) -> Self {
        let (node, Screw { linear, angular }) = (nodes.len(), body.velocity);
        let weight = body.acceleration.linear * body.mass;
        let mut shift = Node::free(body.pose.position, linear, body.mass, weight, step);
        let mut turn = Node::free(Vector::ZERO, pack(angular), 0.0, Vector::ZERO, step);
        let half_turn = Quaternion::cayley(unpack(turn.shift) * 0.5);
        let axes = Matrix::<3>::rotation(half_turn);
        let tensor = axes.times(&body.tensor(body.moments)).times(&axes.transposed());
        let gained = if step.method == Method::Projection { 0.0 } else { 1.0 / step.inertia() };
        let coasting = unpack(turn.shift) + body.acceleration.angular * gained;
        if body.mass > 0.0 {
            shift.shift = shift.load * (1.0 / shift.inertia);
        } else {
            [&mut shift, &mut turn].into_iter().for_each(|it| it.hold(it.shift, it.velocity[0]));
        }
        nodes.extend([shift, turn]);
        Self { node, half_turn, tensor, coasting, step: *step, is_tied: false }
    }

    /// Where the shifts being tried would take a body.
    pub fn end<const N: usize>(&self, body: &Body<N>, nodes: &[Node<N>]) -> Pose<N> {
        let turn = Quaternion::cayley(unpack(nodes[self.node + 1].shift));
        Pose {
            position: nodes[self.node].end(),
            rotation: (turn * body.pose.rotation).normalised(),
        }
    }

    /// The force and the torque that the shifts being tried need from the ropes.
    fn needed<const N: usize>(&self, nodes: &[Node<N>]) -> Screw<N> {
        let (own, turn) = (&nodes[self.node], unpack(nodes[self.node + 1].shift));
        let h = self.step.duration;
        let gyroscopic = turn.cross(self.tensor.apply(turn)) * (1.0 / (h * h));
        let angular = self.tensor.apply(turn - self.coasting) * self.step.inertia() + gyroscopic;
        Screw { linear: own.shift * own.inertia - own.load, angular }
    }

    /// Has it move as if there were no ropes.
    pub fn coast<const N: usize>(&self, nodes: &mut [Node<N>], step: &Step) {
        let own = nodes[self.node];
        for (node, shift) in
            nodes[self.node..].iter_mut().zip([own.load * (1.0 / own.inertia), pack(self.coasting)])
        {
            if !node.is_held {
                node.shift = shift;
                node.velocity[1] = node.velocity_after(step);
            }
        }
    }

    /// Moves the body, and tells its twin what the ropes did.
    pub fn commit<const N: usize>(&self, body: &mut Body<N>, nodes: &[Node<N>]) {
        let (own, turn, h) = (&nodes[self.node], &nodes[self.node + 1], self.step.duration);
        let (force, end) = (self.needed(nodes), self.end(body, nodes));
        let rotation = end.rotation * body.pose.rotation.inverse() * self.half_turn.inverse();
        (body.pose, body.slept_at) = (end, None);
        if self.step.method == Method::Projection {
            return body.twin.displace(force * (h * h));
        }
        // What the stage of velocities added to each.
        let [linear, angular] =
            [own, turn].map(|it| it.velocity[1] - it.velocity_after(&self.step));
        let impact =
            Screw { linear: linear * body.mass, angular: self.tensor.apply(unpack(angular)) };
        // What is left when nothing pulls is rounding, or the error of its turn.
        let pulled = if body.mass > 0.0 && (own.is_guided || self.is_tied) { 1.0 } else { 0.0 };
        body.twin.receive(force * pulled, self.step.lag(), (force * h + impact) * pulled, h);
        body.roughness = roughness(turn.velocity[0], turn.velocity[1]);
        let angular = rotation.rotate(unpack(turn.velocity[1])).at_most(LARGEST);
        body.velocity = Screw { linear: own.velocity[1].at_most(LARGEST), angular };
    }
}

impl<const N: usize> Element<N> for Rigid {
    fn edges(&self, _: &mut dyn FnMut(usize, usize)) {}

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        let (turn, tensor, h) =
            (unpack(nodes[self.node + 1].shift), self.tensor, self.step.duration);
        let resistance = |it: Vector<3>| {
            let gyroscopic = turn.cross(tensor.apply(it)) + it.cross(tensor.apply(turn));
            tensor.apply(it) * self.step.inertia() + gyroscopic * (1.0 / (h * h))
        };
        let block = match N {
            2 => Matrix::diagonal(tensor.0[2].0[2] * self.step.inertia()),
            _ => matrix_of(|it| pack(resistance(unpack(it)))),
        };
        equations.stiffen(self.node + 1, block);
        equations.push(self.node + 1, -pack(self.needed(nodes).angular));
    }
}
