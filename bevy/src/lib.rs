//! Exact springs, lamps and ropes for Bevy transforms.
//!
//! ```
//! use bevy_app::App;
//! use bevy_huygens::{Target, HuygensPlugin, TranslationSpring, Tuning};
//! use bevy_math::Vec3;
//! use bevy_transform::components::Transform;
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, HuygensPlugin::default()));
//! let player = app.world_mut().spawn(Transform::default()).id();
//! let target = Target::follow(player).with_offset(Vec3::new(0.0, 2.0, 6.0));
//! app.world_mut().spawn(TranslationSpring::new(Tuning::GENTLE, target));
//! app.update();
//! ```
//!
//! Everything moves on virtual time, in `PostUpdate` before transforms are propagated, so it sees
//! where the game has put things in the same frame.

mod carrier;
mod lamp;
mod order;
mod rest;
mod rope;
mod spring;
mod world;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::TransformSystems;

pub use huygens::{self, Tuning};
pub use lamp::Lamp;
pub use rest::{CameToRest, Mover};
pub use rope::Rope;
pub use spring::{RotationSpring, ScaleSpring, Target, TranslationSpring};

/// Moves every spring, lamp and rope.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct HuygensPlugin;

/// The set of systems that does so, to order others against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HuygensSystems;

impl Plugin for HuygensPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<(TranslationSpring, RotationSpring, ScaleSpring, Lamp, Rope)>()
            .register_type::<(Target<Vec3>, Target<Quat>)>()
            .add_message::<CameToRest>()
            .add_systems(
                PostUpdate,
                order::step.in_set(HuygensSystems).before(TransformSystems::Propagate),
            );
    }
}

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;
