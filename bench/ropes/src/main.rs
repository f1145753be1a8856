//! Prints Markdown tables that compare the huygens rope with rapier, Verlet and XPBD.

mod level;
mod particles;
mod rapier;
mod rigs;
mod scene;
mod worlds;

use std::array::from_fn;

use huygens::Rope;
use huygens::rope::Collider;

use particles::Particles;
use rapier::Rapier;
use scene::{FRAME, Figures, Method, Scene, measure};

const END_MASSES: [f64; 4] = [0.01, 1.0, 10.0, 80.0];

impl<const N: usize> Method for Rope<N, f64> {
    fn frame(&mut self) {
        self.step(FRAME);
    }

    fn state(&self, point: usize) -> ([f64; 2], [f64; 2]) {
        let flat = |vector: Option<[f64; N]>| from_fn(|axis| vector.unwrap()[axis]);
        (flat(self.position(point)), flat(self.velocity(point)))
    }
}

fn huygens<const N: usize>(scene: Scene) -> Rope<N, f64> {
    let end = from_fn(|axis| scene.start(scene.links).get(axis).copied().unwrap_or(0.0));
    let mut rope = Rope::new([0.0; N], end, scene.links).unwrap();
    rope.set_rope_mass(scene.rope_mass()).unwrap();
    rope.set_end_mass(scene.end_mass).unwrap();
    rope.set_sleep_speed(0.0).unwrap();
    rope
}

/// The rope lands on a floor, is dragged along it, and wraps round a ball and a capsule.
fn colliding(scene: Scene) -> Rope<2, f64> {
    let mut rope = huygens(scene);
    let colliders = [
        Collider::plane([0.0, -1.9], [0.0, 1.0]),
        Collider::sphere([-0.1, -0.8], 0.15),
        Collider::capsule([-0.6, -1.2], [-1.2, -1.2], 0.1),
    ];
    for collider in colliders {
        rope.add_collider(collider.unwrap()).unwrap();
    }
    rope
}

fn table(title: &str, columns: &str) {
    println!("\n### {title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

/// One figure for each end mass.
fn cell(digits: usize, figure: impl Fn(usize) -> f64) -> String {
    from_fn::<_, 4, _>(|mass| format!("{:.digits$}", figure(mass))).join(" / ")
}

fn each_mass<M: Method>(make: impl Fn(Scene) -> M) -> [Figures; 4] {
    END_MASSES.map(|end_mass| measure(Scene::new(end_mass), &make))
}

/// The arguments may name the parts to run.
fn main() {
    let parts: [(&str, fn()); 4] = [
        ("rigs", rigs::report),
        ("level", level::report),
        ("worlds", worlds::report),
        ("plain", plain),
    ];
    let named: Vec<String> = std::env::args().skip(1).collect();
    parts
        .iter()
        .filter(|it| named.is_empty() || named.iter().any(|name| name == it.0))
        .for_each(|it| it.1());
}

fn plain() {
    println!();
    println!("2 m, 40 links of 0.01 kg, released level, 10 s at 60 Hz; the median of nine starts.");
    println!("Each cell is for an end mass of 0.01 / 1 / 10 / 80 kg.");

    let methods = [
        ("huygens, 2D", each_mass(huygens::<2>)),
        ("rapier2d 0.36", each_mass(Rapier::new)),
        ("Verlet, 20 passes", each_mass(Particles::verlet)),
        ("XPBD, 20 substeps", each_mass(Particles::xpbd)),
        ("huygens, 3D", each_mass(huygens::<3>)),
        ("huygens, 2D, three colliders", each_mass(colliding)),
    ];
    table(
        "Methods",
        "Method | Worst stretch % | Energy kept % | Peak energy % | µs a frame | 99th percentile µs",
    );
    for (name, runs) in &methods {
        let digits = if runs[0].stretch < 1e-3 { 4 } else { 1 };
        let cells = [
            cell(digits, |mass| 100.0 * runs[mass].stretch),
            cell(0, |mass| 100.0 * runs[mass].energy),
            cell(1, |mass| 100.0 * runs[mass].peak_energy),
            cell(1, |mass| runs[mass].mean),
            cell(1, |mass| runs[mass].slow),
        ];
        println!("| {name} | {} |", cells.join(" | "));
    }

    let (ours, rapier) = (&methods[0].1, &methods[1].1);
    let many = |length| {
        END_MASSES
            .map(|mass| measure(Scene { length, links: 400, ..Scene::new(mass) }, huygens::<2>))
    };
    let (finer, longer) = (many(2.0), many(20.0));
    table("Ratios", "Ratio | Measured");
    let row = |name, ratio: &dyn Fn(usize) -> f64| {
        println!("| {name} | {} |", cell(1, ratio));
    };
    row("rapier's time over ours", &|m| rapier[m].mean / ours[m].mean);
    row("99th-percentile frame over the mean", &|m| ours[m].slow / ours[m].mean);
    row("400 links over 40, the same rope", &|m| finer[m].mean / ours[m].mean);
    row("400 links over 40, the same links", &|m| longer[m].mean / ours[m].mean);
}
