//! The elements of one implicit step: each gives its forces on some nodes, and their Jacobian.
//!
//! A step has two stages, which share one factored matrix.
//!
//! 1. **Positions.** Newton's method solves the midpoint rule for each node's shift Δ:
//!
//!    ```text
//!    Δ = h·(v₀ + v₁)/2,   m·(v₁ − v₀) = h·(m·g + Σ f)
//!    ```
//!
//!    Each f is a discrete gradient (Gonzalez, 1996), whose work over Δ is the change in its element's
//!    energy. So the step makes no energy, however stiff the rope.
//! 2. **Velocities.** The midpoint rule reflects whatever is too quick for it. One more solve takes
//!    that out: speed along a taut link or into a contact, which is an inelastic impact.
//!
//! Bounces that the step can follow lose only what the damping ratio says. Ripples that it cannot
//! follow are damped by their [`roughness`].

pub mod bend;
pub mod contact;
pub mod drag;
pub mod feed;
pub mod joint;
pub mod rigid;
pub mod rod;
pub mod stretch;
pub mod terms;
pub mod winch;

use core::num::NonZero;

use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};

/// A link or a contact that has been let go this often in a step stays engaged, or neighbours could take
/// turns. A force of the wrong sign in it then counts as this share of an error.
const MOST_RELEASES: u8 = 2;
const STUCK: f64 = 1e-3;

/// Whether to let go of one whose force has the wrong sign, by this many tolerances. One that would keep the
/// step from ever converging is let go again, at every other chance.
#[inline]
fn is_released(chances: &mut u8, error: f64) -> bool {
    let is_due = *chances < MOST_RELEASES || error * STUCK > 0.5;
    *chances += u8::from(is_due);
    is_due && (*chances <= MOST_RELEASES || chances.is_multiple_of(2))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Midpoint,
    /// Backward Euler, which is as safe and as lossy as a step can be.
    Backward,
    /// No time passes. Points move as little as they can to draw in surplus and to leave solids, and
    /// keep their velocities.
    Projection,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub method: Method,
    /// h, in seconds.
    pub duration: f64,
    /// The share that it takes of its tick.
    pub share: f64,
    /// The share of the frame at which its tick ends, and the share that it takes of the tick's rest.
    pub progress: [f64; 2],
}

/// A vector of unknowns: a point's or a body's shift, a body's turn, or in its first part a length of
/// rope that is fed.
#[derive(Clone, Copy, Debug)]
pub struct Node<const N: usize> {
    pub position: Vector<N>,
    pub shift: Vector<N>,
    /// At the start of the step, and at its end.
    pub velocity: [Vector<N>; 2],
    /// The force on it with no elements is load − inertia·shift.
    pub inertia: f64,
    pub load: Vector<N>,
    pub is_held: bool,
    /// Whether something presses on it.
    pub is_guided: bool,
    /// If rope passes through it, the link that starts at it. That is never a strand's first.
    pub passage: Option<NonZero<u32>>,
}

pub trait Element<const N: usize> {
    /// Gives each pair of nodes that it may couple.
    fn edges(&self, edges: &mut dyn FnMut(usize, usize));

    /// Adds its forces at the shifts being tried, and their Jacobian.
    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>);

    /// Adds a Jacobian that pushes as it measures, both at the end of the step.
    fn assemble_at_end(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        self.assemble(nodes, equations);
    }

    /// Takes in a solve, once the nodes have. Returns how far it is from right, in its tolerances.
    fn correct(&mut self, _nodes: &[Node<N>], _equations: &Equations<N>) -> f64 {
        0.0
    }

    /// Adds its force against the velocities at the end.
    fn resist(&mut self, _nodes: &[Node<N>], _equations: &mut Equations<N>, _step: &Step) {}

    /// Takes in the solve for the velocities.
    fn conclude(&mut self, _equations: &Equations<N>) {}
}

