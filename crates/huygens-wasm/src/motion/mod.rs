//! The main entry's module: springs and pendulums.

mod batch;
mod pendulum;
mod spring;
mod tuning;
