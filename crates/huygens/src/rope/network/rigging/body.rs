//! A rigid body, as two nodes of the solve: its shift, and its turn ψ.
//!
//! It turns by the Cayley map of ψ, so that a point at r moves by exactly ψ × (r₀ + r₁)/2. With Euler's
//! equations at the midpoint, the step keeps its energy (Simo and Wong, 1991):
//!
//! ```text
//! I·(ω₁ − ω₀) + ψ × I·ψ/h = h·τ,   ψ = h·(ω₀ + ω₁)/2
//! ```

use core::array::from_fn;

use super::engine::Engine;
use super::joint::Joint;
use super::solve::Blocks;
use crate::math::{matrix::Matrix, quaternion::Quaternion, vector::Vector};
use crate::rope::bounds::LARGEST;
use crate::rope::level::pose::Pose;
use crate::rope::network::newton::{STEADYING, Step, per_weight};
use crate::snapshot::fields;

/// Where a body's centre of mass is, and how it moves. In two dimensions the spin is along z.
#[derive(Clone, Copy, Debug)]
pub struct Motion<const N: usize> {
    pub pose: Pose<N>,
    pub velocity: Vector<N>,
    pub spin: Vector<3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Body<const N: usize> {
    pub mass: f64,
    /// The principal moments of inertia, and how their axes are turned from its own.
    pub moments: Vector<3>,
    pub inertia_frame: Quaternion,
    pub motion: Motion<N>,
    /// Whether it has been told where it is, by its engine or by its first joint.
    pub is_placed: bool,
    pub engine: Engine<N>,
    pub(super) row: Row<N>,
}

/// The unknowns and equations of a step, first for the shift and then for the turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row<const N: usize> {
    pub shift: Vector<N>,
    pub turn: Vector<3>,
    /// 1/θ.
    pub per_weights: [f64; 2],
    inertia: f64,
    load: Vector<N>,
    tensor: Matrix<3>,
    pub force: Vector<N>,
    pub torque: Vector<3>,
    /// How the torque falls with the turn: by inertia, and by the pull on its joints.
    resistance: Matrix<3>,
    pub righting: Matrix<3>,
    moved: Vector<N>,
    pub turned: Vector<3>,
}

fields!([const N: usize] Motion<N> { pose, velocity, spin });
fields!([const N: usize] Body<N> { mass, moments, inertia_frame, motion, is_placed, engine; row: Row::EMPTY });

impl<const N: usize> Row<N> {
    const EMPTY: Self = Self {
        shift: Vector::ZERO,
        turn: Vector::ZERO,
        per_weights: [2.0; 2],
        inertia: 0.0,
        load: Vector::ZERO,
        tensor: Matrix::ZERO,
        force: Vector::ZERO,
        torque: Vector::ZERO,
        resistance: Matrix::ZERO,
        righting: Matrix::ZERO,
        moved: Vector::ZERO,
        turned: Vector::ZERO,
    };
}

/// A turn as a node's vector. In two dimensions that holds z, and a part that stays zero.
fn pack<const N: usize>(turn: Vector<3>) -> Vector<N> {
    if N == 2 { Vector([turn.0[2]]).resized() } else { turn.resized() }
}

fn unpack<const N: usize>(node: Vector<N>) -> Vector<3> {
    if N == 2 { Vector([0.0, 0.0, node.0[0]]) } else { node.resized() }
}

/// The matrix of a linear function of a turn node.
pub(super) fn of_turn<const N: usize>(function: impl Fn(Vector<3>) -> Vector<N>) -> Matrix<N> {
    let unit = |axis| Vector::<N>(from_fn(|it| f64::from(u8::from(it == axis))));
    Matrix::from_columns(from_fn(|axis| function(unpack(unit(axis)))))
}

impl<const N: usize> Body<N> {
    pub fn new(mass: f64, moments: Vector<3>) -> Self {
        let (pose, velocity, spin) = (Pose::at(Vector::ZERO), Vector::ZERO, Vector::ZERO);
        let motion = Motion { pose, velocity, spin };
        Self {
            mass,
            moments,
            inertia_frame: Quaternion::IDENTITY,
            motion,
            is_placed: false,
            engine: Engine::NEW,
            row: Row::EMPTY,
        }
    }

