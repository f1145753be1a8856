//! Damped springs, stepped by the closed form of m·x″ + c·x′ + k(x − target) = force.

pub(crate) mod any;
#[cfg(feature = "alloc")]
mod batch;
mod change;
#[cfg(feature = "alloc")]
mod easing;
mod forecast;
mod limits;
#[cfg(feature = "mint")]
mod mint;
mod object;
pub(crate) mod oscillator;
mod read;
#[cfg(feature = "serde")]
mod serde;
mod space;
mod step;
#[cfg_attr(not(feature = "alloc"), allow(dead_code))]
pub(crate) mod sweep;
mod text;
mod tuning;
mod value;

#[cfg(feature = "alloc")]
pub use batch::SpringBatch;
#[cfg(feature = "alloc")]
pub use easing::Easing;
pub use object::Spring;
pub use tuning::{Regime, Tuning};
pub use value::{Angle, Input, Rotation, Value};
