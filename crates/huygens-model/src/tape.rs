//! Formulas as a flat list of instructions, which is run on one number or on a few lanes at once.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use huygens::integrate::Number;
use huygens::internal::{Lanewise, Rate, Variables};
use smallvec::SmallVec;

use crate::Layout;
use crate::graph::{Graph, Id, Node, Op, Variable, on};
use crate::lanes::Lanes;

/// For a small model, an event then takes no allocation.
pub type Numbers = SmallVec<[f64; 24]>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Code {
    Add,
    Sub,
    Mul,
    Div,
    Neg,
    /// The sine, and in the next register the cosine.
    SinCos,
    /// The square root, to this power; and whether that is an [`Op::Root`].
    Halves(i8, bool),
    Other(Op),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub code: Code,
    pub result: u32,
    pub operands: [u32; 2],
}

/// The registers begin with the inputs of its [`Layout`].
#[derive(Debug, Default)]
pub struct Tape {
    /// What changes with the parameters and the branches alone; the functions of the motion, with all
    /// that they need; and the arithmetic that is left.
    pub(crate) stages: [Vec<Instruction>; 3],
    /// What the registers start with.
    pub(crate) numbers: Vec<f64>,
    /// The register of each output.
    pub(crate) outputs: Vec<u32>,
    layout: Layout,
}

impl Tape {
    pub(crate) fn new(graph: &Graph, outputs: &[Id], layout: Layout) -> Arc<Self> {
        let mut numbers = vec![0.0; layout.inputs()];
        let mut stages: [Vec<Instruction>; 3] = Default::default();
        let parts = graph.parts(outputs);
        let mut registers = vec![0; parts.last().map_or(0, |id| id.index() + 1)];
        let is_function = |&id: &Id| matches!(graph.node(id), Node::Apply(op, ..) if !matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Neg));
        let early = graph.parts(&Vec::from_iter(parts.iter().copied().filter(is_function)));
        let mut sines = HashMap::new();
        for id in parts {
            let next = numbers.len() as u32;
            registers[id.index()] = match graph.node(id) {
                Node::Number(bits) => {
                    numbers.push(f64::from_bits(bits));
                    next
                }
                Node::Variable(variable) => layout.place(variable) as u32,
                Node::Apply(op, a, b) => {
                    let code = Code::of(op, graph.as_number(b));
                    let is_pair = matches!(code, Code::SinCos);
                    let result = if is_pair { *sines.entry(a).or_insert(next) } else { next };
                    if result == next {
                        let stage = usize::from(graph.depends(id, on::MOTION))
                            * (1 + usize::from(early.binary_search(&id).is_err()));
                        let operands = [a, b].map(|it| registers[it.index()]);
                        stages[stage].push(Instruction { code, result, operands });
                        numbers.resize(numbers.len() + 1 + usize::from(is_pair), 0.0);
                    }
                    result + u32::from(op == Op::Cos)
                }
            };
        }
        let outputs = outputs.iter().map(|id| registers[id.index()]).collect();
        Arc::new(Self { stages, numbers, outputs, layout })
    }

    /// Some formulas, then their slopes along the state, some parameters and the time.
    pub(crate) fn with_slopes(
        mut graph: Graph,
        formulas: &[Id],
        layout: Layout,
        parameters: &[usize],
    ) -> Arc<Self> {
        let state = (0..layout.state()).map(|index| layout.variable(index));
        let parameters = parameters.iter().map(|&index| Variable::Parameter(index));
        let mut outputs = formulas.to_vec();
        for variable in state.chain(parameters).chain([Variable::Time]) {
            outputs.extend(graph.slopes(formulas, variable));
        }
        Self::new(&graph, &outputs, layout)
    }

    /// How many instructions a change of state runs.
    pub fn cost(&self) -> usize {
        self.stages[1].len() + self.stages[2].len()
    }

    /// Works out the registers of some stages.
    #[inline(always)]
    pub(crate) fn run<const W: usize>(&self, registers: &mut [[f64; W]], stages: Range<usize>) {
        for stage in &self.stages[stages] {
            for &Instruction { code, result, operands } in stage {
                let (a, b) = (registers[operands[0] as usize], registers[operands[1] as usize]);
                let (a, b, result) = (Lanes(a), Lanes(b), result as usize);
                registers[result] = match code {
                    Code::Add => a + b,
                    Code::Sub => a - b,
                    Code::Mul => a * b,
                    Code::Div => a / b,
                    Code::Neg => -a,
                    Code::SinCos => {
                        let (sine, cosine) = a.sin_cos();
                        registers[result + 1] = cosine.0;
                        sine
                    }
                    Code::Halves(halves, is_root) => {
                        let mut power = a.sqrt();
                        for _ in 0..halves.abs() / 2 {
                            power = power * a;
                        }
                        let power = if halves < 0 { Lanes::splat(1.0) / power } else { power };
                        let least =
                            Lanes::splat(if is_root { Op::LEAST_BASE.next_down() } else { -1.0 });
                        a.abs().at_most(least, Lanes::splat(0.0), power)
                    }
                    Code::Other(op) => op.apply(a, b),
                }
                .0;
            }
        }
    }

    /// The outputs for some `inputs`, which are the first registers.
    pub(crate) fn evaluate(&self, inputs: &[f64]) -> Numbers {
        let mut registers = SmallVec::<[f64; 128]>::from_slice(&self.numbers);
        registers[..inputs.len()].copy_from_slice(inputs);
        self.run_one(&mut registers, true);
        self.outputs.iter().map(|&register| registers[register as usize]).collect()
    }

    fn run_one(&self, registers: &mut [f64], is_stale: bool) {
        self.run::<1>(registers.as_chunks_mut().0, usize::from(!is_stale)..3);
    }
}

