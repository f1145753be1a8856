//! Products and quotients of units, such as `N*s/m` or `deg/s2`.

use super::DEGREE;

/// The SI units, each with its powers of metres, kilograms, seconds and radians.
const BASES: [(&str, [i32; 4]); 7] = [
    ("N", [1, 1, -2, 0]),
    ("J", [2, 1, -2, 0]),
    ("kg", [0, 1, 0, 0]),
    ("m", [1, 0, 0, 0]),
    ("s", [0, 0, 1, 0]),
    ("rad", [0, 0, 0, 1]),
    ("Hz", [0, 0, -1, 0]),
];

/// Other units, each with its SI unit, and what a value is multiplied and then divided by.
const OTHERS: [(&str, &str, f64, f64); 6] = [
    ("cm", "m", 1.0, 100.0),
    ("mm", "m", 1.0, 1e3),
    ("g", "kg", 1.0, 1e3),
    ("ms", "s", 1.0, 1e3),
    ("deg", "rad", DEGREE, 1.0),
    ("°", "rad", DEGREE, 1.0),
];

const POWERS: [&str; 7] = ["", "", "²", "³", "⁴", "⁵", "⁶"];

/// The power of each of the bases.
pub type Powers = [i32; BASES.len()];

pub struct Compound {
    pub powers: Powers,
    /// What a value is multiplied by, and then divided by.
    scale: [f64; 2],
}

impl Compound {
    /// A `/` divides by the factor after it, or by all that are in the brackets after it.
    pub fn read(text: &str) -> Option<Self> {
        let mut unit = Self { powers: [0; BASES.len()], scale: [1.0; 2] };
        let text = text
            .strip_prefix("1/")
            .or(text.strip_prefix('/'))
            .map_or(text.into(), |it| format!("/{it}"));
        for (index, part) in text.split('/').map(str::trim).enumerate() {
            let bracketed = part.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
            let factors = bracketed.unwrap_or(part).replace("**", "^");
            for (place, factor) in factors.split(['*', '·', '⋅']).enumerate() {
                let divides = index > 0 && (place == 0 || bracketed.is_some());
                if index > 0 || !part.is_empty() {
                    unit.multiply(factor.trim(), if divides { -1 } else { 1 })?;
                }
            }
        }
        unit.powers.iter().all(|power| power.abs() < POWERS.len() as i32).then_some(unit)
    }

    fn multiply(&mut self, factor: &str, sign: i32) -> Option<()> {
        let exponent = factor.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '°');
        let name = &factor[..factor.len() - exponent.len()];
        let power = match POWERS.iter().rposition(|it| *it == exponent) {
            Some(power) => power as i8,
            None => exponent.strip_prefix('^').unwrap_or(exponent).parse().ok()?,
        };
        let power = sign * i32::from(power);
        let (_, base, times, over) =
            OTHERS.into_iter().find(|it| it.0 == name).unwrap_or(("", name, 1.0, 1.0));
        self.powers[BASES.iter().position(|it| it.0 == base)?] += power;
        for _ in 0..power.abs() {
            self.scale[usize::from(power < 0)] *= times;
            self.scale[usize::from(power > 0)] *= over;
        }
        Some(())
    }

    /// Its scale, if it measures what `other` does.
    pub fn in_terms_of(&self, other: &Self) -> Option<(f64, f64)> {
        let dimension = |unit: &Self| {
            [0, 1, 2, 3].map(|axis| {
                BASES.iter().zip(unit.powers).map(|(base, n)| base.1[axis] * n).sum::<i32>()
            })
        };
        (dimension(self) == dimension(other)).then_some((self.scale[0], self.scale[1]))
    }
}

/// How a product of the bases is written.
pub fn symbol(powers: Powers) -> String {
    let side = |sign: i32| {
        let factors = BASES.iter().zip(powers).filter(|(_, power)| power * sign > 0);
        factors
            .map(|((name, _), power)| [name, POWERS[power.unsigned_abs() as usize]].concat())
            .collect::<Vec<_>>()
    };
    let (above, below) = (side(1).join("·"), side(-1));
    let above = if above.is_empty() && !below.is_empty() { "1".into() } else { above };
    match &below[..] {
        [] => above,
        [one] => format!("{above}/{one}"),
        _ => format!("{above}/({})", below.join("·")),
    }
}
