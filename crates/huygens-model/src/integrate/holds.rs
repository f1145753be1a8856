//! The equations of a motion that is held to some surfaces.
//!
//! | Term | Is |
//! |---|---|
//! | w, F | the flows, and their rates with nothing held |
//! | c | a surface's *level*: its function if that holds a speed, and otherwise that function's rate |
//! | J | ∂c/∂w |
//! | D | what a unit of its multiplier λ adds to w′ |
//!
//! Then w′ = F + D·λ, and c′ = 0 gives λ by the Schur complement J·D. For a constraint, a contact
//! or friction, D = M⁻¹·Jᵀ and λ is the force. For a switch, D is half the jump in F across it and
//! λ its branch, between −1 and 1 (Filippov, *Differential Equations with Discontinuous Righthand
//! Sides*, 1988).

use super::System;
use crate::Role;
use crate::graph::{Graph, Id, Variable, on};
use crate::lagrange::{coasting_rates, solve};

pub struct Holds {
    /// F.
    pub rates: Vec<Id>,
    /// The generalised force of the friction that slides, which is in F.
    pub friction: Vec<Id>,
    pub levels: Vec<Id>,
    /// J and D, a row for each surface.
    pub slopes: Vec<Vec<Id>>,
    pub directions: Vec<Vec<Id>>,
}

impl System {
    pub(super) fn level(&self, graph: &mut Graph, surface: usize) -> Id {
        let (function, rates) = (self.motion.surfaces[surface].function, &self.motion.rates);
        let rate = coasting_rates(graph, &[function], rates)[0];
        let is_direct =
            graph.depends(function, on::SPEED) || graph.holds(&[rate], Variable::Branch(surface));
        if is_direct && !matches!(self.motion.surfaces[surface].role, Role::Limit { .. }) {
            function
        } else {
            rate
        }
    }

    /// J for each of some levels.
    fn slopes(&self, graph: &mut Graph, levels: &[Id]) -> Vec<Vec<Id>> {
        let flows = self.layout.coordinates..self.layout.state();
        let columns: Vec<Vec<Id>> =
            flows.map(|it| graph.slopes(levels, self.layout.variable(it))).collect();
        (0..levels.len()).map(|row| columns.iter().map(|it| it[row]).collect()).collect()
    }

    /// What a generalised force adds to the rates of the flows.
    fn response(&self, graph: &mut Graph, force: &[Id]) -> Vec<Id> {
        let mut response =
            solve(graph, &self.motion.factors, force[..self.layout.coordinates].into());
        response.resize(self.layout.flows(), Id::ZERO);
        response
    }

    /// The force of a friction that slides, along its speed.
    pub(super) fn sliding_force(&self, graph: &mut Graph, surface: usize) -> Id {
        let Role::Friction { sliding, .. } = self.motion.surfaces[surface].role else {
            return Id::ZERO;
        };
        let branch = graph.variable(Variable::Branch(surface));
        let against = graph.neg(branch);
        graph.mul(against, sliding)
    }

    pub(super) fn holds(&self, graph: &mut Graph, held: &[usize]) -> Holds {
        let surfaces = &self.motion.surfaces;
        let is_sliding =
            |it: &usize| matches!(surfaces[*it].role, Role::Friction { .. }) && !held.contains(it);
        let sliding: Vec<usize> = (0..surfaces.len()).filter(is_sliding).collect();
        let (mut rates, mut friction) =
            (self.motion.flow_rates(), vec![Id::ZERO; self.layout.coordinates]);
        if !sliding.is_empty() {
            let forces: Vec<Id> = sliding.iter().map(|&it| self.sliding_force(graph, it)).collect();
            let slopes = self
                .slopes(graph, &Vec::from_iter(sliding.iter().map(|&it| surfaces[it].function)));
            friction = displace(graph, &friction, &slopes, &forces);
            let response = self.response(graph, &friction);
            rates = displace(graph, &rates, &[response], &[Id::ONE]);
        }
        if held.is_empty() {
            return Holds {
                rates,
                friction,
                levels: Vec::new(),
                slopes: Vec::new(),
                directions: Vec::new(),
            };
        }

        let switches: Vec<usize> =
            held.iter().copied().filter(|&it| !surfaces[it].is_restraint()).collect();
        // With one switch on a side, and the others half way.
        let on_side = |graph: &mut Graph, formulas: &[Id], switch: usize, side: f64| {
            let side = graph.number(side);
            graph.substitute(formulas, |variable| match variable {
                Variable::Branch(it) if it == switch => Some(side),
                Variable::Branch(it) if switches.contains(&it) => Some(Id::ZERO),
                _ => None,
            })
        };
        let levels: Vec<Id> = held.iter().map(|&it| self.level(graph, it)).collect();
        let levels = on_side(graph, &levels, usize::MAX, 0.0);
        let (slopes, middle) =
            (self.slopes(graph, &levels), on_side(graph, &rates, usize::MAX, 0.0));
        let [half, minus_half, surplus] =
            [0.5, -0.5, 1.0 - switches.len() as f64].map(|it| graph.number(it));
        let zeros = vec![Id::ZERO; rates.len()];
        let mut mean = displace(graph, &zeros, &[middle], &[surplus]);
        let mut directions = Vec::new();
        for (&surface, slopes) in held.iter().zip(&slopes) {
            directions.push(if surfaces[surface].is_restraint() {
                let response = self.response(graph, slopes);
                on_side(graph, &response, usize::MAX, 0.0)
            } else {
                let sides = [1.0, -1.0].map(|side| on_side(graph, &rates, surface, side));
                mean = displace(graph, &mean, &sides, &[half; 2]);
                displace(graph, &zeros, &sides, &[half, minus_half])
            });
        }
        Holds { rates: mean, friction, levels, slopes, directions }
    }
}

