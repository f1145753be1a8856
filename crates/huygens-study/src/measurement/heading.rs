//! What a column's heading says: its name, its unit and the quantity that it holds.

use std::f64::consts::{PI, TAU};

/// The quantity in a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Time,
    Angle,
    AngularVelocity,
    Position,
    /// A speed, an acceleration or a force: it rings as the position does.
    Derived,
    /// A count, an uncertainty or a magnitude: never the signal, unless it is asked for.
    Aside,
    Unknown,
}

use Quantity::*;

/// A unit that a file may be written in.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub symbol: &'static str,
    pub quantity: Quantity,
    /// Its size in seconds or radians. Other quantities are fitted as they stand.
    pub size: f64,
}

pub const DEGREE: f64 = PI / 180.0;

/// Spellings, with the symbol first.
const UNITS: [(&str, Quantity, f64); 22] = [
    ("s sec secs second seconds sek sekunden secondes segundos h:m:s", Time, 1.0),
    ("ms msec millis millisec millisecond milliseconds", Time, 1e-3),
    ("µs μs us usec micros microsecond microseconds", Time, 1e-6),
    ("ns nanos nanosecond nanoseconds", Time, 1e-9),
    ("min mins minute minutes", Time, 60.0),
    ("h hr hour hours", Time, 3600.0),
    ("rad rads radian radians", Angle, 1.0),
    ("mrad", Angle, 1e-3),
    ("deg ° º ˚ degs degree degrees grad degrés grados", Angle, DEGREE),
    ("turn turns rev", Angle, TAU),
    ("rad/s rad/sec rads/s radians/s rads-1 rads⁻¹ radps", AngularVelocity, 1.0),
    ("deg/s °/s º/s deg/sec degrees/s grad/s dps", AngularVelocity, DEGREE),
    ("rpm", AngularVelocity, TAU / 60.0),
    ("m metres meters", Position, 1.0),
    ("cm", Position, 1.0),
    ("mm", Position, 1.0),
    ("px pixel pixels", Position, 1.0),
    ("m/s", Derived, 1.0),
    ("cm/s", Derived, 1.0),
    ("m/s² m/s2", Derived, 1.0),
    ("rad/s² rad/s2", Derived, 1.0),
    ("deg/s² deg/s2 °/s² °/s2", Derived, 1.0),
];

/// Words that give a quantity away, the most telling first.
const WORDS: [(&str, Quantity); 7] = [
    (
        "error err uncertainty unc sigma σ δ std sd residual abs absolute magnitude betrag index \
         id frame step sample row n no unnamed energy",
        Aside,
    ),
    ("acceleration accel acc beschleunigung α force tension", Derived),
    ("ω omega gyro gyroscope gyroskop gyr gx gy gz winkelgeschwindigkeit", AngularVelocity),
    ("velocity speed vel v vx vy geschwindigkeit vitesse velocidad", Derived),
    ("θ ϑ φ ϕ theta phi angle ang winkel ángulo angulo angolo hoek pitch roll угол 角度", Angle),
    ("t time timestamp elapsed zeit temps tiempo tempo tijd tid czas время 時間 时间", Time),
    ("position pos displacement distance height extension auslenkung x y z", Position),
];

/// The unit that `text` names.
pub fn measure(text: &str) -> Option<Measure> {
    let text = text.to_lowercase().replace([' ', '^', '·', '*', '(', ')', '[', ']'], "");
    UNITS.iter().find(|unit| unit.0.split(' ').any(|spelling| spelling == text)).map(|unit| {
        Measure { symbol: unit.0.split(' ').next().unwrap_or(""), quantity: unit.1, size: unit.2 }
    })
}

/// Whether `text` is a unit and nothing else.
pub fn is_unit(text: &str) -> bool {
    matches!(text, "%" | "V" | "mV" | "N" | "J" | "in") || measure(text).is_some()
}

/// A column's heading.
#[derive(Clone, Debug)]
pub struct Heading {
    /// As it was written; empty where there is none.
    pub text: String,
    /// The words of the name, in lower case.
    pub words: Vec<String>,
    pub measure: Option<Measure>,
    /// The unit as it was written, known or not.
    pub unit: String,
    pub quantity: Quantity,
}

