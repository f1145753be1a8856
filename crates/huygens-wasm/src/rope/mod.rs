//! The module behind `huygens/rope`. Everything is in three dimensions.

#[cfg(feature = "rig")]
mod bones;
mod chain;
mod curve;
mod grapple;
mod lamp;
mod level;
mod network;
#[cfg(feature = "rig")]
mod rig;
mod tube;
