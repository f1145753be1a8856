//! A bob that was tracked as x and y, wherever the origin is and whichever way y points.

use huygens_table::{Column, DEGREE};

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
