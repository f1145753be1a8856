//! A contact, between a point or a link and whatever it touches: a rope, a body or the level.
//!
//! ```text
//! gap = g₀ + n·u,   λ ≥ 0,   gap + δ·ln(1 + λ/λ₀) ≥ 0,   and one of the two is an equality
//! f = (f₀ − μ·λ·u/s) across n,   shortened to μ·λ
//! ```
//!
//! | Term | Is |
//! |---|---|
//! | u | the shift of the first side relative to the second |
//! | n | a secant of the gap, from the narrow phase. It pushes as it measures, so it does no work |
//! | λ, f | the force along n, and Coulomb's friction, which was f₀ at the start |
//! | δ, s | a small depth, and the slip that friction allows before it slides |
//!
//! It stiffens with its load. So a loose coil is soft, and its contacts do not fight over rounding, and a
//! rope under tonnes sinks only a few δ.

use super::terms::Terms;
use super::{Element, MOST_RELEASES, Node, STUCK, Step, yielding};
use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};
use crate::rope::network::Touch;

/// Its stiffness with no load, over the inertia of what it stops.
const FIRST_STIFFNESS: f64 = 100.0;
/// Friction is solved to this share of its limit.
const FRICTION_TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    /// The network of its first side, and what is handed on to the next step.
    pub member: u32,
    pub touch: Touch<N>,
    pub terms: Terms<N>,
    pub geometry: Geometry<N>,
    /// f₀.
    pub first_friction: Vector<N>,
    /// Whether the matrix has it pressed, whether the next one is to, and how often it has been let go.
    is_pressed: bool,
    pub is_next_pressed: bool,
    pub releases: u8,
    /// The inertia of the lighter side.
    inertia: f64,
    /// As the matrix has them: n, the force that it lacks, and the stiffnesses along n and across it.
    pushing: Vector<N>,
    excess: f64,
    stiffness: f64,
    grip: Matrix<N>,
    /// The friction that stops what is stuck from rebounding.
    held: Vector<N>,
}

/// What the narrow phase says of a contact.
#[derive(Clone, Copy, Debug)]
pub struct Geometry<const N: usize> {
    /// g₀; and how much deeper than that it really starts, which is left to a projection.
    pub gap: f64,
    pub depth: f64,
    /// The normal at the end of the step, and how far a surface that is no node moves.
    pub end_normal: Vector<N>,
    pub surface_shift: Vector<N>,
    pub friction: f64,
    /// δ, and the error that a step may leave, which is also s.
    pub softness: f64,
    pub tolerance: f64,
    pub link: Option<OnLink<N>>,
}

/// What a contact on a link has besides.
#[derive(Clone, Copy, Debug)]
pub struct OnLink<const N: usize> {
    pub number: usize,
    pub ends: [usize; 2],
    /// A link that turns on a round surface shifts its contact, which turns it back. This is the
    /// stiffness of that for each newton, and the change in the link that the narrow phase saw.
    pub rolling: f64,
    pub turned: Vector<N>,
    /// Points that rope passes through are nearly free to move along it. This vector's square, for each
    /// newton, is a drag that keeps them from overshooting the edge.
    pub anchor: Vector<N>,
}

impl<const N: usize> Contact<N> {
    #[inline]
    pub fn new(
        member: u32,
        touch: Touch<N>,
        terms: Terms<N>,
        geometry: Geometry<N>,
        inertia: f64,
    ) -> Self {
        Self {
            member,
            touch,
            terms,
            geometry,
            first_friction: Vector::ZERO,
            is_pressed: false,
            is_next_pressed: false,
            releases: 0,
            inertia,
            pushing: Vector::ZERO,
            excess: 0.0,
            stiffness: 0.0,
            grip: Matrix::ZERO,
            held: Vector::ZERO,
        }
    }

    /// u.
    #[inline]
    fn motion(&self, nodes: &[Node<N>]) -> Vector<N> {
        self.terms.motion(|node| nodes[node].shift) - self.geometry.surface_shift
    }

    /// The gap that the shifts being tried would leave.
    #[inline]
    pub fn gap(&self, nodes: &[Node<N>]) -> f64 {
        self.geometry.gap + self.touch.normal.dot(self.motion(nodes))
    }

    /// How far the rope may sink under its present force, and the stiffness there.
    #[inline]
    fn sinking(&self) -> [f64; 2] {
        let (first, force) = (FIRST_STIFFNESS * self.inertia, self.touch.force);
        let ratio = force / (first * self.geometry.softness);
        let sunk = if ratio > 0.0 { libm::log1p(ratio) } else { ratio };
        [sunk * self.geometry.softness, first * (1.0 + ratio.max(0.0))]
    }

    /// The friction if it had no limit, and that limit.
    #[inline]
    fn trial_friction(&self, motion: Vector<N>) -> (Vector<N>, f64) {
        let limit = self.geometry.friction * self.touch.force.max(0.0);
        let trial = self.first_friction - motion * (limit / self.geometry.tolerance);
        (trial.across(self.touch.normal), limit)
    }

    /// The limit of its friction, if that holds it.
    #[inline]
    fn stuck(&self, nodes: &[Node<N>]) -> Option<f64> {
        let (trial, limit) = self.trial_friction(self.motion(nodes));
        (trial.squared() < limit * limit).then_some(limit)
    }

