//! A chain of a character's bones, as a rod that is clamped at its root and rests in the animated pose.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use super::bounds::{amount, direction, vector};
use super::level::Colliders;
use super::network::{Bend, Kind, Level, Link, Network, Point};
use crate::Tuning;
use crate::error::{Error, Outcome, require};
use crate::math::{Real, matrix::Matrix, quaternion::Quaternion, vector::Vector};

/// The mass of a whole chain. The motion does not depend on it, but the push on colliders does.
const MASS: f64 = 0.1;

/// A bone's transform in its parent, as a scene graph has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone<T: Real = f32> {
    translation: [T; 3],
    rotation: [T; 4],
    scale: [T; 3],
}

impl<T: Real> Bone<T> {
    /// From its translation, and its rotation as a quaternion x, y, z, w.
    pub fn new(translation: impl Into<[T; 3]>, rotation: impl Into<[T; 4]>) -> Self {
        Self {
            translation: translation.into(),
            rotation: rotation.into(),
            scale: [T::narrow(1.0); 3],
        }
    }

    /// The same bone with a scale.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<[T; 3]>) -> Self {
        Self { scale: scale.into(), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
struct Posed {
    translation: Vector<3>,
    rotation: Quaternion,
    scale: Vector<3>,
    /// Where it is in the world.
    position: Vector<3>,
}

/// A tail, a braid or an antenna: bones that swing after the character's motion, keep their lengths,
/// avoid its colliders and return to the animated pose.
///
/// Each bone is a child of the one before. The last marks the tip, and is not turned.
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
    network: Network<3>,
    /// The axes of the first bone's parent, in the world.
    axes: Matrix<3>,
    /// The pose, and room in which to check the next.
    pose: Vec<Posed>,
    spare: Vec<Posed>,
    /// Each link's direction in the last frame's pose.
    directions: Vec<Vector<3>>,
    rotations: Vec<[T; 4]>,
    tuning: Tuning,
    /// Whether a bone has been scaled to nothing, which is a way to hide a character.
    is_collapsed: bool,
}

impl<T: Real> Bones<T> {
    /// From 2 to 256 bones, at rest in this pose, and the world matrix of the first one's parent,
    /// column by column. It sways at 2 Hz with a damping ratio of 0.3, and has no weight.
    pub fn new(
        parent: impl Into<[T; 16]>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Result<Self, Error> {
        let bones: Vec<_> = bones.into_iter().take(257).collect();
        require((2..=256).contains(&bones.len()), "bones", "must number from 2 to 256")?;
        let count = bones.len() - 1;
        let links = (0..count).map(|it| Link { kind: Kind::Rod, ..Link::new([it, it + 1], 1.0) });
        let mut network =
            Network::new(alloc::vec![Point::at(Vector::ZERO); count + 1], links.collect());
        network.rigging.bends =
            (0..count).map(|it| Bend::new(it.checked_sub(1), it, 0.0)).collect();
        (network.conditions.gravity, network.mass) = (Vector::ZERO, MASS);
        network.fit_solver();
        let mut chain = Self {
            network,
            axes: Matrix::ZERO,
            pose: Vec::new(),
            spare: Vec::with_capacity(count + 1),
            directions: alloc::vec![Vector::ZERO; count],
            rotations: bones.iter().map(|bone| bone.rotation).collect(),
            tuning: Tuning::from_frequency(2.0, 0.3)?,
            is_collapsed: false,
        };
        chain.pose(parent, bones).result()?;
        require(
            !chain.is_collapsed,
            "bones",
            "must each be at least 1e-6 from the one before, once scaled",
        )?;
        chain.spare.reserve(count + 1);
        chain.reset();
        Ok(chain)
    }

    /// Gives the pose for the next step, which it goes to steadily. A bone whose rotation is still the
    /// one from [`rotations`](Self::rotations) has not been animated, and keeps the pose that it had.
    /// While any bone is scaled to nothing the chain waits, and then starts from rest.
    pub fn pose(
        &mut self,
        parent: impl Into<[T; 16]>,
        bones: impl IntoIterator<Item = Bone<T>>,
    ) -> Outcome {
        Outcome::of(|| {
            let Vector(parent) = vector("parent", parent)?;
            let column =
                |first: usize| Vector([parent[first], parent[first + 1], parent[first + 2]]);
            let root = Matrix::from_columns([0, 4, 8].map(column));
            let (mut axes, mut position) = (root, column(12));
            let miscounted = Error::invalid("bones", "must be as many as it was made with");
            let mut is_collapsed = false;
            self.spare.clear();
            for (index, bone) in bones.into_iter().enumerate() {
                let is_kept = *self.rotations.get(index).ok_or(miscounted)? == bone.rotation;
                let rotation = match self.pose.get(index).filter(|_| is_kept) {
                    Some(posed) => posed.rotation,
                    None => Quaternion::from_parts(direction("rotation", bone.rotation)?),
                };
                let (translation, scale) =
                    (vector("translation", bone.translation)?, vector("scale", bone.scale)?);
                let offset = axes.apply(translation);
                is_collapsed |= index > 0 && offset.length() < 1e-6;
                position += offset;
                axes = axes.times(&Matrix::rotation(rotation)).times(&Matrix::scaling(scale));
                self.spare.push(Posed { translation, rotation, scale, position });
            }
            require(
                self.spare.len() == self.rotations.len(),
                miscounted.name(),
                miscounted.advice(),
            )?;
            self.spare
                .iter()
                .try_for_each(|it| vector::<3, f64>("bones", it.position.0).map(drop))?;
            let was_collapsed = core::mem::replace(&mut self.is_collapsed, is_collapsed);
            if is_collapsed {
                return Ok(());
            }
            core::mem::swap(&mut self.pose, &mut self.spare);
            self.axes = root;
            self.network.hold(0, self.pose[0].position);
            self.measure();
            if was_collapsed {
                self.reset();
            }
            Ok(())
        })
    }

    /// Moves on by `dt` seconds. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_in(dt, &mut Colliders::new())
    }

