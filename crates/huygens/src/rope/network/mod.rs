//! The state of a rope or a rig: point masses, joined by links. The solver moves it.

mod edges;
mod link;
mod parts;
mod pins;
#[cfg(feature = "serde")]
pub mod saved;
mod strand;

use alloc::vec::Vec;

pub use self::link::{Kind, Link, Passage};
pub use self::parts::{Hinge, Rod, Site, Tie, Touch};
pub use self::pins::{Pin, Spreader};
pub use self::strand::{Elasticity, Motor, Run};
use super::body::{self, Body};
use super::bounds::down;
use super::level::surroundings::Surroundings;
use crate::error::require;
use crate::math::vector::Vector;
use crate::snapshot::fields;
use crate::{Error, FixedClock, GRAVITY};

/// EA, in newtons, unless it is stated.
const STIFFNESS: f64 = 1e7;
/// The same for a rig or a rope with a body, whose loads are multiplied by levers and flat angles; and
/// the least for each kilogram of it.
const RIGGED_STIFFNESS: [f64; 2] = [1e8, 5e6];
/// Unless it is stated. A snatch then returns under a tenth of its speed, and a sudden load pulls
/// under a tenth more than its weight.
const DAMPING_RATIO: f64 = 2.0;
/// The seconds in which a body is drawn back within reach; and the least and the most m/s, unless the rope is long.
const DRAWING_TIME: f64 = 0.1;
const DRAWING_SPEEDS: [f64; 2] = [0.3, 2.0];
/// The seconds of calm before it sleeps; and the speed that counts as calm, unless it is stated.
pub const SLEEP_DELAY: f64 = 1.0;
pub const SLEEP_SPEED: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Point<const N: usize> {
    pub position: Vector<N>,
    pub velocity: Vector<N>,
    /// In the last step; and how far the step before agreed with that, from 0 to 1.
    pub acceleration: Vector<N>,
    pub steadiness: f64,
    pub mass: f64,
    /// The length of rope about it, on which the air drags.
    pub exposure: f64,
    /// How much thicker than the rope it is, if it is a ball.
    pub radius: f64,
    /// The position a tick ago, and the one to draw.
    pub previous: Vector<N>,
    pub drawn: Vector<N>,
}

/// The settings that hold throughout.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<const N: usize> {
    pub gravity: Vector<N>,
    pub damping: f64,
    pub air_drag: f64,
    pub wind: Vector<N>,
    pub elasticity: Elasticity,
    pub radius: f64,
    /// Against ropes, itself included.
    pub friction: f64,
    /// The groups that it is in, and those that it touches, a bit each.
    pub groups: [u32; 2],
    pub breaking_tension: f64,
    pub sleep_speed: f64,
}

#[derive(Clone, Debug)]
pub struct Network<const N: usize> {
    pub points: Vec<Point<N>>,
    /// The strands' links in order, and then any stops.
    pub links: Vec<Link<N>>,
    pub strands: Vec<Run>,
    /// In the order of their points.
    pub pins: Vec<Pin<N>>,
    pub hinges: Vec<Hinge<N>>,
    pub rods: Vec<Rod>,
    pub ties: Vec<Tie<N>>,
    /// The bodies that it has to itself, in the order of their ids. A world keeps its own.
    pub bodies: Vec<Body<N>>,
    pub touches: Vec<Touch<N>>,
    pub surroundings: Surroundings<N>,
    pub conditions: Conditions<N>,
    pub clock: FixedClock,
    /// Whether its links are other than one line, in which link i joins points i and i + 1.
    pub is_branched: bool,
    /// Whether it has been hung at rest, with no regard to colliders, since it last moved.
    pub is_newly_hung: bool,
    /// Its length, a usual link's and its points' whole mass, which set the scale of what is small.
    pub length: f64,
    pub spacing: f64,
    pub mass: f64,
    /// The mass of the bodies that it is tied to; and the mass that bounces on a strand.
    pub tied_mass: f64,
    pub bouncing_mass: f64,
    pub iterations: u64,
    /// For how many seconds it has been slow enough to sleep, and has borne an [overload](Self::overload).
    pub calm: f64,
    pub overloaded: f64,
}

