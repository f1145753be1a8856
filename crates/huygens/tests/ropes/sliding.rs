//! Ropes that run over pulleys and edges.

use std::f64::consts::{FRAC_PI_2, PI};

use huygens::rope::{Collider, Colliders, Rig, RigPlan, Shape, Strand, Winch};
use huygens::{GRAVITY, Rope};

use crate::level::{atwood, level_of};
use crate::measure::{FRAME, assert_near, norm};

/// 4.2 m, with 3 m of it over the edge of a table that is at the origin.
fn over_a_ledge(links: usize, load: f64, friction: f64) -> (Rope<3, f64>, Colliders<3>) {
    let mut rope =
        Rope::along([[-1.15, 0.02, 0.0], [0.02, 0.02, 0.0], [0.02, -3.0, 0.0]], links).unwrap();
    rope.set_radius(0.02).unwrap();
    rope.set_end_mass(load).unwrap();
    (rope, level_of(Collider::cuboid([-5.0, -2.0, 0.0], [5.0, 2.0, 5.0]).unwrap(), friction))
}

#[test]
fn atwoods_machine_is_right_with_any_count_of_links() {
    for links in (10..=100).chain([130, 200, 400]) {
        let mut level = level_of(Collider::sphere([0.0; 2], 0.2).unwrap(), 0.0);
        let mut rope = atwood(0.2, links, [12.0, 10.0], [3.0, 3.07]);
        rope.set_rope_mass(0.01).unwrap();
        (0..120).for_each(|_| _ = rope.step_in(FRAME, &mut level));
        let fall = -3.0 - rope.position(0).unwrap()[1];
        assert!((fall / (2.0 * GRAVITY * 2.0 / 22.01) - 1.0).abs() < 0.03, "{links} links: {fall}");
    }
}

#[test]
fn so_it_is_with_a_cable_that_the_loads_bend_round_the_drum() {
    for (links, stiffness) in
        [10, 14, 20, 27, 35, 60].into_iter().flat_map(|it| [(it, 0.01), (it, 0.1)])
    {
        let mut level = level_of(Collider::sphere([0.0; 2], 0.2).unwrap(), 0.0);
        let mut cable = atwood(0.2, links, [12.0, 10.0], [3.0, 3.07]);
        cable.set_rope_mass(0.01).unwrap();
        cable.set_bend_stiffness(stiffness).unwrap();
        (0..120).for_each(|_| _ = cable.step_in(FRAME, &mut level));
        assert_near(
            (-3.0 - cable.position(0).unwrap()[1]) / (2.0 * GRAVITY * 2.0 / 22.01),
            1.0,
            0.03,
        );
    }
}

/// How far the heavier of 12 and 10 kg falls in so many frames.
fn atwoods_fall(frames: u32) -> f64 {
    0.5 * GRAVITY * 2.0 / 22.01 * (f64::from(frames) * FRAME).powi(2)
}

#[test]
fn so_it_is_with_a_stiff_cable_once_it_has_stopped_springing() {
    for (radius, stiffness) in [(0.2, 1.0), (0.2, 10.0), (0.05, 0.1), (0.05, 3.0)] {
        for links in [10, 14, 20, 35, 60, 100] {
            let mut level = level_of(Collider::sphere([0.0; 2], radius).unwrap(), 0.0);
            let mut cable = atwood(radius, links, [11.0; 2], [3.0, 3.07]);
            cable.set_bend_stiffness(stiffness).unwrap();
            cable.set_damping(5.0).unwrap();
            (0..240).for_each(|_| _ = cable.step_in(FRAME, &mut level));
            cable.set_damping(0.0).unwrap();
            cable.set_start_mass(12.0).unwrap();
            cable.set_end_mass(10.0).unwrap();
            let start = cable.position(0).unwrap()[1];
            (0..100).for_each(|_| _ = cable.step_in(FRAME, &mut level));
            assert_near((start - cable.position(0).unwrap()[1]) / atwoods_fall(100), 1.0, 0.03);
        }
    }
}

