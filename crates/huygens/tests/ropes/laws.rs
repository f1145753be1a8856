//! The solver's laws, over random scenes at 30 to 240 Hz with jitter. Each test holds the worst case.
//! Hooke's law is in `elastic.rs`.

use std::array::from_fn;
use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use huygens::GRAVITY;
use huygens::rope::{Collider, Handle, Rig, RigPlan, Rope, Strand, Winch, World};

use crate::engine::{Falling, SIZE};
use crate::level::{any_level, level_of};
use crate::measure::{cross, distance, norm};

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(rng.f64())
}

fn any(rng: &mut Rng, size: f64) -> [f64; 3] {
    from_fn(|_| size * (2.0 * rng.f64() - 1.0))
}

/// The lengths of the frames in so many seconds.
fn frames(rng: &mut Rng, seconds: f64) -> Vec<f64> {
    let (rate, jitter) = (between(rng, 30.0, 240.0), [0.0, 0.3][rng.usize(..2)]);
    (0..(seconds * rate) as usize)
        .map(|_| (1.0 + jitter * (2.0 * rng.f64() - 1.0)) / rate)
        .collect()
}

/// Fails with the worst of the seeds, if that is over the limit.
#[track_caller]
fn hold(seeds: impl Iterator<Item = u64>, limit: f64, measure: impl Fn(&mut Rng) -> f64) {
    let results = seeds.map(|seed| (measure(&mut Rng::with_seed(seed)), seed));
    let over: Vec<_> = results.filter(|it| it.0.is_nan() || it.0 > limit).collect();
    assert!(over.is_empty(), "over {limit}, with their seeds: {over:.4?}");
}

/// A limp, stiff or elastic rope of 0.5 kg.
fn any_rope(rng: &mut Rng, start: [f64; 3], end: [f64; 3], load: f64) -> Rope<3, f64> {
    let mut rope = Rope::new(start, end, rng.usize(8..30)).unwrap();
    rope.set_rope_mass(0.5).unwrap();
    rope.set_radius(0.02).unwrap();
    match rng.u8(..4) {
        0 => rope.set_bend_stiffness(between(rng, 1e-3, 1.0)).unwrap(),
        1 => {
            rope.set_stiffness((load + 0.5) * between(rng, 50.0, 5e3)).unwrap();
            rope.set_damping_ratio(0.3 * rng.f64()).unwrap();
        }
        _ => {}
    }
    rope
}

/// Bodies that are thrown on ropes, from pins that are close enough for them to tangle.
fn tangle(rng: &mut Rng) -> (World<3, f64>, Falling, Vec<Handle<Rope<3, f64>>>) {
    let (mut world, mut engine) = (World::new(), Falling::new(rng.u32(1..=4)));
    let ropes = (0..rng.u8(1..=3)).map(|index| {
        let (pin, mass) = ([0.0, 0.0, 0.5 * f64::from(index)], between(rng, 2.0, 500.0));
        let at = [2.0 * (2.0 * rng.f64() - 1.0), -1.0 - rng.f64(), pin[2]];
        let body = engine.add(at, any(rng, 2.0), mass, rng.bool());
        let mut rope = any_rope(rng, pin, [at[0], at[1] + SIZE, at[2]], mass);
        rope.tie(rope.links(), body, [0.0, SIZE, 0.0]).unwrap();
        world.add(rope)
    });
    let ropes = ropes.collect();
    (world, engine, ropes)
}

#[test]
fn tangled_bodies_gain_no_energy() {
    // In the last, the point next to a tie is wedged inside that body.
    hold((0..60).chain([196]), 0.03, |rng| {
        let (mut world, mut engine, ropes) = tangle(rng);
        let scale = 3.0 * GRAVITY * engine.solids.iter().map(|it| it.body.mass).sum::<f64>();
        // The ropes' own energy is left out, but for the height that they can lose.
        let first = engine.energy() + 0.5 * GRAVITY * ropes.len() as f64;
        let rises = frames(rng, 4.0).into_iter().map(|dt| {
            world.step_with(dt, &mut engine).result().unwrap();
            engine.step(dt);
            (engine.energy() - first) / scale
        });
        rises.fold(0.0, f64::max)
    });
}

