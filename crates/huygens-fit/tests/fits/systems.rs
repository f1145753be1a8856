//! Any system, from a rough guess.

use std::f64::consts::{PI, TAU};

use huygens_fit::{Data, Findings, Request, Subject};
use huygens_study::{Model, Scene};

use crate::errors::assert_covers;
use crate::made::*;

fn system(name: &str, guesses: &str, free: &str) -> Request {
    let mut scene = Scene::new(name).unwrap();
    scene.assign(guesses.split_whitespace()).unwrap();
    request(Subject::System(scene.into()), |it| it.free = free.split(' ').map(Into::into).collect())
}

/// Some columns of a run, each with noise.
fn signals<const N: usize>(
    name: &str,
    settings: &str,
    columns: [&str; N],
    pace: [f64; 2],
    seed: u64,
) -> [Rows; N] {
    let mut seeds = 10 * seed..;
    columns.map(|column| noisy(record(name, settings, column, pace), 0.005, seeds.next().unwrap()))
}

const ARMS: &str = "length1=0.9 length2=0.7 mass2=1.4";

#[track_caller]
fn assert_arms(findings: &Findings) {
    for (name, truth) in [("length1", 0.9), ("length2", 0.7), ("mass2", 1.4)] {
        assert_sure(findings, name, truth, 0.005);
    }
}

fn double(data: &Data) -> Findings {
    system("double", "", "length1 length2 mass2").fit(data).unwrap()
}

#[test]
fn twenty_seconds_of_chaos_give_the_settings_and_the_start() {
    let [upper, lower] = signals("double", ARMS, ["angle1", "angle2"], [20.0, 60.0], 1);
    let findings = double(&data(&[("angle1 (rad)", &upper), ("angle2 (rad)", &lower)]));
    assert_arms(&findings);
    assert_sure(&findings, "angle2", TAU / 3.0, 0.005);
    assert_says(findings.notes(), "as in chaos");
    assert!(findings.figure("angle2_residual").unwrap().value < 0.0053);

    // As encoders give them: with no unit, with zeros of their own, and cut at a whole turn.
    let count =
        |rows: &Rows, zero: f64| mapped(rows, |it| (it.to_degrees() + zero).rem_euclid(360.0));
    assert_arms(&double(&data(&[
        ("angle1", &count(&upper, 20.0)),
        ("angle2", &count(&lower, 170.0)),
    ])));
}

#[test]
fn chaos_has_honest_errors() {
    assert_covers(60, &[("length1", 0.9), ("length2", 0.7), ("mass2", 1.4)], |seed| {
        let settings = format!("{ARMS} angle1={}", 1.8 + 0.01 * seed as f64);
        let [upper, lower] = signals("double", &settings, ["angle1", "angle2"], [10.0, 30.0], seed);
        double(&data(&[("angle1 (rad)", &upper), ("angle2 (rad)", &lower)]))
    });
}

#[test]
fn tracked_bobs_or_gyroscopes_do_as_well_as_angles() {
    let names = ["x1", "y1", "x2", "y2"];
    let places = signals("double", ARMS, names, [10.0, 60.0], 2)
        .map(|it| mapped(&it, |it| 100.0 * it + 40.0));
    let headings = names.map(|name| format!("{name} (cm)"));
    assert_arms(&double(&data(&[0, 1, 2, 3].map(|i| (&*headings[i], &places[i])))));
    let names = ["angular_velocity1", "angular_velocity2"];
    let rates = signals("double", ARMS, names, [10.0, 60.0], 3);
    let mut request = system("double", "", "length1 length2 mass2");
    request.matches = vec![(names[0].into(), "upper".into()), (names[1].into(), "3".into())];
    assert_arms(
        &request.fit(&data(&[("upper (rad/s)", &rates[0]), ("lower (rad/s)", &rates[1])])).unwrap(),
    );
}

#[test]
fn one_of_two_coupled_pendulums_gives_both_and_replays() {
    let [left] =
        signals("coupled", "length=0.8 stiffness=1.7 angle2=5deg", ["angle1"], [30.0, 30.0], 4);
    let findings = system("coupled", "", "length stiffness")
        .fit(&data(&[("θ", &mapped(&left, |it| it + 0.4))]))
        .unwrap();
    for (name, truth) in [
        ("length", 0.8),
        ("stiffness", 1.7),
        ("angle2", 5_f64.to_radians()),
        ("angle1_offset", 0.4),
    ] {
        assert_sure(&findings, name, truth, 0.02);
    }
    let replayed = replay(findings.scene().unwrap().0, "angle1");
    assert!(
        replayed.len() == left.len()
            && replayed.iter().zip(&left).all(|(a, b)| (a[1] - b[1]).abs() < 0.025)
    );
}

