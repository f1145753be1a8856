//! Moving an island by a step that has been solved.

use super::system::System;
use super::{Island, Solver};
use crate::math::{Number, vector::Vector};
use crate::rope::body;
use crate::rope::bounds::LARGEST;
use crate::rope::collide::Part;
use crate::rope::element::{Method, Step};
use crate::rope::level::ColliderId;
use crate::rope::network::Network;

impl<const N: usize> Solver<N> {
    /// `gain` is the step's weight in the links' gauges.
    pub(super) fn commit(&mut self, island: &mut Island<N>, step: &Step, gain: f64) {
        let system = &self.system;
        let (mut bends, mut joints) = (system.bends.iter(), system.joints.iter());
        let (mut drags, mut winches) = (system.drags.iter(), system.winches.iter());
        for (&part, (_, member)) in self.parts.iter().zip(island.members.iter_mut()) {
            let network = member.network_mut();
            if step.method == Method::Projection {
                commit_projection(system, network, part, step);
                continue;
            }
            commit_points(system, network, part, step);
            for (link, row) in network.links.iter_mut().zip(&system.links[part.link..]) {
                row.commit(link, step, gain);
                row.feed_node
                    .into_iter()
                    .for_each(|it| link.flow = system.nodes[it as usize].velocity[1].0[0]);
            }
            let overload = network.overload();
            let is_overloaded = network.links.iter().any(|it| it.tension > overload);
            network.overloaded =
                if is_overloaded { network.overloaded + step.duration } else { 0.0 };
            for (strand, winch) in
                network.strands.iter_mut().filter(|it| it.winch.is_some()).zip(&mut winches)
            {
                let node = &system.nodes[winch.node];
                strand.wind(node.shift.0[0], node.velocity[1].0[0], winch.is_turning());
            }
            for (hinge, bend) in network.hinges.iter_mut().zip(&mut bends) {
                (hinge.rest[0], hinge.roughness) = (hinge.rest[1], bend.roughness);
            }
            let ties =
                network.ties.iter_mut().filter(|tie| body::find(island.bodies, tie.body).is_some());
            ties.zip(&mut joints).for_each(|(tie, joint)| tie.force = joint.force);
            for (pin, drag) in
                network.pins.iter_mut().filter(|it| it.max_force.is_some()).zip(&mut drags)
            {
                let behind = (pin.goals[1] - network.points[pin.point].position).length();
                let allowed = (pin.goals[1] - pin.goals[0]).length()
                    * step.share
                    * (1.0 / step.progress[1] - 1.0);
                (pin.force, pin.is_stalled) =
                    (drag.force, behind > allowed + 10.0 * part.tolerance);
            }
            network.surroundings.advance(step.progress);
            network.touches.clear();
        }
        system
            .rigids
            .iter()
            .zip(island.bodies.iter_mut())
            .for_each(|(it, body)| it.commit(body, &system.nodes));
        if step.method != Method::Projection {
            super::couplings::commit(island, joints.as_slice(), &system.seats);
            for contact in system
                .contacts
                .iter()
                .filter(|it| it.touch.is_disabled || it.force() != Vector::ZERO)
            {
                island.members[contact.member as usize].1.network_mut().touches.push(contact.touch);
            }
            for (_, member) in island.members.iter_mut() {
                bear_on_colliders(member.network_mut(), step.duration);
                member.conclude_step();
            }
        }
    }
}

fn commit_points<const N: usize>(
    system: &System<N>,
    network: &mut Network<N>,
    part: Part,
    step: &Step,
) {
    let per_second = 1.0 / step.duration;
    for (point, node) in network.points.iter_mut().zip(&system.nodes[part.node..]) {
        let velocity = node.velocity[1].at_most(LARGEST);
        let (new, old) = ((velocity - point.velocity) * per_second, point.acceleration);
        point.steadiness =
            (new.dot(old) / (new.squared().larger(old.squared()) + 1e-100)).larger(0.0);
        (point.position, point.velocity, point.acceleration) = (node.end(), velocity, new);
    }
}

fn commit_projection<const N: usize>(
    system: &System<N>,
    network: &mut Network<N>,
    part: Part,
    step: &Step,
) {
    network
        .points
        .iter_mut()
        .zip(&system.nodes[part.node..])
        .for_each(|(point, node)| point.position = node.end());
    for index in 0..network.strands.len() {
        let (strand, points) = (network.strands[index], &network.points);
        let (compliance, drawn) =
            (network.compliance(&strand), network.drawing_rate(&strand) * step.duration);
        for (link, row) in network.links[strand.links()]
            .iter_mut()
            .zip(&system.links[part.link + strand.links[0]..])
        {
            // One that has jammed among solids would be wound up like a spring, with nothing to do the work.
            let may_be_jammed = !(link.is_shortening || network.touches.is_empty());
            let planned = if may_be_jammed { link.surplus } else { link.surplus_after(drawn) };
            link.length += row.fed[0];
            // What has gone slack is drawn in at once. What pins would not allow becomes a strain.
            if link.surplus != 0.0 {
                link.keep_surplus(points, compliance);
                link.surplus =
                    if link.surplus.abs() < planned.abs() { link.surplus } else { planned };
            }
            link.is_shortening &= link.surplus != 0.0;
        }
    }
}

/// Tells the colliders what its contacts do to them in `duration`.
pub(super) fn bear_on_colliders<const N: usize>(network: &mut Network<N>, duration: f64) {
    for touch in network.touches.iter().filter(|it| it.is_on_solid() && !it.is_disabled) {
        let (number, is_link) = (touch.site.number(), touch.site.is_link());
        let ends = if is_link {
            network.links.get(number).map(|link| link.ends)
        } else {
            Some([number; 2])
        };
        let Some([Some(a), Some(b)]) = ends.map(|ends| ends.map(|it| network.points.get(it)))
        else {
            continue;
        };
        let (force, at) = (
            touch.normal * touch.force + touch.friction,
            a.position.towards(b.position, touch.share),
        );
        network.surroundings.push(ColliderId::from_bits(touch.other as u32), force * -duration, at);
    }
}
