//! Ropes, against statics, conservation laws and the faults that other libraries have had.

use std::f64::consts::PI;

use huygens::{GRAVITY, Rope};

use crate::measure::{FRAME, assert_near, distance};

/// 2 m and 0.4 kg, released straight at `angle` from the vertical.
fn released(links: usize, end_mass: f64, angle: f64) -> Rope<2, f64> {
    let mut rope = Rope::new([0.0, 0.0], [2.0 * angle.sin(), -2.0 * angle.cos()], links).unwrap();
    rope.set_rope_mass(0.4).unwrap();
    rope.set_end_mass(end_mass).unwrap();
    rope
}

fn level(links: usize, end_mass: f64) -> Rope<2, f64> {
    released(links, end_mass, 90_f64.to_radians())
}

fn run<const N: usize>(rope: &mut Rope<N, f64>, seconds: f64) {
    for _ in 0..(seconds / FRAME).round() as usize {
        assert!(rope.step(FRAME).is_ok());
    }
}

fn fastest(rope: &Rope<2, f64>) -> f64 {
    let speeds = (0..=rope.links()).map(|point| distance(rope.velocity(point).unwrap(), [0.0; 2]));
    speeds.fold(0.0, f64::max)
}

#[test]
fn a_swinging_rope_neither_stretches_nor_dies() {
    let targets = [(0.01, 1e-4, 0.55), (1.0, 1e-4, 0.75), (10.0, 1e-4, 0.88), (80.0, 5e-4, 0.88)];
    for (end_mass, most_stretch, least_energy) in targets {
        let (mut stretches, mut energies) = (Vec::new(), Vec::new());
        for start in -4..=4 {
            let mut rope = released(40, end_mass, (90.0 + 0.1 * f64::from(start)).to_radians());
            let (energy, mut stretch) = (rope.energy(), 0.0_f64);
            for _ in 0..600 {
                rope.step(FRAME);
                stretch = stretch.max(rope.stretch());
                assert!(rope.energy() <= 1.005 * energy);
            }
            stretches.push(stretch);
            energies.push(rope.energy() / energy);
        }
        assert!(stretches.iter().all(|&it| it <= most_stretch), "{end_mass} kg: {stretches:?}");
        assert!(energies.iter().all(|&it| it >= least_energy), "{end_mass} kg: {energies:?}");
    }
}

#[test]
fn a_short_heavy_swing_does_not_grow_over_minutes() {
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], [0.1, -0.17], 5).unwrap();
    rope.set_end_mass(80.0).unwrap();
    let energy = rope.energy();
    for _ in 0..1200 {
        rope.step(0.25);
        assert!(rope.energy() < 1.005 * energy);
    }
}

#[test]
fn energy_is_measured_from_hanging_at_rest() {
    let mut rope = level(40, 10.0);
    assert_near(rope.energy(), GRAVITY * (10.0 * 2.0 + 0.4 * 1.0), 0.01);
    rope.settle();
    assert_near(rope.energy(), 0.0, 1e-9);
}

#[test]
fn a_loaded_rope_is_not_rubber() {
    let mut rope = released(40, 10.0, 0.0);
    run(&mut rope, 2.0);
    assert!(rope.stretch() < 1e-4);
    assert_near(rope.end()[1], -2.0, 2e-4);
    assert_near(rope.force_on(0).unwrap()[1], -10.4 * GRAVITY, 0.01);
    assert_near(rope.tension(39).unwrap(), 10.005 * GRAVITY, 0.01);
}

#[test]
fn an_empty_bridge_hangs_as_a_catenary_and_stays_there() {
    // 2a·sinh(0.75/a) = 2.
    let a = 0.555_0;
    let mut bridge = Rope::<3, f64>::bridge([0.0, 0.0, -0.75], [0.0, 0.0, 0.75], 2.0, 40).unwrap();
    for _ in 0..2 {
        assert_near(bridge.sag(), 0.5887, 3e-4);
        for [_, y, z] in bridge.points() {
            assert_near(y, a * ((z / a).cosh() - (0.75 / a).cosh()), 1e-3);
        }
        run(&mut bridge, 2.0);
    }
    assert!(bridge.is_asleep());
}

#[test]
fn a_bridge_carries_the_player() {
    let mut dropped = Rope::<2, f64>::bridge([0.0, 0.0], [1.9, 0.0], 2.0, 40).unwrap();
    dropped.set_rope_mass(0.4).unwrap();
    dropped.set_damping(2.0).unwrap();
    dropped.add_load(80.0, 1.0).unwrap();
    let mut settled = dropped.clone();
    settled.settle();
    run(&mut dropped, 5.0);
    for bridge in [dropped, settled] {
        assert_near(bridge.sag(), 0.312, 1e-3);
        assert_near(bridge.force_on(0).unwrap()[1], -40.2 * GRAVITY, 0.5);
    }
}

