//! A whole character's bones: many chains, branches, body parts and scale.

use std::f64::consts::TAU;

use fastrand::Rng;
use huygens::Tuning;
use huygens::rope::{BodyPart, Bone, Bones, Collider, Colliders, Shape};

use crate::bones::hips;
use crate::measure::{FRAME, assert_near, compose, distance, frequency, norm, rotate, turn};

const STRAIGHT: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

fn bone(offset: [f64; 3]) -> Bone<f64> {
    Bone::new(offset, STRAIGHT)
}

/// A chain from its parent's origin.
fn line(links: usize, offset: [f64; 3]) -> Vec<Bone<f64>> {
    (0..=links).map(|it| bone(if it == 0 { [0.0; 3] } else { offset })).collect()
}

fn scaled(mut matrix: [f64; 16], scale: f64) -> [f64; 16] {
    matrix[..12].iter_mut().for_each(|it| *it *= scale);
    matrix
}

fn spread(rng: &mut Rng, size: f64) -> [f64; 3] {
    [(); 3].map(|()| size * (2.0 * rng.f64() - 1.0))
}

fn tuning(frequency: f64, ratio: f64) -> Tuning {
    Tuning::from_frequency(frequency, ratio).unwrap()
}

fn play(bones: &mut Bones<f64>, frames: usize) {
    (0..frames).for_each(|_| bones.step(FRAME).result().unwrap());
}

fn tip(bones: &Bones<f64>) -> [f64; 3] {
    bones.points().last().unwrap()
}

fn from_line(point: [f64; 3], a: [f64; 3], b: [f64; 3]) -> f64 {
    let along: f64 = (0..3).map(|it| (point[it] - a[it]) * (b[it] - a[it])).sum();
    let share = (along / distance(a, b).powi(2).max(1e-30)).clamp(0.0, 1.0);
    distance(point, [0, 1, 2].map(|it| a[it] + share * (b[it] - a[it])))
}

#[test]
fn a_limp_bone_swings_with_a_pendulums_period() {
    let mut bob = Bones::new(hips([0.0; 3], 0.0), line(1, [0.75_f64.sqrt(), -0.5, 0.0])).unwrap();
    bob.set_tuning(tuning(0.001, 0.0)).unwrap();
    bob.set_gravity([0.0, -9.81, 0.0]).unwrap();
    let swings: Vec<f64> = (0..720).map(|_| (bob.step(FRAME), tip(&bob)[0]).1).collect();
    assert_near(1.0 / frequency(&swings, FRAME), 1.073_182_007 * TAU / 9.81_f64.sqrt(), 2e-3);
    assert_near(swings[500..].iter().fold(0.0, |most, it| it.max(most)), 0.866, 2e-3);
}

#[test]
fn a_long_chain_droops_as_a_cantilever_of_its_frequency() {
    let mut rod = Bones::new(hips([0.0; 3], 0.0), line(255, [1.0 / 255.0, 0.0, 0.0])).unwrap();
    rod.set_gravity([0.0, -1.0, 0.0]).unwrap();
    play(&mut rod, 300);
    // ω² = 1.8751⁴·EI/(ρL⁴), and the droop is ρgL⁴/(8EI).
    assert_near(-tip(&rod)[1] * (2.0 * TAU).powi(2), 1.875_104_f64.powi(4) / 8.0, 2e-3);
}

