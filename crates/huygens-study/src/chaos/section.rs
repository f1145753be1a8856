//! Poincaré sections.

use std::f64::consts::TAU;

use huygens::pendulum::wrap_angle;

use super::settling::{Settling, Verdict, WINDOW};
use crate::catalogue::Column;
use crate::model::motion::brief;
use crate::model::{self, Gauge, Moment, Pace, Path, Settings, State};
use crate::{Error, Integrator, Model, Scene, Unit, stop};

/// The most steps between one point and the next.
const PATIENCE: u32 = 200_000;

/// Below this share of its first size, what is left of a motion is mostly rounding error.
const SPENT: f64 = 1e-8;

/// An endless iterator of a motion's cuts, each a row of [`columns`](Self::columns).
///
/// A model with a `period` is cut at the end of each. Any other is cut where its first angle, or
/// with none its first coordinate, rises through 0. Angles are wrapped to (−π, π]. It ends after an
/// error.
#[derive(Clone)]
pub struct Section {
    pub(super) path: Path,
    knife: Knife,
    /// The time of the latest cut.
    t: f64,
    has_failed: bool,
    columns: Vec<Column<String>>,
    /// The coordinate in each column after `t`.
    places: Vec<usize>,
}

#[derive(Clone)]
enum Knife {
    Strobe {
        period: f64,
        settling: Box<Settling>,
    },
    /// A coordinate, and the kinetic energy (or squared speed) at the first cut.
    Rise {
        coordinate: usize,
        first_vigour: Option<f64>,
    },
}

impl Section {
    /// The section of a scene's motion, whose duration is ignored.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        Self::of(scene.settings.clone(), scene.adaptive("section")?)
    }

    pub(super) fn of(settings: Settings, integrator: Integrator) -> Result<Self, Error> {
        let model = settings.model.clone();
        let mechanics = model.mechanics("section")?;
        let angle = mechanics.written.state().position(|it| it.unit == Unit::ANGLE);
        if angle.is_none() && mechanics.is_classic() {
            return Err(Error::input(format!(
                "{} has no angle or drive to cut it by",
                model.name()
            ))
            .with_help("choose a pendulum"));
        }
        model::start(&settings, integrator, Pace::for_run(0.0))?;
        let (knife, pace) = match drive_period(&settings).transpose()? {
            Some((period, pace)) => {
                let settling =
                    Settling::new(period, integrator.tolerance().unwrap_or_default()).into();
                (Knife::Strobe { period, settling }, pace)
            }
            None if mechanics.flow(settings.parameters()).dynamics.depends_on_time() => {
                return Err(Error::input(
                    "the model is driven, but does not say at what period to cut it",
                )
                .with_help("add a line such as: period 2*pi/frequency"));
            }
            None => {
                let knife = Knife::Rise { coordinate: angle.unwrap_or(0), first_vigour: None };
                (knife, Pace::per_second(f64::INFINITY))
            }
        };
        let place = |name: &str| mechanics.written.state().position(|it| it.name == name);
        let places = model.starts().filter_map(|setting| place(&setting.name)).collect();
        let path = Path::new(Moment::start(settings), integrator, pace)?;
        Ok(Self {
            path,
            knife,
            t: 0.0,
            has_failed: false,
            columns: Self::columns_of(&model),
            places,
        })
    }

    pub(super) fn columns_of(model: &Model) -> Vec<Column<String>> {
        let starts = model.starts().map(|setting| setting.as_column());
        [Column::TIME.with_text()].into_iter().chain(starts).collect()
    }

    /// The places in a row of the two columns that show it best: the last position, and its rate.
    pub fn plane(&self) -> [usize; 2] {
        let (count, mut last) = (self.places.len(), self.places.len() / 2 - 1);
        // The coordinate that it is cut by is always 0.
        if matches!(self.knife, Knife::Rise { coordinate, .. } if coordinate == last) {
            last = last.saturating_sub(1);
        }
        [last, last + count / 2]
            .map(|place| self.places.iter().position(|&it| it == place).map_or(0, |it| it + 1))
    }

    /// `t`, then the state.
    pub fn columns(&self) -> &[Column<String>] {
        &self.columns
    }

    /// Whether it is cut once a drive period.
    pub fn is_driven(&self) -> bool {
        matches!(self.knife, Knife::Strobe { .. })
    }

    /// Drops the points of a driven motion for as long as they keep coming nearer to repeating, up
    /// to the 50,000th. Returns whether it has settled: it then repeats, or is taken never to.
    pub fn settle(&mut self) -> Result<bool, Error> {
        while self.is_worth_waiting() {
            self.cut()?;
        }
        Ok(self.verdict() != Some(Verdict::Settling))
    }

    /// Whether the points so far are a transient: they do not repeat, but are on their way to.
    pub fn is_settling(&self) -> bool {
        let mut ahead = self.clone();
        self.verdict() == Some(Verdict::Settling)
            && ahead.settle().is_ok()
            && ahead.was_settling(self.periods())
    }

    /// Whether, now that it has been waited for, it was a transient after so many periods.
    pub(super) fn was_settling(&self, periods: usize) -> bool {
        // A verdict comes only once a whole window of points bears it out.
        self.verdict() == Some(Verdict::Settling)
            || (self.verdict() == Some(Verdict::Repeats) && self.periods() > periods + 2 * WINDOW)
    }

    pub(super) fn is_worth_waiting(&self) -> bool {
        matches!(&self.knife, Knife::Strobe { settling, .. } if settling.is_worth_waiting())
    }

    /// The time of the next cut, if it is driven.
    pub(super) fn next_strobe(&self) -> Option<f64> {
        let Knife::Strobe { period, settling } = &self.knife else { return None };
        Some((settling.periods + 1) as f64 * period)
    }

    pub(super) fn periods(&self) -> usize {
        if let Knife::Strobe { settling, .. } = &self.knife { settling.periods } else { 0 }
    }

    /// What the points so far say of a driven motion.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        if let Knife::Strobe { settling, .. } = &self.knife { Some(settling.verdict) } else { None }
    }

    pub(super) fn into_path(self) -> Path {
        self.path
    }

    /// The next cut, as a row.
    pub(super) fn point(&mut self) -> Result<Vec<f64>, Error> {
        let cut = self.cut()?;
        let cell = |(column, &place): (&Column<_>, &usize)| match column.unit {
            Unit::ANGLE => wrap_angle(cut[place]) + 0.0,
            _ => cut[place] + 0.0,
        };
        Ok([self.t]
            .into_iter()
            .chain(self.columns[1..].iter().zip(&self.places).map(cell))
            .collect())
    }

    /// The coordinates at the next cut.
    fn cut(&mut self) -> Result<State, Error> {
        stop::check()?;
        self.t = self.next_strobe().unwrap_or(self.t);
        match &mut self.knife {
            Knife::Strobe { settling, .. } => {
                self.path.advance_to(self.t)?;
                settling.watch(&self.path.now);
                Ok(self.path.now.coordinates.clone())
            }
            Knife::Rise { coordinate, first_vigour } => {
                self.t = next_rise(&mut self.path, *coordinate, self.t)?;
                let mut there = self.path.now.clone();
                there.reach(self.t, self.path.segment().at(self.t));
                let speeds = &there.state[there.state.len() / 2..];
                let energies = Gauge::new(&there.settings).energies(&there);
                let vigour =
                    energies.map_or_else(|| speeds.iter().map(|it| it * it).sum(), |it| it[0]);
                if vigour > SPENT * SPENT * *first_vigour.get_or_insert(vigour) {
                    return Ok(there.coordinates);
                }
                Err(Error::failure(format!("the motion has died away by t = {} s", brief(self.t)))
                    .with_help("ask for fewer points, or lower the friction"))
            }
        }
    }
}

