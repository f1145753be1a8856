//! What happens when a motion reaches a surface.
//!
//! Which surfaces are held, and which side of the rest the motion is on, is found by trial: a
//! choice is made, and the next series shows at once if it was wrong. A switch that the motion
//! comes straight back to is held, and a hold with no margin is let go. With the first fault
//! mended each time, that is Murty's least-index method for a linear complementarity problem.

use smallvec::SmallVec;

use super::contact::Contact;
use super::jumps::Jump;
use super::pack::{LENGTH, UNIT};
use super::regime::{Kind, Watch};
use super::{Event, Integrator, fault};
use crate::graph::Variable;
use crate::lanes::Lanes;
use crate::{Error, Role};

/// The most changes of one switch, or firings of one `when`, at one moment.
const MOST_CHANGES: u32 = 30;
const MOST_FIRINGS: u32 = 200;

#[derive(Clone, Copy)]
pub enum Pending {
    Crossing(Crossing),
    /// A tiny step of Euler's method. The series `is_sound` if its first terms are numbers.
    Hop {
        length: f64,
        is_sound: bool,
    },
    /// This constraint has no direction left of its own.
    Jam(usize),
}

/// A watch that has lost its sign.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub watch: usize,
    /// The side of its surface that the motion is heading for.
    pub side: f64,
    /// How fast the watched formula is changing.
    pub rate: f64,
    /// How fast that rate was falling, as the step began.
    pub pressure: f64,
    /// Whether no time has passed since the series was made.
    pub is_immediate: bool,
    /// If not, a jump has carried it across.
    pub is_on_surface: bool,
}

/// What has happened since the time last moved.
#[derive(Clone, Default)]
pub struct Instant {
    touches: SmallVec<[Touch; 2]>,
    /// The surfaces that were held as it began, if that has changed.
    held: Option<Vec<usize>>,
    /// Its impacts and firings, if events are kept.
    events: Vec<Event>,
    /// For each tangent, how much later its motion reaches this instant.
    pub delays: Vec<f64>,
    /// The most that twice the kinetic energy has been.
    pub vigour: f64,
    pub hops: u32,
}

/// What has happened to one surface.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    surface: usize,
    /// How often its watches have failed.
    pub count: u32,
    /// Whether its function is 0 but for rounding, and the room that it is then given.
    pub is_on_surface: bool,
    pub slack: f64,
    /// The acceleration with which a limit's gap was closing.
    pub pressure: f64,
    /// Whether it was held by rounding error alone, so that letting go is no event.
    pub is_idle: bool,
    /// Whether it is a corner that has turned the motion back.
    is_wall: bool,
}

/// When one `when` line has fired.
#[derive(Clone, Copy, Default)]
pub struct Firings {
    last: f64,
    /// The latest interval, the longest, and how many in a row have shrunk.
    interval: f64,
    longest: f64,
    shrunk: u32,
}

impl Firings {
    /// Takes in another. Says whether they are closing in on one moment, as bounces that die away do.
    /// Rounding would soon let the motion slip through.
    fn crowd(&mut self, t: f64, moment: f64) -> bool {
        let interval = (t - std::mem::replace(&mut self.last, t)).abs();
        if interval == 0.0 {
            return false;
        }
        let is_again = self.longest > 0.0;
        self.shrunk = if interval < self.interval { self.shrunk + 1 } else { 0 };
        (self.interval, self.longest) = (interval, self.longest.max(interval));
        (is_again && interval < 1024.0 * moment)
            || (self.shrunk >= 2 && interval < 1e-6 * self.longest)
    }
}

impl Instant {
    pub fn touch(&self, surface: usize) -> Touch {
        self.touches.iter().find(|it| it.surface == surface).copied().unwrap_or_default()
    }

    pub fn touch_mut(&mut self, surface: usize) -> &mut Touch {
        let index =
            self.touches.iter().position(|it| it.surface == surface).unwrap_or(self.touches.len());
        if index == self.touches.len() {
            self.touches.push(Touch { surface, ..Touch::default() });
        }
        &mut self.touches[index]
    }
}