    /// As [`step`](Self::step), among colliders such as the capsules of the character's body.
    pub fn step_in(&mut self, dt: T, level: &mut Colliders<3>) -> Outcome {
        Outcome::of(|| {
            let dt = if self.is_collapsed { 0.0 } else { dt.into() };
            if let Some(frame) = self.network.begin_frame(dt, &[], level)? {
                let is_turned =
                    |link| (self.direction(link) - self.directions[link]).length() > 1e-7;
                if (0..self.directions.len()).any(is_turned) {
                    self.network.wake();
                }
                for (number, share) in frame.shares().enumerate() {
                    self.aim(share);
                    self.network.tick(frame, (number, share), Level { own: &[], shared: level });
                }
                self.network.end_frame(frame, level);
                self.keep_directions();
            }
            self.turn_bones();
            Ok(())
        })
    }

    /// Puts it at rest in the latest pose. Call it when the character has jumped to another place.
    pub fn reset(&mut self) {
        for (point, posed) in self.network.points.iter_mut().zip(&self.pose) {
            *point = Point { mass: point.mass, ..Point::at(posed.position) };
        }
        self.network.links.iter_mut().for_each(|link| (link.density, link.surplus) = (0.0, 0.0));
        self.keep_directions();
        self.aim(1.0);
        self.network.rigging.bends.iter_mut().for_each(Bend::commit);
        self.network.still_pins();
        self.network.refit();
        self.network.wake();
        self.turn_bones();
    }

    /// Each bone's rotation in its parent, to put in place of the animated one.
    pub fn rotations(&self) -> impl ExactSizeIterator<Item = [T; 4]> + Clone {
        self.rotations.iter().copied()
    }

    /// Where each bone is in the world.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [T; 3]> + Clone {
        self.network.points.iter().map(|point| point.drawn.narrow())
    }

    /// Whether it has come to rest.
    pub fn is_asleep(&self) -> bool {
        self.network.is_asleep()
    }

    /// Sets the frequency and the damping ratio of its slowest sway, whatever its number of bones. It
    /// keeps up with a steady run, since only bending is damped.
    pub fn set_tuning(&mut self, tuning: Tuning) -> Result<(), Error> {
        let is_sound = (1e-3..=1e3).contains(&tuning.frequency()) && tuning.damping_ratio() <= 1e3;
        require(
            is_sound,
            "tuning",
            "must have a frequency from 0.001 to 1000, and a damping ratio of at most 1000",
        )?;
        if core::mem::replace(&mut self.tuning, tuning) != tuning {
            self.tune();
        }
        Ok(())
    }

    /// Sets gravity, in m/s². It starts at zero, since a pose usually has its droop already.
    pub fn set_gravity(&mut self, gravity: impl Into<[T; 3]>) -> Result<(), Error> {
        self.network.set(vector("gravity", gravity)?, |it| &mut it.gravity);
        Ok(())
    }

