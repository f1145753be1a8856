//! Changing a model's state from outside, as far as its constraints and limits let one.

use huygens_model::Surface;
use huygens_model::integrate::{Integrator, Options};

use super::{Settings, State};

pub fn is_restrained(settings: &Settings) -> bool {
    settings.mechanics().written.surfaces().iter().any(Surface::is_restraint)
}

/// The nearest start that is allowed, if any is found.
pub fn seat(settings: &Settings, coordinates: &[f64]) -> Option<State> {
    let (mut seated, parameters) = (State::from_slice(coordinates), settings.parameters());
    if is_restrained(settings) {
        let (flow, options) = (
            settings.mechanics().flow(parameters),
            Options { is_lenient: true, ..Options::within(1e-3) },
        );
        let start = Integrator::new(&flow.system, options, 0.0, coordinates, parameters).ok()?;
        start.state_at(0.0, &mut seated);
    }
    Some(seated)
}

/// M⁻¹·impulse: how the speeds change under an impulse on each coordinate, with no constraint.
pub fn response(settings: &Settings, t: f64, coordinates: &[f64], impulse: &[f64]) -> State {
    let (written, n) = (&settings.mechanics().written, impulse.len());
    let mut mass = written.evaluate(written.mass_matrix(), settings.parameters(), t, coordinates);
    let mut change = State::from_slice(impulse);
    // Gauss and Jordan's elimination needs no pivoting, since M is positive definite.
    for pivot in 0..n {
        for row in (0..n).filter(|&row| row != pivot) {
            let share = mass[row * n + pivot] / mass[pivot * n + pivot];
            (pivot..n)
                .for_each(|column| mass[row * n + column] -= share * mass[pivot * n + column]);
            change[row] -= share * change[pivot];
        }
    }
    (0..n).map(|i| change[i] / mass[i * n + i]).collect()
}

/// The part of a [`response`] that the constraints allow, at a start that has been seated.
pub fn allowed_response(settings: &Settings, start: &[f64], impulse: &[f64]) -> Option<State> {
    let (n, mut struck) = (impulse.len(), State::from_slice(start));
    let change = response(settings, 0.0, start, impulse);
    struck[n..].iter_mut().zip(change).for_each(|(speed, change)| *speed += change);
    let struck = seat(settings, &struck)?;
    Some((n..2 * n).map(|i| struck[i] - start[i]).collect())
}
