//! From a plan to a network: checking that it can hold, fitting the knots, and laying the strands.

use alloc::vec::Vec;

use super::framework::Framework;
use super::plan::{RigPlan, Strand};
use crate::error::{Error, require};
use crate::math::{Real, vector::Vector};
use crate::rope::chain::Chain;
use crate::rope::level::Colliders;
use crate::rope::network::{Kind, Link, Network, Passage, Point, Rod, Run};
use crate::rope::solver::{Member, Solver};

/// How near a pulley lets the next knot come, at most: as a share of the rope's length, and in metres.
const BLOCK: [f64; 2] = [0.02, 0.1];
pub const TANGLED: &str = "must not be too tangled to solve in a frame: use fewer loops";

pub fn build<const N: usize, T: Real>(plan: &RigPlan<N, T>) -> Result<Framework<N>, Error> {
    check(plan)?;
    let solver = &mut Solver::default();
    let knots: Vec<_> = plan.knots.iter().map(|knot| knot.position).collect();
    let mut outline = lay(plan, &knots, |_| 1);
    // What is elastic stretches to fit.
    for strand in outline.strands.clone() {
        let is_elastic = outline.is_elastic(&strand);
        outline.links[strand.links()]
            .iter_mut()
            .for_each(|link| link.is_cut = is_elastic && link.kind == Kind::Rope);
    }
    outline.points.iter_mut().for_each(|point| (point.mass, point.radius) = (1.0, 0.0));
    (outline.mass, outline.rods) = (knots.len() as f64, Vec::new());
    require(solver.can_solve(&mut outline), "a rig", TANGLED)?;
    let advice = "cannot all hold at once: a loop of rods contradicts itself, or a strand is too \
        short or a rod too long to reach between its anchors";
    require(solver.fit_lengths(&mut outline), "the lengths", advice)?;

    let knots: Vec<_> = outline.points.iter().map(|point| point.position).collect();
    let mut network = lay(plan, &knots, Strand::link_count);
    add_stops(&mut network);
    let carried = |point: usize| plan.knots.get(point).map_or(0.0, |knot| knot.mass);
    let masses =
        network.points.iter().enumerate().map(|(point, it)| [it.mass, carried(point)]).collect();
    let mut framework = Framework::new(network, masses, Vec::new());
    framework.weigh();
    framework.network.keep_surplus();
    Ok(framework)
}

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
) -> Network<N> {
    let knots = plan.knots.iter().zip(places);
    let mut points: Vec<_> =
        knots.map(|(knot, &at)| Point { radius: knot.radius, ..Point::at(at) }).collect();
    let (mut links, mut strands, mut rods) = (Vec::new(), Vec::new(), Vec::new());
    for strand in &plan.strands {
        let (first, length, ends) = (links.len(), plan.length_of(strand), &strand.knots);
        let ([start, end], mut spread) = ([ends[0], ends[ends.len() - 1]], 0.0);
        if strand.is_reeved() {
            let gap =
                |pair: &[usize]| (places[pair[1]] - places[pair[0]]).length().max(1e-6 * length);
            let scale = length / ends.windows(2).map(gap).sum::<f64>();
            for pair in ends.windows(2) {
                let passage = if links.len() > first { Passage::Pulley } else { Passage::Closed };
                links.push(Link { passage, ..Link::new([pair[0], pair[1]], scale * gap(pair)) });
            }
            [start, end].iter().for_each(|&it| points[it].mass += 0.5 * strand.mass.unwrap_or(0.0));
        } else {
            let (count, mut last) = (count(strand), start);
            let kind = if strand.is_rod { Kind::Rod } else { Kind::Rope };
            spread = strand.mass.unwrap_or(length * if strand.is_rod { 1.0 } else { 0.1 });
            let mut within = hang([places[start], places[end]], length, count).into_iter();
            for _ in 0..count {
                let next =
                    within.next().map_or(end, |at| (points.len(), points.push(Point::at(at))).0);
                links.push(Link { kind, ..Link::new([last, next], length / count as f64) });
                last = next;
            }
            rods.extend(strand.is_rod.then_some(Rod { link: first, mass: spread }));
        }
        strands.push(Run {
            elasticity: strand.elasticity,
            ..Run::new(first..links.len(), length, spread)
        });
    }

    let mut network = Network { rods, ..Network::new(points, links, strands) };
    branch(&mut network);
    for (point, _) in plan.knots.iter().enumerate().filter(|(_, knot)| knot.is_pinned) {
        network.hold(point, places[point], None);
    }
    network
}

/// Marks a network as a rig's. The solver's tolerance follows its length, which must suit the short strands as
/// well as the long.
pub fn branch<const N: usize>(network: &mut Network<N>) {
    let lengths = network.strands.iter().map(|strand| strand.length);
    let (shortest, longest) =
        (lengths.clone().fold(f64::MAX, f64::min), lengths.clone().fold(0.0, f64::max));
    let whole: f64 = lengths.sum();
    (network.is_branched, network.spacing) = (true, whole / network.strand_links() as f64);
    network.length = whole.min((20.0 * shortest).max(0.1 * longest));
}

/// The points within a rope: on a catenary if it is slack.
fn hang<const N: usize>(ends: [Vector<N>; 2], length: f64, links: usize) -> Vec<Vector<N>> {
    if links == 1 || (ends[1] - ends[0]).length() >= length * (1.0 - 1e-9) {
        return (1..links).map(|it| ends[0].towards(ends[1], it as f64 / links as f64)).collect();
    }
    let mut chain = Chain::along(&ends, length, links);
    chain.network.hold(links, ends[1], None);
    chain.settle(&mut Solver::default(), &mut Colliders::new());
    chain.network.points[1..links].iter().map(|point| point.position).collect()
}

/// Keeps knots out of pulleys.
fn add_stops<const N: usize>(network: &mut Network<N>) {
    for strand in &network.strands {
        let is_reeved = strand.is_reeved(&network.links);
        for span in strand.links().filter(|_| is_reeved) {
            let span = network.links[span];
            let length =
                span.span(&network.points).length().min(BLOCK[0] * strand.length).min(BLOCK[1]);
            network.links.push(Link {
                kind: Kind::Stop,
                ..Link::new(span.ends, length.max(1e-6 * strand.length))
            });
        }
    }
}
