//! A frame, and a tick: its steps, and what breaks, is checked or falls asleep in it.

use super::newton::{Step, TOLERANCE};
use super::rows::LinkRow;
use super::{Level, Network, Own, Point};
use crate::error::Error;
use crate::math::{self, vector::Vector};
use crate::rope::frame::Frame;
use crate::rope::level::Colliders;

/// φ for many links.
const WEIGHT: f64 = 0.7;
/// The shortest step is this many times shorter than a tick.
const SLICES: u32 = 16;
/// The most sweeps for one try at a step, twice as many for a last try, and the sweeps after which
/// the rest of a tick is one last try.
const STEP_SWEEPS: u32 = 10;
const TICK_SWEEPS: u64 = 190;
/// The seconds of calm before it sleeps.
const SLEEP_DELAY: f64 = 1.0;

impl<const N: usize> Network<N> {
    pub fn is_asleep(&self) -> bool {
        self.calm >= SLEEP_DELAY
    }

    pub fn wake(&mut self) {
        self.calm = 0.0;
    }

    /// Readies it for a frame of `dt`, unless that is no time.
    pub fn begin_frame(
        &mut self,
        dt: f64,
        own: &[Own<N>],
        shared: &mut Colliders<N>,
    ) -> Result<Option<Frame>, Error> {
        // A body must end each frame where its engine's twin does, so its ticks are fitted to the frame.
        let has_bodies = !self.rigging.bodies.is_empty();
        let take = if has_bodies { Frame::divide } else { Frame::take };
        let Some(frame) = take(&mut self.clock, dt)? else {
            self.skip_bodies();
            return Ok(None);
        };
        shared.begin_step();
        self.plan_pins(frame);
        self.meet_bodies(frame.kept());
        self.look_about(Level { own, shared }, dt.min(0.25));
        Ok(Some(frame))
    }

    pub fn end_frame(&mut self, frame: Frame, shared: &mut Colliders<N>) {
        self.leave(shared);
        self.leave_bodies(frame.kept());
        self.pins.iter_mut().for_each(|pin| pin.glide.end());
        self.draw();
    }

    /// Runs a frame's tick of this number, which ends at `share` of that frame.
    pub fn tick(&mut self, frame: Frame, (number, share): (usize, f64), level: Level<N>) {
        let tick = frame.tick;
        self.surroundings.share = share;
        // All that an engine did in its last step is met in the first tick, so only the frame's mean is true.
        let (done, each) = (number as f64 * frame.tick_share(), frame.tick_share());
        self.work.judged = if self.rigging.bodies.is_empty() { [0.0, 1.0] } else { [done, each] };
        self.points.iter_mut().for_each(|point| point.previous = point.position);
        self.pins.iter_mut().for_each(|pin| pin.goal = pin.glide.at(share));
        if self.is_asleep() {
            self.bear_on_colliders(tick);
        } else {
            let is_overstretched = self.links.iter().any(|link| link.surplus != 0.0);
            let is_audited =
                (is_overstretched || !self.surroundings.obstacles.is_empty()) && !self.is_driven();
            let energy = is_audited.then(|| self.kinetic_energy() + self.elastic_energy());
            self.take_steps(tick, level);
            energy.into_iter().for_each(|before| self.audit(before, is_overstretched));
            self.consider_sleep(tick);
        }
        let recency = 1.0 / (number + 1) as f64;
        for link in &mut self.links {
            link.frame_pull =
                if number == 0 { link.pull } else { link.frame_pull.towards(link.pull, recency) };
        }
    }

