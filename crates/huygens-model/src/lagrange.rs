//! Equations of motion from energies.
//!
//! With L = T − V, each coordinate's momentum is p = ∂L/∂q′, and changes at p′ = ∂L/∂q + Q.
//! Written out, that is M·q″ = f, with M = ∂p/∂q′ and f = ∂L/∂q + Q − (∂p/∂q)·q′ − ∂p/∂t.

use crate::graph::{Graph, Id, Simplifier, Variable};
use crate::{Body, Surface};

pub struct Spring {
    pub ends: [[Id; 3]; 2],
    pub stiffness: Id,
    pub rest_length: Id,
}

/// What a model's lines add to its motion, beside its bodies.
#[derive(Default)]
pub struct Terms {
    pub gravity: Id,
    /// Kinetic and potential.
    pub energies: [Id; 2],
    pub springs: Vec<Spring>,
    /// Q.
    pub forces: Vec<Id>,
    /// The equations of motion, if they are given as they stand.
    pub accelerations: Option<Vec<Id>>,
    /// Of the internal variables.
    pub rates: Vec<Id>,
    pub surfaces: Vec<Surface>,
}

#[derive(Clone, Debug, Default)]
pub struct EquationsOfMotion {
    /// p.
    pub momenta: Vec<Id>,
    /// p′.
    pub momentum_rates: Vec<Id>,
    /// Q.
    pub forces: Vec<Id>,
    /// M, by rows.
    pub mass: Vec<Id>,
    /// f.
    pub loads: Vec<Id>,
    /// M = L·D·Lᵀ: D on the diagonal, and L below it.
    pub factors: Vec<Id>,
    /// Before any restraint acts.
    pub accelerations: Vec<Id>,
    /// Of the internal variables.
    pub rates: Vec<Id>,
    pub surfaces: Vec<Surface>,
    pub energies: Option<Energies>,
}

#[derive(Clone, Copy, Debug)]
pub struct Energies {
    pub kinetic: Id,
    pub potential: Id,
    /// Jacobi's integral p·q′ − L, which is kept if there is no Q, and L does not hold t.
    pub conserved: Id,
    pub lagrangian: Id,
}

impl EquationsOfMotion {
    pub fn derive(graph: &mut Graph, bodies: &[Body], terms: Terms) -> Self {
        let (n, rates, surfaces) = (terms.forces.len(), terms.rates, terms.surfaces);
        let speeds: Vec<Id> = (0..n).map(|i| graph.variable(Variable::Speed(i))).collect();
        if let Some(accelerations) = terms.accelerations {
            let mass: Vec<Id> =
                (0..n * n).map(|i| if i / n == i % n { Id::ONE } else { Id::ZERO }).collect();
            let [momentum_rates, loads] = [accelerations.clone(), accelerations.clone()];
            let (forces, factors) = (terms.forces, mass.clone());
            return Self {
                momenta: speeds,
                momentum_rates,
                forces,
                mass,
                loads,
                factors,
                accelerations,
                rates,
                surfaces,
                energies: None,
            };
        }

        // What comes from bodies is tidied. What the user wrote stays as written, since its form
        // may be what keeps its digits.
        let mut tidier = Simplifier::default();
        let [motion, height] = body_energies(graph, &mut tidier, bodies, terms.gravity, &rates);
        let [stored, pulling] = spring_energies(graph, &terms.springs);
        let [own_kinetic, own_potential] = terms.energies;
        let (of_bodies, own_pulling) =
            (graph.sub(motion, height), graph.add(own_potential, pulling));
        let written = graph.sub(own_kinetic, own_pulling);
        let tidied: Vec<Id> = rows(graph, of_bodies, n, &rates)
            .into_iter()
            .map(|id| tidier.simplify(graph, id))
            .collect();
        let written_rows = rows(graph, written, n, &rates);
        let sums: Vec<Id> =
            tidied.into_iter().zip(written_rows).map(|(a, b)| graph.add(a, b)).collect();
        let (momenta, mass) = (sums[..n].to_vec(), sums[3 * n..].to_vec());
        let [momentum_rates, loads] = [n, 2 * n].map(|first| {
            (0..n).map(|i| graph.add(sums[first + i], terms.forces[i])).collect::<Vec<_>>()
        });

        let factors = factorise(graph, &mut tidier, &mass, n);
        let accelerations = solve(graph, &factors, loads.clone());
        let (kinetic, potential) =
            (graph.add(motion, own_kinetic), graph.sum([height, stored, own_potential]));
        let (action, lagrangian) = (graph.dot(&momenta, &speeds), graph.sub(kinetic, potential));
        let energies = Some(Energies {
            kinetic,
            potential,
            conserved: graph.sub(action, lagrangian),
            lagrangian,
        });
        Self {
            momenta,
            momentum_rates,
            forces: terms.forces,
            mass,
            loads,
            factors,
            accelerations,
            rates,
            surfaces,
            energies,
        }
    }

    /// The rate of each flow.
    pub fn flow_rates(&self) -> Vec<Id> {
        [&self.accelerations[..], &self.rates].concat()
    }

    /// Puts other formulas in place of all that are followed through time, and `with_events` of
    /// those that are read at an event.
    pub fn replace(&mut self, with_events: bool, new: impl FnOnce(&[Id]) -> Vec<Id>) {
        let Self {
            momenta,
            momentum_rates,
            forces,
            mass,
            loads,
            factors,
            accelerations,
            rates,
            surfaces,
            energies,
        } = self;
        let lists = [momenta, momentum_rates, forces, mass, loads, factors, accelerations, rates];
        let mut ids: Vec<&mut Id> = lists.into_iter().flatten().collect();
        if let Some(Energies { kinetic, potential, conserved, lagrangian }) = energies {
            ids.extend([kinetic, potential, conserved, lagrangian]);
        }
        for [followed, read] in surfaces.iter_mut().map(Surface::formulas) {
            ids.extend(followed.into_iter().chain(read.into_iter().filter(|_| with_events)));
        }
        let new = new(&ids.iter().map(|id| **id).collect::<Vec<_>>());
        ids.into_iter().zip(new).for_each(|(id, new)| *id = new);
    }
}