#[test]
fn a_pin_and_a_winch_give_no_more_energy_than_their_work() {
    hold(0..60, 0.01, |rng| {
        let (mut level, load) = (any_level(rng), between(rng, 0.5, 100.0));
        let mut rope = any_rope(rng, [-0.6, 0.0, 0.0], [1.2, 0.1, 0.0], load);
        rope.set_end_mass(load).unwrap();
        rope.reel(between(rng, 1.0, 3.0), 0.5 * rng.f64());
        let (reach, omega, scale) =
            (any(rng, 0.2), between(rng, 1.0, 6.0), 2.0 * GRAVITY * (load + 0.5));
        // `energy` is measured from a rest that moves with the pin and the winch, so height is counted here.
        let energy = |rope: &Rope<3, f64>| {
            let mut free = rope.clone();
            free.release(0);
            free.potential_energy() + rope.kinetic_energy()
        };
        let (mut work, mut least, mut rise) = (0.0, energy(&rope), 0.0_f64);
        for tick in 1..=480 {
            let (length, from) = (rope.length(), rope.position(0).unwrap());
            let to: [f64; 3] = from_fn(|axis| {
                [-0.6, 0.0, 0.0][axis]
                    + reach[axis] * (1.0 - (omega * f64::from(tick) / 120.0).cos())
            });
            rope.pin(0, to);
            rope.step_in(1.0 / 120.0, &mut level);
            let tension = (0..rope.links()).map(|it| rope.tension(it).unwrap()).sum::<f64>()
                / rope.links() as f64;
            // The winch lifts the rope's own weight evenly, but meets friction at its own end.
            let hauled = length - rope.length();
            work += (tension * hauled).max(rope.tension(0).unwrap() * hauled);
            work -= (0..3)
                .map(|axis| rope.force_on(0).unwrap()[axis] * (to[axis] - from[axis]))
                .sum::<f64>();
            least = least.min(energy(&rope) - work);
            rise = rise.max((energy(&rope) - work - least) / (scale + rope.kinetic_energy()));
        }
        rise
    });
}

#[test]
fn with_nothing_fixed_momentum_is_kept() {
    hold(0..40, 0.01, |rng| {
        let (mut world, mut engine, ropes) = tangle(rng);
        engine.gravity = 0.0;
        let hub =
            engine.add([0.0, 1.5 * SIZE, 0.0], [0.0, 3.0, 0.0], between(rng, 2.0, 500.0), true);
        for &rope in &ropes {
            let [x, y, z] = world[rope].point(0).unwrap();
            world[rope].tie(0, hub, [x, y - 1.5 * SIZE, z]).unwrap();
            world[rope].set_rope_mass(1e-3).unwrap();
        }
        // A twin's velocity lags by what it is owed, so it is the centre of mass that must go straight on.
        let moment = |engine: &Falling, t: f64| -> [f64; 3] {
            from_fn(|axis| {
                engine
                    .solids
                    .iter()
                    .map(|it| it.body.mass * (it.body.position[axis] + t * it.body.velocity[axis]))
                    .sum()
            })
        };
        let frames = frames(rng, 3.0);
        let (expected, scale) = (
            moment(&engine, frames.iter().sum()),
            engine.solids.iter().map(|it| it.body.mass).sum::<f64>(),
        );
        for dt in frames {
            world.step_with(dt, &mut engine).result().unwrap();
            engine.step(dt);
        }
        distance(moment(&engine, 0.0), expected) / scale
    });
}

