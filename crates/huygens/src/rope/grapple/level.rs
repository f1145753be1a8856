//! A shared set of colliders, as a grapple sees it.

use super::line::{Corner, SAME, SHORTEST, Seat};
use super::terrain::{Motive, Stop, Terrain, crossing, normal, weights};
use crate::math::vector::Vector;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::encounter::{ESCAPE_SPEED, Encounter};
use crate::rope::level::nearest::on_segment;
use crate::rope::level::pose::Transform;
use crate::rope::level::{ColliderId, Colliders, Entry};

/// How deep in a surface a hook may be, and still count as on it, in metres.
const SUNK: f64 = 0.02;

pub struct Level<'a, const N: usize> {
    pub set: &'a mut Colliders<N>,
    /// The revision of the set that the grapple has seen, and the tick's shares of the frame.
    pub seen: u64,
    pub shares: [f64; 2],
}

impl<const N: usize> Level<'_, N> {
    fn during(&self, entry: &Entry<N>) -> [Transform<N>; 2] {
        let [from, to] = entry.path(self.seen);
        self.shares.map(|share| from.towards(to, share).transform())
    }

    /// As [`Terrain::catch`] for one collider, with the triangle in its frame.
    fn catch_on(
        &self,
        id: ColliderId,
        entry: &Entry<N>,
        triangle: [Vector<N>; 3],
    ) -> Option<(Corner<N>, f64)> {
        let (turn, mut best) = (normal(triangle), None);
        entry.solid().ridges(near(triangle), |ridge| {
            let Some(share) = crossing(triangle, ridge.ends) else { return };
            let (point, span) =
                (ridge.ends[0].towards(ridge.ends[1], share), ridge.ends[1] - ridge.ends[0]);
            let Some([first, second]) = weights(triangle, point) else { return };
            // The slack closes the crack that rounding leaves between one sweep and the next.
            let slack = 1e-11 / (triangle[2] - triangle[1]).length();
            let is_touched =
                |&vertex: &Vector<N>| (on_segment(ridge.ends, vertex) - vertex).length() < SAME;
            if !(first >= 0.0 && second >= -slack && first + second <= 1.0)
                || triangle.iter().any(is_touched)
            {
                return;
            }
            let edge = span.resized().direction().unwrap_or(Vector([0.0, 0.0, 1.0]));
            let axis = edge * 1_f64.copysign(edge.dot(turn));
            // It must be going into the solid, which then lies wholly ahead of it.
            let Some(ahead) = axis.cross((point - triangle[0]).resized()).direction() else {
                return;
            };
            let [one, other] = ridge.wings.map(|wing| ahead.dot(wing.resized()));
            let order = ((second / (first + second)).max(0.0), first + second);
            let is_sooner = |(it, _): ((f64, f64), _)| {
                if (order.0 - it.0).abs() <= slack { order.1 < it.1 } else { order.0 < it.0 }
            };
            if one.min(other) > -1e-6 && one.max(other) > 1e-6 && best.is_none_or(is_sooner) {
                let mut room = [share, 1.0 - share].map(|it| it * span.length());
                room.rotate_left(usize::from(axis != edge));
                let seat = Some(Seat { collider: id.0, position: point, axis: axis.resized() });
                best = Some((order, Corner { room, seat, ..Corner::fixed(point, axis) }));
            }
        });
        let ((progress, _), mut corner) = best?;
        self.carry(&mut corner);
        Some((Corner { shift: Vector::ZERO, ..corner }, progress))
    }

    /// The first wall in the way of a ball, and how deep in it the ball would end.
    fn first_wall(
        &self,
        path: [Vector<N>; 2],
        thickness: f64,
        escape: f64,
    ) -> Option<(Stop<N>, f64)> {
        let (region, mut best) = (Aabb::around(path).grown(thickness), None);
        self.set.search(
            |bounds| bounds.meets(&region),
            |id, entry| {
                let (solid, [before, after]) = (entry.solid(), self.during(entry));
                let local = [[before.to_local(path[0]); 2], [after.to_local(path[1]); 2]];
                let radius = thickness + solid.form.radius();
                Encounter {
                    solid,
                    path: local,
                    thickness,
                    radius,
                    margin: -1e-3 * thickness,
                    escape,
                }
                .walls(|it| {
                    let (order, gap) = ((it.time, it.gap, id.0), it.gap + it.depth);
                    if gap < -1e-3 * thickness && best.is_none_or(|(least, _)| order < least) {
                        let normal = after.axes.apply(it.wall.normal);
                        let rise = normal
                            .dot(after.to_world(it.wall.point) - before.to_world(it.wall.point));
                        best = Some((
                            order,
                            (
                                Stop {
                                    collider: id.0,
                                    normal,
                                    level: normal.dot(path[1]) - gap,
                                    rise,
                                },
                                -gap,
                            ),
                        ));
                    }
                });
            },
        );
        best.map(|(_, wall)| wall)
    }
}

