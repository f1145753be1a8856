//! Springs beside other crates, with each one's error next to its time.

use std::hint::black_box;
use std::time::Instant;

use huygens::{Spring, SpringBatch, Tuning};

const DT: f64 = 1.0 / 60.0;
const FRAMES: usize = 60;

/// A spring of mass 1 that goes from 1 to 0.
trait Contender {
    const NAME: &str;
    fn new(omega: f64, damping_ratio: f64) -> Self;
    fn step(&mut self, dt: f64) -> f64;
}

impl Contender for Spring<f64> {
    const NAME: &str = "huygens `Spring<f64>`";

    fn new(omega: f64, ratio: f64) -> Self {
        Spring::new(tuning(omega, ratio), 1.0).with_target(0.0).unwrap()
    }

    fn step(&mut self, dt: f64) -> f64 {
        Spring::step(self, dt);
        self.position()
    }
}

impl Contender for springs::Spring<f64> {
    const NAME: &str = "springs";

    fn new(omega: f64, ratio: f64) -> Self {
        let config = springs::SpringConfig::from_physical(1.0, omega * omega, 2.0 * ratio * omega);
        springs::Spring::new(1.0).with_config(config).with_epsilon(1e-13).with_target(0.0)
    }

    fn step(&mut self, dt: f64) -> f64 {
        self.advance(dt);
        self.value()
    }
}

/// Its coefficients are for one step, so they are worked out again when the step changes.
struct Harmonica {
    spring: harmonica::Spring,
    made_for: [f64; 3],
    state: (f64, f64),
    target: f64,
}

impl Contender for Harmonica {
    const NAME: &str = "charmed-harmonica";

    fn new(omega: f64, ratio: f64) -> Self {
        let spring = harmonica::Spring::new(DT, omega, ratio);
        Self { spring, made_for: [DT, omega, ratio], state: (1.0, 0.0), target: 0.0 }
    }

    fn step(&mut self, dt: f64) -> f64 {
        let [last, omega, ratio] = self.made_for;
        if dt != last {
            (self.spring, self.made_for[0]) = (harmonica::Spring::new(dt, omega, ratio), dt);
        }
        self.state = self.spring.update(self.state.0, self.state.1, self.target);
        self.state.0
    }
}

struct Damper([f32; 5]);

impl Contender for Damper {
    const NAME: &str = "spring_damper (f32)";

    fn new(omega: f64, ratio: f64) -> Self {
        Self([1.0, 0.0, 0.0, omega * omega, 2.0 * ratio * omega].map(|it| it as f32))
    }

    fn step(&mut self, dt: f64) -> f64 {
        let [x, v, goal, k, c] = &mut self.0;
        spring_damper::spring_damper_exact_stiffness_damping(
            x, v, *goal, 0.0, *k, *c, dt as f32, 1e-5,
        );
        f64::from(*x)
    }
}

fn tuning(omega: f64, ratio: f64) -> Tuning {
    Tuning::physical(1.0, 2.0 * ratio * omega, omega * omega).unwrap()
}

/// The textbook's closed form, which is well conditioned at these ratios, all below 1.
fn truth(omega: f64, ratio: f64, t: f64) -> f64 {
    let (decay, ringing) = (ratio * omega, omega * (1.0 - ratio * ratio).sqrt());
    (-decay * t).exp() * ((ringing * t).cos() + decay / ringing * (ringing * t).sin())
}

/// A different tuning for each spring, none of which rests within the run.
fn rates(index: usize) -> (f64, f64) {
    (6.0 + (index % 97) as f64 * 0.1, 0.1 + (index % 13) as f64 * 0.03)
}

