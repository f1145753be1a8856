//! Grapples in a level, against geometry and conservation laws.

use std::array::from_fn;

use fastrand::Rng;
use huygens::rope::{Collider, Colliders, Shape};
use huygens::{GRAVITY, Grapple};

use crate::measure::{FRAME, distance};

type Hook = Grapple<3, f64>;
type Cuboid = ([f64; 3], [f64; 3]);
const TOWER: Cuboid = ([0.0, 20.0, 0.0], [5.0, 20.0, 5.0]);

fn level_of(cuboids: &[Cuboid]) -> Colliders<3> {
    let mut level = Colliders::new();
    cuboids.iter().for_each(|&(centre, half)| {
        _ = level.add(Collider::cuboid(centre, half).unwrap()).unwrap()
    });
    level
}

fn corners((centre, half): Cuboid) -> [[f64; 3]; 8] {
    from_fn(|it| {
        from_fn(|axis| centre[axis] + half[axis] * if it >> axis & 1 == 1 { 1.0 } else { -1.0 })
    })
}

fn energy<const N: usize>(hook: &Grapple<N, f64>) -> f64 {
    0.5 * distance(hook.velocity(), [0.0; N]).powi(2) + GRAVITY * hook.position()[1]
}

/// How far the line goes into a box.
fn depth(hook: &Hook, (centre, half): Cuboid) -> f64 {
    let points: Vec<_> = hook.points().collect();
    let at = |pair: &[[f64; 3]], share: f64| {
        (0..3)
            .map(|i| half[i] - (pair[0][i] + share * (pair[1][i] - pair[0][i]) - centre[i]).abs())
            .fold(f64::MAX, f64::min)
    };
    points
        .windows(2)
        .flat_map(|pair| (0..=40).map(move |k| at(pair, f64::from(k) / 40.0)))
        .fold(0.0, f64::max)
}

/// The reported swing about the tower, then others like it.
fn tower_swing(seed: u64) -> Hook {
    let mut rng = Rng::with_seed(seed);
    let mut any = |size: f64| if seed == 0 { 0.0 } else { size * (2.0 * rng.f64() - 1.0) };
    Hook::attach(
        [4.0, 41.0, -0.932 + any(3.0)],
        [25.0, 41.0, 0.388 + any(3.0)],
        [-8.31 + any(5.0), 0.0, -10.802 + any(15.0)],
    )
    .unwrap()
}

#[test]
fn a_line_never_passes_through_a_tower_and_gives_no_energy() {
    let indices =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
            .map(|[a, b, c, d]| [a, b, c, a, c, d])
            .concat();
    let mut mesh = Colliders::new();
    mesh.add(Shape::mesh(corners(TOWER), &indices).unwrap()).unwrap();
    let storeys: Vec<_> =
        (0..10).map(|it| ([0.0, 2.0 + 4.0 * f64::from(it), 0.0], [5.0, 2.0, 5.0])).collect();
    for (kind, mut level) in [level_of(&[TOWER]), mesh, level_of(&storeys)].into_iter().enumerate()
    {
        let mut most = 0;
        for seed in 0..60 {
            let mut hook = tower_swing(seed);
            let (start, mut worst) = (energy(&hook), [0.0_f64; 3]);
            for _ in 0..900 {
                hook.step_in(FRAME, &mut level);
                let points: Vec<_> = hook.points().collect();
                let length: f64 = points.windows(2).map(|it| distance(it[0], it[1])).sum();
                let now = [depth(&hook, TOWER), energy(&hook) - start, length - hook.length()];
                (worst, most) =
                    (from_fn(|it| worst[it].max(now[it])), most.max(hook.corners().len()));
            }
            assert!(
                worst[0] < 1e-3 && worst[1] < 0.1 && worst[2] < 0.01,
                "{kind} {seed}: {worst:?}"
            );
        }
        assert!(most > 1);
    }
}

