//! Poincaré sections.

use std::f64::consts::TAU;

use super::scales::Scales;
use super::settling::{Settling, Verdict, WINDOW};
use crate::catalogue::Column;
use crate::model::motion::brief;
use crate::model::{self, Gauge, Moment, Pace, Path, Settings};
use crate::{Error, Integrator, Model, Scene, Unit, stop};

/// The most steps between one point and the next.
const PATIENCE: u32 = 200_000;

/// Below this share of its first size, what is left of a motion is mostly rounding error.
const SPENT: f64 = 1e-8;

/// An endless iterator of a motion's cuts, each a row of [`columns`](Self::columns).
///
/// A model with a `period` is cut at the end of each. Any other is cut where its first angle, or
/// with none its first coordinate, rises through 0. An angle to which a whole turn makes no
/// difference is wrapped to (−π, π]. It ends after an error.
#[derive(Clone)]
pub struct Section {
    pub(super) path: Path,
    knife: Knife,
    scales: Scales,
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
        /// How many of the levels that it is cut at lie at or below it, from 0.
        floor: f64,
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
        let flow = mechanics.flow(settings.parameters());
        let angle =
            mechanics.written.coordinates.iter().position(|it| it.position.unit == Unit::ANGLE);
        let angle = angle.or(flow.wraps.first().copied());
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
                let settling = Settling::new(integrator.tolerance().unwrap_or_default()).into();
                (Knife::Strobe { period, settling }, pace)
            }
            None if flow.is_driven => {
                return Err(Error::input(
                    "the model is driven, but does not say at what period to cut it",
                )
                .with_help("add a line such as: period 2*pi/frequency"));
            }
            None => {
                let coordinate = angle.unwrap_or(0);
                let knife = Knife::Rise { coordinate, floor: f64::NAN, first_vigour: None };
                (knife, Pace::per_second(f64::INFINITY))
            }
        };
        let place = |name: &str| mechanics.written.state().position(|it| it.name == name);
        let places = model.starts().filter_map(|setting| place(&setting.name)).collect();
        let path = Path::new(Moment::start(settings), integrator, pace)?;
        Ok(Self {
            scales: Scales::new(&path),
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
        let layout = self.path.now.settings.mechanics().written.layout();
        let (n, last) = (layout.coordinates, layout.state() - 1);
        let places = match n.checked_sub(1) {
            // The coordinate that it is cut by is always 0.
            Some(last) if matches!(self.knife, Knife::Rise { coordinate, .. } if coordinate == last) => {
                [last.saturating_sub(1), last.saturating_sub(1) + n]
            }
            Some(last) => [last, last + n],
            None => [last.saturating_sub(1), last],
        };
        places.map(|place| self.places.iter().position(|&it| it == place).map_or(0, |it| it + 1))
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

    /// Whether two rows are the same, to within a `share` of the motion's size.
    pub(super) fn is_same(&self, [a, b]: [&[f64]; 2], share: f64) -> bool {
        let is_near = |(column, &place): (usize, &usize)| {
            self.scales.length(place, a[1 + column] - b[1 + column])
                <= self.scales.allowance(place, share)
        };
        self.places.iter().enumerate().all(is_near)
    }

    /// The next cut, as a row.
    pub(super) fn point(&mut self) -> Result<Vec<f64>, Error> {
        self.cut()?;
        let cell =
            |&place: &usize| self.scales.wrapped(place, self.path.now.coordinates[place]) + 0.0;
        Ok([self.t].into_iter().chain(self.places.iter().map(cell)).collect())
    }

    /// Moves to the next cut.
    fn cut(&mut self) -> Result<(), Error> {
        stop::check()?;
        self.t = self.next_strobe().unwrap_or(self.t);
        let path = &mut self.path;
        match &mut self.knife {
            Knife::Strobe { settling, .. } => {
                path.advance_to(self.t)?;
                if path.stopped_at().is_some() {
                    path.step()?;
                }
                self.scales.watch(path);
                settling.watch(&path.now.coordinates, &self.scales);
            }
            Knife::Rise { coordinate, floor, first_vigour } => {
                self.t = next_rise(path, *coordinate, floor, self.t)?;
                path.show(self.t);
                self.scales.watch(path);
                let flows =
                    &path.now.state[path.now.settings.mechanics().written.coordinates.len()..];
                let energies = Gauge::new(&path.now.settings).energies(&path.now);
                let vigour =
                    energies.map_or_else(|| flows.iter().map(|it| it * it).sum(), |it| it[0]);
                if vigour <= SPENT * SPENT * *first_vigour.get_or_insert(vigour) {
                    return Err(Error::failure(format!(
                        "the motion has died away by t = {} s",
                        brief(self.t)
                    ))
                    .with_help("ask for fewer points, or lower the friction"));
                }
            }
        }
        Ok(())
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
fn next_rise(path: &mut Path, coordinate: usize, floor: &mut f64, from: f64) -> Result<f64, Error> {
    let turn = if path.flow.wraps.contains(&coordinate) { TAU } else { f64::INFINITY };
    let level = |turns: f64| if turns == 0.0 { 0.0 } else { turns * turn };
    if floor.is_nan() {
        let value = path.now.coordinates[coordinate];
        *floor = (value / turn).floor().min(if value < 0.0 { -1.0 } else { f64::MAX });
    }
    let mut t = from;
    for _ in 0..PATIENCE {
        match path.leaves(coordinate, [level(*floor), level(*floor + 1.0)], t) {
            Some((time, true)) => {
                *floor += 1.0;
                return Ok(time);
            }
            Some((time, false)) => (t, *floor) = (time, *floor - 1.0),
            // The steps of a motion that has come to rest grow without end.
            None if path.span()[1] > 1e100 => break,
            None => path.step()?,
        }
    }
    let name =
        path.now.settings.mechanics().written.state().nth(coordinate).map_or("", |it| &it.name);
    Err(Error::failure(format!(
        "the section is never crossed: after t = {} s, {name} does not rise through 0",
        brief(from),
    ))
    .with_help("start it swinging, or turning the positive way"))
}
