//! The rope that a game holds: how one is made, stepped, pinned and pushed.

use core::marker::PhantomData;

use super::bounds::{size, vector};
use super::chain::{Chain, MAX_LINKS, path_length};
use super::level::{Colliders, gather};
use super::network::Network;
use super::solver::Solver;
use super::winch::Winch;
use crate::error::{Error, Outcome, require};
use crate::math::{Real, vector::Vector};
use crate::snapshot::{self, Scratch};

/// A rope or chain in `N` = 2 or 3 dimensions, which goes slack, and stretches only if it is told to.
///
/// Its points are numbered from 0 to [`links`](Self::links), and link i joins points i and i + 1.
/// It moves in ticks of 1/120 s, so the frame rate has no effect on the motion, and stepping
/// allocates only when it needs more room than it has had before.
///
/// ```
/// let mut rope = huygens::Rope::<2>::new([0.0, 0.0], [2.0, 0.0], 40)?;
/// rope.set_end_mass(80.0)?;
/// for _ in 0..60 {
///     rope.step(1.0 / 60.0);
/// }
/// assert!(rope.stretch() < 0.0005);
/// let line: Vec<[f32; 2]> = rope.points().collect();
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rope<const N: usize, T: Real = f32> {
    pub(super) chain: Chain<N>,
    pub(super) solver: Scratch<Solver<N>>,
    real: PhantomData<T>,
}

snapshot::fields!([const N: usize, T: Real] Rope<N, T> { chain, solver, real });

super::controls::controls!(Rope);
super::bodies::bodies!(Rope);

pub(super) fn link_count(links: usize) -> Result<usize, Error> {
    require((1..=MAX_LINKS).contains(&links), "links", "must be between 1 and 4096").map(|()| links)
}

/// Making and stepping.
impl<const N: usize, T: Real> Rope<N, T> {
    /// A straight rope of 1 kg, at rest, pinned at `start` and free at `end`.
    pub fn new(
        start: impl Into<[T; N]>,
        end: impl Into<[T; N]>,
        links: usize,
    ) -> Result<Self, Error> {
        Self::laid(&[vector("start", start)?, vector("end", end)?], links)
    }

    /// A rope of 1 kg, at rest along a line through the points of `path`, and pinned at the first.
    /// So it can start threaded through a level.
    ///
    /// A point is put on each sharp corner of the path, so the two links there are unequal.
    pub fn along(
        path: impl IntoIterator<Item = impl Into<[T; N]>>,
        links: usize,
    ) -> Result<Self, Error> {
        Self::laid(&gather("path", path, 1 << 16, "must have at most 65,536 points")?, links)
    }

    pub(super) fn laid(path: &[Vector<N>], links: usize) -> Result<Self, Error> {
        require(path.len() > 1, "path", "must have two points or more")?;
        let chain = Chain::along(path, size("length", path_length(path))?, link_count(links)?);
        Ok(Self { chain, solver: Scratch::default(), real: PhantomData })
    }

