//! The loop that steps a batch.

use core::ops::{Add, Mul, Sub};

use super::oscillator::INVERSE_FACTORIAL;
use crate::math::Real;

/// One float, or several side by side.
pub trait Pack<T>: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// A pack as it lies in memory.
    type Chunk: Copy;

    /// The whole packs in a slice.
    fn chunks(values: &[T]) -> &[Self::Chunk];

    fn chunks_mut(values: &mut [T]) -> &mut [Self::Chunk];

    fn load(chunk: Self::Chunk) -> Self;

    fn store(self) -> Self::Chunk;

    fn splat(value: T) -> Self;

    /// The offset and the velocity, or zeros where together they are within the tolerance.
    fn rest(offset: Self, velocity: Self, tolerance: T) -> (Self, Self);
}

impl<T: Real> Pack<T> for T {
    type Chunk = T;

    fn chunks(values: &[T]) -> &[T] {
        values
    }

    fn chunks_mut(values: &mut [T]) -> &mut [T] {
        values
    }

    fn load(chunk: T) -> T {
        chunk
    }

    fn store(self) -> T {
        self
    }

    #[inline(always)]
    fn splat(value: T) -> T {
        value
    }

    #[inline(always)]
    fn rest(offset: T, velocity: T, tolerance: T) -> (T, T) {
        let is_moving = offset.magnitude() + velocity.magnitude() > tolerance;
        if is_moving { (offset, velocity) } else { Default::default() }
    }
}

/// Every column's length must be a multiple of this, so that it holds whole packs.
pub const PADDING: usize = 4;

/// The most that c/m or ω, times the step, may be for [`weigh`].
pub const SERIES_REACH: f64 = 2.0;

/// Each spring's transition over `dt`, from its c/m and its k/m.
///
/// This is the oscillator's series for half the step, and one doubling. With A the equation's matrix,
/// every power of A is p + q·A (Cayley–Hamilton), so a step of Horner's rule is two products.
#[inline(never)]
pub fn weigh<T: Real>(
    response: &mut [T],
    offset_lost: &mut [T],
    pull: &mut [T],
    velocity_lost: &mut [T],
    rates: [&[T]; 2],
    dt: f64,
) {
    let (response, offset_lost) = (T::Pack::chunks_mut(response), T::Pack::chunks_mut(offset_lost));
    let (pull, velocity_lost) = (T::Pack::chunks_mut(pull), T::Pack::chunks_mut(velocity_lost));
    let [drags, springs] = rates.map(T::Pack::chunks);
    let count = response.len();
    if [offset_lost.len(), pull.len(), velocity_lost.len(), drags.len(), springs.len()]
        != [count; 5]
    {
        return;
    }
    let splat = |value: f64| T::Pack::splat(T::narrow(value));
    let (half, two, factors) = (splat(0.5 * dt), splat(2.0), INVERSE_FACTORIAL.map(splat));
    let terms = if size_of::<T>() == 4 { 10 } else { 19 };
    for i in 0..count {
        let (per_second, omega_squared) = (T::Pack::load(drags[i]), T::Pack::load(springs[i]));
        let (drag, spring) = (per_second * half, omega_squared * half * half);
        let (mut p, mut q) = (factors[terms - 1], factors[terms]);
        for term in (1..terms - 1).rev() {
            (p, q) = (factors[term] - spring * q, p - drag * q);
        }
        let (moved, lost) = (p - drag * q, spring * q);
        let whole = moved * half * (two - (lost + lost + drag * moved));
        let lost = lost * (two - lost) + spring * moved * moved;
        (response[i], offset_lost[i]) = (whole.store(), lost.store());
        (pull[i], velocity_lost[i]) =
            ((omega_squared * whole).store(), (lost + per_second * whole).store());
    }
}

/// A function of its own, so that the compiler knows that the slices don't overlap.
#[inline(never)]
pub fn advance<T: Real>(
    positions: &mut [T],
    offsets: &mut [T],
    velocities: &mut [T],
    targets: &[T],
    weights: [&[T]; 4],
    tolerance: T,
) {
    let (positions, targets) = (T::Pack::chunks_mut(positions), T::Pack::chunks(targets));
    let (offsets, velocities) = (T::Pack::chunks_mut(offsets), T::Pack::chunks_mut(velocities));
    let [response, offset_lost, pull, velocity_lost] = weights.map(T::Pack::chunks);
    let (count, load) = (positions.len(), T::Pack::load);
    // One check here spares the loop its own.
    if targets.len() < count
        || offsets.len() < count
        || velocities.len() < count
        || response.len() < count
        || offset_lost.len() < count
        || pull.len() < count
        || velocity_lost.len() < count
    {
        return;
    }
    let mut i = 0;
    while i < count {
        let (y, v) = (load(offsets[i]), load(velocities[i]));
        let moved = v * load(response[i]) - y * load(offset_lost[i]);
        let slowed = y * load(pull[i]) + v * load(velocity_lost[i]);
        let (y, v) = T::Pack::rest(y + moved, v - slowed, tolerance);
        (offsets[i], velocities[i]) = (y.store(), v.store());
        positions[i] = (load(targets[i]) + y).store();
        i += 1;
    }
}

/// The compiler vectorises the plain loop by itself, except when it optimises for size, as it
/// does for the web.
#[cfg(not(all(target_family = "wasm", target_feature = "simd128")))]
pub type Singles = f32;

#[cfg(all(target_family = "wasm", target_feature = "simd128"))]
pub use web::Singles;

#[cfg(all(target_family = "wasm", target_feature = "simd128"))]
mod web {
    use core::arch::wasm32::*;

    use super::{Add, Mul, Pack, Sub};

    #[derive(Clone, Copy)]
    pub struct Singles(v128);

    macro_rules! operator {
        ($trait:ident, $method:ident, $instruction:ident) => {
            impl $trait for Singles {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Self($instruction(self.0, other.0))
                }
            }
        };
    }

    operator!(Add, add, f32x4_add);
    operator!(Sub, sub, f32x4_sub);
    operator!(Mul, mul, f32x4_mul);

    impl Pack<f32> for Singles {
        type Chunk = [f32; 4];

        fn chunks(values: &[f32]) -> &[[f32; 4]] {
            values.as_chunks().0
        }

        fn chunks_mut(values: &mut [f32]) -> &mut [[f32; 4]] {
            values.as_chunks_mut().0
        }

        #[inline(always)]
        fn load(chunk: [f32; 4]) -> Self {
            Self(bytemuck::must_cast(chunk))
        }

        #[inline(always)]
        fn store(self) -> [f32; 4] {
            bytemuck::must_cast(self.0)
        }

        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(f32x4_splat(value))
        }

        #[inline(always)]
        fn rest(Self(offset): Self, Self(velocity): Self, tolerance: f32) -> (Self, Self) {
            let is_moving =
                f32x4_gt(f32x4_add(f32x4_abs(offset), f32x4_abs(velocity)), f32x4_splat(tolerance));
            (Self(v128_and(offset, is_moving)), Self(v128_and(velocity, is_moving)))
        }
    }
}
