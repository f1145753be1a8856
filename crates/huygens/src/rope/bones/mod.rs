//! A character's chains of bones, each an elastic rod that is clamped at its root and rests in the
//! animated pose.

mod body_part;
mod cadence;
mod chain;
mod contact;
mod joint;
mod pose;
mod quadratic;
#[cfg(feature = "serde")]
mod saved;
mod solver;
mod stiffness;

use alloc::{vec, vec::Vec};
use core::marker::PhantomData;

pub use self::body_part::BodyPart;
use self::body_part::Placed;
use self::cadence::Cadence;
pub use self::chain::BoneChain;
use self::chain::{Scene, Shown};
use self::contact::Neighbours;
use self::joint::{Joint, Trial};
pub use self::pose::Bone;
use self::pose::{Parent, Place, Posed};
use self::solver::TICK;
use super::frame::Frame;
use super::level::{Colliders, pose::Pose};
use crate::error::{Error, Outcome, require};
use crate::math::{Real, quaternion::Quaternion, vector::Vector};
use crate::{FixedClock, Tuning};

/// The most bones in a chain, and the most bones, parents or body parts in a character.
const MOST_IN_CHAIN: usize = 256;
const MOST: usize = 4096;

/// A character's tails, braids, skirts and antennae: bones that swing after its motion, keep their
/// lengths, avoid its body and return to the animated pose.
///
/// Each chain hangs from a *parent*, which is a world matrix that you give every frame. A bone with
/// no child marks a tip, and is not turned.
///
/// ```
/// use huygens::rope::{Bone, Bones};
///
/// let mut hips = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0];
/// let pose = [Bone::new([0.0, 0.0, -0.1], [0.0, 0.0, 0.0, 1.0]); 6];
/// let mut tail = Bones::<f32>::new(hips, pose)?;
///
/// hips[12] += 0.02; // each frame, after animation
/// tail.pose(hips, pose);
/// tail.step(1.0 / 60.0);
/// let rotations: Vec<[f32; 4]> = tail.rotations().collect();
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bones<T: Real = f32> {
    chains: Vec<BoneChain>,
    parents: Vec<Parent>,
    pose: Vec<Posed>,
    shown: Vec<Shown>,
    parts: Vec<Placed>,
    clock: FixedClock,
    /// The first parent as it was at the last step, and its rhythm.
    body: Parent,
    cadence: Cadence,
    real: PhantomData<T>,
    scratch: Scratch,
}

#[derive(Clone, Debug, Default)]
struct Scratch {
    /// Room in which to check the next pose.
    parents: Vec<Parent>,
    pose: Vec<Posed>,
    trials: Vec<Trial>,
    near: Neighbours,
    /// The level's revision at the last step.
    seen: Option<u64>,
}

crate::snapshot::fields!([T: Real] Bones<T> {
    chains, parents, pose, shown, parts, clock, body, cadence, real; scratch: Scratch::default()
});

