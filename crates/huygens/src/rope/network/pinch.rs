//! Letting a rope through what would otherwise crush it, or stretch it without limit.

use core::ops::Range;

use super::contact::{Contact, Trial};
use super::{Network, STIFFNESS};
use crate::math::vector::Vector;

/// The cosine between the normals of two walls that meet at 60°. A tighter wedge would jam on a rope,
/// or shoot it out.
const WEDGE: f64 = -0.5;
/// The strain of a usual rope at which a collider that pushes it gives up, if the tension is also
/// enough to accelerate all of it at this many m/s².
const MOST_STRAIN: f64 = 0.005;
const MOST_ACCELERATION: f64 = 1e3;

impl<const N: usize> Contact<N> {
    /// How far it would push the rope in this step, by its own motion or from the rope being inside.
    fn advance(&self) -> f64 {
        self.normal.dot(self.within_step.surface_shift) + self.within_step.depth
    }

    fn waive(&mut self) {
        (self.is_waived, self.force) = (true, 0.0);
        self.within_step =
            Trial { gap: self.within_step.gap, depth: self.within_step.depth, ..Trial::NONE };
    }
}

impl<const N: usize> Network<N> {
    pub(super) fn waive_pinches(&mut self) {
        let is_active = |it: &Contact<N>| {
            it.is_waived
                || it.within_step.depth > 0.0
                || it.within_step.surface_shift != Vector::ZERO
        };
        if !self.work.contacts.iter().any(is_active) {
            return;
        }
        let most =
            (MOST_STRAIN * STIFFNESS.min(1e8 * self.mass)).max(MOST_ACCELERATION * self.mass);
        let small = 1e-3 * self.spacing;
        let (contacts, rows) = (&mut self.work.contacts, &self.work.points);
        // Both ways, so that a waiver spreads along the rope from either side.
        for index in (0..self.links.len()).chain((0..self.links.len()).rev()) {
            let link = &self.links[index];
            let at = |site| {
                contacts.partition_point(|it| it.site < site)
                    ..contacts.partition_point(|it| it.site <= site)
            };
            let nearby: [Range<usize>; 3] =
                [2 * link.ends[0], 2 * index + 1, 2 * link.ends[1]].map(at);
            let is_overloaded = link.density * link.length > most;
            for own in nearby.clone().into_iter().flatten() {
                let contact = &contacts[own];
                if contact.is_waived || contact.advance() <= 0.0 || contact.gap(rows) > small {
                    continue;
                }
                let is_cause = |other: &Contact<N>| match other.is_waived {
                    // It is tied to a part that is inside already.
                    true => {
                        other.collider == contact.collider
                            && other.gap(rows) < -small
                            && (contact.within_step.depth > 0.0 || contact.site % 2 == 1)
                    }
                    false => {
                        contact.normal.dot(other.normal) < WEDGE
                            && other.gap(rows) <= small
                            && contact.advance() >= other.advance()
                            && contact.advance() + other.advance() > small
                    }
                };
                if is_overloaded
                    || nearby.clone().into_iter().flatten().any(|it| is_cause(&contacts[it]))
                {
                    contacts[own].waive();
                }
            }
        }
    }
}