#[test]
fn a_fork_sways_as_it_is_tuned_and_its_rotations_give_its_points() {
    let offsets = [
        [0.0; 3],
        [0.0, 0.0, -0.3],
        [0.1, 0.0, -0.2],
        [0.1, 0.0, -0.2],
        [-0.1, 0.0, -0.2],
        [-0.1, 0.0, -0.2],
    ];
    let parents = [0, 0, 1, 2, 1, 4];
    let pose =
        (0..6).map(|it| if it == 4 { bone(offsets[4]).child_of(1) } else { bone(offsets[it]) });
    let mut fork = Bones::new(hips([0.0; 3], 0.0), pose).unwrap();
    fork.set_tuning(tuning(1.5, 0.05)).unwrap();
    fork.set_gravity([-2.0, 0.0, 0.0]).unwrap();
    play(&mut fork, 900);
    fork.set_gravity([0.0; 3]).unwrap();
    let mut sways = Vec::new();
    for _ in 0..240 {
        fork.step(FRAME);
        sways.push(fork.points().nth(1).unwrap()[0]);
        let mut world: Vec<([f64; 3], [f64; 4])> = Vec::new();
        for (index, (rotation, point)) in fork.rotations().zip(fork.points()).enumerate() {
            let (at, frame) = world.get(parents[index]).copied().unwrap_or(([0.0; 3], STRAIGHT));
            let at = [0, 1, 2].map(|it| at[it] + rotate(frame, offsets[index])[it]);
            assert!(distance(at, point) < 1e-12);
            world.push((at, compose(frame, rotation)));
        }
    }
    assert_near(frequency(&sways, FRAME), 1.5, 0.015);
}

#[test]
fn chains_in_one_object_move_as_they_would_alone() {
    let poses = [line(4, [0.0, 0.0, -0.1]), line(2, [0.2, 0.0, 0.0])];
    let parents = |t: f64| [hips([t * t, 0.0, 0.0], 0.0), hips([0.0, t * t, 0.0], t)];
    let mut all = poses.concat();
    all[5] = all[5].root_on(1);
    let mut both = Bones::with_parents(parents(0.0), all.clone()).unwrap();
    let mut each = [0, 1].map(|it| Bones::new(parents(0.0)[it], poses[it].clone()).unwrap());
    both.chain_mut(1).unwrap().set_tuning(tuning(1.0, 0.1)).unwrap();
    each[1].set_tuning(tuning(1.0, 0.1)).unwrap();
    for frame in 1..60 {
        let parents = parents(f64::from(frame) * FRAME);
        both.pose_all(parents, all.clone()).result().unwrap();
        both.step(FRAME);
        for it in 0..2 {
            each[it].pose(parents[it], poses[it].clone());
            each[it].step(FRAME);
        }
    }
    assert!(both.points().eq(each.iter().flat_map(Bones::points)));
    assert!(both.rotations().filter(|&it| distance(it, STRAIGHT) > 1e-3).count() >= 4);
}

#[test]
fn bones_of_no_length_change_nothing() {
    let sway = |extra: &[(usize, f64)]| {
        let mut pose = line(4, [0.0, 0.0, -0.25]);
        extra.iter().for_each(|&(at, length)| pose.insert(at, bone([length, 0.0, 0.0])));
        let mut tail = Bones::new(hips([0.0; 3], 0.0), pose.clone()).unwrap();
        for frame in 1..=20 {
            tail.pose(
                hips([0.1 * (1.0 - (0.2 * f64::from(frame)).cos()), 0.0, 0.0], 0.0),
                pose.clone(),
            );
            tail.step(FRAME);
        }
        tip(&tail)
    };
    assert!((sway(&[])[0] - 0.1 * (1.0 - 4_f64.cos())).abs() > 0.02);
    for extra in [&[(2, 1e-7)][..], &[(1, 0.0)], &[(5, 0.0)], &[(3, 0.0), (3, 1e-7), (3, 0.0)]] {
        assert!(distance(sway(extra), sway(&[])) < 1e-3, "{extra:?}");
    }
}

#[test]
fn hair_stays_outside_a_head_that_is_scaled() {
    let mut pose = line(6, [0.05, 0.0, 0.0]);
    pose[0] = bone([0.0, 0.14, 0.0]);
    for frames in [1, 60] {
        let mut hair = Bones::new(hips([0.0; 3], 0.0), pose.clone()).unwrap();
        hair.add_part(BodyPart::sphere((0, [0.0; 3]), 0.12).unwrap()).unwrap();
        hair.set_radius(0.01).unwrap();
        hair.set_tuning(tuning(0.3, 1.0)).unwrap();
        hair.set_gravity([0.0, -9.81, 0.0]).unwrap();
        play(&mut hair, 300);
        for frame in 1..400 {
            let scale = 1.0 + 7.0 * f64::from(frame.min(frames)) / f64::from(frames);
            hair.pose(scaled(hips([0.0; 3], 0.0), scale), pose.clone());
            hair.step(FRAME);
            let points: Vec<_> = hair.points().collect();
            let nearest = points.windows(2).map(|it| from_line([0.0; 3], it[0], it[1]));
            let nearest = nearest.fold(f64::MAX, f64::min) / scale;
            assert!(nearest > 0.129 && (frame < 399 || nearest < 0.131), "{frame}: {nearest}");
        }
    }
}

