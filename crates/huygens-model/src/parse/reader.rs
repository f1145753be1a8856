//! Moving along a line, and pointing at a place in it.

use crate::Error;
use crate::error::BREAK;
pub use crate::error::Span;
use crate::text::quote;

/// What is left to read of a line.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    end: usize,
}

pub const MINUS: &[&str] = &["-", "−", "–"];
pub const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

pub fn is_in_name(c: char) -> bool {
    c == '_' || c.is_alphabetic() || c.is_ascii_digit() || ('₀'..='₉').contains(&c)
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, Span(at, end): Span) -> Self {
        Self {
            text,
            at,
            end: at
                + text[at..end].trim_end_matches(|c: char| c.is_whitespace() || c == BREAK).len(),
        }
    }

    /// The rest of the line, from its next mark on.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..self.end].trim_start();
        self.at = self.end - rest.len();
        rest
    }

    pub fn up_to(self, end: usize) -> Self {
        Self { end, ..self }
    }

    /// Where the next mark is.
    pub fn mark(&mut self) -> usize {
        self.rest();
        self.at
    }

    pub fn since(&self, start: usize) -> Span {
        Span(start, start + self.text[start..self.at].trim_end().len())
    }

    pub fn take(&mut self, bytes: usize) -> (&'a str, Span) {
        let start = self.mark();
        self.at += bytes;
        (self.text[start..self.at].trim_end(), self.since(start))
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> (&'a str, Span) {
        let rest = self.rest();
        self.take(rest.len() - rest.trim_start_matches(wanted).len())
    }

    /// The next character, even if it is a space.
    pub fn peek(&self) -> Option<char> {
        self.text[self.at..self.end].chars().next()
    }

    /// That, and those after it that are `wanted`.
    pub fn take_raw(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..self.end];
        let length =
            rest.char_indices().skip(1).find(|it| !wanted(it.1)).map_or(rest.len(), |it| it.0);
        self.at += length;
        &rest[..length]
    }

    /// Passes over one of these marks, if it is next.
    pub fn eat(&mut self, marks: &[&str]) -> bool {
        let found = marks.iter().find(|mark| self.rest().starts_with(**mark));
        found.map(|mark| self.take(mark.len())).is_some()
    }

    /// Passes over this word, if it is next.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.clone().take_while(is_in_name).0 == word && self.eat(&[word])
    }

    /// How many primes are next, in any of the ways that they are typed.
    pub fn primes(&mut self) -> usize {
        let (marks, _) = self.take_while(|c| "'′’‘´″\"”".contains(c));
        marks.chars().map(|c| 1 + usize::from("″\"”".contains(c))).sum()
    }

    /// Reads a name, in a line that is written as `form`.
    pub fn name(&mut self, form: &str) -> Result<(&'a str, Span), Error> {
        if !self.rest().starts_with(|c: char| c == '_' || c.is_alphabetic()) {
            return Err(self.unexpected("a name", form));
        }
        Ok(self.take_while(is_in_name))
    }

    pub fn expect(&mut self, mark: &str, form: &str) -> Result<(), Error> {
        let is_word = mark.chars().all(is_in_name);
        let is_there = if is_word { self.eat_word(mark) } else { self.eat(&[mark]) };
        if is_there { Ok(()) } else { Err(self.unexpected(&quote(mark), form)) }
    }

    pub fn finish(&mut self, form: &str) -> Result<(), Error> {
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(self.unexpected("the end of the line", form))
        }
    }

    /// The error for what is next, where something else is `wanted`.
    pub fn unexpected(&mut self, wanted: &str, form: &str) -> Error {
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        let word = self.clone().take_while(is_in_name).0.len();
        let (found, span) = self.take(word.max(first));
        let found = if found.is_empty() { "the end of the line".into() } else { quote(found) };
        self.refuse(span, format!("expected {wanted}, but found {found}"), format!("write {form}"))
    }

    pub fn refuse(&self, span: Span, cause: impl Into<String>, cure: impl Into<String>) -> Error {
        self.blame(span, Error::input(cause).with_help(cure))
    }

    pub fn blame(&self, span: Span, error: Error) -> Error {
        span.blame(self.text, error)
    }
}
