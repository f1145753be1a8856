//! Pendulums.

use huygens::integrate::Method;
use huygens::{CycloidalPendulum, DoublePendulum, ElasticPendulum, Error, Pendulum};
use wasm_bindgen::prelude::*;

use crate::exchange::{Report, Slot, methods, slot};

slot!(SINGLE: Pendulum, single_slot);
slot!(CYCLOIDAL: CycloidalPendulum, cycloidal_slot);
slot!(ELASTIC: ElasticPendulum, elastic_slot);
slot!(DOUBLE: DoublePendulum, double_slot);

/// The methods are in the order of `methods` in planar.ts. `fineness` is a tolerance or a step.
fn method(index: usize, fineness: f64) -> Result<Method, Error> {
    let methods =
        [Method::adaptive, Method::rk4, Method::verlet, Method::semi_implicit_euler, Method::euler];
    methods[index % methods.len()](fineness)
}

#[wasm_bindgen]
pub fn single_new(length: f64, angle: f64) -> bool {
    Pendulum::new(length, angle).map(|it| SINGLE.set(Some(it))).report()
}

methods! { SINGLE, |it|
    single_step(dt: f64) => it.step(dt);
    single_reset(angle: f64) => it.reset(angle);
    single_apply_impulse(impulse: f64) => it.apply_impulse(impulse);
    single_set_state(angle: f64, angular_velocity: f64) => it.set_state(angle, angular_velocity);
    single_state() => [it.angle(), it.angular_velocity(), it.elapsed()];
    single_bob() => it.bob_position();
    single_derived() => [it.energy(), it.tension(), it.small_angle(), it.envelope()];
    single_periods(amplitude: f64) =>
        [it.small_angle_period(), it.series_period(amplitude), it.exact_period(amplitude)];
    single_set_length(value: f64) => it.set_length(value);
    single_set_gravity(value: f64) => it.set_gravity(value);
    single_set_mass(value: f64) => it.set_mass(value);
    single_set_damping(value: f64) => it.set_damping(value);
    single_set_quadratic_damping(value: f64) => it.set_quadratic_damping(value);
    single_set_dry_friction(value: f64) => it.set_dry_friction(value);
    single_set_drive(amplitude: f64, frequency: f64) => it.set_drive(amplitude, frequency);
    single_set_method(index: usize, fineness: f64) => method(index, fineness).map(|how| it.set_method(how));
}

#[wasm_bindgen]
pub fn cycloidal_new(length: f64, angle: f64) -> bool {
    CycloidalPendulum::new(length, angle).map(|it| CYCLOIDAL.set(Some(it))).report()
}

methods! { CYCLOIDAL, |it|
    cycloidal_step(dt: f64) => it.step(dt);
    cycloidal_reset(angle: f64) => it.reset(angle);
    cycloidal_apply_impulse(impulse: f64) => it.apply_impulse(impulse);
    cycloidal_state() => [it.angle(), it.elapsed(), it.energy(), it.tension(), it.period()];
    cycloidal_bob() => it.bob_position();
    cycloidal_contact() => it.contact_position();
    cycloidal_set_gravity(value: f64) => it.set_gravity(value);
    cycloidal_set_mass(value: f64) => it.set_mass(value);
}

#[wasm_bindgen]
pub fn elastic_new(mass: f64, rest_length: f64, stiffness: f64) -> bool {
    ElasticPendulum::new(mass, rest_length, stiffness).map(|it| ELASTIC.set(Some(it))).report()
}

methods! { ELASTIC, |it|
    elastic_step(dt: f64) => it.step(dt);
    elastic_reset(angle: f64, extension: f64) => it.reset(angle, extension);
    elastic_set_state(angle: f64, extension: f64, spin: f64, rate: f64) => it.set_state(angle, extension, spin, rate);
    elastic_apply_impulse(x: f64, y: f64) => it.apply_impulse([x, y]);
    elastic_state() => {
        let (spin, rate) = (it.angular_velocity(), it.extension_rate());
        [it.angle(), it.extension(), spin, rate, it.elapsed(), it.energy(), it.tension()]
    };
    elastic_bob() => it.bob_position();
    elastic_set_gravity(value: f64) => it.set_gravity(value);
    elastic_set_method(index: usize, fineness: f64) => method(index, fineness).map(|how| it.set_method(how));
}

#[wasm_bindgen]
pub fn double_new(mass1: f64, mass2: f64, length1: f64, length2: f64) -> bool {
    DoublePendulum::new([mass1, mass2], [length1, length2]).map(|it| DOUBLE.set(Some(it))).report()
}

methods! { DOUBLE, |it|
    double_step(dt: f64) => it.step(dt);
    double_reset(angle1: f64, angle2: f64) => it.reset([angle1, angle2]);
    double_set_state(angle1: f64, angle2: f64, spin1: f64, spin2: f64) => it.set_state([angle1, angle2], [spin1, spin2]);
    double_state() => {
        let ([angle1, angle2], [spin1, spin2]) = (it.angles(), it.angular_velocities());
        [angle1, angle2, spin1, spin2, it.elapsed(), it.energy()]
    };
    double_bob(index: usize) => if index == 0 { it.joint_position() } else { it.bob_position() };
    double_set_gravity(value: f64) => it.set_gravity(value);
    double_set_method(index: usize, fineness: f64) => method(index, fineness).map(|how| it.set_method(how));
}
