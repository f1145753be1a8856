//! Two standard errors hold the truth as often as they should.

use std::f64::consts::TAU;

use huygens_fit::{Findings, Request, Subject};

use crate::made::*;

/// Asserts that at least 93 % of some seeds' intervals hold each truth.
#[track_caller]
pub fn assert_covers(seeds: u64, truths: &[(&str, f64)], fit: impl Fn(u64) -> Findings) {
    let fits: Vec<Findings> = (0..seeds).map(fit).collect();
    for &(name, truth) in truths {
        let mut misses: Vec<f64> =
            fits.iter().map(|findings| miss(findings, name, truth)).collect();
        misses.sort_by(f64::total_cmp);
        let (held, typical) =
            (misses.partition_point(|&it| it < 2.0), misses[3 * misses.len() / 4]);
        println!("{name}: {held} of {seeds}, and three in four within {typical:.2}");
        // Errors far too wide would hold it too.
        assert!(
            100 * held as u64 >= 93 * seeds && typical > 0.3,
            "{name}: {held} of {seeds}; {typical}"
        );
    }
}

#[test]
fn a_spring_of_twenty_rows_has_honest_errors() {
    let rows = record("spring", "frequency=0.5 damping_ratio=0.1", "position", [3.8, 5.0]);
    assert_eq!(rows.len(), 20);
    assert_covers(400, &[("period", 2.0), ("damping_ratio", 0.1)], |seed| {
        Request::new(Subject::Spring)
            .fit(&data(&[("x", &noisy(rows.clone(), 0.03, seed))]))
            .unwrap()
    });
}

#[test]
fn a_coarse_encoder_recorded_until_rest_has_honest_errors() {
    assert_covers(100, &[("gravity", 9.81), ("damping", 0.2)], |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (angle, zero) = (15.0 + 25.0 * random.f64(), random.f64());
        let rows =
            record("damped", &format!("angle={angle}deg damping=0.2"), "angle", [70.0, 20.0]);
        pendulum("angle (deg)", &mapped(&rows, |it| (it.to_degrees() + zero).round())).unwrap()
    });
}

#[test]
fn friction_that_others_can_mimic_is_not_named_wrongly() {
    let rows = record("damped", "angle=0.4 damping=0.05", "angle", [20.0, 30.0]);
    let mut wrong = 0;
    for seed in 0..100 {
        let findings = pendulum("angle (rad)", &noisy(rows.clone(), 0.005, seed)).unwrap();
        match findings.supported_friction().unwrap() {
            [] => assert_says(findings.notes(), "cannot tell which friction acts: damping, or"),
            terms => wrong += usize::from(terms != ["damping"]),
        }
    }
    assert!(wrong <= 1, "{wrong}");
}

#[test]
fn a_springs_friction_is_reported_if_it_has_any() {
    for (damping, terms) in [(0.3, &["damping"][..]), (0.0, &[])] {
        let rows = record(
            "spring",
            &format!("stiffness={} damping={damping}", TAU * TAU),
            "position",
            [10.0, 30.0],
        );
        let findings = request(Subject::Spring, |it| it.undriven = true)
            .fit(&data(&[("x", &noisy(rows, 0.01, 1))]))
            .unwrap();
        assert_eq!(findings.supported_friction().unwrap(), terms);
    }
}
