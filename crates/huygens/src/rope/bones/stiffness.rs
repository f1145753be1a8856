//! A chain's masses and stiffnesses, from its shape.
//!
//! It is a uniform rod. A joint has half the mass of the bones on each side, and the stiffness
//! k = EI/ℓ, where ℓ is half their length. The slowest mode has ω² = EI/μ, where μ is the largest
//! eigenvalue of compliance × mass at EI = 1. Power iteration finds μ, and so EI for a given ω.

use super::joint::{Joint, Trial};
use super::pose::Posed;
use crate::math::{quaternion::Quaternion, vector::Vector};

/// Close eigenvalues converge slowly, but then either will do.
const ITERATIONS: usize = 24;

/// Shares out mass and stiffness for this pose, whose bones add up to `length`.
pub fn distribute(joints: &mut [Joint], pose: &[Posed], length: f64, trials: &mut [Trial]) {
    for (index, posed) in pose.iter().enumerate() {
        let parent = joints[index].parent;
        let frame = if index == 0 { Quaternion::IDENTITY } else { trials[parent].local.rotation };
        let arm = frame.rotate(posed.local.position) * if index == 0 { 0.0 } else { 1.0 / length };
        (trials[index].arm, trials[index].local.rotation) = (arm, frame * posed.local.rotation);
        let reach = if index == 0 { 0.0 } else { joints[parent].reach + arm.length() };
        let joint = &mut joints[index];
        (joint.length, joint.reach, joint.mass) = (arm.length(), reach, 0.5 * arm.length());
        joints[parent].mass += 0.5 * arm.length();
    }
    // A joint between bones of no length is stiff, but not rigid.
    joints.iter_mut().for_each(|joint| joint.stiffness = 1.0 / joint.mass.max(1e-6));
    let slowest = (0..3).map(|axis| eigenvalue(joints, trials, axis)).fold(0.0, f64::max);
    joints.iter_mut().for_each(|joint| joint.stiffness *= slowest);
}

/// μ, by Rayleigh's quotient on repeated droops, from a push along an axis.
fn eigenvalue(joints: &[Joint], trials: &mut [Trial], axis: usize) -> f64 {
    for (index, trial) in trials[..joints.len()].iter_mut().enumerate() {
        trial.shift = Vector::ZERO;
        // An even push would miss a fork's twisting mode.
        trial.shift.0[axis] = index as f64;
    }
    let mut value = 1.0;
    for _ in 0..ITERATIONS {
        // Going in, `position` and `turn` sum the force and the torque beyond each joint.
        for (joint, trial) in joints.iter().zip(&mut *trials) {
            (trial.position, trial.turn) = (trial.shift * (joint.mass / value), Vector::ZERO);
        }
        for (index, joint) in joints.iter().enumerate().skip(1).rev() {
            let Trial { position: force, turn: torque, arm, .. } = trials[index];
            trials[joint.parent].position += force;
            trials[joint.parent].turn += torque + arm.cross(force);
        }
        let (mut work, mut inertia) = (0.0, 0.0);
        for (index, joint) in joints.iter().enumerate() {
            let Trial { shift, turn, .. } =
                if index == 0 { Trial::BLANK } else { trials[joint.parent] };
            let trial = &mut trials[index];
            work += trial.turn.squared() / joint.stiffness;
            trial.shift = shift + turn.cross(trial.arm);
            trial.turn = turn + trial.turn * (1.0 / joint.stiffness);
            inertia += joint.mass * trial.shift.squared();
        }
        if work < 1e-100 {
            return 0.0;
        }
        value = inertia / work;
    }
    value
}
