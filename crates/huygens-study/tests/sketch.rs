//! How mechanisms are drawn and dragged, and where their energy is said to go.

use huygens_study::drawing::{Drawing, Role};
use huygens_study::{Model, Player, Scene};

fn player(text: &str) -> Player {
    let scene = Scene::new(text).or_else(|_| Model::parse(text).map(|it| Scene::from_model(&it)));
    Player::with_twins(scene.unwrap(), 2).unwrap()
}

fn drawing(player: &Player) -> Drawing {
    player.drawings().next().unwrap()
}

fn lines(player: &Player, role: Role) -> Vec<Vec<[f64; 2]>> {
    drawing(player).lines.into_iter().filter(|it| it.role == role).map(|it| it.points).collect()
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

/// The energy that has been lost, and the work that has been done, after so many seconds.
fn books(player: &mut Player, seconds: u32) -> [f64; 2] {
    (0..seconds).for_each(|_| player.advance(1.0).unwrap());
    let (samples, columns) = (player.take_samples(), player.values().len());
    let last = &samples[samples.len() - samples[0] as usize..];
    [last[2 * columns + 2], last[2 * columns + 3]]
}

#[test]
fn a_slack_string_hangs_with_its_whole_length() {
    let mut slack = player("slack");
    assert_eq!(lines(&slack, Role::Link)[0].len(), 2);
    for place in [[0.6, 0.0], [0.0, -0.5], [0.0, 0.0]] {
        slack.drag(0, place, [0.0; 2]).unwrap();
        let string = &lines(&slack, Role::Link)[0];
        let length: f64 = string.windows(2).map(|it| distance(it[0], it[1])).sum();
        assert!((length - 1.0).abs() < 1e-3, "{length}");
        assert!(string[12][1] < 0.5 * place[1] - 0.1);
    }
}

#[test]
fn a_straight_limit_is_a_wall_that_the_rim_touches() {
    let free = "coordinate x = 0m\ncoordinate y = 2m\nbody ball = 1 at (x, y) radius 0.1";
    let ramp = player(&format!("{free}\nlimit 3*x + 4*y >= 1\nlimit x^2 + y^2 <= 9"));
    let [wall] = &lines(&ramp, Role::Support)[..] else { panic!("only one limit is straight") };
    assert!(wall.iter().all(|[x, y]| (3.0 * x + 4.0 * y - 0.5).abs() < 1e-6), "{wall:?}");
    assert_eq!(drawing(&ramp).bodies[0].radius, Some(0.1));

    let mut table = player("coordinate y = 2m\nbody ball = 1 at (0, y)\nlimit y >= sin(t)");
    table.advance(0.25).unwrap();
    let floor = &lines(&table, Role::Support)[0];
    assert!(floor.iter().all(|it| (it[1] - libm::sin(0.25)).abs() < 1e-6), "{floor:?}");
    assert_eq!(lines(&player("cradle"), Role::Support).len(), 1, "only its beam");
}

#[test]
fn a_drag_keeps_the_constraints_and_the_limits() {
    let mut slack = player("slack");
    slack.drag(0, [3.0, -4.0], [0.0; 2]).unwrap();
    assert!(distance(drawing(&slack).bodies[1].position, [0.6, -0.8]) < 1e-6);

    let mut linkage = player("four-bar");
    for (point, wanted) in [([0.4, 0.0], [0.4, 0.0]), ([0.0, -2.0], [0.0, -0.4])] {
        linkage.drag(0, point, [1.0, 0.0]).unwrap();
        let [pin, knee] = ["pin", "knee"].map(|it| linkage.place(it).unwrap().position);
        assert!(distance([pin[0], pin[1]], wanted) < 1e-4, "{pin:?}");
        assert!((distance([pin[0], pin[1]], [knee[0], knee[1]]) - 1.3).abs() < 1e-10);
        assert!(!linkage.is_start_moved());
    }
    assert!((linkage.get("crank_rate").unwrap() - 2.5).abs() < 1e-3);

    // The third ball takes the last two with it, and leaves the second.
    let mut cradle = player("cradle");
    cradle.drag(2, [0.3 + 0.3, -0.4], [0.0; 2]).unwrap();
    for (name, sine) in [("angle2", 0.0), ("angle3", 0.6), ("angle4", 0.6), ("angle5", 0.6)] {
        assert!((libm::sin(cradle.get(name).unwrap()) - sine).abs() < 1e-4, "{name}");
    }
}

#[test]
fn a_model_of_variables_alone_is_drawn_and_dragged() {
    let models = [
        ("variable x = 1\nx' = -x", [2.0, 0.0]),
        ("variable x = 1\nvariable y = 0\nx' = y\ny' = -x", [2.0, 3.0]),
        ("for i in 1..4: variable x[i] = i\nx1' = x2", [2.0, 3.0]),
        ("lorenz", [2.0, 3.0]),
    ];
    for (text, place) in models {
        let mut player = player(text);
        player.advance(0.5).unwrap();
        player.drag(0, [2.0, 3.0], [1.0; 2]).unwrap();
        assert!(distance(drawing(&player).bodies[0].position, place) < 1e-6, "{text}");
    }
}

#[test]
fn what_impacts_and_friction_take_is_lost_and_what_belts_and_kicks_give_is_work() {
    let ball = "coordinate y = 1m\nbody ball = 2 at (0, y)\nlimit y >= 0 bounce 0.5";
    // Counting the bounces adds no energy, but makes each loss be entered by itself.
    for text in [ball, &format!("{ball}\nvariable n = 0\nwhen t > 1: n = 1")] {
        let [lost, work] = books(&mut player(text), 3);
        assert!((lost - 2.0 * 9.81).abs() < 1e-9 && work.abs() < 1e-9, "{lost} {work}");
    }
    // A belt that brings a box up to its speed does twice the work that the box keeps.
    let belt = "coordinate x = 0m\nbody box = 1 at (x, 0)\nfriction x' - 2 = 4";
    let [lost, work] = books(&mut player(belt), 1);
    assert!((lost - 2.0).abs() < 1e-9 && (work - 4.0).abs() < 1e-9, "{lost} {work}");

    let mut clock = player("escapement");
    let [_, work] = books(&mut clock, 10);
    assert!((work / (0.01 * clock.get("ticks").unwrap()) - 1.0).abs() < 1e-2, "{work}");
}

#[test]
fn a_record_ends_at_a_stop_and_can_be_scrubbed_back() {
    let mut stone = player("coordinate y = 4.905m\nbody stone = 1 at (0, y)\nwhen y < 0.01: stop");
    (0..3).for_each(|_| stone.advance(1.0).unwrap());
    let samples = stone.take_samples();
    assert_eq!(samples.len(), 120 * (1 + samples[0] as usize));
    assert_eq!(stone.stopped_at(), Some(stone.span()[1]));
    stone.seek(0.5).unwrap();
    assert_eq!((stone.time(), stone.stopped_at()), (0.5, None));
}