/// A rig whose first strand has been let down over a smooth drum, with 12 and 10 kg on its ends. Its
/// other strands are far shorter.
fn rig_over_a_drum(radius: f64, links: usize) -> (Rig<2, f64>, Colliders<2>) {
    let (mut plan, half) = (RigPlan::new(), 3.0 + 0.5 * PI * radius);
    let ends = [-half, half].map(|x| plan.knot([x, radius + 0.04], 11.0).unwrap());
    plan.add(Strand::rope(ends[0], ends[1]).with_links(links).with_mass(0.01)).unwrap();
    plan.net([[5.0, 0.0], [5.1, 0.0], [5.0, -0.1], [5.1, -0.1]], [4, 4], 0.05, 1.0).unwrap();
    let (mut rig, mut level) =
        (plan.build().unwrap(), level_of(Collider::sphere([0.0; 2], radius).unwrap(), 0.0));
    rig.set_damping(3.0).unwrap();
    (0..480).for_each(|_| _ = rig.step_in(FRAME, &mut level));
    rig.set_damping(0.0).unwrap();
    rig.set_mass(0, 12.0).unwrap();
    rig.set_mass(1, 10.0).unwrap();
    (rig, level)
}

#[test]
fn so_it_is_with_a_rigs_strand() {
    for (radius, links) in
        [8, 10, 14, 20, 35, 60].into_iter().flat_map(|it| [(0.2, it), (0.05, it)])
    {
        let (mut rig, mut level) = rig_over_a_drum(radius, links);
        let start = rig.position(0).unwrap()[1];
        (0..120).for_each(|_| _ = rig.step_in(FRAME, &mut level));
        assert_near((start - rig.position(0).unwrap()[1]) / atwoods_fall(120), 1.0, 0.01);
        assert_near(rig.length(0).unwrap(), 6.0 + PI * radius, 1e-9);
    }
}

#[test]
fn a_sliding_strand_rolls_back_to_the_bit_and_goes_on_from_a_saved_game() {
    let (mut rig, mut level) = rig_over_a_drum(0.2, 12);
    (0..50).for_each(|_| _ = rig.step_in(FRAME, &mut level));
    let mut run = |mut rig: Rig<2, f64>| {
        (0..50).for_each(|_| _ = rig.step_in(FRAME, &mut level));
        rig.position(0).unwrap()[1]
    };
    let mut restored = rig_over_a_drum(0.2, 12).0;
    restored.restore(&rig.save()).unwrap();
    let end = run(rig.clone());
    assert_eq!(run(restored), end);
    #[cfg(feature = "serde")]
    assert_near(run(serde_json::from_value(serde_json::json!(rig)).unwrap()), end, 0.01);
}

#[test]
fn a_mass_on_a_strand_keeps_its_place_as_the_rest_slides() {
    let (mut rig, mut level) = rig_over_a_drum(0.2, 20);
    // The strand's second point from the heavy end. Its own come after the knots.
    let bead = rig.ends(1).unwrap()[1];
    rig.set_mass(bead, 1.0).unwrap();
    let above = |rig: &Rig<2, f64>| rig.position(bead).unwrap()[1] - rig.position(0).unwrap()[1];
    let first = above(&rig);
    for _ in 0..100 {
        rig.step_in(FRAME, &mut level);
        assert_near(above(&rig), first, 1e-3);
    }
    assert_near(rig.velocity(0).unwrap()[1] / (-GRAVITY * 3.0 / 23.01 * 100.0 * FRAME), 1.0, 0.01);
}

