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
use super::{Element, Node, STUCK, Step, is_released, yielding};
use crate::math::{Number, matrix::Matrix, sparse::Equations, vector::Vector};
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
    /// λ at the start, and f₀.
    pub first_force: f64,
    pub first_friction: Vector<N>,
    /// Whether the matrix has it pressed, whether the next one is to, and how often it has been let go.
    is_pressed: bool,
    pub is_next_pressed: bool,
    pub releases: u8,
    /// Whether a laden rope runs through it. Its friction then compounds along the rope, so Newton's method must
    /// see how that grows with λ. In a loose heap, the same term would wedge.
    pub is_hauled: bool,
    /// If it is between two parts of one strand, the force at which it may give way.
    pub crushing: f64,
    /// Whether it pushes along that strand, which no knot does.
    pub is_end_on: bool,
    /// The inertia of the lighter side.
    inertia: f64,
    /// As the matrix has them: n, λ, the force that it lacks, and the stiffnesses along n and across it.
    pushing: Vector<N>,
    load: f64,
    excess: f64,
    stiffness: f64,
    grip: Matrix<N>,
    /// How its friction grows with λ, if it slides.
    rubbing: Vector<N>,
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
    /// How far the edge or the axis moves. A drum's surface may turn about that.
    pub core_shift: Vector<N>,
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
            first_force: 0.0,
            first_friction: Vector::ZERO,
            is_pressed: false,
            is_next_pressed: false,
            releases: 0,
            is_hauled: false,
            crushing: f64::MAX,
            is_end_on: false,
            inertia,
            pushing: Vector::ZERO,
            load: 0.0,
            excess: 0.0,
            stiffness: 0.0,
            grip: Matrix::ZERO,
            rubbing: Vector::ZERO,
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

    /// For one that starts deep: counts the dent of its load as made. It would be made again in every step.
    pub fn take_dent(&mut self) {
        self.geometry.gap -= self.sinking(self.first_force)[0];
    }

    /// How far the rope may sink under a force, and the stiffness there.
    #[inline]
    fn sinking(&self, force: f64) -> [f64; 2] {
        let first = FIRST_STIFFNESS * self.inertia;
        let ratio = force / (first * self.geometry.softness);
        let sunk = if ratio > 0.0 { libm::log1p(ratio) } else { ratio };
        [sunk * self.geometry.softness, first * (1.0 + ratio.larger(0.0))]
    }

    /// The friction if it had no limit, and that limit.
    #[inline]
    fn trial_friction(&self, motion: Vector<N>) -> (Vector<N>, f64) {
        let limit = self.geometry.friction * self.touch.force.larger(0.0);
        let trial = self.first_friction - motion * (limit / self.geometry.tolerance);
        (trial.across(self.touch.normal), limit)
    }

    /// The limit of its friction, if that holds it.
    #[inline]
    fn stuck(&self, nodes: &[Node<N>]) -> Option<f64> {
        let (trial, limit) = self.trial_friction(self.motion(nodes));
        (trial.squared() < limit * limit).then_some(limit)
    }

    /// If it is on a link that rope passes through: the motion of the link itself along the solid's core, the drag
    /// on that, and the core's own shift.
    #[inline]
    fn anchor(&self) -> Option<(Terms<N>, Matrix<N>, Vector<N>)> {
        let link = self
            .geometry
            .link
            .as_ref()
            .filter(|it| it.anchor != Vector::ZERO && self.load > 0.0)?;
        let terms = self.terms.without_feeds(self.touch.normal * -self.touch.radius);
        Some((terms, Matrix::outer(link.anchor * self.load, link.anchor), link.core_shift))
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

/// Lets a strand through itself where it is pushed together too hard, and returns whether it has. A pin cannot
/// stall, so the rope must yield. It first does so end on, and its other contacts would then wedge it.
pub fn crush<const N: usize>(contacts: &mut [Contact<N>]) -> bool {
    let is_overloaded = |it: &Contact<N>| it.touch.force > it.crushing;
    let mut crushed = 0;
    for own in contacts.chunk_by_mut(|a, b| a.member == b.member) {
        if own.iter().any(|it| it.is_end_on && (it.touch.is_disabled || is_overloaded(it))) {
            crushed += own.iter_mut().filter(|it| is_overloaded(it)).map(Contact::disable).count();
        }
    }
    crushed > 0
}

impl<const N: usize> Element<N> for Contact<N> {
    fn edges(&self, edges: &mut dyn FnMut(usize, usize)) {
        if !self.touch.is_disabled {
            self.terms.edges(edges);
        }
    }

    fn assemble_at_end(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        if self.is_pressed {
            (self.pushing, self.rubbing) = (self.geometry.end_normal, Vector::ZERO);
            // What slides resists nothing here. Its grip would bend the projection, and could give energy.
            let normal = self.touch.normal;
            let grip = self.stuck(nodes).map_or(0.0, |limit| limit / self.geometry.tolerance);
            self.grip = (Matrix::diagonal(1.0) - Matrix::outer(normal, normal)) * grip;
            self.terms.stiffen(
                &(self.grip + Matrix::outer(self.pushing * self.stiffness, self.pushing)),
                &self.terms,
                equations,
            );
            if let Some((terms, drag, _)) = self.anchor() {
                terms.stiffen(&drag, &terms, equations);
            }
        }
    }

    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        self.is_pressed = self.is_next_pressed;
        if !self.is_pressed {
            return (self.touch.force, self.touch.friction) = (0.0, Vector::ZERO);
        }
        let (motion, normal, [sunk, stiffness]) =
            (self.motion(nodes), self.touch.normal, self.sinking(self.touch.force));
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
        let is_sliding = self.is_hauled && limit > 0.0 && trial.squared() > limit * limit;
        self.rubbing =
            if is_sliding { self.touch.friction * (1.0 / self.touch.force) } else { Vector::ZERO };
        self.terms.push(self.force() + (normal + self.rubbing) * self.excess, equations);
        self.terms.stiffen(
            &(self.grip + Matrix::outer((normal + self.rubbing) * stiffness, normal)),
            &self.terms,
            equations,
        );

        self.load = self.touch.force;
        let Some(link) = self.geometry.link.filter(|_| self.load > 0.0) else { return };
        let (rolling, [a, b]) = (link.rolling * self.touch.force, link.ends);
        equations.pull(link.ends, (nodes[b].shift - nodes[a].shift - link.turned) * rolling);
        equations.tie(link.number, link.ends, Matrix::diagonal(rolling));
        if let Some((terms, drag, core_shift)) = self.anchor() {
            let motion = terms.motion(|node| nodes[node].shift) - core_shift;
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
            return (-gap).larger(0.0) / tolerance;
        }
        let moved = self.terms.motion(|node| equations.moved(node));
        let change = self.excess - self.touch.normal.dot(moved) * self.stiffness;
        self.touch.force += change;
        self.touch.friction += self.rubbing * change;
        let pulled = (-self.touch.force).larger(0.0) / (self.inertia * tolerance);
        if pulled > 0.0 && is_released(&mut self.releases, pulled) {
            self.is_next_pressed = false;
            return pulled;
        }
        let (friction, (trial, limit)) =
            (self.touch.friction - self.grip.apply(moved), self.trial_friction(motion));
        self.touch.friction = friction;
        let missed = (friction - trial.at_most(limit)).length() - FRICTION_TOLERANCE * limit;
        let slipped = missed / (self.inertia + limit / (motion.length() + tolerance));
        (gap + self.sinking(self.touch.force)[0]).abs().larger(slipped) / tolerance + pulled * STUCK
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
        self.terms.push((self.pushing + self.rubbing) * self.excess + self.held, equations);
        if let Some((terms, drag, core_shift)) = self.anchor() {
            let moving = terms.motion(|node| nodes[node].velocity[1]) * lag
                - core_shift * (lag / step.duration);
            terms.push(-drag.apply(moving), equations);
        }
    }

    fn conclude(&mut self, equations: &Equations<N>) {
        if self.is_pressed {
            let moved = self.terms.motion(|node| equations.moved(node));
            let change = self.excess - self.pushing.dot(moved) * self.stiffness;
            self.touch.force += change;
            self.touch.friction += self.rubbing * change + self.held - self.grip.apply(moved);
        }
    }
}
