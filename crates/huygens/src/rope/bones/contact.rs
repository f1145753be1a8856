//! Where bones meet the character's body and the level.
//!
//! A contact is a plane, and costs ½K·(depth − n·δx)² while that depth is positive. K is far above
//! the chain's inertia and stiffness. Friction is Coulomb's, as a spring μN/|slip| on the tick's
//! slip, with N and the slip taken from the solve before.

use alloc::vec::Vec;

use super::joint::{Joint, Trial};
use super::quadratic::Quadratic;
use crate::math::{self, Number, vector::Vector};
use crate::rope::level::nearest::{self, Wall};
use crate::rope::level::pose::Pose;
use crate::rope::level::solid::Piece;
use crate::rope::level::{ColliderId, Colliders, aabb::Aabb};

type V = Vector<3>;

/// K, over the chain's own inertia and stiffness.
const HARDNESS: f64 = 1e3;
/// These are shares of the chain's length. Contacts are sought this far off.
const MARGIN: f64 = 0.02;
/// The least distance from a mesh or an edge, which has no inside to push out of.
const SKIN: f64 = 0.005;
/// The most that a tick pushes a bone out of what it was already in, so that it is not thrown.
const ESCAPE: f64 = 0.01;
/// The share of its own length by which a bone's middle may dip in. One that lies along a capsule then
/// rests on its two ends, and does not rock on a point between them.
const DIP: f64 = 0.004;
/// Below this slip in a tick, friction is viscous.
const STICK: f64 = 1e-7;
/// A chain whose root is buried need only rise at this slope, since it could not rise at more than 1.
const RISE: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// It is on the line from this bone's parent to it, at `arm` from the parent's joint.
    pub bone: usize,
    parent: usize,
    arm: V,
    normal: V,
    depth: f64,
    stiffness: f64,
    pub is_midway: bool,
    pub is_active: bool,
    pub force: V,
    /// Its solid's place among the neighbours, and what friction needs.
    solid: Option<usize>,
    friction: f64,
    slip: V,
    grip: f64,
}

impl Contact {
    #[inline(always)]
    pub fn added_to(&self, mut cost: Quadratic) -> Quadratic {
        if self.is_active {
            cost = cost.plus(&Quadratic::spring(self.arm, self.normal, self.stiffness, self.depth));
            if self.grip > 0.0 {
                cost = cost.plus(&self.friction());
            }
        }
        cost
    }

    /// The rows of I − n·nᵀ span the plane, and their outer products add up to it.
    #[inline(never)]
    fn friction(&self) -> Quadratic {
        let axes = math::matrix::Matrix::diagonal(1.0).0.map(|it| it.across(self.normal));
        let spring = |axis: V| Quadratic::spring(self.arm, axis, self.grip, -axis.dot(self.slip));
        axes.into_iter().fold(Quadratic::ZERO, |sum, axis| sum.plus(&spring(axis)))
    }
}

/// A body part near a chain, with its ends at the frame's start and end.
#[derive(Clone, Copy, Debug)]
pub struct NearPart {
    pub path: [[V; 2]; 2],
    pub radius: f64,
    pub is_hollow: bool,
    pub is_plane: bool,
}

/// One of the level's solids near a chain, and the chain's impulse on it.
#[derive(Clone, Copy, Debug)]
pub struct NearSolid {
    pub id: ColliderId,
    pub path: [Pose<3>; 2],
    pub impulse: [V; 2],
}

/// What is near one chain in one frame, in the space that it sways in.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    pub parts: Vec<NearPart>,
    pub solids: Vec<NearSolid>,
    pub contacts: Vec<Contact>,
}

/// Those, in one tick.
pub struct Surroundings<'a> {
    pub parts: &'a [NearPart],
    pub solids: &'a mut [NearSolid],
    pub contacts: &'a mut Vec<Contact>,
    pub level: &'a Colliders<3>,
    /// The shares of the frame at which the tick starts and ends.
    pub shares: [f64; 2],
    /// The chain's length, and the scale of its radii.
    pub length: f64,
    pub scale: f64,
}

/// A point of a bone before a wall. Its gaps are at the last tick, and now.
struct Approach {
    bone: usize,
    share: f64,
    normal: V,
    gaps: [f64; 2],
    /// The gap of the chain's root from the same collider.
    root_gap: f64,
}