impl Integrator {
    pub(super) fn resolve(&mut self, pending: Pending) -> Result<(), Error> {
        self.jolted = self.start();
        match pending {
            Pending::Crossing(crossing) => self.cross(crossing),
            Pending::Jam(surface) => Err(fault::jammed(self.start(), self.surface(surface).line)),
            Pending::Hop { length, is_sound } => self.hop(length, is_sound),
        }?;
        for index in 0..self.regime().watches.len() {
            let watch = self.regime().watches[index];
            if watch.kind == Kind::Side && self.instant.touch(watch.surface).is_on_surface {
                self.packs
                    .iter_mut()
                    .for_each(|pack| pack.set_floor(index, pack.floor(index).max(0.0)));
            }
        }
        if self.is_stopped {
            self.close_instant();
        }
        Ok(())
    }

    fn cross(&mut self, crossing: Crossing) -> Result<(), Error> {
        let Crossing { side, is_immediate, is_on_surface, .. } = crossing;
        let watch = self.regime().watches[crossing.watch];
        let (surface, system) = (watch.surface, self.system.clone());
        let touch = self.instant.touch_mut(surface);
        let (is_return, is_first) = (touch.is_on_surface && is_immediate, touch.count == 0);
        (touch.count, touch.is_on_surface) =
            (touch.count + 1, is_on_surface || matches!(watch.kind, Kind::Margin(_)));
        let count = touch.count;
        if is_first && is_on_surface && self.tangents > 0 && !self.is_gentle(watch, crossing.rate) {
            self.find_delays(crossing);
        }
        if self.log.is_some() && matches!(watch.kind, Kind::Margin(_)) {
            let force = self.packs[0].terms(watch.column).take(3).map(f64::abs).sum::<f64>();
            self.instant.touch_mut(surface).is_idle =
                self.is_negligible(surface, force * self.unit());
        }
        self.wait(1.0);
        match (&system.motion.surfaces[surface].role, watch.kind) {
            (Role::Switch { .. }, _) if count > MOST_CHANGES => {
                return Err(fault::chatters(self.start()));
            }
            (Role::When(_), _) if count > MOST_FIRINGS => {
                return Err(fault::fires_for_ever(self.start(), self.surface(surface).line));
            }
            (Role::Constraint, _) => self.doubt(surface, watch.column)?,
            (_, Kind::Margin(_)) => self.release(surface, side),
            (Role::Limit { .. }, _) => {
                self.instant.touch_mut(surface).pressure = crossing.pressure;
                if !self.collide()? {
                    self.rest_on(surface);
                }
            }
            (Role::Friction { .. }, _) if is_on_surface => self.stick(surface, crossing.watch),
            (Role::Switch { is_sharp: true, .. }, _)
                if is_return && !self.instant.touch(surface).is_wall =>
            {
                self.hold(surface)
            }
            // Swings across a kink that have died away too far for the time to resolve.
            (Role::Switch { is_sharp: true, .. }, _)
                if is_first
                    && is_on_surface
                    && self.packs[0].input(Variable::Branch(surface), 0) != 0.0
                    && crossing.rate.abs() < self.least_speed(crossing.pressure) =>
            {
                self.hold(surface);
                self.project();
            }
            (&Role::Switch { is_corner, .. }, _) => self.switch(surface, side, is_corner)?,
            (Role::When(trigger), _) if side > 0.0 => self.fire(surface, trigger.stops)?,
            _ => self.set(Variable::Branch(surface), side),
        }
        self.wait(-1.0);
        Ok(())
    }

