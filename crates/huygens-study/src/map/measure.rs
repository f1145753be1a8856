//! What a map can measure.

use crate::model::{Gauge, Moment, Settings};
use crate::text::unknown;
use crate::{Error, Model, Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    FlipTime,
    EnergyError,
    Lyapunov,
    /// The last value of the column at this place in a row.
    Column(usize),
}

impl Measure {
    const NAMED: [(&str, Self); 3] = [
        ("flip-time", Self::FlipTime),
        ("energy-error", Self::EnergyError),
        ("lyapunov", Self::Lyapunov),
    ];

    pub fn parse(model: &Model, name: &str) -> Result<Self, Error> {
        let named = Self::NAMED.into_iter().find(|(known, _)| *known == name.replace('_', "-"));
        let column = model.column_index(name).ok().map(Self::Column);
        named.map(|(_, measure)| measure).or(column).ok_or_else(|| {
            let columns = model.columns()[1..].iter().map(|column| &*column.name);
            unknown("measure", name, Self::NAMED.map(|(name, _)| name).into_iter().chain(columns))
        })
    }

    pub fn column(self, model: &Model) -> (&str, Unit) {
        match self {
            Self::FlipTime => ("flip_time", Unit::TIME),
            Self::EnergyError => ("energy_error", Unit::NONE),
            Self::Lyapunov => ("lyapunov", Unit::RATE),
            Self::Column(index) => (&model.columns()[index].name, model.columns()[index].unit),
        }
    }

    /// Refuses a measure that means nothing with these settings.
    pub fn check(self, settings: &Settings) -> Result<(), Error> {
        let (name, mechanics) = (settings.model.name(), settings.mechanics());
        let has_scale = || mechanics.theory.level_energy.is_none_or(|level| level(settings) > 0.0);
        let keeps_energy = || mechanics.flow(settings.parameters()).dynamics.is_conservative();
        let cause = match self {
            Self::FlipTime if mechanics.angles.is_empty() => {
                format!("{name} has no angle that can flip, so it has no flip-time")
            }
            Self::EnergyError if !(has_scale() && keeps_energy()) => format!(
                "energy-error needs a system that has an energy and keeps it, with no friction or \
                 drive, and this {name} is not one"
            ),
            _ => return Ok(()),
        };
        Err(Error::input(cause)
            .with_help(format!("measure a column, such as {}", settings.model.columns()[1].name)))
    }

    /// The value for a motion that has run its whole duration, to `end`.
    pub fn at_end(self, end: &Moment, gauge: &mut Gauge, row: &mut Vec<f64>) -> f64 {
        match self {
            Self::FlipTime | Self::Lyapunov => f64::NAN,
            Self::EnergyError => {
                let start = Moment::start(end.settings.clone());
                let [before, after] =
                    [&start, end].map(|it| gauge.energies(it).unwrap_or_default());
                match end.settings.mechanics().theory.level_energy {
                    Some(level) => {
                        ((after[0] + after[1]) - (before[0] + before[1])).abs()
                            / level(&end.settings)
                    }
                    None => {
                        let size = |[kinetic, potential, _]: [f64; 3]| kinetic + potential.abs();
                        (after[2] - before[2]).abs() / size(before).max(size(after)).max(1e-300)
                    }
                }
            }
            Self::Column(index) => {
                row.clear();
                row.push(end.t);
                gauge.columns(end, row);
                row.get(index).copied().unwrap_or_else(|| gauge.energy(end)) + 0.0
            }
        }
    }
}
