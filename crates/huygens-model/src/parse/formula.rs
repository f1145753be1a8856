//! Formulas, read by recursive descent straight into the graph.

use std::collections::HashMap;
use std::f64::consts::PI;

use super::reader::{MINUS, Reader, SUPERSCRIPTS, Span, is_in_name};
use crate::graph::{Graph, Id, Node, Op, Variable};
use crate::text::{quote, unknown};
use crate::{Error, MAX_DEPTH, Unit};

/// Other names for functions, from books and from Python.
const ALIASES: [(&str, &str); 7] = [
    ("log", "ln"),
    ("sgn", "sign"),
    ("arcsin", "asin"),
    ("arccos", "acos"),
    ("arctan", "atan"),
    ("arctan2", "atan2"),
    ("√", "sqrt"),
];

pub struct Formula<'a, 'b> {
    pub reader: &'b mut Reader<'a>,
    pub graph: &'b mut Graph,
    pub names: &'b HashMap<&'a str, Id>,
    /// How deep in brackets and exponents it is.
    pub depth: usize,
}

impl Formula<'_, '_> {
    /// Reads a whole formula, which a word may follow only if it is among `next`.
    pub fn read(&mut self, next: &[&str]) -> Result<Id, Error> {
        let start = self.reader.mark();
        let sum = self.sum()?;
        let follows = self.reader.rest().starts_with(|c| is_in_name(c) || c == '(' || c == '√');
        if !follows || next.iter().any(|word| self.reader.clone().eat_word(word)) {
            return Ok(sum);
        }
        let before = self.reader.since(start);
        let (word, span) = self.reader.take_while(is_in_name);
        let is_unit = span.0 == before.1 && Unit::of(word).is_some();
        let cure = match word {
            _ if is_unit && !self.names.contains_key(word) => {
                "numbers in a formula are in SI, and bare but for deg: give a unit to a parameter"
                    .into()
            }
            _ if !next.is_empty() => {
                format!("put * between factors, or go on with '{}'", next.join("' or '"))
            }
            _ => "put * between factors, as in 2*x".to_owned(),
        };
        Err(self.reader.refuse(span, "an operator is missing here", cure))
    }

    pub fn sum(&mut self) -> Result<Id, Error> {
        self.chain([(Op::Add, &["+"]), (Op::Sub, MINUS)], Self::product)
    }

    fn product(&mut self) -> Result<Id, Error> {
        self.chain(
            [(Op::Mul, &["*", "·", "⋅", "∙", "×", "∗"]), (Op::Div, &["/", "÷", "∕"])],
            Self::signed,
        )
    }

    fn chain(
        &mut self,
        operators: [(Op, &[&str]); 2],
        operand: fn(&mut Self) -> Result<Id, Error>,
    ) -> Result<Id, Error> {
        let mut left = operand(self)?;
        while let Some((op, _)) = operators.iter().find(|(_, marks)| self.reader.eat(marks)) {
            let right = operand(self)?;
            left = self.graph.apply(*op, left, right);
        }
        Ok(left)
    }

    /// A power, with any signs before it: −x² is −(x²).
    fn signed(&mut self) -> Result<Id, Error> {
        let mut is_negative = false;
        loop {
            if self.reader.eat(MINUS) {
                is_negative = !is_negative;
            } else if !self.reader.eat(&["+"]) {
                break;
            }
        }
        let mut power = self.atom()?;
        if let Some(exponent) = self.superscript()? {
            power = self.graph.power(power, exponent);
        } else if self.reader.eat(&["^", "**"]) {
            let exponent = self.nested(Self::signed)?;
            power = self.graph.apply(Op::Pow, power, exponent);
        }
        Ok(if is_negative { self.graph.neg(power) } else { power })
    }

