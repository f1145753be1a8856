//! Models that users write: what is derived from them, and what is refused.

mod setup;

use std::f64::consts::TAU;

use huygens_study::chaos::Spectrum;
use huygens_study::modes::Modes;
use huygens_study::{Model, Scene};
use setup::{column, last, lasting, map, scene, typed, values, worst};

const BOB: &str = "coordinate a = 1rad; body bob = 1 at (sin(a), -cos(a))";

/// A smooth formula of `names`, which is bounded where they are.
fn any_formula(random: &mut fastrand::Rng, names: &[&str], depth: usize) -> String {
    if depth == 0 {
        return format!("{:.2}*{}", 0.3 + random.f64(), names[random.usize(..names.len())]);
    }
    let [a, b] = [0; 2].map(|_| any_formula(random, names, depth - 1));
    match random.usize(..13) {
        0 => format!("({a} + {b})"),
        1 => format!("({a} - {b})"),
        2 => format!("({a})*({b})"),
        3 => format!("({a})/(2 + cos({b}))"),
        4 => format!("sin({a} - {b})"),
        5 => format!("tan(0.8*sin({a}))*cos({b})"),
        6 => format!("(asin(0.7*sin({a})) - acos(0.6*cos({b})))"),
        7 => format!("atan2({a}, 2 + sin({b}))"),
        8 => format!("sinh(cos({a}))/cosh({b})"),
        9 => format!("(tanh({a}) + atan({b}))"),
        10 => format!("exp(-({a})^2)*ln(1 + ({b})^2)"),
        11 => format!("(sqrt(1 + ({a})^2) - (2 + sin({b}))^-1.5)"),
        _ => format!("(2 + sin({a}))^cos({b})"),
    }
}

/// Two bodies that move by any smooth rule, in any potential with a floor.
fn any_mechanism(seed: u64) -> Scene {
    let mut random = fastrand::Rng::with_seed(seed);
    let [x, y, turn, potential] = [0; 4].map(|_| any_formula(&mut random, &["a", "b"], 2));
    typed(&format!(
        "coordinate a = 0.5; coordinate b = -0.3; body one = 1 at (a, b/4)\n\
         body two = 0.7 at ({x}, sin({y})/4) with 0.1 turned {turn}\n\
         spring one (0, 2) = 8, 0.5; potential sin({potential}) + 3*b^2"
    ))
}

#[test]
fn a_potentials_force_is_its_slope_by_finite_differences() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let formula = any_formula(&mut random, &["a", "b"], 3);
        let text = format!(
            "coordinate a = 0.4\ncoordinate b = 0.9\nkinetic (a'^2 + b'^2)/2\npotential {formula}"
        );
        let model = huygens_model::Definition::parse(&text).unwrap();
        let rate = huygens_model::Dynamics::new(&model, |_| None).rate();
        let mut machine = huygens_model::Machine::new(&rate, &[]);
        machine.run(0.0, &[0.4, 0.9, 0.0, 0.0]);
        let potential = |h: f64| {
            model.evaluate(&[model.energies().unwrap()[1]], &[], 0.0, &[0.4 + h, 0.9, 0.0, 0.0])[0]
        };
        let slope = (8.0 * (potential(1e-4) - potential(-1e-4)) - potential(2e-4)
            + potential(-2e-4))
            / 12e-4;
        assert!((machine.output(0) + slope).abs() < 1e-9 * (1.0 + slope.abs()), "{formula}");
    }
}

#[test]
fn any_conservative_model_keeps_its_energy() {
    for seed in 0..40 {
        let scene = lasting(any_mechanism(seed), 3.0);
        let energy = column(&scene, "energy");
        assert!(
            worst(energy.iter().map(|now| now - energy[0])) < 1e-9,
            "{:?}",
            scene.model().text()
        );
        assert!(worst(column(&scene, "a_rate")) > 0.01);
    }
}