    /// Sets b, in 1/s, in the drag −b·(velocity − wind), by which it streams behind a runner.
    pub fn set_damping(&mut self, damping: T) -> Result<(), Error> {
        self.network.set(amount("damping", damping)?, |it| &mut it.damping);
        Ok(())
    }

    /// Sets the air's velocity. It acts through the damping, which starts at zero.
    pub fn set_wind(&mut self, wind: impl Into<[T; 3]>) -> Outcome {
        Outcome::of(|| {
            vector("wind", wind).map(|wind| _ = self.network.set(wind, |it| &mut it.wind))
        })
    }

    /// Sets how far it keeps from colliders. It starts at zero.
    pub fn set_radius(&mut self, radius: T) -> Result<(), Error> {
        self.network.set(amount("radius", radius)?, |it| &mut it.radius);
        Ok(())
    }

    fn span(&self, link: usize) -> Vector<3> {
        self.pose[link + 1].position - self.pose[link].position
    }

    fn direction(&self, link: usize) -> Vector<3> {
        self.span(link).direction().unwrap_or(self.directions[link])
    }

    fn keep_directions(&mut self) {
        (0..self.directions.len()).for_each(|link| self.directions[link] = self.direction(link));
    }

    /// Takes up the pose's lengths, if they have changed by more than its rounding.
    fn measure(&mut self) {
        let links = 0..self.network.links.len();
        let is_same = |link: usize| {
            (self.span(link).length() / self.network.links[link].length - 1.0).abs() < 1e-5
        };
        if self.network.points[0].mass > 0.0 && links.clone().all(is_same) {
            return;
        }
        links.for_each(|link| self.network.links[link].length = self.span(link).length().max(1e-9));
        let Network { points, links, length, spacing, .. } = &mut self.network;
        *length = links.iter().map(|link| link.length).sum();
        *spacing = *length / links.len() as f64;
        points.iter_mut().for_each(|point| point.mass = 0.0);
        for link in links {
            link.ends.iter().for_each(|&it| points[it].mass += 0.5 * MASS * link.length / *length);
        }
        self.tune();
    }

    /// Finds EI from the frequency, by Rayleigh's quotient on the droop of the chain laid straight.
    fn tune(&mut self) {
        let Network { points, links, rigging, .. } = &mut self.network;
        let (mut beyond, mut moment) = (0.0, 0.0);
        for (link, point) in links.iter().zip(&points[1..]).rev() {
            beyond += point.mass;
            moment += beyond * link.length;
        }
        let (mut before, mut slope, mut droop, mut work, mut inertia) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for (link, point) in links.iter().zip(&points[1..]) {
            slope += moment * 0.5 * (core::mem::replace(&mut before, link.length) + link.length);
            droop += slope * link.length;
            (work, inertia) = (work + point.mass * droop, inertia + point.mass * droop * droop);
            (moment, beyond) = (moment - beyond * link.length, beyond - point.mass);
        }
        let rate = TAU * self.tuning.frequency();
        for bend in &mut rigging.bends {
            bend.stiffness = rate * rate * inertia / work;
            bend.lead = 2.0 * self.tuning.damping_ratio() / rate;
        }
        self.network.wake();
    }

    /// Aims the bends at the pose as it is at `share` of the frame.
    fn aim(&mut self, share: f64) {
        let mut before = None;
        for link in 0..self.directions.len() {
            let to = self.direction(link);
            let now = self.directions[link].towards(to, share).direction().unwrap_or(to);
            self.network.rigging.bends[link].aim(before.replace(now), now);
        }
    }

    /// Turns each bone by as little as will point it along its link.
    fn turn_bones(&mut self) {
        let (mut axes, points) = (self.axes, &self.network.points);
        for (index, (posed, rotation)) in self.pose.iter().zip(&mut self.rotations).enumerate() {
            let scaling = Matrix::scaling(posed.scale);
            let turn = self.pose.get(index + 1).and_then(|child| {
                let from = posed.rotation.rotate(scaling.apply(child.translation)).direction()?;
                let to = axes.direction_to(points[index + 1].drawn - points[index].drawn)?;
                Some(Quaternion::between(from, to))
            });
            let turned = turn.map_or(posed.rotation, |turn| turn * posed.rotation);
            *rotation = turned.parts().narrow();
            axes = axes.times(&Matrix::rotation(turned)).times(&scaling);
        }
    }
}
