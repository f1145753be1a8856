//! The ropes' solver: point masses, joined by links.

mod assemble;
mod block;
mod contact;
mod fallback;
mod link;
mod newton;
mod pinch;
mod pins;
mod relax;
mod rigging;
mod rows;
mod search;
mod sparse;
mod surroundings;
mod sweep;
mod tick;

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use self::contact::Contact;
pub use self::link::{Kind, Link, elastic_energy};
pub use self::rigging::{Bend, Body, Joint, Motion, Pulley, Rod};
use self::rigging::{Rigging, Solver};
use self::rows::{LinkRow, PointRow};
use self::surroundings::Surroundings;
pub use self::surroundings::{Level, Own};
use super::bounds::down;
use super::glide::Glide;
use super::level::encounter::Candidate;
use crate::math::vector::Vector;
use crate::snapshot::fields;
use crate::{Error, FixedClock, GRAVITY};

/// The force that would double a rope's length, in newtons, unless it is told otherwise.
const STIFFNESS: f64 = 1e7;
/// The same for a rig or a rope with a body, whose loads are multiplied by levers and flat angles; and
/// the least for each kilogram of it.
const RIGGED_STIFFNESS: [f64; 2] = [1e8, 5e6];

#[derive(Clone, Copy, Debug)]
pub struct Point<const N: usize> {
    pub position: Vector<N>,
    pub velocity: Vector<N>,
    pub mass: f64,
    /// The length of rope about it, on which the air drags.
    pub exposure: f64,
    /// How much thicker than the rope it is, if it is a ball.
    pub radius: f64,
    /// The position a tick ago, and the one to draw.
    pub previous: Vector<N>,
    pub drawn: Vector<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pin<const N: usize> {
    pub point: usize,
    pub glide: Glide<N>,
    /// Where it is to be at the end of the tick.
    goal: Vector<N>,
    /// What it is about to share among the points round it.
    given: [Vector<N>; 2],
}

/// The settings that hold throughout.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<const N: usize> {
    pub gravity: Vector<N>,
    pub damping: f64,
    pub air_drag: f64,
    pub wind: Vector<N>,
    pub stiffness: Option<f64>,
    pub radius: f64,
    pub breaking_tension: f64,
    pub sleep_speed: f64,
}

#[derive(Clone, Debug)]
pub struct Network<const N: usize> {
    pub points: Vec<Point<N>>,
    pub links: Vec<Link<N>>,
    /// In the order of their points.
    pub pins: Vec<Pin<N>>,
    pub rigging: Rigging<N>,
    pub conditions: Conditions<N>,
    pub clock: FixedClock,
    /// Its length, a usual link's and its whole mass, which set the scale of what counts as small.
    pub length: f64,
    pub spacing: f64,
    pub mass: f64,
    pub sweeps: u64,
    /// For how many seconds it has been slow enough to sleep.
    calm: f64,
    /// The μ that contacts are made stiff enough to bear.
    peak_density: f64,
    /// The energy that φ took from the last step, in joules, less any that it has added before.
    loss: f64,
    /// Energy that it has lost lately, and so may regain through the solver's tolerance.
    credit: f64,
    /// The contacts that the last step ended with, in the order of their sites.
    contacts: Roomy<Contact<N>>,
    surroundings: Surroundings<N>,
    work: Work<N>,
}

/// What lasts for one step.
#[derive(Clone, Debug, Default)]
struct Work<const N: usize> {
    points: Vec<PointRow<N>>,
    links: Vec<LinkRow<N>>,
    contacts: Roomy<Contact<N>>,
    earlier_contacts: Roomy<Contact<N>>,
    candidates: Roomy<Candidate<N>>,
    solver: Solver<N>,
    /// The weights of the frame's earlier ticks and of this one, in the pull that may break a link.
    judged: [f64; 2],
    /// Mass × distance by which an engine has left its bodies from where the last frame ended.
    misplaced: f64,
}

/// A list whose clone keeps its spare room, so that a step of the clone need not allocate.
#[derive(Debug)]
struct Roomy<T>(Vec<T>);

