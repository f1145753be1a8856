//! Ropes, rods, masses and pulleys joined at knots.

mod build;
mod loads;
mod plan;

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use self::loads::Load;
pub use self::plan::{RigPlan, Strand};
use super::bounds::{amount, size};
use super::level::Colliders;
use super::network::{Kind, Level, Link, Network};
use crate::error::{Error, Outcome};
use crate::math::Real;
use crate::snapshot::{self, fields};

/// The most points that a [`Rig`] can have, with those inside its ropes. It can have four times as
/// many links.
pub const MAX_RIG_POINTS: usize = 8192;
/// The most pulleys that one rope of a [`Rig`] can run over.
pub const MAX_PULLEYS: usize = 16;
/// The most balls that a [`Rig`] can have.
pub const MAX_BALLS: usize = 8;

/// Ropes, rigid rods, masses and ideal pulleys joined at knots, all solved together: a net, a plank
/// bridge, a tackle or a crane.
///
/// Its first points are its plan's knots, with the same numbers. It moves as a [`Rope`](super::Rope)
/// does, and has most of the same methods.
///
/// ```
/// use huygens::rope::{RigPlan, Strand};
///
/// let mut plan = RigPlan::<2>::new();
/// let (beam, hand) = (plan.anchor([0.0, 3.0])?, plan.anchor([0.0, 2.5])?);
/// let block = plan.pulley([0.0, 1.0], 100.0)?;
/// plan.add(Strand::rope(beam, hand).over([block]))?;
/// let mut tackle = plan.build()?;
/// tackle.step(0.25);
/// assert!((tackle.tension(0).unwrap() - 490.5).abs() < 0.1);
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rig<const N: usize, T: Real = f32> {
    network: Network<N>,
    lines: Vec<Line>,
    /// For each point, its share of the strands' mass, and the mass that it carries.
    masses: Vec<[f64; 2]>,
    loads: Vec<Option<Load>>,
    real: PhantomData<T>,
}

/// A strand, once it is built.
#[derive(Clone, Copy, Debug)]
struct Line {
    /// Its first link, and one past its last.
    links: [usize; 2],
    length: f64,
    /// The length that it is being reeled to, and how fast.
    reel: Option<[f64; 2]>,
}

fields!([const N: usize, T: Real] Rig<N, T> { network, lines, masses, loads, real });
fields!([] Line { links, length, reel });

super::controls::controls!(Rig);
super::bodies::bodies!(Rig);

/// Stepping.
impl<const N: usize, T: Real> Rig<N, T> {
    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_in(dt, &mut Colliders::new())
    }

    /// As [`step`](Self::step), among a level's colliders.
    pub fn step_in(&mut self, dt: T, level: &mut Colliders<N>) -> Outcome {
        Outcome::of(|| {
            let Some(frame) = self.network.begin_frame(dt.into(), &[], level)? else {
                return Ok(());
            };
            for (number, share) in frame.shares().enumerate() {
                self.wind_reels(frame.tick);
                self.walk(share);
                self.network.tick(frame, (number, share), Level { own: &[], shared: level });
            }
            self.network.end_frame(frame, level);
            self.loads.iter_mut().flatten().for_each(|load| load.path[0] = load.path[1]);
            self.wind_reels(0.0);
            Ok(())
        })
    }

    /// Brings it to the nearest rest, with its loads. Wind and colliders are left out of account, and
    /// bodies stay where they are. What nothing would hold up, such as a ball yet to be thrown, stays too.
    pub fn settle(&mut self) {
        self.loads.iter_mut().flatten().for_each(|load| load.path[0] = load.path[1]);
        self.walk(1.0);
        self.network.relax();
    }

    /// Lets a point go from its pin or its body, at the velocity that it was being moved with.
    pub fn release(&mut self, point: usize) -> Outcome {
        Outcome::of(|| self.network.point(point).map(drop).map(|()| self.network.release(point)))
    }

    /// Winds a rope in or out to `length` at `speed` m/s, or telescopes a rod.
    pub fn reel(&mut self, strand: usize, length: T, speed: T) -> Outcome {
        Outcome::of(|| {
            let (length, speed) = (size("length", length)?, amount("speed", speed)?);
            let is_reeling = length != self.line(strand)?.length && speed > 0.0;
            self.lines[strand].reel = is_reeling.then_some([length, speed]);
            if is_reeling {
                self.network.wake();
            }
            Ok(())
        })
    }

    /// Sets the mass that a point carries.
    pub fn set_mass(&mut self, point: usize, mass: T) -> Result<(), Error> {
        let mass = amount("mass", mass)?;
        self.network.point(point)?;
        if core::mem::replace(&mut self.masses[point][1], mass) != mass {
            self.weigh();
            self.network.wake();
        }
        Ok(())
    }

    snapshot::methods!([b'G', N as u8], |old, mut new| {
        new.is_sound() && new.network.succeed(&mut old.network) && snapshot::replace(old, new)
    });

    fn network(&self) -> &Network<N> {
        &self.network
    }

    fn network_mut(&mut self) -> &mut Network<N> {
        &mut self.network
    }

    fn line(&self, strand: usize) -> Result<&Line, Error> {
        self.lines
            .get(strand)
            .ok_or(Error::invalid("strand", "must be the number of one that it has"))
    }

    /// Shares the loads among the points.
    fn weigh(&mut self) {
        let (network, loads) = (&mut self.network, self.loads.iter().flatten());
        let carried =
            loads.clone().map(|load| load.mass).sum::<f64>() + network.rigging.body_mass();
        network.mass = (self.masses.as_flattened().iter().sum::<f64>() + carried).max(1e-9);
        // A point with no mass at all would have no equation of motion.
        let least = 1e-5 * network.mass / self.masses.len() as f64;
        network
            .points
            .iter_mut()
            .zip(&self.masses)
            .for_each(|(it, [own, carried])| it.mass = (own + carried).max(least));
        for load in loads {
            for (point, share) in load.footing() {
                network.points[point].mass += load.mass * share;
            }
        }
    }

    /// Sets the rates of the reeled links for a tick, or with no time stops them.
    fn wind_reels(&mut self, tick: f64) {
        for line in &mut self.lines {
            let Some([target, speed]) = line.reel else { continue };
            let reeled = target.max(line.length - speed * tick).min(line.length + speed * tick);
            let mut pulleys = self.network.rigging.pulleys.iter_mut();
            let links: &mut [Link<N>] = match pulleys.find(|it| it.rope.ends == line.links) {
                Some(pulley) => core::slice::from_mut(&mut pulley.rope),
                None => &mut self.network.links[line.links[0]..line.links[1]],
            };
            let [each, gained] =
                [line.length, reeled - line.length].map(|it| it / links.len() as f64);
            for link in links {
                (link.length, link.rate) = (each, if gained == 0.0 { 0.0 } else { gained / tick });
            }
            line.reel = line.reel.filter(|_| line.length != target);
            line.length = reeled;
        }
    }

    fn is_sound(&self) -> bool {
        let (points, links) = (self.network.points.len(), self.network.links.len());
        let is_way = |way: &[[usize; 2]]| {
            !way.is_empty() && way.as_flattened().iter().all(|&it| it < points)
        };
        self.network.rigging.is_branched
            && self.masses.len() == points
            && self
                .lines
                .iter()
                .all(|Line { links: [first, end], .. }| first < end && *end <= links)
            && self.loads.iter().flatten().all(|load| is_way(&load.way))
    }
}

