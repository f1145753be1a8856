//! One implicit step.
//!
//! With d the vector along a link, Δd its change, and μ the link's tension over its length:
//!
//! ```text
//! x₁ − x₀ = h·(θ·v₁ + (1 − θ)·v₀)
//! m·(v₁ − v₀) = h·(m·g + drag + Σ ±f),   f = μ·(d₀ + ½·Δd + (φ − ½)·(Δd − r))
//! μ ≥ 0,   |d₁| ≤ rest length + compliance·μ,   and one of the two is an equality
//! ```
//!
//! Newton's method finds x₁ and μ together. With θ = φ = ½ a taut link does no work, but the
//! energy of a many-link rope ends up as jitter. So φ is higher, which damps flapping, and r, the
//! part of Δd that is the whole rope turning, spares the swing. θ stays at ½ for a point that is
//! free to move.

use super::{Level, Link, Network, sweep};
use crate::math::{matrix::Matrix, vector::Vector};
use crate::rope::bounds::LARGEST;

/// Flapping draws its energy from the swing, so r is enlarged to put back this share of the last
/// step's loss, though by no more than this many times itself.
const REFUND: f64 = 0.9;
const MOST_REFUND: f64 = 6.0;
/// The share of a link's sideways stiffness that `calm` uses. With none, it would whip a nearly
/// straight rope sideways; with all, it could add energy.
const STEADYING: f64 = 0.03;
/// The error that a step may leave, as a share of the whole length.
pub const TOLERANCE: f64 = 2e-5;

/// One step within a tick.
#[derive(Clone, Copy)]
pub struct Step {
    /// h, in seconds.
    pub duration: f64,
    /// φ. At 1, θ is 1 too, and the step is as safe and as lossy as it can be.
    pub weight: f64,
    /// The share that it takes of the whole tick, and of what is left of it.
    pub share: f64,
    pub part: f64,
}

impl<const N: usize> Link<N> {
    /// What is left of its surplus after `h` seconds. It draws in its own length a second, and slows
    /// at the end so as to leave no speed behind.
    fn surplus_after(&self, h: f64) -> f64 {
        if self.surplus == 0.0 {
            return 0.0;
        }
        (self.surplus - (20.0 * self.surplus + 0.001 * self.length).min(self.length) * h).max(0.0)
    }
}

