//! Lamps, signs and springy curves.

use std::f64::consts::TAU;

use huygens::{GRAVITY, Lamp, SpringyCurve, Tuning};

const FRAME: f64 = 1.0 / 60.0;

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

/// Four times the time that it takes to fall from `angle` to zero.
fn period<const N: usize>(mut lamp: Lamp<N, f64>, angle: f64) -> f64 {
    lamp.reset(angle);
    let (mut time, mut last) = (0.0, angle);
    loop {
        lamp.step(1e-3);
        if lamp.angle() < 0.0 {
            return 4.0 * (time + 1e-3 * last / (last - lamp.angle()));
        }
        (time, last) = (time + 1e-3, lamp.angle());
    }
}

#[test]
fn a_rod_is_not_taken_for_a_point_mass() {
    assert_near(period(Lamp::<2, f64>::rod([0.0, 0.0], 1.0).unwrap(), 0.001), 1.6379, 1e-4);
    assert_near(period(Lamp::sign([0.0; 3], [1.0, 0.0, 1.0], 1.0).unwrap(), 0.001), 1.6379, 1e-4);
    let point = Lamp::<2, f64>::new([0.0, 0.0], 1.0).unwrap();
    assert_near(period(point, 0.001), 2.0061, 1e-4);
    assert_near(period(point, 60_f64.to_radians()), 2.152875, 1e-4);
}

#[test]
fn a_lamp_leans_away_from_its_carriers_acceleration() {
    for rate in [30, 60, 144] {
        let mut lamp = Lamp::<3, f64>::new([0.0; 3], 1.0).unwrap();
        lamp.set_damping(2.0).unwrap();
        let dt = 1.0 / f64::from(rate);
        for frame in 1..=10 * rate {
            lamp.move_pivot([0.0, 0.0, 1.5 * (f64::from(frame) * dt).powi(2)]);
            lamp.step(dt);
        }
        assert_near(lamp.angle().to_degrees(), 17.0, 0.05);
        assert!(lamp.position()[2] < lamp.pivot()[2]);
    }
}

#[test]
fn a_steady_carrier_and_a_teleport_leave_it_hanging() {
    let mut lamp = Lamp::<3, f64>::new([0.0; 3], 1.0).unwrap();
    lamp.set_pivot_velocity([10.0, 0.0, 0.0]);
    for frame in 0..60 {
        if frame == 30 {
            lamp.teleport([10.0, 0.0, 0.0]);
        }
        lamp.move_pivot([lamp.pivot()[0] + 10.0 * FRAME, 0.0, 0.0]);
        lamp.step(FRAME);
        assert!(lamp.angle() < 1e-9);
    }
    assert_near(lamp.position()[0], 20.0, 1e-9);
}

#[test]
fn a_conical_swing_keeps_its_angle() {
    let angle = 0.6_f64;
    let mut lamp = Lamp::<3, f64>::new([0.0; 3], 1.0).unwrap();
    lamp.point_at([angle.sin(), -angle.cos(), 0.0]);
    lamp.apply_impulse([0.0, 0.0, (GRAVITY * angle.sin() * angle.tan()).sqrt()]);
    for _ in 0..3600 {
        lamp.step(FRAME);
        assert_near(lamp.angle(), angle, 1e-4);
    }
}

#[test]
fn a_twisting_swing_keeps_its_energy_at_any_frame_rate() {
    let mut lamp = Lamp::<3, f64>::new([0.0; 3], 1.0).unwrap();
    lamp.set_gyration(0.3, 0.4).unwrap();
    lamp.reset(1.0);
    lamp.apply_impulse_at([0.0, 0.0, 1.5], [1.2, -0.3, 0.0]);
    let (energy, mut other) = (lamp.energy(), lamp);
    for _ in 0..3600 {
        lamp.step(FRAME);
    }
    for _ in 0..8640 {
        other.step(1.0 / 144.0);
    }
    assert_near(lamp.energy() / energy, 1.0, 1e-4);
    (0..4).for_each(|part| assert_near(lamp.rotation()[part], other.rotation()[part], 1e-9));
}

