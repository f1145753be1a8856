//! What a map can measure.

use crate::catalogue::{Column, System};
use crate::settings::Settings;
use crate::smooth::{Analysis, Moment, Smooth};
use crate::text::unknown;
use crate::{Error, Unit};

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

    pub fn parse(system: &System, name: &str) -> Result<Self, Error> {
        let named = Self::NAMED.into_iter().find(|(known, _)| *known == name.replace('_', "-"));
        let column = system.column_index(name).ok().map(Self::Column);
        named.map(|(_, measure)| measure).or(column).ok_or_else(|| {
            let columns = system.columns[1..].iter().map(|column| column.name);
            unknown("measure", name, Self::NAMED.map(|(name, _)| name).into_iter().chain(columns))
        })
    }

    pub fn column(self, system: &System) -> Column {
        match self {
            Self::FlipTime => Column::new("flip_time", Unit::TIME),
            Self::EnergyError => Column::new("energy_error", Unit::NONE),
            Self::Lyapunov => Column::new("lyapunov", Unit::RATE),
            Self::Column(index) => system.columns[index],
        }
    }

    /// Refuses a measure that means nothing with these settings.
    pub fn check(self, analysis: &dyn Analysis, settings: &Settings) -> Result<(), Error> {
        let name = settings.system.name;
        let has_level = || analysis.level_energy(settings).is_some_and(|energy| energy > 0.0);
        let cause = match self {
            Self::FlipTime if analysis.angles() == 0 => {
                format!("{name} has no angle that can flip, so it has no flip-time")
            }
            Self::EnergyError if !has_level() => format!(
                "energy-error needs a pendulum under gravity with no friction or drive, \
                 and this {name} is not one"
            ),
            _ => return Ok(()),
        };
        Err(Error::input(cause).with_help("measure a column, such as energy"))
    }

    /// The value for a motion that has run its whole duration, to `end`.
    pub fn at_end<S: Smooth<D>, const D: usize>(
        self,
        end: &Moment<S, D>,
        row: &mut Vec<f64>,
    ) -> f64 {
        match self {
            Self::FlipTime | Self::Lyapunov => f64::NAN,
            Self::EnergyError => {
                let change = end.energy() - Moment::<S, D>::start(&end.settings).energy();
                change.abs() / S::level_energy(&end.settings).unwrap_or(1.0)
            }
            Self::Column(index) => {
                row.clear();
                row.push(end.t);
                S::columns(end, row);
                row.get(index).copied().unwrap_or_else(|| end.energy()) + 0.0
            }
        }
    }
}
