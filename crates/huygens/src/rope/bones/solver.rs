//! One tick of a chain: a tree of rigid bones on ball joints, with its mass at the joints.
//!
//! A joint's deflection from the pose is φ = 4·tan(θ/4)·axis, the modified Rodrigues parameters.
//! Joint positions x(φ) follow from those, so lengths hold exactly. A BDF2 step, with h′ = 2h/3 and
//! x̄ = (4xₙ − xₙ₋₁)/3, minimises
//!
//! Σ ½m|x − x̄ − h′v̄|²/h′² + ½mb|x − x̄ − h′·wind|²/h′ − m·g·x + ½k|φ|² + ½kβ|φ − φ̄|²/h′ + contacts.
//!
//! | Term | Is |
//! |---|---|
//! | k | the joint's stiffness, from the tuning |
//! | β = 2ζ/ω | the damping time, which gives the slowest mode the ratio ζ |
//! | b | the air's drag |
//!
//! Each Newton iteration is a direct solve, from the tips in and back out, as in Featherstone's
//! articulated-body algorithm. One iteration is usual.

use super::contact::{Contact, Surroundings};
use super::joint::{Joint, Trial};
use super::quadratic::{Quadratic, on_diagonal, symmetric};
use crate::math::{Number, quaternion::Quaternion, vector::Vector};
use crate::rope::level::pose::Pose;

pub const TICK: f64 = 1.0 / 120.0;
/// h′.
const LEAD: f64 = 2.0 * TICK / 3.0;
/// Newton's method stops once no bone turns by more radians than this. The error is half its square.
const TOLERANCE: f64 = 0.03;
/// The most that an iteration may turn a bone.
const TRUST: f64 = 0.5;
const ITERATIONS: usize = 12;
/// Solves, in one iteration, to find which contacts push.
const PASSES: usize = 6;

type V = Vector<3>;

/// The rotation that a deflection stands for.
#[inline(always)]
pub fn rotation_of(deflection: V) -> Quaternion {
    let squared = deflection.squared() / 16.0;
    let [x, y, z] = (deflection * 0.5).0;
    Quaternion::from_parts(Vector([x, y, z, 1.0 - squared]) * (1.0 / (1.0 + squared)))
}

/// q·v·q̄, which also scales v by |q|².
#[inline(always)]
fn sandwich(quaternion: Quaternion, vector: V) -> V {
    quaternion.rotate(vector) + vector * (quaternion.parts().squared() - 1.0)
}

/// What acts on a chain through one tick.
pub struct Forces {
    /// The frame of its parent at the tick's end, about the root's joint.
    pub root: Pose<3>,
    pub gravity: V,
    pub wind: V,
    pub damping: f64,
    /// (ω × its length)², and β.
    pub stiffness: f64,
    pub damping_time: f64,
}

/// Takes one tick, with each bone's pose in `trials`. Gives a bound on the square of any bone's turn.
/// `impact` counts down the ticks of the last impact.
pub fn tick(
    joints: &mut [Joint],
    trials: &mut [Trial],
    forces: &Forces,
    surroundings: &mut Surroundings,
    impact: &mut u8,
) -> f64 {
    let trials = &mut trials[..joints.len()];
    let mean = |[last, before]: [V; 2]| last + (last - before) * (1.0 / 3.0);
    // Everything is divided by this, so that a mass is a stiffness and a force is a length.
    let weight = (1.0 + forces.damping * LEAD) / (LEAD * LEAD);
    let coast = 1.0 / (LEAD * weight);
    let drift = (forces.gravity + forces.wind * forces.damping) * (1.0 / weight);
    let stiffness = forces.stiffness * (1.0 + forces.damping_time / LEAD) / weight;
    let creep = forces.damping_time / (LEAD + forces.damping_time);
    for (joint, trial) in joints.iter().zip(&mut *trials) {
        let [last, before] = joint.deflection;
        trial.target = mean(joint.position) + mean(joint.velocity) * coast + drift;
        trial.relaxed = mean(joint.deflection) * creep;
        trial.deflection = last + (last - before).at_most(TRUST);
        trial.stiffness = stiffness * joint.stiffness;
    }

    let touching = |joints: &[Joint]| {
        joints.iter().fold(0, |count, it| {
            count + u32::from(it.is_touching[0]) + u32::from(it.is_touching[1])
        })
    };
    let touched = touching(joints);
    for _ in 0..ITERATIONS {
        place(joints, trials, forces.root);
        surroundings.find_contacts(joints, trials, stiffness);
        for pass in 1..=PASSES {
            eliminate(joints, trials, surroundings.contacts);
            substitute(joints, trials);
            if surroundings.update_contacts(trials, pass == PASSES) {
                break;
            }
        }
        if advance(joints, trials, surroundings.contacts) {
            break;
        }
    }
    surroundings.record_impulses(trials, weight * TICK);

    let mut turned = 0.0;
    for (joint, trial) in joints.iter_mut().zip(&*trials) {
        let velocity = (trial.position - mean(joint.position)) * (1.0 / LEAD);
        turned += (trial.deflection - joint.deflection[0]).squared();
        joint.velocity = [velocity, joint.velocity[0]];
        joint.position = [trial.position, joint.position[0]];
        joint.deflection = [trial.deflection, joint.deflection[0]];
        // Past half a turn, the same rotation is nearer the other way round.
        if trial.deflection.squared() > 16.0 {
            joint.deflection = [trial.deflection * (-16.0 / trial.deflection.squared()); 2];
        }
    }
    // BDF2 carries a sudden stop on into a bounce, so it starts afresh in an impact's two ticks.
    *impact = if touching(joints) > touched { 2 } else { impact.saturating_sub(1) };
    if *impact > 0 {
        let root = joints[0];
        for joint in &mut *joints {
            let moved =
                joint.position[0] - joint.position[1] - (root.position[0] - root.position[1]);
            joint.velocity = root.velocity.map(|it| it + moved * (1.0 / TICK));
        }
    }
    turned * joints.len() as f64
}

