//! What every tool obeys for every model, tried on random ones.

mod setup;

use fastrand::Rng;
use huygens_study::Player;
use huygens_study::Scene;
use huygens_study::chaos::{Bifurcation, Section, Spectrum};
use huygens_study::internal::Ensemble;
use huygens_study::map::Axis;
use huygens_study::modes::Modes;
use libm::pow;
use setup::{column, last, lasting, map, typed, values, worst};

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// Lines for two coordinates, in which X and Y are their values, U and V their speeds, and T the
/// time. Each # is a number near 1.
struct Sketch(String);

const INERTIAS: &[&str] = &[
    "kinetic (#*U^2 + #*V^2)/2",
    "kinetic (2*#*U^2 + #*V^2)/2 + 0.3*#*cos(X - Y)*U*V",
    "kinetic ((1 + #*Y^2)*U^2 + #*V^2)/2 + 0.3*#*(X*V - Y*U)",
];
const HILLS: &[&str] = &[
    "potential #*X^4/4 - 0.2*#*cos(3*Y)",
    "potential 20*#*max(0, X - Y - 0.3*#)^2",
    "potential 0.3*#*abs(Y + 0.1*#)",
    "potential 30*#*max(0, -X - 0.3*#)^1.5",
    "potential 0.4*#*exp(-((X - 0.2*#)/0.03)^2)",
    "potential 0.1*#*tanh((Y - 0.1*#)/0.02)",
    "potential #*sqrt(X^2 + Y^2 + 0.01)",
    "potential 0.05*#*sign(X + Y - 0.1*#)",
];
const WALLS: &[&str] = &[
    "limit X >= -0.3*# bounce 1",
    "limit X - Y <= 2*# bounce 1",
    "limit X^2 + Y^2 <= 1.7*# bounce 1",
];
const LOSSES: &[&str] = &[
    "limit Y <= 0.2*# bounce 0.6*#",
    "friction U - V = 0.1*# static 0.2",
    "limit Y <= 0.1*X^2 + 0.1",
];

impl Sketch {
    fn new(random: &mut Rng, choices: &[&[&str]]) -> Self {
        let lines = choices.iter().map(|lines| lines[random.usize(..lines.len())]);
        let text = lines.chain(["potential (#*X^2 + 2*#*Y^2)/2"]).collect::<Vec<_>>().join("; ");
        let pieces =
            text.split('#').map(|piece| format!("{:.3}{piece}", between(random, 0.7, 1.3)));
        Self(pieces.collect::<String>()[5..].into())
    }

    /// With x in units that are `length` times smaller, and the time in units `time` times smaller.
    fn scene(&self, [length, time]: [f64; 2], duration: f64) -> Scene {
        let head = format!(
            "coordinate x = {:e}m, u = 0; coordinate y = -0.5m, v = {:e}; let X = x/{length:e}; let Y = y; \
             let U = u*{time:e}/{length:e}; let V = v*{time:e}; let T = t/{time:e}; let per_x = {:e}; let tick = {time:e}",
            0.8 * length,
            0.3 / time,
            1.0 / length,
        );
        // A friction's force is along a speed, so its work is in units of the time.
        let lines = self.0.replace("friction U - V", "friction (U - V)/tick");
        let mut scene = lasting(typed(&format!("{head}; {lines}")), duration * time);
        scene.set_rate(4.0 / time).unwrap();
        scene
    }
}

const PLAIN: [f64; 2] = [1.0, 1.0];
const UNITS: [[f64; 2]; 4] = [[1e9, 1.0], [1e-9, 1.0], [1.0, 1e9], [1.0, 1e-9]];

