//! Planning a model's recurrence.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Instruction, Recurrence, Slot};
use crate::graph::{Graph, Id, Node, Op, Variable, on};
use crate::{Dynamics, Tape, lagrange};

/// Past this many operations the series would not fit in a cache, nor the planning on the stack.
const MAX_PARTS: usize = 20_000;
const MAX_DEPTH: usize = 400;
/// A longer sum is worked out once, rather than written into each that uses it.
const LONGEST_SUM: usize = 6;
/// A tanh that is steeper than this is a switch, which a series cannot see coming.
const STEEPEST: f64 = 10.0;

/// A formula's term of order k, as a sum of slopes times series' terms of that order.
type Form = Vec<(Id, Slot)>;

/// Which of a formula's terms is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Whole,
    /// What it would be if the speeds' terms of that order were zero, as they are yet to be found.
    Known,
}

#[derive(Default)]
struct Planner {
    forms: HashMap<(Id, Part), Form>,
    /// Formulas whose every order is kept, and those of them that are yet to be worked out.
    histories: HashMap<Id, Slot>,
    pending: Vec<Id>,
    interiors: HashMap<(Slot, Slot, Option<u64>), Slot>,
    instructions: Vec<Instruction>,
    /// The formulas that the tape must work out. Until it is made, a register is a place in this.
    outputs: Vec<Id>,
    seeds: Vec<(u32, Slot)>,
    order: u32,
    room: u32,
    depth: usize,
}

impl Recurrence {
    pub(crate) fn new(dynamics: &Dynamics, order: usize) -> Option<Self> {
        let (graph, n) = (&mut dynamics.graph.clone(), dynamics.size[0]);
        if graph.parts(&[&dynamics.momenta[..], &dynamics.momentum_rates].concat()).len()
            > MAX_PARTS
        {
            return None;
        }
        let mut planner = Planner { order: order as u32, ..Planner::default() };
        let variables = (0..n).map(Variable::Position).chain((0..n).map(Variable::Speed));
        let mut state: Vec<Slot> =
            variables.chain([Variable::Time]).map(|it| planner.given(graph.variable(it))).collect();
        let time = state.pop()?;

        let rates: Vec<Slot> =
            dynamics.momentum_rates.iter().map(|&id| planner.seeded(id, false)).collect();
        let mut shortfalls = Vec::new();
        for i in 0..n {
            planner
                .instructions
                .push(Instruction::Integral { result: state[i], rate: state[n + i] });
        }
        for i in 0..n {
            let momentum = planner.slot(false);
            planner.instructions.push(Instruction::Integral { result: momentum, rate: rates[i] });
            let (mut shortfall, minus) = (vec![(Id::ONE, momentum)], graph.number(-1.0));
            let known = planner.form(graph, dynamics.momenta[i], Part::Known)?;
            add(graph, &mut shortfall, minus, &known);
            shortfalls.push(planner.shortened(shortfall, 1));
        }
        for i in 0..n {
            let unit = (0..n).map(|j| if i == j { Id::ONE } else { Id::ZERO }).collect();
            let mut speed = Vec::new();
            for (inverse, shortfall) in
                lagrange::solve(graph, &dynamics.factors, unit).into_iter().zip(&shortfalls)
            {
                add(graph, &mut speed, inverse, shortfall);
            }
            planner.sum(state[n + i], &speed);
        }
        for i in 0..n {
            let rate = planner.form(graph, dynamics.momentum_rates[i], Part::Whole)?;
            planner.sum(rates[i], &rate);
        }
        while let Some(id) = planner.pending.pop() {
            planner.form(graph, id, Part::Whole)?;
        }

        let tape = Tape::new(graph, &planner.outputs, dynamics.size);
        let Planner { mut instructions, mut seeds, room, .. } = planner;
        let sums = instructions.iter_mut().filter_map(|instruction| match instruction {
            Instruction::Sum { terms, .. } => Some(terms),
            _ => None,
        });
        for (register, _) in sums.flatten().chain(&mut seeds) {
            *register = tape.register(*register as usize);
        }
        Some(Self {
            tape: Arc::new(tape),
            seeds,
            instructions,
            state,
            time,
            order,
            room: room as usize,
        })
    }
}

