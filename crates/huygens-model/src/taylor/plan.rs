//! Planning a model's recurrence.

use std::collections::HashMap;

use super::Recurrence;
use super::terms::{Form, Order, Slot, add};
use crate::graph::{Graph, Id, Node, Op, Variable, on};
use crate::{Layout, lagrange};

/// A longer sum is worked out once, rather than written into each that uses it.
const LONGEST_SUM: usize = 3;

/// Equations to expand.
pub struct Problem {
    pub layout: Layout,
    /// The flows, in the order of their columns.
    pub flows: Vec<Variable>,
    /// Each coordinate, and its speed.
    pub integrals: Vec<[Variable; 2]>,
    pub stages: Vec<Stage>,
    /// Formulas whose series are wanted too.
    pub watched: Vec<Id>,
}

/// Flows that are solved for together, from momenta that hold no flow of a later stage.
pub struct Stage {
    pub unknowns: Vec<Variable>,
    pub momenta: Vec<Id>,
    pub rates: Vec<Id>,
    /// The L·D·Lᵀ factors of the momenta's slopes; none if the momenta are the unknowns.
    pub factors: Option<Vec<Id>>,
}

/// How far a step may move a function's argument, if the function is not to hide from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Band {
    /// A denominator or the base of a root, which must not come near to zero.
    Pole,
    /// An exponent.
    Growth,
    /// The argument of `tanh`, which is flat from 19 on.
    Plateau,
    /// The base of this whole power.
    Wall(f64),
}

/// Which of a formula's terms is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Whole,
    /// What it would be if the stage's unknowns had no term of that order, as they are yet to be found.
    Known,
}

struct Planner<'a> {
    graph: &'a mut Graph,
    order: Order,
    forms: HashMap<(Id, Part), Form>,
    /// Formulas whose every order is kept, and those of them that are yet to be worked out.
    histories: HashMap<Id, u32>,
    pending: Vec<Id>,
    /// For a column, one with its terms times their orders.
    weighted: HashMap<u32, u32>,
    /// Columns that are worked out after all the rest, each with its formula.
    last: Vec<(u32, Id)>,
    bands: Vec<(Id, Band)>,
}

impl Problem {
    /// The recurrence; the column of each watched formula; and the bands, with their columns, that
    /// its functions need beside the `walls`.
    pub fn plan(
        self,
        graph: &mut Graph,
        walls: &[(Id, Band)],
    ) -> (Recurrence, Vec<usize>, Vec<(usize, Band)>) {
        let (order, forms, histories, pending, weighted, last) = Default::default();
        let mut planner = Planner {
            graph,
            order,
            forms,
            histories,
            pending,
            weighted,
            last,
            bands: walls.into(),
        };
        for &flow in &self.flows {
            let id = planner.graph.variable(flow);
            planner.given(id);
        }
        for pair in self.integrals {
            let [position, speed] = pair.map(|it| planner.graph.variable(it));
            planner.integral(position, speed);
        }
        let time = planner.graph.variable(Variable::Time);
        planner.integral(time, Id::ONE);
        self.stages.iter().for_each(|stage| planner.solve(stage));
        let watched: Vec<u32> = self.watched.iter().map(|&id| planner.kept(id)).collect();
        let mut bands = Vec::new();
        while !planner.pending.is_empty() || bands.len() < planner.bands.len() {
            while let Some(&(id, band)) = planner.bands.get(bands.len()) {
                bands.push((planner.kept(id) as usize, band));
            }
            let pending = std::mem::take(&mut planner.pending);
            planner.plan(&pending, &[]);
        }
        let Planner { graph, mut order, last, histories, .. } = planner;
        for (column, id) in last {
            order
                .sums
                .push((Slot::Column(column), vec![(Id::ONE, Slot::TimesOrder(histories[&id]))]));
        }
        let flows = (Recurrence::FLOWS..).take(self.flows.len()).chain(bands.iter().map(|it| it.0));
        let recurrence =
            order.finish(graph, self.layout, flows.map(|it| it as u32).chain(watched.clone()));
        (recurrence, watched.into_iter().map(|it| it as usize).collect(), bands)
    }
}

