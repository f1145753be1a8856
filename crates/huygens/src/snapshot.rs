//! An object's whole state as bytes, for rollback.
//!
//! The bytes are a label, the fields in little-endian order, and a checksum. They are not a file
//! format: a version that changes any field changes [`VERSION`], and refuses the old ones.

use core::marker::PhantomData;

use crate::error::{Error, require};
use crate::math::vector::Vector;

const VERSION: u8 = 3;

/// What can be written as bytes and read back, to the bit.
pub trait State: Sized {
    fn write(&self, out: &mut Writer);
    fn read(input: &mut &[u8]) -> Option<Self>;
}

/// Counts bytes, and keeps those that it has room for.
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    count: usize,
}

impl Writer<'_> {
    #[inline]
    pub fn put<const K: usize>(&mut self, bytes: [u8; K]) {
        if let Some(place) = self.buffer.get_mut(self.count..self.count + K) {
            place.copy_from_slice(&bytes);
        }
        self.count += K;
    }
}

fn label(kind: [u8; 2]) -> [u8; 8] {
    [b'h', b'u', b'y', b'g', VERSION, kind[0], kind[1], 0]
}

/// Each round is one to one, so damage within any one word always shows.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mix =
        |sum: u64, word: u64| (sum ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_le_bytes(word));
    words.chain(rest.iter().map(|&byte| byte.into())).fold(bytes.len() as u64, mix).to_le_bytes()
}

/// Writes what fits, and gives the whole size.
pub fn save(kind: [u8; 2], write: &dyn Fn(&mut Writer), buffer: &mut [u8]) -> usize {
    let mut out = Writer { buffer, count: 0 };
    out.put(label(kind));
    write(&mut out);
    out.put(out.buffer.get(..out.count).map(checksum).unwrap_or_default());
    out.count
}

/// The fields' bytes, if all is sound.
pub fn open(kind: [u8; 2], bytes: &[u8]) -> Result<&[u8], Error> {
    let (body, _) =
        bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum).ok_or(DAMAGED)?;
    let (found, fields) = body.split_first_chunk::<8>().ok_or(DAMAGED)?;
    require(found[..5] == label(kind)[..5], "bytes", "must have been saved by this version")?;
    require(*found == label(kind), "bytes", "must have been saved by an object of this kind")?;
    Ok(fields)
}

pub const DAMAGED: Error =
    Error::invalid("bytes", "are damaged: give all that save gave, and no more");

/// Implements [`State`] by these fields, in order. Those after `;` are scratch, and start afresh.
macro_rules! fields {
    ([$($generics:tt)*] $type:ty { $($field:tt),* $(; $($scratch:ident: $fresh:expr),*)? }) => {
        impl<$($generics)*> $crate::snapshot::State for $type {
            fn write(&self, out: &mut $crate::snapshot::Writer) {
                $($crate::snapshot::State::write(&self.$field, out);)*
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::snapshot::State::read(input)?,)* $($($scratch: $fresh),*)? })
            }
        }
    };
}

/// The public methods of a type with [`State`]. `$adopt` takes up a state that has been read, and
/// says whether it was sound.
macro_rules! methods {
    ($kind:expr, $adopt:expr) => {
        /// Its whole state, for rollback. It then moves the same to the bit after a
        /// [`restore`](Self::restore), on any machine.
        #[cfg(feature = "alloc")]
        pub fn save(&self) -> alloc::vec::Vec<u8> {
            let mut bytes = alloc::vec![0; self.saved_size()];
            _ = self.save_into(&mut bytes);
            bytes
        }

        /// Saves it at the start of `buffer`, with no allocation, and gives the number of bytes.
        pub fn save_into(&self, buffer: &mut [u8]) -> Result<usize, $crate::Error> {
            let write = |out: &mut $crate::snapshot::Writer| $crate::snapshot::State::write(self, out);
            let size = $crate::snapshot::save($kind, &write, buffer);
            $crate::error::require(size <= buffer.len(), "buffer", "must hold saved_size bytes").map(|()| size)
        }

        /// How many bytes its present state takes.
        pub fn saved_size(&self) -> usize {
            $crate::snapshot::save($kind, &|out| $crate::snapshot::State::write(self, out), &mut [])
        }

        /// Takes up a saved state. Bytes that are damaged, or from another version, are refused.
        pub fn restore(&mut self, bytes: &[u8]) -> Result<(), $crate::Error> {
            let input = &mut $crate::snapshot::open($kind, bytes)?;
            let adopt: fn(&mut Self, Self) -> bool = $adopt;
            let state = $crate::snapshot::State::read(input).filter(|_| input.is_empty());
            state.is_some_and(|state| adopt(self, state)).then_some(()).ok_or($crate::snapshot::DAMAGED)
        }
    };
}