#[test]
fn a_load_walks_across_on_the_ellipse_whose_foci_are_the_pins() {
    let mut bridge = Rope::<2, f64>::bridge([0.0, 0.0], [9.5, 0.0], 10.0, 80).unwrap();
    let load = bridge.add_load(80.0, 1.0).unwrap();
    bridge.set_damping(0.5).unwrap();
    bridge.settle();
    let mut last = bridge.load_position(load).unwrap();
    for frame in 1..=600 {
        // It sets off gently. At a sudden start it would be in free fall for a moment.
        bridge.move_load(load, 5.0 - 4.0 * (f64::from(frame) / 600.0 * PI).cos());
        bridge.step(FRAME);
        let at = bridge.load_position(load).unwrap();
        assert_near(distance(at, [0.0, 0.0]) + distance(at, [9.5, 0.0]), 10.0, 0.03);
        assert!(distance(at, last) < 0.03);
        last = at;
    }
    assert!(last[0] > 8.5);
}

#[test]
fn a_load_that_sets_off_at_once_only_hops() {
    for links in [20, 40, 80] {
        for speed in [0.8, 2.0, 5.0] {
            let mut bridge = Rope::<2, f64>::bridge([0.0, 0.0], [9.5, 0.0], 10.0, links).unwrap();
            let load = bridge.add_load(80.0, 1.0).unwrap();
            bridge.settle();
            // It rides a straight link across the ellipse's curve, and can rise by v²/2g above that.
            let slack = 0.2 * 10.0 / links as f64 + speed * speed / (2.0 * GRAVITY);
            for frame in 1..=(8.0 / speed / FRAME) as u32 {
                bridge.move_load(load, 1.0 + speed * FRAME * f64::from(frame));
                bridge.step(FRAME);
                let at = bridge.load_position(load).unwrap();
                let reach = distance(at, [0.0, 0.0]) + distance(at, [9.5, 0.0]);
                assert!((10.0 - slack..10.01).contains(&reach), "{links}, {speed}: {reach}");
            }
        }
    }
}

#[test]
fn a_swing_on_one_link_keeps_its_energy() {
    let mut rope = level(1, 1.0);
    let energy = rope.energy();
    run(&mut rope, 10.0);
    assert_near(rope.energy() / energy, 1.0, 1e-3);
}

#[test]
fn one_link_goes_slack_and_snaps_taut_with_no_bounce() {
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], [0.0, 1.0], 1).unwrap();
    run(&mut rope, 0.5);
    assert_near(rope.position(1).unwrap()[1], 1.0 - 0.5 * GRAVITY * 0.25, 0.005);
    assert_eq!(rope.tension(0), Some(0.0));
    run(&mut rope, 0.25);
    assert_near(rope.end()[1], -1.0, 1e-4);
}

#[test]
fn it_sleeps_only_in_balance_and_falls_when_unpinned() {
    let mut rope = released(1, 1e-4, 0.05);
    rope.set_rope_mass(0.0).unwrap();
    for _ in 0..600 {
        rope.step(FRAME);
        assert!(!rope.is_asleep());
    }
    let mut rope = released(10, 1.0, 0.0);
    for _ in 0..120 {
        rope.pin(0, [0.0, 0.0]);
        rope.step(FRAME);
    }
    assert!(rope.is_asleep());
    rope.release(0);
    run(&mut rope, 1.0);
    assert_near(rope.position(0).unwrap()[1], -0.5 * GRAVITY, 0.02);
}

#[test]
fn a_long_frame_does_bounded_work_and_gains_no_energy() {
    let mut rope = level(40, 10.0);
    let energy = rope.energy();
    rope.step(2.0);
    assert_eq!(rope.ticks(), 30);
    assert!(rope.sweeps() <= 30 * 230);
    assert!(rope.energy() <= energy);
}

#[test]
fn every_frame_rate_and_time_scale_gives_the_same_bits() {
    let after_two_seconds = |frames: &[f64]| {
        let mut rope = level(40, 1.0);
        rope.reel(1.5, 0.4);
        let mut left = 2.0_f64;
        for &dt in frames.iter().cycle() {
            rope.step(dt.min(left));
            left -= dt;
            if left <= 0.0 {
                break;
            }
        }
        assert_eq!(rope.ticks(), 240);
        rope.positions().map(|point| point.map(f64::to_bits)).collect::<Vec<_>>()
    };
    let expected = after_two_seconds(&[FRAME]);
    for frames in [&[1.0 / 30.0][..], &[1.0 / 144.0], &[0.25 * FRAME], &[0.003, 0.11, 0.02]] {
        assert_eq!(after_two_seconds(frames), expected);
    }
}