impl<const N: usize> Network<N> {
    /// Looks for the step's shifts and tensions, in at most `most` sweeps. The rope itself stays as
    /// it was. A last try settles for less with each sweep, down to an error of 2 % of the length.
    pub(super) fn attempt(
        &mut self,
        step: Step,
        level: Level<N>,
        most: u32,
        is_last_try: bool,
    ) -> bool {
        self.guess(step);
        self.search(step, level, 0);
        // One link is cheap to solve, and is expected to keep its energy.
        let mut tolerance = self.length * if self.links.len() == 1 { 1e-10 } else { TOLERANCE };
        self.linearise(step.weight, true);
        for sweep in 0..most {
            self.sweeps += 1;
            sweep::solve(&mut self.work);
            self.work.points.iter_mut().for_each(|row| row.shift += row.moved);
            self.work.links.iter_mut().for_each(|row| row.density += row.tightened);
            // Everything before a failure in the sweep depends on it, so the first point tells.
            if !self.work.points[0].shift.is_finite() {
                break;
            }
            self.correct_contacts();
            self.search(step, level, sweep + 1);
            let error = self.linearise(step.weight, false);

            if is_last_try && sweep >= most / 2 {
                tolerance = (2.0 * tolerance).max(TOLERANCE * self.length);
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
    pub(super) fn guess(&mut self, Step { duration: h, weight, part, .. }: Step) {
        let (give, per_second, outside) = (self.give(), 1.0 / h, self.conditions);
        let (rows, links) = (&mut self.work.points, &mut self.work.links);
        // For now `inertia` holds the μ that bears on each point.
        rows.iter_mut()
            .for_each(|row| (row.inertia, row.is_touching, row.is_held) = (0.0, false, false));
        for (link, row) in self.links.iter().zip(links) {
            row.density = link.density;
            row.span = link.span(&self.points);
            row.rest_length = link.length + link.rate * h + link.surplus_after(h);
            row.compliance = give * link.length * link.length;
            rows[link.ends[0]].inertia += link.density;
        }
        for contact in self.contacts.iter().filter(|contact| contact.force > 0.0) {
            contact.points.iter().for_each(|&point| rows[point].is_touching = true);
        }
        for (point, row) in self.points.iter().zip(rows.iter_mut()) {
            let mut drag = point.mass * outside.damping;
            if outside.air_drag > 0.0 {
                drag +=
                    outside.air_drag * point.exposure * (point.velocity - outside.wind).length();
            }
            // At θ = ½, a point that friction or tension holds still would reverse its velocity
            // for ever.
            let tightness = row.inertia * h * h;
            let whole = tightness + 20.0 * point.mass;
            let is_implicit = row.is_touching || weight == 1.0;
            row.per_weight =
                if is_implicit { 1.0 } else { whole / (0.5 * whole + (weight - 0.5) * tightness) };
            let inertia = row.per_weight * per_second * per_second;
            row.shift = point.velocity * h;
            row.inertia = point.mass * inertia + drag * per_second;
            row.load = (row.shift * inertia + outside.gravity) * point.mass + outside.wind * drag;
        }
        for pin in &self.pins {
            let row = &mut rows[pin.point];
            (row.is_held, row.shift) = (true, (pin.goal - self.points[pin.point].position) * part);
        }
        self.find_turn(h, weight);
        sweep::predict(&mut self.work, weight);
    }

    /// Finds r, from the rigid turn that best fits the taut links' motion.
    fn find_turn(&mut self, h: f64, weight: f64) {
        let (mut spin, mut total) = (Matrix::ZERO, 1e-100);
        for (link, row) in self.links.iter().zip(&self.work.links) {
            let ([a, b], pull) = (link.ends, row.span * row.density);
            spin = spin + Matrix::outer(self.points[b].velocity - self.points[a].velocity, pull);
            total += row.span.dot(pull);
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
        self.work.links.iter_mut().for_each(|row| row.turned = turn.apply(row.span));
    }

    /// Decides which links are taut, writes the equations for the next correction, and returns
    /// how far the present answer is from right, in metres.
    fn linearise(&mut self, weight: f64, is_first: bool) -> f64 {
        let (rows, mut error) = (self.work.points.as_mut_slice(), 0.0);
        rows.iter_mut().for_each(|row| row.force = row.load - row.shift * row.inertia);
        for (link, row) in self.links.iter().zip(&mut self.work.links) {
            let [a, b] = link.ends;
            let change = rows[b].shift - rows[a].shift;
            let span = row.span + change;
            let length = span.length();
            let excess = length - row.rest_length - row.compliance * row.density;
            if link.is_cut {
                row.is_taut = false;
            } else if is_first {
                // A link at full length starts taut, or a pull would travel one link a sweep.
                row.is_taut = row.density > 0.0 || excess > -1e-6 * row.rest_length;
            } else if !row.is_taut {
                row.is_taut = excess > 0.0;
                error += excess.max(0.0);
            } else if row.density < 0.0 {
                error -= row.density * length / rows[a].inertia.min(rows[b].inertia);
                (row.is_taut, row.density) = (false, 0.0);
            } else {
                error += excess.abs();
            }
            row.excess = excess;
            row.along = span * (1.0 / (length + 1e-100));
            row.arm = row.span - row.turned + change * weight;
            row.sideways = weight * row.density;
            // A NaN must show in the error, whichever branch was taken.
            error += 0.0 * excess;
            rows[a].force += row.arm * row.density;
            rows[b].force -= row.arm * row.density;
        }
        error + self.press(is_first)
    }

    /// Moves the rope by the shifts that were found.
    pub(super) fn commit(&mut self, step: Step) {
        let (rows, per_second) = (&self.work.points, 1.0 / step.duration);
        for (point, row) in self.points.iter_mut().zip(rows) {
            let mean = row.shift * per_second;
            point.position += row.shift;
            point.velocity = match row.is_held {
                true => mean,
                false => point.velocity.towards(mean, row.per_weight).at_most(LARGEST),
            };
        }
        let mut lost = 0.0;
        for (link, row) in self.links.iter_mut().zip(&self.work.links) {
            let change = rows[link.ends[1]].shift - rows[link.ends[0]].shift;
            lost += row.density * change.dot(row.arm - row.span - change * 0.5);
            link.density = row.density;
            link.pull += row.arm * (row.density * step.share);
            link.surplus = link.surplus_after(step.duration);
            link.is_shortening &= link.surplus > 0.0;
            link.length += link.rate * step.duration;
        }
        // A gain is a debt, which the next steps pay by sparing less.
        self.loss = self.loss.min(0.0) + lost - self.commit_contacts();
        self.surroundings.advance(step.part);
        self.calm(step);
        self.keep_contacts(step);
    }

    /// Removes the velocity along taut links and into pressed contacts, which would otherwise
    /// change sign every step. It is the step's own equation, asked for no change in length.
    fn calm(&mut self, step: Step) {
        let scale = step.weight * step.duration;
        let inertia = 1.0 / (scale * step.duration);
        for (point, row) in self.points.iter().zip(&mut self.work.points) {
            (row.inertia, row.force) = (point.mass * inertia, Vector::ZERO);
        }
        for (link, row) in self.links.iter().zip(&mut self.work.links) {
            let parting = self.points[link.ends[1]].velocity - self.points[link.ends[0]].velocity;
            row.excess = (row.along.dot(parting) - link.rate) * scale;
            row.arm = row.along * row.rest_length;
            row.sideways *= STEADYING;
        }
        self.calm_contacts(step);
        sweep::solve(&mut self.work);
        while self.break_overloaded(|row| row.tightened * step.share) {
            sweep::solve(&mut self.work);
        }
        if !(self.work.points[0].moved.is_finite() && self.work.links[0].tightened.is_finite()) {
            return self.work.contacts.clear();
        }
        let per_scale = 1.0 / scale;
        for (point, row) in self.points.iter_mut().zip(&self.work.points) {
            point.velocity = (point.velocity + row.moved * per_scale).at_most(LARGEST);
        }
        for (link, row) in self.links.iter_mut().zip(&self.work.links) {
            link.pull += row.arm * (row.tightened * step.share);
        }
    }
}
