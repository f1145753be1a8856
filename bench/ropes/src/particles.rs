//! The two methods that games usually write for themselves.

use crate::scene::{FRAME, GRAVITY, Method, Scene};

/// Points that coast, and are then pulled together a link at a time.
pub struct Particles {
    positions: Vec<[f64; 2]>,
    previous: Vec<[f64; 2]>,
    inverse_masses: Vec<f64>,
    link_length: f64,
    substeps: usize,
    passes: usize,
}

impl Particles {
    /// Verlet: one step a frame, with 20 passes over the links.
    pub fn verlet(scene: Scene) -> Self {
        let positions: Vec<_> = (0..=scene.links).map(|point| scene.start(point)).collect();
        let free = (1..=scene.links).map(|point| 1.0 / scene.mass(point));
        Self {
            previous: positions.clone(),
            positions,
            inverse_masses: [0.0].into_iter().chain(free).collect(),
            link_length: scene.link_length(),
            substeps: 1,
            passes: 20,
        }
    }

    /// XPBD with no compliance: 20 substeps a frame, with one pass each.
    pub fn xpbd(scene: Scene) -> Self {
        Self { substeps: 20, passes: 1, ..Self::verlet(scene) }
    }

    fn tighten(&mut self, link: usize) {
        let ([x, y], [u, v]) = (self.positions[link], self.positions[link + 1]);
        let length = ((u - x).powi(2) + (v - y).powi(2)).sqrt();
        if length > self.link_length {
            let (near, far) = (self.inverse_masses[link], self.inverse_masses[link + 1]);
            let pull = (length - self.link_length) / (length * (near + far));
            self.positions[link] = [x + (u - x) * pull * near, y + (v - y) * pull * near];
            self.positions[link + 1] = [u - (u - x) * pull * far, v - (v - y) * pull * far];
        }
    }
}

impl Method for Particles {
    fn frame(&mut self) {
        let fall = GRAVITY * (FRAME / self.substeps as f64).powi(2);
        for _ in 0..self.substeps {
            for (now, before) in self.positions.iter_mut().zip(&mut self.previous).skip(1) {
                (*before, *now) =
                    (*now, [2.0 * now[0] - before[0], 2.0 * now[1] - before[1] - fall]);
            }
            for _ in 0..self.passes {
                (0..self.positions.len() - 1).for_each(|link| self.tighten(link));
            }
        }
    }

    fn state(&self, point: usize) -> ([f64; 2], [f64; 2]) {
        let (now, before) = (self.positions[point], self.previous[point]);
        (now, [0, 1].map(|axis| (now[axis] - before[axis]) * self.substeps as f64 / FRAME))
    }
}
