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

mod compile;
mod expansion;

use std::sync::Arc;

pub use expansion::Expansion;

use crate::Tape;

/// Where a series' terms are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Slot {
    start: u32,
    /// All ones if every order is kept, and zero if only the latest.
    mask: u32,
}

/// One thing to do at each order k.
#[derive(Clone, Debug)]
enum Instruction {
    /// The term of a rate, an order below, over k.
    Integral { result: Slot, rate: Slot },
    /// Σ aⱼ·bₖ₋ⱼ, for 0 < j < k.
    Product { result: Slot, a: Slot, b: Slot },
    /// The same for a series with itself, at half the cost.
    Square { result: Slot, a: Slot },
    /// Σ (gain·j/k + bias)·aⱼ·bₖ₋ⱼ, likewise.
    Weighted { result: Slot, a: Slot, b: Slot, gain: f64, bias: f64 },
    /// The terms of a sine and a cosine, whole.
    Rotation { sine: Slot, cosine: Slot, angle: Slot },
    /// Σ slope·term, with each slope in a register of the tape.
    Sum { result: Slot, terms: Vec<(u32, Slot)> },
}

/// The way from a state to its series.
#[derive(Debug)]
pub struct Recurrence {
    /// Works out order zero.
    tape: Arc<Tape>,
    /// The registers that hold series' terms of order zero.
    seeds: Vec<(u32, Slot)>,
    instructions: Vec<Instruction>,
    /// The series of the coordinates, then of their speeds.
    state: Vec<Slot>,
    time: Slot,
    order: usize,
    /// How many terms are kept in all.
    room: usize,
}
