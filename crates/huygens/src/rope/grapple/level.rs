//! A shared set of colliders, as a grapple sees it.

use super::corner::{Corner, SHORTEST, SKIN, Seat};
use super::narrow_phase::{Hit, first_edge, near, time_of_impact, way_through};
use super::terrain::{Contact, Mover, Path, Terrain};
use crate::math::vector::Vector;
use crate::rope::level::aabb::Aabb;
use crate::rope::level::pose::Transform;
use crate::rope::level::solid::Piece;
use crate::rope::level::{ColliderId, Colliders, Entry};

/// The speed at which a body that is found inside a collider comes out, in m/s.
const ESCAPE_SPEED: f64 = 2.0;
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

    /// Visits each convex piece that a path, whose ends are at the tick's two `moments`, comes within
    /// `margin` of. The path is given in the piece's frame.
    fn pieces(
        &self,
        (path, moments): ([Vector<N>; 2], [usize; 2]),
        margin: f64,
        mut visit: impl FnMut(ColliderId, &[Transform<N>; 2], Piece<N>, [Vector<N>; 2], f64),
    ) {
        let region = Aabb::around(path).grown(margin);
        self.set.search(
            |bounds| bounds.meets(&region),
            |id, entry| {
                let (solid, frames) = (entry.solid(), self.during(entry));
                let path = [0, 1].map(|end| frames[moments[end]].to_local(path[end]));
                let region = Aabb::around(path).grown(margin);
                let radius = solid.form.radius();
                solid.pieces(
                    path[0],
                    |it| it.meets(&region),
                    |piece| visit(id, &frames, piece, path, radius),
                );
            },
        );
    }

    /// The first edge that a line meets in a sweep, with its collider and that one's frame.
    fn first_hit(&self, path: Path<N>, mover: Mover) -> Option<(Hit<N>, ColliderId, Transform<N>)> {
        let (is_near, mut first) = (near(path), None::<(Hit<N>, ColliderId, _)>);
        // A round collider is wrapped as a polygon, which is a little larger.
        self.set.search(
            |bounds| is_near(&bounds.grown(0.02 * size(bounds))),
            |id, entry| {
                let [from, to] = entry.path(self.seen);
                if from != to && matches!(mover, Mover::Collider { .. }) {
                    return;
                }
                let [_, now] = self.during(entry);
                if let Some(hit) =
                    first_edge(entry.solid(), path.map(|ends| ends.map(|it| now.to_local(it))))
                    && first.is_none_or(|(other, by, _)| (hit.time, id.0) < (other.time, by.0))
                {
                    first = Some((hit, id, now));
                }
            },
        );
        first
    }

    /// The corner for a hit, at `position` in its collider's frame.
    fn corner(&self, hit: &Hit<N>, id: ColliderId, position: Vector<N>) -> Corner<N> {
        let axis = hit.axis.resized();
        let room = [(position - hit.ends[0]).dot(axis), (hit.ends[1] - position).dot(axis)];
        let seat = Some(Seat {
            collider: id.0,
            position,
            offset: (position - hit.point).across(axis),
            axis,
        });
        let mut corner = Corner {
            room: room.map(|it| it.max(0.0) + SKIN),
            seat,
            ..Corner::fixed(position, hit.axis)
        };
        corner.is_blocked = [!corner.can_slide(); 2];
        self.carry(&mut corner);
        Corner { shift: Vector::ZERO, ..corner }
    }

    /// The first wall in the way of a ball. It comes out of what it is in by at most `escape`.
    fn first_wall(&self, path: [Vector<N>; 2], thickness: f64, escape: f64) -> Option<Contact<N>> {
        let mut first = None;
        self.pieces((path, [0, 1]), thickness, |id, [before, after], piece, local, radius| {
            let depth = radius + thickness - piece.wall(local[0]).distance(local[0]);
            // A shallow path is judged at its end, so that the ball slides round what is curved.
            let deep = radius + thickness - depth.max(0.0) - 0.25 * thickness;
            let (wall, time) =
                time_of_impact(&piece, local, deep).unwrap_or_else(|| (piece.wall(local[1]), 1.0));
            let gap = wall.distance(local[1]) - radius - thickness + (depth - escape).max(0.0);
            let order = (time, gap, id.0);
            if gap < -1e-3 * thickness && first.is_none_or(|(least, _)| order < least) {
                let normal = after.axes.apply(wall.normal);
                let rise = normal.dot(after.to_world(wall.point) - before.to_world(wall.point));
                let level = normal.dot(path[1]) - gap;
                first = Some((order, Contact { collider: id.0, normal, level, rise }));
            }
        });
        first.map(|(_, wall)| wall)
    }
}