/// Forward kinematics.
fn place(joints: &[Joint], trials: &mut [Trial], root: Pose<3>) {
    for (index, joint) in joints.iter().enumerate() {
        let Trial { position, rotation, .. } = trials[joint.parent];
        let trial = &mut trials[index];
        let parent = if index == 0 { root } else { Pose { position, rotation } };
        trial.arm = if index == 0 { V::ZERO } else { rotation.rotate(trial.local.position) };
        trial.position = parent.position + trial.arm;
        if !joint.is_tip {
            let [x, y, z] = (trial.deflection * 0.25).0;
            trial.halfway = parent.rotation * Quaternion::from_parts(Vector([x, y, z, 1.0]));
            trial.rotation =
                parent.rotation * (rotation_of(trial.deflection) * trial.local.rotation);
        }
    }
}

/// From the tips in, finds each bone's best turn for any move of its parent.
fn eliminate(joints: &[Joint], trials: &mut [Trial], contacts: &[Contact]) {
    let mut contacts = contacts.iter().rev().peekable();
    let mut cost = Quadratic::ZERO;
    for (index, joint) in joints.iter().enumerate().rev() {
        let trial = &mut trials[index];
        if core::mem::take(&mut trial.has_branches) {
            cost = cost.plus(&trial.branches);
        }
        if !joint.is_tip {
            let metric = 1.0 + trial.deflection.squared() / 16.0;
            let spring = trial.stiffness * metric * metric;
            let torque =
                sandwich(trial.halfway, (trial.relaxed - trial.deflection) * trial.stiffness);
            let inverse = symmetric(|i, j| on_diagonal(i, j, spring, cost.c.0[i].0[j])).inverse();
            let inverse = symmetric(|i, j| inverse.0[i].0[j]);
            let (lean, pull) = (cost.b.times(&inverse), cost.torque + torque);
            (trial.lean, trial.follow, trial.turn) = (lean, inverse * spring, inverse.apply(pull));
            if index == 0 {
                break;
            }
            cost = Quadratic {
                a: symmetric(|i, j| cost.a.0[i].0[j] - lean.0[i].dot(cost.b.0[j])),
                b: lean * spring,
                c: symmetric(|i, j| on_diagonal(i, j, spring, -spring * trial.follow.0[i].0[j])),
                force: cost.force - lean.apply(pull),
                torque: trial.turn * spring - torque,
                load: cost.load,
            };
        }
        cost.a = symmetric(|i, j| on_diagonal(i, j, joint.mass, cost.a.0[i].0[j]));
        cost.force += (trial.target - trial.position) * joint.mass;
        cost.load += joint.load;
        // A push is counted as a pull: too much stiffness only slows Newton's method.
        cost = cost.shifted(trial.arm, cost.load.dot(trial.arm).abs(), 0.05 * joint.mass);
        while let Some(contact) = contacts.next_if(|it| it.bone == index) {
            cost = contact.added_to(cost);
        }
        if joint.parent + 1 != index {
            let parent = &mut trials[joint.parent];
            let has_others = core::mem::replace(&mut parent.has_branches, true);
            parent.branches = if has_others { cost.plus(&parent.branches) } else { cost };
            cost = Quadratic::ZERO;
        }
    }
}

/// From the root out, finds each joint's shift and each bone's turn.
fn substitute(joints: &[Joint], trials: &mut [Trial]) {
    trials[0].shift = V::ZERO;
    for (index, joint) in joints.iter().enumerate().skip(1) {
        let Trial { shift, turn, .. } = trials[joint.parent];
        let trial = &mut trials[index];
        trial.shift = shift + turn.cross(trial.arm);
        trial.turn = match joint.is_tip {
            true => turn,
            false => {
                trial.turn + trial.follow.apply(turn) - trial.lean.apply_transposed(trial.shift)
            }
        };
    }
}

/// Takes Newton's step, and says whether it was small enough to be the last.
fn advance(joints: &mut [Joint], trials: &mut [Trial], contacts: &[Contact]) -> bool {
    let most = trials.iter().map(|it| it.turn.squared()).fold(0.0, Number::larger);
    let share = if most > TRUST * TRUST { TRUST / crate::math::sqrt(most) } else { 1.0 };
    for (index, joint) in joints.iter_mut().enumerate() {
        let carried = if index == 0 { V::ZERO } else { trials[joint.parent].turn };
        let trial = &mut trials[index];
        if !joint.is_tip {
            trial.deflection += sandwich(trial.halfway.inverse(), (trial.turn - carried) * share);
            // The parameters have a pole at a whole turn.
            trial.deflection = trial.deflection.at_most(8.0);
        }
        trial.position += trial.shift * share;
        joint.load = (trial.target - trial.position) * joint.mass;
        joint.is_touching = [false; 2];
    }
    for contact in contacts.iter().filter(|it| it.is_active) {
        joints[contact.bone].load += contact.force;
        joints[contact.bone].is_touching[usize::from(contact.is_midway)] = true;
    }
    most <= TOLERANCE * TOLERANCE
}
