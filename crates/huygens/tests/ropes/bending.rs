//! Cables, against the cantilever and the elastica.

use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use huygens::rope::{Collider, Rope};
use huygens::{FixedClock, GRAVITY};

use crate::measure::{FRAME, assert_near, distance};

/// 1 m and 0.1 kg, clamped level.
fn cantilever<const N: usize>(stiffness: f64, links: usize) -> Rope<N, f64> {
    let along: [f64; N] = std::array::from_fn(|axis| if axis == 0 { 1.0 } else { 0.0 });
    let mut cable = Rope::new([0.0; N], along, links).unwrap();
    cable.set_rope_mass(0.1).unwrap();
    cable.set_bend_stiffness(stiffness).unwrap();
    cable.clamp(0, along).result().unwrap();
    cable
}

fn run<const N: usize>(rope: &mut Rope<N, f64>, seconds: f64) {
    (0..(seconds / FRAME).round() as usize).for_each(|_| assert!(rope.step(FRAME).is_ok()));
}

/// A quarter of a circle of radius 1, which sets off along x and turns towards z.
fn arc() -> Vec<[f64; 3]> {
    let angles = (0..=200).map(|it| FRAC_PI_2 * f64::from(it) / 200.0);
    angles.map(|angle| [angle.sin(), 0.0, 1.0 - angle.cos()]).collect()
}

#[test]
fn the_droop_is_the_elasticas_whatever_the_links() {
    for (stiffness, tip) in [(5.0, [1.0, -0.0245]), (0.2, [0.851, -0.490])] {
        for links in [20, 80, 400] {
            let mut settled = cantilever::<2>(stiffness, links);
            let mut left = settled.clone();
            settled.settle();
            left.set_damping(4.0).unwrap();
            run(&mut left, 6.0);
            for end in [settled.end(), left.end()] {
                assert_near(end[0], tip[0], 1e-3);
                assert_near(end[1], tip[1], -0.004 * tip[1]);
            }
            assert!(left.is_asleep() && left.stretch() < 1e-5);
        }
    }
}

#[test]
fn the_droop_converges_at_second_order() {
    let error = |links| {
        let mut cable = cantilever::<3>(500.0, links);
        cable.settle();
        -cable.end()[1] / (0.1 * GRAVITY / (8.0 * 500.0)) - 1.0
    };
    assert_near(error(5) / error(10), 4.0, 0.05);
}

#[test]
fn a_cantilever_rings_at_its_frequency() {
    for (links, tick, tolerance) in
        [(20, 1.0 / 120.0, 0.04), (80, 1.0 / 120.0, 0.04), (80, 1e-3, 0.004)]
    {
        let mut cable = cantilever::<2>(5.0, links);
        cable.set_clock(FixedClock::new(tick, 30).unwrap()).unwrap();
        let mut settled = cable.clone();
        settled.settle();
        let height = |_| (cable.step(tick), cable.position(links).unwrap()[1] - settled.end()[1]).1;
        let heights: Vec<f64> = (0..(6.0 / tick) as usize).map(height).collect();
        // The second mode rings on too, and shifts each crossing, so the mean of many is taken.
        let rises: Vec<_> =
            (1..heights.len()).filter(|&it| heights[it - 1] < 0.0 && heights[it] >= 0.0).collect();
        assert_near(
            (rises.len() - 1) as f64 / ((rises[rises.len() - 1] - rises[0]) as f64 * tick),
            3.957,
            tolerance,
        );
    }
}

#[test]
fn a_column_buckles_at_eulers_load() {
    let critical = PI * PI * 5.0 / 4.0 / GRAVITY;
    for (share, is_buckled) in [(0.95, false), (1.05, true)] {
        let mut mast = Rope::<2, f64>::new([0.0; 2], [1e-3, 1.0], 30).unwrap();
        mast.set_rope_mass(1e-3).unwrap();
        mast.set_end_mass(share * critical).unwrap();
        mast.set_bend_stiffness(5.0).unwrap();
        mast.set_damping(1.0).unwrap();
        mast.clamp(0, [1e-3, 1.0]);
        run(&mut mast, 40.0);
        assert_eq!(mast.end()[0] > 0.2, is_buckled, "{:?}", mast.end());
        assert!(mast.tension(0).unwrap() < 0.0);
    }
}

