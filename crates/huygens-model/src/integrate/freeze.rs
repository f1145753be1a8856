//! Making a model's equations smooth for the length of a step.
//!
//! Each `abs`, `sign`, `min` and `max` of something that moves is written with a branch σ = ±1,
//! and the sign of its argument is watched instead.

use crate::graph::{Graph, Id, Node, Op, Variable, WALL, on};
use crate::lagrange::EquationsOfMotion;
use crate::taylor::Band;
use crate::{Role, Surface};

/// Above this a whole power overflows for all but bases near 1, and is left to `pow`.
const HIGHEST_POWER: f64 = 1e6;

struct Freezer {
    /// The number of the first switch among the surfaces.
    first: usize,
    switches: Vec<Surface>,
    walls: Vec<(Id, Band)>,
}

/// Adds a surface for each switch, and returns the bands of the high powers.
pub fn freeze(graph: &mut Graph, motion: &mut EquationsOfMotion) -> Vec<(Id, Band)> {
    let mut freezer =
        Freezer { first: motion.surfaces.len(), switches: Vec::new(), walls: Vec::new() };
    // The energies come first and alone, so that a sign among them is known for a corner.
    let lagrangian = Vec::from_iter(motion.energies.map(|it| it.lagrangian));
    graph.rewrite(&lagrangian, |graph, node| freezer.rewrite(graph, node, true));
    motion.replace(false, |ids| {
        graph.rewrite(ids, |graph, node| freezer.rewrite(graph, node, false))
    });
    motion.surfaces.extend(freezer.switches);
    freezer.walls
}

impl Freezer {
    fn rewrite(&mut self, graph: &mut Graph, node: Node, is_energy: bool) -> Option<Id> {
        let Node::Apply(op, a, b) = node else { return None };
        let moves = [a, b].map(|it| graph.depends(it, on::MOTION));
        Some(match op {
            _ if moves == [false; 2] => return None,
            Op::Sign => self.branch(graph, a, true, is_energy),
            Op::Abs => {
                let sign = self.branch(graph, a, false, false);
                graph.mul(sign, a)
            }
            Op::Min | Op::Max => {
                let lead = if op == Op::Max { graph.sub(a, b) } else { graph.sub(b, a) };
                let sign = self.branch(graph, lead, false, false);
                let shares = [Op::Add, Op::Sub].map(|op| graph.apply(op, Id::ONE, sign));
                let shares = shares.map(|it| graph.scale(0.5, it));
                graph.dot(&shares, &[a, b])
            }
            Op::Atan2 if moves[0] => {
                let sign = self.branch(graph, a, true, false);
                // On the axis, the branch is 0 until the motion has left it; atan2 is as above it.
                let half = graph.number(0.5);
                let sign = graph.add(sign, half);
                let sign = graph.call(Op::Sign, sign);
                let height = graph.mul(sign, a);
                let angle = graph.apply(Op::Angle, height, b);
                graph.mul(sign, angle)
            }
            Op::Pow | Op::Root if moves[1] => {
                let logarithm = graph.call(Op::Ln, a);
                let exponent = graph.mul(b, logarithm);
                graph.call(Op::Exp, exponent)
            }
            Op::Pow | Op::Root => {
                let n =
                    graph.as_number(b).filter(|n| n.fract() == 0.0 && n.abs() < HIGHEST_POWER)?;
                let base = if n < 0.0 { graph.div(Id::ONE, a) } else { a };
                let wall = (base, Band::Wall(n.abs()));
                if n.abs() >= WALL && !self.walls.contains(&wall) {
                    self.walls.push(wall);
                }
                graph.whole_power(base, n.abs())
            }
            _ => return None,
        })
    }

    /// The sign of a formula. Those that differ by a constant factor share a switch.
    fn branch(&mut self, graph: &mut Graph, mut function: Id, sharp: bool, corner: bool) -> Id {
        let mut factor = Id::ONE;
        while let Node::Apply(op, a, b) = graph.node(function) {
            let (constant, rest) = match (op, [a, b].map(|it| graph.depends(it, on::MOTION))) {
                (Op::Neg, _) => (graph.number(-1.0), a),
                (Op::Sub, _) if a > b => (graph.number(-1.0), graph.sub(b, a)),
                (Op::Mul | Op::Div, [true, false]) => (b, a),
                (Op::Mul, [false, true]) => (a, b),
                _ => break,
            };
            let sign = graph.call(Op::Sign, constant);
            (factor, function) = (graph.mul(factor, sign), rest);
        }
        let index =
            self.switches.iter().position(|it| it.function == function).unwrap_or_else(|| {
                let role = Role::Switch { is_sharp: false, is_corner: false };
                self.switches.push(Surface::new(function, role, 0));
                self.switches.len() - 1
            });
        if let Role::Switch { is_sharp, is_corner } = &mut self.switches[index].role {
            *is_sharp |= sharp;
            *is_corner |= corner && !graph.depends(function, on::SPEED);
        }
        let branch = graph.variable(Variable::Branch(self.first + index));
        graph.mul(factor, branch)
    }
}
