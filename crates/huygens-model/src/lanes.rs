//! A few numbers side by side, in plain arrays that the compiler turns into vectors.
//!
//! Each lane rounds as a number alone does, so its bits depend on no other and on no processor.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

use huygens::integrate::Number;
use huygens::internal::{Lanewise, Sealed};

#[derive(Clone, Copy)]
pub struct Lanes<const W: usize>(pub [f64; W]);

/// Lanes with an expression's value for each lane of some others.
macro_rules! each_lane {
    ($($name:ident = $lanes:expr),+ => $value:expr) => {{
        let mut lanes = [0.0; W];
        for lane in 0..W {
            $(let $name = $lanes.0[lane];)+
            lanes[lane] = $value;
        }
        Lanes(lanes)
    }};
}

/// A float whose lowest bits count in ones.
const COUNTER: f64 = (1_u64 << 52) as f64;
/// So many bits of a float's fraction go into its logarithm.
const FRACTION: u32 = 20;
const OCTAVE: f64 = (1 << FRACTION) as f64;

impl<const W: usize> Lanes<W> {
    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; W])
    }

    /// log₂ of a positive number, to within 0.09: its bits, read as a whole number.
    #[inline(always)]
    pub fn octaves(self) -> Self {
        let bits = each_lane!(x = self => f64::from_bits(x.to_bits() >> (52 - FRACTION) | COUNTER.to_bits()));
        (bits + -COUNTER) * (1.0 / OCTAVE) + -1023.0
    }

    /// 2 to this power, to within 0.4 %.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        let bits = (self + 1023.0) * OCTAVE + COUNTER;
        // Those bits join the powers of two by straight lines, and a parabola takes out the bulge.
        let line = each_lane!(x = bits => f64::from_bits(x.to_bits() << (52 - FRACTION)));
        let whole = line.power_of_two();
        let along = line / whole + -1.0;
        line - whole * (along - along * along) * 0.34
    }

    /// With its fraction dropped.
    #[inline(always)]
    pub fn power_of_two(self) -> Self {
        each_lane!(x = self => f64::from_bits(x.to_bits() >> 52 << 52))
    }

    /// Whether each lane is not at most the limit, as a NaN is not.
    #[inline(always)]
    pub fn exceeds(self, limit: Self) -> [bool; W] {
        from_fn(|lane| self.0[lane].partial_cmp(&limit.0[lane]).is_none_or(|it| it.is_gt()))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<const W: usize> $trait for Lanes<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_lane!(a = self, b = other => a.$method(b))
            }
        }

        impl<const W: usize> $trait<f64> for Lanes<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                each_lane!(a = self => a.$method(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<const W: usize> Neg for Lanes<W> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        each_lane!(a = self => -a)
    }
}

impl<const W: usize> Sealed for Lanes<W> {}

impl<const W: usize> Number for Lanes<W> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == [0.0; W]
    }

    #[inline(always)]
    fn abs(self) -> Self {
        each_lane!(a = self => a.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        each_lane!(a = self => a.sqrt())
    }

    #[inline(always)]
    fn tanh(self) -> Self {
        each_lane!(a = self => libm::tanh(a))
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        each_lane!(a = self, b = other => a.larger(b))
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        each_lane!(a = self, b = other => a.smaller(b))
    }
}

impl<const W: usize> Lanewise for Lanes<W> {
    #[inline(always)]
    fn at_most(self, limit: Self, then: Self, otherwise: Self) -> Self {
        each_lane!(a = self, b = limit, c = then, d = otherwise => a.at_most(b, c, d))
    }

    #[inline(always)]
    fn each(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        each_lane!(a = self, b = other => function(a, b))
    }
}
