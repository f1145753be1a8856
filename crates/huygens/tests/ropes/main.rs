//! Ropes and hanging things. They are one program, so that the generic solver is compiled once.
#![allow(clippy::disallowed_methods, reason = "the truth comes from outside the code")]
#![cfg(feature = "alloc")]

mod allocation;
mod bending;
mod bodies;
mod bones;
mod carriers;
mod chain;
mod character;
mod colliding;
mod elastic;
mod engine;
mod grapple;
mod grapple_level;
mod hanging;
mod jumble;
mod laws;
mod level;
mod measure;
mod properties;
mod rigs;
mod rollback;
mod saved_games;
mod settling;
mod sliding;
mod tube;
mod winches;
mod world;
