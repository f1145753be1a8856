//! Knots, rods, pulleys, nets and bridges, against statics and mechanics.

use fastrand::Rng;
use huygens::GRAVITY;
use huygens::rope::{Collider, Colliders, Rig, RigPlan, Strand};

use crate::measure::{FRAME, assert_near, distance, frequency, norm};

/// Runs it, and gives the worst stretch.
fn run<const N: usize>(rig: &mut Rig<N, f64>, seconds: f64) -> f64 {
    let frames = 0..(seconds / FRAME).round() as usize;
    frames.map(|_| (rig.step(FRAME).result().unwrap(), rig.stretch()).1).fold(0.0, f64::max)
}

fn energy<const N: usize>(rig: &Rig<N, f64>) -> f64 {
    rig.kinetic_energy() + rig.potential_energy()
}

/// A 3 m net of 10×10 knots, and a ball 2 m above it.
pub fn net(mass: f64) -> (Rig<3, f64>, usize) {
    let mut plan = RigPlan::new();
    let corners = [[-1.5, 0.0, -1.5], [1.5, 0.0, -1.5], [-1.5, 0.0, 1.5], [1.5, 0.0, 1.5]];
    plan.net(corners, [10, 10], 0.05, 2.0).unwrap();
    let ball = plan.ball([0.1, 2.0, 0.2], 0.4, mass).unwrap();
    let mut rig = plan.build().unwrap();
    rig.settle();
    (rig, ball)
}

/// A mass on a hanging pulley. Its rope goes up to a beam, and over a fixed pulley to a second mass.
fn tackle(load: f64, effort: f64) -> (Rig<2, f64>, [usize; 2]) {
    let mut plan = RigPlan::new();
    let (beam, fixed) = (plan.anchor([0.0, 9.0]).unwrap(), plan.pulley([0.0, 9.0], 0.0).unwrap());
    let (block, hand) =
        (plan.pulley([0.0, 3.0], load).unwrap(), plan.knot([0.0, 5.0], effort).unwrap());
    plan.pin(fixed).unwrap();
    plan.add(Strand::rope(beam, hand).over([block, fixed])).unwrap();
    (plan.build().unwrap(), [block, hand])
}

#[test]
fn a_knot_of_three_shares_its_load_by_the_angles() {
    let mut plan = RigPlan::<2, f64>::new();
    let (knot, weight) = (plan.knot([0.0; 2], 0.0).unwrap(), plan.knot([0.0, -1.0], 10.0).unwrap());
    for angle in [150_f64.to_radians(), 60_f64.to_radians()] {
        let anchor = plan.anchor([angle.cos(), angle.sin()]).unwrap();
        plan.add(Strand::rope(anchor, knot).with_mass(0.0)).unwrap();
    }
    plan.add(Strand::rope(knot, weight).with_mass(0.0)).unwrap();
    let mut rig = plan.build().unwrap();
    assert!(run(&mut rig, 2.0) < 1e-4);
    for (strand, tension) in [49.05, 84.96, 98.1].into_iter().enumerate() {
        rig.links_of(strand)
            .unwrap()
            .for_each(|it| assert_near(rig.tension(it).unwrap(), tension, 0.01));
    }
    assert!(rig.is_asleep());
    rig.cut(3);
    run(&mut rig, 0.3);
    assert!(rig.position(knot).unwrap()[0] > 0.01 && !rig.is_whole());
}

#[test]
fn a_tackle_halves_the_force_and_the_distance() {
    let (mut rig, [block, hand]) = tackle(100.0, 0.0);
    for frame in 1..=120 {
        rig.pin(hand, [0.0, 5.0 - f64::from(frame) / 60.0]);
        assert!(run(&mut rig, FRAME) < 1e-4);
    }
    assert_near(rig.position(block).unwrap()[1], 4.0, 1e-3);
    assert_near(rig.force_on(hand).unwrap()[1], 490.5, 0.05);
    rig.reel(0, rig.length(0).unwrap() - 1.0, 1.0);
    run(&mut rig, 2.0);
    assert_near(rig.position(block).unwrap()[1], 4.5, 1e-3);
    rig.cut(1);
    run(&mut rig, 0.5);
    assert_near(rig.velocity(block).unwrap()[1], -0.5 * GRAVITY, 1e-3);
}

#[test]
fn an_unbalanced_tackle_accelerates_as_newton_says_until_it_jams() {
    let (mut rig, [block, hand]) = tackle(100.0, 80.0);
    run(&mut rig, 1.0);
    let rise = GRAVITY * (160.0 - 100.0) / (100.0 + 320.0);
    assert_near(rig.velocity(block).unwrap()[1], rise, 1e-3);
    assert_near(rig.velocity(hand).unwrap()[1], -2.0 * rise, 2e-3);
    assert!(run(&mut rig, 6.0) < 1e-3);
    assert_near(rig.position(block).unwrap()[1], 8.9, 1e-3);
}

