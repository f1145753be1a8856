//! An engine's bodies on ropes, with an engine small enough to read.

use fastrand::Rng;
use huygens::rope::{Impulse, RigPlan, Strand};
use huygens::{GRAVITY, Rope};

use crate::measure::{FRAME, assert_near, compose, distance, norm, rotate, turn};

/// A cube of side 0.5 m in an engine that takes `substeps` of symplectic Euler a frame.
#[derive(Clone, Copy)]
struct Crate {
    mass: f64,
    substeps: u32,
    floor: f64,
    position: [f64; 3],
    rotation: [f64; 4],
    velocity: [f64; 3],
    spin: [f64; 3],
}

impl Crate {
    fn at(position: [f64; 3], mass: f64) -> Self {
        let (velocity, spin, rotation) = ([0.0; 3], [0.0; 3], turn([0.0; 3]));
        Self { mass, substeps: 1, floor: f64::MIN, position, rotation, velocity, spin }
    }

    fn inertia(&self) -> [f64; 3] {
        [self.mass / 24.0; 3]
    }

    fn place(&self, offset: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.position[axis] + rotate(self.rotation, offset)[axis])
    }

    fn hit(&mut self, impulse: Impulse<3, f64>) {
        for axis in 0..3 {
            self.velocity[axis] += impulse.linear()[axis] / self.mass;
            self.spin[axis] += impulse.angular()[axis] / self.inertia()[axis];
        }
    }

    fn step(&mut self, dt: f64) {
        let h = dt / f64::from(self.substeps);
        for _ in 0..self.substeps {
            self.velocity[1] =
                (self.velocity[1] - GRAVITY * h).max((self.floor - self.position[1]) / h);
            (0..3).for_each(|axis| self.position[axis] += self.velocity[axis] * h);
        }
        self.rotation = compose(turn(self.spin.map(|it| it * dt)), self.rotation);
    }
}

/// One frame of a rope or a rig, and of the engine.
macro_rules! frame {
    ($rope:expr, $crates:expr, $dt:expr) => {{
        for (body, it) in $crates.iter().enumerate() {
            $rope.move_body(body, it.position, it.rotation, it.velocity, it.spin).result().unwrap();
        }
        $rope.step($dt).result().unwrap();
        for (body, it) in $crates.iter_mut().enumerate() {
            it.hit($rope.impulse_on(body).unwrap());
            it.step($dt);
        }
    }};
}

const HOOK: [f64; 3] = [0.0, 0.25, 0.0];

/// 3 m of rope at `angle`, with the crate in line with it.
fn hung(mass: f64, angle: f64, hook: [f64; 3]) -> (Rope<3, f64>, Crate) {
    let along = |length: f64| [length * angle.sin(), -length * angle.cos(), 0.0];
    let body = Crate { rotation: turn([0.0, 0.0, angle]), ..Crate::at(along(3.0 + hook[1]), mass) };
    let mut rope = Rope::new([0.0; 3], along(3.0), 20).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    rope.add_body(mass, body.inertia()).unwrap();
    rope.attach(20, 0, hook).unwrap();
    (rope, body)
}

/// The angle in degrees that it still reaches after `seconds`, and the worst stretch as the engine has it.
fn swing(
    mut rope: Rope<3, f64>,
    body: Crate,
    hook: [f64; 3],
    [rate, jitter, seconds]: [f64; 3],
) -> [f64; 2] {
    let (mut rng, mut crates, mut t) = (Rng::with_seed(7), [body], 0.0);
    let (mut highest, mut stretch) = (0.0_f64, 0.0_f64);
    while t < seconds + 2.0 {
        let dt = (1.0 + jitter * (2.0 * rng.f64() - 1.0)) / rate;
        frame!(rope, crates, dt);
        t += dt;
        stretch = stretch.max(norm(crates[0].place(hook)) / 3.0 - 1.0).max(rope.stretch());
        if t > seconds {
            highest = highest.max(crates[0].position[0].abs().atan2(-crates[0].position[1]));
        }
    }
    [highest.to_degrees(), stretch]
}

#[test]
fn a_crate_keeps_its_swing_at_any_frame_rate_in_any_engine() {
    let frames = [(30.0, 0.0), (50.0, 0.0), (60.0, 0.0), (144.0, 0.0), (60.0, 0.03), (60.0, 0.3)];
    for (rate, jitter) in frames {
        for (mass, substeps, hook) in
            [(1.0, 1, HOOK), (500.0, 1, HOOK), (1.0, 4, [0.0; 3]), (500.0, 12, HOOK)]
        {
            let (rope, body) = hung(mass, 60_f64.to_radians(), hook);
            let [angle, stretch] =
                swing(rope, Crate { substeps, ..body }, hook, [rate, jitter, 20.0]);
            assert!(
                (57.0..60.5).contains(&angle) && stretch < 1e-3,
                "{mass} kg, {rate} Hz: {angle} {stretch}"
            );
        }
    }
}

