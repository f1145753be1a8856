//! The loop that steps a batch.

use core::ops::{Add, Mul, Sub};

use crate::math::Real;

/// One float, or several side by side.
pub trait Pack<T>: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    const WIDTH: usize;

    fn load(values: &[T]) -> Self;

    fn store(self, values: &mut [T]);

    /// The offset and the velocity, or zeros where together they are within the tolerance.
    fn rest(offset: Self, velocity: Self, tolerance: T) -> (Self, Self);
}

impl<T: Real> Pack<T> for T {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn load(values: &[T]) -> T {
        values[0]
    }

    #[inline(always)]
    fn store(self, values: &mut [T]) {
        values[0] = self;
    }

    #[inline(always)]
    fn rest(offset: T, velocity: T, tolerance: T) -> (T, T) {
        let is_moving = offset.magnitude() + velocity.magnitude() > tolerance;
        if is_moving { (offset, velocity) } else { Default::default() }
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
    let done =
        sweep::<T, T::Pack>(0, [positions, offsets, velocities], targets, weights, tolerance);
    sweep::<T, T>(done, [positions, offsets, velocities], targets, weights, tolerance);
}

/// Steps whole packs of springs from `i` on, and returns the index of the first that is left.
#[inline(always)]
fn sweep<T: Real, P: Pack<T>>(
    mut i: usize,
    [positions, offsets, velocities]: [&mut [T]; 3],
    targets: &[T],
    [response, offset_lost, pull, velocity_lost]: [&[T]; 4],
    tolerance: T,
) -> usize {
    let count = positions.len();
    let (offsets, velocities) = (&mut offsets[..count], &mut velocities[..count]);
    let (targets, response, offset_lost) =
        (&targets[..count], &response[..count], &offset_lost[..count]);
    let (pull, velocity_lost) = (&pull[..count], &velocity_lost[..count]);
    while i < count && count - i >= P::WIDTH {
        let (y, v) = (P::load(&offsets[i..]), P::load(&velocities[i..]));
        let moved = v * P::load(&response[i..]) - y * P::load(&offset_lost[i..]);
        let slowed = y * P::load(&pull[i..]) + v * P::load(&velocity_lost[i..]);
        let (y, v) = P::rest(y + moved, v - slowed, tolerance);
        y.store(&mut offsets[i..]);
        v.store(&mut velocities[i..]);
        (P::load(&targets[i..]) + y).store(&mut positions[i..]);
        i += P::WIDTH;
    }
    i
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
        const WIDTH: usize = 4;

        #[inline(always)]
        fn load(values: &[f32]) -> Self {
            Self(
                values
                    .first_chunk()
                    .map_or(f32x4_splat(0.0), |&four: &[f32; 4]| bytemuck::must_cast(four)),
            )
        }

        #[inline(always)]
        fn store(self, values: &mut [f32]) {
            if let Some(four) = values.first_chunk_mut::<4>() {
                *four = bytemuck::must_cast(self.0);
            }
        }

        #[inline(always)]
        fn rest(Self(offset): Self, Self(velocity): Self, tolerance: f32) -> (Self, Self) {
            let is_moving =
                f32x4_gt(f32x4_add(f32x4_abs(offset), f32x4_abs(velocity)), f32x4_splat(tolerance));
            (Self(v128_and(offset, is_moving)), Self(v128_and(velocity, is_moving)))
        }
    }
}
