//! From a plan to a network: checking that it can hold, fitting the knots, and laying the strands.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::plan::{RigPlan, Strand};
use super::{Line, Rig};
use crate::error::{Error, require};
use crate::math::{Real, vector::Vector};
use crate::rope::chain::Chain;
use crate::rope::network::{Kind, Link, Network, Point, Pulley, Rod};

/// How near a pulley lets the next knot come, at most: as a share of the rope's length, and in metres.
const BLOCK: [f64; 2] = [0.02, 0.1];

pub fn build<const N: usize, T: Real>(plan: &RigPlan<N, T>) -> Result<Rig<N, T>, Error> {
    check(plan)?;
    let knots: Vec<_> = plan.knots.iter().map(|knot| knot.position).collect();
    let (mut outline, _) = lay(plan, &knots, |_| 1)?;
    let advice = "cannot all hold at once: a loop of rods contradicts itself, or a strand is too \
        short or a rod too long to reach between its anchors";
    require(outline.assemble(), "the lengths", advice)?;

    let knots: Vec<_> = outline.points.iter().map(|point| point.position).collect();
    let (mut network, lines) = lay(plan, &knots, Strand::link_count)?;
    add_stops(plan, &mut network, &lines);
    network.refit();
    require(network.fit_solver(), "a rig", TANGLED)?;
    network.allow_surplus();
    let carried = |point: usize| plan.knots.get(point).map_or(0.0, |knot| knot.mass);
    let masses =
        network.points.iter().enumerate().map(|(point, it)| [it.mass, carried(point)]).collect();
    let mut rig = Rig { network, lines, masses, loads: Vec::new(), real: PhantomData };
    rig.weigh();
    Ok(rig)
}

const TANGLED: &str =
    "must not be too tangled to solve in a frame: use fewer loops, or fewer balls";

fn check<const N: usize, T: Real>(plan: &RigPlan<N, T>) -> Result<(), Error> {
    require(!plan.strands.is_empty(), "a rig", "must have a rope or a rod")?;
    let mut uses = alloc::vec![(false, false); plan.knots.len()];
    for Strand { knots, .. } in &plan.strands {
        knots.iter().for_each(|&knot| uses[knot].0 = true);
        knots[1..knots.len() - 1].iter().for_each(|&knot| uses[knot].1 = true);
    }
    for (knot, (is_tied, is_reeved)) in plan.knots.iter().zip(uses) {
        require(is_reeved || !knot.is_pulley, "a pulley", "has no rope: run one over it")?;
        let is_held = is_tied || knot.is_pinned || knot.radius > 0.0;
        require(is_held, "a knot", "has nothing tied to it: give it a rope or a rod")?;
    }
    Ok(())
}

/// A network with the knots at these places, and each plain rope in so many `links`.
fn lay<const N: usize, T: Real>(
    plan: &RigPlan<N, T>,
    places: &[Vector<N>],
    count: fn(&Strand) -> usize,
) -> Result<(Network<N>, Vec<Line>), Error> {
    let knots = plan.knots.iter().zip(places);
    let mut points: Vec<_> =
        knots.map(|(knot, &at)| Point { radius: knot.radius, ..Point::at(at) }).collect();
    let (mut links, mut lines, mut rods, mut pulleys) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for strand in &plan.strands {
        let (first, length, ends) = (links.len(), plan.length_of(strand), &strand.knots);
        let [start, end] = [ends[0], ends[ends.len() - 1]];
        if strand.is_reeved() {
            for pair in ends.windows(2) {
                let gap = (places[pair[1]] - places[pair[0]]).length().max(1e-9 * length);
                links.push(Link { kind: Kind::Span, ..Link::new([pair[0], pair[1]], gap) });
            }
            pulleys.push(Pulley::new(first..links.len(), length));
            [start, end].iter().for_each(|&it| points[it].mass += 0.5 * strand.mass.unwrap_or(0.0));
        } else {
            let (count, mut last) = (count(strand), start);
            let kind = if strand.is_rod { Kind::Rod } else { Kind::Rope };
            let mass = strand.mass.unwrap_or(length * if strand.is_rod { 1.0 } else { 0.1 });
            let mut within = hang([places[start], places[end]], length, count).into_iter();
            for _ in 0..count {
                let next =
                    within.next().map_or(end, |at| (points.len(), points.push(Point::at(at))).0);
                links.push(Link { kind, ..Link::new([last, next], length / count as f64) });
                for point in [core::mem::replace(&mut last, next), next] {
                    points[point].mass += 0.5 * mass / count as f64;
                    points[point].exposure += 0.5 * length / count as f64;
                }
            }
            rods.extend(strand.is_rod.then(|| Rod::new(first, mass)));
        }
        lines.push(Line { links: [first, links.len()], length, reel: None });
    }

    let mut network = Network::new(points, links);
    // The solver's tolerance follows this, and must suit the short strands as well as the long.
    let lengths = lines.iter().map(|line| line.length);
    let (shortest, longest) =
        (lengths.clone().fold(f64::MAX, f64::min), lengths.fold(0.0, f64::max));
    network.length = network.length.min((20.0 * shortest).max(0.1 * longest));
    (network.rigging.is_branched, network.rigging.rods, network.rigging.pulleys) =
        (true, rods, pulleys);
    for (point, _) in plan.knots.iter().enumerate().filter(|(_, knot)| knot.is_pinned) {
        network.hold(point, places[point]);
    }
    require(network.fit_solver(), "a rig", TANGLED).map(|()| (network, lines))
}

/// The points within a rope: on a catenary if it is slack.
fn hang<const N: usize>(ends: [Vector<N>; 2], length: f64, links: usize) -> Vec<Vector<N>> {
    if links == 1 || (ends[1] - ends[0]).length() >= length * (1.0 - 1e-9) {
        return (1..links).map(|it| ends[0].towards(ends[1], it as f64 / links as f64)).collect();
    }
    let mut chain = Chain::along(&ends, length, links);
    chain.network.hold(links, ends[1]);
    chain.settle();
    chain.network.points[1..links].iter().map(|point| point.position).collect()
}

/// Keeps knots out of pulleys, and points out of balls.
fn add_stops<const N: usize, T: Real>(
    plan: &RigPlan<N, T>,
    network: &mut Network<N>,
    lines: &[Line],
) {
    let mut stops = Vec::new();
    for pulley in &network.rigging.pulleys {
        let spans = network.links[pulley.spans()].iter();
        stops.extend(
            spans.map(|span| {
                (span.ends, span.length.min(BLOCK[0] * pulley.rope.length).min(BLOCK[1]))
            }),
        );
    }
    for (ball, knot) in plan.knots.iter().enumerate().filter(|(_, knot)| knot.radius > 0.0) {
        // The ropes that it hangs by go to its centre.
        let mut is_met = alloc::vec![true; network.points.len()];
        for (_, line) in plan.strands.iter().zip(lines).filter(|(it, _)| it.knots.contains(&ball)) {
            let ends =
                network.links[line.links[0]..line.links[1]].iter().flat_map(|link| link.ends);
            ends.for_each(|point| is_met[point] = false);
        }
        let others = network.points.iter().enumerate();
        let others =
            others.filter(|&(point, it)| is_met[point] && (it.radius == 0.0 || point < ball));
        stops.extend(others.map(|(point, it)| ([point, ball], knot.radius + it.radius)));
    }
    let stops = stops
        .into_iter()
        .map(|(ends, length)| Link { kind: Kind::Stop, ..Link::new(ends, length) });
    network.links.extend(stops);
}