    /// A rope of 1 kg that hangs at rest between two pins, as a catenary.
    ///
    /// If the pins are farther apart than `length`, it is stretched straight between them.
    pub fn bridge(
        start: impl Into<[T; N]>,
        end: impl Into<[T; N]>,
        length: T,
        links: usize,
    ) -> Result<Self, Error> {
        let (start, end) = (vector("start", start)?, vector("end", end)?);
        let mut chain = Chain::along(&[start, end], size("length", length)?, link_count(links)?);
        chain.network.hold(links, end, None);
        chain.settle(&mut Solver::default(), &mut Colliders::new());
        Ok(Self { chain, solver: Scratch::default(), real: PhantomData })
    }

    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_in(dt, &mut Colliders::new())
    }

    /// As [`step`](Self::step), among a level's colliders as well as its own.
    pub fn step_in(&mut self, dt: T, level: &mut Colliders<N>) -> Outcome {
        Outcome::of(|| self.solver.get().step_alone(&mut self.chain, dt.into(), level))
    }

    snapshot::methods!([b'R', N as u8], |old, mut new| {
        new.chain.network.surroundings.succeed(&old.chain.network.surroundings);
        new.chain.is_sound() && snapshot::replace(&mut old.chain, new.chain)
    });

    /// Mends any cuts and hangs it at rest from its pins, with its loads, on its own colliders. Wind is left out of
    /// account. With no pins it stays as it is. One that bends, holds a body or lies on a collider goes to the
    /// nearest rest from where it is.
    pub fn settle(&mut self) {
        self.settle_in(&mut Colliders::new());
    }

    /// As [`settle`](Self::settle), among a level's colliders as well as its own.
    pub fn settle_in(&mut self, level: &mut Colliders<N>) {
        self.chain.network.wake();
        self.chain.settle(self.solver.get(), level);
    }

    fn network(&self) -> &Network<N> {
        &self.chain.network
    }

    fn network_mut(&mut self) -> &mut Network<N> {
        &mut self.chain.network
    }

    pub(super) fn woken(&mut self) -> &mut Chain<N> {
        self.chain.network.wake();
        &mut self.chain
    }
}

/// Holding and reeling.
impl<const N: usize, T: Real> Rope<N, T> {
    /// As [`pin`](Self::pin), but going only as far towards `position` as the pins on either side
    /// allow, and stalling if the rope is caught. It suits a mouse or a hand, and is as strong as a
    /// [`Winch`] is unless it is told.
    pub fn drag(&mut self, point: usize, position: impl Into<[T; N]>) -> Outcome {
        self.drag_by(point, position, self.chain.network.usual_force(0.0))
    }

    /// As [`drag`](Self::drag), with a greatest force in newtons.
    pub fn drag_with(
        &mut self,
        point: usize,
        position: impl Into<[T; N]>,
        max_force: T,
    ) -> Outcome {
        Outcome::of(|| self.drag_by(point, position, size("max_force", max_force)?).result())
    }

    fn drag_by(&mut self, point: usize, position: impl Into<[T; N]>, max_force: f64) -> Outcome {
        Outcome::of(|| {
            let mut position = vector("position", position)?;
            self.chain.network.point(point)?;
            let network = &self.chain.network;
            let before = network.pins.iter().rfind(|pin| pin.point < point);
            let after = network.pins.iter().find(|pin| pin.point > point);
            let tethers = [before, after].map(|pin| {
                let links = &network.links[pin?.point.min(point)..pin?.point.max(point)];
                let reach: f64 = links.iter().map(|link| link.length).sum();
                let is_whole = links.iter().all(|link| !link.is_cut);
                (is_whole && !network.is_elastic(&network.strands[0]))
                    .then_some((pin?.glide.to, reach))
            });
            // Going to and fro between two spheres closes in on where they overlap.
            for _ in 0..64 {
                for &(centre, reach) in tethers.iter().flatten() {
                    let offset = position - centre;
                    position += offset.at_most(reach) - offset;
                }
            }
            self.chain.network.hold(point, position, Some(max_force));
            Ok(())
        })
    }

    /// Lets a point go from its pin, clamp or body, at the velocity that it was being moved with.
    pub fn release(&mut self, point: usize) -> Outcome {
        Outcome::of(|| {
            self.chain.network.point(point)?;
            self.chain.network.release(point);
            self.chain.forget_clamps();
            Ok(())
        })
    }

    /// Winds it in or out to `length`, at up to `speed` m/s, with the usual [`Winch`]. Unlike
    /// [`set_length`](Self::set_length) this does work on what hangs from it. Every link changes alike.
    /// The mass stays, unless it has a [linear density](Self::set_linear_density).
    pub fn reel(&mut self, length: T, speed: T) -> Outcome {
        self.reel_with(length, speed, Winch::new())
    }

    /// As [`reel`](Self::reel), with a winch of your own.
    pub fn reel_with(&mut self, length: T, speed: T, winch: Winch) -> Outcome {
        Outcome::of(|| winch.start(&mut self.chain.network, 0, [length.into(), speed.into()]))
    }
}