/// How fast formulas change, but for what the accelerations add. `rates` are the internal variables'.
pub fn coasting_rates(graph: &mut Graph, formulas: &[Id], rates: &[Id]) -> Vec<Id> {
    graph.derive(formulas, |graph, variable| match variable {
        Variable::Time => Id::ONE,
        Variable::Position(i) => graph.variable(Variable::Speed(i)),
        Variable::Internal(i) => rates[i],
        _ => Id::ZERO,
    })
}

/// Σ ½m|ṙ|² + ½Iφ′², and Σ m·g·y.
fn body_energies(
    graph: &mut Graph,
    tidier: &mut Simplifier,
    bodies: &[Body],
    gravity: Id,
    rates: &[Id],
) -> [Id; 2] {
    let places =
        bodies.iter().flat_map(|it| it.place.into_iter().chain([it.turn.unwrap_or(Id::ZERO)]));
    let rates = coasting_rates(graph, &places.collect::<Vec<_>>(), rates);
    let (mut twice_kinetic, mut moment) = (Id::ZERO, Id::ZERO);
    for (body, rates) in bodies.iter().zip(rates.chunks(4)) {
        let squares = [&rates[..3], &rates[3..]].map(|parts| {
            let square = graph.dot(parts, parts);
            tidier.simplify(graph, square)
        });
        let own =
            [graph.dot(&[body.mass, body.inertia], &squares), graph.mul(body.mass, body.place[1])];
        (twice_kinetic, moment) = (graph.add(twice_kinetic, own[0]), graph.add(moment, own[1]));
    }
    [graph.scale(0.5, twice_kinetic), graph.mul(gravity, moment)]
        .map(|id| tidier.simplify(graph, id))
}

/// Σ ½k(d − rest)², and the same multiplied out. The first keeps its digits, and the second has a
/// slope where a spring of no rest length has no length.
fn spring_energies(graph: &mut Graph, springs: &[Spring]) -> [Id; 2] {
    let mut sums = [Id::ZERO; 2];
    for &Spring { ends: [from, to], stiffness, rest_length } in springs {
        let offset = [0, 1, 2].map(|axis| graph.sub(to[axis], from[axis]));
        let square = graph.dot(&offset, &offset);
        let length = graph.power(square, 0.5);
        let (stretch, slack) = (graph.sub(length, rest_length), graph.scale(-2.0, length));
        let cross = graph.dot(&[rest_length, rest_length], &[slack, rest_length]);
        let (squares, half) =
            ([graph.mul(stretch, stretch), graph.add(square, cross)], graph.scale(0.5, stiffness));
        sums = [0, 1].map(|form| graph.dot(&[Id::ONE, half], &[sums[form], squares[form]]));
    }
    sums
}

/// What a part of L adds to p, to p′ and to f for each coordinate, and then to M.
fn rows(graph: &mut Graph, lagrangian: Id, n: usize, rates: &[Id]) -> Vec<Id> {
    let mut gradient = |along: fn(usize) -> Variable| {
        (0..n).flat_map(|i| graph.slopes(&[lagrangian], along(i))).collect::<Vec<_>>()
    };
    let (momenta, pulls) = (gradient(Variable::Speed), gradient(Variable::Position));
    let drifts = coasting_rates(graph, &momenta, rates);
    let loads = pulls.iter().zip(drifts).map(|(&pull, drift)| graph.sub(pull, drift)).collect();
    let mass = (0..n).flat_map(|i| graph.slopes(&momenta, Variable::Speed(i))).collect();
    [momenta, pulls, loads, mass].concat()
}

/// The L·D·Lᵀ factors of a positive definite matrix, which needs no pivoting.
fn factorise(graph: &mut Graph, tidier: &mut Simplifier, mass: &[Id], n: usize) -> Vec<Id> {
    let mut factors = mass.to_vec();
    for k in 0..n {
        let column: Vec<Id> = (0..n).map(|i| factors[i * n + k]).collect();
        for i in (k + 1..n).filter(|&i| column[i] != Id::ZERO) {
            factors[i * n + k] = graph.div(column[i], column[k]);
            for j in k + 1..=i {
                let part = graph.mul(factors[i * n + k], column[j]);
                factors[i * n + j] = graph.sub(factors[i * n + j], part);
            }
        }
    }
    // With a light mass above a heavy one, the determinant cancels unless it is tidied first.
    if let [a, b, _, d] = *mass
        && b != Id::ZERO
    {
        let minus_b = graph.neg(b);
        let determinant = graph.dot(&[a, b], &[d, minus_b]);
        let determinant = tidier.simplify(graph, determinant);
        factors[3] = graph.div(determinant, a);
    }
    factors
}

/// Solves M·x = `loads`, given the factors of M.
pub fn solve(graph: &mut Graph, factors: &[Id], mut loads: Vec<Id>) -> Vec<Id> {
    let n = loads.len();
    for i in 0..n {
        let known = graph.dot(&factors[i * n..i * n + i], &loads);
        loads[i] = graph.sub(loads[i], known);
    }
    for i in (0..n).rev() {
        let column: Vec<Id> = (i + 1..n).map(|j| factors[j * n + i]).collect();
        let (own, known) =
            (graph.div(loads[i], factors[i * n + i]), graph.dot(&column, &loads[i + 1..]));
        loads[i] = graph.sub(own, known);
    }
    loads
}
