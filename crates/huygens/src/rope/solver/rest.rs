//! Putting a network where it should be, with no time passing: fitted to its lengths, or at rest.

use alloc::vec::Vec;
use core::array::from_fn;

use super::{Island, MOST_ITERATIONS, Member, Solver, Timing};
use crate::math::{self, vector::Vector};
use crate::rope::body;
use crate::rope::element::{Method, Step};
use crate::rope::level::Colliders;
use crate::rope::network::{Conditions, Link, Network, SLEEP_SPEED, usual_clock};

/// In seconds.
const LONGEST_STEP: f64 = 2.0;
/// The most steps, or frames of a quarter of a second; and the most block products: a few seconds' worth.
const MOST_STEPS: usize = 2000;
const MOST_FRAMES: usize = 120;
const MOST_WORK: u64 = 1 << 26;
/// The misfit that a link may keep, as a share of its length. Knots placed in `f32` are that far out.
const FIT: f64 = 1e-5;

/// A network with nothing to do between steps.
impl<const N: usize> Member<N> for Network<N> {
    fn network(&self) -> &Network<N> {
        self
    }

    fn network_mut(&mut self) -> &mut Network<N> {
        self
    }

    fn weigh(&mut self) {}
    fn prepare_step(&mut self, _: &Step) {}
    fn conclude_step(&mut self) {}
    fn conclude_frame(&mut self) {}
}

fn whole(method: Method, duration: f64) -> Step {
    Step { method, duration, share: 1.0, progress: [1.0; 2] }
}

impl<const N: usize> Solver<N> {
    /// Tries one step of a network with no bodies and no level, and takes it if it leaves at most
    /// `tolerance`.
    fn step_bare(&mut self, network: &mut Network<N>, step: Step, tolerance: f64) -> bool {
        let (members, level) = (&mut [(0, network as _)], &Colliders::new());
        let island = &mut Island::alone(members, &mut [], level);
        let is_solved = self.attempt(island, &step, MOST_ITERATIONS) <= tolerance;
        if is_solved {
            self.system.project_velocities(&step);
            self.commit(island, &step, 0.0);
        }
        is_solved
    }

    /// Whether a network's loops are few enough to solve in a frame.
    pub fn can_solve(&mut self, network: &mut Network<N>) -> bool {
        let (mut bodies, level) = (network.bodies.clone(), &Colliders::new());
        self.gather(
            &Island::alone(&mut [(0, network)], &mut bodies, level),
            &whole(Method::Backward, 1.0),
        );
        self.system.fit()
    }

    /// Moves points as little as may be until every link has its length, and returns whether it could.
    pub fn fit_lengths(&mut self, network: &mut Network<N>) -> bool {
        let (mut least, mut stride) = (f64::MAX, 0.1);
        for round in 0..400 {
            let errors =
                network.links.iter().map(|link| (link.overstretch(&network.points), link.length));
            if errors.clone().all(|(error, length)| error <= FIT * length) {
                return true;
            }
            // Knots in a line could not tell which way to buckle.
            if round % 50 == 0 {
                let misfit = errors.map(|it| it.0).sum();
                if misfit > 0.99 * least {
                    return false;
                }
                (least, stride) = (misfit, 0.1);
                nudge(network, 0.01 * misfit);
            }
            network.keep_surplus();
            let is_solved = self.step_bare(network, whole(Method::Projection, stride), 1.0);
            stride = if is_solved { (2.0 * stride).min(1e6) } else { 0.25 * stride };
        }
        false
    }

    /// Brings a network to rest, with no wind and no colliders, by implicit steps that grow as it gets
    /// there: pseudo-transient continuation (Kelley and Keyes, 1998). Bodies stay where they are, and so
    /// does whatever would fall for ever.
    pub fn relax(&mut self, network: &mut Network<N>) {
        let mut bare = network.clone();
        becalm(&mut bare);
        (bare.surroundings, bare.touches) = Default::default();
        self.descend(&mut bare);

        (network.points, network.links, network.iterations) =
            (bare.points, bare.links, bare.iterations);
        network.touches = bare.touches;
        self.leave_at_rest(network);
    }

    /// Brings a member to rest. It is left as `hang` leaves it, with no regard to colliders, if there is none
    /// between there and here.
    pub fn settle<M: Member<N> + Clone>(
        &mut self,
        member: &mut M,
        level: &mut Colliders<N>,
        hang: impl FnOnce(&mut M, &mut Self),
    ) {
        if level.is_empty() && member.network().surroundings.own.is_empty() {
            return hang(member, self);
        }
        let mut places = Vec::new();
        let mut meets_any = |network: &Network<N>| {
            places.extend(network.points.iter().map(|it| it.position));
            network.surroundings.is_among(&places, network.thickest(), level)
        };
        if !meets_any(member.network()) {
            let mut hung = member.clone();
            hang(&mut hung, self);
            if !meets_any(hung.network()) {
                *member = hung;
                return;
            }
        }
        self.sink(member, level);
    }

