//! The ways in which a pendulum's signal may be read.

use std::f64::consts::{PI, TAU};

use huygens::GRAVITY;
use huygens_table::{DEGREE, Measure, Quantity};

use super::columns::Measured;
use crate::known::Known;
use crate::record::{Record, Sample};
use crate::statistics::{amplitude, mean, variance};

/// What is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Spring,
    Angle,
    Rate,
    Across,
    Height,
    /// An accelerometer's axis across the rod, with gravity taken out.
    Tangential,
    /// Its axis along the rod, with gravity taken out and left in.
    Centripetal,
    Radial,
}

/// How the period depends on the width of the swing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    Pendulum,
    /// Not at all, as for a spring or a torsion pendulum.
    Isochronous,
    /// As a pendulum's does, but the signal's scale is unknown. It is found from that dependence.
    Rescaled,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub shape: Shape,
    pub law: Law,
    /// The signal for each SI unit of the shape.
    pub gain: f64,
    /// Empty if it is unknown.
    pub unit: &'static str,
    /// Whether it raises a doubt by fitting as well as another. If not, it must fit better.
    pub is_likely: bool,
}

impl Shape {
    pub fn column(self) -> &'static str {
        match self {
            Self::Spring => "position",
            Self::Angle => "angle",
            Self::Rate => "angular_velocity",
            Self::Across => "x",
            Self::Height => "y",
            Self::Tangential => "tangential",
            Self::Centripetal => "centripetal",
            Self::Radial => "tension",
        }
    }

    /// Whether it is the same on both sides, and so has half the pendulum's period.
    pub fn is_even(self) -> bool {
        matches!(self, Self::Height | Self::Centripetal | Self::Radial)
    }

    /// How it changes in a small swing with the angle, or if it is even with the angle's square.
    pub fn slope(self, [length, gravity]: [f64; 2]) -> f64 {
        match self {
            Self::Spring | Self::Angle | Self::Rate => 1.0,
            Self::Across => length,
            Self::Height => 0.5 * length,
            Self::Tangential | Self::Centripetal => -gravity,
            Self::Radial => -1.5 * gravity,
        }
    }

    fn units(self) -> Vec<Measure> {
        let symbols = match self {
            Self::Spring => "",
            Self::Angle => "rad deg",
            Self::Rate => "rad/s deg/s",
            Self::Across | Self::Height => "m cm mm",
            _ => {
                return Measure::named("m/s²")
                    .into_iter()
                    .chain([Measure::STANDARD_GRAVITY])
                    .collect();
            }
        };
        symbols.split(' ').filter_map(Measure::named).collect()
    }
}

impl Reading {
    pub fn spring(record: &[Sample]) -> Self {
        let gain = variance(&record.values()).sqrt();
        Self { shape: Shape::Spring, law: Law::Isochronous, gain, unit: "", is_likely: true }
    }

    /// The same signal, from a swing so many times as wide.
    pub fn widened(self, factor: f64) -> Self {
        Self {
            gain: self.gain / if self.shape.is_even() { factor * factor } else { factor },
            ..self
        }
    }

    /// As in "it is …".
    pub fn describe(&self) -> String {
        let shape = match self.shape {
            Shape::Spring | Shape::Across => "a level position",
            Shape::Angle => "an angle",
            Shape::Rate => "an angular velocity",
            Shape::Height => "a height",
            Shape::Tangential => "an acceleration across the rod",
            Shape::Centripetal | Shape::Radial => "an acceleration along the rod",
        };
        match self.law {
            Law::Pendulum => format!("{shape} in {}", self.unit),
            Law::Isochronous => "a swing whose period does not depend on its amplitude".into(),
            Law::Rescaled => format!("{shape} on a scale of its own"),
        }
    }
}

