//! Where a rope touches a collider.
//!
//! A contact is a stiff spring, inside the same solve as the links, so it bears any tension that
//! they do. Like a link, it measures its gap at the end of the step, and pushes along its normal as
//! that was at φ of the way through: a discrete gradient (Gonzalez, 1996). A rope that runs round a
//! smooth peg then feels no force along itself. With the normal at the end it would gain speed.

use super::Network;
use super::newton::Step;
use super::rows::PointRow;
use crate::math::{matrix::Matrix, vector::Vector};
use crate::rope::level::ColliderId;
use crate::snapshot::fields;

/// A contact's penalty stiffness, over the inertia of what it stops and over the μ that it bears.
/// Any stiffer, and neighbouring contacts would fight over rounding errors.
const PENALTY_BY_INERTIA: f64 = 1e3;
const PENALTY_BY_DENSITY: f64 = 50.0;

#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    /// Twice the number of its point, or one more than twice that of its link.
    pub site: usize,
    pub collider: ColliderId,
    /// A link's ends, or one point twice; and how far between them it is.
    pub points: [usize; 2],
    pub share: f64,
    pub normal: Vector<N>,
    /// The force along the normal, and the whole force with friction.
    pub force: f64,
    pub push: Vector<N>,
    /// Whether the rope is being let through, until it is clear.
    pub is_waived: bool,
    pub within_step: Trial<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Trial<const N: usize> {
    /// The coefficient of friction, and the radius of the rope and the collider together.
    pub friction: f64,
    pub radius: f64,
    /// The gap at the end of the step, if the rope stays where it is.
    pub gap: f64,
    /// How deep inside it began, beyond what one step can mend.
    pub depth: f64,
    /// How far the surface moves.
    pub surface_shift: Vector<N>,
    /// The normal and the share that the step began with, and those at φ.
    pub began: Option<(Vector<N>, f64)>,
    pub arm: Vector<N>,
    pub arm_share: f64,
    pub is_pressed: bool,
    /// How often it has been let go.
    pub releases: u8,
    /// Coulomb's force, as a drag that has that size at the expected slip.
    pub grip: f64,
    /// The stiffness along the normal, while it is pressed.
    pub penalty: f64,
    /// A link that turns on a round surface shifts its contact, which turns it back. This is the
    /// stiffness of that, and the change in the link that `share` already allows for.
    pub rolling: f64,
    pub turned: Vector<N>,
}

fields!([const N: usize] Contact<N> {
    site, collider, points, share, normal, force, push, is_waived; within_step: Trial::NONE
});

impl<const N: usize> Trial<N> {
    pub const NONE: Self = Self {
        friction: 0.0,
        radius: 0.0,
        gap: 0.0,
        depth: 0.0,
        surface_shift: Vector::ZERO,
        began: None,
        arm: Vector::ZERO,
        arm_share: 0.0,
        is_pressed: false,
        releases: 0,
        grip: 0.0,
        penalty: 0.0,
        rolling: 0.0,
        turned: Vector::ZERO,
    };
}

impl<const N: usize> Contact<N> {
    #[inline]
    pub fn is_engaged(&self) -> bool {
        self.within_step.is_pressed || self.within_step.grip > 0.0
    }

    /// How the force on one of its points falls as one of them moves.
    #[inline(always)]
    pub fn stiffness(&self, pushed: usize, moving: usize) -> Matrix<N> {
        let Trial { arm, arm_share, is_pressed, penalty, grip, rolling, .. } = self.within_step;
        let part = |end: usize, share: f64| if end == 0 { 1.0 - share } else { share };
        let penalty = if is_pressed { penalty * part(pushed, arm_share) } else { 0.0 };
        let (grip, reach) = (grip * part(pushed, self.share), part(moving, self.share));
        Matrix::outer(arm * penalty - self.normal * grip, self.normal * reach)
            + Matrix::diagonal(grip * reach + if pushed == moving { rolling } else { -rolling })
    }

    /// A quantity of its points, read where it touches.
    #[inline]
    pub fn read<T>(&self, points: &[T], read: impl Fn(&T) -> Vector<N>) -> Vector<N> {
        read(&points[self.points[0]]).towards(read(&points[self.points[1]]), self.share)
    }

    /// The gap that the shifts being tried would leave.
    pub fn gap(&self, rows: &[PointRow<N>]) -> f64 {
        self.within_step.gap + self.normal.dot(self.read(rows, |row| row.shift))
    }

    fn friction(&self, slip: Vector<N>) -> Vector<N> {
        slip.across(self.normal) * -self.within_step.grip
    }

    fn apply(&self, rows: &mut [PointRow<N>], force: Vector<N>, share: f64) {
        rows[self.points[0]].force += force * (1.0 - share);
        rows[self.points[1]].force += force * share;
    }
}

impl<const N: usize> Network<N> {
    /// Makes contacts stiff enough for the tensions being tried, and returns whether they were not.
    fn stiffen(&mut self, may_relax: bool) -> bool {
        let needed = self.work.links.iter().fold(0.0, |most, link| link.density.max(most));
        // The wide band keeps the stiffness, and so the depth of a resting rope, steady.
        if needed <= self.peak_density && !(may_relax && needed < self.peak_density / 16.0) {
            return false;
        }
        let added = PENALTY_BY_DENSITY * (4.0 * needed - self.peak_density);
        self.peak_density = 4.0 * needed;
        let mut trials = self.work.contacts.iter().map(|contact| &contact.within_step);
        trials.any(|trial| trial.is_pressed && added > trial.penalty)
    }

