//! Holding the column that was chosen to the others that could be the motion.

use huygens_study::{Choice, Error};
use huygens_table::{Column, Table};

use super::Fitted;
use super::columns::{self, Chosen};
use crate::cycles::Rhythm;
use crate::findings::brief;
use crate::record::Sample;
use crate::{Findings, Request, Subject};

/// A column's swings, in its own units and its clock's.
pub fn rhythm_of(column: &Column, clock: &Column) -> Option<Rhythm> {
    let rows = clock.values.iter().zip(&column.values).filter(|it| !(it.0 + it.1).is_nan());
    let record = Vec::from_iter(rows.map(|(&time, &value)| Sample { time, value, signal: 0 }));
    (record.len() >= crate::MIN_ROWS).then(|| Rhythm::of(&record))?
}

pub fn fit(table: &Table, request: &Request) -> Result<Findings, Error> {
    let Chosen { measured, column, rivals, beside } = columns::choose(table, request)?;
    let (is_pendulum, is_angular) =
        (matches!(request.subject, Subject::Pendulum), measured.is_angular());
    if rivals.is_empty() && (is_angular || !is_pendulum || beside.is_empty()) {
        return Ok(super::motion(measured, request)?.findings);
    }
    let rhythm = |it: &Column| rhythm_of(it, request.clock(table, it).ok()?);
    let other = |it: &Column| super::motion(columns::single(table, request, it)?, request);
    let (own, rhythms) =
        (rhythm(column), Vec::from_iter(rivals.iter().map(|&it| (it, rhythm(it)))));
    let is_at = |other: Option<Rhythm>, ratio: f64, share: f64| {
        own.zip(other)
            .is_some_and(|(own, other)| (other.period / own.period / ratio - 1.0).abs() < share)
    };
    let instead = |taken: &Column, reason: &str, mut findings: Findings| {
        findings.notes.push(format!(
            "passed over {}, which {reason}, for {}",
            column.name(),
            taken.name()
        ));
        Ok(findings)
    };
    // A drive keeps its width, and what it drives does not.
    let mut changing = rhythms.iter().filter(|it| it.1.is_some_and(|it| !it.is_steady));
    if let (Some(Rhythm { is_steady: true, .. }), Some(only), None) =
        (own, changing.next(), changing.next())
        && is_at(only.1, 1.0, 0.3)
    {
        return instead(only.0, "is as steady as a drive", other(only.0)?.findings);
    }

    // A pendulum's height, and the pull along its rod, come round twice in a swing.
    let first = super::motion(measured, request);
    if is_pendulum
        && !is_angular
        && !first.as_ref().is_ok_and(|it| it.is_even)
        && let Some(slower) = rivals.iter().chain(&beside).find(|it| is_at(rhythm(it), 2.0, 0.03))
    {
        return instead(slower, "comes round twice in each swing", other(slower)?.findings);
    }

    let is_sure = first.as_ref().is_ok_and(|it| it.is_free && !it.is_formula);
    let is_other = |&&(_, other): &&(&Column, Option<Rhythm>)| match other {
        None => own.is_none(),
        Some(it)
            if it.is_steady
                && if first.is_err() { is_pendulum } else { is_at(other, 1.0, 0.01) } =>
        {
            false
        }
        Some(_) if is_pendulum && is_at(other, 0.5, 0.03) => false,
        Some(_) => !is_sure || !is_at(other, 1.0, 0.01),
    };
    let tried =
        rhythms.iter().filter(is_other).take(4).filter_map(|it| Some((it.0, other(it.0).ok()?)));
    let mut fits: Vec<(&Column, Fitted)> = tried.collect();
    match first {
        Ok(first) => fits.insert(0, (column, first)),
        Err(error) if !fits.iter().any(|it| it.1.is_free) => return Err(error),
        Err(_) => {}
    }
    // What never dies away is a drive, and what has no noise is a formula.
    let doubt = |it: &Fitted| (!it.is_free, it.is_formula);
    let least = fits.iter().map(|it| doubt(&it.1)).min();
    fits.retain(|it| Some(doubt(&it.1)) == least);
    let [value, error] = fits[0].1.period();
    let differs = |[other, its]: [f64; 2]| {
        (other - value).abs() > (2.0 * libm::hypot(error, its)).max(0.005 * value)
    };
    if fits.iter().any(|it| differs(it.1.period())) {
        let choice = |(column, fit): &(&Column, Fitted)| {
            Choice::new(
                "--value",
                column.number,
                format!("{}, with a period of {} s", column.name(), brief(fit.period()[0])),
            )
        };
        return Err(Error::ask(
            "several columns swing, at different periods: which is meant?",
            fits.iter().map(choice),
        ));
    }
    let (taken, Fitted { mut findings, .. }) = fits.swap_remove(0);
    let rest = [column].into_iter().chain(rivals).filter(|&it| it != taken);
    let rest = Vec::from_iter(rest.take(5).map(Column::name)).join(" or ");
    if !rest.is_empty() {
        let reason =
            if taken == column { "" } else { ", which is no measurement of a free motion" };
        findings.notes.push(format!(
            "took {} rather than {rest}{reason}; --value picks another",
            taken.name()
        ));
    }
    Ok(findings)
}
