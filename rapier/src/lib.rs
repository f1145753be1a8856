//! [huygens](huygens) ropes in a rapier world. They meet its colliders, and hold and push its bodies.
//!
//! Use [`dim3::Ropes`] with rapier3d, or the feature `dim2` and `dim2::Ropes` with rapier2d.

#![allow(clippy::duplicate_mod, reason = "rapier has a crate for each dimension")]

#[cfg(feature = "dim2")]
pub mod dim2;
#[cfg(feature = "dim3")]
pub mod dim3;

#[cfg(all(doctest, feature = "dim3"))]
#[doc = include_str!("../../docs/engines.md")]
struct Manual;
