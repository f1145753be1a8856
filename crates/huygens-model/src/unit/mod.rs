//! Units, and values written with them.

mod compound;

use std::f64::consts::{PI, TAU};

use serde::{Serialize, Serializer};

use self::compound::{Compound, Powers};
use crate::Error;
use crate::text::{exact, quote};

/// The SI unit in which a quantity is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    symbol: Symbol,
    /// Other ways to write it: a value in these is multiplied by one number and divided by the
    /// next, so that 25 cm is exactly 0.25 m.
    others: &'static [(&'static str, f64, f64)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Symbol {
    Named(&'static str),
    /// A product of powers, such as `kg·m²`, which has no name of its own.
    Compound(Powers),
}

const DEGREE: f64 = PI / 180.0;

/// Surface gravity, in m/s².
pub const PLANETS: [(&str, f64); 9] = [
    ("moon", 1.62),
    ("mercury", 3.7),
    ("mars", 3.71),
    ("uranus", 8.69),
    ("venus", 8.87),
    ("earth", huygens::GRAVITY),
    ("saturn", 10.44),
    ("neptune", 11.15),
    ("jupiter", 24.79),
];

impl Unit {
    /// A plain number.
    pub const NONE: Self = Self::new("", &[("%", 1.0, 100.0)]);
    /// Seconds.
    pub const TIME: Self = Self::new(
        "s",
        &[
            ("ms", 1.0, 1e3),
            ("us", 1.0, 1e6),
            ("sec", 1.0, 1.0),
            ("min", 60.0, 1.0),
            ("h", 3600.0, 1.0),
        ],
    );
    /// Hertz.
    pub const FREQUENCY: Self = Self::new(
        "Hz",
        &[("kHz", 1e3, 1.0), ("/s", 1.0, 1.0), ("fps", 1.0, 1.0), ("rad/s", 1.0, TAU)],
    );
    /// Radians.
    pub const ANGLE: Self = Self::new(
        "rad",
        &[("deg", DEGREE, 1.0), ("°", DEGREE, 1.0), ("degrees", DEGREE, 1.0), ("turn", TAU, 1.0)],
    );
    #[doc(hidden)]
    pub const LENGTH: Self = Self::new(
        "m",
        &[
            ("cm", 1.0, 100.0),
            ("mm", 1.0, 1e3),
            ("km", 1e3, 1.0),
            ("in", 254.0, 1e4),
            ("ft", 3048.0, 1e4),
        ],
    );
    #[doc(hidden)]
    pub const MASS: Self = Self::new("kg", &[("g", 1.0, 1e3), ("lb", 0.453_592_37, 1.0)]);
    #[doc(hidden)]
    pub const SPEED: Self =
        Self::new("m/s", &[("cm/s", 1.0, 100.0), ("mm/s", 1.0, 1e3), ("km/h", 10.0, 36.0)]);
    #[doc(hidden)]
    pub const ACCELERATION: Self = Self::new(
        "m/s²",
        &[("cm/s²", 1.0, 100.0), ("N/kg", 1.0, 1.0), ("g", huygens::GRAVITY, 1.0)],
    );
    #[doc(hidden)]
    pub const ANGULAR_VELOCITY: Self = Self::new(
        "rad/s",
        &[("deg/s", DEGREE, 1.0), ("°/s", DEGREE, 1.0), ("Hz", TAU, 1.0), ("rpm", TAU, 60.0)],
    );
    #[doc(hidden)]
    pub const ANGULAR_ACCELERATION: Self =
        Self::new("rad/s²", &[("deg/s²", DEGREE, 1.0), ("°/s²", DEGREE, 1.0)]);
    #[doc(hidden)]
    pub const RATE: Self = Self::new("1/s", &[("/s", 1.0, 1.0), ("/min", 1.0, 60.0)]);
    #[doc(hidden)]
    pub const PER_RADIAN: Self = Self::new("1/rad", &[("/rad", 1.0, 1.0)]);
    #[doc(hidden)]
    pub const FORCE: Self = Self::new("N", &[("kN", 1e3, 1.0)]);
    #[doc(hidden)]
    pub const STIFFNESS: Self =
        Self::new("N/m", &[("N/cm", 100.0, 1.0), ("N/mm", 1e3, 1.0), ("kN/m", 1e3, 1.0)]);
    #[doc(hidden)]
    pub const DRAG: Self = Self::new("N·s/m", &[("kg/s", 1.0, 1.0)]);
    #[doc(hidden)]
    pub const BENDING: Self = Self::new("N·m²", &[]);
    #[doc(hidden)]
    pub const ENERGY: Self = Self::new("J", &[]);

    const fn new(symbol: &'static str, others: &'static [(&'static str, f64, f64)]) -> Self {
        Self { symbol: Symbol::Named(symbol), others }
    }

    /// The unit of a value that is written in `symbol`, such as `cm` or `N*s/m`.
    pub(crate) fn of(symbol: &str) -> Option<Self> {
        let named = [
            Self::TIME,
            Self::FREQUENCY,
            Self::ANGLE,
            Self::LENGTH,
            Self::MASS,
            Self::SPEED,
            Self::ACCELERATION,
            Self::ANGULAR_VELOCITY,
            Self::ANGULAR_ACCELERATION,
            Self::RATE,
            Self::PER_RADIAN,
            Self::FORCE,
            Self::STIFFNESS,
            Self::DRAG,
            Self::ENERGY,
        ];
        let unit = Self { symbol: Symbol::Compound(Compound::read(symbol)?.powers), others: &[] };
        let mut known = named.into_iter().chain([Self::NONE]);
        Some(known.find(|it| it.symbol() == unit.symbol()).unwrap_or(unit))
    }

    /// The unit of its rate of change. A plain number's rate is plain too.
    pub(crate) fn per_second(self) -> Self {
        Self::of(&format!("{}/s", self.symbol()))
            .filter(|_| self != Self::NONE)
            .unwrap_or(Self::NONE)
    }

    /// How the unit is written; empty for a plain number.
    pub fn symbol(self) -> String {
        match self.symbol {
            Symbol::Named(symbol) => symbol.into(),
            Symbol::Compound(powers) => compound::symbol(powers),
        }
    }

    /// Reads the value of `name`, such as `0.5`, `25cm`, `60 deg`, `2/3` or `-pi/2`.
    pub fn parse(self, name: &str, text: &str) -> Result<f64, Error> {
        let refuse = |cause: &str| Error::input(format!("{name}={} {cause}", quote(text)));
        let written = text.trim().replace('−', "-");
        let planet = PLANETS.iter().find(|(planet, _)| written.eq_ignore_ascii_case(planet));
        if let Some(&(_, gravity)) = planet.filter(|_| self == Self::ACCELERATION) {
            return Ok(gravity);
        }
        let (number, suffix) = split_quotient(&written).ok_or_else(|| {
            refuse("is not a finite number").with_help("write a value such as 1.5, 2e-3 or 2/3")
        })?;
        if suffix.starts_with(',') {
            return Err(refuse("has a comma").with_help("write 1.5 or 1500, with no comma"));
        }
        let (times, over) = self.scale(suffix).ok_or_else(|| {
            let symbols = self.others.iter().map(|other| other.0.into());
            let symbols: Vec<_> = [self.symbol()].into_iter().chain(symbols).collect();
            refuse(&format!("has the wrong unit, {}", quote(suffix)))
                .with_help(format!("use {}, or none", symbols.join(", ").trim_start_matches(", ")))
        })?;
        let value = number * times / over;
        let is_bare = suffix.is_empty() && !written.to_lowercase().contains(['p', 'π']);
        if !value.is_finite() {
            Err(refuse("is not a finite number").with_help("use a smaller value"))
        } else if self == Self::ANGLE && is_bare && value.abs() > TAU {
            let value = exact(value);
            Err(Error::input(format!(
                "{name}={value} is more than a full turn, because bare angles are radians"
            ))
            .with_help(format!("write {name}={value}deg, or {name}={value}rad if you mean it")))
        } else {
            Ok(value)
        }
    }

    /// Writes a value so that [`parse`](Self::parse) gives back the same bits.
    #[doc(hidden)]
    pub fn write(self, value: f64) -> String {
        let degrees = (value / DEGREE * 1e6).round() / 1e6;
        match self == Self::ANGLE && value != 0.0 {
            true if degrees * DEGREE == value => exact(degrees) + "deg",
            true if value.abs() > TAU => exact(value) + "rad",
            _ => exact(value),
        }
    }

    /// What a value in the unit `symbol` is multiplied by, and then divided by.
    #[doc(hidden)]
    pub fn scale(self, symbol: &str) -> Option<(f64, f64)> {
        let plain = |symbol: &str| {
            let symbol = symbol.replace('²', "2").replace(['µ', 'μ'], "u").replace('º', "°");
            symbol.replace(['^', '·', '*', ' '], "")
        };
        let own = self.symbol();
        let mut known =
            [("", 1.0, 1.0), (&*own, 1.0, 1.0)].into_iter().chain(self.others.iter().copied());
        // Case is forgiven, but for a capital M: mega is not milli.
        let (written, symbol) = (symbol, plain(symbol));
        let is_mega = symbol.starts_with('M') && symbol.len() > 1;
        known
            .find(|other| !is_mega && plain(other.0).eq_ignore_ascii_case(&symbol))
            .map(|(_, times, over)| (times, over))
            .or_else(|| Compound::read(written)?.in_terms_of(&Compound::read(&own)?))
    }
}

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.symbol())
    }
}

