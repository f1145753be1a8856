//! A rope against solids: its points against their surfaces, and its links against their edges.

use alloc::vec::Vec;

use super::narrow::{Closest, Separation, follow};
use super::{
    Earlier, Part, SUNK, Scene, from_site, geometry, inherit, margin, swept, take_site, touch,
};
use crate::math::{self, Number, vector::Vector};
use crate::rope::body;
use crate::rope::element::Method;
use crate::rope::element::contact::{Contact, OnLink};
use crate::rope::element::terms::Terms;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::nearest::{self, Wall};
use crate::rope::level::pose::Transform;
use crate::rope::level::solid::{Piece, Solid};
use crate::rope::level::surroundings::Obstacle;
use crate::rope::level::{Colliders, Form};
use crate::rope::network::{Network, Site};

/// In link lengths. The least that a rope keeps from an edge. With none, a link would lock on it.
pub const LEAST_RADIUS: f64 = 0.05;
/// About how far a point that rope passes through may move along it in a step; and a link
/// between two, which the rope does not hold at all, and which would rock on a rough solid.
const STRIDES: [f64; 2] = [0.4, 0.05];

/// A link on an edge may be lifted out of its dent by this many times its tension. Errors would sink it otherwise.
const LIFT: f64 = 10.0;

/// A wall that a point or a link may meet, in its collider's frame.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<const N: usize> {
    found: Separation<N>,
    facet: Option<[Vector<N>; 3]>,
}

/// One collider, as one point or link sees it.
struct Encounter<'a, const N: usize> {
    solid: Solid<'a, N>,
    /// The ends at the start of the step and at its end, in the collider's frame.
    path: [[Vector<N>; 2]; 2],
    /// How far the rope keeps from the solid's core, and the widest gap that is of interest.
    radius: f64,
    margin: f64,
    /// How far a loaded rope may be within that radius.
    sunk: f64,
}

impl<const N: usize> Encounter<'_, N> {
    #[inline(always)]
    fn follow(
        &self,
        wall_at: impl Fn([Vector<N>; 2]) -> Wall<N>,
        is_wanted: impl Fn([f64; 2]) -> bool,
    ) -> Option<Separation<N>> {
        let [from, to] = self.path;
        let shifts = [to[0] - from[0], to[1] - from[1]];
        let closest = |time: f64| {
            let (a, b) = (from[0] + shifts[0] * time, from[1] + shifts[1] * time);
            let wall = wall_at([a, b]);
            let distance = wall.distance(a.towards(b, wall.share));
            Closest { normal: wall.normal, distance, shares: [wall.share, 0.0], point: wall.point }
        };
        let travel = math::sqrt(shifts[0].squared().larger(shifts[1].squared()));
        follow(
            closest,
            |[share, _]| shifts[0].towards(shifts[1], share),
            is_wanted,
            [self.radius, self.sunk, self.margin, travel],
        )
    }

    fn thickness(&self) -> f64 {
        self.radius - self.solid.form.radius()
    }

    fn meet_point(&self, found: &mut Vec<Candidate<N>>) {
        let (start, end) = (self.path[0][0], self.path[1][0]);
        let reach = self.thickness() + self.margin + (end - start).length();
        self.solid.pieces(
            start,
            |bounds| bounds.squared_distance(end) <= reach * reach,
            |piece| {
                let facet = if let Piece::Facet(corners) = piece { Some(*corners) } else { None };
                found.extend(
                    self.follow(|[point, _]| piece.wall(point), |_| true)
                        .map(|found| Candidate { found, facet }),
                );
            },
        );
        // A facet that lies behind an earlier wall cannot be reached. That is how a mesh's inner
        // edges go unfelt.
        let mut kept = 0;
        while kept + 1 < found.len() {
            let order = |index: usize| (found[index].found.time, found[index].found.gap);
            let first = (kept..found.len())
                .fold(kept, |best, it| if order(it) < order(best) { it } else { best });
            found.swap(kept, first);
            let (wall, mut index) = (found[kept].found.ends[1], 0);
            let is_behind = |corner: &Vector<N>| {
                wall.normal.dot(*corner - wall.point) <= 0.01 * self.thickness()
            };
            kept += 1;
            found.retain(|it| {
                index += 1;
                index <= kept || !it.facet.is_some_and(|corners| corners.iter().all(is_behind))
            });
        }
    }

    fn meet_link(&self, narrow: f64, found: &mut Vec<Candidate<N>>) {
        let region = Aabb::around(self.path.as_flattened().iter().copied())
            .grown(self.thickness() + self.margin);
        self.solid.edges(&region, narrow, |edge| {
            let wall_at = |link: [Vector<N>; 2]| {
                let wall = nearest::between(edge, link);
                // A link that cuts a solid's corner is behind that edge.
                let is_behind = self.solid.contains(link[0].towards(link[1], wall.share));
                Wall { normal: if is_behind { -wall.normal } else { wall.normal }, ..wall }
            };
            // What touches an end of it is the point's affair.
            let is_within = |[share, _]: [f64; 2]| 0.0 < share && share < 1.0;
            found.extend(
                self.follow(wall_at, is_within).map(|found| Candidate { found, facet: None }),
            );
        });
        if !found.is_empty() && self.path[0].iter().any(|&end| self.solid.contains(end)) {
            found.clear();
        }
    }
}