#[test]
fn a_rod_swings_as_a_rod_and_not_as_a_point() {
    let mut plan = RigPlan::<3, f64>::new();
    let (top, tip) = (plan.anchor([0.0; 3]).unwrap(), plan.knot([0.02, -1.0, 0.0], 0.0).unwrap());
    plan.add(Strand::rod(top, tip).with_length(1.0)).unwrap();
    let mut rig = plan.build().unwrap();
    let swings: Vec<f64> =
        (0..480).map(|_| (rig.step(FRAME), rig.position(tip).unwrap()[0]).1).collect();
    assert_near(1.0 / frequency(&swings, FRAME), 1.6379, 1e-3);
}

#[test]
fn a_truss_is_fitted_to_its_lengths_and_its_strut_pushes() {
    let mut plan = RigPlan::<2, f64>::new();
    let (top, foot) = (plan.anchor([0.0, 3.0]).unwrap(), plan.anchor([0.0; 2]).unwrap());
    let tip = plan.knot([1.0, 1.0], 30.0).unwrap();
    plan.add(Strand::rod(foot, tip).with_length(4.0).with_mass(0.0)).unwrap();
    plan.add(Strand::rope(top, tip).with_length(5.0).with_mass(0.0)).unwrap();
    let mut rig = plan.build().unwrap();
    rig.settle();
    assert!(distance(rig.position(tip).unwrap(), [4.0, 0.0]) < 1e-3);
    run(&mut rig, 1.0);
    assert_near(rig.tension(0).unwrap(), -40.0 * GRAVITY, 0.1);
    assert_near(rig.tension(1).unwrap(), 50.0 * GRAVITY, 0.1);
}

#[test]
fn a_plank_bridge_carries_a_walker() {
    let mut plan = RigPlan::<3, f64>::new();
    let corners = [[0.0, 0.0, -0.5], [0.0, 0.0, 0.5], [8.0, 0.0, -0.5], [8.0, 0.0, 0.5]];
    let planks = plan.bridge(corners, 19, 0.03, 38.0).unwrap();
    let mut bridge = plan.build().unwrap();
    bridge.set_damping(1.0).unwrap();
    let walker = bridge.add_load(80.0, planks).unwrap();
    bridge.settle();
    for frame in 1..=900 {
        bridge.move_load(walker, f64::from(frame.min(180) + frame.max(720) - 720) / 20.0);
        assert!(run(&mut bridge, FRAME) < 1e-3, "{frame}: {}", bridge.stretch());
        if frame == 720 {
            let borne: f64 = [0, 1, 40, 41].map(|it| -bridge.force_on(it).unwrap()[1]).iter().sum();
            assert_near(borne, 118.0 * GRAVITY, 3.0);
            assert_near(bridge.load_position(walker).unwrap()[0], 4.0, 0.01);
        }
    }
    assert!(bridge.load_position(walker).unwrap()[0] > 7.5);
    bridge.cut(30);
    assert!(run(&mut bridge, 3.0) < 1e-3);
}

#[test]
fn a_net_catches_a_ball() {
    for mass in [0.5, 5.0, 80.0] {
        let (mut net, ball) = net(mass);
        assert_eq!(net.position(ball).unwrap(), [0.1, 2.0, 0.2]);
        net.set_damping(0.5).unwrap();
        let first = energy(&net);
        for _ in 0..600 {
            assert!(run(&mut net, FRAME) < 1e-3, "{mass}: {}", net.stretch());
            assert!(energy(&net) < first + 1e-3);
        }
        let borne: f64 = [0, 9, 90, 99].map(|it| -net.force_on(it).unwrap()[1]).iter().sum();
        assert_near(borne / ((mass + 2.0) * GRAVITY), 1.0, 0.03);
        assert!(norm(net.velocity(ball).unwrap()) < 0.2);
    }
}

#[test]
fn a_fine_net_settles_in_few_sweeps() {
    let mut plan = RigPlan::<3, f64>::new();
    plan.net([[0.0; 3], [3.0, 0.0, 0.0], [0.0, 0.0, 3.0], [3.0, 0.0, 3.0]], [28, 28], 0.05, 2.0)
        .unwrap();
    let mut net = plan.build().unwrap();
    net.settle();
    assert!(net.sweeps() < 800, "{}", net.sweeps());
    assert!(run(&mut net, 0.2) < 1e-3 && net.kinetic_energy() < 1e-4, "{}", net.kinetic_energy());
}

#[test]
fn a_rig_and_its_ball_rest_on_a_level() {
    let ((mut net, ball), mut level) = (net(5.0), Colliders::new());
    level.add(Collider::plane([0.0, -1.5, 0.0], [0.0, 1.0, 0.0]).unwrap()).unwrap();
    [0, 9, 90, 99].into_iter().for_each(|corner| _ = net.release(corner));
    (0..240).for_each(|_| _ = net.step_in(FRAME, &mut level));
    assert!(net.positions().all(|point| point[1] > -1.501));
    assert_near(net.position(ball).unwrap()[1], -1.1, 0.01);
}

