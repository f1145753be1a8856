//! The spectrum of Lyapunov exponents.

use huygens::internal::dop853::{Driver, Rate, Step};
use huygens_model::Machine;

use super::tangents::{self, READINGS, Tally};
use crate::model::motion::diverged;
use crate::model::{Moment, Pace};
use crate::{Error, Scene, run, stop};

/// How many stretches of the run are compared, to see how well they agree.
const BLOCKS: usize = 16;

/// How fast nearby motions part or close up: an exponent in 1/s for each state variable.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Spectrum {
    /// In 1/s, largest first.
    exponents: Vec<f64>,
    /// Each one's standard error.
    uncertainties: Vec<f64>,
    /// The estimates on the way: rows of the time, then each exponent.
    convergence: Vec<Vec<f64>>,
}

impl Spectrum {
    /// Measures them over the scene's duration, less the first tenth. `progress` is told the
    /// fraction that is done.
    pub fn measure(scene: &Scene, mut progress: impl FnMut(f64)) -> Result<Self, Error> {
        scene.model().mechanics("exponents")?;
        scene.adaptive("spectrum")?;
        check_duration(scene.duration())?;
        run::probe(scene.start(Pace::for_run(scene.duration()))?, scene.duration())?;
        measure(scene, &mut progress)
    }

    /// The exponents, largest first.
    pub fn exponents(&self) -> &[f64] {
        &self.exponents
    }

    /// Each exponent's standard error, from the scatter among 16 stretches of the run.
    pub fn uncertainties(&self) -> &[f64] {
        &self.uncertainties
    }

    /// The estimates on the way: rows of the time, then each exponent.
    pub fn convergence(&self) -> &[Vec<f64>] {
        &self.convergence
    }
}

pub(crate) fn check_duration(duration: f64) -> Result<(), Error> {
    if duration >= 1e-100 {
        return Ok(());
    }
    Err(Error::input("an exponent needs a duration above 0")
        .with_help("give it hundreds of swings"))
}

fn measure(scene: &Scene, progress: &mut dyn FnMut(f64)) -> Result<Spectrum, Error> {
    let (duration, tolerance) = (scene.duration(), scene.integrator().tolerance().unwrap_or(1e-12));
    let (start, parameters) = (Moment::start(scene.settings.clone()), scene.settings.parameters());
    let (flow, size) = (scene.settings.mechanics().flow(parameters), start.state.len());
    let tape = flow.dynamics.rate_with_tangent();
    let (mut equation, state) =
        (Machine::new(&tape, 0.0, parameters), tangents::frame(&start.state, size));
    let mut driver = Driver::new(0.0, state.clone(), state);
    driver.size = flow.least_size(&start, tolerance);
    let (mut step, accuracy) = (Step::new(&driver), tangents::accuracy(&flow, tolerance, duration));
    let (mut pace, mut growth) =
        (Pace::for_run(duration).for_cost(size * tape.cost()), vec![0.0; size]);
    let (mut tally, mut readings) = (Tally::new(size), Vec::new());
    while driver.t < duration {
        stop::check()?;
        equation.rate(driver.t, &driver.state, &mut driver.rate);
        while driver.attempt(&mut equation, &accuracy, duration, &mut step) == 0.0 {}
        tangents::orthonormalise(&mut driver.state[size..], &mut growth);
        if !growth.iter().all(|growth| growth.is_normal()) {
            return Err(diverged(step.start));
        }
        pace.count(step.end, step.end - step.start)?;
        tally.add([step.start, step.end], &growth, duration);
        let part = |t: f64| (t / duration * READINGS as f64).floor();
        if part(step.end) > part(step.start) {
            progress(step.end / duration);
            readings.extend((tally.time > 0.0).then(|| (step.end, tally.clone())));
        }
    }
    Ok(summarise(&readings, &tally))
}

fn summarise(readings: &[(f64, Tally)], whole: &Tally) -> Spectrum {
    let mut order: Vec<usize> = (0..whole.logarithms.len()).collect();
    order.sort_by(|&a, &b| whole.exponent(b).total_cmp(&whole.exponent(a)));

    let empty = Tally::new(order.len());
    let edge = |block: usize| match block * readings.len() / BLOCKS {
        0 => &empty,
        count => &readings[count - 1].1,
    };
    let uncertainty = |&k: &usize| {
        let squares = (0..BLOCKS).map(|block| {
            let (from, to) = (edge(block), edge(block + 1));
            let excess =
                to.logarithms[k] - from.logarithms[k] - whole.exponent(k) * (to.time - from.time);
            excess * excess
        });
        (squares.sum::<f64>() * BLOCKS as f64 / (BLOCKS - 1) as f64).sqrt() / whole.time
    };
    let row = |(t, tally): &(f64, Tally)| {
        [*t].into_iter().chain(order.iter().map(|&k| tally.exponent(k))).collect()
    };
    Spectrum {
        exponents: order.iter().map(|&k| whole.exponent(k)).collect(),
        uncertainties: order.iter().map(uncertainty).collect(),
        convergence: readings.iter().map(row).collect(),
    }
}
