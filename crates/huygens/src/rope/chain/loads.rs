//! Masses that stand on a rope, or walk along it.
//!
//! A load bends the rope where it stands, so a point moves along the rope with it. A load that can get
//! no point of its own is shared between two.

use super::{Chain, MAX_LOADS};
use crate::math::vector::Vector;
use crate::rope::element::Step;
use crate::rope::network::Passage;
use crate::rope::slide::{Feature, Plan};
use crate::rope::solver::Member;
use crate::snapshot::fields;

/// In links: the shortest that a load may make one, and the furthest that it walks in a step.
const SHORTEST: f64 = 0.05;
const LONGEST_STRIDE: f64 = 0.3;

/// For each load that changes its point, its velocity before that.
type Velocities<const N: usize> = [Option<Vector<N>>; MAX_LOADS];

/// Places are fractions of the rope's length.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub mass: f64,
    pub place: f64,
    /// Its places at the start of the frame and at the end; and at the end of the step.
    pub path: [f64; 2],
    goal: f64,
    /// How fast it walked in the last step, in m/s.
    speed: f64,
}

fields!([] Load { mass, place, path, goal, speed });

impl Load {
    pub fn new(mass: f64, place: f64) -> Self {
        Self { mass, place, path: [place; 2], goal: place, speed: 0.0 }
    }

    pub(super) fn arrive(&mut self) {
        self.place = self.goal;
    }
}

impl<const N: usize> Chain<N> {
    /// Plans each load's way through a step, and asks for a point to carry it.
    pub(super) fn plan_loads(&mut self, step: &Step, plan: &mut Plan<N>) -> Velocities<N> {
        let (count, [share, part]) = (self.links() as f64, step.progress);
        let mut velocities = [None; MAX_LOADS];
        for (index, moved) in velocities.iter_mut().enumerate().take(self.loads.len()) {
            let Some(mut load) = self.loads[index] else { continue };
            let (link, along) = self.locate(load.place);
            let nearest = link + usize::from(along > 0.5);
            let is_walker =
                self.network.links.get(nearest).is_some_and(|it| it.passage == Passage::Walker);
            let velocity = self.sample(load.place, |point| point.velocity);

            let end = load.path[0] + (load.path[1] - load.path[0]) * share;
            load.goal = load.place + (end - load.place) * part;
            let start = load
                .place
                .clamp(load.goal - LONGEST_STRIDE / count, load.goal + LONGEST_STRIDE / count);
            let is_carried = is_walker
                && start == load.place
                && (self.stations[nearest].at - start * count).abs() < 1e-6;
            let at = if is_carried { self.stations[nearest].at } else { start * count };
            let feature = Feature {
                source: is_carried.then_some(nearest),
                load: Some(index),
                ..Feature::new(at, Passage::Walker)
            };
            let way =
                [start.min(load.goal) * count - SHORTEST, start.max(load.goal) * count + SHORTEST];
            let has_point = load.mass > 0.0 && plan.insert(feature, way);
            let is_moved =
                if has_point { !is_carried } else { is_walker || load.goal != load.place };
            *moved = is_moved.then_some(velocity);
            load.place = if has_point { start } else { load.goal };
            self.loads[index] = Some(load);
        }
        velocities
    }

    /// Sets the loads going, once the points have moved.
    pub(super) fn carry_loads(&mut self, step: &Step, plan: &Plan<N>, velocities: Velocities<N>) {
        for (index, velocity) in velocities.into_iter().enumerate().take(self.loads.len()) {
            let (Some(load), length) = (&mut self.loads[index], self.network.length) else {
                continue;
            };
            let speed = if step.duration > 0.0 {
                (load.goal - load.place) * length / step.duration
            } else {
                load.speed
            };
            let gained = speed - core::mem::replace(&mut load.speed, speed);
            let mass = load.mass;
            velocity.into_iter().for_each(|velocity| self.join(index, mass, velocity));
            if let Some(feature) = plan.features.iter().position(|it| it.load == Some(index)) {
                self.network.links[plan.features[feature].point].flow = speed;
                self.set_off(plan, feature, gained);
            }
        }
    }

    /// Gives a load's point the velocity of a change in its pace, and turns the rope on either side to suit.
    /// A walker's own legs do that, and the rope is spared the jerk.
    fn set_off(&mut self, plan: &Plan<N>, index: usize, gained: f64) {
        let (network, point) = (&mut self.network, plan.features[index].point);
        let [behind, ahead] =
            [point - 1, point].map(|link| network.links[link].direction(&network.points));
        let change = (behind + ahead) * (gained / (1.0 + behind.dot(ahead)).max(0.5));
        network.points[point].velocity += change;
        for (along, far) in
            [(behind, plan.features[index - 1].point), (ahead, plan.features[index + 1].point)]
        {
            let [near_at, far_at] = [point, far].map(|it| self.stations[it].at);
            for other in point.min(far) + 1..point.max(far) {
                network.points[other].velocity += change.across(along)
                    * ((self.stations[other].at - far_at) / (near_at - far_at));
            }
        }
    }

    /// Shares the masses again after `mass` of a load has joined its points. That brings `velocity`, so
    /// that a player is not thrown by the flick of a light rope.
    pub fn join(&mut self, load: usize, mass: f64, velocity: Vector<N>) {
        self.weigh();
        let Some(Load { place, .. }) = self.loads[load] else { return };
        let (link, share) = self.locate(place);
        for (point, share) in self.network.points[link..].iter_mut().zip([1.0 - share, share]) {
            point.velocity = point.velocity.towards(velocity, mass * share / point.mass);
        }
    }
}
