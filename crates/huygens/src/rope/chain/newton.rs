//! One implicit step of a chain.
//!
//! With the weight θ on the new state, d the vector along a link and μ its tension over its length:
//!
//! ```text
//! x₁ − x₀ = h·(θ·v₁ + (1 − θ)·v₀)
//! m·(v₁ − v₀) = h·(m·g + drag + fᵢ − fᵢ₋₁),   f = μ·(θ·d₁ + (1 − θ)·d₀)
//! μ ≥ 0,   |d₁| ≤ rest length + compliance·μ,   and one of the two is an equality
//! ```
//!
//! Newton's method finds x₁ and μ together. At θ = ½ a taut link does no work; above it, motion
//! too quick for the step to follow dies away.

use super::{Chain, sweep};
use crate::math::vector::Vector;
use crate::rope::bounds::LARGEST;

/// One step within a tick.
#[derive(Clone, Copy)]
pub struct Step {
    /// h, in seconds.
    pub duration: f64,
    /// θ.
    pub weight: f64,
    /// The share that it takes of what is left of the tick.
    pub part: f64,
    /// How fast the reel lengthens each link.
    pub reel_speed: f64,
}

/// The share of its own length that a link gives back of a loan, each second.
const REPAYMENT_RATE: f64 = 1.0;

impl<const N: usize> Chain<N> {
    /// Looks for the step's shifts and tensions, spending from a budget of sweeps. The rope
    /// itself stays as it was.
    pub(super) fn attempt(&mut self, step: Step, most: u32, budget: &mut u32) -> bool {
        self.guess(step);
        // One link is cheap to solve, and is expected to keep its energy.
        let tolerance = self.length * if self.links() == 1 { 1e-10 } else { 2e-5 };
        self.linearise(step.weight, true);
        for _ in 0..most.min(*budget) {
            *budget -= 1;
            self.sweeps += 1;
            sweep::solve(&mut self.rows, &self.contacts);
            for (node, row) in self.nodes.iter_mut().zip(&self.rows) {
                node.shift += row.moved;
                node.trial += row.tightened;
            }
            let error = self.linearise(step.weight, false);
            if error <= tolerance {
                return true;
            }
            if !error.is_finite() {
                break;
            }
        }
        false
    }

    /// Starts from every point coasting, and every link pulling as it last did.
    pub(super) fn guess(&mut self, Step { duration: h, weight, part, reel_speed }: Step) {
        let (length, compliance) = (self.link_length(), self.compliance());
        let (inertia, per_second) = (1.0 / (weight * h * h), 1.0 / h);
        let repaid = REPAYMENT_RATE * length * h;
        let mut next = Vector::ZERO;
        for (node, row) in self.nodes.iter_mut().zip(&mut self.rows).rev() {
            let mut drag = node.mass * self.damping;
            if self.air_drag > 0.0 {
                drag += self.air_drag * length * (node.velocity - self.wind).length();
            }
            let coasting = node.velocity * h;
            row.is_held = node.pin.is_some();
            row.inertia = node.mass * inertia + drag * per_second;
            row.compliance = compliance;
            node.impetus = (coasting * inertia + self.gravity) * node.mass + self.wind * drag;
            node.shift = if row.is_held { (node.goal - node.position) * part } else { coasting };
            node.trial = node.tautness;
            node.span = if node.is_cut { Vector::ZERO } else { next - node.position };
            node.rest_length = length + reel_speed * h + (node.lent - repaid).max(0.0);
            next = node.position;
        }
        if !self.contacts.is_empty() {
            self.find_contacts(h, part);
        }
    }

    /// Decides which links are taut, writes the equations for the next correction, and returns
    /// how far the present answer is from right, in metres.
    fn linearise(&mut self, weight: f64, is_first: bool) -> f64 {
        let mut error = 0.0;
        let (mut next_shift, mut next_inertia) = (Vector::ZERO, 0.0);
        for (node, row) in self.nodes.iter_mut().zip(&mut self.rows).rev() {
            let change = next_shift - node.shift;
            let span = node.span + change;
            let length = span.length();
            let excess = length - node.rest_length - row.compliance * node.trial;
            if node.is_cut {
                row.is_taut = false;
            } else if is_first {
                // A link at full length starts taut, or a pull would travel one link a sweep.
                row.is_taut = node.trial > 0.0 || excess > -1e-6 * node.rest_length;
            } else if !row.is_taut {
                row.is_taut = excess > 0.0;
                error += excess.max(0.0);
            } else if node.trial < 0.0 {
                error -= node.trial * length / row.inertia.min(next_inertia);
                (row.is_taut, node.trial) = (false, 0.0);
            } else {
                error += excess.abs();
            }
            row.excess = excess;
            row.along = span * (1.0 / (length + 1e-100));
            row.arm = node.span + change * weight;
            row.sideways = weight * node.trial;
            // A NaN must show in the error, whichever branch was taken.
            error += 0.0 * excess;
            (next_shift, next_inertia) = (node.shift, row.inertia);
        }
        let mut behind = Vector::ZERO;
        for (node, row) in self.nodes.iter().zip(&mut self.rows) {
            let pull = row.arm * node.trial;
            row.force = node.impetus - node.shift * row.inertia + pull - behind;
            behind = pull;
        }
        error + self.press(is_first)
    }

