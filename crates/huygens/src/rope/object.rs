//! The rope that a game holds: how one is made, stepped, pinned and pushed.

use core::marker::PhantomData;

use super::bounds::{LARGEST, amount, size, vector};
use super::chain::{Chain, MAX_LINKS, path_length};
use super::level::{Colliders, gather};
use super::network::Point;
use crate::error::{Error, Outcome, require};
use crate::math::{Real, vector::Vector};
use crate::snapshot;

/// A rope or chain in `N` = 2 or 3 dimensions, which goes slack and does not stretch.
///
/// Its points are numbered from 0 to [`links`](Self::links), and link i joins points i and i + 1.
/// It moves in ticks of 1/120 s, so the frame rate has no effect on the motion, and stepping
/// allocates only to make room for more contacts than it has had before.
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
    real: PhantomData<T>,
}

snapshot::fields!([const N: usize, T: Real] Rope<N, T> { chain, real });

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

    fn laid(path: &[Vector<N>], links: usize) -> Result<Self, Error> {
        require(path.len() > 1, "path", "must have two points or more")?;
        let chain = Chain::along(path, size("length", path_length(path))?, link_count(links)?);
        Ok(Self { chain, real: PhantomData })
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
        chain.network.hold(links, end);
        chain.settle();
        Ok(Self { chain, real: PhantomData })
    }

    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_in(dt, &mut Colliders::new())
    }

    /// As [`step`](Self::step), among a level's colliders as well as its own.
    pub fn step_in(&mut self, dt: T, level: &mut Colliders<N>) -> Outcome {
        Outcome::of(|| self.chain.advance(dt.into(), level))
    }

    snapshot::methods!([b'R', N as u8], |old, new| old.chain.adopt(new.chain));

    /// Mends any cuts and hangs it at rest from its pins, with its loads. Wind and colliders are
    /// left out of account. With no pins it stays as it is.
    pub fn settle(&mut self) {
        self.woken().settle();
    }

    /// Moves the rope and its pins by `displacement`, keeping its shape and its velocity.
    pub fn teleport(&mut self, displacement: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let displacement = vector("displacement", displacement)?;
            self.woken().network.carry(displacement);
            Ok(())
        })
    }

    pub(super) fn woken(&mut self) -> &mut Chain<N> {
        self.chain.network.wake();
        &mut self.chain
    }

    fn node(&self, point: usize) -> Result<&Point<N>, Error> {
        self.chain.network.points.get(point).ok_or(Error::invalid("point", "must be at most links"))
    }
}

/// Holding, pushing and cutting.
impl<const N: usize, T: Real> Rope<N, T> {
    /// Holds a point, and moves it steadily to `position` over the next step. Call it each frame
    /// to tie the rope to something that moves.
    pub fn pin(&mut self, point: usize, position: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| self.hold(point, vector("position", position)?))
    }

    /// As [`pin`](Self::pin), but going only as far towards `position` as the pins on either side
    /// allow. It suits a mouse or a hand.
    pub fn drag(&mut self, point: usize, position: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let mut position = vector("position", position)?;
            self.node(point)?;
            let network = &self.chain.network;
            let before = network.pins.iter().rfind(|pin| pin.point < point);
            let after = network.pins.iter().find(|pin| pin.point > point);
            let tethers = [before, after].map(|pin| {
                let links = &network.links[pin?.point.min(point)..pin?.point.max(point)];
                let reach: f64 = links.iter().map(|link| link.length).sum();
                links.iter().all(|link| !link.is_cut).then_some((pin?.glide.to, reach))
            });
            // Going to and fro between two spheres closes in on where they overlap.
            for _ in 0..64 {
                for &(centre, reach) in tethers.iter().flatten() {
                    let offset = position - centre;
                    position += offset.at_most(reach) - offset;
                }
            }
            self.hold(point, position)
        })
    }

    /// Lets a point go, at the velocity that it was being moved with.
    pub fn release(&mut self, point: usize) -> Outcome {
        Outcome::of(|| self.node(point).map(drop).map(|()| self.chain.network.release(point)))
    }

    /// Sets a point's velocity. A pinned point takes no notice.
    pub fn set_velocity(&mut self, point: usize, velocity: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| self.launch(point, vector("velocity", velocity)?))
    }

    /// Hits a point with an impulse, in N·s. A pinned point takes no notice.
    pub fn apply_impulse(&mut self, point: usize, impulse: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let node = self.node(point)?;
            self.launch(point, node.velocity + vector("impulse", impulse)? * (1.0 / node.mass))
        })
    }

    /// Winds it in or out to `length`, at `speed` m/s. Unlike [`set_length`](Self::set_length)
    /// this does work on what hangs from it. Every link changes alike, and the mass stays.
    pub fn reel(&mut self, length: T, speed: T) -> Outcome {
        Outcome::of(|| {
            let (length, speed) = (size("length", length)?, amount("speed", speed)?);
            self.chain.reel =
                (speed > 0.0 && length != self.chain.length()).then_some([length, speed]);
            if self.chain.reel.is_some() {
                self.chain.network.wake();
            }
            Ok(())
        })
    }

    /// Cuts a link. Both pieces stay in this rope, and every point keeps its number.
    pub fn cut(&mut self, link: usize) -> Outcome {
        Outcome::of(|| {
            require(link < self.links(), "link", "must be less than links")?;
            self.woken().network.cut(link);
            Ok(())
        })
    }

    fn hold(&mut self, point: usize, to: Vector<N>) -> Result<(), Error> {
        self.node(point)?;
        self.chain.network.hold(point, to);
        Ok(())
    }

    fn launch(&mut self, point: usize, velocity: Vector<N>) -> Result<(), Error> {
        if velocity != self.node(point)?.velocity && !self.is_pinned(point) {
            self.woken().network.points[point].velocity = velocity.at_most(LARGEST);
        }
        Ok(())
    }
}