/// Where a corner rests, in its collider's frame. Leaning back keeps it on one side of a sheet.
fn resting_place<const N: usize>(hit: &Hit<N>) -> Vector<N> {
    hit.point + (hit.out + hit.back * 0.5).direction().unwrap_or(hit.back) * SKIN
}

impl<const N: usize> Terrain<N> for Level<'_, N> {
    fn seek(&mut self, shares: [f64; 2]) {
        self.shares = shares;
    }

    fn catch(&mut self, path: Path<N>, mover: Mover) -> Option<(Corner<N>, f64)> {
        let (hit, id, frame) = self.first_hit(path, mover)?;
        // The corner is put on the line as that was just before, and then moved as far out as is free.
        let [from, to] = path.map(|[a, b]| a.towards(b, hit.share));
        let time = (hit.time - 0.1 * SKIN / (to - from).length()).max(0.0);
        let (ends, start) =
            ([0, 1].map(|it| path[0][it].towards(path[1][it], time)), from.towards(to, time));
        let mut best = (0.0, start);
        for goal in [resting_place(&hit), hit.point + hit.back * SKIN].map(|it| frame.to_world(it))
        {
            let hits = ends.map(|it| {
                self.first_hit([[it, start], [it, goal]], mover).map_or(1.0, |it| 0.5 * it.0.time)
            });
            let free = self.free_share([start, goal]).min(hits[0]).min(hits[1]);
            if free > best.0 {
                best = (free, start.towards(goal, free));
            }
            if free == 1.0 {
                break;
            }
        }
        Some((self.corner(&hit, id, frame.to_local(best.1)), time))
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn free_share(&self, path: [Vector<N>; 2]) -> f64 {
        let mut free = 1_f64;
        self.pieces((path, [1, 1]), SKIN, |_, _, piece, path, radius| {
            let gap = piece.wall(path[0]).distance(path[0]) - radius;
            // It stops further off than it may pass, so that a jam does not close the gap tick by tick.
            let impact = |gap: f64| time_of_impact(&piece, path, radius + gap).map(|it| it.1);
            if gap > 1e-12 && impact(0.5 * gap.min(0.2 * SKIN)).is_some() {
                free = free.min(impact(0.2 * SKIN).unwrap_or(0.0));
            }
        });
        free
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
                let hit = first_edge(entry.solid(), [[was(0, a), was(1, b)], [a, b]]);
                let found = hit.map(|hit| self.corner(&hit, id, resting_place(&hit)));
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
        corner.offset = after.axes.apply(seat.offset);
        corner.shift = corner.position - before.to_world(seat.position);
        if N == 3 {
            corner.axis = after.axes.apply(seat.axis).resized();
        }
        true
    }

    fn lift(&self, mut point: Vector<N>, open: Vector<N>) -> Vector<N> {
        for _ in 0..N {
            let mut way = None::<Vector<N>>;
            self.pieces(([point; 2], [0, 0]), SUNK, |_, [frame, _], piece, [at, _], radius| {
                let wall = piece.wall(at);
                let depth = radius + SKIN - wall.distance(at);
                let out = match piece {
                    Piece::Facet(facet) => {
                        way_through(*facet, [at, frame.to_local(open)], SUNK, SKIN)
                    }
                    _ => (0.0 < depth && depth < SUNK).then(|| wall.normal * depth),
                };
                if let Some(out) =
                    out.filter(|it| it.length() > way.map_or(1e-3 * SKIN, Vector::length))
                {
                    way = Some(frame.axes.apply(out));
                }
            });
            let Some(way) = way else { break };
            point += way;
        }
        point
    }

    fn stop(&self, path: [Vector<N>; 2], radius: f64, h: f64) -> Option<Contact<N>> {
        self.first_wall(path, radius.max(SHORTEST), ESCAPE_SPEED * h)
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