impl Heading {
    /// Reads `Time (ms)`, `θ [°]`, `t / s` or `angle_deg`. `cell_unit` is what the cells carry.
    pub fn new(text: &str, cell_unit: &str) -> Self {
        let text: String = text.trim().chars().take(200).map(plain_bracket).collect();
        let (name, unit) = split_unit(&text);
        let unit = if cell_unit.is_empty() { unit } else { cell_unit };
        let (words, measure) = (words(name), measure(unit));
        let has = |list: &str| list.split(' ').any(|known| words.iter().any(|word| word == known));
        let named = match WORDS.iter().find(|(list, _)| has(list)) {
            Some((_, Derived)) if has("velocity speed vel") && has("angular ang") => {
                AngularVelocity
            }
            _ if has("rotation angular") && has("rate") => AngularVelocity,
            named => named.map_or(Unknown, |named| named.1),
        };
        let quantity = match measure {
            Some(measure) if named != Aside || has("sample frame") => measure.quantity,
            _ => named,
        };
        Self { unit: unit.to_owned(), words, measure, quantity, text }
    }

    /// The name without its axis, which the columns of one vector share.
    pub fn family(&self) -> Vec<&str> {
        self.words.iter().map(|word| word.trim_end_matches(['x', 'y', 'z'])).collect()
    }
}

fn plain_bracket(c: char) -> char {
    match c {
        '（' => '(',
        '）' => ')',
        '\n' | '\u{a0}' => ' ',
        _ => c,
    }
}

fn split_unit(text: &str) -> (&str, &str) {
    let bracketed = text.match_indices(['(', '[']).map(|(index, _)| {
        (&text[..index], text[index + 1..].split([')', ']']).next().unwrap_or("").trim())
    });
    let joints = text.match_indices([' ', '_', '/', ',', '-', '.']).map(|(index, _)| index + 1);
    let capitals = text.match_indices(|c: char| c.is_uppercase() || c == '°').map(|found| found.0);
    let suffixes = joints.chain(capitals).map(|index| text.split_at(index));
    // rad_s is rad/s, and not seconds.
    let spelled = text.to_ascii_lowercase().replace("_per_", "_");
    let rate = [("rad_s", "rad/s"), ("deg_s", "deg/s"), ("m_s", "m/s")]
        .into_iter()
        .find(|rate| spelled.strip_suffix(rate.0).is_some_and(|name| name.ends_with('_')))
        .map(|rate| (text, rate.1));
    let mut splits =
        rate.into_iter().chain([(text, text)]).chain(bracketed.clone()).chain(suffixes);
    let is_known = |(name, unit): &(&str, &str)| {
        // A lone h or m is a name, and so is the last letter of a word in capitals.
        let is_letter = unit.len() == 1 && (*name == text || name.ends_with(char::is_alphabetic));
        let is_rate = name.ends_with('/') && name.contains(['(', '[']);
        !is_letter && !is_rate && measure(unit).is_some()
    };
    splits.find(is_known).or(bracketed.clone().next_back()).unwrap_or((text, ""))
}

/// Splits at punctuation, at digits and at the humps of camel case. Greek letters stand alone.
fn words(name: &str) -> Vec<String> {
    let is_greek = |c: char| ('Α'..='ϕ').contains(&c);
    let (mut spaced, mut before) = (String::new(), ' ');
    for c in name.chars() {
        if is_greek(c) || is_greek(before) || (c.is_uppercase() && before.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
        before = c;
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_give_their_quantity_and_unit() {
        let table = [
            ("Time (ms)", Time, "ms"),
            ("Latest: Time (s)", Time, "s"),
            ("t / s", Time, "s"),
            ("millis", Time, "ms"),
            ("timeMs", Time, "ms"),
            ("θ_{r}", Angle, ""),
            ("Winkel [°]", Angle, "deg"),
            ("angle_deg", Angle, "deg"),
            ("Gyroscope z (rad/s)", AngularVelocity, "rad/s"),
            ("gyro_z_deg_s", AngularVelocity, "deg/s"),
            ("angular_velocity", AngularVelocity, ""),
            ("Absolute (rad/s)", Aside, "rad/s"),
            ("Field (mT/s)", Unknown, ""),
            ("POS", Position, ""),
        ];
        for (text, quantity, symbol) in table {
            let heading = Heading::new(text, "");
            let found = heading.measure.map_or("", |measure| measure.symbol);
            assert_eq!((heading.quantity, found), (quantity, symbol), "{text}");
        }
    }
}
