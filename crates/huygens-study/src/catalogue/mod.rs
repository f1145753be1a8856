//! Every system, described once. The command line and the laboratory are built from this.

mod bridge;
mod cycloidal;
mod damped;
mod double;
mod double_rod;
mod driven;
mod elastic;
mod entry;
mod grapple;
mod kapitza;
mod lamp;
mod rope;
mod simple;
mod spring;
mod springy_curve;
pub(crate) mod tunings;

pub(crate) use entry::Model;
pub use entry::{Column, Preset, Setting, System};

use crate::Error;
use crate::text::unknown;

static SYSTEMS: &[&System] = &[
    &spring::SYSTEM,
    &simple::SYSTEM,
    &damped::SYSTEM,
    &driven::SYSTEM,
    &cycloidal::SYSTEM,
    &elastic::SYSTEM,
    &double::SYSTEM,
    &double_rod::SYSTEM,
    &kapitza::SYSTEM,
    &rope::SYSTEM,
    &bridge::SYSTEM,
    &lamp::SYSTEM,
    &lamp::SIGN,
    &grapple::SYSTEM,
    &springy_curve::SYSTEM,
];

/// Every system, from the simplest on.
pub fn systems() -> &'static [&'static System] {
    SYSTEMS
}

/// The system with this name.
pub fn find(name: &str) -> Result<&'static System, Error> {
    let found = SYSTEMS.iter().copied().find(|system| system.name == name);
    found.ok_or_else(|| unknown("system", name, SYSTEMS.iter().map(|system| system.name)))
}
