//! Mathematics that gives the same bits everywhere.

pub mod elliptic;
#[cfg(feature = "alloc")]
pub mod matrix;
mod number;
pub mod quaternion;
mod real;
pub mod roots;
#[cfg(feature = "alloc")]
pub mod sparse;
mod trig;
pub mod vector;

use core::f64::consts::TAU;

pub use number::{Lanewise, Number};
pub use real::Real;
pub use trig::{cos, sin, sin_cos};

/// Closes a trait to other crates, so that it can grow.
pub trait Sealed {}

/// The angle that points the same way as `angle` and is within half a turn of `near`.
pub fn wrap_near(angle: f64, near: f64) -> f64 {
    angle - TAU * libm::round((angle - near) / TAU)
}

/// The square root, which IEEE 754 makes the same everywhere.
#[inline(always)]
pub fn sqrt(x: f64) -> f64 {
    // In wasm, libm's is a routine rather than the instruction.
    #[cfg(all(target_family = "wasm", target_feature = "simd128"))]
    {
        use core::arch::wasm32::{f64x2_extract_lane, f64x2_splat, f64x2_sqrt};
        f64x2_extract_lane::<0>(f64x2_sqrt(f64x2_splat(x)))
    }
    #[cfg(not(all(target_family = "wasm", target_feature = "simd128")))]
    libm::sqrt(x)
}
