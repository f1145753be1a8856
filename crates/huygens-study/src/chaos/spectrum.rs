//! The spectrum of Lyapunov exponents.

use super::tangents::{self, Frame, Tally};
use crate::model::motion::brief;
use crate::model::{Moment, Pace, Path};
use crate::{Error, Scene};

/// How many stretches of the run are compared, to see how well they agree.
const BLOCKS: usize = 16;

/// How fast nearby motions part or close up: an exponent in 1/s for each part of the state
/// that the constraints leave free. It is −∞ for a difference that sticking or an impact wipes out.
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
        check_duration(scene.duration())?;
        scene.start(Pace::for_run(scene.duration()))?;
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
    let (start, integrator, duration) =
        (Moment::start(scene.settings.clone()), scene.adaptive("spectrum")?, scene.duration());
    let parameters = scene.settings.parameters();
    let count =
        scene.settings.mechanics().flow(parameters).system.freedom(&start.state, parameters)?;
    if count == 0 {
        return Err(Error::input("the constraints leave nothing free, so there are no exponents")
            .with_help("take one out"));
    }
    let sizes = tangents::sizes(start.clone(), integrator)?;
    let mut path =
        Path::with(start, integrator, Pace::for_run(duration), |it| Frame::options(it, count))?;
    let (mut frame, mut readings) = (Frame::new(&mut path, &sizes, count, duration), Vec::new());
    frame.is_hurried = false;
    loop {
        // What fails at once could never have been finished.
        let is_early = path.span()[0] < 0.001 * duration;
        path.step().map_err(|error| if is_early { error.blame_input() } else { error })?;
        let reading = frame.reading;
        let is_over = frame.follow(&mut path);
        if frame.tally.logarithms.iter().any(|it| it.is_nan()) {
            return Err(Error::failure(format!(
                "by t = {} s, nearby motions part at no finite rate",
                brief(path.span()[1])
            ))
            .with_help("look for a point where a force has no slope, or start a little off it"));
        }
        if frame.reading > reading {
            progress(path.span()[1] / duration);
            readings
                .extend((frame.tally.time > 0.0).then(|| (path.span()[1], frame.tally.clone())));
        }
        if is_over {
            return Ok(summarise(&readings, &frame.tally));
        }
    }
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
        let error =
            (squares.sum::<f64>() * BLOCKS as f64 / (BLOCKS - 1) as f64).sqrt() / whole.time;
        if whole.exponent(k).is_finite() { error } else { 0.0 }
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
