//! Pins, and what their moves mean for the points between them.

use alloc::vec::Vec;
use core::array::from_fn;

use super::{Network, Point};
use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};
use crate::rope::bounds::LARGEST;
use crate::rope::frame::Frame;
use crate::rope::glide::Glide;
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Pin<const N: usize> {
    pub point: usize,
    pub glide: Glide<N>,
    /// Where it is to be at the end of the last tick, and of this one.
    pub goals: [Vector<N>; 2],
    /// The greatest force of a drag. A pin has none.
    pub max_force: Option<f64>,
    /// A drag's force in the last step, and whether its point has been left behind.
    pub force: Vector<N>,
    pub is_stalled: bool,
}

fields!([const N: usize] Pin<N> { point, glide, goals, max_force, force, is_stalled });

impl<const N: usize> Pin<N> {
    fn still(point: usize, at: Vector<N>) -> Self {
        let (glide, force) = (Glide::still(at), Vector::ZERO);
        Self { point, glide, goals: [at; 2], max_force: None, force, is_stalled: false }
    }
}

/// Room to share the pins' moves through a network that has knots.
#[derive(Debug, Default)]
pub struct Spreader<const N: usize> {
    equations: Equations<N>,
    edges: Vec<[u32; 2]>,
    given: Vec<[Vector<N>; 2]>,
}

impl<const N: usize> Network<N> {
    pub fn pin(&self, point: usize) -> Option<&Pin<N>> {
        self.pins.binary_search_by_key(&point, |pin| pin.point).ok().map(|it| &self.pins[it])
    }

    pub fn is_held(&self, point: usize) -> bool {
        self.pin(point).is_some() || self.ties.iter().any(|tie| tie.point == point)
    }

    /// Whether a pin or a body holds any of its points.
    pub fn is_hung(&self) -> bool {
        !(self.pins.is_empty() && self.ties.is_empty())
    }

    /// Pins or drags a point if it is free, and has it head for `to`.
    pub fn hold(&mut self, point: usize, to: Vector<N>, max_force: Option<f64>) {
        if self.pin(point).is_some_and(|pin| pin.glide.to == to && pin.max_force == max_force) {
            return;
        }
        let index = self.pins.partition_point(|pin| pin.point < point);
        let still = Pin::still(point, self.points[point].position);
        match self.pin(point) {
            None => self.pins.insert(index, still),
            Some(pin) if pin.is_stalled && max_force.is_none() => self.pins[index] = still,
            Some(_) => {}
        }
        (self.pins[index].glide.to, self.pins[index].max_force) = (to, max_force);
        self.ties.retain(|tie| tie.point != point);
        self.wake();
    }

    pub fn release(&mut self, point: usize) {
        if self.is_held(point) {
            self.pins.retain(|pin| pin.point != point);
            self.ties.retain(|tie| tie.point != point);
            self.keep_surplus();
            self.wake();
        }
    }

    /// Puts each pin where it is heading, at rest.
    pub fn still_pins(&mut self) {
        for pin in &mut self.pins {
            *pin = Pin { max_force: pin.max_force, ..Pin::still(pin.point, pin.glide.to) };
            self.points[pin.point].position = pin.glide.to;
        }
    }

    /// Sets a point's velocity, unless it is pinned.
    pub fn launch(&mut self, point: usize, velocity: Vector<N>) {
        if velocity != self.points[point].velocity && self.pin(point).is_none() {
            self.points[point].velocity = velocity.at_most(LARGEST);
            self.wake();
        }
    }

    /// The velocity of whatever carries the rope: the mean of its pins'.
    pub fn carrier_velocity(&self) -> Vector<N> {
        let share = 1.0 / self.pins.len() as f64;
        self.pins.iter().fold(Vector::ZERO, |sum, pin| sum + pin.glide.velocity() * share)
    }

    /// Moves the whole rope, and the places that its pins are heading for.
    pub fn carry(&mut self, by: Vector<N>) {
        for point in &mut self.points {
            point.position += by;
            point.previous += by;
            point.drawn += by;
        }
        for pin in &mut self.pins {
            pin.glide.carry(by);
            pin.goals = pin.goals.map(|goal| goal + by);
        }
        self.bodies.iter_mut().for_each(|body| body.carry(by));
    }

    /// Plans the pins' paths, and takes the rope past the part of a long frame that was dropped.
    /// Otherwise a pin would cover all of that frame's distance in a short time.
    pub fn plan_pins(&mut self, frame: Frame, spreader: &mut Spreader<N>) {
        let (mut first, mut is_deformed) = (None, false);
        let most = self.conditions.breaking_tension * frame.duration / self.whole_mass();
        let leap = |pin: &mut Pin<N>, _| {
            let [by, boost] = pin.glide.begin(frame);
            // A rope too weak for the jerk is left behind, to break. So is one that a drag cannot move.
            let is_left = boost.length() > most || pin.is_stalled;
            let [by, boost] = if is_left { [Vector::ZERO; 2] } else { [by, boost] };
            is_deformed |= (by - *first.get_or_insert(by)).length() > 1e-9;
            pin.goals[1] += by;
            [by, boost]
        };
        self.spread(spreader, leap, |point, [by, boost]| {
            point.position += by;
            point.velocity += boost;
        });
        if is_deformed {
            self.keep_surplus();
        }
    }