impl Iterator for Section {
    type Item = Result<Vec<f64>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        Some(self.point().inspect_err(|_| self.has_failed = true))
    }
}

/// The drive's period, and a pace that gives up on a period that takes too many steps.
pub(super) fn drive_period(settings: &Settings) -> Option<Result<(f64, Pace), Error>> {
    let (mechanics, period) = (settings.mechanics(), settings.mechanics().period(settings)?);
    if (1e-100..=1e100).contains(&period) {
        return Some(Ok((period, Pace::per_second(f64::from(PATIENCE) / period))));
    }
    Some(Err(match mechanics.drive() {
        Some([_, name]) => {
            Error::input(format!("{name} is {}, so the drive has no period", brief(settings[name])))
                .with_help(format!("give {name} a positive value"))
        }
        None => Error::input(format!("the drive's period is {}", brief(period)))
            .with_help("make it positive"),
    }))
}

/// The next time after `from` that a coordinate rises through 0, or an angle through whole turns.
fn next_rise(path: &mut Path, coordinate: usize, from: f64) -> Result<f64, Error> {
    let position = path.now.settings.mechanics().written.coordinates[coordinate].position.clone();
    let turn = if position.unit == Unit::ANGLE { TAU } else { 0.0 };
    for _ in 0..PATIENCE {
        let (step, now) = (path.segment(), &path.now);
        let value = |state: State| now.coordinates_of(&state)[coordinate];
        let above = (value(step.at(from.max(step.start))) / TAU).floor() + 1.0;
        // It may also dip below the turn beneath it, and rise again, within the step.
        let rise = |turns: f64| step.find_event(from, step.end, |_, it| value(it) - turns * turn);
        match [above - 1.0, above].into_iter().filter_map(rise).min_by(f64::total_cmp) {
            Some(time) => return Ok(time),
            None => path.step()?,
        };
    }
    Err(Error::failure(format!(
        "the section is never crossed: after t = {} s, {} does not rise through 0",
        brief(from),
        position.name
    ))
    .with_help("start it swinging, or turning the positive way"))
}