    /// A tensor in the world's frame, from its values about the principal axes.
    pub(super) fn tensor(&self, moments: Vector<3>) -> Matrix<3> {
        let axes = Matrix::<3>::rotation(self.motion.pose.rotation * self.inertia_frame);
        axes.times(&Matrix::scaling(moments)).times(&axes.transposed())
    }

    /// An offset in its own frame, in the world's axes: now, and after the turn being tried.
    pub(super) fn levers(&self, offset: Vector<N>) -> [Vector<3>; 2] {
        let now = self.motion.pose.rotation.rotate(offset.resized());
        [now, Quaternion::cayley(self.row.turn).rotate(now)]
    }

    /// Starts from the motion that the last step's pulls would give.
    pub(super) fn guess<'a>(
        &mut self,
        Step { duration: h, weight, .. }: Step,
        gravity: Vector<N>,
        joints: impl Iterator<Item = &'a Joint<N>>,
    ) {
        let (mut pull, mut tightness) = (Vector::ZERO, 0.0);
        for joint in joints {
            pull += joint.force;
            tightness += joint.force.length() * joint.offset.length() * h * h;
        }
        let least =
            self.moments.0[if N == 2 { 2 } else { 0 }..].iter().fold(f64::MAX, |a, &b| a.min(b));
        let per_weights = [per_weight(weight, 0.0, 1.0), per_weight(weight, tightness, least)];
        let inertia = self.mass * per_weights[0] / (h * h);
        let load = self.motion.velocity * (h * inertia) + gravity * self.mass;
        self.row = Row {
            shift: (load + pull) * (1.0 / inertia),
            turn: self.motion.spin * h,
            tensor: self.tensor(self.moments),
            per_weights,
            inertia,
            load,
            ..Row::EMPTY
        };
    }

    pub(super) fn linearise(&mut self, h: f64) {
        let Row { shift, turn, per_weights: [_, per_weight], tensor, .. } = self.row;
        let (row, per_squared, momentum) = (&mut self.row, 1.0 / (h * h), tensor.apply(turn));
        row.force = row.load - shift * row.inertia;
        let gained = tensor.apply(turn - self.motion.spin * h) * per_weight;
        row.torque = (gained + turn.cross(momentum)) * -per_squared;
        let gyroscopic = of_turn(|it| turn.cross(tensor.apply(it)) + it.cross(momentum));
        row.resistance = (tensor * per_weight + gyroscopic) * per_squared;
        row.righting = Matrix::ZERO;
    }

    pub(super) fn stiffen(&self, node: usize, blocks: &mut Blocks<N>) {
        let Row { inertia, force, torque, resistance, righting, .. } = self.row;
        let turning = match N {
            2 => Matrix::diagonal((resistance + righting).apply(unpack(Vector([1.0; N]))).0[2]),
            _ => of_turn(|it| pack((resistance + righting).apply(it))),
        };
        blocks.free(node, Matrix::diagonal(inertia), force);
        blocks.free(node + 1, turning, pack(torque));
    }

    pub(super) fn follow(&mut self, node: usize, blocks: &Blocks<N>) {
        (self.row.moved, self.row.turned) = (blocks.moved(node), unpack(blocks.moved(node + 1)));
    }

    pub(super) fn correct(&mut self) {
        self.row.shift += self.row.moved;
        self.row.turn += self.row.turned;
    }

    pub(super) fn commit(&mut self, h: f64) {
        let (Row { shift, turn, per_weights, .. }, motion) = (self.row, &mut self.motion);
        let rotation = Quaternion::cayley(turn);
        motion.pose.position += shift;
        motion.pose.rotation = (rotation * motion.pose.rotation).normalised();
        motion.velocity =
            motion.velocity.towards(shift * (1.0 / h), per_weights[0]).at_most(LARGEST);
        let spin = motion.spin.towards(turn * (1.0 / h), per_weights[1]);
        motion.spin = rotation.rotate(spin).at_most(LARGEST);
        self.engine.pass(h);
    }

    pub(super) fn calm(&mut self, inertia: f64) {
        self.row = Row {
            inertia: self.mass * inertia,
            resistance: self.tensor(self.moments) * inertia,
            righting: self.row.righting * STEADYING,
            ..Row::EMPTY
        };
    }

    pub(super) fn keep_calm(&mut self, scale: f64) {
        self.motion.velocity += self.row.moved * (1.0 / scale);
        self.motion.spin += self.row.turned * (1.0 / scale);
    }
}
