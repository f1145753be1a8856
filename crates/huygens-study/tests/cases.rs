//! Models that are easy to get wrong, each with its right result.

mod setup;

use std::f64::consts::{PI, TAU};

use huygens_study::Scene;
use huygens_study::chaos::{Bifurcation, Resonance, Spectrum};
use huygens_study::map::{Axis, Map};
use huygens_study::modes::Modes;
use libm::{acos, cos, sqrt};
use setup::{column, last, lasting, map, typed, values, worst};

const G: f64 = 9.81;

fn exponents(text: &str, duration: f64) -> Vec<f64> {
    Spectrum::measure(&lasting(typed(text), duration), |_| ()).unwrap().exponents().into()
}

fn resonance(text: &str) -> [f64; 2] {
    let scene = typed(&format!("parameter w = 1; period 2*pi/w; {text}"));
    let curve =
        Resonance::sweep(&scene, &Axis::parse(&scene, "w=0.9..1.1", 3).unwrap(), 50, 4, |_| ())
            .unwrap();
    [curve.up[1], curve.down[1]]
}

fn periods(text: &str, axis: &str) -> Vec<Option<usize>> {
    let scene = typed(text);
    let diagram =
        Bifurcation::new(vec![scene.clone()], Axis::parse(&scene, axis, 2).unwrap(), 100, 64)
            .unwrap();
    diagram.settled().compute(1, |_| ()).unwrap().iter().map(|it| it.period).collect()
}

fn failure(scene: &Scene) -> String {
    scene.run().and_then(|run| run.collect::<Result<Vec<_>, _>>()).unwrap_err().message().into()
}

#[test]
fn a_ball_does_not_fall_through_a_bumper() {
    let scene = lasting(
        typed("coordinate y = 5m; body b = 1 at (0, y); potential 1e4*max(0, 0.1 - abs(y))^2"),
        2.0,
    );
    let (fall, omega) = (sqrt(2.0 * 4.9 / G), sqrt(2e4));
    let contact = (PI + 2.0 * libm::atan(1.0 / (fall * omega))) / omega;
    assert!(
        (last(&scene, "y") - (5.0 - 0.5 * G * libm::pow(2.0 * fall + contact - 2.0, 2.0))).abs()
            < 1e-11
    );
}

#[test]
fn gliders_exchange_their_speeds() {
    let text = "coordinate a = 0m, va = 1; coordinate b = 1.2m, vb = 0; kinetic (a'^2 + b'^2)/2; potential 5e3*max(0, 0.1 - abs(a - b))^2";
    let scene = lasting(typed(text), 2.0);
    assert!(worst([last(&scene, "va"), last(&scene, "vb") - 1.0]) < 1e-12);
}

#[test]
fn a_map_meets_the_hill_that_a_run_does() {
    let scene = lasting(
        typed("coordinate x = -10m, v = 1; kinetic x'^2/2; potential 5*exp(-(x/0.3)^2)"),
        20.0,
    );
    let cell = values(&map(&scene, ["x=-11..-9", "v=0.5..1.5"], 1, "x"))[0];
    assert!(cell == last(&scene, "x") && (cell + 10.657).abs() < 1e-4, "{cell}");
}

#[test]
fn a_corner_in_a_path_keeps_the_energy() {
    let mut scene = typed(
        "coordinate a = 40deg; let p = max(a, 0); body bob = 1 at (0.5*sin(p) + 0.5*sin(a), -0.5*cos(p) - 0.5*cos(a))",
    );
    scene.set_rate(2000.0).unwrap();
    let furthest = -column(&scene, "a").into_iter().fold(0.0, f64::min);
    assert!((furthest - acos(2.0 * cos(40_f64.to_radians()) - 1.0)).abs() < 1e-6);
    let energies = column(&scene, "energy");
    assert!(worst(energies.iter().map(|it| it - energies[0])) < 1e-11);
}