#[test]
fn a_beam_clamped_at_both_ends_sags_as_the_tables_say() {
    let mut beam = cantilever::<2>(50.0, 60);
    beam.clamp(60, [1.0, 0.0]);
    beam.settle();
    assert_near(beam.sag() / (0.1 * GRAVITY / (384.0 * 50.0)), 1.0, 0.01);
    beam.release(60);
    beam.settle();
    assert_near(beam.end()[1] / (0.1 * GRAVITY / (8.0 * 50.0)), -1.0, 0.01);
}

#[test]
fn a_rest_shape_is_regained_and_turns_with_its_clamp() {
    let mut hook = Rope::<3, f64>::new([0.0; 3], [FRAC_PI_2, 0.0, 0.0], 24).unwrap();
    hook.set_gravity([0.0; 3]).unwrap();
    hook.set_damping(3.0).unwrap();
    hook.set_bend_stiffness(3.0).unwrap();
    hook.set_rest_shape(arc()).unwrap();
    hook.clamp(0, [1.0, 0.0, 0.0]);
    run(&mut hook, 8.0);
    assert!(distance(hook.end(), [1.0, 0.0, 1.0]) < 2e-3, "{:?}", hook.end());
    for frame in 1..=60 {
        let angle = FRAC_PI_2 * f64::from(frame) / 60.0;
        hook.clamp(0, [angle.cos(), angle.sin(), 0.0]);
        hook.step(FRAME);
    }
    hook.set_links(40).unwrap();
    run(&mut hook, 8.0);
    assert!(distance(hook.end(), [0.0, 1.0, 1.0]) < 2e-3, "{:?}", hook.end());
}

#[test]
fn a_curved_cable_with_no_clamp_keeps_its_shape_however_it_hangs() {
    let mut bow = Rope::<3, f64>::along(arc(), 16).unwrap();
    bow.set_rope_mass(0.1).unwrap();
    bow.set_bend_stiffness(20.0).unwrap();
    bow.set_rest_shape(arc()).unwrap();
    bow.set_damping(2.0).unwrap();
    run(&mut bow, 30.0);
    assert_near(distance(bow.end(), [0.0; 3]), 2.0_f64.sqrt(), 0.01);
    // Its centre of mass is below the pin, and √(1 + 8/π² − 4/π) from it.
    let height = bow.points().map(|point| point[1]).sum::<f64>() - 0.5 * bow.end()[1];
    assert_near(height / 16.0, -(1.0 + 8.0 / (PI * PI) - 4.0 / PI).sqrt(), 0.01);
}

#[test]
fn no_cable_gains_energy_or_stretches() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut cable = cantilever::<3>(10_f64.powf(6.0 * rng.f64() - 4.0), rng.usize(1..50));
        cable.set_end_mass(if rng.bool() { 0.0 } else { 5.0 * rng.f64() }).unwrap();
        if seed % 3 == 0 {
            cable.set_rest_shape(arc()).unwrap();
        }
        if rng.bool() {
            cable.release(0);
            cable.pin(0, [0.0; 3]);
        }
        if rng.bool() {
            cable
                .add_collider(Collider::plane([0.0, -0.6, 0.0], [0.0, 1.0, 0.0]).unwrap())
                .unwrap();
        }
        cable.set_velocity(cable.links(), [0.0, 3.0 * rng.f64(), 3.0 * rng.f64()]);
        let first = cable.energy();
        for _ in 0..240 {
            cable.step(FRAME);
            assert!(cable.energy() < 1.01 * first, "{seed}: {} from {first}", cable.energy());
            assert!(cable.stretch() < 1e-3, "{seed}: {}", cable.stretch());
        }
    }
}

#[test]
fn a_cable_that_loses_its_stiffness_is_a_plain_rope_again() {
    let mut cable = cantilever::<2>(5.0, 20);
    cable.set_bend_stiffness(0.0).unwrap();
    let mut rope = Rope::<2, f64>::new([0.0; 2], [1.0, 0.0], 20).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    run(&mut cable, 0.5);
    run(&mut rope, 0.5);
    assert!(distance(cable.end(), rope.end()) < 1e-6);
}
