//! A tick: its steps, and what breaks or falls asleep in it.

use super::commit::bear_on_colliders;
use super::{Island, MOST_ITERATIONS, Solver, Timing};
use crate::math::{self, vector::Vector};
use crate::rope::body::Body;
use crate::rope::element::{Method, Step};
use crate::rope::network::{Network, Passage, SLEEP_DELAY};

/// The shortest step is this many times shorter than a tick.
const SLICES: u32 = 16;
/// The iterations that a try at a step is sure of, and those after which the rest of a tick is one last try.
const STEP_ITERATIONS: u32 = 14;
const TICK_ITERATIONS: u64 = 150;
/// The error that a last try may leave, in tolerances: 2 % of the length.
const LAST_TOLERANCE: f64 = 1e3;
/// The most that a step may turn a network as a whole, in radians; and feed through a point, in links.
const MOST_TURN: f64 = 0.1;
const MOST_FLOW: f64 = 0.25;
/// The most phase of an undamped bounce that a step may take, in radians. It then loses 1 % a cycle.
const MOST_PHASE: f64 = 0.3;

impl<const N: usize> Solver<N> {
    /// Runs a frame's tick of this number, which ends at `share` of that frame.
    pub fn tick(&mut self, island: &mut Island<N>, timing: Timing, (number, share): (usize, f64)) {
        let (tick, memory) = (timing.frame.tick, timing.gauge_memory(number));
        let is_asleep = island.members.iter().all(|it| it.1.network().is_asleep());
        for (_, member) in island.members.iter_mut() {
            let network = member.network_mut();
            network.points.iter_mut().for_each(|point| point.previous = point.position);
            network.choose_narrow();
            network.pins.iter_mut().for_each(|pin| pin.goals = [pin.goals[1], pin.glide.at(share)]);
            if is_asleep {
                bear_on_colliders(network, tick);
            } else {
                network
                    .links
                    .iter_mut()
                    .for_each(|it| (it.pull, it.gauge) = (Vector::ZERO, it.gauge * memory));
            }
        }
        if is_asleep {
            return island.bodies.iter_mut().for_each(|body| body.sleep(tick));
        }
        self.take_steps(island, tick, share, 1.0 - memory);
        self.project(island, tick);

        let recency = 1.0 / (number + 1) as f64;
        for link in island.members.iter_mut().flat_map(|it| &mut it.1.network_mut().links) {
            link.frame_pull =
                if number == 0 { link.pull } else { link.frame_pull.towards(link.pull, recency) };
            if number == 0 || !timing.is_fitted || link.gauge.abs() > link.peak.abs() {
                link.peak = link.gauge;
            }
        }
        consider_sleep(island, tick);
    }

    /// A step that does not converge is halved.
    fn take_steps(&mut self, island: &mut Island<N>, tick: f64, share: f64, gain: f64) {
        let iterations = |island: &Island<N>| island.members[0].1.network().iterations;
        let networks = island.members.iter().map(|it| it.1.network());
        let limits = networks
            .flat_map(|it| [longest_step(it), knot_step(it), bounce_step(it, island.bodies, tick)]);
        let longest = limits.fold(tick, f64::min);
        let (mut left, mut slices, limit) = (SLICES, SLICES, iterations(island) + TICK_ITERATIONS);
        while slices > 1 && tick * f64::from(slices) > longest * f64::from(SLICES) {
            slices /= 2;
        }
        let mut is_last_try = false;
        while left > 0 {
            let is_spent = iterations(island) >= limit;
            (slices, is_last_try) =
                if is_spent { (left, true) } else { (slices.min(left), is_last_try) };
            let part = f64::from(slices) / f64::from(SLICES);
            let step = Step {
                method: if is_last_try { Method::Backward } else { Method::Midpoint },
                duration: tick * part,
                share: part,
                progress: [share, f64::from(slices) / f64::from(left)],
            };
            island.members.iter_mut().for_each(|it| it.1.prepare_step(&step));
            let most = if is_last_try { MOST_ITERATIONS } else { STEP_ITERATIONS };
            let error = self.attempt(island, &step, most);
            let is_solved = error <= if is_last_try { LAST_TOLERANCE } else { 1.0 }
                && self.has_rope_left(island);
            if is_solved {
                self.system.project_velocities(&step);
            } else if !is_last_try {
                (slices, is_last_try) = ((slices / 2).max(1), slices <= 2);
                continue;
            }
            // The step is taken again without a link that breaks, so it passes nothing on.
            if self.break_overloaded(island, gain * part) {
                continue;
            }
            if !is_solved {
                self.give_up(island, &step);
            }
            self.commit(island, &step, gain * part);
            if error > 1.0 || !is_solved {
                island.members.iter_mut().for_each(|it| it.1.network_mut().keep_surplus());
            }
            (left, is_last_try) = (left - slices, false);
        }
    }

