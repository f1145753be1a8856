//! Springs against the cases that other libraries get wrong.

#![allow(clippy::disallowed_methods, reason = "the platform's maths is independent truth")]

use std::f64::consts::{LN_2, PI, TAU};

use huygens::spring::{Angle, Regime, Rotation};
use huygens::{Spring, SpringBatch, Tuning};

#[track_caller]
fn near(value: f64, truth: f64, tolerance: f64) {
    assert!((value - truth).abs() <= tolerance, "{value} is not within {tolerance} of {truth}");
}

fn tuning(damping: f64, stiffness: f64) -> Tuning {
    Tuning::physical(1.0, damping, stiffness).unwrap()
}

/// From 1 to 0, at rest.
fn released(damping: f64, stiffness: f64) -> Spring {
    Spring::new(tuning(damping, stiffness), 1.0).with_target(0.0).unwrap()
}

/// One second, cut at several steady rates and unevenly.
fn seconds() -> Vec<Vec<f64>> {
    let steady = [1_u8, 30, 60, 144, 240].map(|rate| vec![1.0 / f64::from(rate); rate.into()]);
    steady.into_iter().chain([vec![0.003, 0.25, 0.047, 1e-9, 0.6 - 1e-9, 0.1]]).collect()
}

fn run<V: huygens::spring::Value<Scalar = f64>>(mut spring: Spring<V>, dts: &[f64]) -> Spring<V> {
    dts.iter().for_each(|&dt| spring.step(dt).result().unwrap());
    spring
}

#[test]
fn motion_is_the_same_at_every_frame_rate() {
    for dts in seconds() {
        near(run(released(4.0, 100.0), &dts).position(), -0.1360920476, 1e-10);
    }
}

#[test]
fn a_long_pause_ends_at_rest() {
    let spring = run(released(26.0, 170.0), &[5.0]);
    assert!(spring.position() == 0.0 && spring.is_at_rest());
}

#[test]
fn a_followed_target_lags_alike_at_every_frame_rate() {
    for dts in seconds() {
        let mut by_position = Spring::new(tuning(20.0, 100.0), 0.0);
        let (mut by_velocity, mut t) = (by_position, 0.0);
        by_velocity.set_target_velocity(1.0);
        for &dt in &dts {
            t += dt;
            by_position.follow(t, dt).result().unwrap();
        }
        near(by_position.position(), 0.8000544799, 1e-10);
        near(run(by_velocity, &dts).position(), by_position.position(), 1e-13);
    }
}

#[test]
fn the_mass_divides_the_damping() {
    let mut recoil = Spring::new(Tuning::physical(8.0, 10.0, 100.0).unwrap(), 0.0);
    recoil.add_velocity(-100.0);
    near(run(recoil, &[0.25]).position(), -18.78656738, 1e-8);
}

#[test]
fn every_regime_is_right() {
    let critical = released(20.0, 100.0).with_velocity(1.0).unwrap();
    near(run(critical, &[0.1]).position(), 0.7725468265, 1e-10);
    near(run(released(2010.0, 100.0), &[1.0]).position(), 0.9514884587, 1e-10);
    let regimes = [0.0, 19.0, 20.0, 21.0].map(|damping| tuning(damping, 100.0).regime());
    assert_eq!(
        regimes,
        [Regime::Undamped, Regime::Underdamped, Regime::Critical, Regime::Overdamped]
    );
}

#[test]
fn with_no_stiffness_it_coasts_to_a_stop() {
    let spring = Spring::new(tuning(2.0, 0.0), 0.0).with_velocity(1.0).unwrap();
    near(run(spring, &[1.0]).position(), 0.4323323584, 1e-10);
    assert_eq!(spring.rest_position(), Some(0.5));
    near(spring.settle_time(0.005).unwrap(), 100_f64.ln() / 2.0, 1e-13);
    assert!(run(spring, &[1.0; 30]).is_at_rest());
    assert_eq!(spring.with_force(1.0).unwrap().rest_position(), None);
}

