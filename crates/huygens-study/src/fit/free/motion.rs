//! A free motion, identified by fitting each reading of a record and weighing them.

use huygens_table::Quantity;

use super::columns::Measured;
use super::doubts;
use super::oscillator::{DAMPING, Oscillator, PACE, POSITION, VELOCITY};
use super::reading::{Law, Reading, readings};
use super::search::Search;
use crate::Error;
use crate::fit::known::Known;
use crate::fit::record::{Record, Sample};
use crate::fit::solver::{Effort, Estimate, Solution};
use crate::fit::statistics::{dot, is_spread_out, variance};
use crate::fit::verdict::Misfit;
use crate::fit::weigh::{CLEAR, evidence, standing};

#[derive(Clone)]
pub struct Motion {
    pub oscillator: Oscillator,
    pub solution: Solution,
    /// The time of the solution's state.
    pub start: f64,
    /// The other readings that the data allow, each with how far its period is from this one's.
    pub rivals: Vec<(Reading, f64)>,
}

/// One reading, roughly fitted.
struct Trial {
    oscillator: Oscillator,
    unknowns: Vec<f64>,
    residuals: Vec<f64>,
}

impl Trial {
    fn new(oscillator: Oscillator, record: &[Sample], estimate: Option<Estimate>) -> Option<Self> {
        let unknowns = estimate?.unknowns;
        let model =
            oscillator.problem(record, &unknowns).predict(&unknowns, Effort::ROUGH.tolerance)?;
        let residuals =
            record.iter().zip(model).map(|(sample, model)| sample.value - model).collect();
        Some(Self { oscillator, unknowns, residuals })
    }

    fn cost(&self) -> f64 {
        dot(&self.residuals, &self.residuals)
    }

    fn period(&self) -> f64 {
        self.oscillator.period(&self.unknowns)
    }

    /// The same signal on whatever scale its dependence on the amplitude calls for. Anharmonicity
    /// stands in for the scale to third order, so the scale is moved until that is near 1.
    fn rescaled(&self, record: &[Sample]) -> Option<Self> {
        let Oscillator { reading, known, .. } = self.oscillator;
        let mut oscillator =
            Oscillator::new(Reading { law: Law::Rescaled, unit: "", ..reading }, known).ok()?;
        let (mut unknowns, last) = (self.unknowns.clone(), oscillator.offset() - 1);
        if reading.law != Law::Rescaled {
            unknowns.insert(last, f64::from(reading.law == Law::Pendulum));
        }
        let mut best = oscillator.descend(record, unknowns)?;
        for _ in 0..4 {
            let (mut unknowns, mut wider) = (best.unknowns.clone(), oscillator.clone());
            let factor = unknowns[last].sqrt().clamp(0.3, 2.0);
            if (factor - 1.0).abs() < 0.03 || unknowns[last] < 0.01 {
                break;
            }
            wider.reading.gain /= if reading.shape.is_even() { factor * factor } else { factor };
            let powers = [
                (POSITION, 1.0),
                (VELOCITY, 1.0),
                (DAMPING + 1, -1.0),
                (DAMPING + 2, 1.0),
                (last, -2.0),
            ];
            powers
                .into_iter()
                .for_each(|(index, power)| unknowns[index] *= libm::pow(factor, power));
            match wider.descend(record, unknowns).filter(|it| it.cost < 1.02 * best.cost) {
                Some(estimate) => (oscillator, best) = (wider, estimate),
                None => break,
            }
        }
        Self::new(oscillator, record, Some(best))
    }

    fn polish(&self, record: &[Sample]) -> Option<Motion> {
        Motion::fit(&self.oscillator, record, self.unknowns.clone(), Vec::new())
    }
}

impl Motion {
    /// A spring, or with something `known` of it a pendulum.
    pub fn identify(
        measured: &Measured,
        record: &[Sample],
        known: Option<Known>,
    ) -> Result<Self, Error> {
        let spring = Oscillator::new(Reading::spring(record), Known::Length(1.0))?;
        let is_moving = is_spread_out(&record.values()) && record.span() > 0.0;
        let search = is_moving.then(|| Search::new(record, &spring));
        let motion = search.and_then(|search| match known {
            None => Self::fit(&spring, record, search.spring()?.unknowns, Vec::new()),
            Some(_) if search.is_noise() => None,
            Some(known) => Self::weigh(measured, record, &search, known),
        });
        doubts::refuse(motion, known.is_some())
    }

