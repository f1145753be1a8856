//! Fits of made-up records, whose truth is known.

mod crosschecks;
mod errors;
mod files;
mod free;
mod made;
mod periods;
mod readings;
mod resonance;
mod stated;
mod stretches;
mod systems;