/// A leading factor or a quotient of two, and the text after it.
pub(crate) fn split_quotient(text: &str) -> Option<(f64, &str)> {
    let (numerator, rest) = split_factor(text)?;
    match rest.strip_prefix('/').and_then(|rest| split_factor(rest.trim_start())) {
        Some((denominator, rest)) => Some((numerator / denominator, rest)),
        None => Some((numerator, rest)),
    }
}

/// A leading number, π or multiple of π, and the text after it.
fn split_factor(text: &str) -> Option<(f64, &str)> {
    let numeric = text.bytes().take(400).take_while(|b| b"0123456789+-.eE".contains(b)).count();
    let number =
        (1..=numeric).rev().find_map(|end| Some((text[..end].parse().ok()?, &text[end..])));
    let (factor, rest) = number.unwrap_or_else(|| match text.strip_prefix('-') {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    });
    let after_sign = rest.trim_start_matches([' ', '*']);
    match ["pi", "π", "Pi", "PI"].iter().find_map(|pi| after_sign.strip_prefix(pi)) {
        Some(rest) => Some((factor * PI, rest.trim_start())),
        None => number.map(|(value, rest)| (value, rest.trim_start())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_in_any_usual_spelling() {
        let table = [
            (Unit::ANGLE, "60deg", 60_f64.to_radians()),
            (Unit::ANGLE, " −90 ° ", -PI / 2.0),
            (Unit::ANGLE, "-pi/2", -PI / 2.0),
            (Unit::ANGLE, "3pi", 3.0 * PI),
            (Unit::ANGLE, "60rad", 60.0),
            (Unit::LENGTH, "25cm", 0.25),
            (Unit::LENGTH, "1e-3km", 1.0),
            (Unit::ANGULAR_VELOCITY, "2Hz", 2.0 * TAU),
            (Unit::ANGULAR_VELOCITY, "2/3 rad/s", 2.0 / 3.0),
            (Unit::RATE, "0.2/s", 0.2),
            (Unit::RATE, "0.2 1/s", 0.2),
            (Unit::TIME, "1/240", 1.0 / 240.0),
            (Unit::ACCELERATION, "9.8 m/s^2", 9.8),
            (Unit::ACCELERATION, "Moon", 1.62),
        ];
        for (unit, text, value) in table {
            assert_eq!(unit.parse("x", text), Ok(value), "{text}");
        }
    }

    #[test]
    fn doubtful_values_are_refused() {
        for text in
            ["", "nan", "inf", "1e999", "1/0", "0/0", "1,5", "2kg", "1Mm", "1 2", "--1", "moon"]
        {
            assert!(Unit::LENGTH.parse("x", text).is_err(), "{text}");
        }
        assert!(Unit::ANGLE.parse("angle", "60").unwrap_err().help().unwrap().contains("60deg"));
    }

    #[test]
    fn what_is_written_is_read_back_to_the_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let any = f64::from_bits(random.u64(..));
            for value in [any, f64::from(random.i16(..)).to_radians(), random.f64() * 20.0] {
                let text = Unit::ANGLE.write(value);
                assert!(!value.is_finite() || Unit::ANGLE.parse("x", &text) == Ok(value), "{text}");
            }
        }
    }
}