#[inline]
fn radius<const N: usize>(solid: &Solid<N>, thickness: f64, spacing: f64) -> f64 {
    let least = if solid.form == Form::Plane { 0.0 } else { LEAST_RADIUS * spacing };
    (thickness + solid.form.radius()).larger(least)
}

pub fn meet<const N: usize>(
    network: &mut Network<N>,
    part: Part,
    scene: Scene<N>,
    (earlier, candidates): (&[Earlier<N>], &mut Vec<Candidate<N>>),
    contacts: &mut Vec<Contact<N>>,
) {
    if !network.surroundings.has_level() {
        return;
    }
    let (nodes, spacing) = (&scene.nodes[part.node..][..network.points.len()], network.spacing);
    let bounds = nodes.iter().fold(Aabb::EMPTY, |all, node| all.with(&swept(node)));
    let progress =
        if scene.step.method == Method::Projection { [0.0; 2] } else { scene.step.progress };
    network.surroundings.prepare(
        &bounds.grown(network.thickest() + spacing),
        scene.level,
        progress,
    );
    for obstacle in &mut network.surroundings.obstacles {
        let Some(id) = obstacle.body else { continue };
        let Some(index) = body::find(scene.bodies, id) else {
            obstacle.hide();
            continue;
        };
        let body = &scene.bodies[index];
        let local = body.first_pose.inverse().carrying(obstacle.collider.pose);
        obstacle.pose(
            body.pose.carrying(local),
            scene.rigids[index].end(body, scene.nodes).carrying(local),
        );
    }

    let (network, links) = (&*network, network.strand_links());
    let obstacles = &network.surroundings.obstacles;
    let widest = network.strands.iter().fold(0.0, |most, it| it.narrow.larger(most));
    let meets_links = obstacles.iter().any(|it| it.solid(scene.level).is_narrow(widest));
    let mut rest = from_site(earlier, part.index, Site(0));
    for site in (0..2 * nodes.len().max(links) as u32).map(Site).filter(|_| !obstacles.is_empty()) {
        let (number, is_link) = (site.number(), site.is_link());
        let points = match is_link {
            false if number < nodes.len() => [number; 2],
            true if meets_links && number < links && !network.links[number].is_cut => {
                network.links[number].ends
            }
            _ => continue,
        };
        let (a, b) = (&nodes[points[0]], &nodes[points[1]]);
        let (path, is_held) =
            ([[a.position, b.position], [a.end(), b.end()]], a.is_held && b.is_held);
        let earlier = take_site(&mut rest, part.index, site);
        let margin = margin(earlier, part, a.shift);
        let thickness =
            network.conditions.radius + if is_link { 0.0 } else { network.points[number].radius };
        let bounds =
            swept(a).with(&swept(b)).grown(thickness.larger(LEAST_RADIUS * spacing) + margin);
        let first = contacts.len();
        for obstacle in obstacles.iter().filter(|it| it.bounds.meets(&bounds)) {
            let solid = obstacle.solid(scene.level);
            let narrow =
                network.strands[if is_link { network.strand_of(number) } else { 0 }].narrow;
            if is_link && (is_held || !solid.is_narrow(narrow)) {
                continue;
            }
            let local = |frame: &Transform<N>, [a, b]: [Vector<N>; 2]| {
                let first = frame.to_local(a);
                [first, if is_link { frame.to_local(b) } else { first }]
            };
            let path = [local(&obstacle.during[0], path[0]), local(&obstacle.during[1], path[1])];
            let encounter = Encounter {
                solid,
                path,
                radius: radius(&solid, thickness, spacing),
                margin,
                sunk: SUNK * spacing,
            };
            candidates.clear();
            if is_link {
                encounter.meet_link(narrow, candidates)
            } else {
                encounter.meet_point(candidates)
            }
            for Candidate { found, .. } in candidates.iter() {
                let contact = contacts.push_mut(contact(
                    network,
                    (site, points),
                    obstacle,
                    (found, &encounter),
                    part,
                    scene,
                ));
                heed_tension(contact, network, points, part, scene);
                // A pin wins over a collider, and a rope that is tied to a body may start inside it.
                let depth = contact.geometry.depth;
                let is_tied_within = depth > 0.0
                    && is_tied_to(network, obstacle, points, !is_link && depth > thickness);
                let is_tie = !is_link && network.ties.iter().any(|tie| tie.point == number);
                if is_held || is_tied_within || is_tie {
                    contact.disable();
                }
            }
        }
        if contacts.len() == first {
            continue;
        }
        if !is_link && contacts.len() > first + 1 {
            hide_seams(contacts, first, scene);
        }
        inherit(&mut contacts[first..], earlier, scene.nodes);
    }
}

