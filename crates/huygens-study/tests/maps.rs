//! Maps against single runs and known flip times, and their bits against each other.

mod setup;

use std::f64::consts::PI;

use huygens_study::map::{Axis, Map};
use huygens_study::{Integrator, Scene, catalogue};
use setup::{lasting, map, scene, typed, values, worst};

fn bits(values: Vec<f64>) -> Vec<u64> {
    values.into_iter().map(f64::to_bits).collect()
}

fn within(scene: &Scene, tolerance: f64) -> Scene {
    let mut scene = scene.clone();
    scene.set_integrator(Integrator::new("auto", None, Some(tolerance)).unwrap());
    scene
}

fn finest(scene: &Scene) -> Scene {
    within(scene, 1e-15)
}

/// The rows of a single run of a map's cell.
fn rows(
    scene: &Scene,
    map: &Map,
    cell: usize,
    rate: f64,
) -> impl Iterator<Item = Vec<f64>> + use<> {
    let mut scene = scene.clone();
    scene.set(map.axes().iter().map(Axis::name).zip(map.centre(cell))).unwrap();
    scene.set_rate(rate).unwrap();
    scene.run().unwrap().map(Result::unwrap)
}

#[test]
fn the_flip_from_a_hundred_and_twenty_degrees_comes_when_it_should() {
    for (system, time, tolerance) in [("double", 6.89069, 1e-5), ("double-rod", 1.6288, 1e-4)] {
        let flip = values(&map(
            &scene(system),
            ["angle1=119..121deg", "angle2=119..121deg"],
            1,
            "flip-time",
        ));
        assert!((flip[0] - time).abs() < tolerance, "{system}: {flip:?}");
    }
}

#[test]
fn nothing_flips_where_energy_forbids_it() {
    for (system, weight) in [("double", 2.0), ("double-rod", 3.0)] {
        let scene = scene(system);
        let map = map(&scene, ["angle1", "angle2"], 16, "flip-time");
        let times = values(&map);
        assert!(times.iter().filter(|time| time.is_finite()).count() > 80);
        let is_low = |&cell: &usize| {
            let [upper, lower] = map.centre(cell).map(libm::cos);
            weight * upper + lower > weight - 1.0
        };
        // The map passes over these cells, so each is run by itself.
        let low: Vec<usize> = (0..map.cells()).filter(is_low).collect();
        let widest = |&cell: &usize| {
            assert!(times[cell].is_nan());
            worst(rows(&scene, &map, cell, 100.0).flat_map(|row| [row[1], row[2]]))
        };
        assert!(low.len() > 40 && (2.5..PI).contains(&worst(low.iter().map(widest))));
    }
}

#[test]
fn no_flip_is_missed_between_steps() {
    let cases = [
        ("double", ["angle1=1..3", "angle2=-3..3"], 2),
        ("driven drive_amplitude=9", ["angle", "angular_velocity=-6..6"], 1),
        ("elastic", ["angle", "angular_velocity=-6..6"], 1),
        ("triple", ["angle1=1..3", "angle2=-3..3"], 3),
    ];
    for (text, axes, angles) in cases {
        let mut scene = scene(text);
        scene.set_duration(3.0).unwrap();
        let map = map(&scene, axes, 12, "flip-time");
        for (cell, time) in values(&map).into_iter().enumerate() {
            let flipped = |row: &Vec<f64>| row[1..=angles].iter().any(|angle| angle.abs() > PI);
            let seen = rows(&scene, &map, cell, 1000.0).find(flipped).map(|row| row[0]);
            assert!(
                seen.map_or(time.is_nan(), |seen| (0.0..0.001).contains(&(seen - time))),
                "{text} {cell}"
            );
        }
    }
}

#[test]
fn a_flip_that_lasts_a_fraction_of_a_step_is_found() {
    // Home in on the edge of a region that flips, where the arm barely peeps over the top.
    let mut scene = scene("double");
    scene.set_duration(1.0).unwrap();
    let flip = |angle: f64| {
        let [x, y] = [("angle1", 0.5), ("angle2", angle)]
            .map(|(name, at)| Axis::new(&scene, name, [at; 2], 1).unwrap());
        let mut scene = scene.clone();
        scene.set([("angular_velocity2", 1.0)]).unwrap();
        let map = Map::new(&scene, x, y, "flip-time").unwrap();
        (values(&map)[0], rows(&scene, &map, 0, 1e4).map(|row| row[2]).fold(0.0, f64::max))
    };
    let (mut short, mut over) = (2.0, PI - 0.002);
    assert!(flip(short).0.is_nan() && flip(over).0.is_finite());
    for _ in 0..22 {
        let middle = f64::midpoint(short, over);
        if flip(middle).0.is_nan() { short = middle } else { over = middle }
    }
    assert!(flip(short).1 < PI && flip(over).1 > PI - 1e-7 && flip(over).1 < PI + 1e-5);
}