#[test]
fn a_load_that_is_hauled_over_an_edge_rises_steadily_against_the_capstans_friction() {
    for (links, load, friction) in [
        (10, 80.0, 0.5),
        (20, 5.0, 0.0),
        (20, 80.0, 0.5),
        (15, 80.0, 0.2),
        (40, 5.0, 0.5),
        (80, 500.0, 0.3),
    ] {
        let (mut rope, mut level) = over_a_ledge(links, load, friction);
        rope.set_rope_mass(0.1).unwrap();
        for frame in 1..=270 {
            let (t, before) = (f64::from(frame) * FRAME, rope.end()[1]);
            rope.pin(0, [-1.15 - 0.5 * if t < 0.5 { t * t } else { t - 0.25 }, 0.02, 0.0]);
            rope.step_in(FRAME, &mut level);
            let ratio = rope.tension(0).unwrap() / (load * GRAVITY * (FRAC_PI_2 * friction).exp());
            let speed = (rope.end()[1] - before) / FRAME;
            assert!(
                t < 1.0 || (speed - 0.5).abs() < 0.01 && (ratio - 1.0).abs() < 0.06,
                "{links} links, {t} s: {speed} {ratio}"
            );
        }
    }
}

#[test]
fn a_dangler_over_a_ledge_is_still() {
    for (links, rate) in [(20, 30), (20, 144), (14, 60), (50, 60)] {
        let (mut rope, mut level) = over_a_ledge(links, 80.0, 0.5);
        (0..30 * rate).for_each(|_| _ = rope.step_in(1.0 / f64::from(rate), &mut level));
        assert!(
            (0..=links).all(|point| norm(rope.velocity(point).unwrap()) < 0.02),
            "{links} links"
        );
        assert_near(rope.end()[1], -3.0, 0.02);
    }
}

#[test]
fn a_slack_rope_that_is_hung_through_a_slab_lies_on_it() {
    for half_thickness in [0.01, 0.1, 5.0] {
        let mut level = level_of(
            Collider::cuboid([0.0, -half_thickness, 0.0], [5.0, half_thickness, 5.0]).unwrap(),
            0.5,
        );
        let mut rope = Rope::<3, f64>::bridge([-1.0, 0.9, 0.0], [1.0, 0.9, 0.0], 6.0, 20).unwrap();
        for _ in 0..120 {
            rope.step_in(FRAME, &mut level);
            assert!(rope.positions().all(|it| it[1] > 0.0) && rope.stretch() < 1e-3);
        }
    }
}

#[test]
fn a_load_that_is_winched_over_a_rough_drum_keeps_its_speed_as_the_links_change() {
    let cases =
        [(0.3, 19, -2.0), (0.3, 40, -2.0), (0.6, 20, -2.0), (0.1, 100, -2.0), (0.3, 64, 2.0)];
    for (radius, links, change) in
        cases.into_iter().chain([(0.6, 31, 2.0), (0.3, 50, -2.0), (0.15, 19, -2.0)])
    {
        let drum = Collider::capsule([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], radius).unwrap();
        let (mut level, arm) = (level_of(drum, 0.3), radius + 0.02);
        let arc = (0..=16).map(|it| (FRAC_PI_2 * f64::from(it) / 16.0).sin_cos());
        let arc = arc.map(|(sin, cos)| [arm * sin, arm * cos, 0.0]);
        let path = [[-3.0, arm, 0.0]].into_iter().chain(arc).chain([[arm, -3.0, 0.0]]);
        let mut rope = Rope::<3, f64>::along(path, links).unwrap();
        rope.set_radius(0.02).unwrap();
        rope.set_end_mass(80.0).unwrap();
        (0..60).for_each(|_| _ = rope.step_in(FRAME, &mut level));
        rope.reel(rope.length() + change, 0.5);
        (0..60).for_each(|_| _ = rope.step_in(FRAME, &mut level));
        let mut tension = 0.0;
        for _ in 0..170 {
            let before = rope.end()[1];
            rope.step_in(FRAME, &mut level);
            assert_near((before - rope.end()[1]) / FRAME, 0.25 * change, 0.03);
            assert_near(rope.tension(links - 1).unwrap() / (80.0 * GRAVITY), 1.0, 0.05);
            tension += rope.tension(0).unwrap() / 170.0;
        }
        assert_near(tension / (80.0 * GRAVITY * (-0.15 * change * FRAC_PI_2).exp()), 1.0, 0.02);
    }
}

