//! Pendulums against closed forms, published values and conservation laws.

#![allow(clippy::disallowed_methods, reason = "the platform's maths is independent truth")]

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3, PI, TAU};

use huygens::integrate::Method;
use huygens::pendulum::wrap_angle;
use huygens::{CycloidalPendulum, DoublePendulum, ElasticPendulum, ErrorKind, Pendulum};

#[track_caller]
fn near(value: f64, truth: f64, tolerance: f64) {
    assert!((value - truth).abs() <= tolerance, "{value} is not within {tolerance} of {truth}");
}

/// The time between the first two downward crossings of zero, as a stopwatch would give it.
fn measured_period(angle: f64) -> f64 {
    let (mut pendulum, mut crossings) = (Pendulum::new(1.0, angle).unwrap(), vec![]);
    while crossings.len() < 2 {
        let before = pendulum.angle();
        pendulum.step(0.001);
        if before > 0.0 && pendulum.angle() <= 0.0 {
            crossings.push(pendulum.elapsed() - pendulum.angle() / pendulum.angular_velocity());
        }
    }
    crossings[1] - crossings[0]
}

#[test]
fn a_small_swing_has_the_textbook_period() {
    near(measured_period(0.01) / (TAU / 9.81_f64.sqrt()), 1.0, 1e-5);
}

#[test]
fn a_sixty_degree_swing_is_seven_percent_slower() {
    near(measured_period(FRAC_PI_3) / (TAU / 9.81_f64.sqrt()), 1.07318200715, 1e-9);
}

#[test]
fn the_exact_period_holds_where_the_series_fails() {
    let pendulum = Pendulum::new(1.0, 0.0).unwrap();
    let table = [
        (60.0, 1.07318200715),
        (90.0, 1.18034059902),
        (120.0, 1.37288050062),
        (179.0, 3.90106516039),
    ];
    for (degrees, ratio) in table {
        let exact = pendulum.exact_period(f64::to_radians(degrees));
        near(exact / pendulum.small_angle_period(), ratio, 1e-11);
    }
    let shortfall = |angle: f64| 1.0 - pendulum.series_period(angle) / pendulum.exact_period(angle);
    near(shortfall(70_f64.to_radians()), 0.0008, 0.0001);
    near(shortfall(179_f64.to_radians()), 0.5, 0.01);
}

#[test]
fn a_frictionless_swing_is_unchanged_after_an_hour() {
    let mut pendulum = Pendulum::new(1.0, FRAC_PI_3).unwrap();
    let period = pendulum.exact_period(FRAC_PI_3);
    near(period, 2.152875, 1e-6);
    for _ in 0..1673 * 128 {
        pendulum.step(period / 128.0);
    }
    near(pendulum.angle(), FRAC_PI_3, 1e-14);
}

#[test]
fn the_closed_form_agrees_with_integration_from_any_start() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let mut exact = Pendulum::new(0.2 + 3.0 * random.f64(), 0.0).unwrap();
        exact.set_state(40.0 * (random.f64() - 0.5), 16.0 * (random.f64() - 0.5));
        let mut integrated = exact;
        integrated.set_method(Method::adaptive(1e-14).unwrap()).unwrap();
        let dt = 6.0 * random.f64();
        exact.step(dt);
        integrated.step(dt);
        near(exact.angle(), integrated.angle(), 1e-8);
        near(exact.angular_velocity(), integrated.angular_velocity(), 1e-8);
    }
}

#[test]
fn on_the_separatrix_it_creeps_up_to_the_top() {
    let mut pendulum = Pendulum::new(9.81, 0.0).unwrap();
    pendulum.apply_impulse(2.0 * 9.81);
    pendulum.step(3.0);
    near(pendulum.angle(), 2.0 * 3_f64.tanh().asin(), 1e-14);
    pendulum.step(1e4);
    near(pendulum.angle(), PI, 1e-14);
}

#[test]
fn from_a_hair_below_the_top_it_comes_back_there() {
    let start = PI - 1e-12;
    let mut pendulum = Pendulum::new(1.0, start).unwrap();
    pendulum.step(pendulum.exact_period(start) / 2.0);
    near(pendulum.angle(), -start, 1e-15);
}

#[test]
fn with_no_gravity_it_spins_steadily() {
    let mut pendulum = Pendulum::new(2.0, 1.0).unwrap();
    pendulum.set_gravity(0.0).unwrap();
    pendulum.apply_impulse(1.0);
    pendulum.step(100.0);
    assert_eq!(pendulum.angle(), 51.0);
}

#[test]
fn the_pull_at_the_bottom_of_a_level_release_is_three_weights() {
    let mut pendulum = Pendulum::new(2.0, FRAC_PI_2).unwrap();
    pendulum.set_mass(5.0).unwrap();
    pendulum.step(pendulum.exact_period(FRAC_PI_2) / 4.0);
    near(pendulum.tension(), 3.0 * 5.0 * 9.81, 1e-11);
}

#[test]
fn a_small_damped_swing_follows_the_linear_model_and_its_envelope() {
    let mut pendulum = Pendulum::new(1.0, 1e-7).unwrap();
    pendulum.set_damping(0.2).unwrap();
    pendulum.step(5.0 * TAU / 9.8_f64.sqrt());
    near(pendulum.angle() / 1e-7, pendulum.envelope(), 1e-11);
    pendulum.apply_impulse(1e-7);
    pendulum.step(1.0);
    near(pendulum.angle() / pendulum.small_angle(), 1.0, 1e-10);
}