    /// Does for the contacts what `linearise` does for the links.
    fn press(&mut self, is_first: bool) -> f64 {
        let (mut error, firmness, last) = (0.0, self.contact_stiffness(), self.links());
        for (near, contacts) in self.contacts.iter_mut().enumerate() {
            let far = last.min(near + 1);
            for contact in contacts.all_mut() {
                let shift = self.nodes[near].shift.towards(self.nodes[far].shift, contact.share);
                let gap = contact.gap + contact.normal.dot(shift);
                if !is_first && (gap < 0.0) != (contact.firmness > 0.0) {
                    let sticking = contact.firmness / self.rows[near].inertia;
                    error += gap.abs() * sticking.max(1.0);
                    contact.firmness = if gap < 0.0 { firmness } else { 0.0 };
                }
                let slip = (shift - contact.surface_shift).across(contact.normal);
                let force = contact.normal * (-contact.firmness * gap) - slip * contact.grip;
                self.rows[near].force += force * (1.0 - contact.share);
                self.rows[far].force += force * contact.share;
            }
        }
        error
    }

    /// Moves the rope by the shifts that were found. The step is `share` of the whole tick.
    pub(super) fn commit(&mut self, step: Step, share: f64) {
        let Step { duration: h, weight, part, reel_speed } = step;
        let (per_second, per_weight) = (1.0 / h, 1.0 / weight);
        self.length += reel_speed * h * self.links() as f64;
        let repaid = REPAYMENT_RATE * self.link_length() * h;
        for (node, row) in self.nodes.iter_mut().zip(&self.rows) {
            let mean = node.shift * per_second;
            node.position += node.shift;
            node.velocity = match row.is_held {
                true => mean,
                false => (node.velocity + (mean - node.velocity) * per_weight).at_most(LARGEST),
            };
            node.lent = (node.lent - repaid).max(0.0);
            node.tautness = node.trial;
            node.pull += row.arm * (node.trial * share);
        }
        for obstacle in &mut self.obstacles {
            let ends = obstacle.now.ends;
            obstacle.now.ends = [0, 1].map(|end| ends[end].towards(obstacle.goal[end], part));
        }
        self.calm_links(step, share);
    }

    /// Removes the velocity along taut links and into pressed contacts, which would otherwise
    /// change sign every step. It is the step's own equation, asked for no change in length.
    fn calm_links(&mut self, Step { duration: h, weight, reel_speed, .. }: Step, share: f64) {
        let scale = weight * h;
        let mut next = Vector::ZERO;
        for (node, row) in self.nodes.iter().zip(&mut self.rows).rev() {
            row.excess = (row.along.dot(next - node.velocity) - reel_speed) * scale;
            row.arm = row.along * node.rest_length;
            row.force = Vector::ZERO;
            next = node.velocity;
        }
        let last = self.links();
        for (near, contacts) in self.contacts.iter_mut().enumerate() {
            let far = last.min(near + 1);
            for contact in contacts.all_mut() {
                let (a, b, normal) = (&self.nodes[near], &self.nodes[far], contact.normal);
                let gap = contact.gap + normal.dot(a.shift.towards(b.shift, contact.share));
                let velocity = a.velocity.towards(b.velocity, contact.share);
                let opening = normal.dot(velocity * h - contact.surface_shift) * weight;
                contact.force = -contact.firmness * gap;
                let force = normal * (-contact.firmness * opening);
                self.rows[near].force += force * (1.0 - contact.share);
                self.rows[far].force += force * contact.share;
            }
        }
        sweep::solve(&mut self.rows, &self.contacts);
        // Everything before a failure in the sweep depends on it, so the first row tells.
        if !(self.rows[0].moved.is_finite() && self.rows[0].tightened.is_finite()) {
            return;
        }
        let per_scale = 1.0 / scale;
        for (node, row) in self.nodes.iter_mut().zip(&self.rows) {
            node.velocity = (node.velocity + row.moved * per_scale).at_most(LARGEST);
            node.pull += row.arm * (row.tightened * share);
        }
    }
}
