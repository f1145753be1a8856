//! The broad phase against a level: the colliders near one rope, each on its way from one frame's pose
//! to the next.

use alloc::vec::Vec;

use super::aabb::Aabb;
use super::pose::{Pose, Transform};
use super::solid::Solid;
use super::{Collider, ColliderId, Colliders, Form};
use crate::math::vector::Vector;
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Obstacle<const N: usize> {
    pub id: ColliderId,
    /// As it is to be at the end of the frame; or at the start, if a body carries it.
    pub collider: Collider<N>,
    pub body: Option<u64>,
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
    /// The colliders that the rope has to itself.
    pub own: Colliders<N>,
    /// Every collider that meets `region`, in the order of their ids.
    pub obstacles: Vec<Obstacle<N>>,
    region: Option<Aabb<N>>,
    /// The revisions of the shared set and of its own at the last frame.
    seen: [u64; 2],
    /// The rope's groups, and whether it meets colliders that bodies carry.
    filter: ([u32; 2], bool),
}

fields!([const N: usize] Obstacle<N> {
    id, collider, body, from, now;
    next: Pose::at(Vector::ZERO), during: [Pose::at(Vector::ZERO).transform(); 2], bounds: Aabb::EMPTY,
    is_ready: false, impulse: (Vector::ZERO, Vector::ZERO)
});
fields!([const N: usize] Surroundings<N> { own, obstacles; region: None, seen: [0; 2], filter: ([0; 2], false) });

/// Whether two things touch, given for each the groups that it is in and those that it touches.
pub fn groups_meet(a: [u32; 2], b: [u32; 2]) -> bool {
    a[0] & b[1] != 0 && b[0] & a[1] != 0
}

impl<const N: usize> Obstacle<N> {
    pub fn is_moving(&self) -> bool {
        self.now != self.next
    }

    /// Has it go between these poses in the step being tried.
    pub fn pose(&mut self, now: Pose<N>, next: Pose<N>) {
        if !self.is_ready || [now, next] != [self.now, self.next] {
            (self.now, self.next, self.is_ready) = (now, next, true);
            self.during = [now, next].map(Pose::transform);
            self.bounds = self.collider.form.swept(now, next);
        }
    }

    /// Has it meet nothing in the step being tried.
    pub fn hide(&mut self) {
        (self.bounds, self.is_ready) = (Aabb::EMPTY, false);
    }

    /// Where it is after `part` of what is left of a tick, which ends at `share` of the frame.
    fn pose_after(&self, [share, part]: [f64; 2]) -> Pose<N> {
        self.now.towards(self.from.towards(self.collider.pose, share), part)
    }

    /// Only a level's colliders have facets.
    pub fn solid<'a>(&self, level: &'a Colliders<N>) -> Solid<'a, N> {
        let form = self.collider.form;
        let entry = matches!(form, Form::Faceted(_)).then(|| level.entry(self.id)).flatten();
        Solid { form, facets: entry.and_then(|it| it.shape.facets.as_deref()) }
    }
}

impl<const N: usize> Surroundings<N> {
    /// Whether there is any collider at all, near or far.
    pub fn has_level(&self) -> bool {
        self.region.is_some()
    }

    /// Carries on from `old` after being read from bytes. The level is not in those.
    pub fn succeed(&mut self, old: &Self) {
        self.have_seen(old.seen[0]);
    }

    pub fn have_seen(&mut self, revision: u64) {
        self.seen[0] = revision;
    }

    /// Whether any collider, of a level's or its own, may be among these places or within `margin` of them.
    pub fn is_among(&self, places: &[Vector<N>], margin: f64, level: &Colliders<N>) -> bool {
        let (region, mut is_any) = (Aabb::around(places.iter().copied()).grown(margin), false);
        for set in [level, &self.own] {
            set.search(
                |bounds| bounds.meets(&region),
                |_, entry| {
                    // A plane has no bounds.
                    let Collider { form, pose, .. } = entry.shape.collider;
                    let frame = pose.transform();
                    is_any |= form != Form::Plane
                        || places.iter().any(|&it| frame.to_local(it).0[1] <= margin);
                },
            );
        }
        is_any
    }

    /// Takes each collider to be where it is heading, and drops what it has done to them.
    pub fn forget(&mut self, level: &mut Colliders<N>) {
        self.obstacles.clear();
        self.end_frame(level);
    }

