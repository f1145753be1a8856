//! Mathematics that gives the same bits everywhere.

pub mod elliptic;
mod number;
pub mod quaternion;
mod real;
pub mod roots;
mod trig;
pub mod vector;

use core::f64::consts::TAU;

pub use number::Number;
pub use real::Real;

/// Closes a trait to other crates, so that it can grow.
pub trait Sealed {}

/// The angle that points the same way as `angle` and is within half a turn of `near`.
pub fn wrap_near(angle: f64, near: f64) -> f64 {
    angle - TAU * libm::round((angle - near) / TAU)
}