#[test]
fn the_equations_shown_can_be_typed_in_again() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let [potential, force] =
            [&["a"][..], &["a", "a'", "t"]].map(|names| any_formula(&mut random, names, 2));
        let head = "coordinate a = 0.4\n";
        let scene = typed(&format!(
            "{head}kinetic a'^2/2\npotential sin({potential})\nforce a = sin({force})"
        ));
        let lines = scene.model().equations();
        let copy = typed(&format!("{head}{}", lines.join("\nlet ")));
        let [first, second] = [scene, copy].map(|it| last(&lasting(it, 1.0), "a"));
        assert!((first - second).abs() < 1e-9, "{lines:?}");
    }
}

#[test]
fn a_map_of_any_model_has_the_values_of_its_runs() {
    let mut random = fastrand::Rng::with_seed(3);
    let driven = (0..12).map(|_| {
        let force = any_formula(&mut random, &["a", "b'", "t"], 2);
        typed(&format!(
            "coordinate a = 0.5; coordinate b = 1; a'' = sin({force}) - a; b'' = a*cos(t) - b"
        ))
    });
    let kinked = [
        "a'' = -abs(a)*a - 0.3*a'; b'' = -max(b, 3*b)",
        "a'' = -a - 0.2*tanh(a'/0.001); b'' = -b + 50*exp(-((t - 1)/0.02)^2)",
        "body one = 1 at (a, 0); body two = 1 at (b, 0); spring one two = 30, 0.1",
    ]
    .map(|lines| typed(&format!("coordinate a = 0.5; coordinate b = 1; {lines}")));
    for scene in (0..8).map(any_mechanism).chain(driven).chain(kinked) {
        let mut scene = lasting(scene, 2.0);
        let map = map(&scene, ["a=-1..0.8", "b=-0.7..1"], 3, "b");
        let cells = values(&map);
        for level in map.at_each_simd_level() {
            assert_eq!(values(&level), cells);
        }
        for (cell, value) in cells.into_iter().enumerate() {
            scene.set(["a", "b"].into_iter().zip(map.centre(cell))).unwrap();
            assert!(
                (value - last(&scene, "b")).abs() < 2e-9,
                "{value} in {cell} of {:?}",
                scene.model().text()
            );
        }
    }
}

#[test]
fn a_map_is_mirrored_only_if_its_model_is() {
    let scene = lasting(typed(&format!("{BOB}; force a = 3")), 3.0);
    let map = map(&scene, ["a=-3..3", "a_rate=-5..5"], 6, "flip-time");
    let text = |cells: Vec<f64>| format!("{cells:?}");
    assert_eq!(text(values(&map)), text(map.compute_cells(0..36).unwrap()));
    assert_ne!(text(values(&map)), text(map.compute_cells((0..36).rev()).unwrap()));
}

#[test]
fn a_typed_model_has_its_exponents() {
    let scene = lasting(typed("coordinate x = 1; x'' = -5*x' - 4*x"), 200.0);
    let found = Spectrum::measure(&scene, |_| ()).unwrap();
    assert!(worst([found.exponents()[0] + 1.0, found.exponents()[1] + 4.0]) < 1e-8);
}

#[test]
fn what_is_pasted_from_a_book_or_python_means_what_it_says() {
    let value = |formula: &str| {
        last(
            &lasting(
                typed(&format!("coordinate θ = 3, ω = 2; θ'' = 0; column c = {formula}")),
                0.0,
            ),
            "c",
        )
    };
    for (formula, truth) in [
        ("−θ²", -9.0),
        ("2·θ′", 4.0),
        ("2**θ**2", 512.0),
        ("log(exp(θ))", 3.0),
        ("4^-0.5", 0.5),
        ("-2^2", -4.0),
        ("6/3*2", 4.0),
    ] {
        assert!((value(formula) - truth).abs() < 1e-12, "{formula}");
    }
}

