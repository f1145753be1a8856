//! Ropes in a level: pulleys, boxes, hulls and meshes, against mechanics.

use std::array::from_fn;
use std::f64::consts::PI;

use fastrand::Rng;
use huygens::rope::{Collider, Colliders, Shape};
use huygens::{GRAVITY, Rope};

use crate::measure::{FRAME, norm};

fn run<const N: usize>(rope: &mut Rope<N, f64>, level: &mut Colliders<N>, seconds: f64) {
    for _ in 0..(seconds / FRAME).round() as usize {
        assert!(rope.step_in(FRAME, level).is_ok());
    }
}

pub fn level_of<const N: usize>(shape: impl Into<Shape<N>>, friction: f64) -> Colliders<N> {
    let mut level = Colliders::new();
    level.add(shape.into().with_friction(friction).unwrap()).unwrap();
    level
}

fn fastest<const N: usize>(rope: &Rope<N, f64>) -> f64 {
    (0..=rope.links()).map(|point| norm(rope.velocity(point).unwrap())).fold(0.0, f64::max)
}

/// Two masses on a light rope over a peg at the origin, hanging so far below it.
pub fn atwood(radius: f64, links: usize, masses: [f64; 2], drops: [f64; 2]) -> Rope<2, f64> {
    let arc = (0..=200)
        .map(|k| PI * f64::from(k) / 200.0)
        .map(|it| [-radius * it.cos(), radius * it.sin()]);
    let path = [[-radius, -drops[0]]].into_iter().chain(arc).chain([[radius, -drops[1]]]);
    let mut rope = Rope::along(path, links).unwrap();
    rope.release(0);
    rope.set_rope_mass(0.01).unwrap();
    rope.set_start_mass(masses[0]).unwrap();
    rope.set_end_mass(masses[1]).unwrap();
    rope
}

/// A square of `side` × `side` cells, 4 m across, at these heights.
fn terrain(side: u32, height: impl Fn(f64, f64) -> f64) -> Shape<3> {
    let at = |index: u32| 4.0 * f64::from(index) / f64::from(side) - 2.0;
    let vertices = (0..=side).flat_map(|i| (0..=side).map(move |k| (at(i), at(k))));
    let cells = (0..side).flat_map(|i| (0..side).map(move |k| i * (side + 1) + k));
    let indices: Vec<u32> =
        cells.flat_map(|a| [a, a + 1, a + side + 1, a + 1, a + side + 2, a + side + 1]).collect();
    Shape::mesh(vertices.map(|(x, z)| [x, height(x, z), z]), &indices).unwrap()
}

/// A cube of side 1 about the origin, as a box, a hull and a mesh.
fn cubes() -> [Shape<3>; 3] {
    let corners: [[f64; 3]; 8] = from_fn(|it| from_fn(|axis| (it >> axis & 1) as f64 - 0.5));
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let indices = faces.map(|[a, b, c, d]| [a, b, c, a, c, d]).concat();
    let cloud = corners.into_iter().chain([[0.0; 3], [0.5, 0.1, 0.2], [0.5, 0.5, 0.0]]);
    [
        Collider::cuboid([0.0; 3], [0.5; 3]).unwrap().into(),
        Shape::hull(cloud).unwrap(),
        Shape::mesh(corners, &indices).unwrap(),
    ]
}

/// How far the links go into that cube.
fn depth_in_cube(rope: &Rope<3, f64>) -> f64 {
    let points: Vec<_> = rope.positions().collect();
    let depth = |pair: &[[f64; 3]], share: f64| {
        (0..3)
            .map(|i| 0.5 - (pair[0][i] + share * (pair[1][i] - pair[0][i])).abs())
            .fold(1.0, f64::min)
    };
    points
        .windows(2)
        .flat_map(|pair| (0..=20).map(move |k| depth(pair, f64::from(k) / 20.0)))
        .fold(-1.0, f64::max)
}