impl Surroundings<'_> {
    /// The narrow phase. `stiffness` is what the joints' own are multiplied by.
    pub fn find_contacts(&mut self, joints: &[Joint], trials: &[Trial], stiffness: f64) {
        self.contacts.clear();
        if self.parts.is_empty() && self.solids.is_empty() {
            return;
        }
        let stiffness = HARDNESS * (1.0 + stiffness / (self.length * self.length));
        for part in self.parts {
            self.meet_part(part, joints, trials, stiffness);
        }
        for solid in 0..self.solids.len() {
            self.meet_solid(solid, joints, trials, stiffness);
        }
        // An insertion sort is stable, needs no heap, and is quick on these few runs.
        for last in 1..self.contacts.len() {
            let bone = self.contacts[last].bone;
            let place = self.contacts[..last].partition_point(|it| it.bone <= bone);
            self.contacts[place..=last].rotate_right(1);
        }
    }

    #[inline]
    fn add(&mut self, at: Approach, joints: &[Joint], trials: &[Trial], stiffness: f64) -> bool {
        let (joint, is_midway) = (&joints[at.bone], at.share < 1.0);
        let reach = if is_midway { joints[joint.parent].reach } else { joint.reach };
        let buried = at.root_gap + RISE * reach * self.length;
        if is_midway && buried < 0.0 {
            return false;
        }
        let dip = if is_midway { -DIP * joint.length * self.length } else { 0.0 };
        let allowed = buried.smaller(at.gaps[0] + ESCAPE * self.length).smaller(dip);
        let depth = allowed - at.gaps[1];
        if depth <= -MARGIN * self.length {
            return false;
        }
        let is_resting = joint.is_touching[usize::from(is_midway)]
            && allowed - at.gaps[0] > -0.1 * MARGIN * self.length;
        self.contacts.push(Contact {
            bone: at.bone,
            parent: joint.parent,
            arm: trials[at.bone].arm * at.share,
            normal: at.normal,
            depth,
            stiffness,
            is_midway,
            is_active: depth > 0.0 || is_resting,
            force: V::ZERO,
            solid: None,
            friction: 0.0,
            slip: V::ZERO,
            grip: 0.0,
        });
        true
    }

    fn meet_part(&mut self, part: &NearPart, joints: &[Joint], trials: &[Trial], stiffness: f64) {
        let [start, end] = part.path;
        let at = |share: f64| [start[0].towards(end[0], share), start[1].towards(end[1], share)];
        let (before, now) = (at(self.shares[0]), at(self.shares[1]));
        let axis = now[1] - now[0];
        let per_length = axis * (1.0 / (axis.squared() + 1e-100));
        let from_axis = |point: V| {
            let along = (point - now[0]).dot(per_length).larger(0.0).smaller(1.0);
            (point - now[0] - axis * along, along)
        };
        let wall = |ends: [V; 2], point: V| {
            if part.is_plane {
                return Wall::facing(ends[0], ends[1]);
            }
            let wall = Wall::facing(nearest::on_segment(ends, point), point);
            if part.is_hollow { Wall { normal: -wall.normal, ..wall } } else { wall }
        };
        let radius = if part.is_hollow { -part.radius } else { part.radius };
        let (is_solid, root) = (!(part.is_hollow || part.is_plane), trials[0].position);
        let (mut root_distance, mut offset) = (None, from_axis(root).0);
        for (bone, (joint, trial)) in joints.iter().zip(trials).enumerate().skip(1) {
            let inner = if joint.parent + 1 == bone {
                offset
            } else {
                from_axis(trial.position - trial.arm).0
            };
            let along;
            (offset, along) = from_axis(trial.position);
            let (clearance, last) = (radius + joint.radius * self.scale, joint.position[0]);
            let carried = (now[0] - before[0]).towards(now[1] - before[1], along);
            let moved = (trial.position - last - carried).squared();
            // What has moved less than its distance from the axis cannot have crossed it.
            let near = clearance + MARGIN * self.length;
            let near = (near * near).larger(moved);
            let is_end_near = !is_solid || offset.squared() < near;
            // Between its ends a bone is nearer only if it closes in and then draws away.
            let is_middle_near = is_solid
                && offset.squared().smaller(inner.squared()) - 0.25 * trial.arm.squared() < near
                && inner.dot(trial.arm) < 0.0
                && offset.dot(trial.arm) > 0.0;
            if !(is_end_near || is_middle_near) {
                continue;
            }
            let root_gap =
                *root_distance.get_or_insert_with(|| wall(now, root).distance(root)) - clearance;
            if is_end_near {
                let (was, mut is) = (wall(before, last), wall(now, trial.position));
                if is_solid && is.normal.dot(was.normal) < 0.5 {
                    is = Wall { point: was.point + carried, ..was };
                }
                let gaps =
                    [was.distance(last) - clearance, is.distance(trial.position) - clearance];
                let at = Approach { bone, share: 1.0, normal: is.normal, gaps, root_gap };
                self.add(at, joints, trials, stiffness);
            }
            let lines = [
                [joints[joint.parent].position[0], last],
                [trial.position - trial.arm, trial.position],
            ];
            if is_middle_near && let Some((wall, [was, is])) = cross([before, now], lines, carried)
            {
                let gaps = [was - clearance, is - clearance];
                let at = Approach { bone, share: wall.share, normal: wall.normal, gaps, root_gap };
                self.add(at, joints, trials, stiffness);
            }
        }
    }

    fn meet_solid(&mut self, index: usize, joints: &[Joint], trials: &[Trial], stiffness: f64) {
        let NearSolid { id, path: [start, end], .. } = self.solids[index];
        let Some(entry) = self.level.entry(id) else { return };
        let (solid, friction) = (entry.solid(), entry.shape.collider.friction);
        let [before, now] = self.shares.map(|share| start.towards(end, share).transform());
        let (root, length) = (now.to_local(trials[0].position), self.length);
        for (bone, (joint, trial)) in joints.iter().zip(trials).enumerate().skip(1) {
            let lines = [
                [joints[joint.parent].position[0], joint.position[0]].map(|it| before.to_local(it)),
                [trial.position - trial.arm, trial.position].map(|it| now.to_local(it)),
            ];
            let radius = solid.form.radius() + joint.radius * self.scale;
            let skin = radius.max(SKIN * length);
            let region = Aabb::around(lines.into_iter().flatten()).grown(skin + MARGIN * length);
            let [last, point] = lines.map(|line| line[1]);
            let mut add = |wall: Wall<3>, share: f64, gaps: [f64; 2], root_gap: f64| {
                let at =
                    Approach { bone, share, normal: now.axes.apply(wall.normal), gaps, root_gap };
                if self.add(at, joints, trials, stiffness)
                    && let Some(contact) = self.contacts.last_mut()
                {
                    let [from, to] = lines.map(|[a, b]| a.towards(b, share));
                    let slip = now.axes.apply(to - from);
                    *contact = Contact { solid: Some(index), friction, slip, ..*contact };
                }
            };
            solid.pieces(
                last,
                |bounds| bounds.meets(&region),
                |piece| {
                    let is_facet = matches!(piece, Piece::Facet(_));
                    let (was, is) = (piece.wall(last), piece.wall(point));
                    let is_crossed = is.normal.dot(was.normal) < 0.5 || solid.contains(point);
                    let is = if is_crossed { was } else { is };
                    let clearance = if is_facet { skin } else { radius };
                    let gaps = [was.distance(last) - clearance, is.distance(point) - clearance];
                    add(is, 1.0, gaps, piece.wall(root).distance(root) - clearance);
                },
            );
            if solid.contains(lines[0][0]) || solid.contains(last) {
                continue;
            }
            solid.edges(&region, 2.0 * joint.length * length, |edge| {
                if let Some((wall, gaps)) = cross([edge; 2], lines, V::ZERO) {
                    let root_gap = (nearest::on_segment(edge, root) - root).length() - skin;
                    add(wall, wall.share, gaps.map(|gap| gap - skin), root_gap);
                }
            });
        }
    }

    /// Finds the contacts' forces after a solve. Says whether they are those that it assumed.
    pub fn update_contacts(&mut self, trials: &[Trial], is_last: bool) -> bool {
        let mut is_settled = true;
        for contact in self.contacts.iter_mut() {
            let parent = &trials[contact.parent];
            let shift = parent.shift + parent.turn.cross(contact.arm);
            let depth = contact.depth - contact.normal.dot(shift);
            let push = if contact.is_active { contact.stiffness * depth.larger(0.0) } else { 0.0 };
            contact.force = contact.normal * push;
            let mut grip = 0.0;
            if contact.friction > 0.0 && contact.is_active {
                let slip = (contact.slip + shift).across(contact.normal);
                contact.force -= slip * contact.grip;
                grip = contact.friction * push / slip.length().max(STICK * self.length);
            }
            let is_active = depth > if contact.is_active { 0.0 } else { 1e-5 * self.length };
            is_settled &=
                is_active == contact.is_active && (grip - contact.grip).abs() <= 0.05 * grip;
            if !is_last {
                (contact.is_active, contact.grip) = (is_active, grip);
            }
        }
        is_settled
    }

    /// Adds the tick's pushes to the level's solids. `scale` takes a force to an impulse per kilogram.
    pub fn record_impulses(&mut self, trials: &[Trial], scale: f64) {
        for contact in self.contacts.iter() {
            if let Some(NearSolid { path, impulse, .. }) =
                contact.solid.map(|it| &mut self.solids[it])
            {
                let centre = path[0].position.towards(path[1].position, self.shares[1]);
                let push = contact.force * -scale;
                impulse[0] += push;
                impulse[1] += (trials[contact.parent].position + contact.arm - centre).cross(push);
            }
        }
    }
}

/// The wall that an edge puts before the middle of a bone, and its distances before and now. The
/// edge has been `carried` in that time.
#[inline]
fn cross(edges: [[V; 2]; 2], lines: [[V; 2]; 2], carried: V) -> Option<(Wall<3>, [f64; 2])> {
    let mut is = nearest::between(edges[1], lines[1]);
    if !(0.02..0.98).contains(&is.share) {
        return None;
    }
    let was = nearest::between(edges[0], lines[0]);
    if is.normal.dot(was.normal) < 0.0 && (0.02..0.98).contains(&was.share) {
        is = Wall { point: was.point + carried, ..was };
    }
    let distance = |wall: &Wall<3>, [a, b]: [V; 2]| wall.distance(a.towards(b, wall.share));
    Some((is, [distance(&was, lines[0]), distance(&is, lines[1])]))
}
