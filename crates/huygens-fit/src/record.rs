//! Measured values in order of time.

use super::statistics::{quantile, robust_spread};

/// One value of one signal.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: f64,
    pub value: f64,
    pub signal: usize,
}

/// Samples in order of time. A record is never empty.
pub trait Record {
    fn span(&self) -> f64;

    /// The first `duration` seconds, and at least `rows` samples if there are so many.
    fn opening(&self, duration: f64, rows: usize) -> &Self;

    fn values(&self) -> Vec<f64>;

    /// The residuals from a model.
    fn less(&self, model: &[f64]) -> Vec<f64>;

    /// The usual time between samples.
    fn typical_step(&self) -> f64;

    /// The rows a second at which to replay it.
    fn rate(&self) -> f64;

    /// The median of each value and the four around it, which a wild one does not move.
    fn smoothed(&self) -> Vec<f64>;

    /// The values in `per_sample` that belong to one signal.
    fn select<T: Copy>(&self, signal: usize, per_sample: &[T]) -> Vec<T>;

    /// The rows at which one signal turns back by more than its noise would, or by an amount
    /// within `margins`.
    fn turning_points(&self, margins: [f64; 2]) -> Vec<usize>;
}

impl Record for [Sample] {
    fn span(&self) -> f64 {
        self[self.len() - 1].time - self[0].time
    }

    fn opening(&self, duration: f64, rows: usize) -> &Self {
        let within = self.partition_point(|sample| sample.time - self[0].time <= duration);
        &self[..within.max(rows).clamp(1, self.len())]
    }

    fn values(&self) -> Vec<f64> {
        self.iter().map(|sample| sample.value).collect()
    }

    fn less(&self, model: &[f64]) -> Vec<f64> {
        self.iter().zip(model).map(|(sample, model)| sample.value - model).collect()
    }

    fn typical_step(&self) -> f64 {
        let steps = self.windows(2).map(|pair| pair[1].time - pair[0].time);
        quantile(steps.filter(|&step| step > 0.0).collect(), 0.5)
    }

    fn rate(&self) -> f64 {
        let rate = 1.0 / self.typical_step();
        if rate > 10.0 { rate.round() } else { rate }
    }

    fn smoothed(&self) -> Vec<f64> {
        let median = |row: usize| {
            let first = row.saturating_sub(2).min(self.len().saturating_sub(5));
            let mut near = [0, 1, 2, 3, 4].map(|it| self[(first + it).min(self.len() - 1)].value);
            near.sort_unstable_by(f64::total_cmp);
            near[2]
        };
        (0..self.len()).map(median).collect()
    }

    fn select<T: Copy>(&self, signal: usize, per_sample: &[T]) -> Vec<T> {
        let own = self.iter().zip(per_sample).filter(|(sample, _)| sample.signal == signal);
        own.map(|(_, item)| *item).collect()
    }

    fn turning_points(&self, [least, most]: [f64; 2]) -> Vec<usize> {
        let bends = self.windows(3).map(|it| it[0].value - 2.0 * it[1].value + it[2].value);
        let margin = (3.0 * robust_spread(&Vec::from_iter(bends))).max(least).min(most);
        let (mut turns, mut extremes, mut heading) = (Vec::new(), [0, 0], None);
        for (row, sample) in self.iter().enumerate() {
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let retreat = sign * (self[extremes[side]].value - sample.value);
                if retreat < 0.0 {
                    extremes[side] = row;
                } else if retreat > margin && heading.is_none_or(|it| it == side) {
                    turns.push(extremes[side]);
                    (extremes[1 - side], heading) = (row, Some(1 - side));
                }
            }
        }
        turns
    }
}

/// Replaces the values that leap far further than the signal moves (Hampel's filter).
pub fn despike(record: &[Sample]) -> Vec<Sample> {
    let steps = record.windows(2).map(|pair| (pair[1].value - pair[0].value).abs());
    let limit = 4.0 * quantile(steps.collect(), 0.75);
    let mend = |(sample, median): (&Sample, f64)| match (sample.value - median).abs() > limit {
        true => Sample { value: median, ..*sample },
        false => *sample,
    };
    record.iter().zip(record.smoothed()).map(mend).collect()
}

/// Joins up an angle that a sensor cut off at each `turn`, at 0 and 360° or at ±180°.
pub fn unwrap(record: &mut [Sample], turn: f64) {
    let [low, high] = [0.0, 1.0].map(|end| quantile(record.values(), end));
    let steps = || record.windows(2).map(|pair| (pair[1].value - pair[0].value).abs() / turn);
    let (cuts, leaps) = (steps().filter(|&it| it > 0.75), steps().filter(|&it| it > 0.4));
    // A cut is nearly a whole turn. Leaps of every size are a quick motion, or another unit.
    if high - low <= 1.02 * turn && 2 * cuts.count() > leaps.count() {
        for row in 1..record.len() {
            let step = record[row].value - record[row - 1].value;
            record[row].value -= turn * libm::round(step / turn);
        }
    }
}

/// The record without the rows at which its sensor is saturated, and the sensor's limit. A swing
/// lingers at its ends, but a clipped one lingers there far longer than just inside them.
pub fn unclip(record: &[Sample]) -> Option<(Vec<Sample>, f64)> {
    let [low, high] = [0.005, 0.995].map(|end| quantile(record.values(), end));
    let depth = |it: &Sample, end: f64| (it.value - end).abs() / (high - low);
    let is_limit = |&end: &f64| {
        let stays = record.chunk_by(|a, b| (depth(a, end) < 0.02) == (depth(b, end) < 0.02));
        let stays =
            Vec::from_iter(stays.filter(|it| depth(&it[0], end) < 0.02).map(|it| it.len() as f64));
        // A rest at one end is one long stay, and a motion that dies there has ever longer ones.
        let (usual, count) = (quantile(stays.clone(), 0.5), stays.len() as f64);
        let inside =
            || record.iter().filter(|it| (0.02..0.12).contains(&depth(it, end))).count() as f64;
        count.min(usual) >= 3.0
            && quantile(stays, 0.75) < 3.0 * usual
            && (0.5 * count..usual * count / 1.5).contains(&inside())
    };
    let limits = Vec::from_iter([low, high].into_iter().filter(is_limit));
    let limit = *limits.first()?;
    let within = record.iter().filter(|it| limits.iter().all(|&end| depth(it, end) >= 0.02));
    let within = Vec::from_iter(within.copied());
    (within.len() > (record.len() / 4).max(super::MIN_ROWS)).then_some((within, limit))
}
