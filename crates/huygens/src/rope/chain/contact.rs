//! Where a chain touches colliders.
//!
//! A contact is a wall, flat for the length of one step, that holds one place on a link. It is a
//! stiff spring inside the same solve as the links, so it bears any tension that they do.

use super::matrix::Matrix;
use super::{Chain, Obstacle};
use crate::math;
use crate::math::vector::Vector;
use crate::rope::bounds::down;

/// The speed at which a rope found inside a collider comes out, in m/s.
const ESCAPE_SPEED: f64 = 2.0;
/// The slip below which friction is viscous, in m/s.
const CREEP_SPEED: f64 = 2e-4;
/// A contact's stiffness, over the inertia of what it stops and over the μ that it bears. Any
/// firmer, and neighbouring contacts would fight over rounding errors.
const FIRMNESS: f64 = 1e3;
const BRACING: f64 = 50.0;
/// A link meets at most this many colliders at once: the nearest.
const MOST: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    collider: usize,
    /// How far along the link it is.
    pub share: f64,
    pub normal: Vector<N>,
    /// The gap at the end of the step, if the rope stays where it is.
    pub gap: f64,
    /// How far the surface moves in the step.
    pub surface_shift: Vector<N>,
    pub is_pressed: bool,
    /// The stiffness along the normal while it is pressed, and along the surface.
    pub firmness: f64,
    pub grip: f64,
    /// A link that turns on a round surface shifts its contact, which turns it back. This is the
    /// stiffness of that, and the change in the link that `share` already allows for.
    pub rolling: f64,
    pub turned: Vector<N>,
    /// The normal force in the last step.
    pub force: f64,
    /// How often it has been let go in this step.
    pub releases: u8,
}

/// The contacts of a point and of the link after it.
#[derive(Clone, Copy, Debug)]
pub struct Contacts<const N: usize> {
    slots: [Contact<N>; MOST],
    count: usize,
}

impl<const N: usize> Contacts<N> {
    pub const NONE: Self = Self {
        slots: [Contact {
            collider: 0,
            share: 0.0,
            normal: Vector::ZERO,
            gap: 0.0,
            surface_shift: Vector::ZERO,
            is_pressed: false,
            firmness: 0.0,
            grip: 0.0,
            rolling: 0.0,
            turned: Vector::ZERO,
            force: 0.0,
            releases: 0,
        }; MOST],
        count: 0,
    };

    pub fn all(&self) -> &[Contact<N>] {
        &self.slots[..self.count]
    }

    pub fn all_mut(&mut self) -> &mut [Contact<N>] {
        &mut self.slots[..self.count]
    }

    pub fn is_loaded(&self) -> bool {
        self.all().iter().any(|contact| contact.force > 0.0)
    }

    /// What they add to the stiffness of the link's near point, between its points, and of its
    /// far point.
    #[inline]
    pub fn stiffness(&self) -> Option<[Matrix<N>; 3]> {
        let mut sum = None;
        for contact in self.all().iter().filter(|contact| contact.is_pressed || contact.force > 0.0)
        {
            let (Contact { normal, share, grip, .. }, firmness) = (*contact, contact.stiffness());
            let block = Matrix::diagonal(grip) + Matrix::outer(normal, normal * (firmness - grip));
            let [near, between, far] = sum.unwrap_or([Matrix::ZERO; 3]);
            let (rest, rolling) = (1.0 - share, Matrix::diagonal(contact.rolling));
            sum = Some([
                near + block * (rest * rest) + rolling,
                between + block * (rest * share) - rolling,
                far + block * (share * share) + rolling,
            ]);
        }
        sum
    }

    fn offer(&mut self, contact: Contact<N>) {
        if self.count < MOST {
            self.slots[self.count] = contact;
            self.count += 1;
        } else if let Some(farthest) = self.slots.iter_mut().max_by(|a, b| a.gap.total_cmp(&b.gap))
            && contact.gap < farthest.gap
        {
            *farthest = contact;
        }
    }
}

impl<const N: usize> Chain<N> {
    /// Finds the contacts of a step of `h` seconds that covers `part` of what is left of the tick,
    /// given a guess at each point's shift.
    pub(super) fn find_contacts(&mut self, h: f64, part: f64) {
        let fastest =
            self.nodes.iter().fold(0.0, |most, node| node.shift.dot(node.shift).max(most));
        let length = self.link_length();
        let reach = 2.0 * math::sqrt(fastest) + length;
        self.brace(true);
        for (index, contacts) in self.contacts.iter_mut().enumerate() {
            let before = *contacts;
            contacts.count = 0;
            let near = &self.nodes[index];

            for (collider, obstacle) in self.obstacles.iter().enumerate() {
                let radius = obstacle.now.radius + self.radius;
                // Points alone lie more quietly on a wide collider, and it cannot slip between them.
                let is_narrow = obstacle.now.normal.is_none() && radius < 2.0 * length;
                let next = index + usize::from(is_narrow && !near.is_cut);
                let far = &self.nodes[next];
                let (link, shifts) = ([near.position, far.position], [near.shift, far.shift]);
                let Some(mut contact) = obstacle.meet(link, shifts, self.radius, reach, part)
                else {
                    continue;
                };
                // A pin inside a collider wins, and its link is let be.
                let is_inside = |end| obstacle.depth(end, self.radius) > 0.0;
                let is_excused = [near, far].map(|n| n.pin.is_some() && is_inside(n.position));
                if is_excused != [false; 2] || (near.pin.is_some() && far.pin.is_some()) {
                    continue;
                }
                let last = before.all().iter().find(|last| last.collider == collider);
                let force = last.map_or(0.0, |last| last.force);
                let shift = shifts[0].towards(shifts[1], contact.share);
                let slip = shift - contact.surface_shift;
                let slip = slip.across(contact.normal).length();
                // Coulomb's force, as a drag that has that size at the present slip.
                let grip = obstacle.now.friction * force / slip.max(CREEP_SPEED * h);
                contact.gap = contact.gap.max(-ESCAPE_SPEED * h + contact.carried());
                let is_pressed = force > 0.0 || contact.gap + contact.normal.dot(shift) < 0.0;
                let inertia = self.rows[index].inertia.max(self.rows[next].inertia);
                let firmness = FIRMNESS * inertia + BRACING * self.borne;
                let rolling = if next > index { force * radius / (length * length) } else { 0.0 };
                contacts.offer(Contact {
                    rolling,
                    collider,
                    force,
                    grip,
                    firmness,
                    is_pressed,
                    ..contact
                });
            }
        }
    }

