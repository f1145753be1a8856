//! Keeping a body in step with its twin in a physics engine.
//!
//! The ropes pull all through a frame, but the engine takes one impulse at its start. That is sized to
//! land the twin where the body ends: each part of the pull counts by the share of the frame that is
//! left after it. The rest is owed, and is given in the next frame, so no momentum is lost. The
//! twin's velocity thus lags by what is owed, as in the leapfrog method.

use super::Rigging;
use super::body::{Body, Motion};
use crate::math::vector::Vector;
use crate::rope::network::Network;
use crate::snapshot::fields;

/// A push in N·s, and a twist about the centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Blow<const N: usize> {
    pub linear: Vector<N>,
    pub angular: Vector<3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Engine<const N: usize> {
    /// Whether the engine has said where the twin is since the last frame.
    is_reported: bool,
    /// What it is to be given for the last frame, and what it is still owed.
    pub due: Blow<N>,
    owed: Blow<N>,
    /// Within a frame: the integral over time of what is owed.
    overdue: Blow<N>,
    /// The twin's position and velocity as it set off through the last frame, and that frame's length.
    departure: Option<([Vector<N>; 2], f64)>,
    /// How far the engine drops a body from rest in a frame, over g·dt². It is ½ if exact, 1 for
    /// symplectic Euler, and between the two with substeps. It is the mean of this many sightings.
    drop: f64,
    sightings: f64,
}

fields!([const N: usize] Blow<N> { linear, angular });
fields!([const N: usize] Engine<N> { is_reported, due, owed, departure, drop, sightings; overdue: Blow::NONE });

impl<const N: usize> Blow<N> {
    const NONE: Self = Self { linear: Vector::ZERO, angular: Vector::ZERO };

    fn add(&mut self, other: Self, [linear, angular]: [f64; 2]) {
        self.linear += other.linear * linear;
        self.angular += other.angular * angular;
    }
}

impl<const N: usize> Engine<N> {
    /// Until the drop has been seen, it is taken as half way between the two extremes.
    pub const NEW: Self = Self {
        is_reported: false,
        due: Blow::NONE,
        owed: Blow::NONE,
        overdue: Blow::NONE,
        departure: None,
        drop: 0.75,
        sightings: 0.0,
    };

    pub(super) fn pass(&mut self, seconds: f64) {
        self.overdue.add(self.owed, [seconds; 2]);
    }

    /// Notes an impulse at a lever. Its push and its twist count from `ages` seconds ago.
    pub(super) fn receive(&mut self, linear: Vector<N>, lever: Vector<3>, ages: [f64; 2]) {
        let blow = Blow { linear, angular: lever.cross(linear.resized()) };
        self.owed.add(blow, [1.0; 2]);
        self.overdue.add(blow, ages);
    }

    /// Learns from a frame in which little but gravity acted on the twin.
    fn sight(&mut self, arrival: Motion<N>, gravity: Vector<N>) {
        let Some(([position, velocity], dt)) = self.departure else { return };
        let gained = arrival.velocity - velocity;
        if (gained - gravity * dt).length() < 0.25 * gravity.length() * dt {
            let fallen = arrival.pose.position - position - velocity * dt;
            let drop = fallen.dot(gained) / (gained.squared() * dt);
            // Anything else is a teleport, or an engine that was stepped by some other time.
            if (0.0..=1.5).contains(&drop) {
                self.sightings = (self.sightings + 1.0).min(32.0);
                self.drop += (drop - self.drop) / self.sightings;
            }
        }
    }
}

impl<const N: usize> Body<N> {
    pub fn report(&mut self, mut twin: Motion<N>) {
        if N == 2 {
            twin.spin = Vector([0.0, 0.0, twin.spin.0[2]]);
        }
        (self.motion, self.engine.is_reported, self.is_placed) = (twin, true, true);
    }

    fn begin_frame(&mut self, gravity: Vector<N>, dt: f64) {
        self.engine.overdue = Blow::NONE;
        if !core::mem::take(&mut self.engine.is_reported) {
            // With no word from an engine it goes on by itself.
            self.engine.departure = None;
            return;
        }
        let twin = self.motion;
        self.engine.sight(twin, gravity);
        self.engine.departure = Some(([twin.pose.position, twin.velocity], dt));
        let Engine { owed, drop, .. } = self.engine;
        self.motion.velocity += owed.linear * (1.0 / self.mass) + gravity * ((drop - 0.5) * dt);
        let yielding = self.tensor(Vector(self.moments.0.map(f64::recip)));
        self.motion.spin += yielding.apply(owed.angular);
    }

    fn end_frame(&mut self, dt: f64) {
        let engine = &mut self.engine;
        engine.due = Blow::NONE;
        engine.due.add(engine.overdue, [1.0 / dt; 2]);
        engine.owed.add(engine.due, [-1.0; 2]);
        if let Some(([_, velocity], _)) = &mut engine.departure {
            *velocity += engine.due.linear * (1.0 / self.mass);
        }
    }
}

impl<const N: usize> Network<N> {
    /// Puts the bodies where their engine has them, and their points on them.
    pub fn meet_bodies(&mut self, dt: f64) {
        let gravity = self.conditions.gravity;
        self.rigging.bodies.iter_mut().flatten().for_each(|body| body.begin_frame(gravity, dt));
        let Rigging { bodies, joints, .. } = &self.rigging;
        let has_jumped = joints.iter().any(|joint| {
            let point = &self.points[joint.point];
            let expected = (point.velocity.length() + gravity.length() * dt) * dt;
            (joint.place(bodies) - point.position).length() > expected.max(0.01 * self.length)
        });
        if has_jumped {
            self.follow_jump();
        }
        self.work.misplaced = 0.0;
        for joint in &self.rigging.joints {
            let (point, bodies) = (&mut self.points[joint.point], &self.rigging.bodies);
            let mass = bodies[joint.body].as_ref().map_or(0.0, |body| body.mass);
            self.work.misplaced += mass * (joint.place(bodies) - point.position).length();
            (point.position, point.velocity) = (joint.place(bodies), joint.velocity(bodies));
        }
    }

    /// Takes the ropes along with bodies that have been put somewhere else, with no kick.
    fn follow_jump(&mut self) {
        let (pins, joints) = (self.pins.clone(), core::mem::take(&mut self.rigging.joints));
        self.pins.iter_mut().for_each(|pin| pin.glide.to = pin.glide.from);
        joints.iter().for_each(|it| self.hold(it.point, it.place(&self.rigging.bodies)));
        self.spread(|glide, _| [glide.to - glide.from], |point, [by]| point.position += by);
        (self.pins, self.rigging.joints) = (pins, joints);
        self.allow_surplus();
    }

    /// Works out what each body's twin is to be given for a frame of `dt`.
    pub fn leave_bodies(&mut self, dt: f64) {
        self.rigging.bodies.iter_mut().flatten().for_each(|body| body.end_frame(dt));
    }

    /// Nothing is due for a frame of no time.
    pub fn skip_bodies(&mut self) {
        self.rigging.bodies.iter_mut().flatten().for_each(|body| body.engine.due = Blow::NONE);
    }
}
