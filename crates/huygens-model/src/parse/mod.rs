//! A model's lines. They may come in any order, so names are declared first, then each `let` is
//! read after those that it uses, and then the rest.

mod declarations;
mod expand;
mod formula;
mod mechanics;
mod quantity;
mod reader;
mod restraints;
mod setups;

use std::collections::HashMap;

use self::formula::Formula;
use self::reader::Reader;
use crate::error::{BREAK, Span};
use crate::graph::{Graph, Id, Op};
use crate::lagrange::{EquationsOfMotion, Terms};
use crate::model::Bound;
use crate::text::{quote, unknown};
use crate::{Definition, Error, MAX_NODES, MAX_TEXT};

/// Each kind of line, and how it is written.
const FORMS: [(&str, &str); 23] = [
    ("title", "title TEXT"),
    ("about", "about TEXT"),
    ("parameter", "parameter NAME = VALUE [in A..B]"),
    ("coordinate", "coordinate NAME = VALUE [in A..B] [, SPEED = VALUE]"),
    ("variable", "variable NAME = VALUE [in A..B]"),
    ("let", "let NAME = FORMULA"),
    ("body", "body NAME = MASS at (X, Y[, Z]) [with INERTIA turned ANGLE] [radius R]"),
    ("spring", "spring A B = STIFFNESS, REST_LENGTH"),
    ("rod", "rod A B [= LENGTH] [as NAME], where each end is a body or a point (X, Y)"),
    ("string", "string A B = LENGTH [bounce E] [as NAME]"),
    ("constraint", "constraint A = B [as NAME]"),
    ("limit", "limit A >= B [bounce E] [as NAME]"),
    ("friction", "friction SPEED = FORCE [static FORCE] [as NAME]"),
    ("when", "when A > B [and C < D]: NAME = FORMULA, or stop"),
    ("for", expand::FORM),
    ("kinetic", "kinetic FORMULA"),
    ("potential", "potential FORMULA"),
    ("force", "force COORDINATE = FORMULA"),
    ("period", "period FORMULA"),
    ("column", "column NAME = FORMULA"),
    ("preset", "preset NAME: name=value name=value"),
    ("duration", "duration VALUE"),
    ("map", "map X by Y: MEASURE"),
];

/// The keyword that stands for a line with an equation of motion, which has none.
const EQUATION: &str = "''";

#[derive(Clone, Copy)]
struct Line<'a> {
    keyword: &'static str,
    form: &'static str,
    number: usize,
    /// Where its first word is.
    head: Span,
    /// What follows the keyword, up to the comment.
    reader: Reader<'a>,
    comment: &'a str,
}

struct Parser<'a> {
    lines: Vec<Line<'a>>,
    /// What each name in a formula stands for.
    names: HashMap<&'a str, Id>,
    model: Definition,
    terms: Terms,
    /// Where each surface that has a name is given it.
    force_names: Vec<Span>,
}

/// Refuses a text of so many bytes, if that is over the limit.
pub fn check_length(bytes: usize) -> Result<(), Error> {
    if bytes <= MAX_TEXT {
        return Ok(());
    }
    Err(Error::input("a model may have at most 64 KiB of text")
        .with_help("check that this is the right file, or name repeated parts with let"))
}

impl Definition {
    /// Reads a model, and derives its equations of motion.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (mut model, terms) = read(text)?;
        model.motion = EquationsOfMotion::derive(&mut model.graph, &model.bodies, terms);
        if model.graph.is_full() {
            let cause =
                format!("the model's equations are over the limit of {MAX_NODES} operations");
            return Err(Error::input(cause).with_help("use fewer coordinates, or shorter formulas"));
        }
        let n = model.coordinates.len();
        match (0..n).find(|i| model.motion.mass[i * n + i] == Id::ZERO) {
            Some(index) => Err(model.no_inertia(
                index,
                "",
                "give it a body with mass, or a kinetic line; or write '' lines",
            )),
            None => Ok(model),
        }
    }
}

/// Reads all that a model says, and the terms from which its motion is to be derived.
fn read(text: &str) -> Result<(Definition, Terms), Error> {
    check_length(text.len())?;
    let (expanded, mut lines, mut start, mut number) = (expand::expand(text)?, Vec::new(), 0, 1);
    for line in expanded.split_inclusive(['\n', '\r', BREAK]) {
        lines.extend(Line::read(&expanded, Span(start, start + line.len()), number)?);
        start += line.len();
        number += usize::from(
            line.ends_with('\n') || (line.ends_with('\r') && !expanded[start..].starts_with('\n')),
        );
    }
    let model = Definition::blank(text, &expanded, Graph::with_limit(MAX_NODES));
    let mut parser = Parser {
        lines,
        names: HashMap::new(),
        model,
        terms: Terms::default(),
        force_names: Vec::new(),
    };
    parser.declare()?;
    parser.mechanics()?;
    parser.setups()?;
    Ok((parser.model, parser.terms))
}

