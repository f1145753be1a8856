//! Finding where a network rests, by implicit steps that grow as it gets there: pseudo-transient
//! continuation (Kelley and Keyes, 1998). It is stopped dead whenever it begins to slow.

use alloc::vec::Vec;

use super::newton::Step;
use super::{Conditions, Kind, Level, Link, Network};
use crate::math::vector::Vector;
use crate::rope::glide::Glide;
use crate::rope::level::Colliders;

/// In seconds.
const LONGEST_STEP: f64 = 2.0;
/// The most steps, and the most block products: a few seconds' worth.
const MOST_STEPS: usize = 2000;
const MOST_WORK: u64 = 1 << 26;

impl<const N: usize> Network<N> {
    /// Puts each pin where it is heading, at rest.
    pub fn still_pins(&mut self) {
        for pin in &mut self.pins {
            let to = pin.glide.to;
            (pin.glide, pin.goal, self.points[pin.point].position) = (Glide::still(to), to, to);
        }
    }

    /// Brings it to rest, with no wind and no colliders. Bodies stay where they are, and so does
    /// whatever would fall for ever.
    pub fn relax(&mut self) {
        let (conditions, pins) = (self.conditions, self.pins.clone());
        let surroundings = core::mem::take(&mut self.surroundings);
        let joints = core::mem::take(&mut self.rigging.joints);
        let bodies = self.rigging.bodies.clone();
        joints.iter().for_each(|joint| self.hold(joint.point, joint.place(&bodies)));
        self.hold_loose_points();
        self.conditions =
            Conditions { wind: Vector::ZERO, breaking_tension: f64::INFINITY, ..conditions };
        self.contacts.clear();
        self.still_pins();
        self.allow_surplus();
        self.descend();

        (self.conditions, self.surroundings) = (conditions, surroundings);
        (self.pins, self.rigging.joints, self.rigging.bodies) = (pins, joints, bodies);
        self.still_pins();
        for point in &mut self.points {
            (point.previous, point.velocity) = (point.position, Vector::ZERO);
        }
        for link in &mut self.links {
            let pull = link.span(&self.points) * link.density;
            (link.pull, link.frame_pull) = (pull, pull);
        }
        self.draw();
    }

    fn hold_loose_points(&mut self) {
        let mut neighbours = alloc::vec![Vec::new(); self.points.len()];
        for Link { ends: [a, b], .. } in
            self.links.iter().filter(|it| !it.is_cut && it.kind != Kind::Stop)
        {
            neighbours[*a].push(*b);
            neighbours[*b].push(*a);
        }
        let mut is_hung = alloc::vec![false; self.points.len()];
        let mut pending: Vec<_> = self.pins.iter().map(|pin| pin.point).collect();
        while let Some(point) = pending.pop() {
            is_hung[point] = true;
            pending.append(&mut neighbours[point]);
        }
        for point in (0..is_hung.len()).filter(|&point| !is_hung[point]) {
            self.hold(point, self.points[point].position);
        }
    }

    fn descend(&mut self) {
        let (level, mut duration) =
            (Level { own: &[], shared: &Colliders::new() }, self.clock.step());
        let mut kinetic = f64::MAX;
        let limit = self.sweeps + MOST_WORK / self.work.solver.cost().max(1);
        for _ in 0..MOST_STEPS {
            if self.sweeps > limit {
                break;
            }
            if core::mem::replace(&mut kinetic, self.kinetic_energy()) > kinetic {
                self.points.iter_mut().for_each(|point| point.velocity = Vector::ZERO);
                kinetic = 0.0;
            }
            let step = Step { duration, weight: 1.0, share: 1.0, part: 1.0 };
            if !self.attempt(step, level, 20, false) {
                duration = (0.25 * duration).max(1e-6);
                continue;
            }
            self.commit(step);
            let moved = self.work.points.iter().fold(0.0, |most, it| it.shift.length().max(most));
            if moved < 1e-6 * self.length * duration * duration {
                break;
            }
            duration = (1.5 * duration).min(LONGEST_STEP);
        }
    }
}