fields!([const N: usize] Point<N> { position, velocity, mass, exposure, radius, previous, drawn });
fields!([const N: usize] Pin<N> { point, glide, goal; given: [Vector::ZERO; 2] });
fields!([const N: usize] Conditions<N> { gravity, damping, air_drag, wind, stiffness, radius, breaking_tension, sleep_speed });
fields!([T: crate::snapshot::State] Roomy<T> { 0 });
fields!([const N: usize] Network<N> {
    points, links, pins, rigging, conditions, clock, length, spacing, mass, sweeps, calm,
    peak_density, loss, credit, contacts, surroundings; work: Work::default()
});

impl<const N: usize> Point<N> {
    pub fn at(position: Vector<N>) -> Self {
        Self {
            position,
            velocity: Vector::ZERO,
            mass: 0.0,
            exposure: 0.0,
            radius: 0.0,
            previous: position,
            drawn: position,
        }
    }
}

impl<const N: usize> Network<N> {
    pub fn new(points: Vec<Point<N>>, links: Vec<Link<N>>) -> Self {
        let length = links.iter().map(|link| link.length).sum();
        let mut network = Self {
            length,
            spacing: length / links.len() as f64,
            rigging: Rigging::default(),
            points,
            links,
            pins: Vec::new(),
            conditions: Conditions {
                gravity: down() * GRAVITY,
                damping: 0.0,
                air_drag: 0.0,
                wind: Vector::ZERO,
                stiffness: None,
                radius: 0.0,
                breaking_tension: f64::INFINITY,
                sleep_speed: 1e-3,
            },
            clock: FixedClock::new(1.0 / 120.0, 30).unwrap_or_default(),
            mass: 0.0,
            sweeps: 0,
            calm: 0.0,
            peak_density: 0.0,
            loss: 0.0,
            credit: 0.0,
            contacts: Roomy::default(),
            surroundings: Surroundings::default(),
            work: Work::default(),
        };
        network.refit();
        network
    }

    /// Readies it after its points or links have been replaced.
    pub fn refit(&mut self) {
        self.contacts.clear();
        self.fit_work();
    }

    fn fit_work(&mut self) {
        self.work.points.resize(self.points.len(), PointRow::EMPTY);
        self.work.links.resize(self.links.len(), LinkRow::EMPTY);
    }

    /// Makes room for the contacts that it is likely to have, so that a step need not.
    pub fn expect_contacts(&mut self) {
        let Work { contacts, earlier_contacts, candidates, .. } = &mut self.work;
        for list in [&mut self.contacts, contacts, earlier_contacts] {
            list.make_room(2 * self.points.len() + 8);
        }
        candidates.make_room(32);
        self.surroundings.make_room();
    }

