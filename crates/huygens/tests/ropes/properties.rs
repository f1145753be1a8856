//! Seeded abuse: yanks, long frames, wild mass ratios, coincident points and distant places.

use std::array::from_fn;

use fastrand::Rng;
use huygens::rope::Collider;
use huygens::{Grapple, Lamp, Rope, SpringyCurve, Tuning};

fn scale(rng: &mut Rng, lowest: f64, highest: f64) -> f64 {
    10_f64.powf(lowest + (highest - lowest) * rng.f64())
}

/// A place within `reach` of `centre`, and now and then exactly there.
fn near<const N: usize>(rng: &mut Rng, centre: [f64; N], reach: f64) -> [f64; N] {
    let reach = if rng.u8(..8) == 0 { 0.0 } else { reach };
    from_fn(|axis| centre[axis] + reach * (2.0 * rng.f64() - 1.0))
}

fn frame(rng: &mut Rng) -> f64 {
    [0.0, 2.0, 1e-7, 0.05, 1.0 / 144.0].get(rng.usize(..24)).copied().unwrap_or(1.0 / 60.0)
}

fn random_rope<const N: usize>(rng: &mut Rng, home: [f64; N], length: f64) -> Rope<N, f64> {
    let end = near(rng, home, length);
    let mut rope = Rope::bridge(home, end, length, rng.usize(1..=30)).unwrap();
    let mass = scale(rng, -3.0, 1.0);
    rope.set_rope_mass(mass).unwrap();
    rope.set_end_mass(mass / rope.links() as f64 * scale(rng, -1.0, 5.0)).unwrap();
    if rng.u8(..4) > 0 {
        rope.release(rope.links());
    }
    rope
}

fn abuse_rope<const N: usize>(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let (home, length) = (near(rng, [0.0; N], 1e4), scale(rng, -1.0, 1.5));
    let mut rope = random_rope(rng, home, length);
    rope.add_load(scale(rng, -2.0, 2.0), 0.0).unwrap();
    for _ in 0..80 {
        let (point, place) = (rng.usize(..=rope.links()), near(rng, home, 2.0 * length));
        match rng.u8(..60) {
            0 | 1 => rope.pin(0, place).result(),
            2 => rope.drag(point, place).result(),
            3..=5 => rope.release(point).result(),
            6 => rope.set_velocity(point, near(rng, [0.0; N], 100.0)).result(),
            7 => rope.reel(length * scale(rng, -1.0, 0.3), 10.0).result(),
            8 => rope.set_links(rng.usize(1..=30)),
            9 => rope.set_length(length * scale(rng, -1.0, 0.3)),
            10 => rope.move_load(0, length * rng.f64()).result(),
            11 => rope.cut(point.min(rope.links() - 1)).result(),
            12 => rope.set_gravity(near(rng, [0.0; N], 30.0)),
            13 => rope.add_collider(Collider::capsule(place, home, 0.1).unwrap()).map(drop),
            14 => rope.add_collider(Collider::plane(place, [1.0; N]).unwrap()).map(drop),
            15 => {
                rope.settle();
                Ok(())
            }
            _ => Ok(()),
        }
        .unwrap();
        let (ticks, sweeps) = (rope.ticks(), rope.sweeps());
        rope.step(frame(rng)).result().unwrap();
        let (ticks, sweeps) = (rope.ticks() - ticks, rope.sweeps() - sweeps);
        assert!(ticks <= 30 && sweeps <= 230 * ticks);
        let forces = (0..=rope.links()).flat_map(|point| rope.force_on(point).unwrap());
        let readings = [rope.energy(), rope.stretch(), rope.sag()];
        assert!(
            rope.points().flatten().chain(forces).chain(readings).all(f64::is_finite),
            "{seed}"
        );
    }
}

#[test]
fn no_abuse_of_a_rope_gives_nan() {
    (0..60).for_each(abuse_rope::<2>);
    (60..120).for_each(abuse_rope::<3>);
}

