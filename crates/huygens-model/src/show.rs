//! The equations of motion, for people to read.

use crate::graph::{Graph, Id, Node, Notation, Op, Printer, Simplifier, Variable, on};
use crate::{Definition, Quantity, Role, Surface};

/// A line is a row of these.
#[derive(Clone)]
enum Part {
    Formula(Id),
    /// A coordinate's acceleration, times this.
    Inertia(Id, usize),
    /// A variable's rate.
    Rate(usize),
    /// In text, and in TeX.
    Mark(&'static str, &'static str),
    Words(&'static str),
}

use Part::{Formula, Mark, Words};

const EQUALS: Part = Mark(" = ", " = ");

struct Writer<'a> {
    model: &'a Definition,
    graph: Graph,
    tidier: Simplifier,
}

impl Definition {
    /// An equation for each coordinate and variable, a line for each restraint and event, and then
    /// the definitions that they use. `symbol` may give a shorter name for a setting.
    pub fn equations<'a>(
        &'a self,
        notation: Notation,
        symbol: impl Fn(&'a Quantity) -> &'a str,
    ) -> Vec<String> {
        let mut writer =
            Writer { model: self, graph: self.graph.clone(), tidier: Simplifier::default() };
        writer.graph.lift_limit();
        let lines = writer.lines();
        let formula = |part: &Part| {
            if let Formula(id) | Part::Inertia(id, _) = *part { Some(id) } else { None }
        };
        let roots: Vec<Id> = lines.iter().flatten().filter_map(formula).collect();

        let is_taken = |name: &str| self.expanded.contains(name);
        let mut spare = (1..).map(|n| format!("λ{n}")).filter(|name| !is_taken(name));
        let force =
            |it: &Surface| it.name.clone().or_else(|| it.is_restraint().then(|| spare.next())?);
        let forces: Vec<String> =
            self.surfaces().iter().map(force).map(Option::unwrap_or_default).collect();
        // A tangent stands for the force of the surface with its number.
        let name = |variable| match variable {
            Variable::Position(index) | Variable::Speed(index) => {
                symbol(&self.coordinates[index].position)
            }
            Variable::Parameter(index) => symbol(&self.parameters[index]),
            Variable::Internal(index) => symbol(&self.variables[index]),
            Variable::Tangent(index) => &*forces[index],
            _ => "t",
        };
        let printer = Printer {
            graph: &writer.graph,
            notation,
            name: &name,
            lets: &self.lets,
            is_taken: &is_taken,
        };
        let (texts, definitions) = printer.print(&roots);
        let (mut texts, is_tex) = (texts.into_iter(), notation == Notation::Tex);
        let (times, minus, [open, close]) =
            if is_tex { (r"\,", "-", [r"\left(", r"\right)"]) } else { ("·", "−", ["(", ")"]) };
        let mut write = |part: &Part| match *part {
            Formula(_) => texts.next().unwrap_or_default(),
            Part::Inertia(id, index) => {
                let (text, acceleration) = (
                    texts.next().unwrap_or_default(),
                    printer.symbol(name(Variable::Position(index)), 2),
                );
                match writer.graph.node(id) {
                    _ if id == Id::ONE => acceleration,
                    Node::Apply(Op::Add | Op::Sub, ..) => {
                        format!("{open}{text}{close}{times}{acceleration}")
                    }
                    _ => format!("{text}{times}{acceleration}"),
                }
            }
            Part::Rate(index) => printer.symbol(name(Variable::Internal(index)), 1),
            Mark(text, tex) => if is_tex { tex } else { text }.into(),
            Words(words) if is_tex => format!(r"\text{{{words}}}"),
            Words(words) => words.into(),
        };
        let line = |parts: &Vec<Part>| {
            String::from_iter(parts.iter().map(&mut write))
                .replace(&format!("+ {minus}"), &format!("{minus} "))
        };
        lines.iter().map(line).chain(definitions).collect()
    }
}

