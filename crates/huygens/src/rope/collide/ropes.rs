//! Ropes against ropes, and against a rig's balls. A link is a capsule: points meet links, and links
//! meet where they cross.

use alloc::vec::Vec;

use super::narrow::{Closest, DEEP, follow};
use super::{
    Earlier, Part, SUNK, Scene, from_site, geometry, inherit, margin, swept, take_site, touch,
};
use crate::GRAVITY;
use crate::math::{self, Number, vector::Vector};
use crate::rope::element::Node;
use crate::rope::element::contact::{Contact, OnLink};
use crate::rope::element::terms::Terms;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::nearest::{self, Wall};
use crate::rope::level::surroundings::groups_meet;
use crate::rope::level::tree::Tree;
use crate::rope::network::{Network, Site, Touch};

/// The least that a thick rope's link may be squeezed to, as a share of its length, if that is under its diameter.
const SQUEEZED: f64 = 0.9;

/// The push that a strand bears from itself, over the weight of all that it has to move.
const CRUSHING: f64 = 10.0;

/// A point or a link.
#[derive(Clone, Copy, Debug)]
struct Capsule<const N: usize> {
    part: Part,
    site: Site,
    /// Its nodes, which for a point are the same.
    ends: [usize; 2],
    /// Where those end the step, and the further that either moves.
    line: [Vector<N>; 2],
    travel: f64,
    /// The nodes at the ends of its strand, and how far along that its own are.
    strand: [usize; 2],
    stations: [f64; 2],
    radius: f64,
    spacing: f64,
    friction: f64,
    groups: [u32; 2],
    crushing: f64,
    is_ball: bool,
}

#[derive(Debug, Default)]
pub struct Pairs<const N: usize> {
    /// Those that look for others, and those that are looked for: links and balls.
    seekers: Vec<Capsule<N>>,
    sought: Vec<Capsule<N>>,
    bounds: Vec<(u32, Aabb<N>)>,
    tree: Tree<N>,
    near: Vec<usize>,
}

pub fn has_thickness<const N: usize>(network: &Network<N>, is_world: bool) -> bool {
    network.thickest() > if is_world { 0.0 } else { network.conditions.radius }
}

/// A rope need yield only to what cannot stall: a pin, or a collider that the game moves.
fn crushing<const N: usize>(network: &Network<N>, scene: Scene<N>) -> f64 {
    let mut obstacles = network.surroundings.obstacles.iter();
    let is_driven =
        !network.pins.is_empty() || obstacles.any(|it| it.body.is_none() && it.is_moving());
    let weight = GRAVITY * (network.whole_mass() + network.borne_mass(scene.bodies));
    if is_driven { CRUSHING * weight } else { f64::MAX }
}

