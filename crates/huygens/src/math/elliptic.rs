//! Jacobi's elliptic functions.
//!
//! Everything takes the complementary modulus k′ = √(1 − k²), because k itself rounds to 1 for a
//! pendulum that starts near the top.

use core::f64::consts::FRAC_PI_2;

use crate::math;

/// The quarter period K, by the arithmetic-geometric mean.
pub fn quarter_period(complement: f64) -> f64 {
    if complement == 0.0 {
        return f64::INFINITY;
    }
    let (mut arithmetic, mut geometric) = (1.0, complement);
    while arithmetic - geometric > 1e-9 * arithmetic {
        (arithmetic, geometric) =
            (0.5 * (arithmetic + geometric), math::sqrt(arithmetic * geometric));
    }
    2.0 * FRAC_PI_2 / (arithmetic + geometric)
}

/// sn, cn and dn, by the descending Landen transformation.
pub fn jacobi(u: f64, complement: f64) -> [f64; 3] {
    if complement == 0.0 {
        let decay = libm::exp(-u.abs());
        let sech = 2.0 * decay / (1.0 + decay * decay);
        return [libm::tanh(u), sech, sech];
    }
    // Each level squares the modulus, until the functions are circular.
    let modulus = (1.0 - complement) / (1.0 + complement);
    let v = u * (0.5 + 0.5 * complement);
    let [sn, cn, dn] = if modulus > 1e-9 {
        jacobi(v, 2.0 * math::sqrt(complement) / (1.0 + complement))
    } else {
        let (sin, cos) = math::sin_cos(v);
        [sin, cos, 1.0]
    };
    // The textbook 1 − k·sn² cancels near the top; this sum of squares does not.
    let dn_numerator = cn * cn + 2.0 * complement / (1.0 + complement) * sn * sn;
    [(1.0 + modulus) * sn, cn * dn, dn_numerator].map(|part| part / (1.0 + modulus * sn * sn))
}
