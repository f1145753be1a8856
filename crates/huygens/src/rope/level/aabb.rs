//! Axis-aligned bounding boxes.

use core::array::from_fn;

use crate::math::{Number, vector::Vector};

#[derive(Clone, Copy, Debug)]
pub struct Aabb<const N: usize> {
    pub low: Vector<N>,
    pub high: Vector<N>,
}

crate::snapshot::fields!([const N: usize] Aabb<N> { low, high });

impl<const N: usize> Aabb<N> {
    pub const EMPTY: Self = Self { low: Vector([f64::MAX; N]), high: Vector([f64::MIN; N]) };
    pub const ALL: Self = Self { low: Self::EMPTY.high, high: Self::EMPTY.low };

    #[inline]
    pub fn at(point: Vector<N>) -> Self {
        Self { low: point, high: point }
    }

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vector<N>>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.with(&Self::at(point)))
    }

    /// The least box that holds both.
    #[inline]
    pub fn with(&self, other: &Self) -> Self {
        Self {
            low: Vector(from_fn(|axis| self.low.0[axis].smaller(other.low.0[axis]))),
            high: Vector(from_fn(|axis| self.high.0[axis].larger(other.high.0[axis]))),
        }
    }

    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { low: self.low - Vector([margin; N]), high: self.high + Vector([margin; N]) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.is_ordered(other.high, other.low)
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        self.is_ordered(other.low, other.high)
    }

    #[inline]
    fn is_ordered(&self, above_low: Vector<N>, below_high: Vector<N>) -> bool {
        (0..N).fold(true, |all, axis| {
            all & (self.low.0[axis] <= above_low.0[axis])
                & (below_high.0[axis] <= self.high.0[axis])
        })
    }

    /// The square of its distance from a point.
    #[inline]
    pub fn squared_distance(&self, point: Vector<N>) -> f64 {
        let (below, above) = (self.low - point, point - self.high);
        Vector::<N>(from_fn(|axis| below.0[axis].larger(above.0[axis]).larger(0.0))).squared()
    }

    /// Whether the segment from `start` to `end` passes through it.
    pub fn is_crossed(&self, start: Vector<N>, end: Vector<N>) -> bool {
        let (mut enter, mut leave) = (0_f64, 1_f64);
        for axis in 0..N {
            let [a, b] = [self.low, self.high]
                .map(|it| (it.0[axis] - start.0[axis]) / (end.0[axis] - start.0[axis]));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        enter <= leave && self.low.0[0] <= self.high.0[0]
    }

    pub fn centre(&self) -> Vector<N> {
        self.low.towards(self.high, 0.5)
    }
}
