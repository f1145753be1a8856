//! Formulas as one graph, in which equal subexpressions are one node (hash consing).
//!
//! A node's operands come before it, so every pass is a loop in order, and none recurses.

mod calculus;
mod operation;
mod polynomial;
mod print;
mod rewrite;
mod simplify;
mod symmetry;

use std::collections::HashMap;

pub use operation::Op;
pub use print::{Notation, Printer};
pub use rewrite::WALL;
pub use simplify::Simplifier;

/// A formula: a node of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

impl Id {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Time,
    Position(usize),
    Speed(usize),
    /// What a `variable` line declares: a part of the state that has no speed or inertia.
    Internal(usize),
    Parameter(usize),
    /// A small change in a part of the state.
    Tangent(usize),
    /// A small change in a parameter, or after the last of those in the time.
    Nudge(usize),
    /// The side of a surface that the motion is on, ±1, which is frozen for a step.
    Branch(usize),
}

/// The kinds of thing that a formula depends on, as bits.
pub mod on {
    pub const TIME: u8 = 1;
    pub const POSITION: u8 = 2;
    pub const SPEED: u8 = 4;
    pub const PARAMETER: u8 = 8;
    pub const INTERNAL: u8 = 16;
    pub const TANGENT: u8 = 32;
    /// The sine or cosine of something that moves.
    pub const WAVE: u8 = 64;
    pub const STATE: u8 = POSITION | SPEED | INTERNAL;
    pub const MOTION: u8 = TIME | STATE | TANGENT;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The bits of a number.
    Number(u64),
    Variable(Variable),
    /// An operation of one operand has it twice.
    Apply(Op, Id, Id),
}

#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Vec<(Node, u8)>,
    ids: HashMap<Node, Id>,
    capacity: usize,
}

impl Graph {
    /// A graph that stops growing at `capacity` nodes, after which its results mean nothing.
    pub fn with_limit(capacity: usize) -> Self {
        let mut graph = Self { nodes: Vec::new(), ids: HashMap::new(), capacity };
        assert_eq!([graph.number(0.0), graph.number(1.0)], [Id::ZERO, Id::ONE]);
        graph
    }

    pub fn lift_limit(&mut self) {
        self.capacity = usize::MAX;
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() >= self.capacity
    }

    pub fn node(&self, id: Id) -> Node {
        self.nodes[id.index()].0
    }

    /// Whether a formula depends on any of the kinds of thing in [`on`].
    pub fn depends(&self, id: Id, kinds: u8) -> bool {
        self.nodes[id.index()].1 & kinds != 0
    }

    pub fn as_number(&self, id: Id) -> Option<f64> {
        if let Node::Number(bits) = self.node(id) { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn number(&mut self, value: f64) -> Id {
        // NaNs have other bits on other machines, and adding zero turns −0 into 0.
        self.insert(Node::Number(if value.is_nan() { f64::NAN } else { value + 0.0 }.to_bits()), 0)
    }

    pub fn variable(&mut self, variable: Variable) -> Id {
        let kind = match variable {
            Variable::Time => on::TIME,
            Variable::Position(_) => on::POSITION,
            Variable::Speed(_) => on::SPEED,
            Variable::Internal(_) => on::INTERNAL,
            Variable::Parameter(_) | Variable::Nudge(_) | Variable::Branch(_) => on::PARAMETER,
            Variable::Tangent(_) => on::TANGENT,
        };
        self.insert(Node::Variable(variable), kind)
    }

    /// An operation, with numbers worked out and signs moved outwards.
    pub fn apply(&mut self, op: Op, a: Id, b: Id) -> Id {
        let (x, y) = (self.as_number(a), self.as_number(b));
        if let (Some(x), Some(y)) = (x, y) {
            return self.number(op.apply(x, y));
        }
        let (minus_a, minus_b) = (self.negated(a), self.negated(b));
        match (op, minus_a, minus_b) {
            (Op::Add, ..) if a == Id::ZERO => b,
            (Op::Add | Op::Sub, ..) if b == Id::ZERO => a,
            (Op::Sub, ..) if a == Id::ZERO => self.neg(b),
            (Op::Sub, ..) if a == b => Id::ZERO,
            (Op::Add, _, Some(b)) => self.sub(a, b),
            (Op::Sub, _, Some(b)) => self.add(a, b),
            (Op::Neg, Some(a), _) => a,
            (Op::Mul | Op::Div, ..) if a == Id::ZERO => Id::ZERO,
            (Op::Mul | Op::Div | Op::Pow | Op::Root, ..) if b == Id::ONE => a,
            (Op::Pow, ..) if b == Id::ZERO => Id::ONE,
            (Op::Mul, ..) if a == Id::ONE => b,
            (Op::Mul, ..) if y.is_some() => self.mul(b, a),
            (Op::Mul | Op::Div, Some(_), _) | (Op::Mul | Op::Div, _, Some(_)) => {
                let size = self.apply(op, minus_a.unwrap_or(a), minus_b.unwrap_or(b));
                if minus_a.is_some() == minus_b.is_some() { size } else { self.neg(size) }
            }
            _ => {
                let other = self.merge(op, a, b).or_else(|| self.reformulate(op, a, b));
                other.unwrap_or_else(|| self.operation(op, a, b))
            }
        }
    }

    /// Joins two numeric factors, or two powers of which one is a root.
    fn merge(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        let root = |id: Id| match self.node(id) {
            Node::Apply(Op::Pow, base, power) => {
                self.as_number(power).filter(|it| it.fract() != 0.0).map(|power| (base, power))
            }
            _ => None,
        };
        match (op, self.node(b)) {
            (Op::Mul, Node::Apply(Op::Mul, factor, rest)) => {
                Some(self.scale(self.as_number(a)? * self.as_number(factor)?, rest))
            }
            (Op::Div, _) => {
                let (base, power) = root(b)?;
                let inverse = self.power(base, -power);
                Some(self.mul(a, inverse))
            }
            (Op::Pow, _) => {
                let ((base, inner), outer) = (root(a)?, self.as_number(b)?);
                ((inner * outer).fract() != 0.0).then(|| self.power(base, inner * outer))
            }
            _ => None,
        }
    }

    fn operation(&mut self, op: Op, a: Id, b: Id) -> Id {
        if let (Op::Add | Op::Mul, Some(&id)) = (op, self.ids.get(&Node::Apply(op, b, a))) {
            return id;
        }
        let is_wave = matches!(op, Op::Sin | Op::Cos) && self.depends(a, on::MOTION);
        let kinds = self.nodes[a.index()].1 | self.nodes[b.index()].1;
        self.insert(Node::Apply(op, a, b), kinds | if is_wave { on::WAVE } else { 0 })
    }

    /// What `id` is the negative of, if it is written with a minus.
    pub fn negated(&mut self, id: Id) -> Option<Id> {
        match self.node(id) {
            Node::Apply(Op::Neg, inner, _) => Some(inner),
            _ => self.as_number(id).filter(|it| *it < 0.0).map(|value| self.number(-value)),
        }
    }

    fn insert(&mut self, node: Node, kinds: u8) -> Id {
        if self.is_full() {
            return Id::ZERO;
        }
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push((node, kinds));
            Id(self.nodes.len() as u32 - 1)
        })
    }

