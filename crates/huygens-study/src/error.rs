//! Errors that name the input, the cause and the cure.

use std::fmt;

/// What went wrong, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    help: Option<String>,
    is_input: bool,
}

impl Error {
    /// An error in what the user gave.
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, is_input: true }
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

    /// The same fault, found before any work was done.
    pub(crate) fn blame_input(self) -> Self {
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

    /// Whether the request was refused, rather than failing on the way.
    pub fn is_bad_input(&self) -> bool {
        self.is_input
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Error {}

impl From<huygens::Error> for Error {
    fn from(error: huygens::Error) -> Self {
        Self::input(error.to_string())
    }
}
