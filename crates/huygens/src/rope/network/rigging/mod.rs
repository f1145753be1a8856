//! All that a network may have besides points, links and contacts. Each kind takes part in every
//! stage of a step, and a plain rope, which has none, is spared them all.

mod bend;
mod body;
mod engine;
mod joint;
mod pulley;
mod rod;
mod solve;

use alloc::vec::Vec;

pub use self::bend::Bend;
pub use self::body::{Body, Motion};
pub use self::joint::Joint;
pub use self::pulley::Pulley;
pub use self::rod::Rod;
pub(super) use self::solve::Solver;
use super::newton::Step;
use super::{Network, Work};
use crate::snapshot::fields;

#[derive(Clone, Debug, Default)]
pub struct Rigging<const N: usize> {
    /// Whether the links are other than one line, in which link i joins points i and i + 1.
    pub is_branched: bool,
    pub bends: Vec<Bend<N>>,
    pub rods: Vec<Rod>,
    pub pulleys: Vec<Pulley<N>>,
    /// A body keeps its number when another is removed.
    pub bodies: Vec<Option<Body<N>>>,
    pub joints: Vec<Joint<N>>,
}

fields!([const N: usize] Rigging<N> { is_branched, bends, rods, pulleys, bodies, joints });

impl<const N: usize> Rigging<N> {
    #[inline]
    pub fn is_none(&self) -> bool {
        !self.is_laden() && self.bends.is_empty()
    }

    /// Whether it is a rig, or holds a body.
    pub fn is_laden(&self) -> bool {
        self.is_branched || !self.bodies.is_empty()
    }

    pub fn body_mass(&self) -> f64 {
        self.bodies.iter().flatten().map(|body| body.mass).sum()
    }

    /// Whether an engine, a reel or a change of rest shape may do work.
    pub fn is_driven(&self) -> bool {
        !self.bodies.is_empty()
            || self.pulleys.iter().any(|pulley| pulley.rope.rate != 0.0)
            || self.bends.iter().any(Bend::is_turning)
    }
}

impl<const N: usize> Network<N> {
    /// Whether the rigging names only what there is.
    pub(super) fn is_rigging_sound(&self) -> bool {
        let Rigging { is_branched, bends, rods, pulleys, bodies, joints } = &self.rigging;
        let ends = |link: usize| self.links.get(link).map(|link| link.ends);
        let is_line = self.links.len() + 1 == self.points.len()
            && (0..self.links.len()).all(|link| ends(link) == Some([link, link + 1]));
        (is_line || *is_branched)
            && bends.iter().all(|it| {
                is_line && ends(it.after).is_some() && it.before.is_none_or(|b| b + 1 == it.after)
            })
            && rods.iter().all(|rod| ends(rod.link).is_some())
            && pulleys.iter().all(|it| self.links.get(it.spans()).is_some_and(|it| !it.is_empty()))
            && joints.iter().all(|it| {
                it.point < self.points.len() && matches!(bodies.get(it.body), Some(Some(_)))
            })
    }

    pub(super) fn guess_rigging(&mut self, step: Step) {
        let (give, gravity) = (self.give(), self.conditions.gravity);
        let rows = &mut self.work.points;
        let Rigging { bends, rods, pulleys, bodies, joints, .. } = &mut self.rigging;
        bends.iter_mut().for_each(|bend| bend.guess(&self.links, step));
        pulleys.iter_mut().for_each(|pulley| pulley.guess(give, step.duration));
        for rod in rods {
            let weights = self.links[rod.link].ends.map(|point| rows[point].per_weight);
            rod.weigh(weights.map(|it| it / (step.duration * step.duration)));
        }
        for (number, body) in bodies.iter_mut().enumerate() {
            let own = joints.iter().filter(|joint| joint.body == number);
            body.iter_mut().for_each(|body| body.guess(step, gravity, own.clone()));
        }
        for joint in joints {
            joint.guess(give * self.spacing, &self.points, rows, bodies);
        }
    }

    /// Adds the rigging's forces to those of the links, and returns how far it is from right.
    pub(super) fn linearise_rigging(&mut self, step: Step) -> f64 {
        let Work { points: rows, links: link_rows, .. } = &mut self.work;
        let Rigging { bends, rods, bodies, joints, .. } = &mut self.rigging;
        bends.iter().for_each(|bend| bend.linearise(&self.links, link_rows, rows));
        for rod in rods {
            rod.linearise(self.links[rod.link].ends, &self.points, rows, step.duration);
        }
        bodies.iter_mut().flatten().for_each(|body| body.linearise(step.duration));
        joints.iter_mut().map(|joint| joint.linearise(&self.points, rows, bodies)).sum()
    }

    /// Takes in what a solve has found.
    pub(super) fn correct_rigging(&mut self) {
        let Rigging { pulleys, bodies, joints, .. } = &mut self.rigging;
        pulleys.iter_mut().for_each(|it| it.row.density += it.row.tightened);
        bodies.iter_mut().flatten().for_each(Body::correct);
        joints.iter_mut().for_each(Joint::correct);
    }

    pub(super) fn commit_rigging(&mut self, step: Step) {
        let Rigging { bends, pulleys, bodies, joints, .. } = &mut self.rigging;
        bends.iter_mut().for_each(Bend::commit);
        pulleys.iter_mut().for_each(|it| it.commit(&self.points, &mut self.links, step.duration));
        bodies.iter_mut().flatten().for_each(|body| body.commit(step.duration));
        joints.iter_mut().for_each(|joint| joint.commit(bodies, step.duration));
    }

    /// Asks for no change in what the rigging holds fixed. `inertia` is that of a kilogram.
    pub(super) fn calm_rigging(&mut self, scale: f64, inertia: f64) {
        let Rigging { bends, rods, pulleys, bodies, joints, .. } = &mut self.rigging;
        bends.iter_mut().for_each(Bend::calm);
        rods.iter_mut().for_each(|rod| rod.weigh([inertia; 2]));
        pulleys.iter_mut().for_each(|pulley| pulley.calm(&self.work.links, scale));
        bodies.iter_mut().flatten().for_each(|body| body.calm(inertia));
        joints.iter_mut().for_each(|joint| joint.calm(&self.points, bodies, scale));
    }

    pub(super) fn keep_calm_rigging(&mut self, scale: f64, duration: f64) {
        let Rigging { bodies, joints, .. } = &mut self.rigging;
        bodies.iter_mut().flatten().for_each(|body| body.keep_calm(scale));
        joints.iter().for_each(|joint| joint.keep_calm(bodies, duration));
    }

    /// Lets the bodies fall free through a step that could not be solved, taking their points along.
    pub(super) fn trail_rigging(&mut self, step: Step) {
        let Rigging { pulleys, bodies, joints, .. } = &mut self.rigging;
        pulleys.iter_mut().for_each(|it| it.rope.length += it.rope.rate * step.duration);
        for body in bodies.iter_mut().flatten() {
            body.guess(step, self.conditions.gravity, [].iter());
            body.commit(step.duration);
        }
        for joint in joints {
            let row = &mut self.work.points[joint.point];
            let shift = joint.place(bodies) - self.points[joint.point].position;
            (row.is_held, row.shift) = (true, shift);
        }
    }
}