#[test]
fn limits_hold_and_bounce() {
    let mut sign = Lamp::<2, f64>::new([0.0, 0.0], 1.0).unwrap();
    sign.set_limits(0.0, 2.0, 0.5).unwrap();
    sign.reset(1.0);
    let energy = sign.energy();
    for _ in 0..45 {
        sign.step(FRAME);
    }
    assert_near(sign.energy() / energy, 0.25, 1e-3);

    let mut lamp = Lamp::<3, f64>::new([0.0; 3], 1.0).unwrap();
    lamp.set_limits(0.0, 0.3, 1.0).unwrap();
    lamp.apply_impulse([3.0, 0.0, 2.0]);
    let energy = lamp.energy();
    for _ in 0..600 {
        lamp.step(FRAME);
        assert!(lamp.angle() < 0.3 + 1e-9 && lamp.energy() < 1.001 * energy);
    }
}

#[test]
fn wind_moves_a_sign_only_across_its_hinge() {
    let mut sign = Lamp::<3, f64>::sign([0.0; 3], [0.0, 0.0, 1.0], 1.0).unwrap();
    sign.set_air_drag(2.0).unwrap();
    sign.set_wind([3.0, 0.0, 5.0]);
    for _ in 0..900 {
        sign.step(FRAME);
    }
    assert_near(sign.angle().tan(), 6.0 / GRAVITY, 1e-3);
    assert_eq!(sign.position()[2], 0.0);
}

#[test]
fn a_lamp_names_bad_input() {
    assert_eq!(Lamp::<2>::new([0.0, 0.0], -1.0).unwrap_err().name(), "length");
    assert_eq!(Lamp::<3>::sign([0.0; 3], [0.0; 3], 1.0).unwrap_err().name(), "axis");
    assert!(!Lamp::<2>::new([0.0, 0.0], 1.0).unwrap().step(f32::NAN).is_ok());
}

fn curve(damping_ratio: f64) -> SpringyCurve<2, f64> {
    let tuning = Tuning::from_frequency(2.0, damping_ratio).unwrap();
    SpringyCurve::new(tuning, [0.0, 0.0], [10.0, 0.0]).unwrap()
}

#[test]
fn a_plucked_curve_rings_at_its_tuning() {
    let mut line = curve(0.0);
    line.pluck(0.5, [0.0, 1.0]);
    for frame in 0..60 {
        assert_near(line.point_at(0.5)[1], (2.0 * TAU * f64::from(frame) * FRAME).cos(), 1e-9);
        line.step(FRAME);
    }
}

#[test]
fn a_shot_flies_out_wiggles_and_pulls_straight() {
    let mut line = curve(0.5);
    line.shoot(100.0, [0.0, 1.0]);
    assert_eq!(line.point_at(1.0), [0.0, 0.0]);
    line.step(0.05);
    assert_near(line.point_at(1.0)[0], 5.0, 1e-9);
    assert!(line.point_at(0.2)[1] > 0.1 && line.point_at(0.8)[1] < -0.1 && !line.has_arrived());
    line.step(60.0);
    assert!(line.is_at_rest() && line.points(9).all(|[_, y]| y == 0.0));
}

#[test]
fn a_slack_curve_is_about_as_long_as_it_is_told() {
    for length in [10.5, 13.0, 30.0] {
        let mut line = curve(1.0);
        line.set_length(length).unwrap();
        line.settle();
        let points: Vec<_> = line.points(200).collect();
        let pieces = points.windows(2).map(|p| (p[1][0] - p[0][0]).hypot(p[1][1] - p[0][1]));
        assert_near(pieces.sum::<f64>() / length, 1.0, 0.03);
    }
}

#[test]
fn the_rotation_takes_a_model_to_where_a_sign_is_on_any_hinge() {
    for hinge in [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.3, -2.0, 1.0]] {
        let mut sign = Lamp::<3, f64>::sign([0.0; 3], hinge, 2.0).unwrap();
        sign.reset(0.7);
        sign.step(0.2);
        let ([x, y, z, w], centre) = (sign.rotation(), sign.position());
        let down = [2.0 * (w * z - x * y), 2.0 * (x * x + z * z) - 1.0, -2.0 * (y * z + w * x)];
        sign.clear_hinge();
        for axis in 0..3 {
            assert_near(centre[axis], down[axis], 1e-12);
            assert_near(sign.position()[axis], down[axis], 1e-12);
        }
    }
}
