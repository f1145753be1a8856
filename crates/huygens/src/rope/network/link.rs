//! A link between two points.

use super::Point;
use crate::math::vector::Vector;
use crate::snapshot::{fields, variants};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It pulls, and never pushes.
    Rope,
    /// It does both.
    Rod,
    /// It pushes, and never pulls. Users do not see it.
    Stop,
}

/// Whether rope passes through a link's first point, to or from the link before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Closed,
    /// The point stays at an edge, and the rope slides through it.
    Edge,
    /// The point is an ideal pulley.
    Pulley,
    /// The point walks along the rope under a load, at a speed that it is given.
    Walker,
}

#[derive(Clone, Copy, Debug)]
pub struct Link<const N: usize> {
    pub ends: [usize; 2],
    pub kind: Kind,
    pub length: f64,
    pub is_cut: bool,
    /// Length beyond its own, which it draws in without gaining speed; and whether that is because
    /// it was shortened, rather than overstretched. For one that pushes it may be negative.
    pub surplus: f64,
    pub is_shortening: bool,
    /// Length that it lacks, since it was put across a corner while taut. It lets that out slowly, or its load
    /// would fall and be snatched.
    pub deficit: f64,
    /// The part of its tension that Hooke's law gives, and the whole of it in the last step.
    pub elastic_tension: f64,
    pub tension: f64,
    /// How abruptly its motion changed in the last step, from 0 to 1.
    pub roughness: f64,
    pub passage: Passage,
    /// Whether as much rope passes through its second point as through its first, so that it keeps its length.
    pub is_sleeved: bool,
    /// How fast its first point moves along the rope, towards its second.
    pub flow: f64,
    /// Its mean pull on its first point over the last tick, and over the last frame.
    pub pull: Vector<N>,
    pub frame_pull: Vector<N>,
    /// The tension that it reports and breaks by, at the last tick; and the most in the last frame.
    pub gauge: f64,
    pub peak: f64,
}

variants!(Kind { Rope, Rod, Stop });
variants!(Passage { Closed, Edge, Pulley, Walker });
fields!([const N: usize] Link<N> {
    ends, kind, length, is_cut, surplus, is_shortening, deficit, elastic_tension, tension, roughness, passage,
    is_sleeved, flow, pull, frame_pull, gauge, peak
});

impl Kind {
    /// As much of a change in length, or of a tension, as it resists.
    #[inline]
    pub fn resisted(self, change: f64) -> f64 {
        match self {
            Self::Rope if change < 0.0 => 0.0,
            Self::Stop if change > 0.0 => 0.0,
            _ => change,
        }
    }
}

impl<const N: usize> Link<N> {
    pub fn new(ends: [usize; 2], length: f64) -> Self {
        Self {
            ends,
            kind: Kind::Rope,
            length,
            is_cut: false,
            surplus: 0.0,
            is_shortening: false,
            deficit: 0.0,
            elastic_tension: 0.0,
            tension: 0.0,
            roughness: 0.0,
            passage: Passage::Closed,
            is_sleeved: false,
            flow: 0.0,
            pull: Vector::ZERO,
            frame_pull: Vector::ZERO,
            gauge: 0.0,
            peak: 0.0,
        }
    }

    #[inline]
    pub fn span(&self, points: &[Point<N>]) -> Vector<N> {
        points[self.ends[1]].position - points[self.ends[0]].position
    }

    /// The unit vector along it, or zero if its ends coincide.
    pub fn direction(&self, points: &[Point<N>]) -> Vector<N> {
        self.span(points).direction().unwrap_or(Vector::ZERO)
    }

    /// How much further it reaches than it should, either way that it resists.
    pub fn overstretch(&self, points: &[Point<N>]) -> f64 {
        let natural = self.length + if self.is_shortening { self.surplus } else { 0.0 };
        if self.is_cut {
            0.0
        } else {
            self.kind.resisted(self.span(points).length() - natural).abs()
        }
    }

    /// Lets it keep for now whatever length its tension does not account for.
    pub fn keep_surplus(&mut self, points: &[Point<N>], compliance: f64) {
        let stretched = self.length * (1.0 + compliance * self.elastic_tension);
        let surplus = self.kind.resisted(self.span(points).length() - stretched);
        self.surplus =
            if self.is_cut || surplus.abs() < 1e-9 * self.length { 0.0 } else { surplus };
    }

    /// What is left of its surplus once it has drawn in this share of its length.
    pub fn surplus_after(&self, drawn: f64) -> f64 {
        let left = self.surplus.abs() - self.length * drawn;
        if left > 0.0 { left.copysign(self.surplus) } else { 0.0 }
    }

    /// The tension that users are told.
    pub fn reading(&self) -> f64 {
        self.kind.resisted(self.peak)
    }

    /// Has it at rest, with this pull on its first point.
    pub fn rest(&mut self, pull: Vector<N>, tension: f64) {
        (self.pull, self.frame_pull, self.roughness, self.flow) = (pull, pull, 0.0, 0.0);
        [self.elastic_tension, self.tension, self.gauge, self.peak] = [tension; 4];
        self.deficit = 0.0;
    }

    pub fn cut(&mut self) {
        self.rest(Vector::ZERO, 0.0);
        (self.is_cut, self.surplus) = (true, 0.0);
    }
}
