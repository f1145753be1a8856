//! A body on a light line that goes slack, reels, and wraps round corners.

mod corner;
#[cfg(feature = "alloc")]
mod level;
mod line;
mod motion;
#[cfg(feature = "alloc")]
mod narrow_phase;
mod pulls;
mod query;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod saved;
mod settings;
mod slide;
mod terrain;

use core::array::from_fn;
use core::marker::PhantomData;

use self::corner::SHORTEST;
use self::line::Line;
pub use self::line::MAX_CORNERS;
use self::motion::{Body, Hook, Tick};
use self::query::Query;
pub use self::query::Sweep;
use self::terrain::{Preview, Terrain};
use super::bounds::{LARGEST, amount, down, vector};
use super::frame::Frame;
use super::glide::Glide;
#[cfg(feature = "alloc")]
use super::level::Colliders;
use crate::error::{Error, Outcome, require};
use crate::math::{Real, vector::Vector};
use crate::{FixedClock, GRAVITY, snapshot};

/// The most hooks on one body.
pub const MAX_HOOKS: usize = 4;

/// A player on a grappling hook, in `N` = 2 or 3 dimensions.
///
/// Either let it move the player, with [`step`](Self::step), or keep your own character controller
/// and pass its velocity through [`constrain`](Self::constrain).
///
/// ```
/// let mut hook = huygens::Grapple::<2>::attach([0.0, 10.0], [-6.0, 2.0], [4.0, -3.0])?;
/// hook.reel(6.0, 2.0);
/// let corner = [1.0, 7.0];
/// hook.step_wrapping(1.0 / 60.0, |sweep| sweep.catches(corner).then_some(corner));
/// let (position, velocity) = hook.release();
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grapple<const N: usize, T: Real = f32> {
    /// The state at the last tick, and carried on from there to the end of the frame.
    body: Body<N>,
    hook: Hook<N>,
    shown_body: Body<N>,
    shown: Hook<N>,
    clock: FixedClock,
    anchor: Glide<N>,
    /// The revision of the level at its last step.
    seen: u64,
    real: PhantomData<T>,
}

snapshot::fields!([const N: usize, T: Real] Grapple<N, T> { body, hook, shown_body, shown, clock, anchor, real; seen: 0 });

/// Attaching and moving.
impl<const N: usize, T: Real> Grapple<N, T> {
    /// Hooks a moving body of 1 kg to `anchor`, with just enough line to reach, so that nothing jumps.
    pub fn attach(
        anchor: impl Into<[T; N]>,
        position: impl Into<[T; N]>,
        velocity: impl Into<[T; N]>,
    ) -> Result<Self, Error> {
        let anchor = vector("anchor", anchor)?;
        let body = Body {
            position: vector("position", position)?,
            velocity: vector("velocity", velocity)?,
            gravity: down() * GRAVITY,
            pump: Vector::ZERO,
            damping: 0.0,
            mass: 1.0,
            radius: 0.0,
            top_speed: LARGEST,
            wall: None,
        };
        Ok(Self::hooked(anchor, [body; 2], FixedClock::default()))
    }

    /// Another hook on the same body, with this one's settings. Step the two
    /// [together](Self::step_together), or keep only the new one.
    pub fn attach_another(&self, anchor: impl Into<[T; N]>) -> Result<Self, Error> {
        let mut other =
            Self::hooked(vector("anchor", anchor)?, [self.body, self.shown_body], self.clock);
        (other.hook.breaking_tension, other.seen) = (self.hook.breaking_tension, self.seen);
        Ok(other)
    }

    fn hooked(anchor: Vector<N>, [body, shown_body]: [Body<N>; 2], clock: FixedClock) -> Self {
        let length = (body.position - anchor)
            .length()
            .max((shown_body.position - anchor).length())
            .max(SHORTEST);
        let hook = Hook {
            line: Line::straight(anchor, body.position),
            length,
            reel: [length, 0.0],
            is_stalled: false,
            breaking_tension: f64::INFINITY,
            is_broken: false,
            pull: 0.0,
            goal: anchor,
            lift: Vector::ZERO,
        };
        Self {
            body,
            hook,
            shown_body,
            shown: hook,
            clock,
            anchor: Glide::still(anchor),
            seen: 0,
            real: PhantomData,
        }
    }

