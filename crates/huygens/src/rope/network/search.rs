//! Finding a step's contacts: points against surfaces, and links against edges.
//!
//! Each is found for the whole path from the start of the step to the end being tried, so nothing
//! tunnels. When Newton's method moves that end, it is found again.

use super::contact::{Contact, Trial};
use super::newton::Step;
use super::surroundings::{Level, Obstacle};
use super::{Kind, Link, Network, Work};
use crate::math::vector::Vector;
use crate::rope::level::Form;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::encounter::{Candidate, ESCAPE_SPEED, Encounter};
use crate::rope::level::pose::Transform;

/// The slip below which friction is viscous, in m/s.
const CREEP_SPEED: f64 = 2e-4;
/// The rest are in link lengths. What is curved more tightly than this meets links as well as
/// points. Points alone lie more quietly on what is wider, and it cannot slip between them.
const NARROW: f64 = 1.5;
/// The least that a rope keeps from an edge. With none, a link would lock on it.
const LEAST_RADIUS: f64 = 0.05;
/// How far a point may move before its contacts are found again.
const DRIFT: f64 = 0.01;

impl<const N: usize> Network<N> {
    /// Finds the contacts of each point that has moved since they were last found. As the `sweeps`
    /// go by it minds less and less, so that Newton's method can finish.
    pub(super) fn search(&mut self, step: Step, level: Level<N>, sweeps: u32) {
        let (length, is_first) = (self.spacing, sweeps == 0);
        let drift = DRIFT * length * f64::from(1 + sweeps.saturating_sub(3));
        if !self.has_level() {
            return self.work.contacts.clear();
        }
        let mut bounds = Aabb::EMPTY;
        for (point, row) in self.points.iter().zip(&mut self.work.points) {
            row.is_stale = is_first || (row.shift - row.searched).squared() > drift * drift;
            if row.is_stale {
                row.searched = row.shift;
                bounds = bounds.with(&Aabb::around([point.position, point.position + row.shift]));
            }
        }
        if bounds.low.0[0] > bounds.high.0[0] {
            return;
        }
        self.surroundings.prepare(&bounds.grown(self.thickest() + length), level, step.part);
        let Work { contacts, earlier_contacts, .. } = &mut self.work;
        core::mem::swap(contacts, earlier_contacts);
        contacts.clear();
        if self.surroundings.obstacles.is_empty() {
            return;
        }
        let list = core::mem::take(if is_first { &mut self.contacts } else { earlier_contacts });
        let mut rest = list.as_slice();
        let is_narrow = |it: &Obstacle<N>| it.solid(level).is_narrow(NARROW * length);
        let meets_links = self.surroundings.obstacles.iter().any(is_narrow);
        for site in 0..2 * self.points.len().max(self.links.len()) {
            let earlier;
            (earlier, rest) = rest.split_at(rest.iter().take_while(|it| it.site == site).count());
            let points = match (site % 2, self.links.get(site / 2)) {
                (0, _) if site / 2 < self.points.len() => [site / 2; 2],
                (1, Some(link @ Link { kind: Kind::Rope | Kind::Rod, is_cut: false, .. }))
                    if meets_links =>
                {
                    link.ends
                }
                _ => continue,
            };
            if points.iter().any(|&point| self.work.points[point].is_stale) {
                self.search_site((site, points), earlier, is_first, step, level);
            } else {
                self.work.contacts.extend_from_slice(earlier);
            }
        }
        *(if is_first { &mut self.contacts } else { &mut self.work.earlier_contacts }) = list;
        self.waive_pinches();
    }

