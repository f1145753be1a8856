//! Tails, as a scene graph would show them.

use std::f64::consts::{PI, TAU};

use huygens::Tuning;
use huygens::rope::{Bone, Bones, Collider, Colliders};

use crate::measure::{FRAME, assert_near, compose, distance, frequency, rotate, turn};

/// A world matrix, turned about y.
pub fn hips([x, y, z]: [f64; 3], angle: f64) -> [f64; 16] {
    let (sin, cos) = angle.sin_cos();
    [cos, 0.0, -sin, 0.0, 0.0, 1.0, 0.0, 0.0, sin, 0.0, cos, 0.0, x, y, z, 1.0]
}

fn offset(count: usize) -> [f64; 3] {
    [0.0, 0.0, -1.0 / (count - 1) as f64]
}

fn posed(count: usize, curl: f64) -> Vec<Bone<f64>> {
    vec![Bone::new(offset(count), turn([curl / count as f64, 0.0, 0.0])); count]
}

/// 1 m long, pointing back and curling up.
pub fn tail(count: usize) -> (Bones<f64>, Vec<Bone<f64>>) {
    (Bones::new(hips([0.0; 3], 0.0), posed(count, 1.0)).unwrap(), posed(count, 1.0))
}

/// Where the rotations put each bone, under hips at the origin.
fn joints(rotations: impl ExactSizeIterator<Item = [f64; 4]>, angle: f64) -> Vec<[f64; 3]> {
    let (offset, mut place, mut world) =
        (offset(rotations.len()), [0.0; 3], turn([0.0, angle, 0.0]));
    let joint = |rotation| {
        place = [0, 1, 2].map(|axis| place[axis] + rotate(world, offset)[axis]);
        world = compose(world, rotation);
        place
    };
    rotations.map(joint).collect()
}

#[test]
fn a_tail_swings_and_returns_to_its_pose() {
    let (mut tail, mut pose) = tail(8);
    let (rest, mut widest) = (tail.rotations().collect::<Vec<_>>(), 0.0_f64);
    for frame in 1..=420 {
        let angle = PI * f64::from(frame.min(20)) / 20.0;
        tail.pose(hips([0.0; 3], angle), pose).result().unwrap();
        tail.step(FRAME);
        // Nothing animates it, so the scene graph hands back what it was given.
        pose = tail.rotations().map(|rotation| Bone::new(offset(8), rotation)).collect();
        let shown = joints(tail.rotations(), angle);
        assert!(tail.points().zip(&shown).all(|(point, &joint)| distance(point, joint) < 0.02));
        widest = widest.max(distance(shown[7], joints(rest.iter().copied(), angle)[7]));
    }
    assert!(widest > 0.3 && tail.is_asleep());
    assert!(tail.rotations().zip(rest).all(|(now, rest)| distance(now, rest) < 1e-4));
}

#[test]
fn it_sways_as_it_is_tuned_whatever_its_bones() {
    for count in [2, 3, 6, 30] {
        let mut tail = Bones::new(hips([0.0; 3], 0.0), posed(count, 0.0)).unwrap();
        tail.set_tuning(Tuning::from_frequency(1.5, 0.1).unwrap()).unwrap();
        tail.set_gravity([-0.5, 0.0, 0.0]).unwrap();
        (0..600).for_each(|_| _ = tail.step(FRAME));
        tail.set_gravity([0.0; 3]).unwrap();
        let sways: Vec<f64> =
            (0..240).map(|_| (tail.step(FRAME), tail.points().last().unwrap()[0]).1).collect();
        assert_near(frequency(&sways, FRAME), 1.5 * 0.99_f64.sqrt(), 0.015);
        let peak =
            |cycle: usize| sways[40 * cycle..][..40].iter().fold(0.0, |most, it| it.max(most));
        assert_near((peak(1) / peak(2)).ln() / TAU, 0.1, 0.01);
    }
}

