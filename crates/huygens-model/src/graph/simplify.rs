//! Tidying as a person would: multiply out, cancel, and use the sum rules of sine and cosine.
//!
//! It turns a chain's ½m|ṙ|² into the textbook terms in cos(θ₁ − θ₂), which are shorter to read and
//! quicker to compute, and takes the time out of a model that merely turns.

use std::collections::HashMap;

use super::polynomial::{Monomial, Polynomial, is_same, product};
use super::{Graph, Id, Node, Op, on};

/// The most terms in one product, and the highest power.
const MAX_TERMS: usize = 4096;
const MAX_POWER: i32 = 16;
/// The most terms in a sum that is multiplied out to be read.
const SHORT_SUM: usize = 8;

/// Tidies formulas until it has used up its work, and after that leaves them as they are.
pub struct Simplifier {
    work_left: usize,
    purpose: Purpose,
}

/// A result that is only to be read need not keep its digits. Its sums are then tidied within their
/// brackets, or multiplied out.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Computed,
    Bracketed,
    Spread,
}

impl Default for Simplifier {
    fn default() -> Self {
        Self { work_left: 4_000_000, purpose: Purpose::Computed }
    }
}

impl Simplifier {
    pub fn simplify(&mut self, graph: &mut Graph, id: Id) -> Id {
        self.tidy(graph, id).map_or(id, |polynomial| polynomial.build(graph))
    }

    /// The same formulas, all divided by the first if that is one constant term, and otherwise by
    /// the constant factors that they share. They are in the shorter of two forms, to be read.
    pub fn cancel(&mut self, graph: &mut Graph, ids: &[Id], is_alone: bool) -> Vec<Id> {
        let forms = [Purpose::Bracketed, Purpose::Spread].map(|purpose| {
            self.purpose = purpose;
            self.cancel_once(graph, ids, is_alone)
        });
        let length = |ids: &Vec<Id>| {
            graph.fold(ids, |_, [a, b]: [f64; 2]| 1.0 + a + b).into_iter().sum::<f64>()
        };
        forms
            .into_iter()
            .flatten()
            .min_by(|a, b| length(a).total_cmp(&length(b)))
            .unwrap_or_else(|| ids.to_vec())
    }

    fn cancel_once(&mut self, graph: &mut Graph, ids: &[Id], is_alone: bool) -> Option<Vec<Id>> {
        let polynomials = ids.iter().map(|&id| self.tidy(graph, id)).collect::<Option<Vec<_>>>()?;
        let (mut divisor, coefficient) = match polynomials[0].0.first_key_value() {
            Some((monomial, &coefficient)) if is_alone && polynomials[0].len() == 1 => {
                (monomial.clone(), coefficient)
            }
            _ => (
                Polynomial(polynomials.iter().flat_map(|it| it.0.clone()).collect())
                    .common_factor(),
                1.0,
            ),
        };
        divisor.retain(|it| !graph.depends(it.0, on::MOTION));
        Some(polynomials.iter().map(|it| it.over(&divisor, coefficient).build(graph)).collect())
    }

    fn tidy(&mut self, graph: &mut Graph, id: Id) -> Option<Polynomial> {
        let mut polynomial = self.expand(graph, id)?;
        while self.merge(graph, &mut polynomial, true)?
            || self.merge(graph, &mut polynomial, false)?
        {}
        polynomial.0.values().all(|it| it.is_finite()).then_some(polynomial)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.saturating_sub(work);
        (self.work_left > 0).then_some(())
    }

    fn expand(&mut self, graph: &mut Graph, root: Id) -> Option<Polynomial> {
        let is_arithmetic =
            |op| matches!(op, Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Div | Op::Pow);
        let purpose = self.purpose;
        let atom = |id: Id| Polynomial::term(vec![(id, 1)], 1.0);
        self.spend(1 + root.index() / 64)?;
        let mut known: HashMap<Id, (Polynomial, u32)> = HashMap::new();
        for (id, uses) in graph.uses(&[root], is_arithmetic) {
            let mut take = |id: Id| {
                let (polynomial, uses) = known.get_mut(&id)?;
                *uses -= 1;
                self.spend(if *uses == 0 { 1 } else { polynomial.len() })?;
                Some(if *uses == 0 { std::mem::take(polynomial) } else { polynomial.clone() })
            };
            let mut factor = |graph: &mut Graph, id: Id| {
                take(id).map(|it| match purpose {
                    _ if it.len() <= 1 || gains(graph, id, &it) => it,
                    Purpose::Spread if it.len() <= SHORT_SUM => it,
                    Purpose::Spread | Purpose::Bracketed => it.bracketed(graph),
                    Purpose::Computed => atom(id),
                })
            };
            let (mut result, mut other) = (atom(id), None);
            match graph.node(id) {
                Node::Number(bits) => result = Polynomial::term(Vec::new(), f64::from_bits(bits)),
                Node::Apply(op @ (Op::Add | Op::Sub), a, b) => {
                    let (sign, terms) = (if op == Op::Add { 1.0 } else { -1.0 }, take(b)?);
                    result = take(a)?;
                    self.spend(terms.len())?;
                    terms.0.into_iter().for_each(|(monomial, it)| result.add(monomial, sign * it));
                }
                Node::Apply(Op::Neg, a, _) => {
                    (result, other) = (take(a)?, Some(Polynomial::term(Vec::new(), -1.0)));
                }
                Node::Apply(Op::Mul, a, b) => {
                    (result, other) = (factor(graph, a)?, Some(factor(graph, b)?))
                }
                Node::Apply(Op::Div, a, b) => {
                    (result, other) = (factor(graph, a)?, Some(power(b, &factor(graph, b)?, -1)));
                }
                Node::Apply(Op::Pow, a, b) => match graph.as_number(b) {
                    Some(2.0) if graph.depends(a, on::MOTION) => {
                        result = factor(graph, a)?;
                        other = Some(result.clone());
                    }
                    Some(n) if n.fract() == 0.0 && n.abs() <= MAX_POWER.into() => {
                        result = power(a, &factor(graph, a)?, n as i32);
                    }
                    Some(n)
                        if purpose != Purpose::Computed
                            && (2.0 * n).fract() == 0.0
                            && n.abs() < 4.0 =>
                    {
                        result =
                            Polynomial::term(vec![(graph.power(a, 0.5), (2.0 * n) as i32)], 1.0);
                    }
                    _ => {}
                },
                _ => {}
            }
            if let Some(other) = other {
                let terms = Some(result.len() * other.len()).filter(|&it| it <= MAX_TERMS)?;
                result = result.times(&other);
                self.spend(terms * result.0.keys().map(Vec::len).max().unwrap_or(0))?;
            }
            let is_product = !matches!(graph.node(id), Node::Apply(Op::Add | Op::Sub, ..));
            if is_product && result.0.keys().flatten().any(|it| it.1.abs() > MAX_POWER) {
                return None;
            }
            known.insert(id, (result, uses));
        }
        known.remove(&root).map(|(polynomial, _)| polynomial)
    }

