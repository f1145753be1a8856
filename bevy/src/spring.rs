//! Springs on a transform's translation, rotation and scale.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use huygens::spring::Rotation;
use huygens::{Spring, Tuning};

use crate::frame::{Frame, Moving};
use crate::rest::Mover;
use crate::world::Places;

/// Where a spring pulls.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Target<T> {
    /// The entity to follow, if any. If it is despawned, the spring finishes its last move.
    pub entity: Option<Entity>,
    /// The value itself, in the parent's frame. When following, it is relative to the entity: a
    /// translation is added, and a rotation or a scale is applied.
    pub value: Option<T>,
}

impl<T> Target<T> {
    /// Towards another entity's translation, rotation or scale, wherever it is in the hierarchy.
    pub fn follow(entity: Entity) -> Self {
        Self { entity: Some(entity), value: None }
    }

    /// The same, but offset from the entity.
    #[must_use]
    pub fn with_offset(self, offset: T) -> Self {
        Self { value: Some(offset), ..self }
    }
}

impl<T> From<T> for Target<T> {
    fn from(value: T) -> Self {
        Self { entity: None, value: Some(value) }
    }
}

macro_rules! spring {
    ($(#[$doc:meta])* $name:ident, $mover:ident, $field:ident: $part:ident as $value:ty = $wrap:expr, $offset:tt) => {
        $(#[$doc])*
        ///
        /// It starts from the entity's transform. If the game sets that, it carries on from there.
        #[derive(Component, Clone, Debug, Reflect)]
        #[reflect(Component)]
        #[require(Transform)]
        pub struct $name {
            /// Where it pulls. Change it at any moment.
            #[entities]
            pub target: Target<$part>,
            /// The natural frequency, in hertz.
            pub frequency: f32,
            /// 1 is critical damping, and less rings.
            pub damping_ratio: f32,
            /// The remaining motion below which it snaps to rest.
            pub rest_tolerance: f32,
            #[reflect(ignore)]
            state: State<$value, $part>,
        }

        impl $name {
            /// A spring towards a value or a [`Target`]. The tuning needs some stiffness.
            pub fn new(tuning: Tuning, target: impl Into<Target<$part>>) -> Self {
                Self {
                    target: target.into(),
                    frequency: tuning.frequency() as f32,
                    damping_ratio: tuning.damping_ratio() as f32,
                    rest_tolerance: 1e-4,
                    state: State::default(),
                }
            }

            /// How fast it moves.
            pub fn velocity(&self) -> Vec3 {
                self.state.kick + self.state.spring.map_or(Vec3::ZERO, |it| it.velocity().into())
            }

            /// Adds to its velocity: a kick, a hit, recoil.
            pub fn add_velocity(&mut self, velocity: Vec3) {
                self.state.kick += if velocity.is_finite() { velocity } else { Vec3::ZERO };
            }

            /// Whether it was still after the last frame.
            pub fn is_at_rest(&self) -> bool {
                self.state.spring.is_some() && !self.state.is_moving
            }

            /// Moves its part of `transform` on by `dt`, and returns whether it is at rest.
            /// `followed` is the followed entity's transform in the same frame, while there is one.
            fn advance(&mut self, transform: &mut Transform, followed: Option<Transform>, dt: f32) -> bool {
                let State { spring, kick, last_target, was_changed, last_place, is_moving } = &mut self.state;
                let place = transform.$field;
                let spring = spring.get_or_insert_with(|| Spring::new(Tuning::default(), $wrap(place.to_array())));
                if *last_place != place {
                    spring.set_position(place);
                }
                // A field that an inspector has made invalid leaves the last good value in force.
                if let Ok(tuning) = Tuning::from_frequency(self.frequency.into(), self.damping_ratio.into()) {
                    spring.set_tuning(tuning);
                }
                _ = spring.set_rest_tolerance(self.rest_tolerance);
                if *kick != Vec3::ZERO {
                    spring.add_velocity(std::mem::take(kick));
                }

                let aim = match (self.target.entity, followed, self.target.value) {
                    (None, _, value) => value,
                    (_, followed, None) => followed.map(|it| it.$field),
                    (_, followed, Some(offset)) => followed.map(|it| it.$field $offset offset),
                };
                // A new target is a jump. The same entity has moved steadily since the last frame,
                // and so has a value that is being changed frame after frame.
                let last = last_target.replace(self.target);
                let is_animated = std::mem::replace(was_changed, last != Some(self.target));
                let is_new = last.is_none_or(|last| {
                    last.entity != self.target.entity || last.value != self.target.value && !is_animated
                });
                if let Some(aim) = aim.filter(|_| is_new) {
                    spring.set_target(aim);
                }
                *is_moving |= !spring.is_at_rest();
                if !aim.is_some_and(|aim| !is_new && spring.follow(aim, dt).is_ok()) {
                    spring.step(dt);
                }
                transform.$field = $part::from_array(spring.position());
                *last_place = transform.$field;
                spring.is_at_rest()
            }
        }

        impl Moving for $name {
            fn leaders(&self, _: &Places) -> [Option<Entity>; 2] {
                [self.target.entity, None]
            }

            fn step(&mut self, entity: Entity, Frame { time, places, announcer, .. }: &mut Frame) {
                let followed = self.target.entity.and_then(|it| places.of(it));
                let followed = followed.map(|it| places.local(entity, it));
                places.change(entity, |transform| {
                    let is_at_rest = self.advance(transform, followed, time.delta_secs());
                    announcer.update(entity, Mover::$mover, &mut self.state.is_moving, is_at_rest);
                });
            }
        }
    };
}

spring! {
    /// Springs an entity's translation.
    TranslationSpring, Translation, translation: Vec3 as [f32; 3] = std::convert::identity, +
}

spring! {
    /// Springs an entity's rotation, by the short way. Its velocity is an angular velocity.
    RotationSpring, Rotation, rotation: Quat as Rotation<f32> = Rotation, *
}

spring! {
    /// Springs an entity's scale.
    ScaleSpring, Scale, scale: Vec3 as [f32; 3] = std::convert::identity, *
}

impl<T> bevy_ecs::entity::MapEntities for Target<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.entity.map_entities(mapper);
    }
}

#[derive(Clone, Debug)]
struct State<V: huygens::spring::Value, T> {
    /// Made on the first frame, when the transform is known.
    spring: Option<Spring<V>>,
    kick: Vec3,
    last_target: Option<Target<T>>,
    /// Whether the target was changed for the last frame.
    was_changed: bool,
    /// What was last written to the transform, by which a change from outside is noticed.
    last_place: T,
    is_moving: bool,
}

impl<V: huygens::spring::Value, T: Default> Default for State<V, T> {
    fn default() -> Self {
        Self {
            spring: None,
            kick: Vec3::ZERO,
            last_target: None,
            was_changed: false,
            last_place: T::default(),
            is_moving: false,
        }
    }
}
