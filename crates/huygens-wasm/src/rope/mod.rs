//! The module behind `huygens/rope`. Everything is in three dimensions.

mod bones;
mod chain;
mod curve;
mod grapple;
mod lamp;
mod level;
mod mirror;
mod network;
mod rig;
mod saved;
mod tube;
mod world;
