//! Errors that name the input, the cause and the cure.

use std::fmt;
use std::ops::Range;

/// What went wrong, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    help: Option<String>,
    /// The line of a model that is at fault, and under it a mark at the place.
    excerpt: Option<Box<str>>,
    choices: Box<[Choice]>,
    is_input: bool,
}

/// One answer to a question that a measurement leaves open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The options that give it, as the command line has them: `("--unit", "cm")`. A switch has an
    /// empty value.
    pub options: Vec<(&'static str, String)>,
    /// What it means.
    pub meaning: String,
}

impl Choice {
    #[doc(hidden)]
    pub fn new(flag: &'static str, value: impl fmt::Display, meaning: impl Into<String>) -> Self {
        Self { options: Vec::new(), meaning: meaning.into() }.and(flag, value)
    }

    #[doc(hidden)]
    pub fn and(mut self, flag: &'static str, value: impl fmt::Display) -> Self {
        self.options.push((flag, value.to_string()));
        self
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (flag, value) in &self.options {
            write!(f, "{} ", format!("{flag} {value}").trim_end())?;
        }
        write!(f, "({})", self.meaning)
    }
}

/// What parts the copies of a `for` line. They stay on that line, so that its number holds for each.
pub const BREAK: char = '\0';

/// A stretch of a model's text, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span(pub usize, pub usize);

impl Span {
    /// An error that shows this place in `text`.
    pub fn blame(self, text: &str, error: Error) -> Error {
        error.at(text, self.0..self.1)
    }
}

impl Error {
    /// An error in what the user gave.
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        let (message, choices) = (message.into(), Box::default());
        Self { message, help: None, excerpt: None, choices, is_input: true }
    }

    /// A question, whose help lists the `choices`.
    #[doc(hidden)]
    pub fn ask(question: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        let choices: Box<[Choice]> = choices.into_iter().collect();
        let help = Vec::from_iter(choices.iter().map(Choice::to_string)).join(", or ");
        Self { choices, ..Self::input(question).with_help(format!("give {help}")) }
    }

    /// A valid request that could not be carried through.
    #[doc(hidden)]
    pub fn failure(message: impl Into<String>) -> Self {
        Self { is_input: false, ..Self::input(message) }
    }

    #[doc(hidden)]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says where the fault lies: in a file, or on a line.
    #[doc(hidden)]
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Points at some bytes of a model's text.
    pub(crate) fn at(self, text: &str, place: Range<usize>) -> Self {
        const SHOWN: usize = 60;
        let is_break = |c: char| c == '\n' || c == '\r';
        let number = 1 + text[..place.start].replace("\r\n", "\n").matches(is_break).count();
        let is_break = |c: char| is_break(c) || c == BREAK;
        let before = text[..place.start].rsplit(is_break).next().unwrap_or_default();
        let after = text[place.start..].split(is_break).next().unwrap_or_default();
        let hidden = before.chars().count().saturating_sub(SHOWN);
        let shown = before.chars().skip(hidden).chain(after.chars().take(SHOWN));
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let (gutter, indent) =
            (" ".repeat(number.to_string().len()), " ".repeat(before.chars().count() - hidden));
        let marks = "^".repeat(text[place].chars().count().clamp(1, SHOWN));
        let excerpt = format!("  {number} | {shown}\n  {gutter} | {indent}{marks}");
        Self { excerpt: Some(excerpt.into()), ..self.within(format!("line {number}")) }
    }

    /// The same fault, found before any work was done.
    #[doc(hidden)]
    pub fn blame_input(self) -> Self {
        Self { is_input: true, ..self }
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, where the message doesn't say.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// For a fault in a model, two lines of text: the one at fault, and marks under the place.
    pub fn excerpt(&self) -> Option<&str> {
        self.excerpt.as_deref()
    }

    /// If it is a question about a measurement, the answers that would settle it.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// Whether the request was refused, rather than failing on the way.
    pub fn is_bad_input(&self) -> bool {
        self.is_input
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))?;
        self.excerpt.iter().try_for_each(|excerpt| write!(f, "\n{excerpt}"))
    }
}

impl std::error::Error for Error {}

impl From<huygens::Error> for Error {
    fn from(error: huygens::Error) -> Self {
        Self::input(error.to_string())
    }
}
