//! The guesses from which a system is fitted, from the likeliest on.

use std::f64::consts::{PI, TAU};

use super::shooting::{Pace, Shooting};
use super::survey::Survey;
use crate::record::Record;
use crate::solver::Equations;
use crate::statistics::{amplitude, mean};

/// How many other starts are tried, if the signals do not give the whole state.
const STARTS: usize = 12;

/// One reading of the data: their units, and whether the drive keeps to their clock.
pub struct Reading {
    pub equations: Equations,
    pub gains: Vec<f64>,
    pub is_in_degrees: bool,
    /// The start and the free parameters, as they were given.
    pub given: Vec<f64>,
    /// Whether each signal is an angle.
    pub angles: Vec<bool>,
    /// The drive's, if there is one.
    pub period: Option<f64>,
}

/// The readings that are worth weighing, each roughly fitted.
pub fn solve<'a>(readings: &'a [Reading], survey: &'a Survey) -> Vec<(&'a Reading, Shooting<'a>)> {
    let mut fits = Vec::<(&Reading, Shooting)>::new();
    let least =
        |fits: &[(_, Shooting)]| fits.iter().map(|it| it.1.misfit()).fold(f64::INFINITY, f64::min);
    for pace in Pace::ALL {
        let opened: Vec<_> = readings
            .iter()
            .flat_map(|it| it.open(survey, pace).into_iter().map(move |fit| (it, fit)))
            .collect();
        let (bar, before) = (4.0 * least(&opened) + 1e-4, least(&fits));
        for (reading, opened) in opened.into_iter().filter(|it| it.1.misfit() < bar) {
            let known = fits.iter().position(|it| std::ptr::eq(it.0, reading));
            let rival = known.map_or(f64::INFINITY, |at| fits[at].1.misfit());
            if known.is_some_and(|at| fits[at].1.is_close()) {
                continue;
            }
            match (opened.finish(rival).filter(|it| it.misfit() < rival), known) {
                (Some(fit), Some(at)) => fits[at].1 = fit,
                (fit, _) => fits.extend(fit.map(|fit| (reading, fit))),
            }
        }
        let is_confirmed = least(&fits) > 0.9 * before && before < 0.01;
        if is_confirmed || fits.iter().any(|it| it.1.is_close()) {
            break;
        }
    }
    fits.sort_by_key(|fit| readings.iter().position(|it| std::ptr::eq(it, fit.0)));
    fits
}

impl Reading {
    /// The best few fits of the first pieces.
    fn open<'a>(&'a self, survey: &'a Survey, pace: Pace) -> Vec<Shooting<'a>> {
        let mut fits = Vec::<Shooting>::new();
        for guess in self.guesses(survey) {
            let Some(fit) = Shooting::open(survey, (&self.equations, &self.gains), pace, guess)
            else {
                continue;
            };
            if pace.tries == 1 && fit.is_close() {
                return vec![fit];
            }
            fits.push(fit);
        }
        fits.sort_by(|a, b| a.misfit().total_cmp(&b.misfit()));
        fits.dedup_by(|worse, better| worse.misfit() < 1.01 * better.misfit());
        fits.truncate(pace.tries);
        fits
    }

    fn guesses(&self, survey: &Survey) -> impl Iterator<Item = Vec<f64>> {
        let Self { equations, given, .. } = self;
        let (n, offsets) = (equations.coordinates, self.offsets(survey));
        let clocks: Vec<Option<f64>> = match self.period.filter(|_| equations.clock.is_none()) {
            Some(period) => {
                (0..4).map(|quarter| Some(0.25 * f64::from(quarter) * period)).collect()
            }
            None => vec![None],
        };
        let hidden: Vec<usize> = equations.hidden().collect();
        let (rate, factors) = (PI / survey.beat, vec![1.0; equations.sensors.len()]);
        let starts = (0..=if hidden.is_empty() { 0 } else { STARTS }).map(move |index| {
            let mut unknowns = given.clone();
            for &i in hidden.iter().filter(|_| index > 0) {
                // At rest, and then ever wider, by Weyl's sequence.
                let reach = if equations.is_angle(i) { 2.5 } else { 2.0 * given[i].abs() };
                let reach = reach * (index - 1) as f64 / STARTS as f64;
                let (sin, cos) = libm::sincos(TAU * index as f64 * (i as f64 + 0.382).sqrt());
                unknowns[i] = reach * cos;
                if i < n {
                    unknowns[n + i] = reach * rate * sin;
                }
            }
            unknowns
        });
        starts.flat_map(move |start| {
            let rest =
                offsets.iter().flat_map(|offsets| clocks.iter().map(move |clock| (clock, offsets)));
            Vec::from_iter(
                rest.map(|(clock, offsets)| [&start, clock.as_slice(), &factors, offsets].concat()),
            )
        })
    }

    /// No offsets; those that put each signal's mean at the model's; and the same for angles that
    /// go over the top, by their mean direction.
    fn offsets(&self, survey: &Survey) -> Vec<Vec<f64>> {
        let (start, settings) = self.given.split_at(self.equations.order);
        let mut rest = Vec::from_iter(self.equations.clock.is_none().then_some(0.0));
        rest.extend(self.equations.sensors.iter().map(|_| 1.0));
        let centre = |index: usize, is_circular: bool| {
            let (signal, gain) = (&survey.signals[index], self.gains[index]);
            let opening = signal.opening(20.0 * survey.beat, 0);
            let mean_of = |part: fn(f64) -> f64| {
                mean(&Vec::from_iter(signal.iter().map(|it| part(it.value / gain))))
            };
            let centre = match self.angles[index] {
                // An arm that whirls has no middle.
                true if is_circular || amplitude(&signal.values()) > 2.0 * TAU * gain.abs() => {
                    libm::atan2(mean_of(libm::sin), mean_of(libm::cos))
                }
                true => mean_of(|angle| angle),
                false => {
                    let model = self
                        .equations
                        .motion(&[settings, &rest].concat(), 0.0, start)
                        .trace(opening);
                    mean(&opening.values()) / gain - mean(&model)
                }
            };
            Some(gain * centre).filter(|it| it.abs() > 0.2 * survey.scales[index]).unwrap_or(0.0)
        };
        let signals = 0..self.gains.len();
        let centres = [false, true]
            .map(|it| signals.clone().map(|index| centre(index, it)).collect::<Vec<_>>());
        let mut choices = vec![vec![0.0; self.gains.len()]];
        for choice in centres {
            let differs = |other: &Vec<f64>| {
                signals.clone().any(|i| (other[i] - choice[i]).abs() > 0.2 * survey.scales[i])
            };
            if choices.iter().all(differs) {
                choices.push(choice);
            }
        }
        choices
    }
}
