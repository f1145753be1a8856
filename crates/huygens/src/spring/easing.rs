//! A spring's move as a CSS `linear()` easing.

use alloc::vec::Vec;
use core::fmt;

use super::Tuning;
use crate::error::{Error, require};

/// The most that a straight piece may stray from the curve. Rounding and the last stop, which is
/// moved to exactly 1, use the rest of the promised 0.002.
const TOLERANCE: f64 = 0.0018;

/// Stops lie on a grid this fine, so that their percentages print exactly.
const GRID: u32 = 1_000_000;

/// Stops' values are multiples of one over this.
const RESOLUTION: f64 = 10_000.0;

/// A move from rest at 0 to 1, as straight pieces within 0.002 of the spring's curve.
///
/// It displays as CSS for `transition` or `animation`.
///
/// ```
/// let css = huygens::Tuning::SMOOTH.css()?.to_string();
/// assert!(css.starts_with("735ms linear(0, ") && css.ends_with(", 1)"));
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Easing {
    milliseconds: u32,
    /// Places on the grid and values in steps of the resolution, between the two ends.
    stops: Vec<(u32, u32)>,
}

impl Tuning {
    /// The easing that lasts until the spring has settled, which must be within an hour and 200
    /// swings.
    pub fn css(self) -> Result<Easing, Error> {
        let settle_time = self.settle_time();
        require(
            settle_time <= 3600.0 && settle_time * self.damped_frequency() <= 200.0,
            "tuning",
            "must settle within an hour and 200 swings to be written as CSS: \
             give it more damping or stiffness",
        )?;
        // Too short a move to show within a millisecond would fall between the grid's points.
        require(settle_time >= 1e-5, "tuning", "must take 0.01 ms or more to be written as CSS")?;
        let milliseconds = libm::ceil(1000.0 * settle_time - 1e-9) as u32;
        let (oscillator, tick) =
            (self.oscillator(), f64::from(milliseconds) / 1e3 / f64::from(GRID));
        let curve =
            |place: u32| 1.0 - oscillator.after([1.0, 0.0], 0.0, f64::from(place) * tick)[0];
        let level = |place: u32| match place {
            GRID => RESOLUTION,
            _ => libm::round(curve(place) * RESOLUTION),
        };
        // Samples come at least 32 times a swing, so that a long piece cannot hide a wobble.
        let spacing = 1.0 / (32.0 * self.damped_frequency() * tick);
        let fits = |from: u32, to: u32| {
            let (span, first, last) = (f64::from(to - from), level(from), level(to));
            let samples = 48.max((span / spacing) as u32);
            (1..samples).all(|sample| {
                let along = (span * f64::from(sample) / f64::from(samples)) as u32;
                let line = (first + (last - first) * f64::from(along) / span) / RESOLUTION;
                (line - curve(from + along)).abs() <= TOLERANCE
            })
        };

        let (mut stops, mut from) = (Vec::new(), 0);
        while !fits(from, GRID) {
            let (mut fitting, mut failing) = (from + 1, GRID);
            while failing - fitting > 1 {
                let middle = fitting.midpoint(failing);
                if fits(from, middle) { fitting = middle } else { failing = middle }
            }
            // A rounder percentage reads better, and gives up at most a twentieth of the piece.
            let rounder = [1000, 100, 10].map(|unit| fitting - fitting % unit);
            let suits = |&to: &u32| to > fitting - (fitting - from) / 20 && fits(from, to);
            from = rounder.into_iter().find(suits).unwrap_or(fitting);
            stops.push((from, level(from) as u32));
        }
        Ok(Easing { milliseconds, stops })
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}ms linear(0", self.milliseconds)?;
        for &(place, level) in &self.stops {
            write!(f, ", {} {}%", FourPlaces(level), FourPlaces(place))?;
        }
        f.write_str(", 1)")
    }
}

/// A count of ten-thousandths. Formatting a float would add 10 kB to a web page.
struct FourPlaces(u32);

impl fmt::Display for FourPlaces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0 / 10_000)?;
        let (mut rest, mut point) = (self.0 % 10_000, ".");
        while rest > 0 {
            f.write_str(point)?;
            write!(f, "{}", rest / 1000)?;
            (rest, point) = (rest % 1000 * 10, "");
        }
        Ok(())
    }
}
