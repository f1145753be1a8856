//! Things that hang from a carrier which the game moves once a frame, against Newton's second law.

use huygens::{GRAVITY, Grapple, Lamp, Rope};

const RATES: [f64; 6] = [20.0, 30.0, 50.0, 60.0, 144.0, 360.0];

/// 10 kg, lying 2 m behind the origin with no gravity.
fn tow_line(links: usize) -> Rope<2, f64> {
    let mut rope = Rope::new([0.0, 0.0], [-2.0, 0.0], links).unwrap();
    rope.set_gravity([0.0, 0.0]).unwrap();
    rope.set_rope_mass(0.001).unwrap();
    rope.set_end_mass(10.0).unwrap();
    rope
}

/// The time at the end of each frame of three seconds.
fn frames(rate: f64) -> impl Iterator<Item = f64> {
    (1..=3 * rate as u32).map(move |frame| f64::from(frame) / rate)
}

#[test]
fn a_steady_tow_has_one_tension_at_every_frame_rate() {
    for rate in RATES {
        let mut ropes = [1, 20].map(tow_line);
        let mut hook = Grapple::<2, f64>::attach([0.0, 0.0], [-2.0, 0.0], [0.0, 0.0]).unwrap();
        hook.set_gravity([0.0, 0.0]).unwrap();
        for t in frames(rate) {
            hook.move_anchor([0.5 * t * t, 0.0]);
            hook.step(1.0 / rate);
            for rope in &mut ropes {
                rope.pin(0, [0.5 * t * t, 0.0]);
                rope.step(1.0 / rate);
                for tension in [rope.tension(0).unwrap(), 10.0 * hook.tension()] {
                    assert!(t < 1.0 || (tension - 10.0).abs() < 0.01, "{tension} N at {rate} Hz");
                }
            }
        }
    }
}

#[test]
fn a_sudden_start_throws_the_load_no_faster_than_its_carrier() {
    for rate in RATES {
        // It sets off part of the way through a frame.
        let mut rope = tow_line(10);
        for t in frames(rate) {
            rope.pin(0, [5.0 * (t - 0.507).max(0.0), 0.0]);
            rope.step(1.0 / rate);
        }
        let [speed, _] = rope.velocity(10).unwrap();
        assert!((speed - 5.0).abs() < 0.05, "{speed} at {rate} Hz");
    }
}

#[test]
fn a_long_frame_does_not_swing_what_leans_against_an_acceleration() {
    for hitch in [0.1, 0.25, 2.0, 60.0] {
        let mut lamp = Lamp::<2, f64>::new([0.0, 0.0], 0.1).unwrap();
        lamp.set_damping(3.0).unwrap();
        let mut t = 0.0;
        for frame in 0..700 {
            let dt = if frame == 600 { hitch } else { 1.0 / 60.0 };
            t += dt;
            lamp.move_pivot([1.5 * t * t, 0.0]);
            lamp.step(dt);
            let miss = lamp.angle() + 3_f64.atan2(GRAVITY);
            assert!(frame < 599 || miss.abs() < 1e-3, "{miss} rad after {hitch} s");
        }
    }
}

#[test]
fn a_long_frame_does_not_whip_a_bridge_with_one_moving_pin() {
    for (point, start, speed) in [(0, 0.0, 1.0), (20, 6.0, -1.0)] {
        let mut bridge = Rope::<2, f64>::bridge([0.0, 0.0], [6.0, 0.0], 10.0, 20).unwrap();
        let mut t = 0.0;
        for frame in 0..60 {
            let dt = if frame == 30 { 2.0 } else { 1.0 / 60.0 };
            t += dt;
            bridge.pin(point, [start + speed * t, 0.0]);
            bridge.step(dt);
            // Its middle has under a metre to fall, to hang from the nearer pins.
            assert!(bridge.kinetic_energy() < 0.5 * GRAVITY, "{}", bridge.kinetic_energy());
        }
    }
}

#[test]
fn an_inertial_curve_stays_straight_on_a_steady_boat_and_bows_as_it_speeds_up() {
    let tuning = huygens::Tuning::from_frequency(3.0, 0.8).unwrap();
    for (acceleration, dt) in [(0.0, 1.0 / 60.0), (0.0, 0.013), (2.0, 1.0 / 240.0)] {
        let mut line =
            huygens::SpringyCurve::<2, f64>::new(tuning, [0.0, 0.0], [0.0, 2.0]).unwrap();
        line.set_inertial(true);
        let mut x = 0.0;
        for frame in 1..=(3.0 / dt) as u32 {
            let t = f64::from(frame) * dt;
            x = 10.0 * t + 0.5 * acceleration * t * t;
            line.set_ends([x, 0.0], [x, 2.0]);
            line.step(dt);
        }
        // The middle has three quarters of each control point's a/ω².
        let bow = 0.75 * acceleration / tuning.stiffness();
        assert!((x - line.point_at(0.5)[0] - bow).abs() < 1e-9 + 0.01 * bow);
    }
}