#[test]
fn a_step_in_a_potential_slows_a_body_or_turns_it_back() {
    for (speed, after) in [(3.0, sqrt(5.0)), (1.5, -1.5)] {
        let scene =
            typed(&format!("coordinate x = -1, v = {speed}; kinetic v^2/2; potential sign(x)"));
        assert!((last(&scene, "v") - after).abs() < 1e-13);
    }
}

#[test]
fn a_step_in_a_potential_acts_along_a_constraint() {
    let text = "coordinate x = -0.6, u = 2.4; coordinate y = -0.8, v = -1.8; kinetic (u^2 + v^2)/2; constraint x^2 + y^2 = 1; potential sign(x + 0.3*y)";
    let energies = column(&typed(text), "energy");
    assert!(worst(energies.iter().map(|it| it - 3.5)) < 1e-11);
}

#[test]
fn nothing_leaks_through_a_step_that_it_rests_against() {
    let message = failure(&typed(
        "coordinate x = -1; kinetic x'^2/2; potential 2*sign(x) - x; when x > -1e-300: x' = 0",
    ));
    assert!(message.contains("chatters"), "{message}");
}

#[test]
fn a_singularity_ends_the_run_with_its_time() {
    for (text, time) in [
        ("coordinate x = 1m; x'' = -1/x^2", "1.111 s"),
        ("coordinate x = 1m; x'' = -sign(x)/x^2", "1.111 s"),
        ("coordinate x = 1m; kinetic x'^2/2; potential -1/abs(x)", "1.111 s"),
        ("coordinate x = 1m; x'' = -1/x", "1.253 s"),
        ("variable x = 1; x' = x^2", "t = 1 s"),
    ] {
        let message = failure(&typed(text));
        assert!(message.contains(time), "{text}: {message}");
    }
}

#[test]
fn exponents_see_a_jump_in_a_force() {
    let found = exponents("coordinate x = 0.1m; x'' = -x + sign(x) - 0.1*x' + 1.2*sin(1.2*t)", 5e4);
    assert!(
        (found[0] - 0.038).abs() < 0.002 && (found[0] + found[1] + 0.1).abs() < 1e-8,
        "{found:?}"
    );
}

#[test]
fn a_hertz_contact_is_not_chaos() {
    for force in ["max(0, -y)^1.5", "(1 - sign(y))*abs(y)^1.5"] {
        let found = exponents(&format!("coordinate y = 1; y'' = -9.81 + 1e4*{force}"), 1000.0);
        assert!(worst(found.clone()) < 0.01, "{force}: {found:?}");
    }
}

#[test]
fn a_motion_comes_to_rest_on_a_kink() {
    for text in [
        "coordinate x = 1; x'' = -sign(x) - 0.5*sign(x')",
        "coordinate x = 1; body b = 1 at (x, abs(x)); force x = -2*sign(x')",
        "coordinate x = 1; kinetic x'^2/2; potential abs(x); friction x' = 0.3",
        "variable x = 1; x' = -sqrt(max(x, 0))",
    ] {
        let scene = lasting(typed(text), 40.0);
        let last = scene.run().unwrap().last().unwrap().unwrap_or_else(|it| panic!("{text}: {it}"));
        assert!(last[1].abs() < 1e-20, "{text}: {last:?}");
    }
}

#[test]
fn dry_friction_sticks_for_good() {
    let scene = lasting(typed("coordinate x = 1.15m, v = 0; x'' = -x - 0.1*sign(x')"), 100.0);
    let rows: Vec<_> = scene.run().unwrap().map(Result::unwrap).collect();
    let rest = rows.iter().rposition(|row| row[2] != 0.0).unwrap() + 1;
    assert!((rows[rest][0] - 6.0 * PI).abs() < 1.0 / 60.0);
    assert!(worst(rows[rest..].iter().map(|row| row[1] + 0.05)) < 1e-13);
}

