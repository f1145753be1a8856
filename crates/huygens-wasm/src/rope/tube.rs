//! Tubes, whose meshes JavaScript copies out of this module's memory.

use huygens::rope::Tube;
use wasm_bindgen::prelude::*;

use super::chain::Chain;
use super::network::{made, methods};
use crate::exchange::Report;

#[wasm_bindgen]
pub struct Sleeve {
    pub(super) inner: Tube,
    /// For JavaScript to write; and to read, every position and then every normal.
    points: Vec<[f64; 3]>,
    mesh: Vec<[f32; 3]>,
}

#[wasm_bindgen]
impl Sleeve {
    pub fn make(links: usize, sides: usize, subdivisions: usize) -> Option<Self> {
        let inner = made(Tube::new(links, sides, subdivisions))?;
        let (points, mesh) = (vec![[0.0; 3]; links + 1], vec![[0.0; 3]; 2 * inner.vertices()]);
        Some(Self { inner, points, mesh })
    }

    /// Where its points and its mesh are, and the number of its vertices.
    pub fn layout(&self) -> bool {
        let layout =
            [self.points.as_ptr() as usize, self.mesh.as_ptr() as usize, self.inner.vertices()];
        layout.map(|it| it as f64).report()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.inner.indices().collect()
    }

    pub fn uvs(&self) -> Vec<f32> {
        self.inner.uvs::<f32>().flatten().collect()
    }

    pub fn trace(&mut self) -> bool {
        self.inner.trace(self.points.iter().copied(), |_| false).report()
    }

    pub fn write(&mut self, radius: f32) -> bool {
        let (positions, normals) = self.mesh.split_at_mut(self.inner.vertices());
        self.inner.write(radius, positions, normals).report()
    }
}

methods! { Sleeve, |it|
    rotation(point: usize) => it.rotation(point).unwrap_or([f64::NAN; 4]);
    trace_chain(rope: &Chain) => it.trace(rope.inner.borrow().points(), |link| rope.inner.borrow().is_cut(link));
}
