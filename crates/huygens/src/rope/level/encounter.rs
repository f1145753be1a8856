//! The walls that a solid puts in the way of a point or a link, on its path through one step.

use alloc::vec::Vec;

use super::aabb::Aabb;
use super::nearest::{self, Wall};
use super::solid::{Piece, Solid};
use crate::math::vector::Vector;

/// The speed at which what is found inside a collider comes out, in m/s.
pub const ESCAPE_SPEED: f64 = 2.0;

/// A wall that a point or a link may meet, in its collider's frame.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<const N: usize> {
    pub wall: Wall<N>,
    /// The share of the step after which it would go deep, or 1; and the gap at the end.
    pub time: f64,
    pub gap: f64,
    pub depth: f64,
    facet: Option<[Vector<N>; 3]>,
}

/// One collider, as one point or link sees it.
pub struct Encounter<'a, const N: usize> {
    pub solid: Solid<'a, N>,
    /// The ends at the start of the step and at its end, in the collider's frame.
    pub path: [[Vector<N>; 2]; 2],
    /// How far the rope keeps from the solid, and from that less its radius.
    pub thickness: f64,
    pub radius: f64,
    /// The widest gap that is of interest, and the most that a step can come out by.
    pub margin: f64,
    pub escape: f64,
}

impl<const N: usize> Encounter<'_, N> {
    fn at(&self, time: f64) -> [Vector<N>; 2] {
        [0, 1].map(|end| self.path[0][end].towards(self.path[1][end], time))
    }

    /// The wall at the end of the path if the way there is clear, and otherwise where the path first
    /// goes deep, by conservative advancement (Mirtich, 1996).
    #[inline]
    fn follow(&self, wall_at: impl Fn([Vector<N>; 2]) -> Wall<N>) -> Option<Candidate<N>> {
        let gaps = |wall: &Wall<N>| {
            self.path.map(|[a, b]| wall.distance(a.towards(b, wall.share)) - self.radius)
        };
        let (last, deep) = (wall_at(self.path[1]), -0.5 * self.radius);
        let (mut wall, mut time, mut depth) = (last, 1.0, 0.0);
        let [start, end] = gaps(&last);
        if start.min(end) < deep.max(-self.escape) {
            (wall, time) = (wall_at(self.path[0]), 0.0);
            depth = (-gaps(&wall)[0] - self.escape).max(0.0);
            for _ in 0..8 {
                let [start, end] = gaps(&wall);
                let now = start + (end - start) * time;
                if end >= deep {
                    (wall, time) = (last, 1.0);
                    break;
                } else if now <= 0.8 * deep {
                    break;
                }
                time += (1.0 - time) * (now - deep) / (now - end);
                wall = wall_at(self.at(time));
            }
        }
        let gap = gaps(&wall)[1];
        (gap < self.margin).then_some(Candidate { wall, time, gap, depth, facet: None })
    }

    fn region(&self) -> Aabb<N> {
        let [[a, b], [c, d]] = self.path;
        Aabb::around([a, b, c, d]).grown(self.thickness + self.margin)
    }

    /// Visits the wall of each piece that a point comes near.
    #[inline]
    pub fn walls(&self, mut visit: impl FnMut(Candidate<N>)) {
        let (start, end) = (self.path[0][0], self.path[1][0]);
        let reach = self.thickness + self.margin.max(0.0) + (end - start).length();
        self.solid.pieces(
            start,
            |bounds| bounds.squared_distance(end) <= reach * reach,
            |piece| {
                let facet = if let Piece::Facet(corners) = piece { Some(*corners) } else { None };
                if let Some(found) = self.follow(|[point, _]| piece.wall(point)) {
                    visit(Candidate { facet, ..found });
                }
            },
        );
    }

    pub fn meet_point(&self, found: &mut Vec<Candidate<N>>) {
        self.walls(|it| found.push(it));
        // A facet that lies behind an earlier wall cannot be reached. That is how a mesh's inner
        // edges go unfelt.
        let mut kept = 0;
        while kept + 1 < found.len() {
            let is_earlier = |a: &Candidate<N>, b: &Candidate<N>| (a.time, a.gap) < (b.time, b.gap);
            let first = (kept..found.len()).fold(kept, |best, it| {
                if is_earlier(&found[it], &found[best]) { it } else { best }
            });
            found.swap(kept, first);
            let (wall, mut index) = (found[kept].wall, 0);
            let is_behind = |corner: &Vector<N>| wall.distance(*corner) <= 0.01 * self.thickness;
            kept += 1;
            found.retain(|it| {
                index += 1;
                index <= kept || !it.facet.is_some_and(|corners| corners.iter().all(is_behind))
            });
        }
    }

    pub fn meet_link(&self, narrow: f64, found: &mut Vec<Candidate<N>>) {
        self.solid.edges(&self.region(), narrow, |edge| {
            let wall_at = |link: [Vector<N>; 2]| {
                let wall = nearest::between(edge, link);
                // A link that cuts a solid's corner is behind that edge.
                let is_behind = self.solid.contains(link[0].towards(link[1], wall.share));
                Wall { normal: if is_behind { -wall.normal } else { wall.normal }, ..wall }
            };
            // What touches an end of it is the point's affair.
            found.extend(
                self.follow(wall_at).filter(|it| 0.0 < it.wall.share && it.wall.share < 1.0),
            );
        });
        if !found.is_empty() && self.path[0].iter().any(|&end| self.solid.contains(end)) {
            found.clear();
        }
    }
}
