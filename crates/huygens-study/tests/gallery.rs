//! Each model in `models/` against a known result.

mod setup;

use std::f64::consts::{PI, TAU};

use huygens_study::chaos::{Bifurcation, Section, Spectrum};
use huygens_study::map::Axis;
use huygens_study::modes::Modes;
use libm::{acos, cos, sin};
use setup::{column, events, last, lasting, map, scene, values, worst};

const G: f64 = 9.81;

fn assert_modes(line: &str, omega_squared: &[f64]) {
    let found = Modes::find(&scene(line)).unwrap().frequencies().to_vec();
    let errors = found.iter().zip(omega_squared).map(|(hz, square)| hz - square.sqrt() / TAU);
    assert!(found.len() == omega_squared.len() && worst(errors) < 1e-12, "{line}: {found:?}");
}

#[test]
fn two_even_bars_have_the_textbooks_modes() {
    // ω² = 3·(1 ∓ 2/√7)·g/L.
    let even = 12_f64.sqrt().recip();
    let bars = format!("rigid-double length2=0.3 mass2=1 gyration1={even} gyration2={even}");
    assert_modes(&bars, &[-2.0, 2.0].map(|it| 3.0 * (1.0 + it / 7_f64.sqrt()) * G / 0.3));
}

#[test]
fn the_triple_pendulums_modes_are_the_zeros_of_a_laguerre_polynomial() {
    let zeros = [0.415_774_556_783_479, 2.294_280_360_279_042, 6.289_945_082_937_479];
    assert_modes("triple", &zeros.map(|zero| G * zero));
}

#[test]
fn a_cart_recoils_about_a_centre_of_mass_that_stays_put() {
    assert_modes("cart", &[0.0, G * 2.5 / 2.0]);
    let [cart, bob] = ["cart_x", "bob_x"].map(|name| column(&scene("cart"), name));
    let centre = |row: usize| 2.0 * cart[row] + 0.5 * bob[row];
    assert!(worst((0..cart.len()).map(|row| centre(row) - centre(0))) < 1e-11);
    assert!(worst(cart) > 0.3);
}

#[test]
fn only_coupled_pendulums_that_are_opposed_feel_their_spring() {
    assert_modes("coupled stiffness=3 mass=2", &[G, G + 3.0]);
    let shapes = Modes::find(&scene("coupled")).unwrap().shapes().concat();
    assert!(worst(shapes.iter().zip([1.0, 1.0, 1.0, -1.0]).map(|(a, b)| a - b)) < 1e-12);
}

#[test]
fn huygenss_clocks_end_up_opposed_unless_their_beam_is_heavy() {
    let late = |line: &str, name: &str| {
        let values = column(&scene(line), name);
        worst(values[values.len() * 3 / 4..].iter().copied())
    };
    for line in ["clocks nearly-together", "clocks unequal"] {
        assert!(late(line, "together") < 0.3 * late(line, "angle1"), "{line}");
        assert!(late(line, "angle1") > 0.25);
    }
    assert!(late("clocks heavy-beam", "together") > late("clocks heavy-beam", "angle1"));
}

#[test]
fn the_magnets_basins_are_mirror_images_and_each_holds_its_magnet() {
    for (magnet, start) in ["x=0 z=-1.1", "x=-0.9 z=0.6", "x=0.9 z=0.6"].into_iter().enumerate() {
        assert_eq!(last(&scene(&format!("magnetic {start}")), "magnet"), 1.0 + magnet as f64);
    }
    let basins = values(&map(&scene("magnetic sticky"), ["x", "z"], 12, "magnet"));
    for row in basins.chunks(12) {
        let mirrored = row.iter().rev().map(|&magnet| [1.0, 3.0, 2.0][magnet as usize - 1]);
        assert!(mirrored.eq(row.iter().copied()));
    }
    assert!([1.0, 2.0, 3.0].iter().all(|it| basins.iter().filter(|cell| *cell == it).count() > 30));
}

