//! One implicit step of a chain.
//!
//! With d the vector along a link, Δd its change, and μ the link's tension over its length:
//!
//! ```text
//! x₁ − x₀ = h·(θ·v₁ + (1 − θ)·v₀)
//! m·(v₁ − v₀) = h·(m·g + drag + fᵢ − fᵢ₋₁),   f = μ·(d₀ + ½·Δd + (φ − ½)·(Δd − r))
//! μ ≥ 0,   |d₁| ≤ rest length + compliance·μ,   and one of the two is an equality
//! ```
//!
//! Newton's method finds x₁ and μ together. With θ = φ = ½ a taut link does no work, but the
//! energy of a many-link rope ends up as jitter. So φ is higher, which damps flapping, and r, the
//! part of Δd that is the whole rope turning, spares the swing. θ stays at ½ for a point that is
//! free to move.

use super::contact::Contacts;
use super::matrix::Matrix;
use super::{Chain, sweep};
use crate::math::vector::Vector;
use crate::rope::bounds::LARGEST;

/// Flapping draws its energy from the swing, so r is enlarged to put back this share of the last
/// step's loss, though by no more than this many times itself.
const REFUND: f64 = 0.9;
const MOST_REFUND: f64 = 6.0;
/// The share of a link's sideways stiffness that `calm_links` uses. With none, it would whip a
/// nearly straight rope sideways; with all, it could add energy.
const STEADYING: f64 = 0.03;

/// One step within a tick.
#[derive(Clone, Copy)]
pub struct Step {
    /// h, in seconds.
    pub duration: f64,
    /// φ. At 1, θ is 1 too, and the step is as safe and as lossy as it can be.
    pub weight: f64,

    /// The share that it takes of what is left of the tick.
    pub part: f64,
    /// How fast the reel lengthens each link.
    pub reel_speed: f64,
}

/// What is left of a link's loan after `h` seconds. It gives back its own length a second, and
/// slows at the end so as to leave no speed behind.
fn still_lent(lent: f64, length: f64, h: f64) -> f64 {
    (lent - (20.0 * lent + 0.001 * length).min(length) * h).max(0.0)
}

