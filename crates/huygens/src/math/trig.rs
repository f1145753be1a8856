//! Sine and cosine from additions and multiplications alone, so that every lane of every
//! vector unit gives the bits that a scalar does. The error is below 4e-16.

use core::f64::consts::{FRAC_1_PI, TAU};

use super::Number;

/// π in three parts (Cody and Waite). The first two have 26 bits, so their products with any
/// count of half turns below 2²⁷ are exact.
const PI_PARTS: [f64; 3] = [3.1415926814079285, -2.781813535079891e-08, 1.2246467991473532e-16];

/// (sin x / x − 1) / x² as a polynomial in x²: a Chebyshev fit for |x| ≤ π/2.
const SINE: [f64; 8] = [
    -0.16666666666666666,
    0.008333333333333316,
    -0.00019841269841254955,
    2.755731921915843e-06,
    -2.5052107616384595e-08,
    1.6058977272815506e-10,
    -7.643969031052769e-13,
    2.731428986122616e-15,
];

/// (cos x − 1) / x², likewise.
const COSINE: [f64; 8] = [
    -0.5,
    0.04166666666666634,
    -0.0013888888888860676,
    2.4801587292437113e-05,
    -2.755731776616188e-07,
    2.0876630792310255e-09,
    -1.1464687487845909e-11,
    4.627646089543635e-14,
];

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn by_half_turns<N: Number>(angle: N) -> (N, N) {
    let half_turns = round(angle * FRAC_1_PI);
    let (x, sign) = (remainder(angle, half_turns), sign(half_turns));
    let square = x * x;
    (sign * sine(x), sign * (square * polynomial(square, &COSINE) + 1.0))
}

/// The sine, which keeps its digits near every zero, as closed forms need.
pub fn sin(angle: f64) -> f64 {
    shifted_sine(angle, 0.0)
}

/// The cosine, likewise.
pub fn cos(angle: f64) -> f64 {
    // Where it is near 1, its own polynomial is the more accurate.
    if angle.abs() < 1.0 { by_half_turns(angle).1 } else { shifted_sine(angle, 0.5) }
}

pub fn sin_cos(angle: f64) -> (f64, f64) {
    (sin(angle), cos(angle))
}

/// sin(angle + shift·π).
#[cfg_attr(target_family = "wasm", inline(never))]
fn shifted_sine(angle: f64, shift: f64) -> f64 {
    // Taking whole turns off a huge angle moves it by less than its own last digit.
    let angle = if angle.abs() < 1e8 { angle } else { libm::fmod(angle, TAU) };
    let half_turns = round(angle * FRAC_1_PI + shift);
    sign(half_turns) * sine(remainder(angle, half_turns - shift))
}

/// What is left of `angle` after some half turns.
#[inline(always)]
fn remainder<N: Number>(angle: N, half_turns: N) -> N {
    let [high, middle, low] = PI_PARTS;
    let x = angle - half_turns * high - half_turns * middle - half_turns * low;
    // Past 2⁵¹ half turns the remainder means nothing, but it must not overflow the polynomial.
    angle.constant(1.6).smaller(angle.constant(-1.6).larger(x))
}

/// −1 to the power of a whole number.
#[inline(always)]
fn sign<N: Number>(half_turns: N) -> N {
    let odd = (half_turns - round(half_turns * 0.5) * 2.0).abs();
    odd.smaller(odd.constant(1.0)) * -2.0 + 1.0
}

#[inline(always)]
fn sine<N: Number>(x: N) -> N {
    let square = x * x;
    x + x * square * polynomial(square, &SINE)
}

/// Adding 1.5·2⁵² leaves no bits for a fraction.
#[inline(always)]
fn round<N: Number>(x: N) -> N {
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    (x + SHIFT) + -SHIFT
}

/// Estrin's scheme, whose chain of dependent operations is half as long as Horner's.
#[inline(always)]
fn polynomial<N: Number>(x: N, c: &[f64; 8]) -> N {
    let square = x * x;
    let low = (x * c[1] + c[0]) + (x * c[3] + c[2]) * square;
    let high = (x * c[5] + c[4]) + (x * c[7] + c[6]) * square;
    low + high * (square * square)
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_libm_over_millions_of_turns() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let angle = (random.f64() - 0.5) * libm::pow(10.0, random.f64() * 12.0 - 4.0);
            let (sin, cos) = super::by_half_turns(angle);
            assert!((sin - libm::sin(angle)).abs() < 4e-16 * angle.abs().min(1.0), "{angle}");
            assert!((cos - libm::cos(angle)).abs() < 4e-16, "{angle}");
        }
    }

    #[test]
    fn the_scalar_forms_keep_their_digits_at_every_zero() {
        for quarter in 0..100_000 {
            let angle = f64::from(quarter) * core::f64::consts::FRAC_PI_2 + 1e-13;
            let (ours, theirs) = (super::sin_cos(angle), libm::sincos(angle));
            // Three parts hold π to 105 bits, which bounds how near a zero can be resolved.
            let is_near = |ours: f64, theirs: f64| {
                (ours - theirs).abs() <= 5e-16 * theirs.abs() + 1e-31 * angle
            };
            assert!(is_near(ours.0, theirs.0) && is_near(ours.1, theirs.1), "{angle}");
        }
        let (sin, cos) = super::sin_cos(1e300);
        assert!((sin * sin + cos * cos - 1.0).abs() < 1e-15);
    }

    #[test]
    fn stays_bounded_for_any_finite_angle() {
        for angle in [1e16, -3e19, 1e300, f64::MAX] {
            let (sin, cos) = super::by_half_turns(angle);
            assert!(sin.abs() <= 1.0 && cos.abs() <= 1.0);
        }
    }
}
