//! A net that catches a ball and a plank bridge with a walker, beside rapier's joints; and how the
//! cost of a rig grows.

use std::time::Instant;

use huygens::rope::{Rig, RigPlan, Rope, Strand};
use rapier3d::prelude::*;

use crate::scene::FRAME;
use crate::table;

const FRAMES: usize = 600;
const DT: f32 = FRAME as f32;
const DAMPING: f32 = 0.5;
const PLANKS: usize = 19;
/// The ball's radius and mass.
const BALL: [f32; 2] = [0.4, 5.0];
const WALKER: f32 = 80.0;

/// Something to time: it plays a run, lowers each frame's microseconds to its own, and gives the worst
/// stretch of any cord.
type Runner<'a> = Box<dyn Fn(&mut [f64]) -> f32 + 'a>;

fn runner<'a, S: 'a>(
    make: impl Fn() -> S + 'a,
    step: fn(&mut S, usize),
    stretch: fn(&S) -> f32,
) -> Runner<'a> {
    Box::new(move |times| {
        let (mut state, mut worst) = (make(), 0.0_f32);
        for (frame, time) in times.iter_mut().enumerate() {
            let clock = Instant::now();
            step(&mut state, frame);
            *time = time.min(clock.elapsed().as_secs_f64() * 1e6);
            worst = worst.max(stretch(&state));
        }
        worst
    })
}

/// For each runner, its microseconds a frame and its stretch in per cent. They take turns, and each
/// frame counts at the least of five runs.
fn race<const K: usize>(runners: [Runner; K], frames: usize) -> [[f64; 2]; K] {
    let mut results = [(); K].map(|()| (vec![f64::MAX; frames], 0.0));
    for _ in 0..5 {
        runners.iter().zip(&mut results).for_each(|(run, (times, stretch))| *stretch = run(times));
    }
    results.map(|(times, stretch)| {
        [times.iter().sum::<f64>() / frames as f64, 100.0 * f64::from(stretch)]
    })
}

fn settled(plan: &RigPlan<3>) -> Rig<3> {
    let mut rig = plan.build().unwrap();
    rig.set_damping(DAMPING).unwrap();
    rig.set_sleep_speed(0.0).unwrap();
    rig.settle();
    rig
}

fn net() -> Rig<3> {
    let mut plan = RigPlan::new();
    let corners = [[-1.5, 0.0, -1.5], [1.5, 0.0, -1.5], [-1.5, 0.0, 1.5], [1.5, 0.0, 1.5]];
    plan.net(corners, [10, 10], 0.05, 2.0).unwrap();
    plan.ball([0.1, 2.0, 0.2], BALL[0], BALL[1]).unwrap();
    settled(&plan)
}

fn bridge() -> Rig<3> {
    let mut plan = RigPlan::new();
    let corners = [[0.0, 0.0, -0.5], [0.0, 0.0, 0.5], [8.0, 0.0, -0.5], [8.0, 0.0, 0.5]];
    let planks = plan.bridge(corners, PLANKS, 0.03, 2.0 * PLANKS as f32).unwrap();
    let mut rig = settled(&plan);
    rig.add_load(WALKER, planks).unwrap();
    rig.settle();
    rig
}

fn walked(frame: usize) -> f32 {
    ((PLANKS - 1) * frame) as f32 / FRAMES as f32
}

/// A rig as rapier has it. Each point is a body and a place on it.
struct Twin {
    world: PhysicsWorld,
    points: Vec<(RigidBodyHandle, Vector)>,
    cords: Vec<([usize; 2], f32)>,
}

impl Twin {
    fn new(
        rig: &Rig<3>,
        iterations: usize,
        place: fn(&mut PhysicsWorld, &Rig<3>) -> Vec<(RigidBodyHandle, Vector)>,
    ) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = DT;
        world.integration_parameters.num_solver_iterations = iterations;
        let points = place(&mut world, rig);
        let ropes = (0..rig.links()).filter(|&link| !rig.is_rod(link));
        let cords: Vec<_> =
            ropes.map(|it| (rig.ends(it).unwrap(), rig.length(it).unwrap())).collect();
        for &(ends, length) in &cords {
            let [a, b] = ends.map(|point| points[point]);
            let joint = RopeJointBuilder::new(length).local_anchor1(a.1).local_anchor2(b.1);
            world.insert_impulse_joint(a.0, b.0, joint);
        }
        Self { world, points, cords }
    }

    fn stretch(&self) -> f32 {
        let at = |point: usize| {
            self.world.bodies[self.points[point].0].position() * self.points[point].1
        };
        self.cords
            .iter()
            .map(|&([a, b], length)| (at(a) - at(b)).length() / length - 1.0)
            .fold(0.0, f32::max)
    }
}