#[test]
fn a_snatch_has_one_motion_and_one_peak_at_every_frame_rate() {
    hold(0..150, 1.0, |rng| {
        let (mass, fall, side, substeps) =
            (between(rng, 5.0, 2000.0), 0.2 + rng.f64(), rng.f64(), rng.u32(1..=4));
        let (links, stiffness) =
            (rng.usize(5..30), rng.bool().then(|| mass * between(rng, 100.0, 1e4)));
        let results = [30.0, 60.0, 144.0, 240.0].map(|rate: f64| {
            let (mut world, mut engine) = (World::new(), Falling::new(substeps));
            let at = [side, fall - 3.0, 0.0];
            let mut rope =
                Rope::<3, f64>::bridge([0.0; 3], at, norm([side, 3.0, 0.0]), links).unwrap();
            rope.set_rope_mass(0.1).unwrap();
            stiffness.into_iter().for_each(|it| rope.set_stiffness(it).unwrap());
            rope.tie(links, engine.add(at, [0.0; 3], mass, true), [0.0; 3]).unwrap();
            let (rope, mut peak) = (world.add(rope), 0.0_f64);
            for _ in 0..rate as usize {
                world.step_with(1.0 / rate, &mut engine);
                engine.step(1.0 / rate);
                peak = peak.max(world[rope].tension(0).unwrap());
            }
            (engine.solids[0].body.position, peak)
        });
        let (place, peak) = results[3];
        results
            .iter()
            .map(|it| (distance(it.0, place) / 0.02).max((it.1 / peak - 1.0).abs() / 0.2))
            .fold(0.0, f64::max)
    });
}

#[test]
fn a_rope_that_hangs_slack_is_snatched_with_no_bounce() {
    hold(0..200, 0.15, |rng| {
        let (mass, at) = (between(rng, 2.0, 2000.0), [rng.f64(), rng.f64() - 2.8, 0.0]);
        let (mut world, mut engine) = (World::new(), Falling::new(rng.u32(1..=4)));
        let links = rng.usize(5..30);
        let mut rope = Rope::<3, f64>::bridge([0.0; 3], at, norm([at[0], 3.0]), links).unwrap();
        rope.set_rope_mass(0.1).unwrap();
        rope.tie(links, engine.add(at, [0.0; 3], mass, true), [0.0; 3]).unwrap();
        let (rope, mut outward, mut inward) = (world.add(rope), 0.0_f64, 0.0_f64);
        for dt in frames(rng, 0.7) {
            world.step_with(dt, &mut engine);
            engine.step(dt);
            let (at, velocity) =
                (world[rope].position(links).unwrap(), world[rope].velocity(links).unwrap());
            let speed = (at[0] * velocity[0] + at[1] * velocity[1]) / norm(at);
            (outward, inward) = (outward.max(speed), inward.max(-speed));
        }
        inward / outward
    });
}

#[test]
fn no_link_enters_a_box() {
    hold(0..60, 0.0, |rng| {
        let (half, load) = (any(rng, 0.15).map(|it| it + 0.16), between(rng, 0.1, 200.0));
        let mut level = level_of(Collider::cuboid([0.0; 3], half).unwrap(), rng.f64());
        let mut rope = any_rope(rng, [-0.5, 0.6, 0.0], [1.5, 0.7, 0.0], load);
        rope.set_end_mass(load).unwrap();
        rope.set_velocity(rope.links(), [0.0, -15.0 * rng.f64(), rng.f64()]);
        rope.reel(between(rng, 1.2, 3.0), rng.f64());
        let (mut t, mut deepest, sway) = (0.0, -1.0_f64, any(rng, 0.1));
        for dt in frames(rng, 3.0) {
            t += dt;
            rope.pin(
                0,
                from_fn::<_, 3, _>(|axis| {
                    [-0.5, 0.6, 0.0][axis] + sway[axis] * (1.0 - f64::cos(3.0 * t))
                }),
            );
            rope.step_in(dt, &mut level);
            let points: Vec<_> = rope.positions().collect();
            for (pair, share) in
                points.windows(2).flat_map(|it| (0..16).map(move |k| (it, f64::from(k) / 16.0)))
            {
                let depths = (0..3)
                    .map(|i| half[i] - (pair[0][i] + share * (pair[1][i] - pair[0][i])).abs());
                deepest = deepest.max(depths.fold(1.0, f64::min));
            }
        }
        deepest
    });
}

/// A closed loop of rope through these points.
fn ring(points: impl Iterator<Item = [f64; 3]>, radius: f64, mass: f64) -> Rig<3, f64> {
    let mut plan = RigPlan::new();
    let knots: Vec<_> = points
        .enumerate()
        .map(|(it, at)| plan.knot(at, if it == 0 { mass } else { 0.02 }).unwrap())
        .collect();
    knots.iter().for_each(|&it| {
        _ = plan.add(Strand::rope(it, (it + 1) % knots.len()).with_links(1).with_mass(0.0)).unwrap()
    });
    let mut ring = plan.build().unwrap();
    ring.set_radius(radius).unwrap();
    ring
}