#[test]
fn a_spherical_pendulum_keeps_its_angular_momentum_and_can_circle_level() {
    let momentum = column(&scene("spherical"), "angular_momentum");
    assert!(worst(momentum.iter().map(|it| it / momentum[0] - 1.0)) < 1e-10);
    let heights = column(&scene("spherical conical"), "bob_y");
    assert!(worst(heights.iter().map(|y| y + 0.5_f64.sqrt())) < 1e-10);
}

#[test]
fn foucaults_plane_turns_clockwise_by_the_sine_of_the_latitude() {
    // x + iz = exp(iΩt)·x₀·(cos ωt − i(Ω/ω)·sin ωt), where ω² = g/L + Ω².
    let scene = scene("foucault latitude=30deg");
    let (spin, t) = (TAU / 120.0, scene.duration());
    let omega = (G / 10.0 + spin * spin).sqrt();
    let [along, across] = [2.0 * cos(omega * t), -2.0 * spin / omega * sin(omega * t)];
    let [c, s] = [cos(spin * t), sin(spin * t)];
    let errors = [
        last(&scene, "x") - (along * c - across * s),
        last(&scene, "z") - (along * s + across * c),
    ];
    assert!(worst(errors) < 1e-10, "{errors:?}");
}

#[test]
fn wilberforces_bounce_turns_wholly_into_a_twist() {
    let (mass, inertia) = (0.5164_f64, 0.5164 * 0.01676 * 0.01676);
    let (bounce, twist) = (2.766 / mass, 0.000_777 / inertia);
    let split = libm::hypot(bounce - twist, 0.00927 / (mass * inertia).sqrt());
    assert_modes("wilberforce", &[-split, split].map(|it| 0.5 * (bounce + twist + it)));
    let swings = |line| {
        column(&scene(line), "y").chunks_exact(170).map(|it| worst(it.to_vec())).collect::<Vec<_>>()
    };
    assert!(swings("wilberforce").iter().any(|&swing| swing < 0.025));
    assert!(worst(swings("wilberforce one-mode").iter().map(|swing| swing - 0.05)) < 1e-4);
}

#[test]
fn atwoods_machine_has_a_second_integral_at_a_ratio_of_three() {
    let spread = |line: &str| {
        let integral = |row: Vec<f64>| {
            let (r, half, climb, turn) = (row[1], row[2] / 2.0, row[3], row[4]);
            r * r
                * (turn * (climb * cos(half) - r * turn / 2.0 * sin(half))
                    + G * sin(half) * cos(half) * cos(half))
        };
        let values: Vec<f64> =
            scene(line).run().unwrap().map(|row| integral(row.unwrap())).collect();
        worst(values.iter().map(|it| it - values[0]))
    };
    assert!(spread("atwood") < 1e-9 && spread("atwood chaos") > 0.1);
}

#[test]
fn a_bead_leaves_the_bottom_of_its_hoop_above_the_critical_spin() {
    let rest =
        |spin: f64| last(&lasting(scene(&format!("hoop spin={spin} damping=2")), 120.0), "angle");
    assert!(rest(4.3).abs() < 1e-9);
    for spin in [4.6, 6.0] {
        assert!((rest(spin).abs() - acos(G / (0.5 * spin * spin))).abs() < 1e-9);
    }
}

#[test]
fn duffings_purely_cubic_spring_has_the_lemniscates_period() {
    // 4K(½)/A.
    let period = 7.416_298_709_205_487 / 2.0;
    let mut scene =
        lasting(scene("duffing linear=0 damping=0 drive_amplitude=0 x=2"), 5.25 * period);
    scene.set_rate(4.0 / period).unwrap();
    let expected = [2.0, 0.0, -2.0, 0.0].into_iter().cycle();
    assert!(worst(column(&scene, "x").into_iter().zip(expected).map(|(a, b)| a - b)) < 1e-10);
}

