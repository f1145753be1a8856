//! From simple to chaotic: sections, bifurcations, exponents and resonance.
//!
//! ```
//! use huygens_study::{Scene, chaos::Spectrum};
//!
//! let mut scene = Scene::new("driven")?;
//! scene.apply_preset("strange-attractor")?;
//! let spectrum = Spectrum::measure(&scene, |_| ())?;
//! assert!((spectrum.exponents().iter().sum::<f64>() + 0.5).abs() < 1e-6); // −damping
//! # Ok::<(), huygens_study::Error>(())
//! ```

mod bifurcation;
mod follower;
mod resonance;
mod scales;
mod section;
mod settling;
pub(crate) mod spectrum;
pub(crate) mod tangents;

pub use bifurcation::{Bifurcation, Orbit};
pub use resonance::Resonance;
pub use section::Section;
pub use spectrum::Spectrum;

use crate::Error;

/// The most points, skipped or kept, that one request may ask for.
pub const MAX_POINTS: usize = 100_000_000;

/// Refuses a request for `count` points after `skip`, `repeats` times over, that is empty or huge.
#[doc(hidden)]
pub fn check_size(repeats: usize, skip: usize, count: usize) -> Result<(), Error> {
    if count == 0 {
        return Err(Error::input("count must be at least 1"));
    }
    if repeats.saturating_mul(skip.saturating_add(count)) > MAX_POINTS {
        return Err(Error::input("this asks for more than the limit of 1e8 points")
            .with_help("lower the size, the skip or the count"));
    }
    Ok(())
}
