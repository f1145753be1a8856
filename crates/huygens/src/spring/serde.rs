//! Saving and loading. What is loaded is checked as a caller's arguments are.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::limits::Limits;
use super::object::{Offset, Point, Spring, Start, point};
use super::space::Axes;
use super::value::{Plain, Value};
use super::{Tuning, change::in_range};
use crate::error::{Error, non_negative, positive};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tuning")]
struct SavedTuning {
    mass: f64,
    damping: f64,
    stiffness: f64,
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedTuning { mass: self.mass(), damping: self.damping(), stiffness: self.stiffness() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedTuning { mass, damping, stiffness } = Deserialize::deserialize(deserializer)?;
        Self::physical(mass, damping, stiffness).map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Spring")]
struct Saved<P, V> {
    now: SavedState<P, V>,
    start: SavedState<P, V>,
    target_velocity: V,
    /// Infinite limits are saved as the largest floats, since JSON has no infinity.
    limits: Option<(V, V, f64)>,
    rest_tolerance: f64,
    elapsed: f64,
    paused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    top_speed: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct SavedState<P, V> {
    tuning: Tuning,
    position: P,
    velocity: V,
    target: P,
    force: V,
}

fn save<V: Value>(state: Start<V>) -> SavedState<V::Position, V::Velocity> {
    let [position, target] = [state.position, state.target].map(Plain::<Point<V>>::narrow);
    let [velocity, force] = [state.velocity, state.force].map(Plain::<Offset<V>>::narrow);
    SavedState { tuning: state.tuning, position, velocity, target, force }
}

fn load<V: Value>(saved: SavedState<V::Position, V::Velocity>) -> Result<Start<V>, Error> {
    Ok(Start {
        tuning: saved.tuning,
        position: point::<V>(Default::default(), "position", saved.position)?,
        velocity: in_range(saved.velocity.widen())?,
        target: point::<V>(Default::default(), "target", saved.target)?,
        force: in_range(saved.force.widen())?,
    })
}

impl<V: Value<Position: Serialize, Velocity: Serialize>> Serialize for Spring<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let finite = |mut bound: Offset<V>| {
            bound.parts_mut().iter_mut().for_each(|part| *part = part.clamp(f64::MIN, f64::MAX));
            V::Velocity::narrow(bound)
        };
        let (position, target) = (self.motion.position, self.motion.target);
        let (tuning, velocity, force) = (self.tuning, self.wide_velocity(), self.force);
        Saved {
            now: save::<V>(Start { tuning, position, velocity, target, force }),
            start: save(self.start),
            target_velocity: self.target_velocity(),
            limits: self.limits.map(|of| (finite(of.min), finite(of.max), of.restitution)),
            rest_tolerance: self.rest_tolerance,
            elapsed: self.elapsed,
            paused: self.is_paused,
            top_speed: Some(self.top_speed).filter(|it| it.is_finite()),
        }
        .serialize(serializer)
    }
}

impl<'de, V> Deserialize<'de> for Spring<V>
where
    V: Value<Position: Deserialize<'de>, Velocity: Deserialize<'de>>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::restore(Saved::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<V: Value> Spring<V> {
    fn restore(saved: Saved<V::Position, V::Velocity>) -> Result<Self, Error> {
        let now = load::<V>(saved.now)?;
        let limits = saved.limits.map(|(min, max, of)| Limits::new(min.widen(), max.widen(), of));
        let is_rotation = now.position.parts().len() != now.velocity.parts().len();
        let mut spring = Self {
            force: now.force,
            target_velocity: in_range(saved.target_velocity.widen())?,
            limits: limits.transpose()?.filter(|_| !is_rotation),
            rest_tolerance: non_negative("rest_tolerance", saved.rest_tolerance)?,
            elapsed: non_negative("elapsed", saved.elapsed)?,
            is_paused: saved.paused,
            top_speed: saved.top_speed.map_or(Ok(f64::INFINITY), |it| positive("top_speed", it))?,
            start: load(saved.start)?,
            ..Self::at_rest(Default::default(), now.tuning, now.target)
        };
        spring.set_tuning(now.tuning);
        spring.place(now.position, now.velocity);
        Ok(spring)
    }
}
