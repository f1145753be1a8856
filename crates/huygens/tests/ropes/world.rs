//! Ropes that touch each other and themselves.

use std::f64::consts::TAU;

use fastrand::Rng;
use huygens::GRAVITY;
use huygens::rope::{Collider, RigPlan, Rope, World};

use crate::level::level_of;
use crate::measure::{FRAME, assert_near, distance, norm};

fn thick(mut rope: Rope<3, f64>, radius: f64) -> Rope<3, f64> {
    rope.set_radius(radius).unwrap();
    rope
}

fn run(world: &mut World<3, f64>, seconds: f64) {
    (0..(seconds / FRAME).round() as usize).for_each(|_| world.step(FRAME).result().unwrap());
}

fn with_floor() -> World<3, f64> {
    World::with_colliders(level_of(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]).unwrap(), 0.5))
}

/// The least distance between samples of a rope that are more than `apart` links from each other.
fn closest(rope: &Rope<3, f64>, apart: usize) -> f64 {
    let points: Vec<_> = rope.positions().collect();
    let samples: Vec<[f64; 3]> = points
        .windows(2)
        .flat_map(|it| {
            (0..4)
                .map(|k| [0, 1, 2].map(|i| it[0][i] + 0.25 * f64::from(k) * (it[1][i] - it[0][i])))
        })
        .collect();
    let pairs =
        (0..samples.len()).flat_map(|a| (a + 4 * apart..samples.len()).map(move |b| (a, b)));
    pairs.map(|(a, b)| distance(samples[a], samples[b])).fold(f64::MAX, f64::min)
}

/// A loose overhand knot: a trefoil that is opened at one lobe, with its ends led out along x.
pub fn overhand(links: usize) -> Rope<3, f64> {
    let turn = |t: f64| {
        [t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos(), -(3.0 * t).sin()]
            .map(|it| 0.04 * it)
    };
    let knot: Vec<_> =
        (0..=200).map(|k| turn(0.5 * TAU + 0.35 + (TAU - 0.7) * f64::from(k) / 200.0)).collect();
    let lead = |[x, y, z]: [f64; 3]| [[x, y - 0.06, z], [0.4_f64.copysign(x), y - 0.06, z]];
    let path = lead(knot[0]).into_iter().rev().chain(knot.iter().copied()).chain(lead(knot[200]));
    let mut rope = thick(Rope::along(path, links).unwrap(), 0.01);
    rope.set_rope_mass(0.2).unwrap();
    rope
}

#[test]
fn a_rope_that_is_dropped_across_another_rests_there() {
    for seed in 0..20 {
        let (mut rng, mut world) = (Rng::with_seed(seed), World::new());
        let (links, radius, height) =
            (rng.usize(10..40), 0.005 + 0.02 * rng.f64(), 0.1 + 4.0 * rng.f64());
        let mut line =
            thick(Rope::bridge([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 2.02, links).unwrap(), radius);
        let x = 0.2 * rng.f64();
        let mut thrown = thick(
            Rope::new([x, height, -1.0], [x, height, 1.0], rng.usize(10..40)).unwrap(),
            radius,
        );
        thrown.release(0);
        [&mut line, &mut thrown].into_iter().for_each(|it| it.set_damping(1.0).unwrap());
        let [line, thrown] = [line, thrown].map(|it| world.add(it));
        run(&mut world, 20.0);
        assert!(
            world[thrown].points().any(|it| it[1] > -0.2) && world[thrown].is_asleep(),
            "seed {seed}"
        );
        let borne: f64 = [0, links].map(|pin| -world[line].force_on(pin).unwrap()[1]).iter().sum();
        assert_near(borne, 2.0 * GRAVITY, 0.05);
    }
}

#[test]
fn ropes_in_groups_that_do_not_meet_pass_through() {
    let mut world = World::new();
    let mut line = thick(Rope::bridge([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 2.02, 20).unwrap(), 0.02);
    let mut thrown = thick(Rope::new([0.0, 0.5, -1.0], [0.0, 0.5, 1.0], 20).unwrap(), 0.02);
    line.set_groups(1, 1);
    thrown.set_groups(2, u32::MAX);
    thrown.release(0);
    let [_, thrown] = [line, thrown].map(|it| world.add(it));
    run(&mut world, 1.0);
    assert_near(world[thrown].position(10).unwrap()[1], 0.5 - 0.5 * GRAVITY, 1e-9);
}

#[test]
fn a_coil_piles_up_and_sleeps() {
    for (links, bend_stiffness) in [(120, 0.0), (200, 0.0), (120, 0.002)] {
        let turns = (0..=600).map(|k| 6.0 * TAU * f64::from(k) / 600.0);
        let path = turns.map(|it| [0.16 * it.cos(), 0.05 + 0.06 * it / TAU, 0.16 * it.sin()]);
        let (mut rope, mut world) = (thick(Rope::along(path, links).unwrap(), 0.02), with_floor());
        rope.release(0);
        rope.set_bend_stiffness(bend_stiffness).unwrap();
        // With no air, an end that dangles from the pile would swing on.
        rope.set_damping(0.2).unwrap();
        let rope = world.add(rope);
        run(&mut world, 30.0);
        let (rope, top) = (&world[rope], world[rope].points().fold(0.0, |top, it| it[1].max(top)));
        assert!(
            top > 0.055 && closest(rope, 4) > 0.039 && rope.is_asleep(),
            "{links}: {top} {} {}",
            closest(rope, 4),
            rope.kinetic_energy()
        );
    }
}

#[test]
fn a_thick_rope_that_is_dropped_on_end_buckles_with_no_great_tension() {
    for (links, radius, lean) in [(60, 0.015, 0.089), (60, 0.015, 0.102), (100, 0.01, 0.05)] {
        let mut world = World::<3, f64>::new();
        world.colliders().add(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]).unwrap()).unwrap();
        let mut rope = Rope::new([0.0, 3.1, 0.0], [lean, 0.1, 0.02], links).unwrap();
        rope.set_radius(radius).unwrap();
        rope.set_breaking_tension(Some(500.0)).unwrap();
        rope.release(0);
        let rope = world.add(rope);
        run(&mut world, 1.5);
        let points: Vec<_> = world[rope].positions().collect();
        assert!(world[rope].is_whole() && world[rope].energy() < 0.5 * GRAVITY * 1.6);
        assert!(points.windows(2).all(|it| distance(it[0], it[1]) > radius));
    }
}

