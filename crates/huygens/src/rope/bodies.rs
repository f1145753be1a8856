//! A physics engine's rigid bodies, on a rope or a rig.

use super::network::{Body, Joint, Network};
use crate::error::{Error, require};
use crate::math::vector::Vector;

/// The most bodies that a [`Rope`](super::Rope) or a [`Rig`](super::Rig) can hold.
pub const MAX_BODIES: usize = 64;

/// The moment of inertia, for each kilogram, of a body that cannot turn.
const LOCKED: f64 = 1e8;

impl<const N: usize> Network<N> {
    pub(super) fn body(&mut self, body: usize) -> Result<&mut Body<N>, Error> {
        let found = self.rigging.bodies.get_mut(body).and_then(Option::as_mut);
        found.ok_or(Error::invalid("body", "must be a number from add_body"))
    }

    pub(super) fn add_body(&mut self, mass: f64, inertia: Vector<3>) -> Result<usize, Error> {
        require(inertia.0.iter().all(|&it| it >= 0.0), "inertia", "must not be negative")?;
        let moments =
            inertia.0.map(|it| if it > 0.0 { it.max(1e-12 * mass) } else { LOCKED * mass });
        let bodies = &mut self.rigging.bodies;
        let body = bodies.iter().position(Option::is_none).unwrap_or(bodies.len());
        require(body < MAX_BODIES, "bodies", "must number at most 64")?;
        bodies.resize(bodies.len().max(body + 1), None);
        bodies[body] = Some(Body::new(mass, Vector(moments)));
        self.refit_bodies().inspect_err(|_| _ = self.remove_body(body)).map(|()| body)
    }

    pub(super) fn remove_body(&mut self, body: usize) -> Result<(), Error> {
        self.body(body)?;
        self.rigging.bodies[body] = None;
        while self.rigging.bodies.pop_if(|body| body.is_none()).is_some() {}
        self.rigging.joints.retain(|joint| joint.body != body);
        self.refit_bodies()
    }

    pub(super) fn attach(
        &mut self,
        point: usize,
        body: usize,
        offset: Vector<N>,
    ) -> Result<(), Error> {
        let position = self.point(point)?.position;
        self.body(body)?;
        let joint = Joint::new(point, body, offset);
        if self
            .rigging
            .joints
            .iter()
            .any(|it| (it.point, it.body, it.offset) == (point, body, offset))
        {
            return Ok(());
        }
        self.rigging.joints.push(joint);
        let fitted = self.refit_bodies();
        self.rigging.joints.pop();
        fitted?;
        self.release(point);
        self.rigging.joints.push(joint);
        let body = self.body(body)?;
        if !core::mem::replace(&mut body.is_placed, true) {
            body.motion.pose.position = position - offset;
        }
        Ok(())
    }

    fn refit_bodies(&mut self) -> Result<(), Error> {
        self.wake();
        require(self.fit_solver(), "body", "would make the rig too tangled to solve in a frame")
    }
}

/// The type must have `network`, `network_mut` and `weigh`.
macro_rules! bodies {
    ($type:ident) => {
        const _: () = {
            use $crate::Real;
            use $crate::error::{Error, Outcome};
            use $crate::rope::bounds::{size, vector};
            use $crate::rope::level::{Impulse, Rotation, pose::Pose};
            use $crate::rope::network::Motion;

            /// An engine's bodies. Each frame: [`move_body`](Self::move_body), step, give the body its
            /// [`impulse_on`](Self::impulse_on), and then step the engine by the same time. Gravity must be
            /// the engine's. While it has a body it never sleeps, and fits its ticks to each frame.
            impl<const N: usize, T: Real> $type<N, T> {
                /// Adds a rigid body, and returns its number. They count from 0. `inertia` is the
                /// moments about its own axes through its centre of mass, with 0 for an axis that it
                /// cannot turn about. In two dimensions only z counts.
                pub fn add_body(
                    &mut self,
                    mass: T,
                    inertia: impl Into<[T; 3]>,
                ) -> Result<usize, Error> {
                    let body = self
                        .network_mut()
                        .add_body(size("mass", mass)?, vector("inertia", inertia)?)?;
                    self.weigh();
                    Ok(body)
                }

                /// Says how the axes of a body's `inertia` are turned from its own. An engine gives this with
                /// the moments, for any shape but the simplest.
                pub fn set_inertia_frame(
                    &mut self,
                    body: usize,
                    rotation: impl Rotation<N>,
                ) -> Result<(), Error> {
                    self.network_mut().body(body)?.inertia_frame = rotation.quaternion()?;
                    Ok(())
                }

                /// Ties a point to a body in place of any pin, at `offset` from its centre of mass, in
                /// its own axes. [`release`](Self::release) unties it.
                pub fn attach(
                    &mut self,
                    point: usize,
                    body: usize,
                    offset: impl Into<[T; N]>,
                ) -> Result<(), Error> {
                    self.network_mut().attach(point, body, vector("offset", offset)?)
                }

                /// Says where the engine now has a body's centre of mass, and how it is turned and
                /// moving. In two dimensions the angular velocity is along z.
                pub fn move_body(
                    &mut self,
                    body: usize,
                    position: impl Into<[T; N]>,
                    rotation: impl Rotation<N>,
                    velocity: impl Into<[T; N]>,
                    angular_velocity: impl Into<[T; 3]>,
                ) -> Outcome {
                    Outcome::of(|| {
                        let pose = Pose {
                            position: vector("position", position)?,
                            rotation: rotation.quaternion()?,
                        };
                        let (velocity, spin) = (
                            vector("velocity", velocity)?,
                            vector("angular_velocity", angular_velocity)?,
                        );
                        self.network_mut().body(body)?.report(Motion { pose, velocity, spin });
                        Ok(())
                    })
                }

                /// What to give a body for the last step, at its centre of mass, if there is such a body.
                pub fn impulse_on(&self, body: usize) -> Option<Impulse<N, T>> {
                    let due = self.network().rigging.bodies.get(body)?.as_ref()?.engine.due;
                    Some(Impulse::new(due.linear, due.angular))
                }

                /// Removes a body, and frees its points. The others keep their numbers, and the next new
                /// one takes this number.
                pub fn remove_body(&mut self, body: usize) -> Result<(), Error> {
                    self.network_mut().remove_body(body)?;
                    self.weigh();
                    Ok(())
                }
            }
        };
    };
}

pub(super) use bodies;