#[test]
fn a_chain_feels_nothing_of_the_space_that_it_sways_in() {
    let pose = line(5, [0.0, 0.0, -0.1]);
    let rotations = |is_carried: bool| {
        let parents = |t: f64| {
            let (at, angle) = if is_carried { (9.0 * t * t, (7.0 * t).sin()) } else { (0.0, 0.0) };
            [hips([at, 0.0, 0.0], angle), hips([at, 0.1 * (9.0 * t).cos(), 0.0], angle)]
        };
        let mut pose = pose.clone();
        pose[0] = pose[0].root_on(1);
        let mut tail = Bones::with_parents(parents(0.0), pose.clone()).unwrap();
        tail.set_space(0, is_carried.then_some(0)).unwrap();
        tail.set_gravity([0.0, -9.81, 0.0]).unwrap();
        tail.add_part(BodyPart::sphere((0, [0.01, -0.2, -0.4]), 0.1).unwrap()).unwrap();
        let mut all = Vec::new();
        for frame in 1..=50 {
            tail.pose_all(parents(f64::from(frame) * FRAME), pose.clone());
            tail.step(FRAME);
            all.extend(tail.rotations());
        }
        all
    };
    assert!(rotations(false).into_iter().any(|it| distance(it, STRAIGHT) > 0.05));
    assert!(rotations(true).into_iter().zip(rotations(false)).all(|(a, b)| distance(a, b) < 1e-4));
}

/// The tip's greatest distance from where it is under a body that moves smoothly, once under way.
fn shake(body_rate: f64, frame_rate: f64, jitter: f64, spin: f64) -> f64 {
    let mut pose = line(5, [0.0, 0.0, -0.1]);
    pose[0] = pose[0].root_on(1);
    // The hips bob with an animation, which runs at the frames' rate.
    let parents = |moved: f64, t: f64| {
        [0.0, 0.02 * (12.0 * t).sin()].map(|y| hips([5.0 * moved, y, 0.0], spin * moved))
    };
    let mut tails = [(); 2].map(|()| Bones::with_parents(parents(0.0, 0.0), pose.clone()).unwrap());
    let (mut rng, mut t, mut worst) = (Rng::with_seed(1), 0.0, 0_f64);
    while t < 8.0 {
        let dt = (1.0 + jitter * (2.0 * rng.f64() - 1.0)) / frame_rate;
        t += dt;
        let [a, b] = [(0, (t * body_rate).floor() / body_rate), (1, t)].map(|(it, moved)| {
            tails[it].pose_all(parents(moved, t), pose.clone());
            tails[it].step(dt);
            let [x, y, z] = tip(&tails[it]);
            rotate(turn([0.0, -spin * moved, 0.0]), [x - 5.0 * moved, y, z])
        });
        worst = if t > 3.0 { worst.max(distance(a, b)) } else { 0.0 };
    }
    worst
}

#[test]
fn a_body_that_moves_at_another_rate_does_not_shake_them() {
    for (body, frames) in [
        (50.0, 144.0),
        (50.0, 60.0),
        (60.0, 144.0),
        (30.0, 240.0),
        (20.0, 60.0),
        (60.0, 50.0),
        (50.0, 30.0),
    ] {
        for (jitter, spin) in [(0.0, 0.0), (0.1, 0.0), (0.02, 2.0)] {
            let shake = shake(body, frames, jitter, spin);
            assert!(shake < 0.004, "{body} Hz at {frames} Hz, {jitter}, {spin}: {shake}");
        }
    }
}