#[test]
fn a_rope_that_is_winched_tight_round_a_beam_does_not_sink_into_it() {
    let mut level = level_of(Collider::cuboid([0.0; 3], [0.04, 0.1, 1.0]).unwrap(), 0.8);
    let (x, y) = (0.06, 0.12);
    let turn = |z: f64| [[-x, y, z], [x, y, z + 0.02], [x, -y, z + 0.04], [-x, -y, z + 0.06]];
    let turns = [0.0, 0.08, 0.16].into_iter().flat_map(turn);
    let path = [[-x, -0.3, 0.0]].into_iter().chain(turns).chain([
        [-x, y, 0.24],
        [x, y, 0.26],
        [x, -0.4, 0.26],
    ]);
    let mut rope = Rope::<3, f64>::along(path, 24).unwrap();
    rope.set_radius(0.02).unwrap();
    rope.set_end_mass(200.0).unwrap();
    rope.reel(1.5, 0.5);
    (0..300).for_each(|_| _ = rope.step_in(FRAME, &mut level));
    let points: Vec<_> = rope.positions().collect();
    for (pair, share) in
        points.windows(2).flat_map(|it| (0..32).map(move |k| (it, f64::from(k) / 32.0)))
    {
        let out = |axis: usize, half: f64| {
            ((pair[0][axis] + share * (pair[1][axis] - pair[0][axis])).abs() - half).max(0.0)
        };
        assert!(norm([out(0, 0.04), out(1, 0.1)]) > 0.017);
    }
}

#[test]
fn a_few_long_links_round_a_rough_box_slip_as_the_capstan_says() {
    for (half, links) in [(0.1, 6), (0.1, 8), (0.1, 10), (0.25, 6), (0.25, 8), (0.5, 8)] {
        let mut level = level_of(Collider::cuboid([0.0; 3], [half, half, 1.0]).unwrap(), 0.5);
        let arm = half + 0.02;
        let path = [[-arm, -2.0, 0.0], [-arm, arm, 0.0], [arm, arm, 0.0], [arm, -2.0, 0.0]];
        let mut rope = Rope::<3, f64>::along(path, links).unwrap();
        rope.set_radius(0.02).unwrap();
        rope.set_start_mass(20.0).unwrap();
        rope.set_end_mass(120.0).unwrap();
        rope.release(0);
        let speeds = [30, 45].map(|frames| {
            (0..frames).for_each(|_| _ = rope.step_in(FRAME, &mut level));
            -rope.velocity(links).unwrap()[1]
        });
        // The ratio of the tensions at which it slips, from how fast it gathers speed.
        let gain = (speeds[1] - speeds[0]) / 0.75;
        assert_near(6.0 * (GRAVITY - gain) / (GRAVITY + gain) / FRAC_PI_2.exp(), 1.0, 0.05);
    }
}

const DRUM: f64 = 0.15;

fn drum() -> Collider<3> {
    Collider::capsule([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], DRUM).unwrap()
}

/// 50 kg on a light rope that is pinned 2 m below a drum, and hangs 3 m below it on the other side.
fn over_a_drum(links: usize, bend_stiffness: f64, level: &mut Colliders<3>) -> Rope<3, f64> {
    let arm = DRUM + 0.01;
    let arc = (0..=24).map(|it| (PI * f64::from(it) / 24.0).sin_cos());
    let arc = arc.map(|(sin, cos)| [-arm * cos, arm * sin, 0.0]);
    let mut rope =
        Rope::along([[-arm, -2.0, 0.0]].into_iter().chain(arc).chain([[arm, -3.0, 0.0]]), links)
            .unwrap();
    rope.set_radius(0.01).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    rope.set_end_mass(50.0).unwrap();
    rope.set_bend_stiffness(bend_stiffness).unwrap();
    rope.set_damping(3.0).unwrap();
    (0..120).for_each(|_| _ = rope.step_in(FRAME, level));
    rope.set_damping(0.0).unwrap();
    rope
}

