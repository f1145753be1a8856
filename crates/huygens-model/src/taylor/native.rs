//! A recurrence as machine code, for x86-64 with AVX2.
//!
//! It does the interpreter's operations in the interpreter's order, so the bits are the same. It is
//! a loop over the orders, which fits in the processor's caches, and takes microseconds to write.

#![allow(unsafe_code, reason = "it calls the code that it writes")]

use memmap2::{Mmap, MmapMut};

use super::assembler::Pointer::{Rax, Rcx, Rdi, Rdx, Rsi};
use super::assembler::{Assembler, Condition, Float, Operand, Pointer};
use super::recurrence::{Cell, Convolution, Recurrence, Term};
use crate::tape::{Code, Instruction};

/// The first cell, the row before the one being worked out, and the last row.
const CELLS: Pointer = Rdi;
const BEFORE: Pointer = Rdx;
const LAST: Pointer = Rsi;
/// The rows that a convolution is at, going up and going down.
const LOW: Pointer = Rax;
const HIGH: Pointer = Rcx;
/// The vector registers below these two hold sums.
const SHARED: u8 = 14;
const PRODUCT: u8 = 15;

#[derive(Debug)]
pub struct Kernel {
    code: Mmap,
    /// In `f64`s: where the rows begin, and how long each is.
    fixed: usize,
    row: usize,
}

impl Kernel {
    /// For `width` lanes, 1 or 4. `None` if this processor or system cannot run it.
    pub fn new(recurrence: &Recurrence, width: usize) -> Option<Self> {
        if Avx2::detect().is_none() || recurrence.cells(2) > 1 << 24 {
            return None;
        }
        let assembler = Assembler { bytes: Vec::new(), is_wide: width == 4 };
        let size = 8 * width as i32;
        let bytes = Writer { assembler, recurrence, size, held: [None; _], next: 0 }.write();
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        let (fixed, row) = (recurrence.fixed * width, recurrence.columns * width);
        Some(Self { code: code.make_exec().ok()?, fixed, row })
    }

    /// Does what [`Recurrence::interpret`] does.
    #[inline]
    pub fn run(&self, cells: &mut [f64], order: usize) {
        assert!(order > 0 && cells.len() >= self.fixed + (order + 1) * self.row);
        let cells = cells.as_mut_ptr();
        // SAFETY: the code is a function of this type, and the processor has AVX2. It touches only
        // the fixed cells and the rows up to the last, which the assertion has shown to be ours.
        unsafe {
            let function: extern "sysv64" fn(*mut f64, *mut f64) =
                std::mem::transmute(self.code.as_ptr());
            function(cells, cells.add(self.fixed + order * self.row));
        }
    }
}

/// Shows that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

/// Does some work, in which the compiler is free to use AVX2 if there is that.
#[inline(always)]
pub fn vectorised<T>(avx2: Option<Avx2>, work: impl FnOnce() -> T) -> T {
    #[target_feature(enable = "avx2")]
    fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    // SAFETY: an `Avx2` is made only where it has been detected.
    if avx2.is_some() { unsafe { with_avx2(work) } } else { work() }
}

struct Writer<'a> {
    assembler: Assembler,
    recurrence: &'a Recurrence,
    /// The bytes in a cell.
    size: i32,
    /// The cell that each register is known to hold, and the register to use next.
    held: [Option<Cell>; SHARED as usize],
    next: usize,
}