impl<T: Real> Bones<T> {
    /// Bones at rest in this pose, and the world matrix of the first one's parent, column by column.
    /// They sway at 2 Hz with a damping ratio of 0.3, and have no weight.
    pub fn new(
        parent: impl Into<[T; 16]>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Result<Self, Error> {
        Self::with_parents([parent], bones)
    }

    /// A whole character, whose chains each begin with a [`Bone::root_on`] one of the `parents`.
    ///
    /// Let the first parent be what your game moves and scales. If that moves in fixed steps at a
    /// rate of its own, the bones feel the smooth motion behind them.
    pub fn with_parents(
        parents: impl IntoIterator<Item = impl Into<[T; 16]>>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Result<Self, Error> {
        let character = Self::posed(parents, bones)?;
        let is_seen = character.chains.iter().any(|it| !it.is_hidden);
        require(is_seen, "bones", "must make a chain that is at least 1e-6 long, once scaled")
            .map(|()| character)
    }

    fn posed(
        parents: impl IntoIterator<Item = impl Into<[T; 16]>>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Result<Self, Error> {
        let matrices: Vec<[T; 16]> = parents.into_iter().take(MOST + 1).map(Into::into).collect();
        let bones: Vec<_> = bones.into_iter().take(MOST + 1).collect();
        require((1..=MOST).contains(&matrices.len()), "parents", "must number from 1 to 4,096")?;
        require((2..=MOST).contains(&bones.len()), "bones", "must number from 2 to 4,096")?;
        let chains = chains_of(&bones, matrices.len())?;
        let body = Parent::read(matrices[0])?;
        let longest = chains.iter().map(|it| it.joints.len()).max().unwrap_or(0);
        let mut character = Self {
            chains,
            parents: vec![body; matrices.len()],
            pose: Vec::with_capacity(bones.len()),
            shown: vec![(Quaternion::IDENTITY, Vector::ZERO); bones.len()],
            parts: Vec::new(),
            clock: FixedClock::new(TICK, 30)?,
            body,
            cadence: Cadence::new(body.pose),
            real: PhantomData,
            scratch: Scratch { trials: vec![Trial::BLANK; longest], ..Scratch::default() },
        };
        character.scratch.pose.reserve(bones.len());
        character.pose_all(matrices, bones).result()?;
        character.reset();
        Ok(character)
    }

    /// Gives the pose for the next step, which it goes to steadily. A bone whose rotation is still the
    /// one from [`rotations`](Self::rotations) has not been animated, and keeps the pose that it had.
    /// A chain that is scaled to nothing waits, and then starts from rest.
    pub fn pose(
        &mut self,
        parent: impl Into<[T; 16]>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Outcome {
        self.pose_all([parent], bones)
    }

    /// As [`pose`](Self::pose), with all of its parents. Only the bones' transforms are read.
    pub fn pose_all(
        &mut self,
        parents: impl IntoIterator<Item = impl Into<[T; 16]>>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Outcome {
        Outcome::of(|| {
            const MISCOUNTED: &str = "must be as many as it was made with";
            let Scratch { parents: new_parents, pose, trials, .. } = &mut self.scratch;
            new_parents.clear();
            for matrix in parents.into_iter().take(self.parents.len() + 1) {
                new_parents.push(Parent::read(matrix)?);
            }
            require(new_parents.len() == self.parents.len(), "parents", MISCOUNTED)?;
            pose.clear();
            let mut bones = bones.into_iter();
            for chain in &self.chains {
                for index in chain.bones() {
                    let bone = bones.next().ok_or(Error::invalid("bones", MISCOUNTED))?;
                    pose.push(Posed::read(&bone, self.pose.get(index), self.shown[index].0)?);
                }
                pose::fold_scales(
                    &new_parents[chain.parent],
                    &chain.joints,
                    &mut pose[chain.first..],
                    trials,
                )?;
            }
            require(bones.next().is_none(), "bones", MISCOUNTED)?;
            core::mem::swap(&mut self.pose, pose);
            core::mem::swap(&mut self.parents, new_parents);
            for chain in &mut self.chains {
                chain.measure(&self.parents[chain.parent], &self.pose[chain.bones()], trials);
            }
            self.parts.iter_mut().for_each(|part| part.follow(&self.parents));
            Ok(())
        })
    }

    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_in(dt, &mut Colliders::new())
    }

    /// As [`step`](Self::step), among a level's colliders.
    pub fn step_in(&mut self, dt: T, level: &mut Colliders<3>) -> Outcome {
        Outcome::of(|| {
            if let Some(frame) = Frame::take(&mut self.clock, dt.into())? {
                self.follow_body(frame.duration);
                let Scratch { trials, near, seen, .. } = &mut self.scratch;
                let revision = level.begin_step();
                let mut scene = Scene {
                    frame,
                    parents: &self.parents,
                    parts: &self.parts,
                    level,
                    seen: seen.replace(revision).unwrap_or(revision.saturating_sub(1)),
                    smoothing: self.cadence.smoothing(),
                };
                for chain in self.chains.iter_mut().filter(|it| !it.is_hidden) {
                    let pose = &self.pose[chain.bones()];
                    if chain.is_fresh {
                        chain.reset(&self.parents, scene.smoothing, pose, trials);
                    } else {
                        chain.step(&mut scene, pose, trials, near);
                    }
                }
                self.parts.iter_mut().for_each(|part| part.from = part.to);
            }
            self.show();
            Ok(())
        })
    }

    fn follow_body(&mut self, dt: f64) {
        let last = core::mem::replace(&mut self.body, self.parents[0]);
        self.cadence.follow(self.body.pose, dt);
        let (centre, ratio) = (last.pose.position, self.body.scale / last.scale);
        // Less than this is rounding in an f32 matrix.
        if (ratio - 1.0).abs() > 1e-6 && (1e-6..1e6).contains(&ratio) {
            self.chains.iter_mut().for_each(|chain| chain.grow(centre, ratio));
            for part in &mut self.parts {
                part.from = part.from.map(|end| centre.towards(end, ratio));
            }
        }
    }

    fn show(&mut self) {
        for chain in &self.chains {
            let (pose, shown) = (&self.pose[chain.bones()], &mut self.shown[chain.bones()]);
            let parent = &self.parents[chain.parent];
            chain.show(parent, pose, self.clock.fraction(), shown, &mut self.scratch.trials);
        }
    }

    /// Puts it at rest in the latest pose. Call it when the character has jumped to another place.
    pub fn reset(&mut self) {
        (self.body, self.cadence) = (self.parents[0], Cadence::new(self.parents[0].pose));
        for chain in &mut self.chains {
            let pose = &self.pose[chain.bones()];
            chain.reset(&self.parents, Pose::at(Vector::ZERO), pose, &mut self.scratch.trials);
        }
        self.parts.iter_mut().for_each(|part| part.from = part.to);
        self.show();
    }

    /// Each bone's rotation in its parent, to put in place of the animated one.
    pub fn rotations(&self) -> impl ExactSizeIterator<Item = [T; 4]> + Clone {
        self.shown.iter().map(|it| it.0.parts().narrow())
    }

    /// Where each bone is in the world.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [T; 3]> + Clone {
        self.shown.iter().map(|it| it.1.narrow())
    }

    /// Whether every chain has come to rest.
    pub fn is_asleep(&self) -> bool {
        self.chains.iter().all(BoneChain::is_asleep)
    }

    /// Adds a part of the body for the chains to avoid, and gives its number.
    pub fn add_part(&mut self, part: BodyPart) -> Result<usize, Error> {
        self.add_unscaled(part.unscaled(&self.parents)?)
    }

    fn add_unscaled(&mut self, part: BodyPart) -> Result<usize, Error> {
        require(self.parts.len() < MOST, "parts", "must number at most 4,096")?;
        self.parts.push(Placed::new(part, &self.parents)?);
        Ok(self.parts.len() - 1)
    }

    /// A chain, to give it settings of its own. They are numbered in the order of their roots.
    pub fn chain_mut(&mut self, chain: usize) -> Result<&mut BoneChain, Error> {
        self.chains.get_mut(chain).ok_or(Error::invalid("chain", "must be one that it has"))
    }

    /// Makes a chain sway in the space of one of the parents, so that it feels nothing of how that
    /// moves, or with `None` in the world's. The chain starts again from rest.
    pub fn set_space(&mut self, chain: usize, parent: Option<usize>) -> Result<(), Error> {
        let is_known = parent.is_none_or(|it| it < self.parents.len());
        require(is_known, "parent", "must be one that it was made with")?;
        if core::mem::replace(&mut self.chain_mut(chain)?.space, parent) != parent {
            let (chain, trials) = (&mut self.chains[chain], &mut self.scratch.trials);
            chain.reset(&self.parents, self.cadence.smoothing(), &self.pose[chain.bones()], trials);
        }
        Ok(())
    }

    /// [`BoneChain::set_tuning`], for every chain.
    pub fn set_tuning(&mut self, tuning: Tuning) -> Result<(), Error> {
        self.chains.iter_mut().try_for_each(|chain| chain.set_tuning(tuning))
    }

    /// [`BoneChain::set_gravity`], for every chain.
    pub fn set_gravity(&mut self, gravity: impl Into<[T; 3]>) -> Result<(), Error> {
        let gravity = gravity.into();
        self.chains.iter_mut().try_for_each(|chain| chain.set_gravity(gravity))
    }

    /// [`BoneChain::set_damping`], for every chain.
    pub fn set_damping(&mut self, damping: T) -> Result<(), Error> {
        self.chains.iter_mut().try_for_each(|chain| chain.set_damping(damping))
    }

    /// [`BoneChain::set_wind`], for every chain.
    pub fn set_wind(&mut self, wind: impl Into<[T; 3]>) -> Outcome {
        let wind = wind.into();
        Outcome::of(|| self.chains.iter_mut().try_for_each(|chain| chain.set_wind(wind).result()))
    }

    /// [`BoneChain::set_radius`], for every chain.
    pub fn set_radius(&mut self, radius: T) -> Result<(), Error> {
        self.chains.iter_mut().try_for_each(|chain| chain.set_radius(radius))
    }

    crate::snapshot::methods!(*b"B3", Self::adopt);

    /// Only a state of the same skeleton is taken up, since its rotations are for the same bones.
    fn adopt(&mut self, mut saved: Self) -> bool {
        let is_alike = |(a, b): (&BoneChain, &BoneChain)| {
            let shape = |it: &Joint| (it.parent, it.is_tip);
            (a.first, a.parent) == (b.first, b.parent)
                && a.joints.iter().map(shape).eq(b.joints.iter().map(shape))
                && b.space.is_none_or(|it| it < self.parents.len())
        };
        let counts = |it: &Self| [it.chains.len(), it.parents.len(), it.pose.len(), it.shown.len()];
        let is_sound = counts(self) == counts(&saved)
            && self.chains.iter().zip(&saved.chains).all(is_alike)
            && saved.parts.iter().all(|part| part.fits(&self.parents))
            && (saved.clock.step(), saved.clock.max_steps()) == (TICK, self.clock.max_steps());
        if is_sound {
            saved.scratch = core::mem::take(&mut self.scratch);
            *self = saved;
        }
        is_sound
    }
}

/// Sorts bones into their chains.
fn chains_of<T: Real>(bones: &[Bone<T>], parents: usize) -> Result<Vec<BoneChain>, Error> {
    let mut chains: Vec<BoneChain> = Vec::new();
    for (index, bone) in bones.iter().enumerate() {
        let parent = match (bone.place, chains.last()) {
            (Place::RootOn(parent), _) => Err(parent),
            (Place::Next, None) => Err(0),
            (Place::Next, Some(chain)) => Ok(index - 1 - chain.first),
            (Place::ChildOf(bone), Some(chain)) if chain.bones().contains(&bone) => {
                Ok(bone - chain.first)
            }
            _ => {
                return Err(Error::invalid(
                    "child_of",
                    "must name an earlier bone of the same chain",
                ));
            }
        };
        if let Err(parent) = parent {
            require(parent < parents, "root_on", "must name one of the parents")?;
            chains.push(BoneChain::new(index, parent));
        }
        if let Some(BoneChain { joints, .. }) = chains.last_mut() {
            joints.push(Joint::new(parent.unwrap_or(0)));
            parent.iter().for_each(|&parent| joints[parent].is_tip = false);
        }
    }
    let is_sound = chains.iter().all(|it| (2..=MOST_IN_CHAIN).contains(&it.joints.len()));
    require(is_sound, "bones", "must number from 2 to 256 in each chain").map(|()| chains)
}
