//! The integrators against closed forms.

#![allow(clippy::disallowed_methods, reason = "the platform's maths is independent truth")]

use std::cell::Cell;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_3};

use huygens::integrate::{Dynamics, Form, Method, Solver};
use huygens::{DoublePendulum, Error, ErrorKind, FixedClock, Pendulum};

#[derive(Clone, Copy)]
struct Harmonic;

impl Dynamics<f64, 2> for Harmonic {
    fn rate(&self, _: f64, [x, v]: [f64; 2]) -> [f64; 2] {
        [v, -x]
    }

    fn form(&self) -> Form {
        Form::Separable
    }
}

struct Explosive;

impl Dynamics<f64, 1> for Explosive {
    fn rate(&self, _: f64, [x]: [f64; 1]) -> [f64; 1] {
        [x * x]
    }
}

fn pendulum_error(method: Method) -> f64 {
    let mut exact = Pendulum::new(1.0, FRAC_PI_3).unwrap();
    let mut integrated = exact;
    integrated.set_method(method).unwrap();
    exact.step(1.5);
    integrated.step(1.5);
    (exact.angle() - integrated.angle()).abs()
}

#[test]
fn each_fixed_method_has_its_order() {
    type Make = fn(f64) -> Result<Method, Error>;
    let methods: [(Make, f64); 4] = [
        (Method::euler, 1.0),
        (Method::semi_implicit_euler, 1.0),
        (Method::verlet, 2.0),
        (Method::rk4, 4.0),
    ];
    for (method, order) in methods {
        let [coarse, fine] = [0.002, 0.001].map(|step| pendulum_error(method(step).unwrap()));
        assert!(((coarse / fine).log2() - order).abs() < 0.05, "order {order}: {}", coarse / fine);
    }
}

#[test]
fn the_adaptive_method_has_order_eight() {
    struct Counted<'a>(&'a Cell<f64>);
    impl Dynamics<f64, 2> for Counted<'_> {
        fn rate(&self, t: f64, state: [f64; 2]) -> [f64; 2] {
            self.0.set(self.0.get() + 1.0);
            Harmonic.rate(t, state)
        }
    }
    let [coarse, fine] = [1e-7, 1e-11].map(|tolerance| {
        let (calls, method) = (Cell::new(0.0), Method::adaptive(tolerance).unwrap());
        let [x, v] =
            Solver::new(Counted(&calls), 0.0, [1.0, 0.0], method).unwrap().advance_to(1e3).unwrap();
        [calls.get().ln(), (x - 1e3_f64.cos()).hypot(v + 1e3_f64.sin()).ln()]
    });
    let order = (coarse[1] - fine[1]) / (fine[0] - coarse[0]);
    assert!((order - 8.0).abs() < 0.1, "{order}");
}

#[test]
fn dense_output_meets_the_tolerance_between_steps() {
    for tolerance in [1e-6, 1e-9, 1e-12] {
        let method = Method::adaptive(tolerance).unwrap();
        let mut solver = Solver::new(Harmonic, 0.0, [1.0, 0.0], method).unwrap();
        for t in (0..1000).map(|k| f64::from(k) * 0.01) {
            assert!((solver.advance_to(t).unwrap()[0] - t.cos()).abs() < 5.0 * tolerance);
        }
    }
}

#[test]
fn events_are_found_in_turn() {
    let mut solver = Solver::new(Harmonic, 0.0, [1.0, 0.0], Method::default()).unwrap();
    for turn in 0..5 {
        let time = solver.find_event(100.0, |_, [x, _]| -x).unwrap().unwrap();
        assert!((time - FRAC_PI_2 * f64::from(1 + 4 * turn)).abs() < 1e-11);
    }
    assert_eq!(solver.find_event(100.0, |_, [x, _]| x - 1.001), Ok(None));
    assert_eq!(solver.time(), 100.0);
}

#[test]
fn an_event_that_begins_and_ends_within_a_step_is_found() {
    let mut solver = Solver::new(Harmonic, 0.0, [0.0, 1.0], Method::default()).unwrap();
    let time = solver.find_event(3.0, |_, [x, _]| x - 0.999_999).unwrap().unwrap();
    assert!((time - 0.999_999_f64.asin()).abs() < 1e-8);
}

#[test]
fn explicit_euler_gains_energy_and_the_symplectic_methods_do_not() {
    let gain = |method: Result<Method, Error>| {
        let mut pendulum = Pendulum::new(1.0_f64, 0.5).unwrap();
        pendulum.set_method(method.unwrap()).unwrap();
        let before = pendulum.energy();
        pendulum.step(30.0);
        pendulum.energy() / before - 1.0
    };
    assert!(gain(Method::euler(1.0 / 240.0)) > 1.0);
    assert!(gain(Method::semi_implicit_euler(1.0 / 240.0)).abs() < 0.01);
    assert!(gain(Method::verlet(1.0 / 240.0)).abs() < 1e-4);
}

#[test]
fn an_unsuitable_method_says_so() {
    let mut double = DoublePendulum::new([1.0; 2], [1.0; 2]).unwrap();
    let error = double.set_method(Method::verlet(0.01).unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnsuitableMethod);
    assert!(Solver::new(Explosive, 0.0, [1.0], Method::semi_implicit_euler(0.1).unwrap()).is_err());
}

#[test]
fn a_solution_that_blows_up_is_reported() {
    let mut solver = Solver::new(Explosive, 0.0, [1.0], Method::default()).unwrap();
    assert_eq!(solver.advance_to(2.0).unwrap_err().kind(), ErrorKind::Diverged);
    assert!((solver.time() - 1.0).abs() < 1e-9);
}

#[test]
fn the_clock_ticks_alike_at_every_frame_rate() {
    for rate in [30_u16, 60, 75, 144, 1000] {
        let mut clock = FixedClock::default();
        let ticks: u32 = (0..10 * rate).map(|_| clock.advance(1.0 / f64::from(rate))).sum();
        assert_eq!((ticks, clock.ticks()), (2400, 2400));
    }
}

#[test]
fn the_clock_drops_what_a_long_frame_owes() {
    let mut clock = FixedClock::default();
    assert_eq!([1e300, 0.0, -1.0, f64::NAN].map(|dt| clock.advance(dt)), [60, 0, 0, 0]);
    assert_eq!(clock.advance(1.5 / 240.0), 1);
    assert!((clock.interpolate(2.0, 4.0) - 3.0).abs() < 1e-9);
}
