//! Where a sweeping line and a moving point first meet one solid, in that solid's frame.
//!
//! A piece from a(t) along d(t) is coplanar with the edge from p along e where (d × e)·(a − p) = 0,
//! which is a quadratic in t.

use super::corner::SKIN;
use super::terrain::Path;
use crate::math::{self, vector::Vector};
use crate::rope::level::aabb::Aabb;
use crate::rope::level::nearest::{Wall, on_facet, on_segment};
use crate::rope::level::solid::{Piece, Solid};

/// An edge that a line meets as it moves.
#[derive(Clone, Copy)]
pub struct Hit<const N: usize> {
    /// The share of the sweep that is done by then, and how far out along the line it is.
    pub time: f64,
    pub share: f64,
    /// The edge, in the direction that the line turns about, and the point on it.
    pub ends: [Vector<N>; 2],
    pub axis: Vector<3>,
    pub point: Vector<N>,
    /// Unit vectors square to the edge: back the way that the line came, and away from both faces.
    pub back: Vector<N>,
    pub out: Vector<N>,
}

/// A test for the boxes that a piece might meet. A sweep is long and thin.
pub fn near<const N: usize>([was, now]: Path<N>) -> impl Fn(&Aabb<N>) -> bool {
    let whole = Aabb::around(was.into_iter().chain(now)).grown(SKIN);
    let [first, second] = was.map(|end| (end - on_segment(now, end)).length());
    move |bounds| {
        bounds.meets(&whole) && bounds.grown(first.max(second) + SKIN).is_crossed(now[0], now[1])
    }
}

/// The first edge that a piece meets on its path.
pub fn first_edge<const N: usize>(solid: Solid<N>, path: Path<N>) -> Option<Hit<N>> {
    let [[a, b], [c, d]] = path.map(|ends| ends.map(Vector::resized::<3>));
    let (line, turn, shift) = (b - a, (d - b) - (c - a), c - a);
    let mut first = None::<Hit<N>>;
    solid.ridges(near(path), |ridge| {
        let span = (ridge.ends[1] - ridge.ends[0]).resized();
        let edge = span.direction().unwrap_or(Vector([0.0, 0.0, 1.0]));
        let (offset, normals) =
            (a - ridge.ends[0].resized(), [line, turn].map(|it| it.cross(edge)));
        let height = normals[0].dot(offset);
        let slope = normals[0].dot(shift) + normals[1].dot(offset);
        let curve = normals[1].dot(shift);
        let root = math::sqrt(slope * slope - 4.0 * curve * height);
        let half = -0.5 * (slope + root.copysign(slope));
        // A touch at the start closes the crack that rounding leaves between one move and the next.
        let touch = if height * height < 1e-24 * normals[0].squared() { 0.0 } else { f64::NAN };
        for time in [touch, height / half, half / curve] {
            if !(0.0..=first.map_or(1.0, |it| it.time)).contains(&time) {
                continue;
            }
            let (normal, offset) = (normals[0] + normals[1] * time, offset + shift * time);
            let [share, along] = [edge, line + turn * time]
                .map(|it| it.cross(offset).dot(normal) / normal.squared());
            // The slack keeps a line that goes right through a vertex from missing all of its edges.
            if !((0.0..=1.0).contains(&share) && (-1e-9..=span.length() + 1e-9).contains(&along)) {
                continue;
            }
            let axis = edge * -1_f64.copysign(slope + 2.0 * curve * time);
            let Some(back) = (normal * axis.dot(edge)).direction().map(Vector::resized) else {
                continue;
            };
            // The solid must lie wholly ahead. So a line that was attached through one can come out.
            let [one, other] = ridge.wings.map(|wing| -wing.dot(back));
            if one.min(other) > -1e-6 && one.max(other) > 1e-9 {
                let (mut ends, point) = (ridge.ends, ridge.ends[0] + edge.resized() * along);
                ends.rotate_left(usize::from(axis != edge));
                let out = (-ridge.wings[0] - ridge.wings[1]).direction().unwrap_or(back);
                first = Some(Hit { time, share, ends, axis, point, back, out });
            }
        }
    });
    first
}

/// The wall of a convex piece, and the share of a path, at which a point first comes within `distance`
/// of it. This is conservative advancement (Mirtich, 1996), so the share is never late.
pub fn time_of_impact<const N: usize>(
    piece: &Piece<N>,
    [start, end]: [Vector<N>; 2],
    distance: f64,
) -> Option<(Wall<N>, f64)> {
    let (mut wall, mut time) = (piece.wall(start), 0.0);
    for _ in 0..16 {
        let [now, last] = [start.towards(end, time), end].map(|it| wall.distance(it) - distance);
        if last >= 0.0 {
            return None;
        } else if now <= 0.01 * SKIN {
            break;
        }
        time += (1.0 - time) * now / (now - last);
        wall = piece.wall(start.towards(end, time));
    }
    Some((wall, time))
}

/// What takes a point that is on a facet, or at most `depth` behind it, to `clearance` in front. The
/// front is the side that the line to `open` comes out on.
pub fn way_through<const N: usize>(
    facet: [Vector<N>; 3],
    [point, open]: [Vector<N>; 2],
    depth: f64,
    clearance: f64,
) -> Option<Vector<N>> {
    let [a, b, c] = facet;
    let along = (b - a).direction()?;
    let across = (c - a).across(along).direction().filter(|_| N == 3).unwrap_or(Vector::ZERO);
    let front = (open - a).across(along).across(across).direction()?;
    let [height, open_height] = [point, open].map(|it| front.dot(it - a));
    let exit = point.towards(open, (height / (height - open_height)).max(0.0));
    let is_through = (on_facet(facet, exit) - exit).length() <= clearance;
    (is_through && -depth < height && height < clearance).then(|| front * (clearance - height))
}