    /// Whether any collider bore on it in the last step.
    pub(super) fn is_touching(&self) -> bool {
        self.contacts.iter().any(Contacts::is_loaded)
    }

    /// Makes contacts firm enough for the tensions being tried, and returns whether they were not.
    pub(super) fn brace(&mut self, may_relax: bool) -> bool {
        let needed = self.nodes.iter().fold(0.0, |most, node| node.trial.max(most));
        // The wide band keeps the stiffness, and so the depth of a resting rope, steady.
        if needed <= self.borne && !(may_relax && needed < self.borne / 16.0) {
            return false;
        }
        let added = BRACING * (4.0 * needed - self.borne);
        self.borne = 4.0 * needed;
        let mut was_soft = false;
        for contact in self.contacts.iter_mut().flat_map(Contacts::all_mut) {
            was_soft |= contact.is_pressed && added > contact.firmness;
            contact.firmness += added;
        }
        was_soft
    }
}

impl<const N: usize> Contact<N> {
    /// The stiffness along the normal.
    pub fn stiffness(&self) -> f64 {
        if self.is_pressed { self.firmness } else { 0.0 }
    }

    /// The part of the gap that is owed to the collider's own motion.
    fn carried(&self) -> f64 {
        -self.normal.dot(self.surface_shift)
    }
}

impl<const N: usize> Obstacle<N> {
    fn depth(&self, point: Vector<N>, thickness: f64) -> f64 {
        let offset = nearest([point; 2], self.now.ends).offset;
        self.now.radius + thickness - self.now.normal.map_or(offset.length(), |n| n.dot(offset))
    }

    /// The wall that this collider puts before a link, if it is within `reach`.
    fn meet(
        &self,
        link: [Vector<N>; 2],
        shifts: [Vector<N>; 2],
        thickness: f64,
        reach: f64,
        part: f64,
    ) -> Option<Contact<N>> {
        let ends = self.now.ends;
        let moves = [0, 1].map(|end| (self.goal[end] - ends[end]) * part);
        let radius = self.now.radius + thickness;
        let wall = |share: f64, across: f64, normal: Vector<N>| {
            let offset = link[0].towards(link[1], share) - ends[0].towards(ends[1], across);
            let surface_shift = moves[0].towards(moves[1], across);
            let gap = normal.dot(offset - surface_shift) - radius;
            Contact { share, normal, gap, surface_shift, ..Contacts::NONE.slots[0] }
        };
        if let Some(normal) = self.now.normal {
            return Some(wall(0.0, 0.0, normal)).filter(|contact| contact.gap < reach);
        }
        let now = nearest(link, ends);
        let range = radius + reach + self.travel;
        if now.offset.dot(now.offset) > range * range {
            return None;
        }
        let normal = now.offset.direction().unwrap_or(-down::<N>());
        // A wall placed for where the link is going does not trip a rope that slides past. But
        // where it is going may be deep inside, or on the other side.
        let slip = shifts[0] - moves[0];
        if slip.dot(slip) < 1e-4 * radius * radius {
            return Some(wall(now.share, now.across, normal));
        }
        let next = nearest([0, 1].map(|i| link[i] + shifts[i]), [0, 1].map(|i| ends[i] + moves[i]));
        Some(match next.offset.direction() {
            Some(ahead) if next.offset.dot(normal) > 0.5 * radius => {
                Contact { turned: shifts[1] - shifts[0], ..wall(next.share, next.across, ahead) }
            }
            _ => wall(now.share, now.across, normal),
        })
    }
}

/// The closest approach of two line segments.
struct Nearest<const N: usize> {
    /// How far along the first it is, and how far along the second.
    share: f64,
    across: f64,
    /// From the second to the first.
    offset: Vector<N>,
}

fn nearest<const N: usize>(first: [Vector<N>; 2], second: [Vector<N>; 2]) -> Nearest<N> {
    let (u, v, w) = (first[1] - first[0], second[1] - second[0], first[0] - second[0]);
    let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
    let ratio = |top: f64, bottom: f64| match bottom > 1e-100 {
        true => (top / bottom).clamp(0.0, 1.0),
        false => 0.0,
    };
    let across = ratio(uv * ratio(uv * vw - vv * uw, uu * vv - uv * uv) + vw, vv);
    let share = ratio(uv * across - uw, uu);
    Nearest { share, across, offset: w + u * share - v * across }
}