fields!([const N: usize] Point<N> {
    position, velocity, acceleration, steadiness, mass, exposure, radius, previous, drawn
});
fields!([const N: usize] Conditions<N> {
    gravity, damping, air_drag, wind, elasticity, radius, friction, groups, breaking_tension, sleep_speed
});
fields!([const N: usize] Network<N> {
    points, links, strands, pins, hinges, rods, ties, bodies, touches, surroundings, conditions, clock,
    is_branched, is_newly_hung, length, spacing, mass, tied_mass, bouncing_mass, iterations, calm,
    overloaded
});

impl<const N: usize> Point<N> {
    pub fn at(position: Vector<N>) -> Self {
        Self {
            position,
            velocity: Vector::ZERO,
            acceleration: Vector::ZERO,
            steadiness: 0.0,
            mass: 0.0,
            exposure: 0.0,
            radius: 0.0,
            previous: position,
            drawn: position,
        }
    }

    /// Has it at rest at `position`.
    pub fn rest(&mut self, position: Vector<N>) {
        (self.position, self.previous, self.velocity) = (position, position, Vector::ZERO);
        (self.acceleration, self.steadiness) = (Vector::ZERO, 0.0);
    }
}

/// The clock that ropes start with.
pub fn usual_clock() -> FixedClock {
    FixedClock::new(1.0 / 120.0, 30).unwrap_or_default()
}

impl<const N: usize> Network<N> {
    pub fn new(points: Vec<Point<N>>, links: Vec<Link<N>>, strands: Vec<Run>) -> Self {
        let length = links.iter().map(|link| link.length).sum();
        Self {
            length,
            spacing: length / links.len() as f64,
            points,
            links,
            strands,
            pins: Vec::new(),
            hinges: Vec::new(),
            rods: Vec::new(),
            ties: Vec::new(),
            bodies: Vec::new(),
            touches: Vec::new(),
            surroundings: Surroundings::default(),
            conditions: Conditions {
                gravity: down() * GRAVITY,
                damping: 0.0,
                air_drag: 0.0,
                wind: Vector::ZERO,
                elasticity: Elasticity::default(),
                radius: 0.0,
                friction: 0.5,
                groups: [u32::MAX; 2],
                breaking_tension: f64::INFINITY,
                sleep_speed: SLEEP_SPEED,
            },
            clock: usual_clock(),
            is_branched: false,
            is_newly_hung: false,
            mass: 0.0,
            tied_mass: 0.0,
            bouncing_mass: 0.0,
            iterations: 0,
            calm: 0.0,
            overloaded: 0.0,
        }
    }

    /// Whether a network that was read from bytes points nowhere outside itself.
    pub fn is_sound(&self) -> bool {
        let Self { points, links, strands, pins, hinges, rods, ties, .. } = self;
        let ends = links.iter().flat_map(|link| link.ends);
        let held = pins.iter().map(|it| it.point).chain(ties.iter().map(|it| it.point));
        let bent = hinges.iter().flat_map(|it| it.before.into_iter().chain([it.after]));
        let mut next = 0;
        !strands.is_empty()
            && ends.chain(held).all(|point| point < points.len())
            && links.iter().all(|link| link.ends[0] != link.ends[1])
            && bent.chain(rods.iter().map(|it| it.link)).all(|link| link < links.len())
            && strands.iter().all(|Run { links: [first, end], .. }| {
                core::mem::replace(&mut next, *end) == *first
                    && (first + 1..=links.len()).contains(end)
                    && links[*first].passage == Passage::Closed
            })
    }

    pub fn point(&self, point: usize) -> Result<&Point<N>, Error> {
        self.points
            .get(point)
            .ok_or(Error::invalid("point", "must be the number of one that it has"))
    }