#[test]
fn atwoods_machine_has_the_textbooks_acceleration_and_tension() {
    for (radius, links, masses) in [
        (0.2, 60, [3.0, 2.0]),
        (0.2, 100, [3.0, 2.0]),
        (0.2, 200, [3.0, 2.0]),
        (0.15, 160, [7.0, 5.0]),
        (0.5, 40, [80.0, 10.0]),
        (0.1, 80, [3.0, 2.0]),
        (0.2, 40, [3.0, 2.0]),
    ] {
        let mut level = level_of(Collider::sphere([0.0; 2], radius).unwrap(), 0.0);
        let mut rope = atwood(radius, links, masses, [0.5, 3.0]);
        let expected = GRAVITY * (masses[0] - masses[1]) / (masses[0] + masses[1] + 0.01);
        let (frames, mut pull) = (((4.0 / expected).sqrt() / FRAME).round(), 0.0);
        for _ in 0..frames as usize {
            rope.step_in(FRAME, &mut level);
            pull += rope.force_on(0).unwrap()[1] / frames;
        }
        let acceleration = -rope.velocity(0).unwrap()[1] / (frames * FRAME);
        assert!((acceleration / expected - 1.0).abs() < 0.02, "{radius} {links}: {acceleration}");
        assert!(
            (pull / (masses[0] * (GRAVITY - expected)) - 1.0).abs() < 0.02,
            "{radius} {links}: {pull}"
        );
    }
}

#[test]
fn equal_masses_coast_over_a_smooth_peg() {
    for (speed, links) in [(1.0, 100), (0.2, 100), (1.0, 200), (0.2, 200), (1.0, 60)] {
        let mut level = level_of(Collider::sphere([0.0; 2], 0.2).unwrap(), 0.0);
        let mut rope = atwood(0.2, links, [2.0; 2], [0.5, 3.5]);
        rope.set_rope_mass(1e-4).unwrap();
        run(&mut rope, &mut level, 0.25);
        rope.set_velocity(0, [0.0, -speed]);
        rope.set_velocity(links, [0.0, speed]);
        run(&mut rope, &mut level, 3.0);
        let kept = rope.velocity(links).unwrap()[1] / speed;
        assert!((0.98..1.005).contains(&kept), "{speed} {links}: {kept}");
    }
}

pub fn any_level(rng: &mut Rng) -> Colliders<3> {
    let mut level =
        level_of(Collider::plane([0.0, -2.0, 0.0], [0.0, 1.0, 0.0]).unwrap(), 0.3 * rng.f64());
    for _ in 0..rng.usize(1..5) {
        let mut any = |size: f64| from_fn::<_, 3, _>(|_| size * (2.0 * rng.f64() - 1.0));
        let (at, turn, size) = (any(0.4), any(1.0), any(0.15).map(|it| it + 0.16));
        let shape = match (1e6 * at[0].abs()) as u32 % 5 {
            0 => Collider::sphere([0.0; 3], size[0]).unwrap().into(),
            1 => {
                Collider::capsule([-0.3, 0.0, 0.0], [0.3, 0.0, 0.0], 0.5 * size[0]).unwrap().into()
            }
            2 => Collider::cuboid([0.0; 3], size).unwrap().into(),
            3 => Shape::hull([0; 12].map(|_| any(0.25))).unwrap(),
            _ => Shape::mesh([0; 6].map(|_| any(0.25)), &[0, 1, 2, 1, 2, 3, 3, 4, 5]).unwrap(),
        };
        let shape = shape
            .turned([turn[0], turn[1], turn[2], 0.5])
            .unwrap()
            .at([at[0], at[1] - 1.0, 0.3 * at[2]])
            .unwrap();
        level.add(shape.with_friction([0.0, 0.0, 0.6][rng.usize(..3)]).unwrap()).unwrap();
    }
    level
}

#[test]
fn no_level_gives_a_rope_more_energy_than_the_work_done_on_it() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut level = any_level(rng);
        let mut rope =
            Rope::<3, f64>::new([-0.6, 0.0, 0.0], [1.2, 0.1, 0.0], rng.usize(8..60)).unwrap();
        let masses = [0.3, [0.0, 1.0, 30.0][rng.usize(..3)]];
        rope.set_rope_mass(masses[0]).unwrap();
        rope.set_end_mass(masses[1]).unwrap();
        rope.set_radius([0.0, 0.02][rng.usize(..2)]).unwrap();
        let (speed, paddle) = (
            [0.0, 0.0, 0.4][rng.usize(..3)],
            level.add(Collider::sphere([-2.0, -0.7, 0.0], 0.2).unwrap()).unwrap(),
        );
        if seed % 3 == 0 {
            rope.release(0);
        }
        let energy = Rope::energy;
        let (scale, mut work, mut least) =
            ((masses[0] + masses[1]) * GRAVITY * 2.0, 0.0, energy(&rope));
        let (mut rise, mut stretch) = (0.0_f64, 0.0_f64);
        for frame in 1..=240 {
            level.move_to(paddle, [-2.0 + 2.0 * speed * f64::from(frame) * FRAME, -0.7, 0.0]);
            rope.step_in(FRAME, &mut level);
            work -= 2.0 * speed * level.take_impulse::<f64>(paddle).unwrap().linear()[0];
            // While it is stretched, some of its energy is out of sight.
            if rope.stretch() < 1e-4 {
                least = least.min(energy(&rope) - work);
            }
            rise = rise.max((energy(&rope) - work - least) / scale);
            stretch = stretch.max(rope.stretch());
        }
        assert!(rise < 0.005 && stretch < 0.01, "seed {seed}: {rise} {stretch}");
    }
}