#[test]
fn a_winch_hauls_a_rope_or_a_cable_over_a_drum_with_the_capstans_steady_force() {
    for (links, stiffness, friction) in [8, 12, 20, 24, 38, 150]
        .into_iter()
        .flat_map(|it| [(it, 0.0, 0.0), (it, 0.05, 0.0), (it, 1.0, 0.0), (it, 0.05, 0.3)])
    {
        let mut level = level_of(drum(), friction);
        let mut rope = over_a_drum(links, stiffness, &mut level);
        rope.reel(rope.length() - 1.5, 0.5);
        for frame in 0..160 {
            rope.step_in(FRAME, &mut level);
            let ratio = rope.tension(0).unwrap() / (50.0 * GRAVITY * (friction * PI).exp());
            assert!(
                frame < 60 || (ratio - 1.0).abs() < 0.07,
                "{links} links, EI {stiffness}: {ratio}"
            );
        }
    }
}

#[test]
fn a_winch_stalls_against_the_friction_of_a_drum() {
    for (links, friction) in [(20, 0.3), (20, 0.8), (120, 0.3)] {
        for (share, lift) in [(0.85, 0.0), (1.15, 0.5)] {
            let mut level = level_of(drum(), friction);
            let mut rope = over_a_drum(links, 0.0, &mut level);
            let (force, start) = (share * 50.0 * GRAVITY * (friction * PI).exp(), rope.end()[1]);
            rope.reel_with(rope.length() - 0.5, 0.5, Winch::new().with_max_force(force));
            for _ in 0..120 {
                rope.step_in(FRAME, &mut level);
                assert!(rope.tension(0).unwrap() < 1.1 * force);
            }
            assert_near(rope.end()[1] - start, lift, 0.02);
        }
    }
}

#[test]
fn a_drum_that_spins_under_a_rope_rubs_it_and_leaves_its_load_still() {
    for (links, spin) in [12, 20, 40, 100].into_iter().flat_map(|it| [(it, 2.0), (it, -10.0)]) {
        let mut level = Colliders::new();
        let id = level.add(drum().with_friction(0.3).unwrap()).unwrap();
        let (mut rope, mut angle, mut tension) = (over_a_drum(links, 0.0, &mut level), 0.0, 0.0);
        for frame in 0..240 {
            angle += spin * (f64::from(frame) * FRAME).min(1.0) * FRAME;
            let (sin, cos) = f64::sin_cos(0.5 * angle);
            level.turn_to(id, [cos, sin, sin, cos].map(|it| it * 0.5_f64.sqrt()));
            rope.step_in(FRAME, &mut level);
            if frame >= 120 {
                tension += rope.tension(0).unwrap() / 120.0;
                assert_near(rope.velocity(links).unwrap()[1], 0.0, 0.02);
            }
        }
        assert_near(tension / (50.0 * GRAVITY * (-0.3 * PI * spin.signum()).exp()), 1.0, 0.06);
    }
}

#[test]
fn long_links_that_are_threaded_round_a_mesh_start_outside_it() {
    let corner = |it: u32| {
        let (sin, cos) = (PI * f64::from(it / 2) / 6.0).sin_cos();
        [DRUM * cos, DRUM * sin, f64::from(it % 2) * 2.0 - 1.0]
    };
    let sides = (0..24).step_by(2).flat_map(|it| [0, 2, 3, 0, 3, 1].map(|by| (it + by) % 24));
    let prism = Shape::mesh((0..24).map(corner), &sides.collect::<Vec<_>>()).unwrap();
    for links in [8, 12, 16, 20, 30] {
        let mut level = level_of(prism.clone(), 0.0);
        let mut rope = over_a_drum(links, 0.0, &mut level);
        let start = rope.end()[1];
        rope.reel(rope.length() - 1.0, 1.0);
        (0..120).for_each(|_| _ = rope.step_in(FRAME, &mut level));
        assert_near(start, -3.0, 0.1);
        assert_near(rope.end()[1] - start, 1.0, 0.05);
    }
}