#[test]
fn a_drive_is_fitted_whether_or_not_it_keeps_to_the_clock() {
    let [rows] = signals(
        "driven",
        "length=0.9 damping=0.4 drive_amplitude=2 drive_frequency=2.5",
        ["angle"],
        [40.0, 30.0],
        5,
    );
    let request =
        system("driven", "drive_frequency=2.4", "length damping drive_amplitude drive_frequency");
    for shift in [0.0, 0.8] {
        let rows: Rows = rows[30..].iter().map(|&[t, angle]| [t - shift, angle]).collect();
        let findings = request.fit(&data(&[("angle (rad)", &rows)])).unwrap();
        for (name, truth) in
            [("length", 0.9), ("damping", 0.4), ("drive_amplitude", 2.0), ("drive_frequency", 2.5)]
        {
            assert_sure(&findings, name, truth, 0.01);
        }
        assert_eq!(
            findings.figure("drive_phase").is_some_and(|it| (it.value - 2.5).abs() < 0.01),
            shift > 0.0
        );
        let (scene, start) = findings.scene().unwrap();
        assert!((start + shift - TAU / 2.5).abs() < 0.01);
        let last = replay(scene, "angle").pop().unwrap();
        let near = rows.iter().find(|row| row[0] > start + last[0] - 1.0 / 60.0).unwrap();
        assert!((near[1] - last[1]).abs() < 0.04);
    }

    // Once it is steady, the friction rests on the drive's phase alone.
    let steady = data(&[("angle (rad)", &rows[900..].to_vec())]);
    let findings = system("driven", "length=0.9 drive_frequency=2.5", "damping drive_amplitude")
        .fit(&steady)
        .unwrap();
    assert_says(findings.warnings(), "add drive_phase to --free");
    assert!(miss(&findings, "damping", 0.4) < 4.0);
}

#[test]
fn a_model_of_ones_own_is_fitted_and_its_degrees_are_noticed() {
    let text = "parameter pull = 8\nparameter drag = 0.1\ncoordinate a = 1rad\n\
                a'' = -pull*sin(a) - drag*a'";
    let scene = Scene::from_model(&Model::parse(text).unwrap());
    let request =
        request(Subject::System(scene.into()), |it| it.free = vec!["pull".into(), "drag".into()]);
    let rows = mapped(
        &record("damped", "angle=1.5deg damping=0.05", "angle", [20.0, 30.0]),
        f64::to_degrees,
    );
    let findings = request.fit(&data(&[("a", &noisy(rows, 0.02, 6))])).unwrap();
    assert_sure(&findings, "pull", 9.81, 1e-3);
    assert_says(findings.read(), "in deg (assumed");
}

#[test]
fn a_setting_named_as_an_offset_is_not_lost_in_the_report() {
    let model =
        Model::parse("parameter x_offset = 30\ncoordinate x = 1\nx'' = -x_offset*x").unwrap();
    let request = request(Subject::System(Scene::from_model(&model).into()), |it| {
        it.free.push("x_offset".into())
    });
    let rows = record("spring", "damping=0", "position", [3.0, 30.0]);
    assert!(
        request
            .fit(&data(&[("x", &rows)]))
            .unwrap_err()
            .message()
            .contains("two entries called x_offset")
    );
}

#[test]
fn settings_that_cannot_be_told_apart_are_named() {
    let [rows] = signals("damped", "length=0.6", ["angle"], [15.0, 30.0], 7);
    let findings = system("damped", "", "length damping gravity mass")
        .fit(&data(&[("angle (rad)", &rows)]))
        .unwrap();
    assert_eq!(findings.inseparable(), [&["length", "gravity"][..], &["mass"]]);
    assert_says(findings.warnings(), "cannot tell length and gravity apart");
    assert!(miss(&findings, "length", 0.6) < 1.0 && miss(&findings, "damping", 0.2) < 4.0);
}

#[test]
fn a_wrong_system_is_called_wrong_and_noise_is_refused() {
    let [rows] = signals("damped", "damping=0.15", ["angle"], [20.0, 30.0], 8);
    let request = system("simple", "", "length");
    let swing = data(&[("angle (rad)", &rows)]);
    assert_eq!(choices(request.fit(&swing)), ["--approximate"]);
    let mut nearest = request.clone();
    nearest.approximate = true;
    assert_says(nearest.fit(&swing).unwrap().warnings(), "does not describe");
    let noise = noisy(mapped(&rows[..200], |_| 0.0), 0.1, 9);
    assert!(
        request.fit(&data(&[("angle (rad)", &noise)])).unwrap_err().message().contains("no motion")
    );
}

