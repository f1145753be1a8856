//! Any system in motion, whatever its kind.

use std::sync::{Arc, OnceLock};

pub use huygens_model::integrate::diverged;
pub use huygens_model::text::brief;

use super::sketch::Scenery;
use super::{Path, Settings};
use crate::drawing::Drawing;
use crate::{Error, Integrator, Unit};

/// The most steps that the adaptive method takes in one run.
pub const MAX_ADAPTIVE_STEPS: f64 = 1e8;

/// A system part of the way through its motion.
pub trait Motion: Send {
    fn time(&self) -> f64;

    /// Moves on to a later time. Where it stops on the way has no effect on the motion.
    fn advance_to(&mut self, t: f64) -> Result<(), Error>;

    /// Appends the value of each of the system's own columns.
    fn columns(&self, row: &mut Vec<f64>);

    /// Kinetic and potential energy, if the system has them.
    fn energies(&self) -> Option<[f64; 2]>;

    /// The power that friction is taking, if there is a source of energy to tell it apart from.
    fn friction(&self) -> Option<f64> {
        None
    }

    /// When a `when` line ended it, if one has.
    fn stopped_at(&self) -> Option<f64> {
        None
    }

    /// The path of a system that is one differential equation.
    fn path(&self) -> Option<&Path> {
        None
    }

    fn draw(&self, drawing: &mut Drawing);

    /// The azimuth and the elevation from which it is drawn, if it has depth.
    fn eye(&self) -> Option<[f64; 2]> {
        None
    }

    fn look(&mut self, _eye: [f64; 2]) {}

    /// Adds to a drawing what takes work to find: room for the motion to come, and any walls.
    fn frame(&self, _drawing: &mut Drawing) {}

    /// Where `frame` keeps what it has found.
    fn scenery(&mut self) -> Option<&mut Arc<OnceLock<Scenery>>> {
        None
    }

    fn notes(&self) -> Notes;

    /// Carries on from here with other parameters or another integrator.
    fn retune(&mut self, settings: &Settings, integrator: Integrator) -> Result<(), Error>;

    /// Carries on from the nearest state to these coordinates that is allowed, if it has a path.
    fn jump(&mut self, _coordinates: &[f64], _integrator: Integrator) -> Result<(), Error> {
        Ok(())
    }

    /// Puts a handle at `point`, moving at `velocity`. Returns settings that start that way, or
    /// `None` if the system carries on, pulled, until it is released.
    fn drag(&mut self, handle: usize, point: [f64; 2], velocity: [f64; 2]) -> Option<Settings>;

    fn release(&mut self) {}

    /// Does the `action` that its notes name.
    fn act(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn fork(&self) -> Box<dyn Motion>;
}

impl Clone for Box<dyn Motion> {
    fn clone(&self) -> Self {
        self.fork()
    }
}

/// What theory says about a motion.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Labelled values, such as periods.
    pub figures: Vec<(&'static str, f64, Unit)>,
    /// The bounds within which the first column decays.
    pub envelope: Option<[f64; 2]>,
    /// What a reader must know so as not to be misled.
    pub remarks: Vec<&'static str>,
    /// What can be done to it now, in a word or two.
    pub action: Option<&'static str>,
}

impl Notes {
    pub fn of(figures: impl Into<Vec<(&'static str, f64, Unit)>>) -> Self {
        Self { figures: figures.into(), ..Self::default() }
    }

    pub fn with_remark(mut self, applies: bool, remark: &'static str) -> Self {
        self.remarks.extend(applies.then_some(remark));
        self
    }
}

/// The time, the system's own columns and the energy, refused if any is not finite.
pub fn row(motion: &dyn Motion, row: &mut Vec<f64>) -> Result<(), Error> {
    row.clear();
    row.push(motion.time());
    motion.columns(row);
    row.extend(motion.energies().map(|[kinetic, potential]| kinetic + potential));
    check_row(row)
}

pub fn check_row(row: &mut [f64]) -> Result<(), Error> {
    // Adding zero turns −0 into 0.
    row.iter_mut().for_each(|value| *value += 0.0);
    if row.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(diverged(row[0])) }
}

/// A bound on the steps that a second of motion may take, which allows for bursts. It gives up on
/// a stiff system within moments, rather than when the limit is reached.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    per_second: f64,
    burst: f64,
    credit: f64,
    /// How many usual steps one of this motion counts as.
    weight: f64,
}

impl Pace {
    pub const BURST: f64 = 50_000.0;

    pub fn per_second(per_second: f64) -> Self {
        Self { per_second, burst: Self::BURST, credit: Self::BURST, weight: 1.0 }
    }

    /// One of so many equal shares of this pace.
    pub fn shared_by(self, shares: f64) -> Self {
        let [per_second, burst] = [self.per_second, self.burst].map(|it| it / shares.max(1.0));
        Self { per_second, burst, credit: burst, ..self }
    }

    /// The same pace for steps of so many operations. A large one is allowed fewer steps.
    pub fn for_cost(self, operations: usize) -> Self {
        Self { weight: (operations as f64 / 12_000.0).max(1.0), ..self }
    }

    /// The pace that keeps a run of this length within the limit.
    pub fn for_run(duration: f64) -> Self {
        Self::per_second(MAX_ADAPTIVE_STEPS / duration.max(1e-300))
    }

    /// Refuses a motion that is known to take more steps a second than this.
    pub fn allow(&self, per_second: f64) -> Result<(), Error> {
        if per_second <= self.per_second {
            return Ok(());
        }
        let excess = brief(per_second / self.per_second);
        Err(Error::input(format!("this is {excess} times the limit on work"))
            .with_help("shorten the duration, or use fewer links"))
    }

    /// Counts some `steps` that took `span` in all, and ended at `t`.
    #[inline]
    pub fn count(&mut self, t: f64, span: f64, steps: f64) -> Result<(), Error> {
        let earned = if span > 0.0 { span * self.per_second } else { 0.0 };
        self.credit = (self.credit + earned).min(self.burst) - steps * self.weight;
        if self.is_spent() { Err(self.too_stiff(t, span / steps)) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.credit < 0.0
    }

    #[cold]
    fn too_stiff(&self, t: f64, h: f64) -> Error {
        let [t, h, least] = [t, h, self.weight / self.per_second].map(brief);
        Error::failure(format!(
            "the motion is too stiff or too long to follow: at t = {t} s it needs steps of {h} s, \
             and the limit on steps allows no less than {least} s"
        ))
        .with_help("shorten the duration, or lower the damping, stiffness or speed")
    }
}

pub fn too_large() -> Error {
    Error::input("these settings give numbers too large for a float to hold")
        .with_help("use values nearer to 1")
}
