//! Planning a model's recurrence.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Convolution, Recurrence};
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

/// Where a term of order k is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Slot {
    Column(u32),
    /// The same column's term of order k − 1, over k: the term of its integral.
    Integral(u32),
    Scratch(u32),
}

/// Which of a formula's terms is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Whole,
    /// What it would be if the speeds' terms of that order were zero, as they are yet to be found.
    Known,
}

/// The bits of the gain and the bias of a convolution's weights, if it has any.
type Weights = Option<[u64; 2]>;

#[derive(Default)]
struct Planner {
    forms: HashMap<(Id, Part), Form>,
    /// Formulas whose every order is kept, and those of them that are yet to be worked out.
    histories: HashMap<Id, u32>,
    pending: Vec<Id>,
    /// The formula in each column.
    columns: Vec<Id>,
    /// The scratch place of each convolution.
    interiors: HashMap<([u32; 2], Weights), u32>,
    sums: Vec<(Slot, Form)>,
    scratch: u32,
    /// Its convolutions' results are counted from the start of the scratch, until that is known.
    recurrence: Recurrence,
    depth: usize,
}

impl Recurrence {
    pub(crate) fn new(dynamics: &Dynamics) -> Option<Self> {
        let (graph, n) = (&mut dynamics.graph.clone(), dynamics.size[0]);
        if graph.parts(&[&dynamics.momenta[..], &dynamics.momentum_rates].concat()).len()
            > MAX_PARTS
        {
            return None;
        }
        let mut planner = Planner::default();
        for i in 0..n {
            planner.given(graph.variable(Variable::Speed(i)));
        }
        let rates: Vec<u32> =
            dynamics.momentum_rates.iter().map(|&id| planner.column(id)).collect();
        let unit =
            |i: usize| (0..n).map(|j| if i == j { Id::ONE } else { Id::ZERO }).collect::<Vec<_>>();
        let inverse: Vec<Vec<Id>> =
            (0..n).map(|i| lagrange::solve(graph, &dynamics.factors, unit(i))).collect();
        let mut shortfalls = Vec::new();
        for i in 0..n {
            let (mut shortfall, minus) =
                (vec![(Id::ONE, Slot::Integral(rates[i]))], graph.number(-1.0));
            let known = planner.form(graph, dynamics.momenta[i], Part::Known)?;
            add(graph, &mut shortfall, minus, &known);
            // An integral takes its slope's place, so it can have no factor of its own.
            shortfalls.push(if inverse[i] == unit(i) {
                shortfall
            } else {
                planner.shortened(shortfall, 0)
            });
        }
        for i in 0..n {
            let mut form = Vec::new();
            inverse[i]
                .iter()
                .zip(&shortfalls)
                .for_each(|(&factor, it)| add(graph, &mut form, factor, it));
            planner.sums.push((Slot::Column(i as u32), form));
        }
        for i in 0..n {
            let rate = planner.form(graph, dynamics.momentum_rates[i], Part::Whole)?;
            planner.sums.push((Slot::Column(rates[i]), rate));
        }
        while let Some(id) = planner.pending.pop() {
            // A formula that does not move has a column too, if it is an angle's rate.
            match graph.depends(id, on::MOTION) {
                true => planner.form(graph, id, Part::Whole)?,
                false => planner.keep(id, Vec::new()),
            };
        }
        planner.gather_products();
        Some(planner.finish(graph, dynamics.size))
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
    /// Turns x·a + x·b + … within a sum into one convolution, of x with a new column a + b + ….
    /// Any central force has such terms.
    fn gather_products(&mut self) {
        let mut uses = HashMap::<Slot, usize>::new();
        self.sums
            .iter()
            .flat_map(|it| &it.1)
            .for_each(|term| *uses.entry(term.1).or_default() += 1);
        let products = &self.recurrence.products;
        let mut loose: HashMap<Slot, Convolution> =
            products.iter().map(|&it| (Slot::Scratch(it.result), it)).collect();
        loose.retain(|slot, _| uses.get(slot) == Some(&1));
        let (mut gathered, mut spent) = (Vec::<(Slot, Form)>::new(), HashSet::new());
        for index in 0..self.sums.len() {
            let operands = self.sums[index]
                .1
                .iter()
                .filter_map(|it| loose.get(&it.1))
                .flat_map(|it| [it.a, it.b]);
            for a in operands.collect::<Vec<_>>() {
                let partner = |slot: &Slot| {
                    loose.get(slot).filter(|it| it.a == a || it.b == a).map(|it| it.a ^ it.b ^ a)
                };
                let terms = &self.sums[index].1;
                let form: Form = terms
                    .iter()
                    .filter_map(|it| Some((it.0, Slot::Column(partner(&it.1)?))))
                    .collect();
                if form.len() < 3 {
                    continue;
                }
                spent.extend(
                    self.sums[index].1.extract_if(.., |it| partner(&it.1).is_some()).map(|it| it.1),
                );
                let b = match gathered.iter().find(|it| it.1 == form) {
                    Some(&(Slot::Column(column), _)) => column,
                    // An interior has no use for order zero.
                    _ => {
                        let column = self.column(Id::ZERO);
                        gathered.push((Slot::Column(column), form));
                        column
                    }
                };
                let result = self.scratch();
                self.recurrence.products.push(Convolution { a, b, result });
                self.sums[index].1.push((Id::ONE, Slot::Scratch(result)));
            }
        }
        self.recurrence.products.retain(|it| !spent.contains(&Slot::Scratch(it.result)));
        self.sums.extend(gathered);
    }

    fn finish(self, graph: &Graph, size: [usize; 2]) -> Recurrence {
        let (mut recurrence, columns) = (self.recurrence, self.columns.len() as u32);
        let Recurrence { products, squares, weighted, .. } = &mut recurrence;
        products.extend((products.len() % 2 == 1).then(|| products[0]));
        let weighted = weighted.iter_mut().map(|it| &mut it.0);
        products.iter_mut().chain(squares).chain(weighted).for_each(|it| it.result += 2 * columns);
        let place = |slot: Slot| match slot {
            Slot::Integral(column) => column,
            Slot::Column(column) => columns + column,
            Slot::Scratch(index) => 2 * columns + index,
        };
        // The first slope is the integrals', which is another at each order.
        let (mut slopes, mut known) = (vec![Id::ZERO], HashMap::new());
        let mut term = |(slope, slot): (Id, Slot)| match slot {
            Slot::Integral(_) => [0, place(slot)],
            _ => {
                let add = || {
                    slopes.push(slope);
                    slopes.len() as u32 - 1
                };
                [*known.entry(slope).or_insert_with(add), place(slot)]
            }
        };
        let sums = self
            .sums
            .into_iter()
            .map(|(result, form)| (place(result), form.into_iter().map(&mut term).collect()))
            .collect();
        Recurrence {
            tape: Arc::new(Tape::new(graph, &[&self.columns[..], &slopes].concat(), size)),
            columns: columns as usize,
            window: place(Slot::Scratch(self.scratch)) as usize,
            slopes: slopes.len(),
            sums,
            ..recurrence
        }
    }

    fn column(&mut self, id: Id) -> u32 {
        self.columns.push(id);
        self.columns.len() as u32 - 1
    }

    /// A column for a formula whose terms are not a sum.
    fn given(&mut self, id: Id) -> u32 {
        let column = self.kept(id);
        self.forms.insert((id, Part::Whole), vec![(Id::ONE, Slot::Column(column))]);
        column
    }

    fn scratch(&mut self) -> u32 {
        self.scratch += 1;
        self.scratch - 1
    }

    /// The same form, worked out here and now if it has more than `longest` terms.
    fn shortened(&mut self, form: Form, longest: usize) -> Form {
        if form.len() <= longest {
            return form;
        }
        let slot = Slot::Scratch(self.scratch());
        self.sums.push((slot, form));
        vec![(Id::ONE, slot)]
    }

    /// A constant and a kept series whose product has a formula's terms above order zero.
    fn history(&mut self, graph: &mut Graph, mut id: Id) -> (Id, u32) {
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
        (factor, self.kept(id))
    }

    /// The column that keeps a formula's terms.
    fn kept(&mut self, id: Id) -> u32 {
        if !self.histories.contains_key(&id) {
            let column = self.column(id);
            self.histories.insert(id, column);
            match self.forms.get(&(id, Part::Whole)).cloned() {
                Some(form) => _ = self.keep(id, form),
                None => self.pending.push(id),
            }
        }
        self.histories[&id]
    }

    /// Notes a formula's whole form, and writes its terms down if they are to be kept.
    fn keep(&mut self, id: Id, form: Form) -> Form {
        let form = match self.histories.get(&id) {
            Some(&column) => {
                self.sums.push((Slot::Column(column), form));
                vec![(Id::ONE, Slot::Column(column))]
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
            Node::Variable(Variable::Time) => {
                self.recurrence.time = Some(self.given(id));
                return self.form(graph, id, part);
            }
            Node::Variable(Variable::Position(index)) => {
                let column = Slot::Column(self.given(id));
                self.sums.push((column, vec![(Id::ONE, Slot::Integral(index as u32))]));
                return self.form(graph, id, part);
            }
            _ => return Some(Vec::new()),
        };
        if matches!(op, Op::Sin | Op::Cos) && !graph.depends(a, on::SPEED) {
            // From sin′ = cos·a′ and cos′ = −sin·a′.
            let rate = self.kept(lagrange::coasting_rates(graph, &[a])[0]);
            let [sine, cosine] = [Op::Sin, Op::Cos].map(|op| self.given(graph.call(op, a)));
            self.recurrence.rotations.push([rate, sine, cosine]);
            return self.form(graph, id, part);
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return None;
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

    /// What the lower orders add to the term of z, an operation on a and b.
    fn interior(&mut self, graph: &mut Graph, z: Id, op: Op, [a, b]: [Id; 2]) -> Option<Form> {
        let moves = [a, b].map(|it| graph.depends(it, on::MOTION));
        let linear = |gain: f64, bias: f64| Some([gain, bias].map(f64::to_bits));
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
                (graph.div(Id::ONE, a), [a, z], linear(graph.as_number(b)? + 1.0, -1.0))
            }
            // From z′ = slope·a′.
            _ => (Id::ONE, [a, graph.partial(z, false)], linear(1.0, 0.0)),
        };
        let [(first, left), (second, right)] = operands.map(|operand| self.history(graph, operand));
        let [a, b] =
            if weights.is_none() { [left.min(right), left.max(right)] } else { [left, right] };
        if !self.interiors.contains_key(&([a, b], weights)) {
            let convolution = Convolution { a, b, result: self.scratch() };
            self.interiors.insert(([a, b], weights), convolution.result);
            match weights {
                None if a == b => self.recurrence.squares.push(convolution),
                None => self.recurrence.products.push(convolution),
                Some(bits) => {
                    self.recurrence.weighted.push((convolution, bits.map(f64::from_bits)))
                }
            }
        }
        let scale = graph.mul(first, second);
        Some(vec![(graph.mul(factor, scale), Slot::Scratch(self.interiors[&([a, b], weights)]))])
    }
}
