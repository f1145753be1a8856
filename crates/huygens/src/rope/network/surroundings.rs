//! The colliders near a rope, each on its way from one frame's pose to the next.

use super::{Network, Roomy};
use crate::math::vector::Vector;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::pose::{Pose, Transform};
use crate::rope::level::solid::Solid;
use crate::rope::level::{Collider, ColliderId, Colliders, Form};
use crate::snapshot::fields;

/// A collider that one rope has to itself.
#[derive(Clone, Copy, Debug)]
pub struct Own<const N: usize> {
    pub collider: Collider<N>,
    /// Its pose at the start of the frame, and bounds round its move from there.
    from: Pose<N>,
    bounds: Aabb<N>,
}

/// All that a rope can meet.
#[derive(Clone, Copy)]
pub struct Level<'a, const N: usize> {
    pub own: &'a [Own<N>],
    pub shared: &'a Colliders<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Obstacle<const N: usize> {
    pub id: ColliderId,
    /// As it is to be at the end of the frame.
    pub collider: Collider<N>,
    /// Its pose at the start of the frame, and at the end of the last step.
    from: Pose<N>,
    now: Pose<N>,
    /// Its poses at the ends of the step being tried, and its bounds in between.
    next: Pose<N>,
    pub during: [Transform<N>; 2],
    pub bounds: Aabb<N>,
    is_ready: bool,
    impulse: (Vector<N>, Vector<3>),
}

#[derive(Clone, Debug, Default)]
pub struct Surroundings<const N: usize> {
    /// Every collider that meets `region`, in the order of their ids.
    pub obstacles: Roomy<Obstacle<N>>,
    region: Option<Aabb<N>>,
    /// The revision of the shared set at the last frame.
    pub seen: u64,
    /// How far through the frame the present tick ends.
    pub share: f64,
}

fields!([const N: usize] Own<N> { collider, from, bounds });
fields!([const N: usize] Obstacle<N> {
    id, collider, from, now;
    next: Pose::at(Vector::ZERO), during: [Pose::at(Vector::ZERO).transform(); 2], bounds: Aabb::EMPTY,
    is_ready: false, impulse: (Vector::ZERO, Vector::ZERO)
});
fields!([const N: usize] Surroundings<N> { obstacles; region: None, seen: 0, share: 0.0 });

impl<const N: usize> Own<N> {
    pub fn new(collider: Collider<N>, from: Pose<N>) -> Self {
        Self { collider, from, bounds: collider.form.swept(from, collider.pose) }
    }

    pub fn head_for(&mut self, to: Collider<N>) {
        *self = Self::new(to, self.from);
    }

    pub fn end_frame(&mut self) {
        self.from = self.collider.pose;
    }

    fn id(index: usize) -> ColliderId {
        ColliderId(index as u32 | ColliderId::OWN)
    }
}

impl<const N: usize> Obstacle<N> {
    pub fn is_moving(&self) -> bool {
        self.now != self.next
    }

    pub fn solid<'a>(&self, level: Level<'a, N>) -> Solid<'a, N> {
        let form = self.collider.form;
        let entry = matches!(form, Form::Faceted(_)).then(|| level.shared.entry(self.id)).flatten();
        Solid { form, facets: entry.and_then(|it| it.shape.facets.as_deref()) }
    }
}

impl<const N: usize> Surroundings<N> {
    pub fn make_room(&mut self) {
        self.obstacles.make_room(8);
    }

    /// Takes in the colliders that meet `region`. Returns whether any is new or has changed.
    fn gather(&mut self, region: Aabb<N>, level: Level<N>, is_new_frame: bool) -> bool {
        let (seen, mut is_changed) = (self.seen, false);
        let mut offer = |id: ColliderId, collider: Collider<N>, from: Pose<N>, has_jumped: bool| {
            let place = self.obstacles.binary_search_by_key(&id.0, |it| it.id.0);
            let known = place.ok().map(|index| &mut self.obstacles[index]);
            if known.as_ref().is_some_and(|it| !is_new_frame || it.collider == collider) {
                return;
            }
            is_changed = true;
            // Its own memory of a pose outlasts a rollback, and frames with no tick.
            let (from, now) =
                known.filter(|_| !has_jumped).map_or((from, from), |it| (it.from, it.now));
            let (during, impulse) = ([now.transform(); 2], (Vector::ZERO, Vector::ZERO));
            let obstacle = Obstacle {
                id,
                collider,
                from,
                now,
                next: now,
                during,
                bounds: Aabb::EMPTY,
                is_ready: false,
                impulse,
            };
            match place {
                Ok(index) => self.obstacles[index] = obstacle,
                Err(index) => self.obstacles.insert(index, obstacle),
            }
        };
        for (index, own) in level.own.iter().enumerate().filter(|(_, it)| it.bounds.meets(&region))
        {
            offer(Own::<N>::id(index), own.collider, own.from, false);
        }
        level.shared.search(
            |bounds| bounds.meets(&region),
            |id, entry| {
                offer(id, entry.shape.collider, entry.path(seen)[0], entry.jumped > seen);
            },
        );
        self.region = Some(region);
        is_changed
    }