    /// Finds the colliders in `region` for a new frame. Returns whether any is new, changed or gone.
    pub fn begin_frame(
        &mut self,
        region: impl FnOnce() -> Aabb<N>,
        filter: ([u32; 2], bool),
        level: &Colliders<N>,
    ) -> bool {
        (self.region, self.filter) = (None, filter);
        if self.own.is_empty() && level.is_empty() && self.obstacles.is_empty() {
            return false;
        }
        self.own.begin_step();
        let (region, count) = (region(), self.obstacles.len());
        self.obstacles.retain(|obstacle| {
            let entry = obstacle
                .id
                .as_own()
                .map_or_else(|| level.entry(obstacle.id), |id| self.own.entry(id));
            entry.is_some_and(|it| it.bounds.meets(&region) && it.passes(filter))
        });
        let is_any_gone = self.obstacles.len() < count;
        self.gather(region, level, true) || is_any_gone
    }

    fn gather(&mut self, region: Aabb<N>, level: &Colliders<N>, is_new_frame: bool) -> bool {
        let mut is_changed = false;
        for (set, seen, mark) in
            [(level, self.seen[0], 0), (&self.own, self.seen[1], ColliderId::OWN)]
        {
            set.search(
                |bounds| bounds.meets(&region),
                |id, entry| {
                    let (id, collider) = (ColliderId(id.0 | mark), entry.shape.collider);
                    let place = self.obstacles.binary_search_by_key(&id.0, |it| it.id.0);
                    let known = place.ok().map(|index| &self.obstacles[index]);
                    if !entry.passes(self.filter)
                        || known.is_some_and(|it| !is_new_frame || it.collider == collider)
                    {
                        return;
                    }
                    // A body wakes a rope by moving, and not by its engine's rounding.
                    is_changed |= entry.body.is_none() || known.is_none();
                    // Its own memory of a pose outlasts a rollback, and frames with no tick.
                    let start = entry.path(seen)[0];
                    let (from, now) = known
                        .filter(|_| entry.jumped <= seen)
                        .map_or((start, start), |it| (it.from, it.now));
                    let obstacle = Obstacle {
                        id,
                        collider,
                        body: entry.body,
                        from,
                        now,
                        next: now,
                        during: [now.transform(); 2],
                        bounds: Aabb::EMPTY,
                        is_ready: false,
                        impulse: (Vector::ZERO, Vector::ZERO),
                    };
                    match place {
                        Ok(index) => self.obstacles[index] = obstacle,
                        Err(index) => self.obstacles.insert(index, obstacle),
                    }
                },
            );
        }
        self.region = Some(region);
        is_changed
    }

    /// Makes sure that it has every collider within `bounds`, and poses those that no body carries.
    pub fn prepare(&mut self, bounds: &Aabb<N>, level: &Colliders<N>, progress: [f64; 2]) {
        if let Some(region) = self.region.filter(|region| !region.holds(bounds)) {
            self.gather(region.with(bounds), level, false);
        }
        for it in self.obstacles.iter_mut().filter(|it| it.body.is_none()) {
            it.pose(it.now, it.pose_after(progress));
        }
    }

    /// Moves the colliders on through a step.
    pub fn advance(&mut self, progress: [f64; 2]) {
        for it in
            self.obstacles.iter_mut().filter(|it| it.body.is_none() && it.now != it.collider.pose)
        {
            (it.now, it.is_ready) = (it.pose_after(progress), false);
        }
    }

    /// The body that carries the collider with these bits.
    pub fn body_of(&self, bits: u64) -> Option<u64> {
        self.obstacles.iter().find(|it| u64::from(it.id.to_bits()) == bits)?.body
    }

    /// Notes a blow on a collider, at a place in the world.
    pub fn push(&mut self, id: ColliderId, impulse: Vector<N>, at: Vector<N>) {
        if let Ok(index) = self.obstacles.binary_search_by_key(&id.0, |it| it.id.0) {
            let it = &mut self.obstacles[index];
            it.impulse.0 += impulse;
            it.impulse.1 += (at - it.now.position).cross(impulse);
        }
    }

    /// Hands over the frame's impulses.
    pub fn end_frame(&mut self, level: &mut Colliders<N>) {
        self.seen = [level.begin_step(), self.own.begin_step()];
        for obstacle in &mut self.obstacles {
            let (linear, angular) =
                core::mem::replace(&mut obstacle.impulse, (Vector::ZERO, Vector::ZERO));
            level.push(obstacle.id, linear, angular);
            obstacle.from = obstacle.collider.pose;
        }
    }

    /// Forgets the colliders that a rope has to itself, whose numbers will be used again.
    pub fn clear_own(&mut self) {
        (self.own, self.seen[1]) = (Colliders::new(), 0);
        self.obstacles.retain(|it| it.id.as_own().is_none());
    }
}