/// Adds a multiple of one form to another.
fn add(graph: &mut Graph, sum: &mut Form, factor: Id, form: &Form) {
    for &(slope, slot) in form {
        let slope = graph.mul(factor, slope);
        match sum.iter_mut().find(|term| term.1 == slot) {
            Some(term) => term.0 = graph.add(term.0, slope),
            None => sum.push((slope, slot)),
        }
    }
    sum.retain(|term| term.0 != Id::ZERO);
}

impl Planner {
    fn slot(&mut self, keeps_all: bool) -> Slot {
        let start = self.room;
        self.room += if keeps_all { self.order + 1 } else { 1 };
        Slot { start, mask: if keeps_all { u32::MAX } else { 0 } }
    }

    fn output(&mut self, id: Id) -> u32 {
        self.outputs.push(id);
        self.outputs.len() as u32 - 1
    }

    /// A slot that starts with a formula's value.
    fn seeded(&mut self, id: Id, keeps_all: bool) -> Slot {
        let seed = (self.output(id), self.slot(keeps_all));
        self.seeds.push(seed);
        seed.1
    }

    /// The series of a formula that has an instruction of its own.
    fn given(&mut self, id: Id) -> Slot {
        let slot = self.seeded(id, true);
        self.histories.insert(id, slot);
        self.forms.insert((id, Part::Whole), vec![(Id::ONE, slot)]);
        slot
    }

    fn sum(&mut self, result: Slot, form: &Form) {
        let terms = form.iter().map(|&(slope, slot)| (self.output(slope), slot)).collect();
        self.instructions.push(Instruction::Sum { result, terms });
    }

    /// The same form, worked out here and now if it has more than `longest` terms.
    fn shortened(&mut self, form: Form, longest: usize) -> Form {
        if form.len() <= longest {
            return form;
        }
        let slot = self.slot(false);
        self.sum(slot, &form);
        vec![(Id::ONE, slot)]
    }

    /// A constant and a kept series whose product has a formula's terms above order zero.
    fn history(&mut self, graph: &mut Graph, mut id: Id) -> Option<(Id, Slot)> {
        let mut factor = Id::ONE;
        // So x − 1, x + 1 and 2·x share one series, and their squares one convolution.
        while let Node::Apply(op @ (Op::Neg | Op::Add | Op::Sub | Op::Mul | Op::Div), a, b) =
            graph.node(id)
        {
            let second = match [a, b].map(|it| graph.depends(it, on::MOTION)) {
                [true, false] => false,
                [false, true] if op != Op::Div => true,
                _ if op == Op::Neg => false,
                _ => break,
            };
            let slope = graph.partial(id, second);
            (factor, id) = (graph.mul(factor, slope), if second { b } else { a });
        }
        if let Node::Apply(Op::Sin | Op::Cos, angle, _) = graph.node(id)
            && !graph.depends(angle, on::SPEED)
        {
            self.form(graph, id, Part::Whole)?;
        }
        if !self.histories.contains_key(&id) {
            let slot = self.slot(true);
            self.histories.insert(id, slot);
            match self.forms.get(&(id, Part::Whole)).cloned() {
                Some(form) => _ = self.keep(id, form),
                None => self.pending.push(id),
            }
        }
        Some((factor, self.histories[&id]))
    }

    /// Notes a formula's whole form, and writes its terms down if they are to be kept.
    fn keep(&mut self, id: Id, form: Form) -> Form {
        let form = match self.histories.get(&id) {
            Some(&slot) => {
                self.sum(slot, &form);
                vec![(Id::ONE, slot)]
            }
            None => self.shortened(form, LONGEST_SUM),
        };
        self.forms.insert((id, Part::Whole), form.clone());
        form
    }