#[test]
fn a_line_that_a_query_wraps_stays_round_its_edges() {
    let at = corners(TOWER);
    let edges: Vec<_> =
        (0..8).flat_map(|a| [1, 2, 4].map(|bit| (a, a | bit))).filter(|(a, b)| a != b).collect();
    for seed in 0..60 {
        let (mut hook, mut worst) = (tower_swing(seed), 0.0_f64);
        for _ in 0..900 {
            hook.step_wrapping(FRAME, |sweep| {
                edges.iter().find_map(|&(a, b)| sweep.catches_edge(at[a], at[b]))
            });
            // The game keeps the body half a metre off the walls.
            let (mut position, mut velocity) = (hook.position(), hook.velocity());
            let axis = if position[0].abs() > position[2].abs() { 0 } else { 2 };
            if position[axis].abs() < 5.5 && position[1] < 40.0 {
                (position[axis], velocity[axis]) = (5.5_f64.copysign(position[axis]), 0.0);
                hook.set_state(position, velocity);
            }
            worst = worst.max(depth(&hook, TOWER));
        }
        assert!(worst < 0.01, "query {seed}: {worst}");
    }
}

#[test]
fn a_line_gains_no_energy_in_a_jumble_of_boxes_and_slips_through_none() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut any = |size: f64| from_fn::<_, 3, _>(|_| size * (2.0 * rng.f64() - 1.0));
        let city: Vec<Cuboid> = (0..12).map(|_| (any(6.0), any(0.9).map(|it| it + 1.0))).collect();
        let (mut level, mut worst) = (level_of(&city), 0.0_f64);
        let mut hook = Hook::attach([0.0, 9.0, 0.0], [16.0, 9.0, 0.0], any(6.0)).unwrap();
        let start = energy(&hook);
        for _ in 0..600 {
            hook.step_in(FRAME, &mut level);
            worst = city.iter().fold(worst, |worst, &it| worst.max(depth(&hook, it)));
        }
        assert!(energy(&hook) < start + 0.1, "seed {seed}");
        assert!(worst < 1e-4, "seed {seed}: {worst}");
    }
}

#[test]
fn a_line_slides_along_an_edge_as_if_unfolded_and_keeps_its_energy() {
    let mut level = level_of(&[([-5.0, -0.05, 0.0], [5.0, 0.05, 50.0])]);
    let mut hook = Hook::attach([-3.0, 0.5, 0.0], [6.0, 0.5, 2.0], [-0.4, 0.0, 1.8]).unwrap();
    let start = energy(&hook);
    for frame in 0..80 {
        hook.step_in(FRAME, &mut level);
        assert!((energy(&hook) - start).abs() < 0.01, "{frame}: {}", energy(&hook) - start);
        if let [_, corner, [x, y, z]] = hook.points().collect::<Vec<_>>()[..] {
            let near = 3_f64.hypot(0.5);
            assert!(distance(corner, [0.0, 0.0, z * near / (near + x.hypot(y))]) < 1e-5);
        }
    }
    assert!(hook.corners().len() > 0);
}

#[test]
fn a_line_wraps_round_shapes_and_regains_its_height() {
    let (mut flat, mut deep) = (Colliders::new(), Colliders::new());
    flat.add(Collider::sphere([-0.1, -1.0], 0.1).unwrap()).unwrap();
    deep.add(Collider::capsule([-0.1, -1.0, -1.0], [-0.1, -1.0, 1.0], 0.1).unwrap()).unwrap();
    let mut plane = Grapple::<2, f64>::attach([0.0; 2], [1.6, -1.2], [0.0; 2]).unwrap();
    let mut space = Hook::attach([0.0; 3], [1.6, -1.2, 0.0], [0.0; 3]).unwrap();
    let mut counts = Vec::new();
    for _ in 0..600 {
        plane.step_in(FRAME, &mut flat);
        space.step_in(FRAME, &mut deep);
        assert!(
            [energy(&plane), energy(&space)].iter().all(|it| (it + 1.2 * GRAVITY).abs() < 0.02),
            "{} {}",
            energy(&plane),
            energy(&space)
        );
        counts.push([plane.corners().len(), space.corners().len()]);
    }
    assert!(counts[400..].contains(&[0, 0]) && counts.contains(&[3, 3]), "{counts:?}");
}