#[test]
fn the_tuned_kernel_agrees_with_the_plain_equations_for_any_arms() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..60 {
        let mut scene = scene(["double", "double-rod"][case % 2]);
        let decades = [1.0, 3.0, 5.0][case % 3];
        let mut any = |name, decades: f64| (name, libm::pow(10.0, decades * (random.f64() - 0.5)));
        let arms = [
            any("mass1", decades),
            any("mass2", decades),
            any("length1", 2.0),
            any("length2", 2.0),
        ];
        scene.set(arms.into_iter().chain([any("angular_velocity1", 1.0)])).unwrap();
        scene.set_duration(0.25).unwrap();
        let map = map(&scene, ["angle1", "angle2=-2..3"], 3, "x2");
        for (cell, x) in values(&map).into_iter().enumerate() {
            let plain = rows(&finest(&scene), &map, cell, 4.0).last().unwrap()[7];
            assert!(
                (x - plain).abs() < 1e-11,
                "{x} against {plain} in cell {cell} of {}",
                scene.to_link()
            );
        }
    }
}

#[test]
fn the_tuned_kernel_handles_the_edges() {
    let cases = [
        ("double gravity=0 angular_velocity1=3", "angle1=-1..1"),
        ("double gravity=0", "angle1=-1..1"),
        ("double angle2=0", "angle1=-1e-9..1e-9"),
        ("double angular_velocity2=300", "angle1=-1..1"),
        // Too lopsided for `f32`, so the general method takes over.
        ("double mass1=5e-7 angle2=0.1", "angle1=0.0999..0.1001"),
    ];
    for (text, x) in cases {
        let mut scene = scene(text);
        scene.set_duration(0.25).unwrap();
        let map = map(&scene, [x, "length2=0.5..2"], 3, "angle2");
        for (cell, angle) in values(&map).into_iter().enumerate() {
            let plain = rows(&finest(&scene), &map, cell, 4.0).last().unwrap()[2];
            assert!(
                (angle - plain).abs() <= 1e-11 * plain.abs(),
                "{text}: {angle} against {plain}"
            );
        }
    }
}

#[test]
fn the_energy_error_follows_the_tolerance() {
    for system in ["double", "triple"] {
        for tolerance in [1e-6, 1e-9, 1e-12] {
            let scene = within(&scene(system), tolerance);
            let error = worst(values(&map(&scene, ["angle1", "angle2"], 16, "energy-error")));
            assert!((0.1..30.0).contains(&(error / tolerance)), "{system} {tolerance}: {error}");
        }
    }
}

#[test]
fn a_typed_double_pendulum_flips_when_the_built_in_one_does() {
    let text = "coordinate angle1 = 0rad; coordinate angle2 = 0rad; body top = 1 at (sin(angle1), -cos(angle1)); \
        body end = 1 at (sin(angle1) + sin(angle2), -cos(angle1) - cos(angle2))";
    let [own, tuned] = [typed(text), scene("double")]
        .map(|it| values(&map(&lasting(it, 3.0), ["angle1", "angle2"], 20, "flip-time")));
    let apart = |(a, b): (&f64, &f64)| if a.is_nan() && b.is_nan() { 0.0 } else { a - b };
    assert!(worst(own.iter().zip(&tuned).map(apart)) < 1e-9);
}

#[test]
fn every_smooth_system_maps_any_two_settings_as_it_runs() {
    for system in catalogue::models().filter(|it| it.text().is_some()) {
        let mut scene = scene(system.name());
        scene.set_duration(1.0).unwrap();
        let axes = [&*system.settings()[0].name, &*system.settings().last().unwrap().name];
        let map = map(&scene, axes, 3, &system.columns()[1].name);
        for (cell, value) in values(&map).into_iter().enumerate() {
            scene.set(axes.into_iter().zip(map.centre(cell))).unwrap();
            match scene.run() {
                Ok(run) => {
                    assert!((value - run.last().unwrap().unwrap()[1]).abs() < 1e-9, "{system:?}")
                }
                Err(error) => assert!(
                    value.is_nan() && error.message().contains("beyond this limit"),
                    "{system:?}"
                ),
            }
        }
    }
}

#[test]
fn the_bits_depend_on_no_vector_unit_thread_count_or_order() {
    let maps = [
        map(&scene("double"), ["angle1", "angle2"], 9, "flip-time"),
        map(&scene("double-rod"), ["mass2", "angle2"], 7, "energy-error"),
        map(&scene("driven"), ["dry_friction=0..0.01", "drive_amplitude"], 5, "angle"),
        map(&scene("elastic"), ["stiffness", "angle"], 5, "lyapunov"),
        map(&scene("triple"), ["angle1", "angle2"], 7, "flip-time"),
    ];
    for map in maps {
        let expected = bits(map.compute(1, |_| ()).unwrap());
        for level in map.at_each_simd_level() {
            assert_eq!(bits(level.compute(3, |_| ()).unwrap()), expected);
        }
        let backwards = map.compute_cells((0..map.cells()).rev()).unwrap();
        assert!(bits(backwards).iter().rev().eq(&expected));
        assert_eq!(bits(map.compute_range(7..20, 2, |_| ()).unwrap()), expected[7..20]);
    }
}

#[test]
fn a_measure_that_means_nothing_is_refused() {
    for (system, measure) in
        [("spring", "flip-time"), ("damped", "energy-error"), ("rope", "x"), ("double", "flip")]
    {
        let scene = scene(system);
        let [x, y] = [0, 2].map(|index| {
            Axis::parse(&scene, scene.model().settings()[index].name.as_str(), 4).unwrap()
        });
        assert!(Map::new(&scene, x, y, measure).is_err(), "{system} {measure}");
    }
}
