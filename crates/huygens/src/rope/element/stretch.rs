//! A link: Hooke's law with Kelvin–Voigt damping, which for a rope pulls and never pushes.
//!
//! ```text
//! T = T₀ + w·(k·e₁ − T₀),   e₁ = |d₁| − l,   k = EA/l
//! f = T·(d₀ + φ·Δd) / (|d₀| + φ·(|d₁| − |d₀|))
//! ```
//!
//! | Term | Is |
//! |---|---|
//! | d₀, d₁, Δd | the vector along it at the start and at the end, and their difference |
//! | T₀ | the elastic tension at the start |
//! | w | ½ + τ/h, where τ is the damper's time |
//! | φ | ½, or more while it flaps |
//!
//! With w = φ = ½ its work is the change in its energy. T is an unknown beside the shifts, so that a
//! stiff link may turn far in one iteration. The Jacobian is (φ·T/l)·I + arm·alongᵀ·w·k.

use super::{Element, Method, Node, STUCK, Step, is_released, roughness};
use crate::math::{self, Number, matrix::Matrix, sparse::Equations, vector::Vector};
use crate::rope::network::{Kind, Link};

/// One over the (ωh/2)² at which a ripple has half of its damping: about 3 Hz at the usual tick.
const FLAPPING: f64 = 221.0;

/// A link is snatched if its tension grows this many times in a step.
const SNATCH: f64 = 3.0;
/// How many times more firmly a jolt damps flapping.
const DEADENING: f64 = 30.0;

/// The speed at which a link lets out its deficit, in m/s.
const LETTING_OUT: f64 = 3e-3;