    /// Returns whether the value is new. Setting the same one every frame lets it sleep.
    pub fn set<V: PartialEq>(&mut self, value: V, field: fn(&mut Conditions<N>) -> &mut V) -> bool {
        let is_new = *field(&mut self.conditions) != value;
        if is_new {
            *field(&mut self.conditions) = value;
            self.wake();
        }
        is_new
    }

    pub fn set_clock(&mut self, clock: FixedClock) -> Result<(), Error> {
        require((1e-6..=1.0).contains(&clock.step()), "step", "must be between 1e-6 and 1")?;
        (self.clock, self.calm) = (clock, 0.0);
        Ok(())
    }

    pub fn is_asleep(&self) -> bool {
        self.calm >= SLEEP_DELAY
    }

    pub fn wake(&mut self) {
        self.calm = 0.0;
    }

    /// The number of the strand that has a link.
    pub fn strand_of(&self, link: usize) -> usize {
        self.strands[1..].partition_point(|it| it.links[0] <= link)
    }

    /// Gives each point the rope that is nearer to it than to any other, and no other mass.
    pub fn spread_mass(&mut self) {
        self.points.iter_mut().for_each(|point| (point.mass, point.exposure) = (0.0, 0.0));
        for strand in self.strands.iter().filter(|it| !it.is_reeved(&self.links)) {
            let density = strand.mass / strand.length;
            for link in &self.links[strand.links()] {
                for point in link.ends {
                    self.points[point].exposure += 0.5 * link.length;
                    self.points[point].mass += 0.5 * link.length * density;
                }
            }
        }
    }

    /// How many links its strands have.
    pub fn strand_links(&self) -> usize {
        self.strands.last().map_or(0, |strand| strand.links[1])
    }

    /// How far between its last two ticks it is drawn.
    pub fn drawn_fraction(&self) -> f64 {
        if self.ties.is_empty() { self.clock.fraction() } else { 1.0 }
    }

    pub fn has_surplus(&self) -> bool {
        self.links.iter().any(|link| link.surplus != 0.0)
    }

    /// The share of each link's length that it draws in a second. A body must follow, so then the speed suits
    /// the surplus, however long or short the rope is.
    pub fn drawing_rate(&self, strand: &Run) -> f64 {
        if self.ties.is_empty() {
            return 1.0;
        }
        let surplus: f64 = self.links[strand.links()].iter().map(|it| it.surplus.abs()).sum();
        (surplus / DRAWING_TIME).clamp(DRAWING_SPEEDS[0], DRAWING_SPEEDS[1].max(strand.length))
            / strand.length
    }

    /// The radius of its thickest point.
    pub fn thickest(&self) -> f64 {
        let balls = self.points.iter().take_while(|_| self.is_branched);
        self.conditions.radius + balls.fold(0.0, |most, point| point.radius.max(most))
    }

    /// The mass that bounces on a strand, for its damping ratio.
    pub fn find_bouncing_mass(&self, bodies: &[Body<N>]) -> f64 {
        let whole = self.whole_mass();
        if self.is_branched {
            let is_pinned =
                |link: usize, end: usize| self.pin(self.links[link].ends[end]).is_some();
            let ends = self
                .strands
                .iter()
                .flat_map(|it| [is_pinned(it.links[0], 0), is_pinned(it.links[1] - 1, 1)]);
            return whole / ends.filter(|&it| it).count().max(1) as f64;
        }
        // What each end moves, with a third of the rope. The two bounce on it with their reduced mass.
        let rope = self.strands[0].mass;
        let ends = [0, self.links.len()].map(|end| {
            let tied = self
                .ties
                .iter()
                .find(|tie| tie.point == end)
                .and_then(|tie| body::find(bodies, tie.body));
            let (body, own) = (tied.map(|it| bodies[it].laden_mass()), self.points[end].mass);
            (self.pin(end).is_none() && body != Some(0.0), own + body.unwrap_or(0.0))
        });
        let mobility: f64 = ends.iter().filter(|it| it.0).map(|it| 1.0 / (it.1 + rope / 3.0)).sum();
        let between = (whole - rope - ends[0].1 - ends[1].1).max(0.0);
        between + if mobility > 0.0 { 1.0 / mobility } else { rope / 3.0 }
    }

