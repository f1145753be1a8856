//! Moving a body by hand.

use super::{NUDGE, Point, Sketch, handled, nudged};
use crate::drawing::distance;
use crate::model::{Moment, State, forcing};

/// Moves a body to `point` by the least change of the coordinates (damped least squares, as in
/// inverse kinematics), and gives it `velocity` likewise.
///
/// A model's constraints and limits are kept, and there "least" is in the kinetic metric.
pub fn drag(now: &Moment, handle: usize, point: Point, velocity: Point) -> State {
    let (settings, sketch) = (&now.settings, Sketch::of(&now.settings));
    let pose = sketch.pose(now, now.t, &now.coordinates);
    let (n, free) = (pose.written.coordinates.len(), handled(pose.written).end);
    // A drag makes a new start: at rest, at t = 0, and with the variables as they began.
    let (start, mut given) = (Moment::start(settings.clone()).coordinates, now.coordinates.clone());
    given[free.max(2 * n)..].copy_from_slice(&start[free.max(2 * n)..]);
    given[free.clamp(n, 2 * n)..2 * n].fill(0.0);
    let seat = |coordinates: &[f64]| forcing::seat(settings, coordinates);
    let mut coordinates = seat(&given).unwrap_or(start);
    let mut handles = pose.movers().into_iter().filter(|it| it.1 > 0.0);
    let Some((body, _)) = handles.nth(handle) else { return coordinates };
    let place = |coordinates: &[f64]| sketch.pose(now, 0.0, coordinates).place(body);
    let is_restrained = free == n && forcing::is_restrained(settings);
    let least_change = |from: &[f64], [x, y]: Point, damping: f64| -> State {
        let (here, there) =
            (place(from), Vec::from_iter((0..free).map(|it| place(&nudged(from, it)))));
        let slopes: [State; 2] =
            [0, 1].map(|axis| there.iter().map(|it| (it[axis] - here[axis]) / NUDGE).collect());
        let ways = slopes.each_ref().map(|slopes| {
            let way = is_restrained.then(|| forcing::allowed_response(settings, from, slopes));
            way.flatten().unwrap_or_else(|| slopes.clone())
        });
        let sum =
            |i: usize, j: usize| slopes[i].iter().zip(&ways[j]).map(|(a, b)| a * b).sum::<f64>();
        let damping = damping * (sum(0, 0) + sum(1, 1)) + 1e-100;
        let (a, b, d) = (sum(0, 0) + damping, sum(0, 1), sum(1, 1) + damping);
        let pull = [d * x - b * y, a * y - b * x].map(|it| it / (a * d - b * b));
        (0..free).map(|it| ways[0][it] * pull[0] + ways[1][it] * pull[1]).collect()
    };
    let mut damping = 1.0;
    for _ in 0..60 {
        let (here, mut trial) = (place(&coordinates), coordinates.clone());
        let change = least_change(&coordinates, [point[0] - here[0], point[1] - here[1]], damping);
        trial.iter_mut().zip(change).for_each(|(value, change)| *value += change);
        match seat(&trial).map(|it| (place(&it), it)) {
            Some((there, _)) if distance(there, here) < 1e-12 * sketch.size => break,
            Some((there, trial)) if distance(there, point) < distance(here, point) => {
                (coordinates, damping) = (trial, (0.5 * damping).max(1e-6));
            }
            _ => damping *= 4.0,
        }
    }
    let mut thrown = coordinates.clone();
    if free == n {
        thrown[n..2 * n].copy_from_slice(&least_change(&coordinates, velocity, 1e-4));
    }
    seat(&thrown).unwrap_or(coordinates)
}
