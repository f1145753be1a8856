//! From a mechanical system written as text to its equations of motion, and the integrator that follows them.
//!
//! This is a part of `huygens-study`, whose `Model` is the way to use it. Only [`Error`] and
//! [`Unit`], which that crate exports, are promised to stay as they are.

#![allow(missing_docs, reason = "it is not part of the API")]

mod dynamics;
mod error;
mod graph;
pub mod integrate;
mod lagrange;
mod lanes;
mod layout;
mod model;
mod parse;
mod show;
mod surface;
mod tape;
mod taylor;
pub mod text;
mod unit;

pub use dynamics::Dynamics;
pub use error::{Choice, Error};
pub use graph::{Id, Notation};
pub use layout::Layout;
pub use model::{Body, Coordinate, Definition, Link, Preset, Quantity};
pub use parse::check_length;
pub use surface::{Role, Surface, Trigger};
pub use tape::{Machine, Tape};
pub use unit::{PLANETS, Unit};

/// The most bytes of text in a model.
pub const MAX_TEXT: usize = 64 << 10;
/// The most coordinates and variables.
pub const MAX_COORDINATES: usize = 64;
/// The most parameters that a model may declare.
pub const MAX_PARAMETERS: usize = 64;
/// How deep brackets and exponents may be nested.
pub const MAX_DEPTH: usize = 200;
/// The most operations in the formulas of a model and all that is derived from them.
pub const MAX_NODES: usize = 200_000;
/// What a map can measure, beside a column.
pub const MEASURES: [&str; 4] = ["flip-time", "energy-error", "lyapunov", "stop-time"];
