//! Fitting each reading of a pendulum's record, and weighing them.

use super::columns::Measured;
use super::motion::FreeMotion;
use super::oscillator::{DAMPING, Oscillator, POSITION, VELOCITY};
use super::reading::{Law, Reading, readings};
use super::search::Search;
use crate::known::Known;
use crate::record::{Record, Sample};
use crate::solver::{Effort, Estimate};
use crate::statistics::{dot, variance};
use crate::verdict::Misfit;
use crate::weigh::{CLEAR, evidence, standing};

/// One reading, roughly fitted.
struct Trial<'a> {
    oscillator: Oscillator,
    record: &'a [Sample],
    unknowns: Vec<f64>,
    residuals: Vec<f64>,
}

/// The motion by the likeliest reading that no other clearly beats.
pub fn weigh(measured: &Measured, search: &Search, known: Known) -> Option<FreeMotion> {
    let (record, values) = (search.record, search.record.values());
    let floor = 1e-10 * variance(&values);
    let (unscaled, fixed): (Vec<Reading>, _) =
        readings(measured, record, search.tone.frequency, known)
            .into_iter()
            .partition(|reading| reading.law == Law::Rescaled);
    let mut least = f64::INFINITY;
    let mut attempt = |reading: Reading| {
        let pendulum = Oscillator::new(reading, known).ok()?;
        let estimate = search.pendulum(&pendulum, least)?;
        least = least.min(estimate.cost);
        Some(Trial::new(pendulum, record, estimate))
    };
    let fixed =
        standing(fixed.into_iter().filter_map(&mut attempt).collect(), |it| &it.residuals, floor);

    let misfit = fixed.first().map(|first| Misfit::new(&values, &first.residuals));
    let is_faint = misfit.as_ref().is_some_and(|misfit| !misfit.stands_out());
    // A wrong scale would leave a smooth misfit, so residuals with no memory bear out a stated
    // unit.
    let is_borne_out =
        measured.measure.is_some() && misfit.as_ref().is_some_and(|it| it.noise.is_white());
    let mut free = Vec::from_iter(
        fixed.first().filter(|_| !is_faint && !is_borne_out).and_then(Trial::rescaled),
    );
    // A unit that is stated may still be wrong, but then a pendulum fits badly, or not at all.
    let is_doubtful = |misfit: Misfit| {
        let is_trusted =
            measured.measure.is_some() && fixed[0].oscillator.reading.law == Law::Pendulum;
        !(is_faint || misfit.is_noise() || is_trusted && misfit.share < 0.1)
    };
    if misfit.is_none_or(is_doubtful) {
        free.extend(unscaled.into_iter().filter_map(|reading| attempt(reading)?.rescaled()));
    }
    let free = standing(free, |trial| &trial.residuals, floor);
    let (Some(first), Some(scaled)) = (fixed.first(), free.first()) else {
        return answer(if free.is_empty() { &fixed } else { &free });
    };

    // A free scale can always do as well as a fixed one, and takes up a little of any flaw, such
    // as a camera's perspective. So it has to do far better, or find quite another scale.
    let bar = if measured.measure.is_some() { 4.0 * CLEAR } else { CLEAR };
    let is_clear = evidence(&scaled.residuals, &first.residuals, floor) > bar;
    let is_near = (0.8..1.25).contains(&(scaled.scale() / first.scale()));
    if is_clear && scaled.cost() < if is_near { 0.1 } else { 0.5 } * first.cost() {
        return answer(&free);
    }
    let mut motion = answer(&fixed)?;
    if is_clear {
        motion.rivals.push((scaled.oscillator.reading, scaled.period() - motion.period()));
    } else if measured.measure.is_none() && !measured.is_angular() {
        // Such a signal may be in any unit, so the period is only as sure as its scale.
        motion.least_error = scaled
            .polish()
            .map_or(0.0, |free| libm::hypot(free.period_error(), free.period() - motion.period()));
    }
    Some(motion)
}

