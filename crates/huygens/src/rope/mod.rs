//! Ropes and things that hang, in two or three dimensions.
//!
//! | Piece | For |
//! |---|---|
//! | [`Rope`] | ropes, chains and bridges, which bend, go slack and collide |
//! | [`Rig`] | ropes, rods, masses and pulleys joined at knots: nets, plank bridges and tackles |
//! | [`World`] | ropes and rigs that touch each other, and a physics engine's bodies |
//! | [`Bones`] | a character's tails, braids and skirts |
//! | [`Lamp`] | a rigid body that swings from a pivot or on a hinge |
//! | [`Grapple`] | a player on a line that wraps round corners |
//! | [`SpringyCurve`] | a line that only has to look alive |
//! | [`Colliders`] | the level that ropes and grapples share |
//! | [`Tube`] | a smooth mesh round any of them |
//!
//! Positions are in the world's frame. Every value must be at most 1e9 in its SI unit.

#[cfg(feature = "alloc")]
mod bodies;
#[cfg(feature = "alloc")]
mod body;
#[cfg(feature = "alloc")]
mod bones;
mod bounds;
#[cfg(feature = "alloc")]
mod chain;
#[cfg(feature = "alloc")]
mod change;
#[cfg(feature = "alloc")]
mod collide;
#[cfg(feature = "alloc")]
mod controls;
#[cfg(feature = "alloc")]
mod coupling;
mod curve;
#[cfg(feature = "alloc")]
mod element;
mod frame;
mod glide;
mod grapple;
mod lamp;
#[cfg(feature = "alloc")]
mod level;
#[cfg(feature = "alloc")]
mod network;
#[cfg(feature = "alloc")]
mod object;
#[cfg(feature = "alloc")]
mod read;
#[cfg(feature = "alloc")]
mod rig;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "alloc")]
mod slide;
#[cfg(feature = "alloc")]
mod solver;
mod swing;
#[cfg(feature = "alloc")]
mod tube;
#[cfg(feature = "alloc")]
mod winch;
#[cfg(feature = "alloc")]
mod world;

pub use curve::SpringyCurve;
pub use grapple::{Grapple, MAX_CORNERS, MAX_HOOKS, Sweep};
pub use lamp::Lamp;
#[cfg(feature = "alloc")]
pub use {
    bodies::MAX_BODIES,
    bones::{BodyPart, Bone, BoneChain, Bones},
    chain::{MAX_COLLIDERS, MAX_LINKS, MAX_LOADS},
    level::{Collider, ColliderId, Colliders, Impulse, Rotation, Shape},
    object::Rope,
    rig::{MAX_BALLS, MAX_PULLEYS, MAX_RIG_POINTS, Rig, RigPlan, Strand},
    tube::Tube,
    winch::Winch,
    world::{
        Engine, EngineBody, EngineCollider, EngineCoupling, Guest, Handle, Hold, Push, Tenant,
        World,
    },
};
