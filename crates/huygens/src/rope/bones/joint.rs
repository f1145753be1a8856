//! What is kept of each bone: from tick to tick, and within one.

use super::quadratic::Quadratic;
use crate::math::{matrix::Matrix, quaternion::Quaternion, vector::Vector};
use crate::rope::level::pose::Pose;
use crate::snapshot::fields;

type V = Vector<3>;

/// A bone's lasting state. Each pair holds the last tick's value, and then the one before.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// Its parent within the chain. The root's is itself.
    pub parent: usize,
    pub is_tip: bool,
    /// Its share of the chain's mass, and its stiffness over (ω × the chain's length)².
    pub mass: f64,
    pub stiffness: f64,
    /// The shares of the chain's length that lie between it and its parent, and the root.
    pub length: f64,
    pub reach: f64,
    /// How far it keeps from colliders, at a scale of 1.
    pub radius: f64,
    /// Its pose in its parent, at the last frame.
    pub posed: Pose<3>,
    pub deflection: [V; 2],
    pub position: [V; 2],
    pub velocity: [V; 2],
    /// The force that its mass and its contacts put on it, which estimates the next tick's tension.
    pub load: V,
    /// Whether a contact pushed on its end, and on its middle.
    pub is_touching: [bool; 2],
}

fields!([] Joint {
    parent, is_tip, mass, stiffness, length, reach, radius, posed, deflection, position, velocity,
    load, is_touching
});

impl Joint {
    pub fn new(parent: usize) -> Self {
        let [deflection, position, velocity] = [[V::ZERO; 2]; 3];
        let [mass, stiffness, length, reach, radius] = [0.0; 5];
        let (posed, load, is_tip, is_touching) = (Pose::at(V::ZERO), V::ZERO, true, [false; 2]);
        Self {
            parent,
            is_tip,
            mass,
            stiffness,
            length,
            reach,
            radius,
            posed,
            deflection,
            position,
            velocity,
            load,
            is_touching,
        }
    }
}

/// A bone within a tick.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub local: Pose<3>,
    pub position: V,
    /// From its parent's joint to its own.
    pub arm: V,
    pub rotation: Quaternion,
    pub deflection: V,
    /// Where inertia and the air would take it, and the deflection at which its joint has no torque.
    pub target: V,
    pub relaxed: V,
    /// The frame half way through its deflection, times √(1 + |φ/4|²). It takes δφ to the world.
    pub halfway: Quaternion,
    pub stiffness: f64,
    /// The sum of what its branches, other than the next bone, pass on to it.
    pub branches: Quadratic,
    pub has_branches: bool,
    /// Its turn is `turn + follow·(the parent's) − leanᵀ·shift`.
    pub follow: Matrix<3>,
    pub lean: Matrix<3>,
    pub turn: V,
    pub shift: V,
    /// Its axes, which are needed only under an uneven scale.
    pub axes: Matrix<3>,
}

impl Trial {
    pub const BLANK: Self = Self {
        local: Pose { position: V::ZERO, rotation: Quaternion::IDENTITY },
        position: V::ZERO,
        arm: V::ZERO,
        rotation: Quaternion::IDENTITY,
        deflection: V::ZERO,
        target: V::ZERO,
        relaxed: V::ZERO,
        halfway: Quaternion::IDENTITY,
        stiffness: 0.0,
        branches: Quadratic::ZERO,
        has_branches: false,
        follow: Matrix::ZERO,
        lean: Matrix::ZERO,
        turn: V::ZERO,
        shift: V::ZERO,
        axes: Matrix::ZERO,
    };
}
