//! Finding a step's contacts. Each is found for the whole path from the start of the step to the end
//! being tried, and is found again when Newton's method has moved that end.

mod lay;
mod narrow;
mod pinch;
mod ropes;
mod solids;

use alloc::vec::Vec;

pub use self::lay::{lay_on_solids, lift_out_of_meshes};
use self::narrow::Separation;
use super::body::Body;
use super::element::contact::{Contact, Geometry};
use super::element::rigid::Rigid;
use super::element::stretch::Stretch;
use super::element::terms::Terms;
use super::element::winch::Winch;
use super::element::{Method, Node, Step};
use super::level::Colliders;
use super::level::aabb::Aabb;
use super::network::{Network, Site, Touch};
use crate::math::{self, vector::Vector};

/// The speed at which what is found inside something comes out, in m/s.
const ESCAPE_SPEED: f64 = 2.0;
/// The rest are in link lengths. The least and the most that a point may move before its contacts are found again.
const DRIFTS: [f64; 2] = [0.01, 0.05];
/// A contact's δ, the depth that a usual load gives it, and that beyond which it is left to a projection.
const SOFTNESS: f64 = 1e-4;
const SUNK: f64 = 3e-4;
const SLOP: f64 = 3e-3;

/// A network, as one of an island's.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Its number in its world, and in its island.
    pub id: u32,
    pub index: u32,
    /// The numbers of its first node and its first link.
    pub node: usize,
    pub link: usize,
    /// The error that a step may leave in it, in metres.
    pub tolerance: f64,
    /// How far a point may move before its contacts are found again, in metres.
    pub drift: f64,
}

/// A contact is a plane that stands for a curved surface. Within this distance it is out by half of `tolerance`.
pub fn drift<const N: usize>(network: &Network<N>, tolerance: f64, is_world: bool) -> f64 {
    let balls = network.points.iter().filter(|it| it.radius > 0.0).map(|it| it.radius);
    let has_only_balls = network.is_branched && !is_world && !network.surroundings.has_level();
    let radius =
        if has_only_balls { balls.fold(f64::MAX, f64::min) } else { network.conditions.radius };
    math::sqrt(radius * tolerance).clamp(DRIFTS[0] * network.spacing, DRIFTS[1] * network.spacing)
}

/// All else that the search needs of an island.
#[derive(Clone, Copy)]
pub struct Scene<'a, const N: usize> {
    pub nodes: &'a [Node<N>],
    pub links: &'a [Stretch<N>],
    pub bodies: &'a [Body<N>],
    pub rigids: &'a [Rigid],
    pub winches: &'a [Winch],
    pub level: &'a Colliders<N>,
    pub step: &'a Step,
    /// Whether ropes with a radius touch each other, as they do in a world.
    pub is_world: bool,
}

impl<const N: usize> Scene<'_, N> {
    /// If rope passes through a point, the link that starts at it and the direction of the rope there.
    fn passage(&self, point: usize) -> Option<(usize, Vector<N>)> {
        let link = self.nodes[point].passage?.get() as usize;
        let [before, after] = [self.links[link - 1].ends[0], self.links[link].ends[1]];
        Some((link, (self.nodes[after].position - self.nodes[before].position).direction()?))
    }

    /// Adds the rope that a winch draws `along` past a place on a link, if one does.
    #[inline]
    fn add_winch(&self, link: usize, along: Vector<N>, share: f64, terms: &mut Terms<N>) {
        if let Some(winch) = self.winches.iter().find(|it| it.links.contains(&link)) {
            let [first, next] =
                [link, (link + 1).min(winch.links.end - 1)].map(|it| self.links[it].spooled);
            terms.add_feed(winch.node as u32, along * (first + (next - first) * share));
        }
    }
}

