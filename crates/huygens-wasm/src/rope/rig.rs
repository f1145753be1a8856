//! Rigs and their plans, which live in this module's memory.

use std::ops::Range;

use huygens::rope::{Rig, RigPlan, Strand};
use wasm_bindgen::prelude::*;

use super::level::Level;
use super::network::{Shared, made, methods, network, winch};
use super::tube::Sleeve;
use crate::exchange::{self, Report};

#[wasm_bindgen]
#[derive(Default)]
pub struct Plan {
    inner: RigPlan<3, f64>,
}

#[wasm_bindgen]
pub struct Rigging {
    pub(super) inner: Shared<Rig<3, f64>>,
    points: Vec<f64>,
}

fn one(number: usize) -> [f64; 1] {
    [number as f64]
}

fn range(numbers: Range<usize>) -> [f64; 2] {
    [numbers.start as f64, numbers.end as f64]
}

/// The four corners that JavaScript has left.
fn corners() -> [[f64; 3]; 4] {
    let parts = exchange::given();
    [0, 1, 2, 3].map(|corner| parts.as_chunks().0[corner])
}

#[wasm_bindgen]
impl Plan {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn build(&self) -> Option<Rigging> {
        made(self.inner.build())
            .map(|inner| Rigging { inner: Shared::new(inner.into()), points: Vec::new() })
    }
}

methods! { Plan, |it|
    knot(x: f64, y: f64, z: f64, mass: f64) => it.knot([x, y, z], mass).map(one);
    pulley(x: f64, y: f64, z: f64, mass: f64) => it.pulley([x, y, z], mass).map(one);
    ball(x: f64, y: f64, z: f64, radius: f64, mass: f64) => it.ball([x, y, z], radius, mass).map(one);
    pin(knot: usize) => it.pin(knot);
    net(rows: usize, columns: usize, slack: f64, mass: f64) => it.net(corners(), [rows, columns], slack, mass).map(range);
    bridge(planks: usize, slack: f64, mass: f64) => it.bridge(corners(), planks, slack, mass).map(range);
    add(is_rod: bool, start: usize, end: usize, over: Vec<usize>, length: Option<f64>, links: Option<usize>, mass: Option<f64>, stiffness: Option<f64>, damping_ratio: Option<f64>) => {
        let strand = if is_rod { Strand::rod(start, end) } else { Strand::rope(start, end) }.over(over);
        let strand = length.into_iter().fold(strand, Strand::with_length);
        let strand = links.into_iter().fold(strand, Strand::with_links);
        let strand = stiffness.into_iter().fold(strand, Strand::with_stiffness);
        let strand = damping_ratio.into_iter().fold(strand, Strand::with_damping_ratio);
        it.add(mass.into_iter().fold(strand, Strand::with_mass)).map(one)
    };
}

network!(Rigging);

methods! { shared Rigging, |it|
    reel(strand: usize, length: f64, speed: f64, max_force: Option<f64>, acceleration: Option<f64>) =>
        it.reel_with(strand, length, speed, winch(max_force, acceleration));
    set_mass(point: usize, mass: f64) => it.set_mass(point, mass);
    add_load(mass: f64, way: Vec<usize>) => it.add_load(mass, way).map(one);
    strands() => one(it.strands());
    links_of(strand: usize) => it.links_of(strand).map_or([f64::NAN; 2], range);
    ends(link: usize) => it.ends(link).map_or([f64::NAN; 2], |[a, b]| range(a..b));
    length(strand: usize) => [it.length(strand).unwrap_or(f64::NAN)];
}

#[wasm_bindgen]
impl Rigging {
    /// Where x, y and z of each point of a strand are.
    pub fn points_of(&mut self, strand: usize) -> *const f64 {
        self.points.clear();
        self.points.extend(self.inner.borrow().points_of(strand).flatten());
        self.points.as_ptr()
    }

    /// Where x, y and z of both ends of each link are. A cut link has no length.
    pub fn segments(&mut self) -> *const f64 {
        let rig = self.inner.borrow();
        let ends = |link| rig.ends(link).map(|[a, b]| [a, if rig.is_cut(link) { a } else { b }]);
        let points =
            (0..rig.links()).filter_map(ends).flatten().filter_map(|point| rig.point(point));
        self.points.clear();
        self.points.extend(points.flatten());
        self.points.as_ptr()
    }

    pub fn trace(&self, strand: usize, tube: &mut Sleeve) -> bool {
        let rig = self.inner.borrow();
        let first = rig.links_of(strand).unwrap_or_default().start;
        tube.inner.trace(rig.points_of(strand), |link| rig.is_cut(first + link)).report()
    }
}