    /// Whether a limit is met or left with no change in the rates. Its moment is then ill defined,
    /// and makes no difference.
    fn is_gentle(&mut self, watch: Watch, rate: f64) -> bool {
        match (&self.surface(watch.surface).role, watch.kind) {
            (Role::Limit { .. }, Kind::Gap) => {
                let contact = self.contacts().into_iter().find(|it| it.surface == watch.surface);
                contact.is_some_and(|it| !Contact { speed: rate, ..it }.moves(self.most_vigour))
            }
            (role, _) => matches!(role, Role::Limit { .. } | Role::Constraint),
        }
    }

    /// The least speed whose flight against an acceleration the time can resolve.
    pub(super) fn least_speed(&self, pressure: f64) -> f64 {
        16.0 * pressure.abs() * self.moment()
    }

    fn switch(&mut self, surface: usize, side: f64, is_corner: bool) -> Result<(), Error> {
        let is_corner = is_corner && self.packs[0].input(Variable::Branch(surface), 0) != 0.0;
        let restraints = Vec::from_iter(
            self.regime().held.iter().copied().filter(|&it| self.surface(it).is_restraint()),
        );
        if !is_corner
            || self.leap(Jump::Corner { surface, held: restraints.clone(), crosses: true })
        {
            self.set(Variable::Branch(surface), side);
        } else if self.leap(Jump::Corner { surface, held: restraints.clone(), crosses: false }) {
            self.instant.touch_mut(surface).is_wall = true;
        } else {
            return Err(fault::singular(self.start()));
        }
        // A corner may have changed a speed that is held, and a switch a restraint's direction.
        if !restraints.is_empty() {
            self.collide()?;
            self.project();
        }
        Ok(())
    }

    fn fire(&mut self, surface: usize, stops: bool) -> Result<(), Error> {
        self.set(Variable::Branch(surface), 1.0);
        let (t, line) = (self.start(), self.surface(surface).line);
        let outputs =
            self.system.jump(Jump::Assignment(surface)).evaluate(&self.packs[0].inputs(0));
        if !outputs[self.regime().parts * self.layout().state()..].iter().all(|&it| it > 0.0) {
            return Ok(());
        }
        let (moment, first) = (self.moment(), Firings { last: self.origin, ..Firings::default() });
        self.fired.resize(self.fired.len().max(surface + 1), first);
        if self.fired[surface].crowd(t, moment) {
            return Err(fault::fires_for_ever(t, line));
        }
        if !self.leap(Jump::Assignment(surface)) {
            return Err(fault::diverged(t).within(format!("line {line}")));
        }
        self.is_stopped = stops;
        self.reseat()?;
        self.record(line);
        if stops { Ok(()) } else { self.collide().map(drop) }
    }

    /// Makes a jump, and forgets having been on each surface that it leaves.
    pub(super) fn leap(&mut self, jump: Jump) -> bool {
        let is_impact = matches!(jump, Jump::Impact(_));
        if is_impact && self.regime().watches.iter().all(|it| it.kind == Kind::Gap) {
            return self.jump(jump);
        }
        let before = self.system.functions.evaluate(&self.packs[0].inputs(0));
        let is_made = self.jump(jump);
        let after = self.system.functions.evaluate(&self.packs[0].inputs(0));
        self.instant
            .touches
            .iter_mut()
            .for_each(|it| it.is_on_surface &= before[it.surface] == after[it.surface]);
        for (index, watch) in self.regime().clone().watches.iter().enumerate() {
            if before[watch.surface] != after[watch.surface] {
                if matches!(self.surface(watch.surface).role, Role::When(_))
                    && after[watch.surface] < 0.0
                {
                    self.set(Variable::Branch(watch.surface), -1.0);
                }
                self.packs.iter_mut().for_each(|pack| pack.set_floor(index, watch.usual_floor()));
            }
        }
        is_made
    }