/// The best time, in nanoseconds for each of `steps`, of `run` on fresh things from `make`.
fn best<T>(repeats: usize, steps: usize, make: impl Fn() -> T, run: impl Fn(&mut T)) -> (f64, T) {
    let once = |_| {
        let mut subject = make();
        let start = Instant::now();
        run(black_box(&mut subject));
        (start.elapsed().as_secs_f64() * 1e9 / steps as f64, subject)
    };
    (0..repeats).map(once).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// One spring at a time through a second of frames. It is read and left in memory on each, as a
/// game's would be.
fn single<C: Contender>(frames: &[f64]) -> String {
    let make = || {
        (0..100).map(rates).map(|(omega, ratio)| (C::new(omega, ratio), 0.0)).collect::<Vec<_>>()
    };
    let (time, springs) = best(2000, 100 * frames.len(), make, |springs| {
        for (spring, position) in springs {
            frames.iter().for_each(|&dt| *position = black_box(&mut *spring).step(dt));
        }
    });
    format!("{time:.1} | {:.0e}", worst(springs.iter().map(|it| it.1), frames.iter().sum()))
}

fn many<C: Contender>(count: usize) -> String {
    let make = || {
        (0..count).map(rates).map(|(omega, ratio)| (C::new(omega, ratio), 0.0)).collect::<Vec<_>>()
    };
    let (time, springs) = best(repeats(count), count * FRAMES, make, |springs| {
        for _ in 0..FRAMES {
            black_box(&mut *springs)
                .iter_mut()
                .for_each(|(spring, position)| *position = spring.step(DT));
        }
    });
    format!("{time:.2} | {:.0e}", worst(springs.iter().map(|it| it.1), DT * FRAMES as f64))
}

/// Frames are `jitter` longer and shorter by turns.
fn batch(count: usize, jitter: f64) -> String {
    let make = || {
        let mut batch = SpringBatch::<f32>::new();
        for (omega, ratio) in (0..count).map(rates) {
            let index = batch.push(tuning(omega, ratio), 1.0).unwrap();
            batch.set_target(index, 0.0);
        }
        batch.step(DT as f32); // The first step at a new dt works out the weights.
        batch
    };
    let (time, batch) = best(repeats(count), count * FRAMES, make, |batch| {
        for frame in 0..FRAMES {
            black_box(&mut *batch).step((DT + [jitter, -jitter][frame % 2]) as f32);
        }
    });
    let positions = batch.positions().iter().map(|&position| position.into());
    format!("{time:.2} | {:.0e}", worst(positions, DT * (FRAMES + 1) as f64))
}

/// A copy of the eight floats that a batch touches for each spring.
fn copy(count: usize) -> String {
    let make = || (vec![1.0_f32; 8 * count], vec![2.0_f32; 8 * count]);
    let (time, _) = best(repeats(count), count * FRAMES, make, |(from, to)| {
        (0..FRAMES).for_each(|_| black_box(&mut *to).copy_from_slice(from));
    });
    format!("{time:.2} |")
}

fn repeats(count: usize) -> usize {
    (500_000 / count).max(2)
}

fn worst(positions: impl Iterator<Item = f64>, t: f64) -> f64 {
    let error = |(index, position): (usize, f64)| {
        (position - truth(rates(index).0, rates(index).1, t)).abs()
    };
    positions.enumerate().map(error).fold(0.0, f64::max)
}

fn report<C: Contender>() {
    let uneven: Vec<f64> =
        (0..FRAMES).map(|frame| DT * (1.0 + 0.3 * (frame as f64).sin())).collect();
    let (steady, changing) = (single::<C>(&[DT; FRAMES]), single::<C>(&uneven));
    println!(
        "| {} | {steady} | {changing} | {} | {} |",
        C::NAME,
        many::<C>(10_000),
        many::<C>(1_000_000)
    );
}

fn main() {
    println!(
        "| ns a step | One, steady | Error | One, changing dt | Error | 10,000 | Error | A million | Error |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    report::<Spring<f64>>();
    report::<springs::Spring<f64>>();
    report::<Harmonica>();
    report::<Damper>();
    for (name, jitter) in [("steady", 0.0), ("changing dt", 1e-4)] {
        let [some, many] = [10_000, 1_000_000].map(|count| batch(count, jitter));
        println!("| huygens `SpringBatch<f32>`, {name} | | | | | {some} | {many} |");
    }
    println!("| A copy of the batch's memory | | | | | {} | {} |", copy(10_000), copy(1_000_000));
}
