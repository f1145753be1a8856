//! `settle` among colliders: it agrees with statics and with `step`, and changes nothing else.

use std::f64::consts::PI;

use huygens::rope::{Collider, Colliders, RigPlan, Strand, World};
use huygens::{GRAVITY, Rope};

use crate::level::level_of;
use crate::measure::{FRAME, assert_near, distance};

fn drum() -> Collider<2> {
    Collider::sphere([0.0; 2], 0.15).unwrap()
}

/// 50 kg on 5.5 m, which is pinned 2 m below the drum and leaves its top level.
fn over_the_drum(links: usize) -> Rope<2, f64> {
    let path = [[-0.16, -2.0], [-0.16, 0.16], [3.18, 0.16]];
    let mut rope = Rope::along(path, links).unwrap();
    rope.set_radius(0.01).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    rope.set_end_mass(50.0).unwrap();
    rope
}

/// Where its end hangs.
const REST: [f64; 2] = [0.16, 2.0 + 0.16 * PI - 5.5];

#[test]
fn a_threaded_rope_comes_to_rest_over_its_drum_and_stays_there() {
    for (links, bend_stiffness) in [(20, 0.0), (60, 0.0), (200, 0.0), (40, 0.05)] {
        let (mut rope, mut level) = (over_the_drum(links), level_of(drum(), 0.0));
        rope.set_bend_stiffness(bend_stiffness).unwrap();
        rope.settle_in(&mut level);
        let end = rope.end();
        assert!(distance(end, REST) < 0.03, "{links} links: {end:?}");
        assert_near(rope.tension(0).unwrap() / (50.0 * GRAVITY), 1.0, 0.05);
        for _ in 0..120 {
            rope.step_in(FRAME, &mut level);
            assert!(distance(rope.end(), end) < 2e-3, "{links} links");
        }
    }
}

#[test]
fn its_own_colliders_count_and_so_do_a_worlds() {
    let mut rope = over_the_drum(40);
    let mut world = World::with_colliders(level_of(drum(), 0.3));
    let guest = world.add(rope.clone());
    world.settle(guest);
    rope.add_collider(drum()).unwrap();
    rope.settle();
    assert!(distance(rope.end(), REST) < 0.03 && distance(world[guest].end(), REST) < 0.03);
}

#[test]
fn an_elastic_rope_over_a_smooth_drum_obeys_hookes_law() {
    let (mut rope, mut level) = (over_the_drum(40), level_of(drum(), 0.0));
    rope.set_stiffness(2000.0).unwrap();
    rope.settle_in(&mut level);
    assert_near(REST[1] - rope.end()[1], 5.5 * 50.0 * GRAVITY / 2000.0, 0.03);
}

#[test]
fn no_time_passes_and_nothing_is_pushed_reeled_or_broken() {
    let (mut rope, mut level) = (over_the_drum(20), Colliders::new());
    let id = level.add(drum()).unwrap();
    rope.set_breaking_tension(Some(1.05 * 50.0 * GRAVITY)).unwrap();
    rope.reel(5.0, 0.5);
    rope.settle_in(&mut level);
    assert!(rope.is_whole() && rope.ticks() == 0);
    assert_near(rope.length(), 5.5, 1e-9);
    assert_eq!(level.take_impulse::<f64>(id).unwrap().linear(), [0.0; 2]);
    rope.set_breaking_tension(None).unwrap();
    (0..120).for_each(|_| _ = rope.step_in(FRAME, &mut level));
    assert_near(rope.length(), 5.0, 1e-6);
}

#[test]
fn one_that_hangs_clear_of_its_level_is_an_exact_catenary() {
    let mut level = level_of(Collider::plane([0.0, -1.0], [0.0, 1.0]).unwrap(), 0.5);
    let free = Rope::<2, f64>::bridge([0.0; 2], [1.5, 0.0], 2.0, 40).unwrap();
    let mut rope = free.clone();
    rope.set_velocity(10, [0.0, 5.0]);
    (0..10).for_each(|_| _ = rope.step_in(FRAME, &mut level));
    rope.settle_in(&mut level);
    assert!(rope.positions().zip(free.positions()).all(|(a, b)| distance(a, b) < 1e-9));
}

#[test]
fn with_no_gravity_it_stays_above_the_floor() {
    let mut level = level_of(Collider::plane([0.0, -1.0], [0.0, 1.0]).unwrap(), 0.5);
    let mut rope = Rope::<2, f64>::new([0.0; 2], [3.0, 0.0], 20).unwrap();
    rope.set_gravity([0.0; 2]).unwrap();
    rope.settle_in(&mut level);
    assert!(distance(rope.end(), [3.0, 0.0]) < 1e-9);
}

#[test]
fn a_drum_that_has_been_raised_lifts_it() {
    let (mut rope, mut level) = (over_the_drum(20), Colliders::new());
    let id = level.add(drum()).unwrap();
    rope.settle_in(&mut level);
    let start = rope.end()[1];
    level.move_to(id, [0.0, 0.08]);
    rope.settle_in(&mut level);
    assert_near(rope.end()[1] - start, 0.16, 0.01);
}

#[test]
fn a_slack_rope_and_a_rigs_load_lie_on_the_floor() {
    let mut level = level_of(Collider::cuboid([0.0, -0.1], [5.0, 0.1]).unwrap(), 0.5);
    let mut rope = Rope::<2, f64>::bridge([-1.0, 0.9], [1.0, 0.9], 6.0, 30).unwrap();
    rope.settle_in(&mut level);
    assert!(rope.positions().all(|it| it[1] > 0.0) && rope.position(15).unwrap()[1] < 0.1);

    let mut plan = RigPlan::<2, f64>::new();
    let (top, load) = (plan.anchor([0.0, 1.0]).unwrap(), plan.knot([2.0, 1.0], 10.0).unwrap());
    plan.add(Strand::rope(top, load)).unwrap();
    let mut rig = plan.build().unwrap();
    rig.set_radius(0.02).unwrap();
    rig.settle_in(&mut level);
    assert_near(rig.position(load).unwrap()[1], 0.02, 1e-3);
}
