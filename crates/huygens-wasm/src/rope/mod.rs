//! The module behind `huygens/rope`. Everything is in three dimensions.

mod chain;
mod curve;
mod grapple;
mod lamp;
mod level;
