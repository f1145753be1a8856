//! The grapple, against conservation laws.

use huygens::rope::{MAX_CORNERS, Sweep};
use huygens::{GRAVITY, Grapple};

const FRAME: f64 = 1.0 / 60.0;

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

fn hooked(position: [f64; 2], velocity: [f64; 2]) -> Grapple<2, f64> {
    Grapple::attach([0.0, 0.0], position, velocity).unwrap()
}

fn weightless(position: [f64; 2], velocity: [f64; 2]) -> Grapple<2, f64> {
    let mut hook = hooked(position, velocity);
    hook.set_gravity([0.0, 0.0]).unwrap();
    hook
}

fn energy(hook: &Grapple<2, f64>) -> f64 {
    let [u, v] = hook.velocity();
    0.5 * (u * u + v * v) + GRAVITY * (hook.position()[1] + hook.length())
}

fn peg(at: [f64; 2]) -> impl Fn(Sweep<2, f64>) -> Option<[f64; 2]> {
    move |sweep| sweep.catches(at).then_some(at)
}

#[test]
fn attaching_leaves_a_flight_towards_the_anchor_as_it_was() {
    let mut hook = hooked([-8.0, -6.0], [5.0, 4.0]);
    for frame in 0..50 {
        let t = f64::from(frame) / 144.0;
        assert_near(hook.position()[0], -8.0 + 5.0 * t, 1e-9);
        assert_near(hook.position()[1], -6.0 + 4.0 * t - 0.5 * GRAVITY * t * t, 1e-9);
        assert!(!hook.is_taut());
        hook.step(1.0 / 144.0);
    }
}

#[test]
fn a_swing_keeps_its_energy_and_pulls_three_times_its_weight() {
    let mut hook = hooked([2.0, 0.0], [0.0, 0.0]);
    let mut tension = 0.0_f64;
    for _ in 0..3600 {
        hook.step(FRAME);
        assert_near(energy(&hook) / (2.0 * GRAVITY), 1.0, 1e-3);
        tension = tension.max(hook.tension());
    }
    assert_near(tension, 3.0 * GRAVITY, 0.01);
}

#[test]
fn reeling_to_half_the_length_doubles_the_speed_around() {
    let mut hook = weightless([10.0, 0.0], [0.0, 5.0]);
    hook.reel(5.0, 2.0);
    for _ in 0..240 {
        hook.step(FRAME);
    }
    let ([x, y], [u, v]) = hook.release();
    assert_near(x.hypot(y), 5.0, 1e-6);
    assert_near((x * v - y * u) / 5.0, 10.0, 1e-6);
}

#[test]
fn letting_go_between_ticks_keeps_the_speed() {
    let mut hook = weightless([3.0, 0.0], [0.0, 12.0]);
    for _ in 0..100 {
        hook.step(0.0071);
        let ([x, y], [u, v]) = hook.release();
        assert_near(u.hypot(v), 12.0, 1e-6);
        assert_near(x * u + y * v, 0.0, 1e-6);
    }
}

#[test]
fn it_wraps_a_peg_regains_its_height_and_unwraps() {
    let start = 2.0_f64.sqrt();
    let mut flat = hooked([start, -start], [0.0, 0.0]);
    let mut deep = Grapple::<3, f64>::attach([0.0; 3], [0.0, -start, start], [0.0; 3]).unwrap();
    let mut highest = [f64::MIN; 2];
    for frame in 0..1200 {
        flat.step_wrapping(FRAME, peg([0.0, -1.0]));
        deep.step_wrapping(FRAME, |sweep| sweep.catches_edge([-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]));
        let [x, y] = flat.position();
        assert_near(deep.position()[2], x, 1e-6);
        assert_eq!(flat.corners().len(), usize::from(x < 0.0));
        if frame > 900 {
            highest[flat.corners().len()] = highest[flat.corners().len()].max(y);
        }
    }
    highest.into_iter().for_each(|height| assert_near(height, -start, 2e-3));
}

