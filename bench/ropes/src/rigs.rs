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

/// Microseconds a frame, each the least of three runs, and the worst stretch of any cord.
fn measure<S>(
    make: impl Fn() -> S,
    step: impl Fn(&mut S, usize),
    stretch: impl Fn(&S) -> f32,
) -> [f64; 2] {
    let (mut times, mut worst) = ([f64::MAX; FRAMES], 0.0_f32);
    for _ in 0..3 {
        let mut state = make();
        for (frame, time) in times.iter_mut().enumerate() {
            let clock = Instant::now();
            step(&mut state, frame);
            *time = time.min(clock.elapsed().as_secs_f64() * 1e6);
            worst = worst.max(stretch(&state));
        }
    }
    [times.iter().sum::<f64>() / FRAMES as f64, worst.into()]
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

pub fn report() {
    let (net, bridge) = (net(), bridge());
    let ours = [
        measure(|| net.clone(), |rig, _| _ = rig.step(DT), Rig::stretch),
        measure(
            || bridge.clone(),
            |rig, frame| _ = (rig.move_load(0, walked(frame)), rig.step(DT)),
            Rig::stretch,
        ),
    ];
    table("Rigs", "Rig | Our µs | Stretch % | rapier3d's iterations | Its µs | Stretch % | Speed");
    for (name, [time, stretch]) in ["Net", "Bridge"].into_iter().zip(ours) {
        for iterations in [4, 20, 100] {
            let [their_time, their_stretch] = match name {
                "Net" => measure(
                    || Twin::new(&net, iterations, knots),
                    |it, _| it.world.step(),
                    Twin::stretch,
                ),
                _ => measure(|| Twin::new(&bridge, iterations, planks), walk, Twin::stretch),
            };
            println!(
                "| {name} | {time:.0} | {:.3} | {iterations} | {their_time:.0} | {:.2} | {:.1}× |",
                100.0 * stretch,
                100.0 * their_stretch,
                their_time / time
            );
        }
    }

    table("Growth", "Of | µs with 40 links | With 400 | With 4,000 | Ratios");
    let rig = |branches| {
        [10, 100, 1000]
            .map(|size| measure(|| tree(size, branches), |it, _| _ = it.step(DT), |_| 0.0)[0])
    };
    let cables =
        [40, 400, 4000].map(|links| measure(|| cable(links), |it, _| _ = it.step(DT), |_| 0.0)[0]);
    for (name, [a, b, c]) in [("A chain of ropes", rig(1)), ("A tree", rig(3)), ("A cable", cables)]
    {
        println!("| {name} | {a:.0} | {b:.0} | {c:.0} | {:.1}, {:.1} |", b / a, c / b);
    }
}
