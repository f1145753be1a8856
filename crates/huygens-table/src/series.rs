//! A column against time: its rows in order and in seconds, without those that have no sound time.

use huygens_model::Error;

use crate::cell::CLOCK;
use crate::{Column, clock};

/// One reading.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Its row in the sheet.
    pub row: usize,
    pub time: f64,
    pub value: f64,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub samples: Vec<Sample>,
    /// The unit in which the times were written.
    pub time_unit: String,
    /// How many rows were left out.
    pub skipped: usize,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Series {
    /// The first of `columns`, in the rows where they all have a number. A time of day or a date
    /// counts from the first row.
    pub fn new(time: &Column, columns: &[&Column], unit: Option<&str>) -> Result<Self, Error> {
        if let Some(stranger) = columns.iter().find(|column| column.sheet != time.sheet) {
            let (time, stranger) = (time.name(), stranger.name());
            return Err(Error::input(format!("{time} and {stranger} are on different sheets"))
                .with_help("name columns of one sheet"));
        }
        let all = || columns.iter().chain([&time]);
        let filled = |row: usize| all().filter(|column| !column.values[row].is_nan()).count();
        // Below the end of a short run, the rows belong to its neighbours.
        let end = (0..time.values.len()).rfind(|&row| filled(row) > 0).map_or(0, |row| row + 1);
        let samples = (0..end).filter(|&row| filled(row) > columns.len()).map(|row| Sample {
            row,
            time: time.values[row],
            value: columns[0].values[row],
        });
        let (time_unit, tick) = clock::unit(time, unit)?;
        let mut series = Self {
            samples: samples.collect(),
            time_unit,
            skipped: 0,
            notes: Vec::new(),
            warnings: all().filter_map(|column| column.doubt()).collect(),
        };
        series.count_frames(time.heading.unit == CLOCK);
        series.count_seconds(time.heading.unit == CLOCK, tick);
        drop_strays(&mut series.samples);
        if !series.samples.is_sorted_by(|a, b| a.time <= b.time) {
            series
                .samples
                .sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(b.row.cmp(&a.row)));
        }
        series.drop_stuck(&time.lines);
        part_repeats(&mut series.samples);
        Ok(Self { skipped: end - series.samples.len(), ..series })
    }

    /// A time code ends in frames or hundredths, which were read as milliseconds.
    fn count_frames(&mut self, is_of_day: bool) {
        let frame = |sample: &Sample| (1e3 * sample.time.fract()).round();
        let rate = self.samples.iter().map(frame).fold(0.0, f64::max) + 1.0;
        if is_of_day && (5.0..=100.0).contains(&rate) && self.samples.len() as f64 > 1.5 * rate {
            self.samples.iter_mut().for_each(|it| it.time = it.time.trunc() + frame(it) / rate);
        }
    }

    fn count_seconds(&mut self, is_of_day: bool, tick: f64) {
        let Some(first) = self.samples.first().map(|sample| sample.time) else { return };
        let origin = if is_of_day || first * tick > 1e8 { first } else { 0.0 };
        // Dividing by 1000 gives the very seconds that a file in seconds holds.
        let rate = 1.0 / tick;
        let rate =
            if tick < 1.0 && (rate - rate.round()).abs() < 1e-6 { rate.round() } else { rate };
        for Sample { time, .. } in &mut self.samples {
            let is_next_day = is_of_day && *time < first - 43_200.0;
            *time = (*time - origin + if is_next_day { 86_400.0 } else { 0.0 }) / rate;
        }
        self.samples.retain(|sample| sample.time.is_finite());
    }

    /// Leaves out rows that share a stamp with far more others than rounding accounts for.
    fn drop_stuck(&mut self, lines: &[usize]) {
        let ties = || self.samples.chunk_by(|a, b| a.time == b.time);
        let most = 3 * median(ties().map(|tie| tie.len() as f64).collect()) as usize + 1;
        let Some(longest) = ties().max_by_key(|tie| tie.len()).filter(|tie| tie.len() > most)
        else {
            return;
        };
        let [from, to] = [0, longest.len() - 1].map(|index| lines[longest[index].row]);
        let kept: Vec<Sample> = ties().filter(|tie| tie.len() <= most).flatten().copied().collect();
        let count = self.samples.len() - kept.len();
        self.notes.push(format!(
            "left out {count} rows in which the clock is stuck, as in lines {from} to {to}"
        ));
        self.samples = kept;
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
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
    let steps = samples.windows(2).map(|pair| pair[1].time - pair[0].time);
    let tick = median(steps.filter(|&step| step > 0.0).collect());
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