#[test]
fn a_sudden_stop_or_a_doubled_speed_is_felt_at_once_at_any_frame_rate() {
    let pose = line(5, [0.0, 0.0, -0.1]);
    let sway = |rate: u32| {
        let mut tail = Bones::new(hips([0.0; 3], 0.0), pose.clone()).unwrap();
        for frame in 1..=rate * 11 / 10 {
            let t = f64::from(frame) / f64::from(rate);
            tail.pose(
                hips([0.5 * t.min(1.0) + 0.5 * (t.min(1.0) - 0.5).max(0.0), 0.0, 0.0], 0.0),
                pose.clone(),
            );
            tail.step(1.0 / f64::from(rate));
        }
        tip(&tail)[0] - 0.75
    };
    assert!(sway(120) > 0.05);
    [30, 60, 240].into_iter().for_each(|rate| assert_near(sway(rate), sway(120), 1e-6));
}

/// A random tree of bones about 0.1 m long, some of no length.
fn tree(rng: &mut Rng) -> Vec<Bone<f64>> {
    let next = |index: usize| {
        let length = if index > 1 && rng.f64() < 0.1 { 0.0 } else { 0.03 + 0.1 * rng.f64() };
        let next = Bone::new([0.0, -length, 0.0], turn(spread(rng, 0.4)));
        if index > 1 && rng.f64() < 0.15 { next.child_of(rng.usize(..index)) } else { next }
    };
    (0..9).map(next).collect()
}

#[test]
fn any_tree_survives_any_abuse_and_returns_to_its_pose() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut pose = tree(rng);
        pose.truncate(rng.usize(2..10));
        let mut bones = Bones::new(hips([0.0; 3], 0.0), pose.clone()).unwrap();
        let rest: Vec<_> = bones.points().collect();
        bones.set_tuning(tuning(10_f64.powf(6.0 * rng.f64() - 3.0), rng.f64().powi(4))).unwrap();
        bones.set_gravity(spread(rng, 100.0)).unwrap();
        let reach = 10_f64.powf(4.0 * rng.f64() - 2.0);
        for _ in 0..60 {
            let parent = scaled(hips(spread(rng, reach), 6.0 * rng.f64()), 1.0 + rng.f64());
            bones.pose(parent, pose.clone()).result().unwrap();
            bones.step(0.3 * rng.f64().powi(6));
            assert!(bones.rotations().all(|it| (norm(it) - 1.0).abs() < 1e-9), "{seed}");
        }
        bones.pose(hips([0.0; 3], 0.0), pose.clone());
        bones.set_tuning(tuning(2.0, 0.3)).unwrap();
        bones.set_gravity([0.0; 3]).unwrap();
        play(&mut bones, 480);
        assert!(bones.is_asleep(), "{seed}");
        assert!(bones.points().zip(rest).all(|(a, b)| distance(a, b) < 1e-4), "{seed}");
    }
}

