//! A character's bones, whose poses JavaScript writes into this module's memory.

use huygens::rope::{BodyPart, Bone, BoneChain, Bones};
use huygens::{Error, Tuning};
use wasm_bindgen::prelude::*;

use super::level::Level;
use super::network::{made, methods};
use crate::exchange::{self, Report};

#[wasm_bindgen]
pub struct Skeleton {
    inner: Bones<f64>,
    /// Each parent's matrix, and from `first` on each bone's translation, rotation and scale.
    pose: Vec<f64>,
    first: usize,
}

fn read(
    pose: &[f64],
    first: usize,
) -> (impl Iterator<Item = [f64; 16]>, impl Iterator<Item = Bone<f64>>) {
    let (parents, bones) = pose.split_at(first.min(pose.len()));
    let bone = |&[x, y, z, i, j, k, w, a, b, c]: &[f64; 10]| {
        Bone::new([x, y, z], [i, j, k, w]).with_scale([a, b, c])
    };
    (parents.as_chunks().0.iter().copied(), bones.as_chunks().0.iter().map(bone))
}

#[wasm_bindgen]
impl Skeleton {
    /// A bone's place is the number of the bone that it is a child of, or for a root the complement
    /// of its parent's.
    pub fn make(pose: Vec<f64>, first: usize, places: &[i32]) -> Option<Self> {
        let (parents, bones) = read(&pose, first);
        let bones = bones.zip(places).map(|(bone, &place)| match usize::try_from(place) {
            Ok(other) => bone.child_of(other),
            Err(_) => bone.root_on(!place as usize),
        });
        let inner = made(Bones::with_parents(parents, bones))?;
        Some(Self { inner, pose, first })
    }

    pub fn address(&self) -> *const f64 {
        self.pose.as_ptr()
    }

    pub fn pose(&mut self) -> bool {
        let (parents, bones) = read(&self.pose, self.first);
        self.inner.pose_all(parents, bones).report()
    }

    pub fn json(&self) -> Result<JsValue, JsValue> {
        super::saved::write(&self.inner)
    }

    /// A restore takes only a state of the same skeleton.
    pub fn load(&mut self, saved: JsValue) -> Result<(), JsValue> {
        let saved: Bones<f64> = super::saved::read(saved)?;
        let other = "it is of other chains: give the options that it was made with";
        self.inner.restore(&saved.save()).map_err(|_| other.into())
    }

    /// Writes each bone's new rotation over the one in the pose.
    pub fn turn(&mut self) {
        let bones = self.pose[self.first..].chunks_exact_mut(10);
        for (bone, rotation) in bones.zip(self.inner.rotations()) {
            bone[3..7].copy_from_slice(&rotation);
        }
    }
}

/// The body part whose two vectors JavaScript has left: a capsule's ends, or a plane's point and normal.
fn part([start, end]: [usize; 2], radius: f64, kind: u8) -> Result<BodyPart, Error> {
    let [a, b, c, x, y, z, ..] = exchange::given();
    let capsule = || BodyPart::capsule((start, [a, b, c]), (end, [x, y, z]), radius);
    match kind {
        0 => capsule(),
        1 => capsule().map(BodyPart::hollow),
        _ => BodyPart::plane((start, [a, b, c]), [x, y, z]),
    }
}

fn change(
    bones: &mut Bones<f64>,
    chain: usize,
    change: impl FnOnce(&mut BoneChain) -> Result<(), Error>,
) -> Result<(), Error> {
    bones.chain_mut(chain).and_then(change)
}

methods! { Skeleton, |it|
    step(dt: f64) => it.step(dt);
    step_in(dt: f64, level: &mut Level) => it.step_in(dt, &mut level.0);
    reset() => it.reset();
    save() => exchange::save(it.saved_size(), &|bytes| it.save_into(bytes));
    restore() => exchange::restore(&mut |bytes| it.restore(bytes));
    is_asleep() => [it.is_asleep().into()];
    add_part(start: usize, end: usize, radius: f64, kind: u8) => part([start, end], radius, kind).and_then(|part| it.add_part(part)).map(drop);
    set_space(chain: usize, parent: usize) => it.set_space(chain, Some(parent));
    avoid_only(chain: usize, parts: &[u32]) => it.chain_mut(chain).map(|it| it.avoid_only(parts.iter().map(|&part| part as usize)));
    set_tuning(chain: usize, frequency: f64, ratio: f64) => change(it, chain, |it| it.set_tuning(Tuning::from_frequency(frequency, ratio)?));
    set_gravity(chain: usize, x: f64, y: f64, z: f64) => change(it, chain, |it| it.set_gravity([x, y, z]));
    set_damping(chain: usize, value: f64) => change(it, chain, |it| it.set_damping(value));
    set_wind(chain: usize, x: f64, y: f64, z: f64) => change(it, chain, |it| it.set_wind([x, y, z]).result());
    set_radius(chain: usize, bone: usize, value: f64) => change(it, chain, |it| it.set_radius_at(bone, value));
}
