//! The bindings behind the npm package. They hold no physics, and are no API of their own.

#[cfg(any(feature = "motion", feature = "rope"))]
#[allow(dead_code, reason = "no one module uses all of it")]
mod exchange;
#[cfg(feature = "motion")]
mod motion;
#[cfg(feature = "rope")]
mod rope;
#[cfg(feature = "study")]
mod study;