#[test]
fn a_line_wraps_at_a_moving_anchor_and_round_a_moving_collider() {
    for moves_anchor in [true, false] {
        let mut level = Colliders::new();
        let block =
            level.add(Collider::cuboid([2.0, -1.5, 0.0], [0.5, 0.5, 5.0]).unwrap()).unwrap();
        let mut hook = Hook::attach([0.0; 3], [0.0, -10.0, 0.0], [0.0; 3]).unwrap();
        hook.set_damping(3.0).unwrap();
        hook.set_mass(80.0).unwrap();
        let moved = |frame: u32| 4.5 * (f64::from(frame) / 300.0).min(1.0);
        for frame in 0..1800 {
            _ = if moves_anchor {
                hook.move_anchor([moved(frame), 0.0, 0.0])
            } else {
                level.move_to(block, [2.0 - moved(frame), -1.5, 0.0])
            };
            level.take_impulse::<f64>(block);
            hook.step_in(FRAME, &mut level);
        }
        let x = if moves_anchor { 1.5 } else { -3.0 };
        assert!(
            distance(hook.position(), [x, 10_f64.sqrt() - 11.0, 0.0]) < 1e-3,
            "{:?}",
            hook.points().collect::<Vec<_>>()
        );
        let push = level.take_impulse::<f64>(block).unwrap().linear()[0] / FRAME;
        assert!((push / (80.0 * GRAVITY * 3.0 / 10_f64.sqrt()) - 1.0).abs() < 5e-3, "{push}");
        level.remove(block);
        hook.step_in(FRAME, &mut level);
        assert_eq!(hook.corners().len(), 0);
    }
}

#[test]
fn a_hook_in_a_wall_wraps_that_walls_edge() {
    let mut level = level_of(&[TOWER]);
    let mut hook = Hook::attach([3.0, 39.99999, 0.0], [20.0, 45.0, 0.0], [0.0; 3]).unwrap();
    (0..100).for_each(|_| _ = hook.step_in(FRAME, &mut level));
    assert!(distance(hook.corners().next().unwrap(), [5.0, 40.0, 0.0]) < 1e-9);
}

#[test]
fn two_reels_stall_midway_with_both_lines_taut() {
    for (gravity, start) in [(GRAVITY, -8.0), (0.0, -8.0), (GRAVITY, 0.0)] {
        let first = Hook::attach([-10.0, 0.0, 0.0], [0.0, start, 0.0], [0.0; 3]).unwrap();
        let mut hooks = [first, first.attach_another([10.0, 0.0, 0.0]).unwrap()];
        hooks[0].set_gravity([0.0, -gravity, 0.0]).unwrap();
        hooks.iter_mut().for_each(|hook| _ = hook.reel(5.0, 2.0));
        let (mut controlled, mut position, mut velocity) = (hooks, [0.0, start, 0.0], [0.0; 3]);
        for _ in 0..600 {
            Hook::step_together(&mut hooks, FRAME, &mut Colliders::new());
            velocity[1] -= gravity * FRAME;
            velocity = Hook::constrain_together(
                &mut controlled,
                position,
                velocity,
                FRAME,
                &mut Colliders::new(),
            )
            .unwrap();
            position = from_fn(|axis| position[axis] + velocity[axis] * FRAME);
            assert!(distance(hooks[0].velocity(), [0.0; 3]) < 7.0, "{:?}", hooks[0].velocity());
        }
        for hook in hooks.iter().chain(&controlled) {
            let [x, y, _] = hook.position();
            assert!(
                hook.is_taut() && x.abs() < 1e-3 && y.abs() < 1.0 && hook.length() > 9.99,
                "{gravity} {start}: {x} {y} {} {}",
                hook.length(),
                hook.is_taut()
            );
        }
    }
}

#[test]
fn two_hooks_share_a_weight_as_statics_says() {
    let mut first = Hook::attach([-3_f64.sqrt(), 1.0, 0.0], [0.0; 3], [0.0; 3]).unwrap();
    first.set_mass(10.0).unwrap();
    let mut hooks = [first, first.attach_another([1.0, 3_f64.sqrt(), 0.0]).unwrap()];
    (0..60).for_each(|_| _ = Hook::step_together(&mut hooks, FRAME, &mut Colliders::new()));
    assert!(
        distance(hooks.map(|it| it.tension()), [49.05, 84.96]) < 0.01,
        "{:?}",
        hooks.map(|it| it.tension())
    );
}

#[test]
fn a_line_breaks_without_slowing_the_body_and_a_top_speed_holds() {
    let mut hook = Hook::attach([0.0; 3], [3.0, 0.0, 0.0], [20.0, 0.0, 0.0]).unwrap();
    hook.set_mass(80.0).unwrap();
    hook.set_breaking_tension(Some(10.0)).unwrap();
    hook.step(0.2);
    assert!(hook.is_broken() && (hook.velocity()[0] - 20.0).abs() < 1e-3);
    hook.set_top_speed(Some(25.0)).unwrap();
    (0..600).for_each(|_| _ = hook.step(FRAME));
    assert!((distance(hook.velocity(), [0.0; 3]) - 25.0).abs() < 1e-9);
}
