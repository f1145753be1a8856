//! How objects, results and errors cross to JavaScript without allocating.
//!
//! A small object is plain data, so JavaScript can keep its bytes, and collect them with it. Each
//! type has a pool of slots here for the objects in use, which JavaScript fills and empties.
//! Nothing needs freeing.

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

/// A type's slots, and the one that JavaScript has chosen by writing its number here.
pub struct Pool<T> {
    slots: RefCell<Vec<Option<T>>>,
    chosen: Cell<usize>,
}

impl<T: Copy> Pool<T> {
    pub const fn new() -> Self {
        Self { slots: RefCell::new(Vec::new()), chosen: Cell::new(0) }
    }

    /// Gives where the slots now are, the size of one, and where to write the choice.
    pub fn resize(&self, count: usize) {
        let mut slots = self.slots.borrow_mut();
        slots.resize(count, None);
        let places =
            [slots.as_ptr() as usize, size_of::<Option<T>>(), self.chosen.as_ptr() as usize];
        give(&places.map(|it| it as f64));
    }
}

/// The chosen slot of a pool.
pub trait Slot<T> {
    fn visit<R>(&'static self, action: impl FnOnce(&mut Option<T>) -> R) -> R;

    fn set(&'static self, object: Option<T>) {
        self.visit(|slot| *slot = object);
    }
}

impl<T> Slot<T> for LocalKey<Pool<T>> {
    #[inline]
    fn visit<R>(&'static self, action: impl FnOnce(&mut Option<T>) -> R) -> R {
        self.with(|pool| action(&mut pool.slots.borrow_mut()[pool.chosen.get()]))
    }
}

/// Declares a type's pool, and exports the function that sizes it.
macro_rules! slot {
    ($slot:ident: $type:ty, $resize:ident) => {
        thread_local! {
            static $slot: crate::exchange::Pool<$type> = const { crate::exchange::Pool::new() };
        }

        #[wasm_bindgen]
        pub fn $resize(count: usize) {
            $slot.with(|pool| pool.resize(count));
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
pub fn act<T>(slot: &'static LocalKey<Pool<T>>, action: &dyn Fn(&mut T) -> bool) -> bool {
    slot.visit(|slot| slot.as_mut().is_some_and(action))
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
