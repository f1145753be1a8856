//! A link between two points.

use super::Point;
use crate::math::vector::Vector;
use crate::snapshot::{State, Writer, fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It pulls, and never pushes.
    Rope,
    /// It does both.
    Rod,
    /// It pushes, and never pulls. Users do not see it.
    Stop,
    /// It has no length of its own, and pulls as its [`Pulley`](super::Pulley) says.
    Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Link<const N: usize> {
    pub ends: [usize; 2],
    pub kind: Kind,
    pub length: f64,
    /// How fast a reel or a walking load lengthens it.
    pub rate: f64,
    pub is_cut: bool,
    /// Length beyond its own, which it draws in without gaining speed; and whether that is because
    /// it was shortened, rather than overstretched. For one that pushes it may be negative.
    pub surplus: f64,
    pub is_shortening: bool,
    /// μ, the force density: its tension over its length.
    pub density: f64,
    /// Its mean pull on its first point over the last tick, and over the last frame.
    pub pull: Vector<N>,
    pub frame_pull: Vector<N>,
}

fields!([const N: usize] Link<N> { ends, kind, length, rate, is_cut, surplus, is_shortening, density, pull, frame_pull });

impl State for Kind {
    fn write(&self, out: &mut Writer) {
        (*self as u8).write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        [Self::Rope, Self::Rod, Self::Stop, Self::Span].get(usize::from(u8::read(input)?)).copied()
    }
}

impl Kind {
    /// As much of a change in length as it resists.
    pub fn resisted(self, change: f64) -> f64 {
        match self {
            Self::Rope => change.max(0.0),
            Self::Rod => change,
            Self::Stop => change.min(0.0),
            Self::Span => 0.0,
        }
    }
}

impl<const N: usize> Link<N> {
    pub fn new(ends: [usize; 2], length: f64) -> Self {
        Self {
            ends,
            kind: Kind::Rope,
            length,
            rate: 0.0,
            is_cut: false,
            surplus: 0.0,
            is_shortening: false,
            density: 0.0,
            pull: Vector::ZERO,
            frame_pull: Vector::ZERO,
        }
    }

    pub fn span(&self, points: &[Point<N>]) -> Vector<N> {
        points[self.ends[1]].position - points[self.ends[0]].position
    }

    /// How much further its `reach` is from its length than it should be.
    pub fn overstretch(&self, reach: f64) -> f64 {
        let natural = self.length + if self.is_shortening { self.surplus } else { 0.0 };
        if self.is_cut || self.kind == Kind::Stop {
            0.0
        } else {
            self.kind.resisted(reach - natural).abs()
        }
    }

    /// Lets it keep its `reach` for now. The stretch of a load stays, if that is under `most`.
    pub fn allow_surplus(&mut self, reach: f64, give: f64, most: f64) {
        if (give * self.length * self.density).abs() > most {
            self.density = 0.0;
        }
        let stretched = self.length * (1.0 + give * self.length * self.density);
        self.surplus = if self.is_cut { 0.0 } else { self.kind.resisted(reach - stretched) };
    }

    /// What is left of its surplus after `h` seconds. It draws in its own length a second, and slows
    /// at the end so as to leave no speed behind.
    pub fn surplus_after(&self, h: f64) -> f64 {
        if self.surplus == 0.0 {
            return 0.0;
        }
        let size = self.surplus.abs();
        let left = size - (20.0 * size + 0.001 * self.length).min(self.length) * h;
        if left > 0.0 { left.copysign(self.surplus) } else { 0.0 }
    }

    /// Draws in and reels for `h` seconds.
    #[inline]
    pub fn run_on(&mut self, h: f64) {
        self.surplus = self.surplus_after(h);
        self.is_shortening &= self.surplus != 0.0;
        self.length += self.rate * h;
    }

    pub fn cut(&mut self) {
        (self.is_cut, self.density) = (true, 0.0);
        (self.pull, self.frame_pull) = (Vector::ZERO, Vector::ZERO);
    }
}

/// The work that stretches a link until its force density is `density`.
pub fn elastic_energy(length: f64, give: f64, density: f64) -> f64 {
    let extension = give * length * length * density;
    density * extension * (0.5 * length + extension * (1.0 / 3.0))
}