#[test]
fn single_precision_arrives_at_a_far_target_and_rests() {
    for (from, to) in [(10_000.0_f32, 10_001.0), (1.0, 0.0)] {
        let tuning = Tuning::from_duration(1.0, 0.0).unwrap();
        let mut spring = Spring::new(tuning, from).with_target(to).unwrap();
        let mut batch = SpringBatch::new();
        batch.push(tuning, from).unwrap();
        for _ in 0..240 * 4 {
            batch.set_targets(&[to]);
            batch.step(1.0 / 240.0);
            spring.set_target(to);
            spring.step(1.0 / 240.0);
        }
        assert!(spring.position() == to && spring.is_at_rest());
        assert!(batch.positions() == [to] && batch.is_at_rest());
    }
}

#[test]
fn a_hanging_block_rests_where_its_weight_is_held() {
    let block = Spring::new(Tuning::physical(15.0, 10.0, 100.0).unwrap(), 0.0);
    let block = block.with_force(-100.0).unwrap().with_velocity(50.0).unwrap();
    near(run(block, &[1.0 / 64.0; 128]).position(), -10.059160739732459, 1e-12);
    near(block.rest_position().unwrap(), -1.0, 1e-15);
    let rested = run(block, &vec![1.0 / 64.0; 64 * 120]);
    assert!(rested.is_at_rest());
    assert_eq!((Some(rested.position()), rested.target()), (block.rest_position(), 0.0));
}

#[test]
fn a_very_weak_spring_falls_freely() {
    let spring = released(1e-7, 1e-12).with_velocity(-3.0).unwrap().with_force(-9.81).unwrap();
    near(run(spring, &[0.125; 16]).position(), -24.619998091991565, 1e-12);
}

#[test]
fn a_change_moves_nothing_else() {
    let start = Spring::new(tuning(10.0, 100.0), 0.3).with_target(7.1).unwrap();
    let mut spring = run(start.with_force(3.0).unwrap(), &[0.1, 0.1]);
    spring.set_velocity(5.0);
    let position = spring.position();
    spring.set_frequency(20.0 / TAU).unwrap();
    near(spring.damping_ratio(), 0.5, 1e-15);
    spring.snap_to_critical_damping();
    assert_eq!((spring.regime(), spring.target()), (Regime::Critical, 7.1));
    spring.set_force(-2.0);
    spring.set_target(1e9);
    assert_eq!((spring.position(), spring.velocity()), (position, 5.0));
    spring.add_position(1.0);
    assert_eq!((spring.position(), spring.velocity()), (position + 1.0, 5.0));
    spring.stop_at(2.0);
    assert_eq!((spring.position(), spring.velocity(), spring.target()), (2.0, 0.0, 1e9));
}

#[test]
fn pausing_holds_it_and_resetting_restores_it() {
    let made = released(4.0, 100.0).with_velocity(2.0).unwrap().with_force(1.0).unwrap();
    let mut spring = run(made, &[0.1, 0.1]);
    let position = spring.position();
    spring.pause();
    assert_eq!(run(spring, &[0.1]).position(), position);
    spring.resume();
    assert_ne!(run(spring, &[0.1]).position(), position);
    spring.set_tuning(Tuning::WOBBLY);
    spring.set_target(4.0);
    spring.reset();
    assert_eq!(format!("{spring:#}"), format!("{made:#}"));
    assert_eq!(made.to_string(), "spring at 1.000, target 0.000 (1.592 Hz, damping ratio 0.200)");
}

