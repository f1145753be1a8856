//! The main entry's module: springs and pendulums.

mod batch;
mod pendulum;
mod spring;
mod tuning;

/// A fifth of the size of the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();