/// What a record may be, from the likeliest on. Those that are rescaled come last. `frequency` is
/// the signal's, in rad/s.
pub fn readings(
    measured: &Measured,
    record: &[Sample],
    frequency: f64,
    known: Known,
) -> Vec<Reading> {
    let values = record.values();
    let (size, level) = (amplitude(&values), mean(&values));
    // The angle that the pendulum would swing to.
    let swing = |shape: Shape, gain: f64| {
        let omega = if shape.is_even() { 0.5 * frequency } else { frequency };
        let reach = (size / gain / shape.slope(known.length_and_gravity(omega * omega))).abs();
        match shape {
            Shape::Rate => reach / omega,
            _ if shape.is_even() => (2.0 * reach).sqrt(),
            _ => reach,
        }
    };
    let is_possible = |shape: Shape, gain: f64| match shape {
        Shape::Angle => swing_back(record) / gain < 1.05 * TAU,
        Shape::Rate => swing(shape, gain) < 8.0,
        Shape::Radial => (0.8..3.0).contains(&(level / gain / GRAVITY)),
        _ => swing(shape, gain) < 2.0,
    };

    let (mut readings, mut rescaled) = (Vec::new(), Vec::new());
    for (shape, sign) in shapes(measured, level / size) {
        // Pixels or volts are no measure of a swing, but "graus" may be of an angle.
        let is_foreign = !measured.source.value_unit.is_empty() && !measured.is_angular();
        let stated = measured.measure.filter(|it| it.size.is_finite());
        let stated = (stated.is_some() || is_foreign).then(|| Vec::from_iter(stated));
        for unit in stated.unwrap_or_else(|| shape.units()) {
            let gain = sign / unit.size;
            let is_stated = measured.measure.is_some();
            let is_named = shape != Shape::Height && shape != Shape::Radial
                || measured.quantity == Quantity::Acceleration;
            let is_likely = is_stated || is_named && (DEGREE..PI).contains(&swing(shape, gain));
            if is_possible(shape, gain) && swing(shape, gain) > 0.1 * DEGREE
                || is_stated && shape != Shape::Radial
            {
                readings.push(Reading {
                    shape,
                    law: Law::Pendulum,
                    gain,
                    unit: unit.symbol,
                    is_likely,
                });
            }
        }
        if shape != Shape::Radial {
            let free = Reading { shape, law: Law::Rescaled, gain: sign, unit: "", is_likely: true };
            rescaled.push(free.widened(0.5 / swing(shape, 1.0)));
        }
    }
    // An accelerometer that feels gravity hangs along the rod.
    if readings.iter().any(|it| it.shape == Shape::Radial && it.is_likely) {
        readings.retain(|it| it.shape == Shape::Radial);
    }
    readings.sort_by_key(|reading| !reading.is_likely);
    if !matches!(measured.quantity, Quantity::Position | Quantity::Acceleration) {
        let first =
            readings.iter().find(|it| matches!(it.shape, Shape::Angle | Shape::Rate)).copied();
        readings.extend(first.map(|it| Reading { law: Law::Isochronous, is_likely: false, ..it }));
    }
    if !measured.is_angular() && measured.quantity != Quantity::Acceleration {
        rescaled.extend(even_shape(&values).map(|(shape, sign)| {
            let free = Reading { shape, law: Law::Rescaled, gain: sign, unit: "", is_likely: true };
            free.widened(0.5 / swing(shape, 1.0))
        }));
    }
    readings.into_iter().chain(rescaled).collect()
}

/// A signal that goes as the angle's square has a level that sinks as it dies away: by as much as
/// its amplitude for a height, and by a third of that for the pull along the rod.
fn even_shape(values: &[f64]) -> Option<(Shape, f64)> {
    let [early, late] = [&values[..values.len() / 3], &values[2 * values.len() / 3..]];
    let lost = amplitude(early) - amplitude(late);
    let ratio = (mean(early) - mean(late)) / lost;
    let shape = if ratio.abs() < 0.55 { Shape::Radial } else { Shape::Centripetal };
    (lost > 0.1 * amplitude(early) && (0.15..1.5).contains(&ratio.abs()))
        .then_some((shape, ratio.signum()))
}

/// The shapes that a heading allows, each with the sign of its axis. `level` is the signal's mean
/// over its amplitude.
fn shapes(measured: &Measured, level: f64) -> Vec<(Shape, f64)> {
    use Shape::*;
    let heights = if measured.is_upright { &[(Height, 1.0), (Height, -1.0)][..] } else { &[] };
    let (lengths, angles) = ([&[(Across, 1.0)], heights].concat(), vec![(Angle, 1.0), (Rate, 1.0)]);
    let radial = vec![(Radial, level.signum())];
    match measured.quantity {
        Quantity::Angle => vec![(Angle, 1.0)],
        Quantity::AngularVelocity => vec![(Rate, 1.0)],
        Quantity::Position if measured.measure.is_some() => lengths,
        Quantity::Position => [lengths, angles, radial].concat(),
        Quantity::Acceleration if level.abs() < 0.2 => vec![(Tangential, 1.0)],
        Quantity::Acceleration => {
            [radial, vec![(Centripetal, level.signum()), (Tangential, 1.0)]].concat()
        }
        _ => [angles, lengths, radial].concat(),
    }
}

/// The lesser of the greatest rise and the greatest fall. A free pendulum goes over the top one
/// way only.
fn swing_back(record: &[Sample]) -> f64 {
    let (mut extremes, mut moves) = ([f64::MAX, f64::MIN], [0.0_f64; 2]);
    for value in record.smoothed() {
        extremes = [extremes[0].min(value), extremes[1].max(value)];
        moves = [moves[0].max(value - extremes[0]), moves[1].max(extremes[1] - value)];
    }
    moves[0].min(moves[1])
}
