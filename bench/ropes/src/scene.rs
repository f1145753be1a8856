//! The scene that every method runs, and how a run is measured.

use std::time::Instant;

pub const GRAVITY: f64 = 9.81;
pub const FRAME: f64 = 1.0 / 60.0;
const FRAMES: usize = 600;
/// Nearby starts, in radians above level. The motion is chaotic, so one start says little.
const TILTS: [f64; 9] = [-0.008, -0.006, -0.004, -0.002, 0.0, 0.002, 0.004, 0.006, 0.008];
/// Each frame's time is the least of this many identical runs, which leaves out interruptions.
const REPEATS: usize = 3;

/// A rope of 0.2 kg/m, pinned at the origin and released straight.
#[derive(Clone, Copy)]
pub struct Scene {
    pub length: f64,
    pub links: usize,
    pub end_mass: f64,
    pub tilt: f64,
}

impl Scene {
    pub fn new(end_mass: f64) -> Self {
        Self { length: 2.0, links: 40, end_mass, tilt: 0.0 }
    }

    pub fn rope_mass(&self) -> f64 {
        0.2 * self.length
    }

    pub fn link_length(&self) -> f64 {
        self.length / self.links as f64
    }

    pub fn start(&self, point: usize) -> [f64; 2] {
        [self.tilt.cos(), self.tilt.sin()].map(|part| part * self.link_length() * point as f64)
    }

    /// The mass of a point other than the pin.
    pub fn mass(&self, point: usize) -> f64 {
        let link_mass = self.rope_mass() / self.links as f64;
        if point == self.links { 0.5 * link_mass + self.end_mass } else { link_mass }
    }

    /// Of the whole rope, since one that slides has links of unequal lengths.
    fn stretch(&self, rope: &dyn Method) -> f64 {
        let span = |link| {
            let ([x, y], [u, v]) = (rope.state(link).0, rope.state(link + 1).0);
            (u - x).hypot(v - y) / self.link_length()
        };
        (0..self.links).map(span).sum::<f64>() / self.links as f64 - 1.0
    }

    fn energy(&self, rope: &dyn Method) -> f64 {
        let energy = |point| {
            let ([_, y], [u, v]) = rope.state(point);
            let height = y + self.link_length() * point as f64;
            self.mass(point) * (0.5 * (u * u + v * v) + GRAVITY * height)
        };
        (1..=self.links).map(energy).sum()
    }
}

/// A way to simulate the scene.
pub trait Method {
    fn frame(&mut self);
    /// A point's position and velocity.
    fn state(&self, point: usize) -> ([f64; 2], [f64; 2]);
}

/// Medians over the starts, but for `peak_energy`, which is the worst. Times are in microseconds.
pub struct Figures {
    pub stretch: f64,
    pub energy: f64,
    pub peak_energy: f64,
    pub mean: f64,
    pub slow: f64,
}

pub fn measure<M: Method>(scene: Scene, make: impl Fn(Scene) -> M) -> Figures {
    let runs = TILTS.map(|tilt| run(Scene { tilt, ..scene }, &make));
    let ranked = |read: fn(&Figures) -> f64, rank: usize| {
        let mut values = runs.each_ref().map(read);
        values.sort_by(f64::total_cmp);
        values[rank]
    };
    let middle = TILTS.len() / 2;
    Figures {
        stretch: ranked(|run| run.stretch, middle),
        energy: ranked(|run| run.energy, middle),
        peak_energy: ranked(|run| run.peak_energy, TILTS.len() - 1),
        mean: ranked(|run| run.mean, middle),
        slow: ranked(|run| run.slow, middle),
    }
}

fn run<M: Method>(scene: Scene, make: impl Fn(Scene) -> M) -> Figures {
    let mut times = [f64::MAX; FRAMES];
    let (mut stretch, mut energy, mut peak_energy) = (0.0_f64, 0.0, 0.0_f64);
    for _ in 0..REPEATS {
        let mut rope = make(scene);
        let first = scene.energy(&rope);
        for time in &mut times {
            let start = Instant::now();
            rope.frame();
            *time = time.min(start.elapsed().as_secs_f64() * 1e6);
            stretch = stretch.max(scene.stretch(&rope));
            energy = scene.energy(&rope) / first;
            peak_energy = peak_energy.max(energy);
        }
    }
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / FRAMES as f64;
    Figures { stretch, energy, peak_energy, mean, slow: times[FRAMES * 99 / 100] }
}
