//! Writing out `for` lines, and names with an index, before the text is read.

use super::reader::{MINUS, Reader, Span, is_in_name};
use crate::error::BREAK;
use crate::{Error, MAX_TEXT};

pub const FORM: &str = "for NAME in A..B: LINE";

/// The most bytes that a model's lines may be written out to.
const MAX_EXPANDED: usize = 4 * MAX_TEXT;
const MAX_NESTING: usize = 4;
const MAX_INDEX: i64 = 1_000_000;

struct Expander<'a> {
    /// Each loop that is open, with its number.
    counters: Vec<(&'a str, i64)>,
    written: String,
    /// Every copy counts against the limit, even of a loop that has no turns.
    turns: usize,
}

pub fn expand(text: &str) -> Result<String, Error> {
    let text = text.replace(BREAK, "\u{1}");
    let (mut expander, mut start) =
        (Expander { counters: Vec::new(), written: String::new(), turns: 0 }, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let body = line.trim_end_matches(['\n', '\r']);
        let mut reader = Reader::new(&text, Span(start, start + body.len()));
        expander.written += &body[..reader.mark() - start];
        expander.line(reader)?;
        expander.written += &line[body.len()..];
        start += line.len();
    }
    Ok(expander.written)
}

impl<'a> Expander<'a> {
    fn line(&mut self, mut reader: Reader<'a>) -> Result<(), Error> {
        let mut head = reader;
        head.eat(&["\u{feff}"]);
        let (word, span) = head.take_while(is_in_name);
        if word == "for" && head.clone().primes() == 0 {
            return self.repeat(head, span);
        }
        let (mut is_prose, is_repeated) =
            (matches!(word, "title" | "about") && head.primes() == 0, !self.counters.is_empty());
        while let Some(next) = reader.peek() {
            let token = reader.take_raw(|c| is_in_name(c) && is_in_name(next));
            let mut bracket = reader;
            let counter = self.counters.iter().rfind(|it| it.0 == token && !is_prose);
            if next == '[' && (is_repeated || !is_prose) {
                let index = self.index(&mut bracket);
                if index.is_ok() || !is_prose {
                    // In prose, θ[i] is θ₃.
                    let is_lowered = is_prose && self.written.ends_with(char::is_alphabetic);
                    let digit = |c: char| {
                        ('₀'..='₉')
                            .zip('0'..)
                            .find(|it| is_lowered && it.1 == c)
                            .map_or(c, |it| it.0)
                    };
                    self.written.extend(index?.to_string().chars().map(digit));
                    reader = bracket;
                    continue;
                }
            }
            is_prose |= next == '#';
            match counter {
                Some((_, number @ ..0)) => self.written += &format!("({number})"),
                Some((_, number)) => self.written += &number.to_string(),
                None => self.written += token,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, mut reader: Reader<'a>, head: Span) -> Result<(), Error> {
        let (name, _) = reader.name(FORM)?;
        reader.expect("in", FORM)?;
        let start = reader.mark();
        let first = self.sum(&mut reader)?;
        reader.expect("..", FORM)?;
        let (last, range) = (self.sum(&mut reader)?, reader.since(start));
        reader.expect(":", FORM)?;
        if reader.rest().is_empty() || reader.rest().starts_with('#') {
            return Err(reader.unexpected("a line to repeat, after the colon", FORM));
        }
        if last < first && self.counters.is_empty() {
            return Err(reader.refuse(range, "this range is empty", "count upwards, as in 1..5"));
        }
        let turns = usize::try_from(last - first + 1).unwrap_or(0);
        self.turns += turns;
        if self.counters.len() == MAX_NESTING {
            return Err(reader.refuse(
                head,
                format!("loops may be nested {MAX_NESTING} deep"),
                "use fewer",
            ));
        } else if self.turns.max(self.written.len() + turns.saturating_mul(reader.rest().len() + 1))
            > MAX_EXPANDED
        {
            let cause = format!(
                "{turns} copies of this line are over the limit of {} KiB in all",
                MAX_EXPANDED >> 10
            );
            return Err(reader.refuse(range, cause, "use a shorter range"));
        }
        for number in first..=last {
            self.counters.push((name, number));
            self.line(reader)?;
            self.counters.pop();
            self.written.push(BREAK);
        }
        Ok(())
    }

    /// Reads what follows a `[`.
    fn index(&self, reader: &mut Reader) -> Result<i64, Error> {
        let start = reader.mark();
        let (index, span) = (self.sum(reader)?, reader.since(start));
        reader.expect("]", "an index such as x[i-1]")?;
        match index {
            ..0 => Err(reader.refuse(
                span,
                format!("this index comes to {index}"),
                "keep it at 0 or more",
            )),
            _ => Ok(index),
        }
    }

    /// Reads sums and products of whole numbers and counters.
    fn sum(&self, reader: &mut Reader) -> Result<i64, Error> {
        let (mut sum, mut term) = (0_i64, if reader.eat(MINUS) { -1_i64 } else { 1 });
        loop {
            let (word, span) = reader.take_while(is_in_name);
            let factor =
                self.counters.iter().rfind(|it| it.0 == word).map(|it| it.1).or(word.parse().ok());
            let refuse = |cause: &str| {
                reader.refuse(
                    span,
                    cause,
                    "use whole numbers and a for line's name, with + - and *",
                )
            };
            let factor = factor.ok_or_else(|| refuse("this is not a whole number"))?;
            term = Some(term.saturating_mul(factor))
                .filter(|it| (-MAX_INDEX..=MAX_INDEX).contains(it))
                .ok_or_else(|| refuse("this is over the limit of a million"))?;
            if reader.eat(&["*"]) {
                continue;
            }
            sum += term;
            term = match () {
                () if reader.eat(&["+"]) => 1,
                () if reader.eat(MINUS) => -1,
                () => return Ok(sum),
            };
        }
    }
}
