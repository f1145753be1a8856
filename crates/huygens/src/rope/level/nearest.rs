//! Closest points, in two or three dimensions (Ericson, *Real-Time Collision Detection*, chapter 5).

use core::array::from_fn;

use crate::math::vector::Vector;
use crate::rope::bounds::down;

/// A plane that touches a convex solid, with all of the solid behind it.
#[derive(Clone, Copy, Debug)]
pub struct Wall<const N: usize> {
    pub point: Vector<N>,
    pub normal: Vector<N>,
    /// How far along a link it is met.
    pub share: f64,
}

impl<const N: usize> Wall<N> {
    /// The wall at `point` that faces `other`.
    #[inline]
    pub fn facing(point: Vector<N>, other: Vector<N>) -> Self {
        Self { point, normal: (other - point).direction().unwrap_or(-down::<N>()), share: 0.0 }
    }

    #[inline]
    pub fn distance(&self, to: Vector<N>) -> f64 {
        self.normal.dot(to - self.point)
    }
}

#[inline]
fn ratio(top: f64, bottom: f64) -> f64 {
    if bottom > 1e-100 { (top / bottom).clamp(0.0, 1.0) } else { 0.0 }
}

#[inline]
pub fn on_segment<const N: usize>([a, b]: [Vector<N>; 2], point: Vector<N>) -> Vector<N> {
    a.towards(b, ratio((point - a).dot(b - a), (b - a).squared()))
}

/// How far along `link` and along `edge` the two are closest.
#[inline(always)]
pub fn shares<const N: usize>(edge: [Vector<N>; 2], link: [Vector<N>; 2]) -> [f64; 2] {
    let (u, v, w) = (link[1] - link[0], edge[1] - edge[0], link[0] - edge[0]);
    let (uu, vv, vw) = (u.dot(u), v.dot(v), v.dot(w));
    if uu == 0.0 {
        return [0.0, ratio(vw, vv)];
    }
    let (uv, uw) = (u.dot(v), u.dot(w));
    let across = ratio(uv * ratio(uv * vw - vv * uw, uu * vv - uv * uv) + vw, vv);
    [ratio(uv * across - uw, uu), across]
}

/// The wall that `edge` puts before `link`, where the two are closest.
#[inline]
pub fn between<const N: usize>(edge: [Vector<N>; 2], link: [Vector<N>; 2]) -> Wall<N> {
    let [share, across] = shares(edge, link);
    let (on_edge, on_link) = (edge[0].towards(edge[1], across), link[0].towards(link[1], share));
    Wall { share, ..Wall::facing(on_edge, on_link) }
}

/// In two dimensions a facet is the segment between its first two corners.
#[inline]
pub fn on_facet<const N: usize>([a, b, c]: [Vector<N>; 3], point: Vector<N>) -> Vector<N> {
    if N == 2 {
        return on_segment([a, b], point);
    }
    let (u, v, w) = (b - a, c - a, point - a);
    let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
    let (area, first, second) = (uu * vv - uv * uv, vv * uw - uv * vw, uu * vw - uv * uw);
    // It is nearest to one of the sides that the point is beyond.
    let sides = [(second < 0.0, [a, b]), (first < 0.0, [a, c]), (first + second >= area, [b, c])];
    let mut best = None;
    for (is_beyond, side) in sides {
        if is_beyond {
            let at = on_segment(side, point);
            let distance = (at - point).squared();
            best = best.filter(|&(least, _)| least <= distance).or(Some((distance, at)));
        }
    }
    best.map_or_else(|| a + (u * first + v * second) * (1.0 / area), |(_, at)| at)
}

/// The wall of a box about the origin that is nearest to a point, which may be inside it.
#[inline]
pub fn of_cuboid<const N: usize>(half: Vector<N>, point: Vector<N>) -> Wall<N> {
    let mut surface = Vector(from_fn(|axis| point.0[axis].clamp(-half.0[axis], half.0[axis])));
    if let Some(normal) = (point - surface).direction() {
        return Wall { point: surface, normal, share: 0.0 };
    }
    let depth = |axis: usize| half.0[axis] - point.0[axis].abs();
    let axis = (1..N).fold(0, |best, axis| if depth(axis) < depth(best) { axis } else { best });
    let mut normal = Vector::ZERO;
    normal.0[axis] = 1_f64.copysign(point.0[axis]);
    surface.0[axis] = half.0[axis] * normal.0[axis];
    Wall { point: surface, normal, share: 0.0 }
}
