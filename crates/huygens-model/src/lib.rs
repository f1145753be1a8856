//! From a mechanical system written as text to its equations of motion, ready to be integrated.
//!
//! This is a part of `huygens-study`, whose `Model` is the way to use it. Only [`Error`] and
//! [`Unit`], which that crate exports, are promised to stay as they are.

#![allow(missing_docs, reason = "it is not part of the API")]

mod dynamics;
mod error;
mod graph;
mod lagrange;
mod model;
mod parse;
mod show;
mod tape;
mod taylor;
#[doc(hidden)]
pub mod text;
mod unit;

#[doc(hidden)]
pub use dynamics::Dynamics;
pub use error::Error;
#[doc(hidden)]
pub use graph::{Id, Notation};
#[doc(hidden)]
pub use model::{Body, Coordinate, Definition, Link, Preset, Quantity};
#[doc(hidden)]
pub use parse::check_length;
#[doc(hidden)]
pub use tape::{Machine, Tape};
#[doc(hidden)]
pub use taylor::{Recurrence, Series, Term};
#[doc(hidden)]
pub use unit::PLANETS;
pub use unit::Unit;

/// The most bytes of text in a model.
pub const MAX_TEXT: usize = 64 << 10;
/// The most coordinates.
pub const MAX_COORDINATES: usize = 16;
/// The most parameters that a model may declare.
pub const MAX_PARAMETERS: usize = 64;
/// How deep brackets and exponents may be nested.
pub const MAX_DEPTH: usize = 200;
/// The most operations in the formulas of a model and all that is derived from them.
pub const MAX_NODES: usize = 200_000;
/// What a map can measure, beside a column.
pub const MEASURES: [&str; 3] = ["flip-time", "energy-error", "lyapunov"];