    fn weigh(
        measured: &Measured,
        record: &[Sample],
        search: &Search,
        known: Known,
    ) -> Option<Self> {
        let values = record.values();
        let floor = 1e-10 * variance(&values);
        let (rescaled, fixed): (Vec<Reading>, _) =
            readings(measured, record, search.tone.frequency, known)
                .into_iter()
                .partition(|reading| reading.law == Law::Rescaled);
        let mut least = f64::INFINITY;
        let mut attempt = |reading: Reading| {
            let pendulum = Oscillator::new(reading, known).ok()?;
            let estimate = search.pendulum(&pendulum, least);
            Trial::new(pendulum, record, estimate).inspect(|trial| least = least.min(trial.cost()))
        };
        let trials = fixed.into_iter().filter_map(&mut attempt).collect();
        let mut trials = standing(trials, |trial: &Trial| &trial.residuals, floor).into_iter();
        let first = trials.next();

        // A free scale can always do as well as a fixed one, so it has to do far better.
        let mut scaled = Vec::from_iter(first.iter().filter_map(|first| first.rescaled(record)));
        let is_explained = |trial: &Trial| Misfit::new(&values, &trial.residuals).is_noise();
        if first.is_none() || measured.measure.is_none() && !first.iter().any(is_explained) {
            scaled.extend(rescaled.into_iter().filter_map(|it| attempt(it)?.rescaled(record)));
        }
        let mut scaled = standing(scaled, |trial| &trial.residuals, floor).into_iter();
        let Some(free) = scaled.next() else { return first?.among(trials, record) };
        let is_clear = |first: &Trial| evidence(&free.residuals, &first.residuals, floor) > CLEAR;
        let Some(first) =
            first.filter(|first| !(is_clear(first) && free.cost() < 0.5 * first.cost()))
        else {
            return free.among(scaled.map(Trial::likely), record);
        };

        let mut motion = first.among(trials, record)?;
        let is_named = matches!(measured.quantity, Quantity::Angle | Quantity::AngularVelocity)
            && measured.source.value_unit.is_empty();
        let shift = free.period() - motion.period();
        if is_clear(&first) {
            motion.rivals.push((free.oscillator.reading, shift));
        } else if measured.measure.is_none() && !is_named {
            // Any unit would do for such a signal, so the period is only as sure as its scale.
            let doubt = free.polish(record).map_or(0.0, |free| free.period_error());
            motion.rivals.push((free.oscillator.reading, -doubt));
        }
        Some(motion)
    }

    fn fit(
        oscillator: &Oscillator,
        record: &[Sample],
        start: Vec<f64>,
        rivals: Vec<(Reading, f64)>,
    ) -> Option<Self> {
        let solution = Solution::plain(&oscillator.problem(record, &start), start)?;
        Some(Self { oscillator: oscillator.clone(), solution, start: record[0].time, rivals })
    }

    /// The same reading, fitted to other rows.
    pub fn refit(&self, record: &[Sample]) -> Option<Self> {
        let start =
            self.oscillator.restart(&self.solution.unknowns, [self.start, record[0].time])?;
        Self::fit(&self.oscillator, record, start, self.rivals.clone())
    }

    /// The same, fitted to those of its rows that agree with it.
    pub fn resist(self, record: &[Sample]) -> Option<Self> {
        let start = self.solution.unknowns.clone();
        let solution = Solution::robust(&self.oscillator.problem(record, &start), start)?;
        Some(Self { solution, ..self })
    }

    pub fn period(&self) -> f64 {
        self.oscillator.period(&self.solution.unknowns)
    }

    pub fn period_error(&self) -> f64 {
        0.5 * self.period() * self.solution.error(PACE) / self.solution.unknowns[PACE]
    }

    /// The mean square residual.
    pub fn misfit(&self) -> f64 {
        self.solution.cost / self.solution.fitted.len() as f64
    }
}

impl Trial {
    fn likely(mut self) -> Self {
        self.oscillator.reading.is_likely = true;
        self
    }

    /// This reading as the answer, with those of the `others` that are likely as its rivals.
    fn among(&self, others: impl Iterator<Item = Self>, record: &[Sample]) -> Option<Motion> {
        let others = others.filter(|it| it.oscillator.reading.is_likely);
        let rivals =
            others.map(|it| (it.oscillator.reading, it.period() - self.period())).collect();
        Some(Motion { rivals, ..self.polish(record)? })
    }
}
