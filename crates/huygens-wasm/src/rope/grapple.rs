//! Grapples, which call back to the game to ask about corners.

use std::cell::{Cell, RefCell};

use huygens::rope::{Grapple, Sweep};
use wasm_bindgen::prelude::*;

use super::level::Level;
use crate::exchange::{self, Report, Slot, methods, slot};

slot!(GRAPPLE: Grapple<3, f64>, grapple_slot);

thread_local! {
    static SWEEP: Cell<Option<Sweep<3, f64>>> = const { Cell::new(None) };
    /// The hooks that are about to move together.
    static GROUP: RefCell<Vec<Grapple<3, f64>>> = const { RefCell::new(Vec::new()) };
    static ANSWER: Cell<Option<[f64; 3]>> = const { Cell::new(None) };
}

#[wasm_bindgen(raw_module = "../rope/question.js")]
extern "C" {
    /// Has the game look at the sweep, and call `sweep_answer` if it caught on a corner.
    /// False if the game's query threw.
    fn ask() -> bool;
}

type Query<'a> = &'a mut dyn FnMut(Sweep<3, f64>) -> Option<[f64; 3]>;

/// Works on a copy, because the game's query may throw, or use the slot for other grapples.
fn asking<R: Report>(work: impl FnOnce(&mut Grapple<3, f64>, Query) -> R) -> bool {
    GRAPPLE.visit(|slot| *slot).is_some_and(|mut grapple| {
        let mut is_answered = true;
        let result = work(&mut grapple, &mut |sweep| {
            SWEEP.set(Some(sweep));
            is_answered = is_answered && ask();
            ANSWER.take()
        });
        if is_answered {
            GRAPPLE.set(Some(grapple));
        }
        result.report()
    })
}

#[wasm_bindgen]
pub fn sweep_points() -> bool {
    let flat = |sweep: Sweep<3, f64>| -> [f64; 9] {
        std::array::from_fn(|i| [sweep.pivot(), sweep.from(), sweep.to()][i / 3][i % 3])
    };
    SWEEP.get().is_some_and(|sweep| flat(sweep).report())
}

#[wasm_bindgen]
pub fn sweep_catches_edge(a: f64, b: f64, c: f64, x: f64, y: f64, z: f64) -> bool {
    SWEEP
        .get()
        .and_then(|sweep| sweep.catches_edge([a, b, c], [x, y, z]))
        .is_some_and(Report::report)
}

#[wasm_bindgen]
pub fn sweep_answer(x: f64, y: f64, z: f64) {
    ANSWER.set(Some([x, y, z]));
}

#[wasm_bindgen]
#[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
pub fn grapple_attach(
    a: f64,
    b: f64,
    c: f64,
    x: f64,
    y: f64,
    z: f64,
    u: f64,
    v: f64,
    w: f64,
) -> bool {
    Grapple::attach([a, b, c], [x, y, z], [u, v, w]).map(|it| GRAPPLE.set(Some(it))).report()
}

#[wasm_bindgen]
pub fn grapple_step(dt: f64) -> bool {
    asking(|it, corner| it.step_wrapping(dt, corner))
}

#[wasm_bindgen]
pub fn grapple_constrain(x: f64, y: f64, z: f64, u: f64, v: f64, w: f64, dt: f64) -> bool {
    asking(|it, corner| it.constrain([x, y, z], [u, v, w], dt, corner))
}

#[wasm_bindgen]
pub fn grapples_step(dt: f64, level: &mut Level) -> bool {
    GROUP.with_borrow_mut(|hooks| Grapple::step_together(hooks, dt, &mut level.0)).report()
}

#[wasm_bindgen]
#[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
pub fn grapples_constrain(
    x: f64,
    y: f64,
    z: f64,
    u: f64,
    v: f64,
    w: f64,
    dt: f64,
    level: &mut Level,
) -> bool {
    GROUP
        .with_borrow_mut(|hooks| {
            Grapple::constrain_together(hooks, [x, y, z], [u, v, w], dt, &mut level.0)
        })
        .report()
}

methods! { GRAPPLE, |it|
    grapple_join(index: usize) => GROUP.with_borrow_mut(|hooks| {
        hooks.truncate(index);
        hooks.push(*it);
    });
    grapple_leave(index: usize) => GROUP.with_borrow(|hooks| *it = hooks.get(index).copied().unwrap_or(*it));
    grapple_attach_another(x: f64, y: f64, z: f64) => it.attach_another([x, y, z]).map(|other| *it = other);
    grapple_save() => exchange::save(it.saved_size(), &|bytes| it.save_into(bytes));
    grapple_restore() => exchange::restore(&mut |bytes| it.restore(bytes));
    grapple_cut() => it.cut();
    grapple_set_mass(value: f64) => it.set_mass(value);
    grapple_set_radius(value: f64) => it.set_radius(value);
    grapple_set_breaking_tension(value: f64) => it.set_breaking_tension((value != f64::INFINITY).then_some(value));
    grapple_set_top_speed(value: f64) => it.set_top_speed((value != f64::INFINITY).then_some(value));
    grapple_reel(length: f64, speed: f64) => it.reel(length, speed);
    grapple_set_pump(x: f64, y: f64, z: f64) => it.set_pump([x, y, z]);
    grapple_add_velocity(x: f64, y: f64, z: f64) => it.add_velocity([x, y, z]);
    grapple_set_state(x: f64, y: f64, z: f64, u: f64, v: f64, w: f64) => it.set_state([x, y, z], [u, v, w]);
    grapple_move_anchor(x: f64, y: f64, z: f64) => it.move_anchor([x, y, z]);
    grapple_teleport(x: f64, y: f64, z: f64) => it.teleport([x, y, z]);
    grapple_set_length(value: f64) => it.set_length(value);
    grapple_set_gravity(x: f64, y: f64, z: f64) => it.set_gravity([x, y, z]);
    grapple_set_damping(value: f64) => it.set_damping(value);
    grapple_position() => it.position();
    grapple_velocity() => it.velocity();
    grapple_point(index: usize) => it.points().nth(index).unwrap_or(it.position());
    grapple_release() => {
        let ([x, y, z], [u, v, w]) = it.release();
        [x, y, z, u, v, w]
    };
    grapple_status() =>
        [it.length(), it.free_length(), it.tension(), it.is_taut().into(), it.corners().len() as f64, it.is_broken().into()];
}

#[wasm_bindgen]
pub fn grapple_to_json() -> Result<JsValue, JsValue> {
    super::saved::write(&GRAPPLE.visit(|slot| *slot))
}

#[wasm_bindgen]
pub fn grapple_from_json(saved: JsValue) -> Result<(), JsValue> {
    super::saved::read(saved).map(|it| GRAPPLE.set(Some(it)))
}
