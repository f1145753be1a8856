//! Ropes, rods, masses and pulleys joined at knots.

mod build;
mod framework;
mod loads;
mod plan;
#[cfg(feature = "serde")]
mod saved;

use core::marker::PhantomData;
use core::ops::Range;

use self::framework::Framework;
pub use self::plan::{MAX_BALLS, MAX_PULLEYS, MAX_RIG_POINTS, RigPlan, Strand};
use super::bounds::amount;
use super::level::Colliders;
use super::network::{Kind, Network, Run};
use super::solver::{Member, Solver};
use super::winch::Winch;
use crate::error::{Error, Outcome};
use crate::math::Real;
use crate::snapshot::{self, Scratch, fields};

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
    pub(super) framework: Framework<N>,
    pub(super) solver: Scratch<Solver<N>>,
    real: PhantomData<T>,
}

fields!([const N: usize, T: Real] Rig<N, T> { framework, solver, real });

impl<const N: usize, T: Real> RigPlan<N, T> {
    /// Builds the rig, at rest where its knots were put, or as near as its strands allow.
    pub fn build(&self) -> Result<Rig<N, T>, Error> {
        Ok(Rig { framework: build::build(self)?, solver: Scratch::default(), real: PhantomData })
    }
}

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
        Outcome::of(|| self.solver.get().step_alone(&mut self.framework, dt.into(), level))
    }

    /// Brings it to the nearest rest, with its loads. Wind is left out of account, and
    /// bodies stay where they are. What nothing would hold up, such as a ball yet to be thrown, stays too.
    pub fn settle(&mut self) {
        self.settle_in(&mut Colliders::new());
    }

    /// As [`settle`](Self::settle), among a level's colliders.
    pub fn settle_in(&mut self, level: &mut Colliders<N>) {
        let Self { framework, solver, .. } = self;
        framework.conclude_frame();
        framework.walk(1.0);
        solver.get().settle(framework, level, |framework, solver| {
            framework.stop_sliding();
            solver.relax(&mut framework.network);
        });
    }

    /// Lets a point go from its pin or its body, at the velocity that it was being moved with.
    pub fn release(&mut self, point: usize) -> Outcome {
        Outcome::of(|| {
            self.framework
                .network
                .point(point)
                .map(drop)
                .map(|()| self.framework.network.release(point))
        })
    }

    /// Winds a rope in or out to `length` at up to `speed` m/s, or telescopes a rod, with the usual
    /// [`Winch`].
    pub fn reel(&mut self, strand: usize, length: T, speed: T) -> Outcome {
        self.reel_with(strand, length, speed, Winch::new())
    }

    /// As [`reel`](Self::reel), with a winch of your own.
    pub fn reel_with(&mut self, strand: usize, length: T, speed: T, winch: Winch) -> Outcome {
        Outcome::of(|| {
            self.strand(strand)?;
            winch.start(self.network_mut(), strand, [length.into(), speed.into()])
        })
    }

    /// Sets the mass that a point carries.
    pub fn set_mass(&mut self, point: usize, mass: T) -> Result<(), Error> {
        let mass = amount("mass", mass)?;
        self.framework.network.point(point)?;
        if core::mem::replace(&mut self.framework.masses[point][1], mass) != mass {
            self.framework.weigh();
            self.framework.network.wake();
        }
        Ok(())
    }

    snapshot::methods!([b'G', N as u8], |old, mut new| {
        new.network_mut().surroundings.succeed(&old.network().surroundings);
        new.framework.is_sound() && snapshot::replace(&mut old.framework, new.framework)
    });

    fn network(&self) -> &Network<N> {
        &self.framework.network
    }

    fn network_mut(&mut self) -> &mut Network<N> {
        &mut self.framework.network
    }

    fn strand(&self, strand: usize) -> Result<&Run, Error> {
        let unknown = Error::invalid("strand", "must be the number of one that it has");
        self.network().strands.get(strand).ok_or(unknown)
    }
}

/// Its strands.
impl<const N: usize, T: Real> Rig<N, T> {
    /// The number of ropes and rods.
    pub fn strands(&self) -> usize {
        self.network().strands.len()
    }

    /// The number of links, in all of its strands.
    pub fn links(&self) -> usize {
        self.network().strand_links()
    }

    /// The numbers of a strand's links from its start to its end, if there is such a strand.
    pub fn links_of(&self, strand: usize) -> Option<Range<usize>> {
        self.network().strands.get(strand).map(Run::links)
    }

    /// The numbers of the two points that a link joins, if there is such a link.
    pub fn ends(&self, link: usize) -> Option<[usize; 2]> {
        (link < self.links()).then(|| self.framework.network.links[link].ends)
    }

    /// Whether a link is a rod.
    pub fn is_rod(&self, link: usize) -> bool {
        link < self.links() && self.framework.network.links[link].kind == Kind::Rod
    }

    /// A strand's points to draw, from its start to its end. There are none if there is no such strand.
    pub fn points_of(&self, strand: usize) -> impl Iterator<Item = [T; N]> + Clone {
        let links = &self.framework.network.links[self.links_of(strand).unwrap_or_default()];
        let points =
            links.first().map(|it| it.ends[0]).into_iter().chain(links.iter().map(|it| it.ends[1]));
        points.map(|point| self.framework.network.points[point].drawn.narrow())
    }

    /// A strand's length as far as it has been reeled, if there is such a strand.
    pub fn length(&self, strand: usize) -> Option<T> {
        self.network().strands.get(strand).map(|it| T::narrow(it.length))
    }

    /// The most by which any strand is longer than its length, or a rod shorter, as a fraction.
    pub fn stretch(&self) -> T {
        let network = self.network();
        T::narrow(network.strands.iter().map(|it| network.stretch(it)).fold(0.0, f64::max))
    }

    /// The energy of stretch, and of height above the origin, in joules. An engine's bodies do not count.
    pub fn potential_energy(&self) -> T {
        T::narrow(self.framework.network.elastic_energy() + self.framework.network.height_energy())
    }
}