/// Whether one of these points is tied to the body that carries an obstacle. A point that `is_buried` in it
/// counts if the next is, since it cannot be pushed out further than their link reaches.
fn is_tied_to<const N: usize>(
    network: &Network<N>,
    obstacle: &Obstacle<N>,
    points: [usize; 2],
    is_buried: bool,
) -> bool {
    let is_next = |tied: usize| {
        let ways = [[tied, points[0]], [points[0], tied]];
        network.links.iter().any(|it| !it.is_cut && ways.contains(&it.ends))
    };
    let mut ties = network.ties.iter().filter(|tie| obstacle.body == Some(tie.body));
    ties.any(|tie| points.contains(&tie.point) || is_buried && is_next(tie.point))
}

/// A contact in the world's frame, from a separation in its collider's.
#[inline]
fn contact<const N: usize>(
    network: &Network<N>,
    (site, points): (Site, [usize; 2]),
    obstacle: &Obstacle<N>,
    (found, encounter): (&Separation<N>, &Encounter<N>),
    part: Part,
    scene: Scene<N>,
) -> Contact<N> {
    let (radius, Closest { normal, shares: [share, _], point, .. }) =
        (encounter.radius, found.secant);
    let (ends, [before, after]) = (points.map(|point| part.node + point), &obstacle.during);
    let mut touch = touch(site, obstacle.id.to_bits().into(), found, radius);
    let mut geometry = geometry(found, radius, network.spacing, part, scene.step);
    (touch.normal, geometry.end_normal) =
        (after.axes.apply(normal), after.axes.apply(geometry.end_normal));
    geometry.friction = obstacle.collider.friction;
    let (mut terms, mut core_shift) = (Terms::NONE, Vector::ZERO);
    terms.add_place(ends, share, 1.0);
    let (a, b) = (&scene.nodes[ends[0]], &scene.nodes[ends[1]]);
    if obstacle.is_moving() || obstacle.body.is_some() {
        let [from, to] = [before, after].map(|it| it.to_world(point + normal * radius));
        touch.normal =
            (before.axes.apply(normal) + touch.normal).direction().unwrap_or(touch.normal);
        match obstacle.body.and_then(|id| body::find(scene.bodies, id)) {
            Some(index) => {
                let node = scene.rigids[index].node;
                let centre = scene.nodes[node].position + scene.nodes[node].shift * 0.5;
                terms.subtract_body(node, from.towards(to, 0.5) - centre);
            }
            None => {
                geometry.surface_shift = to - from;
                core_shift = after.to_world(point) - before.to_world(point);
            }
        }
        // It is the gap in the collider's frame that is right.
        let [start, end] = encounter.path.map(|[a, b]| a.towards(b, share));
        let motion = terms.motion(|node| scene.nodes[node].shift) - geometry.surface_shift;
        geometry.gap += normal.dot(end - start) - touch.normal.dot(motion);
    }
    if site.is_link() {
        let (number, span) = (site.number(), b.position - a.position);
        let length = network.links[number].length.larger(radius);
        let mut link = OnLink {
            number: part.link + number,
            ends,
            rolling: 0.5 * radius / (length * length),
            turned: b.shift - a.shift,
            anchor: Vector::ZERO,
            core_shift,
        };
        let along = span.direction().unwrap_or(Vector::ZERO);
        let is_free = network.is_at_edge(number) && network.is_at_edge(number + 1);
        for (side, weight) in [(number, 1.0 - share), (number + 1, share)]
            .into_iter()
            .filter(|it| network.is_at_edge(it.0))
        {
            let Some(node) = scene.links[part.link + side].feed_node else { continue };
            terms.add_feed(node, (along * -weight).across(touch.normal));
            let stride = STRIDES[usize::from(is_free)] * network.spacing;
            link.anchor = along * math::sqrt(1.0 / stride);
        }
        let nearer = number + usize::from(share > 0.5);
        if network.is_at_edge(nearer) {
            geometry.friction = capstan(geometry.friction, network.turn_at(nearer));
        }
        geometry.link = Some(link);
        scene.add_winch(link.number, along.across(touch.normal), share, &mut terms);
    } else if let Some((link, along)) = scene.passage(ends[0]) {
        let along = along.across(touch.normal);
        scene.links[link].feed_node.into_iter().for_each(|node| terms.add_feed(node, -along));
        scene.add_winch(link, along, 0.0, &mut terms);
    }
    let inertia = if a.is_held {
        b.inertia
    } else if b.is_held {
        a.inertia
    } else {
        a.inertia.smaller(b.inertia)
    };
    Contact::new(part.index, touch, terms, geometry, inertia)
}

