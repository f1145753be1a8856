//! A model in a game: stepped, read, pushed and placed.

use huygens_study::{Model, Player, Scene};

const BALL: &str = "coordinate y = 1m\nbody ball = 2 at (0, y)\nlimit y >= 0 bounce 0.5";
const ROD: &str = "parameter l = 1m\ncoordinate x = 0m\ncoordinate y = -1m
    body bob = 2 at (x, y)\nrod (0, 0) bob = l as tension";

fn scene(text: &str) -> Scene {
    Scene::from_model(&Model::parse(text).unwrap())
}

fn player(text: &str) -> Player {
    Player::new(scene(text)).unwrap()
}

#[track_caller]
fn assert_is(player: &Player, name: &str, wanted: f64) {
    let value = player.get(name).unwrap();
    assert!((value - wanted).abs() < 1e-12, "{name} is {value}, not {wanted}");
}

#[test]
fn every_frame_rate_has_the_bits_of_a_run() {
    for mut scene in [scene(BALL), scene(ROD), Scene::new("double").unwrap()] {
        scene.set_duration(1.0).unwrap();
        let last = scene.run().unwrap().last().unwrap().unwrap();
        for rate in [1, 16, 256] {
            let mut player = Player::new(scene.clone()).unwrap();
            (0..rate).for_each(|_| player.step(1.0 / f64::from(rate)).unwrap());
            assert_eq!(player.values(), last);
        }
    }
}

#[test]
fn pushes_at_the_same_moments_give_the_same_motion_at_any_frame_rate() {
    let [slow, fast] = [30, 144].map(|rate| {
        let mut player = player(BALL);
        for _ in 0..3 {
            (0..rate).for_each(|_| player.step(1.0 / f64::from(rate)).unwrap());
            player.push("ball", [0.0, 12.0, 0.0]).unwrap();
        }
        player
    });
    assert!(slow.get("y").unwrap() > 0.1);
    assert_is(&slow, "y", fast.get("y").unwrap());
}

#[test]
fn a_push_is_shared_as_newton_says() {
    // A hanging double pendulum's lower bob takes a level blow alone.
    let mut double = Scene::new("double").unwrap();
    double.assign(["angle1=0", "angle2=0", "mass2=2", "length2=0.5"]).unwrap();
    let mut double = Player::new(double).unwrap();
    double.push("lower", [3.0, 7.0, 0.0]).unwrap();
    assert_is(&double, "angular_velocity1", 0.0);
    assert_is(&double, "angular_velocity2", 3.0);

    // A rod takes the part along itself, and then pulls with m(g + v²/l).
    let mut bob = player(ROD);
    bob.push("bob", [6.0, -5.0, 0.0]).unwrap();
    assert_is(&bob, "x_rate", 3.0);
    assert_is(&bob, "y_rate", 0.0);
    assert_is(&bob, "tension", 2.0 * (9.81 + 9.0));

    // A ball at rest that is struck into the floor bounces.
    let mut ball = player(BALL);
    ball.step(5.0).unwrap();
    ball.push("ball", [0.0, -8.0, 0.0]).unwrap();
    assert_is(&ball, "y_rate", 2.0);
}

#[test]
fn a_setting_takes_effect_at_once_within_the_constraints() {
    let mut bob = player(ROD);
    bob.set("l", 2.0).unwrap();
    assert_is(&bob, "l", 2.0);
    assert_is(&bob, "y", -2.0);
    let mut ball = player(BALL);
    ball.step(0.1).unwrap();
    ball.set("y", 3.0).unwrap();
    assert_eq!(ball.place("ball").unwrap().position, [0.0, 3.0, 0.0]);
    assert_is(&ball, "y_rate", -0.981);
    assert_is(&ball, "t", 0.1);
}

#[test]
fn a_turned_body_has_a_rotation() {
    let bar =
        player("coordinate a = 60deg\nbody bar = 1 at (sin(a), -cos(a), 2) with 0.1 turned a");
    let place = bar.place("bar").unwrap();
    let found = [&place.position[..], &place.rotation.unwrap()].concat();
    let root = 0.75_f64.sqrt();
    for (found, wanted) in found.into_iter().zip([root, -0.5, 2.0, 0.0, 0.0, 0.5, root]) {
        assert!((found - wanted).abs() < 1e-15);
    }
    assert_eq!(player(BALL).place("ball").unwrap().rotation, None);
}

#[test]
fn a_stop_holds_the_time_and_the_state() {
    let mut stone = player("coordinate y = 1m\nbody stone = 1 at (0, y)\nwhen y < 0: stop");
    (0..60).for_each(|_| stone.step(1.0 / 60.0).unwrap());
    stone.push("stone", [0.0, 50.0, 0.0]).unwrap();
    stone.step(1.0).unwrap();
    assert_eq!(stone.stopped_at(), Some(stone.time()));
    assert_is(&stone, "t", (2.0 / 9.81_f64).sqrt());
    assert_is(&stone, "y", 0.0);
}

#[test]
fn a_motion_that_diverges_waits_at_its_last_frame_to_be_set() {
    let mut player = player("variable x = 1\nx' = x^2");
    player.step(0.5).unwrap();
    let fault = player.step(1.0).unwrap_err();
    assert_eq!(player.step(0.01), Err(fault));
    assert!((player.get("x").unwrap() - 2.0).abs() < 1e-10);
    player.set("x", -1.0).unwrap();
    player.step(1.0).unwrap();
    assert_is(&player, "x", -0.5);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut ball = player(BALL);
    let before = ball.values().to_vec();
    assert!(ball.push("bal", [0.0; 3]).unwrap_err().to_string().contains("ball"));
    assert!(ball.push("ball", [0.0, f64::NAN, 0.0]).unwrap_err().message().contains("finite"));
    assert!(ball.get("height").unwrap_err().message().contains("height"));
    assert!(ball.set("y", f64::INFINITY).is_err() && ball.set("energy", 1.0).is_err());
    [f64::NAN, -1.0].into_iter().for_each(|dt| ball.step(dt).unwrap());
    assert_eq!(ball.values(), before);
    assert!(Player::new(Scene::new("rope").unwrap()).unwrap().place("end").is_err());
}

#[test]
fn a_record_begins_where_steps_left_off() {
    let mut ball = player(BALL);
    ball.step(0.25).unwrap();
    ball.take_samples();
    ball.advance(0.125).unwrap();
    assert_eq!((ball.span(), ball.take_samples()[1]), ([0.25, 0.375], 0.25));
    ball.seek(0.3).unwrap();
    assert_is(&ball, "y", 1.0 - 0.5 * 9.81 * 0.09);
}
