//! The rope that a game holds: how one is made, stepped, pinned and pushed.

use core::marker::PhantomData;

use super::bounds::{LARGEST, amount, size, vector};
use super::chain::{Chain, MAX_LINKS, Node};
use super::glide::Glide;
use crate::error::{Error, Outcome, require};
use crate::math::{Real, vector::Vector};

/// A rope or chain in `N` = 2 or 3 dimensions, which goes slack and does not stretch.
///
/// Its points are numbered from 0 to [`links`](Self::links), and link i joins points i and i + 1.
/// It moves in ticks of 1/120 s, so the frame rate has no effect on the motion, and stepping
/// never allocates.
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
        let (start, end) = (vector("start", start)?, vector("end", end)?);
        let length = size("length", (end - start).length())?;
        let chain = Chain::straight(start, end, length, link_count(links)?);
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
        let mut chain = Chain::straight(start, end, size("length", length)?, link_count(links)?);
        chain.nodes[links].pin = Some(Glide::still(end));
        chain.settle();
        Ok(Self { chain, real: PhantomData })
    }

    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        Outcome::of(|| self.chain.advance(dt.into()))
    }

    /// Mends any cuts and hangs it at rest from its pins, with its loads. Wind and colliders are
    /// left out of account. With no pins it stays as it is.
    pub fn settle(&mut self) {
        self.woken().settle();
    }

    /// Moves the rope and its pins by `displacement`, keeping its shape and its velocity.
    pub fn teleport(&mut self, displacement: impl Into<[T; N]>) -> Outcome {
        Outcome::of(|| {
            let displacement = vector("displacement", displacement)?;
            self.woken().carry(displacement);
            Ok(())
        })
    }

    pub(super) fn woken(&mut self) -> &mut Chain<N> {
        self.chain.wake();
        &mut self.chain
    }

    fn node(&self, point: usize) -> Result<&Node<N>, Error> {
        self.chain.nodes.get(point).ok_or(Error::invalid("point", "must be at most links"))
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
            let chain = &self.chain;
            let before = chain.pins().filter(|&(pin, _)| pin < point).last();
            let after = chain.pins().find(|&(pin, _)| pin > point);
            let tethers = [before, after].map(|pin| {
                let (pin, path) = pin?;
                let links = &chain.nodes[pin.min(point)..pin.max(point)];
                let reach = links.len() as f64 * chain.link_length();
                links.iter().all(|link| !link.is_cut).then_some((path.to, reach))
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
        Outcome::of(|| {
            if self.node(point)?.pin.is_some() {
                self.chain.nodes[point].pin = None;
                self.woken().lend_length();
            }
            Ok(())
        })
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
                (speed > 0.0 && length != self.chain.length).then_some((length, speed));
            if self.chain.reel.is_some() {
                self.chain.wake();
            }
            Ok(())
        })
    }

    /// Cuts a link. Both pieces stay in this rope, and every point keeps its number.
    pub fn cut(&mut self, link: usize) -> Outcome {
        Outcome::of(|| {
            require(link < self.links(), "link", "must be less than links")?;
            self.woken().cut(link);
            Ok(())
        })
    }

    fn hold(&mut self, point: usize, to: Vector<N>) -> Result<(), Error> {
        let node = self.node(point)?;
        if node.pin.is_none_or(|pin| pin.to != to) {
            let node = &mut self.woken().nodes[point];
            node.pin.get_or_insert(Glide::still(node.position)).to = to;
        }
        Ok(())
    }

    fn launch(&mut self, point: usize, velocity: Vector<N>) -> Result<(), Error> {
        if self.node(point)?.pin.is_none() && velocity != self.chain.nodes[point].velocity {
            self.woken().nodes[point].velocity = velocity.at_most(LARGEST);
        }
        Ok(())
    }
}