/// Yanks a rope whose masses are scaled down alike until its load is at most `heaviest`. Returns
/// its worst stretch, and checks that it gains no energy once it is left alone.
fn yank(seed: u64, heaviest: f64) -> f64 {
    let rng = &mut Rng::with_seed(seed);
    let (home, length) = (near(rng, [0.0; 3], 1e4), scale(rng, -0.5, 1.0));
    let mut rope = random_rope(rng, home, length);
    rope.release(rope.links());
    let lighter = (heaviest / rope.end_mass()).min(1.0);
    rope.set_rope_mass(rope.rope_mass() * lighter).unwrap();
    rope.set_end_mass(rope.end_mass() * lighter).unwrap();
    rope.set_stiffness(1e9).unwrap();
    for _ in 0..90 {
        rope.step(1.0 / 60.0);
    }
    let mut stretch: f64 = 0.0;
    for _ in 0..5 {
        rope.pin(0, near(rng, home, 0.3));
        rope.step(1.0 / 60.0);
        stretch = stretch.max(rope.stretch());
    }
    rope.step(1.0 / 60.0);
    let energy = rope.energy();
    for _ in 0..60 {
        rope.step(frame(rng));
        assert!(rope.energy() <= 1.005 * energy + 1e-6, "seed {seed}: {}", rope.energy() / energy);
        stretch = stretch.max(rope.stretch());
    }
    // A pin that leaps by up to 1.04 m a frame can reverse at 125 m/s, which strains a rope by v·√(m/EA·L).
    let hooke = 125.0 * (rope.end_mass() / (1e9 * length)).sqrt();
    assert!(stretch < 1e-3 + hooke, "seed {seed}: {stretch} against {hooke}");
    stretch
}

#[test]
fn a_rope_yanked_with_a_player_on_it_keeps_its_length() {
    for seed in 0..150 {
        let stretch = yank(seed, 80.0);
        assert!(stretch < 0.01, "seed {seed}: stretch {stretch}");
    }
}

#[test]
fn a_rope_yanked_with_tonnes_on_it_stretches_no_more_than_hooke_allows() {
    (0..150).for_each(|seed| _ = yank(seed, f64::INFINITY));
}

#[test]
fn no_abuse_of_a_lamp_a_grapple_or_a_curve_gives_nan() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (home, length) = (near(rng, [0.0; 3], 1e4), scale(rng, -6.0, 3.0));
        let mut lamp = Lamp::<3, f64>::new(home, length).unwrap();
        let mut hook = Grapple::<3, f64>::attach(home, near(rng, home, length), [0.0; 3]).unwrap();
        let tuning = Tuning::from_frequency(scale(rng, -1.0, 2.0), rng.f64()).unwrap();
        let mut curve = SpringyCurve::<3, f64>::new(tuning, home, home).unwrap();
        for _ in 0..100 {
            let (place, push) = (near(rng, home, length), near(rng, [0.0; 3], 100.0));
            let outcomes = match rng.u8(..20) {
                0 => [lamp.move_pivot(place), hook.move_anchor(place), curve.set_ends(home, place)],
                1 => [
                    lamp.apply_impulse_at(push, place),
                    hook.add_velocity(push),
                    curve.shoot(9.0, push),
                ],
                2 => [
                    lamp.point_at(place),
                    hook.set_state(place, push),
                    curve.pluck(rng.f64(), push),
                ],
                3 => [lamp.set_wind(push), hook.reel(1e-6, 50.0), curve.teleport(push)],
                kind => {
                    let _ = match kind {
                        4 => lamp.set_hinge(push),
                        5 => lamp.set_limits(-rng.f64(), rng.f64(), 1.0),
                        6 => lamp.set_gyration(scale(rng, -6.0, 1.0), scale(rng, -6.0, 1.0)),
                        7 => hook.constrain(place, push, frame(rng), |_| Some(home)).map(drop),
                        _ => Ok(()),
                    };
                    let dt = frame(rng);
                    let corner = |_| rng.bool().then(|| near(rng, home, 0.1 * length));
                    [lamp.step(dt), hook.step_wrapping(dt, corner), curve.step(dt)]
                }
            };
            assert!(outcomes.iter().all(|outcome| outcome.is_ok()), "{seed}");
            let points =
                hook.points().chain(curve.points(4)).chain([lamp.position(), hook.velocity()]);
            let readings = [lamp.energy(), hook.tension()];
            assert!(
                points.flatten().chain(lamp.rotation()).chain(readings).all(f64::is_finite),
                "{seed}"
            );
        }
    }
}
