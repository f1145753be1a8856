//! A period gives a pendulum's gravity over its length, so one of them must be known.

use huygens::GRAVITY;
use huygens_study::{Choice, Error};

use super::findings::brief;
use super::{Figure, Findings, Request};

#[derive(Clone, Copy)]
pub enum Known {
    Length(f64),
    Gravity(f64),
}

impl Known {
    pub fn of(request: &Request) -> Self {
        request.length.map_or(Self::Gravity(request.gravity.unwrap_or(GRAVITY)), Self::Length)
    }

    pub fn length_and_gravity(self, omega_squared: f64) -> [f64; 2] {
        match self {
            Self::Length(length) => [length, length * omega_squared],
            Self::Gravity(gravity) => [gravity / omega_squared, gravity],
        }
    }

    /// The one that is found, with the `relative` error that ω² has, and then the one that is
    /// known.
    pub fn figures(self, omega_squared: f64, relative: Option<f64>) -> [Figure; 2] {
        let [length, gravity] = self.length_and_gravity(omega_squared);
        let mut figures = [
            Figure::new("length", length, None, "m"),
            Figure::new("gravity", gravity, None, "m/s²"),
        ];
        if matches!(self, Self::Length(_)) {
            figures.reverse();
        }
        figures[0].error = relative.map(|share| share * figures[0].value);
        figures
    }
}

/// Whether a gravity is the Earth's, as nearly as a poor experiment finds it.
pub fn is_earthly(gravity: f64) -> bool {
    (0.8..1.25).contains(&(gravity / GRAVITY))
}

/// Asks about a stated length that gives more gravity than the Sun has, and warns of one that does
/// not give the Earth's.
pub fn check_gravity(mut findings: Findings, request: &Request) -> Result<Findings, Error> {
    let gravity = findings.figure("gravity").map(|it| it.value).filter(|&it| !is_earthly(it));
    let Some((length, gravity)) = request.length.zip(gravity) else { return Ok(findings) };
    let said =
        format!("a length of {} m gives a gravity of {} m/s²", brief(length), brief(gravity));
    if gravity < 30.0 * GRAVITY {
        findings.warnings.push(format!("{said}, which is not the Earth's; check --length"));
        return Ok(findings);
    }
    let error = request.errors.iter().find(|it| it.0 == "length");
    let error = error.map(|it| format!("±{}", brief(it.1))).unwrap_or_default();
    let units = [("cm", "centimetres", 0.01), ("mm", "millimetres", 0.001)];
    let choices = units.map(|(unit, name, size)| {
        let meaning = format!("{name}: gravity {} m/s²", brief(gravity * size));
        Choice::new("--length", format!("{}{error}{unit}", brief(length)), meaning)
    });
    Err(Error::ask(format!("{said}: is it in centimetres?"), choices))
}