    /// A step that does not converge is halved.
    fn take_steps(&mut self, tick: f64, level: Level<N>) {
        self.links.iter_mut().for_each(|link| link.pull = Vector::ZERO);
        let (mut left, mut slices, limit) = (SLICES, SLICES, self.sweeps + TICK_SWEEPS);
        while left > 0 {
            let is_spent = self.sweeps >= limit;
            slices = if is_spent { left } else { slices.min(left) };
            let is_last_try = is_spent || slices == 1;
            let share = f64::from(slices) / f64::from(SLICES);
            let usual = if self.is_single() { 0.5 } else { WEIGHT };
            let weight = if is_spent || slices <= 2 { 1.0 } else { usual };
            let part = f64::from(slices) / f64::from(left);
            let step = Step { duration: tick * share, weight, share, part };
            if self.attempt(step, level, STEP_SWEEPS << u32::from(is_last_try), is_last_try) {
                // The step is taken again without a link that breaks, so it passes nothing on.
                // The pull that puts a body back in its place does not count: `calm` takes it back.
                let mending =
                    2.0 * self.work.misplaced * self.work.judged[1] / (tick * step.duration);
                if self.break_overloaded(mending, |row| row.density * share) {
                    continue;
                }
                self.commit(step);
                self.work.misplaced = 0.0;
                if is_last_try {
                    self.allow_surplus();
                }
            } else if is_last_try {
                self.trail(step, level);
            } else {
                slices /= 2;
                continue;
            }
            left -= slices;
        }
    }

    /// Cuts the link that would most exceed the breaking tension and a margin, given how much μ each is about to
    /// add to its mean for the tick. Returns whether there was one.
    pub(super) fn break_overloaded(
        &mut self,
        margin: f64,
        added: impl Fn(&LinkRow<N>) -> f64,
    ) -> bool {
        let strength = self.conditions.breaking_tension + margin;
        if strength == f64::INFINITY {
            return false;
        }
        let pulls = self.links.iter().zip(&self.work.links).map(|(link, row)| {
            let [earlier, own] = self.work.judged;
            let pull = link.frame_pull * earlier + (link.pull + row.arm * added(row)) * own;
            if link.is_cut || pull.dot(row.arm) < 0.0 { 0.0 } else { pull.length() }
        });
        let overloaded = pulls.enumerate().filter(|&(_, pull)| pull > strength);
        let Some((link, _)) = overloaded.max_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
        self.cut(link);
        let row = &mut self.work.links[link];
        (row.is_taut, row.sideways) = (false, 0.0);
        true
    }

    /// Whether a pin, a reel, a load or the wind may do work on it.
    fn is_driven(&self) -> bool {
        self.conditions.wind != Vector::ZERO
            || self.pins.iter().any(|pin| pin.goal != self.points[pin.point].position)
            || self.links.iter().any(|link| link.rate != 0.0 || link.is_shortening)
            || self.rigging.is_driven()
    }

    /// Takes back from its speed any energy that it has gained from drawing itself in, or from still
    /// colliders, whose contacts are exact only on smooth ground.
    fn audit(&mut self, before: f64, is_overstretched: bool) {
        if self
            .contacts
            .iter()
            .any(|it| it.is_engaged() && it.within_step.surface_shift != Vector::ZERO)
        {
            return;
        }
        let gravity = self.conditions.gravity;
        let fall = |point: &Point<N>| point.mass * gravity.dot(point.position - point.previous);
        let kinetic = self.kinetic_energy();
        let gain =
            kinetic + self.elastic_energy() - self.points.iter().map(fall).sum::<f64>() - before;
        let excess = gain - self.credit;
        if excess > 0.0 && kinetic > 0.0 && (is_overstretched || !self.contacts.is_empty()) {
            let kept = math::sqrt((1.0 - excess / kinetic).max(0.0));
            self.points.iter_mut().for_each(|point| point.velocity = point.velocity * kept);
        }
        let most = self.loss.max(0.0)
            + TOLERANCE * self.length * self.mass * gravity.length()
            + 1e-3 * kinetic;
        self.credit = (-excess).max(0.0).min(most);
    }

    /// Only a rope in balance stays slow for a whole second: the top of a swing is over sooner.
    fn consider_sleep(&mut self, tick: f64) {
        let speed = self.conditions.sleep_speed * self.length.min(1.0);
        let is_slow = |point: &Point<N>| {
            let moved = point.position - point.previous;
            point.velocity.squared().max(moved.squared() / (tick * tick)) < speed * speed
        };
        let is_calm = self.points.iter().rev().all(is_slow)
            && self.links.iter().all(|link| link.rate == 0.0)
            && !self.rigging.is_driven()
            && (!self.pins.is_empty()
                || self.conditions.gravity == Vector::ZERO
                || self.is_touching());
        self.calm = if is_calm { self.calm + tick } else { 0.0 };
        if self.is_asleep() {
            self.points.iter_mut().for_each(|point| point.velocity = Vector::ZERO);
        }
    }
}
