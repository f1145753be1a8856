//! Formulas in other forms.

use super::{Graph, Id, Node, Op, Variable};

/// From this power up, a whole power is a *wall*: it is too faint from afar for a step's error to
/// show it, and so is kept as a power for the integrator to see.
pub const WALL: f64 = 7.0;

impl Graph {
    /// A form with the same value that is kinder to follow: √(x²) is a kink, and 1/cosh x and
    /// 1/(1 + eˣ) do not overflow.
    pub(super) fn reformulate(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        match op {
            Op::Pow => match (self.as_power(a), self.as_number(b)?) {
                ((base, 2.0), n) if (2.0 * n).fract() == 0.0 && n.fract() != 0.0 => {
                    let size = self.call(Op::Abs, base);
                    Some(self.power(size, 2.0 * n))
                }
                (_, n) if n < 0.0 => self.reciprocal(a).map(|it| self.power(it, -n)),
                _ => None,
            },
            Op::Div => {
                let (base, n) = self.as_power(b);
                let inverse = self.reciprocal(base).filter(|_| n > 0.0)?;
                let inverse = self.power(inverse, n);
                Some(self.mul(a, inverse))
            }
            _ => None,
        }
    }

    /// A formula as a base and a number.
    fn as_power(&self, id: Id) -> (Id, f64) {
        match self.node(id) {
            Node::Apply(Op::Mul, a, b) if a == b => (a, 2.0),
            Node::Apply(Op::Pow, a, b) => self.as_number(b).map_or((id, 1.0), |n| (a, n)),
            _ => (id, 1.0),
        }
    }

    fn reciprocal(&mut self, id: Id) -> Option<Id> {
        match self.node(id) {
            Node::Apply(Op::Cosh, x, _) => Some(self.call(Op::Sech, x)),
            Node::Apply(Op::Add, Id::ONE, rest) | Node::Apply(Op::Add, rest, Id::ONE) => {
                let Node::Apply(Op::Exp, x, _) = self.node(rest) else { return None };
                Some(self.call(Op::Logistic, x))
            }
            _ => None,
        }
    }

    /// Builds some formulas again from the leaves up. `rule` is given each node with its new
    /// operands, and may give another formula in its place.
    pub fn rewrite(
        &mut self,
        roots: &[Id],
        mut rule: impl FnMut(&mut Self, Node) -> Option<Id>,
    ) -> Vec<Id> {
        let mut new = vec![Id::ZERO; self.nodes.len()];
        for id in self.parts(roots) {
            new[id.index()] = match self.node(id) {
                Node::Apply(op, a, b) => {
                    let (c, d) = (new[a.index()], new[b.index()]);
                    let replaced = rule(self, Node::Apply(op, c, d));
                    replaced
                        .unwrap_or_else(|| if (a, b) == (c, d) { id } else { self.apply(op, c, d) })
                }
                leaf => rule(self, leaf).unwrap_or(id),
            };
        }
        roots.iter().map(|root| new[root.index()]).collect()
    }

    /// Some formulas, with others in place of the variables that have a `value`.
    pub fn substitute(&mut self, roots: &[Id], value: impl Fn(Variable) -> Option<Id>) -> Vec<Id> {
        self.rewrite(roots, |_, node| if let Node::Variable(it) = node { value(it) } else { None })
    }

    /// Some formulas in a graph of their own, with numbers for the variables that have a `value`,
    /// and with small whole powers multiplied out.
    pub fn specialise(
        &self,
        roots: &[Id],
        value: impl Fn(Variable) -> Option<f64>,
    ) -> (Self, Vec<Id>) {
        let mut graph = Self::with_limit(usize::MAX);
        let roots = self.fold(roots, |node, [a, b]| match node {
            Node::Number(bits) => graph.number(f64::from_bits(bits)),
            Node::Variable(variable) => match value(variable) {
                Some(value) => graph.number(value),
                None => graph.variable(variable),
            },
            Node::Apply(Op::Pow, ..) => match graph.as_number(b) {
                Some(n) if n.fract() == 0.0 && n.abs() < WALL => graph.whole_power(a, n),
                Some(n) if n.fract() == 0.0 || n < 0.0 => graph.apply(Op::Pow, a, b),
                _ => graph.apply(Op::Root, a, b),
            },
            Node::Apply(op, ..) => graph.apply(op, a, b),
        });
        (graph, roots)
    }

    /// By repeated squaring.
    pub fn whole_power(&mut self, base: Id, exponent: f64) -> Id {
        let count = exponent.abs() as u32;
        let product = (0..u32::BITS - count.leading_zeros()).rev().fold(Id::ONE, |product, bit| {
            let square = self.mul(product, product);
            if count >> bit & 1 == 1 { self.mul(square, base) } else { square }
        });
        if exponent < 0.0 { self.div(Id::ONE, product) } else { product }
    }
}
