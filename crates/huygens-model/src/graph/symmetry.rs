//! What can be proved of formulas when a coordinate is mirrored, or turned once round.

use super::{Graph, Id, Node, Op, Variable};

/// What becomes of a formula when a coordinate gains 2π.
#[derive(Clone, Copy, Default, PartialEq)]
enum Turned {
    Number(f64),
    /// It gains this many times 2π.
    Shifted(f64),
    Negated,
    #[default]
    Unknown,
}

const SAME: Turned = Turned::Shifted(0.0);

impl Turned {
    fn shift(self) -> Option<f64> {
        match self {
            Self::Number(_) => Some(0.0),
            Self::Shifted(turns) => Some(turns),
            _ => None,
        }
    }

    fn parity(self) -> i8 {
        if self == Self::Negated { -1 } else { i8::from(self.shift() == Some(0.0)) }
    }

    fn of(op: Op, [a, b]: [Self; 2]) -> Self {
        let is_whole = |turns: f64| turns.fract() == 0.0;
        match (op, a, b, a.shift().zip(b.shift())) {
            (Op::Add, .., Some((x, y))) => Self::Shifted(x + y),
            (Op::Sub, .., Some((x, y))) => Self::Shifted(x - y),
            (Op::Neg, .., Some((x, _))) => Self::Shifted(-x),
            (Op::Mul, Self::Number(factor), _, Some((_, y))) => Self::Shifted(factor * y),
            (Op::Div, _, Self::Number(divisor), Some((x, _))) => Self::Shifted(x / divisor),
            (Op::Sin | Op::Cos, .., Some((x, _))) if is_whole(x) => SAME,
            (Op::Sin | Op::Cos, .., Some((x, _))) if is_whole(2.0 * x) => Self::Negated,
            (Op::Tan, .., Some((x, _))) if is_whole(2.0 * x) => SAME,
            (Op::Pow, Self::Negated, Self::Number(n), _) if is_whole(0.5 * n) => SAME,
            (Op::Pow, Self::Negated, Self::Number(n), _) if is_whole(n) => Self::Negated,
            _ => match parity(op, [a.parity(), b.parity()]) {
                1 => SAME,
                -1 => Self::Negated,
                _ => Self::Unknown,
            },
        }
    }
}

/// An operation's parity, given its operands'.
fn parity(op: Op, [a, b]: [i8; 2]) -> i8 {
    match op {
        _ if (a, b) == (1, 1) => 1,
        Op::Mul | Op::Div => a * b,
        Op::Add | Op::Sub if a == b => a,
        Op::Cos | Op::Cosh | Op::Sech | Op::Abs => a * a,
        Op::Neg | Op::Sin | Op::Tan | Op::Asin | Op::Atan | Op::Sinh | Op::Tanh | Op::Sign => a,
        _ => 0,
    }
}

impl Graph {
    /// What becomes of each formula when the variables that are `flipped` change sign: −1 if it
    /// provably does too, 1 if it provably stays, and otherwise 0.
    pub fn parities(&self, roots: &[Id], flipped: impl Fn(Variable) -> bool) -> Vec<i8> {
        self.fold(roots, |node, operands| match node {
            Node::Variable(variable) if flipped(variable) => -1,
            Node::Variable(_) | Node::Number(_) => 1,
            Node::Apply(op, ..) => parity(op, operands),
        })
    }

    /// Whether every formula provably stays as it is when a variable gains 2π.
    pub fn is_periodic(&self, roots: &[Id], variable: Variable) -> bool {
        let turned = self.fold(roots, |node, operands| match node {
            Node::Number(bits) => Turned::Number(f64::from_bits(bits)),
            Node::Variable(it) => Turned::Shifted(f64::from(it == variable)),
            Node::Apply(op, ..) => Turned::of(op, operands),
        });
        turned.into_iter().all(|it| it.parity() == 1)
    }
}
