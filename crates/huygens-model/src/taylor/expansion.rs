//! Working out a series.
//!
//! The hot loops count plainly, because the web's size-optimised build does not inline adaptors.

use std::sync::Arc;

use huygens::internal::Lanewise;

use super::{Instruction, Recurrence, Slot};
use crate::Machine;

/// The series of a motion about one moment.
pub struct Expansion<N> {
    recurrence: Arc<Recurrence>,
    /// Works out order zero, and holds the parameters.
    pub machine: Machine<N>,
    terms: Vec<N>,
    /// The series' unit of time, in seconds.
    unit: f64,
}

impl Slot {
    #[inline(always)]
    fn at(self, order: usize) -> usize {
        (self.start + (order as u32 & self.mask)) as usize
    }

    /// Its terms up to `order`, and with it.
    #[inline(always)]
    fn up_to<N>(self, order: usize, terms: &[N]) -> &[N] {
        &terms[self.start as usize..][..order + 1]
    }
}

impl<N: Lanewise> Expansion<N> {
    /// For series in powers of time over `unit`, which keeps their terms in range.
    #[inline(always)]
    pub fn new(recurrence: &Arc<Recurrence>, like: N, parameters: &[f64], unit: f64) -> Self {
        let mut terms = vec![like.constant(0.0); recurrence.room];
        terms[recurrence.time.at(1)] = like.constant(unit);
        let machine = Machine::new(&recurrence.tape, like, parameters);
        Self { recurrence: recurrence.clone(), machine, terms, unit }
    }

    /// The terms for a variable of the state, from order zero up.
    #[inline(always)]
    pub fn series(&self, variable: usize) -> &[N] {
        self.recurrence.state[variable].up_to(self.recurrence.order, &self.terms)
    }

    /// Expands the motion that has this state at time `t`.
    #[inline(always)]
    pub fn expand(&mut self, t: N, state: &[N]) {
        self.machine.run(t, state);
        let (registers, terms) = (&self.machine.registers[..], &mut self.terms[..]);
        for &(register, slot) in &self.recurrence.seeds {
            terms[slot.at(0)] = registers[register as usize];
        }
        let zero = t.constant(0.0);
        for k in 1..self.recurrence.order + 1 {
            let reciprocal = 1.0 / k as f64;
            for instruction in &self.recurrence.instructions {
                match *instruction {
                    Instruction::Integral { result, rate } => {
                        terms[result.at(k)] = terms[rate.at(k - 1)] * (self.unit * reciprocal);
                    }
                    Instruction::Product { result, a, b } => {
                        let (a, b, mut sum) = (a.up_to(k, terms), b.up_to(k, terms), zero);
                        for j in 1..k {
                            sum = sum + a[j] * b[k - j];
                        }
                        terms[result.at(0)] = sum;
                    }
                    Instruction::Square { result, a } => {
                        let (a, mut half) = (a.up_to(k, terms), zero);
                        for j in 1..k.div_ceil(2) {
                            half = half + a[j] * a[k - j];
                        }
                        let middle = if k % 2 == 0 { a[k / 2] * a[k / 2] } else { zero };
                        terms[result.at(0)] = half + half + middle;
                    }
                    Instruction::Weighted { result, a, b, gain, bias } => {
                        let (a, b, mut sum) = (a.up_to(k, terms), b.up_to(k, terms), zero);
                        let (mut weight, rise) = (zero + bias, gain * reciprocal);
                        for j in 1..k {
                            weight = weight + rise;
                            sum = sum + a[j] * weight * b[k - j];
                        }
                        terms[result.at(0)] = sum;
                    }
                    Instruction::Rotation { sine, cosine, angle } => {
                        // From sin′ = cos·angle′ and cos′ = −sin·angle′.
                        let (sines, cosines) = (sine.up_to(k, terms), cosine.up_to(k, terms));
                        let (angle, mut by_cosine, mut by_sine) =
                            (angle.up_to(k, terms), zero, zero);
                        let mut count = 0.0;
                        for j in 1..k + 1 {
                            count += 1.0;
                            let turn = angle[j] * count;
                            by_cosine = by_cosine + turn * cosines[k - j];
                            by_sine = by_sine + turn * sines[k - j];
                        }
                        terms[sine.at(k)] = by_cosine * reciprocal;
                        terms[cosine.at(k)] = by_sine * -reciprocal;
                    }
                    Instruction::Sum { result, terms: ref parts } => {
                        let mut sum = zero;
                        for &(slope, slot) in parts {
                            sum = sum + registers[slope as usize] * terms[slot.at(k)];
                        }
                        terms[result.at(k)] = sum;
                    }
                }
            }
        }
    }
}
