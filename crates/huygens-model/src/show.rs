//! The equations of motion, for people to read.

use crate::Definition;
use crate::graph::{Id, Node, Notation, Op, Printer, Simplifier, Variable};

impl Definition {
    /// An equation for each coordinate, then the definitions that they use. `symbol` may give a
    /// shorter name for a parameter or a coordinate.
    pub fn equations<'a>(
        &'a self,
        notation: Notation,
        symbol: impl Fn(&'a crate::Quantity) -> &'a str,
    ) -> Vec<String> {
        let (n, mut graph, mut tidier) =
            (self.coordinates.len(), self.graph.clone(), Simplifier::default());
        graph.lift_limit();
        // Each row has its own coordinate's inertia first, then the others', then the load.
        let order = |row: usize| [row].into_iter().chain((0..n).filter(move |&other| other != row));
        let mut roots = Vec::new();
        for row in 0..n {
            let mut ids: Vec<Id> =
                order(row).map(|column| self.motion.mass[row * n + column]).collect();
            let is_alone = ids[1..].iter().all(|&id| id == Id::ZERO);
            ids.push(self.motion.loads[row]);
            roots.extend(if self.motion.energies.is_some() {
                tidier.cancel(&mut graph, &ids, is_alone)
            } else {
                ids
            });
        }

        let name = |variable| match variable {
            Variable::Position(index) | Variable::Speed(index) => {
                symbol(&self.coordinates[index].position)
            }
            Variable::Parameter(index) => symbol(&self.parameters[index]),
            Variable::Internal(index) => symbol(&self.variables[index]),
            _ => "t",
        };
        let is_taken = |name: &str| self.text.contains(name);
        let printer =
            Printer { graph: &graph, notation, name: &name, lets: &self.lets, is_taken: &is_taken };
        let (texts, definitions) = printer.print(&roots);
        let (times, minus, [open, close]) = match notation {
            Notation::Text => ("·", "−", ["(", ")"]),
            Notation::Tex => (r"\,", "-", [r"\left(", r"\right)"]),
        };
        let equation = |row: usize| {
            let term = |(place, column): (usize, usize)| {
                let acceleration = printer.symbol(name(Variable::Position(column)), 2);
                let (id, text) = (roots[row * (n + 1) + place], &texts[row * (n + 1) + place]);
                match graph.node(id) {
                    _ if id == Id::ZERO => None,
                    _ if id == Id::ONE => Some(acceleration),
                    Node::Apply(Op::Add | Op::Sub, ..) => {
                        Some(format!("{open}{text}{close}{times}{acceleration}"))
                    }
                    _ => Some(format!("{text}{times}{acceleration}")),
                }
            };
            let terms: Vec<String> = order(row).enumerate().filter_map(term).collect();
            let left = terms.join(" + ").replace(&format!("+ {minus}"), &format!("{minus} "));
            format!("{left} = {}", texts[row * (n + 1) + n])
        };
        (0..n).map(equation).chain(definitions).collect()
    }
}
