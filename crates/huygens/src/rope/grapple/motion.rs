//! One tick of a body on its hooks.
//!
//! Each taut line pulls along itself by just enough to keep the body within reach (Andersen's
//! RATTLE). That keeps angular momentum about the pivot, and energy does not drift.

use super::MAX_HOOKS;
use super::line::Line;
use super::pulls::{self, Constraint, MOST};
use super::terrain::{Contact, Terrain};
use crate::math::{self, vector::Vector};
use crate::rope::bounds::{LARGEST, down};
use crate::snapshot::fields;

/// The speed at which a body that is out of reach is drawn back, in m/s.
const RETURN_SPEED: f64 = 1.0;
/// The most radians that a line should turn about a corner in one step.
const MOST_TURN: f64 = 0.05;
/// How far out of reach it must be held for the reel to stall, in metres.
const STALL: f64 = 0.05;
/// Reels slow down so as to move the body at no more than this many times their own speed, and
/// stall where its lines are within this sine of being opposite.
const LEVERAGE: f64 = 3.0;
const LEAST_OPENING: f64 = 0.05;
/// What lines give when they can pull against each other, as a share of what their pull moves the
/// body in a tick: 9 µm under its weight.
const COMPLIANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Body<const N: usize> {
    pub position: Vector<N>,
    pub velocity: Vector<N>,
    pub gravity: Vector<N>,
    pub pump: Vector<N>,
    pub damping: f64,
    pub mass: f64,
    pub radius: f64,
    pub top_speed: f64,
    /// The normal of the wall that pressed on it hardest in the last tick.
    pub wall: Option<Vector<N>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hook<const N: usize> {
    pub line: Line<N>,
    pub length: f64,
    /// The length that it is being reeled to, and how fast.
    pub reel: [f64; 2],
    pub is_stalled: bool,
    pub breaking_tension: f64,
    pub is_broken: bool,
    /// The tension for each kilogram.
    pub pull: f64,
    /// Where the anchor is to be at the end of the tick, and what keeps it clear of a surface.
    pub goal: Vector<N>,
    pub lift: Vector<N>,
}

fields!([const N: usize] Body<N> { position, velocity, gravity, pump, damping, mass, radius, top_speed, wall });
fields!([const N: usize] Hook<N> { line, length, reel, is_stalled, breaking_tension, is_broken, pull, goal, lift });

/// A body, the hooks that hold it, and its world, for `h` seconds.
pub struct Tick<'a, 'b, const N: usize> {
    pub body: &'a mut Body<N>,
    pub hooks: [Option<&'b mut Hook<N>>; MAX_HOOKS],
    pub terrain: &'a mut dyn Terrain<N>,
    pub h: f64,
}

/// What held the body in a tick's move: the hooks, then the walls.
struct Held<const N: usize> {
    /// In metres.
    pulls: [f64; MOST],
    stops: [Option<Contact<N>>; 3],
    /// For each hook, how far out of reach the body was, and how much further its anchor and its
    /// reel let it go.
    overreach: [f64; MAX_HOOKS],
    anchor_shifts: [Vector<N>; MAX_HOOKS],
    reeled: [f64; MAX_HOOKS],
}

impl<const N: usize> Hook<N> {
    pub fn outwards(&self) -> Vector<N> {
        self.line.piece(self.line.count).direction().unwrap_or(down())
    }

    pub fn spare(&self) -> f64 {
        self.length - self.line.length()
    }

    /// How many steps a tick needs. The error in energy goes as the square of the turn in one, and a
    /// fast body turns far about a corner that has just caught its line close by.
    pub fn substeps(&self, body: &Body<N>, h: f64) -> u32 {
        let travel = body.velocity.length() * h;
        if self.spare() > travel || self.line.corners().last().is_none_or(|it| it.seat.is_none()) {
            return 1;
        }
        ((travel / (MOST_TURN * self.line.piece(self.line.count).length())) as u32).min(15) + 1
    }

    pub fn snap(&mut self) {
        (self.is_broken, self.is_stalled, self.pull) = (true, false, 0.0);
        (self.line.count, self.line.reached) = (0, 0);
    }
}

impl<const N: usize> Tick<'_, '_, N> {
    fn whole(&self) -> impl Iterator<Item = (usize, &Hook<N>)> {
        self.hooks
            .iter()
            .enumerate()
            .filter_map(|(index, hook)| Some((index, &**hook.as_ref()?)))
            .filter(|it| !it.1.is_broken)
    }

    pub fn run(&mut self) {
        self.kick();
        let held = self.drift(true);
        self.wrap();
        self.kick();
        self.project_velocity(&held);
        self.body.velocity = self.body.velocity.at_most(self.body.top_speed);
        self.bear_on_corners();
    }

    /// The move alone, for a controller that keeps the body out of walls itself.
    pub fn constrain(&mut self) {
        self.body.velocity = self.body.velocity.at_most(self.body.top_speed);
        self.drift(false);
        self.bear_on_corners();
    }

    pub fn wrap(&mut self) {
        for hook in self.hooks.iter_mut().flatten().filter(|hook| !hook.is_broken) {
            hook.line.follow_body(self.body.position, hook.length, self.terrain);
        }
    }

    /// Half of the tick's gravity, pump and drag.
    fn kick(&mut self) {
        let pump = self
            .whole()
            .next()
            .map_or(self.body.pump, |(_, hook)| self.body.pump.across(hook.outwards()));
        let (body, h) = (&mut *self.body, 0.5 * self.h);
        let kept = libm::exp(-0.5 * body.damping * h);
        body.velocity =
            ((body.velocity * kept + (body.gravity + pump) * h) * kept).at_most(body.top_speed);
    }

    /// The share of their speed at which reels can wind in. Two lines that pull against each other,
    /// or one against a wall, would otherwise need a tension without limit.
    fn reel_pace(&self) -> f64 {
        let (mut constraints, mut count) = ([Constraint::NONE; MOST], 0);
        let is_tight =
            |hook: &Hook<N>| hook.spare() < 2.0 * hook.reel[1] * self.h + 1e-3 * hook.length;
        let lines = self
            .whole()
            .filter(|it| is_tight(it.1))
            .map(|(_, it)| (it.outwards(), it.reel[0] < it.length));
        for (arm, is_reeling) in lines.chain(self.body.wall.map(|normal| (-normal, false))) {
            constraints[count] =
                Constraint { arm, gradient: arm, excess: is_reeling.into(), compliance: 1e-6 };
            count += 1;
        }
        // The square of the speed that the body needs for each unit of the reels'.
        let squared: f64 = constraints
            .iter()
            .zip(pulls::solve(&constraints[..count]))
            .map(|(it, pull)| it.excess * pull)
            .sum();
        (LEVERAGE * (1.0 / math::sqrt(squared.abs()) - LEAST_OPENING)).clamp(0.0, 1.0)
    }

    /// Moves the reels, the anchors and the body on, changing its velocity by the pulls.
    fn drift(&mut self, meets_walls: bool) -> Held<N> {
        let (h, pace, start) = (self.h, self.reel_pace(), self.body.position);
        let mut held = Held {
            pulls: [0.0; MOST],
            stops: [None; 3],
            overreach: [0.0; MAX_HOOKS],
            anchor_shifts: [Vector::ZERO; MAX_HOOKS],
            reeled: [0.0; MAX_HOOKS],
        };
        let mut constraints = [Constraint::NONE; MOST];
        for (index, hook) in self.hooks.iter_mut().enumerate() {
            let Some(hook) = hook.as_mut().filter(|hook| !hook.is_broken) else { continue };
            let ([target, speed], length, overreach) = (hook.reel, hook.length, -hook.spare());
            let pace = if overreach > STALL { 0.0 } else { pace };
            hook.length = target.max(length - pace * speed * h).min(length + speed * h);
            hook.is_stalled = pace < 0.1 && target < length && speed > 0.0;
            constraints[index].arm = hook.outwards();
            (held.overreach[index], held.reeled[index]) = (overreach, hook.length - length);
            held.anchor_shifts[index] = hook.goal + hook.lift - hook.line.ends[0];
            hook.line.follow_world(hook.goal + hook.lift, hook.length, self.terrain);
        }
        let free = start + self.body.velocity * h;
        let mut end = free;
        for _ in 0..MOST + 1 {
            end = self.project_position(free, &mut constraints, &mut held);
            let vacancy = held.stops.iter_mut().find(|stop| stop.is_none()).filter(|_| meets_walls);
            if let Some((place, stop)) = vacancy
                .and_then(|it| Some(it).zip(self.terrain.stop([start, end], self.body.radius, h)))
            {
                *place = Some(stop);
            } else if !self.break_overloaded(&held.pulls) {
                break;
            }
        }
        self.body.velocity = (self.body.velocity + (end - free) * (1.0 / h)).at_most(LARGEST);
        self.body.position += self.body.velocity * h;
        self.hooks
            .iter_mut()
            .zip(held.pulls)
            .for_each(|(hook, pull)| hook.iter_mut().for_each(|it| it.pull = pull / (h * h)));
        held
    }

    /// Where the pulls take a body that would have gone to `free`, by Newton's method.
    fn project_position(
        &self,
        free: Vector<N>,
        constraints: &mut [Constraint<N>; MOST],
        held: &mut Held<N>,
    ) -> Vector<N> {
        let compliance =
            if self.whole().count() > 1 || held.stops[0].is_some() { COMPLIANCE } else { 0.0 };
        let count = MAX_HOOKS + held.stops.iter().flatten().count();
        for (constraint, stop) in
            constraints[MAX_HOOKS..].iter_mut().zip(held.stops.iter().flatten())
        {
            let arm = -stop.normal;
            *constraint = Constraint {
                arm,
                gradient: arm,
                excess: stop.level + arm.dot(free),
                compliance: 1e-9,
            };
        }
        constraints[..MAX_HOOKS]
            .iter_mut()
            .for_each(|it| *it = Constraint { arm: it.arm, ..Constraint::NONE });
        let mut end = free;
        for _ in 0..10 {
            for (index, hook) in self.whole() {
                let (length, gradient) = hook.line.reaching(end);
                let allowed =
                    hook.length + (held.overreach[index] - RETURN_SPEED * self.h).max(0.0);
                // A line that turns too far in a tick pulls the way that it ends up.
                let arm = if constraints[index].arm.dot(gradient) > 0.5 {
                    constraints[index].arm
                } else {
                    gradient
                };
                constraints[index] = Constraint {
                    arm,
                    gradient,
                    excess: length - allowed + gradient.dot(free - end),
                    compliance,
                };
            }
            held.pulls = pulls::solve(&constraints[..count]);
            let before =
                core::mem::replace(&mut end, free + pulls::moved(constraints, &held.pulls));
            if (end - before).squared() < 1e-16 {
                break;
            }
        }
        end
    }

    /// Removes the velocity along taut lines, and into walls.
    fn project_velocity(&mut self, held: &Held<N>) {
        let (h, mut constraints, mut given_back) = (self.h, [Constraint::NONE; MOST], [0.0; MOST]);
        let compliance =
            if held.pulls.iter().filter(|&&pull| pull > 0.0).count() > 1 { 1e-4 } else { 0.0 };
        for (index, hook) in self.whole().filter(|(index, _)| held.pulls[*index] > 0.0) {
            let (line, arm) = (&hook.line, hook.outwards());
            let corners = line.corners().iter().enumerate();
            let dragged = corners
                .map(|(at, it)| it.shift.dot(line.direction(at + 1) - line.direction(at)))
                .sum::<f64>();
            let allowed =
                held.reeled[index] + held.anchor_shifts[index].dot(line.direction(0)) + dragged;
            constraints[index] = Constraint { arm, gradient: arm, excess: -allowed, compliance };
            // Being drawn back into reach must leave no speed behind.
            given_back[index] = if held.overreach[index] > 1e-9 { held.pulls[index] } else { 0.0 };
        }
        for (index, stop) in
            (MAX_HOOKS..).zip(held.stops.iter().flatten()).filter(|it| held.pulls[it.0] > 0.0)
        {
            constraints[index] = Constraint {
                arm: -stop.normal,
                gradient: -stop.normal,
                excess: stop.rise,
                compliance: 1e-9,
            };
            given_back[index] = held.pulls[index];
        }
        let free = self.body.velocity * h - pulls::moved(&constraints, &given_back);
        constraints.iter_mut().for_each(|it| it.excess += it.gradient.dot(free));
        let (added, total) = loop {
            let added = pulls::solve(&constraints);
            let total: [f64; MOST] =
                core::array::from_fn(|it| held.pulls[it] - given_back[it] + added[it]);
            if !self.break_overloaded(&total) {
                break (added, total);
            }
            for (constraint, _) in constraints
                .iter_mut()
                .zip(&self.hooks)
                .filter(|it| it.1.as_ref().is_some_and(|it| it.is_broken))
            {
                *constraint = Constraint::NONE;
            }
        };
        self.body.velocity =
            ((free + pulls::moved(&constraints, &added)) * (1.0 / h)).at_most(LARGEST);
        for (hook, pull) in self.hooks.iter_mut().zip(total) {
            hook.iter_mut().filter(|it| !it.is_broken).for_each(|it| it.pull = pull / (h * h));
        }
        let pressed = held.stops.iter().flatten().zip(&total[MAX_HOOKS..]);
        self.body.wall = pressed
            .clone()
            .filter(|it| *it.1 > 0.0)
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map(|it| it.0.normal);
        for (stop, pull) in pressed {
            self.terrain.push(
                stop.collider,
                stop.normal * (-pull * self.body.mass / h),
                self.body.position,
            );
        }
    }

    /// Breaks the line that these pulls would most overload. Returns whether there was one.
    fn break_overloaded(&mut self, pulls: &[f64; MOST]) -> bool {
        let newtons = self.body.mass / (self.h * self.h);
        let overloads = self
            .whole()
            .map(|(index, hook)| (index, pulls[index] * newtons - hook.breaking_tension));
        let worst = overloads.filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        worst.and_then(|(index, _)| self.hooks[index].as_mut()).map(|hook| hook.snap()).is_some()
    }

    fn bear_on_corners(&mut self) {
        for Hook { line, pull, .. } in self.hooks.iter().flatten().map(|it| &**it) {
            for (index, corner) in line.corners().iter().enumerate() {
                let impulse = (line.direction(index + 1) - line.direction(index))
                    * (pull * self.body.mass * self.h);
                corner
                    .seat
                    .into_iter()
                    .for_each(|seat| self.terrain.push(seat.collider, impulse, corner.position));
            }
        }
    }
}
