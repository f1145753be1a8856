//! The errors of stated values, and several measurements combined.

use fastrand::Rng;
use huygens_fit::{Data, Subject};
use huygens_study::Scene;

use crate::errors::assert_covers;
use crate::made::*;

fn swing(length: f64, seed: u64) -> Data {
    let rows =
        record("damped", &format!("length={length} angle=0.4 damping=0.1"), "angle", [10.0, 15.0]);
    data(&[("angle (rad)", &noisy(rows, 0.005, seed))])
}

#[test]
fn a_rulers_error_is_carried_into_gravity_and_does_not_shrink_with_more_runs() {
    assert_covers(100, &[("gravity", 9.81)], |seed| {
        let ruler = request(Subject::Pendulum, |it| {
            it.length = Some(0.8 + 0.002 * gaussian(&mut Rng::with_seed(seed)));
            it.errors.push(("length".into(), 0.002));
        });
        let findings =
            ruler.fit_all(&[("a", &swing(0.8, seed)), ("b", &swing(0.8, 1000 + seed))]).unwrap();
        let gravity = findings.figure("gravity").unwrap();
        let [(_, fit), (name, share)] = &gravity.shares[..] else { panic!("{gravity:?}") };
        assert!(name == "length" && (share / (9.81 / 400.0) - 1.0).abs() < 0.01, "{gravity:?}");
        assert_eq!(gravity.error, Some(libm::hypot(*fit, *share)));
        findings
    });
}

#[test]
fn runs_that_scatter_have_an_honest_combined_error() {
    for scatter in [0.0, 0.003] {
        assert_covers(100, &[("length", 0.8)], |seed| {
            let random = &mut Rng::with_seed(seed);
            let runs =
                [0, 1, 2, 3].map(|run| swing(0.8 + scatter * gaussian(random), 4 * seed + run));
            request(Subject::Pendulum, |_| ())
                .fit_all(&runs.each_ref().map(|it| ("run", it)))
                .unwrap()
        });
    }
}

#[test]
fn a_systems_stated_setting_is_carried_or_else_fitted() {
    let fit = |free: &str, length: f64| {
        let mut scene = Scene::new("damped").unwrap();
        scene.set([("length", length)]).unwrap();
        let request = request(Subject::System(scene.into()), |it| {
            it.free = free.split(' ').map(Into::into).collect();
            it.errors.push(("length".into(), 0.002));
        });
        request.fit(&swing(0.8, 1)).unwrap()
    };
    let error = fit("gravity damping", 0.8).figure("gravity").unwrap().error.unwrap();
    assert!((error / (9.81 / 400.0) - 1.0).abs() < 0.02, "{error}");
    // With gravity known, the period gives the length better than the ruler does.
    assert_sure(&fit("damping", 0.803), "damping", 0.1, 0.02);
    assert_says(fit("damping", 0.82).warnings(), "they disagree");
}

#[test]
fn a_length_that_gives_a_hundred_times_gravity_is_asked_about() {
    let outcome = request(Subject::Pendulum, |it| it.length = Some(80.0)).fit(&swing(0.8, 1));
    assert_eq!(choices(outcome), ["--length 80cm", "--approximate"]);
}
