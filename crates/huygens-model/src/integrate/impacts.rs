//! Impacts, from the first to those that end in lasting contact.

use super::contact::{Basis, Contact, DRIFT, STILL, dot};
use super::jumps::Jump;
use super::{Integrator, fault};
use crate::graph::Variable;
use crate::{Error, Role};

/// How many times their rounding errors the gaps in a corner may be, for a body to be in it.
const CORNER: f64 = 1e3;
/// After so many impacts at one moment, the bodies are taken to have run together.
const MOST_IMPACTS: usize = 2000;

impl Integrator {
    /// Takes each impact that is due, the fastest in the kinetic metric first, and then lets go of
    /// what has been knocked loose. Says whether there was any.
    pub(super) fn collide(&mut self) -> Result<bool, Error> {
        if !self.system.has_restraints() {
            return Ok(false);
        }
        let (constraints, mut contacts, mut struck) =
            (self.constraints(), self.contacts(), Vec::new());
        let basis = Basis::of(contacts.iter().filter(|it| constraints.contains(&it.surface)));
        for contact in &contacts {
            let least = self.least_speed(self.instant.touch(contact.surface).pressure) / STILL;
            self.instant.vigour =
                self.instant.vigour.max(least * least / dot(&contact.normal, &contact.direction));
        }
        for count in 0..=MOST_IMPACTS {
            let touches = |it: &Contact| {
                let reach = if self.is_held(it) { DRIFT * it.noise } else { 4.0 * it.noise };
                self.instant.touch(it.surface).is_on_surface
                    || it.gap <= reach + it.speed.abs() * self.moment()
            };
            let closes = |it: &&Contact| {
                self.is_limit(it)
                    && it.speed * self.unit() < 0.0
                    && it.moves(self.instant.vigour)
                    && touches(it)
            };
            let energy =
                |it: &Contact| Some(0.5 * it.speed * it.speed / basis.reduce(it)?.mobility);
            let fastest = contacts
                .iter()
                .rev()
                .filter(closes)
                .filter_map(|it| Some((it, energy(it)?)))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((contact @ &Contact { surface, bounce, gap, .. }, energy)) = fastest else {
                break;
            };
            // What rounding leaves of the gap would outlast the bounces, and be taken for their height.
            if let Some(row) =
                basis.reduce(contact).filter(|_| gap != 0.0 && !self.is_held(contact))
            {
                for (index, part) in row.direction.iter().enumerate().filter(|it| *it.1 != 0.0) {
                    let place = Variable::Position(index);
                    self.set(place, self.packs[0].input(place, 0) - gap * (part / row.mobility));
                }
            }
            let last = self.last_impact(contact, &contacts, &constraints);
            let kept = if last.is_some() { 0.0 } else { bounce * bounce };
            let jump = last.map_or_else(
                || Jump::Impact([&constraints[..], &[surface]].concat()),
                Jump::Projection,
            );
            if count == MOST_IMPACTS {
                self.run_together(&struck)?;
            } else if self.leap(jump) {
                self.dissipated += energy * (1.0 - kept);
                self.instant.touch_mut(surface).is_on_surface = true;
                if contact.moves(self.most_vigour) {
                    self.record(self.surface(surface).line);
                }
            } else {
                return Err(fault::singular(self.start()));
            }
            struck.extend((!struck.contains(&surface)).then_some(surface));
            contacts = self.contacts();
        }
        for contact in contacts.iter().filter(|it| !constraints.contains(&it.surface)) {
            let has_parted = self.is_limit(contact)
                && contact.gap > DRIFT * contact.noise
                && !self.instant.touch(contact.surface).is_on_surface;
            if self.is_held(contact) && (has_parted || contact.moves(self.instant.vigour)) {
                let is_limit = self.is_limit(contact);
                self.release(contact.surface, if is_limit { 1.0 } else { contact.speed.signum() });
                let (is_idle, touch) =
                    (!contact.moves(self.most_vigour), self.instant.touch_mut(contact.surface));
                (touch.is_on_surface, touch.is_idle) = (is_limit && !has_parted, is_idle);
            }
        }
        if !struck.is_empty() {
            self.unsettle();
        }
        Ok(!struck.is_empty())
    }

    /// The surfaces to stop on, if a bounce would be lower than the rounding in its gap, which could
    /// feed it for ever. In a corner those are all the limits that meet there.
    fn last_impact(
        &self,
        struck: &Contact,
        contacts: &[Contact],
        constraints: &[usize],
    ) -> Option<Vec<usize>> {
        let pressure = self.instant.touch(struck.surface).pressure;
        // A flight that the time cannot resolve is such a rounding too.
        let blur = 0.5 * pressure * self.least_speed(1.0) * self.least_speed(1.0);
        let least = 2.0 * pressure * (struck.noise + blur);
        let is_slow = |it: &Contact, times: f64| it.speed * it.speed < times * least;
        if pressure <= 0.0 || !is_slow(struck, CORNER) {
            return None;
        }
        let meets = |it: &&Contact| {
            self.is_limit(it)
                && it.surface != struck.surface
                && it.gap <= CORNER * (it.noise + blur)
                && is_slow(it, CORNER)
        };
        let (mut basis, fixed) =
            (Basis::default(), contacts.iter().filter(|it| constraints.contains(&it.surface)));
        let mut held = Vec::from_iter(
            fixed
                .chain(contacts.iter().filter(meets))
                .filter(|it| basis.push(it).is_some())
                .map(|it| it.surface),
        );
        let share = basis.reduce(struck).map_or(0.0, |it| it.mobility)
            / dot(&struck.normal, &struck.direction);
        let is_corner = held.len() > constraints.len() && is_slow(struck, CORNER * share);
        held.truncate(if is_corner { held.len() } else { constraints.len() });
        held.push(struck.surface);
        (is_corner || is_slow(struck, 1.0)).then_some(held)
    }

    /// The end of an endless run of impacts among some limits: none of them moves.
    fn run_together(&mut self, struck: &[usize]) -> Result<(), Error> {
        let (contacts, before) = self.system.contacts(&self.packs[0].inputs(0));
        let (constraints, mut basis) = (self.constraints(), Basis::default());
        let find = |surface: &usize| contacts.iter().find(|it| it.surface == *surface);
        let held =
            constraints.iter().chain(struck).filter_map(find).filter(|it| basis.push(it).is_some());
        self.jump(Jump::Projection(held.map(|it| it.surface).collect()));
        let (contacts, after) = self.system.contacts(&self.packs[0].inputs(0));
        self.dissipated += 0.5 * (before - after);
        let closes =
            |it: &&Contact| it.speed * self.unit() < 0.0 && it.moves(1e6 * self.instant.vigour);
        match contacts.iter().filter(|it| struck.contains(&it.surface)).find(closes) {
            Some(it) => Err(fault::crushed(self.start(), self.surface(it.surface).line)),
            None => Ok(()),
        }
    }

    /// Lets go of each switch that the motion slid along, and forgets having been on any, after a jump.
    pub(super) fn unsettle(&mut self) {
        let switches = self
            .system
            .motion
            .surfaces
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1.role, Role::Switch { .. }));
        for surface in Vec::from_iter(switches.map(|it| it.0)) {
            if self.regime().held.contains(&surface) {
                self.release(surface, 0.0);
            }
            self.instant.touch_mut(surface).is_on_surface = false;
        }
    }
}
