//! What must hold for any spring, tried on seeded random ones.

#![allow(clippy::disallowed_methods, reason = "the platform's maths is independent truth")]

use fastrand::Rng;
use huygens::{Spring, SpringBatch, Tuning};

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

fn decades(random: &mut Rng, low: f64, high: f64) -> f64 {
    10_f64.powf(between(random, low, high))
}

fn any_tuning(random: &mut Rng) -> Tuning {
    let ratio = match random.u8(..6) {
        0 => 0.0,
        1 => 1.0,
        2 => 1.0 + between(random, -1.0, 1.0) * decades(random, -15.0, -3.0),
        _ => decades(random, -3.0, 4.0),
    };
    let tuning = Tuning::from_frequency(decades(random, -2.0, 1.0), ratio).unwrap();
    tuning.with_mass(decades(random, -2.0, 2.0)).unwrap()
}

fn any_spring(random: &mut Rng) -> Spring {
    let spring = Spring::new(any_tuning(random), between(random, -1.0, 1.0));
    let spring = spring.with_target(between(random, -1.0, 1.0)).unwrap();
    spring.with_velocity(between(random, -5.0, 5.0)).unwrap()
}

/// Uneven steps, or many equal ones.
fn any_split(random: &mut Rng) -> Vec<f64> {
    let (count, span) = (random.usize(2..600), decades(random, -3.0, 0.7));
    let is_even = random.bool();
    (0..count)
        .map(|_| span / count as f64 * if is_even { 1.0 } else { 2.0 * random.f64() })
        .collect()
}

fn assert_split_agrees(start: Spring, dts: &[f64], tolerance: f64) {
    let (mut split, mut size) = (start, (start.position() - start.target()).abs());
    for &dt in dts {
        split.step(dt).result().unwrap();
        size = size.max((split.position() - split.target()).abs()).max(split.position().abs());
    }
    let whole = start.after(dts.iter().sum()).unwrap();
    let error = (whole.position() - split.position()).abs();
    assert!(error <= tolerance * size, "{error:e} of {size}\n{start:#}\n{whole:#}");
}

#[test]
fn any_split_of_a_span_agrees_in_double_precision() {
    let random = &mut Rng::with_seed(1);
    for case in 0..3000 {
        let mut spring = any_spring(random);
        if case % 2 == 0 {
            spring.set_force(between(random, -20.0, 20.0));
        }
        if case % 3 == 0 {
            spring.set_target_velocity(between(random, -2.0, 2.0));
        }
        assert_split_agrees(spring, &any_split(random), 1e-12);
    }
}

#[test]
fn any_split_of_a_span_agrees_between_limits() {
    let random = &mut Rng::with_seed(2);
    for case in 0..3000 {
        let mut spring = any_spring(random);
        let restitution = [0.0, 0.5, 0.8][random.usize(..3)];
        spring.set_limits(between(random, -1.0, 0.0), random.f64(), restitution).unwrap();
        if case % 2 == 0 {
            spring.set_force(between(random, -20.0, 20.0));
        }
        if case % 3 == 0 {
            spring.set_target_velocity(between(random, -2.0, 2.0));
        }
        assert_split_agrees(spring, &any_split(random), 1e-9);
    }
}

#[test]
fn any_split_of_a_span_agrees_in_single_precision_and_in_a_batch() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..1000 {
        let (tuning, velocity) = (any_tuning(random), between(random, -5.0, 5.0) as f32);
        let start = Spring::new(tuning, 0.0_f32).with_target(1.0).unwrap();
        let start = start.with_velocity(velocity).unwrap();
        let mut batch = SpringBatch::new();
        batch.push(tuning, 0.0).unwrap();
        batch.set_target(0, 1.0);
        batch.add_velocity(0, velocity);
        let (mut split, mut span, mut size) = (start, 0.0, 1.0_f32);
        for dt in any_split(random).into_iter().map(|dt| dt as f32) {
            split.step(dt);
            batch.step(dt);
            span += f64::from(dt);
            size = size.max(split.position().abs());
        }
        let whole = start.after(span as f32).unwrap().position();
        assert!((split.position() - whole).abs() < 1e-4 * size);
        assert!((batch.positions()[0] - whole).abs() < 1e-4 * size);
    }
}

#[test]
fn an_unforced_spring_never_gains_energy() {
    let random = &mut Rng::with_seed(4);
    for _ in 0..1000 {
        let mut spring = any_spring(random);
        for _ in 0..50 {
            let before = spring.energy();
            spring.step(decades(random, -8.0, 2.0));
            assert!(spring.energy() <= before * (1.0 + 16.0 * f64::EPSILON), "{spring:#}");
        }
    }
}

#[test]
fn no_finite_input_gives_nan() {
    let random = &mut Rng::with_seed(5);
    let wild = |random: &mut Rng| match random.u8(..8) {
        0 => 0.0,
        1 => f64::MAX,
        2 | 3 => decades(random, -3.0, 3.0),
        _ => decades(random, -320.0, 308.0),
    };
    for _ in 0..20_000 {
        let Ok(tuning) = Tuning::physical(wild(random), wild(random), wild(random)) else {
            continue;
        };
        assert!(
            ![tuning.settle_time(), tuning.overshoot(), tuning.bounce()].iter().any(|x| x.is_nan())
        );
        let mut spring = Spring::new(tuning, wild(random));
        for _ in 0..12 {
            let value = wild(random) * if random.bool() { 1.0 } else { -1.0 };
            match random.u8(..40) {
                0..5 => _ = spring.set_target(value),
                5..10 => _ = spring.add_velocity(value),
                10..14 => _ = spring.set_force(value),
                14..17 => _ = spring.set_target_velocity(value),
                17..20 => _ = spring.follow(value, wild(random)),
                20 if random.u8(..20) == 0 => _ = spring.set_limits(value, wild(random), 0.5),
                _ => _ = spring.step(value.abs()),
            }
            let state = [spring.position(), spring.velocity(), spring.acceleration()];
            assert!(state.iter().all(|value| value.is_finite()), "{spring:#}");
            let ahead =
                [spring.overshoot(), spring.settle_time(0.001).unwrap_or(0.0), spring.energy()];
            assert!(!ahead.iter().any(|value| value.is_nan()), "{ahead:?}\n{spring:#}");
        }
    }
}

#[test]
fn forecasts_come_true() {
    let random = &mut Rng::with_seed(6);
    for _ in 0..500 {
        let spring = any_spring(random);
        let Some(time) = spring.settle_time(0.01).filter(|&time| time > 0.0) else { continue };
        let offset = |t: f64| spring.after(t).unwrap().position() - spring.target();
        assert!((offset(time).abs() - 0.01).abs() < 1e-9, "{spring:#}");
        let side = offset(0.0).signum();
        for step in (0..400).map(|k| f64::from(k) / 400.0) {
            assert!(offset(time + step / spring.frequency()).abs() < 0.01 + 1e-9);
            assert!(-side * offset(2.0 * step / spring.frequency()) <= spring.overshoot() + 1e-12);
        }
    }
}