    /// Moves on by `dt` seconds, in ticks of 1/240 s. Time beyond a quarter of a second is dropped.
    pub fn step(&mut self, dt: T) -> Outcome {
        self.step_wrapping(dt, |_| None)
    }

    /// As [`step`](Self::step), asking `corner` each tick what the line has caught on. It grips
    /// there, and unwraps by itself.
    pub fn step_wrapping(
        &mut self,
        dt: T,
        mut corner: impl FnMut(Sweep<N, T>) -> Option<[T; N]>,
    ) -> Outcome {
        Outcome::of(|| {
            Self::advance(core::slice::from_mut(self), dt.into(), &mut Query(&mut corner))
        })
    }

    /// For a game's own character controller: given where the body is, and the velocity that it is
    /// about to be moved with for `dt`, returns the velocity to keep and move with instead.
    ///
    /// It reels and wraps too. Gravity, damping, pumping and walls are left to the controller.
    pub fn constrain(
        &mut self,
        position: impl Into<[T; N]>,
        velocity: impl Into<[T; N]>,
        dt: T,
        mut corner: impl FnMut(Sweep<N, T>) -> Option<[T; N]>,
    ) -> Result<[T; N], Error> {
        let state = [vector("position", position)?, vector("velocity", velocity)?];
        Self::restrain(core::slice::from_mut(self), state, dt.into(), &mut Query(&mut corner))
    }

    snapshot::methods!([b'G', N as u8], |old, new| {
        let is_sound = [new.hook.line, new.shown.line]
            .iter()
            .all(|it| it.count.saturating_add(it.reached) <= MAX_CORNERS);
        is_sound && snapshot::replace(old, Self { seen: old.seen, ..new })
    });

    fn advance(all: &mut [Self], dt: f64, terrain: &mut dyn Terrain<N>) -> Result<(), Error> {
        let Self { mut body, mut clock, .. } = *leader(all)?;
        let Some(frame) = Frame::take(&mut clock, dt)? else { return Ok(()) };
        let (h, is_alone) = (clock.step(), all.len() == 1);
        terrain.seek([0.0; 2]);
        // `set_state` may have moved the body.
        Self::catch_up(all, &mut body, terrain);
        for it in all.iter_mut() {
            // An anchor must not cover a long frame's distance in a short time.
            let [by, boost] = it.anchor.begin(frame);
            let is_strong = boost.length() * body.mass <= it.hook.breaking_tension * dt;
            if is_alone && it.hook.line.count == 0 && !it.hook.is_broken && is_strong {
                (body.position, body.velocity) = (body.position + by, body.velocity + boost);
                it.hook.line.carry(by);
            }
        }
        for share in frame.shares() {
            let parts = all.iter().map(|it| it.hook.substeps(&body, h)).max().unwrap_or(1);
            let (h, span) = (h / f64::from(parts), frame.tick_share() / f64::from(parts));
            for share in (0..parts).rev().map(|left| share - span * f64::from(left)) {
                terrain.seek([share - span, share]);
                all.iter_mut().for_each(|it| it.hook.goal = it.anchor.at(share));
                Tick { body: &mut body, hooks: hooks(all, |it| &mut it.hook), terrain, h }.run();
            }
        }
        let mut shown_body = body;
        for it in all.iter_mut() {
            it.anchor.end();
            it.shown = Hook { goal: it.anchor.to, breaking_tension: f64::INFINITY, ..it.hook };
        }
        // Over less time than this, rounding would pass for a pull.
        if clock.fraction() > 1e-3 {
            terrain.seek([1.0 - clock.fraction() * frame.tick_share(), 1.0]);
            let (hooks, h) = (hooks(all, |it| &mut it.shown), clock.fraction() * h);
            Tick { body: &mut shown_body, hooks, terrain: &mut Preview(terrain), h }.run();
        }
        for it in all {
            (it.body, it.shown_body, it.clock, it.shown.pull) =
                (body, shown_body, clock, it.hook.pull);
        }
        Ok(())
    }