#[test]
fn a_rope_is_hauled_over_a_cube_without_cutting_its_corners() {
    for (kind, cube) in cubes().into_iter().enumerate() {
        for (radius, links) in [(0.0, 30), (0.02, 60)] {
            let mut level = level_of(cube.clone(), 0.3);
            let mut rope = Rope::<3, f64>::new([-1.5, 0.7, 0.1], [2.0, 0.7, -0.1], links).unwrap();
            rope.set_radius(radius).unwrap();
            rope.set_end_mass(5.0).unwrap();
            let mut most = 0.0_f64;
            for frame in 0..300 {
                rope.pin(0, [-1.5, 0.7 - (f64::from(frame) * FRAME * 0.5), 0.1]);
                rope.step_in(FRAME, &mut level);
                most = most.max(depth_in_cube(&rope));
                assert!(rope.stretch() < 0.005, "{kind} {links} {frame}: {}", rope.stretch());
            }
            assert!(
                most <= 0.0 && rope.end()[1] > -0.2 && rope.end()[1] < 0.6,
                "{kind} {links}: {most}"
            );
        }
    }
}

#[test]
fn a_rope_slides_over_a_meshs_inner_edges_and_a_floors_seams_unchecked() {
    let mut tiles = Colliders::new();
    for x in -4..=4 {
        tiles
            .add(
                Collider::cuboid([0.5 * f64::from(x), -0.1, 0.0], [0.25, 0.1, 2.0])
                    .unwrap()
                    .with_friction(0.0)
                    .unwrap(),
            )
            .unwrap();
    }
    for mut level in
        [level_of(terrain(40, |_, _| 0.0), 0.0), level_of(terrain(3, |_, _| 0.0), 0.0), tiles]
    {
        for (speed, radius) in [(0.5, 0.01), (5.0, 0.003)] {
            let mut rope =
                Rope::<3, f64>::new([-1.0, radius, 0.3], [-1.9, radius, 0.0], 20).unwrap();
            rope.release(0);
            rope.set_radius(radius).unwrap();
            rope.set_end_mass(10.0).unwrap();
            (0..=20).for_each(|point| _ = rope.set_velocity(point, [speed, 0.0, 0.2 * speed]));
            run(&mut rope, &mut level, 2.5 / speed);
            for point in 0..=20 {
                let ([u, ..], [_, y, _]) =
                    (rope.velocity(point).unwrap(), rope.position(point).unwrap());
                assert!(
                    (u / speed - 1.0).abs() < 1e-4 && (y - radius).abs() < 1e-4,
                    "{} colliders, {speed}: {u} at {y}",
                    level.len()
                );
            }
        }
    }
}

#[test]
fn a_fast_rope_does_not_tunnel_through_a_mesh_or_a_thin_peg() {
    let height = |x: f64, z: f64| 0.2 * (3.0 * x).sin() * (2.0 * z).cos();
    let mut rope = Rope::<3, f64>::new([-1.0, 1.0, 0.0], [1.0, 1.5, 0.3], 40).unwrap();
    rope.release(0);
    (0..=40).for_each(|point| _ = rope.set_velocity(point, [0.0, -60.0, 0.0]));
    run(&mut rope, &mut level_of(terrain(70, height), 0.8), 8.0);
    assert!(rope.positions().all(|[x, y, z]| (-0.002..0.01).contains(&(y - height(x, z)))));
    assert!(rope.is_asleep());

    let mut rope = Rope::<2, f64>::new([-1.0, 2.0], [1.03, 2.0], 20).unwrap();
    rope.release(0);
    rope.set_start_mass(80.0).unwrap();
    rope.set_end_mass(80.0).unwrap();
    run(&mut rope, &mut level_of(Collider::sphere([0.0; 2], 0.001).unwrap(), 0.5), 3.0);
    assert!(rope.positions().all(|[_, y]| y > -2.1));
}

