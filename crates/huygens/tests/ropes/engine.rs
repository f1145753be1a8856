//! A physics engine that is small enough to read: cubes and balls that fall, and touch nothing.

use huygens::rope::{Collider, Engine, EngineBody, EngineCollider, Push, Shape};
use huygens::{Error, GRAVITY};

use crate::measure::{compose, norm, turn};

/// Its half side or its radius.
pub const SIZE: f64 = 0.2;

pub struct Solid {
    pub body: EngineBody<3>,
    pub is_ball: bool,
    pub force: [[f64; 3]; 2],
}

pub struct Falling {
    pub solids: Vec<Solid>,
    pub gravity: f64,
    pub substeps: u32,
    pub damping: f64,
}

impl Falling {
    pub fn new(substeps: u32) -> Self {
        Self { solids: Vec::new(), gravity: GRAVITY, substeps, damping: 0.0 }
    }

    pub fn add(&mut self, position: [f64; 3], velocity: [f64; 3], mass: f64, is_ball: bool) -> u64 {
        let body = EngineBody {
            position,
            rotation: turn([0.0; 3]),
            velocity,
            angular_velocity: [0.0; 3],
            mass,
            centre: [0.0; 3],
            inertia: [mass * SIZE * SIZE * if is_ball { 0.4 } else { 2.0 / 3.0 }; 3],
            inertia_frame: turn([0.0; 3]),
            gravity_scale: 1.0,
            is_asleep: false,
            takes_force: true,
        };
        self.solids.push(Solid { body, is_ball, force: [[0.0; 3]; 2] });
        self.solids.len() as u64 - 1
    }

    pub fn step(&mut self, dt: f64) {
        let h = dt / f64::from(self.substeps);
        for Solid { body, force: [force, torque], .. } in &mut self.solids {
            for _ in 0..self.substeps {
                for axis in 0..3 {
                    body.velocity[axis] += h
                        * (force[axis] / body.mass
                            - [0.0, self.gravity, 0.0][axis]
                            - self.damping * body.velocity[axis]);
                    body.angular_velocity[axis] += h
                        * (torque[axis] / body.inertia[axis]
                            - self.damping * body.angular_velocity[axis]);
                    body.position[axis] += h * body.velocity[axis];
                }
                body.rotation =
                    compose(turn(body.angular_velocity.map(|it| it * h)), body.rotation);
            }
        }
    }

    pub fn energy(&self) -> f64 {
        let of = |Solid { body, .. }: &Solid| {
            let spin = 0.5 * body.inertia[0] * norm(body.angular_velocity).powi(2);
            body.mass * (0.5 * norm(body.velocity).powi(2) + self.gravity * body.position[1]) + spin
        };
        self.solids.iter().map(of).sum()
    }
}

impl Engine<3> for Falling {
    fn gravity(&self) -> [f64; 3] {
        [0.0, -self.gravity, 0.0]
    }

    fn substeps(&self) -> u32 {
        self.substeps
    }

    fn colliders(&self, visit: &mut dyn FnMut(EngineCollider<3>)) {
        for (id, Solid { body, .. }) in (0..).zip(&self.solids) {
            let (position, rotation) = (body.position, body.rotation);
            let speed = norm(body.velocity) + 2.0 * SIZE * norm(body.angular_velocity);
            visit(EngineCollider {
                id,
                shape: 0,
                position,
                rotation,
                friction: 0.5,
                groups: [u32::MAX; 2],
                body: Some(id),
                speed,
            });
        }
    }

    fn shapes(&self, collider: u64) -> Result<Vec<Shape<3>>, Error> {
        let is_ball = self.solids[collider as usize].is_ball;
        Ok(vec![
            if is_ball {
                Collider::sphere([0.0; 3], SIZE)?
            } else {
                Collider::cuboid([0.0; 3], [SIZE; 3])?
            }
            .into(),
        ])
    }

    fn body(&self, body: u64) -> Option<EngineBody<3>> {
        self.solids.get(body as usize).map(|it| it.body)
    }

    fn push(&mut self, body: u64, push: Push<3>) {
        let Solid { body, force, .. } = &mut self.solids[body as usize];
        *force = [push.force, push.torque];
        for axis in 0..3 {
            body.velocity[axis] += push.impulse[axis] / body.mass;
            body.angular_velocity[axis] += push.angular_impulse[axis] / body.inertia[axis];
        }
    }
}