/// How a strand's links stretch in one step.
#[derive(Clone, Copy)]
pub struct Material {
    /// 1/EA.
    pub compliance: f64,
    /// The most compliance that a link has in a projection, where it must move its load and not stretch.
    pub firm: f64,
    /// The share of its length that a link draws in, in a projection.
    pub drawn: f64,
    /// The tension below which a link is damped as if it were rough.
    pub dangling: f64,
    /// The tension above which a link is in a jolt.
    pub jolt: f64,
    /// How well the step follows its bounce, from 0 to 1. One that is too quick is an impact.
    pub resolved: f64,
    /// The least w.
    pub weight: f64,
    /// One over the error that all of its links together may leave, in metres.
    pub per_tolerance: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Stretch<const N: usize> {
    /// Its number among the island's links, which is also that of its edge.
    number: usize,
    pub ends: [usize; 2],
    /// The node that feeds rope through its first point, if one does.
    pub feed_node: Option<u32>,
    /// The share of what a winch pays out that passes forward through its first point.
    pub spooled: f64,
    /// 1 if it pulls, −1 if it pushes, and 0 if it does both.
    sign: f64,
    is_cut: bool,
    is_dangling: bool,
    span: Vector<N>,
    reach: f64,
    /// The length at which T would be zero, and w·k.
    free_length: f64,
    pub stiffness: f64,
    /// 1/w, φ and T₀.
    per_weight: f64,
    lead: f64,
    first_tension: f64,
    /// The tension above which the step is an impact, and that above which it is in a jolt.
    snatch: f64,
    jolt: f64,
    is_deadened: bool,
    resolved: f64,
    per_tolerance: f64,
    /// The rope that is fed to it: in the whole step, in the last solve, and a second at the end.
    pub fed: [f64; 3],

    pub tension: f64,
    /// Whether the matrix has it taut, and whether the next one is to.
    pub is_taut: bool,
    is_next_taut: bool,
    releases: u8,
    /// d₁/|d₁| and |d₁|, at the shifts being tried.
    direction: Vector<N>,
    end_reach: f64,
    /// As the matrix has them: the directions in which it measures and pulls, the tension that it lacks,
    /// and φ·T/l.
    pub along: Vector<N>,
    pub arm: Vector<N>,
    pub excess: f64,
    geometric: f64,
    /// The velocity of one end from the other that is not flapping.
    spared: Vector<N>,
    /// What the stage of velocities adds to T, and how rough it found the motion.
    pub impact: f64,
    roughness: f64,
}

impl Material {
    /// Suits it to a strand on which its load bounces at `omega` rad/s.
    pub fn tune(&mut self, damping_ratio: f64, omega: f64, step: &Step) {
        let angle = omega * step.duration;
        (self.resolved, self.weight) = match step.method {
            Method::Midpoint => {
                let resolved = 4.0 / (4.0 + angle * angle);
                (
                    1.0 / (1.0 / resolved + damping_ratio * angle),
                    1.0 - 0.5 * resolved + 2.0 * damping_ratio / angle,
                )
            }
            _ => (1.0, 1.0),
        };
    }
}

impl<const N: usize> Stretch<N> {
    #[inline(always)]
    pub fn new(
        number: usize,
        link: &Link<N>,
        first_node: usize,
        nodes: &[Node<N>],
        material: Material,
        step: &Step,
    ) -> Self {
        let ends = link.ends.map(|point| first_node + point);
        let span = nodes[ends[1]].position - nodes[ends[0]].position;
        let is_dangling = link.tension < material.dangling;
        let (lead, compliance) = (
            step.weight(if is_dangling { 2.0 } else { link.roughness }),
            material.compliance * link.length,
        );
        let per_weight = 1.0 / material.weight.larger(lead);
        let stretched = compliance * link.elastic_tension;
        let (free_length, tension, compliance) = match step.method {
            Method::Projection => (
                link.surplus_after(material.drawn) + stretched,
                0.0,
                compliance.smaller(material.firm),
            ),
            _ => (link.surplus + stretched * (1.0 - per_weight), link.tension, compliance),
        };
        let mut own = Self {
            number,
            ends,
            feed_node: None,
            spooled: 0.0,
            sign: match link.kind {
                Kind::Rope => 1.0,
                Kind::Rod => 0.0,
                Kind::Stop => -1.0,
            },
            is_cut: link.is_cut,
            is_dangling,
            span,
            reach: span.length(),
            free_length: link.length + free_length - link.deficit,
            stiffness: 1.0 / (compliance * per_weight),
            per_weight,
            lead,
            first_tension: link.elastic_tension,
            snatch: SNATCH * link.tension.abs(),
            jolt: material.jolt,
            is_deadened: false,
            resolved: material.resolved,
            per_tolerance: material.per_tolerance,
            fed: [0.0; 3],
            tension,
            is_taut: false,
            is_next_taut: false,
            releases: 0,
            direction: Vector::ZERO,
            end_reach: 0.0,
            along: Vector::ZERO,
            arm: Vector::ZERO,
            excess: 0.0,
            geometric: 0.0,
            spared: Vector::ZERO,
            impact: 0.0,
            roughness: 0.0,
        };
        own.measure(nodes);
        // A link at its full length starts taut, or a pull would travel one link an iteration.
        let longest = if own.sign < 0.0 { own.end_reach } else { own.reach.larger(own.end_reach) };
        let is_reached = own.sign * (longest - own.free_length) >= -1e-6 * link.length;
        own.is_next_taut = !own.is_cut && (own.sign * tension > 0.0 || is_reached);
        own
    }

    /// Starts taut if what is to be wound in would make it so.
    pub fn expect_feed(&mut self) {
        self.is_next_taut |= !self.is_cut && self.sign * self.shortfall() > 0.0;
    }

    /// Readies a second solve for the velocities, once it has concluded the first. It takes back the
    /// damping of what is [spared](spare). Of the stretching that survived, it spares a bounce that the step
    /// follows, and strikes a quicker one again.
    #[inline]
    pub fn revise(&mut self, equations: &mut Equations<N>, lag: f64) {
        if self.is_taut {
            self.impact *= 1.0 - 2.0 * self.resolved;
            let spared = if self.is_deadened { Vector::ZERO } else { self.spared };
            let spared = spared.across(self.direction) * (self.geometric * lag);
            equations.pull(self.ends, self.arm * self.impact - spared);
            self.excess += self.impact;
        }
    }

    /// If it is in a jolt, has the next solve damp all of its flapping firmly. Returns whether it is.
    ///
    /// A slack rope that is snatched straight takes its load's energy as sideways speed. It would flip to the
    /// other side and throw the load back, by an amount that depends on where the steps fall.
    #[inline]
    pub fn deaden(&mut self) -> bool {
        self.is_deadened = self.tension > self.jolt;
        self.is_deadened
    }