impl Writer<'_> {
    fn lines(&mut self) -> Vec<Vec<Part>> {
        let model = self.model;
        let loads = self.straightened(&model.motion.loads);
        let mut lines: Vec<_> =
            loads.iter().enumerate().map(|(row, &load)| self.equation(row, load)).collect();
        let rates = model.motion.rates.iter().enumerate().filter(|it| *it.1 != Id::ZERO);
        lines.extend(rates.map(|(index, &rate)| vec![Part::Rate(index), EQUALS, Formula(rate)]));
        lines.extend(
            model
                .surfaces()
                .iter()
                .enumerate()
                .map(|(index, surface)| self.surface(index, surface)),
        );
        lines.extend(
            (loads != model.motion.loads)
                .then(|| vec![Words("while no spring is squashed to nothing")]),
        );
        lines
    }

    /// With each spring that lies along a line taken to stay the way round that it starts.
    fn straightened(&mut self, loads: &[Id]) -> Vec<Id> {
        let model = self.model;
        let [parameters, state] = [Vec::from_iter(&model.parameters), model.state().collect()]
            .map(|it| Vec::from_iter(it.iter().map(|it| it.value)));
        let mut signs = Vec::new();
        for [from, to] in model.links.iter().filter(|it| it.is_spring).map(|it| it.ends) {
            let offset = [0, 1, 2].map(|axis| self.graph.sub(to[axis], from[axis]));
            if let [axis] = Vec::from_iter((0..3).filter(|&axis| offset[axis] != Id::ZERO))[..] {
                let ends = model.evaluate(&[from[axis], to[axis]], &parameters, 0.0, &state);
                let opposite = self.graph.neg(offset[axis]);
                signs.extend([(offset[axis], ends[1] - ends[0]), (opposite, ends[0] - ends[1])]);
            }
        }
        self.graph.rewrite(loads, |graph, node| {
            let Node::Apply(Op::Sign, of, _) = node else { return None };
            signs.iter().find(|it| it.0 == of && it.1 != 0.0).map(|it| graph.number(it.1.signum()))
        })
    }

    /// It has its own coordinate's inertia first, then the others', then the load.
    fn equation(&mut self, row: usize, load: Id) -> Vec<Part> {
        let (motion, n) = (&self.model.motion, self.model.coordinates.len());
        let columns: Vec<usize> = [row]
            .into_iter()
            .chain((0..n).filter(|&it| it != row && motion.mass[row * n + it] != Id::ZERO))
            .collect();
        let mut ids: Vec<Id> =
            columns.iter().map(|column| motion.mass[row * n + column]).chain([load]).collect();
        let mut forces = Vec::new();
        for (index, surface) in motion.surfaces.iter().enumerate().filter(|it| it.1.is_restraint())
        {
            let along = if self.graph.depends(surface.function, on::SPEED) {
                Variable::Speed(row)
            } else {
                Variable::Position(row)
            };
            let (slope, force) = (
                self.graph.slopes(&[surface.function], along)[0],
                self.graph.variable(Variable::Tangent(index)),
            );
            forces.push(self.graph.mul(force, slope));
        }
        let forces = self.graph.sum(forces);
        if motion.energies.is_some() {
            ids[columns.len()] = self.graph.add(load, forces);
            ids = self.tidier.cancel(&mut self.graph, &ids, columns.len() == 1);
        } else {
            let forces = self.tidier.simplify(&mut self.graph, forces);
            ids[1] = self.graph.add(load, forces);
        }
        let terms = columns
            .iter()
            .zip(&ids)
            .filter(|it| *it.1 != Id::ZERO)
            .flat_map(|(&column, &id)| [Mark(" + ", " + "), Part::Inertia(id, column)]);
        terms.skip(1).chain([EQUALS, Formula(ids[columns.len()])]).collect()
    }

    fn surface(
        &mut self,
        index: usize,
        &Surface { function, ref role, .. }: &Surface,
    ) -> Vec<Part> {
        let (graph, layout) = (&mut self.graph, self.model.layout());
        let force = graph.variable(Variable::Tangent(index));
        let strictly = [Mark(" > ", " > "), Mark(" < ", " < ")];
        match *role {
            Role::Constraint => [
                compare(graph, function, [EQUALS, EQUALS]),
                vec![Words(", kept by "), Formula(force)],
            ]
            .concat(),
            Role::Limit { bounce } => {
                let at_least = Mark(" ≥ ", r" \ge ");
                let mut line = compare(graph, function, [at_least.clone(), Mark(" ≤ ", r" \le ")]);
                line.extend([
                    Words(", kept by "),
                    Formula(force),
                    at_least,
                    Formula(Id::ZERO),
                    Words(", with restitution "),
                    Formula(bounce),
                ]);
                line
            }
            Role::Friction { sliding, sticking } => {
                let [sign, size] =
                    [(Op::Sign, function), (Op::Abs, force)].map(|(op, id)| graph.call(op, id));
                let drag = graph.mul(sliding, sign);
                let drag = graph.neg(drag);
                vec![
                    Formula(force),
                    EQUALS,
                    Formula(drag),
                    Words(", or while it sticks "),
                    Formula(size),
                    Mark(" ≤ ", r" \le "),
                    Formula(sticking),
                ]
            }
            Role::When(ref trigger) => {
                let mut line =
                    [vec![Words("when ")], compare(graph, function, strictly.clone())].concat();
                for &condition in &trigger.conditions {
                    line.extend(
                        [vec![Words(" and ")], compare(graph, condition, strictly.clone())]
                            .concat(),
                    );
                }
                let set = |&(index, value): &(usize, Id)| {
                    vec![
                        Formula(graph.variable(layout.variable(index))),
                        Mark(" ← ", r" \leftarrow "),
                        Formula(value),
                    ]
                };
                let deeds = trigger
                    .assignments
                    .iter()
                    .map(set)
                    .chain(trigger.stops.then(|| vec![Words("stop")]));
                line.extend(deeds.enumerate().flat_map(|(place, deed)| {
                    [vec![Words(if place == 0 { ": " } else { ", " })], deed].concat()
                }));
                line
            }
            Role::Switch { .. } => Vec::new(),
        }
    }
}

/// That a function is positive, as two sides with what moves on the left.
fn compare(graph: &Graph, mut function: Id, [more, less]: [Part; 2]) -> Vec<Part> {
    // A rod's function is over twice its length.
    if let Node::Apply(Op::Div, above, below) = graph.node(function) {
        let factor =
            if let Node::Apply(Op::Mul, factor, _) = graph.node(below) { factor } else { below };
        let is_square = |id| matches!(graph.node(id), Node::Apply(Op::Sub, a, _) if graph.as_number(a).is_some() || matches!(graph.node(a), Node::Apply(Op::Mul, a, b) if a == b));
        if graph.as_number(factor).is_some_and(|it| it > 0.0) && is_square(above) {
            function = above;
        }
    }
    let (a, b) = match graph.node(function) {
        Node::Apply(Op::Sub, a, b) => (a, b),
        Node::Apply(Op::Neg, b, _) => (Id::ZERO, b),
        _ => (function, Id::ZERO),
    };
    if graph.depends(a, on::MOTION) {
        vec![Formula(a), more, Formula(b)]
    } else {
        vec![Formula(b), less, Formula(a)]
    }
}