    /// Interpolates between the last two ticks. That runs a tick late, so each pin's lead is
    /// shared among its neighbours, and no gap opens between a rope and its carrier.
    pub fn draw(&mut self, fraction: f64, spreader: &mut Spreader<N>) {
        for point in &mut self.points {
            point.drawn = point.previous.towards(point.position, fraction);
        }
        let lead = |pin: &mut Pin<N>, drawn| {
            [if pin.is_stalled { Vector::ZERO } else { pin.glide.from - drawn }]
        };
        self.spread(spreader, lead, |point, [lead]| point.drawn += lead);
        for pin in self.pins.iter().filter(|pin| !pin.is_stalled) {
            self.points[pin.point].drawn = pin.glide.from;
        }
    }

    /// Moves these points to their places, and takes the ropes along with no kick.
    pub fn relocate(&mut self, places: &[(usize, Vector<N>)], spreader: &mut Spreader<N>) {
        let (pins, ties) = (self.pins.clone(), core::mem::take(&mut self.ties));
        self.pins.iter_mut().for_each(|pin| pin.glide.to = pin.glide.from);
        places.iter().for_each(|&(point, to)| self.hold(point, to, None));
        self.spread(
            spreader,
            |pin, _| [pin.glide.to - pin.glide.from],
            |point, [by]| point.position += by,
        );
        (self.pins, self.ties) = (pins, ties);
        self.keep_surplus();
    }

    /// Gives each point its share of what the pins on either side give, from their paths and the
    /// places where they are drawn. Nothing passes a cut.
    fn spread<const K: usize>(
        &mut self,
        spreader: &mut Spreader<N>,
        mut give: impl FnMut(&mut Pin<N>, Vector<N>) -> [Vector<N>; K],
        take: impl Fn(&mut Point<N>, [Vector<N>; K]),
    ) {
        if self.is_branched {
            return self.spread_through_knots(spreader, give, take);
        }
        let (nothing, mut last) = ([Vector::ZERO; K], None);
        for index in 0..=self.pins.len() {
            let pin = self.pins.get_mut(index);
            let next = pin.map(|pin| (pin.point, give(pin, self.points[pin.point].drawn)));
            let sides = [core::mem::replace(&mut last, next), next];
            if sides.iter().flatten().all(|(_, given)| *given == nothing) {
                continue;
            }
            let [start, end] =
                [sides[0].map_or(0, |it| it.0), sides[1].map_or(self.links.len(), |it| it.0)];
            let mut cuts = (start..end).filter(|&link| self.links[link].is_cut);
            let first_cut = cuts.next();
            let last_cut = cuts.next_back().or(first_cut);
            for point in start + usize::from(sides[0].is_some())..=end {
                let behind = sides[0].filter(|_| first_cut.is_none_or(|cut| point <= cut));
                let ahead = sides[1].filter(|_| last_cut.is_none_or(|cut| point > cut));
                if let Some(((_, a), (_, b))) = behind.or(ahead).zip(ahead.or(behind)) {
                    let share = (point - start) as f64 / (end - start).max(1) as f64;
                    take(&mut self.points[point], from_fn(|k| a[k].towards(b[k], share)));
                }
            }
        }
    }

    /// The same where ropes join: each point takes the mean of its neighbours' shares.
    fn spread_through_knots<const K: usize>(
        &mut self,
        Spreader { equations, edges, given }: &mut Spreader<N>,
        mut give: impl FnMut(&mut Pin<N>, Vector<N>) -> [Vector<N>; K],
        take: impl Fn(&mut Point<N>, [Vector<N>; K]),
    ) {
        given.clear();
        given.resize(self.points.len(), [Vector::ZERO; 2]);
        for pin in &mut self.pins {
            let point = pin.point;
            given[point][..K].copy_from_slice(&give(pin, self.points[point].drawn));
        }
        let links = &self.links[..self.strand_links()];
        for part in (0..K).filter(|&part| given.iter().any(|it| it[part] != Vector::ZERO)) {
            edges.clear();
            edges.extend(links.iter().map(|link| link.ends.map(|it| it as u32)));
            if !equations.pattern.fit(self.points.len(), edges, links.len()) {
                return;
            }
            let stiffness = |point| self.pin(point).is_none().then_some(1e-9 / self.length);
            equations.begin((0..self.points.len()).map(|point| (stiffness(point), Vector::ZERO)));
            for (edge, link) in links.iter().enumerate().filter(|(_, link)| !link.is_cut) {
                let [a, b] = link.ends;
                equations.tie(edge, link.ends, Matrix::diagonal(1.0 / link.length));
                equations.pull(link.ends, (given[b][part] - given[a][part]) * (1.0 / link.length));
            }
            equations.factor();
            equations.solve();
            for (index, point) in self.points.iter_mut().enumerate() {
                let share = given[index][part] + equations.moved(index);
                take(point, from_fn(|it| if it == part { share } else { Vector::ZERO }));
            }
        }
    }
}