    /// Joins pairs of terms by a sum rule: of one angle with itself if `squares`, or else of two.
    /// Says whether it found any.
    fn merge(&mut self, graph: &mut Graph, sum: &mut Polynomial, squares: bool) -> Option<bool> {
        let before = sum.len();
        for monomial in sum.0.keys().cloned().collect::<Vec<_>>() {
            let waves: Vec<Wave> = monomial.iter().filter_map(|&it| Wave::of(graph, it)).collect();
            self.spend(1 + waves.len() * waves.len() * monomial.len())?;
            let pairs = waves.iter().flat_map(|a| waves.iter().map(move |b| (a, b)));
            for (a, b) in pairs.filter(|(_, b)| b.op == Op::Cos) {
                let fits = if squares { a.id == b.id && a.power >= 2 } else { a.angle != b.angle };
                if fits && sum.0.contains_key(&monomial) {
                    self.merge_pair(graph, sum, &monomial, [a, b])?;
                }
            }
        }
        Some(sum.len() < before)
    }

    /// With `b` a cosine: cos a·cos b ± sin a·sin b = cos(a ∓ b), sin a·cos b ± cos a·sin b =
    /// sin(a ± b), and cos² a − 1 = −sin² a.
    fn merge_pair(
        &mut self,
        graph: &mut Graph,
        sum: &mut Polynomial,
        monomial: &Monomial,
        [a, b]: [&Wave; 2],
    ) -> Option<()> {
        let rest = product(monomial, &[(a.id, 1), (b.id, 1)], -1);
        let partner = product(&rest, &[a, b].map(|wave| (wave.swapped(graph), 1)), 1);
        let (own, of) = (sum.0[monomial], |it: &Monomial| sum.0.get(it).copied().unwrap_or(0.0));
        if is_same(own.abs(), of(&partner).abs()) {
            let adds = ((own > 0.0) == (of(&partner) > 0.0)) == (a.op == Op::Sin);
            let angle = graph.apply(if adds { Op::Add } else { Op::Sub }, a.angle, b.angle);
            let mut angle = self.expand(graph, angle)?;
            let sign = angle.0.values().next().map_or(1.0, |first| first.signum());
            angle.0.values_mut().for_each(|it| *it *= sign);
            let angle = angle.build(graph);
            let wave = graph.call(a.op, angle);
            let coefficient = if a.op == Op::Sin { sign * own } else { own };
            sum.0.remove(monomial);
            sum.0.remove(&partner);
            match graph.as_number(wave) {
                Some(value) => sum.add(rest, coefficient * value),
                None => sum.add(product(&rest, &[(wave, 1)], 1), coefficient),
            }
        } else if a.id == b.id && is_same(own, -of(&rest)) {
            sum.0.remove(monomial);
            sum.0.remove(&rest);
            sum.add(partner, -own);
        }
        Some(())
    }
}

/// Whether a sum is worth multiplying out. Others stay whole, since L + x or R − r may be small,
/// and its square would then lose digits.
fn gains(graph: &Graph, id: Id, sum: &Polynomial) -> bool {
    let has_one_sign = || [1.0, -1.0].iter().any(|sign| sum.0.values().all(|it| it * sign > 0.0));
    graph.depends(id, on::SPEED | on::WAVE) || (!graph.depends(id, on::MOTION) && has_one_sign())
}

/// A whole power of `id`, which is equal to `base`.
fn power(id: Id, base: &Polynomial, n: i32) -> Polynomial {
    match base.0.first_key_value() {
        Some((monomial, &coefficient)) if base.len() == 1 => {
            Polynomial::term(product(&[], monomial, n), libm::pow(coefficient, n.into()))
        }
        _ => Polynomial::term(vec![(id, n)], 1.0),
    }
}

/// A sine or a cosine among a term's factors.
struct Wave {
    id: Id,
    op: Op,
    angle: Id,
    power: i32,
}

impl Wave {
    fn of(graph: &Graph, (id, power): (Id, i32)) -> Option<Self> {
        match graph.node(id) {
            Node::Apply(op @ (Op::Sin | Op::Cos), angle, _) if power > 0 => {
                Some(Self { id, op, angle, power })
            }
            _ => None,
        }
    }

    fn swapped(&self, graph: &mut Graph) -> Id {
        graph.call(if self.op == Op::Sin { Op::Cos } else { Op::Sin }, self.angle)
    }
}