#[test]
fn new_links_keep_the_shape_with_no_kick() {
    let mut rope = Rope::<2, f64>::new([1e4, 1e4], [1e4 + 2.0, 1e4], 10).unwrap();
    rope.set_end_mass(1.0).unwrap();
    run(&mut rope, 0.4);
    let (before, energy, speed) = (rope.clone(), rope.energy(), fastest(&rope));
    rope.set_links(20).unwrap();
    for (old, new) in before.points().zip(rope.points().step_by(2)) {
        assert!(distance(old, new) < 1e-9);
    }
    rope.step(FRAME);
    assert!(fastest(&rope) < speed + 2.0 * GRAVITY * FRAME);
    assert_near(rope.energy() / energy, 1.0, 0.005);
}

#[test]
fn it_tows_without_stretching() {
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], [-2.0, 0.0], 40).unwrap();
    rope.set_gravity([0.0, 0.0]).unwrap();
    rope.set_rope_mass(0.01).unwrap();
    rope.set_end_mass(10.0).unwrap();
    for frame in 1..=180 {
        let x = 0.5 * (f64::from(frame) * FRAME).powi(2);
        rope.pin(0, [x, 0.0]);
        rope.step(FRAME);
        assert_near(rope.position(40).unwrap()[0], x - 2.0, 2e-4);
        if frame > 10 {
            assert_near(rope.force_on(40).unwrap()[0], 10.0, 0.05);
        }
    }
}

#[test]
fn a_softened_rope_swings_a_games_own_body() {
    let (mass, mut position, mut velocity) = (10.0, [1.2, -1.6], [0.0, 0.0]);
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], position, 20).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    rope.set_stiffness(0.25 * mass * 2.0 / (FRAME * FRAME)).unwrap();
    let mut widest = 0.0_f64;
    for frame in 0..600 {
        widest = if frame < 420 { 0.0 } else { widest.max(position[0]) };
        rope.pin(20, [0, 1].map(|axis| position[axis] + 0.5 * velocity[axis] * FRAME));
        rope.step(FRAME);
        let [x, y] = rope.force_on(20).unwrap();
        velocity = [velocity[0] + x / mass * FRAME, velocity[1] + (y / mass - GRAVITY) * FRAME];
        position = [0, 1].map(|axis| position[axis] + velocity[axis] * FRAME);
        assert!(distance(position, [0.0; 2]) < 2.03 && position[1] < -1.59, "{position:?}");
    }
    assert_near(widest, 1.2, 0.06);
}

#[test]
fn reeling_in_keeps_angular_momentum() {
    for links in [1, 20] {
        let mut rope = Rope::<2, f64>::new([0.0, 0.0], [10.0, 0.0], links).unwrap();
        rope.set_gravity([0.0, 0.0]).unwrap();
        rope.set_rope_mass(0.1).unwrap();
        rope.set_end_mass(80.0).unwrap();
        for point in 0..=links {
            rope.set_velocity(point, [0.0, 5.0 * point as f64 / links as f64]);
        }
        rope.reel(5.0, 1.0);
        run(&mut rope, 6.0);
        let ([x, y], [u, v]) = (rope.position(links).unwrap(), rope.velocity(links).unwrap());
        assert_eq!(rope.length(), 5.0);
        assert_near((x * v - y * u) / x.hypot(y), 10.0, 0.05);
    }
}

#[test]
fn a_dragged_point_is_released_with_its_velocity() {
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], [-1.0, 0.0], 10).unwrap();
    rope.set_gravity([0.0, 0.0]).unwrap();
    rope.release(0);
    for frame in 1..=30 {
        rope.drag(0, [12.0 * f64::from(frame) * FRAME, 0.0]);
        rope.step(FRAME);
    }
    rope.release(0);
    run(&mut rope, 0.5);
    assert_near(rope.velocity(0).unwrap()[0], 12.0, 0.01);
}

#[test]
fn dragging_stops_at_the_ropes_reach() {
    let mut rope = level(40, 1.0);
    rope.drag(20, [30.0, 40.0]);
    run(&mut rope, 0.5);
    assert!(distance(rope.point(20).unwrap(), [0.6, 0.8]) < 1e-9);
}