/// Its strands.
impl<const N: usize, T: Real> Rig<N, T> {
    /// The number of ropes and rods.
    pub fn strands(&self) -> usize {
        self.lines.len()
    }

    /// The number of links, in all of its strands.
    pub fn links(&self) -> usize {
        self.lines.last().map_or(0, |line| line.links[1])
    }

    /// The numbers of a strand's links from its start to its end, if there is such a strand.
    pub fn links_of(&self, strand: usize) -> Option<Range<usize>> {
        self.lines.get(strand).map(|line| line.links[0]..line.links[1])
    }

    /// The numbers of the two points that a link joins, if there is such a link.
    pub fn ends(&self, link: usize) -> Option<[usize; 2]> {
        (link < self.links()).then(|| self.network.links[link].ends)
    }

    /// Whether a link is a rod.
    pub fn is_rod(&self, link: usize) -> bool {
        link < self.links() && self.network.links[link].kind == Kind::Rod
    }

    /// A strand's points to draw, from its start to its end. There are none if there is no such strand.
    pub fn points_of(&self, strand: usize) -> impl Iterator<Item = [T; N]> + Clone {
        let links = &self.network.links[self.links_of(strand).unwrap_or_default()];
        let points =
            links.first().map(|it| it.ends[0]).into_iter().chain(links.iter().map(|it| it.ends[1]));
        points.map(|point| self.network.points[point].drawn.narrow())
    }

    /// A strand's length as far as it has been reeled, if there is such a strand.
    pub fn length(&self, strand: usize) -> Option<T> {
        self.lines.get(strand).map(|line| T::narrow(line.length))
    }

    /// The most by which any strand is longer than its length, or a rod shorter, as a fraction.
    pub fn stretch(&self) -> T {
        let Network { points, links, rigging, .. } = &self.network;
        let plain = self.lines.iter().map(|line| {
            let links = links[line.links[0]..line.links[1]].iter();
            links.map(|it| it.overstretch(it.span(points).length())).sum::<f64>() / line.length
        });
        let reeved = rigging
            .pulleys
            .iter()
            .map(|it| it.rope.overstretch(it.reach(points, links)) / it.rope.length);
        T::narrow(plain.chain(reeved).fold(0.0, f64::max))
    }

    /// The energy of stretch, and of height above the origin, in joules. An engine's bodies do not count.
    pub fn potential_energy(&self) -> T {
        T::narrow(self.network.elastic_energy() + self.network.height_energy())
    }
}