#[test]
fn it_moves_the_same_at_every_frame_rate() {
    let tip = |rate: u32| {
        let (mut tail, _) = tail(8);
        for frame in 1..=2 * rate {
            let t = f64::from(frame) / f64::from(rate);
            let wave = 1.0 - (4.0 * t).cos();
            tail.pose(hips([0.3 * wave, 0.0, t * t], 0.5 * wave), posed(8, 1.0 + 0.3 * wave));
            tail.step(1.0 / f64::from(rate));
        }
        tail.points().last().unwrap()
    };
    for rate in [30, 50, 60, 144] {
        assert!(distance(tip(rate), tip(360)) < 0.005, "{rate}: {}", distance(tip(rate), tip(360)));
    }
}

#[test]
fn it_keeps_out_of_the_bodys_capsules() {
    let ((mut tail, _), mut body) = (tail(10), Colliders::new());
    let leg = Collider::capsule([0.3, -2.0, -0.6], [0.3, 2.0, -0.6], 0.15).unwrap();
    body.add(leg.with_friction(0.0).unwrap()).unwrap();
    tail.set_radius(0.03).unwrap();
    let mut nearest = f64::MAX;
    for frame in 1..=240 {
        let angle = -1.2 * (f64::from(frame) / 10.0).sin();
        tail.pose(hips([0.0; 3], angle), posed(10, 1.0));
        tail.step_in(FRAME, &mut body);
        nearest =
            tail.points().map(|[x, _, z]| distance([x, z], [0.3, -0.6])).fold(nearest, f64::min);
    }
    // What is drawn leads the last tick with the root, by up to 8 mm here.
    assert_near(nearest, 0.18, 0.01);
}

#[test]
fn a_scaled_and_mirrored_skeleton_is_turned_alike() {
    let rotations = |[x, y, z]: [f64; 3]| {
        let parent =
            |t: f64| [x, 0.0, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, 0.0, z, 0.0, x * t, 0.0, 0.0, 1.0];
        let mut tail = Bones::new(parent(0.0), posed(5, 1.0)).unwrap();
        for frame in 1..=10 {
            tail.pose(parent(f64::from(frame) / 30.0), posed(5, 1.0));
            tail.step(FRAME);
        }
        tail.rotations().collect::<Vec<_>>()
    };
    let (plain, mirrored) = (rotations([1.0; 3]), rotations([-0.01, 0.01, 0.01]));
    assert!(plain[0][1].abs() > 0.01);
    assert!(plain.into_iter().zip(mirrored).all(|(a, b)| distance(a, b) < 1e-4));
}

#[test]
fn it_comes_round_after_an_exact_about_turn() {
    for (count, rate) in [(2, 60.0), (6, 30.0), (6, 60.0), (6, 144.0), (6, 240.0), (12, 120.0)] {
        let mut tail = Bones::new(hips([0.0; 3], 0.0), posed(count, 0.0)).unwrap();
        let mut mirrored = hips([0.0; 3], 0.0);
        mirrored[10] = -1.0;
        tail.pose(mirrored, posed(count, 0.0));
        (0..(6.0 * rate) as usize).for_each(|_| _ = tail.step(1.0 / rate));
        assert_near(tail.points().last().unwrap()[2], count as f64 / (count - 1) as f64, 1e-3);
    }
}

#[test]
fn a_bad_pose_is_refused_and_changes_nothing() {
    let (mut tail, pose) = tail(4);
    let before: Vec<_> = tail.points().collect();
    assert!(!tail.pose(hips([1.0; 3], 0.0), posed(5, 1.0)).is_ok());
    assert!(!tail.pose(hips([1.0; 3], 0.0), pose[..3].iter().copied()).is_ok());
    assert!(!tail.pose(hips([f64::NAN; 3], 0.0), pose.clone()).is_ok());
    assert!(Bones::new([0.0; 16], pose.clone()).is_err() && tail.pose([0.0; 16], pose).is_ok());
    tail.step(0.1);
    assert!(tail.points().zip(before).all(|(now, before)| distance(now, before) < 1e-9));
}
