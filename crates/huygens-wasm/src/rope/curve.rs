//! Springy curves.

use huygens::Tuning;
use huygens::rope::SpringyCurve;
use wasm_bindgen::prelude::*;

use crate::exchange::{Report, Slot, methods, slot};

slot!(CURVE: SpringyCurve<3, f64>, curve_slot);

#[wasm_bindgen]
pub fn curve_new(a: f64, b: f64, c: f64, x: f64, y: f64, z: f64) -> bool {
    SpringyCurve::new(Tuning::WOBBLY, [a, b, c], [x, y, z]).map(|it| CURVE.set(Some(it))).report()
}

methods! { CURVE, |it|
    curve_step(dt: f64) => it.step(dt);
    curve_set_ends(a: f64, b: f64, c: f64, x: f64, y: f64, z: f64) => it.set_ends([a, b, c], [x, y, z]);
    curve_set_length(value: f64) => it.set_length(value);
    curve_set_tuning(frequency: f64, damping_ratio: f64) =>
        Tuning::from_frequency(frequency, damping_ratio).map(|tuning| it.set_tuning(tuning));
    curve_pluck(place: f64, x: f64, y: f64, z: f64) => it.pluck(place, [x, y, z]);
    curve_shoot(speed: f64, x: f64, y: f64, z: f64) => it.shoot(speed, [x, y, z]);
    curve_set_inertial(is_inertial: bool) => it.set_inertial(is_inertial);
    curve_settle() => it.settle();
    curve_teleport(x: f64, y: f64, z: f64) => it.teleport([x, y, z]);
    curve_point_at(place: f64) => it.point_at(place);
    curve_control_point(index: usize) => it.control_points()[index % 4];
    curve_status() => [it.has_arrived(), it.is_at_rest()].map(f64::from);
}