#[test]
fn a_skirt_keeps_out_of_a_kicking_leg_and_then_rests() {
    let mut touches = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let links = rng.usize(2..8);
        let mut pose = line(links, [0.0, -0.5 / links as f64, 0.0]);
        // The thigh swallows the lower of these roots as it rises.
        let is_buried = seed % 3 == 0;
        pose[0] = bone([0.12, if is_buried { 0.0 } else { 0.08 }, 0.1 * rng.f64() - 0.05]);
        let (rate, pace) = ([30.0, 60.0, 144.0][rng.usize(..3)], 3.0 + 7.0 * rng.f64());
        let knee = |t: f64| {
            let angle = 0.6 * (1.0 - (pace * t.min(2.0)).cos());
            [0.6 * angle.sin(), -0.6 * angle.cos(), 0.0]
        };
        let parents = |t: f64| [hips([0.0; 3], 0.0), hips(knee(t), 0.0)];
        let mut skirt = Bones::with_parents(parents(0.0), pose.clone()).unwrap();
        skirt.add_part(BodyPart::capsule((0, [0.0; 3]), (1, [0.0; 3]), 0.08).unwrap()).unwrap();
        skirt.set_radius(0.02).unwrap();
        skirt.set_tuning(tuning(1.0 + 3.0 * rng.f64(), 0.3 + 0.5 * rng.f64())).unwrap();
        skirt.set_gravity([0.0, -9.81 * rng.f64(), 0.0]).unwrap();
        for frame in 1..(20.0 * rate) as u32 {
            let t = f64::from(frame) / rate;
            skirt.pose_all(parents(t), pose.clone());
            skirt.step(1.0 / rate);
            let gaps = skirt.points().map(|point| from_line(point, [0.0; 3], knee(t)));
            let depth = 0.1 - gaps.fold(1.0, f64::min);
            // A frame that ends between ticks shows an impact late, by up to the knee's travel in one.
            let late = if rate > 120.0 { 0.36 * pace / 120.0 } else { 0.0 };
            assert!(is_buried || depth < 0.002 + late, "{seed}: {depth}");
            touches += u32::from(depth > -1e-3);
        }
        assert!(skirt.is_asleep(), "{seed}");
    }
    assert!(touches > 10_000);
}

#[test]
fn a_root_that_is_buried_in_a_collider_rests() {
    for depth in [0.01, 0.05, 0.1, 0.12] {
        let mut pose = line(6, [0.03, -0.04, 0.0]);
        pose[0] = bone([0.0, 0.12 - depth, 0.001]);
        let mut hair = Bones::new(hips([0.0; 3], 0.0), pose).unwrap();
        hair.add_part(BodyPart::sphere((0, [0.0; 3]), 0.12).unwrap()).unwrap();
        play(&mut hair, 900);
        assert!(hair.is_asleep() && norm(tip(&hair)) > 0.119, "{depth}");
    }
}

#[test]
fn planes_and_hollows_hold_a_chain_unless_it_is_told_to_ignore_them() {
    let lowest = |part: BodyPart, avoids: &[usize]| {
        let mut tail = Bones::new(hips([0.0; 3], 0.0), line(4, [0.1, 0.0, 0.0])).unwrap();
        tail.add_part(part).unwrap();
        tail.chain_mut(0).unwrap().avoid_only(avoids.iter().copied());
        tail.set_tuning(tuning(0.5, 1.0)).unwrap();
        tail.set_gravity([0.0, -9.81, 0.0]).unwrap();
        play(&mut tail, 300);
        tail.points().map(|it| it[1]).fold(0.0, f64::min)
    };
    let floor = BodyPart::plane((0, [0.0, -0.1, 0.0]), [0.0, 2.0, 0.0]).unwrap();
    let pipe = BodyPart::capsule((0, [0.0; 3]), (0, [1.0, 0.0, 0.0]), 0.1).unwrap().hollow();
    [floor, pipe].into_iter().for_each(|part| assert_near(lowest(part, &[0]), -0.1, 1e-4));
    assert!(lowest(floor, &[]) < -0.3);
}

#[test]
fn a_limp_bone_leans_on_a_level_with_its_weight_and_is_held_by_friction() {
    let corners = [[-9.0, -0.3, -9.0], [9.0, -0.3, -9.0], [0.0, -0.3, 9.0]];
    let slab = Collider::cuboid([0.0, -1.3, 0.0], [9.0, 1.0, 9.0]).unwrap();
    for floor in [Shape::mesh(corners, &[0, 1, 2]).unwrap(), slab.into()] {
        let mut level = Colliders::new();
        let id = level.add(floor).unwrap();
        let mut tail = Bones::new(hips([0.0; 3], 0.0), line(1, [1.0, 0.0, 0.0])).unwrap();
        tail.set_tuning(tuning(0.001, 0.0)).unwrap();
        tail.set_gravity([0.0, -10.0, 0.0]).unwrap();
        (0..120).for_each(|_| _ = tail.step_in(FRAME, &mut level));
        assert_near(tip(&tail)[1], -0.3, 0.006);
        for (push, slides) in [(3.0, false), (7.0, true)] {
            tail.set_gravity([0.0, -10.0, push]).unwrap();
            level.take_impulse::<f64>(id);
            (0..24).for_each(|_| _ = tail.step_in(FRAME, &mut level));
            assert_eq!(tip(&tail)[2] > 0.01, slides, "{:?}", tip(&tail));
            // Half of its 0.1 kg is at its tip.
            assert_near(
                level.take_impulse::<f64>(id).unwrap().linear()[1],
                -0.05 * 10.0 * 0.4,
                0.04,
            );
        }
        level.remove(id);
        (0..20).for_each(|_| _ = tail.step_in(FRAME, &mut level));
        assert!(tip(&tail)[1] < -0.5);
    }
}

