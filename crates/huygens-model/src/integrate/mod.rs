//! The one adaptive integrator: Taylor series, with each event found on the step's polynomial
//! (Biscani and Izzo, *Reliable event detection for Taylor methods in astrodynamics*, 2022).
//!
//! | Part | Is |
//! |---|---|
//! | [`System`] | a model's equations, with a *branch* in place of each `abs`, `sign`, `min` and `max` |
//! | `Regime` | those equations while some surfaces are *held*: a contact lasts, or friction sticks |
//! | `Pack` | the series of one path or of four, and the step that they allow |
//! | [`Integrator`] | the driver, which ends a step at its first event, and then deals with that |
//! | [`carry`] | the same steps for many paths, in lanes |

mod batch;
mod contact;
mod events;
mod fault;
mod freeze;
mod holding;
mod holds;
mod impacts;
mod integrator;
mod jumps;
mod pack;
mod polynomial;
mod reading;
mod regime;
mod rest;
mod search;
mod series;
mod start;
mod system;
mod tangents;

pub use batch::{Passenger, carry};
pub use contact::dot;
pub use fault::diverged;
pub use integrator::{Event, Integrator, Options};
pub use rest::Rest;
pub use system::{Linearisation, System};