#[test]
fn a_minute_at_a_rate_that_does_not_divide_the_tick_adds_nothing() {
    for (rate, jitter) in [(50.0, 0.0), (144.0, 0.0), (165.0, 0.0), (60.0, 0.03)] {
        let (rope, body) = hung(10.0, 30_f64.to_radians(), [0.0; 3]);
        assert_near(swing(rope, body, [0.0; 3], [rate, jitter, 60.0])[0], 30.0, 0.2);
    }
}

#[test]
fn a_slack_rope_leaves_a_crate_on_the_floor_and_a_reel_lifts_it() {
    let (mut rope, body) = hung(500.0, 0.0, HOOK);
    let mut crates = [Crate { floor: -3.25, ..body }];
    rope.set_length(3.5).unwrap();
    (0..120).for_each(|_| frame!(rope, crates, FRAME));
    assert!(norm(rope.impulse_on(0).unwrap().linear()) < 0.02);
    rope.reel(2.0, 0.5);
    (0..300).for_each(|_| frame!(rope, crates, FRAME));
    assert_near(crates[0].position[1], -2.25, 0.015);
    assert_near(rope.impulse_on(0).unwrap().linear()[1] / FRAME, 500.0 * GRAVITY, 5.0);
}

#[test]
fn a_hanging_crate_reads_its_weight_and_breaks_only_a_weaker_rope() {
    for (rate, substeps) in [(30.0, 1), (30.0, 4), (60.0, 4), (144.0, 4)] {
        for (strength, is_enough) in [(0.95, false), (1.1, true)] {
            let (mut rope, body) = hung(100.0, 0.0, HOOK);
            rope.set_substeps(0, substeps).unwrap();
            rope.set_breaking_tension(Some(strength * 981.0)).unwrap();
            let mut crates = [Crate { substeps, ..body }];
            (0..60).for_each(|_| frame!(rope, crates, 1.0 / rate));
            assert_eq!(rope.is_whole(), is_enough, "{rate} Hz, {substeps}");
            if is_enough {
                assert_near(rope.tension(19).unwrap(), 981.0, 1.0);
            }
        }
    }
}

#[test]
fn a_rope_between_two_bodies_keeps_their_momentum() {
    let mut crates = [Crate::at([0.0; 3], 30.0), Crate::at([2.0, 0.0, 0.0], 10.0)];
    crates[1].velocity = [4.0, 0.0, 0.0];
    let mut rope = Rope::<3, f64>::new([0.0; 3], [2.0, 0.0, 0.0], 10).unwrap();
    rope.set_rope_mass(0.0).unwrap();
    for (point, body) in [(0, crates[0]), (10, crates[1])] {
        let number = rope.add_body(body.mass, body.inertia()).unwrap();
        rope.attach(point, number, [0.0; 3]).unwrap();
    }
    // They are to end with one velocity, so it must not bounce at all.
    rope.set_damping_ratio(20.0).unwrap();
    (0..60).for_each(|_| frame!(rope, crates, FRAME));
    crates.iter().for_each(|it| assert_near(it.velocity[0], 1.0, 0.01));
    assert_near(30.0 * crates[0].velocity[0] + 10.0 * crates[1].velocity[0], 40.0, 1e-3);
}

#[test]
fn two_ropes_hold_one_body_as_a_bifilar_pendulum() {
    let mut plan = RigPlan::<3, f64>::new();
    let knots = [-0.25, 0.25].map(|x| {
        let (top, bottom) =
            (plan.anchor([x, 2.0, 0.0]).unwrap(), plan.knot([x, 0.0, 0.0], 0.0).unwrap());
        plan.add(Strand::rope(top, bottom).with_mass(0.01)).unwrap();
        (bottom, [x, 0.25, 0.0])
    });
    let mut crates = [Crate { spin: [0.0, 0.3, 0.0], ..Crate::at([0.0, -0.25, 0.0], 200.0) }];
    let mut rig = plan.build().unwrap();
    let body = rig.add_body(200.0, crates[0].inertia()).unwrap();
    knots.into_iter().for_each(|(knot, offset)| rig.attach(knot, body, offset).unwrap());
    let angles: Vec<f64> =
        (0..700).map(|_| (frame!(rig, crates, FRAME), crates[0].rotation[1]).1).collect();
    let expected = (24.0 * GRAVITY * 0.25 * 0.25 / 2.0).sqrt() / std::f64::consts::TAU;
    assert_near(crate::measure::frequency(&angles, FRAME), expected, 0.002 * expected);
    assert!(distance(crates[0].place(knots[0].1), [-0.25, 2.0, 0.0]) < 2.002);
}

