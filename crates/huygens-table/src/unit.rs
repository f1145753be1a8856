//! The units that files are written in.

use std::f64::consts::{PI, TAU};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Time,
    Angle,
    AngularVelocity,
    Position,
    Acceleration,
    Mass,
    /// A speed, an angular acceleration or a force.
    Derived,
    /// A count, an uncertainty or a magnitude, which accompanies what was measured.
    Aside,
    Unknown,
}

use Quantity::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    pub symbol: &'static str,
    pub quantity: Quantity,
    /// Its size in SI units and radians; NaN for a pixel, which has none.
    pub size: f64,
}

pub const DEGREE: f64 = PI / 180.0;

/// Spellings, with the symbol first.
const UNITS: [(&str, Quantity, f64); 27] = [
    ("s sec secs second seconds sek sekunden secondes segundos h:m:s", Time, 1.0),
    ("ms msec millis millisec millisecond milliseconds", Time, 1e-3),
    // ľ is the same byte as µ in Central Europe's code page, which one symbol cannot rule out.
    ("µs μs ľs us usec micros microsecond microseconds", Time, 1e-6),
    ("ns nanos nanosecond nanoseconds", Time, 1e-9),
    ("min mins minute minutes", Time, 60.0),
    ("h hr hour hours", Time, 3600.0),
    ("day days", Time, 86_400.0),
    ("rad rads radian radians", Angle, 1.0),
    ("mrad", Angle, 1e-3),
    ("deg ° º ˚ degs degree degrees grad degrés grados", Angle, DEGREE),
    ("turn turns rev", Angle, TAU),
    ("rad/s rad/sec rads/s radians/s rads-1 rads⁻¹ radps", AngularVelocity, 1.0),
    ("deg/s °/s º/s deg/sec degrees/s grad/s dps", AngularVelocity, DEGREE),
    ("rpm", AngularVelocity, TAU / 60.0),
    ("m metres meters", Position, 1.0),
    ("cm", Position, 0.01),
    ("mm", Position, 0.001),
    ("in inch inches", Position, 0.0254),
    ("ft feet", Position, 0.3048),
    ("px pixel pixels", Position, f64::NAN),
    ("m/s² m/s2 m/s/s ms-2 ms⁻²", Acceleration, 1.0),
    ("kg", Mass, 1.0),
    ("g gram grams", Mass, 0.001),
    ("m/s", Derived, 1.0),
    ("cm/s", Derived, 0.01),
    ("rad/s² rad/s2", Derived, 1.0),
    ("deg/s² deg/s2 °/s² °/s2", Derived, DEGREE),
];

impl Measure {
    /// What `g` means on an accelerometer.
    pub const STANDARD_GRAVITY: Self = Self { symbol: "g", quantity: Acceleration, size: 9.80665 };

    /// The unit that `text` names.
    pub fn named(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace([' ', '^', '·', '*', '(', ')', '[', ']'], "");
        let (spellings, quantity, size) =
            UNITS.into_iter().find(|unit| unit.0.split(' ').any(|spelling| spelling == text))?;
        Some(Self { symbol: spellings.split(' ').next()?, quantity, size })
    }
}

/// Whether `text` is a unit and nothing else.
pub fn is_unit(text: &str) -> bool {
    matches!(text, "%" | "V" | "mV" | "N" | "J") || Measure::named(text).is_some()
}
