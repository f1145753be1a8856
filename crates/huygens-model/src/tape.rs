//! Formulas as a flat list of instructions, which is run on one number or on many lanes at once.

use std::collections::HashMap;
use std::sync::Arc;

use huygens::internal::Lanewise;
use huygens::internal::dop853::{Rate, Variables};

use crate::graph::{Graph, Id, Node, Op, Variable, on};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Code {
    Add,
    Sub,
    Mul,
    /// The sine, and in the next register the cosine.
    SinCos,
    /// The square root, to this power.
    Root(i8),
    Other(Op),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Instruction {
    code: Code,
    result: u32,
    operands: [u32; 2],
}

/// The registers begin with the time, the state, a tangent to it, and the parameters.
#[derive(Debug, Default)]
pub struct Tape {
    /// What changes with the parameters alone, with the state, and with the tangent.
    stages: [Vec<Instruction>; 3],
    /// What the registers start with.
    numbers: Vec<f64>,
    outputs: Vec<u32>,
    coordinates: usize,
}

impl Tape {
    pub(crate) fn new(
        graph: &Graph,
        outputs: &[Id],
        [coordinates, parameters]: [usize; 2],
    ) -> Self {
        let mut numbers = vec![0.0; 1 + 4 * coordinates + parameters];
        let mut stages: [Vec<Instruction>; 3] = Default::default();
        let (mut registers, mut sines) = (HashMap::<Id, u32>::new(), HashMap::new());
        for id in graph.parts(outputs) {
            let next = numbers.len() as u32;
            let register = match graph.node(id) {
                Node::Number(bits) => {
                    numbers.push(f64::from_bits(bits));
                    next
                }
                Node::Variable(variable) => Self::place(variable, coordinates) as u32,
                Node::Apply(op, a, b) => {
                    let halves = graph.as_number(b).map(|power| 2.0 * power);
                    let (code, width) = match (op, halves) {
                        (Op::Add, _) => (Code::Add, 1),
                        (Op::Sub, _) => (Code::Sub, 1),
                        (Op::Mul, _) => (Code::Mul, 1),
                        (Op::Sin | Op::Cos, _) => (Code::SinCos, 2),
                        (Op::Pow, Some(n)) if n.abs() < 16.0 && n.abs() % 2.0 == 1.0 => {
                            (Code::Root(n as i8), 1)
                        }
                        _ => (Code::Other(op), 1),
                    };
                    let result = if width == 2 { *sines.entry(a).or_insert(next) } else { next };
                    if result == next {
                        let stage = if graph.depends(id, on::TANGENT) {
                            2
                        } else {
                            usize::from(graph.depends(id, on::MOTION))
                        };
                        let operands = [registers[&a], registers[&b]];
                        stages[stage].push(Instruction { code, result, operands });
                        numbers.resize(numbers.len() + width, 0.0);
                    }
                    result + u32::from(op == Op::Cos)
                }
            };
            registers.insert(id, register);
        }
        Self {
            stages,
            numbers,
            outputs: outputs.iter().map(|id| registers[id]).collect(),
            coordinates,
        }
    }

    /// Some formulas, then their slopes along the state, some parameters and the time.
    pub(crate) fn with_slopes(
        mut graph: Graph,
        formulas: &[Id],
        size: [usize; 2],
        parameters: &[usize],
    ) -> Arc<Self> {
        let state = (0..size[0]).map(Variable::Position).chain((0..size[0]).map(Variable::Speed));
        let parameters = parameters.iter().map(|&index| Variable::Parameter(index));
        let mut outputs = formulas.to_vec();
        for variable in state.chain(parameters).chain([Variable::Time]) {
            outputs.extend(graph.slopes(formulas, variable));
        }
        Arc::new(Self::new(&graph, &outputs, size))
    }

    fn place(variable: Variable, coordinates: usize) -> usize {
        match variable {
            Variable::Time => 0,
            Variable::Position(index) => 1 + index,
            Variable::Speed(index) => 1 + coordinates + index,
            Variable::Tangent(index) => 1 + 2 * coordinates + index,
            Variable::Parameter(index) => 1 + 4 * coordinates + index,
        }
    }

    /// Whether the two differ only in their numbers, so that one machine can run both.
    pub fn has_instructions_of(&self, other: &Self) -> bool {
        (&self.stages, &self.outputs, self.numbers.len())
            == (&other.stages, &other.outputs, other.numbers.len())
    }

    /// How many instructions a change of state runs.
    pub fn cost(&self) -> usize {
        self.stages[1].len() + self.stages[2].len()
    }
}

/// A tape with its registers.
#[derive(Clone, Debug)]
pub struct Machine<N> {
    tape: Arc<Tape>,
    registers: Vec<N>,
    /// Whether a parameter may have changed since it was last run.
    is_stale: bool,
}

impl<N: Lanewise> Machine<N> {
    /// A machine for numbers of the type of `like`, with these values in every lane.
    #[inline(always)]
    pub fn new(tape: &Arc<Tape>, like: N, parameters: &[f64]) -> Self {
        let mut registers = Vec::with_capacity(tape.numbers.len());
        for &number in &tape.numbers {
            registers.push(like.constant(number));
        }
        let mut machine = Self { tape: tape.clone(), registers, is_stale: true };
        machine.set_parameters(parameters);
        machine
    }

    /// A parameter, to be changed. One that was fixed when the tape was made has no effect.
    #[inline(always)]
    pub fn parameter(&mut self, index: usize) -> &mut N {
        self.is_stale = true;
        &mut self.registers[Tape::place(Variable::Parameter(index), self.tape.coordinates)]
    }

    pub fn tape(&self) -> &Arc<Tape> {
        &self.tape
    }

    /// Each register, to be changed, and what it starts with on a tape of the same instructions.
    pub fn numbers_of<'a>(&'a mut self, tape: &'a Tape) -> impl Iterator<Item = (&'a mut N, f64)> {
        self.is_stale = true;
        self.registers.iter_mut().zip(tape.numbers.iter().copied())
    }

    /// Gives every lane these parameters.
    #[inline(always)]
    pub fn set_parameters(&mut self, parameters: &[f64]) {
        for index in 0..parameters.len() {
            *self.parameter(index) = self.registers[0].constant(parameters[index]);
        }
    }

    /// Works out the outputs for the positions and speeds with which `state` begins.
    #[inline(always)]
    pub fn run(&mut self, t: N, state: &[N]) {
        self.registers[0] = t;
        let size = 2 * self.tape.coordinates;
        self.registers[1..=size].copy_from_slice(&state[..size]);
        for stage in usize::from(!std::mem::take(&mut self.is_stale))..2 {
            execute(&self.tape.stages[stage], &mut self.registers);
        }
    }

    #[inline(always)]
    pub fn output(&self, index: usize) -> N {
        self.registers[self.tape.outputs[index] as usize]
    }

    pub fn outputs(&self) -> impl Iterator<Item = N> {
        (0..self.tape.outputs.len()).map(|index| self.output(index))
    }
}