    /// The mass of the bodies that may rest on it.
    pub fn borne_mass(&self, bodies: &[Body<N>]) -> f64 {
        let is_borne = |body: &&Body<N>| {
            self.surroundings.obstacles.iter().any(|it| it.body == Some(body.id))
                && self.ties.iter().all(|it| it.body != body.id)
        };
        bodies.iter().filter(is_borne).map(Body::laden_mass).sum()
    }

    /// The ω at which a strand's load bounces on it, with the mass that is `borne`.
    pub fn bounce(&self, strand: &Run, borne: f64) -> f64 {
        crate::math::sqrt(
            1.0 / (self.compliance(strand) * strand.length * (self.bouncing_mass + borne)),
        )
    }

    /// With the bodies that it is tied to.
    pub fn whole_mass(&self) -> f64 {
        self.mass + self.tied_mass
    }

    /// Whether it weighs more than so many times its strands alone.
    pub fn outweighs_strands(&self, times: f64) -> bool {
        self.whole_mass() > times * self.strands.iter().map(|it| it.mass).sum::<f64>()
    }

    /// The tension at which it is stopping a load, and not just bearing it. There is none unless that load is
    /// heavy, or a whip could not crack.
    pub fn overload(&self) -> f64 {
        if self.outweighs_strands(5.0) { 4.0 * GRAVITY * self.whole_mass() } else { f64::MAX }
    }

    /// The greatest force of a winch or a drag, unless it is stated: 100 times the weight of all that
    /// there is to move, with the mass that is `borne` on it, but over 20 kN no more than 5 times.
    pub fn usual_force(&self, borne: f64) -> f64 {
        let weight = GRAVITY * (self.whole_mass() + borne);
        (100.0 * weight).min(2e4).max(5.0 * weight)
    }

    fn stated_stiffness(&self, strand: &Run) -> Option<f64> {
        strand.elasticity.stiffness.or(self.conditions.elasticity.stiffness)
    }

    /// Whether it is meant to stretch.
    pub fn is_elastic(&self, strand: &Run) -> bool {
        self.stated_stiffness(strand).is_some_and(|it| it < STIFFNESS)
    }

    /// 1/EA. Any less, and a very light rope's inertia would be lost in rounding.
    pub fn compliance(&self, strand: &Run) -> f64 {
        let ([least, each], mass) = (RIGGED_STIFFNESS, self.whole_mass());
        let is_rigged = self.is_branched || self.tied_mass > 0.0;
        let usual = if is_rigged { least.max(each * mass) } else { STIFFNESS };
        1.0 / self.stated_stiffness(strand).unwrap_or(usual).min(1e8 * mass)
    }

    /// A rope that is stiffened keeps its stretch for now, so that it does not spring back.
    pub fn set_stiffness(&mut self, stiffness: Option<f64>) {
        if self.set(stiffness, |it| &mut it.elasticity.stiffness) {
            self.keep_surplus();
        }
    }

    pub fn damping_ratio(&self, strand: &Run) -> f64 {
        let stated = strand.elasticity.damping_ratio;
        stated.or(self.conditions.elasticity.damping_ratio).unwrap_or(DAMPING_RATIO)
    }

