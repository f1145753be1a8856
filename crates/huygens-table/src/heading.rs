//! What a column's heading says: its name, its unit and the quantity that it holds.

use crate::Quantity::*;
use crate::{Measure, Quantity};

/// Words that give a quantity away, the most telling first.
const WORDS: [(&str, Quantity); 8] = [
    (
        "residual abs absolute magnitude betrag index id frame step sample row n no unnamed energy \
         qx qy qz qw",
        Aside,
    ),
    ("α force tension", Derived),
    ("acceleration accelerometer accel acc ax ay az beschleunigung", Acceleration),
    (
        "ω omega gyro gyroscope gyroskop gyr gx gy gz wx wy wz winkelgeschwindigkeit",
        AngularVelocity,
    ),
    ("velocity speed vel v vx vy geschwindigkeit vitesse velocidad", Derived),
    (
        "θ ϑ φ ϕ theta phi angle ang winkel ángulo angulo angolo hoek pitch roll yaw azimuth угол 角度",
        Angle,
    ),
    ("t time timestamp elapsed zeit temps tiempo tempo tijd tid czas время 時間 时间", Time),
    ("position pos displacement distance height extension auslenkung x y z", Position),
];

const ERROR: &str = "error errors err uncertainty uncertainties unc uncert sigma σ std stdev sd sem \
                     fehler unsicherheit errore incertezza incertitude incertidumbre";
const EULER_ANGLES: &str = "pitch roll yaw azimuth";

/// A column's heading.
#[derive(Clone, Debug)]
pub struct Heading {
    /// As it was written; empty where there is none.
    pub text: String,
    /// The sheet, run or track that it belongs to.
    pub group: String,
    /// What is left without the group and the unit.
    pub name: String,
    /// The words of the name, in lower case.
    pub words: Vec<String>,
    pub measure: Option<Measure>,
    /// The unit as it was written, known or not.
    pub unit: String,
    pub quantity: Quantity,
    /// Whether it is a bare axis, of a sensor that its sheet is named for.
    pub is_of_sensor: bool,
}

impl Heading {
    /// Reads `Time (ms)`, `θ [°]`, `t / s` or `angle_deg`. `cell_unit` is what the cells carry.
    pub fn new(text: &str, cell_unit: &str) -> Self {
        let text: String = text.trim().chars().take(200).map(plain_bracket).collect();
        let (group, rest) = split_group(&text);
        let (name, unit) = split_unit(&rest);
        let unit = if cell_unit.is_empty() { unit } else { cell_unit };
        let mut heading = Self {
            group: group.trim().into(),
            name: name.into(),
            words: words(name),
            measure: Measure::named(unit),
            unit: unit.trim().into(),
            quantity: Unknown,
            is_of_sensor: false,
            text,
        };
        let named = heading.named_quantity();
        if unit.eq_ignore_ascii_case("g") && matches!(named, Acceleration | Position | Aside) {
            heading.measure = Some(Measure::STANDARD_GRAVITY);
        }
        heading.quantity = match heading.measure {
            Some(measure) if named != Aside || heading.has("sample frame") => measure.quantity,
            _ => named,
        };
        heading
    }

    /// Whether the name has any of these words, which spaces part.
    pub fn has(&self, list: &str) -> bool {
        list.split(' ').any(|known| self.words.iter().any(|word| word == known))
    }

    /// Puts it on a sheet. Sensor Logger has `x`, `y` and `z` in `Gyroscope.csv`.
    pub(crate) fn join(&mut self, sheet: &str) {
        self.group = format!("{sheet} {}", self.group).trim().into();
        let sensor = Self::new(sheet.rsplit('/').next().unwrap_or_default(), "");
        let quantity = match sensor.quantity {
            _ if sensor.has("uncalibrated magnetometer") => Aside,
            Acceleration | AngularVelocity => sensor.quantity,
            _ if sensor.has("gravity") => Acceleration,
            _ => return,
        };
        if self.measure.is_none() && self.words.len() == 1 && self.has("x y z") {
            (self.quantity, self.is_of_sensor) = (quantity, true);
        }
    }

