//! What a formula can do.

use huygens::internal::Lanewise;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Atan2,
    Min,
    Max,
    /// A power that is no whole number, or its slope. Both are taken to be 0 where the base is, so
    /// that a force such as max(0, x)^1.5 has a slope while it is off.
    Root,
    /// atan2(|a|, b), with the slopes that it has where a > 0.
    Angle,
    Neg,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Ln,
    Abs,
    Sign,
    /// 1/cosh x and 1/(1 + eˣ), which stay numbers where their denominators overflow.
    Sech,
    Logistic,
}

impl Op {
    /// A base smaller than this counts as 0, since the slopes of its roots would overflow.
    pub const LEAST_BASE: f64 = 1e-150;

    /// The functions by name. `sqrt` is a power.
    pub const FUNCTIONS: [(&str, Self); 17] = [
        ("sin", Self::Sin),
        ("cos", Self::Cos),
        ("tan", Self::Tan),
        ("asin", Self::Asin),
        ("acos", Self::Acos),
        ("atan", Self::Atan),
        ("atan2", Self::Atan2),
        ("sinh", Self::Sinh),
        ("cosh", Self::Cosh),
        ("tanh", Self::Tanh),
        ("exp", Self::Exp),
        ("ln", Self::Ln),
        ("sqrt", Self::Pow),
        ("abs", Self::Abs),
        ("sign", Self::Sign),
        ("min", Self::Min),
        ("max", Self::Max),
    ];

    pub fn is_binary(self) -> bool {
        (self as u8) < Self::Neg as u8
    }

    /// Its value, which is NaN if an operand is. An operation of one operand ignores `b`.
    #[inline(always)]
    pub fn apply<N: Lanewise>(self, a: N, b: N) -> N {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Min => a.at_most(b, a, b.at_most(a, b, a + b)),
            Self::Max => a.at_most(b, b, b.at_most(a, a, a + b)),
            Self::Sign => {
                let (zero, one) = (a.constant(0.0), a.constant(1.0));
                zero.at_most(a, a.at_most(zero, zero, one), a.at_most(zero, -one, a))
            }
            _ => a.each(b, |a, b| self.transcendental(a, b)),
        }
    }

    #[inline(never)]
    fn transcendental(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Root if a.abs() < Self::LEAST_BASE => 0.0,
            Self::Pow | Self::Root if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Pow | Self::Root => libm::pow(a, b),
            Self::Angle => libm::atan2(a.abs(), b),
            Self::Sech => 1.0 / libm::cosh(a),
            Self::Logistic => 1.0 / (1.0 + libm::exp(a)),
            Self::Atan2 => libm::atan2(a, b),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Tan => libm::tan(a),
            Self::Asin => libm::asin(a),
            Self::Acos => libm::acos(a),
            Self::Atan => libm::atan(a),
            Self::Sinh => libm::sinh(a),
            Self::Cosh => libm::cosh(a),
            Self::Tanh => libm::tanh(a),
            Self::Exp => libm::exp(a),
            Self::Ln => libm::log(a),
            _ => unreachable!("arithmetic is done on all lanes at once"),
        }
    }
}
