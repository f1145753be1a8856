//! Sums of products, whose factors are formulas that are not looked into.

use std::collections::BTreeMap;

use super::{Graph, Id, Node, on};

/// Factors in order, each with a power that is not zero.
pub type Monomial = Vec<(Id, i32)>;

/// Each monomial's coefficient.
#[derive(Clone, Debug, Default)]
pub struct Polynomial(pub BTreeMap<Monomial, f64>);

/// Whether two coefficients differ by no more than their rounding.
pub fn is_same(a: f64, b: f64) -> bool {
    a.is_finite() && (a - b).abs() <= 4.0 * f64::EPSILON * a.abs()
}

/// One monomial times a power of another.
pub fn product(a: &[(Id, i32)], b: &[(Id, i32)], power: i32) -> Monomial {
    let mut factors = a.to_vec();
    for &(factor, count) in b {
        match factors.binary_search_by_key(&factor, |it| it.0) {
            Ok(index) => factors[index].1 += count * power,
            Err(index) => factors.insert(index, (factor, count * power)),
        }
    }
    factors.retain(|it| it.1 != 0);
    factors
}

impl Polynomial {
    pub fn term(monomial: Monomial, coefficient: f64) -> Self {
        let mut polynomial = Self::default();
        polynomial.add(monomial, coefficient);
        polynomial
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, monomial: Monomial, coefficient: f64) {
        let before = self.0.remove(&monomial).unwrap_or(0.0);
        if !is_same(before, -coefficient) {
            self.0.insert(monomial, before + coefficient);
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut result = Self::default();
        for (a, x) in &self.0 {
            other.0.iter().for_each(|(b, y)| result.add(product(a, b, 1), x * y));
        }
        result
    }

    pub fn over(&self, monomial: &[(Id, i32)], coefficient: f64) -> Self {
        self.times(&Self::term(product(&[], monomial, -1), 1.0 / coefficient))
    }

    /// The factors that every term has.
    pub fn common_factor(&self) -> Monomial {
        let shared = |a: Monomial, b: Monomial| {
            let least = |(factor, power): (Id, i32)| {
                let &(_, other) =
                    b.iter().find(|it| it.0 == factor && (it.1 > 0) == (power > 0))?;
                Some((factor, power.signum() * power.abs().min(other.abs())))
            };
            a.into_iter().filter_map(least).collect()
        };
        self.0.keys().cloned().reduce(shared).unwrap_or_default()
    }

    /// As one term: what its terms share, times the rest.
    pub fn bracketed(&self, graph: &mut Graph) -> Self {
        let lead = self.0.iter().find(|it| !it.0.is_empty()).map_or(1.0, |it| *it.1);
        let common = self.common_factor();
        let rest = self.over(&common, lead).build(graph);
        Self::term(product(&common, &[(rest, 1)], 1), lead)
    }

    /// As a formula, with the terms that differ only in their constants gathered.
    pub fn build(&self, graph: &mut Graph) -> Id {
        let mut groups: BTreeMap<Monomial, Self> = BTreeMap::new();
        for (monomial, &coefficient) in &self.0 {
            let (moving, constant) =
                monomial.iter().partition(|it| graph.depends(it.0, on::MOTION));
            groups.entry(moving).or_default().add(constant, coefficient);
        }
        let mut terms = Vec::new();
        for (moving, constant) in groups {
            let (constant, moving) = (constant.factored(graph), fraction(graph, &moving, 1.0));
            let (above, below) = (graph.mul(constant, moving[0]), moving[1]);
            terms.push(graph.div(above, below));
        }
        // A sum reads better if it does not open with a minus.
        terms.sort_by_key(|&term| graph.negated(term).is_some());
        graph.sum(terms)
    }

    fn factored(&self, graph: &mut Graph) -> Id {
        let (common, lead) = (self.common_factor(), self.0.values().next().copied().unwrap_or(0.0));
        let is_uniform = self.0.values().all(|it| it.abs() == lead.abs());
        let scale = if is_uniform { lead } else { lead.signum() };
        let mut sum = Id::ZERO;
        for (monomial, coefficient) in &self.0 {
            let [above, below] =
                fraction(graph, &product(monomial, &common, -1), coefficient / scale);
            let term = graph.div(above, below);
            sum = graph.add(sum, term);
        }
        let [above, below] = fraction(graph, &common, scale);
        let above = graph.mul(sum, above);
        graph.div(above, below)
    }
}

/// A term's numerator and denominator, each with plain variables first.
fn fraction(graph: &mut Graph, monomial: &[(Id, i32)], coefficient: f64) -> [Id; 2] {
    let mut factors = monomial.to_vec();
    factors.sort_by_key(|it| !matches!(graph.node(it.0), Node::Variable(_)));
    let mut sides = [graph.number(coefficient), Id::ONE];
    for (factor, power) in factors {
        let (side, factor) = (usize::from(power < 0), graph.power(factor, power.abs().into()));
        sides[side] = graph.mul(sides[side], factor);
    }
    sides
}
