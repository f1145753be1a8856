//! Sections, bifurcations, exponents and resonance against published values and theorems.

mod setup;

use std::f64::consts::{FRAC_PI_3, PI};

use huygens_study::chaos::{Bifurcation, Resonance, Section, Spectrum};
use huygens_study::map::{Axis, Map};
use setup::scene;

fn spectrum(text: &str, duration: f64) -> Spectrum {
    let mut scene = scene(text);
    scene.set_duration(duration).unwrap();
    Spectrum::measure(&scene, |_| ()).unwrap()
}

/// The period of Taylor's pendulum at a drive of γ.
fn period(gamma: f64) -> Option<usize> {
    let mut scene = scene("driven");
    scene.apply_preset("period-1").unwrap();
    let axis = Axis::new(&scene, "drive_amplitude", [gamma * 9.0 * PI * PI; 2], 1).unwrap();
    Bifurcation::new(vec![scene], axis, 4000, 64).unwrap().orbit(0).unwrap().period
}

#[test]
fn the_period_doubles_at_the_published_thresholds() {
    for (threshold, before) in [(1.06637, 1), (1.07931, 2), (1.08208, 4), (1.08268, 8)] {
        assert_eq!(
            [period(threshold - 1e-4), period(threshold + 1e-4)],
            [Some(before), Some(2 * before)]
        );
    }
    assert_eq!([1.078, 1.081, 1.0826, 1.105].map(period), [Some(2), Some(4), Some(8), None]);
}

#[test]
fn several_starts_show_attractors_that_coexist() {
    let base = scene("driven gravity=1 damping=1/3.9 drive_frequency=2/3 angle=0");
    let mut other = base.clone();
    // Many starts, (1, 1) among them, wander chaotically for so long that rounding decides where
    // they end. This one goes straight to the second attractor.
    other.assign(["angle=-2.386", "angular_velocity=0.998"]).unwrap();
    let axis = Axis::new(&base, "drive_amplitude", [0.65; 2], 1).unwrap();
    for starts in [vec![base.clone(), other], Bifurcation::spread_starts(&base, 8)] {
        let orbits =
            Bifurcation::new(starts, axis.clone(), 400, 1).unwrap().compute(2, |_| ()).unwrap();
        for angle in [-1.428, -2.386] {
            assert!(
                orbits.iter().any(|orbit| (orbit.points[0][1] - angle).abs() < 1e-3),
                "{orbits:?}"
            );
        }
    }
}

#[test]
fn a_free_pendulum_is_cut_once_a_period_at_the_bottom() {
    let period = huygens::Pendulum::new(1.0, 0.0).unwrap().exact_period(FRAC_PI_3);
    for (k, point) in Section::new(&scene("simple")).unwrap().take(50).enumerate() {
        let point = point.unwrap();
        assert!((point[0] - (k as f64 + 0.75) * period).abs() < 1e-9 && point[1].abs() < 1e-12);
        assert!((point[2] - 9.81_f64.sqrt()).abs() < 1e-10);
    }
}

#[test]
fn a_section_misses_no_crossing_of_a_chaotic_motion() {
    let mut scene = scene("double");
    scene.set_rate(2000.0).unwrap();
    scene.set_duration(60.0).unwrap();
    let turns: Vec<f64> =
        scene.run().unwrap().map(|row| (row.unwrap()[1] / (2.0 * PI)).floor()).collect();
    let cuts =
        Section::new(&scene).unwrap().map(Result::unwrap).take_while(|point| point[0] < 60.0);
    assert_eq!(cuts.count(), turns.windows(2).filter(|pair| pair[1] > pair[0]).count());
}

#[test]
fn a_question_with_no_answer_ends_with_the_reason() {
    let reason = |text: &str| match Section::new(&scene(text)) {
        Ok(mut section) => section.find_map(Result::err).unwrap().to_string(),
        Err(error) => error.to_string(),
    };
    assert!(reason("simple angle=0").contains("never crossed"));
    assert!(reason("simple angular_velocity=-9").contains("never crossed"));
    assert!(reason("damped").contains("died away"));
    assert!(reason("driven drive_frequency=0").contains("no period"));
    assert!(reason("spring").contains("no angle"));
    assert!(Resonance::frequency_setting(&scene("double")).is_err());
}

#[test]
fn stable_exponents_do_not_drift_to_zero() {
    for text in ["driven gravity=1 drive_amplitude=0.9 drive_frequency=2/3", "damped damping=0.5"] {
        assert!(
            spectrum(text, 5000.0).exponents().iter().all(|it| (it + 0.25).abs() < 1e-3),
            "{text}"
        );
    }
}

#[test]
fn the_strange_attractors_exponents_are_per_second_and_sum_to_minus_the_damping() {
    let found = spectrum("driven gravity=1 drive_amplitude=1.5 drive_frequency=2/3", 50_000.0);
    let (exponents, uncertainty) = (found.exponents(), found.uncertainties()[0]);
    assert!(
        (exponents[0] - 0.113).abs() < 0.005 && (1e-4..0.005).contains(&uncertainty),
        "{exponents:?}"
    );
    assert!((exponents[0] + exponents[1] + 0.5).abs() < 1e-8);
}

