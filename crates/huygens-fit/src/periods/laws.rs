//! How a period depends on what is varied.
//!
//! ```text
//! length     T = 2π·√((L + length_offset)/g)
//! amplitude  T = T₀·2K(sin²(θ/2))/π
//! mass       T = 2π·√((m + mass_offset)/k)
//! ```

use std::f64::consts::TAU;

use huygens::GRAVITY;
use huygens_study::Error;

use super::line::{Line, Timing, slowing};
use crate::known::Known;
use crate::weigh::CLEAR;
use crate::{Figure, Findings, Request};

/// The timings as the law has them, and its line through them.
pub type Fitted = (Vec<Timing>, Line);

/// The figure that is 4π² over the slope, and how far the line's zero is from the ruler's.
fn slope_and_zero(
    line: &Line,
    [name, unit]: [&str; 2],
    [zero, its_unit]: [&str; 2],
) -> [Figure; 2] {
    let [intercept, slope] = line.terms;
    let value = TAU * TAU / slope;
    [
        Figure::new(name, value, Some(line.error([0.0, value / slope])), unit),
        Figure::new(
            zero,
            intercept / slope,
            Some(line.error([1.0 / slope, -intercept / (slope * slope)])),
            its_unit,
        ),
    ]
}

pub fn against_length(
    timings: &[Timing],
    request: &Request,
    findings: &mut Findings,
) -> Result<Fitted, Error> {
    if request.length.or(request.gravity).is_some() {
        return Err(Error::input("a table against length gives gravity by itself")
            .with_help("leave out --length and --gravity"));
    }
    let (plain, offset) = (Line::fit(timings, [false, true]), Line::fit(timings, [true, true]));
    if offset.terms[1] <= 2.0 * offset.error([0.0, 1.0]) && plain.cost > 4.0 * offset.cost {
        return Err(Error::input("the period does not grow with the length").with_help(
            "name the columns with --value and --time, and what is varied with --unit",
        ));
    }
    let [first, second] =
        [&plain, &offset].map(|it| slope_and_zero(it, ["gravity", "m/s²"], ["length_offset", "m"]));
    let ([mut gravity, _], [with_offset, zero]) = (first, second);
    let is_offset = zero.value.abs() > 3.0 * zero.error.unwrap_or(0.0) && zero.value.abs() > 1e-9;
    if is_offset {
        findings.notes.push(
            "the lengths are all off by length_offset, as when they are not to the bob's centre; \
             gravity allows for that"
                .into(),
        );
        findings.figures.extend([with_offset, zero]);
    } else {
        // An offset too small to be seen may still be there.
        let shift = (gravity.value - with_offset.value).abs();
        gravity.error = with_offset.error.map(|error| libm::hypot(error, shift));
        findings.figures.push(gravity);
    }
    if !(0.8..1.25).contains(&(findings.figures[0].value / GRAVITY)) {
        findings.warnings.push(
            "this is not the Earth's gravity; check the unit of length (--unit) and the swings in \
             a timing (--swings)"
                .into(),
        );
    }
    Ok((timings.to_vec(), if is_offset { offset } else { plain }))
}

/// The figures of a line with no slope.
fn small_swings(line: &Line, known: Option<Known>) -> Vec<Figure> {
    let square = line.terms[0];
    let share = line.error([1.0 / square, 0.0]);
    let period = Figure::new("period", square.sqrt(), Some(0.5 * share * square.sqrt()), "s");
    [period]
        .into_iter()
        .chain(known.into_iter().flat_map(|it| it.figures(TAU * TAU / square, Some(share))))
        .collect()
}

pub fn against_amplitude(timings: &[Timing], known: Known, findings: &mut Findings) -> Fitted {
    let slowed: Vec<Timing> =
        timings.iter().map(|it| Timing { slowing: slowing(it.x), ..*it }).collect();
    let (pendulum, level) = (Line::fit(&slowed, [true, false]), Line::fit(timings, [true, false]));
    if (pendulum.cost - level.cost) * (timings.len() - 1) as f64 > CLEAR * level.cost {
        findings.warnings.push(
            "the period does not grow with the amplitude as a pendulum's does; check the unit \
             (--unit)"
                .into(),
        );
        findings.figures = small_swings(&level, None);
        return (timings.to_vec(), level);
    }
    // Friction narrows a swing while it is timed, so the slowing may be less than its start
    // implies.
    let excess: Vec<Timing> =
        slowed.iter().map(|it| Timing { x: it.slowing - 1.0, slowing: 1.0, ..*it }).collect();
    let free = Line::fit(&excess, [true, true]);
    let [intercept, slope] = free.terms;
    if (slope - intercept).abs() > 3.0 * free.error([-1.0, 1.0]) + 0.02 * intercept
        && intercept > 0.0
    {
        findings.notes.push(format!(
            "wide swings are slowed {:.0} % as much as a pendulum with no friction is; the period \
             allows for that",
            100.0 * slope / intercept
        ));
        findings.figures = small_swings(&free, Some(known));
        let fitted = |(it, excess): (&Timing, &Timing)| Timing {
            slowing: 1.0 + slope / intercept * excess.x,
            ..*it
        };
        let timings: Vec<Timing> = timings.iter().zip(&excess).map(fitted).collect();
        let line = Line::fit(&timings, [true, false]);
        return (timings, line);
    }
    findings.figures = small_swings(&pendulum, Some(known));
    (slowed, pendulum)
}

pub fn against_mass(timings: &[Timing], known: Known, findings: &mut Findings) -> Fitted {
    let spring = Line::fit(timings, [true, true]);
    let [intercept, slope] = spring.terms;
    // A spring's period comes mostly from its load, and a pendulum's not at all.
    if slope > 3.0 * spring.error([0.0, 1.0])
        && slope * timings[timings.len() - 1].x > 0.25 * intercept
    {
        findings.figures.extend(slope_and_zero(
            &spring,
            ["stiffness", "N/m"],
            ["mass_offset", "kg"],
        ));
        return (timings.to_vec(), spring);
    }
    let level = Line::fit(timings, [true, false]);
    findings.notes.push(
        "the period does not depend on the mass as a spring's does, so it was taken for a \
         pendulum's"
            .into(),
    );
    findings.figures = small_swings(&level, Some(known));
    (timings.to_vec(), level)
}
