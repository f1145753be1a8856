//! Lamps and signs.

use huygens::rope::Lamp;
use wasm_bindgen::prelude::*;

use crate::exchange::{self, Report, Slot, methods, slot};

slot!(LAMP: Lamp<3, f64>, lamp_slot);

#[wasm_bindgen]
pub fn lamp_new(x: f64, y: f64, z: f64, length: f64, is_rod: bool) -> bool {
    let lamp = if is_rod { Lamp::rod([x, y, z], length) } else { Lamp::new([x, y, z], length) };
    lamp.map(|it| LAMP.set(Some(it))).report()
}

methods! { LAMP, |it|
    lamp_step(dt: f64) => it.step(dt);
    lamp_move_pivot(x: f64, y: f64, z: f64) => it.move_pivot([x, y, z]);
    lamp_teleport(x: f64, y: f64, z: f64) => it.teleport([x, y, z]);
    lamp_set_pivot_velocity(x: f64, y: f64, z: f64) => it.set_pivot_velocity([x, y, z]);
    lamp_apply_impulse(x: f64, y: f64, z: f64) => it.apply_impulse([x, y, z]);
    lamp_apply_impulse_at(a: f64, b: f64, c: f64, x: f64, y: f64, z: f64) => it.apply_impulse_at([a, b, c], [x, y, z]);
    lamp_point_at(x: f64, y: f64, z: f64) => it.point_at([x, y, z]);
    lamp_reset(angle: f64) => it.reset(angle);
    lamp_set_hinge(x: f64, y: f64, z: f64) => it.set_hinge([x, y, z]);
    lamp_clear_hinge() => it.clear_hinge();
    lamp_set_length(value: f64) => it.set_length(value);
    lamp_set_mass(value: f64) => it.set_mass(value);
    lamp_set_gyration(swing: f64, twist: f64) => it.set_gyration(swing, twist);
    lamp_set_gravity(x: f64, y: f64, z: f64) => it.set_gravity([x, y, z]);
    lamp_set_damping(value: f64) => it.set_damping(value);
    lamp_set_air_drag(value: f64) => it.set_air_drag(value);
    lamp_set_wind(x: f64, y: f64, z: f64) => it.set_wind([x, y, z]);
    lamp_set_limits(min: f64, max: f64, restitution: f64) => it.set_limits(min, max, restitution);
    lamp_clear_limits() => it.clear_limits();
    lamp_save() => exchange::save(it.saved_size(), &|bytes| it.save_into(bytes));
    lamp_restore() => exchange::restore(&mut |bytes| it.restore(bytes));
    lamp_position() => it.position();
    lamp_velocity() => it.velocity();
    lamp_pivot() => it.pivot();
    lamp_rotation() => it.rotation();
    lamp_angular_velocity() => it.angular_velocity();
    lamp_status() => [it.angle(), it.energy(), it.length()];
}

#[wasm_bindgen]
pub fn lamp_to_json() -> Result<JsValue, JsValue> {
    super::saved::write(&LAMP.visit(|slot| *slot))
}

#[wasm_bindgen]
pub fn lamp_from_json(saved: JsValue) -> Result<(), JsValue> {
    super::saved::read(saved).map(|it| LAMP.set(Some(it)))
}
