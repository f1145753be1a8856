//! Turning uneven frames into even steps.

use crate::error::{Error, positive, require};

/// Frames that add up to a whole step but for rounding, even in f32, must not miss it.
const SLACK: f64 = 1e-4;

/// A clock that cuts frames of any length into steps of one length.
///
/// ```
/// let mut clock = huygens::FixedClock::default();
/// let (mut previous, mut height) = (0.0, 0.0);
/// for _ in 0..clock.advance(0.01) {
///     previous = height;
///     height += 2.0 * clock.step();
/// }
/// let drawn = clock.interpolate(previous, height); // one step behind, and smooth
/// assert!((drawn - 2.0 * (0.01 - clock.step())).abs() < 1e-12);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedClock {
    step: f64,
    max_steps: u32,
    /// Time owed to the simulation, in steps.
    owed: f64,
    ticks: u64,
}

crate::snapshot::fields!([] FixedClock { step, max_steps, owed, ticks });

impl Default for FixedClock {
    /// Steps of 1/240 s, and at most a quarter of a second of them a frame.
    fn default() -> Self {
        Self { step: 1.0 / 240.0, max_steps: 60, owed: 0.0, ticks: 0 }
    }
}

impl FixedClock {
    /// A clock with steps of `step` seconds, and at most `max_steps` of them a frame.
    pub fn new(step: f64, max_steps: u32) -> Result<Self, Error> {
        require(max_steps > 0, "max_steps", "must be at least 1")?;
        Ok(Self { step: positive("step", step)?, max_steps, ..Self::default() })
    }

    /// Adds a frame of `dt` seconds, and returns how many steps to take.
    ///
    /// Time beyond the limit is dropped, so that a long frame cannot cause a longer one.
    /// A negative or non-finite `dt` adds nothing.
    pub fn advance(&mut self, dt: impl Into<f64>) -> u32 {
        let dt = dt.into();
        if !(dt > 0.0 && dt.is_finite()) {
            return 0;
        }
        self.owed += (dt / self.step).min(f64::from(self.max_steps));
        let steps = ((self.owed + SLACK) as u32).min(self.max_steps);
        self.owed -= f64::from(steps);
        self.ticks += u64::from(steps);
        steps
    }

    /// Hands out the fewest steps that cover `dt`, and owes nothing after them.
    #[cfg(feature = "alloc")]
    pub(crate) fn cover(&mut self, dt: f64) -> u32 {
        let steps = (libm::ceil(dt / self.step - SLACK) as u32).max(1);
        (self.owed, self.ticks) = (0.0, self.ticks + u64::from(steps));
        steps
    }

    /// The length of a step, in seconds.
    pub fn step(&self) -> f64 {
        self.step
    }

    pub(crate) fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// How many steps have been handed out.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How far the frame is into the next step, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.owed.clamp(0.0, 1.0)
    }

    /// The value to draw, given its values after the last two steps.
    pub fn interpolate(&self, previous: f64, current: f64) -> f64 {
        previous + (current - previous) * self.fraction()
    }
}

/// A sum of frame times that keeps the bits that plain addition would round away.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Elapsed {
    sum: f64,
    lost: f64,
}

impl Elapsed {
    /// Knuth's two-sum.
    pub fn plus(self, dt: f64) -> Self {
        let sum = self.sum + dt;
        let added = sum - self.sum;
        Self { sum, lost: self.lost + ((self.sum - (sum - added)) + (dt - added)) }
    }

    pub fn seconds(self) -> f64 {
        self.sum + self.lost
    }
}
