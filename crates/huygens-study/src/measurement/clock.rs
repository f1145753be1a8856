//! Turning a column of time stamps into rising seconds.

use super::cell::CLOCK;
use super::heading::{self, Quantity};
use super::table::Column;
use crate::text::quote;
use crate::{Error, Unit};

/// One reading.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Its row in the table.
    pub row: usize,
    pub time: f64,
    pub value: f64,
}

/// The unit of a time column, and its length in seconds.
pub fn unit(column: &Column, asked: Option<&str>) -> Result<(String, f64), Error> {
    let known = |text: &str| heading::measure(text).filter(|m| m.quantity == Quantity::Time);
    if let Some(text) = asked {
        if let Some(measure) = known(text) {
            return Ok((measure.symbol.to_owned(), measure.size));
        }
        let is_rate = text.ends_with(['z', 'Z']) || text.ends_with("fps");
        let size = match is_rate {
            true => Unit::FREQUENCY.parse("", text).map(|rate| 1.0 / rate),
            false => Unit::TIME.parse("", text),
        };
        let size = size.ok().filter(|size| size.is_normal() && *size > 0.0).ok_or_else(|| {
            Error::input(format!("--time-unit {} is not a unit of time", quote(text)))
                .with_help("use s, ms, us, ns or min, or a frame rate such as 30fps")
        })?;
        return Ok((text.trim().to_owned(), size));
    }
    if let Some(measure) = known(&column.heading.unit) {
        return Ok((measure.symbol.to_owned(), measure.size));
    }
    // Counts since 1970 give their unit away by their size.
    let first = column.numbers().next().unwrap_or(0.0);
    for (symbol, size) in [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)] {
        if (1e9..4e9).contains(&(first * size)) {
            return Ok((symbol.to_owned(), size));
        }
    }
    if column.numbers().all(|time| time == time.round()) {
        return Err(Error::input(format!(
            "the times in {} are whole numbers with no unit: seconds, milliseconds or frames?",
            column.name()
        ))
        .with_help("say which with --time-unit s, --time-unit ms or --time-unit 30fps"));
    }
    Ok(("s".to_owned(), 1.0))
}

/// Puts samples in order and in seconds. A time of day or a date counts from the first row.
pub fn settle(
    samples: &mut Vec<Sample>,
    (column, size): (&Column, f64),
    lines: &[usize],
    warnings: &mut Vec<String>,
) {
    let is_of_day = column.heading.unit == CLOCK;
    let Some(first) = samples.first().map(|sample| sample.time) else { return };
    let origin = if is_of_day || first * size > 1e8 { first } else { 0.0 };
    // Dividing by 1000 gives the very seconds that a file in seconds holds.
    let ticks =
        if size < 1.0 && (1.0 / size).fract() < 1e-6 { (1.0 / size).round() } else { 1.0 / size };
    for sample in samples.iter_mut() {
        let is_next_day = is_of_day && sample.time < first - 43_200.0;
        sample.time = (sample.time - origin + if is_next_day { 86_400.0 } else { 0.0 }) / ticks;
    }
    samples.retain(|sample| sample.time.is_finite());
    drop_strays(samples);

    let runs: Vec<&[Sample]> = samples.chunk_by(|a, b| b.time >= a.time).collect();
    let span = |run: &[Sample]| run[run.len() - 1].time - run[0].time;
    let restarts =
        runs.windows(2).any(|pair| pair[1][0].time < pair[0][0].time + 0.1 * span(pair[0]));
    let longest = runs.iter().rev().max_by_key(|run| run.len()).copied().unwrap_or_default();
    if restarts && 12 * runs.len() <= samples.len() {
        let [from, to] = [0, longest.len() - 1].map(|index| lines[longest[index].row]);
        warnings.push(format!(
            "the time starts again within the file: took the longest run, lines {from} to {to}; \
             save another run by itself to fit it"
        ));
        *samples = longest.to_vec();
    }
    if !samples.is_sorted_by(|a, b| a.time <= b.time) {
        samples.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(b.row.cmp(&a.row)));
    }
    part_repeats(samples);
}

/// Drops a first or last row whose time is far from the rest: a total, or half a line of a log.
fn drop_strays(samples: &mut Vec<Sample>) {
    let [first, second, .., before, last] = samples[..] else { return };
    let span = (before.time - second.time).abs();
    if samples.len() > 8 && (last.time - before.time).abs() > span {
        samples.pop();
    }
    if samples.len() > 8 && (second.time - first.time).abs() > span {
        samples.remove(0);
    }
}

/// Gives back their own moments to samples whose stamps were rounded to the same one.
fn part_repeats(samples: &mut Vec<Sample>) {
    let repeats = || samples.windows(2).filter(|pair| pair[0].time == pair[1].time);
    if repeats().all(|pair| pair[0].value == pair[1].value) {
        return samples.dedup_by(|a, b| a.time == b.time);
    }
    let steps: Vec<f64> = samples.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
    let steps: Vec<f64> = steps.into_iter().filter(|&step| step > 0.0).collect();
    let tick = crate::fit::quantile(steps, 0.5);
    for stretch in samples.chunk_by_mut(|a, b| b.time - a.time < 1.5 * tick) {
        // A steady sampler's stamps lie within half a tick of a line through the row numbers.
        let mean = |of: &dyn Fn(&Sample) -> f64| {
            stretch.iter().map(of).sum::<f64>() / stretch.len() as f64
        };
        let (row, time) = (mean(&|sample| sample.row as f64), mean(&|sample| sample.time));
        let along = |sample: &Sample| sample.row as f64 - row;
        let slope = mean(&|s| along(s) * (s.time - time)) / mean(&|s| along(s) * along(s));
        let line = |sample: &Sample| time + slope * along(sample);
        let is_steady =
            stretch.iter().all(|sample| (line(sample) - sample.time).abs() < 0.6 * tick)
                && stretch.is_sorted_by(|a, b| line(a) <= line(b));
        for tied in stretch.chunk_by_mut(|a, b| a.time == b.time) {
            let count = tied.len() as f64;
            for (index, sample) in tied.iter_mut().enumerate() {
                let spread = sample.time + tick * ((index as f64 + 0.5) / count - 0.5);
                sample.time = if is_steady { line(sample) } else { spread };
            }
        }
    }
    samples.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(b.row.cmp(&a.row)));
}