#[test]
fn two_separate_ropes_can_share_a_body_too() {
    let mut body = Crate::at([0.0, -2.0, 0.0], 100.0);
    body.velocity = [0.0, 0.0, 2.0];
    let mut ropes = [-1.0, 1.0].map(|x| {
        let mut rope = Rope::<3, f64>::new([x, 0.0, 0.0], body.position, 10).unwrap();
        rope.add_body(body.mass, body.inertia()).unwrap();
        rope.attach(10, 0, [0.0; 3]).map(|()| rope).unwrap()
    });
    for _ in 0..3600 {
        for rope in &mut ropes {
            rope.move_body(0, body.position, body.rotation, body.velocity, body.spin);
            rope.step(FRAME);
            body.hit(rope.impulse_on(0).unwrap());
        }
        body.step(FRAME);
        assert!(
            distance(body.position, [-1.0, 0.0, 0.0]) < 5_f64.sqrt() * 1.0005,
            "{:?}",
            body.position
        );
        assert!(0.5 * norm(body.velocity).powi(2) + GRAVITY * (body.position[1] + 2.0) < 2.1);
    }
}

#[test]
fn no_throw_spin_or_teleport_makes_a_crate_explode() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut any = |size: f64| [(); 3].map(|()| size * (2.0 * rng.f64() - 1.0));
        let (hook, velocity, spin, [mass, rate, _]) = (any(0.25), any(5.0), any(8.0), any(1.0));
        let (mut rope, body) = hung(10_f64.powf(1.5 + 1.5 * mass), 1.0, hook);
        let (mut crates, dt) = ([Crate { velocity, spin, ..body }], 1.0 / (90.0 + 60.0 * rate));
        crates[0].position[0] += if seed % 4 == 0 { 5.0 } else { 0.0 };
        let energy = |it: &Crate| {
            0.5 * norm(it.velocity).powi(2)
                + norm(it.spin).powi(2) / 48.0
                + GRAVITY * (it.position[1] + 3.5)
        };
        // One that starts 8 m away is lifted back by up to 5 m, with no change of speed.
        let first = energy(&crates[0]) + if seed % 4 == 0 { 5.0 * GRAVITY } else { 0.0 };
        for _ in 0..(6.0 / dt) as usize {
            frame!(rope, crates, dt);
            assert!(
                energy(&crates[0]) < 1.1 * first,
                "{seed}: {} from {first}",
                energy(&crates[0])
            );
        }
        assert!(norm(crates[0].place(hook)) < 3.003, "{seed}: {}", norm(crates[0].place(hook)));
    }
}

#[test]
fn a_flat_body_swings_as_a_compound_pendulum() {
    let mut rope = Rope::<2, f64>::new([0.0; 2], [0.0, -1e-3], 1).unwrap();
    rope.set_rope_mass(0.0).unwrap();
    let body = rope.add_body(3.0, [0.0, 0.0, 0.25]).unwrap();
    rope.attach(1, body, [0.0, 0.5]).unwrap();
    let (mut position, mut angle, mut velocity, mut spin) = ([0.0, -0.501], 0.0, [0.05, 0.0], 0.1);
    let frame = |_| {
        rope.move_body(body, position, angle, velocity, [0.0, 0.0, spin]);
        rope.step(FRAME);
        let impulse = rope.impulse_on(body).unwrap();
        velocity = [0, 1]
            .map(|it| velocity[it] + impulse.linear()[it] / 3.0 - GRAVITY * FRAME * it as f64);
        position = [0, 1].map(|it| position[it] + velocity[it] * FRAME);
        spin += impulse.angular()[2] / 0.25;
        angle += spin * FRAME;
        angle
    };
    let angles: Vec<f64> = (0..480).map(frame).collect();
    assert_near(1.0 / crate::measure::frequency(&angles, FRAME), 1.6379, 0.004);
}

#[test]
fn bad_bodies_are_refused() {
    let mut rope = Rope::<3>::new([0.0; 3], [1.0, 0.0, 0.0], 4).unwrap();
    assert_eq!(rope.add_body(0.0, [1.0; 3]).unwrap_err().name(), "mass");
    assert_eq!(rope.add_body(1.0, [-1.0; 3]).unwrap_err().name(), "inertia");
    assert_eq!(rope.attach(4, 0, [0.0; 3]).unwrap_err().name(), "body");
    let body = rope.add_body(1.0, [0.0; 3]).unwrap();
    assert_eq!(rope.attach(5, body, [0.0; 3]).unwrap_err().name(), "point");
    assert!(!rope.move_body(body, [f32::NAN; 3], [0.0, 0.0, 0.0, 1.0], [0.0; 3], [0.0; 3]).is_ok());
    rope.attach(4, body, [0.0; 3]).unwrap();
    rope.step(0.1);
    rope.step(0.0);
    assert_eq!(rope.impulse_on(body).unwrap().linear(), [0.0; 3]);
    rope.remove_body(body).unwrap();
    assert!(rope.impulse_on(body).is_none() && rope.step(0.1).is_ok());
}
