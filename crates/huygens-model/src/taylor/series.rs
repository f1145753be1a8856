//! Working out a series.

use std::ops::{Add, Mul, Sub};

use huygens::internal::Lanewise;

use super::{Convolution, Recurrence};
use crate::Machine;

/// What a series' terms are: lanes of `f64`, or of `f32` for orders that need few digits.
pub trait Term:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Mul<f64, Output = Self>
{
}

impl<N: Copy + Add<Output = N> + Sub<Output = N> + Mul<Output = N> + Mul<f64, Output = N>> Term
    for N
{
}

/// The series of a motion about one moment, in powers of the time over a unit.
pub struct Series<'a, N> {
    recurrence: &'a Recurrence,
    /// The slopes, then a row of terms for each order.
    numbers: Vec<N>,
    zero: N,
}

impl<'a, N: Term> Series<'a, N> {
    /// Room for the terms up to `order`.
    #[inline(always)]
    pub fn new(recurrence: &'a Recurrence, order: usize, zero: N) -> Self {
        let room = recurrence.slopes + order * recurrence.columns + recurrence.window;
        Self { recurrence, numbers: vec![zero; room], zero }
    }

    /// A term of a coordinate's speed.
    #[inline(always)]
    pub fn term(&self, coordinate: usize, order: usize) -> N {
        self.numbers[self.recurrence.slopes + order * self.recurrence.columns + coordinate]
    }

    /// Sets order zero from a machine that has run the recurrence's tape.
    #[inline(always)]
    pub fn begin(&mut self, machine: &Machine<N>)
    where
        N: Lanewise,
    {
        let Recurrence { columns, slopes, .. } = *self.recurrence;
        for index in 0..columns {
            self.numbers[slopes + index] = machine.output(index);
        }
        for index in 1..slopes {
            self.numbers[index] = machine.output(columns + index);
        }
    }

    /// Takes over another series' work up to `order`, as numbers of its own kind.
    #[inline(always)]
    pub fn take_over<M: Copy + Into<N>>(&mut self, other: &Series<M>, order: usize) {
        let count = self.recurrence.slopes + (order + 1) * self.recurrence.columns;
        let (own, others) = (&mut self.numbers[..count], &other.numbers[..count]);
        for index in 0..count {
            own[index] = others[index].into();
        }
    }

    /// Works out order `k`, given all those below it.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn extend(&mut self, k: usize, unit: N) {
        let (recurrence, zero, reciprocal) = (self.recurrence, self.zero, 1.0 / k as f64);
        let columns = recurrence.columns;
        let (slopes, terms) = self.numbers.split_at_mut(recurrence.slopes);
        let (known, fresh) = terms.split_at_mut(k * columns);
        let result = |convolution: Convolution| convolution.result as usize - columns;
        slopes[0] = unit * reciprocal;
        for &[first, second] in recurrence.products.as_chunks().0 {
            let mut sums = [zero; 2];
            for (low, high) in opposites(&known[columns..], columns) {
                sums[0] = sums[0] + low[first.a as usize] * high[first.b as usize];
                sums[1] = sums[1] + low[second.a as usize] * high[second.b as usize];
            }
            (fresh[result(first)], fresh[result(second)]) = (sums[0], sums[1]);
        }
        for &[rate, sine, cosine] in &recurrence.rotations {
            let mut sums = [zero; 2];
            for (low, high) in opposites(known, columns) {
                sums[0] = sums[0] + low[rate as usize] * high[cosine as usize];
                sums[1] = sums[1] - low[rate as usize] * high[sine as usize];
            }
            (fresh[sine as usize], fresh[cosine as usize]) =
                (sums[0] * slopes[0], sums[1] * slopes[0]);
        }
        for &square in &recurrence.squares {
            let (a, mut half) = (square.a as usize, zero);
            for (low, high) in opposites(&known[columns..], columns).take((k - 1) / 2) {
                half = half + low[a] * high[a];
            }
            let middle = if k.is_multiple_of(2) { known[k / 2 * columns + a] } else { zero };
            fresh[result(square)] = half + half + middle * middle;
        }
        for &(pair, [gain, bias]) in &recurrence.weighted {
            let (mut sum, mut weight, rise) = (zero, bias, gain * reciprocal);
            for (low, high) in opposites(&known[columns..], columns) {
                weight += rise;
                sum = sum + low[pair.a as usize] * weight * high[pair.b as usize];
            }
            fresh[result(pair)] = sum;
        }
        if let Some(time) = recurrence.time {
            fresh[time as usize] = if k == 1 { unit } else { zero };
        }
        let window = &mut terms[(k - 1) * columns..];
        for (result, parts) in &recurrence.sums {
            let mut sum = zero;
            for &[slope, place] in parts {
                sum = sum + slopes[slope as usize] * window[place as usize];
            }
            window[*result as usize] = sum;
        }
    }
}

/// Rows from the first up, each with its match from the last down.
#[inline(always)]
fn opposites<N>(rows: &[N], columns: usize) -> impl Iterator<Item = (&[N], &[N])> {
    let (mut low, mut high) = (rows, rows);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let (first, last);
            (first, low) = low.split_at_checked(columns)?;
            (high, last) = high.split_at_checked(high.len().wrapping_sub(columns))?;
            Some((first, &last[..columns]))
        },
    )
}
