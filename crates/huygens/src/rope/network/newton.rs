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
//! free to move. A link that pushes has φ = ½ too, since any more would give energy.

use super::{Kind, Level, Link, Network, sweep};
use crate::math::{self, matrix::Matrix, vector::Vector};
use crate::rope::bounds::LARGEST;

/// Flapping draws its energy from the swing, so r is enlarged to put back this share of the last
/// step's loss, though by no more than this many times itself.
const REFUND: f64 = 0.9;
const MOST_REFUND: f64 = 6.0;
/// The share of a link's sideways stiffness that `calm` uses. With none, it would whip a nearly
/// straight rope sideways; with all, it could add energy.
pub const STEADYING: f64 = 0.03;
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

/// 1/θ for a mass that is held by a stiffness, given times h². At θ = ½, one that is held still would
/// reverse its velocity for ever.
#[inline]
pub fn per_weight(weight: f64, tightness: f64, mass: f64) -> f64 {
    let whole = tightness + 20.0 * mass;
    if weight == 1.0 { 1.0 } else { whole / (0.5 * whole + (weight - 0.5) * tightness) }
}

impl<const N: usize> Link<N> {
    #[inline]
    fn weight(&self, weight: f64) -> f64 {
        if self.density < 0.0 { 0.5 } else { weight }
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
        let mut tolerance = self.length * if self.is_single() { 1e-10 } else { TOLERANCE };
        self.linearise(step, true);
        for sweep in 0..most {
            self.sweeps += 1;
            self.solve();
            self.work.points.iter_mut().for_each(|row| row.shift += row.moved);
            self.work.links.iter_mut().for_each(|row| row.density += row.tightened);
            // Everything before a failure in the sweep depends on it, so the first point tells.
            if !self.work.points[0].shift.is_finite() {
                break;
            }
            self.correct_rigging();
            self.correct_contacts();
            self.search(step, level, sweep + 1);
            let error = self.linearise(step, false);

            if is_last_try && sweep >= most / 2 {
                tolerance = (2.0 * tolerance).max(TOLERANCE * self.length);
            }
            if error <= tolerance && (self.rigging.is_none() || self.was_correction_small()) {
                return true;
            }
            if !error.is_finite() {
                break;
            }
        }
        false
    }

    pub(super) fn is_single(&self) -> bool {
        self.links.len() == 1 && self.rigging.bends.is_empty()
    }

    /// The error is in lengths alone, and a long correction can meet those with the forces still wrong.
    fn was_correction_small(&self) -> bool {
        let most = 0.02 * self.length;
        self.work.points.iter().all(|row| row.moved.squared() < most * most)
    }

    fn solve(&mut self) {
        if self.rigging.is_none() { sweep::solve(&mut self.work) } else { self.solve_rigged() }
    }

    /// Starts from every point coasting, and every link pulling as it last did.
    pub(super) fn guess(&mut self, step: Step) {
        let Step { duration: h, weight, part, .. } = step;
        let (give, per_second, outside) = (self.give(), 1.0 / h, self.conditions);
        let (rows, links) = (&mut self.work.points, &mut self.work.links);
        // For now `inertia` holds the μ that bears on each point.
        rows.iter_mut()
            .for_each(|row| (row.inertia, row.is_touching, row.is_held) = (0.0, false, false));
        for (link, row) in self.links.iter().zip(links) {
            row.begin(link, give, h);
            row.span = link.span(&self.points);
            rows[link.ends[0]].inertia += link.density.abs();
        }
        if self.rigging.is_branched {
            self.links.iter().for_each(|link| rows[link.ends[1]].inertia += link.density.abs());
        }
        for bend in &self.rigging.bends {
            let Link { ends, length, .. } = self.links[bend.after];
            ends.iter()
                .for_each(|&it| rows[it].inertia += bend.spring(&self.links) / (length * length));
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
            row.per_weight = if row.is_touching {
                1.0
            } else {
                per_weight(weight, row.inertia * h * h, point.mass)
            };
            let inertia = row.per_weight * per_second * per_second;
            row.shift = point.velocity * h;
            row.inertia = point.mass * inertia + drag * per_second;
            row.load = (row.shift * inertia + outside.gravity) * point.mass + outside.wind * drag;
        }
        for pin in &self.pins {
            let row = &mut rows[pin.point];
            (row.is_held, row.shift) = (true, (pin.goal - self.points[pin.point].position) * part);
            row.per_weight = 1.0;
        }
        self.find_turn(h, weight);
        if self.rigging.is_none() {
            sweep::predict(&mut self.work, weight);
        } else {
            self.guess_rigging(step);
            self.predict_rigged(step);
        }
    }

