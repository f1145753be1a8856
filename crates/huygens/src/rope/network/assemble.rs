//! Moving points as little as may be until every link has its length, by Levenberg–Marquardt with the
//! damping of Yamashita and Fukushima (2001).

use core::array::from_fn;

use super::rows::PointRow;
use super::{Kind, Link, Network};
use crate::math::{self, vector::Vector};

/// The misfit that a link may keep, as a share of its length. Knots placed in `f32` are that far out.
const FIT: f64 = 1e-5;

impl<const N: usize> Network<N> {
    /// Returns whether it could.
    pub fn assemble(&mut self) -> bool {
        let mut least = f64::MAX;
        for round in 0..400 {
            let Some(misfit) = self.misfit() else { return true };
            // Knots in a line could not tell which way to buckle.
            if round % 50 == 0 {
                if misfit > 0.99 * least {
                    return false;
                }
                least = misfit;
                self.nudge(0.01 * misfit);
                continue;
            }
            let damping = (misfit / self.length).clamp(1e-9, 1.0);
            self.work.points.fill(PointRow { inertia: damping, ..PointRow::EMPTY });
            self.pins.iter().for_each(|pin| self.work.points[pin.point].is_held = true);
            self.solve_rigged();
            for (point, row) in self.points.iter_mut().zip(&self.work.points) {
                point.position += row.moved;
            }
        }
        false
    }

    /// Writes each link's equation, and gives the size of what is wrong, unless that is small enough.
    fn misfit(&mut self) -> Option<f64> {
        let (mut squares, mut is_fitted) = (0.0, true);
        let mut judge = |link: &Link<N>, reach: f64| {
            let excess = link.kind.resisted(reach - link.length);
            squares += excess * excess;
            is_fitted &= excess.abs() <= FIT * link.length;
            (excess, excess != 0.0 || link.kind == Kind::Rod)
        };
        for (link, row) in self.links.iter().zip(&mut self.work.links) {
            let span = link.span(&self.points);
            (row.excess, row.is_taut) = judge(link, span.length());
            row.along = span.direction().unwrap_or(Vector::ZERO);
            (row.arm, row.rest_length, row.compliance) = (row.along, 1.0, 1.0);
            // The Hessian of a link that is too long, which keeps it from swinging past.
            row.sideways = row.excess.max(0.0) / link.length;
        }
        for pulley in &mut self.rigging.pulleys {
            let reach = pulley.reach(&self.points, &self.links);
            (pulley.row.excess, pulley.row.is_taut) = judge(&pulley.rope, reach);
            pulley.row.compliance = pulley.rope.length;
        }
        (!is_fitted).then(|| math::sqrt(squares))
    }

    /// Moves the free points a little: down more than up, and within the x–y plane if they all are.
    fn nudge(&mut self, size: f64) {
        let is_flat = self.points.iter().all(|point| point.position.0[N - 1] == 0.0);
        for index in
            (0..self.points.len()).filter(|&it| self.pins.iter().all(|pin| pin.point != it))
        {
            let part = |axis: usize| match axis {
                2 if is_flat => 0.0,
                _ => {
                    math::sin((7 * index + 3 * axis + 1) as f64) - if axis == 1 { 2.0 } else { 0.0 }
                }
            };
            self.points[index].position += Vector(from_fn(part)) * size;
        }
    }
}