#[test]
fn nothing_is_stepped_over() {
    let obstacles = [
        "potential 2*exp(-(S)^2)",
        "potential 2/cosh(S)^2",
        "potential 2/(1 + (S)^2)^8",
        "potential 2/(1 + (S)^8)",
        "potential 2/(1 + exp(-S))",
        "potential 1 + tanh(S)",
        "potential (1/(S))^12",
        "potential 2*max(0, 1 - abs(S))^2",
        "potential 2*max(0, 1 - (S)^2)^3",
        "potential 2*exp(-(S)^4)",
        "potential 2*exp(-abs(S))",
        "potential sign(S + 1) - sign(S - 1)",
        "limit (S)^2 >= 1 bounce 1",
        "limit (1e3*S)^2 >= 1 bounce 1",
        "when (S)^2 < 1: x' = -x'",
    ];
    let mut random = Rng::with_seed(1);
    for obstacle in obstacles.into_iter().cycle().take(12 * obstacles.len()) {
        let (width, far) =
            (pow(10.0, between(&mut random, -3.0, 0.0)), pow(10.0, between(&mut random, 2.0, 5.0)));
        let inertia =
            ["kinetic x'^2/2", "body b = 0.5 at (x, 0) with 0.5 turned x"][random.usize(..2)];
        let text = format!(
            "coordinate x = -{far}m, v = 1; {inertia}; {}",
            obstacle.replace('S', &format!("x/{width}"))
        );
        let mut scene = lasting(typed(&text), 2.0 * far);
        scene.set_rate(1.0 / far).unwrap();
        let speed = last(&scene, "v");
        assert!((speed + 1.0).abs() < 1e-7, "{text}: {speed}");
        let cells = values(&map(
            &scene,
            [&format!("x=-{}..-{}", 1.1 * far, 0.9 * far), "v=0.8..1.2"],
            2,
            "v",
        ));
        assert!(
            worst(cells.iter().zip([0.9, 0.9, 1.1, 1.1]).map(|(a, b)| a + b)) < 1e-7,
            "{text}: {cells:?}"
        );
    }
}

#[test]
fn a_pulse_is_felt_however_long_the_wait() {
    let mut random = Rng::with_seed(2);
    let pulses = [
        ("exp(-(S)^2)", std::f64::consts::PI.sqrt()),
        ("max(0, 1 - abs(S))", 1.0),
        ("1/cosh(S)^2", 2.0),
    ];
    for (pulse, area) in pulses.into_iter().cycle().take(30) {
        let (width, wait) =
            (pow(10.0, between(&mut random, -3.0, 0.0)), pow(10.0, between(&mut random, 2.0, 4.0)));
        let text = format!(
            "coordinate x = 0, v = 0; x'' = {}",
            pulse.replace('S', &format!("(t - {wait})/{width}"))
        );
        let mut scene = lasting(typed(&text), 2.0 * wait);
        scene.set_rate(1.0 / wait).unwrap();
        assert!((last(&scene, "v") / (area * width) - 1.0).abs() < 1e-8, "{text}");
    }
}

#[test]
fn units_do_not_matter_to_a_run() {
    let mut random = Rng::with_seed(3);
    for _ in 0..40 {
        let sketch =
            Sketch::new(&mut random, &[INERTIAS, HILLS, HILLS, &[WALLS, LOSSES, HILLS].concat()]);
        let plain = column(&sketch.scene(PLAIN, 8.0), "x");
        for units in UNITS {
            let scaled = column(&sketch.scene(units, 8.0), "x");
            let error = worst(plain.iter().zip(&scaled).map(|(a, b)| a - b / units[0]));
            assert!(
                error < 1e-7 && plain.len() == scaled.len(),
                "{} in {units:?}: {error}",
                sketch.0
            );
        }
    }
}

#[test]
fn units_do_not_matter_to_periods_exponents_or_modes() {
    let mut random = Rng::with_seed(4);
    let drives =
        ["force x = (#*cos(1.3*T) - 0.4*#*U)*per_x; force y = -0.4*#*V; period 2*pi/1.3*tick"];
    for _ in 0..8 {
        let sketch = Sketch::new(&mut random, &[&INERTIAS[1..], &HILLS[..2], &drives]);
        let driven = |units @ [length, time]: [f64; 2]| {
            let scene = sketch.scene(units, 2000.0);
            let axis = Axis::new(&scene, "y", [-0.5, -0.49], 2).unwrap();
            let orbit = Bifurcation::new(vec![scene.clone()], axis, 0, 64)
                .unwrap()
                .settled()
                .orbit(0)
                .unwrap();
            let exponents = Spectrum::measure(&scene, |_| ())
                .unwrap()
                .exponents()
                .iter()
                .map(|it| it * time)
                .collect::<Vec<_>>();
            (orbit.period, orbit.points[0][0] / time, orbit.points[0][1] / length, exponents)
        };
        let plain = driven(PLAIN);
        for scaled in UNITS.map(driven) {
            assert!(
                plain.0 == scaled.0 && (plain.1 / scaled.1 - 1.0).abs() < 0.51,
                "{}: {plain:?} {scaled:?}",
                sketch.0
            );
            let allowed = if plain.0.is_some() { 2e-3 } else { 2e-2 };
            assert!(
                worst(plain.3.iter().zip(&scaled.3).map(|(a, b)| a - b)) < allowed,
                "{}: {plain:?} {scaled:?}",
                sketch.0
            );
        }
        let sketch = Sketch::new(
            &mut random,
            &[INERTIAS, &["potential #*X^4/4 - 0.2*#*cos(3*Y) + 0.3*#*X*Y - #*X"]],
        );
        let modes = |units: [f64; 2]| {
            let found = Modes::find(&sketch.scene(units, 1.0)).unwrap();
            [
                found.balance()[0] / units[0],
                found.frequencies()[0] * units[1],
                found.frequencies()[1] * units[1],
            ]
        };
        assert!(
            worst(
                UNITS
                    .map(modes)
                    .iter()
                    .flat_map(|it| it.iter().zip(modes(PLAIN)).map(|(a, b)| a - b))
            ) < 1e-11,
            "{}",
            sketch.0
        );
    }
}

