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
mod series;

use std::sync::Arc;

pub use series::{Series, Term};

use crate::Tape;

/// The way from a state to its series.
///
/// Terms are kept in a row for each order, with a column for each series that a later order needs.
/// The first columns are the speeds. An order is worked out in a
/// *window* that begins at the row before it, and whose scratch lies where later rows will be.
#[derive(Debug, Default)]
pub struct Recurrence {
    /// Works out order zero. Its outputs are the first row, then the slopes.
    tape: Arc<Tape>,
    columns: usize,
    window: usize,
    slopes: usize,
    /// Σ aⱼ·bₖ₋ⱼ, for 0 < j < k. They are taken two at a time, so there is an even number.
    products: Vec<Convolution>,
    /// The same for a series with itself, at half the cost.
    squares: Vec<Convolution>,
    /// Σ (gain·j/k + bias)·aⱼ·bₖ₋ⱼ.
    weighted: Vec<(Convolution, [f64; 2])>,
    /// The columns of an angle's rate, its sine and its cosine. Their terms need only lower orders.
    rotations: Vec<[u32; 3]>,
    /// The column of the time, if it is needed.
    time: Option<u32>,
    /// A place in the window, and the slopes and places whose products add up to it.
    sums: Vec<(u32, Vec<[u32; 2]>)>,
}

/// Two columns, and a place in the window for their interior.
#[derive(Clone, Copy, Debug)]
struct Convolution {
    a: u32,
    b: u32,
    result: u32,
}

impl Recurrence {
    pub fn tape(&self) -> &Arc<Tape> {
        &self.tape
    }
}