    /// Lets it sink onto colliders through thick air. Contact and sliding need a frame's short steps, so this is
    /// slower than [`relax`](Self::relax).
    fn sink(&mut self, member: &mut dyn Member<N>, level: &mut Colliders<N>) {
        let network = member.network_mut();
        let was = network.clone();
        becalm(network);
        network.bodies.clear();
        // That is critical for its slowest swing.
        let damping = 2.0 * math::sqrt(was.conditions.gravity.length().max(1.0) / was.length);
        network.conditions = Conditions { damping, sleep_speed: SLEEP_SPEED, ..network.conditions };
        (network.conditions.breaking_tension, network.clock) = (f64::INFINITY, usual_clock());
        network.points.iter_mut().for_each(|point| point.rest(point.position));
        let frame = network.clock.step() * f64::from(network.clock.max_steps());
        for count in 0..MOST_FRAMES {
            let network = member.network_mut();
            let Ok(Some(timing)) = Timing::take(&mut network.clock, frame, false) else { break };
            // Contacts cost several times what their equations do.
            if network.is_asleep() || self.is_spent(4 * (network.iterations - was.iterations)) {
                break;
            }
            self.run_alone(member, timing, &mut [], level);
            // A collider that was on the move has now arrived.
            if count == 0 {
                member.network_mut().surroundings.forget(level);
            }
        }

        let network = member.network_mut();
        network.strands.iter_mut().zip(&was.strands).for_each(|(it, was)| it.winch = was.winch);
        (network.pins, network.ties, network.bodies) = (was.pins, was.ties, was.bodies);
        (network.conditions, network.clock) = (was.conditions, was.clock);
        network.surroundings.forget(level);
        self.leave_at_rest(network);
    }

    fn is_spent(&self, iterations: u64) -> bool {
        iterations * self.system.cost() as u64 > MOST_WORK
    }

    fn leave_at_rest(&mut self, network: &mut Network<N>) {
        network.still_pins();
        network.points.iter_mut().for_each(|point| point.rest(point.position));
        for link in &mut network.links {
            let along = link.direction(&network.points);
            link.rest(along * link.elastic_tension, link.elastic_tension);
        }
        network.wake();
        network.draw(1.0, &mut self.spreader);
    }

    /// It is stopped dead whenever it begins to slow.
    fn descend(&mut self, network: &mut Network<N>) {
        let (mut duration, mut kinetic, first) =
            (network.clock.step(), f64::MAX, network.iterations);
        for _ in 0..MOST_STEPS {
            if self.is_spent(network.iterations - first) {
                break;
            }
            if core::mem::replace(&mut kinetic, network.kinetic_energy()) > kinetic {
                network.points.iter_mut().for_each(|point| point.velocity = Vector::ZERO);
                kinetic = 0.0;
            }
            let is_drawn_in = !network.has_surplus();
            if !is_drawn_in {
                self.step_bare(network, whole(Method::Projection, duration), 10.0);
            }
            if !self.step_bare(network, whole(Method::Backward, duration), 1.0) {
                duration = (0.25 * duration).max(1e-6);
                continue;
            }
            let moved = self.system.nodes.iter().fold(0.0, |most, it| it.shift.length().max(most));
            if is_drawn_in && moved < 1e-6 * network.length * duration * duration {
                break;
            }
            duration = (1.5 * duration).min(LONGEST_STEP);
        }
    }
}

/// Pins what is tied or loose where it is, and takes away all that would keep a network moving.
fn becalm<const N: usize>(network: &mut Network<N>) {
    for tie in core::mem::take(&mut network.ties) {
        let place =
            body::find(&network.bodies, tie.body).map(|it| network.bodies[it].place(tie.offset));
        network.hold(tie.point, place.unwrap_or(network.points[tie.point].position), None);
    }
    hold_loose_points(network);
    network.pins.iter_mut().for_each(|pin| pin.max_force = None);
    network.strands.iter_mut().for_each(|strand| strand.winch = None);
    network.conditions.wind = Vector::ZERO;
    network.still_pins();
    network.keep_surplus();
    network.wake();
}

fn hold_loose_points<const N: usize>(network: &mut Network<N>) {
    let mut neighbours = alloc::vec![Vec::new(); network.points.len()];
    for Link { ends: [a, b], .. } in
        network.links[..network.strand_links()].iter().filter(|it| !it.is_cut)
    {
        neighbours[*a].push(*b);
        neighbours[*b].push(*a);
    }
    let mut is_hung = alloc::vec![false; network.points.len()];
    let mut pending: Vec<_> = network.pins.iter().map(|pin| pin.point).collect();
    while let Some(point) = pending.pop() {
        is_hung[point] = true;
        pending.append(&mut neighbours[point]);
    }
    for point in (0..is_hung.len()).filter(|&point| !is_hung[point]) {
        network.hold(point, network.points[point].position, None);
    }
}

/// Moves the free points a little: down more than up, and within the x–y plane if they all are.
fn nudge<const N: usize>(network: &mut Network<N>, size: f64) {
    let is_flat = network.points.iter().all(|point| point.position.0[N - 1] == 0.0);
    for index in 0..network.points.len() {
        let part = |axis: usize| match axis {
            2 if is_flat => 0.0,
            _ => math::sin((7 * index + 3 * axis + 1) as f64) - if axis == 1 { 2.0 } else { 0.0 },
        };
        if network.pin(index).is_none() {
            network.points[index].position += Vector(from_fn(part)) * size;
        }
    }
}