    /// Lets every link that is too long keep the difference for now, so that it does not spring back.
    /// The stretch of a load stays, and all that of an elastic rope. That of pins set too far apart on
    /// a rope that is not meant to stretch does not. Before its first tick, an elastic rope is simply stretched.
    pub fn keep_surplus(&mut self) {
        for index in 0..self.strands.len() {
            let strand = self.strands[index];
            let (compliance, is_elastic) = (self.compliance(&strand), self.is_elastic(&strand));
            let most = if is_elastic { f64::MAX } else { 1e-3 / compliance };
            for link in &mut self.links[strand.links()] {
                if link.elastic_tension.abs() > most {
                    (link.elastic_tension, link.tension) = (0.0, 0.0);
                }
                if is_elastic && self.clock.ticks() == 0 && !link.is_cut {
                    let strain = link.span(&self.points).length() / link.length - 1.0;
                    link.elastic_tension = link.kind.resisted(strain) / compliance;
                }
                link.keep_surplus(&self.points, compliance);
            }
        }
    }

    /// Cuts a link. A rope that is cut between pulleys runs out of them all.
    pub fn cut(&mut self, link: usize) {
        let is_reeved =
            |link: &usize| self.links.get(*link).is_some_and(|it| it.passage == Passage::Pulley);
        let first = link - (0..=link).rev().take_while(is_reeved).count();
        let end = link + 1 + (link + 1..).take_while(is_reeved).count();
        self.links[first..end].iter_mut().for_each(Link::cut);
        for link in self.links[first..].iter_mut().take(end + 1 - first) {
            (link.passage, link.flow) = (Passage::Closed, 0.0);
        }
        if let Some(index) = self.rods.iter().position(|rod| rod.link == link) {
            self.rods.remove(index).snap(self.links[link].ends, &mut self.points);
        }
        self.keep_surplus();
    }

    /// The force of its links on a point, over the last frame. A pin also bears the point's weight.
    pub fn force_on(&self, point: usize) -> Vector<N> {
        let weight = if self.pin(point).is_some() { self.points[point].mass } else { 0.0 };
        let links = self.links.iter().filter(|link| link.ends.contains(&point));
        let pulls = links
            .map(|link| if link.ends[0] == point { link.frame_pull } else { -link.frame_pull });
        pulls.fold(self.conditions.gravity * weight, |sum, pull| sum + pull)
    }

    /// How much longer a strand is than it should be, as a fraction.
    pub fn stretch(&self, strand: &Run) -> f64 {
        let links = self.links[strand.links()].iter();
        links.map(|link| link.overstretch(&self.points)).sum::<f64>() / strand.length
    }

    /// The mass of the rope that passes through a link's first point.
    pub fn passing_mass(&self, strand: &Run, link: usize) -> f64 {
        0.5 * strand.mass / strand.length * (self.links[link - 1].length + self.links[link].length)
    }

    /// Of all that is not pinned.
    pub fn kinetic_energy(&self) -> f64 {
        let mut pins = self.pins.iter().peekable();
        let points = self.points.iter().enumerate();
        let free = points.filter(|(index, _)| pins.next_if(|pin| pin.point == *index).is_none());
        let free = free.map(|(_, point)| point.mass * point.velocity.squared());
        let rods = self.rods.iter().map(|rod| {
            let [a, b] = self.links[rod.link].ends.map(|point| self.points[point].velocity);
            -rod.spare_mass() * (b - a).squared()
        });
        let sliding = self.strands.iter().flat_map(|strand| {
            let links = strand.links().filter(|&link| self.links[link].passage == Passage::Edge);
            links.map(|link| {
                self.passing_mass(strand, link) * self.links[link].flow * self.links[link].flow
            })
        });
        free.chain(rods).chain(sliding).fold(0.0, |sum, twice| sum + 0.5 * twice)
    }

    pub fn elastic_energy(&self) -> f64 {
        let stretched = self.strands.iter().flat_map(|strand| {
            let (links, half) = (self.links[strand.links()].iter(), 0.5 * self.compliance(strand));
            links.map(move |it| half * it.length * it.elastic_tension * it.elastic_tension)
        });
        stretched.chain(self.hinges.iter().map(|it| it.energy(&self.points, &self.links))).sum()
    }

    /// The energy of height, above the origin.
    pub fn height_energy(&self) -> f64 {
        self.points.iter().map(|it| -it.mass * self.conditions.gravity.dot(it.position)).sum()
    }
}