#[test]
fn a_pinched_rope_is_pushed_aside_or_let_through() {
    for (is_pinned, start, heading) in [
        (true, [0.0, -1.5], [0.0, 1.0]),
        (false, [0.0, -1.5], [0.0, 1.0]),
        (true, [-2.0, 0.0], [1.0, 0.0]),
        (false, [2.0, 0.01], [-1.0, 0.0]),
    ] {
        let mut rope = Rope::<3, f64>::new([-1.0, 0.02, 0.0], [1.0, 0.02, 0.0], 20).unwrap();
        rope.set_radius(0.02).unwrap();
        if is_pinned {
            rope.pin(20, [1.0, 0.02, 0.0])
        } else {
            rope.release(0)
        };
        rope.add_collider(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]).unwrap()).unwrap();
        let ball = |t: f64| {
            Collider::sphere(
                [start[0] + 1.5 * t * heading[0], 0.3, start[1] + 1.5 * t * heading[1]],
                0.3,
            )
            .unwrap()
        };
        let number = rope.add_collider(ball(0.0)).unwrap();
        let (mut stretch, mut speed) = (0.0_f64, 0.0_f64);
        for frame in 1..180 {
            rope.move_collider(number, ball(f64::from(frame) * FRAME));
            rope.step(FRAME);
            (stretch, speed) = (stretch.max(rope.stretch()), speed.max(fastest(&rope)));
            assert!(rope.positions().all(|[_, y, _]| y > 0.015));
        }
        assert!(stretch < 0.005 && speed < 3.0, "{start:?}: {stretch} {speed}");
    }
}

#[test]
fn a_rope_heaped_on_a_ball_comes_to_rest() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut level = level_of(Collider::sphere([0.0; 3], 0.2 + 0.6 * rng.f64()).unwrap(), 0.5);
        level.add(Collider::plane([0.0, -0.2, 0.0], [0.0, 1.0, 0.0]).unwrap()).unwrap();
        let mut rope = Rope::<3, f64>::new(
            [0.1 * rng.f64(), 1.0, 0.02],
            [0.2 * rng.f64(), 4.0, 0.1],
            rng.usize(20..80),
        )
        .unwrap();
        rope.set_radius(0.02).unwrap();
        rope.release(0);
        run(&mut rope, &mut level, 20.0);
        assert!(rope.is_asleep(), "seed {seed}: {}", fastest(&rope));
    }
}

#[test]
fn a_shortened_rope_reads_no_stretch_and_throws_nothing() {
    for has_beam in [false, true] {
        let mut level = Colliders::new();
        let mut rope = Rope::<3, f64>::new(
            [0.0; 3],
            [if has_beam { 2.0 } else { 0.0 }, if has_beam { 0.0 } else { -2.0 }, 0.0],
            40,
        )
        .unwrap();
        if has_beam {
            level
                .add(Collider::capsule([0.3, -0.3, -1.0], [0.3, -0.3, 1.0], 0.15).unwrap())
                .unwrap();
        }
        rope.set_end_mass(10.0).unwrap();
        rope.set_damping(3.0).unwrap();
        run(&mut rope, &mut level, 6.0);
        rope.set_length(0.5).unwrap();
        let (mut stretch, mut kinetic) = (0.0_f64, 0.0_f64);
        for _ in 0..300 {
            (stretch, kinetic) = (stretch.max(rope.stretch()), kinetic.max(rope.kinetic_energy()));
            rope.step_in(FRAME, &mut level);
        }
        assert!(
            stretch < 0.002 && kinetic < 2.0 && norm(rope.end()) < 0.501,
            "{stretch} {kinetic}"
        );
    }
}

#[test]
fn a_collider_feels_the_weight_that_it_bears_and_drops_it_when_removed() {
    let mut level = Colliders::new();
    let peg =
        level.add(Collider::sphere([0.0; 2], 0.2).unwrap().with_friction(1.0).unwrap()).unwrap();
    let mut rope = atwood(0.2, 60, [3.0, 2.0], [1.0; 2]);
    rope.set_damping(2.0).unwrap();
    for is_asleep in [false, true] {
        run(&mut rope, &mut level, if is_asleep { 9.0 } else { 0.3 });
        level.take_impulse::<f64>(peg);
        run(&mut rope, &mut level, 0.5);
        let impulse = level.take_impulse::<f64>(peg).unwrap();
        let errors = [
            impulse.linear()[1] / (-0.5 * 5.01 * GRAVITY),
            impulse.angular()[2] / (0.5 * 0.2 * GRAVITY),
        ];
        assert!(
            rope.is_asleep() == is_asleep && errors.iter().all(|it| (it - 1.0).abs() < 0.02),
            "{errors:?}"
        );
    }
    assert!(level.remove(peg).is_ok() && !level.remove(peg).is_ok());
    let other = level.add(Collider::sphere([9.0; 2], 0.2).unwrap()).unwrap();
    assert!(other != peg && !level.move_to(peg, [0.0; 2]).is_ok());
    run(&mut rope, &mut level, 0.5);
    assert!(rope.position(30).unwrap()[1] < -0.5);
}

