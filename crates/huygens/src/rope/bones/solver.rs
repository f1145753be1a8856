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

use core::array::from_fn;

use super::contact::{Contact, Surroundings};
use crate::math::{matrix::Matrix, quaternion::Quaternion, vector::Vector};
use crate::rope::level::pose::Pose;
use crate::snapshot::fields;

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

/// ½aᵀAa + aᵀBω + ½ωᵀCω − f·a − t·ω: what it costs to move a joint by a and turn its bone by ω,
/// with all that hangs from it.
#[derive(Clone, Copy, Debug)]
pub struct Quadratic {
    a: Matrix<3>,
    b: Matrix<3>,
    c: Matrix<3>,
    force: V,
    torque: V,
    /// The sum of the loads on it.
    load: V,
}

#[inline(always)]
fn symmetric(entry: impl Fn(usize, usize) -> f64) -> Matrix<3> {
    let (xy, xz, yz) = (entry(0, 1), entry(0, 2), entry(1, 2));
    Matrix([[entry(0, 0), xy, xz], [xy, entry(1, 1), yz], [xz, yz, entry(2, 2)]].map(Vector))
}

#[inline(always)]
fn on_diagonal(row: usize, column: usize, value: f64, rest: f64) -> f64 {
    if row == column { value + rest } else { rest }
}

impl Quadratic {
    const ZERO: Self = Self {
        a: Matrix::ZERO,
        b: Matrix::ZERO,
        c: Matrix::ZERO,
        force: V::ZERO,
        torque: V::ZERO,
        load: V::ZERO,
    };

    /// Adds a spring at `arm` that wants that point moved by `distance` along `axis`.
    #[inline]
    pub fn add_spring(&mut self, arm: V, axis: V, stiffness: f64, distance: f64) {
        let moment = arm.cross(axis);
        self.a = self.a + Matrix::outer(axis * stiffness, axis);
        self.b = self.b + Matrix::outer(axis * stiffness, moment);
        self.c = self.c + Matrix::outer(moment * stiffness, moment);
        self.force += axis * (stiffness * distance);
        self.torque += moment * (stiffness * distance);
    }

    /// The same cost in terms of the parent, whose joint is `arm` behind. `tension` adds the geometric
    /// stiffness across the arm, and `spin` holds back the turn about it, which has no inertia.
    #[inline(always)]
    fn shifted(&self, arm: V, tension: f64, spin: f64) -> Self {
        let b = Matrix(from_fn(|row| self.b.0[row] + arm.cross(self.a.0[row])));
        let [new, old] = [b, self.b].map(|it| it.transposed().0.map(|column| arm.cross(column)));
        let along = arm * (spin - tension / (arm.squared() + 1e-100));
        let c = symmetric(|i, j| {
            let rest = self.c.0[i].0[j] + new[j].0[i] + old[i].0[j] + along.0[i] * arm.0[j];
            on_diagonal(i, j, tension, rest)
        });
        Self { b, c, torque: self.torque + arm.cross(self.force), ..*self }
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self {
            a: symmetric(|i, j| self.a.0[i].0[j] + other.a.0[i].0[j]),
            b: self.b + other.b,
            c: symmetric(|i, j| self.c.0[i].0[j] + other.c.0[i].0[j]),
            force: self.force + other.force,
            torque: self.torque + other.torque,
            load: self.load + other.load,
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
    rotation: Quaternion,
    deflection: V,
    /// Where inertia and the air would take it, and the deflection at which its joint has no torque.
    target: V,
    relaxed: V,
    /// The frame half way through its deflection, times √(1 + |φ/4|²). It takes δφ to the world.
    halfway: Quaternion,
    stiffness: f64,
    /// The sum of what its branches, other than the next bone, pass on to it.
    branches: Quadratic,
    has_branches: bool,
    /// Its turn is `turn + follow·(the parent's) − leanᵀ·shift`.
    follow: Matrix<3>,
    lean: Matrix<3>,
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

    let touching =
        |joints: &[Joint]| joints.iter().flat_map(|it| it.is_touching).filter(|&it| it).count();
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
            cost = Quadratic {
                a: symmetric(|i, j| cost.a.0[i].0[j] - lean.0[i].dot(cost.b.0[j])),
                b: lean * spring,
                c: symmetric(|i, j| on_diagonal(i, j, spring, -spring * trial.follow.0[i].0[j])),
                force: cost.force - lean.apply(pull),
                torque: trial.turn * spring - torque,
                load: cost.load,
            };
        }
        if index == 0 {
            break;
        }
        cost.a = symmetric(|i, j| on_diagonal(i, j, joint.mass, cost.a.0[i].0[j]));
        cost.force += (trial.target - trial.position) * joint.mass;
        cost.load += joint.load;
        // A push is counted as a pull: too much stiffness only slows Newton's method.
        cost = cost.shifted(trial.arm, cost.load.dot(trial.arm).abs(), 0.05 * joint.mass);
        while let Some(contact) = contacts.next_if(|it| it.bone == index) {
            let mut pushed = cost;
            contact.add_to(&mut pushed);
            cost = pushed;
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
    let most =
        trials.iter().map(|it| it.turn.squared()).fold(0.0, |a, b| if a > b { a } else { b });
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
