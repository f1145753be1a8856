//! Formulas as text that reads back the same, and as TeX.

use std::collections::HashMap;
use std::f64::consts::PI;

use super::{Graph, Id, Node, Op, Variable};
use crate::text::exact;

/// A part that is used twice is given a name if it is longer than this, so that the text grows no
/// faster than the graph.
const LONGEST_REPEAT: usize = 14;
/// Any part is given a name if it is longer than this, so that lines can be read.
const LONGEST: usize = 160;

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Text,
    Tex,
}

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    #[default]
    Whole,
}

#[derive(Clone, Default)]
struct Piece {
    text: String,
    binding: Binding,
    /// How many nodes it shows.
    size: usize,
    /// What it is 1 over, if it is a negative power.
    divisor: Option<Box<Piece>>,
}

pub struct Printer<'a> {
    pub graph: &'a Graph,
    pub notation: Notation,
    /// The name of each variable; a speed has its coordinate's.
    pub name: &'a dyn Fn(Variable) -> &'a str,
    /// The user's names for parts of formulas.
    pub lets: &'a [(String, Id)],
    /// Whether a name has a meaning already.
    pub is_taken: &'a dyn Fn(&str) -> bool,
}

impl Printer<'_> {
    /// Each formula, and the definitions of the parts that were given names.
    pub fn print(&self, roots: &[Id]) -> (Vec<String>, Vec<String>) {
        let lets: HashMap<Id, &str> = self.lets.iter().map(|(name, id)| (*id, &**name)).collect();
        let mut spare = (1..).map(|n| format!("u{n}")).filter(|name| !(self.is_taken)(name));
        let (mut pieces, mut definitions) = (HashMap::<Id, Piece>::new(), Vec::new());
        for (id, uses) in self.graph.uses(roots, |_| true) {
            let mut piece = match self.graph.node(id) {
                Node::Number(bits) => self.number(f64::from_bits(bits)),
                Node::Variable(it) => whole(
                    self.symbol((self.name)(it), usize::from(matches!(it, Variable::Speed(_)))),
                ),
                Node::Apply(op, a, b) => {
                    let (first, second) = (&pieces[&a], &pieces[&b]);
                    let (number, mut divisor) = (self.graph.as_number(b), None);
                    let (text, binding) = match (op, number, &second.divisor) {
                        (Op::Mul, ..) if a == b => {
                            self.operation(Op::Pow, first, &self.number(2.0), Some(2.0))
                        }
                        (Op::Mul, _, Some(divisor)) => {
                            self.operation(Op::Div, first, divisor, None)
                        }
                        (Op::Pow, Some(n @ ..0.0), _) => {
                            let (text, binding) =
                                self.operation(op, first, &self.number(-n), Some(-n));
                            let below = divisor.insert(Box::new(Piece {
                                text,
                                binding,
                                ..Piece::default()
                            }));
                            self.operation(Op::Div, &self.number(1.0), below, None)
                        }
                        _ => self.operation(op, first, second, number),
                    };
                    let size = 1 + first.size + if op.is_binary() { second.size } else { 0 };
                    Piece { text, binding, size, divisor }
                }
            };
            let is_named = lets.contains_key(&id) && piece.size > LONGEST_REPEAT / 2;
            if is_named || piece.size > if uses > 1 { LONGEST_REPEAT } else { LONGEST } {
                let name = lets.get(&id).map(|it| it.to_string()).or_else(|| spare.next());
                let name = self.symbol(&name.unwrap_or_default(), 0);
                definitions.push(format!("{name} = {}", piece.text));
                piece = whole(name);
            }
            pieces.insert(id, piece);
        }
        (roots.iter().map(|root| pieces[root].text.clone()).collect(), definitions)
    }

    /// A name with up to two primes. Names hold only letters, digits and `_`.
    pub fn symbol(&self, name: &str, primes: usize) -> String {
        if self.notation == Notation::Text {
            return format!("{name}{}", ["", "′", "″"][primes]);
        }
        let lowered =
            |c: char| "₀₁₂₃₄₅₆₇₈₉".chars().zip('0'..).find(|it| it.0 == c).map_or(c, |it| it.1);
        let name: String = name.chars().map(lowered).collect();
        let (stem, digits) =
            name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let is_letter =
            |c: char| c.is_ascii_alphabetic() || matches!(c, 'α'..='ω' | 'Α'..='Ρ' | 'Σ'..='Ω');
        let subscript = if digits.is_empty() { String::new() } else { format!("_{{{digits}}}") };
        if stem.chars().count() == 1 && stem.chars().all(is_letter) {
            [stem.into(), format!(r"\dot{{{stem}}}"), format!(r"\ddot{{{stem}}}")][primes].clone()
                + &subscript
        } else {
            format!(r"\text{{{}}}{subscript}{}", stem.replace('_', r"\_"), "'".repeat(primes))
        }
    }

    fn number(&self, value: f64) -> Piece {
        let (size, is_tex) = (value.abs(), self.notation == Notation::Tex);
        let decimal = exact(format!("{size:.14e}").parse().unwrap_or(size));
        let is_whole = |n: f64| n < 1000.0 && (n - n.round()).abs() < 1e-14 * n;
        let below = (2..=48).map(f64::from).find(|below| is_whole(size * below));
        let fraction = below.filter(|_| decimal.len() > 8).map(|it| ((size * it).round(), it));
        let (text, binding) = match (fraction, decimal.split_once('e')) {
            _ if size == PI => ("π".into(), Binding::Whole),
            _ if size > PI && is_whole(size / PI) => (
                format!("{}{}π", (size / PI).round(), if is_tex { "" } else { "·" }),
                Binding::Product,
            ),
            (Some((above, below)), _) if is_tex => {
                (format!(r"\tfrac{{{above}}}{{{below}}}"), Binding::Product)
            }
            (Some((above, below)), _) => (format!("{above}/{below}"), Binding::Product),
            (_, Some((digits, power))) if is_tex => {
                (format!(r"{digits}\cdot 10^{{{power}}}"), Binding::Product)
            }
            _ => (decimal, Binding::Whole),
        };
        match value < 0.0 {
            true => Piece {
                text: self.minus().to_owned() + &text,
                binding: Binding::Sum,
                size: 1,
                divisor: None,
            },
            false => Piece { text, binding, size: 1, divisor: None },
        }
    }

    fn minus(&self) -> &'static str {
        if self.notation == Notation::Tex { "-" } else { "−" }
    }

    /// The text of a piece where it must hold together at least as tightly as `least`.
    fn held(&self, piece: &Piece, least: Binding) -> String {
        match self.notation {
            _ if piece.binding >= least => piece.text.clone(),
            Notation::Text => format!("({})", piece.text),
            Notation::Tex => format!(r"\left({}\right)", piece.text),
        }
    }

    fn operation(&self, op: Op, a: &Piece, b: &Piece, number: Option<f64>) -> (String, Binding) {
        use Binding::{Power, Product, Sum, Whole};
        let (is_tex, minus) = (self.notation == Notation::Tex, self.minus());
        let (first, second) = (&a.text, &b.text);
        match op {
            Op::Add => match second.strip_prefix(minus) {
                Some(rest) => (format!("{first} {minus} {rest}"), Sum),
                None => (format!("{first} + {second}"), Sum),
            },
            Op::Sub => (format!("{first} {minus} {}", self.held(b, Product)), Sum),
            Op::Neg => (format!("{minus}{}", self.held(a, Product)), Sum),
            Op::Mul => {
                let is_plain = is_tex && !second.starts_with(|c: char| c.is_ascii_digit());
                let sign = if is_plain {
                    r"\,"
                } else if is_tex {
                    r"\cdot "
                } else {
                    "·"
                };
                (format!("{}{sign}{}", self.held(a, Product), self.held(b, Product)), Product)
            }
            Op::Div if is_tex => (format!(r"\frac{{{first}}}{{{second}}}"), Product),
            Op::Div => (format!("{}/{}", self.held(a, Product), self.held(b, Power)), Product),
            Op::Pow => match number {
                Some(0.5) if is_tex => (format!(r"\sqrt{{{first}}}"), Power),
                Some(0.5) => (format!("sqrt({first})"), Whole),
                _ if is_tex => (format!("{{{}}}^{{{second}}}", self.held(a, Whole)), Power),
                Some(2.0) => (self.held(a, Whole) + "²", Power),
                Some(3.0) => (self.held(a, Whole) + "³", Power),
                Some(_) if !second.contains('/') => {
                    (format!("{}^{second}", self.held(a, Whole)), Power)
                }
                _ => (format!("{}^{}", self.held(a, Whole), self.held(b, Whole)), Power),
            },
            Op::Sech | Op::Logistic => {
                let [one, inner] = [self.number(1.0), a.clone()];
                let piece = |(text, binding)| Piece { text, binding, size: 0, divisor: None };
                let function = if op == Op::Sech { Op::Cosh } else { Op::Exp };
                let mut below = piece(self.operation(function, &inner, &inner, None));
                if op == Op::Logistic {
                    below = piece(self.operation(Op::Add, &one, &below, None));
                }
                self.operation(Op::Div, &one, &below, None)
            }
            Op::Abs if is_tex => (format!(r"\left|{first}\right|"), Whole),
            _ => {
                let name = Op::FUNCTIONS.iter().find(|it| it.1 == op).map_or("", |it| it.0);
                let inside =
                    if op.is_binary() { format!("{first}, {second}") } else { first.clone() };
                let name = if is_tex { format!(r"\operatorname{{{name}}}") } else { name.into() };
                (
                    name + &self
                        .held(&Piece { text: inside, binding: Sum, size: 0, divisor: None }, Whole),
                    Whole,
                )
            }
        }
    }
}

fn whole(text: String) -> Piece {
    Piece { text, binding: Binding::Whole, size: 1, divisor: None }
}