#[test]
fn playback_speed_does_not_change_the_motion() {
    let mut fast = DoublePendulum::new([1.0; 2], [1.0; 2]).unwrap();
    fast.reset([120_f64.to_radians(); 2]);
    let mut slow = fast;
    (0..64).for_each(|_| assert!(fast.step(2.0 / 64.0).is_ok()));
    (0..128).for_each(|_| assert!(slow.step(1.0 / 64.0).is_ok()));
    assert_eq!(fast.angles(), slow.angles());
    near(fast.angles()[0], -1.91156968, 1e-8);
    near(fast.angles()[1], -1.88986419, 1e-8);
}

#[test]
fn undamped_energy_holds_to_a_billionth_for_a_hundred_seconds() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut spread = |decades: f64| 10_f64.powf(decades * (random.f64() - 0.5));
    for amplitude in [1e-9, 1e-4, 0.3, 1.5, 2.5, 3.1] {
        let masses = [spread(2.0), spread(2.0)];
        let mut double = DoublePendulum::new(masses, [spread(2.0), spread(2.0)]).unwrap();
        double.reset([amplitude, 0.9 * amplitude]);
        let before = double.energy();
        double.step(100.0).result().unwrap();
        near(double.energy() / before, 1.0, 1e-9);

        let mut elastic = ElasticPendulum::new(1.0, spread(1.0), 100.0 * spread(2.0)).unwrap();
        elastic.reset(amplitude, elastic.extension() + 0.1 * amplitude);
        let before = elastic.energy();
        elastic.step(100.0).result().unwrap();
        near(elastic.energy() / before, 1.0, 1e-9);
    }
}

#[test]
fn an_elastic_bob_can_pass_straight_through_the_pivot() {
    let mut elastic = ElasticPendulum::new(1.0, 1.0, 40.0).unwrap();
    elastic.reset(0.0, 2.5);
    let before = elastic.energy();
    elastic.step(100.0).result().unwrap();
    near(elastic.energy() / before, 1.0, 1e-9);
}

#[test]
fn an_elastic_pendulum_counts_its_turns_in_a_long_frame() {
    let mut whole = ElasticPendulum::new(1.0, 1.0, 400.0).unwrap();
    whole.apply_impulse([10.0, 0.0]);
    let mut framed = whole;
    whole.step(8.0);
    (0..512).for_each(|_| assert!(framed.step(1.0 / 64.0).is_ok()));
    assert!(whole.angle() > 5.0 * TAU);
    near(whole.angle(), framed.angle(), 1e-13);
}

#[test]
fn cycloidal_bobs_arrive_together_with_their_energy() {
    for degrees in [1.0, 10.0, 45.0, 80.0, 90.0] {
        let mut bob = CycloidalPendulum::new(1.0, f64::to_radians(degrees)).unwrap();
        let height = bob.bob_position()[1] + 1.0;
        bob.step(FRAC_PI_2 / 9.81_f64.sqrt());
        near(bob.bob_position()[0], 0.0, 1e-15);
        near(bob.energy(), 9.81 * height, 1e-14);
    }
}

#[test]
fn negative_angles_wrap_into_one_turn() {
    near(wrap_angle(-4.0), 2.283185, 1e-6);
    assert_eq!([wrap_angle(-PI), wrap_angle(PI)], [PI, PI]);
}

#[test]
fn single_precision_is_double_precision_rounded() {
    let (mut narrow, mut wide) =
        (Pendulum::new(1.0_f32, 1.0).unwrap(), Pendulum::new(1.0, 1.0).unwrap());
    narrow.step(1000.0);
    wide.step(1000.0_f64);
    assert_eq!(narrow.angle(), wide.angle() as f32);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    assert_eq!(Pendulum::new(0.0, 1.0).unwrap_err().name(), "length");
    assert_eq!(CycloidalPendulum::new(1.0, 1.6).unwrap_err().name(), "angle");
    assert_eq!(DoublePendulum::new([1.0, -1.0], [1.0; 2]).unwrap_err().name(), "mass2");
    let mut pendulum = Pendulum::new(1.0, 1.0).unwrap();
    pendulum.set_damping(1e12).unwrap();
    assert_eq!(pendulum.step(1.0).result().unwrap_err().kind(), ErrorKind::TooManySteps);
    for bad in [f64::NAN, f64::INFINITY] {
        let outcomes = [pendulum.step(bad), pendulum.reset(bad), pendulum.apply_impulse(bad)];
        assert!(outcomes.iter().all(|outcome| !outcome.is_ok()));
    }
    assert!(!pendulum.step(-1.0).is_ok());
    assert_eq!(
        [pendulum.angle(), pendulum.angular_velocity(), pendulum.elapsed()],
        [1.0, 0.0, 0.0]
    );
}

#[test]
fn a_swept_drive_and_the_envelope_do_not_depend_on_how_long_it_has_hung() {
    let [fresh, old] = [0.0, 1000.0].map(|idle| {
        let mut pendulum = Pendulum::new(1.0, 0.0).unwrap();
        pendulum.step(idle);
        pendulum.set_damping(0.5).unwrap();
        for frame in 0..200 {
            pendulum.set_drive(0.3, 3.0 + 0.001 * f64::from(frame)).unwrap();
            pendulum.step(0.125);
        }
        [pendulum.angle(), pendulum.envelope()]
    });
    near(old[0], fresh[0], 1e-9);
    near(old[1], (-6.25_f64).exp(), 1e-12);
}

#[test]
fn setting_what_is_already_so_changes_no_bit() {
    let mut left = Pendulum::new(1.0, 1.0).unwrap();
    left.set_method(Method::semi_implicit_euler(1.0 / 240.0).unwrap()).unwrap();
    let mut fussed = left;
    for _ in 0..1000 {
        fussed.set_gravity(9.81).unwrap();
        fussed.step(0.001);
        left.step(0.001);
    }
    assert_eq!(fussed.angle(), left.angle());
}
