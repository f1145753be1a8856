//! The smooth motion behind a body that is moved in fixed steps, at a rate other than the frames'.
//!
//! Such a body makes no stride, one or two in a frame, and bones would feel each as a jerk. When its
//! moves keep fitting whole strides far better than a steady speed, the bones are given the speed
//! stride × (mean strides a second) instead. They are still drawn on the body, wherever that is.

use super::pose::carry;
use crate::math::{quaternion::Quaternion, vector::Vector};
use crate::rope::level::pose::Pose;
use crate::snapshot::fields;

/// A body that is still for more seconds than this has stopped.
const LONGEST_STEP: f64 = 0.11;
/// How many telling moves it takes, and the seconds of motion without one after which they lapse.
const PROOF: u32 = 3;
const LAPSE: f64 = 1.5;
/// The seconds over which the rate is averaged, and in which the felt rotation meets the body's.
const MEMORY: f64 = 4.0;
const CATCH_UP: f64 = 0.5;

/// A displacement and then a turn.
type Move = Vector<6>;

#[derive(Clone, Copy, Debug)]
pub struct Cadence {
    body: Pose<3>,
    /// How far the felt body is ahead of the real one.
    lead: Move,
    /// The last stride, the velocity that the last frame showed, and the seconds since it moved.
    stride: Move,
    shown: Move,
    held: f64,
    /// Telling moves less misfits, the seconds of motion since the last, and the strides and seconds since the first.
    evidence: u32,
    quiet: f64,
    strides: f64,
    elapsed: f64,
}

fields!([] Cadence { body, lead, stride, shown, held, evidence, quiet, strides, elapsed });

impl Cadence {
    pub fn new(body: Pose<3>) -> Self {
        let [lead, stride, shown] = [Move::ZERO; 3];
        Self {
            body,
            lead,
            stride,
            shown,
            held: 0.0,
            evidence: 0,
            quiet: 0.0,
            strides: 0.0,
            elapsed: 0.0,
        }
    }

    /// Takes a frame at whose end the body is at `body`.
    pub fn follow(&mut self, body: Pose<3>, dt: f64) {
        let last = core::mem::replace(&mut self.body, body);
        let [x, y, z] = (body.position - last.position).0;
        let [i, j, k] = match body.rotation == last.rotation {
            true => [0.0; 3],
            false => (body.rotation * last.rotation.inverse()).turn().0,
        };
        let moved = Vector([x, y, z, i, j, k]);
        self.held += dt;
        if body != last {
            self.count(moved, dt);
            self.held = 0.0;
        } else if self.held > LONGEST_STEP {
            self.stride = Move::ZERO;
        }
        self.shown = moved * (1.0 / dt.max(1e-9));
        if self.evidence >= PROOF {
            let rate = self.strides / self.elapsed;
            let is_due = self.held * rate < 1.5 && dt < LONGEST_STEP;
            let felt = if is_due { self.stride * (rate * dt) } else { moved };
            self.lead += felt - moved;
        }
        for part in &mut self.lead.0[3..] {
            *part = if part.abs() < 1e-6 { 0.0 } else { *part / (1.0 + dt / CATCH_UP) };
        }
    }

    fn count(&mut self, moved: Move, dt: f64) {
        let misfit = |strides: f64| (moved - self.stride * strides).length();
        // Two strides need a frame that is nearly as long as one. A half shows that the last was two.
        let is_known = self.evidence >= PROOF;
        let other = [2.0, 0.5].into_iter().find(|&it| {
            misfit(it) < 0.25 * misfit(1.0)
                && (!is_known || it == 2.0 && dt * self.strides > 0.7 * self.elapsed)
        });
        let surprise = (moved - self.shown * dt).length();
        let error = misfit(other.unwrap_or(1.0));
        let is_telling =
            surprise > 0.25 * moved.length() && error < 0.1 * surprise.min(moved.length());
        let strides = other.unwrap_or(1.0).max(1.0);
        let was_moving = self.stride != Move::ZERO && self.held <= LONGEST_STEP;
        self.stride = moved * (1.0 / strides);
        if !was_moving {
            return;
        }
        self.quiet = if is_telling { 0.0 } else { self.quiet + self.held };
        self.evidence = if self.quiet > LAPSE {
            0
        } else if error > 0.5 * self.stride.length() {
            self.evidence.saturating_sub(1)
        } else {
            (self.evidence + u32::from(is_telling)).min(2 * PROOF)
        };
        let kept = if self.evidence == 0 { 0.0 } else { 1.0 - self.held / MEMORY };
        self.strides = self.strides * kept + strides;
        self.elapsed = self.elapsed * kept + self.held;
    }

    /// What takes the world to the one in which the body moves smoothly.
    pub fn smoothing(&self) -> Pose<3> {
        let [x, y, z, i, j, k] = self.lead.0;
        let turn =
            Pose { position: Vector::ZERO, rotation: Quaternion::from_turn(Vector([i, j, k])) };
        let centre = self.body.position;
        Pose { position: centre - carry(turn, centre) + Vector([x, y, z]), ..turn }
    }
}