#[test]
fn a_rope_with_a_point_on_the_very_edge_slides_off_a_smooth_table() {
    let mut level = level_of(Collider::cuboid([-2.0, -0.5], [2.0, 0.5]).unwrap(), 0.0);
    let mut rope = Rope::<2, f64>::along([[-1.29, 0.01], [0.01, 0.01], [0.01, -0.69]], 20).unwrap();
    rope.set_radius(0.01).unwrap();
    rope.release(0);
    (0..30).for_each(|_| _ = rope.step_in(FRAME, &mut level));
    // The hanging part grows as cosh(t·√(g/L)).
    assert_near(0.01 - rope.end()[1], 0.7 * (0.5 * (GRAVITY / 2.0).sqrt()).cosh(), 0.04);
}

#[test]
fn a_load_over_a_drum_stays_put_when_the_count_of_links_changes() {
    for (before, after) in [(20, 19), (20, 10), (40, 20), (20, 61), (12, 6), (100, 10), (200, 20)] {
        let mut level = level_of(drum(), 0.4);
        let mut rope = over_a_drum(before, 0.0, &mut level);
        let start = rope.end()[1];
        rope.set_links(after).unwrap();
        for _ in 0..60 {
            rope.step_in(FRAME, &mut level);
            assert_near(rope.end()[1], start, 0.015);
        }
    }
}

#[test]
fn a_rope_stays_over_a_drum_with_however_few_links() {
    for (before, after) in [33, 60, 100].into_iter().flat_map(|it| (4..9).map(move |few| (it, few)))
    {
        let mut level = level_of(drum(), 0.4);
        let mut rope = over_a_drum(before, 0.0, &mut level);
        let start = rope.end()[1];
        rope.set_links(after).unwrap();
        (0..60).for_each(|_| _ = rope.step_in(FRAME, &mut level));
        // The way round a square is longer than the half circle in it, by 0.86 radii.
        assert_near(rope.end()[1] - start, 0.08, 0.09);
    }
}

#[test]
fn a_ball_that_winds_onto_a_post_keeps_its_speed() {
    for (links, radius) in [(20, 0.1), (40, 0.1), (90, 0.1), (20, 0.3)] {
        for friction in [0.0, 0.3] {
            let post = Collider::capsule([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], radius).unwrap();
            let (mut level, arm) = (level_of(post, friction), radius + 0.01);
            let mut rope = Rope::<3, f64>::new([0.0, arm, 0.0], [3.0, arm, 0.0], links).unwrap();
            rope.set_radius(0.01).unwrap();
            rope.set_rope_mass(0.01).unwrap();
            rope.set_end_mass(1.0).unwrap();
            rope.set_gravity([0.0; 3]).unwrap();
            for point in 0..=links {
                rope.set_velocity(point, [0.0, -5.0 * point as f64 / links as f64, 0.0]);
            }
            let is_wound = (0..1500).any(|_| {
                rope.step_in(FRAME, &mut level);
                norm(rope.end()) < 1.0
            });
            assert!(is_wound, "{links} links");
            assert_near(norm(rope.velocity(links).unwrap()), 5.0, 0.5);
        }
    }
}

#[test]
fn a_winch_lifts_a_load_that_hangs_from_a_coil() {
    let arm = DRUM + 0.012;
    let coil = (0..=60).map(|it| (f64::from(it) / 12.0 * PI, 1e-3 * f64::from(it)));
    let coil = coil.map(|(angle, z)| [-arm * angle.cos(), arm * angle.sin(), z]);
    let path = [[-arm, -2.0, 0.0]].into_iter().chain(coil).chain([[arm, -2.0, 0.06]]);
    let (mut rope, mut level) = (Rope::<3, f64>::along(path, 40).unwrap(), level_of(drum(), 0.1));
    rope.set_radius(0.01).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    rope.set_end_mass(10.0).unwrap();
    rope.settle_in(&mut level);
    let start = rope.end()[1];
    rope.reel(rope.length() - 0.05, 0.05);
    (0..120).for_each(|_| _ = rope.step_in(FRAME, &mut level));
    assert_near(rope.end()[1] - start, 0.05, 0.01);
}

