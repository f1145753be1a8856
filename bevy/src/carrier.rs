//! Telling a carrier's travel, which a hanging thing feels, from its jumps, which it must not.

use bevy_math::Vec3;

/// What is known of the point that something hangs from.
#[derive(Clone, Debug, Default)]
pub struct Carrier {
    place: Option<Vec3>,
    velocity: Option<Vec3>,
    pub is_teleported: bool,
}

/// What a hanging thing must be given, as well as its carrier's new place.
pub struct Lift {
    pub jump: Vec3,
    /// Given once: what is spawned on a moving carrier is already moving with it.
    pub first_velocity: Option<Vec3>,
}

impl Carrier {
    pub fn follow(&mut self, place: Vec3, dt: f32) -> Lift {
        let mut lift = Lift { jump: Vec3::ZERO, first_velocity: None };
        let is_teleported = std::mem::take(&mut self.is_teleported);
        let last = if place.is_finite() { self.place.replace(place) } else { None };
        let Some(last) = last else { return lift };
        if is_teleported || dt == 0.0 {
            // It has also travelled on as it was.
            lift.jump = place - last - self.velocity.unwrap_or_default() * dt;
        } else if self.velocity.replace((place - last) / dt).is_none() {
            lift.first_velocity = self.velocity;
        }
        lift
    }
}
