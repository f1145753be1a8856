//! The square of a period as a straight line, fitted to the periods themselves.

use std::f64::consts::TAU;

use huygens::internal::Simple;

use crate::solver::{Normal, student};

/// The most groups that are left out in turn.
const GROUPS: usize = 50;

#[derive(Clone, Copy)]
pub struct Timing {
    /// What was varied, and the period.
    pub x: f64,
    pub period: f64,
    /// What the square of the period is multiplied by, for the width of the swing.
    pub slowing: f64,
    /// The period's error is less by this factor.
    pub swings: f64,
}

/// For a swing to this angle.
pub fn slowing(amplitude: f64) -> f64 {
    let ratio = Simple { gravity: 1.0, length: 1.0 }.exact_period(amplitude.abs()) / TAU;
    ratio * ratio
}

/// period² = slowing·(intercept + slope·x).
pub struct Line {
    /// The intercept and the slope.
    pub terms: [f64; 2],
    /// The sum of the squares of the timings' residuals.
    pub cost: f64,
    /// The covariance of the terms if the errors are independent and alike, and if not.
    covariances: [[[f64; 2]; 2]; 2],
}

impl Line {
    /// With the terms that are `free`, and the other at zero. The timings are in order of x.
    pub fn fit(timings: &[Timing], free: [bool; 2]) -> Self {
        // An error in the period is 2·period times as large in its square.
        let normal = |timings: &mut dyn Iterator<Item = &Timing>| {
            let mut normal = Normal::dense(2);
            for it in timings {
                let weight = 0.5 * it.swings * it.slowing / it.period;
                let slopes = [weight * f64::from(free[0]), weight * it.x * f64::from(free[1])];
                normal.add(&slopes, 0.5 * it.swings * it.period);
            }
            normal
        };
        let whole = normal(&mut timings.iter());
        let (best, factor) = (whole.best(), whole.factor(|_| 0.0));
        let mut line =
            Self { terms: [best[0], best[1]], cost: 0.0, covariances: Default::default() };
        let residuals = timings.iter().map(|it| it.swings * (it.period - line.period(it)));
        line.cost = residuals.map(|it| it * it).sum();

        let count = free.iter().filter(|&&it| it).count();
        let freedom = timings.len().saturating_sub(count).max(1);
        let variance = line.cost / freedom as f64 * student(freedom) * student(freedom);
        line.covariances[0] = [0, 1].map(|i| [0, 1].map(|j| variance * factor.inverse(i)[j]));
        // Repeats at one length share its error, so they are left out together (Tukey's jackknife).
        let places: Vec<&[Timing]> = timings.chunk_by(|a, b| a.x == b.x).collect();
        let groups = places.len().min(GROUPS);
        let freedom = groups.saturating_sub(count);
        for group in (0..groups).filter(|_| freedom > 0) {
            let rest = places.iter().enumerate().filter(|it| it.0 % groups != group);
            let without = normal(&mut rest.flat_map(|it| *it.1)).best();
            let share = (groups - 1) as f64 / groups as f64 * student(freedom);
            for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                line.covariances[1][i][j] +=
                    share * (without[i] - best[i]) * (without[j] - best[j]);
            }
        }
        line
    }

    pub fn period(&self, timing: &Timing) -> f64 {
        (timing.slowing * (self.terms[0] + self.terms[1] * timing.x)).max(0.0).sqrt()
    }

    /// The standard error of a quantity with these slopes along the terms.
    pub fn error(&self, [a, b]: [f64; 2]) -> f64 {
        let along = |[first, second]: [[f64; 2]; 2]| {
            a * a * first[0] + 2.0 * a * b * first[1] + b * b * second[1]
        };
        self.covariances.map(along).into_iter().fold(0.0, f64::max).sqrt()
    }
}