/// Implements [`State`] for an enum with no fields. Its variants must be given in order.
#[cfg(feature = "alloc")]
macro_rules! variants {
    ($type:ty { $($variant:ident),* }) => {
        impl $crate::snapshot::State for $type {
            fn write(&self, out: &mut $crate::snapshot::Writer) {
                $crate::snapshot::State::write(&(*self as u8), out);
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                let number: u8 = $crate::snapshot::State::read(input)?;
                [$(Self::$variant),*].get(usize::from(number)).copied()
            }
        }
    };
}

#[cfg(feature = "alloc")]
pub(crate) use variants;
pub(crate) use {fields, methods};

/// Takes up a state that cannot be unsound.
pub fn replace<T>(old: &mut T, new: T) -> bool {
    *old = new;
    true
}

/// Room to work in, which is made when it is first needed, and is no part of its owner's state.
#[cfg(feature = "alloc")]
#[derive(Default)]
pub struct Scratch<T>(Option<alloc::boxed::Box<T>>);

#[cfg(feature = "alloc")]
const _: () = {
    use alloc::boxed::Box;

    impl<T: Default> Scratch<T> {
        pub fn get(&mut self) -> &mut T {
            self.0.get_or_insert_default()
        }

        /// For use beside its owner. [`put`](Self::put) it back afterwards.
        pub fn take(&mut self) -> Box<T> {
            self.0.take().unwrap_or_default()
        }

        pub fn put(&mut self, room: Box<T>) {
            self.0 = Some(room);
        }
    }

    impl<T> Clone for Scratch<T> {
        fn clone(&self) -> Self {
            Self(None)
        }
    }

    impl<T> core::fmt::Debug for Scratch<T> {
        fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
            formatter.write_str("Scratch")
        }
    }

    impl<T> State for Scratch<T> {
        fn write(&self, _: &mut Writer) {}

        fn read(_: &mut &[u8]) -> Option<Self> {
            Some(Self(None))
        }
    }
};

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl State for $type {
            #[cfg_attr(target_family = "wasm", inline(never))]
            fn write(&self, out: &mut Writer) {
                out.put(self.to_le_bytes());
            }

            #[cfg_attr(target_family = "wasm", inline(never))]
            fn read(input: &mut &[u8]) -> Option<Self> {
                let bytes;
                (bytes, *input) = input.split_first_chunk()?;
                Some(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}

numbers!(u8, u32, u64, f32, f64);

/// The same size on every machine.
impl State for usize {
    fn write(&self, out: &mut Writer) {
        (*self as u32).write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        u32::read(input).map(|it| it as Self)
    }
}

impl State for bool {
    fn write(&self, out: &mut Writer) {
        u8::from(*self).write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        u8::read(input).map(|it| it != 0)
    }
}

impl<T: State> State for Option<T> {
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        self.iter().for_each(|it| it.write(out));
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        if bool::read(input)? { T::read(input).map(Some) } else { Some(None) }
    }
}

impl<T: State + Copy, const K: usize> State for [T; K] {
    fn write(&self, out: &mut Writer) {
        self.iter().for_each(|it| it.write(out));
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let mut all = [T::read(input)?; K];
        all[1..].iter_mut().try_for_each(|it| T::read(input).map(|read| *it = read))?;
        Some(all)
    }
}

#[cfg(feature = "alloc")]
impl<T: State> State for alloc::vec::Vec<T> {
    fn write(&self, out: &mut Writer) {
        self.len().write(out);
        self.iter().for_each(|it| it.write(out));
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        (0..usize::read(input)?).map(|_| T::read(input)).collect()
    }
}

impl<A: State, B: State> State for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        Some((A::read(input)?, B::read(input)?))
    }
}

impl<T> State for PhantomData<T> {
    fn write(&self, _: &mut Writer) {}

    fn read(_: &mut &[u8]) -> Option<Self> {
        Some(Self)
    }
}

fields!([const N: usize] Vector<N> { 0 });

#[cfg(test)]
mod tests {
    #[test]
    fn bytes_of_another_version_are_refused() {
        let mut bytes = [0; 16];
        bytes[..8].copy_from_slice(&super::label(*b"R3"));
        bytes[4] += 1;
        let sum = super::checksum(&bytes[..8]);
        bytes[8..].copy_from_slice(&sum);
        assert!(super::open(*b"R3", &bytes).unwrap_err().advice().contains("this version"));
    }
}
