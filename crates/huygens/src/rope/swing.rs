//! A rigid body that turns about a pivot, and is symmetric about the arm u to its centre of mass.
//!
//! For each kilogram, with the arm's length d, and moments of inertia I about the pivot and J
//! about the arm, the angular momentum L = I·ω⊥ + J·spin·u obeys
//!
//! ```text
//! L′ = d·u × (gravity − the pivot's acceleration + drag) − damping·L
//! ```
//!
//! A tick is half a kick, the exact torque-free motion, and half a kick. That is symplectic, so a
//! frictionless swing neither dies nor grows.

use super::bounds::{LARGEST, down};
use crate::GRAVITY;
use crate::math::{self, quaternion::Quaternion, vector::Vector};
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Swing {
    pub length: f64,
    /// Radii of gyration about the centre of mass: across the arm, and about it.
    pub gyration: [f64; 2],
    pub hinge: Option<Vector<3>>,
    pub limits: Option<Limits>,
    pub gravity: Vector<3>,
    pub damping: f64,
    pub air_drag: f64,
    pub wind: Vector<3>,
    pub pivot_velocity: Vector<3>,
    /// What turns a body that hangs along −y to where this one is.
    pub rotation: Quaternion,
    /// On a hinge, the angle about it, not wrapped.
    pub hinge_angle: f64,
    /// ω⊥, and the rate of turning about the arm.
    pub swing: Vector<3>,
    pub spin: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub min: f64,
    pub max: f64,
    pub restitution: f64,
}

fields!([] Swing { length, gyration, hinge, limits, gravity, damping, air_drag, wind, pivot_velocity, rotation, hinge_angle, swing, spin });
fields!([] Limits { min, max, restitution });

pub const Z: Vector<3> = Vector([0.0, 0.0, 1.0]);

impl Swing {
    pub fn new(length: f64, hinge: Option<Vector<3>>) -> Self {
        Self {
            length,
            gyration: [0.0; 2],
            hinge,
            limits: None,
            gravity: down() * GRAVITY,
            damping: 0.0,
            air_drag: 0.0,
            wind: Vector::ZERO,
            pivot_velocity: Vector::ZERO,
            rotation: Quaternion::IDENTITY,
            hinge_angle: 0.0,
            swing: Vector::ZERO,
            spin: 0.0,
        }
    }

    /// The arm at angle zero: as near to −y as the hinge allows, or +x on an upright one.
    pub fn rest_arm(&self) -> Vector<3> {
        let Some(axis) = self.hinge else { return down() };
        let arm = down().across(axis);
        let arm = if arm.length() > 1e-6 { arm } else { Vector([1.0, 0.0, 0.0]).across(axis) };
        arm.direction().unwrap_or(down())
    }

    pub fn arm(&self) -> Vector<3> {
        self.rotation.rotate(down())
    }

    /// I and J.
    pub fn inertia(&self) -> [f64; 2] {
        let [across, about] = self.gyration;
        [self.length * self.length + across * across, about * about]
    }

    /// The centre's velocity relative to the pivot.
    pub fn velocity(&self) -> Vector<3> {
        self.swing.cross(self.arm()) * self.length
    }

    pub fn angle(&self) -> f64 {
        match self.hinge {
            Some(_) => self.hinge_angle,
            None => libm::atan2(self.arm().across(down()).length(), self.arm().dot(down())),
        }
    }

    /// The axis about which `angle` grows.
    fn axis(&self) -> Vector<3> {
        self.hinge.or_else(|| down().cross(self.arm()).direction()).unwrap_or(Z)
    }

    /// Kinetic energy, and potential energy above the lowest place that it can turn to.
    pub fn energy(&self) -> f64 {
        let [across, about] = self.inertia();
        let gravity = self.hinge.map_or(self.gravity, |axis| self.gravity.across(axis));
        0.5 * (across * self.swing.dot(self.swing) + about * self.spin * self.spin)
            + self.length * (gravity.length() - gravity.dot(self.arm()))
    }

