//! Ropes and things that hang, in two or three dimensions.
//!
//! | Piece | For |
//! |---|---|
//! | [`Rope`] | ropes, chains and bridges, which bend, go slack and collide |
//! | [`Lamp`] | a rigid body that swings from a pivot or on a hinge |
//! | [`Grapple`] | a player on a line that wraps round corners |
//! | [`SpringyCurve`] | a line that only has to look alive |
//! | [`Colliders`] | the level that ropes and grapples share |
//!
//! Positions are in the world's frame. Every value must be at most 1e9 in its SI unit.

mod bounds;
#[cfg(feature = "alloc")]
mod chain;
#[cfg(feature = "alloc")]
mod change;
mod curve;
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
mod swing;

pub use curve::SpringyCurve;
pub use grapple::{Grapple, MAX_CORNERS, MAX_HOOKS, Sweep};
pub use lamp::Lamp;
#[cfg(feature = "alloc")]
pub use {
    chain::{MAX_COLLIDERS, MAX_LINKS, MAX_LOADS},
    level::{Collider, ColliderId, Colliders, Impulse, Rotation, Shape},
    object::Rope,
};