#[test]
fn bad_arguments_change_nothing() {
    let mut spring = run(released(4.0, 100.0), &[0.1, 0.1]);
    let before = format!("{spring:#}");
    assert!(spring.step(0.0).is_ok() && !spring.step(-0.1).is_ok());
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let outcomes = [
            spring.step(bad),
            spring.follow(1.0, bad),
            spring.follow(bad, 0.1),
            spring.set_target(bad),
            spring.set_target_velocity(bad),
            spring.set_force(bad),
            spring.set_position(bad),
            spring.add_position(bad),
            spring.set_velocity(bad),
            spring.add_velocity(bad),
        ];
        assert!(outcomes.iter().all(|outcome| !outcome.is_ok()));
        assert!(spring.set_frequency(bad).is_err() && spring.set_rest_tolerance(bad).is_err());
        assert!(
            Tuning::physical(1.0, bad, 1.0).is_err() && Tuning::from_duration(1.0, bad).is_err()
        );
    }
    assert!(spring.set_limits(1.0, 0.0, 0.0).is_err());
    assert_eq!(format!("{spring:#}"), before);
    assert_eq!(
        Tuning::physical(0.0, 1.0, 1.0).unwrap_err().to_string(),
        "mass must be positive and finite"
    );
}

#[test]
fn a_limited_spring_never_passes_its_limit() {
    for restitution in [0.0, 0.5, 1.0] {
        for dt in [0.016, 0.37, 5.0, 1e9] {
            let mut spring = Spring::new(Tuning::WOBBLY, 0.0).with_target(1000.0).unwrap();
            spring.set_limits(0.0, 1000.0, restitution).unwrap();
            for _ in 0..2000 {
                spring.step(dt).result().unwrap();
                assert!(spring.position() <= 1000.0);
            }
            assert!(spring.position() == 1000.0 && spring.is_at_rest());
        }
    }
}

#[test]
fn a_perfect_bounce_at_the_target_mirrors_the_free_motion() {
    let free = released(1.0, 100.0);
    let mut walled = free;
    walled.set_limits(0.0, f64::INFINITY, 1.0).unwrap();
    for dts in seconds() {
        near(run(walled, &dts).position(), run(free, &dts).position().abs(), 1e-13);
    }
}

#[test]
fn a_dropped_ball_bounces_as_newton_says_and_lies_still() {
    let mut ball = Spring::new(tuning(0.0, 0.0), 5.0).with_force(-10.0).unwrap();
    ball.set_limits(0.0, f64::INFINITY, 0.5).unwrap();
    near(run(ball, &[1.5]).position(), 1.25, 1e-13);
    let still = run(ball, &[3.01]);
    assert!(still.position() == 0.0 && still.is_at_rest());
}

#[test]
fn an_angle_turns_the_short_way() {
    let mut heading = Spring::new(Tuning::SMOOTH, Angle(359_f64.to_radians()));
    heading.set_target(45_f64.to_radians());
    near(run(heading, &[10.0]).position().to_degrees() - 359.0, 46.0, 1e-12);
}

#[test]
fn repeating_an_angles_target_does_not_disturb_a_wide_swing() {
    let spun = Spring::new(Tuning::WOBBLY, Angle(6.0)).with_velocity(200.0).unwrap();
    let (mut once, mut always) = (spun, spun);
    once.set_target(0.5);
    for _ in 0..60 {
        always.set_target(0.5);
        always.step(0.01);
    }
    near(always.position(), run(once, &[0.6]).position(), 1e-12);
}

fn about_z(angle: f64) -> [f64; 4] {
    [0.0, 0.0, (angle / 2.0).sin(), (angle / 2.0).cos()]
}

#[test]
fn a_rotation_about_one_axis_moves_as_its_angle_does() {
    for dts in seconds() {
        let mut rotation = Spring::new(Tuning::WOBBLY, Rotation(about_z(0.2)));
        let mut angle = Spring::new(Tuning::WOBBLY, Angle(0.2));
        rotation.set_target(about_z(5.0));
        angle.set_target(5.0);
        let mut t = 0.0;
        for dt in dts {
            t += dt;
            rotation.follow(about_z(5.0 + t), dt);
            angle.follow(5.0 + t, dt);
        }
        near(rotation.position()[2], about_z(angle.position())[2], 1e-9);
        near(rotation.velocity()[2], angle.velocity(), 1e-8);
    }
}

