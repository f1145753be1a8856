//! What the bindings of a rope and a rig have alike.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use huygens::Error;
use huygens::rope::Winch;

use crate::exchange::Report;

pub const NOWHERE: [f64; 3] = [f64::NAN; 3];

/// What JavaScript owns, and a world may borrow for a step.
pub type Shared<T> = Rc<RefCell<T>>;

/// One copy of the check serves every method.
#[inline(never)]
pub fn lend<T>(shared: &Shared<T>) -> RefMut<'_, T> {
    shared.borrow_mut()
}

/// The usual winch, but for what is given.
pub fn winch(max_force: Option<f64>, acceleration: Option<f64>) -> Winch {
    let winch = max_force.into_iter().fold(Winch::new(), Winch::with_max_force);
    acceleration.into_iter().fold(winch, Winch::with_acceleration)
}

/// Keeps an error to be asked for.
pub fn made<T>(result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| Err::<(), _>(error).report()).ok()
}

/// Exports methods of a class's `inner` object, which say whether they succeeded. It may be [`Shared`].
macro_rules! methods {
    ($class:ident, |$inner:ident| $($methods:tt)*) => {
        methods! { @ $class, |this| &mut this.inner, |$inner| $($methods)* }
    };
    (shared $class:ident, |$inner:ident| $($methods:tt)*) => {
        methods! { @ $class, |this| &mut *$crate::rope::network::lend(&this.inner), |$inner| $($methods)* }
    };
    (@ $class:ident, |$this:ident| $borrow:expr, |$inner:ident| $($name:ident($($argument:ident: $type:ty),*) => $body:expr;)*) => {
        #[wasm_bindgen]
        #[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
        impl $class {$(
            pub fn $name(&mut self, $($argument: $type),*) -> bool {
                let $this = self;
                let $inner = $borrow;
                $crate::exchange::Report::report($body)
            }
        )*}
    };
}

/// The class must also have `points`, a list for JavaScript to read.
macro_rules! network {
    ($class:ident) => {
        #[wasm_bindgen]
        impl $class {
            pub fn json(&self) -> Result<JsValue, JsValue> {
                super::saved::write(&*self.inner.borrow())
            }

            pub fn load(&mut self, saved: JsValue) -> Result<(), JsValue> {
                super::saved::read(saved).map(|it| *super::network::lend(&self.inner) = it)
            }

            pub fn links(&self) -> usize {
                self.inner.borrow().links()
            }

            pub fn point_count(&self) -> usize {
                self.inner.borrow().points().len()
            }

            /// Where x, y and z of each point to draw are.
            pub fn points(&mut self) -> *const f64 {
                self.points.clear();
                self.points.extend(self.inner.borrow().points().flatten());
                self.points.as_ptr()
            }

            pub fn has_bodies(&self) -> bool {
                let inner = self.inner.borrow();
                (0..huygens::rope::MAX_BODIES).any(|body| inner.impulse_on(body).is_some())
            }

            pub fn is_cut(&self, link: usize) -> bool {
                self.inner.borrow().is_cut(link)
            }

            pub fn is_pinned(&self, point: usize) -> bool {
                self.inner.borrow().is_pinned(point)
            }
        }

        methods! { shared $class, |it|
            step(dt: f64) => it.step(dt);
            step_in(dt: f64, level: &mut Level) => it.step_in(dt, &mut level.0);
            save() => exchange::save(it.saved_size(), &|bytes| it.save_into(bytes));
            restore() => exchange::restore(&mut |bytes| it.restore(bytes));
            wake() => it.wake();
            settle() => it.settle();
            settle_in(level: &mut Level) => it.settle_in(&mut level.0);
            teleport(x: f64, y: f64, z: f64) => it.teleport([x, y, z]);
            pin(point: usize, x: f64, y: f64, z: f64) => it.pin(point, [x, y, z]);
            release(point: usize) => it.release(point);
            set_velocity(point: usize, x: f64, y: f64, z: f64) => it.set_velocity(point, [x, y, z]);
            apply_impulse(point: usize, x: f64, y: f64, z: f64) => it.apply_impulse(point, [x, y, z]);
            cut(link: usize) => it.cut(link);
            set_gravity(x: f64, y: f64, z: f64) => it.set_gravity([x, y, z]);
            set_damping(value: f64) => it.set_damping(value);
            set_air_drag(value: f64) => it.set_air_drag(value);
            set_wind(x: f64, y: f64, z: f64) => it.set_wind([x, y, z]);
            set_stiffness(value: f64) => it.set_stiffness(value);
            set_damping_ratio(value: f64) => it.set_damping_ratio(value);
            set_friction(value: f64) => it.set_friction(value);
            set_groups(memberships: u32, filter: u32) => it.set_groups(memberships, filter);
            set_radius(value: f64) => it.set_radius(value);
            set_breaking_tension(value: f64) => it.set_breaking_tension((value != f64::INFINITY).then_some(value));
            set_sleep_speed(value: f64) => it.set_sleep_speed(value);
            set_clock(step: f64, max_steps: u32) => huygens::FixedClock::new(step, max_steps).and_then(|clock| it.set_clock(clock));
            move_load(load: usize, distance: f64) => it.move_load(load, distance);
            set_load_mass(load: usize, mass: f64) => it.set_load_mass(load, mass);
            remove_load(load: usize) => it.remove_load(load);
            point(point: usize) => it.point(point).unwrap_or($crate::rope::network::NOWHERE);
            position(point: usize) => it.position(point).unwrap_or($crate::rope::network::NOWHERE);
            velocity(point: usize) => it.velocity(point).unwrap_or($crate::rope::network::NOWHERE);
            force_on(point: usize) => it.force_on(point).unwrap_or($crate::rope::network::NOWHERE);
            load_position(load: usize) => it.load_position(load).unwrap_or($crate::rope::network::NOWHERE);
            nearest_point(x: f64, y: f64, z: f64) => [it.nearest_point([x, y, z]) as f64];
            tension(link: usize) => [it.tension(link).unwrap_or(f64::NAN)];
            stretch() => [it.stretch()];
            energy() => [it.kinetic_energy() + it.potential_energy()];
            status() => [it.ticks() as f64, it.is_asleep().into(), it.is_whole().into(), it.is_stalled().into()];
            add_body(mass: f64, x: f64, y: f64, z: f64) => it.add_body(mass, [x, y, z]).map(|body| [body as f64]);
            set_inertia_frame(body: usize, x: f64, y: f64, z: f64, w: f64) => it.set_inertia_frame(body, [x, y, z, w]);
            set_substeps(body: usize, substeps: u32) => it.set_substeps(body, substeps);
            tie(point: usize, body: f64, x: f64, y: f64, z: f64) => it.tie(point, body.to_bits(), [x, y, z]);
            untie() => {
                let points = it.points().len();
                (0..points).for_each(|point| _ = it.is_pinned(point) || it.release(point).is_ok())
            };
            remove_body(body: usize) => it.remove_body(body);
            attach(point: usize, body: usize, x: f64, y: f64, z: f64) => it.attach(point, body, [x, y, z]);
            move_body(body: usize) => {
                let [x, y, z, i, j, k, w, u, v, t, a, b, c, ..] = exchange::given();
                it.move_body(body, [x, y, z], [i, j, k, w], [u, v, t], [a, b, c])
            };
            impulse_on(body: usize) => it.impulse_on(body).map_or([f64::NAN; 6], $crate::rope::level::parts);
        }
    };
}

pub(super) use {methods, network};
