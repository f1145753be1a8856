//! Fits of made-up records, whose truth is known.

mod errors;
mod files;
mod free;
mod made;
mod periods;
mod readings;
mod stretches;
mod systems;
