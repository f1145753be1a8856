//! The spectrum of Lyapunov exponents.

use huygens::internal::dop853::FIRST_STEP;

use super::tangents::{READINGS, Stride, Tally, frame};
use crate::dual::Dual;
use crate::motion::{Pace, diverged};
use crate::smooth::{Moment, Smooth};
use crate::{Error, Scene, run};

/// How many stretches of the run are compared, to see how well they agree.
const BLOCKS: usize = 16;

/// How fast nearby motions part or close up: an exponent in 1/s for each state variable.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Spectrum {
    exponents: Vec<f64>,
    uncertainties: Vec<f64>,
    convergence: Vec<Vec<f64>>,
}

impl Spectrum {
    /// Measures them over the scene's duration, less the first tenth. `progress` is told the
    /// fraction that is done.
    pub fn measure(scene: &Scene, mut progress: impl FnMut(f64)) -> Result<Self, Error> {
        let analysis = scene.system().analysis("exponents")?;
        scene.adaptive("spectrum")?;
        check_duration(scene.duration())?;
        run::probe(scene.start(Pace::for_run(scene.duration()))?, scene.duration())?;
        analysis.spectrum(scene, &mut progress)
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

pub(crate) fn measure<S: Smooth<D>, const D: usize>(
    scene: &Scene,
    progress: &mut dyn FnMut(f64),
) -> Result<Spectrum, Error> {
    let (duration, tolerance) = (scene.duration(), scene.integrator().tolerance().unwrap_or(1e-12));
    let equation = S::equation(&scene.settings.map(Dual::<f64, D>::fixed));
    let mut state = frame(Moment::<S, D>::start(&scene.settings).state);
    let (mut pace, mut tally, mut readings) =
        (Pace::for_run(duration), Tally::<D>::EMPTY, Vec::new());
    let [mut t, mut h, mut size] = [0.0, FIRST_STEP, 0.0];
    while t < duration {
        let stride = Stride::attempt(&equation, [t, h, size], state, tolerance, duration);
        h = stride.next_step;
        if !stride.is_accepted(|&value| value) {
            continue;
        }
        if !stride.growth.iter().all(|growth| growth.is_normal()) {
            return Err(diverged(t));
        }
        pace.count(stride.end, stride.end - t)?;
        tally.add([t, stride.end], stride.growth, duration);
        let part = |t: f64| (t / duration * READINGS as f64).floor();
        if part(stride.end) > part(t) {
            progress(stride.end / duration);
            readings.extend((tally.time > 0.0).then_some((stride.end, tally)));
        }
        (t, size, state) = (stride.end, stride.size, stride.state);
    }
    Ok(summarise(&readings, tally))
}

fn summarise<const D: usize>(readings: &[(f64, Tally<D>)], whole: Tally<D>) -> Spectrum {
    let exponents = whole.exponents();
    let mut order: [usize; D] = std::array::from_fn(|k| k);
    order.sort_by(|&a, &b| exponents[b].total_cmp(&exponents[a]));

    let edge = |block: usize| match block * readings.len() / BLOCKS {
        0 => Tally::EMPTY,
        count => readings[count - 1].1,
    };
    let uncertainty = |k: usize| {
        let squares = (0..BLOCKS).map(|block| {
            let (from, to) = (edge(block), edge(block + 1));
            let excess =
                to.logarithms[k] - from.logarithms[k] - exponents[k] * (to.time - from.time);
            excess * excess
        });
        (squares.sum::<f64>() * BLOCKS as f64 / (BLOCKS - 1) as f64).sqrt() / whole.time
    };
    let row = |&(t, tally): &(f64, Tally<D>)| {
        [t].into_iter().chain(order.map(|k| tally.exponents()[k])).collect()
    };
    Spectrum {
        exponents: order.map(|k| exponents[k]).to_vec(),
        uncertainties: order.map(uncertainty).to_vec(),
        convergence: readings.iter().map(row).collect(),
    }
}
