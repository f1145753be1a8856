//! The Taylor series of a motion, an order at a time, by automatic differentiation (Jorba and Zou,
//! *A software package for the numerical integration of ODEs by means of high-order Taylor
//! methods*, 2005).
//!
//! A formula's term of order k is linear in its operands' terms of order k, with slopes that are
//! known from order zero. The rest is a convolution of lower orders, the *interior*. So an order is
//! a few convolutions and a few sums of products.
//!
//! The equations are taken in momentum form. The term pₖ comes from p′ an order below, and is M·q′ₖ
//! and a rest that is known, so the mass matrix is inverted once a step, at order zero.

#[cfg(target_arch = "x86_64")]
mod assembler;
#[cfg(target_arch = "x86_64")]
pub mod native;
mod plan;
mod recurrence;
mod terms;

pub use plan::{Band, Problem, Stage};
pub use recurrence::Recurrence;