    /// Takes the place of `old` after being read from bytes, unless it points outside itself.
    pub fn succeed(&mut self, old: &mut Self) -> bool {
        let ends = self.links.iter().flat_map(|link| link.ends);
        let touched = self.contacts.iter().flat_map(|contact| contact.points);
        let mut points = ends.chain(touched).chain(self.pins.iter().map(|pin| pin.point));
        let is_sound = !self.links.is_empty()
            && points.all(|point| point < self.points.len())
            && self.is_rigging_sound();
        core::mem::swap(&mut self.work, &mut old.work);
        if !(is_sound && self.fit_solver()) {
            core::mem::swap(&mut self.work, &mut old.work);
            return false;
        }
        self.surroundings.seen = old.surroundings.seen;
        self.fit_work();
        true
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

    fn stiffness(&self) -> f64 {
        let [least, each] = RIGGED_STIFFNESS;
        let usual = if self.rigging.is_laden() { least.max(each * self.mass) } else { STIFFNESS };
        self.conditions.stiffness.unwrap_or(usual)
    }

    /// The stretch of a newton, as a fraction. Any less, and a very light rope's inertia would be
    /// lost in rounding.
    pub fn give(&self) -> f64 {
        1.0 / self.stiffness().min(1e8 * self.mass)
    }

    /// Lets every link that is too long keep the difference for now, so that it does not spring back.
    /// The stretch of a load is kept. That of pins set too far apart is not.
    pub fn allow_surplus(&mut self) {
        let give = self.give();
        let most = 1e-3 * self.conditions.stiffness.map_or(1.0, |it| STIFFNESS / it);
        for link in &mut self.links {
            link.allow_surplus(link.span(&self.points).length(), give, most);
        }
        for pulley in &mut self.rigging.pulleys {
            pulley.rope.allow_surplus(pulley.reach(&self.points, &self.links), give, most);
        }
    }

    /// Cuts a link. A rope that is cut between pulleys runs out of them all.
    pub fn cut(&mut self, link: usize) {
        self.links[link].cut();
        for pulley in self.rigging.pulleys.iter_mut().filter(|it| it.spans().contains(&link)) {
            pulley.rope.cut();
            self.links[pulley.spans()].iter_mut().for_each(Link::cut);
        }
        if let Some(index) = self.rigging.rods.iter().position(|rod| rod.link == link) {
            self.rigging.rods.remove(index).snap(self.links[link].ends, &mut self.points);
        }
        self.allow_surplus();
    }

    /// Negative in a rod that pushes.
    pub fn tension(&self, link: usize) -> f64 {
        let link = &self.links[link];
        let pull = if self.rigging.bodies.is_empty() { link.pull } else { link.frame_pull };
        match pull.dot(link.span(&self.points)) > 0.0 {
            true => pull.length(),
            false if link.kind == Kind::Rod => -pull.length(),
            false => 0.0,
        }
    }

    /// The force of its links on a point, over the last frame. A pin also bears the point's weight.
    pub fn force_on(&self, point: usize) -> Vector<N> {
        let weight = if self.pin(point).is_some() { self.points[point].mass } else { 0.0 };
        let links = self.links.iter().filter(|link| link.ends.contains(&point));
        let pulls = links
            .map(|link| if link.ends[0] == point { link.frame_pull } else { -link.frame_pull });
        pulls.fold(self.conditions.gravity * weight, |sum, pull| sum + pull)
    }

    /// How much longer its links are than they should be, in metres.
    pub fn overstretch(&self) -> f64 {
        let (points, links) = (&self.points, &self.links);
        let reeved =
            self.rigging.pulleys.iter().map(|it| it.rope.overstretch(it.reach(points, links)));
        links.iter().map(|link| link.overstretch(link.span(points).length())).chain(reeved).sum()
    }

    /// Of all that is not pinned.
    pub fn kinetic_energy(&self) -> f64 {
        let mut pins = self.pins.iter().peekable();
        let points = self.points.iter().enumerate();
        let free = points.filter(|(index, _)| pins.next_if(|pin| pin.point == *index).is_none());
        let rods =
            self.rigging.rods.iter().map(|rod| rod.kinetic_energy(&self.points, &self.links));
        let free = free.map(|(_, point)| 0.5 * point.mass * point.velocity.squared());
        free.chain(rods).fold(0.0, |sum, energy| sum + energy)
    }

    pub fn elastic_energy(&self) -> f64 {
        let give = self.give();
        let bent = self.rigging.bends.iter().map(|bend| bend.energy(&self.points, &self.links));
        self.links
            .iter()
            .map(|link| elastic_energy(link.length, give, link.density))
            .chain(bent)
            .sum()
    }

    /// The energy of height, above the origin.
    pub fn height_energy(&self) -> f64 {
        self.points.iter().map(|it| -it.mass * self.conditions.gravity.dot(it.position)).sum()
    }
}

impl<T> Roomy<T> {
    fn make_room(&mut self, room: usize) {
        self.0.reserve(room.saturating_sub(self.0.len()));
    }
}

impl<T> Default for Roomy<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for Roomy<T> {
    fn clone(&self) -> Self {
        let mut items = Vec::with_capacity(self.capacity());
        items.extend_from_slice(self);
        Self(items)
    }
}

impl<T> Deref for Roomy<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Roomy<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