#[test]
fn a_thin_bar_does_not_pass_between_two_joints() {
    let bar = Collider::cuboid([0.75, -0.2, 0.0], [0.01, 0.01, 5.0]).unwrap();
    for is_part in [false, true] {
        let mut level = Colliders::new();
        let mut tail = Bones::new(hips([0.0; 3], 0.0), line(2, [0.5, 0.0, 0.0])).unwrap();
        let part =
            BodyPart::capsule((0, [0.75, -0.2, -5.0]), (0, [0.75, -0.2, 5.0]), 0.01).unwrap();
        if is_part {
            _ = tail.add_part(part).unwrap()
        } else {
            _ = level.add(bar).unwrap()
        }
        tail.set_tuning(tuning(1.0, 0.3)).unwrap();
        tail.set_gravity([0.0, -30.0, 0.0]).unwrap();
        (0..300).for_each(|_| _ = tail.step_in(FRAME, &mut level));
        assert!(tip(&tail)[1] > -0.3, "{is_part}: {:?}", tip(&tail));
    }
}

#[test]
fn an_uneven_scale_keeps_the_joints_where_the_points_are() {
    let pose = line(4, [0.0, 0.1, -0.2]);
    let squashed =
        |x: f64| [2.0, 0.0, 0.0, 0.0, 0.0, 0.9, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0];
    let mut tail = Bones::new(squashed(0.0), pose.clone()).unwrap();
    for frame in 1..=8 {
        tail.pose(squashed(0.01 * f64::from(frame)), pose.clone());
        tail.step(FRAME);
    }
    let (mut at, mut frame) = ([0.0; 3], STRAIGHT);
    for rotation in tail.rotations().take(4) {
        frame = compose(frame, rotation);
        at = [0, 1, 2].map(|it| at[it] + rotate(frame, [0.0, 0.1, -0.2])[it]);
    }
    assert!(tip(&tail)[0] < 0.04);
    assert!(distance([0.08 + 2.0 * at[0], 0.9 * at[1], at[2]], tip(&tail)) < 0.003);
}

#[test]
fn a_wrong_skeleton_is_refused_by_name() {
    let refusal =
        |pose: &[Bone<f64>]| Bones::new(hips([0.0; 3], 0.0), pose.to_vec()).unwrap_err().name();
    let it = bone([0.1; 3]);
    assert_eq!(refusal(&[it, it.child_of(1)]), "child_of");
    assert_eq!(refusal(&[it, it, it.root_on(0), it.child_of(1)]), "child_of");
    assert_eq!(refusal(&[it.root_on(1), it]), "root_on");
    assert_eq!(refusal(&[it, it, it.root_on(0)]), "bones");
    assert_eq!(refusal(&[it; 257]), "bones");
    assert_eq!(refusal(&[it.with_scale([1e9; 3]); 9]), "bones");
    let mut tail = Bones::new(hips([0.0; 3], 0.0), [it; 3]).unwrap();
    assert!(tail.add_part(BodyPart::sphere((1, [0.0; 3]), 0.1).unwrap()).is_err());
    assert!(tail.set_space(0, Some(1)).is_err() && tail.chain_mut(1).is_err());
    assert!(tail.restore(&Bones::new(hips([0.0; 3], 0.0), [it; 4]).unwrap().save()).is_err());
}