/// The equation of a tape whose outputs are the accelerations. If those of a tangent follow, the
/// state may be followed by any number of tangents.
impl<N: Lanewise, S: Variables<N>> Rate<N, S> for Machine<N> {
    #[inline(always)]
    fn rate(&mut self, t: N, state: &S, rate: &mut S) {
        let (state, rate, n) = (state.as_ref(), rate.as_mut(), self.tape.coordinates);
        self.run(t, state);
        let mut first = 0;
        while first < state.len() {
            if first > 0 {
                for index in 0..2 * n {
                    self.registers[1 + 2 * n + index] = state[first + index];
                }
                execute(&self.tape.stages[2], &mut self.registers);
            }
            for index in 0..n {
                rate[first + index] = state[first + n + index];
                rate[first + n + index] = self.output(first.min(n) + index);
            }
            first += 2 * n;
        }
    }
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn execute<N: Lanewise>(instructions: &[Instruction], registers: &mut [N]) {
    for &Instruction { code, result, operands: [a, b] } in instructions {
        let (a, b, result) = (a as usize, b as usize, result as usize);
        match code {
            Code::Add => registers[result] = registers[a] + registers[b],
            Code::Sub => registers[result] = registers[a] - registers[b],
            Code::Mul => registers[result] = registers[a] * registers[b],
            Code::SinCos => (registers[result], registers[result + 1]) = registers[a].sin_cos(),
            Code::Root(halves) => {
                let mut power = registers[a].sqrt();
                for _ in 0..halves.abs() / 2 {
                    power = power * registers[a];
                }
                registers[result] = if halves < 0 { power.constant(1.0) / power } else { power };
            }
            Code::Other(op) => registers[result] = op.apply(registers[a], registers[b]),
        }
    }
}