    fn hop(&mut self, length: f64, is_sound: bool) -> Result<(), Error> {
        // A switch that has just been held may have no jump to slide on, and so no branch.
        let is_trial =
            |&&it: &&usize| !self.surface(it).is_restraint() && self.instant.touch(it).count > 0;
        if let Some(&surface) = self.regime().held.iter().find(is_trial).filter(|_| !is_sound) {
            self.wait(1.0);
            // A corner is crossed only by its own law.
            let is_corner =
                matches!(self.surface(surface).role, Role::Switch { is_corner: true, .. });
            let branch = self.packs[0].input(Variable::Branch(surface), 0);
            self.release(surface, if is_corner { branch } else { -branch });
            self.wait(-1.0);
            return Ok(());
        }
        let (regime, unit) = (self.regime().clone(), self.unit());
        let rates: Vec<f64> = regime
            .watches
            .iter()
            .map(|it| self.packs[0].terms(it.column).nth(1).unwrap_or(0.0) / unit)
            .collect();
        self.set_own(LENGTH, length / unit);
        for pack in &mut self.packs {
            pack.keep_first_order();
            pack.advance();
        }
        self.set_own(UNIT, Lanes([length]).power_of_two().0[0]);
        (self.jolted, self.instant.hops) = (self.start(), self.instant.hops + 1);

        // A root's base has often crossed 0 with a switch, whose old branch would now make it negative.
        let values = self.system.functions.evaluate(&self.packs[0].inputs(0));
        for (index, watch) in regime.watches.iter().enumerate().filter(|it| it.1.kind == Kind::Side)
        {
            let (value, branch) =
                (values[watch.surface], self.packs[0].input(Variable::Branch(watch.surface), 0));
            if value != 0.0
                && value * branch <= 0.0
                && !self.instant.touch(watch.surface).is_on_surface
            {
                let crossing = Crossing {
                    watch: index,
                    side: value.signum(),
                    rate: rates[index],
                    pressure: 0.0,
                    is_immediate: false,
                    is_on_surface: true,
                };
                return self.cross(crossing);
            }
        }
        Ok(())
    }

    pub(super) fn hold(&mut self, surface: usize) {
        let mut held = self.regime().held.clone();
        held.insert(held.partition_point(|&it| it < surface), surface);
        self.enter(held);
    }

    pub(super) fn release(&mut self, surface: usize, side: f64) {
        self.set(Variable::Branch(surface), side);
        self.enter(self.regime().held.iter().copied().filter(|&it| it != surface).collect());
    }

    fn enter(&mut self, held: Vec<usize>) {
        self.needs_projection = !held.is_empty();
        let (before, regime) = (self.regime().clone(), self.system.regime(held));
        self.instant.held.get_or_insert_with(|| before.held.clone());
        self.packs.iter_mut().for_each(|pack| *pack = pack.under(&regime));
    }

    /// Notes an event that has just happened.
    pub(super) fn record(&mut self, line: usize) {
        if self.log.is_some() {
            let state = self.packs[0].inputs(0)[1..=self.layout().state()].into();
            self.instant.events.push(Event { t: self.start(), line, state });
        }
    }

    /// Ends an instant, now that the time moves on. Only what its trials came to is an event.
    #[inline]
    pub(super) fn close_instant(&mut self) {
        let instant = &self.instant;
        if instant.touches.is_empty() && instant.hops == 0 && instant.held.is_none() {
            return;
        }
        for surface in 0..self.system.motion.surfaces.len()
            * usize::from(self.log.is_some() && self.start() != self.origin)
        {
            let (line, is_held) =
                (self.surface(surface).line, self.regime().held.contains(&surface));
            let has_changed =
                self.instant.held.as_ref().is_some_and(|it| it.contains(&surface) != is_held);
            let is_told = match self.surface(surface).role {
                Role::Limit { .. } => {
                    !is_held
                        && !self.instant.touch(surface).is_idle
                        && self.instant.events.iter().all(|it| it.line != line)
                }
                Role::Friction { .. } => true,
                _ => false,
            };
            if has_changed && is_told {
                self.record(line);
            }
        }
        let events = std::mem::take(&mut self.instant).events;
        self.log.iter_mut().for_each(|log| log.extend_from_slice(&events));
    }
}