#[test]
fn it_winds_round_a_post_and_unwinds_again() {
    let post = [[1.0, 0.1], [1.2, 0.1], [1.2, 0.3], [1.0, 0.3]];
    let corner = |sweep: Sweep<2, f64>| post.into_iter().find(|&corner| sweep.catches(corner));
    let mut hook = weightless([5.0, 0.0], [0.0, 4.0]);
    for _ in 0..480 {
        hook.step_wrapping(FRAME, corner);
    }
    assert!((6..MAX_CORNERS).contains(&hook.corners().len()));
    let [u, v] = hook.velocity();
    assert_near(u.hypot(v), 4.0, 1e-3);
    hook.add_velocity([-2.0 * u, -2.0 * v]);
    for _ in 0..480 {
        hook.step_wrapping(FRAME, corner);
    }
    assert_eq!(hook.corners().len(), 0);
    assert_near(hook.position()[0], 5.0, 1e-3);
}

#[test]
fn pumping_in_time_builds_a_swing() {
    let mut hook = hooked([0.0, -5.0], [0.1, 0.0]);
    for _ in 0..600 {
        hook.set_pump([hook.velocity()[0].signum(), 0.0]);
        hook.step(FRAME);
    }
    assert!(energy(&hook) > 10.0);
}

#[test]
fn a_body_out_of_reach_is_not_launched() {
    let mut hook = weightless([3.0, 0.0], [0.0, 0.0]);
    let mut shortened = hook;
    shortened.set_length(1.0).unwrap();
    assert_eq!(shortened.release(), ([1.0, 0.0], [0.0, 0.0]));
    hook = shortened;
    hook.set_state([3.0, 0.0], [0.0, 0.0]);
    for _ in 0..300 {
        hook.step(FRAME);
        assert!(hook.velocity()[0].abs() < 1e-6 && hook.position()[0] > 0.999);
    }
    assert_near(hook.position()[0], 1.0, 1e-6);
}

#[test]
fn a_moving_anchor_tows_it() {
    let mut hook = weightless([-2.0, 0.0], [0.0, 0.0]);
    for frame in 1..=144 {
        let x = 10.0 * f64::from(frame) / 144.0;
        hook.move_anchor([x, 0.0]);
        hook.step(1.0 / 144.0);
        assert_near(hook.position()[0], x - 2.0, 1e-3);
    }
    assert_near(hook.velocity()[0], 10.0, 1e-6);
}

#[test]
fn a_games_own_controller_swings_and_wraps_without_slowing() {
    let (mut position, mut velocity) = ([6.0, -8.0], [0.0, 0.0]);
    let mut hook = hooked(position, velocity);
    let mut highest = f64::MIN;
    for frame in 0..1800 {
        velocity[1] -= GRAVITY * FRAME;
        velocity = hook.constrain(position, velocity, FRAME, peg([0.0, -5.0])).unwrap();
        position = [0, 1].map(|axis| position[axis] + velocity[axis] * FRAME);
        assert!(position[0].hypot(position[1]) < 10.0 + 1e-9 && position[0] > -4.1);
        if frame > 1400 {
            highest = highest.max(position[1]);
        }
    }
    assert_near(highest, -8.0, 0.02);
}

#[test]
fn the_reel_stalls_while_a_wall_holds_the_body() {
    let mut hook = hooked([5.0, 0.0], [0.0, 0.0]);
    hook.reel(1.0, 3.0);
    for _ in 0..120 {
        let [u, _] = hook.constrain([5.0, 0.0], [0.0, 0.0], FRAME, |_| None).unwrap();
        assert!(u >= -4.0 - 1e-9);
    }
    assert!(hook.length() > 4.85);
}

#[test]
fn every_frame_rate_gives_the_same_bits() {
    let states = [30, 60, 144, 1000].map(|rate| {
        let mut hook = hooked([2.0, 0.0], [0.0, 0.0]);
        hook.reel(1.8, 0.1);
        for _ in 0..3 * rate {
            hook.step_wrapping(1.0 / f64::from(rate), peg([0.0, -1.0]));
        }
        hook.release()
    });
    assert_eq!(states, [states[0]; 4]);
}

#[test]
fn it_catches_a_corner_though_the_game_sets_its_state_on_every_frame() {
    for rate in [50, 144, 360] {
        for start in 0..20 {
            let angle = 0.5 + 0.025 * f64::from(start);
            let mut hook = hooked([-2.0 * angle.sin(), -2.0 * angle.cos()], [0.0, 0.0]);
            for _ in 0..rate {
                hook.step_wrapping(1.0 / f64::from(rate), peg([0.0, -1.0]));
                hook.set_state(hook.position(), hook.velocity());
            }
            assert_eq!(hook.corners().len(), 1, "from {angle} at {rate} Hz");
        }
    }
}
