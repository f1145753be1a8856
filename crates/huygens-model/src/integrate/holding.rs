//! Choosing which restraints are held, when some repeat others.

use super::contact::{Basis, Contact, DRIFT, dot};
use super::events::Pending;
use super::jumps::Jump;
use super::regime::Kind;
use super::{Integrator, fault};
use crate::graph::Variable;
use crate::{Error, Role};

impl Integrator {
    /// Makes the constraints hold again after a `when` line, and refuses a state beyond a limit.
    pub(super) fn reseat(&mut self) -> Result<(), Error> {
        self.unsettle();
        let constraints = self.constraints();
        if !constraints.is_empty() {
            let mut inputs = self.packs[0].inputs(0);
            self.system.settle_places(&mut inputs, false)?;
            (0..self.layout().coordinates)
                .for_each(|i| self.set(Variable::Position(i), inputs[1 + i]));
            self.jump(Jump::Projection(constraints));
        }
        let contacts = if self.system.has_restraints() { self.contacts() } else { Vec::new() };
        let is_beyond = |it: &&Contact| {
            self.is_limit(it) && it.gap < -DRIFT * it.noise - 4.0 * it.speed.abs() * self.moment()
        };
        match contacts
            .iter()
            .filter(|it| !self.instant.touch(it.surface).is_on_surface)
            .find(is_beyond)
        {
            Some(it) => Err(fault::beyond_limit(self.start(), self.surface(it.surface).line)),
            None => Ok(()),
        }
    }

    /// The rounding error in a restraint's function, if those that are held already fix it.
    fn is_fixed(&mut self, surface: usize) -> Option<f64> {
        let contacts = if self.regime().held.is_empty() { Vec::new() } else { self.contacts() };
        let basis = Basis::of(contacts.iter().filter(|it| self.is_held(it)));
        contacts
            .iter()
            .find(|it| it.surface == surface && basis.reduce(it).is_none())
            .map(|it| it.noise)
    }

    /// Begins a lasting contact. If other holds fix the limit, they are trusted to keep it, and if
    /// they turn out not to, it takes the place of the other contacts.
    pub(super) fn rest_on(&mut self, surface: usize) {
        if let Some(noise) = self.is_fixed(surface) {
            if self.instant.touch(surface).slack == 0.0 {
                self.instant.touch_mut(surface).slack = DRIFT * noise + f64::MIN_POSITIVE;
                return;
            }
            for other in self.regime().held.clone() {
                if matches!(self.surface(other).role, Role::Limit { .. })
                    && self.is_fixed(surface).is_some()
                {
                    self.release(other, 1.0);
                    self.instant.touch_mut(other).is_on_surface = true;
                }
            }
        }
        if self.is_fixed(surface).is_none() {
            self.hold(surface);
        }
    }

    /// Takes each limit that a start is on, but for rounding, to be just there.
    pub(super) fn note_touches(&mut self) {
        let has_limits = self.regime().watches.iter().any(|it| it.kind == Kind::Gap);
        for contact in if has_limits { self.contacts() } else { Vec::new() } {
            if self.is_limit(&contact) && contact.gap <= 4.0 * contact.noise {
                self.instant.touch_mut(contact.surface).is_on_surface = true;
            }
        }
    }

    /// Looks for a constraint that the others have nearly come to fix, as when a linkage folds flat.
    /// One that repeated them takes its place if it can. Otherwise the motion could go either way.
    pub(super) fn review_constraints(&mut self) {
        let constraints = self.constraints();
        let contacts = if constraints.is_empty() { return } else { self.contacts() };
        self.mobilities.resize(self.system.motion.surfaces.len(), 0.0);
        let mut basis = Basis::default();
        for contact in contacts.iter().filter(|it| constraints.contains(&it.surface)) {
            let (mobility, most) = (
                basis.push(contact).map_or(0.0, |it| it.mobility),
                &mut self.mobilities[contact.surface],
            );
            *most = most.max(mobility);
            let share = mobility / *most;
            if share > 0.02 {
                continue;
            }
            let others = Basis::of(
                contacts.iter().filter(|it| it.surface != contact.surface && self.is_held(it)),
            );
            let is_spare = |it: &&Contact| {
                matches!(self.surface(it.surface).role, Role::Constraint) && !self.is_held(it)
            };
            let is_firmer = |it: &&Contact| {
                others
                    .reduce(it)
                    .is_some_and(|row| row.mobility > 10.0 * share * dot(&it.normal, &it.direction))
            };
            if let Some(spare) =
                contacts.iter().filter(is_spare).find(is_firmer).filter(|_| self.pending.is_none())
            {
                self.release(contact.surface, 0.0);
                return self.hold(spare.surface);
            } else if share < 1e-8 {
                self.pending = Some(Pending::Jam(contact.surface));
            }
        }
    }

    /// Looks again at a constraint that repeated others, now that it has strayed. It is held if they
    /// no longer fix it, and given more leeway if that was only rounding.
    pub(super) fn doubt(&mut self, surface: usize, column: usize) -> Result<(), Error> {
        let soon = self.packs[0]
            .terms(column)
            .skip(1)
            .zip(1..)
            .map(|(term, k)| (term * libm::pow(1e-4, k.into())).abs())
            .sum::<f64>();
        self.project();
        let Some(noise) = self.is_fixed(surface) else {
            self.hold(surface);
            return Ok(());
        };
        let gap = self.system.functions.evaluate(&self.packs[0].inputs(0))[surface].abs();
        let leeway = self.packs[0].input(Variable::Branch(surface), 0);
        if gap > 100.0 * DRIFT * noise && gap > 0.5 * leeway && leeway > 0.0 {
            return Err(fault::contradiction(self.start(), self.surface(surface).line));
        }
        self.set(Variable::Branch(surface), (DRIFT * noise).max(soon).max(2.0 * leeway.max(gap)));
        Ok(())
    }

    /// Friction whose speed other holds fix keeps the force that it has, and is not watched until they change.
    pub(super) fn stick(&mut self, surface: usize, watch: usize) {
        if self.is_fixed(surface).is_none() {
            return self.hold(surface);
        }
        self.packs.iter_mut().for_each(|pack| pack.set_floor(watch, f64::INFINITY));
    }
}