    /// Has it slack, in a step that could not be solved.
    pub fn abandon(&mut self) {
        (self.is_taut, self.tension, self.first_tension, self.impact) = (true, 0.0, 0.0, 0.0);
        (self.arm, self.roughness) = (Vector::ZERO, 1.0);
    }

    #[inline(always)]
    fn measure(&mut self, nodes: &[Node<N>]) {
        let span = self.span + nodes[self.ends[1]].shift - nodes[self.ends[0]].shift;
        // Points that a stop keeps apart must not pass through each other.
        let is_through = self.sign < 0.0 && span.dot(self.span) < 0.0;
        self.end_reach = if is_through { -span.length() } else { span.length() };
        self.direction = span * (1.0 / (self.end_reach + 1e-100));
    }

    /// How far it is from its law, as a force.
    #[inline(always)]
    fn shortfall(&self) -> f64 {
        (self.end_reach - self.fed[0] - self.free_length) * self.stiffness - self.tension
    }

    #[inline(always)]
    fn parting(&self, equations: &Equations<N>) -> Vector<N> {
        equations.moved(self.ends[1]) - equations.moved(self.ends[0])
    }

    /// The elastic tension at the end. One that is slack may still be shrinking as its damper allows.
    #[inline]
    fn last_tension(&self) -> f64 {
        let tension = if self.is_taut {
            self.tension
        } else {
            self.sign * (self.sign * self.shortfall()).smaller(0.0)
        };
        let elastic = self.first_tension + (tension - self.first_tension) * self.per_weight;
        if self.is_cut || self.sign * elastic < 0.0 { 0.0 } else { elastic }
    }

    /// Its whole tension through the step.
    #[inline]
    pub fn mean_tension(&self) -> f64 {
        self.tension + self.impact
    }

    /// Leaves the step's forces with its link. `gain` is the step's weight in the gauge.
    #[inline]
    pub fn commit(&self, link: &mut Link<N>, step: &Step, gain: f64) {
        let tension = self.mean_tension();
        (link.elastic_tension, link.tension) = (self.last_tension(), link.kind.resisted(tension));
        link.roughness = self.roughness;
        link.pull += self.arm * (tension * step.share);
        link.gauge += tension * gain;
        link.length += self.fed[0];
        if link.deficit > 0.0 {
            let left = (link.deficit - LETTING_OUT * step.duration).smaller(0.5 * link.length);
            link.deficit = if self.is_taut { left.larger(0.0) } else { 0.0 };
        }
    }
}

/// Decides what part of a network's motion is not flapping, given the `velocity` that survived a first
/// solve with all of it damped.
///
/// Undamped, flapping draws on a swing and ends as jitter. So the second solve spares only the rigid
/// turn that fits best, ripples that are slow, and the turning of links that a solid guides.
pub fn spare<const N: usize>(
    links: &mut [Stretch<N>],
    nodes: &[Node<N>],
    velocity: impl Fn(usize) -> Vector<N>,
) {
    let (mut moment, mut inertia) = (Vector::<3>::ZERO, 1e-100);
    for link in links.iter_mut().filter(|link| link.is_taut) {
        let weight = link.geometric * link.end_reach;
        link.spared = velocity(link.ends[1]) - velocity(link.ends[0]);
        moment += link.direction.cross(link.spared) * weight;
        inertia += weight * link.end_reach;
    }
    let spin = moment * (1.0 / inertia);
    for link in links
        .iter_mut()
        .filter(|link| link.is_taut && !link.ends.iter().any(|&it| nodes[it].is_guided))
    {
        let turning = link.direction.spun(spin) * link.end_reach;
        let slow = f64::from(!link.is_deadened) / (1.0 + FLAPPING * math::sqrt(link.roughness));
        link.spared =
            if link.is_dangling { Vector::ZERO } else { turning.towards(link.spared, slow) };
    }
}

impl<const N: usize> Element<N> for Stretch<N> {
    #[inline]
    fn edges(&self, edges: &mut dyn FnMut(usize, usize)) {
        edges(self.ends[0], self.ends[1]);
    }

