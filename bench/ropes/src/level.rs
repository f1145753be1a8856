//! A rope that is drawn to and fro over a box or a mesh, beside rapier; and many ropes at once.

use std::time::Instant;

use huygens::Rope;
use huygens::rope::{Collider, Colliders, Shape};
use rapier3d::prelude as rapier;

use crate::scene::FRAME;
use crate::table;

const LINKS: usize = 40;
const RADIUS: f32 = 0.02;
const FRAMES: usize = 600;
/// The rope's own mass, and that on its end.
const MASSES: [f32; 2] = [0.4, 1.0];

/// Vertices and triangles.
type Mesh = (Vec<[f32; 3]>, Vec<[u32; 3]>);

/// A lumpy rock of 10,000 triangles, about 0.4 m in radius.
fn rock() -> Mesh {
    let (rows, columns) = (51, 100);
    let vertex = |index: u32| {
        let down = std::f32::consts::PI * (index / columns) as f32 / rows as f32;
        let round = std::f32::consts::TAU * (index % columns) as f32 / columns as f32;
        let [x, y, z] = [down.sin() * round.cos(), down.sin() * round.sin(), down.cos()];
        [x, y, z].map(|it| it * (0.4 + 0.02 * (7.0 * x).sin() * (5.0 * y).cos() + 0.1 * z * z))
    };
    let next = |index: u32| index - index % columns + (index + 1) % columns;
    let upper = (columns..rows * columns).map(|a| [a, a + columns, next(a)]);
    let lower = (0..(rows - 1) * columns).map(|a| [next(a), a + columns, next(a) + columns]);
    ((0..(rows + 1) * columns).map(vertex).collect(), upper.chain(lower).collect())
}

/// The rope starts level, just above the solid.
fn start(point: usize) -> [f32; 3] {
    [-0.8 + 2.0 * point as f32 / LINKS as f32, 0.5, 0.0]
}

fn pin(frame: usize) -> [f32; 3] {
    let pulled = 0.15 * (1.0 - (2.0 * frame as f32 * FRAME as f32).cos());
    [-0.8 - pulled, 0.5 - pulled, 0.0]
}

/// Microseconds a frame, each the least of three runs, and the worst stretch.
fn measure<F: FnMut(usize) -> Vec<[f32; 3]>>(make: impl Fn() -> F) -> (f64, f64) {
    let (mut times, mut stretch) = ([f64::MAX; FRAMES], 0.0_f64);
    for _ in 0..3 {
        let mut step = make();
        for (frame, time) in times.iter_mut().enumerate() {
            let clock = Instant::now();
            let points = step(frame);
            *time = time.min(clock.elapsed().as_secs_f64() * 1e6);
            let length = |pair: &[[f32; 3]]| {
                (0..3).map(|it| (pair[1][it] - pair[0][it]).powi(2)).sum::<f32>().sqrt()
            };
            let whole: f32 = points.windows(2).map(length).sum();
            stretch = stretch.max(f64::from(whole) / 2.0 - 1.0);
        }
    }
    (times.iter().sum::<f64>() / FRAMES as f64, stretch)
}

fn ours(solid: Option<Shape<3>>, distant: u16) -> (f64, f64) {
    measure(|| {
        let mut level = Colliders::new();
        solid.iter().for_each(|it| _ = level.add(it.clone()));
        for index in 0..distant {
            let at =
                [index % 10, index / 10 % 10, index / 100].map(|it| 8.0 * f32::from(it) - 36.0);
            level.add(Collider::cuboid(at, [1.0; 3]).unwrap()).unwrap();
        }
        let mut rope = Rope::<3>::new(start(0), start(LINKS), LINKS).unwrap();
        rope.set_rope_mass(MASSES[0]).unwrap();
        rope.set_end_mass(MASSES[1]).unwrap();
        rope.set_radius(RADIUS).unwrap();
        move |frame| {
            rope.pin(0, pin(frame));
            rope.step_in(FRAME as f32, &mut level);
            rope.positions().collect()
        }
    })
}

/// As in open air, with a ball on each point. A tether would pass through the solid, so it has none.
fn theirs(solid: &rapier::ColliderBuilder) -> (f64, f64) {
    use rapier::*;
    measure(|| {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = FRAME as f32;
        world.integration_parameters.num_solver_iterations = 20;
        world.insert(RigidBodyBuilder::fixed(), solid.clone());
        let mut bodies = vec![world.insert_body(
            RigidBodyBuilder::kinematic_position_based().translation(start(0).into()),
        )];
        for point in 1..=LINKS {
            let mass = MASSES[0] / LINKS as f32 + if point == LINKS { MASSES[1] } else { 0.0 };
            let body =
                RigidBodyBuilder::dynamic().translation(start(point).into()).lock_rotations();
            let ball = ColliderBuilder::ball(RADIUS).mass(mass);
            let groups = InteractionGroups::all()
                .with_memberships(Group::GROUP_1)
                .with_filter(Group::GROUP_2);
            bodies.push(world.insert(body, ball.collision_groups(groups)).0);
            world.insert_impulse_joint(
                bodies[point - 1],
                bodies[point],
                RopeJointBuilder::new(2.0 / LINKS as f32),
            );
        }
        move |frame| {
            world.bodies[bodies[0]].set_next_kinematic_translation(pin(frame).into());
            world.step();
            bodies.iter().map(|&body| world.bodies[body].translation().to_array()).collect()
        }
    })
}

/// Microseconds a frame for 200 ropes of 20 links.
fn crowd(angle: f32) -> f64 {
    let mut ropes =
        vec![Rope::<3>::new([0.0; 3], [angle.sin(), -angle.cos(), 0.0], 20).unwrap(); 200];
    let mut frame = || {
        let clock = Instant::now();
        ropes.iter_mut().for_each(|rope| _ = rope.step(FRAME as f32));
        clock.elapsed().as_secs_f64() * 1e6
    };
    let mut times: Vec<f64> = (0..300).map(|_| frame()).skip(100).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn report() {
    let (vertices, triangles) = rock();
    let cube = Shape::from(Collider::cuboid([0.0; 3], [0.4; 3]).unwrap());
    let mesh = Shape::mesh(vertices.clone(), triangles.as_flattened()).unwrap();
    let their_mesh =
        rapier::ColliderBuilder::trimesh(vertices.into_iter().map(Into::into).collect(), triangles)
            .unwrap();
    table("In a level", "Over | Our µs | Stretch % | rapier3d's µs | Stretch % | Speed");
    for (name, own, other) in [
        ("a box", cube.clone(), rapier::ColliderBuilder::cuboid(0.4, 0.4, 0.4)),
        ("10,000 triangles", mesh, their_mesh),
    ] {
        let (a, b) = (ours(Some(own), 0), theirs(&other));
        println!(
            "| {name} | {:.1} | {:.3} | {:.0} | {:.1} | {:.1}× |",
            a.0,
            100.0 * a.1,
            b.0,
            100.0 * b.1,
            b.0 / a.0
        );
    }
    let [air, draped] =
        [None, Some(cube)].map(|it| 100.0 * (ours(it.clone(), 1000).0 / ours(it, 0).0 - 1.0));
    println!(
        "\nA thousand distant colliders add {air:.0} % in open air, and {draped:.0} % over the box."
    );
    println!(
        "200 ropes of 20 links take {:.0} µs a frame awake, and {:.0} asleep.",
        crowd(1.0),
        crowd(0.0)
    );
}