/// A test for the boxes that a triangle might meet. A sweep is long and thin.
fn near<const N: usize>([pivot, from, to]: [Vector<N>; 3]) -> impl Fn(&Aabb<N>) -> bool {
    let (whole, width) = (
        Aabb::around([pivot, from, to]).grown(SAME),
        (from - on_segment([pivot, to], from)).length(),
    );
    move |bounds| bounds.meets(&whole) && bounds.grown(width + SAME).is_crossed(pivot, to)
}

impl<const N: usize> Terrain<N> for Level<'_, N> {
    fn seek(&mut self, shares: [f64; 2]) {
        self.shares = shares;
    }

    fn catch(&mut self, triangle: [Vector<N>; 3], _: Motive) -> Option<(Corner<N>, f64)> {
        let (is_near, mut best) = (near(triangle), None);
        // A round collider is wrapped as a polygon, which is a little larger.
        self.set.search(
            |bounds| is_near(&bounds.grown(0.02 * size(bounds))),
            |id, entry| {
                let [_, now] = self.during(entry);
                let found = self.catch_on(id, entry, triangle.map(|it| now.to_local(it)));
                let order = |(corner, progress): &(Corner<N>, f64)| {
                    (*progress, corner.seat.map(|it| it.collider))
                };
                if found.is_some_and(|found| best.is_none_or(|best| order(&found) < order(&best))) {
                    best = found;
                }
            },
        );
        best
    }

    fn intruder(&self, piece: [Vector<N>; 2], seats: [Option<u32>; 2]) -> Option<Corner<N>> {
        let mut first: Option<(u32, Corner<N>)> = None;
        if !self.set.has_changed_since(self.seen) {
            return None;
        }
        self.set.search(
            |bounds| bounds.grown(0.1 * size(bounds)).is_crossed(piece[0], piece[1]),
            |id, entry| {
                let ([from, to], [before, after]) = (entry.path(self.seen), self.during(entry));
                if from == to || first.is_some_and(|(other, _)| other < id.0) {
                    return;
                }
                // In the collider's frame it is the line that has moved.
                let [a, b] = piece.map(|end| after.to_local(end));
                let was = |end: usize, now| {
                    if seats[end] == Some(id.0) { now } else { before.to_local(piece[end]) }
                };
                let ahead = self.catch_on(id, entry, [was(0, a), was(1, b), b]).map(|it| it.0);
                let found = ahead.or_else(|| {
                    self.catch_on(id, entry, [b, was(0, a), a]).map(|it| it.0.reversed())
                });
                first = found.map(|corner| (id.0, corner)).or(first);
            },
        );
        first.map(|(_, corner)| corner)
    }

    fn carry(&self, corner: &mut Corner<N>) -> bool {
        let Some(seat) = corner.seat else { return true };
        let Some(entry) = self.set.entry(ColliderId(seat.collider)) else { return false };
        let [before, after] = self.during(entry);
        corner.position = after.to_world(seat.position);
        corner.shift = corner.position - before.to_world(seat.position);
        if N == 3 {
            corner.axis = after.axes.apply(seat.axis).resized();
        }
        true
    }

    fn lift(&self, point: Vector<N>) -> Vector<N> {
        (0..N).fold(point, |point, _| match self.first_wall([point; 2], 0.01 * SHORTEST, 1.0) {
            Some((stop, depth)) if depth < SUNK => point + stop.normal * depth,
            _ => point,
        })
    }

    fn stop(&self, path: [Vector<N>; 2], radius: f64, h: f64) -> Option<Stop<N>> {
        self.first_wall(path, radius.max(SHORTEST), ESCAPE_SPEED * h).map(|(stop, _)| stop)
    }

    fn push(&mut self, collider: u32, impulse: Vector<N>, at: Vector<N>) {
        if let Some(centre) =
            self.set.entry(ColliderId(collider)).map(|it| it.shape.collider.pose.position)
        {
            self.set.push(ColliderId(collider), impulse, (at - centre).cross(impulse));
        }
    }
}

fn size<const N: usize>(bounds: &Aabb<N>) -> f64 {
    (bounds.high - bounds.low).length().min(1e9)
}
