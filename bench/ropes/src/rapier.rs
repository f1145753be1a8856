//! The best set-up found for rapier: rope joints, a tether from the pin to the end, 20 iterations.

use rapier2d::prelude::*;

use crate::scene::{FRAME, GRAVITY, Method, Scene};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(scene: Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -GRAVITY as f32);
        world.integration_parameters.dt = FRAME as f32;
        world.integration_parameters.num_solver_iterations = 20;
        let mut bodies = vec![world.insert_body(RigidBodyBuilder::fixed())];
        for point in 1..=scene.links {
            let body = RigidBodyBuilder::dynamic()
                .translation(scene.start(point).map(|part| part as f32).into())
                .additional_mass(scene.mass(point) as f32)
                .lock_rotations()
                .can_sleep(false);
            bodies.push(world.insert_body(body));
            let link = RopeJointBuilder::new(scene.link_length() as f32);
            world.insert_impulse_joint(bodies[point - 1], bodies[point], link);
        }
        let tether = RopeJointBuilder::new(scene.length as f32);
        world.insert_impulse_joint(bodies[0], bodies[scene.links], tether);
        Self { world, bodies }
    }
}

impl Method for Rapier {
    fn frame(&mut self) {
        self.world.step();
    }

    fn state(&self, point: usize) -> ([f64; 2], [f64; 2]) {
        let body = &self.world.bodies[self.bodies[point]];
        (body.translation().to_array().map(f64::from), body.linvel().to_array().map(f64::from))
    }
}
