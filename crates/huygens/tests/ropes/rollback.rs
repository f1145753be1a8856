//! Saving and restoring: the same bits afterwards, and no trust in damaged bytes.

use huygens::rope::{Collider, Colliders};
use huygens::{Grapple, Lamp, Rope, SpringBatch, Tuning};

/// Plays uneven frames, then the later ones again on `fresh` and on the original.
macro_rules! replay {
    ($object:expr, $fresh:expr, $frame:expr) => {{
        let (mut object, mut fresh) = ($object, $fresh);
        let play: &mut dyn FnMut(&mut _, u32, f64) = &mut $frame;
        let dt = |frame: u32| 0.004 + 0.005 * f64::from(frame % 5);
        (0..70).for_each(|frame| play(&mut object, frame, dt(frame)));
        let saved = object.save();
        (70..200).for_each(|frame| play(&mut object, frame, dt(frame)));
        let end = object.save();
        assert_ne!(end, saved);
        for object in [&mut fresh, &mut object] {
            object.restore(&saved).unwrap();
            (70..200).for_each(|frame| play(object, frame, dt(frame)));
            assert!(object.save() == end);
        }
        for place in 0..saved.len() {
            let mut damaged = saved.clone();
            damaged[place] ^= 1 << (place % 8);
            assert!(object.restore(&damaged).is_err() && object.restore(&saved[..place]).is_err());
        }
        let mut buffer = vec![0; end.len() + 9];
        assert!(object.save_into(&mut buffer) == Ok(end.len()) && buffer.starts_with(&end));
        assert!(object.save_into(&mut buffer[..end.len() - 1]).is_err());
    }};
}

#[test]
fn a_rope_replays_to_the_bit_among_colliders_that_move() {
    let mut level = Colliders::new();
    let block = level.add(Collider::cuboid([0.8, -0.6, 0.0], [0.3; 3]).unwrap()).unwrap();
    let mut rope = Rope::<3, f64>::new([0.0; 3], [2.0, 0.0, 0.1], 20).unwrap();
    rope.add_collider(Collider::plane([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]).unwrap()).unwrap();
    rope.add_load(2.0, 0.1).unwrap();
    rope.reel(1.5, 0.1);
    replay!(
        rope,
        Rope::new([0.0; 3], [1.0; 3], 3).unwrap(),
        |rope: &mut Rope<3, f64>, frame, dt| {
            let t = 0.002 * f64::from(frame);
            level.move_to(block, [0.8 - t, -0.6, 0.0]);
            rope.pin(0, [0.0, t * t, 0.0]);
            rope.move_load(0, 0.1 + t);
            rope.step_in(dt, &mut level);
        }
    );
}

#[test]
fn a_grapple_a_lamp_and_a_batch_replay_to_the_bit() {
    let mut level = Colliders::new();
    level.add(Collider::cuboid([0.0, -1.0, 0.0], [0.1, 0.1, 9.0]).unwrap()).unwrap();
    let hook = |z: f64| Grapple::<3, f64>::attach([0.0; 3], [2.0, 0.0, z], [0.0; 3]).unwrap();
    replay!(hook(1.0), hook(0.0), |hook: &mut Grapple<3, f64>, _, dt| _ =
        hook.step_in(dt, &mut level));

    let lamp = |length| Lamp::<2, f64>::new([0.0; 2], length).unwrap();
    replay!(lamp(1.0), lamp(2.0), |lamp: &mut Lamp<2, f64>, frame, dt| {
        lamp.move_pivot([0.01 * f64::from(frame), 0.0]);
        lamp.step(dt);
    });

    let mut batch = SpringBatch::<f32>::new();
    (0..7).for_each(|_| _ = batch.push(Tuning::WOBBLY, 1.0));
    replay!(batch, SpringBatch::new(), |batch: &mut SpringBatch, frame: u32, dt: f64| {
        batch.set_target(frame as usize % 7, frame as f32);
        batch.step(dt as f32);
    });
}

#[test]
fn bones_replay_to_the_bit() {
    let (mut tail, pose) = crate::bones::tail(4);
    tail.add_part(huygens::rope::BodyPart::sphere((0, [0.2, 0.3, -0.8]), 0.2).unwrap()).unwrap();
    replay!(tail, crate::bones::tail(4).0, |tail: &mut huygens::rope::Bones<f64>, frame, dt| {
        tail.pose(crate::bones::hips([0.0; 3], (0.05 * f64::from(frame)).sin()), pose.clone());
        tail.step(dt);
    });
}

#[test]
fn bytes_of_another_kind_are_refused() {
    let bytes = Lamp::<2>::new([0.0; 2], 1.0).unwrap().save();
    let error = Lamp::<3>::new([0.0; 3], 1.0).unwrap().restore(&bytes).unwrap_err();
    assert!(error.to_string().contains("of this kind"));
}