#[test]
fn van_der_pols_limit_cycle_has_the_published_period() {
    let text = scene("van-der-pol").model().text().unwrap().replace("period 2*pi", "# ");
    let cuts: Vec<f64> = Section::new(&setup::typed(&text))
        .unwrap()
        .skip(20)
        .take(2)
        .map(|it| it.unwrap()[0])
        .collect();
    assert!((cuts[1] - cuts[0] - 6.663_286_859_323).abs() < 1e-10, "{cuts:?}");
}

#[test]
fn a_pendulum_wave_splits_in_two_half_way_and_comes_back_into_line() {
    let rows: Vec<Vec<f64>> = scene("wave").run().unwrap().map(Result::unwrap).collect();
    let release = 12_f64.to_radians();
    assert!(worst(rows[1800][1..=12].iter().map(|angle| angle - release)) < 1e-9);
    let sides = [-release, release].into_iter().cycle();
    assert!(worst(rows[900][1..=12].iter().zip(sides).map(|(angle, side)| angle - side)) < 1e-9);
}

#[test]
fn galileos_bob_rises_to_its_height_on_either_side_of_the_peg() {
    let mut peg = scene("peg");
    peg.set_rate(2000.0).unwrap();
    let (sides, heights) = (column(&peg, "angle"), column(&peg, "bob_y"));
    let highest =
        sides.iter().zip(&heights).filter(|it| *it.0 < 0.0).map(|it| *it.1).fold(-1.0, f64::max);
    assert!((highest - heights[0]).abs() < 1e-6);
}

#[test]
fn a_string_goes_slack_at_120_degrees_and_jerks_at_the_bottom() {
    let slack = scene(&format!("slack u={}", (3.5 * G).sqrt()));
    let [x, y, u, v] = ["x", "y", "u", "v"].map(|name| events(&slack, name));
    assert!(
        x.len() == 2
            && worst([y[0] - 0.5, x[1], y[1] + 1.0, u[1] + (G / 8.0).sqrt(), v[1]]) < 1e-11
    );
    assert!((column(&slack, "tension")[0] - 4.5 * G).abs() < 1e-12);
}

#[test]
fn a_cradle_sends_out_as_many_balls_as_came_in() {
    let period = 4.0 * (0.5 / G).sqrt() * 1.598_142_002_112_54;
    for (line, out) in [("cradle", 1), ("cradle two", 2)] {
        let mut half = lasting(scene(line), 0.5 * period);
        half.set_rate(2.0 / period).unwrap();
        let error =
            |ball: i32| last(&half, &format!("angle{ball}")) - f64::from(ball > 5 - out) * PI / 6.0;
        assert!(worst((1..=5).map(error)) < 1e-11, "{line}");
    }
    assert!(
        Spectrum::measure(&lasting(scene("cradle"), 500.0), |_| ()).unwrap().exponents()[0].abs()
            < 0.02
    );
    let times = events(&scene("cradle"), "t");
    assert!(
        worst(times.iter().enumerate().map(|(n, t)| t - period * (0.25 + 0.5 * (n / 4) as f64)))
            < 1e-10
    );
}

#[test]
fn a_bouncing_ball_doubles_its_period_where_holmes_found() {
    let (e, bouncer) = (0.5_f64, scene("bouncer"));
    let doubling =
        libm::hypot(PI * (1.0 - e) / (1.0 + e), 2.0 * (1.0 + e * e) / libm::pow(1.0 + e, 2.0));
    let axis = Axis::new(&bouncer, "shaking", [doubling - 0.002, doubling + 0.002], 2).unwrap();
    let orbits = Bifurcation::new(vec![bouncer], axis, 100, 32)
        .unwrap()
        .settled()
        .compute(1, |_| ())
        .unwrap();
    assert_eq!([orbits[0].period, orbits[1].period], [Some(1), Some(2)]);
    assert!(
        (events(&lasting(scene("bouncer"), 200.0), "v").last().unwrap() - 0.5 * G).abs() < 1e-11
    );
    let riding = lasting(scene("bouncer riding"), 30.25);
    assert!((last(&riding, "push") - 0.1 * G * (1.0 - 0.8)).abs() < 1e-11);
}

