//! What a world can hold, and its names for them.

use core::fmt::{self, Debug};
use core::marker::PhantomData;

use super::islands::Resident;
use crate::math::Real;
use crate::rope::{Rig, Rope};
use crate::snapshot::{State, Writer};

/// The name of one of a [`World`](super::World)'s ropes or rigs. Index the world with it.
pub struct Handle<V> {
    pub(super) id: u32,
    pub(super) kind: PhantomData<fn() -> V>,
}

/// A rope or a rig that you keep, and lend to a world for a step.
#[derive(Debug)]
pub enum Guest<'a, const N: usize, T: Real = f32> {
    /// A rope.
    Rope(&'a mut Rope<N, T>),
    /// A rig.
    Rig(&'a mut Rig<N, T>),
}

#[derive(Clone, Debug)]
pub enum Item<const N: usize, T: Real> {
    Rope(Rope<N, T>),
    Rig(Rig<N, T>),
}

/// A [`Rope`] or a [`Rig`].
pub trait Tenant<const N: usize, T: Real>: Sealed<N, T> {}

pub trait Sealed<const N: usize, T: Real>: Sized {
    fn wrap(self) -> Item<N, T>;
    fn unwrap(item: Item<N, T>) -> Option<Self>;
    fn get(item: &Item<N, T>) -> Option<&Self>;
    fn get_mut(item: &mut Item<N, T>) -> Option<&mut Self>;
}

macro_rules! tenant {
    ($($type:ident),*) => {$(
        impl<const N: usize, T: Real> Tenant<N, T> for $type<N, T> {}

        impl<const N: usize, T: Real> Sealed<N, T> for $type<N, T> {
            fn wrap(self) -> Item<N, T> {
                Item::$type(self)
            }

            fn unwrap(item: Item<N, T>) -> Option<Self> {
                if let Item::$type(it) = item { Some(it) } else { None }
            }

            fn get(item: &Item<N, T>) -> Option<&Self> {
                if let Item::$type(it) = item { Some(it) } else { None }
            }

            fn get_mut(item: &mut Item<N, T>) -> Option<&mut Self> {
                if let Item::$type(it) = item { Some(it) } else { None }
            }
        }
    )*};
}

tenant!(Rope, Rig);

impl<const N: usize, T: Real> Item<N, T> {
    pub fn lend(&mut self) -> Guest<'_, N, T> {
        match self {
            Self::Rope(rope) => Guest::Rope(rope),
            Self::Rig(rig) => Guest::Rig(rig),
        }
    }

    /// Whether one that has been read from bytes holds together.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::Rope(rope) => rope.chain.is_sound(),
            Self::Rig(rig) => rig.framework.is_sound(),
        }
    }
}

impl<'a, const N: usize, T: Real> Guest<'a, N, T> {
    pub(super) fn reside(self, id: u32) -> Resident<'a, N> {
        match self {
            Self::Rope(rope) => Resident { id, member: &mut rope.chain, solver: &mut rope.solver },
            Self::Rig(rig) => Resident { id, member: &mut rig.framework, solver: &mut rig.solver },
        }
    }
}

impl<const N: usize, T: Real> State for Item<N, T> {
    fn write(&self, out: &mut Writer) {
        matches!(self, Self::Rig(_)).write(out);
        match self {
            Self::Rope(rope) => rope.write(out),
            Self::Rig(rig) => rig.write(out),
        }
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        if bool::read(input)? {
            Rig::read(input).map(Self::Rig)
        } else {
            Rope::read(input).map(Self::Rope)
        }
    }
}

impl<V> Clone for Handle<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Handle<V> {}

impl<V> PartialEq for Handle<V> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<V> Eq for Handle<V> {}

impl<V> Debug for Handle<V> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Handle").field(&self.id).finish()
    }
}
