//! A run of links that is one rope or one rod: what it is made of, and its winch.

use core::ops::Range;

use super::{Link, Passage};
use crate::math;
use crate::snapshot::fields;

/// A winch's greatest backlash, in seconds at its top speed.
const BACKLASH: f64 = 0.1;

/// How a strand stretches. What is not stated is its network's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Elasticity {
    /// EA, in newtons.
    pub stiffness: Option<f64>,
    pub damping_ratio: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Its first link, and one past its last.
    pub links: [usize; 2],
    pub length: f64,
    /// The mass that is spread along it.
    pub mass: f64,
    pub elasticity: Elasticity,
    pub winch: Option<Motor>,
    /// The radius of curvature below which a solid meets its links.
    pub narrow: f64,
    /// Whether any point may be away from its even place, or sliding.
    pub is_uneven: bool,
}

/// A winch at work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// The length that it is winding to, at up to this speed.
    pub target: f64,
    pub top_speed: f64,
    pub acceleration: f64,
    pub max_force: Option<f64>,
    /// How fast the strand is lengthening, and whether it is held back by its greatest force.
    pub speed: f64,
    pub is_stalled: bool,
    /// How far it may be turned back before its brake bites. An engine's body can prove stuck a few frames
    /// after it seemed to move, and what was wound meanwhile would be a great tension.
    pub backlash: f64,
}

fields!([] Elasticity { stiffness, damping_ratio });
fields!([] Run { links, length, mass, elasticity, winch, narrow, is_uneven });
fields!([] Motor { target, top_speed, acceleration, max_force, speed, is_stalled, backlash });

impl Run {
    pub fn new(links: Range<usize>, length: f64, mass: f64) -> Self {
        let links = [links.start, links.end];
        let elasticity = Elasticity::default();
        Self { links, length, mass, elasticity, winch: None, narrow: 0.0, is_uneven: false }
    }

    /// The mean length of its links.
    #[inline]
    pub fn spacing(&self) -> f64 {
        self.length / self.links().len() as f64
    }

    #[inline]
    pub fn links(&self) -> Range<usize> {
        self.links[0]..self.links[1]
    }

    /// Whether it runs over ideal pulleys, given its network's links.
    pub fn is_reeved<const N: usize>(&self, links: &[Link<N>]) -> bool {
        links[self.links[1] - 1].passage == Passage::Pulley
    }

    /// Sets its winch going, or with no speed brakes it. Returns whether that is a change.
    pub fn reel(
        &mut self,
        target: f64,
        top_speed: f64,
        acceleration: f64,
        max_force: Option<f64>,
    ) -> bool {
        let (speed, is_stalled, backlash) =
            self.winch.map_or((0.0, false, 0.0), |it| (it.speed, it.is_stalled, it.backlash));
        let motor =
            Motor { target, top_speed, acceleration, max_force, speed, is_stalled, backlash };
        let is_wanted = speed != 0.0 || top_speed > 0.0 && target != self.length;
        core::mem::replace(&mut self.winch, is_wanted.then_some(motor)) != self.winch
    }

    /// Takes in a step in which its winch lengthened it by `change`.
    pub fn wind(&mut self, change: f64, speed: f64, is_turning: bool) {
        let Some(motor) = &mut self.winch else { return };
        let onward = change * 1_f64.copysign(motor.target - self.length);
        motor.backlash = (motor.backlash + onward).clamp(0.0, BACKLASH * motor.top_speed);
        let has_arrived = change == motor.target - self.length;
        self.length = if has_arrived { motor.target } else { self.length + change };
        let most =
            if is_turning || onward > 0.0 { motor.speed.abs().max(motor.top_speed) } else { 0.0 };
        (motor.speed, motor.is_stalled) = (speed.clamp(-most, most), !is_turning);
        if has_arrived || motor.top_speed == 0.0 && speed == 0.0 {
            self.winch = None;
        }
    }
}

impl Motor {
    /// How much it would lengthen a strand in `h` seconds, and its speed then. It brakes in time to
    /// stop at its target.
    pub fn plan(&self, length: f64, h: f64) -> [f64; 2] {
        let (left, gain) = (self.target - length, self.acceleration * h);
        let (sign, onward) = (1_f64.copysign(left), self.speed * 1_f64.copysign(left));
        // The speed v that leaves v²/2a to go, after a step of h·(onward + v)/2.
        let room = 0.25 * gain * gain + 2.0 * self.acceleration * left.abs() - gain * onward;
        let braking = math::sqrt(room.max(0.0)) - 0.5 * gain;
        let speed = self.top_speed.max(onward - gain).min(onward + gain).min(braking);
        let change = 0.5 * h * (onward + speed);
        match braking <= 0.0 || change >= left.abs() {
            true => [left, 0.0],
            // One that is turned about does not wind through the end of its strand first.
            false => [(sign * change).max(-0.5 * length), sign * speed],
        }
    }
}
