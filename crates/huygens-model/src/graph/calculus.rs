//! Derivatives by the chain rule (forward mode), and what else follows from an operation's slopes.

use super::{Graph, Id, Node, Op, Variable};

impl Graph {
    /// The slope of an operation along its first operand, or with `second` along the other.
    pub fn partial(&mut self, id: Id, second: bool) -> Id {
        let Node::Apply(op, a, b) = self.node(id) else { return Id::ZERO };
        match (op, second) {
            (Op::Add, _) | (Op::Sub, false) => Id::ONE,
            (Op::Sub, true) | (Op::Neg, false) => self.number(-1.0),
            (Op::Mul, _) => [b, a][usize::from(second)],
            (Op::Div, false) | (Op::Ln, false) => self.div(Id::ONE, b),
            (Op::Div, true) => {
                let ratio = self.div(id, b);
                self.neg(ratio)
            }
            (Op::Pow | Op::Root, false) => {
                let lower = self.sub(b, Id::ONE);
                let power = self.apply(op, a, lower);
                self.mul(b, power)
            }
            (Op::Pow | Op::Root, true) => {
                // The power vanishes with its base, and faster than the logarithm grows.
                let least = self.number(if op == Op::Root { Op::LEAST_BASE } else { 0.0 });
                let base = self.add(a, least);
                let logarithm = self.call(Op::Ln, base);
                self.mul(id, logarithm)
            }
            (Op::Atan2 | Op::Angle, _) => {
                let (across, square) =
                    (if second { self.neg(a) } else { b }, self.dot(&[a, b], &[a, b]));
                self.div(across, square)
            }
            (Op::Min | Op::Max, _) => {
                let lead = if second == (op == Op::Min) { self.sub(a, b) } else { self.sub(b, a) };
                let sign = self.call(Op::Sign, lead);
                let step = self.add(Id::ONE, sign);
                self.scale(0.5, step)
            }
            (_, true) | (Op::Sign, _) => Id::ZERO,
            (Op::Sin, _) => self.call(Op::Cos, a),
            (Op::Cos, _) => {
                let sine = self.call(Op::Sin, a);
                self.neg(sine)
            }
            (Op::Tan, _) => self.one_with_square(Op::Add, id),
            (Op::Tanh, _) => self.one_with_square(Op::Sub, id),
            (Op::Asin | Op::Acos, _) => {
                let rest = self.one_with_square(Op::Sub, a);
                let slope = self.power(rest, -0.5);
                if op == Op::Asin { slope } else { self.neg(slope) }
            }
            (Op::Atan, _) => {
                let sum = self.one_with_square(Op::Add, a);
                self.div(Id::ONE, sum)
            }
            (Op::Sinh, _) => self.call(Op::Cosh, a),
            (Op::Cosh, _) => self.call(Op::Sinh, a),
            (Op::Exp, _) => id,
            (Op::Sech | Op::Logistic, _) => {
                let minus = self.neg(a);
                let share =
                    if op == Op::Sech { self.call(Op::Tanh, a) } else { self.call(op, minus) };
                let fall = self.mul(id, share);
                self.neg(fall)
            }
            (Op::Abs, _) => self.call(Op::Sign, a),
        }
    }

    /// 1 ± x².
    fn one_with_square(&mut self, op: Op, x: Id) -> Id {
        let square = self.mul(x, x);
        self.apply(op, Id::ONE, square)
    }

    /// How fast each formula changes when each variable changes at its `rate`.
    pub fn derive(&mut self, roots: &[Id], rate: impl Fn(&mut Self, Variable) -> Id) -> Vec<Id> {
        self.propagate(roots, rate, |graph, _, [a, b]| graph.add(a, b))
    }

    /// The slope of each formula along one variable.
    pub fn slopes(&mut self, roots: &[Id], along: Variable) -> Vec<Id> {
        self.derive(roots, |_, variable| if variable == along { Id::ONE } else { Id::ZERO })
    }

    /// A bound on the rounding error in each formula as the state changes, in units of the last
    /// place of 1 (Wilkinson's running error analysis).
    pub fn rounding(&mut self, roots: &[Id]) -> Vec<Id> {
        let own = |graph: &mut Self, variable| match variable {
            Variable::Position(_) | Variable::Speed(_) | Variable::Internal(_) => {
                graph.variable(variable)
            }
            _ => Id::ZERO,
        };
        self.propagate(roots, own, |graph, id, [a, b]| {
            let sizes = [a, b, id].map(|part| graph.call(Op::Abs, part));
            graph.sum(sizes)
        })
    }

    /// Carries a change in each variable up the graph. `join` is given an operation, and the
    /// change in it from each operand.
    fn propagate(
        &mut self,
        roots: &[Id],
        change: impl Fn(&mut Self, Variable) -> Id,
        join: impl Fn(&mut Self, Id, [Id; 2]) -> Id,
    ) -> Vec<Id> {
        let mut changes = vec![Id::ZERO; self.nodes.len()];
        for id in self.parts(roots) {
            changes[id.index()] = match self.node(id) {
                Node::Variable(variable) => change(self, variable),
                Node::Apply(_, a, b) if [a, b].iter().any(|it| changes[it.index()] != Id::ZERO) => {
                    let through = [(a, false), (b, true)].map(|(operand, second)| {
                        let change = changes[operand.index()];
                        let slope =
                            if change == Id::ZERO { change } else { self.partial(id, second) };
                        self.mul(slope, change)
                    });
                    join(self, id, through)
                }
                _ => Id::ZERO,
            };
        }
        roots.iter().map(|root| changes[root.index()]).collect()
    }
}
