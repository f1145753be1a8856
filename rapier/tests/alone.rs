//! A crate in real rapier, on a huygens rope.

use huygens::Rope;
use rapier3d::prelude::*;

/// The angle in degrees that it still reaches after 20 s from 60°, and the worst stretch.
fn swing(mass: f32, rate: f32, jitter: f32) -> [f32; 2] {
    let (angle, hook) = (60_f32.to_radians(), Vector::new(0.0, 0.25, 0.0));
    let along = Vector::new(angle.sin(), -angle.cos(), 0.0);
    let mut world = PhysicsWorld::new();
    let start = RigidBodyBuilder::dynamic().translation(3.25 * along).rotation(angle * Vector::Z);
    let (handle, _) = world.insert(start, ColliderBuilder::cuboid(0.25, 0.25, 0.25).mass(mass));

    let mut rope = Rope::<3>::new([0.0; 3], 3.0 * along, 20).unwrap();
    rope.set_rope_mass(0.1).unwrap();
    let body = rope.add_body(mass, [mass / 24.0; 3]).unwrap();
    rope.attach(20, body, hook).unwrap();

    let (mut t, mut highest, mut stretch) = (0.0, 0.0_f32, 0.0_f32);
    for frame in 0..(22.0 * rate) as u32 {
        let dt = (1.0 + jitter * (2.4 * (frame * frame) as f32).sin()) / rate;
        let twin = &mut world.bodies[handle];
        rope.move_body(
            body,
            twin.translation(),
            twin.rotation().to_array(),
            twin.linvel(),
            twin.angvel(),
        );
        rope.step(dt).result().unwrap();
        let impulse = rope.impulse_on(body).unwrap();
        twin.apply_impulse(impulse.linear().into(), true);
        twin.apply_torque_impulse(impulse.angular().into(), true);
        world.integration_parameters.dt = dt;
        world.step();

        t += dt;
        let twin = &world.bodies[handle];
        stretch = stretch.max((twin.position() * hook).length() / 3.0 - 1.0).max(rope.stretch());
        if t > 20.0 {
            highest = highest.max(twin.translation().x.abs().atan2(-twin.translation().y));
        }
    }
    [highest.to_degrees(), stretch]
}

#[test]
fn a_crate_keeps_its_swing_and_does_not_stretch_its_rope() {
    for (rate, jitter) in
        [(30.0, 0.0), (50.0, 0.0), (60.0, 0.0), (144.0, 0.0), (60.0, 0.03), (60.0, 0.3)]
    {
        for mass in [1.0, 500.0] {
            let [angle, stretch] = swing(mass, rate, jitter);
            let case = format!("{mass} kg at {rate} Hz ± {jitter}: {angle}°, stretch {stretch}");
            println!("{case}");
            assert!((57.0..60.5).contains(&angle) && stretch < 1e-3, "{case}");
        }
    }
}