    fn search_site(
        &mut self,
        (site, points): (usize, [usize; 2]),
        earlier: &[Contact<N>],
        is_first: bool,
        step: Step,
        level: Level<N>,
    ) {
        let (length, is_link) = (self.spacing, site % 2 == 1);
        let Work { points: rows, contacts, candidates, .. } = &mut self.work;
        let starts = points.map(|point| self.points[point].position);
        let shifts = points.map(|point| rows[point].shift);
        let path = [starts, [starts[0] + shifts[0], starts[1] + shifts[1]]];
        // What was pressed coasts clear of a convex surface, and is then pulled back to it.
        let is_loaded = earlier.iter().any(|it| it.force > 0.0);
        let margin = 2.0 * DRIFT * length + if is_loaded { 0.5 * shifts[0].length() } else { 0.0 };
        let thickness =
            self.conditions.radius + if is_link { 0.0 } else { self.points[points[0]].radius };
        let reach = thickness.max(LEAST_RADIUS * length) + margin;
        let bounds = Aabb::around([path[0][0], path[0][1], path[1][0], path[1][1]]).grown(reach);
        let (held, first) = (points.map(|point| rows[point].is_held), contacts.len());

        for obstacle in self.surroundings.obstacles.iter().filter(|it| it.bounds.meets(&bounds)) {
            let (solid, [before, after]) = (obstacle.solid(level), &obstacle.during);
            if is_link && (held == [true; 2] || !solid.is_narrow(NARROW * length)) {
                continue;
            }
            let least = if solid.form == Form::Plane { 0.0 } else { LEAST_RADIUS * length };
            let radius = (thickness + solid.form.radius()).max(least);
            let local = |frame: &Transform<N>, [a, b]: [Vector<N>; 2]| {
                let first = frame.to_local(a);
                [first, if is_link { frame.to_local(b) } else { first }]
            };
            let encounter = Encounter {
                solid,
                path: [local(before, path[0]), local(after, path[1])],
                thickness: radius - solid.form.radius(),
                radius,
                margin,
                escape: ESCAPE_SPEED * step.duration,
            };
            candidates.clear();
            if is_link {
                encounter.meet_link(NARROW * length, candidates)
            } else {
                encounter.meet_point(candidates)
            }

            for &Candidate { wall, gap, depth, .. } in candidates.iter() {
                let (normal, share) = (after.axes.apply(wall.normal), wall.share);
                let shift = shifts[0].towards(shifts[1], share);
                let surface = wall.point + wall.normal * radius;
                let surface_shift = match obstacle.is_moving() {
                    true => after.to_world(surface) - before.to_world(surface),
                    false => Vector::ZERO,
                };
                let (gap, turned) = (gap + depth - normal.dot(shift), shifts[1] - shifts[0]);
                contacts.push(Contact {
                    site,
                    collider: obstacle.id,
                    points,
                    share,
                    normal,
                    force: 0.0,
                    push: Vector::ZERO,
                    // A pin wins over a collider.
                    is_waived: held == [true; 2],
                    within_step: Trial {
                        friction: obstacle.collider.friction,
                        radius,
                        gap,
                        depth,
                        surface_shift,
                        arm: normal,
                        arm_share: share,
                        turned,
                        ..Trial::NONE
                    },
                });
            }
        }

        // Where two colliders are flush, the one that it is not yet over hides behind the other.
        let gap = |it: &Contact<N>| it.gap(rows);
        for index in (first..contacts.len()).rev() {
            let own = &contacts[index];
            let hides = |other: &Contact<N>| {
                let (likeness, radius) = (own.normal.dot(other.normal), own.within_step.radius);
                let height = gap(other) + other.within_step.radius - likeness * (gap(own) + radius);
                other.collider != own.collider
                    && !other.is_waived
                    && likeness > 0.0
                    && gap(other) < gap(own)
                    && height < 1e-3 * radius
            };
            if !is_link && contacts[first..].iter().any(hides) {
                contacts.remove(index);
            }
        }

        for old in earlier {
            let heirs = &mut contacts[first..];
            heirs
                .iter_mut()
                .for_each(|it| it.is_waived |= old.is_waived && it.collider == old.collider);
            let likeness = |it: &Contact<N>| {
                it.normal.dot(old.normal) - if it.collider == old.collider { 0.0 } else { 0.9 }
            };
            let heirs = heirs
                .iter_mut()
                .filter(|it| !it.is_waived && it.force == 0.0 && likeness(it) > 0.0);
            let Some(heir) = heirs.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
                continue;
            };
            heir.inherit(old, is_first, step.weight);
            if is_first {
                let slip = (shifts[0].towards(shifts[1], heir.share)
                    - heir.within_step.surface_shift)
                    .across(heir.normal);
                let trial = &mut heir.within_step;
                trial.grip =
                    trial.friction * old.force / slip.length().max(CREEP_SPEED * step.duration);
                trial.rolling =
                    if is_link { old.force * trial.radius / (length * length) } else { 0.0 };
            }
        }
    }
}

impl<const N: usize> Contact<N> {
    /// Carries on from a contact of the last step, or of an earlier search in this one.
    fn inherit(&mut self, old: &Self, is_new_step: bool, weight: f64) {
        let (trial, was) = (&mut self.within_step, old.within_step);
        self.force = old.force;
        if is_new_step {
            trial.began = (old.force > 0.0).then_some((old.normal, old.share));
        } else {
            (trial.began, trial.is_pressed, trial.releases) =
                (was.began, was.is_pressed, was.releases);
            (trial.grip, trial.rolling, trial.penalty) = (was.grip, was.rolling, was.penalty);
        }
        if let Some((normal, share)) = trial.began {
            trial.arm = normal.towards(self.normal, weight);
            trial.arm_share = share + (self.share - share) * weight;
        }
    }
}
