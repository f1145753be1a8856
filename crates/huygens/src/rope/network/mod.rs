//! The ropes' solver: point masses, joined by links that pull and never push.

mod contact;
mod fallback;
mod newton;
mod pinch;
mod pins;
mod rows;
mod search;
mod surroundings;
mod sweep;
mod tick;

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use self::contact::Contact;
use self::rows::{LinkRow, PointRow};
use self::surroundings::Surroundings;
pub use self::surroundings::{Level, Own};
use super::bounds::down;
use super::glide::Glide;
use super::level::encounter::Candidate;
use crate::math::vector::Vector;
use crate::snapshot::fields;
use crate::{FixedClock, GRAVITY};

/// The force that would double a rope's length, in newtons, unless it is told otherwise.
const STIFFNESS: f64 = 1e7;

#[derive(Clone, Copy, Debug)]
pub struct Point<const N: usize> {
    pub position: Vector<N>,
    pub velocity: Vector<N>,
    pub mass: f64,
    /// The length of rope about it, on which the air drags.
    pub exposure: f64,
    /// The position a tick ago, and the one to draw.
    pub previous: Vector<N>,
    pub drawn: Vector<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Link<const N: usize> {
    pub ends: [usize; 2],
    pub length: f64,
    /// How fast a reel or a walking load lengthens it.
    pub rate: f64,
    pub is_cut: bool,
    /// Length beyond its own, which it draws in without gaining speed; and whether that is because
    /// it was shortened, rather than overstretched.
    pub surplus: f64,
    pub is_shortening: bool,
    /// μ, the force density: its tension over its length.
    pub density: f64,
    /// Its mean pull on its first point over the last tick, and over the last frame.
    pub pull: Vector<N>,
    pub frame_pull: Vector<N>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pin<const N: usize> {
    pub point: usize,
    pub glide: Glide<N>,
    /// Where it is to be at the end of the tick.
    goal: Vector<N>,
}

/// The settings that hold throughout.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<const N: usize> {
    pub gravity: Vector<N>,
    pub damping: f64,
    pub air_drag: f64,
    pub wind: Vector<N>,
    pub stiffness: f64,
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
    pub conditions: Conditions<N>,
    pub clock: FixedClock,
    /// The whole length and mass, which set the scale of what counts as small.
    pub length: f64,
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
}

/// A list whose clone keeps its spare room, so that a step of the clone need not allocate.
#[derive(Debug)]
struct Roomy<T>(Vec<T>);

fields!([const N: usize] Point<N> { position, velocity, mass, exposure, previous, drawn });
fields!([const N: usize] Link<N> { ends, length, rate, is_cut, surplus, is_shortening, density, pull, frame_pull });
fields!([const N: usize] Pin<N> { point, glide, goal });
fields!([const N: usize] Conditions<N> { gravity, damping, air_drag, wind, stiffness, radius, breaking_tension, sleep_speed });
fields!([T: crate::snapshot::State] Roomy<T> { 0 });
fields!([const N: usize] Network<N> {
    points, links, pins, conditions, clock, length, mass, sweeps, calm, peak_density, loss, credit,
    contacts, surroundings; work: Work::default()
});

impl<const N: usize> Point<N> {
    pub fn at(position: Vector<N>) -> Self {
        Self {
            position,
            velocity: Vector::ZERO,
            mass: 0.0,
            exposure: 0.0,
            previous: position,
            drawn: position,
        }
    }
}

impl<const N: usize> Link<N> {
    pub fn new(ends: [usize; 2], length: f64) -> Self {
        Self {
            ends,
            length,
            rate: 0.0,
            is_cut: false,
            surplus: 0.0,
            is_shortening: false,
            density: 0.0,
            pull: Vector::ZERO,
            frame_pull: Vector::ZERO,
        }
    }

    pub fn span(&self, points: &[Point<N>]) -> Vector<N> {
        points[self.ends[1]].position - points[self.ends[0]].position
    }

    /// The length at which it is not stretched.
    pub fn natural_length(&self) -> f64 {
        self.length + if self.is_shortening { self.surplus } else { 0.0 }
    }
}

impl<const N: usize> Network<N> {
    pub fn new(points: Vec<Point<N>>, links: Vec<Link<N>>) -> Self {
        let mut network = Self {
            length: links.iter().map(|link| link.length).sum(),
            points,
            links,
            pins: Vec::new(),
            conditions: Conditions {
                gravity: down() * GRAVITY,
                damping: 0.0,
                air_drag: 0.0,
                wind: Vector::ZERO,
                stiffness: STIFFNESS,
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
        let is_sound = points.all(|point| point < self.points.len());
        if is_sound {
            self.work = core::mem::take(&mut old.work);
            self.surroundings.seen = old.surroundings.seen;
            self.fit_work();
        }
        is_sound
    }

    /// The stretch of a newton, as a fraction. Any less, and a very light rope's inertia would be
    /// lost in rounding.
    pub fn give(&self) -> f64 {
        1.0 / self.conditions.stiffness.min(1e8 * self.mass)
    }

    fn link_length(&self) -> f64 {
        self.length / self.links.len() as f64
    }

    /// Lets every link that is too long keep the difference for now, so that it does not spring back.
    pub fn allow_surplus(&mut self) {
        let (give, most) = (self.give(), 1e-3 * STIFFNESS / self.conditions.stiffness);
        for link in &mut self.links {
            // The stretch of a load is kept. That of pins set too far apart is not.
            if give * link.length * link.density > most {
                link.density = 0.0;
            }
            let stretched = link.length * (1.0 + give * link.length * link.density);
            let excess = link.span(&self.points).length() - stretched;
            link.surplus = if link.is_cut { 0.0 } else { excess.max(0.0) };
        }
    }

    pub fn cut(&mut self, link: usize) {
        let link = &mut self.links[link];
        (link.is_cut, link.density) = (true, 0.0);
        (link.pull, link.frame_pull) = (Vector::ZERO, Vector::ZERO);
        self.allow_surplus();
    }

    pub fn tension(&self, link: usize) -> f64 {
        let link = &self.links[link];
        if link.pull.dot(link.span(&self.points)) > 0.0 { link.pull.length() } else { 0.0 }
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
        let links = self.links.iter().filter(|link| !link.is_cut);
        links.map(|link| (link.span(&self.points).length() - link.natural_length()).max(0.0)).sum()
    }

    /// Of all that is not pinned.
    pub fn kinetic_energy(&self) -> f64 {
        let mut pins = self.pins.iter().peekable();
        let points = self.points.iter().enumerate();
        let free = points.filter(|(index, _)| pins.next_if(|pin| pin.point == *index).is_none());
        free.fold(0.0, |sum, (_, point)| sum + 0.5 * point.mass * point.velocity.squared())
    }

    pub fn elastic_energy(&self) -> f64 {
        let give = self.give();
        self.links.iter().map(|link| elastic_energy(link.length, give, link.density)).sum()
    }
}

/// The work that stretches a link until its force density is `density`.
pub fn elastic_energy(length: f64, give: f64, density: f64) -> f64 {
    let extension = give * length * length * density;
    density * extension * (0.5 * length + extension * (1.0 / 3.0))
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
