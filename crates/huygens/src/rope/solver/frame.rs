//! A frame: what a network does before its ticks and after them, and a whole frame of one that is alone.

use alloc::vec::Vec;

use super::{Island, Member, Solver};
use crate::FixedClock;
use crate::error::Error;
use crate::math::vector::Vector;
use crate::rope::body::{self, Body, Screw};
use crate::rope::collide;
use crate::rope::frame::Frame;
use crate::rope::level::Colliders;
use crate::rope::level::aabb::Aabb;
use crate::rope::network::{Network, Point, Spreader};

/// Where there are bodies, tension is a running mean over about this many seconds. An engine's blows
/// come a frame at a time, so a shorter mean would depend on the frame rate.
const GAUGE_TIME: f64 = 1.0 / 30.0;
/// How far a body may stray from its twin, in metres, for that to be a strain. Any more would wind a stiff
/// rope up like a catapult, so it is a surplus.
const STRAY: f64 = 5e-3;

#[derive(Clone, Copy)]
pub struct Timing {
    pub frame: Frame,
    /// Whether the ticks fill the frame. A body must end each frame where its engine's twin does.
    pub is_fitted: bool,
    /// How many ticks came before the frame.
    before: u64,
}

impl Timing {
    /// Advances `clock`. A frame of no time is `None`.
    pub fn take(clock: &mut FixedClock, dt: f64, is_fitted: bool) -> Result<Option<Self>, Error> {
        let (take, before) = (if is_fitted { Frame::divide } else { Frame::take }, clock.ticks());
        Ok(take(clock, dt)?.map(|frame| Self { frame, is_fitted, before }))
    }

    /// The share of a gauge's reading that is left from before the frame's tick of this number.
    pub(super) fn gauge_memory(&self, number: usize) -> f64 {
        let (tick, ticks) = (self.frame.tick, self.before as f64 + number as f64);
        let memory = ((2.0 * GAUGE_TIME - tick) / (2.0 * GAUGE_TIME + tick))
            .clamp(0.0, ticks / (ticks + 1.0));
        if self.is_fitted { memory } else { 0.0 }
    }
}

/// Readies a network for a frame, once its bodies are.
pub fn begin_frame<const N: usize>(
    member: &mut dyn Member<N>,
    frame: Frame,
    (bodies, level): (&[Body<N>], &Colliders<N>),
    is_world: bool,
    spreader: &mut Spreader<N>,
) {
    let network = member.network();
    let tied = bodies.iter().filter(|body| network.ties.iter().any(|tie| tie.body == body.id));
    let tied_mass = if network.ties.is_empty() { 0.0 } else { tied.map(Body::laden_mass).sum() };
    if core::mem::replace(&mut member.network_mut().tied_mass, tied_mass) != tied_mass {
        member.weigh();
    }
    let network = member.network_mut();
    network.bouncing_mass = network.find_bouncing_mass(bodies);
    network.plan_pins(frame, spreader);
    meet_bodies(network, bodies, frame.kept(), spreader);

    let (dt, margin) = (frame.duration.min(0.25), network.thickest() + network.spacing);
    let filter = (network.conditions.groups, is_world && network.thickest() > 0.0);
    let ahead = |all: Aabb<N>, it: &Point<N>| {
        all.with(&Aabb::around([it.position, it.position + it.velocity * dt]))
    };
    let region = || network.points.iter().fold(Aabb::EMPTY, ahead).grown(margin);
    let is_changed = network.surroundings.begin_frame(region, filter, level);
    if is_changed {
        network.wake();
    }
    if core::mem::take(&mut network.is_newly_hung) && !network.surroundings.obstacles.is_empty() {
        collide::lay_on_solids(network, level);
    }
    if network.iterations == 0 && !network.is_branched && network.strands[0].is_uneven {
        collide::lift_out_of_meshes(network, level);
    }
}

/// Puts the tied points where their bodies now are.
fn meet_bodies<const N: usize>(
    network: &mut Network<N>,
    bodies: &[Body<N>],
    dt: f64,
    spreader: &mut Spreader<N>,
) {
    let place = |tie: &crate::rope::network::Tie<N>| {
        Some((tie.point, &bodies[body::find(bodies, tie.body)?], tie.offset))
    };
    let is_elastic =
        !network.ties.is_empty() && network.strands.iter().any(|it| network.is_elastic(it));
    let has_jumped = network.ties.iter().filter_map(place).any(|(point, body, offset)| {
        let point = &network.points[point];
        let speed = point.velocity.length().max(body.velocity_at(offset).length());
        let expected = (speed + network.conditions.gravity.length() * dt) * dt;
        let most = if is_elastic { expected.max(0.01 * network.length) } else { STRAY };
        (body.place(offset) - point.position).length() > most
    });
    if has_jumped {
        let places: Vec<_> = network
            .ties
            .iter()
            .filter_map(place)
            .map(|(point, body, offset)| (point, body.place(offset)))
            .collect();
        network.relocate(&places, spreader);
        network.wake();
    }
    for index in 0..network.ties.len() {
        let Some((point, body, offset)) = place(&network.ties[index]) else { continue };
        if body.is_astir() {
            network.wake();
        }
        if !network.is_asleep() {
            let point = &mut network.points[point];
            (point.position, point.velocity) = (body.place(offset), body.velocity_at(offset));
        }
    }
}

pub fn end_frame<const N: usize>(
    member: &mut dyn Member<N>,
    timing: Timing,
    level: &mut Colliders<N>,
    spreader: &mut Spreader<N>,
) {
    let network = member.network_mut();
    network.surroundings.end_frame(level);
    network.pins.iter_mut().for_each(|pin| pin.glide.end());
    network.draw(if timing.is_fitted { 1.0 } else { network.clock.fraction() }, spreader);
    member.conclude_frame();
}

impl<const N: usize> Solver<N> {
    /// Moves a network on by `dt` seconds, with the bodies that it has to itself.
    pub fn step_alone(
        &mut self,
        member: &mut dyn Member<N>,
        dt: f64,
        level: &mut Colliders<N>,
    ) -> Result<(), Error> {
        let network = member.network_mut();
        let Some(timing) = Timing::take(&mut network.clock, dt, !network.bodies.is_empty())? else {
            network.bodies.iter_mut().for_each(|body| body.twin.impulse = Screw::ZERO);
            return Ok(());
        };
        let (mut bodies, gravity): (Vec<_>, Vector<N>) =
            (core::mem::take(&mut network.bodies), network.conditions.gravity);
        bodies.iter_mut().for_each(|body| body.begin_frame(gravity, timing.frame.kept(), true));
        level.begin_step();
        self.run_alone(member, timing, &mut bodies, level);
        end_frame(member, timing, level, &mut self.spreader);
        bodies.iter_mut().for_each(|body| body.end_frame(timing.frame.kept()));
        member.network_mut().bodies = bodies;
        Ok(())
    }

    /// Begins a frame, and runs its ticks.
    pub(super) fn run_alone(
        &mut self,
        member: &mut dyn Member<N>,
        timing: Timing,
        bodies: &mut [Body<N>],
        level: &Colliders<N>,
    ) {
        begin_frame(member, timing.frame, (bodies, level), false, &mut self.spreader);
        let members = &mut [(0, member as _)];
        let mut island = Island::alone(members, bodies, level);
        timing.frame.shares().enumerate().for_each(|tick| self.tick(&mut island, timing, tick));
    }
}
