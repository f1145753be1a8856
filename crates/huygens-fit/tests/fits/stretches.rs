//! The free motion is found among rest, hands, stuck clocks and gaps.

use std::f64::consts::PI;

use huygens_fit::{Request, Subject};

use crate::made::*;

fn swing(settings: &str, seconds: f64) -> Vec<f64> {
    record("damped", settings, "angle", [seconds, 20.0]).iter().map(|row| row[1]).collect()
}

fn timed(parts: &[&[f64]]) -> Rows {
    parts.concat().into_iter().zip(0..).map(|(value, row)| [f64::from(row) / 20.0, value]).collect()
}

#[test]
fn rest_and_hands_are_trimmed_and_what_was_kept_is_said() {
    let (free, kicked) = (
        swing("angle=0.5 damping=0.05", 20.0),
        swing("angle=0 angular_velocity=1.5 damping=0.05", 20.0),
    );
    let pull: Vec<f64> =
        (0..30).map(|row| 0.25 - 0.25 * libm::cos(PI * f64::from(row) / 30.0)).collect();
    let cases: [(&[f64], &[f64], &[f64]); 6] = [
        (&[0.5; 40], &free, &[]),
        (&[0.5; 6], &free, &[]),
        (&[&[0.0; 500][..], &pull, &[0.5; 30]].concat(), &free, &[]),
        (&[], &free[..391], &[0.0; 120]),
        (&[0.0; 100], &kicked, &[0.3; 60]),
        (&[&free[..230], &[0.5; 15]].concat(), &free, &[]),
    ];
    for (before, free, after) in cases {
        for noise in [0.001, 0.01] {
            let findings =
                pendulum("angle (rad)", &noisy(timed(&[before, free, after]), noise, 1)).unwrap();
            assert_sure(&findings, "gravity", 9.81, 5e-4);
            assert_says(findings.notes(), "kept the free motion");
            let curve = &findings.curves()[0];
            assert!(
                curve.x[0] > before.len() as f64 / 20.0 - 0.11 && curve.x.len() > free.len() - 30
            );
            assert_eq!(
                curve.x.len() + curve.left_out.len(),
                before.len() + free.len() + after.len()
            );
        }
    }
}

#[test]
fn a_spring_that_starts_late_is_found_even_if_it_does_not_ring() {
    for ratio in [0.05, 1.0] {
        let settings = format!("frequency=0.5 damping_ratio={ratio} position=10");
        let free: Vec<f64> =
            record("spring", &settings, "position", [15.0, 20.0]).iter().map(|it| it[1]).collect();
        let rows = noisy(timed(&[&[0.0; 200], &[2.0, 4.0, 6.0, 8.0], &[10.0; 50], &free]), 0.02, 2);
        let findings = Request::new(Subject::Spring).fit(&data(&[("y (cm)", &rows)])).unwrap();
        assert_sure(&findings, "period", 2.0, 0.02);
    }
}

#[test]
fn rows_with_a_stuck_clock_are_left_out() {
    for stuck in [0..80, 320..401] {
        let mut rows = noisy(timed(&[&swing("angle=0.5 damping=0.05", 20.0)]), 0.005, 3);
        let time = rows[stuck.start][0];
        rows[stuck].iter_mut().for_each(|row| row[0] = time);
        let findings = pendulum("angle (rad)", &rows).unwrap();
        assert_says(findings.notes(), "the clock is stuck");
        assert!(miss(&findings, "gravity", 9.81) < 4.0);
    }
}

#[test]
fn the_swings_in_a_gap_are_counted_or_the_gap_is_named() {
    let (whole, mut counted) = (timed(&[&swing("angle=0.3 damping=0.01", 160.0)]), 0);
    for (burst, spacing) in [(15.0, 40.0), (10.0, 100.0), (4.0, 150.0), (3.0, 20.0), (0.8, 9.0)] {
        for noise in [0.002, 0.03] {
            let mut rows = noisy(whole.clone(), noise, 4);
            rows.retain(|row| row[0] % spacing < burst);
            let findings = pendulum("angle (rad)", &rows).unwrap();
            if findings.warnings().is_empty() {
                assert_sure(&findings, "gravity", 9.81, 1e-3);
                counted += 1;
            } else {
                assert_says(findings.warnings(), "the gap from");
            }
        }
    }
    assert!(counted >= 5, "{counted}");
}

#[test]
fn a_release_in_a_gap_is_not_joined_to_the_one_before() {
    let mut rows =
        timed(&[&swing("angle=0.5 damping=0.03", 30.3), &swing("angle=0.35 damping=0.03", 15.0)]);
    rows.retain(|row| !(15.0..30.5).contains(&row[0]));
    let findings = pendulum("angle (rad)", &noisy(rows, 0.003, 5)).unwrap();
    assert_says(findings.warnings(), "the gap from 14.95 to 30.5 s");
    assert!(miss(&findings, "gravity", 9.81) < 4.0);
}
