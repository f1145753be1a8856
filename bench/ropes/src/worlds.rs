//! A coil that touches itself, beside rapier's capsules on joints; a large net's worst frame; and many
//! ropes on threads.

use std::f32::consts::TAU;
use std::time::Instant;

use huygens::rope::{Collider, RigPlan, Rope, World};
use rapier3d::prelude as rapier;

use crate::scene::FRAME;
use crate::table;

const DT: f32 = FRAME as f32;
const RADIUS: f32 = 0.02;
const LINK: f32 = 0.05;
/// The links in one turn of the smaller coil.
const TURN: f32 = 40.0;
/// How far each of several starts is from the first, in metres. The motions are chaotic, so one start says little.
const STARTS: [f32; 5] = [0.0, 0.01, 0.02, 0.03, 0.04];

/// A point of a coil of five turns, just above the floor. A larger one has wider turns.
fn coiled(point: usize, links: usize, start: f32) -> [f32; 3] {
    let turn = TURN * links as f32 / 200.0;
    let (turns, radius) = (point as f32 / turn, turn * LINK / TAU);
    let (sin, cos) = (TAU * turns).sin_cos();
    [radius * cos, 0.05 + start + 0.06 * turns, radius * sin]
}

/// Microseconds for each frame, the least of three runs.
fn times<F: FnMut()>(frames: usize, make: impl Fn() -> F) -> Vec<f64> {
    let mut times = vec![f64::MAX; frames];
    for _ in 0..3 {
        let mut step = make();
        for time in &mut times {
            let clock = Instant::now();
            step();
            *time = time.min(clock.elapsed().as_secs_f64() * 1e6);
        }
    }
    times
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn our_coil(links: usize, start: f32) -> impl FnMut() {
    let mut world = World::<3>::new();
    world.colliders().add(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]).unwrap()).unwrap();
    let mut rope =
        Rope::along((0..=links).map(|point| coiled(point, links, start)), links).unwrap();
    rope.set_linear_density(0.2).unwrap();
    rope.set_radius(RADIUS).unwrap();
    rope.set_sleep_speed(0.0).unwrap();
    rope.release(0);
    world.add(rope);
    move || _ = world.step(DT)
}

fn their_coil(links: usize, start: f32, iterations: usize) -> impl FnMut() {
    use rapier::*;
    let mut world = PhysicsWorld::new();
    world.integration_parameters.num_solver_iterations = iterations;
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)), None);
    let mut last = None;
    for link in 0..links {
        let [a, b] = [link, link + 1].map(|point| Vector::from(coiled(point, links, start)));
        let half = 0.5 * (b - a);
        let capsule = ColliderBuilder::capsule_from_endpoints(-half, half, RADIUS).mass(0.2 * LINK);
        let (body, _) = world
            .insert(RigidBodyBuilder::dynamic().translation(a + half).can_sleep(false), capsule);
        if let Some((before, end)) = last.replace((body, half)) {
            let joint = SphericalJointBuilder::new().local_anchor1(end).local_anchor2(-half);
            world.insert_impulse_joint(before, body, joint.contacts_enabled(false));
        }
    }
    move || world.step()
}

fn large_net(start: f32) -> impl FnMut() {
    let mut plan = RigPlan::<3>::new();
    let corners = [[-1.5, 0.0, -1.5], [1.5, 0.0, -1.5], [-1.5, 0.0, 1.5], [1.5, 0.0, 1.5]];
    plan.net(corners, [30, 30], 0.05, 2.0).unwrap();
    plan.ball([0.1 + start, 2.0, 0.2], 0.4, 5.0).unwrap();
    let mut net = plan.build().unwrap();
    net.set_damping(0.5).unwrap();
    net.set_sleep_speed(0.0).unwrap();
    net.settle();
    move || _ = net.step(DT)
}

/// Microseconds a frame for 500 ropes of 20 links, and their bytes afterwards.
fn crowd(threads: usize) -> (f64, Vec<u8>) {
    let mut world = World::<3>::new();
    for index in 0..500_u16 {
        let [x, z] = [index % 25, index / 25].map(|it| 5.0 * f32::from(it));
        let mut rope = Rope::new([x, 0.0, z], [x + 1.0, -0.002 * f32::from(index), z], 20).unwrap();
        rope.set_end_mass(2.0).unwrap();
        world.add(rope);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let time = mean(&times(60, || {
            let mut world = world.clone();
            move || _ = world.step(DT)
        }));
        (0..60).for_each(|_| _ = world.step(DT));
        (time, world.save())
    })
}

pub fn report() {
    table("A coil", "Links | Our µs | rapier3d's µs, with 4 iterations | With 20 | Speed");
    let costs = [200, 2000].map(|links| {
        let ours = mean(&STARTS.map(|start| mean(&times(120, || our_coil(links, start)))));
        let [few, many] = [4, 20].map(|iterations| {
            mean(&STARTS.map(|start| mean(&times(120, || their_coil(links, start, iterations)))))
        });
        println!(
            "| {links} | {ours:.0} | {few:.0} | {many:.0} | {:.1}× and {:.1}× |",
            few / ours,
            many / ours
        );
        ours
    });
    println!("\nTen times the links cost {:.1} times as much.", costs[1] / costs[0]);

    let nets = STARTS.map(|start| times(180, || large_net(start)));
    let worst = nets.each_ref().map(|it| it.iter().copied().fold(0.0, f64::max) / mean(it));
    println!(
        "A 30×30 net takes {:.0} µs a frame, and its worst frames {worst:.1?} times that.",
        mean(&nets.concat())
    );

    let [(one, alone), (two, shared)] = [1, 2].map(crowd);
    let bits = if alone == shared { "the same" } else { "different" };
    println!(
        "500 ropes take {one:.0} µs a frame on one thread, and run {:.2}× on two, with {bits} bits.",
        one / two
    );
}