impl<const N: usize> Chain<N> {
    /// Looks for the step's shifts and tensions, in at most `most` sweeps. The rope itself stays as
    /// it was. A last try settles for less with each sweep, down to an error of 2 % of the length.
    pub(super) fn attempt(&mut self, step: Step, most: u32, is_last_try: bool) -> bool {
        self.guess(step);
        // One link is cheap to solve, and is expected to keep its energy.
        let mut tolerance = self.length * if self.links() == 1 { 1e-10 } else { 2e-5 };
        self.linearise(step.weight, true);
        for sweep in 0..most {
            self.sweeps += 1;
            sweep::solve(&mut self.rows, &self.contacts);
            for (node, row) in self.nodes.iter_mut().zip(&self.rows) {
                node.shift += row.moved;
                node.trial += row.tightened;
            }
            let error = self.linearise(step.weight, false);

            if is_last_try && sweep >= most / 2 {
                tolerance = (2.0 * tolerance).max(2e-5 * self.length);
            }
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
        let per_second = 1.0 / h;
        let mut next = Vector::ZERO;
        let ends = [0, self.links()];
        for (index, (node, row)) in self.nodes.iter_mut().zip(&mut self.rows).enumerate().rev() {
            let mut drag = node.mass * self.damping;
            if self.air_drag > 0.0 {
                let exposed = if ends.contains(&index) { 0.5 * length } else { length };
                drag += self.air_drag * exposed * (node.velocity - self.wind).length();
            }
            let coasting = node.velocity * h;
            // At θ = ½, a point that friction or tension holds still would reverse its velocity
            // for ever.
            let is_touching = self.contacts.get(index).is_some_and(Contacts::is_loaded);
            let tightness = node.tautness * h * h;
            let held = tightness / (tightness + 20.0 * node.mass);
            node.per_weight = if is_touching || weight == 1.0 {
                1.0
            } else {
                1.0 / (0.5 + (weight - 0.5) * held)
            };
            let inertia = node.per_weight * per_second * per_second;
            row.is_held = node.pin.is_some();
            row.inertia = node.mass * inertia + drag * per_second;
            row.compliance = compliance;
            node.impetus = (coasting * inertia + self.gravity) * node.mass + self.wind * drag;
            node.shift = if row.is_held { (node.goal - node.position) * part } else { coasting };
            node.trial = node.tautness;
            node.span = if node.is_cut { Vector::ZERO } else { next - node.position };
            node.rest_length = length + reel_speed * h + still_lent(node.lent, length, h);
            next = node.position;
        }
        self.find_turn(h, weight);

        if !self.is_touching() {
            self.smooth(weight);
        }
        if !self.contacts.is_empty() {
            self.find_contacts(h, part);
        }
    }

    /// Finds r, from the rigid turn that best fits the taut links' motion.
    fn find_turn(&mut self, h: f64, weight: f64) {
        let (mut spin, mut total) = (Matrix::ZERO, 1e-100);
        for (node, next) in self.nodes.iter().zip(&self.nodes[1..]) {
            let pull = node.span * node.trial;
            spin = spin + Matrix::outer(next.velocity - node.velocity, pull);
            total += node.span.dot(pull);
        }
        let turn = spin.antisymmetric() * (h / total);
        let squared_angle = 0.5 * turn.squared();
        // A turn too quick to follow, or in a step that has had to be cut short, gets no favour.
        let favour = if squared_angle < 0.25 && weight < 1.0 {
            let spared = (weight - 0.5) * total * squared_angle;
            let refund = (REFUND * self.loss / (spared + 1e-100)).clamp(-1.0, MOST_REFUND);
            (weight - 0.5) * (1.0 + refund)
        } else {
            0.0
        };
        let turn = turn * favour;
        self.nodes.iter_mut().for_each(|node| node.turned = turn.apply(node.span));
    }

    /// Solves for the shifts that the last step's tensions would give. Coasting alone kinks a
    /// tight rope of short links, and Newton's method would spend sweeps on undoing that.
    fn smooth(&mut self, weight: f64) {
        let (mut stiffness, mut behind) = (0.0, Vector::ZERO);
        for (node, row) in self.nodes.iter_mut().zip(&mut self.rows) {
            let (s, pull) = (weight * node.trial, (node.span - node.turned) * node.trial);
            row.sideways = 0.0;
            if !row.is_held {
                let mobility = 1.0 / (row.inertia + stiffness + s);
                node.shift = (node.impetus + behind + pull) * mobility;
                row.sideways = s * mobility;
            }
            (stiffness, behind) = (s - s * row.sideways, node.shift * s - pull);
        }
        let mut next = Vector::ZERO;
        for (node, row) in self.nodes.iter_mut().zip(&self.rows).rev() {
            node.shift += next * row.sideways;
            next = node.shift;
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
            row.arm = node.span - node.turned + change * weight;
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
        if self.contacts.is_empty() {
            return 0.0;
        }
        let (mut error, last) = (if self.brace(false) { self.length } else { 0.0 }, self.links());
        for (near, contacts) in self.contacts.iter_mut().enumerate() {
            let far = last.min(near + 1);
            for contact in contacts.all_mut() {
                let shift = self.nodes[near].shift.towards(self.nodes[far].shift, contact.share);
                let gap = contact.gap + contact.normal.dot(shift);
                // One that has been let go twice stays pressed, or neighbours could take turns.
                let is_pressed = gap < 0.0 || (contact.is_pressed && contact.releases >= 2);
                if !is_first && is_pressed != contact.is_pressed {
                    contact.releases += u8::from(!is_pressed);
                    let row = &self.rows[near];
                    let sticking = contact.stiffness() / (row.inertia + row.sideways);
                    error += gap.abs() * sticking.max(1.0);
                    contact.is_pressed = is_pressed;
                }
                let slip = (shift - contact.surface_shift).across(contact.normal);
                let force = contact.normal * (-contact.stiffness() * gap) - slip * contact.grip;
                let rolled = self.nodes[far].shift - self.nodes[near].shift - contact.turned;
                let righting = rolled * contact.rolling;
                self.rows[near].force += force * (1.0 - contact.share) + righting;
                self.rows[far].force += force * contact.share - righting;
            }
        }
        error
    }

    /// Moves the rope by the shifts that were found. The step is `share` of the whole tick.
    pub(super) fn commit(&mut self, step: Step, share: f64) {
        let h = step.duration;
        let per_second = 1.0 / h;

        let length = self.link_length();
        let (mut lost, mut next_shift) = (0.0, Vector::ZERO);
        for (node, row) in self.nodes.iter_mut().zip(&self.rows).rev() {
            let change = core::mem::replace(&mut next_shift, node.shift) - node.shift;
            lost += node.trial * change.dot(row.arm - node.span - change * 0.5);
            let mean = node.shift * per_second;
            node.position += node.shift;
            node.velocity = match row.is_held {
                true => mean,
                false => {
                    (node.velocity + (mean - node.velocity) * node.per_weight).at_most(LARGEST)
                }
            };
            node.lent = still_lent(node.lent, length, h);
            node.tautness = node.trial;
            node.pull += row.arm * (node.trial * share);
        }
        // A gain is a debt, which the next steps pay by sparing less.
        self.loss = self.loss.min(0.0) + lost;
        self.advance_outside(step);
        self.calm_links(step, share);
    }

    /// Moves the reel and the colliders on.
    pub(super) fn advance_outside(&mut self, step: Step) {
        self.length += step.reel_speed * step.duration * self.links() as f64;
        for obstacle in &mut self.obstacles {
            let ends = obstacle.now.ends;
            obstacle.now.ends = [0, 1].map(|end| ends[end].towards(obstacle.goal[end], step.part));
        }
    }

    /// Removes the velocity along taut links and into pressed contacts, which would otherwise
    /// change sign every step. It is the step's own equation, asked for no change in length.
    fn calm_links(&mut self, Step { duration: h, weight, reel_speed, .. }: Step, share: f64) {
        let scale = weight * h;
        let inertia = 1.0 / (scale * h);
        let mut next = Vector::ZERO;
        for (node, row) in self.nodes.iter().zip(&mut self.rows).rev() {
            row.excess = (row.along.dot(next - node.velocity) - reel_speed) * scale;
            row.arm = row.along * node.rest_length;
            (row.inertia, row.force) = (node.mass * inertia, Vector::ZERO);
            row.sideways *= STEADYING;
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
                contact.force = (-contact.stiffness() * gap).max(0.0);
                let force = normal * (-contact.stiffness() * opening);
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
