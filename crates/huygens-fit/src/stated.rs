//! Carrying the errors of stated values into the figures: each value is moved a little, and the
//! data are fitted again.

use huygens_model::text::quote;
use huygens_study::Error;

use crate::findings::brief;
use crate::{Findings, Request, Subject};

type Fit<'a> = &'a dyn Fn(&Request) -> Result<Findings, Error>;

pub fn carry(request: &Request, fit: Fit) -> Result<Findings, Error> {
    let (mut request, mut errors) = (request.clone(), request.errors.clone());
    errors.retain(|it| it.1 > 0.0);
    let mut pinned = Vec::new();
    for (name, error) in &errors {
        if let Some(word) = pin(&mut request, name, *error, fit)? {
            pinned.push(word);
        }
    }
    let mut findings = fit(&request)?;
    for (word, is_at_odds) in pinned {
        if is_at_odds { &mut findings.warnings } else { &mut findings.notes }.push(word);
    }
    let plain = findings.clone();
    for (name, error) in errors.iter().filter(|it| !request.free.contains(&it.0)) {
        let mut moved = request.clone();
        let (stated, step) = ((&**name, *error), nudge(&mut moved, name, *error)?);
        let moved = fit(&moved).or_else(|_| fit(&Request { approximate: true, ..moved }))?;
        for (run, (before, after)) in
            findings.runs.iter_mut().zip(plain.runs.iter().zip(&moved.runs))
        {
            add_share(&mut run.1, [&before.1, &after.1], stated, step);
        }
        add_share(&mut findings, [&plain, &moved], stated, step);
    }
    Ok(findings)
}

/// Frees a system's setting if the data know it better than it was stated, for then to hold it
/// would spoil the fit. Says so, and whether the two are at odds.
fn pin(
    request: &mut Request,
    name: &str,
    error: f64,
    fit: Fit,
) -> Result<Option<(String, bool)>, Error> {
    let Subject::System(scene) = &request.subject else { return Ok(None) };
    if name == "time_unit" {
        return Ok(None);
    }
    if scene.model().setting(name)?.is_start || request.free.iter().any(|it| it == name) {
        return Err(Error::input(format!("{name} is fitted, so its value is only a first guess"))
            .with_help("leave out its error"));
    }
    let (stated, mut freed) = (scene.get(name)?, request.clone());
    freed.free.push(name.into());
    let found = fit(&freed).ok().filter(|it| !it.inseparable.concat().iter().any(|it| it == name));
    let found = found.and_then(|it| it.figure(name).cloned());
    let Some(found) = found.filter(|it| it.error.is_some_and(|own| own < error)) else {
        return Ok(None);
    };
    *request = freed;
    let is_at_odds =
        (found.value - stated).abs() > 3.0 * libm::hypot(error, found.error.unwrap_or(0.0));
    let verdict = if is_at_odds {
        "they disagree, so check it and the other settings"
    } else {
        "the two agree"
    };
    let word = format!(
        "the data fix {name} more closely than the stated {} ± {}, so it was fitted; {verdict}",
        brief(stated),
        brief(error)
    );
    Ok(Some((word, is_at_odds)))
}

/// Moves a stated value. Gives the move as a share of its error.
fn nudge(request: &mut Request, name: &str, error: f64) -> Result<f64, Error> {
    let mut share = 1.0;
    let mut moved = |value: f64| {
        share = if value == 0.0 { 1.0 } else { (0.01 * value.abs() / error).min(1.0) };
        value + share * error
    };
    let done = match (name, &mut request.subject) {
        ("time_unit", _) => request.time_unit.as_mut().and_then(|text| {
            let (number, rest) = text.split_at(text.find(char::is_alphabetic)?);
            *text = format!("{}{rest}", number.trim().parse::<f64>().ok()? * moved(1.0));
            Some(())
        }),
        (_, Subject::System(scene)) => Some(scene.set([(name, moved(scene.get(name)?))])?),
        ("length", _) => request.length.as_mut().map(|it| *it = moved(*it)),
        ("gravity", _) => request.gravity.as_mut().map(|it| *it = moved(*it)),
        ("swings", _) => request.swings.as_mut().map(|it| *it = moved(*it)),
        _ => None,
    };
    done.ok_or_else(|| Error::input(format!("{} has an error, but no stated value", quote(name))))?;
    Ok(share)
}

fn add_share(
    findings: &mut Findings,
    [before, after]: [&Findings; 2],
    (name, error): (&str, f64),
    step: f64,
) {
    for (figure, before) in findings.figures.iter_mut().zip(&before.figures) {
        let Some((own, after)) = before.error.zip(after.figure(&figure.name)) else {
            figure.error = figure.error.or((figure.name == name).then_some(error));
            continue;
        };
        let share = (after.value - before.value).abs() / step;
        // Two descents stop a little apart, whatever was moved.
        if share * step > 0.1 * own && share * step > 1e-7 * before.value.abs() {
            if figure.shares.is_empty() {
                figure.shares.push(("fit".into(), own));
            }
            figure.shares.push((name.into(), share));
            figure.error = figure.error.map(|error| libm::hypot(error, share));
        }
    }
}