#[test]
fn a_rotations_velocity_is_its_true_angular_velocity_across_a_new_target() {
    let mut spring = Spring::new(Tuning::BOUNCY, Rotation([0.5, 0.5, 0.5, 0.5]));
    spring.set_velocity([1.0, -2.0, 3.0]);
    spring.set_target([0.8, 0.0, -0.6, 0.0]);
    spring.set_target_velocity([0.3, 0.2, 0.1]);
    let later = spring.after(1e-8).unwrap();
    let ([x, y, z, w], next) = (spring.position(), later.position());
    let [dx, dy, dz, dw] = [0, 1, 2, 3].map(|i| (next[i] - spring.position()[i]) * 2e8);
    let measured = [
        dx * w - dw * x + y * dz - z * dy,
        dy * w - dw * y + z * dx - x * dz,
        dz * w - dw * z + x * dy - y * dx,
    ];
    for (axis, truth) in [1.0, -2.0, 3.0].into_iter().enumerate() {
        near(spring.velocity()[axis], truth, 1e-14);
        near(measured[axis], truth, 1e-4);
        near((later.velocity()[axis] - truth) * 1e8, spring.acceleration()[axis], 1e-3);
    }
}

#[test]
fn the_end_is_known_in_advance() {
    near(released(20.0, 100.0).settle_time(0.001).unwrap(), 0.9233413476, 1e-10);
    near(tuning(20.0, 100.0).settle_time(), 0.9233413476, 1e-10);
    near(released(10.0, 100.0).overshoot(), (-PI / 3_f64.sqrt()).exp(), 1e-15);
    assert_eq!(released(0.0, 100.0).settle_time(0.001), None);
    assert_eq!([tuning(0.0, 1.0), tuning(1.0, 0.0)].map(Tuning::settle_time), [f64::INFINITY; 2]);
}

#[test]
fn a_wider_tolerance_rests_sooner() {
    let mut spring = released(20.0, 100.0);
    spring.set_rest_tolerance(0.01).unwrap();
    assert!(!run(spring, &[0.6]).is_at_rest());
    assert!(run(spring, &[0.1; 8]).is_at_rest());
}

#[test]
fn every_vocabulary_converts_both_ways() {
    let swift = Tuning::from_duration(0.5, -0.25).unwrap();
    near(swift.damping_ratio(), 4.0 / 3.0, 1e-15);
    near(swift.bounce(), -0.25, 1e-15);
    near(swift.frequency(), 2.0, 1e-15);
    near(swift.with_mass(7.0).unwrap().duration(), 0.5, 1e-15);
    assert_eq!(Tuning::from_smooth_time(0.2), Ok(tuning(20.0, 100.0)));
    near(tuning(20.0, 100.0).smooth_time(), 0.2, 1e-16);
    let holden = Tuning::from_half_life(0.25, 0.5).unwrap();
    near(holden.damping(), 4.0 * LN_2 / 0.25, 1e-14);
    near(holden.half_life(), 0.25, 1e-16);
    near(holden.damped_frequency(), holden.frequency() * 0.75_f64.sqrt(), 1e-15);
    for overshoot in [0.0, 1e-4, 0.001, 0.05, 0.1, 0.5, 0.9] {
        for time in [0.3, 0.8, 1.0, 7.0] {
            let tuning = Tuning::from_settle_time(time, overshoot).unwrap();
            near(tuning.settle_time(), time, 1e-12 * time);
            near(tuning.overshoot(), overshoot, 1e-13);
        }
    }
}

