//! What a rope or a line asks of a solid, in the solid's own frame.

use core::array::from_fn;

use super::aabb::Aabb;
use super::collider::Form;
use super::facets::{Facets, Ridge};
use super::nearest::{self, Wall};
use crate::math::{self, vector::Vector};
use crate::rope::bounds::down;

/// The sides of the prism that stands in for a round solid where a line wraps it.
const SIDES: usize = 12;

#[derive(Clone, Copy)]
pub struct Solid<'a, const N: usize> {
    pub form: Form<N>,
    pub facets: Option<&'a Facets<N>>,
}

/// A convex part of a solid, less any radius.
#[derive(Clone, Copy)]
pub enum Piece<'a, const N: usize> {
    Plane(Wall<N>),
    Axis([Vector<N>; 2]),
    Cuboid(Vector<N>),
    Facet(&'a [Vector<N>; 3]),
}

impl<const N: usize> Piece<'_, N> {
    #[inline]
    pub fn wall(&self, point: Vector<N>) -> Wall<N> {
        match *self {
            Self::Plane(wall) => Wall { point: point - wall.normal * wall.distance(point), ..wall },
            Self::Axis(ends) => Wall::facing(nearest::on_segment(ends, point), point),
            Self::Cuboid(half) => nearest::of_cuboid(half, point),
            Self::Facet(corners) => Wall::facing(nearest::on_facet(*corners, point), point),
        }
    }
}

impl<'a, const N: usize> Solid<'a, N> {
    /// Visits the pieces that a point now at `point` might meet, where `is_near` holds.
    #[inline]
    pub fn pieces(
        &self,
        point: Vector<N>,
        is_near: impl Fn(&Aabb<N>) -> bool,
        mut visit: impl FnMut(Piece<'a, N>),
    ) {
        match (self.form, self.facets) {
            (Form::Plane, _) => visit(Piece::Plane(Wall::facing(Vector::ZERO, -down::<N>()))),
            (Form::Round { half_length, .. }, _) => visit(Piece::Axis(axis(half_length))),
            (Form::Cuboid(half), _) => visit(Piece::Cuboid(half)),
            (_, Some(facets)) => match facets.way_out(point) {
                Some(plane) => visit(Piece::Plane(plane)),
                None => facets
                    .facet_tree
                    .search(is_near, |index| visit(Piece::Facet(&facets.facets[index]))),
            },
            _ => {}
        }
    }

    /// Whether any of it is curved more tightly than `radius`, and so could slip between two points.
    pub fn is_narrow(&self, radius: f64) -> bool {
        match self.form {
            Form::Plane => false,
            form => {
                self.facets
                    .map_or(form.radius(), |it| it.ridges.first().map_or(f64::MAX, |it| it.1))
                    < radius
            }
        }
    }

    /// Visits the edges within `region` where it is curved more tightly than `radius`.
    #[inline]
    pub fn edges(&self, region: &Aabb<N>, radius: f64, mut visit: impl FnMut([Vector<N>; 2])) {
        match self.form {
            Form::Round { half_length, .. } => visit(axis(half_length)),
            // A link that lies on a box's face is usually far from the planes of all the others.
            Form::Cuboid(half)
                if (0..N)
                    .filter(|&it| region.high.0[it].max(-region.low.0[it]) >= half.0[it])
                    .count()
                    < 2 => {}
            _ => self.folds(|bounds| bounds.meets(region), radius, |ridge| visit(ridge.ends)),
        }
    }

    pub fn contains(&self, point: Vector<N>) -> bool {
        match self.form {
            Form::Cuboid(half) => (0..N).all(|axis| point.0[axis].abs() < half.0[axis]),
            _ => self.facets.is_some_and(|facets| facets.way_out(point).is_some()),
        }
    }

    /// Visits the ridges that a taut line could wrap, where `is_near` holds.
    pub fn ridges(&self, is_near: impl Fn(&Aabb<N>) -> bool, mut visit: impl FnMut(Ridge<N>)) {
        match self.form {
            Form::Round { half_length, radius } => round_ridges(half_length, radius, &mut visit),
            _ => self.folds(is_near, f64::MAX, visit),
        }
    }

    #[inline]
    fn folds(
        &self,
        is_near: impl Fn(&Aabb<N>) -> bool,
        radius: f64,
        mut visit: impl FnMut(Ridge<N>),
    ) {
        if let Some(facets) = self.facets {
            for (_, tree) in facets.ridge_trees.iter().take_while(|band| band.0 < radius) {
                tree.search(&is_near, |index| {
                    if facets.ridges[index].1 < radius {
                        visit(facets.ridges[index].0);
                    }
                });
            }
        } else if let Form::Cuboid(half) = self.form {
            // An edge is where the faces across two axes meet.
            for (first, second) in [(0, 1), (0, 2), (1, 2)].into_iter().filter(|it| it.1 < N) {
                for signs in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                    let ends = [-half, half].map(|mut end| {
                        end.0[first] = signs[0] * half.0[first];
                        end.0[second] = signs[1] * half.0[second];
                        end
                    });
                    if is_near(&Aabb { low: ends[0], high: ends[1] }) {
                        let wing = |(axis, sign): (usize, f64)| {
                            Vector(from_fn(|it| if it == axis { -sign } else { 0.0 }))
                        };
                        visit(Ridge {
                            ends,
                            wings: [(first, signs[0]), (second, signs[1])].map(wing),
                        });
                    }
                }
            }
        }
    }
}