    fn restrain(
        all: &mut [Self],
        [position, velocity]: [Vector<N>; 2],
        dt: f64,
        terrain: &mut dyn Terrain<N>,
    ) -> Result<[T; N], Error> {
        let (h, mut body) = (amount("dt", dt)?, Body { position, velocity, ..leader(all)?.body });
        terrain.seek([0.0; 2]);
        Self::catch_up(all, &mut body, terrain);
        let position = body.position;
        if h > 1e-9 {
            terrain.seek([0.0, 1.0]);
            for it in all.iter_mut() {
                (it.hook.goal, it.anchor) = (it.anchor.to, Glide::still(it.anchor.to));
            }
            Tick { body: &mut body, hooks: hooks(all, |it| &mut it.hook), terrain, h }.constrain();
        }
        for it in all {
            // The controller has the last word on where the body gets to.
            (it.body, it.shown_body, it.shown) = (Body { position, ..body }, body, it.hook);
        }
        Ok(body.velocity.narrow())
    }

    /// Follows a body that the game has moved, and keeps each end of a line clear of the surface
    /// that it is on.
    fn catch_up(all: &mut [Self], body: &mut Body<N>, terrain: &mut dyn Terrain<N>) {
        for Self { hook, anchor, .. } in all.iter_mut() {
            let is_lifted = hook.lift != Vector::ZERO;
            let open = if is_lifted { anchor.from + hook.lift * 2.0 } else { hook.line.point(1) };
            let lift = terrain.lift(anchor.from, open) - anchor.from;
            if lift != hook.lift {
                let taut = hook.line.length();
                hook.line.ends[0] += lift - core::mem::replace(&mut hook.lift, lift);
                hook.length += (hook.line.length() - taut).max(0.0);
            }
        }
        let mut ends = all.iter().filter(|it| !it.hook.is_broken).map(|it| it.hook.line.ends[1]);
        if let Some(last) = ends.find(|&end| end != body.position) {
            body.position = terrain.lift(body.position, last);
            Tick { body, hooks: hooks(all, |it| &mut it.hook), terrain, h: 0.0 }.wrap();
        }
    }
}

/// In a level.
#[cfg(feature = "alloc")]
impl<const N: usize, T: Real> Grapple<N, T> {
    /// As [`step`](Self::step), in a level. The line wraps round its colliders and slides along
    /// their edges, and the body slides on their surfaces.
    pub fn step_in(&mut self, dt: T, level: &mut Colliders<N>) -> Outcome {
        Self::step_together(core::slice::from_mut(self), dt, level)
    }

    /// As [`step_in`](Self::step_in), for up to four hooks on one body, which is the first hook's.
    /// Reels that would tear the body between them stall.
    pub fn step_together(hooks: &mut [Self], dt: T, level: &mut Colliders<N>) -> Outcome {
        Outcome::of(|| {
            Self::visit(hooks, level, |hooks, level| Self::advance(hooks, dt.into(), level))
        })
    }

    /// As [`constrain`](Self::constrain), in a level, for up to four hooks on one body.
    pub fn constrain_together(
        hooks: &mut [Self],
        position: impl Into<[T; N]>,
        velocity: impl Into<[T; N]>,
        dt: T,
        level: &mut Colliders<N>,
    ) -> Result<[T; N], Error> {
        let state = [vector("position", position)?, vector("velocity", velocity)?];
        Self::visit(hooks, level, |hooks, level| Self::restrain(hooks, state, dt.into(), level))
    }

    fn visit<R>(
        hooks: &mut [Self],
        set: &mut Colliders<N>,
        work: impl FnOnce(&mut [Self], &mut dyn Terrain<N>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (seen, revision) = (leader(hooks)?.seen, set.begin_step());
        let result = work(hooks, &mut level::Level { set, seen, shares: [0.0; 2] })?;
        hooks.iter_mut().for_each(|it| it.seen = revision);
        Ok(result)
    }
}

fn leader<H>(all: &[H]) -> Result<&H, Error> {
    require((1..=MAX_HOOKS).contains(&all.len()), "hooks", "must number from 1 to 4")
        .map(|()| &all[0])
}

fn hooks<H, const N: usize>(
    all: &mut [H],
    pick: fn(&mut H) -> &mut Hook<N>,
) -> [Option<&mut Hook<N>>; MAX_HOOKS] {
    let mut each = all.iter_mut().map(pick);
    from_fn(|_| each.next())
}