    /// Plans all that a formula's term needs. `None` if it has no series.
    fn form(&mut self, graph: &mut Graph, id: Id, part: Part) -> Option<Form> {
        let part = if graph.depends(id, on::SPEED) { part } else { Part::Whole };
        if let Some(form) = self.forms.get(&(id, part)) {
            return Some(form.clone());
        }
        let (op, a, b) = match graph.node(id) {
            Node::Apply(op, a, b) if graph.depends(id, on::MOTION) => (op, a, b),
            _ => return Some(Vec::new()),
        };
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return None;
        }
        if matches!(op, Op::Sin | Op::Cos) && !graph.depends(a, on::SPEED) {
            self.rotation(graph, a)?;
            self.depth -= 1;
            return self.form(graph, id, part);
        }
        let mut form = self.interior(graph, id, op, [a, b])?;
        for (operand, second) in [(a, false), (b, true)] {
            if graph.depends(operand, on::MOTION) && (op.is_binary() || !second) {
                let (slope, terms) = (graph.partial(id, second), self.form(graph, operand, part)?);
                let is_steep =
                    |it: &(Id, Slot)| graph.as_number(it.0).is_some_and(|it| it.abs() > STEEPEST);
                if op == Op::Tanh && terms.iter().any(is_steep) {
                    return None;
                }
                add(graph, &mut form, slope, &terms);
            }
        }
        self.depth -= 1;
        if part == Part::Whole {
            return Some(self.keep(id, form));
        }
        let form = self.shortened(form, LONGEST_SUM);
        self.forms.insert((id, part), form.clone());
        Some(form)
    }

    fn rotation(&mut self, graph: &mut Graph, angle: Id) -> Option<()> {
        let form = self.form(graph, angle, Part::Whole)?;
        let kept = match form[..] {
            [(Id::ONE, slot)] if slot.mask != 0 => slot,
            _ => {
                let slot = self.slot(true);
                self.sum(slot, &form);
                slot
            }
        };
        let [sine, cosine] = [Op::Sin, Op::Cos].map(|op| self.given(graph.call(op, angle)));
        self.instructions.push(Instruction::Rotation { sine, cosine, angle: kept });
        Some(())
    }

    /// What the lower orders add to the term of z, an operation on a and b.
    fn interior(&mut self, graph: &mut Graph, z: Id, op: Op, [a, b]: [Id; 2]) -> Option<Form> {
        let moves = [a, b].map(|it| graph.depends(it, on::MOTION));
        // The factor, the two series, and the gain and bias of the weights if they have any.
        let (factor, operands, weights) = match (op, moves) {
            (Op::Abs | Op::Sign | Op::Min | Op::Max | Op::Atan2, _) => return None,
            (Op::Mul, [true, true]) => (Id::ONE, [a, b], None),
            // From z·b = a.
            (Op::Div, [_, true]) => {
                let minus = graph.number(-1.0);
                (graph.div(minus, b), [b, z], None)
            }
            (Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Div, _) => return Some(Vec::new()),
            // From a·z′ = b·a′·z.
            (Op::Pow, _) => {
                (graph.div(Id::ONE, a), [a, z], Some((graph.as_number(b)? + 1.0, -1.0)))
            }
            // From z′ = slope·a′.
            _ => (Id::ONE, [a, graph.partial(z, false)], Some((1.0, 0.0))),
        };
        let (first, a) = self.history(graph, operands[0])?;
        let (second, b) = self.history(graph, operands[1])?;
        let key = match weights {
            Some((gain, _)) => (a, b, Some(f64::to_bits(gain))),
            None if a.start < b.start => (a, b, None),
            None => (b, a, None),
        };
        if !self.interiors.contains_key(&key) {
            let result = self.slot(false);
            self.interiors.insert(key, result);
            self.instructions.push(match weights {
                Some((gain, bias)) => Instruction::Weighted { result, a, b, gain, bias },
                None if a == b => Instruction::Square { result, a },
                None => Instruction::Product { result, a, b },
            });
        }
        let scale = graph.mul(first, second);
        Some(vec![(graph.mul(factor, scale), self.interiors[&key])])
    }
}