#[test]
fn the_tools_follow_one_motion() {
    let mut random = Rng::with_seed(5);
    for _ in 0..30 {
        let drive = ["force y = 0.3*#*cos(pi*T); period 2"];
        let sketch =
            Sketch::new(&mut random, &[INERTIAS, HILLS, &[WALLS, LOSSES, HILLS].concat(), &drive]);
        let mut scene = sketch.scene(PLAIN, 20.0);
        let grid = map(&scene, ["x=0.5..0.9", "v=-0.5..0.5"], 3, "y");
        let centres: [Vec<f64>; 2] =
            [0, 1].map(|axis| (0..9).map(|cell| grid.centre(cell)[axis]).collect());
        let arrays = Ensemble::new(&scene, &[("x", &centres[0]), ("v", &centres[1])])
            .unwrap()
            .compute(2, |_| ())
            .unwrap()
            .0;
        let levels: Vec<_> = grid.at_each_simd_level().iter().map(values).collect();
        for (cell, runs) in arrays.chunks(arrays.len() / 9).enumerate() {
            scene.set(["x", "v"].into_iter().zip(grid.centre(cell))).unwrap();
            let ran = column(&scene, "y");
            let cut = Section::new(&scene).unwrap().nth(9).unwrap().unwrap()[2];
            assert!(
                runs[2 * 81..3 * 81] == ran
                    && cut == ran[80]
                    && levels.iter().all(|it| it[cell] == cut),
                "{}",
                sketch.0
            );
        }
        let mut player = Player::new(scene.clone()).unwrap();
        (0..20).for_each(|_| player.advance(1.0).unwrap());
        let samples = player.take_samples();
        assert_eq!(
            samples[samples.len() - samples[0] as usize + 2],
            last(&scene, "y"),
            "{}",
            sketch.0
        );
    }
}

#[test]
fn energy_changes_by_work_alone() {
    let mut random = Rng::with_seed(6);
    for _ in 0..60 {
        let work = [
            "variable work = 0; let push = 0.3*#*cos(1.7*T) - 0.1*#*U; force x = push; work' = push*U",
            "variable work = 0",
        ];
        let sketch = Sketch::new(
            &mut random,
            &[&INERTIAS[..2], HILLS, HILLS, &[WALLS, HILLS].concat(), &work],
        );
        let scene = sketch.scene(PLAIN, 100.0);
        let (energy, work) = (column(&scene, "energy"), column(&scene, "work"));
        let error = worst(energy.iter().zip(work).map(|(now, work)| now - work - energy[0]));
        assert!(error < 1e-10 * energy[0].max(1.0), "{}: {error}", sketch.0);
    }
}

#[test]
fn impacts_and_friction_never_give_energy_and_limits_hold() {
    let mut random = Rng::with_seed(7);
    for _ in 0..60 {
        let sketch = Sketch::new(
            &mut random,
            &[
                &INERTIAS[..2],
                &HILLS[..7],
                LOSSES,
                LOSSES,
                &["potential -2*#*Y; limit X >= -0.1 bounce 0.5"],
            ],
        );
        let scene = sketch.scene(PLAIN, 60.0);
        let rows = scene
            .run()
            .and_then(|run| run.collect::<Result<Vec<_>, _>>())
            .unwrap_or_else(|it| panic!("{}: {it}", sketch.0));
        let gain = rows
            .windows(2)
            .map(|it| it[1].last().unwrap() - it[0].last().unwrap())
            .fold(0.0, f64::max);
        assert!(
            gain < 1e-10 && rows.iter().all(|row| row[1] > -0.1 - 1e-11),
            "{}: {gain}",
            sketch.0
        );
    }
}
