//! Scenes played in real time, and changed as they go.

use std::f64::consts::TAU;

use huygens_study::internal::Player;
use huygens_study::{Integrator, Scene, catalogue};

fn played(line: &str, seconds: u32) -> Player {
    let mut words = line.split(' ');
    let mut scene = Scene::new(words.next().unwrap()).unwrap();
    scene.assign(words).unwrap();
    let mut player = Player::new(scene, 0).unwrap();
    (0..seconds).for_each(|_| player.advance(1.0).unwrap());
    player
}

fn retune(player: &mut Player, name: &str, value: f64) {
    let mut scene = player.scene().clone();
    scene.set([(name, value)]).unwrap();
    player.retune(scene).unwrap();
}

/// x and y of every body, ghosts and pivots among them.
fn places(player: &Player) -> Vec<f64> {
    player.drawings().next().unwrap().bodies.iter().flat_map(|body| body.position).collect()
}

fn measured_period(player: &Player) -> f64 {
    player.notes().figures[0].1
}

#[test]
fn playback_speed_and_scrubbing_do_not_change_the_motion() {
    for system in ["double", "rope"] {
        let [mut fast, mut slow] =
            [0; 2].map(|_| Player::new(Scene::new(system).unwrap(), 2).unwrap());
        (0..64).for_each(|_| fast.advance(2.0 / 64.0).unwrap());
        (0..256).for_each(|_| slow.advance(1.0 / 64.0).unwrap());
        slow.seek(2.0).unwrap();
        assert!(fast.drawings().eq(slow.drawings()), "{system}");
    }
}

#[test]
fn a_parameter_changed_in_mid_swing_moves_nothing_and_is_scrubbed_back_over() {
    // The wave's lengths are cut to suit gravity.
    for system in catalogue::systems().iter().filter(|it| it.name != "wave") {
        for name in ["gravity", "mass", "damping", "drive_frequency", "shake_frequency"] {
            let mut player = played(system.name, 3);
            let (Ok(old), before) = (player.scene().get(name), places(&player)) else { continue };
            retune(&mut player, name, 3.0);
            let is_still = places(&player).iter().zip(before).all(|(a, b)| (a - b).abs() < 1e-12);
            assert!(is_still, "{system:?} {name}");
            player.advance(0.5).unwrap();
            player.seek(0.3).unwrap();
            assert_eq!(player.scene().get(name), Ok(old));
        }
    }
}

#[test]
fn kapitzas_pendulum_stays_up_while_its_shaking_is_sped_up() {
    let mut player = played("kapitza", 24);
    for step in 0..330 {
        retune(&mut player, "shake_frequency", 70.0 + 0.1 * f64::from(step));
        player.advance(1.0 / 64.0).unwrap();
        assert!(*places(&player).last().unwrap() > 0.8, "step {step}");
    }
    assert_eq!(player.time(), 24.0 + 330.0 / 64.0);
}

#[test]
fn the_period_is_measured_about_wherever_it_rests_and_afresh_after_a_change() {
    let mut spring = played("spring stiffness=100 damping=0 target=1 position=0.5", 2);
    assert!((measured_period(&spring) - TAU / 10.0).abs() < 1e-5);
    retune(&mut spring, "stiffness", 25.0);
    assert!(measured_period(&spring).is_nan());
    // Averaged over the shaking, it swings about the top at √((aΩ/L)²/2 − g/L).
    let upright = played("kapitza angle=178deg damping=0", 5);
    assert!((measured_period(&upright) * (24.5_f64 - 9.81).sqrt() / TAU - 1.0).abs() < 0.01);
}

#[test]
fn the_envelope_follows_the_peaks_under_air_drag() {
    let mut player = played("damped damping=0.02 quadratic_damping=0.1", 12);
    let [_, bound] = player.notes().envelope.unwrap();
    let mut peak: f64 = 0.0;
    for _ in 0..70 {
        player.advance(1.0 / 64.0).unwrap();
        peak = peak.max(libm::asin(*places(&player).iter().nth_back(1).unwrap()).abs());
    }
    assert!((0.9 * bound..=bound).contains(&peak), "{peak} within {bound}");
}

#[test]
fn a_start_that_waits_outlasts_scrubbing() {
    let mut player = played("damped", 2);
    retune(&mut player, "angle", 0.1);
    player.seek(0.5).unwrap();
    assert_eq!(player.scene().get("angle"), Ok(0.1));
}

#[test]
fn the_accurate_motion_outlives_a_rival_that_diverges() {
    let mut scene = Scene::new("cycloidal").unwrap();
    scene.set_integrator(Integrator::new("euler", Some(0.01), None).unwrap());
    let mut player = Player::new(scene, 0).unwrap();
    (0..3).for_each(|_| player.advance(1.0).unwrap());
    assert_eq!(places(&player), places(&played("cycloidal", 3)));
    assert!(!player.has_rival() && player.notes().figures.last().unwrap().0.contains("diverged"));
}
