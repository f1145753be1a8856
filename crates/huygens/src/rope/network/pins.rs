//! Pins, and what their moves mean for the points between them.

use core::array::from_fn;

use super::rows::PointRow;
use super::{Kind, Network, Pin, Point};
use crate::math::vector::Vector;
use crate::rope::bounds::LARGEST;
use crate::rope::frame::Frame;
use crate::rope::glide::Glide;

impl<const N: usize> Network<N> {
    pub fn pin(&self, point: usize) -> Option<&Glide<N>> {
        self.pins.iter().find(|pin| pin.point == point).map(|pin| &pin.glide)
    }

    /// Pins a point if it is free, and has it head for `to`.
    pub fn hold(&mut self, point: usize, to: Vector<N>) {
        if self.pin(point).is_some_and(|glide| glide.to == to) {
            return;
        }
        let (index, at) =
            (self.pins.partition_point(|pin| pin.point < point), self.points[point].position);
        if self.pin(point).is_none() {
            self.pins.insert(
                index,
                Pin { point, glide: Glide::still(at), goal: at, given: [Vector::ZERO; 2] },
            );
        }
        self.pins[index].glide.to = to;
        self.rigging.joints.retain(|joint| joint.point != point);
        self.wake();
    }

    pub fn release(&mut self, point: usize) {
        if self.pin(point).is_some() || self.rigging.joints.iter().any(|it| it.point == point) {
            self.pins.retain(|pin| pin.point != point);
            self.rigging.joints.retain(|joint| joint.point != point);
            self.allow_surplus();
            self.wake();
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
        self.pins.iter_mut().for_each(|pin| pin.glide.carry(by));
        self.rigging.bodies.iter_mut().flatten().for_each(|body| body.motion.pose.position += by);
    }

    /// Plans the pins' paths, and takes the rope past the part of a long frame that was dropped.
    /// Otherwise a pin would cover all of that frame's distance in a short time.
    pub(super) fn plan_pins(&mut self, frame: Frame) {
        let (mut first, mut is_deformed) = (None, false);
        let most = self.conditions.breaking_tension * frame.duration / self.mass;
        let leap = |pin: &mut Glide<N>, _| {
            let [by, boost] = pin.begin(frame);
            // A rope too weak for the jerk is left behind, to break.
            let [by, boost] = if boost.length() > most { [Vector::ZERO; 2] } else { [by, boost] };
            is_deformed |= (by - *first.get_or_insert(by)).length() > 1e-9;
            [by, boost]
        };
        self.spread(leap, |point, [by, boost]| {
            point.position += by;
            point.velocity += boost;
        });
        if is_deformed {
            self.allow_surplus();
        }
    }

    /// Interpolates between the last two ticks. That runs a tick late, so each pin's lead is
    /// shared among its neighbours, and no gap opens between a rope and its carrier.
    pub fn draw(&mut self) {
        let fraction = if self.rigging.bodies.is_empty() { self.clock.fraction() } else { 1.0 };
        for point in &mut self.points {
            point.drawn = point.previous.towards(point.position, fraction);
        }
        self.spread(|pin, drawn| [pin.from - drawn], |point, [lead]| point.drawn += lead);
        self.pins.iter().for_each(|pin| self.points[pin.point].drawn = pin.glide.from);
    }

    /// Gives each point its share of what the pins on either side give, from their paths and the
    /// places where they are drawn. Nothing passes a cut.
    pub(super) fn spread<const K: usize>(
        &mut self,
        mut give: impl FnMut(&mut Glide<N>, Vector<N>) -> [Vector<N>; K],
        take: impl Fn(&mut Point<N>, [Vector<N>; K]),
    ) {
        if self.rigging.is_branched {
            return self.spread_through_knots(give, take);
        }
        let (nothing, mut last) = ([Vector::ZERO; K], None);
        for index in 0..=self.pins.len() {
            let pin = self.pins.get_mut(index);
            let next =
                pin.map(|pin| (pin.point, give(&mut pin.glide, self.points[pin.point].drawn)));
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
        mut give: impl FnMut(&mut Glide<N>, Vector<N>) -> [Vector<N>; K],
        take: impl Fn(&mut Point<N>, [Vector<N>; K]),
    ) {
        let mut is_any = false;
        for pin in &mut self.pins {
            let given = give(&mut pin.glide, self.points[pin.point].drawn);
            pin.given[..K].copy_from_slice(&given);
            is_any |= given != [Vector::ZERO; K];
        }
        for part in (0..K).filter(|_| is_any) {
            let rows = &mut self.work.points;
            rows.fill(PointRow { inertia: 1e-9 / self.length, ..PointRow::EMPTY });
            for pin in &self.pins {
                (rows[pin.point].is_held, rows[pin.point].shift) = (true, pin.given[part]);
            }
            for (link, row) in self.links.iter().zip(&mut self.work.links) {
                let is_joined = !link.is_cut && link.kind != Kind::Stop;
                row.sideways = if is_joined { 1.0 / link.length } else { 0.0 };
                let [a, b] = link.ends;
                let pull = (rows[b].shift - rows[a].shift) * row.sideways;
                rows[a].force += pull;
                rows[b].force -= pull;
            }
            self.solve_isotropic();
            for (point, row) in self.points.iter_mut().zip(&self.work.points) {
                take(
                    point,
                    from_fn(|it| if it == part { row.shift + row.moved } else { Vector::ZERO }),
                );
            }
        }
    }
}