    /// Whether no link would be fed away to nothing.
    fn has_rope_left(&self, island: &Island<N>) -> bool {
        self.system.feeds.is_empty()
            || self.parts.iter().zip(island.members.iter()).all(|(part, (_, member))| {
                let mut links = member.network().links.iter().zip(&self.system.links[part.link..]);
                links.all(|(link, row)| row.fed[0] > -0.9 * link.length)
            })
    }

    /// The last resort: all that is free stops where it is, which gives no energy and tunnels nowhere.
    fn give_up(&mut self, island: &Island<N>, step: &Step) {
        self.gather(island, step);
        let system = &mut self.system;
        for node in system.nodes.iter_mut().filter(|node| !node.is_held) {
            (node.shift, node.velocity[1]) = (Vector::ZERO, Vector::ZERO);
        }
        crate::rope::element::feed::gather(&system.feeds, &mut system.links, 0, |node| {
            system.nodes[node].shift
        });
        system.links.iter_mut().for_each(|link| link.abandon());
        system.joints.iter_mut().for_each(|joint| joint.force = Vector::ZERO);
        system.drags.iter_mut().for_each(|drag| drag.force = Vector::ZERO);
        system.rigids.iter().for_each(|rigid| rigid.coast(&mut system.nodes, step));
    }

    /// Cuts the link that would most exceed its breaking tension, and returns whether there was one.
    fn break_overloaded(&self, island: &mut Island<N>, gain: f64) -> bool {
        let mut worst = None;
        for (member, (part, (_, owner))) in self.parts.iter().zip(island.members.iter()).enumerate()
        {
            let network = owner.network();
            let (strength, links) =
                (network.conditions.breaking_tension, &network.links[..network.strand_links()]);
            let rows = links.iter().zip(&self.system.links[part.link..]).enumerate();
            for (number, (link, row)) in rows.take_while(|_| strength < f64::INFINITY) {
                let over = link.gauge + row.mean_tension() * gain - strength;
                if !link.is_cut && over > worst.map_or(0.0, |(_, _, most)| most) {
                    worst = Some((member, number, over));
                }
            }
        }
        worst.map(|(member, link, _)| island.members[member].1.network_mut().cut(link)).is_some()
    }

    /// Draws in surplus, and brings out what is inside a solid, with no change of velocity.
    fn project(&mut self, island: &mut Island<N>, tick: f64) {
        let is_inside =
            self.system.contacts.iter().any(|it| it.geometry.depth > 0.0 && !it.touch.is_disabled);
        if !(is_inside || island.members.iter().any(|it| it.1.network().has_surplus())) {
            return;
        }
        for duration in [tick, 0.1 * tick] {
            let step =
                Step { method: Method::Projection, duration, share: 0.0, progress: [0.0; 2] };
            let error = self.attempt(island, &step, STEP_ITERATIONS);
            if error <= 10.0 {
                self.commit(island, &step, 0.0);
                // What it left undone is not a stretch, which would spring back.
                if error > 1.0 {
                    island.members.iter_mut().for_each(|it| it.1.network_mut().keep_surplus());
                }
                return;
            }
        }
    }
}