    /// As [`sweep::predict`], for any network.
    fn predict_rigged(&mut self, step: Step) {
        self.work.contacts.clear();
        self.linearise(step, true);
        if self.rigging.bends.is_empty() {
            self.solve_isotropic();
        } else {
            self.work.links.iter_mut().for_each(|row| row.is_taut = false);
            // For this solve, what touches is held.
            self.work.points.iter_mut().for_each(|row| {
                (row.is_stale, row.is_held) = (row.is_held, row.is_held || row.is_touching);
            });
            self.solve_rigged();
            self.work.points.iter_mut().for_each(|row| row.is_held = row.is_stale);
        }
        self.work.points.iter_mut().for_each(|row| row.shift += row.moved);
    }

    /// Finds r, from the rigid turn that best fits the taut links' motion.
    fn find_turn(&mut self, h: f64, weight: f64) {
        let (mut spin, mut total) = (Matrix::ZERO, 1e-100);
        for (link, row) in self.links.iter().zip(&self.work.links) {
            let ([a, b], pull) = (link.ends, row.span * row.density.max(0.0));
            spin = spin + Matrix::outer(self.points[b].velocity - self.points[a].velocity, pull);
            total += row.span.dot(pull);
        }
        let turn = spin.antisymmetric() * (h / total);
        let squared_angle = 0.5 * turn.squared();
        // A turn too quick to follow, or in a step that has had to be cut short, gets no favour.
        let favour = if squared_angle < 0.25 && weight < 1.0 {
            let spared = (weight - 0.5) * total * squared_angle;
            // What a net loses does not come from a swing, nor what is shaken in by an engine.
            let most = if self.rigging.is_laden() { 0.0 } else { MOST_REFUND };
            let refund = (REFUND * self.loss / (spared + 1e-100)).clamp(-1.0, most);
            (weight - 0.5) * (1.0 + refund)
        } else {
            0.0
        };
        let turn = turn * favour;
        for row in &mut self.work.links {
            row.turned = if row.density < 0.0 { Vector::ZERO } else { turn.apply(row.span) };
        }
    }

    /// Decides which links are taut, writes the equations for the next correction, and returns
    /// how far the present answer is from right, in metres.
    fn linearise(&mut self, step: Step, is_first: bool) -> f64 {
        let (rows, mut error) = (self.work.points.as_mut_slice(), 0.0);
        rows.iter_mut().for_each(|row| row.force = row.load - row.shift * row.inertia);
        for pulley in &mut self.rigging.pulleys {
            error += pulley.share_tension(
                (&self.links, &mut self.work.links),
                rows,
                step.weight,
                is_first,
            );
        }
        let mut squares = error * error;
        for (link, row) in self.links.iter().zip(&mut self.work.links) {
            let ([a, b], weight) = (link.ends, link.weight(step.weight));
            let change = rows[b].shift - rows[a].shift;
            let span = row.span + change;
            // Points that a stop should keep apart must not pass through each other.
            let is_through = link.kind == Kind::Stop && span.dot(row.span) < 0.0;
            let length = if is_through { -span.length() } else { span.length() };
            let own = row.judge(link, length, rows[a].inertia.min(rows[b].inertia), is_first);
            (error, squares) = (error + own, squares + own * own);
            row.along = span * (1.0 / (length + 1e-100));
            row.arm = row.span - row.turned + change * weight;
            // The negative stiffness of a push is left out, as in Eyre's convex splitting (1998).
            row.sideways = weight * row.density.max(0.0);
            // A NaN must show in the error, whichever branch was taken.
            error += 0.0 * row.excess;
            rows[a].force += row.arm * row.density;
            rows[b].force -= row.arm * row.density;
        }
        // The errors of one rope's links add up, but not those of a net's cords.
        if self.rigging.is_branched {
            error = math::sqrt(squares) + 0.0 * error;
        }
        if !self.rigging.is_none() {
            error += self.linearise_rigging(step);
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
            if link.kind != Kind::Span {
                lost += row.density * change.dot(row.arm - row.span - change * 0.5);
            }
            link.density = row.density;
            link.pull += row.arm * (row.density * step.share);
            link.run_on(step.duration);
        }
        self.commit_rigging(step);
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
        self.calm_rigging(scale, inertia);
        self.calm_contacts(step);
        self.solve();
        while self.break_overloaded(0.0, |row| row.tightened * step.share) {
            self.solve();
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
        self.keep_calm_rigging(scale, step.duration);
    }
}
