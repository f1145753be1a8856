//! Where a clock's ticks fall within a frame, so that what a game moves once a frame can move
//! smoothly from tick to tick.

use crate::FixedClock;
use crate::error::{Error, non_negative};

/// One frame of a [`FixedClock`].
#[derive(Clone, Copy)]
pub struct Frame {
    /// How many ticks it has, and the length of each in seconds.
    pub ticks: u32,
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only ropes ask"))]
    pub tick: f64,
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
            tick: clock.step(),
            duration: dt,
            since_tick,
            dropped,
            start,
            length,
        }))
    }

    /// As [`take`](Self::take), but with equal ticks that fill the frame, none longer than the clock's.
    #[cfg(feature = "alloc")]
    pub fn divide(clock: &mut FixedClock, dt: f64) -> Result<Option<Self>, Error> {
        // Over less than this, an engine's rounding would call for a huge impulse.
        if non_negative("dt", dt)? < 1e-6 {
            return Ok(None);
        }
        let kept = dt.min(clock.step() * f64::from(clock.max_steps()));
        let ticks = clock.cover(kept);
        let length = f64::from(ticks);
        let (tick, dropped) = (kept / length, 1.0 - kept / dt);
        Ok(Some(Self { ticks, tick, duration: dt, since_tick: 0.0, dropped, start: 0.0, length }))
    }

    /// Its length in seconds, less what was dropped.
    #[cfg(feature = "alloc")]
    pub fn kept(self) -> f64 {
        self.length * self.tick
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
