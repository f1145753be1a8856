//! Writing an island down as nodes and elements, for one step.

use core::num::NonZero;

use super::system::System;
use super::{Island, Solver, TOLERANCE};
use crate::math::{self, Number, vector::Vector};
use crate::rope::body::{self, Body};
use crate::rope::collide::{self, Part};
use crate::rope::element::bend::Bend;
use crate::rope::element::drag::Drag;
use crate::rope::element::feed::Feed;
use crate::rope::element::joint::Joint;
use crate::rope::element::rigid::Rigid;
use crate::rope::element::rod::RodInertia;
use crate::rope::element::stretch::{Material, Stretch};
use crate::rope::element::winch::Winch;
use crate::rope::element::{Method, Node, Step, scalar};
use crate::rope::network::{Network, Passage, Run};

/// The stiffness of a joint and of a drag, over the inertia of all that it holds.
pub(super) const GRIP: f64 = 1e4;
/// The seconds for which an overload is a jolt. One that lasts is a tow or a whirl.
const JOLT_TIME: f64 = 0.03;
/// In links.
const DANGLING: f64 = 40.0;
/// A sleeve keeps its shape as the cable runs, so damping its bends costs nothing. Friction would make them ring.
const SLEEVED_ROUGHNESS: f64 = 3.0;
/// The least mass of a feed, as a share of its network's. With none it would have no equation.
const FEED_MASS: f64 = 1e-7;

impl<const N: usize> Solver<N> {
    pub(super) fn gather(&mut self, island: &Island<N>, step: &Step) {
        let Self { system, parts, .. } = self;
        system.clear();
        parts.clear();
        let mut link = 0;
        for (index, (id, member)) in (0..).zip(island.members.iter()) {
            let (network, node) = (member.network(), system.nodes.len());
            let tolerance = TOLERANCE * network.length;
            let drift = collide::drift(network, tolerance, island.is_world);
            parts.push(Part { id: *id, index, node, link, tolerance, drift });
            link += network.links.len();
            add_points(system, network, step);
        }
        system
            .rigids
            .extend(island.bodies.iter().map(|body| Rigid::new(body, &mut system.nodes, step)));
        for (&part, (_, member)) in parts.iter().zip(island.members.iter()) {
            let network = member.network();
            add_joints(system, network, part, island.bodies, step);
            add_links(system, network, part, island.bodies, step);
        }
        super::couplings::add(system, island, parts[0].tolerance, step);
    }
}

/// The least share of the mean mass that a point has in a projection, which would whip a lighter one.
const PROJECTED_MASS: f64 = 0.01;

fn add_points<const N: usize>(system: &mut System<N>, network: &Network<N>, step: &Step) {
    // Copies, which the loop need not read again after each write.
    let (step, outside) = (&{ *step }, network.conditions);
    let (first, h) = (system.nodes.len(), step.duration);
    let has_air =
        (outside.damping > 0.0 || outside.air_drag > 0.0) && step.method != Method::Projection;
    let foresight = if step.method == Method::Midpoint { 0.5 * h * h } else { 0.0 };
    let least = if step.method == Method::Projection {
        PROJECTED_MASS * network.whole_mass() / network.points.len() as f64
    } else {
        0.0
    };
    system.nodes.extend(network.points.iter().map(|point| {
        let mut node = Node::free(
            point.position,
            point.velocity,
            point.mass.larger(least),
            outside.gravity * point.mass,
            step,
        );
        node.shift += point.acceleration * (point.steadiness * foresight);
        if has_air {
            let speed = (point.velocity - outside.wind).length();
            let drag = point.mass * outside.damping + outside.air_drag * point.exposure * speed;
            node.inertia += drag / h;
            node.load += outside.wind * drag;
        }
        node
    }));
    for pin in &network.pins {
        let node = &mut system.nodes[first + pin.point];
        let (left, moved) = (pin.goals[1] - node.position, pin.goals[1] - pin.goals[0]);
        let speeding =
            if step.share == 1.0 { pin.glide.acceleration * (0.5 * h) } else { Vector::ZERO };
        match pin.max_force {
            _ if step.method == Method::Projection => node.hold(Vector::ZERO, Vector::ZERO),
            None => node.hold(left * step.progress[1], left * (step.progress[1] / h) + speeding),
            Some(max_force) => {
                // One that is behind its hand catches up no faster than it can stop.
                let (own, mass) = (moved * step.share, network.whole_mass());
                let behind = left - moved * (step.share / step.progress[1]);
                let wanted =
                    own + behind.at_most(h * math::sqrt(0.5 * max_force / mass * behind.length()));
                let velocity =
                    (if (wanted - own) == behind { own } else { wanted }) * (1.0 / h) + speeding;
                node.shift = if pin.is_stalled { node.shift } else { wanted };
                let stiffness = GRIP * mass * step.inertia();
                system.drags.push(Drag::new(
                    first + pin.point,
                    [wanted, velocity],
                    stiffness,
                    max_force,
                    pin.force,
                ));
            }
        }
    }
}

