//! The equations of motion, each written once for any kind of number.

use crate::math;

mod cycloid;
mod damped;
mod double;
mod double_rod;
mod driven;
mod elastic;
mod simple;

pub use cycloid::Cycloid;
pub use damped::Damped;
pub use double::Double;
pub use driven::Driven;
pub use elastic::Elastic;
pub use simple::Simple;

/// Where the end of a rod is, relative to its pivot.
pub fn rod_end(length: f64, angle: f64) -> [f64; 2] {
    let (sin, cos) = math::sin_cos(angle);
    [length * sin, -length * cos]
}

/// 1 − cos θ, without the cancellation that would lose a small swing's energy.
fn versine(angle: f64) -> f64 {
    let sin = math::sin(0.5 * angle);
    2.0 * sin * sin
}
