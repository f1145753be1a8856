//! Following small differences between starts, by the tangent equations.
//!
//! Every so often the tangents are made orthonormal again, and what that takes out is their growth
//! (Benettin, Galgani, Giorgilli and Strelcyn, *Meccanica* 15, 1980).

use huygens_model::integrate::{Options, dot};
use smallvec::SmallVec;

use crate::balancing::balanced;
use crate::model::{Moment, Pace, Path};
use crate::{Error, Integrator};

/// How many readings are taken in a run, and how many of those are left out while the motion and
/// the tangents settle.
const READINGS: usize = 400;
const TRANSIENT: usize = READINGS / 10;

/// Exponents converge far too slowly to gain from tangents more accurate than this.
const TANGENT_TOLERANCE: f64 = 1e-9;

/// A tangent with less than this share of its length off the others has been crushed onto them, as
/// by sticking, and what is left is error.
const CRUSHED: f64 = 1e-11;

/// Steps for which one tangent is left alone. It cannot overflow in so few.
const LONE_INTERVAL: u64 = 64;

/// How large each part of a tangent counts as, from how the parts act on each other in the first
/// steps. So the exponents do not depend on the model's units.
pub fn sizes(start: Moment, integrator: Integrator) -> Result<Vec<f64>, Error> {
    let n = start.state.len();
    let mut path = Path::with(start, integrator, Pace::for_run(0.0), |it| Frame::options(it, n))?;
    let (steps, mut effects) = (path.integrator(), vec![0.0; n * n]);
    while steps.steps() < 16 {
        (0..n).for_each(|j| steps.set_tangent(j, (0..n).map(|i| f64::from(i == j))));
        let before = steps.steps();
        if !(0..1000).map_while(|_| steps.step().ok().map(|()| steps.steps())).any(|it| it > before)
        {
            break;
        }
        steps.arrive();
        let changes = (0..n).flat_map(|j| steps.tangent(j));
        effects
            .iter_mut()
            .zip(changes)
            .filter(|it| it.1.is_finite())
            .for_each(|(sum, it)| *sum += it.abs());
    }
    Ok(balanced(vec![1.0; n], |i, j| effects[j * n + i]))
}

/// A path's tangents, and how they have grown.
pub struct Frame {
    sizes: SmallVec<[f64; 8]>,
    /// Each in turn, with its parts over their sizes.
    tangents: SmallVec<[f64; 8]>,
    /// The growth of each since the last reading, while that is not extreme.
    growths: SmallVec<[f64; 8]>,
    duration: f64,
    /// Whether only the last reading is wanted.
    pub is_hurried: bool,
    /// The number of the reading that it is heading for.
    pub reading: usize,
    pub tally: Tally,
}

impl Frame {
    pub fn options(options: Options, tangents: usize) -> Options {
        Options { tangents, tangent_tolerance: TANGENT_TOLERANCE, ..options }
    }

    /// Sets out the tangents of a path that has yet to move.
    pub fn new(path: &mut Path, sizes: &[f64], count: usize, duration: f64) -> Self {
        let (tangents, growths) =
            (SmallVec::from_elem(0.0, count * sizes.len()), SmallVec::from_elem(1.0, count));
        let mut frame = Self {
            sizes: sizes.into(),
            tangents,
            growths,
            duration,
            is_hurried: true,
            reading: TRANSIENT,
            tally: Tally::new(count),
        };
        frame.orthonormalise(path);
        path.integrator().halt_at(frame.time(TRANSIENT));
        frame
    }

    fn time(&self, reading: usize) -> f64 {
        self.duration * (reading as f64 / READINGS as f64)
    }

    /// Takes in the path's latest step, and says whether the run is over.
    pub fn follow(&mut self, path: &mut Path) -> bool {
        let ([start, end], is_lone) = (path.span(), self.growths.len() == 1);
        let is_reading = end >= self.time(self.reading);
        if is_reading
            || (end > start
                && (!is_lone || path.integrator().steps().is_multiple_of(LONE_INTERVAL)))
        {
            path.integrator().arrive();
            self.orthonormalise(path);
        }
        for (sum, growth) in self.tally.logarithms.iter_mut().zip(&mut self.growths) {
            if is_reading || !(1e-30..1e30).contains(growth) {
                *sum += libm::log(std::mem::replace(growth, 1.0));
            }
        }
        if is_reading {
            if self.reading == TRANSIENT {
                self.tally.logarithms.fill(0.0);
            }
            self.tally.time = self.time(self.reading) - self.time(TRANSIENT);
            self.reading +=
                if self.reading == TRANSIENT && self.is_hurried { READINGS - TRANSIENT } else { 1 };
            path.integrator().halt_at(self.time(self.reading));
        }
        self.reading > READINGS
    }

    /// Modified Gram–Schmidt. A tangent that has been crushed begins again in a new direction.
    fn orthonormalise(&mut self, path: &mut Path) {
        let (steps, n) = (path.integrator(), self.sizes.len());
        for k in 0..self.growths.len() {
            for is_new in [false, true] {
                if is_new {
                    // Oblique, so that no symmetry can hold it off the fastest direction.
                    let part = |i: usize| {
                        libm::cos(0.3 + (1.0 + k as f64) * (0.7 + i as f64 * 2.4) + (i * i) as f64)
                    };
                    steps.set_tangent(k, (0..n).map(|i| part(i) * self.sizes[i]));
                    steps.project_tangent(k);
                }
                let (done, tangent) = self.tangents[..(k + 1) * n].split_at_mut(k * n);
                for ((part, value), size) in
                    tangent.iter_mut().zip(steps.tangent(k)).zip(&self.sizes)
                {
                    *part = value / size;
                }
                let whole = dot(tangent, tangent);
                for earlier in done.chunks_exact(n) {
                    let overlap = dot(tangent, earlier);
                    tangent.iter_mut().zip(earlier).for_each(|(part, it)| *part -= overlap * it);
                }
                let square = dot(tangent, tangent);
                let length = if square > CRUSHED * CRUSHED * whole { square.sqrt() } else { 0.0 };
                let inverse = if length > 0.0 { 1.0 / length } else { 0.0 };
                tangent.iter_mut().for_each(|part| *part *= inverse);
                steps.set_tangent(
                    k,
                    tangent.iter().zip(&self.sizes).map(|(part, size)| part * size),
                );
                self.growths[k] *= if is_new { 1.0 } else { length + 0.0 * whole };
                if length > 0.0 {
                    break;
                }
            }
        }
    }
}

/// The logarithm of each tangent's growth, and the time that it took, after the transient.
#[derive(Clone)]
pub struct Tally {
    pub logarithms: Vec<f64>,
    pub time: f64,
}

impl Tally {
    pub fn new(tangents: usize) -> Self {
        Self { logarithms: vec![0.0; tangents], time: 0.0 }
    }

    pub fn exponent(&self, tangent: usize) -> f64 {
        self.logarithms[tangent] / self.time
    }
}
