//! Springs. Every value crosses as four numbers, of which a kind of spring uses the first few.

use huygens::spring::{Angle, Rotation};
use huygens::{Error, Spring, Tuning};
use wasm_bindgen::prelude::*;

use super::tuning::describe;
use crate::exchange::{Report, methods, slot};

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "a box would not be plain data")]
enum Any {
    Angle(Spring<Angle<f64>>),
    /// A number too. Unused axes stay at zero, and change no bit of the others.
    Vector(Spring<[f64; 4]>),
    Rotation(Spring<Rotation<f64>>),
}

slot!(SPRING: Any, spring_slot);

/// Evaluates `$body` for whichever kind of spring it is. There, `$position` and `$velocity` cut
/// four numbers down to that kind's types.
macro_rules! each {
    ($any:expr, |$spring:ident| $body:expr) => {
        each!($any, |$spring, _position, _velocity| $body)
    };
    ($any:expr, |$spring:ident, $position:ident, $velocity:ident| $body:expr) => {
        match $any {
            Any::Angle($spring) => each!(@with $position = one, $velocity = one, $body),
            Any::Vector($spring) => each!(@with $position = four, $velocity = four, $body),
            Any::Rotation($spring) => each!(@with $position = four, $velocity = three, $body),
        }
    };
    (@with $position:ident = $p:ident, $velocity:ident = $v:ident, $body:expr) => {{
        let ($position, $velocity) = ($p, $v);
        $body
    }};
}

fn one([x, ..]: [f64; 4]) -> f64 {
    x
}

fn three([x, y, z, _]: [f64; 4]) -> [f64; 3] {
    [x, y, z]
}

fn four(parts: [f64; 4]) -> [f64; 4] {
    parts
}

/// A value as four numbers.
trait Padded {
    fn padded(self) -> [f64; 4];
}

impl Padded for f64 {
    fn padded(self) -> [f64; 4] {
        [self].padded()
    }
}

impl<const N: usize> Padded for [f64; N] {
    fn padded(self) -> [f64; 4] {
        std::array::from_fn(|axis| self.get(axis).copied().unwrap_or(0.0))
    }
}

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
    /// Sets it, and has `reset` restore it.
    Start,
}

/// The kinds are a number, an angle, a vector and a rotation.
#[wasm_bindgen]
#[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
pub fn spring_new(
    kind: u8,
    mass: f64,
    damping: f64,
    stiffness: f64,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> bool {
    let make = |tuning| -> Result<(), Error> {
        let any = match kind {
            1 => Any::Angle(Spring::new(tuning, Angle(x))),
            0 | 2 => Any::Vector(Spring::new(tuning, [x, y, z, w])),
            _ => Any::Rotation(Spring::new(tuning, Rotation([x, y, z, w]))),
        };
        // `new` forgives a bad position, but JavaScript is to be told.
        let mut trial = any;
        change(&mut trial, Change::Set, Quantity::Position, [x, y, z, w])?;
        SPRING.set(Some(any));
        Ok(())
    };
    Tuning::physical(mass, damping, stiffness).and_then(make).report()
}

fn change(any: &mut Any, change: Change, quantity: Quantity, value: [f64; 4]) -> Result<(), Error> {
    each!(any, |spring, position, velocity| match (change, quantity) {
        (Change::Start, Quantity::Target) =>
            spring.with_target(position(value)).map(|it| *spring = it),
        (Change::Start, Quantity::Force) =>
            spring.with_force(velocity(value)).map(|it| *spring = it),
        (Change::Start, _) => spring.with_velocity(velocity(value)).map(|it| *spring = it),
        (Change::Stop, _) => spring.stop_at(position(value)).result(),
        (Change::Add, Quantity::Position) => spring.add_position(velocity(value)).result(),
        (Change::Add, _) => spring.add_velocity(velocity(value)).result(),
        (_, Quantity::Position) => spring.set_position(position(value)).result(),
        (_, Quantity::Target) => spring.set_target(position(value)).result(),
        (_, Quantity::TargetVelocity) => spring.set_target_velocity(velocity(value)).result(),
        (_, Quantity::Force) => spring.set_force(velocity(value)).result(),
        _ => spring.set_velocity(velocity(value)).result(),
    })
}

fn read(any: &Any, quantity: Quantity) -> [f64; 4] {
    each!(any, |spring| match quantity {
        Quantity::Position => spring.position().padded(),
        Quantity::Velocity => spring.velocity().padded(),
        Quantity::Target => spring.target().padded(),
        Quantity::TargetVelocity => spring.target_velocity().padded(),
        Quantity::Force => spring.force().padded(),
        Quantity::Acceleration => spring.acceleration().padded(),
        Quantity::RestPosition => spring.rest_position().map_or([f64::NAN; 4], Padded::padded),
    })
}

methods! { SPRING, |any|
    spring_step(dt: f64) => each!(any, |spring| spring.step(dt));
    spring_follow(x: f64, y: f64, z: f64, w: f64, dt: f64) =>
        each!(any, |spring, position, _velocity| spring.follow(position([x, y, z, w]), dt));
    spring_read(quantity: Quantity) => read(any, quantity);
    spring_change(how: Change, quantity: Quantity, x: f64, y: f64, z: f64, w: f64) =>
        change(any, how, quantity, [x, y, z, w]);
    spring_status() => each!(any, |spring| {
        let [at_rest, paused] = [spring.is_at_rest(), spring.is_paused()].map(f64::from);
        [spring.elapsed(), spring.energy(), at_rest, paused, spring.rest_tolerance()]
    });
    spring_forecast(tolerance: f64) =>
        each!(any, |spring| [spring.settle_time(tolerance).unwrap_or(f64::INFINITY), spring.overshoot()]);
    spring_tuning() => describe(each!(any, |spring| spring.tuning()));
    spring_set_tuning(mass: f64, damping: f64, stiffness: f64) =>
        Tuning::physical(mass, damping, stiffness).map(|tuning| each!(any, |spring| spring.set_tuning(tuning)));
    spring_set_frequency(frequency: f64) => each!(any, |spring| spring.set_frequency(frequency));
    spring_snap_to_critical_damping() => each!(any, |spring| spring.snap_to_critical_damping());
    spring_set_rest_tolerance(tolerance: f64) => each!(any, |spring| spring.set_rest_tolerance(tolerance));
    spring_set_paused(is_paused: bool) =>
        each!(any, |spring| if is_paused { spring.pause() } else { spring.resume() });
    spring_reset() => each!(any, |spring| spring.reset());
    spring_set_limits(a: f64, b: f64, c: f64, d: f64, x: f64, y: f64, z: f64, w: f64, restitution: f64) =>
        match any {
            Any::Vector(spring) => spring.set_limits([a, b, c, d], [x, y, z, w], restitution),
            _ => Ok(()),
        };
    spring_clear_limits() => match any {
        Any::Vector(spring) => spring.clear_limits(),
        _ => (),
    };
}