#[test]
fn css_stays_within_two_thousandths_of_the_curve() {
    for ratio in [0.01, 0.05, 0.15, 0.5, 0.8, 0.95, 1.0, 3.0, 100.0] {
        let tuning = Tuning::from_frequency(2.0, ratio).unwrap();
        let css = tuning.css().unwrap().to_string();
        let (milliseconds, stops) =
            css.strip_suffix(", 1)").unwrap().split_once("ms linear(0").unwrap();
        let duration = milliseconds.parse::<f64>().unwrap() / 1000.0;
        let inner = stops.split(", ").skip(1).map(|stop| {
            let (value, place) = stop.strip_suffix('%').unwrap().split_once(' ').unwrap();
            (place.parse::<f64>().unwrap() / 100.0, value.parse::<f64>().unwrap())
        });
        let stops: Vec<_> = [(0.0, 0.0)].into_iter().chain(inner).chain([(1.0, 1.0)]).collect();
        let spring = Spring::new(tuning, 0.0).with_target(1.0).unwrap();
        for pair in stops.windows(2) {
            for along in (0..=200).map(|k| f64::from(k) / 200.0) {
                let time = duration * (pair[0].0 + along * (pair[1].0 - pair[0].0));
                let line = pair[0].1 + along * (pair[1].1 - pair[0].1);
                near(line, spring.after(time).unwrap().position(), 0.002);
            }
        }
        assert!(ratio < 0.5 || stops.len() < 32, "{css}");
    }
    assert!(tuning(0.0, 100.0).css().is_err());
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_spring_carries_on_and_a_bad_one_is_refused() {
    let mut spring = Spring::new(Tuning::BOUNCY, [0.0, 1.0]).with_target([2.0, 3.0]).unwrap();
    spring.set_limits([f64::NEG_INFINITY; 2], [2.1, 9.0], 0.5).unwrap();
    spring.step(0.1);
    let json = serde_json::to_string(&spring).unwrap();
    let loaded: Spring<[f64; 2]> = serde_json::from_str(&json).unwrap();
    near(run(loaded, &[0.2]).position()[0], run(spring, &[0.2]).position()[0], 1e-14);
    assert!(
        serde_json::from_str::<Spring<[f64; 2]>>(&json.replace("mass\":1.0", "mass\":0.0"))
            .is_err()
    );
}

#[cfg(feature = "mint")]
#[test]
fn mint_types_go_in_and_come_out() {
    let mut spring = Spring::new(Tuning::SMOOTH, mint::Vector2 { x: 0.0_f32, y: 0.0 });
    spring.set_target([1.0, 2.0]);
    spring.step(10.0);
    assert_eq!(spring.position(), mint::Vector2 { x: 1.0, y: 2.0 });
}

#[test]
fn a_rotation_kicked_a_whole_turn_from_its_target_stays_calm() {
    let mut spring = Spring::new(Tuning::from_frequency(1.0, 0.0).unwrap(), Rotation(about_z(0.0)));
    spring.add_velocity([0.0, TAU * TAU, 0.0]);
    spring.step(0.25);
    spring.add_velocity([1.0, 0.0, 0.0]);
    assert!(run(spring, &[0.02]).velocity().iter().all(|part| part.abs() < 2.0));
}

#[test]
fn a_distant_target_costs_a_batch_no_digits_and_it_needs_stiffness() {
    let mut batch = SpringBatch::new();
    batch.push(Tuning::SMOOTH, 0.3_f32).unwrap();
    batch.set_target(0, 1e6);
    batch.set_target(0, 0.0);
    batch.step(1e-9);
    assert_eq!(batch.positions(), [0.3]);
    assert!(
        batch.push(tuning(2.0, 0.0), 0.0).is_err()
            && released(1.0, 1.0).set_frequency(0.0).is_err()
    );
}

#[test]
fn removing_a_spring_from_a_batch_gives_its_index_to_the_last() {
    let mut batch = SpringBatch::new();
    for position in [1.0, 2.0, 3.0, 4.0, 5.0] {
        batch.push(Tuning::SMOOTH, position).unwrap();
    }
    batch.set_target(4, 9.0);
    batch.swap_remove(1);
    batch.step(100.0_f64);
    assert!(batch.positions() == [1.0, 9.0, 3.0, 4.0] && batch.is_at_rest());
}

#[test]
fn the_cases_that_the_ports_share_hold_for_a_spring_and_a_batch() {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../../compat/springs.json")).unwrap();
    for case in all["cases"].as_array().unwrap() {
        let [m, c, k, x, v, target, t] =
            ["mass", "damping", "stiffness", "position", "velocity", "target", "time"]
                .map(|it| case[it].as_f64().unwrap());
        let tuning = Tuning::physical(m, c, k).unwrap();
        let spring = Spring::new(tuning, x)
            .with_target(target)
            .unwrap()
            .with_velocity(v)
            .unwrap()
            .after(t)
            .unwrap();
        let mut found = vec![[spring.position(), spring.velocity()]];
        let mut batch = huygens::SpringBatch::<f64>::new();
        if batch.push(tuning, x).is_ok() {
            batch.set_target(0, target);
            batch.set_velocity(0, v);
            (1..=8).for_each(|share| _ = batch.step(t * f64::from(share) / 36.0));
            found.push([batch.positions()[0], batch.velocities()[0]]);
        }
        for (value, truth) in
            found.iter().flat_map(|state| state.iter().zip(case["after"].as_array().unwrap()))
        {
            let truth = truth.as_f64().unwrap();
            assert!((value - truth).abs() <= 1e-12 * truth.abs().max(1.0), "{case}: {value}");
        }
    }
}

#[test]
fn fading_bounces_off_a_perfect_wall_come_to_an_end() {
    let mut spring = Spring::new(Tuning::SMOOTH, 1.0_f64).with_target(-1.0).unwrap();
    spring.set_limits(0.0, 2.0, 1.0).unwrap();
    (0..60).for_each(|_| _ = spring.step(1.0 / 60.0));
    assert!(spring.is_at_rest() && spring.position() == 0.0);
}

#[test]
fn a_camera_cuts_and_teleports_with_no_kick() {
    let mut camera = Spring::new(Tuning::GENTLE, 0.0_f64);
    (1..=60).for_each(|frame| _ = camera.follow(f64::from(frame) / 60.0, 1.0 / 60.0));
    let (mut through, mut cut) = (camera, camera);
    through.teleport(100.0);
    cut.jump_to(100.0);
    for (spring, player) in [(&mut camera, 1.1), (&mut through, 101.1), (&mut cut, 100.0)] {
        spring.follow(player, 0.1);
    }
    assert!((through.position() - camera.position() - 100.0).abs() < 1e-12 && cut.is_at_rest());
}

#[test]
fn a_top_speed_holds_at_every_frame_rate() {
    let ends = [30, 60, 144].map(|rate| {
        let mut camera =
            Spring::new(Tuning::BOUNCY, [0.0_f64; 2]).with_target([30.0, 40.0]).unwrap();
        camera.set_top_speed(Some(10.0)).unwrap();
        for frame in 1..=5 * rate {
            camera.step(1.0 / f64::from(rate));
            let ([x, y], [u, v]) = (camera.position(), camera.velocity());
            assert!(
                x.hypot(y) <= 10.000_001 * f64::from(frame) / f64::from(rate)
                    && u.hypot(v) <= 10.000_001
            );
        }
        assert!(camera.after(9.0).unwrap().is_at_rest());
        camera.position()[1]
    });
    assert!(ends.iter().all(|y| (y - ends[0]).abs() < 0.01 && *y > 39.0), "{ends:?}");
}

#[test]
fn an_easing_may_start_by_going_backwards() {
    let easing = Tuning::SMOOTH.css_from(-20.0).unwrap();
    let spring = Spring::new(Tuning::SMOOTH, 0.0_f64)
        .with_target(1.0)
        .unwrap()
        .with_velocity(-20.0)
        .unwrap();
    let text = easing.function().to_string();
    let stops: Vec<_> =
        text.split(", ").filter_map(|stop| stop.strip_suffix('%')?.split_once(' ')).collect();
    for (level, place) in
        stops.iter().map(|it| (it.0.parse::<f64>().unwrap(), it.1.parse::<f64>().unwrap()))
    {
        let time = place * f64::from(easing.milliseconds()) / 1e5;
        assert!((spring.after(time).unwrap().position() - level).abs() < 1e-4);
    }
    assert!(stops[0].0.starts_with('-') && stops.len() > 9);
}