    /// Whether it names an uncertainty, as in `error`, `σ_T`, `±`, `dL`, `Δt` or `u(T)`. The last
    /// three may be differences.
    pub fn is_error(&self) -> bool {
        let name = self.name.trim().trim_end_matches(char::is_numeric);
        let is_short = |rest: &str| rest.trim_matches(['_', ' ', '(', ')']).chars().count() == 1;
        let is_marked = name.strip_prefix(['d', 'D', 'Δ', 'δ', '∆']).is_some_and(is_short)
            || ["u(", "u_", "s_"].iter().any(|mark| self.text.starts_with(mark))
            || self.words.iter().any(|word| word.strip_suffix("err").is_some_and(is_short));
        self.has(ERROR) || self.text.contains('±') || self.text.contains("+/-") || is_marked
    }

    pub fn is_euler_angle(&self) -> bool {
        self.quantity == Angle && self.has(EULER_ANGLES)
    }

    /// The number of its run, as in `Trial 2`.
    pub(crate) fn run(&self) -> Option<u32> {
        let text = self.text.to_lowercase();
        ["run", "trial", "versuch", "messung", "essai"].iter().find_map(|word| {
            let rest = text.split_once(word)?.1.trim_start_matches([' ', '#', '_']);
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        })
    }

    fn named_quantity(&self) -> Quantity {
        if self.has(ERROR) || self.has("δ") {
            return Aside;
        }
        let is_angular = self.has("angular ang rotation");
        match WORDS.iter().find(|(list, _)| self.has(list)).map_or(Unknown, |named| named.1) {
            Acceleration if is_angular => Derived,
            Derived if is_angular && self.has("velocity speed vel") => AngularVelocity,
            Angle | Position | Unknown if self.has("rate") => AngularVelocity,
            named => named,
        }
    }

    /// The name without its axis, which the columns of one vector share.
    pub fn family(&self) -> Vec<&str> {
        let words = self.words.iter().filter(|word| !EULER_ANGLES.split(' ').any(|it| it == *word));
        words.map(|word| word.trim_end_matches(['x', 'y', 'z'])).collect()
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

/// Vernier writes `Run 1: X (m)`, and Tracker `x_{mass A}`.
fn split_group(text: &str) -> (&str, String) {
    let subscript = text.split_once("_{").and_then(|(name, it)| Some((name, it.split_once('}')?)));
    match (subscript, text.split_once(':')) {
        (Some((name, (track, rest))), _) if track.len() > 2 => (track, [name, rest].concat()),
        (_, Some((run, name)))
            if !run.contains(['(', '[']) && !words(split_unit(name.trim()).0).is_empty() =>
        {
            (run, name.trim().into())
        }
        _ => ("", text.into()),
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
        rate.into_iter().chain([(text, text)]).chain(bracketed.clone().rev()).chain(suffixes);
    let is_known = |(name, unit): &(&str, &str)| {
        // A lone h or m is a name, and so is the last letter of a word in capitals.
        let is_letter = unit.len() == 1 && (*name == text || name.ends_with(char::is_alphabetic));
        let is_rate = name.ends_with('/') && name.contains(['(', '[']);
        // These are words too, unless they are set apart or follow a time.
        let is_word = ["second", "min", "day"].contains(&&*unit.to_lowercase())
            && !text.contains(['(', '[', '/'])
            && !words(name).iter().any(|it| it == "t" || it == "time");
        !is_letter && !is_rate && !is_word && Measure::named(unit).is_some()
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
            ("Force Sensor Run 1: X (m)", Position, "m"),
            ("Time trial: Angle", Angle, ""),
            ("x_{step mass}", Position, ""),
            ("Accel Y (g)", Acceleration, "g"),
            ("Mass (g)", Mass, "g"),
            ("second", Unknown, ""),
            ("angle_second", Angle, ""),
            ("time_second", Time, "s"),
            ("Time (ms) (s)", Time, "s"),
            ("wz", AngularVelocity, ""),
        ];
        for (text, quantity, symbol) in table {
            let heading = Heading::new(text, "");
            let found = heading.measure.map_or("", |measure| measure.symbol);
            assert_eq!((heading.quantity, found), (quantity, symbol), "{text}");
        }
    }
}
