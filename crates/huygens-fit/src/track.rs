//! A bob that was tracked as x and y, wherever the origin is and whichever way y points.

use huygens_table::{Column, DEGREE, Table};

use crate::solver::Normal;
use crate::statistics::{mean, variance};

/// The circle that a track lies on.
#[derive(Clone, Copy)]
pub struct Arc {
    pivot: [f64; 2],
    /// 1 if y points up, and −1 if down.
    up: f64,
}

fn points<const N: usize>(columns: [&Column; N]) -> Vec<[f64; N]> {
    let rows =
        (0..columns[0].values.len()).map(|row| columns.map(|it| it.values.get(row).copied()));
    let rows = rows.map(|row| row.map(|value| value.unwrap_or(f64::NAN)));
    rows.filter(|row| row.iter().all(|value| !value.is_nan())).collect()
}

impl Arc {
    /// `None` unless a circle follows the track far better than a line does.
    pub fn through(x: &Column, y: &Column) -> Option<Self> {
        let points = points([x, y]);
        let middle = [0, 1].map(|axis| mean(&Vec::from_iter(points.iter().map(|it| it[axis]))));
        // A circle is y = a + b·x + c·(x² + y²). With y as the unknown, noise hardly bends a flat
        // arc.
        let [line, circle] = [2, 3].map(|terms| {
            let mut normal = Normal::dense(terms);
            for [x, y] in points.iter().map(|it| [it[0] - middle[0], it[1] - middle[1]]) {
                normal.add(&[1.0, x, x * x + y * y][..terms], y);
            }
            let best = normal.best();
            (normal.cost - normal.gain(&best), best)
        });
        let (b, c) = (circle.1[1], circle.1[2]);
        let pivot = [middle[0] - 0.5 * b / c, middle[1] + 0.5 / c];
        let is_arc = circle.0 < 0.5 * line.0 && pivot.iter().all(|it| it.is_finite());
        is_arc.then_some(Self { pivot, up: c.signum() })
    }

    /// From straight down.
    pub fn angle(self, [x, y]: [f64; 2]) -> f64 {
        libm::atan2(x - self.pivot[0], (self.pivot[1] - y) * self.up)
    }
}

/// Whether a column is only the bearing of the track from the origin, which is off the pivot.
pub fn is_about_origin(angle: &Column, [x, y]: [&Column; 2], arc: Arc) -> bool {
    let points = points([x, y, angle]);
    let size =
        |of: &dyn Fn([f64; 3]) -> f64| variance(&Vec::from_iter(points.iter().map(|&it| of(it))));
    let is_bearing = [1.0, -1.0, DEGREE, -DEGREE].into_iter().any(|unit| {
        let turn = |[x, y, angle]: [f64; 3]| libm::atan2(y, x) - unit * angle;
        let off = |point| libm::sin(0.5 * (turn(point) - turn(points[0]))).abs();
        size(&off) < 1e-4 * size(&|[x, y, _]| arc.angle([x, y]))
    });
    let radius = |[x, y, _]: [f64; 3]| libm::hypot(x - arc.pivot[0], y - arc.pivot[1]);
    is_bearing && libm::hypot(arc.pivot[0], arc.pivot[1]) > 0.01 * radius(points[0])
}

/// The table with the angle of each of a chain's `arms` added, if it has just the points at their
/// ends, and perhaps the pivot first. Either axis may be the upright one.
pub fn chain(table: &Table, arms: &[&str]) -> Option<Table> {
    let sheet = table.columns[0].sheet;
    let clocks = table.clocks(sheet, None);
    let places = table.sheets().next()?.iter().filter(|it| !clocks.contains(it) && !it.is_count());
    let places = Vec::from_iter(places);
    let track = |it: &[&Column]| {
        Vec::from_iter(it[0].values.iter().zip(&it[1].values).map(|(&x, &y)| [x, y]))
    };
    let mut tracks = Vec::from_iter(places.chunks_exact(2).map(track));
    if arms.is_empty()
        || places.len() % 2 == 1
        || !(arms.len()..=arms.len() + 1).contains(&tracks.len())
    {
        return None;
    }
    if tracks.len() == arms.len() {
        tracks.insert(0, vec![Arc::through(places[0], places[1])?.pivot; tracks[0].len()]);
    }
    let (mut table, mut down) = (table.clone(), None);
    for (ends, name) in tracks.windows(2).zip(arms) {
        let arm =
            Vec::from_iter(ends[0].iter().zip(&ends[1]).map(|(a, b)| [b[0] - a[0], b[1] - a[1]]));
        let all =
            |of: fn(&[f64; 2]) -> f64| Vec::from_iter(arm.iter().map(of).filter(|it| !it.is_nan()));
        let lengths = all(|it| libm::hypot(it[0], it[1]));
        let is_rigid = variance(&lengths).sqrt() < 0.05 * mean(&lengths);
        if !is_rigid {
            return None;
        }
        let [x, y] = [all(|it| it[0]), all(|it| it[1])].map(|it| mean(&it));
        let [c, s] = *down.get_or_insert(if x.abs() > y.abs() {
            [x.signum(), 0.0]
        } else {
            [0.0, y.signum()]
        });
        let angles = arm.iter().map(|[x, y]| libm::atan2(c * y - s * x, c * x + s * y));
        table = table.with(sheet, &format!("{name} (rad)"), angles.collect());
    }
    Some(table)
}
