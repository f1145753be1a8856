//! How a section changes along one setting.

use huygens::pendulum::wrap_angle;

use super::{Section, check_size};
use crate::catalogue::{Column, System};
use crate::map::Axis;
use crate::model::motion::brief;
use crate::text::intern;
use crate::{Error, Scene, Unit, stop, threads};

/// The longest period that is looked for.
const LONGEST_PERIOD: usize = 64;

/// How closely a point must come back to count as repeating.
const REPEAT_TOLERANCE: f64 = 1e-5;

/// A bifurcation diagram that is ready to compute: a [`Section`] at each value of a setting,
/// from each of several starts.
#[derive(Clone, Debug)]
pub struct Bifurcation {
    starts: Vec<Scene>,
    axis: Axis,
    skip: usize,
    count: usize,
    waits: bool,
}

/// Where one start ends up, at one value of the setting.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Orbit {
    /// The setting's value.
    pub x: f64,
    /// Which start it came from, counting from 0.
    pub start: usize,
    /// The rows of the section.
    pub points: Vec<Vec<f64>>,
    /// After how many points it repeats, if it does within 64 and half of those kept.
    pub period: Option<usize>,
    /// Whether its points were still on their way to a steady motion.
    #[serde(rename = "settling")]
    pub is_settling: bool,
}

impl Bifurcation {
    /// The most points that a diagram keeps.
    pub const MAX_KEPT: usize = 10_000_000;

    /// At each value on the axis, ends included, drops `skip` points and keeps `count`.
    /// The starts must be scenes of one system.
    pub fn new(starts: Vec<Scene>, axis: Axis, skip: usize, count: usize) -> Result<Self, Error> {
        let orbits = starts.len().saturating_mul(axis.len());
        check_size(orbits, skip, count)?;
        if orbits * count > Self::MAX_KEPT {
            return Err(Error::input("a diagram keeps at most 1e7 points")
                .with_help("lower the size or the count"));
        }
        if starts.is_empty() || starts.iter().any(|it| !it.model().is(starts[0].model())) {
            return Err(Error::input("a bifurcation needs one or more starts, all of one system"));
        }
        let diagram = Self { starts, axis, skip, count, waits: false };
        for end in [0, orbits - 1] {
            diagram.section(end)?;
        }
        Ok(diagram)
    }

    /// The same diagram, in which each orbit drops more points until it has [settled](Section::settle).
    pub fn settled(self) -> Self {
        Self { waits: true, ..self }
    }

    /// The scene's own start, then others spread evenly over its angles and speeds.
    pub fn spread_starts(scene: &Scene, count: usize) -> Vec<Scene> {
        let spread = |index: usize| {
            let mut start = scene.clone();
            let primes = (2_u8..).filter(|n| (2..*n).all(|factor| n % factor != 0)).map(f64::from);
            // Multiples of the roots of primes fill any number of dimensions evenly.
            for (setting, prime) in scene.model().starts().zip(primes).filter(|_| index > 0) {
                let share = 2.0 * (index as f64 * prime.sqrt()).fract() - 1.0;
                let [from, to] = setting.range;
                // The classic systems' sliders reach far past their usual speeds and stretches.
                let is_classic =
                    scene.model().as_mechanics().is_none_or(|it| it.hooks.rules.is_some());
                start.settings[&*setting.name] = match setting.unit {
                    _ if !is_classic => from.midpoint(to) + 0.5 * share * (to - from),
                    Unit::ANGLE => share * to,
                    _ => share * (to * 0.2),
                };
            }
            start
        };
        (0..count).map(spread).collect()
    }

    /// The columns of an orbit's points: `t`, then the state.
    pub fn columns(&self) -> Vec<Column> {
        Section::columns_of(self.starts[0].model())
    }

    /// As [`Section::plane`].
    pub fn plane(&self) -> [usize; 2] {
        self.section(0).map_or([1, 2], |section| section.plane())
    }

    /// The setting that shows a system best: its drive's amplitude, or else its first start.
    pub fn usual_setting(system: &System) -> &'static str {
        let model = system.model();
        let drive = model.as_mechanics().and_then(|mechanics| mechanics.drive());
        let start = model.starts().next().unwrap_or(&model.settings()[0]);
        intern(drive.map_or(&start.name, |[amplitude, _]| amplitude))
    }

    /// How many orbits there are: one for each start at each value.
    pub fn orbits(&self) -> usize {
        self.starts.len() * self.axis.len()
    }

    /// Computes one orbit.
    pub fn orbit(&self, index: usize) -> Result<Orbit, Error> {
        let (x, mut section) = (self.x(index), self.section(index)?);
        let mut follow = || {
            section.by_ref().take(self.skip).try_for_each(|point| point.map(drop))?;
            let has_settled = !self.waits || section.settle()?;
            let points = section.by_ref().take(self.count).collect::<Result<Vec<_>, _>>()?;
            let period = period(&points, section.columns());
            let is_settling =
                period.is_none() && if self.waits { !has_settled } else { section.is_settling() };
            Ok(Orbit { x, start: index % self.starts.len(), points, period, is_settling })
        };
        follow().map_err(|it: Error| it.within(format!("at {}={}", self.axis.name(), brief(x))))
    }

    /// Computes the orbits, in order, leaving out any that has no section unless none has one.
    /// `progress` is told the fraction that has been started.
    pub fn compute(
        &self,
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Vec<Orbit>, Error> {
        let mut orbits = vec![None; self.orbits()];
        threads::share_out(&mut orbits, 1, threads, progress, |places| {
            for (index, place) in places {
                stop::check()?;
                *place = Some(self.orbit(index));
            }
            Ok(())
        })?;
        stop::check()?;
        let (found, failed): (Vec<_>, Vec<_>) =
            orbits.into_iter().flatten().partition(Result::is_ok);
        if found.is_empty() { failed } else { found }.into_iter().collect()
    }

    fn x(&self, index: usize) -> f64 {
        self.axis.node((index / self.starts.len()).min(self.axis.len() - 1))
    }

    fn section(&self, index: usize) -> Result<Section, Error> {
        let scene = &self.starts[index % self.starts.len()];
        Section::of(scene.varied(self.axis.name(), self.x(index))?, scene.adaptive("bifurcation")?)
    }
}

/// The shortest lag at which the last points repeat.
fn period(points: &[Vec<f64>], columns: &[Column]) -> Option<usize> {
    let is_same = |(a, b): (&Vec<f64>, &Vec<f64>)| {
        (1..columns.len()).all(|i| match columns[i].unit {
            Unit::ANGLE => wrap_angle(a[i] - b[i]).abs() <= REPEAT_TOLERANCE,
            _ => (a[i] - b[i]).abs() <= REPEAT_TOLERANCE * (1.0 + a[i].abs()),
        })
    };
    (1..=LONGEST_PERIOD.min(points.len() / 2)).find(|&lag| {
        let newest_first = points.iter().rev();
        newest_first.clone().zip(newest_first.skip(lag)).take(lag.max(16)).all(is_same)
    })
}