#[test]
fn a_root_has_a_slope_at_rest() {
    let text = "coordinate x = 0m; coordinate y = 0m; let drag = sqrt(x'^2 + y'^2); x'' = -x - x'*drag; y'' = -4*y - y'*drag";
    let found = Modes::find(&typed(text)).unwrap();
    assert!(worst(found.frequencies().iter().zip([1.0, 2.0]).map(|(a, b)| a - b / TAU)) < 1e-14);
    assert!(worst(exponents(text, 1000.0)) < 1e-3);
}

#[test]
fn a_nanometre_resonator_has_no_hysteresis() {
    let found = resonance("coordinate x = 0m; x'' = -x - 0.0002*x' + 2e-13*cos(w*t)");
    assert!(worst(found.map(|it| it / 1e-9 - 1.0)) < 1e-4, "{found:?}");
}

#[test]
fn a_small_swing_about_a_far_centre_is_waited_for() {
    let found = resonance("coordinate x = 1m; x'' = 1 - x - 0.002*x' + 2e-8*cos(w*t)");
    assert!(worst(found.map(|it| it / 1e-5 - 1.0)) < 1e-3, "{found:?}");
}

#[test]
fn a_micrometre_oscillator_has_the_period_of_a_large_one() {
    let text = "parameter F = 0; coordinate x = 1e-6m; x'' = x - x^3/1e-12 - 0.3*x' + F*cos(1.2*t); period 2*pi/1.2";
    assert_eq!(periods(text, "F=0.2e-6..0.28e-6"), [Some(1), Some(2)]);
}

#[test]
fn a_small_coordinate_keeps_its_digits_beside_a_large_one() {
    let scene = typed("coordinate x = 1e-12m; coordinate y = 1m; x'' = -1e4*x; y'' = -0.01*y");
    let cell = values(&map(&scene, ["x=0..2e-12", "y=0..2"], 1, "x"))[0];
    assert!(worst([last(&scene, "x"), cell].map(|it| it / 1e-12 - cos(1000.0))) < 1e-10);
}

#[test]
fn an_angle_wraps_only_if_a_turn_changes_nothing() {
    assert!(
        worst(
            resonance("coordinate a = 0rad; a'' = -a - 0.1*a' + 0.5*cos(w*t)").map(|it| it - 5.0)
        ) < 1e-6
    );
    let text = "parameter F = 0; coordinate theta = 0.2; theta'' = -sin(theta) - 0.5*theta' + F*cos(2/3*t); period 3*pi";
    assert_eq!(periods(text, "F=1.35..1.45"), [Some(1), Some(2)]);
    assert_eq!(periods(&text.replace("0.2", "0.2m"), "F=1.35..1.45"), [None, None]);
}

#[test]
fn stability_is_judged_with_the_forces_in() {
    let cart = "coordinate x = 0m; coordinate a = 10deg; body cart = 1 at (x, 0); body bob = 0.1 at (x + sin(a), cos(a))";
    let found = Modes::find(&typed(&format!("{cart}; force x = 40*a + 10*a' + x + 2*x'"))).unwrap();
    let parts = found
        .decays()
        .unwrap()
        .iter()
        .copied()
        .chain(found.frequencies().iter().map(|it| it * TAU));
    assert!(worst(parts.zip([0.366, 3.63, 0.550, 3.04]).map(|(a, b)| a / b - 1.0)) < 2e-3);
    let pumped = Modes::find(&typed("coordinate x = 1; x'' = -x + (1 - x^2)*x'")).unwrap_err();
    assert!(pumped.message().contains("grows"));
}

#[test]
fn a_soft_mode_is_found_beside_a_stiff_one() {
    for soft in ["y^2", "(y - x)^2"] {
        let text = format!(
            "coordinate x = 1; coordinate y = 1; kinetic (x'^2 + y'^2)/2; potential 1e12*x^2/2 + 1e-3*{soft}/2"
        );
        let found = Modes::find(&typed(&text)).unwrap();
        assert!(
            worst(
                found
                    .frequencies()
                    .iter()
                    .zip([1e-3, 1e12])
                    .map(|(hz, k)| hz * TAU / sqrt(k) - 1.0)
            ) < 1e-12
        );
    }
}

