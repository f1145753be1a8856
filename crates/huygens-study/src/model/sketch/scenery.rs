//! What lies about a motion: the space that it needs, and the floors and walls that its limits make.

use huygens_model::Id;
use huygens_model::integrate::Options;

use super::{Point, Pose, Sketch};
use crate::Integrator;
use crate::drawing::{Drawing, Line, Role};
use crate::model::{Moment, Pace, Path};

pub struct Scenery {
    view: [f64; 4],
    walls: Vec<Wall>,
}

/// A limit that keeps one body to one side of a straight line, which may move but does not turn.
struct Wall {
    function: Id,
    body: usize,
    /// The function's gradient in the body's place.
    normal: Point,
}

impl Scenery {
    /// Finds it by a short, rough run from `now`.
    pub fn foresee(now: &Moment) -> Self {
        let (sketch, until) = (Sketch::of(&now.settings), now.t + now.settings.model.duration());
        let pose = sketch.pose(now, now.t, &now.state);
        let (first, walls) = (pose.bounds(), Wall::all(now, &pose));
        let reach = first.iter().fold(sketch.size, |reach, edge| reach.max(edge.abs()));
        let mut seen = Drawing { view: first, ..Drawing::default() };
        let mut see = |t: f64, state: &[f64]| {
            let pose = sketch.pose(now, t, state);
            let is_near = |bounds: [f64; 4], reaches: f64| {
                bounds.iter().zip(first).all(|(a, b)| (a - b).abs() <= reaches * reach)
            };
            let (bounds, feet) =
                (pose.bounds(), walls.iter().map(|it| it.foot(now, &pose, t, state)));
            // Room for what flies off would leave nothing to see of its start.
            is_near(bounds, 100.0).then(|| {
                seen.widen(bounds);
                let feet = feet.map(|[x, y]| [x, y, x, y]);
                feet.filter(|&it| is_near(it, 3.0)).for_each(|it| seen.widen(it));
            })
        };
        let mut run = || -> Option<()> {
            let (rough, pace) = (
                Integrator::new("adaptive", None, Some(1e-5)).ok()?,
                Pace::per_second(f64::INFINITY),
            );
            let lenient = |it| Options { is_lenient: true, ..it };
            let mut path = Path::with(now.clone(), rough, pace, lenient).ok()?;
            for _ in 0..300 {
                let [start, end] =
                    path.step().ok().map(|()| path.span()).filter(|it| it[0] < until)?;
                for share in (1..=8).map(|it| f64::from(it) / 8.0) {
                    let t = start + share * (end.min(until) - start);
                    see(t, &path.at(t))?;
                }
            }
            None
        };
        run();
        Self { view: seen.view, walls }
    }

    /// Widens a drawing of `now`, and puts the walls behind it.
    pub fn surround(&self, now: &Moment, drawing: &mut Drawing) {
        drawing.widen(self.view);
        let [left, bottom, right, top] = self.view;
        let (centre, [width, height]) =
            ([left.midpoint(right), bottom.midpoint(top)], [right - left, top - bottom]);
        let lines = self.walls.iter().map(|wall| {
            let pose = Sketch::of(&now.settings).pose(now, now.t, &now.coordinates);
            let ([x, y], [up, across]) =
                (wall.foot(now, &pose, now.t, &now.coordinates), wall.unit());
            let along = [across, -up];
            let middle = (centre[0] - x) * along[0] + (centre[1] - y) * along[1];
            let half =
                0.55 * (width * across.abs() + height * up.abs()).max(0.6 * width.max(height));
            let ends = [middle - half, middle + half].map(|s| [x + s * along[0], y + s * along[1]]);
            Line { role: Role::Support, points: ends.into() }
        });
        drawing.lines.splice(0..0, lines);
    }
}

impl Wall {
    /// The limits that change in proportion to one body's place, as the coordinates are stirred.
    fn all(now: &Moment, pose: &Pose) -> Vec<Self> {
        let (written, n) = (pose.written, pose.written.coordinates.len());
        let limits = written.surfaces().iter();
        let limits = limits.filter(|it| matches!(it.role, huygens_model::Role::Limit { .. }));
        let functions: Vec<Id> = limits.map(|it| it.function).collect();
        if functions.is_empty() || pose.sketch.eye.is_some() {
            return Vec::new();
        }
        let probe = |k: usize| {
            let mut state = now.coordinates.clone();
            for (i, coordinate) in written.coordinates.iter().enumerate() {
                let [low, high] = coordinate.position.range;
                state[i] += 0.1 * (high - low) * libm::sin((k * (k + n + i * i + i)) as f64);
            }
            let values = written.evaluate(&functions, now.settings.parameters(), now.t, &state);
            (values, pose.sketch.pose(now, now.t, &state))
        };
        let probes: Vec<_> = (0..8).map(probe).collect();
        let fit = |limit: usize, body: usize| {
            let [first, rows @ ..] = &probes
                .iter()
                .map(|(values, pose)| {
                    let [x, y] = pose.place(body);
                    [x, y, values[limit]]
                })
                .collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let sum = |i: usize, j: usize| -> f64 {
                rows.iter().map(|it| (it[i] - first[i]) * (it[j] - first[j])).sum()
            };
            // Least squares. The damping puts a wall square across the path of a body that has one.
            let damping = 1e-9 * (sum(0, 0) + sum(1, 1));
            let ([a, b, d], [p, q]) =
                ([sum(0, 0) + damping, sum(0, 1), sum(1, 1) + damping], [sum(0, 2), sum(1, 2)]);
            let normal = [d * p - b * q, a * q - b * p].map(|it| it / (a * d - b * b));
            let misfit = sum(2, 2) - normal[0] * p - normal[1] * q;
            (misfit.abs() < 1e-6 * sum(2, 2)).then_some(Self {
                function: functions[limit],
                body,
                normal,
            })
        };
        let wall = |limit| (0..written.bodies.len()).find_map(|body| fit(limit, body));
        (0..functions.len()).filter_map(wall).collect()
    }

    fn unit(&self) -> Point {
        self.normal.map(|it| it / libm::hypot(self.normal[0], self.normal[1]))
    }

    /// Its point that is nearest to the body, whose rim it touches when the limit is reached.
    fn foot(&self, now: &Moment, pose: &Pose, t: f64, state: &[f64]) -> Point {
        let value = pose.written.evaluate(&[self.function], now.settings.parameters(), t, state)[0];
        let gap = value / libm::hypot(self.normal[0], self.normal[1]);
        let (place, reach) = (pose.place(self.body), gap + pose.radius(self.body).unwrap_or(0.0));
        [0, 1].map(|axis| place[axis] - reach * self.unit()[axis])
    }
}
