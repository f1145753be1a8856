//! The guesses from which a system is fitted, from the likeliest on.

use std::f64::consts::{PI, TAU};

use super::shooting::Shooting;
use super::survey::Survey;
use crate::fit::record::Record;
use crate::fit::solver::Equations;
use crate::fit::statistics::mean;

/// The lengths of piece that are tried, in beats.
pub const PIECES: [f64; 3] = [1.0, 0.5, 3.0];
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

impl Reading {
    /// The best fit of the first pieces, which are so many `beats` long.
    pub fn open<'a>(&'a self, survey: &'a Survey, beats: f64) -> Option<Shooting<'a>> {
        let mut best = None::<Shooting>;
        for guess in self.guesses(survey) {
            let opened = Shooting::open(survey, (&self.equations, &self.gains), beats, guess);
            if let Some(opened) =
                opened.filter(|it| best.as_ref().is_none_or(|best| it.cost < 0.95 * best.cost))
                && best.insert(opened).is_close()
            {
                break;
            }
        }
        best
    }

    /// The fit of the whole record. If that is poor, pieces of other lengths are tried.
    pub fn finish<'a>(&'a self, survey: &'a Survey, opened: Shooting<'a>) -> Option<Shooting<'a>> {
        let mut best = opened.finish();
        for beats in &PIECES[1..] {
            if best.as_ref().is_some_and(|best| best.is_close() || best.misfit() < 1e-3) {
                break;
            }
            let other = self.open(survey, *beats).and_then(Shooting::finish);
            best = best.into_iter().chain(other).min_by(|a, b| a.misfit().total_cmp(&b.misfit()));
        }
        best
    }

    fn guesses(&self, survey: &Survey) -> impl Iterator<Item = Vec<f64>> {
        let Self { equations, given, .. } = self;
        let (n, offsets) = (equations.order / 2, self.offsets(survey));
        let clocks: Vec<Option<f64>> = match self.period.filter(|_| equations.clock.is_none()) {
            Some(period) => {
                (0..4).map(|quarter| Some(0.25 * f64::from(quarter) * period)).collect()
            }
            None => vec![None],
        };
        let hidden: Vec<usize> = (0..n).filter(|&i| !equations.is_measured(i)).collect();
        let rate = PI / survey.beat;
        let starts = (0..=if hidden.is_empty() { 0 } else { STARTS }).map(move |index| {
            let mut unknowns = given.clone();
            for &i in hidden.iter().filter(|_| index > 0) {
                // At rest, and then ever wider, by Weyl's sequence.
                let reach = if equations.is_angle(i) { 2.5 } else { 2.0 * given[i].abs() };
                let reach = reach * (index - 1) as f64 / STARTS as f64;
                let (sin, cos) = libm::sincos(TAU * index as f64 * (i as f64 + 0.382).sqrt());
                (unknowns[i], unknowns[n + i]) = (reach * cos, reach * rate * sin);
            }
            unknowns
        });
        starts.flat_map(move |start| {
            let rest =
                offsets.iter().flat_map(|offsets| clocks.iter().map(move |clock| (clock, offsets)));
            Vec::from_iter(
                rest.map(|(clock, offsets)| [&start, clock.as_slice(), offsets].concat()),
            )
        })
    }

    /// No offsets; those that put each signal's mean at the model's; and the same for angles that
    /// go over the top, by their mean direction.
    fn offsets(&self, survey: &Survey) -> Vec<Vec<f64>> {
        let (start, settings) = self.given.split_at(self.equations.order);
        let centre = |index: usize, is_circular: bool| {
            let (signal, gain) = (&survey.signals[index], self.gains[index]);
            let opening = signal.opening(20.0 * survey.beat, 0);
            let mean_of = |part: fn(f64) -> f64| {
                mean(&Vec::from_iter(signal.iter().map(|it| part(it.value / gain))))
            };
            let centre = match self.angles[index] {
                true if is_circular => libm::atan2(mean_of(libm::sin), mean_of(libm::cos)),
                true => mean_of(|angle| angle),
                false => {
                    let model = self
                        .equations
                        .motion(&[settings, &[0.0]].concat(), 0.0, start)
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