    fn superscript(&mut self) -> Result<Option<f64>, Error> {
        let (raised, span) = self.reader.take_while(|c| SUPERSCRIPTS.contains(c));
        let plain = SUPERSCRIPTS.chars().zip("0123456789-".chars());
        let digits: String =
            raised.chars().filter_map(|c| Some(plain.clone().find(|it| it.0 == c)?.1)).collect();
        let refuse = |_| self.reader.refuse(span, "this is no exponent", "write x^2 or x^-1");
        (!raised.is_empty()).then(|| digits.parse().map_err(refuse)).transpose()
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Id, Error>) -> Result<Id, Error> {
        if self.depth == MAX_DEPTH {
            let (cause, at) = (
                format!("this is over the limit of {MAX_DEPTH} brackets deep"),
                self.reader.mark(),
            );
            return Err(self.reader.refuse(Span(at, at), cause, "name a part of it with let"));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn argument(&mut self) -> Result<Id, Error> {
        self.nested(|formula| formula.read(&[]))
    }

    fn atom(&mut self) -> Result<Id, Error> {
        let start = self.reader.mark();
        if self.reader.eat(&["("]) {
            let inner = self.argument()?;
            return self.close(start).map(|()| inner);
        }
        match self.reader.rest().chars().next() {
            Some('0'..='9' | '.') => self.number(),
            Some(c) if c == '√' || is_in_name(c) => self.named(),
            _ => Err(self
                .reader
                .unexpected("a number, a name or a bracket", "a formula such as 2*sin(x)")),
        }
    }

    fn close(&mut self, open: usize) -> Result<(), Error> {
        if self.reader.rest().is_empty() {
            return Err(self.reader.refuse(
                Span(open, open),
                "this bracket is never closed",
                "add )",
            ));
        }
        self.reader.expect(")", "a ) for each (, and decimals with a point")
    }

    fn number(&mut self) -> Result<Id, Error> {
        let rest = self.reader.rest();
        let mut after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = after.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-', '−']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            }
        }
        let (text, span) = self.reader.take(rest.len() - after.len());
        match text.replace('−', "-").parse::<f64>() {
            Ok(value) if value.is_finite() => {
                let is_degrees = self.reader.eat_word("deg") || self.reader.eat(&["°"]);
                Ok(self.graph.number(if is_degrees {
                    Unit::ANGLE.parse("an angle", &format!("{value:e}deg"))?
                } else {
                    value
                }))
            }
            _ => Err(self.reader.refuse(
                span,
                format!("{} is not a finite number", quote(text)),
                "write a number such as 1.5 or 2e-3",
            )),
        }
    }

    fn named(&mut self) -> Result<Id, Error> {
        self.reader.eat(&["math.", "np.", "numpy."]);
        let is_root = self.reader.rest().starts_with('√');
        let (name, span) = if is_root {
            self.reader.take('√'.len_utf8())
        } else {
            self.reader.take_while(is_in_name)
        };
        let usual = ALIASES.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        let function = Op::FUNCTIONS.iter().find(|it| it.0 == usual);
        let id = match (self.names.get(name), function) {
            (Some(&id), _) => id,
            (_, Some(&(_, op))) => return self.call(name, span, op),
            _ if name == "pi" || name == "π" => self.graph.number(PI),
            _ => {
                let error = self.unknown(name);
                return Err(self.reader.blame(span, error));
            }
        };
        match (self.reader.primes(), self.graph.node(id)) {
            (0, _) => Ok(id),
            (1, Node::Variable(Variable::Position(index))) => {
                Ok(self.graph.variable(Variable::Speed(index)))
            }
            (1, Node::Variable(Variable::Internal(_))) => Err(self.reader.refuse(
                span,
                format!("{} is a variable, so it has no speed", quote(name)),
                "name the right side of its equation with let, and use that",
            )),
            (1, _) => Err(self.reader.refuse(
                span,
                format!("{} is no coordinate, so it has no speed", quote(name)),
                "put ' on a coordinate, or leave the speeds to a body",
            )),
            _ => Err(self.reader.refuse(
                span,
                "a formula cannot use an acceleration",
                "solve for it, on a line of its own: x'' = …",
            )),
        }
    }

    fn unknown(&mut self, name: &str) -> Error {
        if self.reader.rest().starts_with('(') {
            return unknown("function", name, Op::FUNCTIONS.map(|it| it.0));
        }
        let mut known: Vec<&str> = self.names.keys().copied().chain(["pi"]).collect();
        known.sort_unstable();
        let error = unknown("name", name, known);
        match error.help().and_then(|help| help.split_once('?')) {
            Some((guess, _)) => {
                Error::input(error.message()).with_help(format!("{guess}? Or declare it"))
            }
            None => error.with_help("declare it with parameter, coordinate or let"),
        }
    }

    fn call(&mut self, name: &str, span: Span, op: Op) -> Result<Id, Error> {
        let takes_two = op.is_binary() && op != Op::Pow;
        let form = format!("{name}({})", if takes_two { "x, y" } else { "x" });
        // A book's sin²(x) is the square; its sin⁻¹(x) is no power at all.
        let exponent = self.superscript()?.unwrap_or(1.0);
        let open = self.reader.mark();
        if exponent < 0.0 || !self.reader.eat(&["("]) {
            let cause = format!("{name} needs brackets straight after it");
            return Err(self.reader.refuse(
                span,
                cause,
                format!("write {form}, or {form}^2 for its square"),
            ));
        }
        let first = self.argument()?;
        let second = match op {
            Op::Pow => self.graph.number(0.5),
            _ if takes_two => self.reader.expect(",", &form).and_then(|()| self.argument())?,
            _ => first,
        };
        if self.reader.rest().starts_with(',') {
            return Err(self.reader.unexpected("')'", &form));
        }
        self.close(open)?;
        let value = self.graph.apply(op, first, second);
        Ok(self.graph.power(value, exponent))
    }
}