impl Planner<'_> {
    fn moves(&self, id: Id) -> bool {
        self.graph.depends(id, on::MOTION)
    }

    /// A column for a formula whose terms do not come from its operands'.
    fn given(&mut self, id: Id) -> u32 {
        let column = self.kept(id);
        self.forms.insert((id, Part::Whole), vec![(Id::ONE, Slot::Column(column))]);
        column
    }

    /// Gives a formula the terms of the integral of its `rate`.
    fn integral(&mut self, id: Id, rate: Id) {
        let [column, rate] = [self.given(id), self.kept(rate)];
        self.order.sums.push((Slot::Column(column), vec![(Id::ONE, Slot::Integral(rate))]));
    }

    /// Finds a stage's unknowns from what their momenta lack.
    fn solve(&mut self, Stage { unknowns, momenta, rates, factors }: &Stage) {
        let unknowns: Vec<Id> = unknowns.iter().map(|&it| self.graph.variable(it)).collect();
        self.forms.retain(|key, _| key.1 == Part::Whole);
        self.plan(momenta, &unknowns);
        let n = unknowns.len();
        let unit =
            |i: usize| (0..n).map(|j| if i == j { Id::ONE } else { Id::ZERO }).collect::<Vec<_>>();
        let mut row =
            |i| factors.as_ref().map_or(unit(i), |it| lagrange::solve(self.graph, it, unit(i)));
        let inverse: Vec<Vec<Id>> = (0..n).map(&mut row).collect();
        let (mut shortfalls, minus) = (Vec::new(), self.graph.number(-1.0));
        for i in 0..n {
            let mut shortfall = vec![(Id::ONE, Slot::Integral(self.kept(rates[i])))];
            let known = self.form(momenta[i], Part::Known);
            add(self.graph, &mut shortfall, minus, &known);
            let is_alone = inverse[i] == unit(i);
            shortfalls.push(if is_alone { shortfall } else { self.order.shortened(shortfall, 0) });
        }
        for i in 0..n {
            let mut form = Vec::new();
            inverse[i]
                .iter()
                .zip(&shortfalls)
                .for_each(|(&factor, it)| add(self.graph, &mut form, factor, it));
            self.order.sums.push((Slot::Column(self.histories[&unknowns[i]]), form));
        }
    }

    /// A planned formula's term. It has a known part only if it holds an unknown.
    fn form(&self, id: Id, part: Part) -> Form {
        let form = self.forms.get(&(id, part)).or_else(|| self.forms.get(&(id, Part::Whole)));
        form.cloned().unwrap_or_default()
    }

    /// Plans all that some formulas' terms need, from the leaves up.
    fn plan(&mut self, roots: &[Id], unknowns: &[Id]) {
        self.forms.extend(unknowns.iter().map(|&id| ((id, Part::Known), Vec::new())));
        for id in self.graph.parts(roots) {
            let Node::Apply(op, a, b) = self.graph.node(id) else {
                if !self.moves(id) && self.histories.contains_key(&id) {
                    self.keep(id, Vec::new());
                }
                continue;
            };
            let is_open = !unknowns.is_empty()
                && [a, b].iter().any(|&it| self.forms.contains_key(&(it, Part::Known)));
            let part = if is_open { Part::Known } else { Part::Whole };
            if self.forms.contains_key(&(id, part)) || self.rotation(op, a) {
                continue;
            }
            let mut form = if self.moves(id) { self.interior(id, op, [a, b]) } else { Vec::new() };
            for (operand, second) in [(a, false), (b, true)] {
                if self.moves(operand) && (op.is_binary() || !second) {
                    let (slope, terms) = (self.graph.partial(id, second), self.form(operand, part));
                    add(self.graph, &mut form, slope, &terms);
                }
            }
            if is_open {
                let form = self.order.shortened(form, LONGEST_SUM);
                self.forms.insert((id, part), form);
            } else {
                self.keep(id, form);
            }
        }
    }

    /// Plans the sine and the cosine of an angle that is linear in the coordinates and the time,
    /// from sin′ = cos·a′ and cos′ = −sin·a′. Says whether the operation is one of those.
    fn rotation(&mut self, op: Op, angle: Id) -> bool {
        if !(matches!(op, Op::Sin | Op::Cos) && self.moves(angle))
            || self.graph.depends(angle, on::SPEED | on::INTERNAL)
        {
            return false;
        }
        let rate = lagrange::coasting_rates(self.graph, &[angle], &[])[0];
        if self.graph.depends(rate, on::POSITION | on::TIME) {
            return false;
        }
        let [sine, cosine] = [Op::Sin, Op::Cos].map(|op| self.graph.call(op, angle));
        let [rise, fall] = [cosine, sine].map(|it| self.graph.mul(rate, it));
        let fall = self.graph.neg(fall);
        self.given(cosine);
        self.integral(sine, rise);
        self.integral(cosine, fall);
        true
    }

    /// The column that keeps a formula's terms.
    fn kept(&mut self, id: Id) -> u32 {
        if !self.histories.contains_key(&id) {
            self.histories.insert(id, self.order.column(id));
            match self.forms.remove(&(id, Part::Whole)) {
                Some(form) => self.keep(id, form),
                None => self.pending.push(id),
            }
        }
        self.histories[&id]
    }

    /// Notes a formula's whole form, and writes its terms down if they are to be kept.
    fn keep(&mut self, id: Id, form: Form) {
        if self.forms.contains_key(&(id, Part::Whole)) {
            return;
        }
        let form = match self.histories.get(&id) {
            Some(&column) => {
                let is_constant = form.is_empty();
                self.order.sums.push((Slot::Column(column), form));
                if is_constant { Vec::new() } else { vec![(Id::ONE, Slot::Column(column))] }
            }
            None => self.order.shortened(form, LONGEST_SUM),
        };
        self.forms.insert((id, Part::Whole), form);
    }

    /// A constant, and a formula whose multiple has the terms of `id` above order zero. So x − 1,
    /// x + 1 and 2·x share one series, and their squares one convolution.
    fn core(&mut self, mut id: Id) -> (Id, Id) {
        let mut factor = Id::ONE;
        while let Node::Apply(op @ (Op::Neg | Op::Add | Op::Sub | Op::Mul | Op::Div), a, b) =
            self.graph.node(id)
        {
            let second = match [a, b].map(|it| self.moves(it)) {
                [true, false] => false,
                [false, true] if op != Op::Div => true,
                _ if op == Op::Neg => false,
                _ => break,
            };
            let slope = self.graph.partial(id, second);
            (factor, id) = (self.graph.mul(factor, slope), if second { b } else { a });
        }
        (factor, id)
    }

    /// factor·Σ aⱼ·bₖ₋ⱼ; or if it `is_weighted`, with each of those times j/k.
    fn convolve(&mut self, factor: Id, operands: [Id; 2], is_weighted: bool) -> Form {
        if !operands.iter().all(|&it| self.moves(it)) {
            return Vec::new();
        }
        let [(first, a), (second, b)] = operands.map(|it| self.core(it));
        let (scale, mut columns) = (self.graph.mul(first, second), [a, b].map(|it| self.kept(it)));
        if is_weighted {
            columns[0] = *self.weighted.entry(columns[0]).or_insert_with(|| {
                self.last.push((self.order.column(Id::ZERO), a));
                self.last[self.last.len() - 1].0
            });
        }
        let sum = self.order.convolution(columns);
        let slot = match is_weighted {
            true => self.order.shortened(vec![(Id::ONE, Slot::OverOrder(sum))], 0)[0].1,
            false => Slot::Scratch(sum),
        };
        vec![(self.graph.mul(factor, scale), slot)]
    }

    fn watch(&mut self, id: Id, band: Band) {
        if self.moves(id) && !self.bands.contains(&(id, band)) {
            self.bands.push((id, band));
        }
    }

    /// What the lower orders add to the term of z, an operation on a and b.
    fn interior(&mut self, z: Id, op: Op, [a, b]: [Id; 2]) -> Form {
        match op {
            Op::Add | Op::Sub | Op::Neg => Vec::new(),
            Op::Mul => self.convolve(Id::ONE, [a, b], false),
            // From z·b = a.
            Op::Div => {
                self.watch(b, Band::Pole);
                let minus = self.graph.number(-1.0);
                let factor = self.graph.div(minus, b);
                self.convolve(factor, [b, z], false)
            }
            // From a·z′ = b·a′·z.
            Op::Pow | Op::Root => {
                self.watch(a, Band::Pole);
                let minus = self.graph.number(-1.0);
                let inverse = if op == Op::Root {
                    self.graph.apply(op, a, minus)
                } else {
                    self.graph.div(Id::ONE, a)
                };
                let gain = self.graph.add(b, Id::ONE);
                let [gain, bias] = [gain, minus].map(|it| self.graph.mul(it, inverse));
                [self.convolve(gain, [a, z], true), self.convolve(bias, [a, z], false)].concat()
            }
            // From z′ = slope·a′.
            _ => {
                let [minus, cosine] = [Op::Neg, Op::Cos].map(|op| self.graph.call(op, a));
                match op {
                    Op::Exp => self.watch(a, Band::Growth),
                    Op::Sinh | Op::Cosh | Op::Sech | Op::Logistic => {
                        [a, minus].into_iter().for_each(|it| self.watch(it, Band::Growth));
                    }
                    Op::Tanh => self.watch(a, Band::Plateau),
                    Op::Tan => self.watch(cosine, Band::Pole),
                    _ => {}
                }
                let mut form = Vec::new();
                for (operand, second) in
                    [(a, false), (b, true)].into_iter().take(1 + usize::from(op.is_binary()))
                {
                    let slope = self.graph.partial(z, second);
                    form.extend(self.convolve(Id::ONE, [operand, slope], true));
                }
                form
            }
        }
    }
}
