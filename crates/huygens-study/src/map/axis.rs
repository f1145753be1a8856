//! A range of one setting, cut into parts.

use crate::text::quote;
use crate::{Error, Scene, Unit};

/// A range of one setting, with a number of samples along it.
#[derive(Clone, Debug)]
pub struct Axis {
    name: String,
    unit: Unit,
    range: [f64; 2],
    count: usize,
}

#[allow(clippy::len_without_is_empty, reason = "an axis is never empty")]
impl Axis {
    /// `count` samples of a setting of the scene's system, over `range`.
    pub fn new(scene: &Scene, name: &str, range: [f64; 2], count: usize) -> Result<Self, Error> {
        let unit = scene.model().setting(name)?.unit;
        if count == 0 {
            return Err(Error::input(format!("the {name} axis needs a size of at least 1")));
        }
        if !(range[1] - range[0]).is_finite() {
            return Err(Error::input(format!("the {name} axis needs a finite range")));
        }
        if range[0] == range[1] && count > 1 {
            return Err(Error::input(format!("the {name} axis is empty"))
                .with_help("give it two different ends"));
        }
        Ok(Self { name: name.into(), unit, range, count })
    }

    /// Reads `name=A..B`, or `name` alone for the range of its slider. A unit on B alone is A's
    /// too: `angle=-90..90deg`.
    pub fn parse(scene: &Scene, text: &str, count: usize) -> Result<Self, Error> {
        let Some((name, range)) = text.split_once('=') else {
            return Self::new(scene, text, scene.model().setting(text)?.range, count);
        };
        let unit = scene.model().setting(name)?.unit;
        let (from, to) =
            range.split_once("..").filter(|(_, to)| !to.starts_with('.')).ok_or_else(|| {
                Error::input(format!("{} is not a range", quote(text)))
                    .with_help(format!("write {name}=A..B"))
            })?;
        let suffix = to.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.eE".contains(c));
        let inherits = from.parse::<f64>().is_ok() && unit.scale(suffix).is_some();
        let from = unit.parse(name, &format!("{from}{}", if inherits { suffix } else { "" }))?;
        Self::new(scene, name, [from, unit.parse(name, to)?], count)
    }

    /// The setting's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The setting's unit.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// Where it starts and ends.
    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.count
    }

    /// The middle of a cell. On a range about zero, opposite cells are exact opposites.
    pub fn centre(&self, index: usize) -> f64 {
        let ([from, to], count) = (self.range, self.count as f64);
        from.midpoint(to) + 0.5 * (to - from) * (2.0 * index as f64 + 1.0 - count) / count
    }

    /// One of evenly spaced values that include both ends.
    pub fn node(&self, index: usize) -> f64 {
        let [from, to] = self.range;
        match index {
            0 => from,
            _ if index + 1 == self.count => to,
            _ => from + (to - from) * index as f64 / (self.count - 1) as f64,
        }
    }
}