fn add_joints<const N: usize>(
    system: &mut System<N>,
    network: &Network<N>,
    part: Part,
    bodies: &[Body<N>],
    step: &Step,
) {
    for tie in &network.ties {
        let Some(index) = body::find(bodies, tie.body) else { continue };
        let (body, node) = (&bodies[index], system.rigids[index].node);
        system.rigids[index].is_tied = true;
        let force = if step.method == Method::Projection { Vector::ZERO } else { tie.force };
        let stiffness = GRIP * network.whole_mass() * step.inertia();
        let settings = [stiffness, step.weight(body.roughness), 1.0 / part.tolerance];
        system.joints.push(Joint::new(
            [part.node + tie.point, node],
            body.lever(tie.offset).resized(),
            force,
            settings,
        ));
        // The body starts from what the last step's pulls would give.
        let own = &mut system.nodes[node];
        if !own.is_held && step.method == Method::Midpoint {
            own.shift += force * (1.0 / own.inertia);
        }
    }
    let joints = system.joints.len()
        - network.ties.iter().filter(|it| body::find(bodies, it.body).is_some()).count();
    for joint in &system.joints[joints..] {
        let gap = joint.gap(&system.nodes);
        system.nodes[joint.point].shift -= gap;
    }
}

fn add_links<const N: usize>(
    system: &mut System<N>,
    network: &Network<N>,
    part: Part,
    bodies: &[Body<N>],
    step: &Step,
) {
    let (step, borne) = (&{ *step }, network.borne_mass(bodies));
    let mut material = Material {
        compliance: 0.0,
        drawn: step.duration,
        dangling: dangling(network),
        jolt: f64::MAX,
        firm: 1.0 / (GRIP * network.whole_mass() * step.inertia()),
        resolved: 0.0,
        weight: 1.0,
        per_tolerance: 1.0 / part.tolerance,
    };
    let jolt = if network.overloaded < JOLT_TIME { network.overload() } else { f64::MAX };
    for strand in &network.strands {
        material.compliance = network.compliance(strand);
        if step.method == Method::Projection {
            material.drawn = network.drawing_rate(strand) * step.duration;
        }
        material.tune(network.damping_ratio(strand), network.bounce(strand, borne), step);
        material.jolt = if network.is_elastic(strand) { f64::MAX } else { jolt };
        let links = strand.links().zip(&network.links[strand.links()]);
        system.links.extend(links.map(|(it, link)| {
            Stretch::new(part.link + it, link, part.node, &system.nodes, material, step)
        }));
        system.strand_ends.push(system.links.len());
        add_feeds(system, network, strand, part, borne, step);
    }
    (material.resolved, material.weight) = (0.0, 1.0);
    for (number, stop) in network.links.iter().enumerate().skip(network.strand_links()) {
        system.links.push(Stretch::new(
            part.link + number,
            stop,
            part.node,
            &system.nodes,
            material,
            step,
        ));
        system.strand_ends.push(system.links.len());
    }
    system.network_ends.push(system.links.len());

    let rods = network.rods.iter().map(|rod| (part.link + rod.link, rod.spare_mass()));
    system.rods.extend(
        rods.map(|(link, mass)| RodInertia::new(link, system.links[link].ends, mass, step)),
    );
    let is_open = |link: usize| {
        (network.is_at_edge(link) || network.is_at_edge(link + 1)) && !network.is_sleeved(link)
    };
    let fed = |link: usize| (!is_open(link)).then(|| system.links[part.link + link].fed[0]);
    let bends = network.hinges.iter().map(|it| {
        let link = &network.links[it.after];
        let roughness = match link.passage {
            Passage::Edge => SLEEVED_ROUGHNESS,
            _ if link.tension < material.dangling => 1.0,
            _ => it.roughness * it.roughness,
        };
        Bend::new(it, roughness, &network.links, [part.node, part.link], fed, &system.nodes, step)
    });
    system.bends.extend(bends);
}