#[test]
fn a_thick_rope_that_a_pin_pushes_into_a_wall_yields() {
    for (links, skew) in [(20, 0.01), (40, 0.01), (60, 0.01), (30, 0.1)] {
        let mut world = World::<3, f64>::new();
        world.colliders().add(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]).unwrap()).unwrap();
        world.colliders().add(Collider::cuboid([3.1, 0.0, 0.0], [1.0, 1.0, 3.0]).unwrap()).unwrap();
        let rope =
            world.add(thick(Rope::new([0.0, 0.03, 0.0], [2.0, 0.03, skew], links).unwrap(), 0.03));
        for frame in 1..=150 {
            world[rope].pin(0, [0.5 * f64::from(frame) * FRAME, 0.03, 0.0]);
            world.step(FRAME);
            assert!(
                world[rope].kinetic_energy() < 2.0 && world[rope].stretch() < 1e-3,
                "{links} links"
            );
        }
    }
}

#[test]
fn an_overhand_knot_holds_a_hundred_newtons() {
    for links in [60, 90, 140] {
        let (mut rope, mut world) = (overhand(links), World::new());
        rope.set_gravity([0.0; 3]).unwrap();
        rope.set_damping(2.0).unwrap();
        let ([x, y, z], start) = (rope.end(), rope.position(0).unwrap());
        let rope = world.add(rope);
        for frame in 1..=360 {
            world[rope].drag_with(
                links,
                [x + (0.5 * f64::from(frame) * FRAME).copysign(x), y, z],
                100.0,
            );
            world.step(FRAME);
            assert!(world[rope].stretch() < 2e-3, "{links} links, frame {frame}");
        }
        // A tight overhand knot takes up about ten diameters of rope.
        let rope = &world[rope];
        let taken = (rope.length() - distance(rope.end(), start)) / 0.02;
        assert!(
            (8.0..14.0).contains(&taken) && closest(rope, 5) > 0.019,
            "{links}: {taken} {}",
            closest(rope, 5)
        );
        assert_near(rope.tension(0).unwrap(), 100.0, 3.0);
        assert!((0..=links).all(|point| norm(rope.velocity(point).unwrap()) < 0.02));
    }
}

#[test]
fn two_ropes_on_one_hook_are_not_thrown_apart() {
    let mut world = World::new();
    let ropes = [0.0, 0.3]
        .map(|x| world.add(thick(Rope::new([0.0; 3], [x, -2.0, 0.0], 30).unwrap(), 0.02)));
    for _ in 0..300 {
        world.step(FRAME);
        assert!(ropes.iter().map(|&it| world[it].kinetic_energy()).sum::<f64>() < 0.2);
    }
}

#[test]
fn a_net_of_long_cords_catches_a_ball() {
    for (span, knots, at) in [(5.0, 10, 0.0), (3.0, 6, 0.0), (3.0, 6, 0.25), (5.0, 10, 0.2)] {
        let (mut plan, half) = (RigPlan::<3, f64>::new(), 0.5 * span);
        let corners =
            [[-half, 0.0, -half], [half, 0.0, -half], [-half, 0.0, half], [half, 0.0, half]];
        plan.net(corners, [knots; 2], 0.05, 2.0).unwrap();
        let ball = plan.ball([at, 2.0, 0.5 * at], 0.4, 5.0).unwrap();
        let mut net = plan.build().unwrap();
        net.set_damping(0.5).unwrap();
        net.settle();
        (0..300).for_each(|_| _ = net.step(FRAME));
        assert!(net.position(ball).unwrap()[1] > -0.5 * span, "{span} m, {knots} knots");
    }
}

#[test]
fn a_world_replays_to_the_bit_and_gives_its_ropes_back() {
    let mut world = with_floor();
    let ropes = [0.0, 0.1].map(|y| {
        let mut rope = thick(Rope::new([-0.5, 0.1 + y, -y], [0.5, 0.3 + y, y], 20).unwrap(), 0.02);
        rope.release(0);
        world.add(rope)
    });
    run(&mut world, 0.3);
    let saved = world.save();
    run(&mut world, 0.5);
    let end = world.save();
    world.restore(&saved).unwrap();
    run(&mut world, 0.5);
    assert!(world.save() == end && world.restore(&saved[1..]).is_err());
    assert!(
        world.remove(ropes[0]).is_some()
            && world.remove(ropes[0]).is_none()
            && world.get(ropes[1]).is_some()
    );

    world[ropes[1]].add_body(1.0, [1.0; 3]).unwrap();
    assert!(world.step(FRAME).result().unwrap_err().advice().contains("tie it"));
}
