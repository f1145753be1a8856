//! Giving up long work when another thread asks, as a notebook's interrupt does.
//!
//! The request belongs to the thread, so that no tool's signature has to carry it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;

thread_local! {
    static WATCHED: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

/// A way to end the work of the threads that watch it, which then gives an error.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes this thread, and those that it shares its work with, obey from now on.
    pub fn watch(&self) {
        WATCHED.set(Some(self.clone()));
    }

    /// Asks for the work to end.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn watched() -> Option<Self> {
        if cfg!(target_family = "wasm") { None } else { WATCHED.with_borrow(Clone::clone) }
    }
}

/// An error if this thread's work is no longer wanted.
#[inline]
pub fn check() -> Result<(), Error> {
    let is_requested = |stop: &Stop| stop.0.load(Ordering::Relaxed);
    // A page ends its worker instead.
    if !cfg!(target_family = "wasm")
        && WATCHED.with_borrow(|it| it.as_ref().is_some_and(is_requested))
    {
        return Err(stopped());
    }
    Ok(())
}

#[cold]
fn stopped() -> Error {
    Error::failure("the work was stopped")
}
