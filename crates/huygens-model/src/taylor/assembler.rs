//! The few x86-64 instructions that a recurrence needs, as bytes (Intel's *Software Developer's
//! Manual*, volume 2, §2.1 and §2.3).

/// A general register, by its number.
#[derive(Clone, Copy)]
pub enum Pointer {
    Rax = 0,
    Rcx = 1,
    Rdx = 2,
    Rsi = 6,
    Rdi = 7,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Vector(u8),
    /// So many bytes on from a pointer.
    Memory(Pointer, i32),
}

/// An operation on `f64`, by its opcode.
#[derive(Clone, Copy)]
pub enum Float {
    Load = 0x10,
    Store = 0x11,
    Add = 0x58,
    Mul = 0x59,
    Sub = 0x5c,
    Div = 0x5e,
}

/// When to jump after a comparison of pointers.
#[derive(Clone, Copy)]
pub enum Condition {
    Below = 0x82,
    NotBelow = 0x83,
}

pub struct Assembler {
    pub bytes: Vec<u8>,
    /// Whether a number is four lanes, or one.
    pub is_wide: bool,
}

impl Assembler {
    /// `result = first op second`. A load or a store has no `first`, which is then 0.
    pub fn float(&mut self, op: Float, result: u8, first: u8, second: Operand) {
        self.vex(if self.is_wide { 0b101 } else { 0b011 }, op as u8, [result, first], second);
    }

    pub fn copy(&mut self, result: u8, source: Operand) {
        match source {
            // The move of one lane would keep the rest of the register, and so wait for it.
            Operand::Vector(_) if !self.is_wide => self.vex(0b001, 0x28, [result, 0], source),
            _ => self.float(Float::Load, result, 0, source),
        }
    }

    /// Sets a register to 0.
    pub fn clear(&mut self, register: u8) {
        self.vex(0b001, 0x57, [register; 2], Operand::Vector(register));
    }

    /// Sets each lane of a register to −0, which is its top bit alone.
    pub fn set_minus_zero(&mut self, register: u8) {
        let (kind, itself) = (if self.is_wide { 0b101 } else { 0b001 }, Operand::Vector(register));
        self.vex(kind, 0x76, [register; 2], itself);
        self.vex(kind, 0x73, [6, register], itself);
        self.bytes.push(63);
    }

    fn vex(&mut self, kind: u8, opcode: u8, [register, first]: [u8; 2], second: Operand) {
        let (low, tail) = (u8::from(register < 8) << 7, (!first & 15) << 3 | kind);
        match second {
            Operand::Vector(8..) => self.bytes.extend([0xc4, low | 0x41, tail, opcode]),
            _ => self.bytes.extend([0xc5, low | tail, opcode]),
        }
        self.operands(register, second);
    }

    fn operands(&mut self, register: u8, second: Operand) {
        let register = (register & 7) << 3;
        match second {
            Operand::Vector(other) => self.bytes.push(0xc0 | register | other & 7),
            Operand::Memory(base, offset @ -128..128) => {
                self.bytes.extend([0x40 | register | base as u8, offset as u8]);
            }
            Operand::Memory(base, offset) => {
                self.bytes.push(0x80 | register | base as u8);
                self.bytes.extend(offset.to_le_bytes());
            }
        }
    }

    /// `result = base + offset`.
    pub fn point(&mut self, result: Pointer, base: Pointer, offset: i32) {
        self.bytes.extend([0x48, 0x8d]);
        self.operands(result as u8, Operand::Memory(base, offset));
    }

    /// Compares two pointers, and jumps to `target`. Returns the place after the jump, by which a
    /// jump forwards is aimed later.
    pub fn jump_if(&mut self, [a, b]: [Pointer; 2], condition: Condition, target: usize) -> usize {
        self.bytes.extend([0x48, 0x39, 0xc0 | (b as u8) << 3 | a as u8]);
        self.bytes.extend([0x0f, condition as u8, 0, 0, 0, 0]);
        self.aim(self.bytes.len(), target);
        self.bytes.len()
    }

    pub fn aim(&mut self, jump: usize, target: usize) {
        self.bytes[jump - 4..jump].copy_from_slice(&(target as i32 - jump as i32).to_le_bytes());
    }

    /// Clears the vectors' upper halves, as the caller's code expects, and returns.
    pub fn finish(&mut self) {
        self.bytes.extend([0xc5, 0xf8, 0x77, 0xc3]);
    }
}
