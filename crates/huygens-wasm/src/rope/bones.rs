//! Chains of bones, whose poses JavaScript writes into this module's memory.

use huygens::Tuning;
use huygens::rope::{Bone, Bones};
use wasm_bindgen::prelude::*;

use super::level::Level;
use super::network::{made, methods};
use crate::exchange::Report;

#[wasm_bindgen]
pub struct Skeleton {
    inner: Bones<f64>,
    /// The parent's matrix, and then each bone's translation, rotation and scale.
    pose: Vec<f64>,
}

fn read(pose: &[f64]) -> Option<([f64; 16], impl Iterator<Item = Bone<f64>>)> {
    let (parent, bones) = pose.split_first_chunk()?;
    let bone = |&[x, y, z, i, j, k, w, a, b, c]: &[f64; 10]| {
        Bone::new([x, y, z], [i, j, k, w]).with_scale([a, b, c])
    };
    Some((*parent, bones.as_chunks().0.iter().map(bone)))
}

#[wasm_bindgen]
impl Skeleton {
    pub fn make(pose: Vec<f64>) -> Option<Self> {
        let inner = read(&pose).and_then(|(parent, bones)| made(Bones::new(parent, bones)))?;
        Some(Self { inner, pose })
    }

    pub fn address(&self) -> *const f64 {
        self.pose.as_ptr()
    }

    pub fn pose(&mut self) -> bool {
        read(&self.pose).is_some_and(|(parent, bones)| self.inner.pose(parent, bones).report())
    }

    /// Writes each bone's new rotation over the one in the pose.
    pub fn turn(&mut self) {
        for (bone, rotation) in self.pose[16..].chunks_exact_mut(10).zip(self.inner.rotations()) {
            bone[3..7].copy_from_slice(&rotation);
        }
    }
}

methods! { Skeleton, |it|
    step(dt: f64) => it.step(dt);
    step_in(dt: f64, level: &mut Level) => it.step_in(dt, &mut level.0);
    reset() => it.reset();
    is_asleep() => [it.is_asleep().into()];
    set_tuning(frequency: f64, ratio: f64) => Tuning::from_frequency(frequency, ratio).and_then(|tuning| it.set_tuning(tuning));
    set_gravity(x: f64, y: f64, z: f64) => it.set_gravity([x, y, z]);
    set_damping(value: f64) => it.set_damping(value);
    set_wind(x: f64, y: f64, z: f64) => it.set_wind([x, y, z]);
    set_radius(value: f64) => it.set_radius(value);
}
