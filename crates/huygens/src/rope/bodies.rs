//! A physics engine's rigid bodies, on a rope or a rig.

use super::body::{self, Body};
use super::network::{Network, Tie};
use crate::error::{Error, require};
use crate::math::vector::Vector;

/// The most bodies that a [`Rope`](super::Rope) or a [`Rig`](super::Rig) can have to itself.
pub const MAX_BODIES: usize = 64;

impl<const N: usize> Network<N> {
    fn find_body(&self, body: usize) -> Result<usize, Error> {
        body::find(&self.bodies, body as u64)
            .ok_or(Error::invalid("body", "must be a number from add_body"))
    }

    pub(super) fn body(&mut self, body: usize) -> Result<&mut Body<N>, Error> {
        self.find_body(body).map(|index| &mut self.bodies[index])
    }

    pub(super) fn add_body(&mut self, mass: f64, inertia: Vector<3>) -> Result<usize, Error> {
        require(inertia.0.iter().all(|&it| it >= 0.0), "inertia", "must not be negative")?;
        require(self.bodies.len() < MAX_BODIES, "bodies", "must number at most 64")?;
        let number =
            (0..).zip(&self.bodies).take_while(|(number, body)| body.id == *number).count();
        self.bodies.insert(number, Body::new(number as u64));
        self.bodies[number].weigh(mass, inertia);
        Ok(number)
    }

    pub(super) fn remove_body(&mut self, body: usize) -> Result<(), Error> {
        let id = self.bodies.remove(self.find_body(body)?).id;
        self.ties.retain(|tie| tie.body != id);
        self.wake();
        Ok(())
    }

    pub(super) fn attach(
        &mut self,
        point: usize,
        body: usize,
        offset: Vector<N>,
    ) -> Result<(), Error> {
        let position = self.point(point)?.position;
        let own = self.body(body)?;
        if !core::mem::replace(&mut own.is_placed, true) {
            own.pose.position = position - offset;
        }
        self.tie(point, body as u64, offset)
    }

    pub(super) fn tie(&mut self, point: usize, body: u64, offset: Vector<N>) -> Result<(), Error> {
        self.point(point)?;
        if self.ties.iter().all(|it| (it.point, it.body, it.offset) != (point, body, offset)) {
            self.release(point);
            self.ties.push(Tie { point, body, offset, force: Vector::ZERO });
            self.wake();
        }
        Ok(())
    }
}

/// The type must have `network` and `network_mut`.
macro_rules! bodies {
    ($type:ident) => {
        const _: () = {
            use $crate::Real;
            use $crate::error::{Error, Outcome};
            use $crate::rope::body::{Screw, find};
            use $crate::rope::bounds::{size, vector};
            use $crate::rope::level::{Impulse, Rotation, pose::Pose};

            /// A world's bodies.
            impl<const N: usize, T: Real> $type<N, T> {
                /// Ties a point to a body of its [`World`](crate::rope::World)'s engine, in place of any
                /// pin, at `offset` in the body's own frame. [`release`](Self::release) unties it, and
                /// so does the body's removal.
                pub fn tie(
                    &mut self,
                    point: usize,
                    body: impl Into<u64>,
                    offset: impl Into<[T; N]>,
                ) -> Result<(), Error> {
                    self.network_mut().tie(point, body.into(), vector("offset", offset)?)
                }
            }

            /// An engine's bodies, for one that is stepped alone. Each frame: [`move_body`](Self::move_body), step, give the body its
            /// [`impulse_on`](Self::impulse_on), and then step the engine by the same time. Gravity must be
            /// the engine's. While it has a body it fits its ticks to each frame. A [`World`](crate::rope::World) does
            /// all of this for you.
            impl<const N: usize, T: Real> $type<N, T> {
                /// Adds a rigid body, and returns its number. They count from 0. `inertia` is the
                /// moments about its own axes through its centre of mass, with 0 for an axis that it
                /// cannot turn about. In two dimensions only z counts.
                pub fn add_body(
                    &mut self,
                    mass: T,
                    inertia: impl Into<[T; 3]>,
                ) -> Result<usize, Error> {
                    self.network_mut().add_body(size("mass", mass)?, vector("inertia", inertia)?)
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

                /// Says how many steps of symplectic Euler a body's engine takes in a frame. It starts at 4,
                /// as rapier does. Most others take 1.
                pub fn set_substeps(&mut self, body: usize, substeps: u32) -> Result<(), Error> {
                    self.network_mut().body(body).map(|body| body.twin.set_substeps(substeps))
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
                        let (linear, angular) = (
                            vector("velocity", velocity)?,
                            vector("angular_velocity", angular_velocity)?,
                        );
                        self.network_mut().body(body)?.report(pose, Screw { linear, angular });
                        Ok(())
                    })
                }

                /// What to give a body for the last step, at its centre of mass, if there is such a body.
                pub fn impulse_on(&self, body: usize) -> Option<Impulse<N, T>> {
                    let bodies = &self.network().bodies;
                    let due = bodies[find(bodies, body as u64)?].twin.impulse;
                    Some(Impulse::new(due.linear, due.angular))
                }

                /// Removes a body, and frees its points. The others keep their numbers, and the next new
                /// one takes this number.
                pub fn remove_body(&mut self, body: usize) -> Result<(), Error> {
                    self.network_mut().remove_body(body)
                }
            }
        };
    };
}

pub(super) use bodies;
