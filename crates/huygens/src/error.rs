//! Why a call was refused.

use core::fmt;

/// A refused call: what was wrong, and what would be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    name: &'static str,
    advice: &'static str,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)] // A whole word, so that an error is copied in whole words.
pub enum ErrorKind {
    /// An argument is outside its range.
    InvalidArgument,
    /// The integration method cannot solve this equation.
    UnsuitableMethod,
    /// The motion would outgrow what a float can hold.
    Diverged,
    /// One call would take more steps than its limit.
    TooManySteps,
}

impl Error {
    pub(crate) const DIVERGED: Self = Self::new(
        ErrorKind::Diverged,
        "the motion",
        "grows without bound: use smaller values, a shorter step or the adaptive method",
    );

    pub(crate) const fn new(kind: ErrorKind, name: &'static str, advice: &'static str) -> Self {
        Self { kind, name, advice }
    }

    pub(crate) const fn invalid(name: &'static str, advice: &'static str) -> Self {
        Self::new(ErrorKind::InvalidArgument, name, advice)
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The argument at fault, or "the motion".
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The rest of the message, after the name: "must be positive and finite".
    pub fn advice(&self) -> &'static str {
        self.advice
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.advice)
    }
}

impl core::error::Error for Error {}

/// Whether a per-frame call took effect.
///
/// Unlike a [`Result`] it may be dropped: a refused call leaves the object as it was, and
/// carrying on is usually the best that a game can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome(Result<(), Error>);

impl Outcome {
    pub(crate) const OK: Self = Self(Ok(()));

    #[inline]
    pub(crate) fn of(call: impl FnOnce() -> Result<(), Error>) -> Self {
        Self(call())
    }

    /// Whether the call took effect.
    pub fn is_ok(&self) -> bool {
        self.0.is_ok()
    }

    /// The outcome as a result, for use with `?`.
    pub fn result(self) -> Result<(), Error> {
        self.0
    }
}

pub(crate) fn require(holds: bool, name: &'static str, advice: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::invalid(name, advice)) }
}

#[cfg_attr(target_family = "wasm", inline(never))]
pub(crate) fn finite(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    require(value.is_finite(), name, "must be finite").map(|()| value)
}

#[cfg_attr(target_family = "wasm", inline(never))]
pub(crate) fn positive(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    require(value > 0.0 && value.is_finite(), name, "must be positive and finite").map(|()| value)
}

#[cfg_attr(target_family = "wasm", inline(never))]
pub(crate) fn non_negative(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    // Adding zero turns −0 into 0, whose reciprocal has the right sign.
    require(value >= 0.0 && value.is_finite(), name, "must be zero or more, and finite")
        .map(|()| value + 0.0)
}

pub(crate) fn fraction(name: &'static str, value: impl Into<f64>) -> Result<f64, Error> {
    let value = value.into();
    require((0.0..=1.0).contains(&value), name, "must be between 0 and 1").map(|()| value)
}