fn axis<const N: usize>(half_length: f64) -> [Vector<N>; 2] {
    [down() * half_length, down() * -half_length]
}

/// The ridges of a polygon round a capsule, or in three dimensions of that polygon spun about y.
fn round_ridges<const N: usize>(half_length: f64, radius: f64, visit: &mut dyn FnMut(Ridge<N>)) {
    let angle = core::f64::consts::TAU / SIDES as f64;
    let turns: [(f64, f64); SIDES] = from_fn(|k| math::sin_cos(angle * k as f64));
    let reach = radius.max(1e-5) / math::cos(0.5 * angle);
    // The outline from the top down has the equator twice, once for each end.
    let rows = SIDES / 2 + 2;
    let vertex = |row: usize, column: usize| {
        let is_lower = row >= rows / 2;
        let ((out, up), (z, x)) = (turns[row - usize::from(is_lower)], turns[column % SIDES]);
        let out = if row.is_multiple_of(rows - 1) { 0.0 } else { out * reach };
        Vector([out * x, up * reach + if is_lower { -half_length } else { half_length }, out * z])
            .resized::<N>()
    };
    let mut ridge = |ends: [Vector<N>; 2], apexes: [Vector<N>; 2]| {
        let axis = (ends[1] - ends[0]).direction();
        let wings =
            apexes.map(|it| (it - ends[0]).across(axis.unwrap_or(Vector::ZERO)).direction());
        if let ([Some(first), Some(second)], true) = (wings, N == 2 || axis.is_some()) {
            visit(Ridge { ends, wings: [first, second] });
        }
    };
    // A ball's two equators are one.
    let step = |row: usize, next: usize, beyond: usize| {
        if vertex(next, 0) == vertex(row, 0) { beyond } else { next }
    };
    for column in (0..SIDES).step_by(if N == 2 { SIDES / 2 } else { 1 }) {
        for row in 0..rows - 1 {
            let at = vertex(row, column);
            if N == 3 {
                let wide = row.max(1);
                ridge(
                    [at, vertex(row + 1, column)],
                    [1, SIDES - 1].map(|by| vertex(wide, column + by)),
                );
            }
            if row > 0 {
                let [above, below] =
                    [step(row, row - 1, row.max(2) - 2), step(row, row + 1, row + 2)];
                let end = if N == 2 { at } else { vertex(row, column + 1) };
                ridge([at, end], [vertex(above, column), vertex(below, column)]);
            }
        }
    }
    for (pole, next) in [(0, 1), (rows - 1, rows - 2)].into_iter().filter(|_| N == 2) {
        ridge([vertex(pole, 0); 2], [vertex(next, 0), vertex(next, SIDES / 2)]);
    }
}