fn body(rig: &Rig<3>, point: usize) -> RigidBodyBuilder {
    let body =
        if rig.is_pinned(point) { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
    body.translation(rig.position(point).unwrap().into()).linear_damping(DAMPING).can_sleep(false)
}

/// A small ball on each knot, which meets only the large one.
fn knots(world: &mut PhysicsWorld, rig: &Rig<3>) -> Vec<(RigidBodyHandle, Vector)> {
    let groups =
        InteractionGroups::all().with_memberships(Group::GROUP_1).with_filter(Group::GROUP_2);
    let knot = ColliderBuilder::ball(0.02).mass(0.02).collision_groups(groups);
    let ball = ColliderBuilder::ball(BALL[0] - 0.02).mass(BALL[1]);
    let place = |point| {
        let solid = if point < 100 { knot.clone() } else { ball.clone() };
        (world.insert(body(rig, point).lock_rotations(), solid.friction(0.0)).0, Vector::ZERO)
    };
    (0..=100).map(place).collect()
}

/// A rigid body for each plank, with no collider.
fn planks(world: &mut PhysicsWorld, rig: &Rig<3>) -> Vec<(RigidBodyHandle, Vector)> {
    let place = |pair: usize| {
        let plank = world.insert_body(body(rig, 2 * pair).additional_mass_properties(plank(0.0)));
        [(plank, Vector::ZERO), (plank, Vector::Z)]
    };
    (0..PLANKS + 2).flat_map(place).collect()
}

fn plank(load: f32) -> MassProperties {
    MassProperties::new(0.5 * Vector::Z, 2.0 + load, Vector::splat(2.0 / 12.0 + 0.25 * load))
}

fn walk(twin: &mut Twin, frame: usize) {
    let place = walked(frame);
    for index in (place as usize).saturating_sub(1)..(place as usize + 2).min(PLANKS) {
        let load = WALKER * (1.0 - (place - index as f32).abs()).max(0.0);
        twin.world.bodies[twin.points[2 * index + 2].0]
            .set_additional_mass_properties(plank(load), true);
    }
    twin.world.step();
}

/// A mobile: each knot hangs from the one that is `branches` times nearer the first.
fn tree(strands: usize, branches: usize) -> Rig<3> {
    let (mut plan, mut places) = (RigPlan::new(), vec![[0.0; 3]]);
    plan.anchor(places[0]).unwrap();
    for knot in 1..=strands {
        let above = (knot - 1) / branches;
        let [x, y, z] = places[above];
        places.push([x + 0.02, y - 0.2, z + 0.01 * ((knot - 1) % branches) as f32]);
        plan.knot(places[knot], 0.1).unwrap();
        plan.add(Strand::rope(above, knot).with_links(4)).unwrap();
    }
    let mut rig = plan.build().unwrap();
    rig.set_sleep_speed(0.0).unwrap();
    rig
}

fn cable(links: usize) -> Rope<3> {
    let mut cable = Rope::new([0.0; 3], [1.0, 0.0, 0.0], links).unwrap();
    cable.set_rope_mass(0.1).unwrap();
    cable.set_bend_stiffness(0.2).unwrap();
    cable.set_sleep_speed(0.0).unwrap();
    cable.clamp(0, [1.0, 0.0, 0.0]);
    cable
}

fn compare<'a>(name: &str, ours: Runner<'a>, theirs: impl Fn(usize) -> Runner<'a>) {
    let [[time, stretch], rivals @ ..] = race([ours, theirs(4), theirs(20), theirs(100)], FRAMES);
    for (iterations, [their_time, their_stretch]) in [4, 20, 100].into_iter().zip(rivals) {
        let speed = their_time / time;
        println!(
            "| {name} | {time:.0} | {stretch:.4} | {iterations} | {their_time:.0} | {their_stretch:.2} | {speed:.1}× |"
        );
    }
}

pub fn report() {
    let (net, bridge) = (&net(), &bridge());
    table("Rigs", "Rig | Our µs | Stretch % | rapier3d's iterations | Its µs | Stretch % | Speed");
    let step = |rig: &mut Rig<3>, _| _ = rig.step(DT);
    compare("Net", runner(|| net.clone(), step, Rig::stretch), |iterations| {
        runner(move || Twin::new(net, iterations, knots), |it, _| it.world.step(), Twin::stretch)
    });
    let cross = |rig: &mut Rig<3>, frame| _ = (rig.move_load(0, walked(frame)), rig.step(DT));
    compare("Bridge", runner(|| bridge.clone(), cross, Rig::stretch), |iterations| {
        runner(move || Twin::new(bridge, iterations, planks), walk, Twin::stretch)
    });

    table("Growth", "Of | µs with 40 links | With 400 | With 4,000 | Ratios");
    let sizes = [40, 400, 4000];
    let rigs =
        |branches| sizes.map(|links| runner(move || tree(links / 4, branches), step, |_| 0.0));
    let cables = sizes.map(|links| runner(move || cable(links), |it, _| _ = it.step(DT), |_| 0.0));
    for (name, runners) in [("A chain of ropes", rigs(1)), ("A tree", rigs(3)), ("A cable", cables)]
    {
        let [a, b, c] = race(runners, 60).map(|[time, _]| time);
        println!("| {name} | {a:.0} | {b:.0} | {c:.0} | {:.1}, {:.1} |", b / a, c / b);
    }
}