    /// Applies an impulse for each kilogram, at `lever` from the pivot.
    pub fn hit(&mut self, lever: Vector<3>, impulse: Vector<3>) {
        let (moment, arm, [across, about]) = (lever.cross(impulse), self.arm(), self.inertia());
        self.swing += moment * (1.0 / across);
        self.confine_swing();
        if self.hinge.is_none() && about > 1e-18 {
            self.spin = (self.spin + moment.dot(arm) / about).clamp(-LARGEST, LARGEST);
        }
    }

    pub fn confine_swing(&mut self) {
        let swing = match self.hinge {
            Some(axis) => axis * axis.dot(self.swing),
            None => self.swing.across(self.arm()),
        };
        self.swing = swing.at_most(LARGEST);
    }

    /// Changes the pivot's velocity at once, which the body feels as a hit.
    pub fn jerk(&mut self, pivot_velocity: Vector<3>) {
        if pivot_velocity != self.pivot_velocity {
            self.hit(self.arm() * self.length, self.pivot_velocity - pivot_velocity);
            self.pivot_velocity = pivot_velocity;
        }
    }

    /// Moves on by `h` seconds, while the pivot moves steadily.
    pub fn tick(&mut self, h: f64) {
        self.kick(0.5 * h);
        let (arm, [across, about]) = (self.arm(), self.inertia());
        let precession = self.swing + arm * (self.spin * about / across);
        let twist = self.spin * (1.0 - about / across);
        if twist != 0.0 {
            self.turn(arm * (twist * h));
        }
        self.turn(precession * h);
        self.swing = precession.across(self.arm());
        self.kick(0.5 * h);
        self.keep_within_limits(h);
    }

    fn kick(&mut self, h: f64) {
        let air = self.wind - self.pivot_velocity - self.velocity();
        // Drag is implicit, so that no amount of it overshoots.
        let impulse = (self.gravity + air * self.air_drag) * (h / (1.0 + self.air_drag * h));
        let kept = libm::exp(-0.5 * self.damping * h);
        self.swing = self.swing * kept;
        self.hit(self.arm() * self.length, impulse);
        (self.swing, self.spin) = (self.swing * kept, self.spin * kept * kept);
        // Subnormal numbers are slow.
        if self.swing.length() + self.spin.abs() < 1e-100 {
            (self.swing, self.spin) = (Vector::ZERO, 0.0);
        }
    }

    pub fn turn(&mut self, turn: Vector<3>) {
        self.rotation = match self.hinge {
            Some(axis) => {
                self.hinge_angle += axis.dot(turn);
                Quaternion::from_turn(axis * self.hinge_angle)
                    * Quaternion::between(down(), self.rest_arm())
            }
            None => (Quaternion::from_turn(turn) * self.rotation).normalised(),
        };
    }

    /// Stops it at a limit that it has passed within the last `h` seconds.
    pub fn keep_within_limits(&mut self, h: f64) {
        let Some(Limits { min, max, restitution }) = self.limits else { return };
        let angle = self.angle();
        let min = if self.hinge.is_some() { min } else { 0.0 };
        let beyond = angle - angle.min(max).max(min);
        if beyond == 0.0 {
            return;
        }
        let axis = self.axis();
        self.turn(axis * -beyond);
        self.confine_swing();
        let speed = axis.dot(self.swing);
        if speed * beyond > 0.0 {
            // What it gained beyond the limit is not given back, or a bounce would grow.
            let moment = self.arm().cross(self.gravity).dot(axis) * self.length;
            let acceleration = moment / self.inertia()[0];
            let arrival = math::sqrt((speed * speed - 2.0 * acceleration * beyond).max(0.0));
            let is_resting = arrival < 2.0 * acceleration.abs() * h;
            let rebound = if is_resting { 0.0 } else { restitution * arrival.copysign(speed) };
            self.swing -= axis * (speed + rebound);
        }
    }
}