/// A contact of the last step, or of an earlier search in this one.
#[derive(Clone, Copy, Debug)]
struct Earlier<const N: usize> {
    key: (u32, Site, u32),
    touch: Touch<N>,
    first_force: f64,
    first_friction: Vector<N>,
    is_pressed: bool,
    releases: u8,
}

#[derive(Debug, Default)]
pub struct Search<const N: usize> {
    /// Each node's shift at the last search, and how far one may stray from that.
    searched: Vec<Vector<N>>,
    drift: f64,
    earlier: Vec<Earlier<N>>,
    facets: Vec<solids::Candidate<N>>,
    pairs: ropes::Pairs<N>,
}

impl<const N: usize> Search<N> {
    /// Starts a step, with the contacts that the last one ended with.
    pub fn begin<'a>(
        &mut self,
        networks: impl Iterator<Item = &'a Network<N>>,
        parts: &[Part],
        step: &Step,
    ) {
        self.earlier.clear();
        self.drift = parts.iter().fold(f64::MAX, |least, it| it.drift.min(least));
        for (member, network) in (0..).zip(networks) {
            for (number, &touch) in (0..).zip(&network.touches) {
                let is_timed = step.method != Method::Projection;
                let touch = if is_timed {
                    touch
                } else {
                    Touch { force: 0.0, friction: Vector::ZERO, ..touch }
                };
                let (key, is_pressed) = ((member, touch.site, number), touch.force > 0.0);
                self.earlier.push(Earlier {
                    key,
                    touch,
                    first_force: touch.force,
                    first_friction: touch.friction,
                    is_pressed,
                    releases: 0,
                });
            }
        }
    }

    /// Whether the nodes have moved too far since the last search. As the iterations go by it minds less
    /// and less, so that Newton's method can finish.
    pub fn is_stale(&self, nodes: &[Node<N>], iteration: u32) -> bool {
        let most = self.drift * f64::from(1 + iteration.saturating_sub(3));
        self.searched
            .iter()
            .zip(nodes)
            .any(|(&searched, node)| (node.shift - searched).squared() > most * most)
    }

    /// Starts a search, which will replace these contacts.
    pub fn clear(&mut self, contacts: &mut Vec<Contact<N>>, points: &[Node<N>], is_first: bool) {
        self.searched.clear();
        self.searched.extend(points.iter().map(|node| node.shift));
        if !is_first {
            self.earlier.clear();
            self.earlier.extend((0..).zip(contacts.iter()).map(|(number, it)| Earlier {
                key: (it.member, it.touch.site, number),
                touch: it.touch,
                first_force: it.first_force,
                first_friction: it.first_friction,
                is_pressed: it.is_next_pressed,
                releases: it.releases,
            }));
        }
        self.earlier.sort_unstable_by_key(|it| it.key);
        self.pairs.clear();
        contacts.clear();
    }

    /// Adds a network's contacts with solids, and notes its links for `meet_ropes`.
    pub fn add(
        &mut self,
        network: &mut Network<N>,
        part: Part,
        scene: Scene<N>,
        contacts: &mut Vec<Contact<N>>,
    ) {
        let first = contacts.len();
        solids::meet(network, part, scene, (&self.earlier, &mut self.facets), contacts);
        pinch::disable(network, part, scene, &mut contacts[first..]);
        self.pairs.add(network, part, scene);
    }

    pub fn meet_ropes(&mut self, scene: Scene<N>, contacts: &mut Vec<Contact<N>>) {
        self.pairs.meet(scene, &self.earlier, contacts);
    }
}

/// Whether a network can touch anything at all.
pub fn can_touch<const N: usize>(network: &Network<N>, is_world: bool) -> bool {
    network.surroundings.has_level() || ropes::has_thickness(network, is_world)
}

/// The box round a node's path.
#[inline]
fn swept<const N: usize>(node: &Node<N>) -> Aabb<N> {
    Aabb::at(node.position).with(&Aabb::at(node.end()))
}

