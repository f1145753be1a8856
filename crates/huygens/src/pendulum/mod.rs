//! Pendulums that swing in a plane.
//!
//! Each starts at rest under [`GRAVITY`](crate::GRAVITY), with no friction. Positions are
//! relative to the pivot, and `energy` is zero when the pendulum hangs at rest. A parameter can be
//! changed at any moment, with no jump in position or velocity.

mod cycloidal;
mod double;
mod elastic;
#[allow(missing_docs, reason = "the fields are the symbols of each file's equation")]
pub(crate) mod equations;
mod single;
mod track;

pub use cycloidal::CycloidalPendulum;
pub use double::DoublePendulum;
pub use elastic::ElasticPendulum;
pub use single::Pendulum;

use core::f64::consts::{PI, TAU};

/// The same direction as `angle`, in (−π, π].
pub fn wrap_angle<T: crate::Real>(angle: T) -> T {
    let wrapped = libm::fmod(angle.into(), TAU);
    T::narrow(match wrapped {
        _ if wrapped > PI => wrapped - TAU,
        _ if wrapped <= -PI => wrapped + TAU,
        _ => wrapped,
    })
}