#[test]
fn a_kink_has_no_mode_but_a_balance_beside_one_has() {
    let modes = |start: f64, shift: f64| {
        Modes::find(&typed(&format!(
            "coordinate x = {start}; kinetic x'^2/2; potential 0.5*(x - {shift})^2 + 1.5*max(0, x)^2"
        )))
    };
    for start in [-1.0, 0.0, 1.0] {
        assert!(modes(start, 0.0).unwrap_err().message().contains("kink"));
        assert!((modes(start, 1e-6).unwrap().frequencies()[0] - 2.0 / TAU).abs() < 1e-14);
    }
}

#[test]
fn cells_that_escape_are_left_empty_and_counted() {
    let text = "coordinate x = 0, u = 0; coordinate y = 0, v = 0; kinetic (u^2 + v^2)/2; potential (x^2 + y^2)/2 + x^2*y - y^3/3";
    let scene = lasting(typed(text), 100.0);
    let [ends, times] =
        ["x", "stop-time"].map(|measure| map(&scene, ["u=0..0.8", "v=0..0.8"], 12, measure));
    let (cells, times) = (values(&ends), values(&times));
    for (index, (cell, time)) in cells.iter().zip(times).enumerate() {
        let [u, v] = ends.centre(index);
        assert!(
            cell.is_nan() != time.is_nan()
                && (cell.is_finite() || 0.5 * (u * u + v * v) > 1.0 / 6.0)
        );
    }
    assert!(
        Map::count_lost(&cells) > 60
            && Map::count_lost(&cells) == cells.iter().filter(|it| it.is_nan()).count()
    );
}

#[test]
fn growth_is_not_stiffness() {
    let found = exponents("coordinate x = 1; x'' = -(1 - 2*cos(2*t))*x", 1e4);
    assert!(worst([found[0] - 0.4535, found[1] + 0.4535]) < 1e-4, "{found:?}");
}

#[test]
fn a_plot_shows_the_band_of_an_oscillation_at_the_rate_of_its_rows() {
    for hertz in [60.0, 3240.0, 6480.0] {
        let run = lasting(typed(&format!("coordinate x = 1; x'' = -({hertz}*2*pi)^2*x")), 10.0)
            .run()
            .unwrap();
        let heights: Vec<f64> = run.for_plot().map(|row| row.unwrap()[1]).collect();
        assert!(
            heights
                .chunks_exact(320)
                .all(|it| it.iter().any(|&x| x < -0.95) && it.iter().any(|&x| x > 0.95))
        );
    }
}

#[test]
fn stiff_models_are_followed() {
    // Dorodnitsyn's period is 1614.4 s, so by now it has jumped twice and crept a little.
    let relaxing = lasting(typed("coordinate x = 2; x'' = 1000*(1 - x^2)*x' - x"), 1620.0);
    assert!((last(&relaxing, "x") - (2.0 - 5.6 * 2.0 / 3000.0)).abs() < 2e-4);
    let creeping = lasting(typed("coordinate x = 1.15; x'' = -x - 0.1*tanh(x'/0.01)"), 200.0);
    assert!(last(&creeping, "x").abs() < 1e-8);
}

#[test]
fn a_cell_whose_run_is_refused_is_empty_and_counted() {
    let cases = [
        ("parameter e=0.5; coordinate y=1; y''=-9; limit y>=0 bounce e", "e=0..1.6", 3),
        (
            "parameter m=1; coordinate y=1; body a = 1 at (0, y); body b = m at (0, y)",
            "m=-0.2..0.6",
            2,
        ),
    ];
    for (text, axis, refused) in cases {
        let cells = values(&map(&lasting(typed(text), 2.0), [axis, "y=1..2"], 8, "y"));
        assert_eq!(Map::count_lost(&cells), 8 * refused, "{text}");
        assert_eq!(cells.iter().filter(|it| it.is_finite()).count(), 64 - 8 * refused);
    }
}