#[test]
fn loads_that_are_hauled_over_a_ledge_do_not_throw_its_end() {
    for (links, friction) in [(30, 0.3), (40, 0.5), (50, 0.5)] {
        let (mut rope, mut level) = over_a_ledge(links, 20.0, friction);
        [1.5, 1.85, 2.2].into_iter().for_each(|at| _ = rope.add_load(1.0, at).unwrap());
        rope.settle_in(&mut level);
        for frame in 1..=100 {
            let t = f64::from(frame) * FRAME;
            rope.pin(0, [-1.15 - if t < 0.5 { t * t } else { t - 0.25 }, 0.02, 0.0]);
            rope.step_in(FRAME, &mut level);
            assert!(norm(rope.velocity(links).unwrap()) < 1.5, "{links} links");
        }
    }
}

#[test]
fn a_ladders_knots_bump_over_an_edge_and_do_not_snag() {
    for (radius, links) in [0.0, 0.02].into_iter().flat_map(|it| [(it, 3), (it, 4), (it, 8)]) {
        let (mut plan, out) = (RigPlan::<3, f64>::new(), radius + 0.02);
        let rungs = (0..12).map(|rung| {
            let over = 0.3 * f64::from(rung) - 0.9 - out;
            let at = |z| [out + over.min(0.0), out - over.max(0.0), z];
            [-0.2, 0.2].map(|z| plan.knot(at(z), if rung == 11 { 10.0 } else { 0.0 }).unwrap())
        });
        let rungs: Vec<_> = rungs.collect();
        for (index, &[left, right]) in rungs.iter().enumerate() {
            plan.add(Strand::rod(left, right)).unwrap();
            for side in (0..2).filter(|_| index > 0) {
                plan.add(
                    Strand::rope(rungs[index - 1][side], rungs[index][side]).with_links(links),
                )
                .unwrap();
            }
        }
        let (mut ladder, mut level) = (plan.build().unwrap(), over_a_ledge(3, 0.0, 0.3).1);
        ladder.set_radius(radius).unwrap();
        let mut pulls = Vec::new();
        for frame in 0..240 {
            let t = (f64::from(frame) * FRAME - 1.0).max(0.0);
            let x = -0.9 - 0.5 * if t < 0.5 { t * t } else { t - 0.25 };
            ladder.pin(rungs[0][0], [x, out, -0.2]);
            ladder.pin(rungs[0][1], [x, out, 0.2]);
            ladder.step_in(FRAME, &mut level);
            pulls.extend((t > 0.5).then(|| 2.0 * norm(ladder.force_on(rungs[0][0]).unwrap())));
        }
        // About 23 kg hangs from the edge.
        let steady = 23.0 * GRAVITY * (0.3 * FRAC_PI_2).exp();
        assert_near(pulls.iter().sum::<f64>() / pulls.len() as f64 / steady, 1.0, 0.1);
        assert!(pulls.iter().all(|&it| it < 5.0 * steady), "{radius} m, {links} links");
    }
}

#[test]
fn a_heavy_hose_keeps_its_speed_over_a_smooth_ledge() {
    for links in [20, 100] {
        let mut level = level_of(Collider::cuboid([-5.0, -1.0], [5.0, 1.0]).unwrap(), 0.0);
        let mut hose = Rope::<2, f64>::new([0.0, 0.04], [-6.0, 0.04], links).unwrap();
        hose.set_radius(0.04).unwrap();
        hose.set_rope_mass(18.0).unwrap();
        hose.set_bend_stiffness(50.0).unwrap();
        hose.release(0);
        (0..=links).for_each(|point| _ = hose.set_velocity(point, [5.5, 0.0]));
        for _ in 0..48 {
            hose.step_in(FRAME, &mut level);
            assert!(hose.velocity(links).unwrap()[0] > 5.3);
        }
    }
}
