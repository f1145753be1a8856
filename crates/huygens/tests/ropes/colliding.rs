//! Ropes on planes, spheres and capsules.

use std::f64::consts::PI;

use huygens::rope::Collider;
use huygens::{GRAVITY, Rope};

use crate::measure::FRAME;

#[test]
fn a_rope_wraps_a_peg_regains_its_height_and_unwraps() {
    let start = 2.0_f64.sqrt();
    // The peg meets 40 links at a point, and 25 in the middle of a link.
    for links in [40, 25] {
        let mut rope = Rope::<2, f64>::new([0.0, 0.0], [start, -start], links).unwrap();
        rope.set_rope_mass(0.1).unwrap();
        rope.set_end_mass(10.0).unwrap();
        rope.add_collider(Collider::sphere([-0.02, -1.0], 0.02).unwrap()).unwrap();
        let mut path = Vec::new();
        for _ in 0..180 {
            rope.step(FRAME);
            path.push(rope.end());
        }
        let left = path.iter().min_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
        let right = path[60..].iter().max_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
        assert!(left[0] > -1.0 && (left[1] + start).abs() < 0.02, "{left:?}");
        assert!(right[0] > 1.35 && (right[1] + start).abs() < 0.03, "{right:?}");
    }
}

#[test]
fn a_dropped_rope_rests_on_the_floor_and_sleeps() {
    let mut rope = Rope::<3, f64>::new([0.0, 1.0, 0.0], [1.0, 2.0, 0.5], 30).unwrap();
    rope.release(0);
    rope.set_radius(0.01).unwrap();
    rope.add_collider(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]).unwrap()).unwrap();
    for _ in 0..300 {
        rope.step(FRAME);
        assert!(rope.positions().all(|[_, y, _]| y > 0.009));
    }
    assert!(rope.is_asleep() && rope.positions().all(|[_, y, _]| y < 0.0101));
}

#[test]
fn friction_on_a_slope_follows_coulomb() {
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    for friction in [0.0, 0.3, 0.7] {
        let mut rope = Rope::<2, f64>::new([0.0, 0.0], [cos, sin], 10).unwrap();
        rope.release(0);
        let slope = Collider::plane([0.0, 0.0], [-sin, cos]).unwrap();
        rope.add_collider(slope.with_friction(friction).unwrap()).unwrap();
        for _ in 0..120 {
            rope.step(FRAME);
        }
        let [u, v] = rope.velocity(5).unwrap();
        let expected = (2.0 * GRAVITY * (sin - friction * cos)).max(0.0);
        assert!((u.hypot(v) - expected).abs() < 0.03 * expected + 1e-3, "{u} {v} {expected}");
    }
}

#[test]
fn a_rope_over_a_beam_holds_up_to_the_capstan_ratio() {
    let ratio = (0.3 * PI).exp();
    for (share, holds) in [(0.8, true), (1.25, false)] {
        let mut rope = Rope::<3, f64>::new([-1.0, 0.2, 0.0], [1.0, 0.2, 0.0], 60).unwrap();
        let beam = Collider::capsule([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 0.2).unwrap();
        rope.add_collider(beam.with_friction(0.3).unwrap()).unwrap();
        rope.release(0);
        rope.set_rope_mass(0.1).unwrap();
        rope.set_start_mass(10.0).unwrap();
        rope.set_end_mass(10.0).unwrap();
        rope.set_damping(5.0).unwrap();
        for _ in 0..300 {
            rope.step(FRAME);
        }
        for _ in 0..300 {
            rope.step(FRAME);
        }
        assert!(rope.is_asleep());
        let height = rope.end()[1];
        rope.set_end_mass(10.0 * ratio * share).unwrap();
        for _ in 0..90 {
            rope.step(FRAME);
        }
        let slipped = height - rope.end()[1];
        assert!(if holds { slipped < 0.005 } else { slipped > 0.1 }, "{share}: {slipped}");
    }
}

#[test]
fn a_moving_ball_pushes_a_sleeping_rope_aside() {
    let mut rope = Rope::<2, f64>::new([0.0, 0.0], [0.0, -2.0], 20).unwrap();
    let ball = |x: f64| Collider::sphere([x, -0.8], 0.15).unwrap();
    let number = rope.add_collider(ball(-0.5)).unwrap();
    for _ in 0..90 {
        rope.step(FRAME);
    }
    assert!(rope.is_asleep());
    for frame in 1..=30 {
        let x = -0.5 + 2.0 * f64::from(frame) * FRAME;
        rope.move_collider(number, ball(x));
        rope.step(FRAME);
        assert!(rope.positions().all(|[px, py]| (px - x).hypot(py + 0.8) > 0.148));
    }
    assert!(rope.position(10).unwrap()[0] > 0.6);
}

#[test]
fn a_rope_that_starts_inside_comes_out_gently() {
    let mut rope = Rope::<2, f64>::new([0.0, -0.5], [1.0, -0.5], 10).unwrap();
    rope.release(0);
    rope.add_collider(Collider::plane([0.0, 0.0], [0.0, 1.0]).unwrap()).unwrap();
    for _ in 0..60 {
        rope.step(FRAME);
        assert!(rope.end()[1] < 0.01);
    }
    assert!(rope.end()[1].abs() < 1e-4);
}
