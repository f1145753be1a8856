//! A chain of an animated character's joints.

use bevy_ecs::prelude::*;
use bevy_math::{Mat4, Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use huygens::Tuning;
use huygens::rope::Bone;

use crate::frame::{Frame, Moving};
use crate::rest::Mover;
use crate::world::Places;

/// Makes a tail, a braid or an antenna of the joints from this entity down to `tip`. They swing after
/// animation, avoid each [`Obstacle`](crate::Obstacle), and return to the animated pose.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[require(Transform)]
pub struct Bones {
    /// The descendant at which it ends, which is not turned.
    #[entities]
    pub tip: Entity,
    /// How fast it sways, in hertz.
    pub frequency: f32,
    /// 1 is critical damping, and less rings.
    pub damping_ratio: f32,
    /// Gravity, in m/s².
    pub gravity: Vec3,
    /// The air's drag, in 1/s.
    pub damping: f32,
    /// The air's velocity.
    pub wind: Vec3,
    /// How far it keeps from obstacles, in metres when it is set. It then grows with the character.
    pub radius: f32,
    #[reflect(ignore)]
    state: State,
}

#[derive(Clone, Debug, Default)]
struct State {
    chain: Option<huygens::rope::Bones>,
    /// From the tip up.
    joints: Vec<Entity>,
    /// The radius that the chain was last given.
    radius: Option<f32>,
    is_teleported: bool,
    is_moving: bool,
}

impl Bones {
    /// It sways at 2 Hz with a damping ratio of 0.3, and has no weight.
    pub fn to(tip: Entity) -> Self {
        let (gravity, wind, state) = (Vec3::ZERO, Vec3::ZERO, State::default());
        Self {
            tip,
            frequency: 2.0,
            damping_ratio: 0.3,
            gravity,
            damping: 0.0,
            wind,
            radius: 0.0,
            state,
        }
    }

    /// Says that the character's move in this frame is a jump, after which it is at rest in its pose.
    pub fn teleport(&mut self) {
        self.state.is_teleported = true;
    }
}

impl Moving for Bones {
    fn leaders(&self, _: &Places) -> [Option<Entity>; 2] {
        [None; 2]
    }

    fn step(&mut self, entity: Entity, Frame { time, places, announcer, level, .. }: &mut Frame) {
        let State { chain, joints, radius, is_teleported, is_moving } = &mut self.state;
        let upwards = |&joint: &Entity| places.parent(joint).filter(|_| joint != entity);
        let line = std::iter::successors(Some(self.tip), upwards).take(256);
        if !line.clone().eq(joints.iter().copied()) {
            (*joints, *chain) = (line.collect(), None);
        }
        if joints.last() != Some(&entity) {
            return;
        }
        let parent = Mat4::from(places.affine_of_parent(entity)).to_cols_array();
        let pose = joints.iter().rev().filter_map(|&joint| places.transforms.get(joint).ok());
        let pose =
            pose.map(|it| Bone::new(it.translation, it.rotation.to_array()).with_scale(it.scale));
        if chain.is_none() {
            (*chain, *radius) = (huygens::rope::Bones::new(parent, pose.clone()).ok(), None);
        }
        let Some(chain) = chain else { return };
        if !chain.pose(parent, pose).is_ok() {
            return;
        }
        if std::mem::take(is_teleported) {
            chain.reset();
        }
        _ = Tuning::from_frequency(self.frequency.into(), self.damping_ratio.into())
            .and_then(|tuning| chain.set_tuning(tuning));
        _ = (chain.set_gravity(self.gravity), chain.set_damping(self.damping));
        chain.set_wind(self.wind);
        if radius.replace(self.radius) != Some(self.radius) {
            _ = chain.set_radius(self.radius);
        }
        chain.step_in(time.delta_secs(), &mut level.colliders);
        for (&joint, rotation) in joints[1..].iter().rev().zip(chain.rotations()) {
            places.change(joint, |transform| transform.rotation = Quat::from_array(rotation));
        }
        announcer.update(entity, Mover::Bones, is_moving, chain.is_asleep());
    }
}