impl Writer<'_> {
    fn write(mut self) -> Vec<u8> {
        let Recurrence { fixed, columns, convolutions, sums, .. } = self.recurrence;
        let [rows, row] = [fixed, columns].map(|&cells| cells as i32 * self.size);
        self.assembler.point(BEFORE, CELLS, rows);
        self.finish_order_zero();
        let start = self.assembler.bytes.len();
        let groups = convolutions.len().div_ceil(SHARED.into()).max(1);
        for group in convolutions.chunks(convolutions.len().div_ceil(groups).max(1)) {
            self.convolve(group, rows, row);
        }
        sums.iter().for_each(|(result, terms)| self.sum(*result, terms));
        self.assembler.point(BEFORE, BEFORE, row);
        self.assembler.jump_if([BEFORE, LAST], Condition::Below, start);
        self.assembler.finish();
        self.assembler.bytes
    }

    fn finish_order_zero(&mut self) {
        let Recurrence { tape, columns, .. } = self.recurrence;
        for &Instruction { code, result, operands } in &tape.stages[2] {
            let (register, [a, b]) = (self.take(), operands.map(Cell::Fixed));
            let first = match (code, self.operand(a)) {
                (Code::Neg, _) => {
                    self.assembler.set_minus_zero(register);
                    register
                }
                (_, Operand::Vector(held)) => held,
                (_, memory) => {
                    self.assembler.copy(register, memory);
                    register
                }
            };
            let op = match code {
                Code::Add => Float::Add,
                Code::Mul => Float::Mul,
                Code::Div => Float::Div,
                _ => Float::Sub,
            };
            self.assembler.float(op, register, first, self.operand(b));
            self.store(register, Cell::Fixed(result));
        }
        for (column, &output) in (Recurrence::FLOWS as u32..*columns as u32).zip(&tape.outputs) {
            self.sum(Cell::Row(column), &[Term::Plus(Cell::Fixed(output))]);
        }
        self.held = [None; _];
    }

    fn convolve(&mut self, group: &[Convolution], rows: i32, row: i32) {
        let (code, size) = (&mut self.assembler, self.size);
        let add = |code: &mut Assembler, (low, above): (Pointer, i32), high: Pointer| {
            let mut shared = None;
            for (sum, &Convolution { a, b, .. }) in (0..).zip(group) {
                if shared.replace(a) != Some(a) {
                    code.float(
                        Float::Load,
                        SHARED,
                        0,
                        Operand::Memory(low, above + a as i32 * size),
                    );
                }
                code.float(Float::Mul, PRODUCT, SHARED, Operand::Memory(high, b as i32 * size));
                code.float(Float::Add, sum, sum, Operand::Vector(PRODUCT));
            }
        };
        (0..group.len() as u8).for_each(|sum| code.clear(sum));
        // `LOW` is a row short of the one that it reads, so that it ends at `BEFORE`.
        code.point(LOW, CELLS, rows + row);
        code.point(HIGH, BEFORE, -row);
        let skip = code.jump_if([LOW, BEFORE], Condition::NotBelow, 0);
        add(code, (LOW, row), HIGH);
        code.point(LOW, LOW, row);
        code.point(HIGH, HIGH, -row);
        let end = code.jump_if([LOW, BEFORE], Condition::Below, skip);
        code.aim(skip, end);
        let skip = code.jump_if([BEFORE, LOW], Condition::Below, 0);
        add(code, (CELLS, rows + row), BEFORE);
        code.aim(skip, code.bytes.len());
        (self.held, self.next) = ([None; _], 0);
        for it in group {
            let register = self.take();
            self.store(register, Cell::Fixed(it.result));
        }
    }

    fn sum(&mut self, result: Cell, terms: &[Term]) {
        let (sum, mut terms) = (self.take(), terms);
        match terms.split_off_first() {
            Some(&Term::Plus(cell)) => self.assembler.copy(sum, self.operand(cell)),
            Some(&Term::Product(slope, cell)) => self.multiply(sum, slope, cell),
            first => {
                self.assembler.set_minus_zero(sum);
                first.into_iter().for_each(|&term| self.add(sum, term));
            }
        }
        terms.iter().for_each(|&term| self.add(sum, term));
        self.store(sum, result);
    }

    fn add(&mut self, sum: u8, term: Term) {
        let (op, operand) = match term {
            Term::Plus(cell) => (Float::Add, self.operand(cell)),
            Term::Minus(cell) => (Float::Sub, self.operand(cell)),
            Term::Product(slope, cell) => {
                self.multiply(PRODUCT, slope, cell);
                (Float::Add, Operand::Vector(PRODUCT))
            }
        };
        self.assembler.float(op, sum, sum, operand);
    }

    fn multiply(&mut self, result: u8, a: Cell, b: Cell) {
        match [self.operand(a), self.operand(b)] {
            [Operand::Vector(held), other] | [other, Operand::Vector(held)] => {
                self.assembler.float(Float::Mul, result, held, other);
            }
            [a, b] => {
                self.assembler.float(Float::Load, result, 0, a);
                self.assembler.float(Float::Mul, result, result, b);
            }
        }
    }

    /// The register that has gone longest unwritten.
    fn take(&mut self) -> u8 {
        let register = self.next;
        (self.held[register], self.next) = (None, (register + 1) % self.held.len());
        register as u8
    }

    fn store(&mut self, register: u8, cell: Cell) {
        self.assembler.float(Float::Store, register, 0, self.memory(cell));
        self.held[usize::from(register)] = Some(cell);
    }

    fn operand(&self, cell: Cell) -> Operand {
        let register = self.held.iter().position(|&it| it == Some(cell));
        register.map_or(self.memory(cell), |it| Operand::Vector(it as u8))
    }

    fn memory(&self, cell: Cell) -> Operand {
        match cell {
            Cell::Fixed(index) => Operand::Memory(CELLS, index as i32 * self.size),
            Cell::Row(offset) => Operand::Memory(BEFORE, offset as i32 * self.size),
        }
    }
}
