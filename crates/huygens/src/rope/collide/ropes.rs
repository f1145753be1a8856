//! Ropes against ropes, and against a rig's balls. A link is a capsule: points meet links, and links
//! meet where they cross.

use alloc::vec::Vec;

use super::narrow::{Closest, follow};
use super::{Earlier, Part, SUNK, Scene, at_site, geometry, inherit, margin, touch};
use crate::math::{self, vector::Vector};
use crate::rope::element::contact::{Contact, OnLink};
use crate::rope::element::terms::Terms;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::nearest;
use crate::rope::level::surroundings::groups_meet;
use crate::rope::level::tree::Tree;
use crate::rope::network::{Network, Touch};

/// A point or a link.
#[derive(Clone, Copy, Debug)]
struct Site {
    part: Part,
    site: u32,
    /// Its nodes, which for a point are the same.
    ends: [usize; 2],
    /// The nodes at the ends of its strand, and how far along that its own are.
    strand: [usize; 2],
    stations: [f64; 2],
    radius: f64,
    spacing: f64,
    friction: f64,
    groups: [u32; 2],
    is_ball: bool,
}

#[derive(Debug, Default)]
pub struct Pairs<const N: usize> {
    /// Those that look for others, and those that are looked for: links and balls.
    seekers: Vec<Site>,
    sought: Vec<Site>,
    bounds: Vec<(u32, Aabb<N>)>,
    tree: Tree<N>,
    near: Vec<usize>,
}

pub fn has_thickness<const N: usize>(network: &Network<N>, is_world: bool) -> bool {
    network.thickest() > if is_world { 0.0 } else { network.conditions.radius }
}

impl Site {
    fn bounds<const N: usize>(&self, scene: Scene<N>) -> Aabb<N> {
        let [a, b] = self.ends.map(|node| &scene.nodes[node]);
        Aabb::around([a.position, b.position, a.end(), b.end()]).grown(self.radius)
    }

    fn is_link(&self) -> bool {
        self.ends[0] != self.ends[1]
    }

    /// Whether it should look at `other`. Each pair is taken once.
    fn meets(&self, other: &Self) -> bool {
        let is_own = self.part.index == other.part.index;
        let is_joined = self.ends.iter().any(|end| other.ends.contains(end));
        // Rope cannot bend more tightly than round itself, so what is nearer than that along it is apart.
        let between =
            (other.stations[0] - self.stations[1]).max(self.stations[0] - other.stations[1]);
        let is_neighbour =
            self.strand == other.strand && between < 1.6 * (self.radius + other.radius);
        let is_wanted = match (self.is_ball, other.is_ball) {
            (true, true) => self.ends < other.ends,
            // The ropes that a ball hangs by go to its centre.
            (true, false) => !other.strand.contains(&self.ends[0]),
            (false, true) => false,
            (false, false) => {
                other.radius > 0.0 && !is_neighbour && (!self.is_link() || self.ends < other.ends)
            }
        };
        is_wanted
            && !is_joined
            && (groups_meet(self.groups, other.groups) || self.is_ball && is_own)
    }
}

impl<const N: usize> Pairs<N> {
    pub fn clear(&mut self) {
        self.seekers.clear();
        self.sought.clear();
    }

    pub fn add(&mut self, network: &Network<N>, part: Part, scene: Scene<N>) {
        if !has_thickness(network, scene.is_world) {
            return;
        }
        let (conditions, spacing) = (&network.conditions, network.spacing);
        let is_thick = scene.is_world && conditions.radius > 0.0;
        let (radius, friction, groups) =
            (conditions.radius, conditions.friction, conditions.groups);
        let plain = Site {
            part,
            site: 0,
            ends: [0; 2],
            strand: [0; 2],
            stations: [0.0; 2],
            radius,
            spacing,
            friction,
            groups,
            is_ball: false,
        };
        let point = |point: usize, like: Site| Site {
            site: 2 * point as u32,
            ends: [part.node + point; 2],
            ..like
        };
        for strand in &network.strands {
            let links = &network.links[strand.links()];
            let ends = [links[0].ends[0], links[links.len() - 1].ends[1]];
            let mut own = Site { strand: ends.map(|it| part.node + it), ..plain };
            for (number, link) in strand.links().zip(links) {
                own.stations = [own.stations[1], own.stations[1] + link.length];
                if !link.is_cut {
                    let site = Site {
                        site: 2 * number as u32 + 1,
                        ends: link.ends.map(|it| part.node + it),
                        ..own
                    };
                    self.sought.push(site);
                    self.seekers.extend(is_thick.then_some(site));
                }
                // A rig's knots are met by the links that end at them.
                for end in (usize::from(number > 0)..2).filter(|_| is_thick) {
                    let site =
                        point(link.ends[end], Site { stations: [own.stations[end]; 2], ..own });
                    self.seekers
                        .extend((network.points[link.ends[end]].radius == 0.0).then_some(site));
                }
            }
        }
        for (index, ball) in network.points.iter().enumerate().filter(|it| it.1.radius > 0.0) {
            let site =
                point(index, Site { radius: ball.radius, friction: 0.0, is_ball: true, ..plain });
            self.seekers.push(site);
            self.sought.push(site);
        }
    }

