//! A record's swings, timed with no model: from one crossing of the middle to the next but one.

use huygens_table::Column;

use crate::record::{Record, Sample};
use crate::statistics::{amplitude, quantile};

/// A whole swing. One begins at each half swing.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub from: f64,
    pub period: f64,
    /// From side to side.
    pub width: f64,
}

/// Those that last about as long as a neighbour, which a hand's movements and noise do not.
pub fn cycles(record: &[Sample]) -> Vec<Cycle> {
    let size = amplitude(&record.values());
    let turns = record.turning_points([0.03 * size, 0.8 * size]);
    let crossing = |ends: &[usize]| {
        let (first, last) = (record[ends[0]].value, record[ends[1]].value);
        let beyond = |it: &Sample| (it.value - 0.5 * (first + last)) / (last - first);
        let pair = record[ends[0]..=ends[1]].windows(2).find(|it| beyond(&it[1]) >= 0.0)?;
        let share = beyond(&pair[0]) / (beyond(&pair[0]) - beyond(&pair[1]));
        Some((pair[0].time + share * (pair[1].time - pair[0].time), (last - first).abs(), ends[0]))
    };
    let crossings: Vec<_> = turns.windows(2).filter_map(crossing).collect();
    let all = crossings.windows(3).filter(|it| it[2].2 >= it[0].2 + 4);
    let all = Vec::from_iter(all.map(|it| Cycle {
        from: it[0].0,
        period: it[2].0 - it[0].0,
        width: it[1].1,
    }));
    let runs = all.chunk_by(|a, b| (a.period - b.period).abs() < 0.2 * a.period);
    runs.filter(|run| run.len() > 2).flatten().copied().collect()
}

pub fn median_period<'a>(cycles: impl IntoIterator<Item = &'a Cycle>) -> f64 {
    quantile(cycles.into_iter().map(|it| it.period).collect(), 0.5)
}

/// What most of a record's swings are like.
#[derive(Clone, Copy)]
pub struct Rhythm {
    pub period: f64,
    pub width: f64,
    /// Whether there are many, and the last are as wide as the first.
    pub is_steady: bool,
}

impl Rhythm {
    /// With a column's rows for its time.
    pub fn of_rows(column: &Column) -> Option<Self> {
        let sample = |(value, row): (f64, u32)| Sample { time: f64::from(row), value, signal: 0 };
        Self::of(&Vec::from_iter(column.numbers().zip(0..).map(sample)))
    }

    pub fn of(record: &[Sample]) -> Option<Self> {
        let mut cycles = cycles(record);
        let (period, count) = (median_period(&cycles), cycles.len());
        cycles.retain(|it| (it.period - period).abs() < 0.15 * period);
        let width = |part: &[Cycle]| quantile(part.iter().map(|it| it.width).collect(), 0.5);
        let (early, late) = cycles.split_at(cycles.len() / 2);
        let is_steady = early.len() >= 8 && (width(late) / width(early) - 1.0).abs() < 0.01;
        (2 * cycles.len() > count).then(|| Self { period, width: width(&cycles), is_steady })
    }
}