/// `values`, and so much of each direction.
pub fn displace(
    graph: &mut Graph,
    values: &[Id],
    directions: &[Vec<Id>],
    amounts: &[Id],
) -> Vec<Id> {
    let displaced = |(i, &value): (usize, &Id)| {
        let change = graph.dot(amounts, &Vec::from_iter(directions.iter().map(|it| it[i])));
        graph.add(value, change)
    };
    values.iter().enumerate().map(displaced).collect()
}

impl Holds {
    /// The rates of the flows that keep each level as it is, and the multipliers.
    pub fn solve(&self, graph: &mut Graph) -> [Vec<Id>; 2] {
        let drifts = graph.derive(&self.levels, |graph, variable| match variable {
            Variable::Time => Id::ONE,
            Variable::Position(i) => graph.variable(Variable::Speed(i)),
            _ => Id::ZERO,
        });
        let change = |(drift, slopes): (Id, &Vec<Id>)| {
            let driven = graph.dot(slopes, &self.rates);
            graph.add(drift, driven)
        };
        let changes: Vec<Id> = drifts.into_iter().zip(&self.slopes).map(change).collect();
        self.correct(graph, &self.rates, &changes)
    }

    /// Moves some `values` along D so that J times the change cancels each of the `errors`. Returns
    /// the new values, and how far along each direction they went.
    pub fn correct(&self, graph: &mut Graph, values: &[Id], errors: &[Id]) -> [Vec<Id>; 2] {
        let k = errors.len();
        let mut rows: Vec<Vec<Id>> = Vec::new();
        for (slopes, &error) in self.slopes.iter().zip(errors) {
            let mut row: Vec<Id> = self.directions.iter().map(|it| graph.dot(slopes, it)).collect();
            row.push(graph.neg(error));
            // Elimination needs no pivoting, since only surfaces that are independent are held.
            for (pivot, above) in rows.iter().enumerate() {
                let ratio = graph.div(row[pivot], above[pivot]);
                for j in (pivot + 1..=k).filter(|&j| ratio != Id::ZERO && above[j] != Id::ZERO) {
                    let part = graph.mul(ratio, above[j]);
                    row[j] = graph.sub(row[j], part);
                }
            }
            rows.push(row);
        }
        let mut amounts = vec![Id::ZERO; k];
        for (i, row) in rows.iter().enumerate().rev() {
            let known = graph.dot(&row[i + 1..k], &amounts[i + 1..]);
            let rest = graph.sub(row[k], known);
            amounts[i] = graph.div(rest, row[i]);
        }
        let mut corrected = displace(graph, values, &self.directions, &amounts);
        // A value that a surface fixes by itself is set outright, so that what is stuck stays put to the bit.
        for (slopes, &error) in self.slopes.iter().zip(errors) {
            if let [i] = Vec::from_iter((0..slopes.len()).filter(|&i| slopes[i] != Id::ZERO))[..]
                && i < values.len()
            {
                let excess = graph.div(error, slopes[i]);
                corrected[i] = graph.sub(values[i], excess);
            }
        }
        [corrected, amounts]
    }
}