/// Gauss's linking number, from the solid angle of each pair of links.
fn linking_number(rings: [&Rig<3, f64>; 2]) -> f64 {
    let [a, b] = rings.map(|it| it.positions().collect::<Vec<_>>());
    let dot = |p: [f64; 3], q: [f64; 3]| (0..3).map(|axis| p[axis] * q[axis]).sum::<f64>();
    let angle = |p, q, r| 2.0 * dot(p, cross(q, r)).atan2(1.0 + dot(p, q) + dot(q, r) + dot(r, p));
    let pairs = (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j)));
    let angles = pairs.map(|(i, j)| {
        let [p, q, r, s] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(di, dj)| {
            let (from, to) = (a[(i + di) % a.len()], b[(j + dj) % b.len()]);
            from_fn(|axis| (to[axis] - from[axis]) / distance(from, to))
        });
        angle(p, q, r) + angle(r, s, p)
    });
    angles.sum::<f64>() / (4.0 * PI)
}

#[test]
fn linked_rings_stay_linked() {
    hold(0..40, 0.01, |rng| {
        let (radius, mass, count) =
            (between(rng, 0.005, 0.03), between(rng, 0.02, 100.0), rng.u32(10..30));
        let circle =
            || (0..count).map(move |it| (TAU * f64::from(it) / f64::from(count)).sin_cos());
        let mut world = World::new();
        let upper = world.add(ring(circle().map(|(x, y)| [0.4 * x, 0.4 * y, 0.0]), radius, 0.02));
        let lower =
            world.add(ring(circle().map(|(z, y)| [0.0, -0.4 - 0.4 * y, 0.4 * z]), radius, mass));
        world[upper].pin(0, [0.0, 0.4, 0.0]);
        world[lower].set_velocity(0, any(rng, 8.0));
        let errors = frames(rng, 2.0).into_iter().map(|dt| {
            world.step(dt);
            (linking_number([&world[upper], &world[lower]]).abs() - 1.0).abs()
        });
        errors.fold(0.0, f64::max)
    });
}

#[test]
fn what_cannot_move_stalls() {
    hold(0..60, 1.5, |rng| {
        let (post, force) = (between(rng, 0.02, 0.3), between(rng, 500.0, 2e4));
        let mut level = level_of(
            Collider::capsule([0.0, -9.0, 0.0], [0.0, 9.0, 0.0], post).unwrap(),
            rng.f64(),
        );
        let (out, links) = (post + 0.03, rng.usize(10..40));
        let end = [-1.0, 0.0, -out];
        let mut rope = Rope::<3, f64>::along(
            [[-1.0, 0.0, out], [out, 0.0, out], [out, 0.0, -out], end],
            links,
        )
        .unwrap();
        rope.set_radius(0.02).unwrap();
        rope.set_rope_mass(0.2).unwrap();
        let (is_dragged, speed, mut t, mut most) =
            (rng.bool(), between(rng, 0.2, 2.0), 0.0, 0.0_f64);
        if !is_dragged {
            rope.pin(links, end);
            rope.reel_with(0.1, speed, Winch::new().with_max_force(force));
        }
        for dt in frames(rng, 4.0) {
            t += dt;
            if is_dragged {
                rope.drag_with(links, [end[0] - speed * t, 0.0, end[2]], force);
            }
            rope.step_in(dt, &mut level);
            most = most
                .max((0..links).map(|it| rope.tension(it).unwrap()).sum::<f64>() / links as f64);
        }
        if rope.is_stalled() { most / force } else { f64::INFINITY }
    });
}

#[test]
fn what_is_damped_comes_to_rest_and_sleeps() {
    hold(0..30, 0.0, |rng| {
        let (mut world, mut engine, ropes) = tangle(rng);
        engine.damping = 2.0;
        ropes.iter().for_each(|&it| world[it].set_damping(2.0).unwrap());
        for dt in frames(rng, 25.0) {
            world.step_with(dt, &mut engine).result().unwrap();
            engine.step(dt);
        }
        ropes.iter().filter(|&&it| !world[it].is_asleep()).count() as f64
    });
}
