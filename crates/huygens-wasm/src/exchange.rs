//! How objects, results and errors cross to JavaScript without allocating.
//!
//! A small object is plain data, so its bytes live in a JavaScript array and are collected with
//! it. Each type has one slot here, into which JavaScript copies the object that it is about to
//! use. Nothing needs freeing, and this module's memory never grows on their account.

use std::cell::{Cell, RefCell};
use std::thread::LocalKey;

use huygens::{Error, Outcome};
use wasm_bindgen::prelude::*;

thread_local! {
    static RESULTS: RefCell<[f64; 16]> = const { RefCell::new([0.0; 16]) };
    /// Saved states, on their way out or in.
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ERROR: Cell<Option<Error>> = const { Cell::new(None) };
}

/// Declares a type's slot, and exports the function that gives its address and size.
macro_rules! slot {
    ($slot:ident: $type:ty, $locate:ident) => {
        thread_local! {
            static $slot: std::cell::RefCell<Option<$type>> = const { std::cell::RefCell::new(None) };
        }

        #[wasm_bindgen]
        pub fn $locate() {
            fn is_plain_data<T: Copy>() {}
            is_plain_data::<$type>();
            let address = $slot.with(|slot| slot.as_ptr() as usize);
            crate::exchange::give(&[address as f64, size_of::<Option<$type>>() as f64]);
        }
    };
}

/// Exports functions that act on the object in a slot, and say whether they succeeded.
macro_rules! methods {
    ($slot:ident, |$object:ident| $($name:ident($($argument:ident: $type:ty),*) => $body:expr;)*) => {$(
        #[wasm_bindgen]
        #[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
        pub fn $name($($argument: $type),*) -> bool {
            use crate::exchange::Report;
            crate::exchange::act(&$slot, &|$object| $body.report())
        }
    )*};
}

pub(crate) use {methods, slot};

/// Acts on the object in a slot. One copy of this serves all of a type's methods.
#[inline(never)]
pub fn act<T>(
    slot: &'static LocalKey<RefCell<Option<T>>>,
    action: &dyn Fn(&mut T) -> bool,
) -> bool {
    slot.with_borrow_mut(|slot| slot.as_mut().is_some_and(action))
}

/// Something that a call gives back: true unless it was an error, which is kept to be asked for.
pub trait Report {
    fn report(self) -> bool;
}

impl Report for () {
    fn report(self) -> bool {
        true
    }
}

impl<const N: usize> Report for [f64; N] {
    fn report(self) -> bool {
        give(&self);
        true
    }
}

impl<T: Report> Report for Result<T, Error> {
    #[inline(never)]
    fn report(self) -> bool {
        self.map_err(|error| ERROR.set(Some(error))).is_ok_and(T::report)
    }
}

impl Report for Outcome {
    fn report(self) -> bool {
        self.result().report()
    }
}

/// Leaves numbers for JavaScript to read.
#[inline(never)]
pub fn give(values: &[f64]) {
    RESULTS.with_borrow_mut(|results| {
        results.iter_mut().zip(values).for_each(|(to, from)| *to = *from)
    });
}

/// The numbers that JavaScript has left in the same place.
pub fn given() -> [f64; 16] {
    RESULTS.with_borrow(|results| *results)
}

/// Saves a state of `size` bytes, and gives their address and their number.
pub fn save(
    size: usize,
    write: &dyn Fn(&mut [u8]) -> Result<usize, Error>,
) -> Result<[f64; 2], Error> {
    let address = make_room(size);
    BYTES.with_borrow_mut(|bytes| write(bytes)).map(|size| [address as f64, size as f64])
}

pub fn restore(read: &mut dyn FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
    BYTES.with_borrow(|bytes| read(bytes))
}

/// Where JavaScript is to write a saved state of this size.
#[wasm_bindgen]
pub fn make_room(size: usize) -> usize {
    BYTES.with_borrow_mut(|bytes| {
        bytes.resize(size, 0);
        bytes.as_ptr() as usize
    })
}

#[wasm_bindgen]
pub fn results_address() -> usize {
    RESULTS.with(|results| results.as_ptr() as usize)
}

#[wasm_bindgen]
pub fn last_error() -> String {
    ERROR.get().map(|error| [error.name(), " ", error.advice()].concat()).unwrap_or_default()
}