#[test]
fn a_bad_model_is_refused_with_its_place_and_its_cure() {
    let table = [
        ("potential 2a", "line 3", "2*x"),
        ("potential sin a", "line 3", "sin("),
        ("potential (a", "line 3", ")"),
        ("potential gravty*a", "line 3", "did you mean gravity"),
        ("let p = q\nlet q = p\npotential p", "line", "itself"),
        ("parameter t = 1", "line 3", "reserved"),
        ("parameter a = 1", "line", "twice"),
        ("coordinate b = 0m", "line 3", "no inertia"),
        ("a'' = 0\npotential a", "line 4", "''"),
        ("preset wide: b=2", "line 3", "'b'"),
        ("potential ln(-a)", "line 3", "at the start"),
        ("body other = -0.5 at (a, 0)", "line 3", "negative"),
    ];
    for (lines, place, cure) in table {
        let text = format!("{}\n{lines}", BOB.replace("; ", "\n"));
        let error =
            Model::parse(&text).and_then(|it| Scene::from_model(&it).run().map(drop)).unwrap_err();
        let told = error.to_string();
        assert!(
            error.is_bad_input() && told.contains(place) && told.contains(cure),
            "{lines}: {told}"
        );
        assert!(error.excerpt().is_some_and(|it| it.contains('^')), "{lines}");
    }
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| {
        (0..count).map(line).collect::<Vec<_>>().join("\n")
    };
    let all = lines(16, &|i| format!("+ q{i}")).replace('\n', " ");
    let table = [
        (lines(65, &|i| format!("coordinate q{i} = 1\nq{i}'' = 0")), "64"),
        ("for i in 1..999999: coordinate q[i] = 1".into(), "256 KiB"),
        ("for i in 1..999: for j in 1..999: for k in 1..0: kinetic 1".into(), "256 KiB"),
        (lines(65, &|i| format!("parameter p{i} = 1")) + "\ncoordinate x = 1\nx'' = 0", "64"),
        ("# ".repeat(33_000), "64 KiB"),
        (format!("coordinate x = 1\nx'' = {}x{}", "(".repeat(201), ")".repeat(201)), "200"),
        (format!("coordinate x = 1\nx'' = {}x", "x^".repeat(20_000)), "200"),
        (
            lines(16, &|i| format!("coordinate q{i} = 1"))
                + &format!("\nlet u0 = 0 {all}\nbody bob = 1 at (u1200, 0)\n")
                + &lines(1200, &|i| format!("let u{} = sin(u{i}*q{})", i + 1, i % 16)),
            "operations",
        ),
    ];
    for (text, limit) in table {
        let error = Model::parse(&text).unwrap_err();
        assert!(error.is_bad_input() && error.message().contains(limit), "{error}");
    }
}

#[test]
fn a_formula_that_stops_being_a_number_ends_the_run_with_the_time() {
    let scene = typed("coordinate x = 1, v = -1; x'' = 0; column root = sqrt(x)");
    let error = scene.run().unwrap().find_map(Result::err).unwrap();
    assert!(!error.is_bad_input() && error.message().contains("t = 1"), "{error}");
}

#[test]
fn the_double_pendulums_modes_are_the_textbooks() {
    let modes = Modes::find(&scene("double")).unwrap();
    for (mode, sign) in [1.0, -1.0].into_iter().enumerate() {
        let (frequency, shape) = (modes.frequencies()[mode], &modes.shapes()[mode]);
        assert!((frequency - (9.81 * (2.0 - sign * 2_f64.sqrt())).sqrt() / TAU).abs() < 1e-14);
        assert!((shape[1] / shape[0] - sign * 2_f64.sqrt()).abs() < 1e-13);
    }
}

#[test]
fn modes_are_about_the_balance_downhill_and_need_one() {
    for side in [-1.0, 1.0] {
        let modes = Modes::find(&typed(&format!(
            "coordinate x = {}; kinetic x'^2/2; potential (x^2 - 1)^2",
            0.1 * side
        )))
        .unwrap();
        assert!(
            worst([modes.balance()[0] - side, modes.frequencies()[0] - 8_f64.sqrt() / TAU]) < 1e-13
        );
    }
    for scene in [
        typed("coordinate y = 0m; body stone = 1 at (0, y)"),
        typed("coordinate x = 1; x'' = x"),
        scene("driven"),
        scene("rope"),
    ] {
        assert!(Modes::find(&scene).unwrap_err().is_bad_input(), "{:?}", scene.model().text());
    }
}
