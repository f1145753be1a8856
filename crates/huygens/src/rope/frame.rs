//! Where a clock's ticks fall within a frame, so that what a game moves once a frame can move
//! smoothly from tick to tick.

use crate::FixedClock;
use crate::error::{Error, non_negative};

/// One frame of a [`FixedClock`].
#[derive(Clone, Copy)]
pub struct Frame {
    pub ticks: u32,
    /// Its whole length, and the time from the last tick to its start, in seconds.
    pub duration: f64,
    pub since_tick: f64,
    /// The share of a long frame that the clock dropped.
    pub dropped: f64,
    /// How far into a tick the frame began, and how long it is, both in ticks.
    start: f64,
    length: f64,
}

impl Frame {
    /// Advances `clock`. A frame of no time is `None`.
    pub fn take(clock: &mut FixedClock, dt: f64) -> Result<Option<Self>, Error> {
        let asked = non_negative("dt", dt)? / clock.step();
        let start = clock.fraction();
        let ticks = clock.advance(dt);
        let length = asked.min(f64::from(clock.max_steps()));
        let (since_tick, dropped) = (start * clock.step(), 1.0 - length / asked);
        Ok((length > 0.0).then_some(Self {
            ticks,
            duration: dt,
            since_tick,
            dropped,
            start,
            length,
        }))
    }

    /// The share of it that one tick takes.
    pub fn tick_share(self) -> f64 {
        1.0 / self.length
    }

    /// For each tick, the share of the frame that has passed when it ends.
    pub fn shares(self) -> impl Iterator<Item = f64> {
        (1..=self.ticks).map(move |tick| ((f64::from(tick) - self.start) / self.length).min(1.0))
    }
}