impl Code {
    fn of(op: Op, number: Option<f64>) -> Self {
        match (op, number.map(|power| 2.0 * power)) {
            (Op::Add, _) => Self::Add,
            (Op::Sub, _) => Self::Sub,
            (Op::Mul, _) => Self::Mul,
            (Op::Div, _) => Self::Div,
            (Op::Neg, _) => Self::Neg,
            (Op::Sin | Op::Cos, _) => Self::SinCos,
            (Op::Pow | Op::Root, Some(n)) if n.abs() < 16.0 && n.abs() % 2.0 == 1.0 => {
                Self::Halves(n as i8, op == Op::Root)
            }
            _ => Self::Other(op),
        }
    }
}

/// A tape with its registers.
#[derive(Clone, Debug)]
pub struct Machine {
    tape: Arc<Tape>,
    registers: Vec<f64>,
    /// Whether a parameter has changed since it was last run.
    is_stale: bool,
}

impl Machine {
    pub fn new(tape: &Arc<Tape>, parameters: &[f64]) -> Self {
        let mut machine =
            Self { tape: tape.clone(), registers: tape.numbers.clone(), is_stale: true };
        machine.set_parameters(parameters);
        machine
    }

    pub fn set_parameters(&mut self, parameters: &[f64]) {
        let own = &mut self.registers[self.tape.layout.place(Variable::Parameter(0))..];
        self.is_stale |= own[..parameters.len()] != *parameters;
        own[..parameters.len()].copy_from_slice(parameters);
    }

    /// Works out the outputs for the state with which `state` begins.
    pub fn run(&mut self, t: f64, state: &[f64]) {
        let size = self.tape.layout.state();
        self.registers[0] = t;
        self.registers[1..=size].copy_from_slice(&state[..size]);
        self.tape.run_one(&mut self.registers, std::mem::take(&mut self.is_stale));
    }

    #[inline]
    pub fn output(&self, index: usize) -> f64 {
        self.registers[self.tape.outputs[index] as usize]
    }

    pub fn outputs(&self) -> impl Iterator<Item = f64> {
        (0..self.tape.outputs.len()).map(|index| self.output(index))
    }
}

/// The equation of a tape whose outputs are the rates of the flows.
impl<S: Variables> Rate<S> for Machine {
    fn rate(&mut self, t: f64, state: &S, rate: &mut S) {
        let (state, rate, n) = (state.as_ref(), rate.as_mut(), self.tape.layout.coordinates);
        self.run(t, state);
        rate[..n].copy_from_slice(&state[n..2 * n]);
        rate[n..].iter_mut().zip(self.outputs()).for_each(|(rate, output)| *rate = output);
    }
}