/// The earlier contacts from a site on.
#[inline]
fn from_site<const N: usize>(earlier: &[Earlier<N>], member: u32, site: Site) -> &[Earlier<N>] {
    &earlier[earlier.partition_point(|it| it.key < (member, site, 0))..]
}

/// Takes a site's from the front of those, and any before it.
#[inline]
fn take_site<'a, const N: usize>(
    rest: &mut &'a [Earlier<N>],
    member: u32,
    site: Site,
) -> &'a [Earlier<N>] {
    let mut count = 0;
    while let Some(next) = rest.get(count).filter(|it| it.key.0 == member && it.key.1 <= site) {
        if next.key.1 == site {
            count += 1;
        } else {
            *rest = &rest[1..];
        }
    }
    rest.split_off(..count).unwrap_or_default()
}

/// The widest gap that is of interest. What was pressed coasts clear of a convex surface, and is then
/// pulled back to it.
#[inline]
fn margin<const N: usize>(earlier: &[Earlier<N>], part: Part, shift: Vector<N>) -> f64 {
    2.0 * part.drift
        + if earlier.iter().any(|it| it.is_pressed) { 0.5 * shift.length() } else { 0.0 }
}

/// A smooth contact with a surface that stays still.
#[inline]
fn geometry<const N: usize>(
    found: &Separation<N>,
    radius: f64,
    spacing: f64,
    part: Part,
    step: &Step,
) -> Geometry<N> {
    let sunk = (radius - found.ends[0].distance).max(0.0);
    let depth = (sunk - SLOP * spacing).max(0.0);
    // A projection bears no load, and must not lift a rope out of the dent that its load has made.
    let allowed = match (step.method == Method::Projection, depth > 0.0) {
        (true, true) => (sunk - ESCAPE_SPEED * step.duration).max(0.0),
        (false, false) => 0.0,
        _ => sunk,
    };
    Geometry {
        gap: found.secant.distance - radius + allowed,
        depth,
        end_normal: found.ends[1].normal,
        surface_shift: Vector::ZERO,
        friction: 0.0,
        softness: SOFTNESS * spacing,
        tolerance: part.tolerance,
        link: None,
    }
}

#[inline]
fn touch<const N: usize>(site: Site, other: u64, found: &Separation<N>, radius: f64) -> Touch<N> {
    Touch {
        site,
        other,
        share: found.ends[1].shares[0],
        radius,
        ..Touch::along(found.secant.normal)
    }
}

/// Lets a site's new contacts carry on from its earlier ones.
fn inherit<const N: usize>(heirs: &mut [Contact<N>], earlier: &[Earlier<N>], nodes: &[Node<N>]) {
    for old in earlier {
        let is_same = |it: &Contact<N>| it.touch.other == old.touch.other;
        if old.touch.is_disabled {
            heirs.iter_mut().filter(|it| is_same(it)).for_each(Contact::disable);
            continue;
        }
        let likeness = |it: &Contact<N>| {
            it.touch.normal.dot(old.touch.normal) - if is_same(it) { 0.0 } else { 0.9 }
        };
        let free = heirs
            .iter_mut()
            .filter(|it| !(it.touch.is_disabled || it.is_next_pressed) && likeness(it) > 0.0);
        if let Some(heir) = free.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            (heir.is_next_pressed, heir.releases) = (old.is_pressed, old.releases);
            (heir.touch.force, heir.touch.friction) = (old.touch.force, old.touch.friction);
            (heir.first_force, heir.first_friction) =
                (heir.first_force.max(old.first_force), old.first_friction);
        }
    }
    heirs.iter_mut().filter(|it| it.geometry.depth > 0.0).for_each(Contact::take_dent);
    for heir in heirs.iter_mut().filter(|it| !(it.touch.is_disabled || it.is_next_pressed)) {
        heir.is_next_pressed = heir.releases == 0 && heir.gap(nodes) < 0.0;
    }
}