impl<'a> Line<'a> {
    fn read(text: &'a str, span: Span, number: usize) -> Result<Option<Self>, Error> {
        let mut reader = Reader::new(text, span);
        reader.eat(&["\u{feff}"]);
        let (start, line) = (reader.mark(), reader.rest());
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let (word, head) = reader.name("a keyword, such as coordinate or body, at the start")?;
        // Prose may have a # of its own, as in "Experiment #2".
        let hash =
            if matches!(word, "title" | "about") { line.find(" # ") } else { line.find('#') };
        let (code, comment) = line.split_at(hash.unwrap_or(line.len()));
        let (end, comment) = (start + code.len(), comment.trim_start_matches([' ', '#']));
        let known = FORMS.iter().find(|form| form.0 == word);
        let is_prose = matches!(word, "title" | "about")
            && line[word.len()..].starts_with(char::is_whitespace);
        let (&(keyword, form), from) = match known {
            _ if !is_prose && reader.clone().primes() > 0 => {
                (&(EQUATION, "NAME'' = FORMULA, or NAME' = FORMULA for a variable"), start)
            }
            Some(known) => (known, head.1),
            None if reader.eat(&["="]) => {
                let cause = format!("{} needs a keyword before it", quote(word));
                return Err(reader.refuse(
                    head,
                    cause,
                    "begin the line with parameter, coordinate or let",
                ));
            }
            None => return Err(reader.blame(head, unknown("keyword", word, FORMS.map(|it| it.0)))),
        };
        Ok(Some(Self {
            keyword,
            form,
            number,
            head,
            reader: Reader::new(text, Span(from, end)),
            comment,
        }))
    }

    /// Reads `NAME =`, where the name is being given a meaning.
    fn new_name(&mut self) -> Result<(&'a str, Span), Error> {
        let name = self.free_name()?;
        self.reader.expect("=", self.form).map(|()| name)
    }

    fn free_name(&mut self) -> Result<(&'a str, Span), Error> {
        let (name, span) = self.reader.name(self.form)?;
        if ["t", "pi", "π", "energy"].contains(&name) || Op::FUNCTIONS.iter().any(|it| it.0 == name)
        {
            let cure = "choose another: t, pi, energy and the functions are taken";
            return Err(self.reader.refuse(span, format!("the name {name} is reserved"), cure));
        }
        Ok((name, span))
    }
}

impl<'a> Parser<'a> {
    fn all(&self, keyword: &str) -> Vec<Line<'a>> {
        self.lines.iter().filter(|line| line.keyword == keyword).copied().collect()
    }

    /// The line with a keyword that a model has at most once.
    fn only(&self, keyword: &str) -> Result<Option<Line<'a>>, Error> {
        match self.all(keyword)[..] {
            [_, second, ..] => Err(second.reader.refuse(
                second.head,
                format!("there is a {keyword} already"),
                "keep one",
            )),
            ref lines => Ok(lines.first().copied()),
        }
    }

    /// Reads a formula, which a word may follow only if it is among `next`.
    fn formula(&mut self, line: &mut Line<'a>, next: &[&str]) -> Result<(Id, Span), Error> {
        let (reader, graph) = (&mut line.reader, &mut self.model.graph);
        let start = reader.mark();
        let id = Formula { reader, graph, names: &self.names, depth: 0 }.read(next)?;
        let span = line.reader.since(start);
        if line.keyword != "let" {
            self.model.formulas.push((id, span));
        }
        Ok((id, span))
    }

    /// Has a formula checked at each start.
    fn bound(
        &mut self,
        (formula, span): (Id, Span),
        range: [f64; 2],
        cause: &'static str,
        cure: &'static str,
    ) {
        self.model.bounds.push(Bound { formula, span, range, cause, cure });
    }

    /// Reads a formula that ends its line.
    fn last_formula(&mut self, line: &mut Line<'a>) -> Result<(Id, Span), Error> {
        let formula = self.formula(line, &[])?;
        line.reader.finish(line.form).map(|()| formula)
    }
}

/// Words for people, with nothing in them that a terminal would obey.
fn prose(text: &str) -> String {
    text.trim().replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
