//! The figures that a free motion gives.

use std::f64::consts::TAU;

use super::motion::FreeMotion;
use super::oscillator::{DAMPING, FRICTION, PACE};
use crate::Figure;

/// `unit` is the signal's.
pub fn figures(motion: &FreeMotion, unit: &str) -> Vec<Figure> {
    let FreeMotion { oscillator, solution, .. } = motion;
    let square = oscillator.omega_squared(&solution.unknowns);
    let (omega, decay) = (square.sqrt(), 0.5 * solution.unknowns[DAMPING]);
    let doubt = 2.0 * square * motion.doubt() / motion.period();
    let by_pace = oscillator.power() * square / solution.unknowns[PACE];
    let error = |by_square: f64, by_damping: f64| {
        let fitted =
            solution.covariance.error(&[(PACE, by_square * by_pace), (DAMPING, by_damping)]);
        Some(fitted.max((by_square * doubt).abs()))
    };
    // A figure that goes as this power of ω².
    let power = |name, value: f64, power: f64, unit| {
        Figure::new(name, value, error(power * value / square, 0.0), unit)
    };
    let unknown = |name, index: usize, unit| {
        Figure::new(name, solution.unknowns[index], Some(solution.error(index)), unit)
    };
    let mut figures = vec![power("period", TAU / omega, -0.5, "s")];
    let decay_rate = Figure::new("decay_rate", decay, error(0.0, 0.5), "1/s");
    if oscillator.is_spring() {
        let ringing = square - decay * decay;
        let (period, ratio) = (TAU / ringing.sqrt(), decay / omega);
        let slope = 0.5 * period / ringing;
        let damped = Figure::new("damped_period", period, error(-slope, slope * decay), "s");
        // At critical damping, noise alone decides whether it rings.
        figures.extend(damped.error.is_some_and(|error| error < 0.1 * period).then_some(damped));
        figures.extend([
            decay_rate,
            power("frequency", omega / TAU, 0.5, "Hz"),
            Figure::new("damping_ratio", ratio, error(-0.5 * ratio / square, 0.5 / omega), ""),
            Figure::new("mass", 1.0, None, "kg"),
            unknown("damping", DAMPING, "N·s/m"),
            power("stiffness", square, 1.0, "N/m"),
        ]);
    } else {
        figures.extend(oscillator.known.figures(square, error(1.0 / square, 0.0)));
        figures.push(decay_rate);
        let terms = FRICTION.into_iter().zip(oscillator.friction()).zip(["1/s", "1/rad", "rad/s²"]);
        figures.extend(terms.map(|((name, index), unit)| unknown(name, index, unit)));
    }
    figures.push(unknown("offset", oscillator.offset(), unit));
    figures.push(Figure::new("residual", motion.misfit().sqrt(), None, unit));
    figures
}