#[test]
fn with_no_friction_exponents_pair_off() {
    let found = spectrum("double", 2000.0);
    let &[first, second, third, fourth] = found.exponents() else { panic!("four variables") };
    assert!(
        first > 1.0 && (first + fourth).abs() < 0.01 && second.abs() < 0.01 && third.abs() < 0.01
    );
}

#[test]
fn a_map_of_exponents_has_an_overdamped_springs_slow_root() {
    let mut scene = scene("spring");
    scene.set_duration(50.0).unwrap();
    let [x, y] =
        ["damping=8..12", "stiffness=1..9"].map(|text| Axis::parse(&scene, text, 3).unwrap());
    let map = Map::new(&scene, x, y, "lyapunov").unwrap();
    for (cell, exponent) in map.compute(1, |_| ()).unwrap().into_iter().enumerate() {
        let [c, k] = map.centre(cell);
        assert!((exponent - 0.5 * ((c * c - 4.0 * k).sqrt() - c)).abs() < 1e-8);
    }
}

#[test]
fn resonance_is_linear_when_weak_and_has_hysteresis_when_strong() {
    let sweep = |text: &str| {
        let scene = scene(text);
        Resonance::sweep(
            &scene,
            &Axis::parse(&scene, "drive_frequency=2..4", 41).unwrap(),
            60,
            2,
            |_| (),
        )
        .unwrap()
    };
    let weak = sweep("driven drive_amplitude=1e-4 angle=0");
    for (&omega, &amplitude) in weak.x.iter().zip(&weak.up) {
        assert!(
            (amplitude * libm::hypot(9.81 - omega * omega, 0.5 * omega) / 1e-4 - 1.0).abs() < 1e-6
        );
    }
    let strong = sweep("driven damping=0.2 drive_amplitude=0.9 angle=0");
    assert!(strong.up.iter().zip(&strong.down).any(|(up, down)| down - up > 0.5));
    assert!((strong.up[40] - strong.down[40]).abs() < 0.01);
}

#[test]
fn a_value_with_no_section_is_left_out_of_a_diagram() {
    let scene = scene("simple");
    let axis = Axis::parse(&scene, "angle=0..2", 3).unwrap();
    let orbits = Bifurcation::new(vec![scene], axis, 0, 2).unwrap().compute(1, |_| ()).unwrap();
    assert_eq!(orbits.iter().map(|orbit| orbit.x).collect::<Vec<_>>(), [1.0, 2.0]);
}

#[test]
fn a_lightly_damped_resonance_settles_or_says_that_it_has_not() {
    let sweep = |line: &str| {
        let scene = scene(line);
        let axis = Axis::parse(&scene, "drive_frequency=2.9..3.4", 2).unwrap();
        Resonance::sweep(&scene, &axis, 100, 10, |_| ()).unwrap()
    };
    let light = sweep("driven damping=0.005 drive_amplitude=0.0005");
    let steady = 0.0005 / libm::hypot(9.81 - 2.9 * 2.9, 0.005 * 2.9);
    assert!([light.up[0], light.down[0]].iter().all(|it| (it / steady - 1.0).abs() < 1e-4));
    assert!(light.unsteady.is_empty());
    assert_eq!(sweep("driven damping=0 drive_amplitude=0.0005").unsteady, [2.9, 3.4]);
}

#[test]
fn an_orbit_in_lanes_has_the_bits_of_its_own_section() {
    // Periodic, chaotic and slowly settling orbits, and some that blow up and are left out.
    let cascade = scene("driven period-1");
    let typed =
        setup::typed("parameter k = 1; coordinate x = 1; x'' = k*x^3 - x' + cos(t); period 2*pi");
    for (scene, range) in [(cascade, "drive_amplitude=94.2..96.5"), (typed, "k=-3..1")] {
        let axis = Axis::parse(&scene, range, 40).unwrap();
        let orbits =
            Bifurcation::new(vec![scene.clone()], axis.clone(), 30, 20).unwrap().compute(1, |_| ());
        let alone = (0..axis.len()).filter_map(|index| {
            let mut scene = scene.clone();
            scene.set([(axis.name(), axis.node(index))]).unwrap();
            let mut section = Section::new(&scene).unwrap();
            let points = section.by_ref().take(50).collect::<Result<Vec<_>, _>>().ok()?;
            Some((axis.node(index), points[30..].to_vec(), section.is_settling()))
        });
        let (orbits, alone) = (orbits.unwrap(), alone.collect::<Vec<_>>());
        assert!(orbits.len() == alone.len() && orbits.len() > 20);
        for (orbit, (x, points, is_settling)) in orbits.into_iter().zip(alone) {
            assert_eq!((orbit.x, orbit.points), (x, points));
            assert_eq!(orbit.is_settling, is_settling && orbit.period.is_none());
        }
    }
}
