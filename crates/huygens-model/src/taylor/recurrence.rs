//! The way from a state to its series, and the interpreter that follows it.

use std::sync::Arc;

use crate::Tape;
use crate::lanes::Lanes;

/// It works in one array of *cells*. The *fixed* cells come first: the tape's registers, the unit
/// of time, and scratch. Then comes a row for each order, with a column for each series that is
/// kept. Term k is in powers of the time over the unit.
#[derive(Debug, Default)]
pub struct Recurrence {
    /// Works out order zero. Its first outputs are the first row, from the flows on.
    pub tape: Arc<Tape>,
    pub unit: usize,
    pub fixed: usize,
    pub columns: usize,
    /// Sorted by their first columns.
    pub(super) convolutions: Vec<Convolution>,
    /// Each result, with the terms that add up to it.
    pub(super) sums: Vec<(Cell, Vec<Term>)>,
}

/// Σ aⱼ·bₖ₋ⱼ for 0 < j < k, of two columns, into a fixed cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Convolution {
    pub a: u32,
    pub b: u32,
    pub result: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Fixed(u32),
    /// So far from the start of the row before the one that is being worked out.
    Row(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Term {
    Plus(Cell),
    Minus(Cell),
    Product(Cell, Cell),
}

impl Recurrence {
    /// The columns that hold k, 1/k and unit/k. Those of the flows come next.
    pub(super) const ORDER: u32 = 0;
    pub(super) const RECIPROCAL: u32 = 1;
    pub(super) const INTEGRATOR: u32 = 2;
    pub const FLOWS: usize = 3;

    /// How many cells a series up to `order` takes.
    pub fn cells(&self, order: usize) -> usize {
        self.fixed + (order + 1) * self.columns
    }

    /// About how many operations a series up to `order` takes.
    pub fn cost(&self, order: usize) -> usize {
        let terms: usize = self.sums.iter().map(|it| it.1.len()).sum();
        self.tape.cost() + order * (terms + self.convolutions.len() * order / 2)
    }

    /// The cells that never change, each with its number.
    pub fn constants(&self, order: usize) -> impl Iterator<Item = (usize, f64)> {
        let row = move |k: usize| {
            let cell = |column: u32| self.fixed + k * self.columns + column as usize;
            [(cell(Self::ORDER), k as f64), (cell(Self::RECIPROCAL), 1.0 / k as f64)]
        };
        self.tape.numbers.iter().copied().enumerate().chain((1..=order).flat_map(row))
    }

    /// Works out the functions of the inputs. What does not move is kept, unless it `is_stale`.
    #[inline(always)]
    pub fn begin<const W: usize>(&self, cells: &mut [[f64; W]], is_stale: bool) {
        self.tape.run(cells, usize::from(!is_stale)..2);
    }

    /// Works out the rest of order zero, and the orders from 1 to `order`.
    pub fn interpret<const W: usize>(&self, cells: &mut [[f64; W]], order: usize) {
        self.tape.run(cells, 2..3);
        let (registers, row) = cells.split_at_mut(self.fixed + Self::FLOWS);
        for (cell, &output) in row[..self.columns - Self::FLOWS].iter_mut().zip(&self.tape.outputs)
        {
            *cell = registers[output as usize];
        }
        for k in 1..=order {
            let (fixed, rows) = cells.split_at_mut(self.fixed);
            let known = &rows[self.columns..k * self.columns];
            // Several at a time, so that one adds while another waits for its last sum.
            let (fours, rest) = self.convolutions.as_chunks::<4>();
            let (twos, rest) = rest.as_chunks::<2>();
            fours.iter().for_each(|group| self.convolve(group, known, fixed));
            twos.iter().for_each(|group| self.convolve(group, known, fixed));
            rest.iter().for_each(|&one| self.convolve(&[one], known, fixed));

            let before = self.fixed + (k - 1) * self.columns;
            let index = |cell: Cell| match cell {
                Cell::Fixed(index) => index as usize,
                Cell::Row(offset) => before + offset as usize,
            };
            for (result, terms) in &self.sums {
                // Adding to −0 changes no number.
                let mut sum = Lanes::splat(-0.0);
                for &term in terms {
                    let read = |cell| Lanes(cells[index(cell)]);
                    sum = match term {
                        Term::Plus(cell) => sum + read(cell),
                        Term::Minus(cell) => sum - read(cell),
                        Term::Product(slope, cell) => sum + read(slope) * read(cell),
                    };
                }
                cells[index(*result)] = sum.0;
            }
        }
    }

    #[inline(always)]
    fn convolve<const W: usize, const G: usize>(
        &self,
        group: &[Convolution; G],
        known: &[[f64; W]],
        fixed: &mut [[f64; W]],
    ) {
        let mut sums = [Lanes::splat(0.0); G];
        let mut add = |first: &[[f64; W]], last: &[[f64; W]]| {
            for (sum, it) in sums.iter_mut().zip(group) {
                *sum = *sum + Lanes(first[it.a as usize]) * Lanes(last[it.b as usize]);
            }
        };
        // The terms of the order just before come last, so that the rest need not wait for it.
        if let Some((first, mut low)) = known.split_at_checked(self.columns) {
            let (mut high, last) = known.split_at(low.len());
            while let Some((rising, later)) = low.split_at_checked(self.columns) {
                let (earlier, falling) = high.split_at(high.len() - self.columns);
                add(rising, falling);
                (low, high) = (later, earlier);
            }
            add(first, last);
        }
        group.iter().zip(sums).for_each(|(it, sum)| fixed[it.result as usize] = sum.0);
    }
}