fn add_feeds<const N: usize>(
    system: &mut System<N>,
    network: &Network<N>,
    strand: &Run,
    part: Part,
    borne: f64,
    step: &Step,
) {
    let links = &network.links[strand.links()];
    let motor = strand.winch.filter(|_| step.method != Method::Projection);
    if motor.is_none() && links.iter().all(|link| link.passage == Passage::Closed) {
        return;
    }
    let (least, first, feeds) =
        (FEED_MASS * network.whole_mass(), part.link + strand.links[0], system.feeds.len());
    let winch = motor.map(|motor| {
        let node = system.nodes.len();
        system.nodes.push(Node::free(Vector::ZERO, scalar(motor.speed), least, Vector::ZERO, step));
        let (plan, max_force) = (
            motor.plan(strand.length, step.duration),
            motor.max_force.unwrap_or(network.usual_force(borne)),
        );
        let links = first..first + links.len();
        system.winches.push(Winch::new((node, &mut system.nodes), links, plan, max_force, motor));
        node
    });
    let is_sleeved = |link: usize| network.is_sleeved(link);
    // The winch is at the start, unless only the end is held.
    let [start, end] =
        [links[0].ends[0], links[links.len() - 1].ends[1]].map(|it| network.is_held(it));
    let (mut spooled, mut owed) = (f64::from(start || !end), 0.0);
    for (number, link) in strand.links().zip(links) {
        let own = part.link + number;
        if link.passage != Passage::Closed {
            // As a point moves on along the rope, what it passes drops from one neighbour's side to the other's.
            let [behind, ahead] = [network.links[number - 1].ends[0], link.ends[1]]
                .map(|it| network.points[it].position);
            let weight =
                0.5 * strand.mass / strand.length * network.conditions.gravity.dot(behind - ahead);
            let mass = network.passing_mass(strand, number).max(least);
            let mut node = Node::free(Vector::ZERO, scalar(link.flow), mass, scalar(weight), step);
            node.inertia += mass * network.conditions.damping / step.duration;
            if link.passage == Passage::Walker
                || link.passage == Passage::Edge && step.method == Method::Projection
            {
                node.hold(node.shift, node.velocity[0]);
            }
            match system.nodes.last_mut().filter(|_| is_sleeved(number - 1)) {
                Some(shared) => shared.merge(&node),
                None => system.nodes.push(node),
            }
            let index = system.nodes.len() - 1;
            system.links[own].feed_node = Some(index as u32);
            let sides = [(number - 1, 1.0), (number, -1.0)].into_iter();
            system.feeds.extend(sides.filter(|it| !is_sleeved(it.0)).map(|(link, share)| Feed {
                link: part.link + link,
                node: index,
                share,
            }));
        }
        let is_reeled =
            winch.is_some() && number > strand.links[0] && link.passage == Passage::Closed;
        if is_reeled || link.passage == Passage::Edge {
            system.nodes[part.node + link.ends[0]].passage = NonZero::new(own as u32);
        }
        let Some(node) = winch else { continue };
        system.links[own].spooled = spooled;
        // A sleeve keeps its shape, and leaves its share to the link after it.
        owed += link.length / strand.length;
        if !is_sleeved(number) {
            system.feeds.push(Feed { link: own, node, share: owed });
            spooled -= core::mem::take(&mut owed);
        }
    }
    crate::rope::element::feed::gather(&system.feeds[feeds..], &mut system.links, 0, |node| {
        system.nodes[node].shift
    });
    system.links[first..].iter_mut().for_each(Stretch::expect_feed);
}

/// Loops that dangle from a heap would swing for ever, and it would never sleep. So once a rope lies
/// on something, what carries no more than a few of its own links is damped.
fn dangling<const N: usize>(network: &Network<N>) -> f64 {
    let is_lying = network.touches.iter().any(|it| it.friction != Vector::ZERO);
    let link_mass = network.strands[0].mass / network.strands[0].links().len() as f64;
    if is_lying { DANGLING * link_mass * network.conditions.gravity.length() } else { f64::MIN }
}