    pub fn meet(
        &mut self,
        scene: Scene<N>,
        earlier: &[Earlier<N>],
        contacts: &mut Vec<Contact<N>>,
    ) {
        if self.seekers.is_empty() {
            return;
        }
        self.bounds.clear();
        self.bounds
            .extend((0..).zip(&self.sought).map(|(index, site)| (index, site.bounds(scene))));
        self.tree.build_in_order(&self.bounds);
        for own in &self.seekers {
            let earlier = at_site(earlier, own.part.index, own.site);
            let earlier = &earlier[earlier.partition_point(|it| it.touch.is_on_solid())..];
            let margin =
                margin(earlier, own.spacing, scene.nodes[own.ends[0]].shift).min(own.radius);
            let (bounds, first) = (own.bounds(scene).grown(margin), contacts.len());
            self.near.clear();
            self.tree.search(|it| it.meets(&bounds), |index| self.near.push(index));
            let others =
                self.near.iter().map(|&index| &self.sought[index]).filter(|other| own.meets(other));
            contacts.extend(others.filter_map(|other| contact([own, other], margin, scene)));
            inherit(&mut contacts[first..], earlier, scene.nodes);
        }
    }
}

fn contact<const N: usize>(
    [own, other]: [&Site; 2],
    margin: f64,
    scene: Scene<N>,
) -> Option<Contact<N>> {
    let nodes = [own, other].map(|site| site.ends.map(|node| &scene.nodes[node]));
    let closest = |time: f64| {
        let [first, second] = nodes.map(|ends| ends.map(|node| node.position + node.shift * time));
        let wall = nearest::between(second, first);
        let span = second[1] - second[0];
        let along = (wall.point - second[0]).dot(span) / (span.squared() + 1e-100);
        let distance = wall.distance(first[0].towards(first[1], wall.share));
        Closest { normal: wall.normal, distance, shares: [wall.share, along], point: wall.point }
    };
    let shift = |side: usize, share: f64| nodes[side][0].shift.towards(nodes[side][1].shift, share);
    let motion = |shares: [f64; 2]| shift(0, shares[0]) - shift(1, shares[1]);
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let travel =
        math::sqrt(corners.into_iter().fold(0.0, |most, it| motion(it).squared().max(most)));
    // Links that lie nearly side by side have no steady crossing. A little thinner, they leave it to their points.
    let radius = (own.radius + other.radius) * if own.is_link() { 0.99 } else { 1.0 };
    let found = follow(closest, motion, [radius, SUNK * own.spacing, margin, travel])?;

    // Where a link is met at its end, a point has the contact. Two points have one between them.
    let [share, along] = found.ends[1].shares;
    let is_within = |share: f64| 1e-9 < share && share < 1.0 - 1e-9;
    let end = other.ends[usize::from(along > 0.5)];
    let is_wanted = match own.is_link() {
        true => is_within(share) && is_within(along),
        false => {
            is_within(along)
                || (along > 0.5 || end == other.strand[0] || other.is_ball)
                    && (own.is_ball || own.ends[0] < end)
        }
    };
    let inertias = nodes.as_flattened().iter().filter(|it| !it.is_held).map(|it| it.inertia);
    let inertia = inertias.reduce(f64::min).filter(|_| is_wanted)?;

    let mut terms = Terms::NONE;
    terms.add_place(own.ends, found.secant.shares[0], 1.0);
    terms.add_place(other.ends, found.secant.shares[1], -1.0);
    let mut geometry =
        geometry(&found, radius, own.spacing.min(other.spacing), own.part, scene.step);
    geometry.friction = math::sqrt(own.friction * other.friction);
    if other.is_link() {
        let [a, b] = nodes[1];
        let length = (b.position - a.position).length().max(radius);
        geometry.link = Some(OnLink {
            number: other.part.link + other.site as usize / 2,
            ends: other.ends,
            rolling: 0.5 * radius / (length * length),
            turned: b.shift - a.shift,
            anchor: Vector::ZERO,
        });
    }
    let key = Touch::<N>::ROPES * u64::from(1 + other.part.id) + u64::from(other.site);
    let mut contact = Contact::new(
        own.part.index,
        touch(own.site, key, &found, radius),
        terms,
        geometry,
        inertia,
    );
    // Ropes that start in one place, as two on one hook do, are not thrown apart.
    if found.ends[0].distance < 0.4 * radius && !own.is_ball {
        contact.disable();
    }
    Some(contact)
}
