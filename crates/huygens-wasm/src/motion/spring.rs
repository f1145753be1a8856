//! Springs. Every value crosses as four numbers.

use huygens::internal::{Any, Kind};
use huygens::{Error, Spring, Tuning};
use wasm_bindgen::prelude::*;

use super::tuning::physical;
use crate::exchange::{Report, Slot, methods, slot};

slot!(SPRING: Spring<Any>, spring_slot);

/// Which of a spring's values a call is about.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Quantity {
    Position,
    Velocity,
    Target,
    TargetVelocity,
    Force,
    Acceleration,
    RestPosition,
}

/// What a call does with a value.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Change {
    Set,
    Add,
    /// Sets the position, and stops there.
    Stop,
    /// The same with the target too; and moves both.
    Jump,
    Teleport,
}

/// The kinds are a number, an angle, a vector and a rotation.
#[wasm_bindgen]
#[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
pub fn spring_new(
    kind: usize,
    mass: f64,
    damping: f64,
    stiffness: f64,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> bool {
    let kind = [Kind::Vector, Kind::Angle, Kind::Vector, Kind::Rotation][kind % 4];
    let make = |tuning| -> Result<(), Error> {
        let spring = Spring::new(tuning, Any(kind, [x, y, z, w]));
        SPRING.set(Some(spring));
        // `new` forgives a bad position, but JavaScript is to be told.
        { spring }.set_position([x, y, z, w]).result()
    };
    Tuning::physical(mass, damping, stiffness).and_then(make).report()
}

methods! { SPRING, |it|
    // A number's position is wanted next, and a second call would cost as much as the step.
    spring_step(dt: f64) => it.step(dt).result().map(|()| [it.position()[0]]);
    spring_follow(x: f64, y: f64, z: f64, w: f64, dt: f64) => it.follow([x, y, z, w], dt);
    spring_read(quantity: Quantity) => match quantity {
        Quantity::Position => it.position(),
        Quantity::Velocity => it.velocity(),
        Quantity::Target => it.target(),
        Quantity::TargetVelocity => it.target_velocity(),
        Quantity::Force => it.force(),
        Quantity::Acceleration => it.acceleration(),
        Quantity::RestPosition => it.rest_position().unwrap_or([f64::NAN; 4]),
    };
    spring_change(how: Change, quantity: Quantity, x: f64, y: f64, z: f64, w: f64) => {
        let value = [x, y, z, w];
        match (how, quantity) {
            (Change::Stop, _) => it.stop_at(value),
            (Change::Jump, _) => it.jump_to(value),
            (Change::Teleport, _) => it.teleport(value),
            (Change::Add, Quantity::Position) => it.add_position(value),
            (Change::Add, _) => it.add_velocity(value),
            (_, Quantity::Position) => it.set_position(value),
            (_, Quantity::Target) => it.set_target(value),
            (_, Quantity::TargetVelocity) => it.set_target_velocity(value),
            (_, Quantity::Force) => it.set_force(value),
            _ => it.set_velocity(value),
        }
    };
    spring_status() =>
        [it.elapsed(), it.energy(), it.is_at_rest().into(), it.is_paused().into(), it.rest_tolerance()];
    spring_forecast(tolerance: f64) => [it.settle_time(tolerance).unwrap_or(f64::INFINITY), it.overshoot()];
    spring_tuning() => physical(it.tuning());
    spring_set_tuning(mass: f64, damping: f64, stiffness: f64) =>
        Tuning::physical(mass, damping, stiffness).map(|tuning| it.set_tuning(tuning));
    spring_set_frequency(frequency: f64) => it.set_frequency(frequency);
    spring_snap_to_critical_damping() => it.snap_to_critical_damping();
    spring_set_rest_tolerance(tolerance: f64) => it.set_rest_tolerance(tolerance);
    spring_set_paused(is_paused: bool) => if is_paused { it.pause() } else { it.resume() };
    spring_set_top_speed(speed: f64) => it.set_top_speed((speed != f64::INFINITY).then_some(speed));
    spring_mark_start() => it.mark_start();
    spring_reset() => it.reset();
    spring_set_limits(a: f64, b: f64, c: f64, d: f64, x: f64, y: f64, z: f64, w: f64, restitution: f64) =>
        it.set_limits([a, b, c, d], [x, y, z, w], restitution);
    spring_clear_limits() => it.clear_limits();
}