impl Step {
    /// One in which nothing happens, for arranging points outside a step.
    pub const INSTANT: Self =
        Self { method: Method::Projection, duration: 0.0, share: 0.0, progress: [0.0; 2] };

    /// θ·h: the shift that a change in the velocity at the end makes.
    pub fn lag(&self) -> f64 {
        if self.method == Method::Midpoint { 0.5 * self.duration } else { self.duration }
    }

    /// The inertia of a kilogram.
    pub fn inertia(&self) -> f64 {
        1.0 / (self.lag() * self.duration)
    }

    /// How far from the start of the step to its end a force is taken. Past ½ it damps.
    #[inline]
    pub fn weight(&self, roughness: f64) -> f64 {
        if self.method == Method::Midpoint { 0.5 + 0.5 * roughness } else { 1.0 }
    }
}

impl<const N: usize> Node<N> {
    /// A mass that starts from coasting.
    #[inline]
    pub fn free(
        position: Vector<N>,
        velocity: Vector<N>,
        mass: f64,
        force: Vector<N>,
        step: &Step,
    ) -> Self {
        let is_timed = step.method != Method::Projection;
        let (velocity, force) =
            if is_timed { (velocity, force) } else { (Vector::ZERO, Vector::ZERO) };
        let (shift, inertia) = (velocity * step.duration, mass * step.inertia());
        Self {
            position,
            shift,
            velocity: [velocity; 2],
            inertia,
            load: shift * inertia + force,
            is_held: false,
            is_guided: false,
            passage: None,
        }
    }

    /// Takes in another that must move as one with it, and keeps their momentum.
    pub fn merge(&mut self, other: &Self) {
        (self.inertia, self.load) = (self.inertia + other.inertia, self.load + other.load);
        let share = other.inertia / self.inertia;
        self.shift = self.shift.towards(other.shift, share);
        self.velocity = [0, 1].map(|it| self.velocity[it].towards(other.velocity[it], share));
    }

    /// Has it make this shift, whatever the forces, and end with this velocity.
    pub fn hold(&mut self, shift: Vector<N>, velocity: Vector<N>) {
        (self.is_held, self.shift, self.velocity[1]) = (true, shift, velocity);
    }

    /// The velocity that its shift implies at the end of a step.
    #[inline]
    pub fn velocity_after(&self, step: &Step) -> Vector<N> {
        self.velocity[0] + (self.shift - self.velocity[0] * step.duration) * (1.0 / step.lag())
    }

    #[inline]
    pub fn end(&self) -> Vector<N> {
        self.position + self.shift
    }
}

/// A number, as a node's vector.
#[inline]
pub fn scalar<const N: usize>(value: f64) -> Vector<N> {
    Vector([value]).resized()
}

/// How abruptly a rate changed within a step: 1 if it reversed, and of order (ωh)⁴ for a smooth
/// motion. Damping in proportion to it spares a swing, a whirl and a ring.
#[inline]
pub fn roughness<const N: usize>(before: Vector<N>, after: Vector<N>) -> f64 {
    let ratio = (after - before).squared() / (2.0 * (after.squared() + before.squared()) + 1e-100);
    ratio * ratio
}

/// The force of a spring that yields at `limit`, given what it would be if it did not; and its
/// stiffness. Along the force that vanishes only as far as the `last` iterate was yielding the same
/// way, or Newton's method would leap to and fro (Chan, Golub and Mulet, 1999).
#[inline]
pub fn yielding<const N: usize>(
    trial: Vector<N>,
    stiffness: f64,
    limit: f64,
    last: Vector<N>,
) -> (Vector<N>, Matrix<N>) {
    if trial.squared() <= limit * limit {
        return (trial, Matrix::diagonal(stiffness));
    }
    let per_size = 1.0 / trial.length();
    let along = trial * per_size;
    let agreement = (last.dot(along) / limit).clamp(-1.0, 1.0);
    let shape = Matrix::diagonal(1.0) - Matrix::outer(along * agreement, along);
    (along * limit, shape * (stiffness * limit * per_size))
}