/// The first trial, with those of the others that are likely as its rivals.
fn answer(trials: &[Trial]) -> Option<FreeMotion> {
    let (first, others) = trials.split_first()?;
    let others = others.iter().map(|it| (it.oscillator.reading, it.period() - first.period()));
    let Reading { shape, law, unit, .. } = first.oscillator.reading;
    let rivals =
        others.filter(|(it, _)| it.is_likely && (it.shape, it.unit) != (shape, unit)).collect();
    let motion = first.polish()?;
    // A scale that is found from the slowing is thrown off if the signal is also distorted.
    let is_distorted =
        law == Law::Rescaled && !Misfit::new(&first.record.values(), &first.residuals).is_noise();
    let least_error = if is_distorted { 0.1 * first.slowing() * motion.period() } else { 0.0 };
    Some(FreeMotion { rivals, least_error, ..motion })
}

impl<'a> Trial<'a> {
    fn new(oscillator: Oscillator, record: &'a [Sample], estimate: Estimate) -> Self {
        Self {
            residuals: record.less(&estimate.model),
            oscillator,
            record,
            unknowns: estimate.unknowns,
        }
    }

    fn cost(&self) -> f64 {
        dot(&self.residuals, &self.residuals)
    }

    fn period(&self) -> f64 {
        self.oscillator.period(&self.unknowns)
    }

    /// How much wider a pendulum would have to swing to be slowed as this is.
    fn widening(&self) -> f64 {
        self.oscillator.anharmonicity(&self.unknowns).sqrt()
    }

    /// By what share its first swings are slowed: θ²/16.
    fn slowing(&self) -> f64 {
        let (angle, rate) = (self.unknowns[POSITION], self.unknowns[VELOCITY]);
        let square = angle * angle + rate * rate / self.oscillator.omega_squared(&self.unknowns);
        self.oscillator.anharmonicity(&self.unknowns) * square / 16.0
    }

    /// The signal for each SI unit of a pendulum that is slowed as this is.
    fn scale(&self) -> f64 {
        self.oscillator.reading.widened(self.widening()).gain
    }

    /// The same signal on whatever scale its slowing calls for. Anharmonicity stands in for the
    /// scale only to third order, so the scale is moved until that is 1.
    fn rescaled(&self) -> Option<Self> {
        let Oscillator { reading, known, .. } = self.oscillator;
        let oscillator =
            Oscillator::new(Reading { law: Law::Rescaled, unit: "", ..reading }, known).ok()?;
        let rest = [
            self.oscillator.anharmonicity(&self.unknowns),
            self.unknowns[self.oscillator.offset()],
        ];
        let last = oscillator.friction().end;
        let estimate = oscillator.descend(
            self.record,
            [&self.unknowns[..last], &rest].concat(),
            Effort::STAGE,
        )?;
        let mut best = Self::new(oscillator, self.record, estimate);
        for _ in 0..5 {
            if (best.widening() - 1.0).abs() < 0.01 || best.widening() < 0.1 {
                break;
            }
            let (mut wider, mut unknowns) = (best.oscillator.clone(), best.unknowns.clone());
            let factor = best.widening().clamp(0.3, 2.0);
            wider.reading = wider.reading.widened(factor);
            for (index, power) in [
                (POSITION, 1.0),
                (VELOCITY, 1.0),
                (DAMPING + 1, -1.0),
                (DAMPING + 2, 1.0),
                (last, -2.0),
            ] {
                unknowns[index] *= libm::pow(factor, power);
            }
            match wider
                .descend(self.record, unknowns, Effort::ROUGH)
                .filter(|it| it.cost < 1.02 * best.cost())
            {
                Some(estimate) => best = Self::new(wider, self.record, estimate),
                None => break,
            }
        }
        Some(best)
    }

    fn polish(&self) -> Option<FreeMotion> {
        FreeMotion::polish(&self.oscillator, self.record, self.unknowns.clone(), &self.residuals)
    }
}