#[test]
fn a_turning_table_carries_ropes_round_at_any_frame_rate_and_far_colliders_change_no_bit() {
    let ends = [(60, 0), (60, 1000), (144, 0), (30, 0)].map(|(rate, others)| {
        let mut level = Colliders::new();
        let table = level
            .add(
                Collider::cuboid([0.0, -0.1, 0.0], [2.0, 0.1, 2.0])
                    .unwrap()
                    .with_friction(1.0)
                    .unwrap(),
            )
            .unwrap();
        for other in 0..others {
            level
                .add(Collider::sphere([f64::from(other) - 500.0, 5.0, 0.0], 0.4).unwrap())
                .unwrap();
        }
        let mut ropes =
            [0; 2].map(|_| Rope::<3, f64>::new([0.5, 0.01, 0.0], [1.0, 0.01, 0.0], 10).unwrap());
        for frame in 1..=3 * rate {
            let angle = 0.1 * (f64::from(frame) / f64::from(rate)).powi(2);
            level.turn_to(table, [0.0, (0.5 * angle).sin(), 0.0, (0.5 * angle).cos()]);
            for rope in &mut ropes {
                rope.release(0);
                rope.step_in(1.0 / f64::from(rate), &mut level);
            }
        }
        let [x, _, z] = ropes[1].position(10).unwrap();
        assert!(
            ropes[0].end() == ropes[1].end() && (f64::atan2(-z, x) - 0.9).abs() < 0.01,
            "{rate}: {x} {z}"
        );
        [x, z]
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_rope_laid_along_a_path_starts_threaded() {
    let path = [[-0.52, -0.3, 0.0], [-0.52, 0.52, 0.0], [0.52, 0.52, 0.0], [0.52, -0.41, 0.0]];
    for cube in cubes() {
        let mut rope = Rope::<3, f64>::along(path, 17).unwrap();
        assert!(
            (rope.length() - 2.79).abs() < 1e-12 && rope.stretch() < 1e-12 && rope.end() == path[3]
        );
        rope.set_end_mass(80.0).unwrap();
        run(&mut rope, &mut level_of(cube, 0.5), 2.0);
        assert!(
            depth_in_cube(&rope) < 0.0 && (rope.end()[1] + 0.43).abs() < 0.05,
            "{:?}",
            rope.end()
        );
    }
}

#[test]
fn flat_shapes_hold_a_flat_rope() {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 0.0], [-1.0, 0.0]];
    let shapes = [
        Shape::from(Collider::cuboid([0.0, -0.5], [0.5, 1.0]).unwrap()).turned(PI / 2.0),
        Shape::hull(corners),
        Shape::mesh(corners, &[0, 1, 2, 0, 2, 3]),
        Shape::outline([[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]),
    ];
    for shape in shapes {
        let mut rope = Rope::<2, f64>::new([-1.5, 0.3], [1.5, 0.3], 31).unwrap();
        rope.release(0);
        rope.set_radius(0.02).unwrap();
        run(&mut rope, &mut level_of(shape.unwrap(), 0.5), 3.0);
        assert!(
            (rope.position(15).unwrap()[1] - 0.02).abs() < 1e-3 && rope.end()[1] < -0.05,
            "{:?}",
            rope.end()
        );
    }
}

#[test]
fn a_bad_shape_is_refused_by_name() {
    let flat = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let faults = [
        Shape::<3>::hull(flat),
        Shape::hull([[0.0; 3]; 0]),
        Shape::mesh(flat, &[0, 1]),
        Shape::mesh(flat, &[0, 1, 4]),
        Shape::mesh(flat, &[0, 1, 1]),
        Shape::mesh([[f64::NAN; 3]], &[]),
        Collider::cuboid([0.0; 3], [1.0, -1.0, 1.0]).map(Shape::from),
        Shape::mesh(flat, &[0, 1, 2]).and_then(|it| it.turned([0.0; 4])),
    ];
    let names = [
        "points",
        "points",
        "indices",
        "indices",
        "indices",
        "vertices",
        "half_extents",
        "rotation",
    ];
    assert_eq!(faults.map(|it| it.unwrap_err().name()), names);
}