#[test]
fn ends_too_far_apart_neither_launch_nor_cross() {
    let mut rope = Rope::<2, f64>::bridge([0.0, 0.0], [3.0, 0.0], 1.0, 10).unwrap();
    rope.set_end_mass(5.0).unwrap();
    run(&mut rope, 0.5);
    assert!(fastest(&rope) < 1e-3 && rope.sag() < 1e-3);
    rope.set_gravity([0.0, 0.0]).unwrap();
    rope.release(10);
    for _ in 0..240 {
        rope.step(FRAME);
        let points: Vec<_> = rope.points().collect();
        assert!(points.is_sorted_by(|a, b| a[0] < b[0]) && fastest(&rope) < 0.1);
    }
    assert_near(rope.end()[0], 1.0, 0.02);
}

#[test]
fn it_keeps_up_with_its_carrier_and_teleports_without_a_whip() {
    let mut rope = released(20, 1.0, 0.0);
    for frame in 1..=100 {
        let pin = [10.0 * f64::from(frame) / 144.0, 0.0];
        rope.pin(0, pin);
        rope.step(1.0 / 144.0);
        assert_eq!(rope.point(0), Some(pin));
        assert!(distance(pin, rope.point(1).unwrap()) < 0.1001);
    }
    let mut jumped = rope.clone();
    jumped.teleport([0.0, 10.0]);
    run(&mut rope, 0.1);
    run(&mut jumped, 0.1);
    for ([x, y], moved) in rope.points().zip(jumped.points()) {
        assert!(distance([x, y + 10.0], moved) < 1e-6);
    }
}

#[test]
fn wind_leans_it_by_drag_over_weight() {
    let mut rope = released(10, 1.0, 0.0);
    rope.set_damping(3.0).unwrap();
    rope.set_wind([2.0, 0.0]);
    run(&mut rope, 10.0);
    assert_near(rope.end()[0] / -rope.end()[1], 6.0 / GRAVITY, 1e-3);

    let mut rope = released(10, 0.0, 0.0);
    rope.set_air_drag(0.02).unwrap();
    rope.set_wind([10.0, 0.0]);
    run(&mut rope, 20.0);
    assert_near(rope.end()[0] / -rope.end()[1], 0.02 * 100.0 / (0.2 * GRAVITY), 0.01);
}

#[test]
fn it_breaks_above_its_strength_and_can_be_cut() {
    for (strength, holds) in [(110.0, true), (95.0, false)] {
        let mut rope = released(10, 10.0, 0.0);
        rope.settle();
        rope.set_breaking_tension(Some(strength)).unwrap();
        run(&mut rope, 1.0);
        assert_eq!((rope.is_whole(), rope.is_cut(0)), (holds, !holds));
    }
    let mut rope = released(10, 10.0, 0.0);
    rope.cut(5);
    run(&mut rope, 1.0);
    assert_near(rope.position(5).unwrap()[1], -1.0, 1e-4);
    assert_near(rope.position(10).unwrap()[1], -2.0 - 0.5 * GRAVITY, 0.02);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let message = |links| Rope::<2>::new([0.0, 0.0], [1.0, 0.0], links).unwrap_err().to_string();
    assert_eq!([message(0), message(4097)], ["links must be between 1 and 4096"; 2]);
    assert_eq!(Rope::<2>::new([1.0, 0.0], [1.0, 0.0], 4).unwrap_err().name(), "length");
    let mut rope = level(4, 1.0);
    let before = format!("{rope:?}");
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(rope.set_length(bad).unwrap_err().name(), "length");
        assert_eq!(rope.set_end_mass(bad).unwrap_err().name(), "end_mass");
        assert_eq!(rope.set_damping(bad).unwrap_err().name(), "damping");
        assert_eq!(rope.add_load(1.0, bad).unwrap_err().name(), "distance");
        assert!(!rope.step(bad).is_ok() && !rope.reel(1.0, bad).is_ok());
    }
    assert!(!rope.pin(5, [0.0, 0.0]).is_ok() && !rope.pin(0, [f64::NAN, 0.0]).is_ok());
    assert!(!rope.cut(4).is_ok() && !rope.move_load(0, 1.0).is_ok());
    assert_eq!(format!("{rope:?}"), before);
    let refused = (0..17).find_map(|_| rope.add_load(1.0, 1.0).err()).unwrap();
    assert_eq!(refused.to_string(), "loads must number at most 16");
}