    pub fn add(&mut self, a: Id, b: Id) -> Id {
        self.apply(Op::Add, a, b)
    }

    pub fn sub(&mut self, a: Id, b: Id) -> Id {
        self.apply(Op::Sub, a, b)
    }

    pub fn mul(&mut self, a: Id, b: Id) -> Id {
        self.apply(Op::Mul, a, b)
    }

    pub fn div(&mut self, a: Id, b: Id) -> Id {
        self.apply(Op::Div, a, b)
    }

    pub fn neg(&mut self, a: Id) -> Id {
        self.call(Op::Neg, a)
    }

    pub fn call(&mut self, function: Op, a: Id) -> Id {
        self.apply(function, a, a)
    }

    pub fn scale(&mut self, factor: f64, a: Id) -> Id {
        let factor = self.number(factor);
        self.mul(factor, a)
    }

    pub fn power(&mut self, base: Id, exponent: f64) -> Id {
        let exponent = self.number(exponent);
        self.apply(Op::Pow, base, exponent)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Id>) -> Id {
        terms.into_iter().fold(Id::ZERO, |sum, term| self.add(sum, term))
    }

    pub fn dot(&mut self, a: &[Id], b: &[Id]) -> Id {
        let pairs = a.iter().zip(b).filter(|(a, b)| **a != Id::ZERO && **b != Id::ZERO);
        let products: Vec<Id> = pairs.map(|(&a, &b)| self.mul(a, b)).collect();
        self.sum(products)
    }

    /// The nodes that some formulas are made of, in order, and how often each is used. The search
    /// passes through the operations that `enters` allows.
    pub fn uses(&self, roots: &[Id], enters: impl Fn(Op) -> bool) -> Vec<(Id, u32)> {
        let mut counts = vec![0; roots.iter().max().map_or(0, |id| id.index() + 1)];
        roots.iter().for_each(|root| counts[root.index()] += 1);
        for index in (0..counts.len()).rev() {
            if let Node::Apply(op, a, b) = self.nodes[index].0
                && counts[index] > 0
                && enters(op)
            {
                counts[a.index()] += 1;
                counts[b.index()] += u32::from(op.is_binary());
            }
        }
        (0..).map(Id).zip(counts).filter(|(_, count)| *count > 0).collect()
    }

    /// The nodes that some formulas are made of, in order.
    pub fn parts(&self, roots: &[Id]) -> Vec<Id> {
        self.uses(roots, |_| true).into_iter().map(|(id, _)| id).collect()
    }

    /// Whether a variable is a part of any of some formulas.
    pub fn holds(&self, roots: &[Id], variable: Variable) -> bool {
        self.ids.get(&Node::Variable(variable)).is_some_and(|id| self.parts(roots).contains(id))
    }

    /// Works out something for each of `roots`, from the leaves up. `visit` is given a node, and
    /// its operands' results.
    pub fn fold<T: Copy + Default>(
        &self,
        roots: &[Id],
        mut visit: impl FnMut(Node, [T; 2]) -> T,
    ) -> Vec<T> {
        let mut results = vec![T::default(); self.nodes.len()];
        for id in self.parts(roots) {
            let operands = match self.node(id) {
                Node::Apply(_, a, b) => [results[a.index()], results[b.index()]],
                _ => Default::default(),
            };
            results[id.index()] = visit(self.node(id), operands);
        }
        roots.iter().map(|root| results[root.index()]).collect()
    }

    pub fn evaluate(&self, roots: &[Id], value: impl Fn(Variable) -> f64) -> Vec<f64> {
        self.fold(roots, |node, [a, b]| match node {
            Node::Number(bits) => f64::from_bits(bits),
            Node::Variable(variable) => value(variable),
            Node::Apply(op, ..) => op.apply(a, b),
        })
    }
}

impl Default for Id {
    fn default() -> Self {
        Self::ZERO
    }
}