#[test]
fn a_rig_is_the_same_at_any_frame_rate_and_after_a_rollback() {
    let (net, _) = net(5.0);
    let [mut slow, mut quick, mut restored] = [(); 3].map(|()| net.clone());
    (0..30).for_each(|_| _ = slow.step(1.0 / 30.0));
    (0..144).for_each(|_| _ = quick.step(1.0 / 144.0));
    assert!(slow.positions().eq(quick.positions()));
    restored.restore(&slow.save()).unwrap();
    run(&mut slow, 0.5);
    run(&mut restored, 0.5);
    assert_eq!(slow.save(), restored.save());
}

#[test]
fn a_moving_pin_opens_no_gap() {
    let (mut net, _) = net(1.0);
    let corners = [0, 9, 90, 99].map(|corner| (corner, net.point(corner).unwrap()));
    for frame in 1..=100 {
        let t = f64::from(frame) / 70.0;
        corners.iter().for_each(|&(corner, [x, y, z])| _ = net.pin(corner, [x + t * t, y, z]));
        net.step(1.0 / 70.0);
        for (link, [a, b]) in (0..net.links()).map(|link| (link, net.ends(link).unwrap())) {
            assert!(
                distance(net.point(a).unwrap(), net.point(b).unwrap())
                    < 1.002 * net.length(link).unwrap()
            );
        }
    }
}

#[test]
fn no_random_rig_gains_energy_or_stretches() {
    let (mut worst, mut most) = (0.0_f64, 0.0_f64);
    for seed in 0..150 {
        let (mut rng, mut plan) = (Rng::with_seed(seed), RigPlan::<3, f64>::new());
        let count = rng.usize(3..12);
        for knot in 0..count {
            let at = [(); 3].map(|()| 4.0 * rng.f64());
            plan.knot(at, 10_f64.powf(3.0 * rng.f64() - 1.5)).unwrap();
            if knot == 0 || rng.f64() < 0.15 {
                plan.pin(knot).unwrap();
            }
            for _ in 0..rng.usize(1..=2).min(knot) {
                let other = rng.usize(..knot);
                let rope = Strand::rope(other, knot).with_links(rng.usize(1..8));
                plan.add(if rng.f64() < 0.3 { Strand::rod(other, knot) } else { rope }).unwrap();
            }
        }
        let mut rig = plan.build().unwrap();
        let (first, scale) = (energy(&rig), rig.potential_energy());
        for frame in 0..240 {
            if frame == 150 {
                rig.cut(rng.usize(..rig.links()));
            }
            worst = worst.max(run(&mut rig, FRAME));
            most = most.max((energy(&rig) - first) / scale);
        }
    }
    assert!(worst < 1e-3 && most < 1e-3, "{worst} {most}");
}

#[test]
fn a_rig_that_cannot_hold_is_refused() {
    let triangle = |lengths: [f64; 3]| {
        let mut plan = RigPlan::<3, f64>::new();
        (0..3).for_each(|it| _ = plan.knot([f64::from(it), 0.0, 0.0], 1.0));
        (0..3).for_each(|it| _ = plan.add(Strand::rod(it, (it + 1) % 3).with_length(lengths[it])));
        plan
    };
    assert!(triangle([3.0, 4.0, 5.0]).build().unwrap().stretch() < 1e-4);
    for lengths in [[1.0, 1.0, 3.0], [1.0, 1.0, 2.001]] {
        assert!(triangle(lengths).build().unwrap_err().advice().contains("loop of rods"));
    }
    let mut plan = triangle([1.0; 3]);
    let idle = plan.pulley([0.0; 3], 1.0).unwrap();
    assert_eq!(plan.build().unwrap_err().to_string(), "a pulley has no rope: run one over it");
    assert_eq!(plan.add(Strand::rope(0, idle).over([1])).unwrap_err().name(), "pulleys");
    assert_eq!(plan.add(Strand::rod(0, 1).over([idle])).unwrap_err().name(), "rod");
    assert_eq!(plan.add(Strand::rope(0, 9)).unwrap_err().name(), "knot");

    let mut plan = RigPlan::<2>::new();
    let [a, b] = [0.0, 3.0].map(|x| plan.anchor([x, 0.0]).unwrap());
    assert!(plan.build().is_err());
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    assert!(plan.net(corners, [1000, 1000], 0.0, 1.0).unwrap_err().advice().contains("8,192"));
    plan.add(Strand::rope(a, b).with_length(2.9)).unwrap();
    assert_eq!(plan.build().unwrap_err().name(), "the lengths");
}
