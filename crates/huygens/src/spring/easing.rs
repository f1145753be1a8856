//! A spring's move as a CSS `linear()` easing.

use alloc::vec::Vec;
use core::fmt;

use super::{Spring, Tuning};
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
    stops: Vec<(u32, i32)>,
}

impl Tuning {
    /// The easing that lasts until the spring has settled, which must be within an hour and 200
    /// swings.
    pub fn css(self) -> Result<Easing, Error> {
        self.css_from(0.0)
    }

    /// As [`css`](Self::css), for a move that starts at `velocity`: the speed towards the target,
    /// over the distance to it. It may be up to 1000 a second either way.
    pub fn css_from(self, velocity: f64) -> Result<Easing, Error> {
        require(velocity.abs() <= 1e3, "velocity", "must be between −1000 and 1000")?;
        let spring = Spring::new(self, 0.0).with_target(1.0)?.with_velocity(velocity)?;
        let settles = spring.settle_time(Self::SETTLED).filter(|_| self.stiffness() > 0.0);
        let settle_time =
            if velocity == 0.0 { self.settle_time() } else { settles.unwrap_or(f64::INFINITY) };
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
            |place: u32| 1.0 - oscillator.after([1.0, -velocity], 0.0, f64::from(place) * tick)[0];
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
            stops.push((from, level(from) as i32));
        }
        Ok(Easing { milliseconds, stops })
    }
}

impl Easing {
    /// How long the move lasts, in milliseconds.
    pub fn milliseconds(&self) -> u32 {
        self.milliseconds
    }

    /// The `linear(…)` alone.
    pub fn function(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            f.write_str("linear(0")?;
            for &(place, level) in &self.stops {
                let sign = if level < 0 { "-" } else { "" };
                write!(f, ", {sign}{} {}%", FourPlaces(level.unsigned_abs()), FourPlaces(place))?;
            }
            f.write_str(", 1)")
        })
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}ms {}", self.milliseconds, self.function())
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