/// Tells a contact of the load that its rope bears.
#[inline]
fn heed_tension<const N: usize>(
    contact: &mut Contact<N>,
    network: &Network<N>,
    points: [usize; 2],
    part: Part,
    scene: Scene<N>,
) {
    let site = contact.touch.site;
    if site.is_link() && scene.step.method != Method::Projection {
        contact.first_force = LIFT * network.links[site.number()].tension;
    }
    let passage = points.iter().find_map(|&it| scene.nodes[part.node + it].passage);
    contact.is_hauled =
        passage.is_some_and(|link| network.is_laden(link.get() as usize - part.link));
}

/// The coefficient with which two straight links that turn by `angle` grip as a rope that curves round
/// the solid does, by e^(μ·angle).
fn capstan(friction: f64, angle: f64) -> f64 {
    let half = (0.5 * angle).clamp(1e-3, 1.5);
    let (sin, cos) = math::sin_cos(half);
    libm::tanh(friction * half) * cos / sin
}

/// Where two colliders are flush, the one that a point is not yet over hides behind the other.
fn hide_seams<const N: usize>(contacts: &mut Vec<Contact<N>>, first: usize, scene: Scene<N>) {
    for index in (first..contacts.len()).rev() {
        let (own, gap) = (&contacts[index], |it: &Contact<N>| it.gap(scene.nodes));
        let hides = |other: &Contact<N>| {
            let likeness = own.geometry.end_normal.dot(other.geometry.end_normal);
            let height =
                || gap(other) + other.touch.radius - likeness * (gap(own) + own.touch.radius);
            other.touch.other != own.touch.other
                && !other.touch.is_disabled
                && likeness > 0.0
                && gap(other) < gap(own)
                && height() < 1e-3 * own.touch.radius
        };
        if contacts[first..].iter().any(hides) {
            contacts.remove(index);
        }
    }
}

/// The share of the way from one place to another at which a point of a network would land on an obstacle.
pub fn landing<const N: usize>(
    network: &Network<N>,
    (obstacle, level): (&Obstacle<N>, &Colliders<N>),
    path: [Vector<N>; 2],
) -> Option<f64> {
    let (solid, mut found) = (obstacle.solid(level), Vec::new());
    let radius = radius(&solid, network.conditions.radius, network.spacing);
    let path = path.map(|it| [obstacle.during[0].to_local(it); 2]);
    Encounter { solid, path, radius, margin: 0.0, sunk: 0.0 }.meet_point(&mut found);
    let deep = found
        .iter()
        .map(|it| it.found)
        .filter(|it| it.gap < -0.5 * radius && it.ends[0].distance > 0.0);
    deep.map(|it| 1.0 + it.gap / it.ends[1].normal.dot(path[0][0] - path[1][0])).reduce(f64::min)
}