/// The longest step that follows a network's steady whirl, and its rope's flow.
fn longest_step<const N: usize>(network: &Network<N>) -> f64 {
    let (mut whirl, mut whole, mut flow) = (0.0, 0.0, 1e-100_f64);
    for link in &network.links {
        let [a, b] = link.ends.map(|point| network.points[point].velocity);
        // One that has only just been thrown has no tension yet.
        let tension = link.tension.abs() + 1e-30;
        whirl += tension * (1.0 - link.roughness) * (b - a).squared() / link.length;
        whole += tension * link.length;
        if matches!(link.passage, Passage::Edge | Passage::Walker) {
            flow = flow.max(link.flow.abs());
        }
    }
    (MOST_TURN * math::sqrt((whole + 1e-100) / (whirl + 1e-200)))
        .min(MOST_FLOW * network.spacing / flow)
}

/// The longest step that follows a laden knot round an edge, where the rope beside it slides.
fn knot_step<const N: usize>(network: &Network<N>) -> f64 {
    let steps = network.touches.iter().filter_map(|touch| {
        let (end, distance) = network.knot_beside(touch)?;
        let knot = &network.points[network.links[touch.site.number()].ends[end]];
        Some(MOST_FLOW * distance.max(touch.radius) / knot.velocity.length())
    });
    steps.fold(f64::MAX, f64::min)
}

/// The longest step that follows each strand's bounce, of those that are meant to bounce. One that the
/// shortest step could not follow is left to be an impact.
fn bounce_step<const N: usize>(network: &Network<N>, bodies: &[Body<N>], tick: f64) -> f64 {
    let bouncy = network.strands.iter().filter(|it| network.damping_ratio(it) < 1.0);
    let steps = bouncy.map(|it| {
        (MOST_PHASE + network.damping_ratio(it)) / network.bounce(it, network.borne_mass(bodies))
    });
    steps.filter(|step| 4.0 * step * f64::from(SLICES) > tick).fold(tick, f64::min)
}

/// Only what is in balance stays slow for a whole second: the top of a swing is over sooner. An island
/// sleeps as one.
fn consider_sleep<const N: usize>(island: &mut Island<N>, tick: f64) {
    let is_borne = island.members.iter().any(|(_, member)| {
        let network = member.network();
        let is_touching = network.touches.iter().any(|it| it.is_on_solid() && it.force > 0.0);
        network.is_hung() || network.conditions.gravity == Vector::ZERO || is_touching
    });
    let is_slow = |network: &Network<N>| {
        let speed = network.conditions.sleep_speed * network.length.min(1.0);
        let moved = |it: &crate::rope::network::Point<N>| {
            (it.position - it.previous).squared() / (tick * tick)
        };
        let is_idle = |it: &crate::rope::network::Run| {
            it.winch.is_none_or(|it| it.is_stalled && it.speed.abs() < speed)
        };
        network.points.iter().rev().all(|it| it.velocity.squared().max(moved(it)) < speed * speed)
            && network.links.iter().all(|link| link.flow.abs() < speed)
            && network.strands.iter().all(is_idle)
    };
    let is_calm = is_borne && island.members.iter().all(|it| is_slow(it.1.network()));
    let least = island.members.iter().fold(SLEEP_DELAY, |least, it| it.1.network().calm.min(least));
    for (_, member) in island.members.iter_mut() {
        let network = member.network_mut();
        network.calm = if is_calm { least + tick } else { 0.0 };
        if network.is_asleep() {
            network.points.iter_mut().for_each(|point| point.rest(point.position));
            network
                .links
                .iter_mut()
                .for_each(|link| (link.flow, link.frame_pull) = (0.0, link.pull));
        }
    }
}