    /// Forgets the colliders that have gone, or are no longer near. Returns whether one has gone.
    fn forget(&mut self, region: Aabb<N>, level: Level<N>) -> bool {
        let mut is_any_gone = false;
        self.obstacles.retain(|obstacle| {
            let own = level.own.get((obstacle.id.0 ^ ColliderId::OWN) as usize).map(|it| it.bounds);
            let bounds = own.or_else(|| level.shared.entry(obstacle.id).map(|it| it.bounds));
            is_any_gone |= bounds.is_none();
            bounds.is_some_and(|bounds| bounds.meets(&region))
        });
        is_any_gone
    }

    /// Makes sure that it has every collider within `bounds`, posed for a step that takes `part` of
    /// what is left of the tick.
    pub fn prepare(&mut self, bounds: &Aabb<N>, level: Level<N>, part: f64) {
        if let Some(region) = self.region.filter(|region| !region.holds(bounds)) {
            self.gather(region.with(bounds), level, false);
        }
        for it in self.obstacles.iter_mut() {
            let next = it.now.towards(it.from.towards(it.collider.pose, self.share), part);
            if !it.is_ready || next != it.next {
                (it.next, it.is_ready) = (next, true);
                it.during = [it.now, next].map(Pose::transform);
                it.bounds = it.collider.form.swept(it.now, next);
            }
        }
    }

    /// Moves the colliders on, by `part` of what is left of the tick.
    pub fn advance(&mut self, part: f64) {
        for it in self.obstacles.iter_mut().filter(|it| it.now != it.collider.pose) {
            it.now = it.now.towards(it.from.towards(it.collider.pose, self.share), part);
            it.is_ready = false;
        }
    }

    pub fn push(&mut self, id: ColliderId, impulse: Vector<N>, at: Vector<N>) {
        if let Some(it) = self.obstacles.iter_mut().find(|it| it.id == id) {
            it.impulse.0 += impulse;
            it.impulse.1 += (at - it.now.position).cross(impulse);
        }
    }
}

impl<const N: usize> Network<N> {
    /// Finds the colliders that it is likely to meet in a frame of `dt`, and wakes for any change.
    pub(super) fn look_about(&mut self, level: Level<N>, dt: f64) {
        if level.own.is_empty() && level.shared.is_empty() && self.surroundings.obstacles.is_empty()
        {
            self.surroundings.region = None;
            return;
        }
        let ahead =
            |point: &super::Point<N>| [point.position, point.position + point.velocity * dt];
        let margin = self.thickest() + self.spacing;
        let region = Aabb::around(self.points.iter().flat_map(ahead)).grown(margin);
        let is_any_gone = self.surroundings.forget(region, level);
        let is_changed = self.surroundings.gather(region, level, true);
        let is_lost = |contact: &super::Contact<N>| {
            self.surroundings.obstacles.iter().all(|it| it.id != contact.collider)
        };
        if is_changed || is_any_gone || self.contacts.iter().any(is_lost) {
            self.wake();
        }
        if !self.surroundings.obstacles.is_empty() {
            self.expect_contacts();
        }
    }

    /// Hands over the frame's impulses.
    pub(super) fn leave(&mut self, shared: &mut Colliders<N>) {
        self.surroundings.seen = shared.begin_step();
        for obstacle in self.surroundings.obstacles.iter_mut() {
            let (linear, angular) =
                core::mem::replace(&mut obstacle.impulse, (Vector::ZERO, Vector::ZERO));
            shared.push(obstacle.id, linear, angular);
            obstacle.from = obstacle.collider.pose;
        }
    }

    /// Forgets the colliders that a rope has to itself, whose numbers will be used again.
    pub fn forget_own(&mut self) {
        self.surroundings.obstacles.retain(|it| it.id.0 < ColliderId::OWN);
    }

    pub(super) fn thickest(&self) -> f64 {
        let balls = self.points.iter().take_while(|_| self.rigging.is_branched);
        self.conditions.radius + balls.fold(0.0, |most, point| point.radius.max(most))
    }

    pub(super) fn has_level(&self) -> bool {
        self.surroundings.region.is_some()
    }
}