    /// Lets the rope through, until it is clear.
    pub fn disable(&mut self) {
        (self.touch.is_disabled, self.is_next_pressed) = (true, false);
        (self.touch.force, self.touch.friction) = (0.0, Vector::ZERO);
    }

    /// Its whole force on the first side.
    pub fn force(&self) -> Vector<N> {
        self.touch.normal * self.touch.force + self.touch.friction
    }
}

impl<const N: usize> Element<N> for Contact<N> {
    fn edges(&self, edges: &mut dyn FnMut(usize, usize)) {
        if !self.touch.is_disabled {
            self.terms.edges(edges);
        }
    }

    fn assemble_at_end(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        if self.is_pressed {
            self.pushing = self.geometry.end_normal;
            // What slides resists nothing here. Its grip would bend the projection, and could give energy.
            let normal = self.touch.normal;
            let grip = self.stuck(nodes).map_or(0.0, |limit| limit / self.geometry.tolerance);
            self.grip = (Matrix::diagonal(1.0) - Matrix::outer(normal, normal)) * grip;
            self.terms.stiffen(
                &(self.grip + Matrix::outer(self.pushing * self.stiffness, self.pushing)),
                &self.terms,
                equations,
            );
        }
    }

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        self.is_pressed = self.is_next_pressed;
        if !self.is_pressed {
            return (self.touch.force, self.touch.friction) = (0.0, Vector::ZERO);
        }
        let (motion, normal, [sunk, stiffness]) =
            (self.motion(nodes), self.touch.normal, self.sinking());
        (self.excess, self.stiffness) =
            (-(self.geometry.gap + normal.dot(motion) + sunk) * stiffness, stiffness);
        self.pushing = normal;
        let (trial, limit) = self.trial_friction(motion);
        (self.touch.friction, self.grip) = if limit > 0.0 {
            let (force, grip) =
                yielding(trial, limit / self.geometry.tolerance, limit, self.touch.friction);
            (force, grip - Matrix::outer(grip.apply(normal), normal))
        } else {
            (Vector::ZERO, Matrix::ZERO)
        };
        self.terms.push(self.force() + normal * self.excess, equations);
        self.terms.stiffen(
            &(self.grip + Matrix::outer(normal * stiffness, normal)),
            &self.terms,
            equations,
        );

        let Some(link) = self.geometry.link.filter(|_| self.touch.force > 0.0) else { return };
        let (rolling, [a, b]) = (link.rolling * self.touch.force, link.ends);
        equations.pull(link.ends, (nodes[b].shift - nodes[a].shift - link.turned) * rolling);
        equations.tie(link.number, link.ends, Matrix::diagonal(rolling));
        if link.anchor != Vector::ZERO {
            let (terms, drag) = (
                self.terms.without_feeds(),
                Matrix::outer(link.anchor * self.touch.force, link.anchor),
            );
            let motion = terms.motion(|node| nodes[node].shift) - self.geometry.surface_shift;
            terms.push(-drag.apply(motion), equations);
            terms.stiffen(&drag, &terms, equations);
        }
    }

    fn correct(&mut self, nodes: &[Node<N>], equations: &Equations<N>) -> f64 {
        if self.touch.is_disabled {
            return 0.0;
        }
        let (motion, tolerance) = (self.motion(nodes), self.geometry.tolerance);
        let gap = self.geometry.gap + self.touch.normal.dot(motion);
        if !self.is_pressed {
            self.is_next_pressed = gap < 0.0;
            return (-gap).max(0.0) / tolerance;
        }
        let moved = self.terms.motion(|node| equations.moved(node));
        self.touch.force += self.excess - self.touch.normal.dot(moved) * self.stiffness;
        let pulled = (-self.touch.force).max(0.0) / (self.inertia * tolerance);
        if pulled > 0.0 && self.releases < MOST_RELEASES {
            (self.is_next_pressed, self.releases) = (false, self.releases + 1);
            return pulled;
        }
        let (friction, (trial, limit)) =
            (self.touch.friction - self.grip.apply(moved), self.trial_friction(motion));
        self.touch.friction = friction;
        let missed = (friction - trial.at_most(limit)).length() - FRICTION_TOLERANCE * limit;
        let slipped = missed / (self.inertia + limit / (motion.length() + tolerance));
        (gap + self.sinking()[0]).abs().max(slipped) / tolerance + pulled * STUCK
    }

    fn resist(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>, step: &Step) {
        let lag = step.lag();
        if !self.is_pressed {
            return;
        }
        let moving = self.terms.motion(|node| nodes[node].velocity[1]) * lag;
        let moving = moving - self.geometry.surface_shift * (lag / step.duration);
        self.excess = -self.geometry.end_normal.dot(moving) * self.stiffness;
        self.held = self.stuck(nodes).map_or(Vector::ZERO, |_| -self.grip.apply(moving));
        self.terms.push(self.pushing * self.excess + self.held, equations);
    }

    fn conclude(&mut self, equations: &Equations<N>) {
        if self.is_pressed {
            let moved = self.terms.motion(|node| equations.moved(node));
            self.touch.force += self.excess - self.pushing.dot(moved) * self.stiffness;
            self.touch.friction += self.held - self.grip.apply(moved);
        }
    }
}
