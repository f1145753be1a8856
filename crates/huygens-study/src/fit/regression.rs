//! A first guess at a wide swing, read straight from its equation.
//!
//! With φ the angle turned since the start, θ″ = −ω²·sin(θ₀ + φ) − b·θ′ integrates to
//!
//! ```text
//! θ′ = θ₀′ − ω²·cos θ₀·∫sin φ − ω²·sin θ₀·∫cos φ − b·φ
//! ```
//!
//! which is linear in its four unknowns. That needs no likeness to a spring, so it also holds for a
//! pendulum that lingers near the top, or goes over it.

use std::array::from_fn;

use super::curve::*;
use super::normal::Normal;

/// The pendulum whose equation the record comes nearest to obeying.
pub fn regress(curve: Curve, record: Record) -> Parameters {
    let integral = |values: &[f64]| {
        let areas = record.times.windows(2).zip(values.windows(2));
        let sums = areas.scan(0.0, |sum, (t, value)| {
            *sum += 0.5 * (value[0] + value[1]) * (t[1] - t[0]);
            Some(*sum)
        });
        [0.0].into_iter().chain(sums).collect::<Vec<f64>>()
    };
    let turned = match curve {
        Curve::Gyroscope => integral(record.values),
        _ => record.values.iter().map(|angle| angle - record.values[0]).collect(),
    };
    let pull = |part: fn(f64) -> f64| integral(&Vec::from_iter(turned.iter().map(|&it| part(it))));
    let mut terms = vec![vec![1.0; record.len()], pull(libm::sin), pull(libm::cos), turned];
    if curve == Curve::Angle {
        // An angle is integrated once more, which adds its own start to the unknowns.
        terms = terms.iter().map(|term| integral(term)).chain([terms[0].clone()]).collect();
    }
    let mut normal = Normal::default();
    for (row, &value) in record.values.iter().enumerate() {
        normal.add(&from_fn(|i| terms.get(i).map_or(0.0, |term| term[row])), value);
    }
    let [speed, by_sin, by_cos, by_turn, first, ..] = normal.best();

    let mut p = [0.0; COUNT];
    (p[OMEGA_SQUARED], p[LINEAR]) = (libm::hypot(by_sin, by_cos), (-by_turn).max(0.0));
    (p[POSITION], p[VELOCITY]) = (libm::atan2(-by_cos, -by_sin), speed);
    if curve == Curve::Angle {
        p[OFFSET] = first - p[POSITION];
    }
    p
}