#[test]
fn an_escapement_gives_back_what_friction_takes_from_any_start() {
    for line in ["escapement kick=1e-6 angle=0.1deg", "escapement kick=1e-6 angle=3deg"] {
        let clock = lasting(scene(line), 200.0);
        let (speeds, half) = (events(&clock, "angle_rate"), PI / (G / 0.99 - 0.01).sqrt());
        let energy = 0.5 * libm::pow(0.99 * speeds.last().unwrap(), 2.0);
        assert!((energy * (1.0 - libm::exp(-0.2 * half)) / 1e-6 - 1.0).abs() < 1e-6, "{line}");
        assert_eq!(last(&clock, "ticks"), speeds.len() as f64);
    }
}

#[test]
fn a_block_on_a_belt_slips_at_the_static_force_and_sticks_again() {
    let mut belt = scene("belt");
    let [times, places] = ["t", "x"].map(|name| events(&belt, name));
    assert!(worst([times[0] - 5.0, places[0] - 1.0, places[1] - 0.2, places[2] - 1.0]) < 1e-12);
    belt.set_rate(2000.0).unwrap();
    assert!((worst(column(&belt, "x")) - (0.6 + 0.2_f64.sqrt())).abs() < 1e-7);
    let exponents = Spectrum::measure(&lasting(belt, 2000.0), |_| ()).unwrap().exponents().to_vec();
    assert!(exponents[0].abs() < 1e-3 && exponents[1] == f64::NEG_INFINITY, "{exponents:?}");
}

#[test]
fn a_four_bar_obeys_freudensteins_equation_and_keeps_its_energy() {
    let linkage = lasting(scene("four-bar"), 100.0);
    let [crank, rocker, energy] = ["crank", "rocker", "energy"].map(|name| column(&linkage, name));
    let last = (0.16 - 1.69 + 0.81 + 1.44) / (2.0 * 0.4 * 0.9);
    assert!(
        worst(
            crank
                .iter()
                .zip(&rocker)
                .map(|(&a, &b)| 3.0 * cos(b) - cos(a) / 0.75 + last - cos(a - b))
        ) < 1e-10
    );
    assert!(
        worst(energy.iter().map(|it| it - energy[0])) < 1e-9
            && worst(crank) > 100.0
            && worst(rocker) < PI
    );
    assert!(!linkage.run().unwrap().is_start_moved());
}

#[test]
fn a_chains_modes_are_the_zeros_of_the_tenth_laguerre_polynomial() {
    let laguerre = |x: f64| {
        (1..=10)
            .map(f64::from)
            .fold([0.0, 1.0], |[a, b], k| [b, ((2.0 * k - 1.0 - x) * b - (k - 1.0) * a) / k])[1]
    };
    let zeros: Vec<f64> = Modes::find(&scene("chain"))
        .unwrap()
        .frequencies()
        .iter()
        .map(|hz| libm::pow(TAU * hz, 2.0) * 0.1 / G)
        .collect();
    assert!(zeros.len() == 10 && zeros.is_sorted_by(|a, b| *a < 0.9 * b));
    assert!(zeros.iter().all(|x| laguerre(x * (1.0 - 1e-11)) * laguerre(x * (1.0 + 1e-11)) < 0.0));
}

#[test]
fn lorenzs_exponents_are_the_published_ones() {
    let spectrum = Spectrum::measure(&lasting(scene("lorenz"), 1e4), |_| ()).unwrap();
    assert!(
        worst(spectrum.exponents().iter().zip([0.9056, 0.0, -14.5723]).map(|(a, b)| a - b)) < 5e-3
    );
    assert!((spectrum.exponents().iter().sum::<f64>() + 41.0 / 3.0).abs() < 1e-7);
}