    #[inline]
    fn assemble(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>) {
        self.is_taut = self.is_next_taut;
        if !self.is_taut {
            return self.tension = 0.0;
        }
        // A push that leant past the midpoint would give energy. Its negative stiffness is left out,
        // as in Eyre's convex splitting (1998).
        let (lead, pull) = if self.tension > 0.0 { (self.lead, self.tension) } else { (0.5, 0.0) };
        let change = nodes[self.ends[1]].shift - nodes[self.ends[0]].shift;
        let per_reach = 1.0 / (self.reach + lead * (self.end_reach.abs() - self.reach) + 1e-100);
        (self.along, self.arm) = (self.direction, (self.span + change * lead) * per_reach);
        (self.excess, self.geometric) = (self.shortfall(), lead * pull * per_reach);
        let lengthwise = self.arm * (self.stiffness - self.geometric).larger(0.5 * self.stiffness);
        let block = Matrix::outer(lengthwise, self.along) + Matrix::diagonal(self.geometric);
        equations.tie(self.number, self.ends, block);
        equations.pull(self.ends, self.arm * (self.tension + self.excess));
    }

    fn assemble_at_end(&mut self, _: &[Node<N>], equations: &mut Equations<N>) {
        if self.is_taut {
            (self.along, self.arm) = (self.direction, self.direction);
            if self.is_deadened {
                self.geometric = (DEADENING * self.geometric).smaller(0.5 * self.stiffness);
            }
            let block = Matrix::outer(
                self.along * (self.stiffness - self.geometric).larger(0.5 * self.stiffness),
                self.along,
            );
            equations.tie(self.number, self.ends, block + Matrix::diagonal(self.geometric));
        }
    }

    #[inline]
    fn correct(&mut self, nodes: &[Node<N>], equations: &Equations<N>) -> f64 {
        self.measure(nodes);
        if !self.is_taut {
            let error = if self.is_cut { 0.0 } else { self.sign * self.shortfall() };
            self.is_next_taut = error > 0.0;
            return if self.is_next_taut {
                error / self.stiffness * self.per_tolerance
            } else {
                0.0
            };
        }
        let parting = self.parting(equations);
        let tightened = self.excess + (self.along.dot(parting) - self.fed[1]) * self.stiffness;
        self.tension += tightened;
        let inertia = nodes[self.ends[0]].inertia.smaller(nodes[self.ends[1]].inertia);
        let push = -self.sign * self.tension;
        let pushed = if push > 0.0 { push / inertia * self.per_tolerance } else { 0.0 };
        if push > 0.0 && is_released(&mut self.releases, pushed) {
            self.is_next_taut = false;
            return pushed;
        }
        // The solve also missed a force: the change in tension, times the change in direction.
        let length = self.free_length.abs().larger(self.end_reach);
        let missed = tightened / (inertia * length + self.tension.abs());
        let turned = (missed * missed).smaller(1e4) * 0.5 * parting.squared() / length;
        // A rope that is snatched straight must not flip to the other side, or its load would bounce.
        let is_snatched = self.tension > self.snatch && self.lead < 1.0;
        let flip = if is_snatched {
            let change = nodes[self.ends[1]].shift - nodes[self.ends[0]].shift;
            change.across(self.direction).squared()
                * (1.0 - core::mem::replace(&mut self.lead, 1.0))
                / length
        } else {
            0.0
        };
        (self.shortfall().abs() / self.stiffness + turned + flip) * self.per_tolerance
            + pushed * STUCK
    }

    #[inline]
    fn resist(&mut self, nodes: &[Node<N>], equations: &mut Equations<N>, step: &Step) {
        let lag = step.lag();
        let (a, b) = (&nodes[self.ends[0]], &nodes[self.ends[1]]);
        let (before, parting) = (b.velocity[0] - a.velocity[0], b.velocity[1] - a.velocity[1]);
        self.roughness = if a.is_guided || b.is_guided { 0.0 } else { roughness(before, parting) };
        if !self.is_taut {
            return;
        }
        self.excess = (self.direction.dot(parting) - self.fed[2]) * lag * self.stiffness;
        // Too little of a swing would survive a jolt's damping to be given back, so that is spared at once.
        let flapping = if self.is_deadened { parting - self.spared } else { parting };
        let flapping = flapping.across(self.direction) * (self.geometric * lag);
        equations.pull(self.ends, self.arm * self.excess + flapping);
    }

    #[inline]
    fn conclude(&mut self, equations: &Equations<N>) {
        if self.is_taut {
            self.impact = self.excess
                + (self.along.dot(self.parting(equations)) - self.fed[1]) * self.stiffness;
        }
    }
}
