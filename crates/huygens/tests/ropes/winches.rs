//! Winches and drags: how they start, and how they stall.

use huygens::GRAVITY;
use huygens::rope::{Collider, RigPlan, Rope, Strand, Winch};

use crate::level::level_of;
use crate::measure::{FRAME, assert_near, norm};

fn hanging(mass: f64) -> Rope<2, f64> {
    let mut rope = Rope::new([0.0; 2], [0.0, -6.0], 20).unwrap();
    rope.set_end_mass(mass).unwrap();
    rope.settle();
    rope
}

#[test]
fn a_winch_speeds_up_and_brakes_at_its_acceleration() {
    let mut rope = hanging(100.0);
    rope.reel_with(4.0, 1.0, Winch::new().with_acceleration(2.0));
    for frame in 1..=180 {
        rope.step(FRAME);
        let t = f64::from(frame) * FRAME;
        let wound =
            t.min(0.5).powi(2) + (t.min(2.5) - 0.5).max(0.0) - (t.clamp(2.0, 2.5) - 2.0).powi(2);
        assert_near(rope.length(), 6.0 - wound, 1e-3);
        assert!(
            (rope.tension(19).unwrap() / 100.0 - GRAVITY).abs() < 2.5,
            "{t}: {:?}",
            rope.tension(19)
        );
    }
    assert!(rope.length() == 4.0 && !rope.is_stalled());
}

#[test]
fn a_winch_near_its_limit_labours_and_past_it_holds() {
    for (force, rise) in [(1100.0, 0.5 * (1100.0 / 100.5 - GRAVITY)), (900.0, 0.0)] {
        let mut rope = hanging(100.0);
        rope.reel_with(2.0, 5.0, Winch::new().with_max_force(force));
        (0..60).for_each(|_| _ = rope.step(FRAME));
        assert_near(6.0 - rope.length(), rise, 0.01);
        assert!(rope.is_stalled());
    }
}

#[test]
fn a_tackle_that_is_reeled_past_its_stop_stalls_and_sleeps() {
    let mut plan = RigPlan::<3, f64>::new();
    let (beam, hand) =
        (plan.anchor([0.0, 3.0, 0.0]).unwrap(), plan.anchor([0.0, 2.5, 0.0]).unwrap());
    let block = plan.pulley([0.0, 1.0, 0.0], 100.0).unwrap();
    let fall = plan.add(Strand::rope(beam, hand).over([block])).unwrap();
    let mut tackle = plan.build().unwrap();
    tackle.set_damping(1.0).unwrap();
    tackle.reel_with(fall, 0.1, 1.0, Winch::new().with_max_force(5000.0));
    for _ in 0..900 {
        tackle.step(FRAME);
        assert!(
            tackle.tension(0).unwrap() < 5500.0 && tackle.stretch() < 1e-3,
            "{:?}",
            tackle.tension(0)
        );
    }
    assert!(tackle.is_stalled() && tackle.is_asleep() && tackle.length(fall).unwrap() > 0.49);
    tackle.reel(fall, 3.0, 1.0);
    (0..300).for_each(|_| _ = tackle.step(FRAME));
    assert_near(tackle.position(block).unwrap()[1], 1.25, 0.02);
}

#[test]
fn a_drag_stops_when_its_cable_is_caught_round_a_post() {
    for bend_stiffness in [0.0, 0.05] {
        let mut level =
            level_of(Collider::capsule([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], 0.1).unwrap(), 0.5);
        let path = [[-1.0, 0.0, 0.13], [0.13, 0.0, 0.13], [0.13, 0.0, -0.13], [-1.0, 0.0, -0.13]];
        let mut cable = Rope::<3, f64>::along(path, 30).unwrap();
        cable.set_radius(0.02).unwrap();
        cable.set_bend_stiffness(bend_stiffness).unwrap();
        for frame in 1..=240 {
            cable.drag(30, [-1.0 - 2.0 * f64::from(frame.min(60)) / 60.0, 0.0, -0.13]);
            cable.step_in(FRAME, &mut level);
            assert!(
                cable.stretch() < 1e-3 && cable.tension(29).unwrap() < 1100.0,
                "{:?}",
                cable.tension(29)
            );
        }
        assert!(
            cable.is_stalled() && cable.end()[0] > -1.2 && norm(cable.velocity(30).unwrap()) < 0.01
        );
    }
}

#[test]
fn paid_out_rope_can_keep_the_mass_of_a_metre() {
    let mut rope = Rope::<2, f64>::new([0.0; 2], [0.0, -1.0], 20).unwrap();
    rope.set_linear_density(1.0).unwrap();
    rope.reel(10.0, 3.0);
    (0..300).for_each(|_| _ = rope.step(FRAME));
    assert_near(rope.rope_mass(), 10.0, 1e-9);
    assert_near(rope.force_on(0).unwrap()[1], -10.0 * GRAVITY, 0.01);
}

#[test]
fn a_whirl_keeps_its_speed() {
    for omega in [10.0, 100.0, 200.0] {
        let mut rope = Rope::<2, f64>::new([0.0; 2], [0.5, 0.0], 10).unwrap();
        rope.set_gravity([0.0; 2]).unwrap();
        rope.set_end_mass(1.0).unwrap();
        (1..=10).for_each(|point| _ = rope.set_velocity(point, [0.0, omega * 0.05 * point as f64]));
        (0..60).for_each(|_| _ = rope.step(FRAME));
        assert!(
            (0.95..1.0001).contains(&(norm(rope.velocity(10).unwrap()) / (0.5 * omega))),
            "{omega}: {:?}",
            rope.velocity(10)
        );
    }
}