    /// Takes in the forces that a solve has found.
    pub(super) fn correct_contacts(&mut self) {
        for contact in self.work.contacts.iter_mut().filter(|it| it.within_step.is_pressed) {
            contact.force = -contact.within_step.penalty * contact.gap(&self.work.points);
        }
    }

    /// Decides which contacts are pressed, adds their forces to the equations, and returns how far
    /// they are from right, in metres.
    pub(super) fn press(&mut self, is_first: bool) -> f64 {
        if self.work.contacts.is_empty() {
            return 0.0;
        }
        let mut error = if self.stiffen(is_first) { self.length } else { 0.0 };
        let rows = &mut self.work.points;
        for contact in self.work.contacts.iter_mut().filter(|contact| !contact.is_waived) {
            let ([near, far], gap) = (contact.points, contact.gap(rows));
            let (trial, inertia) =
                (&mut contact.within_step, rows[near].inertia.max(rows[far].inertia));
            trial.penalty = PENALTY_BY_INERTIA * inertia + PENALTY_BY_DENSITY * self.peak_density;
            if is_first {
                trial.is_pressed = contact.force > 0.0 || gap < 0.0;
            } else if !trial.is_pressed {
                trial.is_pressed = gap < 0.0;
                error -= gap.min(0.0);
            } else if contact.force < 0.0 && trial.releases < 2 {
                // One that has been let go twice stays pressed, or neighbours could take turns.
                error -= contact.force
                    / (inertia + self.work.links[near.min(self.links.len() - 1)].sideways);
                (trial.is_pressed, trial.releases, contact.force) =
                    (false, trial.releases + 1, 0.0);
            } else {
                error += (gap + contact.force / trial.penalty).abs();
            }
            let trial = *trial;
            if trial.is_pressed {
                contact.apply(rows, trial.arm * (-trial.penalty * gap), trial.arm_share);
            }
            if contact.is_engaged() {
                let slip = contact.read(rows, |row| row.shift) - trial.surface_shift;
                contact.apply(rows, contact.friction(slip), contact.share);
                let righting = (rows[far].shift - rows[near].shift - trial.turned) * trial.rolling;
                rows[near].force += righting;
                rows[far].force -= righting;
            }
        }
        error
    }

    /// Settles each contact's force for the step, and returns the work that φ had them do.
    pub(super) fn commit_contacts(&mut self) -> f64 {
        let (rows, mut work) = (&self.work.points, 0.0);
        for contact in self.work.contacts.iter_mut() {
            let trial = contact.within_step;
            let slip = contact.read(rows, |row| row.shift) - trial.surface_shift;
            contact.push = trial.arm * contact.force + contact.friction(slip);
            contact.force = contact.force.max(0.0);
            if trial.began.is_some() {
                let [near, far] = contact.points.map(|point| rows[point].shift);
                let moved = near.towards(far, trial.arm_share) - trial.surface_shift;
                work += contact.force * trial.arm.dot(moved).max(0.0);
            }
        }
        work
    }

    /// Asks pressed contacts for no speed along their normals, as `calm` does of the links.
    pub(super) fn calm_contacts(&mut self, step: Step) {
        for contact in self.work.contacts.iter_mut().filter(|it| it.within_step.is_pressed) {
            (contact.within_step.arm, contact.within_step.arm_share) =
                (contact.normal, contact.share);
            let force = contact.normal * -contact.opening(&self.points, step);
            contact.apply(&mut self.work.points, force, contact.share);
        }
    }

    /// Ends the step's contacts, once it is calm, and tells the colliders of them.
    pub(super) fn keep_contacts(&mut self, step: Step) {
        for contact in self.work.contacts.iter_mut().filter(|contact| contact.is_engaged()) {
            // The velocities have been corrected, so what is left of the opening is the answer.
            let stopping = contact.normal * -contact.opening(&self.points, step);
            let moved = contact.read(&self.work.points, |row| row.moved);
            contact.push += stopping + contact.friction(moved);
        }
        core::mem::swap(&mut self.contacts, &mut self.work.contacts);
        self.bear_on_colliders(step.duration);
    }

    pub(super) fn bear_on_colliders(&mut self, duration: f64) {
        for contact in self.contacts.iter().filter(|contact| contact.push != Vector::ZERO) {
            let at = contact.read(&self.points, |point| point.position);
            self.surroundings.push(contact.collider, contact.push * -duration, at);
        }
    }

    /// Whether any collider bore on it in the last step.
    pub(super) fn is_touching(&self) -> bool {
        self.contacts.iter().any(|contact| contact.force > 0.0)
    }
}

impl<const N: usize> Contact<N> {
    /// The penalty's force on the speed at which it opens.
    fn opening(&self, points: &[super::Point<N>], step: Step) -> f64 {
        let Trial { is_pressed, penalty, surface_shift, .. } = self.within_step;
        let parting = self.read(points, |point| point.velocity) * step.duration - surface_shift;
        if is_pressed { penalty * step.weight * self.normal.dot(parting) } else { 0.0 }
    }
}
