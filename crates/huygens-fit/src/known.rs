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
    (0.85..1.18).contains(&(gravity / GRAVITY))
}

/// Asks about a stated length or gravity that is in another unit than it seems, and warns of a
/// length that does not give the Earth's gravity.
pub fn check_gravity(mut findings: Findings, request: &Request) -> Result<Findings, Error> {
    let as_it_is = Choice::new("--approximate", "", "it is as stated");
    if let Some(gravity) =
        request.gravity.filter(|&it| is_earthly(0.01 * it) && !request.approximate)
    {
        let choice = Choice::new("--gravity", brief(0.01 * gravity), "it was in cm/s²");
        return Err(Error::ask(
            format!("is a gravity of {} in m/s²?", brief(gravity)),
            [choice, as_it_is],
        ));
    }
    let gravity = findings.figure("gravity").map(|it| it.value).filter(|&it| !is_earthly(it));
    let Some((length, gravity)) = request.length.zip(gravity) else { return Ok(findings) };
    let said =
        format!("a length of {} m gives a gravity of {} m/s²", brief(length), brief(gravity));
    let slips =
        [("centimetres", 0.01), ("millimetres", 1e-3), ("inches", 0.0254), ("feet", 0.3048)];
    let slips = slips.into_iter().chain([0.1, 10.0, 100.0].map(|it| ("a slip of the unit", it)));
    let mut slips = slips.filter(|it| is_earthly(gravity * it.1) && !request.approximate);
    let Some((name, size)) = slips.next() else {
        findings
            .warnings
            .push(format!("{said}, which is not the Earth's; check --length and the unit of time"));
        return Ok(findings);
    };
    let (unit, scale) = if size == 0.01 { ("cm", 1.0) } else { ("m", size) };
    let error = request.errors.iter().find(|it| it.0 == "length");
    let error = error.map(|it| format!("±{}", brief(it.1 * scale.min(1.0)))).unwrap_or_default();
    let meaning = format!("{name}: gravity {} m/s²", brief(gravity * size));
    let choice =
        Choice::new("--length", format!("{}{error}{unit}", brief(length * scale)), meaning);
    let question = if size < 0.1 { format!("is it in {name}") } else { "is its unit right".into() };
    Err(Error::ask(format!("{said}: {question}?"), [choice, as_it_is]))
}
