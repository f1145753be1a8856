//! Why a motion cannot be followed.

use crate::Error;
use crate::text::brief;

pub fn diverged(t: f64) -> Error {
    Error::failure(format!("the motion diverges at t = {} s", brief(t))).with_help(
        "use smaller values, a shorter step or the adaptive method; in a model, look for a formula \
         that stops being a number",
    )
}

pub fn singular(t: f64) -> Error {
    Error::failure(format!(
        "the motion is singular at t = {} s, where a force or a speed grows without bound",
        brief(t)
    ))
    .with_help("end the run before then, or soften the formula, as in 1/sqrt(x^2 + 0.01)")
}

pub fn chatters(t: f64) -> Error {
    Error::failure(format!(
        "the motion chatters at t = {} s: it can neither cross a switch nor slide along it",
        brief(t)
    ))
    .with_help("for a wall, use a limit line, and for a corner one for each side; otherwise check the signs in abs, sign, min and max")
}

pub fn fires_for_ever(t: f64, line: usize) -> Error {
    Error::failure(format!("line {line}: this when fires for ever at t = {} s", brief(t)))
        .with_help("make it move the state away from its comparison; for bounces that die away, use a limit line")
}

pub fn contradiction(t: f64, line: usize) -> Error {
    Error::failure(format!(
        "line {line}: this constraint cannot hold together with the others at t = {} s",
        brief(t)
    ))
    .with_help("check its lengths against theirs, and start near a place where all of them hold")
}

pub fn beyond_limit(t: f64, line: usize) -> Error {
    match t == 0.0 {
        true => Error::failure(format!("line {line}: the start is beyond this limit"))
            .with_help("start on the side that it allows, or turn its comparison round"),
        false => Error::failure(format!(
            "line {line}: at t = {} s, a when line puts the motion beyond this limit",
            brief(t)
        ))
        .with_help("give it a value that the limit allows"),
    }
}

pub fn stopped(t: f64) -> Error {
    Error::failure(format!("a when line has stopped the motion at t = {} s", brief(t)))
        .with_help("ask for less, or take that line out")
}

pub fn crushed(t: f64, line: usize) -> Error {
    Error::failure(format!(
        "line {line}: at t = {} s, this limit and another leave no room between them",
        brief(t)
    ))
    .with_help("end the run before they meet")
}

pub fn jammed(t: f64, line: usize) -> Error {
    Error::failure(format!("line {line}: at t = {} s, this constraint is at a dead point, from which the mechanism could go either way", brief(t)))
        .with_help("change a length a little, add a rod that keeps it to one way, or use coordinates that need no constraint")
}