#[test]
fn a_player_is_not_thrown_by_the_flick_of_a_light_bridge() {
    let mut bridge = Rope::<2, f64>::bridge([0.0, 0.0], [10.0, 0.0], 10.5, 20).unwrap();
    bridge.set_velocity(10, [0.0, 15.0]);
    let mut hopper = bridge.clone();
    bridge.add_load(80.0, 5.25).unwrap();
    hopper.add_load(0.0, 5.25).and_then(|load| hopper.set_load_mass(load, 80.0)).unwrap();
    for rope in [bridge, hopper] {
        assert_near(rope.velocity(10).unwrap()[1] * 80.05, 15.0 * 0.05, 1e-9);
    }
}

#[test]
fn a_rope_of_many_links_is_reeled_into_a_fast_whirl() {
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], [2.0, 0.0], 20).unwrap();
    rope.set_gravity([0.0, 0.0]).unwrap();
    rope.set_rope_mass(0.01).unwrap();
    rope.set_end_mass(10.0).unwrap();
    (1..=20).for_each(|point| _ = rope.set_velocity(point, [0.0, 0.25 * point as f64]));
    rope.reel(0.5, 0.5);
    run(&mut rope, 3.25);
    assert_near(fastest(&rope), 20.0, 0.1);
}

#[test]
fn a_thread_does_not_stop_a_truck() {
    for links in [1, 10] {
        let mut rope = Rope::<2, f64>::new([0.0, 0.0], [3.0, 0.0], links).unwrap();
        rope.set_gravity([0.0, 0.0]).unwrap();
        rope.set_end_mass(80.0).unwrap();
        rope.set_breaking_tension(Some(10.0)).unwrap();
        for slack in [0.0, 0.166, 0.33] {
            let mut rope = rope.clone();
            rope.set_length(3.0 + slack).unwrap();
            rope.set_velocity(links, [20.0, 0.0]);
            run(&mut rope, 0.5);
            assert_near(rope.velocity(links).unwrap()[0], 20.0, 0.01);
        }
        for (jump, dt) in [(1.0, FRAME), (50.0, FRAME), (1e4, FRAME), (50.0, 2.0)] {
            let mut rope = rope.clone();
            rope.pin(0, [-jump, 0.3 * jump]);
            rope.step(dt);
            run(&mut rope, 0.1);
            assert!(!rope.is_whole() && distance(rope.end(), [3.0, 0.0]) < 0.001, "{links} {jump}");
        }
    }
}

#[test]
fn no_link_passes_on_more_than_its_strength() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let (mut rope, strength) =
            (released(rng.usize(1..30), 80.0, 3.0 * rng.f64()), 3000.0 * rng.f64());
        rope.set_breaking_tension(Some(strength)).unwrap();
        for tick in 0..200 {
            let [u, v] = rope.velocity(rope.links()).unwrap();
            if tick % 50 == 49 {
                rope.pin(0, [3.0 * rng.f64(), 0.0]);
            }
            rope.step(1.0 / 120.0);
            let change = distance(rope.velocity(rope.links()).unwrap(), [u, v - GRAVITY / 120.0]);
            assert!(80.0 * 120.0 * change <= 1.001 * strength, "{change} at {tick} for {strength}");
        }
    }
}

#[test]
fn a_walking_loads_tension_is_that_of_statics() {
    for (links, speed) in [(20, 1.5), (40, 0.8), (80, 1.5), (200, 1.5)] {
        let mut bridge = Rope::<2, f64>::bridge([0.0, 0.0], [9.5, 0.0], 10.0, links).unwrap();
        bridge.set_rope_mass(0.4).unwrap();
        let load = bridge.add_load(80.0, 2.0).unwrap();
        bridge.settle();
        for frame in 1..=(6.0 / speed / FRAME) as u32 {
            let along = 2.0 + speed * FRAME * f64::from(frame);
            bridge.move_load(load, along);
            bridge.step(FRAME);
            let x = (along * along - (10.0 - along).powi(2) + 9.5 * 9.5) / 19.0;
            let sag = (along * along - x * x).sqrt();
            let statics = 80.0 * GRAVITY * (9.5 - x) / 9.5 * along / sag;
            let ratio = bridge.tension(0).unwrap() / statics;
            assert!((0.95..1.08).contains(&ratio), "{links} links, frame {frame}: {ratio}");
        }
    }
}

#[test]
fn a_removed_load_leaves_the_others_their_numbers() {
    let mut bridge = Rope::<2, f64>::bridge([0.0, 0.0], [1.9, 0.0], 2.0, 21).unwrap();
    let [first, second] = [0.5, 1.0].map(|along| bridge.add_load(80.0, along).unwrap());
    bridge.remove_load(first).unwrap();
    bridge.settle();
    assert_near(bridge.load_position(second).unwrap()[1], -0.312, 1e-3);
    assert!(bridge.remove_load(first).is_err() && bridge.load_position(first).is_none());
}