impl<const N: usize> Capsule<N> {
    #[inline]
    fn nodes<'a>(&self, scene: Scene<'a, N>) -> [&'a Node<N>; 2] {
        [&scene.nodes[self.ends[0]], &scene.nodes[self.ends[1]]]
    }

    #[inline]
    fn placed(self, site: Site, [a, b]: [usize; 2], scene: Scene<N>) -> Self {
        let ends = [self.part.node + a, self.part.node + b];
        let (a, b) = (&scene.nodes[ends[0]], &scene.nodes[ends[1]]);
        let travel = math::sqrt(a.shift.squared().larger(b.shift.squared()));
        Self { site, ends, line: [a.end(), b.end()], travel, ..self }
    }

    #[inline]
    fn bounds(&self, scene: Scene<N>) -> Aabb<N> {
        let [a, b] = self.nodes(scene);
        swept(a).with(&swept(b)).grown(self.radius)
    }

    #[inline]
    fn is_link(&self) -> bool {
        self.ends[0] != self.ends[1]
    }

    /// A link's two ends as balls, if they may meet. A rope would otherwise telescope into itself when it is
    /// pushed, where it should buckle.
    #[inline]
    fn squeezed(&self, scene: Scene<N>, margin: f64) -> Option<[Self; 2]> {
        let least = (2.0 * self.radius).smaller(SQUEEZED * (self.stations[1] - self.stations[0]));
        let [a, b] = self.nodes(scene);
        let (span, change) = (b.position - a.position, b.shift - a.shift);
        let nearest = nearest::on_segment([span, span + change], Vector::ZERO);
        let is_fed = |node: &Node<N>| {
            node.passage.is_some_and(|it| scene.links[it.get() as usize].feed_node.is_some())
        };
        let is_near = self.is_link() && nearest.squared() < (least + margin) * (least + margin);
        let ball = Self { radius: 0.5 * least, friction: 0.0, is_ball: true, ..*self };
        let end = |node: usize| ball.placed(self.site, [node - self.part.node; 2], scene);
        (is_near && !is_fed(a) && !is_fed(b)).then(|| self.ends.map(end))
    }

    /// Rope cannot bend more tightly than round itself, so what is nearer than that along it, give or take `slack`, is apart.
    #[inline]
    fn is_neighbour(&self, other: &Self, slack: f64) -> bool {
        let between =
            (other.stations[0] - self.stations[1]).larger(self.stations[0] - other.stations[1]);
        self.strand == other.strand && between - slack < 1.6 * (self.radius + other.radius)
    }

    /// Whether it should look at `other`. Each pair is taken once.
    #[inline]
    fn meets(&self, other: &Self) -> bool {
        let is_own = self.part.index == other.part.index;
        let is_joined = self.ends.iter().any(|end| other.ends.contains(end));
        let is_wanted = match (self.is_ball, other.is_ball) {
            (true, true) => self.ends < other.ends,
            // The ropes that a ball hangs by go to its centre.
            (true, false) => !other.strand.contains(&self.ends[0]),
            (false, true) => false,
            (false, false) => {
                other.radius > 0.0
                    && !self.is_neighbour(other, 0.0)
                    && (!self.is_link() || self.ends < other.ends)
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
        let plain = Capsule {
            part,
            site: Site(0),
            ends: [0; 2],
            line: [Vector::ZERO; 2],
            travel: 0.0,
            strand: [0; 2],
            stations: [0.0; 2],
            radius,
            spacing,
            friction,
            groups,
            crushing: crushing(network, scene),
            is_ball: false,
        };
        let point = |point: usize, like: Capsule<N>| {
            like.placed(Site::new(point, false), [point; 2], scene)
        };
        for strand in &network.strands {
            let links = &network.links[strand.links()];
            let ends = [links[0].ends[0], links[links.len() - 1].ends[1]];
            let mut own = Capsule { strand: ends.map(|it| part.node + it), ..plain };
            for (number, link) in strand.links().zip(links) {
                own.stations = [own.stations[1], own.stations[1] + link.length];
                if !link.is_cut {
                    let site = own.placed(Site::new(number, true), link.ends, scene);
                    self.sought.push(site);
                    self.seekers.extend(is_thick.then_some(site));
                }
                // A rig's knots are met by the links that end at them.
                for end in (usize::from(number > 0)..2).filter(|_| is_thick) {
                    let site =
                        point(link.ends[end], Capsule { stations: [own.stations[end]; 2], ..own });
                    self.seekers
                        .extend((network.points[link.ends[end]].radius == 0.0).then_some(site));
                }
            }
        }
        for (index, ball) in network.points.iter().enumerate().filter(|it| it.1.radius > 0.0) {
            let site = point(
                index,
                Capsule { radius: ball.radius, friction: 0.0, is_ball: true, ..plain },
            );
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
        let (mut searched, mut rest, mut last) = (Aabb::EMPTY, earlier, (0, Site(0)));
        for own in &self.seekers {
            let (member, site) = (own.part.index, own.site);
            if core::mem::replace(&mut last, (member, site.next())) != (member, site) {
                rest = from_site(earlier, member, site);
            }
            let earlier = take_site(&mut rest, member, site);
            let earlier = &earlier[earlier.partition_point(|it| it.touch.is_on_solid())..];
            let margin =
                margin(earlier, own.part, scene.nodes[own.ends[0]].shift).smaller(own.radius);
            let (bounds, first) = (own.bounds(scene).grown(margin), contacts.len());
            // A point comes just after its link, whose search usually serves.
            if !searched.holds(&bounds) {
                searched = bounds.grown(0.5 * margin);
                self.near.clear();
                self.tree.search(|it| it.meets(&searched), |index| self.near.push(index));
            }
            for &index in &self.near {
                let other = &self.sought[index];
                if self.bounds[index].1.meets(&bounds) && own.meets(other) {
                    add_contact([own, other], margin, scene, contacts);
                }
            }
            if let Some([a, b]) = own.squeezed(scene, margin) {
                add_contact([&a, &b], margin, scene, contacts);
            }
            inherit(&mut contacts[first..], earlier, scene.nodes);
        }
    }
}

fn add_contact<const N: usize>(
    [own, other]: [&Capsule<N>; 2],
    margin: f64,
    scene: Scene<N>,
    contacts: &mut Vec<Contact<N>>,
) -> Option<()> {
    // Links that lie nearly side by side have no steady crossing. A little thinner, they leave it to their points.
    let radius = (own.radius + other.radius) * if own.is_link() { 0.99 } else { 1.0 };
    // Where a link is met at its end, a point has the contact. Two points have one between them.
    let is_within = |share: f64| 1e-9 < share && share < 1.0 - 1e-9;
    let is_wanted = |[share, along]: [f64; 2]| {
        let end = other.ends[usize::from(along > 0.5)];
        // A point belongs to the link before it, unless there is none, or that is a neighbour.
        let is_first = || {
            end == other.strand[0] || own.is_neighbour(other, other.stations[1] - other.stations[0])
        };
        let has_end = along > 0.5 || other.is_ball || is_first();
        match own.is_link() {
            true => is_within(share) && is_within(along),
            false => is_within(along) || has_end && (own.is_ball || own.ends[0] < end),
        }
    };
    // Most pairs are plainly clear where they end.
    let shares = nearest::shares(other.line, own.line);
    let [here, there] = [
        own.line[0].towards(own.line[1], shares[0]),
        other.line[0].towards(other.line[1], shares[1]),
    ];
    let is_beyond = |distance: f64| (here - there).squared() >= distance * distance;
    if is_beyond(DEEP * radius + own.travel + other.travel)
        && (is_beyond(radius + margin) || !is_wanted(shares))
    {
        return None;
    }
    let nodes = [own.nodes(scene), other.nodes(scene)];
    let closest = |time: f64| {
        let at = |[a, b]: [&Node<N>; 2]| [a.position + a.shift * time, b.position + b.shift * time];
        let (first, second) = (at(nodes[0]), at(nodes[1]));
        let shares = nearest::shares(second, first);
        let place = first[0].towards(first[1], shares[0]);
        let wall = Wall::facing(second[0].towards(second[1], shares[1]), place);
        Closest { normal: wall.normal, distance: wall.distance(place), shares, point: wall.point }
    };
    let shift = |side: usize, share: f64| nodes[side][0].shift.towards(nodes[side][1].shift, share);
    let motion = |shares: [f64; 2]| shift(0, shares[0]) - shift(1, shares[1]);
    let apart = |a: usize, b: usize| (nodes[0][a].shift - nodes[1][b].shift).squared();
    let travel =
        math::sqrt(apart(0, 0).larger(apart(0, 1)).larger(apart(1, 0).larger(apart(1, 1))));
    let found = follow(closest, motion, is_wanted, [radius, SUNK * own.spacing, margin, travel])?;
    let inertias = nodes.as_flattened().iter().filter(|it| !it.is_held).map(|it| it.inertia);
    let inertia = inertias.reduce(f64::min)?;

    let mut terms = Terms::NONE;
    terms.add_place(own.ends, found.secant.shares[0], 1.0);
    terms.add_place(other.ends, found.secant.shares[1], -1.0);
    for (side, sign) in [(0, -1.0), (1, 1.0)] {
        let nearer = [own, other][side].ends[usize::from(found.secant.shares[side] > 0.5)];
        if let Some((link, along)) = scene.passage(nearer) {
            let along = along.across(found.secant.normal) * sign;
            scene.links[link].feed_node.into_iter().for_each(|node| terms.add_feed(node, along));
        }
    }
    let mut geometry =
        geometry(&found, radius, own.spacing.smaller(other.spacing), own.part, scene.step);
    geometry.friction = math::sqrt(own.friction * other.friction);
    if other.is_link() {
        let [a, b] = nodes[1];
        let length = (b.position - a.position).length().larger(radius);
        geometry.link = Some(OnLink {
            number: other.part.link + other.site.number(),
            ends: other.ends,
            rolling: 0.5 * radius / (length * length),
            turned: b.shift - a.shift,
            anchor: Vector::ZERO,
            core_shift: Vector::ZERO,
        });
    }
    let key = Touch::<N>::ROPES * u64::from(1 + other.part.id) + u64::from(other.site.0);
    let touch = touch(own.site, key, &found, radius);
    let contact = contacts.push_mut(Contact::new(own.part.index, touch, terms, geometry, inertia));
    if own.strand == other.strand && own.strand != [0; 2] {
        let span = other.line[1] - other.line[0];
        let along = span.dot(found.secant.normal);
        (contact.crushing, contact.is_end_on) =
            (own.crushing, along * along >= 0.5 * span.squared());
    }
    // Ropes that start in one place, as two on one hook do, are not thrown apart.
    if found.ends[0].distance < 0.4 * radius && !own.is_ball {
        contact.disable();
    }
    Some(())
}
