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

use super::oscillator::Guess;
use super::reading::{Reading, Shape};
use crate::record::Sample;
use crate::solver::Normal;

/// The pendulum whose equation a record of its angle or its rate comes nearest to obeying.
pub fn regress(reading: &Reading, record: &[Sample]) -> Guess {
    let integral = |values: &[f64]| {
        let areas = record.windows(2).zip(values.windows(2));
        let sums = areas.scan(0.0, |sum, (ends, value)| {
            *sum += 0.5 * (value[0] + value[1]) * (ends[1].time - ends[0].time);
            Some(*sum)
        });
        [0.0].into_iter().chain(sums).collect::<Vec<f64>>()
    };
    let values: Vec<f64> = record.iter().map(|sample| sample.value / reading.gain).collect();
    let is_angle = reading.shape == Shape::Angle;
    let turned = match is_angle {
        true => values.iter().map(|angle| angle - values[0]).collect(),
        false => integral(&values),
    };
    let pull = |part: fn(f64) -> f64| integral(&Vec::from_iter(turned.iter().map(|&it| part(it))));
    let mut terms = vec![vec![1.0; record.len()], pull(libm::sin), pull(libm::cos), turned];
    if is_angle {
        // An angle is integrated once more, which adds its own start to the unknowns.
        terms = terms.iter().map(|term| integral(term)).chain([terms[0].clone()]).collect();
    }
    let mut normal = Normal::dense(5);
    for (row, &value) in values.iter().enumerate() {
        normal.add(&Vec::from_iter(terms.iter().map(|term| term[row])), value);
    }
    let best = normal.best();
    let [velocity, by_sin, by_cos, by_turn, first] = std::array::from_fn(|term| best[term]);
    let position = libm::atan2(-by_cos, -by_sin);
    Guess {
        omega_squared: libm::hypot(by_sin, by_cos),
        damping: (-by_turn).max(0.0),
        position,
        velocity,
        offset: if is_angle { reading.gain * (first - position) } else { 0.0 },
    }
}