#[test]
fn a_hand_a_gap_and_outliers_do_not_spoil_a_system() {
    let [free] =
        signals("damped", &format!("length=0.6 angle={}", PI / 3.0), ["angle"], [25.0, 30.0], 9);
    let held = (-60..0).map(|row| [f64::from(row) / 30.0, PI / 3.0]).collect();
    let mut rows = [noisy(held, 0.002, 1), free].concat();
    rows.retain(|row| !(10.0..18.0).contains(&row[0]));
    rows[100..].iter_mut().step_by(40).for_each(|row| row[1] += 2.0);
    let mut request = system("damped", "", "length damping");
    request.robust = true;
    let findings = request.fit(&data(&[("angle (rad)", &rows)])).unwrap();
    assert_says(findings.notes(), "held still");
    assert_says(findings.warnings(), "the gap from 9.9667 to 18 s");
    assert!(
        findings.outliers() == 12 && miss(&findings, "length", 0.6) < 4.0,
        "{}",
        findings.outliers()
    );
}

#[test]
fn a_request_that_does_not_suit_the_system_names_the_cause() {
    let [rows] = signals("damped", "length=1", ["angle"], [2.0, 30.0], 1);
    let data = data(&[("angle (rad)", &rows), ("x (px)", &rows)]);
    for (name, free, column, cause) in [
        ("damped", "lenght", "angle", "did you mean length"),
        ("damped", "length", "angel", "did you mean angle"),
        ("damped", "length", "small_angle", "no column to fit"),
        ("damped", "length", "x", "is in 'px', but x is in m"),
        ("rope", "length", "angle", "not one smooth equation"),
    ] {
        let mut request = system(name, "", free);
        request.matches = vec![(column.into(), if column == "x" { "x" } else { "angle" }.into())];
        let error = request.fit(&data).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_noisy_record_of_a_bouncing_ball_gives_its_restitution() {
    let text = "parameter e = 0.5 in 0..1\ncoordinate y = 1m\nbody ball = 1 at (0, y)\nlimit y >= 0 bounce e";
    let ball = Scene::from_model(&Model::parse(text).unwrap());
    for (seed, e) in (0..).zip([0.6, 0.8, 0.95, 1.0, 1.0, 1.0]) {
        let mut dropped = ball.clone();
        dropped.set([("e", e), ("y", 1.3)]).unwrap();
        let heights = noisy(replay(&dropped, "y"), 0.01, seed);
        let fit = request(Subject::System(ball.clone().into()), |it| it.free = vec!["e".into()]);
        assert_sure(&fit.fit(&data(&[("y (m)", &heights)])).unwrap(), "e", e, 0.002);
    }
}

#[test]
fn variables_alone_are_fitted_through_their_chaos() {
    let [x, y, z] = signals("lorenz", "rho=26 sigma=11", ["x", "y", "z"], [20.0, 60.0], 1);
    let findings =
        system("lorenz", "", "rho sigma").fit(&data(&[("x", &x), ("y", &y), ("z", &z)])).unwrap();
    assert_sure(&findings, "rho", 26.0, 1e-3);
    assert_sure(&findings, "sigma", 11.0, 1e-3);
}

fn typed(text: &str, free: &str) -> Request {
    let scene = Scene::from_model(&Model::parse(&text.replace(';', "\n")).unwrap());
    request(Subject::System(scene.into()), |it| it.free = free.split(' ').map(Into::into).collect())
}

#[test]
fn a_setting_with_no_range_may_be_negative_and_one_on_its_bound_is_named() {
    let growing = data(&[("x", &noisy(ring(1.0, 2.0, -0.04)[..500].to_vec(), 0.01, 1))]);
    let text = "parameter k = 9; parameter b = 0.1; coordinate x = 1; x'' = -k*x - b*x'";
    assert_sure(&typed(text, "k b").fit(&growing).unwrap(), "b", -0.08, 0.01);
    let mut bounded = typed(&text.replace("0.1", "0.1 in 0..1"), "k b");
    bounded.approximate = true;
    let findings = bounded.fit(&growing).unwrap();
    assert_says(findings.warnings(), "b ends on its bound");
    assert!(miss(&findings, "b", -0.08) < 2.0);
}

#[test]
fn a_regular_motion_is_never_called_chaotic() {
    let fall =
        Vec::from_iter((0..30).map(|row| f64::from(row) / 60.0).map(|t| [t, 2.0 - 4.9 * t * t]));
    let mut wavering = ring(1.0, 2.0, 0.02);
    wavering.iter_mut().for_each(|row| row[1] *= 1.0 + 0.05 * libm::sin(0.3 * row[0]));
    let cases = [
        ("parameter k = 9; coordinate x = 1; x'' = -k", "k", fall),
        (
            "parameter k = 9; parameter b = 0.1; coordinate x = 1; x'' = -k*x - b*x'",
            "k b",
            wavering,
        ),
    ];
    for (text, free, rows) in cases {
        for seed in 0..10 {
            let findings =
                typed(text, free).fit(&data(&[("x", &noisy(rows.clone(), 0.002, seed))])).unwrap();
            assert!(!findings.notes().concat().contains("chaos"), "{text}");
            assert!((findings.figure("k").unwrap().value - 9.83).abs() < 0.1);
        }
    }
}

#[test]
fn a_record_of_nanoseconds_is_fitted_for_its_own_span() {
    let rows = Vec::from_iter(ring(1.0, 2.0, 0.02).iter().map(|row| [1e-9 * row[0], row[1]]));
    let text = "parameter w = 3e9; parameter b = 1e7; coordinate x = 1; x'' = -w^2*x - b*x'";
    let findings = typed(text, "w b").fit(&data(&[("x", &noisy(rows, 0.01, 1))])).unwrap();
    assert_sure(&findings, "b", 4e7, 0.01);
}

#[test]
fn the_start_of_a_constrained_model_is_on_its_constraint() {
    let text = "coordinate x = 0.3m; coordinate y = -0.8m; body bob = 1 at (x, y); constraint x^2 + y^2 = 1";
    let [x] = signals("simple", "angle=0.5", ["x"], [8.0, 30.0], 1);
    let findings = typed(text, "gravity").fit(&data(&[("x (m)", &x)])).unwrap();
    assert_sure(&findings, "x", libm::sin(0.5), 0.01);
    assert_sure(&findings, "y", -libm::cos(0.5), 0.01);
}

#[test]
fn each_sensor_may_have_a_gain_of_its_own() {
    let settings = "length=0.8 stiffness=1.7";
    let [left, right] = signals("coupled", settings, ["angle1", "angle2"], [30.0, 30.0], 4);
    let (left, right) = (mapped(&left, |it| 2.0 * it + 1.0), mapped(&right, |it| 4.0 - 7.0 * it));
    let request = system("coupled", "", "length stiffness");
    let findings = request.fit(&data(&[("angle1", &left), ("angle2", &right)])).unwrap();
    assert_sure(&findings, "length", 0.8, 0.01);
    assert_sure(&findings, "stiffness", 1.7, 0.02);

    assert_covers(60, &[("length", 0.6), ("angle_gain", 3.0)], |seed| {
        let [rows] = signals("damped", "length=0.6 angle=1", ["angle"], [10.0, 20.0], seed);
        let volts = data(&[("angle (V)", &mapped(&rows, |it| 3.0 * it))]);
        system("damped", "", "length damping angle_gain").fit(&volts).unwrap()
    });
}

#[test]
fn a_filmed_double_pendulum_of_even_bars_gives_its_arms() {
    // Two even bars of 0.2 m and equal mass, by the textbook's equations.
    let text = "coordinate a = 2rad; coordinate b = 1rad; kinetic 0.04*(4*a'^2 + b'^2 + 3*a'*b'*cos(a - b))/6\n\
                potential -0.981*(3*cos(a) + cos(b)); duration 4s";
    let bars = Scene::from_model(&Model::parse(&text.replace(';', "\n")).unwrap());
    let (upper, lower) = (replay(&bars, "a"), replay(&bars, "b"));
    let line = |(a, b): (&[f64; 2], &[f64; 2])| {
        let [(x, y), (dx, dy)] = [a[1], b[1]].map(libm::sincos);
        let places = [y, x, y + dy, x + dx].map(|it| format!("{:.0}", 1200.0 + 500.0 * it));
        format!("1200,1200,{}\n", places.join(","))
    };
    let mut request = system("rigid-double", "", "length1 length2 mass2 gyration1");
    request.time_unit = Some("60fps".into());
    let findings =
        fit_file(String::from_iter(upper.iter().zip(&lower).map(line)).as_bytes(), &request)
            .unwrap();
    for (name, truth) in
        [("length1", 0.2), ("length2", 0.2), ("mass2", 1.0), ("gyration1", 12_f64.sqrt().recip())]
    {
        assert_sure(&findings, name, truth, 0.01);
    }
}
